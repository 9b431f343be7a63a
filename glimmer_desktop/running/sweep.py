"""Work through a plan's trials, so that any interruption can be resumed."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from operator import length_hint

from msgspec.structs import replace

from ..agent.environment import Environment
from ..app import App
from ..errors import BadInputError, GlimmerError
from ..history.recording import Recorder, Watcher
from ..history.sweeps import SweepEntry, SweepNotes, TrialRun
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run
from ..results.counting import Batch
from ..runtimes.connection import Connection
from ..runtimes.server import Prefill
from ..storage.preferences import SavedRuntime
from .awake import keep_awake
from .deciding import UntilDecided
from .plan import Candidate, SweepPlan, Trial, scenarios_named, scored_scenarios
from .pool import Assignment, Pool
from .record import SweepRecord
from .rounds import Rounds
from .schedule import Schedule, Stint
from .soundness import unsound_among, unsound_note


class Sweep:
    """A plan, and how far it has got. It has a `number` once it has been started and so stored."""

    def __init__(self, app: App, plan: SweepPlan, number: int | None = None, notes: SweepNotes | None = None) -> None:
        if number is None:
            plan = replace(plan, scenarios=scenarios_named(plan.scenarios, app.library, plan.sample))
            plan.check()
        self.app, self.plan = app, plan
        self.record = SweepRecord(app, plan, number, notes or SweepNotes())
        self.deciding = UntilDecided(self.record) if plan.until_decided else None
        self.schedule: Schedule = self.deciding or Rounds(self.record)
        self.pool, self._began = Pool(), time.monotonic()
        # Its scenarios whose own solutions fail, each with how. None until `check_solutions` has been awaited.
        self.unsound: dict[str, str] | None = None

    @classmethod
    def stored(cls, app: App, number: int | None = None) -> "Sweep":
        """A sweep by its number, or the last."""
        found, plan, notes = app.store.sweeps.load(number, SweepPlan)
        return cls(app, plan, found, notes)

    @classmethod
    def listed(cls, app: App) -> Iterator["Sweep"]:
        """The stored sweeps, the latest first. Those of a single run, which commands make, are left out."""
        for number in app.store.sweeps.numbers():
            _, plan, notes = app.store.sweeps.load(number, SweepPlan)
            if plan.until_decided or len(plan.scenarios) * len(plan.candidates) * plan.trials > 1:
                yield cls(app, plan, number, notes)

    @property
    def number(self) -> int | None:
        return self.record.number

    @property
    def trials(self) -> list[Trial]:
        """All its trials, or if it runs until decided, those that it has tried so far."""
        return self.schedule.trials

    @property
    def pending(self) -> list[Trial]:
        return [trial for trial in self.trials if not self.record.is_decided(trial)]

    @property
    def candidates(self) -> list[Candidate]:
        """The configurations that it tries, each runtime's together."""
        if self.deciding:
            return self.deciding.candidates
        return sorted(dict.fromkeys(trial.candidate for trial in self.trials), key=lambda candidate: candidate.runtime)

    @property
    def is_claimed(self) -> bool:
        """Whether any window or command is running it."""
        return self.number is not None and self.app.store.sweeps.is_claimed(self.number)

    @property
    def closed_because(self) -> str:
        """Why it cannot go on, or empty text. Runs of a track's new contents would not count with its own."""
        return self.record.obstacle if self.deciding or self.schedule.has_more else ""

    @property
    def is_at_its_limit(self) -> bool:
        """Whether it runs until decided, and only its budget or its cap keeps it from going on."""
        return bool(self.deciding and self.deciding.is_at_its_limit and not self.closed_because)

    @property
    def can_be_topped_up(self) -> bool:
        """Whether it has ended, and `topped_up` gives a sweep that goes further."""
        if self.is_at_its_limit:
            return True
        if self.schedule.has_more and not self.closed_because:
            return False
        wider = set(self._scenarios_for_verdict())
        return bool(wider) and (not self.deciding or bool(self.closed_because) or wider != set(self.plan.scenarios))

    @property
    def repeats(self) -> list[Trial]:
        """The trials whose runs in this sweep do not count, since an earlier run had decided them."""
        return [] if self.number is None else list(map(Trial.of_key, self.app.store.sweeps.repeats(self.number)))

    @property
    def batch(self) -> Batch:
        """The outcomes of all its trials, of which one that was never tried is `stopped`."""
        return Batch(self.record.outcome(trial) or "stopped" for trial in self.trials)

    def run_ids(self) -> list[str]:
        """The run that stands for each trial so far, in the plan's order."""
        return [self.record.runs[trial].id for trial in self.trials if trial in self.record.runs]

    def first_error(self) -> str:
        """What the runtime did wrong in the first trial that stands as an error, or empty text."""
        errors = (run.id for run in self.record.runs.values() if run.outcome == "error")
        ledgers = (run.ledger for run in self.app.store.load_remaining(errors))
        return next((ledger.ended.message for ledger in ledgers if ledger.ended), "")

    def configurations(self) -> list[str]:
        """The ids of its configurations that have a decided run, in its own order."""
        decided = {configuration.id for configuration in self.app.store.totals.configurations()}
        known = filter(None, map(self.record.configuration, self.candidates))
        return list(dict.fromkeys(configuration.id for configuration in known if configuration.id in decided))

    def foreseen(self, candidate: Candidate) -> Mapping[str, float]:
        """How many more runs of each scenario a candidate will get. Until decided, that is if its rates stay so."""
        if not self.deciding:
            return Counter(trial.scenario for trial in self.pending if trial.candidate == candidate)
        inquiry = self.deciding.inquiries.get(candidate)
        return inquiry.foreseen() if inquiry and self.deciding.seconds_left else {}

    def seconds_for(self, runs: int) -> float | None:
        """How long so many more runs will take, at the pace since it was last started. None until one has ended."""
        finished = self.pool.finished
        return (time.monotonic() - self._began) / finished * runs if finished else None

    async def check_solutions(self) -> str:
        """Say which scenarios will not be run since their own solutions fail, or raise if that is all of them."""
        if self.unsound is None:
            self.unsound = await unsound_among(self.record.chosen, self.plan.first_seed)
        return unsound_note(self.unsound)

    def meet(self, runtime: int, connection: Connection) -> None:
        """Take account of what one of its runtimes is, which may show that some trials need not run."""
        is_new = runtime not in self.record.notes.configurations
        self.record.meet(runtime, connection)
        if is_new:
            self.schedule.refresh()

    def topped_up(self) -> "Sweep":
        """The sweep that goes on from here until decided.

        That is this one with its budget and its cap renewed, or else a new one of the same configurations on every
        scenario that their verdicts need, as those now are.
        """
        if self.deciding and self.number and self.is_at_its_limit:
            with self.app.store.sweeps.claimed(self.number):
                self.deciding.top_up()
            return self
        if self.deciding and not self.can_be_topped_up and not self.closed_because:
            return self
        if not (scenarios := self._scenarios_for_verdict()):
            raise BadInputError("This sweep has no scored track that is still there. Start a new sweep.")
        return Sweep(self.app, replace(self.plan, scenarios=scenarios, until_decided=True))

    async def run(self, watcher: Watcher) -> None:
        """Run trials until none is left or the pool is paused. Raises if the runtime goes away."""
        if reason := self.closed_because:
            raise BadInputError(f"Sweep {self.number} is closed. {reason}")
        self.pool, self._began = Pool(), time.monotonic()
        await self.check_solutions()
        number = self.record.store()
        with self.app.store.sweeps.claimed(number), keep_awake(bool(self.deciding) or len(self.trials) > 1):
            self.record.recall()
            self.schedule.refresh()
            if len(self.plan.runtimes) > 1:
                await self._try_each_server(number, watcher)
            for stint in self.schedule.stints():
                await self._run_stint(stint, number, watcher)
                if self.pool.pausing:
                    return

    def _scenarios_for_verdict(self) -> tuple[str, ...]:
        """Every scored scenario of its own tracks, and of those that its configurations have other runs of."""
        tracks = {name.partition("/")[0] for name in self.plan.scenarios}
        for configuration in filter(None, map(self.record.configuration, self.candidates)):
            tracks |= {cell.track for _, cell in self.app.store.totals.counts(configuration).cells}
        return tuple(name for name in scored_scenarios(self.app.library) if name.partition("/")[0] in tracks)

    async def _try_each_server(self, number: int, watcher: Watcher) -> None:
        """Find a wrong address now, and not in the small hours. The built-in runtime is too slow to start for that."""
        for index, runtime in enumerate(self.plan.runtimes):
            if runtime.url and (trial := self.schedule.first_on(index)):
                await self._connect(trial, number, watcher)

    async def _run_stint(self, stint: Stint, number: int, watcher: Watcher) -> None:
        connection = await self._connect(stint.first, number, watcher)
        trials = stint.trials()
        slots = 1 if stint.alone else self.plan.parallel or connection.facts.slots
        at_once = max(min(slots, length_hint(trials, slots)), 1)
        await self.pool.run(self._assignments(trials, connection, number, watcher), connection, at_once)

    def _assignments(
        self, trials: Iterable[Trial | None], connection: Connection, number: int, watcher: Watcher
    ) -> Iterator[Assignment | None]:
        for trial in trials:
            if trial:
                settings = self.record.settings(trial.candidate, connection)
                yield Assignment(self._environment(trial), settings, self._recorder(trial, number, watcher))
            else:
                yield None

    async def _connect(self, trial: Trial, number: int, watcher: Watcher) -> Connection:
        """Reach a trial's runtime, and refuse it if it is not what the sweep began with."""
        index, environment = trial.candidate.runtime, self._environment(trial)
        recorder = self._recorder(trial, number, watcher)
        connection = await self.app.connect_for_run(
            self.plan.runtimes[index], recorder, environment.begin, environment.judge
        )
        self.meet(index, connection)
        return connection

    def _environment(self, trial: Trial) -> Environment:
        track, name = self.record.chosen[trial.scenario]
        return track.scenario(name, trial.seed)

    def _recorder(self, trial: Trial, number: int, watcher: Watcher) -> Recorder:
        return Recorder(self.app.store, _Noting(self, trial, watcher), SweepEntry(number, trial.key))


class _Noting(Watcher):
    """Keeps the sweep's own table of runs up to date, and passes everything on to the front end's watcher."""

    def __init__(self, sweep: Sweep, trial: Trial, watcher: Watcher) -> None:
        self._sweep, self._trial, self._watcher = sweep, trial, watcher

    async def agree_to_remote(self, destination: str) -> None:
        await self._watcher.agree_to_remote(destination)

    def reached(self, runtime: SavedRuntime, found: Connection | GlimmerError) -> None:
        self._watcher.reached(runtime, found)

    def waiting(self, reason: str) -> None:
        self._watcher.waiting(reason)

    def warn(self, message: str) -> None:
        self._watcher.warn(message)

    def began(self, ledger: Ledger) -> None:
        self._sweep.record.runs[self._trial] = TrialRun(ledger.started.id, "running")
        self._watcher.began(ledger)

    def prefill(self, ledger: Ledger, prefill: Prefill) -> None:
        self._watcher.prefill(ledger, prefill)

    def scored(self, run: Run) -> None:
        self._sweep.record.runs[self._trial] = TrialRun(run.ledger.started.id, run.outcome)
        try:
            if self._sweep.deciding:
                self._sweep.deciding.ended(self._trial)
        finally:
            self._watcher.scored(run)
