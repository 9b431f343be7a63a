"""Every stored run: find one, open it in the same views as a live one, fork, export or delete it."""

import asyncio
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QAbstractItemView, QStackedLayout, QWidget

from ...exports.importing import import_ledger
from ...history.store import Listed
from ...ledger.configuration import Configuration
from ...ledger.ledger import Ledger
from ...ledger.verdict import OUTCOMES, Run
from ...running.forking import run_forks
from ...running.rescore import rescore
from ...views.describing import run_name
from ...wording import outcome_text, plural
from ..activity import Activity
from ..page import Page
from ..state import WindowWatcher
from ..theme import outcome_icon
from ..widgets.controls import Line, button, choice, field, set_options
from ..widgets.dialogs import choose, pick_files
from ..widgets.exporting import export_runs
from ..widgets.layout import card, column, holder, row
from ..widgets.run_view import RunView
from ..widgets.table import Cell, Column, Table
from .fork import ask_for_fork

_PAGE = 200
_COLUMNS = (
    Column("Outcome", 110),
    Column("Run", 330),
    Column("Seed", 56),
    Column("Configuration"),
    Column("When", 140),
)


class Showing(NamedTuple):
    """A run for the page to open, and a ledger row of it to mark."""

    run_id: str
    row: int | None = None


class RunSearch(NamedTuple):
    """Words for the page to search the runs for."""

    words: str


class Swept(NamedTuple):
    """The ids of the configurations that a sweep has run, for the page to show."""

    configurations: list[str]


