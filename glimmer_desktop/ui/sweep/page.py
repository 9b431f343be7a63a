"""Start a sweep in the evening, and read it in the morning."""

import asyncio
from enum import Enum, auto
from functools import partial

from ...app import App
from ...errors import GlimmerError, RuntimeFailedError
from ...results.suite import read_roles
from ...running.estimate import estimate, estimate_without_starting
from ...running.sweep import Sweep
from ...suites.known import SUITES, Suite, suite_of
from ...views.public import about_text, set_up_text
from ...views.sweep import (
    Contender,
    Phase,
    Prospect,
    SweepStatus,
    contenders,
    halts_note,
    lineup,
    prospect,
    repeats_note,
    status_of,
)
from ...views.sweep_list import ListedSweep, SweepList, sweep_list
from ..activity import Activity
from ..page import Page
from ..results.runs import Showing, Swept
from ..state import State, WindowWatcher
from ..widgets.banner import for_window
from ..widgets.controls import Line, button, choice, label, meter, set_options, tip
from ..widgets.dialogs import choose
from ..widgets.layout import add, card, column, row, scrolled, split
from ..widgets.setup import SetupProgress
from .contenders import ContenderTable
from .following import SweepFollower
from .form import SweepForm
from .grid import SweepGrid


class _Topic(Enum):
    """What this page does one of at a time, or may take back."""

    LISTING = auto()
    PAUSED_SWEEP = auto()


