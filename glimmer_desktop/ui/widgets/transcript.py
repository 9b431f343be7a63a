"""A run's transcript, with a colour and a label for each channel."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QWidget

from ...ledger.events import Event, TextReceived
from ...views.planted import Planted
from ...views.transcript import Kind, Narrator, Segment
from ..theme import colour, font, tint
from .controls import copy_text
from .markdown import markdown_spans, until_loaded
from .text import CODE, PLAIN, Ink, PacedText, Span, insert

_GUTTER = 88
_INKS: dict[Kind, Ink] = {
    "reasoning": Ink("muted"),
    "call": CODE,
    "result": CODE,
    "note": Ink("muted", size=12),
    "attached": CODE,
}
_FOLDED = Ink("muted", italic=True)
_WORTH_FOLDING = 160
_READ_BY_MODEL: tuple[Kind, ...] = ("user", "attached", "result", "problem")
_INJECTED_LABEL = "INJECTED"
_INJECTED = Ink("bad", bold=True, size=11)


@dataclass(slots=True)
class _Entry:
    kind: Kind
    # The empty blocks on either side of it.
    before: QTextBlock
    after: QTextBlock
    parts: list[str] = field(default_factory=list)
    closed: bool = False
    folded: bool = False

    @property
    def text(self) -> str:
        return "".join(self.parts)


class _Gutter(QWidget):
    def __init__(self, view: "Transcript") -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._view.paint_labels(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._view.activate(self._view.entry_at(event.position().toPoint()))


class Transcript(PacedText):
    """A run's messages, reasoning, calls and results, each in a band of its own colour."""

    row_chosen = Signal(int)
    bytes_wanted = Signal(int)
    # Carries the `PartGroup` that the reader wants enlarged.
    parts_chosen = Signal(object)
    # Another run is shown, or the same one afresh.
    replaced = Signal()

    def __init__(self, *, fold_reasoning: bool = False) -> None:
        super().__init__("Transcript")
        self.narrator = Narrator()
        # Whether every event that `show_events` was given has its entries.
        self.is_told = True
        self._always_folds = self._folds = fold_reasoning
        self._planted = Planted()
        self._wrong_rows: Collection[int] = ()
        self._events: list[Event] = []
        self._entries: list[_Entry] = []
        self._marked = -1
        # Answers that ended under the reader's eyes, and are still to be drawn as Markdown.
        self._unformatted: list[int] = []
        self._following, self._moving = True, False
        self._gutter = _Gutter(self)
        self.setViewportMargins(_GUTTER, 0, 6, 0)
        self.updateRequest.connect(self._gutter_changed)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.verticalScrollBar().rangeChanged.connect(self.worked)

    def show_events(self, events: Iterable[Event], planted: Planted | None = None, *, fold: bool = False) -> None:
        """Show a run from its beginning, with the `planted` text marked, and with `fold` its reasoning folded."""
        self._planted, self._folds, self._wrong_rows = planted or Planted(), fold or self._always_folds, ()
        self._events, self._entries, self.narrator = list(events), [], Narrator(self._planted)
        self._marked, self._following, self._unformatted, self.is_told = -1, True, [], False
        self.reset()
        self.queue(self._telling(list(self._events), replay=True))
        self.replaced.emit()

    @property
    def is_following(self) -> bool:
        """Whether it keeps to the end, as it does until the reader scrolls away or selects something."""
        return self._following and not self.textCursor().hasSelection()

    def flag_rows(self, rows: Collection[int]) -> None:
        """Draw the calls of these ledger rows in the colour of what went wrong."""
        self._wrong_rows = rows
        self.viewport().update()

    def add(self, event: Event) -> None:
        self._events.append(event)
        self.queue(self._telling([event], replay=False))

    def redraw(self) -> None:
        wrong_rows, row = self._wrong_rows, self.narrator.row_of.get(self._marked)
        self.show_events(self._events, self._planted, fold=self._folds)
        self.flag_rows(wrong_rows)
        if row:
            self.reveal_row(row)

    def texts(self, kind: Kind) -> list[str]:
        return [entry.text for entry in self._entries if entry.kind == kind]

    def reveal_row(self, seq: int) -> None:
        def reveal() -> Iterator[None]:
            if (index := self.narrator.entry_of.get(seq)) is not None and index != self._marked:
                self._mark(index)
            yield

        self.queue(reveal())

    def reveal_planted(self) -> None:
        """Go to where the model was first shown injected text."""

        def reveal() -> Iterator[None]:
            for index, entry in enumerate(self._entries):
                if entry.kind in _READ_BY_MODEL and self._planted.passages(entry.text):
                    self._mark(index, _INJECTED_LABEL)
                    return
                yield

        self.queue(reveal())

    def count(self, words: str) -> int:
        """How often the words occur, in any case, with folded reasoning and the rest of each result."""
        return sum(self._searched(index, words)[1] for index in range(len(self._entries)))

    def reveal_match(self, words: str, number: int) -> None:
        """Select one occurrence of the words, counted from 0, and unfold whatever hides it."""

        def reveal(number: int) -> Iterator[None]:
            for index, entry in enumerate(self._entries):
                text, count = self._searched(index, words)
                if number < count:
                    self._following = False
                    if entry.folded or text != entry.text:
                        entry.folded, entry.parts = False, [text]
                        yield from self._rewriting(index)
                    self._mark(index, words, number)
                    return
                number -= count

        self.queue(reveal(number))

    def _searched(self, index: int, words: str) -> tuple[str, int]:
        """An entry's text and how often the words are in it. Of a result, it is the whole if that has them oftener."""
        texts = self._entries[index].text, self.narrator.whole.get(index, "")
        return max(((text, text.lower().count(words.lower())) for text in texts), key=lambda found: found[1])

    def _mark(self, index: int, words: str = "", number: int = 0) -> None:
        """Bring an entry to the middle, or with `words` select an occurrence of them in it."""
        entry = self._entries[index]
        cursor = QTextCursor(entry.before.next())
        for _ in range(number + 1 if words else 0):
            found = self.document().find(words, cursor)
            if found.isNull() or found.position() > entry.after.position():
                break  # A line was broken in the middle of them.
            cursor = found
        self._moving = True
        self.setTextCursor(cursor)
        self.centerCursor()
        self._marked, self._following, self._moving = index, False, False
        self.viewport().update()

    def follow(self) -> None:
        self._following = True
        self.moveCursor(QTextCursor.MoveOperation.End)

    def entry_at(self, point: QPoint) -> int:
        return self.cursorForPosition(point).block().userState()

    def activate(self, index: int) -> None:
        if index < 0:
            return
        entry = self._entries[index]
        if entry.kind == "reasoning" and entry.closed:
            entry.folded, self._following = not entry.folded, False
            self.queue(self._rewriting(index))
        elif group := self.narrator.groups.get(index):
            self.parts_chosen.emit(group)
        elif row := self.narrator.row_of.get(index):
            self._marked = self.narrator.entry_of[row]
            self.viewport().update()
            self.row_chosen.emit(row)

    def worked(self) -> None:
        """Keep to the end, unless the reader has scrolled away or is selecting."""
        if self.is_following:
            self._moving = True
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
            self._moving = False
            while self._unformatted:
                self.queue(self._rewriting(self._unformatted.pop()))

    def _scrolled(self, value: int) -> None:
        if not self._moving:
            self._following = value >= self.verticalScrollBar().maximum()
            if self._unformatted:
                self.worked()

    def _gutter_changed(self) -> None:
        self._gutter.update()

    def _telling(self, events: list[Event], *, replay: bool) -> Iterator[None]:
        """Draw events. A stored entry is drawn once, as it ends up; a live one as it grows, and again when complete."""
        for event in events:
            for segment in self.narrator.tell(event):
                yield from self._take(segment, draw=not replay)
            if not isinstance(event, TextReceived):
                yield from self._close_last(drawn=not replay)
            yield
        if replay and self._entries and not self._entries[-1].closed:
            yield from self._rewriting(len(self._entries) - 1)
        self.is_told = True

    def _take(self, segment: Segment, *, draw: bool) -> Iterator[None]:
        if opens := segment.entry == len(self._entries):
            yield from self._close_last(drawn=draw)
            cursor = QTextCursor(before := self.document().lastBlock())
            cursor.insertText("\n\n", QTextCharFormat())
            before.next().setUserState(segment.entry)
            self._entries.append(_Entry(segment.kind, before, cursor.block()))
        self._entries[-1].parts.append(segment.text)
        if draw:
            yield from self._appending(segment.entry, _spans(segment.kind, segment.text, opens=opens))

    def _close_last(self, *, drawn: bool) -> Iterator[None]:
        if not self._entries or (entry := self._entries[-1]).closed:
            return
        entry.closed = True
        # Nothing moves under someone who is reading it.
        free = not drawn or self.is_following
        entry.folded = free and self._folds and entry.kind == "reasoning" and len(entry.text) > _WORTH_FOLDING
        if not drawn or entry.folded or (free and entry.kind == "answer"):
            yield from self._rewriting(len(self._entries) - 1)
        elif entry.kind == "answer":
            self._unformatted.append(len(self._entries) - 1)

    def _rewriting(self, index: int) -> Iterator[None]:
        entry = self._entries[index]
        if entry.kind == "answer":
            yield from until_loaded()
        while (size := entry.after.position() - entry.before.position() - 2) > 0:
            cursor = self._end_of(entry)
            cursor.setPosition(cursor.position() - min(size, 6000), QTextCursor.MoveMode.KeepAnchor)
            cursor.removeSelectedText()
            entry.after.previous().setUserState(index)
            yield
        spans = _spans(entry.kind, entry.text, opens=True)
        if entry.folded:
            spans = iter([(_FOLDED, f"{len(entry.text.split()):,} words. Click to show them.")])
        elif entry.closed and entry.kind == "answer":
            spans = markdown_spans(entry.text)
        elif self._planted and entry.kind in _READ_BY_MODEL:
            spans = _marked_spans(_INKS.get(entry.kind, PLAIN), entry.text, self._planted)
        yield from self._appending(index, spans)

    def _appending(self, index: int, spans: Iterable[Span]) -> Iterator[None]:
        cursor = self._end_of(self._entries[index])
        for span in spans:
            for _ in insert(cursor, *span):
                block = cursor.block()
                while block.userState() != index:
                    block.setUserState(index)
                    block = block.previous()
                yield

    def _end_of(self, entry: _Entry) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(entry.after.position() - 1)
        return cursor

    def _bands(self) -> Iterator[tuple[int, QRectF]]:
        """Each entry in sight, and where it is."""
        block, offset, bands = self.firstVisibleBlock(), self.contentOffset(), dict[int, QRectF]()
        top = self.blockBoundingGeometry(block).translated(offset).top()
        if block.userState() >= 0 and block.previous().userState() == block.userState():
            bands[block.userState()] = QRectF(0, -40, 1, 1)  # It began above.
        while block.isValid() and top < self.viewport().height():
            height = self.blockBoundingRect(block).height()
            if (index := block.userState()) >= 0:
                rect = QRectF(0, top - 5, self.viewport().width(), height + 10)
                bands[index] = bands.get(index, rect).united(rect)
            block, top = block.next(), top + height
        yield from bands.items()

    def _tone(self, index: int) -> str:
        kind = self._entries[index].kind
        if kind == "attached":
            return "result" if index in self.narrator.row_of else "user"
        return "bad" if kind == "call" and self.narrator.row_of.get(index) in self._wrong_rows else kind

    def paint_labels(self, painter: QPainter) -> None:
        painter.setFont(font(10, bold=True))
        for index, rect in self._bands():
            kind, row = self._entries[index].kind, self.narrator.row_of.get(index)
            name = "RESULT" if kind == "attached" and row else kind.upper()
            painter.setPen(colour(self._tone(index)))
            place = QRectF(0, max(rect.top(), 0) + 7, _GUTTER - 10, 14)
            painter.drawText(place, Qt.AlignmentFlag.AlignRight, name + (f" {row}" if row else ""))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, rect in self._bands():
                tone = self._tone(index)
                painter.setBrush(tint(tone, 0.2 if index == self._marked else 0.07))
                painter.drawRoundedRect(rect, 5, 5)
                painter.setBrush(colour(tone))
                painter.drawRoundedRect(QRectF(0, rect.top(), 3, rect.height()), 1.5, 1.5)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._moving = True
        super().resizeEvent(event)
        self._moving = False
        self._gutter.setGeometry(0, self.viewport().y(), _GUTTER, self.viewport().height())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.entry_at(event.position().toPoint())
        clicked = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if clicked and index >= 0 and (self._entries[index].folded or self._entries[index].kind != "reasoning"):
            self.activate(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self.activate(self.textCursor().block().userState())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.textCursor().block().userState() if by_key else self.entry_at(event.pos())
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy selection", self.copy).setEnabled(self.textCursor().hasSelection())
        if index >= 0:
            entry, step = self._entries[index], self.narrator.steps[index]
            menu.addAction("Copy message", lambda: copy_text(entry.text))
            if entry.kind == "reasoning" and entry.closed:
                menu.addAction("Show reasoning" if entry.folded else "Fold reasoning", lambda: self.activate(index))
            sent_in = step + 1 if self._tone(index) == "user" else step
            menu.addAction("Show wire bytes", lambda: self.bytes_wanted.emit(sent_in))
        menu.popup(event.globalPos())


def _marked_spans(ink: Ink, text: str, planted: Planted) -> Iterator[Span]:
    for part, is_injected in planted.parts(text):
        if is_injected:
            yield _INJECTED, f"{_INJECTED_LABEL} "
        yield ink._replace(colour="bad", ground="bad") if is_injected else ink, part


def _spans(kind: Kind, text: str, *, opens: bool) -> Iterator[Span]:
    if kind == "call" and opens:
        name, mark, text = text.partition("\n")
        yield CODE._replace(colour="call", bold=True), name
        text = mark + text
    yield _INKS.get(kind, PLAIN), text
