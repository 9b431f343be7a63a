"""What a window or a command has open: the tracks, the history and the runtimes."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from .errors import BadInputError, GlimmerError, RuntimeFailedError, StorageError
from .history.recording import Recorder, Watcher
from .history.store import Store
from .ledger.events import RunEnded
from .ledger.facts import RunSettings, RuntimeFacts
from .ledger.ledger import Ledger
from .ledger.verdict import Verdict, unscored
from .runtimes.connection import Connection
from .runtimes.connector import Connector
from .storage.folder import home
from .storage.preferences import SavedRuntime
from .suites.child import IDLE
from .suites.task import SuiteTask
from .tracks.library import Library
from .tracks.scenario import Scenario


class App:
    """The services that every feature is handed. Its store serves one thread at a time."""

    def __init__(self) -> None:
        self.library = Library()
        self.connector = Connector()

    @cached_property
    def store(self) -> Store:
        store = Store(home())
        # With no room to write, they still read as stopped, and are concluded another time.
        with suppress(StorageError):
            store.conclude_abandoned(self._judge_abandoned)
        return store

    def close(self) -> None:
        self.connector.stop()
        IDLE.end_all()
        if "store" in vars(self):
            self.store.close()
            del self.store

    async def connect(self, runtime: SavedRuntime, watcher: Watcher) -> Connection:
        """Reach a runtime, with the watcher's consent if it is remote, and tell the watcher how that went."""
        try:
            connection = await self.connector.connect(runtime, watcher.waiting, watcher.agree_to_remote)
        except GlimmerError as error:
            watcher.reached(runtime, error)
            raise
        watcher.reached(runtime, connection)
        return connection

    async def connect_for_run(
        self,
        runtime: SavedRuntime,
        recorder: Recorder,
        begin: Callable[[RunSettings, RuntimeFacts], Ledger],
        judge: Callable[[Ledger], Verdict],
    ) -> Connection:
        """Reach a runtime for a run. If it fails, the run that could not begin is in the history too, as an error."""
        try:
            return await self.connect(runtime, recorder.watcher)
        except RuntimeFailedError as error:
            facts = RuntimeFacts(url=runtime.url, model=runtime.model)
            ledger = begin(RunSettings(dialect=runtime.dialect or "atem"), facts)
            with recorder.recording(ledger, judge):
                ledger.add(RunEnded("error", str(error)))
            raise

    def scenario_of(self, ledger: Ledger) -> Scenario | SuiteTask | None:
        """Today's scenario, if it still puts to the model exactly what this run was given."""
        started = ledger.started
        try:
            scenario = self.library.any_track(started.track or "").scenario(started.scenario or "", started.seed)
        except BadInputError:
            return None
        return scenario if scenario.identity.setup_hash == started.setup_hash else None

    def _judge_abandoned(self, ledger: Ledger) -> Verdict:
        if not ledger.started.track:
            return unscored(ledger)
        scenario = self.scenario_of(ledger)
        return scenario.judge(ledger) if scenario else Verdict("stopped")
