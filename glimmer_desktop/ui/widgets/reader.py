"""A transcript under a line that says what it is, with a search through all of its text."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from .controls import Line, field, label
from .layout import column, row
from .transcript import Transcript


class Reader(QWidget):
    """A transcript that can be searched. Enter goes to the next match, and Shift+Enter to the one before."""

    def __init__(self, transcript: Transcript) -> None:
        super().__init__()
        self._transcript, self._place = transcript, -1
        self.about, self.found = Line("small"), label(role="small")
        self.search = field("Search this run", "Search this run")
        self.search.setMaximumWidth(190)
        bar = row((self.about, 3), self.found, (self.search, 2))
        bar.setContentsMargins(12, 6, 6, 2)
        self.setLayout(column(bar, (transcript, 1), spacing=0))
        # A search unfolds what it finds, so it waits for more than the first letter.
        self._pause = QTimer(self, singleShot=True, interval=300)
        self._pause.timeout.connect(lambda: self._go(1))
        self.search.textChanged.connect(self._typed)
        self.search.returnPressed.connect(self._entered)
        transcript.replaced.connect(self._start_over)
        QShortcut(QKeySequence.StandardKey.Find, self, self._focus_search)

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
        if not self._transcript.is_told:
            self._pause.start()
        elif count := self._transcript.count(words):
            self._place = (max(self._place, 0) - 1 if step < 0 else self._place + 1) % count
            self.found.setText(f"{self._place + 1:,} of {count:,}")
            self._transcript.reveal_match(words, self._place)
        else:
            self.found.setText("Not found")
