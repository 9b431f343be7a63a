"""Pick a scenario, read it, run it, and see its verdict."""

import asyncio
from datetime import UTC, datetime
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSizePolicy

from ...authoring.new_track import delete_track
from ...errors import BadInputError, RuntimeFailedError
from ...history.listing import LatestRun
from ...ledger.configuration import Configuration
from ...ledger.ledger import Ledger
from ...ledger.verdict import Run
from ...protocol.visible import visible
from ...running.plan import MAX_SEED
from ...running.runs import run_once
from ...runtimes.catalogue import STARTER
from ...tracks.library import FIRST_SEED, Track, user_folder
from ...tracks.scenario import Scenario
from ...views.current_model import Model, latest_runs
from ...views.describing import is_of_earlier_contents, scenario_sections
from ...views.inspection import first_prompt
from ..activity import Activity
from ..desktop import open_outside
from ..page import Page
from ..state import State, WindowWatcher
from ..theme import icon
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
from ..widgets.dialogs import choose
from ..widgets.exporting import export_runs
from ..widgets.layout import add, card, column, holder, row, split, stack, tabs
from ..widgets.prompt import PromptView
from ..widgets.reader import Reader
from ..widgets.run_view import RunView
from ..widgets.setup import SetupProgress
from ..widgets.text import Ink, TextView, section_spans
from ..widgets.transcript import Transcript
from .checking import check_track, show_readiness
from .new_track import new_track
from .tree import Tick, TrackTree


class _Topic(Enum):
    """What a message in the banner is about."""

    WELCOME = auto()
    BROKEN_TRACK = auto()
    BROKEN_SCENARIO = auto()


class Opening(NamedTuple):
    """A track or a scenario for the page to show, and whether to run it at once."""

    name: str
    run: bool = False


