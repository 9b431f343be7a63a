"""One stored run, opened: read it, fork, export or delete it, and go on to its neighbours."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ...ledger.configuration import Configuration
from ...ledger.ledger import Ledger
from ...ledger.verdict import Run
from ...running.forking import run_forks
from ...tracks.scenario import Scenario
from ...views.describing import listed_note
from ...wording import plural
from ..activity import Activity
from ..page import Page
from ..state import WindowWatcher
from ..widgets.controls import Line, button, label
from ..widgets.dialogs import choose
from ..widgets.exporting import export_runs
from ..widgets.layout import column, row
from ..widgets.run_view import RunView
from .fork import ask_for_fork


class Showing(NamedTuple):
    """A run for the page to open, and a ledger row of it to mark. With no row, it opens at what went wrong."""

    run_id: str
    row: int | None = None


class RunSearch(NamedTuple):
    """Words for the page to search the runs for."""

    words: str


class OpenedRun(QWidget):
    """A run under its name and its buttons. `noun` is what the list that it came from holds."""

    closed = Signal()
    # Carries 1 for the next in the list, and -1 for the previous.
    stepped = Signal(int)

    def __init__(self, page: Page, noun: str) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.title, self._about = Line("title"), Line("small")
        self.view = RunView(page)
        self._place = label(role="small")
        self._previous = button("", lambda: self.stepped.emit(-1), "chevron-up", name=f"Previous {noun}")
        self._next = button("", lambda: self.stepped.emit(1), "chevron-down", name=f"Next {noun}")
        self.fork_button = button("Fork", lambda: page.start(self._fork()), "git-fork")
        bar = row(
            button("", self.closed.emit, "arrow-left", name=f"Back to all {noun}s"),
            (column(self.title, self._about, spacing=0), 1),
            self._place,
            self._previous,
            self._next,
            self.fork_button,
            button("Export", lambda: page.start(export_runs(page, self._ids())), "download", name="Export this run"),
            button("", lambda: page.start(self._delete()), "trash-2", name="Delete this run"),
        )
        self.setLayout(column(bar, (self.view, 1)))
        QShortcut(QKeySequence("Alt+Up"), self, self._previous.click)
        QShortcut(QKeySequence("Alt+Down"), self, self._next.click)

    def show_run(self, run: Run, seq: int | None = None) -> None:
        started = run.ledger.started
        self.title.say(
            f"{started.track}/{started.scenario}" if started.track else "".join(run.ledger.user_messages[:1])[:200]
        )
        fork = f" · a fork of {started.parent}" if started.parent else ""
        self._about.say(
            f"{Configuration.of(started.runtime, started.settings)} · seed {started.seed} · {started.id}{fork}"
        )
        app = self._state.app
        listed = app.store.lists.line_of(started.id)
        note = listed_note(app.library, listed) if listed else ""
        self.view.reader.about.say(f"This run is {note}." if note else "")
        self.fork_button.setVisible(bool(started.track))
        scenario = None if run.verdict else app.scenario_of(run.ledger)
        self.view.show_run(run, scenario if isinstance(scenario, Scenario) else None)
        if seq:
            self.view.choose_row(seq)

    def show_place(self, place: int | None, listed: int, *, more: bool) -> None:
        """Say which of the listed rows it is, from 0, or with None that it is none of them."""
        for widget in (self._place, self._previous, self._next):
            widget.setVisible(place is not None)
        if place is not None:
            self._place.setText(f"{place + 1:,} of {listed:,}{'+' if more else ''}")
            self._previous.setEnabled(place > 0)
            self._next.setEnabled(more or place + 1 < listed)

    def _ids(self) -> list[str]:
        return [self.view.ledger.started.id] if self.view.ledger else []

    async def _delete(self) -> None:
        if await ask_and_delete(self._page, self._ids()):
            self.closed.emit()

    def _step_to_fork(self, ledger: Ledger) -> int:
        """The step after the chosen row's, or for an incident its own step, since a later fork would keep it."""
        if not (action := self.view.table.current):
            return 1
        return action.step if action.seq in self.view.table.wrong_rows else min(action.step + 1, len(ledger.turns))

    async def _fork(self) -> None:
        state, parent = self._state, self.view.ledger
        if not parent or not (asked := await ask_for_fork(self, parent, self._step_to_fork(parent))):
            return

        def began(ledger: Ledger) -> None:
            self._page.arrive(Showing(ledger.started.id))

        async def work() -> None:
            watcher = WindowWatcher(state, self._page.banner.warn, began)
            batch = await run_forks(state.app, parent, *asked, state.chosen_runtime(), watcher)
            if len(batch) > 1:
                summary = f"{len(batch)} forks: {batch} The last of them is shown here."
                self._page.banner.tell(summary, actions=[("See all runs", lambda: self._page.arrive(RunSearch("")))])

        self._page.begin_activity(Activity.FORK, work)


async def ask_and_delete(page: Page, run_ids: list[str]) -> bool:
    """Delete runs if the user agrees. Returns whether they did."""
    page.state.app.store.require_ended(run_ids)
    text = "The bytes are removed from the disk. This cannot be undone."
    if not await choose(page, f"Delete {plural(len(run_ids), 'run')}?", text, ["Delete"], risky=True):
        return False
    await page.state.delete_runs(run_ids)
    page.banner.hide()
    return True