class SweepPage(Page):
    """The form for a new sweep, beside any of the stored ones as it fills in."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sweep: Sweep | None = None
        self.form, self.grid, self.contenders = SweepForm(self), SweepGrid(), ContenderTable()
        self.sweeps, self.meter = choice("Sweeps"), meter("Sweep progress")
        self.estimate, self.note = label(role="small", wrap=True), label(role="small", wrap=True)
        self.title, self.counts = label("No sweep yet", "title"), Line("muted")
        begin = partial(self.begin_activity, Activity.SWEEP)
        self.start_button = button("Start", lambda: begin(self._start), "play", "primary", name="Start the sweep")
        self.resume_button = button("Resume", lambda: begin(self._resume), "play")
        self.top_up_button = button("Top up", lambda: begin(self._top_up), "play")
        self.pause_button = button("Pause", self._pause, "pause")
        self.stop_button = button("Stop", state.stop_activity, "square")
        self.results_button = button("See results", self._see_results, "chart-column")
        self._progress, self._running = "", False
        form = scrolled(column(self.form))
        setup = card((form, 1), row((self.estimate, 1), self.start_button), margin=14, spacing=10)
        setup.setMinimumWidth(320)
        head = row(
            (self.title, 1),
            self.results_button,
            self.top_up_button,
            self.resume_button,
            self.pause_button,
            self.stop_button,
        )
        shown = card(
            self.sweeps,
            column(head, self.counts, spacing=0),
            self.meter,
            self.contenders,
            self.note,
            (self.grid, 1),
            margin=14,
        )
        self.setup = SetupProgress(state)
        add(self.body, self.setup, (split((setup, 340), (shown, 850)), 1))
        self.sweeps.hide()
        self.sweeps.activated.connect(lambda: self._show(self.sweeps.currentData()))
        self.grid.run_chosen.connect(lambda run_id: state.go("Results", Showing(run_id)))
        self.contenders.opened.connect(self._open_contender)
        self.contenders.chosen.connect(lambda contender: self.grid.choose_candidate(contender.candidate))
        self.form.suite_missing.connect(self._offer_set_up)
        self.form.changed.connect(self._estimate_soon)
        self._follower = SweepFollower(self, lambda: self.sweep.number if self.sweep else None)
        self._follower.list_changed.connect(lambda: self.start(self._list(), replacing=_Topic.LISTING))
        self._follower.moved_on.connect(self._catch_up)
        state.activity_changed.connect(self._activity_changed)
        for signal in (state.run_began, state.run_scored):
            signal.connect(self._run_changed)
        self._update()

    def arrive(self, where: tuple[str, ...] | None) -> None:
        """List the sweeps, and tick the tracks or the public suite that `where` names."""
        self.form.list_runtimes()
        if where and where[0] in SUITES:
            self.form.use_suite(SUITES[where[0]])
            self.form.guard.setCurrentIndex(self.form.guard.findData("both"))
        elif where:
            self.form.choose(where)
        self.start(self._list(), replacing=_Topic.LISTING)

    async def leave(self) -> None:
        self._follower.stop()

    async def _list(self) -> None:
        """Show the latest sweep, unless the one in sight is still to be finished or no other has been begun since."""

        def with_tracks_read(app: App) -> SweepList:
            app.library = library
            return sweep_list(app)

        latest, library = self.sweeps.itemData(0), self.state.app.library
        await self._read_tracks()
        listed, texts = await self.state.in_thread(with_tracks_read)
        self.form.texts.recall(texts)
        numbers = [sweep.number for sweep in listed]
        paused = [sweep.number for sweep in listed if sweep.phase is Phase.PAUSED]
        wanted = self.sweep.number if self.sweep else None
        if not self._running and listed and (wanted not in numbers or (latest != numbers[0] and wanted not in paused)):
            wanted = numbers[0]
            if paused and wanted not in paused:
                self._point_to(paused[0])
        set_options(self.sweeps, ((_line(sweep), sweep.number) for sweep in listed), wanted)
        self.sweeps.setVisible(len(listed) > 1)
        if wanted and not self._running:
            self._show(wanted)
        if not self._running:
            self._follower.follow()

    def _offer_set_up(self, suite: Suite) -> None:
        async def set_up() -> None:
            await self.setup.set_up_suite(suite)
            self.form.use_suite(suite)

        action = (set_up_text(suite), lambda: self.begin_activity(Activity.SETUP, set_up))
        self.banner.tell(about_text(suite), "accent", [action])

    def _catch_up(self) -> None:
        if self.sweep and self.sweep.number:
            self._show(self.sweep.number)

    async def _read_tracks(self) -> None:
        """A verdict needs to know what every scenario tests, and reading them all would stall the window."""
        await asyncio.to_thread(read_roles, self.state.app.library)

    def _point_to(self, paused: int) -> None:
        if not self.banner.isVisible():
            show = ("Show it", partial(self._show, paused))
            self.banner.tell(f"Sweep {paused} is paused.", "accent", [show], topic=_Topic.PAUSED_SWEEP)

    def _show(self, number: int) -> None:
        if self._running:
            return
        if not self.sweep or self.sweep.number != number:
            self.sweeps.setCurrentIndex(self.sweeps.findData(number))
        with self.reporting():
            self.sweep = Sweep.stored(self.state.app, number)
        self._update()

    def _estimate_soon(self) -> None:
        self.start(self._estimate(), replacing=self)

    async def _estimate(self) -> None:
        """Show what the form asks for, and how long that will take if earlier runs tell."""
        await asyncio.sleep(0.15)
        await self._read_tracks()
        try:
            sweep = Sweep(self.state.app, self.form.plan())
            self._foretell(prospect(sweep, None))
            if not self.state.activity:
                guess = await estimate_without_starting(sweep)
                self._foretell(prospect(sweep, guess))
        except GlimmerError as error:
            self._foretell(Prospect(str(error)))

    def _foretell(self, outlook: Prospect) -> None:
        self.estimate.setText(for_window(outlook.summary))
        self.estimate.setToolTip(tip(outlook.detail) if outlook.detail else "")

    async def _start(self) -> None:
        if not self.form.runtimes:
            if not await self.setup.ensure_model():
                return
            self.form.list_runtimes()
        await self._read_tracks()
        state, sweep = self.state, Sweep(self.state.app, self.form.plan())
        unsound = await sweep.check_solutions()
        state.wait("Estimating the time")
        guess = await estimate(sweep, WindowWatcher(state, self.banner.warn))
        state.wait("")
        if not sweep.schedule.has_more:
            results = ("Show what it has", lambda: state.go("Results", _swept(sweep, sweep.configurations())))
            self.banner.tell(str(prospect(sweep, guess)), "accent", [results])
            return
        how = "The machine is kept awake, and you can pause at any time."
        paragraphs = unsound, str(prospect(sweep, guess)), lineup(sweep), how
        if await choose(self, "Start this sweep?", "\n\n".join(filter(None, paragraphs)), ["Start"]):
            await self._run(sweep)

    async def _resume(self) -> None:
        sweep = await self._read_again()
        if not sweep.closed_because:
            await self._run(sweep)

    async def _top_up(self) -> None:
        sweep = (await self._read_again()).topped_up()
        if note := await sweep.check_solutions():
            self.banner.warn(note)
        await self._run(sweep)

    async def _read_again(self) -> Sweep:
        """The sweep in sight, as it now is. A track may have been changed or deleted since the pause."""
        self.state.reload_tracks()
        await self._read_tracks()
        self.sweep = Sweep.stored(self.state.app, self.sweep.number if self.sweep else None)
        return self.sweep

    async def _run(self, sweep: Sweep) -> None:
        sweep.record.store()
        self._follower.stop()
        self.sweep, self.state.activity_note, self._running = sweep, lambda: self._progress, True
        self._update()
        self.start(self._list(), replacing=_Topic.LISTING)
        try:
            await sweep.run(WindowWatcher(self.state, self.banner.warn))
        except RuntimeFailedError as error:
            self.banner.warn(f"The sweep is paused, and no trial is lost. {error}")
        finally:
            self._running = False

    def _see_results(self) -> None:
        self.state.go("Results", _swept(self.sweep, self.sweep.configurations()) if self.sweep else Swept([]))

    def _open_contender(self, contender: Contender) -> None:
        if self.sweep and (configuration := self.sweep.record.configuration(contender.candidate)):
            self.state.go("Results", _swept(self.sweep, [configuration.id]))

    def _pause(self) -> None:
        if self.sweep:
            self.sweep.pool.pausing = True
            self._update()

    def _activity_changed(self) -> None:
        self._update()
        if self.isVisible() and not self.state.activity:
            self.start(self._list(), replacing=_Topic.LISTING)
            self._estimate_soon()

    def _run_changed(self) -> None:
        if self._running:
            self._update()

    def _update(self) -> None:
        sweep = self.sweep
        status = status_of(sweep, running_here=self._running) if sweep else None
        every = contenders(sweep, running_here=self._running) if sweep else []
        self._offer_actions(status, every)
        self.title.setText(status.title if status else "No sweep yet")
        self.counts.say(status.counts if status else "")
        self.contenders.show_contenders(every)
        self.note.setText(for_window(note := self._note(every)))
        self.note.setVisible(bool(note))
        self.grid.show_sweep(sweep)
        self.meter.setVisible(bool(status))
        if status:
            self._progress = status.progress
            self.meter.setValue(1000 * status.decided // max(status.total, 1))

    def _note(self, every: list[Contender]) -> str:
        if not self.sweep or self._running:
            return ""
        if reason := self.sweep.closed_because:
            return f"{reason} Its runs are kept, and you can run it afresh on the tracks as they now are."
        return halts_note(every) or repeats_note(self.sweep)

    def _offer_actions(self, status: SweepStatus | None, every: list[Contender]) -> None:
        sweep, idle, phase = self.sweep, not self.state.activity, status.phase if status else None
        is_open = phase is Phase.FINISHED and any(contender.verdict == "undecided" for contender in every)
        is_open = is_open and not (sweep and suite_of(sweep.plan.scenarios))
        self.top_up_button.setVisible(bool(sweep and (is_open or phase is Phase.CLOSED) and sweep.can_be_topped_up))
        text = "Top up" if sweep and sweep.is_at_its_limit else "Run until decided"
        if phase is Phase.CLOSED:
            text = "Run afresh"
        self.top_up_button.setText(text)
        self.top_up_button.setAccessibleName(text)
        self.resume_button.setVisible(phase is Phase.PAUSED)
        for control in (self.start_button, self.resume_button, self.top_up_button):
            control.setEnabled(idle)
        self.sweeps.setEnabled(not self._running)
        self.pause_button.setVisible(self._running)
        self.pause_button.setEnabled(phase is Phase.RUNNING)
        self.stop_button.setVisible(self._running)
        self.results_button.setVisible(bool(status and status.outcomes))


def _swept(sweep: Sweep, configurations: list[str]) -> Swept:
    suite = suite_of(sweep.plan.scenarios)
    return Swept(configurations, suite.id if suite else "", sweep.plan.until_decided)


def _line(sweep: ListedSweep) -> str:
    return " · ".join(filter(None, (f"Sweep {sweep.number}", sweep.day, sweep.state, sweep.subject)))
