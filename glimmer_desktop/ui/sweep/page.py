"""Start a sweep in the evening, and read it in the morning."""

import asyncio
from contextlib import suppress

from ...errors import BadInputError, GlimmerError, RuntimeFailedError
from ...running.estimate import estimate, estimate_without_starting
from ...running.sweep import Sweep
from ...views.sweep import Phase, status_of
from ...wording import plural
from ..activity import Activity
from ..page import Page
from ..results.runs import Showing, Swept
from ..state import State, WindowWatcher
from ..widgets.banner import for_window
from ..widgets.controls import Line, button, label, meter
from ..widgets.dialogs import choose
from ..widgets.layout import add, card, column, row, split
from .form import SweepForm
from .grid import SweepGrid


class SweepPage(Page):
    """The form for a new sweep, beside the latest one as it fills in."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sweep: Sweep | None = None
        self.form, self.grid, self.meter = SweepForm(self), SweepGrid(), meter("Sweep progress")
        self.estimate, self.title, self.counts, self.legend = (
            label(role="small", wrap=True),
            label("No sweep yet", "title"),
            Line("muted"),
            Line("small"),
        )
        self.start_button = button(
            "Start", lambda: self.begin_activity(Activity.SWEEP, self._start), "play", "primary", name="Start the sweep"
        )
        self.resume_button = button("Resume", lambda: self.begin_activity(Activity.SWEEP, self._resume), "play")
        self.pause_button, self.stop_button = (
            button("Pause", self._pause, "pause"),
            button("Stop", state.stop_activity, "square"),
        )
        self.results_button = button("See results", self._see_results, "chart-column")
        self._progress, self._running = "", False
        setup = card((self.form, 1), row((self.estimate, 1), self.start_button), margin=14, spacing=14)
        setup.setMinimumWidth(320)
        head = row(
            (column(self.title, self.counts, spacing=2), 1),
            self.results_button,
            self.resume_button,
            self.pause_button,
            self.stop_button,
        )
        add(self.body, (split((setup, 340), (card(head, self.meter, self.legend, (self.grid, 1), margin=14), 850)), 1))
        self.grid.run_chosen.connect(lambda run_id: state.go("Results", Showing(run_id)))
        self.form.changed.connect(lambda: self.start(self._estimate(), replacing=self))
        for signal in (state.activity_changed, state.run_began, state.run_scored):
            signal.connect(self._update)

    def arrive(self, where: tuple[str, ...] | None) -> None:
        """Show the latest sweep, and tick the tracks that `where` names."""
        self.form.list_runtimes()
        if where:
            self.form.choose(where)
        if self.state.activity is not Activity.SWEEP:
            self.sweep = None
            with suppress(BadInputError):  # There is none yet, or its track is gone.
                self.sweep = Sweep.stored(self.state.app)
        self._update()

    async def _estimate(self) -> None:
        """Show how many runs the form asks for, and how long they will take if earlier runs tell."""
        await asyncio.sleep(0.15)
        try:
            plan = self.form.plan()
            self.estimate.setText(f"{plural(len(Sweep(self.state.app, plan).trials), 'run')}.")
            if not self.state.activity and (guess := await estimate_without_starting(self.state.app, plan)):
                self.estimate.setText(f"{guess}.")
        except GlimmerError as error:
            self.estimate.setText(for_window(str(error)))

    async def _start(self) -> None:
        state, plan = self.state, self.form.plan()
        models = [(await state.connect_runtime(runtime)).facts.model for runtime in plan.runtimes]
        state.wait("Estimating the time")
        guess = await estimate(state.app, plan, state.wait)
        state.wait("")
        text = (
            f"{guess}, on {' and '.join(dict.fromkeys(models))}. Trials that have been decided before are not run "
            "again. The machine is kept awake, and you can pause at any time."
        )
        if await choose(self, "Start this sweep?", text, ["Start"]):
            self.sweep = Sweep(state.app, plan)
            await self._run()

    async def _resume(self) -> None:
        self.state.reload_tracks()  # One may have been changed or deleted since the pause.
        self.sweep = Sweep.stored(self.state.app, self.sweep.number if self.sweep else None)
        await self._run()

    async def _run(self) -> None:
        if not (sweep := self.sweep):
            return
        self.state.activity_note, self._running = lambda: self._progress, True
        self._update()
        try:
            await sweep.run(WindowWatcher(self.state, self.banner.warn))
        except RuntimeFailedError as error:
            self.banner.warn(f"The sweep is paused, and no trial is lost. {error}")
        finally:
            self._running = False

    def _see_results(self) -> None:
        self.state.go("Results", Swept(self.sweep.configurations() if self.sweep else []))

    def _pause(self) -> None:
        if self.sweep:
            self.sweep.pool.pausing = True
            self._update()

    def _update(self) -> None:
        sweep, idle = self.sweep, not self.state.activity
        status = status_of(sweep, running_here=self._running) if sweep else None
        phase = status.phase if status else None
        self.start_button.setEnabled(idle)
        self.resume_button.setVisible(phase is Phase.PAUSED)
        self.resume_button.setEnabled(idle)
        self.pause_button.setVisible(self._running)
        self.pause_button.setEnabled(phase is Phase.RUNNING)
        self.stop_button.setVisible(self._running)
        self.results_button.setVisible(bool(status and status.outcomes))
        self.meter.setVisible(bool(status))
        self.title.setText(status.title if status else "No sweep yet")
        self.counts.say(status.counts if status else "")
        self.grid.show_sweep(sweep)
        self.legend.say(f"{self.grid.trials.legend} · Click a mark to open its run." if self.grid.trials else "")
        if status:
            self._progress = status.progress
            self.meter.setValue(1000 * status.decided // max(status.total, 1))
