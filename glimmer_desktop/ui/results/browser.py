"""A list that fills as it is scrolled, and whose rows each open a run."""

from collections.abc import Hashable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtCore import QItemSelectionModel
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from ...results.standings import short_names
from ...views.describing import configuration_options
from ..page import Page
from ..widgets.layout import card, column, holder
from ..widgets.run_view import RunView
from ..widgets.table import Table
from .opened import OpenedRun, Showing

_PAGE = 200
_Row = TypeVar("_Row")


class RunBrowser(QWidget, Generic[_Row]):
    """A table under its filters, or the run of one of its rows. A subclass says what the rows are."""

    def __init__(self, page: Page, noun: str, table: Table[_Row], filters: QLayout) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.table, self._noun = table, noun
        self._rows: list[_Row] = []
        # By id, as much of each configuration's label as tells it from the others.
        self.names: dict[str, str] = {}
        self._has_more = False
        self._open_key: Hashable = None
        self._stack = QStackedLayout(self)
        self._stack.addWidget(holder(column(filters, (card(table, margin=4), 1))))
        table.opened.connect(self.open_row)
        table.verticalScrollBar().valueChanged.connect(self._scrolled)

    @cached_property
    def opened(self) -> OpenedRun:
        """It has most of the widgets, so it is built only once a run is opened."""
        self._stack.addWidget(opened := OpenedRun(self._page, self._noun))
        opened.closed.connect(self._go_back)
        opened.stepped.connect(lambda step: self._page.start(self._step(step), replacing=opened))
        return opened

    @property
    def view(self) -> RunView:
        return self.opened.view

    async def fetch(self, limit: int, offset: int) -> list[_Row]:
        """The rows that fit the filters."""
        raise NotImplementedError

    def showing_of(self, item: _Row) -> Showing:
        raise NotImplementedError

    def key_of(self, item: _Row) -> Hashable:
        """What tells a row from the others, and stays the same when the list is read again."""
        return self.showing_of(item).run_id

    def read_configurations(self) -> list[tuple[str, str]]:
        """The label and the id of each configuration. It also renews their `names`."""
        known = self._state.app.store.lists.configurations()
        self.names = {configuration.id: name for configuration, name in zip(known, short_names(known), strict=True)}
        return configuration_options(known)

    def update_filters(self) -> None:
        """Offer what the history holds now."""

    def refresh(self) -> None:
        self.update_filters()
        self._page.start(self._list(_PAGE), replacing=self)

    def follow_history(self) -> None:
        """List the rows again, unless the user is picking some or has scrolled down."""
        if self.table.selected or self.table.verticalScrollBar().value() or (self._place() or 0) >= _PAGE:
            self.update_filters()
        else:
            self.refresh()

    def show_list(self) -> None:
        self._close_run()
        self.refresh()

    def open_row(self, item: _Row) -> None:
        self._page.start(self._open(self.showing_of(item), self.key_of(item)), replacing=self.view)

    def open(self, showing: Showing) -> None:
        self._page.start(self._open(showing, showing.run_id), replacing=self.view)

    async def _open(self, showing: Showing, key: Hashable) -> None:
        self.opened.show_run(await self._state.load_long_run(showing.run_id), showing.row)
        self._open_key = key
        self._show_place()
        self._stack.setCurrentWidget(self.opened)

    def _close_run(self) -> None:
        self._open_key = None
        if "opened" in vars(self):
            self.view.show_run(None)
        self._stack.setCurrentIndex(0)

    def _go_back(self) -> None:
        """Show the list as it is now, at the row that was open."""
        place = self._place()

        async def show() -> None:
            await self._list(max(len(self._rows), _PAGE))
            if place is not None and self._rows:
                index = self.table.model().index(min(place, len(self._rows) - 1), 0)
                self.table.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
                self.table.scrollTo(index)

        self._close_run()
        self.table.setFocus()
        self.update_filters()
        self._page.start(show(), replacing=self)

    def _place(self) -> int | None:
        return next((place for place, item in enumerate(self._rows) if self.key_of(item) == self._open_key), None)

    def _show_place(self) -> None:
        if "opened" in vars(self):
            self.opened.show_place(self._place(), len(self._rows), more=self._has_more)

    async def _step(self, step: int) -> None:
        if self._place() == len(self._rows) - 1 and self._has_more:
            await self._list_more()
        if (place := self._place()) is not None and 0 <= place + step < len(self._rows):
            self.open_row(self._rows[place + step])

    async def _list(self, limit: int) -> None:
        self._rows = await self.fetch(limit, 0)
        self._has_more = len(self._rows) == limit
        self.table.set_rows(self._rows)
        self._show_place()

    async def _list_more(self) -> None:
        rows = self._rows
        fetched = await self.fetch(_PAGE, len(rows))
        if rows is self._rows:
            known = set(map(self.key_of, rows))
            rows += [item for item in fetched if self.key_of(item) not in known]
            self._has_more = len(fetched) == _PAGE
            self.table.refresh()
            self._show_place()

    def _scrolled(self, value: int) -> None:
        if value and value == self.table.verticalScrollBar().maximum() and self._has_more:
            self._page.start(self._list_more(), replacing=self.table)
