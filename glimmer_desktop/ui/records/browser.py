"""Browse, sort, filter and edit one collection."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace
from ...ledger.content import Source
from ...protocol.conversation import Json
from ...wording import plural
from ...workspace.browsing import Ordered, ordered, record_at
from ...workspace.collection import Collection, cell_text
from ...workspace.documents.fields import VERSION
from ...workspace.saved import SavedWorkspace
from ..page import Page
from ..widgets.banner import Banner
from ..widgets.controls import field, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column
from ..widgets.page_viewer import open_page
from ..widgets.table import Cell, Table
from ..widgets.text import PLAIN, TextView, section_spans
from .cell_editor import CellEditor, fits_one_line
from .cells import cells_of, columns_for
from .editing import edit_in_dialog, save_cell
from .searching import PassageSearch


class View(NamedTuple):
    """Which records are shown, and in what order."""

    words: str
    field: str | None
    descending: bool

    def rows_of(self, workspace: SavedWorkspace, collection: Collection) -> Ordered:
        collection = _latest(workspace, collection)
        sorted_by = self.field if self.field in collection.fields else None
        return ordered(workspace, collection, self.words, sorted_by, self.descending)


def _latest(workspace: SavedWorkspace, collection: Collection) -> Collection:
    """The collection as it is now, since an undo elsewhere may have taken a field away. As it was, if it is deleted."""
    return next((found for found in workspace.collections().values() if found.number == collection.number), collection)


def _identity(workspace: SavedWorkspace, collection: Collection) -> tuple[str, int]:
    return workspace.id, collection.number


def _look(collection: Collection) -> object:
    """All that a collection's columns are drawn from."""
    return collection.fields, collection.kinds, collection.private