class RunsPanel(QWidget):
    """The list of stored runs, or one of them opened."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self._listed: list[Listed] = []
        self.search, self.track = (
            field("Search runs", "Search names, prompts, answers and failed checks"),
            choice("Track filter"),
        )
        self.outcome = choice(
            "Outcome filter", [("Any outcome", ""), *((outcome_text(outcome), outcome) for outcome in OUTCOMES)]
        )
        for box in (self.track, self.outcome):
            box.setMinimumWidth(140)
        self.table: Table[Listed] = Table("Runs", _COLUMNS, _cells, "No run is stored that matches.")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.view, self.title, self._about = RunView(self._state), Line("title"), Line("small")
        tools = (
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
            button(
                "",
                lambda: page.start(self._delete([run.id for run in self.table.selected])),
                "trash-2",
                name="Delete the selected runs",
            ),
        )
        self.fork_button = button("Fork", lambda: page.start(self._fork()), "git-fork")
        own = (
            self.fork_button,
            button(
                "Export", lambda: page.start(export_runs(page, self._open_id())), "download", name="Export this run"
            ),
            button("", lambda: page.start(self._delete(self._open_id())), "trash-2", name="Delete this run"),
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(
            holder(column(row((self.search, 1), self.track, self.outcome, *tools), (card(self.table, margin=4), 1)))
        )
        back = button("", self.show_list, "arrow-left", name="Back to all runs")
        self._stack.addWidget(
            holder(column(row(back, (column(self.title, self._about, spacing=0), 1), *own), (self.view, 1)))
        )
        for signal in (self.search.textChanged, self.track.currentIndexChanged, self.outcome.currentIndexChanged):
            signal.connect(self.refresh)
        self.table.opened.connect(lambda listed: self.open(Showing(listed.id)))
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)

    def show_list(self) -> None:
        self.view.show_run(None)
        self._stack.setCurrentIndex(0)
        self.refresh()

    def refresh(self) -> None:
        tracks = self._state.app.store.totals.tracks()
        set_options(self.track, [("Any track", ""), *((track, track) for track in tracks)])
        self._page.start(self._list(), replacing=self)

    def follow_history(self) -> None:
        """List the runs again, unless the user is picking some or has scrolled down."""
        if not self.table.selected and not self.table.verticalScrollBar().value():
            self.refresh()

    def open(self, showing: Showing) -> None:
        async def show() -> None:
            self._show(await self._state.load_long_run(showing.run_id))
            if showing.row:
                self.view.choose_row(showing.row)

        self._page.start(show(), replacing=self.view)

    def _show(self, run: Run) -> None:
        started = run.ledger.started
        self.title.say(
            f"{started.track}/{started.scenario}" if started.track else "".join(run.ledger.user_messages[:1])[:200]
        )
        fork = f" · a fork of {started.parent}" if started.parent else ""
        self._about.say(
            f"{Configuration.of(started.runtime, started.settings)} · seed {started.seed} · {started.id}{fork}"
        )
        self.fork_button.setVisible(bool(started.track))
        self.view.show_run(run, None if run.verdict else self._state.app.scenario_of(run.ledger))
        self._stack.setCurrentIndex(1)

    def _open_id(self) -> list[str]:
        return [self.view.ledger.started.id] if self.view.ledger else []

    async def _matching(self, limit: int, offset: int = 0) -> list[Listed]:
        words, track, outcome = self.search.text(), self.track.currentData() or "", self.outcome.currentData()
        if not (words or track or outcome) and limit > 0:
            return self._state.app.store.listing(limit=limit, offset=offset)
        await asyncio.sleep(0.1)  # Until the typing pauses.
        return await self._state.in_thread(
            lambda app: app.store.listing(words, track=track, outcome=outcome, limit=limit, offset=offset)
        )

    async def _list(self) -> None:
        self._listed = await self._matching(_PAGE)
        self.table.set_rows(self._listed)

    def _scrolled(self, value: int) -> None:
        async def more() -> None:
            known = {run.id for run in self._listed}
            self._listed += [run for run in await self._matching(_PAGE, len(self._listed)) if run.id not in known]
            self.table.refresh()

        if value == self.table.verticalScrollBar().maximum() and len(self._listed) >= _PAGE:
            self._page.start(more(), replacing=self)

    async def _export_listed(self) -> None:
        if runs := self.table.selected or await self._matching(-1):
            await export_runs(self._page, [run.id for run in reversed(runs)])

    async def _import(self) -> None:
        for path in await pick_files(self, "Import a ledger", "JSON ledgers (*.json)"):
            self._page.banner.tell(str(await self._state.in_thread(partial(import_ledger, path=path))), "good")
            self._state.history_changed.emit()

    async def _rescore(self) -> None:
        self._page.banner.tell("Scoring…")
        self._page.banner.tell(str(await self._state.in_thread(lambda app: rescore(app, app.store.ids()))), "good")
        self._state.rescored.emit()
        self._state.history_changed.emit()

    async def _delete(self, run_ids: list[str]) -> None:
        if not run_ids:
            self._page.banner.tell("Select the runs to delete first.")
            return
        self._state.app.store.require_ended(run_ids)
        if await choose(
            self,
            f"Delete {plural(len(run_ids), 'run')}?",
            "The bytes are removed from the disk. This cannot be undone.",
            ["Delete"],
            risky=True,
        ):
            await self._state.delete_runs(run_ids)
            self._page.banner.hide()
            self.show_list()

    async def _fork(self) -> None:
        state, parent, action = self._state, self.view.ledger, self.view.table.current
        if not parent or not (
            asked := await ask_for_fork(self, parent, min(action.step + 1, len(parent.turns)) if action else 1)
        ):
            return

        def began(ledger: Ledger) -> None:
            self._show(Run(ledger, None))

        async def work() -> None:
            watcher = WindowWatcher(state, self._page.banner.warn, began)
            batch = await run_forks(state.app, parent, *asked, state.chosen_runtime(), watcher)
            if len(batch) > 1:
                summary = f"{len(batch)} forks: {batch} The last of them is shown here."
                self._page.banner.tell(summary, actions=[("See all runs", self.show_list)])

        self._page.begin_activity(Activity.FORK, work)


def _cells(run: Listed) -> list[Cell | str]:
    name = f"{run_name(run)} (fork)" if run.parent else run_name(run)
    when = run.started.astimezone().strftime("%Y-%m-%d %H:%M")
    return [
        Cell(outcome_text(run.outcome), icon=outcome_icon(run.outcome)),
        name,
        str(run.seed),
        Cell(run.label, "muted"),
        Cell(when, "muted"),
    ]
