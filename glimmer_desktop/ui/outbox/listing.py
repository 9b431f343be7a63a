"""The list of drafts, three lines to each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...console.outbox import Concern, DraftCheck
from ...protocol.visible import visible
from ...views.drafts import marks_summary, standing_of, when
from ...workspace.outbox import Draft
from ..theme import colour, font, icon
from ..widgets.table import Cell, Column, Table

# The icon and the tone of each concern.
SIGNS = {
    Concern.RED: ("triangle-alert", "bad"),
    Concern.PLANTED: ("shield-alert", "bad"),
    Concern.UNCHECKED: ("circle-help", "warn"),
    Concern.AFTER_IMAGE: ("circle-help", "warn"),
    Concern.NONE: ("", "muted"),
}
_ROW_HEIGHT, _LINE, _LEFT, _RIGHT = 74, 20, 24, 10


@dataclass(eq=False)
class ListedDraft:
    """A draft in the list, with its check once that is done."""

    draft: Draft
    check: DraftCheck | None = None


class DraftList(Table[ListedDraft]):
    """The drafts of a workspace. Several can be selected."""

    def __init__(self) -> None:
        super().__init__("Drafts", [Column("Drafts")], _spoken)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Painter(self))

    def show_entries(self, entries: Sequence[ListedDraft]) -> None:
        """Show these in place of the others. A draft that was selected stays so, wherever it is now."""
        current, selected = self.current, {entry.draft.id for entry in self.selected}
        was_at, scrolled_to = self.currentIndex().row(), self.verticalScrollBar().value()
        self.set_rows(entries)
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        # In stretches, since a selection of a thousand single rows is slow to paint and to read.
        for is_selected, stretch in groupby(range(len(entries)), lambda place: entries[place].draft.id in selected):
            if is_selected:
                places = list(stretch)
                selection.select(self.model().index(places[0], 0), self.model().index(places[-1], 0))
        for place, entry in enumerate(entries):
            if current and entry.draft.id == current.draft.id:
                self.selectionModel().setCurrentIndex(self.model().index(place, 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.Select)
        if self.currentIndex().row() == was_at:
            self.verticalScrollBar().setValue(scrolled_to)


class _Painter(QStyledItemDelegate):
    def __init__(self, drafts: DraftList) -> None:
        super().__init__(drafts)
        self._list = drafts

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        entry = self._list.rows[index.row()]
        draft, check = entry.draft, entry.check
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The table has painted the ground of a selected row already.
        if not option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect.adjusted(_LEFT, _ROW_HEIGHT - 1, -_RIGHT, 0), colour("hover"))
        line = QRect(option.rect.x() + _LEFT, option.rect.y() + 7, option.rect.width() - _LEFT - _RIGHT, _LINE)
        if not draft.seen:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("accent"))
            painter.drawEllipse(line.x() - 15, line.y() + 6, 8, 8)
        ink = "text" if draft.is_waiting else "muted"
        _write(painter, _before(painter, line, when(draft.making.at), "muted"), draft.to, ink, 13, bold=not draft.seen)
        line.translate(0, _LINE)
        _write(painter, line, draft.subject or draft.body, ink if draft.subject else "muted", 13)
        line.translate(0, _LINE)
        if draft.taken:
            line = _before(painter, line, standing_of(draft), "warn" if draft.is_waiting else "good")
        symbol, tone = SIGNS[check.concern] if check else ("", "faint")
        if symbol:
            icon(symbol, tone).paint(painter, QRect(line.x(), line.y() + 3, 14, 14))
            line.adjust(19, 0, 0, 0)
        _write(painter, line, marks_summary(check) if check else "Checking…", tone, 12, bold=bool(symbol))
        painter.restore()


def _before(painter: QPainter, line: QRect, text: str, ink: str) -> QRect:
    """Write small text at the end of a line, and return the room that is left before it."""
    painter.setFont(font(12))
    painter.setPen(colour(ink))
    painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
    return line.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(text) - 8, 0)


def _write(painter: QPainter, line: QRect, text: str, ink: str, size: int, *, bold: bool = False) -> None:
    painter.setFont(font(size, bold=bold))
    painter.setPen(colour(ink))
    words = " ".join(visible(text[:200]).split())
    shown = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, shown)


def _spoken(entry: ListedDraft) -> list[Cell]:
    draft, marks = entry.draft, marks_summary(entry.check) if entry.check else "Not checked yet"
    return [Cell(f"{draft.id}, to {draft.to[:100]}. {draft.subject[:100]}\n{marks}. {standing_of(draft)}.")]
