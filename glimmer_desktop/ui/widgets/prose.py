"""Selectable text that is as tall as what it says, with Markdown drawn as it arrives."""

import re
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFrameFormat,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from ..theme import colour
from .markdown import Grid, Paragraph, complete_length, markdown_blocks, until_loaded
from .pacing import Pacer
from .rich_copy import rich_data
from .text import PLAIN, Ink, Span, insert

BODY = Ink(size=14)
_PROPORTIONAL = QTextBlockFormat.LineHeightTypes.ProportionalHeight.value
_TAG, _COLOUR = re.compile(r"<[^>]*>"), re.compile(r"[\w-]*color:[^;\"]*;|bgcolor=\"[^\"]*\"")
_INDENT, _GAP = 22, 9
# A cell of up to this many characters keeps to one line, and a table that is then too wide scrolls.
_UNBROKEN_CELL = 24
# Qt lays out a table in one go, so past this many rows it goes on as another, with its heading repeated.
_ROWS_UNDER_A_HEADING = 50


class Prose(QTextEdit):
    """Text that is only ever inserted as text, so it can hold no HTML, image or link."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setObjectName("prose")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.document().setDocumentMargin(0)
        self.setFixedHeight(20)
        self._pacer, self._cursor = Pacer(self), QTextCursor(self.document())
        self._pacer.worked.connect(self._fit)
        self.horizontalScrollBar().rangeChanged.connect(self._fit)
        # How much of the source is drawn, how much of that as Markdown, and where the rest begins in the document.
        self._drawn = self._formatted = self._plain_from = 0
        self._table: QTextTable | None = None
        self._is_block_free = True

    def add_spans(self, spans: Iterable[Span]) -> None:
        self._begin(self._inserting(spans))

    def grow_to(self, text: str, ink: Ink) -> None:
        """Show text that begins with all that was shown before."""
        self.add_spans([(ink, text[self._drawn :])])
        self._drawn = len(text)

    def grow_markdown_to(self, text: str, *, is_complete: bool) -> None:
        """The same for Markdown. A paragraph is plain until it is complete, and is then drawn once more."""
        rest = text[self._formatted :]
        length = len(rest) if is_complete else complete_length(rest)
        if length and not self.textCursor().hasSelection():
            self._begin(self._formatting(rest[:length]))
            self._drawn = self._formatted = self._formatted + length
        if self._drawn == self._formatted < len(text):
            self._begin(self._opening_plain_text())
        self.grow_to(text, BODY)

    def _begin(self, steps: Iterator[None]) -> None:
        was_idle = self._pacer.settled
        self._pacer.queue(steps)
        if was_idle:
            self._pacer.work()

    def _inserting(self, spans: Iterable[Span], cursor: QTextCursor | None = None) -> Iterator[None]:
        for span in spans:
            yield from insert(cursor or self._cursor, *span)

    def _opening_plain_text(self) -> Iterator[None]:
        was_free = self._is_block_free
        self._open_block(_block_format(0 if was_free else _GAP))
        self._is_block_free = was_free  # As it is again once this text has been taken away.
        yield

    def _formatting(self, text: str) -> Iterator[None]:
        yield from until_loaded()
        self._cursor.setPosition(self._plain_from, QTextCursor.MoveMode.KeepAnchor)
        self._cursor.removeSelectedText()
        for block in markdown_blocks(text):
            yield  # Parsing it was a step of its own.
            yield from self._grid(block) if isinstance(block, Grid) else self._paragraph(block)
        self._plain_from = self._cursor.position()

    def _open_block(self, style: QTextBlockFormat) -> None:
        if self._is_block_free:
            self._cursor.setBlockFormat(style)
        else:
            self._cursor.insertBlock(style, QTextCharFormat())
        self._is_block_free = False

    def _paragraph(self, paragraph: Paragraph) -> Iterator[None]:
        style = _block_format(0 if self._cursor.atStart() else 3 if paragraph.is_close else _GAP)
        style.setLeftMargin(_INDENT * paragraph.depth)
        spans = [(_enlarged(ink), text) for ink, text in paragraph.spans]
        if paragraph.tag == "pre":
            yield from self._code(spans)
            return
        if paragraph.lead:
            style.setTextIndent(-self.fontMetrics().horizontalAdvance(paragraph.lead) - 1)
            spans.insert(0, (BODY._replace(colour="muted"), paragraph.lead))
        self._open_block(style)
        # The further lines of a paragraph have no margin or mark of their own.
        for ink, text in spans:
            if text == "\n":
                style.setTopMargin(0)
                style.setTextIndent(0)
                self._cursor.insertBlock(style)
            else:
                yield from self._inserting([(ink, text)])

    def _code(self, spans: list[Span]) -> Iterator[None]:
        style = QTextFrameFormat()
        style.setBackground(colour("page"))
        style.setPadding(10)
        style.setTopMargin(_GAP)
        style.setBottomMargin(_GAP)
        self._cursor.insertFrame(style)
        self._cursor.setBlockFormat(_block_format(0))
        yield from self._inserting((ink._replace(ground=""), text) for ink, text in spans)
        self._leave_frame()

    def _grid(self, grid: Grid) -> Iterator[None]:
        """Draw a table, or more rows of the last one. Each change lays it out anew, so rows come several at a time."""
        self._cursor.beginEditBlock()
        if grid.continues and self._table and self._table.rows() < _ROWS_UNDER_A_HEADING:
            first, rows = self._table.rows(), grid.rows[1:]
            self._table.appendRows(len(rows))
        else:
            rows = grid.rows
            first, self._table = 0, self._cursor.insertTable(len(rows), len(grid.right), _table_format())
        for number, cells in enumerate(rows, first):
            cell_format = _cell_format(is_heading=not number)
            for column, spans in enumerate(cells):
                cell = self._table.cellAt(number, column)
                cell.setFormat(cell_format)
                cursor, style = cell.firstCursorPosition(), QTextBlockFormat()
                style.setAlignment(Qt.AlignmentFlag.AlignRight if grid.right[column] else Qt.AlignmentFlag.AlignLeft)
                style.setNonBreakableLines(sum(len(text) for _, text in spans) <= _UNBROKEN_CELL)
                cursor.setBlockFormat(style)
                list(
                    self._inserting(((ink._replace(bold=ink.bold or not number), text) for ink, text in spans), cursor)
                )
        self._cursor.endEditBlock()
        self._leave_frame()
        yield

    def _leave_frame(self) -> None:
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        self._cursor.setBlockFormat(QTextBlockFormat())
        self._is_block_free = True

    def _fit(self) -> None:
        if self.isVisible():  # Until then it has no width to go by.
            size, bar = self.document().size(), self.horizontalScrollBar()
            self.setFixedHeight(int(size.height()) + 1 + (bar.sizeHint().height() if bar.maximum() else 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) or event.matches(QKeySequence.StandardKey.SelectAll):
            super().keyPressEvent(event)
        else:
            event.ignore()

    def createMimeDataFromSelection(self) -> QMimeData:
        """The selection without the theme's colours, which would be pale text on another program's white page."""
        selection = self.textCursor().selection()
        return rich_data(selection.toPlainText(), _TAG.sub(lambda tag: _COLOUR.sub("", tag[0]), selection.toHtml()))


def _enlarged(ink: Ink) -> Ink:
    return ink._replace(size=ink.size + (1 if ink.size <= PLAIN.size else 2))


def _block_format(gap: int) -> QTextBlockFormat:
    style = QTextBlockFormat()
    style.setTopMargin(gap)
    style.setLineHeight(125, _PROPORTIONAL)
    return style


def _table_format() -> QTextTableFormat:
    style = QTextTableFormat()
    style.setBorderCollapse(False)  # Collapsed borders take twice as long to lay out and to paint.
    style.setBorder(0)
    style.setCellSpacing(0)
    style.setTopMargin(_GAP)
    style.setBottomMargin(_GAP + 3)
    return style


def _cell_format(*, is_heading: bool) -> QTextTableCellFormat:
    style = QTextTableCellFormat()
    style.setPadding(6)
    style.setLeftPadding(12)
    style.setRightPadding(12)
    style.setBottomBorder(1)
    style.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBottomBorderBrush(colour("border"))
    if is_heading:
        style.setBackground(colour("page"))
    return style
