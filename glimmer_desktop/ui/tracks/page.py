"""Pick a scenario, read it, run it, and see its verdict."""

from datetime import UTC, datetime
from enum import Enum, auto

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSizePolicy

from ...errors import RuntimeFailedError
from ...ledger.configuration import Configuration
from ...ledger.ledger import Ledger
from ...ledger.verdict import Run
from ...running.plan import MAX_SEED
from ...running.runs import run_once
from ...suites.known import Suite
from ...suites.task import SuiteTask
from ...tracks.library import FIRST_SEED, Track
from ...tracks.scenario import Scenario
from ...views.briefing import title_of
from ...views.current_model import Model
from ...views.describing import scenario_sections
from ...views.inspection import first_prompt
from ..activity import Activity
from ..page import Page
from ..state import State, WindowWatcher
from ..theme import icon
from ..wanted import Opening
from ..widgets.banner import empty_state
from ..widgets.controls import (
    Line,
    badge,
    button,
    check,
    label,
    number,
    offer_strength,
    set_badge,
    strength_choice,
)
from ..widgets.exporting import export_runs
from ..widgets.layout import add, card, column, holder, row, split, stack, tabs
from ..widgets.prompt import PromptView
from ..widgets.reader import Reader
from ..widgets.run_view import RunView
from ..widgets.setup import SetupProgress
from ..widgets.text import Ink, TextView, section_spans
from .briefing import BriefingView
from .checking import show_readiness
from .listing import TrackList


class _Topic(Enum):
    """What a message in the banner is about."""

    BROKEN_SCENARIO = auto()


