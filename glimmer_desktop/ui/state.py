"""What the pages share: the app, the chosen runtime, and the one activity that is using the model."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import closing, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ..app import App
from ..errors import BadInputError, GlimmerError, StorageError
from ..history.recording import Watcher
from ..ledger.facts import RuntimeFacts
from ..ledger.ledger import Ledger
from ..ledger.spelling import spellings_of
from ..ledger.verdict import Run
from ..runtimes.catalogue import STARTER
from ..runtimes.connection import Connection
from ..runtimes.server import Prefill
from ..storage import preferences
from ..storage.preferences import SavedRuntime
from ..tracks.library import Library
from ..views.progress import Progress
from ..workspace.outbox import waiting_counts
from .activity import Activity
from .tasks import OnError, Tasks
from .widgets.dialogs import choose

if TYPE_CHECKING:
    from ..tools.mcp import McpServers
    from .widgets.pictures import Thumbnails

_T = TypeVar("_T")


class State(QObject):
    """What the pages share, with a signal for each way in which it changes."""

    runtime_changed = Signal()
    activity_changed = Signal()
    status_changed = Signal(str)
    run_began = Signal(object)
    run_scored = Signal(object)
    history_changed = Signal()
    # Carries the set of their ids.
    runs_deleted = Signal(object)
    rescored = Signal()
    tracks_changed = Signal()
    records_changed = Signal()
    drafts_counted = Signal()
    # The named workspace is about to be deleted, which on Windows needs every connection to it closed.
    workspace_closing = Signal(str)
    # A page's name, and what to hand to its `arrive`.
    page_wanted = Signal(str, object)

    def __init__(self, window: QWidget, tasks: Tasks) -> None:
        super().__init__(window)
        self.window, self.tasks = window, tasks
        self.app = App()
        self.runtime: SavedRuntime | None = None
        # The latest connection to the chosen runtime, or else why there is none.
        self.connection: Connection | None = None
        self.trouble = ""
        # The model that each server's address had when it was last reached.
        self._served: dict[str, str] = {}
        self.workspace = ""
        # How many drafts wait in each workspace's outbox.
        self.waiting_drafts: dict[str, int] = {}
        # Only one activity has the model at a time: another would spoil its timings, or swap the model under it.
        self.activity: Activity | None = None
        self.activity_note: Callable[[], str] = str
        # The runtime of the activity's latest run, and None once the activity has ended.
        self.in_use: RuntimeFacts | None = None
        self.live: dict[str, Progress] = {}
        self._activity_task: asyncio.Task[Any] | None = None
        self._waiting = ""
        self._clock = QTimer(self, interval=250)
        self._clock.timeout.connect(self._tell_status)
        self.records_changed.connect(self.count_drafts)
        self.runtime_changed.connect(self._note_model)

    def go(self, page: str, where: object = None) -> None:
        self.page_wanted.emit(page, where)

    def use(self, runtime: SavedRuntime | None, connection: Connection | None = None) -> None:
        if runtime:
            preferences.remember(runtime)
        self.runtime, self.connection, self.trouble = runtime, connection, ""
        self.runtime_changed.emit()

    def last_model(self, runtime: SavedRuntime) -> str:
        """The model that a server had when it was last reached or tested, unless its name says that already."""
        if not runtime.url or runtime.model:
            return ""
        address = spellings_of(runtime.url)[0]
        if address not in self._served:
            with suppress(StorageError):  # The pages that need the history say what is wrong with it.
                tested = (known.model for known in self.app.store.totals.configurations() if known.url == address)
                self._served[address] = next(tested, "")
        return self._served.get(address, "").removesuffix(".gguf")

    def _note_model(self) -> None:
        if self.runtime and self.runtime.url and self.connection:
            self._served[spellings_of(self.runtime.url)[0]] = self.connection.facts.model

    def has_strength(self, runtime: SavedRuntime | None = None) -> bool:
        """Whether a runtime's model, by default the chosen one's, has reasoning strengths. True until known."""
        if (runtime := runtime or self.runtime) == self.runtime and self.connection:
            return self.connection.has_strength
        return not (runtime and runtime.model == STARTER.id)

    @property
    def facts(self) -> RuntimeFacts | None:
        """What is known of the runtime in use, which during an activity need not be the chosen one."""
        return self.in_use or (self.connection.facts if self.connection else None)

    @cached_property
    def mcp_servers(self) -> "McpServers":
        from ..tools.mcp import McpServers

        return McpServers()

    @cached_property
    def thumbnails(self) -> "Thumbnails":
        from .widgets.pictures import Thumbnails

        self.runs_deleted.connect((thumbnails := Thumbnails(self, self.tasks)).forget)
        return thumbnails

    async def close(self) -> None:
        if "mcp_servers" in vars(self):
            await self.mcp_servers.use({})
        self.app.close()

    def count_drafts(self) -> None:
        self.tasks.start(self._count_drafts(), lambda message: None, replacing="counting drafts")

    async def _count_drafts(self) -> None:
        self.waiting_drafts = await asyncio.to_thread(waiting_counts)
        self.drafts_counted.emit()

    def reload_tracks(self, library: Library | None = None) -> None:
        self.app.library = library or Library()
        self.tracks_changed.emit()

    def switch_to(self, runtime: SavedRuntime) -> None:
        self.use(runtime)
        self.look_at_runtime()

    def look_at_runtime(self) -> None:
        """Try to reach the chosen runtime, unless it is the built-in one, whose model can take a minute to load."""
        if self.runtime and self.runtime.url:
            looking = self.app.connect(self.runtime, _Looking(self))
            self.tasks.start(looking, lambda message: None, replacing=self)

    def chosen_runtime(self) -> SavedRuntime:
        if not self.runtime:
            raise BadInputError("No runtime is chosen yet. Choose one on the Runtime page.")
        return self.runtime

    async def connect_runtime(self, runtime: SavedRuntime | None = None) -> Connection:
        return await self.app.connect(runtime or self.chosen_runtime(), WindowWatcher(self, lambda message: None))

    async def agree_to_remote(self, destination: str) -> None:
        text = (
            f"{destination} is not on this machine. Your prompts, and every record that the model reads, will be "
            "sent there."
        )
        if not await choose(self.window, "Let records leave this machine?", text, ["Allow"], risky=True):
            raise _not_sent(destination)

    def require_idle(self) -> None:
        if self.activity:
            raise BadInputError(f"{self.activity.label} is using the model. Wait for it, or stop it.")

    def begin_activity(
        self, activity: Activity, work: Callable[[], Coroutine[Any, Any, Any]], on_error: OnError
    ) -> bool:
        """Start work that has the model to itself. If other work has it, tell `on_error` and return False."""
        try:
            self.require_idle()
        except BadInputError as error:
            on_error(str(error))
            return False

        def ended(task: object) -> None:
            self.activity, self.activity_note, self._activity_task, self._waiting = None, str, None, ""
            self.in_use = None
            self._clock.stop()
            self._tell_status()
            self.activity_changed.emit()

        self.activity, self._activity_task = activity, self.tasks.start(work(), on_error)
        self._activity_task.add_done_callback(ended)
        self._clock.start()
        self._tell_status()
        self.activity_changed.emit()
        return True

    def stop_activity(self) -> None:
        """Cancel it once. `Task.cancelling` cannot tell, since anyio cancels the task itself each time it connects."""
        if task := self._activity_task:
            self._activity_task = None
            task.cancel()

    def wait(self, reason: str) -> None:
        """Say in the status line what the activity is waiting for. Empty text ends that."""
        self._waiting = reason
        self._tell_status()

    async def in_thread(self, work: Callable[[App], _T]) -> _T:
        """Do work in a thread, with an `App` of its own, since an SQLite connection serves one thread at a time."""

        def run() -> _T:
            with closing(App()) as app:
                return work(app)

        return await asyncio.to_thread(run)

    def load_run(self, run_id: str) -> Run:
        return Run(self.live[run_id].ledger, None) if run_id in self.live else self.app.store.load(run_id)

    async def load_long_run(self, run_id: str) -> Run:
        """Load a run in a thread, since it may be of any length."""
        if run_id in self.live:
            return self.load_run(run_id)
        return await self.in_thread(lambda app: app.store.load(run_id))

    async def delete_runs(self, run_ids: list[str]) -> None:
        await self.in_thread(lambda app: app.store.delete(run_ids))
        self.runs_deleted.emit(set(run_ids))
        self.history_changed.emit()

    def _tell_status(self) -> None:
        if not self.activity:
            self.status_changed.emit("")
            return
        runs = list(self.live.values())
        doing = f"{len(runs)} runs at once" if len(runs) > 1 else "".join(map(str, runs))
        parts = self.activity.label, self._waiting or doing, self.activity_note()
        self.status_changed.emit(" · ".join(filter(None, parts)))


def _not_sent(destination: str) -> BadInputError:
    return BadInputError(f"Nothing was sent to {destination}, since it is not on this machine.")


class _Looking(Watcher):
    """Shows whether the chosen runtime could be reached, and asks the user nothing."""

    def __init__(self, state: State) -> None:
        self._state = state

    async def agree_to_remote(self, destination: str) -> None:
        raise _not_sent(destination)

    def reached(self, runtime: SavedRuntime, found: Connection | GlimmerError) -> None:
        state = self._state
        if runtime == state.runtime:
            state.connection, state.trouble = (None, str(found)) if isinstance(found, GlimmerError) else (found, "")
            state.runtime_changed.emit()


class WindowWatcher(_Looking):
    """Shows runs in the window as they go."""

    def __init__(
        self, state: State, on_warning: OnError, on_begin: Callable[[Ledger], None] = lambda ledger: None
    ) -> None:
        super().__init__(state)
        self._on_warning, self._on_begin = on_warning, on_begin

    async def agree_to_remote(self, destination: str) -> None:
        await self._state.agree_to_remote(destination)

    def waiting(self, reason: str) -> None:
        self._state.wait(reason)

    def warn(self, message: str) -> None:
        self._on_warning(message)

    def began(self, ledger: Ledger) -> None:
        self._state.live[ledger.started.id] = progress = Progress(ledger)
        ledger.listeners.append(progress.note)
        self._state.in_use = ledger.started.runtime if ledger.started.runtime.kind != "unknown" else None
        self._state.wait("")
        self._on_begin(ledger)
        self._state.run_began.emit(ledger)

    def prefill(self, ledger: Ledger, prefill: Prefill) -> None:
        self._state.live[ledger.started.id].prefill = prefill
        self._state.wait("")

    def scored(self, run: Run) -> None:
        if progress := self._state.live.pop(run.ledger.started.id, None):
            run.ledger.listeners.remove(progress.note)
        if run.outcome == "error":
            self._state.look_at_runtime()
        self._state.run_scored.emit(run)
        self._state.history_changed.emit()
