"""Browse, sort and filter one collection."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace
from ...protocol.conversation import Json
from ...wording import plural
from ...workspace.browsing import ordered, record_at
from ...workspace.saved import SavedWorkspace
from ...workspace.store import Collection, cell_text
from ..page import Page
from ..theme import icon
from ..widgets.controls import field, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column
from ..widgets.table import Column, Table
from ..widgets.text import PLAIN, TextView, section_spans


def columns_for(collection: Collection, sample: Sequence[Json]) -> list[Column]:
    def width(name: str) -> int:
        characters = max([len(name) + 4, *(len(cell_text(record.get(name))) for record in sample)])
        return min(characters * 15 // 2 + 24, 320)

    return [
        Column(name, width(name), icon("lock", "warn") if name in collection.private else None)
        for name in collection.fields
    ]


def cells_of(collection: Collection, record: Json) -> list[str]:
    return [cell_text(record.get(name)) for name in collection.fields]


def _identity(workspace: SavedWorkspace, collection: Collection) -> tuple[str, int]:
    return workspace.id, collection.number


class Browser(QWidget):
    """A table of one collection's records, which reads only the rows in sight."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._shown: tuple[SavedWorkspace, Collection] | None = None
        self._sort: tuple[str | None, bool] = None, False
        self.filter, self.count = field("Filter records", "Filter"), label(role="muted")
        self.table: Table[int] = Table("Records", (), self._cells, "No record matches.")
        self.setLayout(column(card(self.table, margin=4)))
        self.filter.textChanged.connect(self._reload)
        self.table.horizontalHeader().sectionClicked.connect(self.sort_by)
        sort = QShortcut(QKeySequence("Space"), self.table, context=Qt.ShortcutContext.WidgetShortcut)
        sort.activated.connect(lambda: self.sort_by(max(self.table.currentIndex().column(), 0)))
        self.table.opened.connect(lambda number: page.start(self._open(number)))

    def show_collection(self, workspace: SavedWorkspace | None, collection: Collection | None = None) -> None:
        self.table.set_rows(())
        before = self._shown
        self._shown = (workspace, collection) if workspace and collection else None
        same = before and self._shown and _identity(*before) == _identity(*self._shown)
        if not same:
            self._sort = None, False
            self.table.horizontalHeader().setSortIndicatorShown(False)
        if workspace and collection:
            self.table.set_columns(
                columns_for(collection, [record_at(workspace, collection, number) for number in range(1, 21)])
            )
            self._reload()

    def sort_by(self, index: int) -> None:
        if self._shown:
            name = self._shown[1].fields[index]
            descending = self._sort == (name, False)  # A second click turns the order around.
            self._sort = name, descending
            header = self.table.horizontalHeader()
            header.setSortIndicatorShown(True)
            header.setSortIndicator(index, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder)
            self._reload()

    def _reload(self) -> None:
        self._page.start(self._load(), replacing=self)

    async def _load(self) -> None:
        if not (shown := self._shown):
            return
        words, (name, descending) = self.filter.text(), self._sort
        await asyncio.sleep(0.15 if words else 0)  # Until the typing pauses.
        numbers, _ = await on_workspace(
            shown[0].name, lambda workspace: ordered(workspace, shown[1], words, name, descending)
        )
        if shown is self._shown:
            self.table.set_rows(numbers)
            self.count.setText(plural(len(numbers), "record"))

    def _cells(self, number: int) -> list[str]:
        if not self._shown:
            return []
        workspace, collection = self._shown
        record = {}
        with self._page.reporting():
            record = record_at(workspace, collection, number)
        return cells_of(collection, record)

    async def _open(self, number: int) -> None:
        if self._shown:
            view = TextView("Record", inset=True)
            view.setMinimumHeight(380)
            view.show_spans(section_spans(zip(self._shown[1].fields, self._cells(number), strict=True), PLAIN))
            await Sheet(self, f"A record of {self._shown[1].name}", (view, 1), width=620).answer()