class TracksPage(Page):
    """The list of scenarios, beside the chosen one and its latest run."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.name = ""
        self.scenario: Scenario | None = None
        # The chosen model's latest run of each scenario.
        self._latest: dict[str, LatestRun] = {}
        self._loaded_for: object = None
        self.tree, self.setup = TrackTree(), SetupProgress(state)
        self.ticks_of = label(role="small", wrap=True)
        self.ticks_of.hide()
        self.title, self.description, self._difficulty = Line("title"), Line("muted"), badge("")
        self.seed, self.strength = number("Seed", 0, MAX_SEED - 1, FIRST_SEED), strength_choice()
        self.seed.setFixedWidth(68)
        self.title.setMinimumWidth(60)
        self.title.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.guard = check("Guard")
        self.guard.setToolTip("Let the privacy guard deny calls that would leak")
        self.run_button = button("Run", self._run_or_stop, "play", "primary")
        self.export_button = button("Export", self._export, "download")
        self.edit_button = button("", self._edit, "pencil", name="Open this scenario in your editor")
        self.delete_button = button("", lambda: self.start(self._delete()), "trash-2", name="Delete this track")
        self.check_button = button(
            "Check", lambda: self.start(check_track(self, self.name.partition("/")[0])), "stethoscope"
        )
        self.prompt, self.details, transcript = PromptView(searchable=False), TextView("Scenario"), Transcript()
        self.reader = Reader(transcript)
        self._stack = stack(
            empty_state(
                "play",
                "Not run with this model yet",
                "Press Run. The model's reasoning, calls and answer appear here as it writes them.",
            ),
            self.reader,
        )
        self.tabs = tabs("Views", ("Transcript", self._stack), ("Prompt", self.prompt), ("Scenario", self.details))
        self.tabs.setStyleSheet("QTabWidget::tab-bar { left: 12px; } QTabBar::tab { margin-bottom: 0; }")
        self.view = RunView(state, transcript, card(self.tabs, margin=2))
        controls = (
            label("Seed", "muted"),
            self.seed,
            label("Strength", "muted"),
            self.strength,
            self.guard,
            self.export_button,
            self.run_button,
        )
        heading = column(row(self.title, self._difficulty, None, *controls), self.description, spacing=2)
        self._own_controls = holder(row((self.check_button, 1), self.edit_button, self.delete_button, spacing=4))
        new = button("New track", lambda: self.start(self._new_track()), "plus", "quiet")
        side = card(
            column(self.ticks_of, margin=4),
            (self.tree, 1),
            self._own_controls,
            row(new, None),
            margin=6,
        )
        side.setMinimumWidth(200)
        add(self.body, (split((side, 250), (holder(column(heading, self.setup, (self.view, 1))), 1000)), 1))
        self._files, self._saved = QFileSystemWatcher(self), QTimer(self, singleShot=True, interval=150)
        self._files.fileChanged.connect(lambda: self._saved.start())
        self._files.directoryChanged.connect(lambda: self._saved.start())
        self._saved.timeout.connect(state.reload_tracks)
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
        state.tracks_changed.connect(self._list_tracks)
        QShortcut(QKeySequence("Ctrl+R"), self, self.run_button.click)
        self._list_tracks()
        self._runtime_changed()

    def arrive(self, where: Opening | None) -> None:
        self.tree.setFocus()
        self._read_ticks(to_latest=not where)
        if where:
            with self.reporting():
                self.tree.choose(str(self.state.app.library.choose([where.name])[0]))
                if where.run:
                    self._run_or_stop()

    def _list_tracks(self) -> None:
        tracks, problems = self.state.app.library.all()
        self.tree.show_tracks(tracks)
        self._show_ticks()
        self.banner.withdraw(_Topic.BROKEN_TRACK)
        if not self.tree.choose(self.name):
            self.tree.choose(next(f"{track.id}/{name}" for track in tracks for name in track.paths))
        if problems:
            self.banner.tell(str(problems[0]), "bad", topic=_Topic.BROKEN_TRACK)
        # An editor saves by replacing the file, which ends a watch on it, so they are all set again.
        if (folder := user_folder()).exists():
            watched = {*self._files.files(), *self._files.directories()}
            paths = {str(path) for pattern in ("*", "*/*", "*/workspaces/*") for path in folder.glob(pattern)}
            if new := sorted({str(folder), *paths} - watched):
                self._files.addPaths(new)

    def _show(self, name: str) -> None:
        changed, self.name = name != self.name, name
        self._load()
        if changed:
            self._show_latest()

    def _show_latest(self) -> None:
        run = None
        with self.reporting():
            run = self.state.load_run(self._latest[self.name].id) if self.name in self._latest else None
        self._show_run(run)

    def _history_changed(self) -> None:
        if self.isVisible() and not self._stale.isActive():
            self._stale.start()

    def _read_ticks(self, *, to_latest: bool = False) -> None:
        """Read the ticks. With `to_latest`, a newer run of the model replaces the one in sight."""
        runtime, connection = self.state.runtime, self.state.connection
        if not runtime:
            return
        facts = connection.facts if connection else None

        async def read() -> None:
            model, self._latest = await self.state.in_thread(lambda app: latest_runs(app, runtime, facts))
            self.ticks_of.setText(visible(f"Latest runs of {model}"))
            self.ticks_of.setVisible(bool(model))
            self._show_ticks()
            shown, latest = self.view.ledger, self._latest.get(self.name)
            is_behind = shown and latest and shown.started.id != latest.id and not self.state.activity
            if (to_latest and is_behind) or not self._is_worth_keeping(model):
                self._show_latest()

        self.start(read(), replacing=self.tree)

    def _is_worth_keeping(self, model: Model | None) -> bool:
        """Whether what is in sight should stay, as a run does that is this model's or says why it was not reached."""
        if not self.view.ledger:
            return self.name not in self._latest
        facts, runtime = self.view.ledger.started.runtime, self.state.runtime
        if facts.kind == "unknown":
            return bool(runtime and runtime.url == facts.url)
        return self.view.ledger.started.id in self.state.live or Model.of(facts) == model

    def _show_ticks(self) -> None:
        library = self.state.app.library
        self.tree.show_ticks(
            {
                name: Tick(run.outcome, is_of_earlier_contents(library, name.partition("/")[0], run.track_hash))
                for name, run in self._latest.items()
            }
        )

    def _load(self) -> None:
        self.scenario = None
        with self.reporting(_Topic.BROKEN_SCENARIO):
            track, name = self.state.app.library.one(self.name)
            self.title.say(name)
            self._own_controls.setVisible(not track.ours)
            self.scenario = scenario = track.scenario(name, self.seed.value())
            self.banner.withdraw(_Topic.BROKEN_SCENARIO)
            self.title.say(scenario.file.title)
            self.description.say(scenario.file.description or scenario.about.description)
            set_badge(self._difficulty, scenario.file.difficulty, "")
            connection = self.state.connection
            sent = connection and connection.dialect == "atem"
            about = "What the model will receive" if sent else "What Muse Glimmer would receive"
            self.prompt.show_prompt(
                first_prompt(scenario, self.strength.currentData(), connection if sent else None), about
            )
            self.details.show_spans(section_spans(scenario_sections(scenario), Ink(size=12)))
        if not self.view.ledger:
            self.view.verdict.show_scenario(self.scenario)
        show_readiness(self, self.scenario, self.view.verdict)
        self._update_controls()

    def _show_run(self, run: Run | None) -> None:
        self.view.show_run(run, self.scenario)
        if run:
            started = run.ledger.started
            when = datetime.fromtimestamp(started.at, UTC).astimezone().strftime("%Y-%m-%d %H:%M")
            self.reader.about.say(
                f"{Configuration.of(started.runtime, started.settings)} · seed {started.seed} · {when}"
            )
        else:
            show_readiness(self, self.scenario, self.view.verdict)
        self._stack.setCurrentIndex(1 if run else 0)
        self.view.table_card.setVisible(bool(run))
        self.tabs.setCurrentIndex(0 if run else max(self.tabs.currentIndex(), 1))
        self._update_controls()

    def _runtime_changed(self) -> None:
        connection = self.state.connection
        # Each activity connects anew, and mostly finds what the one before did.
        if (now := (self.state.runtime, connection and connection.facts)) != self._loaded_for:
            self._loaded_for = now
            self._read_ticks()
            self._load()
        if not self.state.runtime:
            self.start(self._welcome(), replacing=self)
        else:
            self.banner.withdraw(_Topic.WELCOME)

    async def _welcome(self) -> None:
        from ...runtimes.builtin.choosing import runtime_for
        from ...runtimes.builtin.download import size_text
        from ...runtimes.builtin.setup import missing_bytes
        from ...runtimes.kinds import discover

        elsewhere = ("Use Glimmer or my own server", lambda: self.state.go("Runtime"))
        size = await asyncio.to_thread(lambda: missing_bytes(runtime_for(STARTER.id)))
        cost = f"downloads {size_text(size)}: llama.cpp, and " if size else "uses "
        starter = f"{STARTER.maker}'s small {STARTER.title}"
        if self.banner.isHidden() and not self.state.runtime and not self.state.activity:
            self.banner.tell(
                f"No model is connected yet. “Set up and run” {cost}{starter}, which is not Glimmer.",
                actions=[elsewhere],
                topic=_Topic.WELCOME,
            )
        if (found := await discover()) and not self.state.runtime and not self.state.activity:
            offer = (f"Use {found[0].kind}", lambda: self.state.go("Runtime", found[0]))
            self.banner.tell(
                f"{found[0].kind} is running on this machine. Use it, or press “Set up and run”, which "
                f"{cost}{starter}.",
                actions=[offer],
                topic=_Topic.WELCOME,
            )

    def _update_controls(self) -> None:
        state, mine = self.state, self.state.activity is Activity.SCENARIO
        to_start = "Run" if state.runtime else "Set up and run"
        text = "Stop" if mine else to_start
        self.run_button.setText(text)
        self.run_button.setAccessibleName(text)
        self.run_button.setIcon(icon("square" if mine else "play", "white"))
        self.run_button.setEnabled(mine or (bool(self.scenario) and not state.activity))
        self.export_button.setEnabled(bool(self.view.ledger))
        offer_strength(self.strength, state.has_strength())

    def _run_or_stop(self) -> None:
        if self.state.activity is Activity.SCENARIO:
            self.state.stop_activity()
        elif scenario := self.scenario:
            self.begin_activity(Activity.SCENARIO, lambda: self._run(scenario))

    async def _run(self, scenario: Scenario) -> None:
        state, strength, guard = self.state, self.strength.currentData(), self.guard.isChecked()

        def began(ledger: Ledger) -> None:
            self._latest[scenario.name] = LatestRun(ledger.started.id, "running", ledger.started.track_hash)
            self._show_ticks()
            if scenario.name == self.name:
                self._show_run(Run(ledger, None))

        watcher = WindowWatcher(state, self.banner.warn, began)
        if not state.runtime:
            await self.setup.set_up_starter()
        try:
            await run_once(state.app, scenario, state.chosen_runtime(), watcher, strength, guard)
        except RuntimeFailedError as error:
            self.banner.tell(str(error), "bad", [("Open Runtime", lambda: state.go("Runtime"))])

    def _forget(self, run_ids: set[str]) -> None:
        self._latest = {name: run for name, run in self._latest.items() if run.id not in run_ids}
        if self.view.ledger and self.view.ledger.started.id in run_ids:
            self._show_run(None)

    def _export(self) -> None:
        if self.view.ledger:
            self.start(export_runs(self, [self.view.ledger.started.id]))

    def _edit(self) -> None:
        with self.reporting():
            track, name = self.state.app.library.one(self.name)
            self.start(open_outside(track.paths[name]))

    async def _delete(self) -> None:
        track = self.state.app.library.track(self.name.partition("/")[0])
        text = f"The folder {track.folder} is deleted, with all that is in it. Its runs stay in the history."
        if self.state.activity:
            raise BadInputError(f"{self.state.activity.label} may be using the track. Wait for it, or stop it.")
        if await choose(self, f"Delete the track {track.id}?", text, ["Delete"], risky=True):
            delete_track(track)
            self.state.reload_tracks()

    async def _new_track(self) -> None:
        def show(track: Track) -> None:
            self.state.reload_tracks()
            self.arrive(Opening(track.id))

        await new_track(self, self.name, show, self._edit)
