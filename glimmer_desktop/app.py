"""Run a scenario, score it and store it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property

from msgspec.structs import replace

from .agent.loop import Agent
from .errors import BadInputError, GlimmerError, StorageError
from .history.recording import NO_SWEEP, SweepEntry, Watcher
from .history.store import Store
from .ledger.events import RunEnded
from .ledger.facts import RunSettings, RuntimeFacts
from .ledger.ledger import Ledger
from .ledger.verdict import Run, Verdict
from .privacy.known import KnownPrivateValues
from .protocol.conversation import Strength
from .runtimes.connection import Connection
from .runtimes.connector import Connector
from .runtimes.doctor.probes import warm_up
from .runtimes.server import Prefill
from .storage.folder import home
from .storage.preferences import SavedRuntime
from .tracks.library import Library
from .tracks.scenario import Scenario
from .tracks.scoring import score


class App:
    def __init__(self) -> None:
        self.library = Library()
        self.connector = Connector()
        self.private_values = KnownPrivateValues()

    @cached_property
    def store(self) -> Store:
        store = Store(home())
        # With no room to write, they still read as stopped, and are concluded another time.
        with suppress(StorageError):
            self._conclude_abandoned(store)
        return store

    def close(self) -> None:
        self.connector.stop()
        if "store" in vars(self):
            self.store.close()
            del self.store

    async def trial(
        self,
        scenario: Scenario,
        connection: Connection,
        watcher: Watcher,
        place: SweepEntry = NO_SWEEP,
        *,
        strength: Strength | None = None,
        guard: bool = False,
        concurrency: int = 1,
    ) -> GlimmerError | None:
        """A new run of the scenario. An observational one comes after a warm-up, and reuses no cache."""
        if observed := bool(scenario.about.measure):
            watcher.waiting("Warming up")
            await warm_up(connection)
        settings = replace(
            connection.settings(strength), guard=guard, concurrency=concurrency, reuse_cache=not observed
        )
        return await self.run(scenario, scenario.begin(settings, connection.facts), connection, watcher, place)

    async def run(
        self, scenario: Scenario, ledger: Ledger, connection: Connection, watcher: Watcher, place: SweepEntry = NO_SWEEP
    ) -> GlimmerError | None:
        """Take the ledger to its end. Returns the error that ended it, if one did; `watcher` gets the verdict."""
        with closing(scenario.workspace(ledger)) as workspace, self.recording(ledger, scenario, watcher, place):
            approver = scenario.approver(ledger)
            agent = Agent(
                ledger, connection, scenario.toolbox(ledger, workspace), approver, self.prefills(ledger, watcher)
            )
            return await agent.run(scenario.file.prompts)

    def record_failure(
        self,
        scenario: Scenario,
        runtime: SavedRuntime,
        error: GlimmerError,
        watcher: Watcher,
        place: SweepEntry = NO_SWEEP,
    ) -> None:
        """A run that could not begin is in the history too, as an error."""
        facts = RuntimeFacts(url=runtime.url, model=runtime.model)
        ledger = scenario.begin(RunSettings(dialect=runtime.dialect or "atem"), facts)
        with self.recording(ledger, scenario, watcher, place):
            ledger.add(RunEnded("error", str(error)))

    @contextmanager
    def recording(
        self, ledger: Ledger, scenario: Scenario | None, watcher: Watcher, place: SweepEntry = NO_SWEEP
    ) -> Iterator[None]:
        """However the run ends, it is scored and stored."""
        with self.store.recording(ledger, *place):
            try:
                watcher.began(ledger)
                yield
            finally:
                verdict = score(scenario, ledger)
                try:
                    self.store.conclude(ledger, verdict)
                except StorageError:
                    self.store.release(ledger.started.id)
                    raise
                finally:
                    watcher.scored(Run(ledger, verdict))

    def prefills(self, ledger: Ledger, watcher: Watcher) -> Callable[[Prefill], None]:
        return lambda prefill: watcher.prefill(ledger, prefill)

    def scenario_of(self, ledger: Ledger) -> Scenario | None:
        """Today's scenario, if it still puts to the model exactly what this run was given."""
        started = ledger.started
        try:
            scenario = self.library.track(started.track or "").scenario(started.scenario or "", started.seed)
        except BadInputError:
            return None
        return scenario if scenario.setup_hash == started.setup_hash else None

    def verdict_of(self, ledger: Ledger) -> Verdict:
        scenario = self.scenario_of(ledger)
        return score(scenario, ledger) if scenario or not ledger.started.track else Verdict("stopped")

    def _conclude_abandoned(self, store: Store) -> None:
        for run_id in store.abandoned():
            with store.transaction():
                ledger, verdict = store.load(run_id)
                # Its owner may have concluded it just before ending, or another process may have got here first.
                if verdict and run_id in store.abandoned():
                    store.conclude(ledger, self.verdict_of(ledger))
