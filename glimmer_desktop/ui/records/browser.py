"""Browse, sort and filter one collection."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace
from ...protocol.conversation import Json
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
        return min(max([len(name) + 4, *(len(cell_text(record.get(name))) for record in sample)]) * 15 // 2 + 24, 320)

    return [
        Column(name, width(name), icon("lock", "warn") if name in collection.private else None)
        for name in collection.fields
    ]


def cells_of(collection: Collection, record: Json) -> list[str]:
    return [cell_text(record.get(name)) for name in collection.fields]


class Browser(QWidget):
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
        same = (
            self._shown
            and workspace
            and collection
            and (self._shown[0].id, self._shown[1].name) == (workspace.id, collection.name)
        )
        self._shown = (workspace, collection) if workspace and collection else None
        if not same:
            self._sort = None, False
            self.table.horizontalHeader().setSortIndicatorShown(False)
        if workspace and collection:
            self.table.set_columns(
                columns_for(collection, [workspace.at(collection, number) for number in range(1, 21)])
            )
            self._reload()

    def sort_by(self, index: int) -> None:
        if self._shown:
            name = self._shown[1].fields[index]
            self._sort = name, self._sort == (name, False)
            header = self.table.horizontalHeader()
            header.setSortIndicatorShown(True)
            header.setSortIndicator(
                index, Qt.SortOrder.DescendingOrder if self._sort[1] else Qt.SortOrder.AscendingOrder
            )
            self._reload()

    def _reload(self) -> None:
        self._page.start(self._load(), replacing=self)

    async def _load(self) -> None:
        if not (shown := self._shown):
            return
        words, (name, descending) = self.filter.text(), self._sort
        await asyncio.sleep(0.15 if words else 0)  # Until the typing pauses.
        numbers = await on_workspace(
            shown[0].name, lambda workspace: workspace.ordered(shown[1], words, name, descending)
        )
        if shown is self._shown:
            self.table.set_rows(numbers)
            self.count.setText(f"{len(numbers):,} record{'s' * (len(numbers) != 1)}")

    def _cells(self, number: int) -> list[str]:
        if not self._shown:
            return []
        (workspace, collection), record = self._shown, {}
        with self._page.reporting():
            record = workspace.at(collection, number)
        return cells_of(collection, record)

    async def _open(self, number: int) -> None:
        if self._shown:
            view = TextView("Record", inset=True)
            view.setMinimumHeight(380)
            view.show_spans(section_spans(zip(self._shown[1].fields, self._cells(number), strict=True), PLAIN))
            await Sheet(self, f"A record of {self._shown[1].name}", (view, 1), width=620).answer()
