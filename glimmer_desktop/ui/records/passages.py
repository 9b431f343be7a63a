"""The passages that a search of documents found, each under its file and page."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...console.viewing import snippet_of
from ...protocol.visible import visible
from ...workspace.documents.passages import Passage
from ..theme import colour, font, tint
from ..widgets.controls import is_enter, length_in_qt

_Index = QModelIndex | QPersistentModelIndex
_LINES, _LINE_HEIGHT, _PADDING = 2, 19, 8


class _Entry(NamedTuple):
    passage: Passage
    query: str

    @property
    def words(self) -> str:
        return f"{self.passage.text} {self.passage.continued}"

    @property
    def place(self) -> str:
        return f"page {self.passage.page:,}" + (", transcribed" if self.passage.is_transcribed else "")


class PassageList(QListWidget):
    """A list of passages. Enter or a click opens one, and nearing the end asks for more."""

    opened = Signal(object)
    more_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Passages")
        self.entries: list[_Entry] = []
        self.setItemDelegate(_Painter(self))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)
        self.verticalScrollBar().valueChanged.connect(self._ask_for_more)

    def show_passages(self, passages: Sequence[Passage], query: str, *, after_the_others: bool = False) -> None:
        if not after_the_others:
            self.clear()
            self.entries = []
        for passage in passages:
            self.entries.append(entry := _Entry(passage, query))
            (item := QListWidgetItem()).setData(
                Qt.ItemDataRole.AccessibleTextRole, f"{passage.key}, {entry.place}: {entry.words}"
            )
            self.addItem(item)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self._open()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        if self.currentRow() >= 0:
            self.opened.emit(self.entries[self.currentRow()].passage)

    def _ask_for_more(self, scrolled: int) -> None:
        if scrolled and scrolled > self.verticalScrollBar().maximum() - self.height():
            self.more_wanted.emit()


class _Painter(QStyledItemDelegate):
    def __init__(self, passages: PassageList) -> None:
        super().__init__(passages)
        self._list = passages

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(200, (_LINES + 1) * _LINE_HEIGHT + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        entry, room = self._list.entries[index.row()], option.rect.adjusted(12, _PADDING, -12, -_PADDING)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        chosen = option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        if chosen or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("chosen" if chosen else "hover"))
            painter.drawRoundedRect(option.rect.adjusted(0, 1, 0, -1), 7, 7)
        measure = QFontMetrics(bold := font(bold=True))
        name = measure.elidedText(visible(entry.passage.key), Qt.TextElideMode.ElideMiddle, room.width() - 170)
        painter.setFont(bold)
        painter.setPen(colour("accent"))
        painter.drawText(room, Qt.AlignmentFlag.AlignTop, name)
        painter.setFont(font())
        painter.setPen(colour("muted"))
        painter.drawText(room.adjusted(measure.horizontalAdvance(name) + 10, 0, 0, 0), entry.place)
        painter.setPen(colour("text"))
        _laid_out(entry, room.width()).draw(painter, QPointF(room.left(), room.top() + _LINE_HEIGHT))
        painter.restore()


def _laid_out(entry: _Entry, width: int) -> QTextLayout:
    """As much of a passage as fits its lines, with the query's words marked."""
    snippet, plain = snippet_of(visible(entry.words), entry.query), font()
    text = QFontMetrics(plain).elidedText(snippet.text, Qt.TextElideMode.ElideRight, _LINES * width - 200)
    layout, marks = QTextLayout(text, plain), []
    for start, end in snippet.matches:
        mark = QTextLayout.FormatRange()
        mark.start, mark.length = length_in_qt(text[:start]), length_in_qt(text[start:end])
        mark.format.setFontWeight(QFont.Weight.DemiBold)
        mark.format.setBackground(tint("warn", 0.2))
        marks.append(mark)
    layout.setFormats(marks)
    (option := QTextOption()).setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    while layout.lineCount() < _LINES and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, line.lineNumber() * _LINE_HEIGHT))
    layout.endLayout()
    return layout
