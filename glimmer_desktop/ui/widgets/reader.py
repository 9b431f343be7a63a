"""A run to read: as a conversation, or with all of its text, which can be searched."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ..console.transcript import ConversationFeed
from ..page import Page
from .controls import Line, check, field, label
from .layout import column, row, stack
from .transcript import Transcript


class Reader(QWidget):
    """A run as the console would show it, with each call on one line; or its transcript, with every call written out.

    A search is of the transcript. Enter goes to the next match, and Shift+Enter to the one before.
    """

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.feed, self.transcript, self._place = ConversationFeed(page, is_editable=False), Transcript(), -1
        self.feed.setAccessibleName("The run as a conversation")
        self._views, self._in_full = stack(self.feed, self.transcript), check("Full text")
        self._in_full.setToolTip("Write out every call and result")
        self._in_full.toggled.connect(lambda is_on: self._views.setCurrentIndex(1 if is_on else 0))
        self.about, self.found = Line("small"), label(role="small")
        self.search = field("Search this run", "Search this run")
        self.search.setMaximumWidth(150)
        bar = row((self.about, 3), self._in_full, self.found, (self.search, 2))
        bar.setContentsMargins(12, 6, 6, 2)
        self.setLayout(column(bar, (self._views, 1), spacing=0))
        # A search unfolds what it finds, so it waits for more than the first letter.
        self._pause = QTimer(self, singleShot=True, interval=300)
        self._pause.timeout.connect(lambda: self._go(1))
        self.search.textChanged.connect(self._typed)
        self.search.returnPressed.connect(self._entered)
        self.transcript.replaced.connect(self._start_over)
        # With two readers in sight, the key goes to each in turn.
        QShortcut(QKeySequence.StandardKey.Find, self, self._focus_search).activatedAmbiguously.connect(
            self._focus_search
        )

    @property
    def is_following(self) -> bool:
        """Whether the view in sight keeps to the end of the run."""
        return self.transcript.is_following if self._in_full.isChecked() else self.feed.is_following

    def reveal_row(self, seq: int) -> None:
        self.feed.reveal_row(seq)
        self.transcript.reveal_row(seq)

    def reveal_planted(self) -> None:
        self._in_full.setChecked(True)
        self.transcript.reveal_planted()

    def _focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _start_over(self) -> None:
        self._place = -1
        self.found.clear()

    def _typed(self) -> None:
        self._start_over()
        self._pause.start()

    def _entered(self) -> None:
        self._go(-1 if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def _go(self, step: int) -> None:
        self._pause.stop()
        if not (words := self.search.text().strip()):
            return
        if not self.transcript.is_told:
            self._pause.start()
        elif count := self.transcript.count(words):
            self._place = (max(self._place, 0) - 1 if step < 0 else self._place + 1) % count
            self.found.setText(f"{self._place + 1:,} of {count:,}")
            self._in_full.setChecked(True)
            self.transcript.reveal_match(words, self._place)
        else:
            self.found.setText("Not found")