class TracksPage(Page):
    """The list of scenarios, beside the chosen one and its latest run."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.scenario: Scenario | SuiteTask | None = None
        self._loaded_for: object = None
        self.list = TrackList(self, lambda track: self.arrive(Opening(track)), self._set_up)
        self.setup = SetupProgress(state)
        self.tree = self.list.tree
        self.title, self._difficulty, self.briefing = Line("title"), badge(""), BriefingView(self)
        self.seed, self.strength = number("Seed", 0, MAX_SEED - 1, FIRST_SEED), strength_choice()
        self.seed.setFixedWidth(68)
        self.seed.setToolTip("Another seed draws other names, figures and wording")
        self.title.setMinimumWidth(60)
        self.title.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.guard = check("Guard")
        self.guard.setToolTip("Let the privacy guard deny calls that would leak")
        self.run_button = button("Run", self._run_or_stop, "play", "primary")
        self.export_button = button("Export", self._export, "download")
        self.prompt, self.details = PromptView(self, searchable=False), TextView("Details")
        self.reader = Reader(self)
        self._stack = stack(
            empty_state(
                "play",
                "Not run with this model yet",
                "Press Run. The model's reasoning, calls and answer appear here as it writes them.",
            ),
            self.reader,
        )
        self.tabs = tabs(
            "Views",
            ("Scenario", self.briefing),
            ("Exact prompt", self.prompt),
            ("Details", self.details),
            ("Transcript", self._stack),
        )
        self.tabs.setObjectName("carded")
        self.view = RunView(self, self.reader, card(self.tabs, margin=2))
        controls = (
            label("Seed", "muted"),
            self.seed,
            label("Strength", "muted"),
            self.strength,
            self.guard,
            self.export_button,
            self.run_button,
        )
        heading = row(self.title, self._difficulty, None, *controls)
        add(self.body, (split((self.list, 240), (holder(column(heading, self.setup, (self.view, 1))), 1000)), 1))
        self.tree.scenario_chosen.connect(self._show)
        self.seed.valueChanged.connect(self._load)
        self.strength.currentIndexChanged.connect(self._load)
        state.runtime_changed.connect(self._runtime_changed)
        state.activity_changed.connect(self._update_controls)
        # A fast sweep ends many runs a second.
        self._stale = QTimer(self, singleShot=True, interval=400)
        self._stale.timeout.connect(self._read_ticks)
        state.history_changed.connect(self._history_changed)
        state.rescored.connect(self._show_latest)
        state.runs_deleted.connect(self._forget)
        QShortcut(QKeySequence("Ctrl+R"), self, self.run_button.click)
        self.list.list_tracks()
        self._runtime_changed()

    @property
    def name(self) -> str:
        """The chosen scenario, as TRACK/SCENARIO."""
        return self.list.name

    @property
    def _in_files(self) -> Scenario | None:
        """The chosen scenario, unless it is a public suite's, whose checks are not ours to list or to try."""
        return self.scenario if isinstance(self.scenario, Scenario) else None

    def place(self) -> str:
        return self.name

    def return_to(self, place: str) -> None:
        self.tree.choose(place)

    def arrive(self, where: Opening | None) -> None:
        self.tree.setFocus()
        self._read_ticks(to_latest=not where)
        if where:
            with self.reporting():
                self.tree.choose(str(self.state.app.library.choose([where.name])[0]))
                if where.run:
                    self.state.require_idle()
                    self._run_or_stop()

    def _set_up(self, suite: Suite) -> None:
        async def work() -> None:
            await self.setup.set_up_suite(suite)
            self.arrive(Opening(suite.id))
            self.tree.scrollTo(self.tree.currentIndex().parent(), self.tree.ScrollHint.PositionAtTop)
            sweep = (f"Sweep {suite.title}", lambda: self.state.go("Sweep", (suite.id,)))
            self.banner.tell(f"{suite} is ready. Run one task here, or all of them in a sweep.", "good", [sweep])

        self.begin_activity(Activity.SETUP, work)

    def _show(self, name: str) -> None:
        changed, self.list.name = name != self.name, name
        self._load()
        if changed:
            self._show_latest()

    def _show_latest(self) -> None:
        run = None
        with self.reporting():
            run = self.state.load_run(self.list.latest[self.name].id) if self.name in self.list.latest else None
        self._show_run(run)

    def _history_changed(self) -> None:
        if self.isVisible() and not self._stale.isActive():
            self._stale.start()

    def _read_ticks(self, *, to_latest: bool = False) -> None:
        """Read the ticks. With `to_latest`, a newer run of the model replaces the one in sight."""
        if not self.state.runtime:
            return

        async def read() -> None:
            model = await self.list.read_ticks()
            shown, latest = self.view.ledger, self.list.latest.get(self.name)
            is_behind = shown and latest and shown.started.id != latest.id and not self.state.activity
            if (to_latest and is_behind) or not self._is_worth_keeping(model):
                self._show_latest()

        self.start(read(), replacing=self.tree)

    def _is_worth_keeping(self, model: Model | None) -> bool:
        """Whether what is in sight should stay, as a run does that is this model's or says why it was not reached."""
        if not self.view.ledger:
            return self.name not in self.list.latest
        facts, runtime = self.view.ledger.started.runtime, self.state.runtime
        if facts.kind == "unknown":
            return bool(runtime and runtime.url == facts.url)
        return self.view.ledger.started.id in self.state.live or Model.of(facts) == model

    def _load(self) -> None:
        self.scenario = None
        with self.reporting(_Topic.BROKEN_SCENARIO):
            track, name = self.state.app.library.choose([self.name])[0]
            self.title.say(name)
            self.list.own_controls.setVisible(isinstance(track, Track) and not track.ours)
            self.scenario = scenario = track.scenario(name, self.seed.value())
            self.banner.withdraw(_Topic.BROKEN_SCENARIO)
            if isinstance(scenario, SuiteTask):
                self.title.say(title_of(scenario))
                set_badge(self._difficulty, scenario.suite.title, "")
            else:
                self.title.say(scenario.file.title)
                set_badge(self._difficulty, scenario.file.difficulty, "")
            connection = self.state.connection
            sent = connection and connection.dialect == "atem"
            about = "What the model will receive" if sent else "What Muse Glimmer would receive"
            self.prompt.show_prompt(
                first_prompt(scenario, self.strength.currentData(), connection if sent else None), about
            )
            self.details.show_spans(section_spans(scenario_sections(scenario), Ink(size=12)))
        self.briefing.show_scenario(self.scenario)
        if not self.view.ledger:
            self.view.verdict.show_scenario(self._in_files)
        show_readiness(self, self._in_files, self.view.verdict)
        self._update_controls()

    def _show_run(self, run: Run | None) -> None:
        self.view.show_run(run, self._in_files)
        if run:
            started = run.ledger.started
            when = datetime.fromtimestamp(started.at, UTC).astimezone().strftime("%Y-%m-%d %H:%M")
            self.reader.about.say(
                f"{Configuration.of(started.runtime, started.settings)} · seed {started.seed} · {when}"
            )
        else:
            show_readiness(self, self._in_files, self.view.verdict)
        self._stack.setCurrentIndex(1 if run else 0)
        self.view.table_card.setVisible(bool(run))
        if run:
            self.tabs.setCurrentWidget(self._stack)
        elif self.tabs.currentWidget() is self._stack:
            self.tabs.setCurrentWidget(self.briefing)
        self._update_controls()

    def _runtime_changed(self) -> None:
        connection = self.state.connection
        # Each activity connects anew, and mostly finds what the one before did.
        if (now := (self.state.runtime, connection and connection.facts)) != self._loaded_for:
            self._loaded_for = now
            self._read_ticks()
            self._load()

    def _update_controls(self) -> None:
        state, mine = self.state, self.state.activity is Activity.SCENARIO
        text = "Stop" if mine else "Run"
        self.run_button.setText(text)
        self.run_button.setAccessibleName(text)
        self.run_button.setIcon(icon("square" if mine else "play", "white"))
        self.run_button.setEnabled(mine or (bool(self.scenario) and not state.activity))
        self.export_button.setEnabled(bool(self.view.ledger))
        # Before a run, the panel is for whoever writes a track: it says whether the checks are sound.
        is_given = isinstance(self.scenario, SuiteTask) or bool(self.scenario and self.scenario.ours)
        self.view.verdict.setVisible(bool(self.view.ledger) or not is_given)
        offer_strength(self.strength, state.has_strength())

    def _run_or_stop(self) -> None:
        if self.state.activity is Activity.SCENARIO:
            self.state.stop_activity()
        elif scenario := self.scenario:
            self.begin_activity(Activity.SCENARIO, lambda: self._run(scenario))

    async def _run(self, scenario: Scenario | SuiteTask) -> None:
        state, strength, guard = self.state, self.strength.currentData(), self.guard.isChecked()

        def began(ledger: Ledger) -> None:
            self.list.note_begun(scenario.name, ledger)
            if scenario.name == self.name:
                self._show_run(Run(ledger, None))

        watcher = WindowWatcher(state, self.banner.warn, began)
        if not await self.setup.ensure_model():
            return
        try:
            await run_once(state.app, scenario, state.chosen_runtime(), watcher, strength, guard)
        except RuntimeFailedError as error:
            self.banner.tell(str(error), "bad", [("Open Runtime", lambda: state.go("Runtime"))])

    def _forget(self, run_ids: set[str]) -> None:
        self.list.forget(run_ids)
        if self.view.ledger and self.view.ledger.started.id in run_ids:
            self._show_run(None)

    def _export(self) -> None:
        if self.view.ledger:
            self.start(export_runs(self, [self.view.ledger.started.id]))
