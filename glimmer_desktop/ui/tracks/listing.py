"""The side of the Tracks page: every scenario, how the chosen model last did in it, and the user's own tracks."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QFileSystemWatcher, QTimer
from PySide6.QtWidgets import QFrame

from ...authoring.new_track import delete_track
from ...errors import BadInputError
from ...history.listing import LatestRun
from ...ledger.ledger import Ledger
from ...protocol.visible import visible
from ...suites.known import SUITES, Suite
from ...tracks.library import Track, user_folder
from ...views.current_model import Model, latest_runs
from ...views.describing import is_of_earlier_contents
from ...views.public import about_text, set_up_text
from ..desktop import open_outside
from ..page import Page
from ..widgets.controls import button, label, tip
from ..widgets.dialogs import choose
from ..widgets.layout import column, holder, row
from .checking import check_track
from .new_track import new_track
from .tree import Tick, TrackTree


class _Topic(Enum):
    BROKEN_TRACK = auto()


class TrackList(QFrame):
    """The tree of scenarios with its ticks, over the buttons that make, check, edit and delete a track."""

    def __init__(self, page: Page, open_track: Callable[[str], None], set_up: Callable[[Suite], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMinimumWidth(200)
        self._page, self._state, self._open_track = page, page.state, open_track
        # The chosen scenario, as TRACK/SCENARIO.
        self.name = ""
        # The chosen model's latest run of each scenario.
        self.latest: dict[str, LatestRun] = {}
        self.tree, self._ticks_of = TrackTree(), label(role="small", wrap=True)
        self._ticks_of.hide()
        check = button("Check", lambda: page.start(check_track(page, self._track_id)), "stethoscope")
        edit = button("", self._edit, "pencil", name="Open this scenario in your editor")
        delete = button("", lambda: page.start(self._delete()), "trash-2", name="Delete this track")
        self.own_controls = holder(row((check, 1), edit, delete, spacing=4))
        new = button("New track", lambda: page.start(self._new_track()), "plus", "quiet")
        self._set_up = {
            suite: button(set_up_text(suite), partial(set_up, suite), "download", "quiet") for suite in SUITES.values()
        }
        for suite, offer in self._set_up.items():
            offer.setToolTip(tip(about_text(suite)))
        adding = column(*(row(each, None) for each in (new, *self._set_up.values())), spacing=0)
        self.setLayout(column(column(self._ticks_of, margin=4), (self.tree, 1), self.own_controls, adding, margin=6))
        self._files, self._saved = QFileSystemWatcher(self), QTimer(self, singleShot=True, interval=150)
        self._files.fileChanged.connect(lambda: self._saved.start())
        self._files.directoryChanged.connect(lambda: self._saved.start())
        self._saved.timeout.connect(self._state.reload_tracks)
        self._state.tracks_changed.connect(self.list_tracks)
        self._state.activity_changed.connect(self._activity_changed)

    @property
    def _track_id(self) -> str:
        return self.name.partition("/")[0]

    def list_tracks(self) -> None:
        library = self._state.app.library
        tracks, problems = library.all()
        self.tree.show_tracks([*tracks, *library.public()])
        for suite, offer in self._set_up.items():
            offer.setVisible(not library.is_set_up(suite))
        self._show_ticks()
        self._page.banner.withdraw(_Topic.BROKEN_TRACK)
        if not self.tree.choose(self.name):
            self.tree.choose(next(f"{track.id}/{name}" for track in tracks for name in track.paths))
        if problems:
            self._page.banner.tell(str(problems[0]), "bad", topic=_Topic.BROKEN_TRACK)
        # An editor saves by replacing the file, which ends a watch on it, so they are all set again.
        if (folder := user_folder()).exists():
            watched = {*self._files.files(), *self._files.directories()}
            paths = {str(path) for pattern in ("*", "*/*", "*/workspaces/*") for path in folder.glob(pattern)}
            if new := sorted({str(folder), *paths} - watched):
                self._files.addPaths(new)

    async def read_ticks(self) -> Model | None:
        """Show how the chosen model last did in each scenario, and return that model if it is known."""
        runtime, connection = self._state.chosen_runtime(), self._state.connection
        facts = connection.facts if connection else None
        model, self.latest = await self._state.in_thread(lambda app: latest_runs(app, runtime, facts))
        self._ticks_of.setText(visible(f"Latest runs of {model}"))
        self._ticks_of.setVisible(bool(model))
        self._show_ticks()
        return model

    def note_begun(self, name: str, ledger: Ledger) -> None:
        self.latest[name] = LatestRun(ledger.started.id, "running", ledger.started.track_hash)
        self._show_ticks()

    def forget(self, run_ids: set[str]) -> None:
        self.latest = {name: run for name, run in self.latest.items() if run.id not in run_ids}

    def _activity_changed(self) -> None:
        for offer in self._set_up.values():
            offer.setEnabled(not self._state.activity)

    def _show_ticks(self) -> None:
        library = self._state.app.library
        self.tree.show_ticks(
            {
                name: Tick(run.outcome, is_of_earlier_contents(library, name.partition("/")[0], run.track_hash))
                for name, run in self.latest.items()
            }
        )

    def _edit(self) -> None:
        with self._page.reporting():
            track, name = self._state.app.library.in_files(self.name)[0]
            self._page.start(open_outside(track.paths[name]))

    async def _delete(self) -> None:
        track = self._state.app.library.track(self._track_id)
        text = f"The folder {track.folder} is deleted, with all that is in it. Its runs stay in the history."
        if self._state.activity:
            raise BadInputError(f"{self._state.activity.label} may be using the track. Wait for it, or stop it.")
        if await choose(self, f"Delete the track {track.id}?", text, ["Delete"], risky=True):
            delete_track(track)
            self._state.reload_tracks()

    async def _new_track(self) -> None:
        def show(track: Track) -> None:
            self._state.reload_tracks()
            self._open_track(track.id)
            self.tree.scrollTo(self.tree.currentIndex().parent(), self.tree.ScrollHint.PositionAtTop)

        await new_track(self._page, self.name, show, self._edit)
