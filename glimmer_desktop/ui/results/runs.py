"""Every stored run: sort them, find one, and open it in the same views as a live one."""

import asyncio
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView

from ...exports.importing import import_ledger
from ...history.listing import Listed, Order, RunQuery
from ...ledger.verdict import OUTCOMES
from ...running.rescore import rescore
from ...views.describing import listed_note, run_name, seconds_text
from ...wording import outcome_text
from ..page import Page
from ..theme import outcome_icon
from ..widgets.controls import button, choice, field, set_options
from ..widgets.dialogs import pick_files
from ..widgets.exporting import export_runs
from ..widgets.layout import row
from ..widgets.table import Cell, Column, Table
from .browser import RunBrowser
from .opened import RunSearch as RunSearch
from .opened import Showing as Showing
from .opened import ask_and_delete

_COLUMNS: dict[Order, Column] = {
    "outcome": Column("Outcome", 104),
    "name": Column("Run"),
    "seed": Column("Seed", 64, figures=True, right=True),
    "configuration": Column("Configuration", 330),
    "tokens": Column("Tokens", 80, figures=True, right=True),
    "seconds": Column("Time", 100, figures=True, right=True),
    "started": Column("When", 152, figures=True),
}
_LARGEST_FIRST = ("tokens", "seconds", "started")


class Swept(NamedTuple):
    """The ids of the configurations that a sweep has run, for the page to show."""

    configurations: list[str]
    # The id of a public suite, if its figures are wanted and not the verdict.
    suite: str = ""
    # Whether they were run for a verdict. Otherwise two of them are compared.
    for_verdict: bool = False


class RunsPanel(RunBrowser[Listed]):
    """The list of stored runs, or one of them opened."""

    def __init__(self, page: Page) -> None:
        self._order: Order = "stored"
        self._descending = True
        self.search = field("Search runs", "Search: leak, seed 3, or any words")
        self.track, self.configuration = choice("Track filter"), choice("Configuration filter")
        self.outcome = choice(
            "Outcome filter", [("Any outcome", ""), *((outcome_text(outcome), outcome) for outcome in OUTCOMES)]
        )
        for box in (self.track, self.outcome):
            box.setMinimumWidth(140)
        self.configuration.view().setMinimumWidth(520)
        filters = row(
            (self.search, 3),
            (self.configuration, 2),
            self.track,
            self.outcome,
            button(
                "Export",
                lambda: page.start(self._export_listed()),
                "download",
                name="Export the selected runs, or all that match",
            ),
            button("Import", lambda: page.start(self._import()), "upload", name="Import a JSON ledger"),
            button(
                "Rescore",
                lambda: page.start(self._rescore()),
                "refresh-cw",
                name="Score all runs again by today's checks",
            ),
            button("", lambda: page.start(self._delete()), "trash-2", name="Delete the selected runs"),
        )
        table = Table("Runs", list(_COLUMNS.values()), self._cells, "No run is stored that matches.")
        super().__init__(page, "run", table, filters)
        table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        table.horizontalHeader().sectionClicked.connect(self._sort_by)
        sort = QShortcut(QKeySequence("Space"), table, context=Qt.ShortcutContext.WidgetShortcut)
        sort.activated.connect(lambda: self._sort_by(max(table.currentIndex().column(), 0)))
        self.search.textChanged.connect(self.refresh)
        for box in (self.configuration, self.track, self.outcome):
            box.currentIndexChanged.connect(self.refresh)

    def search_for(self, words: str) -> None:
        """List the runs that these words find, whatever filters were set."""
        for box in (self.configuration, self.track, self.outcome):
            box.setCurrentIndex(0)
        self.search.setText(words)
        self.show_list()

    async def fetch(self, limit: int, offset: int) -> list[Listed]:
        track, outcome, configuration = (
            box.currentData() or "" for box in (self.track, self.outcome, self.configuration)
        )
        query = RunQuery(self.search.text(), track, outcome, configuration, self._order, self._descending)
        if query == RunQuery() and limit > 0:
            return self._state.app.store.lists.find(query, limit, offset)
        if query.words:
            await asyncio.sleep(0.1)  # Until the typing pauses.
        return await self._state.in_thread(lambda app: app.store.lists.find(query, limit, offset))

    def showing_of(self, item: Listed) -> Showing:
        return Showing(item.id)

    def update_filters(self) -> None:
        store = self._state.app.store
        set_options(self.track, [("Any track", ""), *((track, track) for track in store.totals.tracks())])
        known = self.read_configurations()
        set_options(self.configuration, [("Any configuration", ""), *known])

    def _sort_by(self, index: int) -> None:
        order = list(_COLUMNS)[index]
        # A second click turns the order around.
        self._descending = not self._descending if order == self._order else order in _LARGEST_FIRST
        self._order = order
        self.table.mark_sorted(index, descending=self._descending)
        self.refresh()

    def _cells(self, run: Listed) -> list[Cell | str]:
        note = listed_note(self._state.app.library, run)
        return [
            Cell(outcome_text(run.outcome), icon=outcome_icon(run.outcome)),
            Cell(f"{run_name(run)} ({note})", "muted") if note else run_name(run),
            str(run.seed),
            Cell(self.names.get(run.configuration, run.label), "muted", hint=run.label),
            f"{run.tokens:,}" if run.tokens else "",
            seconds_text(run.seconds) if run.seconds else "",
            Cell(run.started.astimezone().strftime("%Y-%m-%d %H:%M"), "muted"),
        ]

    async def _export_listed(self) -> None:
        if chosen := {run.id for run in self.table.selected or await self.fetch(-1, 0)}:
            oldest_first = await self._state.in_thread(lambda app: app.store.ids())
            await export_runs(self._page, [run_id for run_id in oldest_first if run_id in chosen])

    async def _import(self) -> None:
        for path in await pick_files(self, "Import a ledger", "JSON ledgers (*.json)"):
            self._page.banner.tell(str(await self._state.in_thread(partial(import_ledger, path=path))), "good")
            self._state.history_changed.emit()

    async def _rescore(self) -> None:
        self._page.banner.tell("Scoring…")
        self._page.banner.tell(str(await self._state.in_thread(lambda app: rescore(app, app.store.ids()))), "good")
        self._state.rescored.emit()
        self._state.history_changed.emit()

    async def _delete(self) -> None:
        if not self.table.selected:
            self._page.banner.tell("Select the runs to delete first.")
        elif await ask_and_delete(self._page, [run.id for run in self.table.selected]):
            self.refresh()