class Browser(QWidget):
    """A table of one collection's records, which reads only the rows in sight."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._shown: tuple[SavedWorkspace, Collection] | None = None
        self._sort: tuple[str | None, bool] = None, False
        self.filter, self.count = field("Filter records", "Filter"), label(role="muted")
        self.table: Table[int] = Table("Records", (), self._cells, "No record matches.")
        self.notes, self._editor = Banner(), CellEditor(self.table)
        self.passages, self._card = PassageSearch(page), card(self.table, margin=4)
        self.setLayout(column(self.notes, (self._card, 1), (self.passages.card, 2)))
        self.passages.close()
        self.filter.textChanged.connect(self._reload)
        self.table.horizontalHeader().sectionClicked.connect(self.sort_by)
        sort = QShortcut(QKeySequence("Space"), self.table, context=Qt.ShortcutContext.WidgetShortcut)
        sort.activated.connect(lambda: self.sort_by(self._column))
        self.table.edit_asked.connect(self.edit)
        self.table.doubleClicked.disconnect()
        self.table.doubleClicked.connect(self._edit_or_open)
        self.table.opened.connect(lambda number: page.start(self._open(number)))

    @property
    def view(self) -> View:
        return View(self.filter.text(), *self._sort)

    @property
    def current_field(self) -> str:
        return self._shown[1].fields[self._column] if self._shown else ""

    @property
    def current_key(self) -> str | None:
        if not self._shown or (number := self.table.current) is None:
            return None
        return cell_text(self._record(number).get(self._shown[1].key)) or None

    @property
    def _column(self) -> int:
        return max(self.table.currentIndex().column(), 0)

    def show_collection(self, workspace: SavedWorkspace | None, collection: Collection | None = None) -> None:
        """Show a collection. If it is shown already, the order, the widths and the user's place in it stay."""
        before = self._shown
        self._shown = (workspace, collection) if workspace and collection else None
        same = before and self._shown and _identity(*before) == _identity(*self._shown)
        if not (same and collection and self._sort[0] in collection.fields):
            self._sort = None, False
            self.table.horizontalHeader().setSortIndicatorShown(False)
        if same and before and collection and _look(before[1]) == _look(collection):
            self.table.refresh()
            self._page.start(self._load(keep_place=True), replacing=self)
            return
        self._page.state.tasks.cancel(self)
        self.table.set_rows(())
        self.notes.hide()
        self.passages.close()
        self._card.show()
        if workspace and collection:
            self.table.set_columns(
                columns_for(collection, [record_at(workspace, collection, number) for number in range(1, 21)])
            )
            for index, name in enumerate(collection.fields):
                self.table.setColumnHidden(index, collection.has_documents and name == VERSION)
            self.filter.setPlaceholderText("Search" if collection.has_documents else "Filter")
            self._reload()

    def edit(self) -> None:
        """Edit the current cell: in place, or in a dialog if it has more than a line."""
        if not self._shown or (number := self.table.current) is None:
            self._page.banner.tell("Select a cell first.")
            return
        (workspace, collection), name, record = self._shown, self.current_field, self._record(number)
        text, page = cell_text(record.get(name)), self._page
        if name == collection.key:
            page.banner.tell(f"{name} tells the records apart, so it cannot be changed.")
        elif fits_one_line(text):
            self._editor.open(
                text, lambda typed: page.start(save_cell(page, workspace.name, collection, record, name, typed))
            )
        else:
            page.start(edit_in_dialog(page, workspace.name, collection, record, name, text))

    def _edit_or_open(self) -> None:
        """A double click edits a cell, and opens the record if the cell is its key."""
        if self._shown and self.current_field == self._shown[1].key:
            self.table.opened.emit(self.table.current)
        else:
            self.edit()

    def sort_by(self, index: int) -> None:
        if self._shown:
            name = self._shown[1].fields[index]
            descending = self._sort == (name, False)  # A second click turns the order around.
            self._sort = name, descending
            self.table.mark_sorted(index, descending=descending)
            self._reload()

    def _reload(self) -> None:
        self._page.start(self._load(), replacing=self)

    async def _load(self, *, keep_place: bool = False) -> None:
        if not (shown := self._shown):
            return
        view = self.view
        await asyncio.sleep(0.15 if view.words and not keep_place else 0)  # Until the typing pauses.
        numbers, notes = await on_workspace(shown[0].name, lambda workspace: view.rows_of(workspace, shown[1]))
        if shown is not self._shown:
            return
        if not keep_place:
            self.table.set_rows(numbers)
        elif numbers != self.table.rows:
            self._replace_rows(numbers)
        workspace, collection = shown
        if searching := collection.has_documents and bool(view.words.strip()):
            await self.passages.search(workspace.name, collection, view.words)
        else:
            self.passages.close()
        # Beside passages, the table has the documents whose name or fields match.
        self._card.setVisible(bool(numbers) or not searching)
        noun = "document" if collection.has_documents else "record"
        self.count.setText(plural(len(numbers), noun) if numbers or not searching else "")
        if notes:
            self.notes.warn(" ".join(notes))
        else:
            self.notes.hide()

    def _replace_rows(self, numbers: list[int]) -> None:
        """Show other rows, with the same cell selected if its record is among them."""
        table, current, column_ = self.table, self.table.current, self._column
        scrolled = table.verticalScrollBar().value()
        table.set_rows(numbers)
        table.updateGeometries()
        table.verticalScrollBar().setValue(scrolled)
        with suppress(ValueError):
            table.setCurrentIndex(table.model().index(numbers.index(current or 0), column_))

    def _record(self, number: int) -> Json:
        if self._shown:
            workspace, collection = self._shown
            with self._page.reporting():
                return record_at(workspace, _latest(workspace, collection), number)
        return {}

    def _cells(self, number: int) -> list[Cell]:
        return cells_of(self._shown[1], self._record(number)) if self._shown else []

    async def _open(self, number: int) -> None:
        if self._shown and self._shown[1].has_documents:
            workspace, collection = self._shown
            key = cell_text(self._record(number).get(collection.key))
            await open_page(self._page, workspace.name, Source(key, 1, collection.name, key))
        elif self._shown:
            view = TextView("Record", inset=True)
            view.setMinimumHeight(380)
            texts = (cell.text for cell in self._cells(number))
            view.show_spans(section_spans(zip(self._shown[1].fields, texts, strict=True), PLAIN))
            await Sheet(self, f"A record of {self._shown[1].name}", (view, 1), width=620).answer()
