"""Work through a plan's trials, so that any interruption can be resumed."""

import time
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from ..app import App
from ..errors import BadInputError, GlimmerError
from ..history.recording import Recorder, Watcher
from ..history.sweeps import SweepEntry, SweepNotes, TrialRun
from ..ledger.configuration import Configuration
from ..ledger.ledger import Ledger
from ..ledger.verdict import DECIDED, Run
from ..protocol.conversation import Strength
from ..results.counting import Batch
from ..runtimes.connection import Connection
from ..runtimes.server import Prefill
from ..storage.preferences import SavedRuntime
from .awake import keep_awake
from .plan import SweepPlan, Trial, trials_of
from .pool import Assignment, Pool


class Sweep:
    """A plan, and how far it has got. It has a `number` once it has been started and so stored."""

    def __init__(self, app: App, plan: SweepPlan, number: int | None = None, notes: SweepNotes | None = None) -> None:
        self.app, self.plan, self.number, self.notes = app, plan, number, notes or SweepNotes()
        self.trials = trials_of(plan, app.library)
        # By the key of each trial that has been tried.
        self.runs: dict[str, TrialRun] = {}
        self.pool, self._began = Pool(), time.monotonic()
        self._recall()

    @classmethod
    def stored(cls, app: App, number: int | None = None) -> "Sweep":
        """A sweep by its number, or the last."""
        found, plan, notes = app.store.sweeps.load(number, SweepPlan)
        return cls(app, plan, found, notes)

    @property
    def pending(self) -> list[Trial]:
        return [trial for trial in self.trials if self.outcome(trial) not in DECIDED]

    @property
    def is_claimed(self) -> bool:
        """Whether any window or command is running it."""
        return self.number is not None and self.app.store.sweeps.is_claimed(self.number)

    @property
    def repeats(self) -> int:
        """How many of its runs do not count, since an earlier run had decided the same trial."""
        return 0 if self.number is None else self.app.store.sweeps.repeats(self.number)

    @property
    def batch(self) -> Batch:
        """The outcomes of all its trials, of which one that was never tried is `stopped`."""
        return Batch(self.outcome(trial) or "stopped" for trial in self.trials)

    def outcome(self, trial: Trial) -> str | None:
        return self.runs[trial.key].outcome if trial.key in self.runs else None

    def run_ids(self) -> list[str]:
        """The run that stands for each trial so far, in the plan's order."""
        return [self.runs[trial.key].id for trial in self.trials if trial.key in self.runs]

    def first_error(self) -> str:
        """What the runtime did wrong in the first trial that stands as an error, or empty text."""
        errors = (run.id for run in self.runs.values() if run.outcome == "error")
        ledgers = (run.ledger for run in self.app.store.load_remaining(errors))
        return next((ledger.ended.message for ledger in ledgers if ledger.ended), "")

    def configurations(self) -> list[str]:
        """The ids of the configurations that it has decided a trial of, in its own order."""
        decided = [(trial.runtime, trial.strength) for trial in self.trials if self.outcome(trial) in DECIDED]
        return list(dict.fromkeys(self._configuration_id(*pair) for pair in dict.fromkeys(decided)))

    def seconds_left(self, pending: int) -> float | None:
        finished = self.pool.finished
        return (time.monotonic() - self._began) / finished * pending if finished else None

    async def run(self, watcher: Watcher) -> None:
        """Run the pending trials until all are done or the pool is paused. Raises if the runtime goes away."""
        self.pool, self._began = Pool(), time.monotonic()
        self._check_tracks()
        sweeps = self.app.store.sweeps
        number = self.number = self.number or sweeps.create(self.plan, self.notes)
        with sweeps.claimed(number), keep_awake(len(self.trials) > 1):
            self._recall()
            if len(self.plan.runtimes) > 1:
                await self._try_each_server(number, watcher)
            for _, group in groupby(self.pending, lambda trial: (trial.runtime, trial.alone)):
                if self.pool.pausing:
                    return
                await self._run_group(list(group), number, watcher)

    async def _try_each_server(self, number: int, watcher: Watcher) -> None:
        """Find a wrong address now, and not in the small hours. The built-in runtime is too slow to start for that."""
        first_trials = {trial.runtime: trial for trial in reversed(self.pending)}
        for index, trial in sorted(first_trials.items()):
            if self.plan.runtimes[index].url:
                await self._connect(trial, number, watcher)

    async def _run_group(self, group: list[Trial], number: int, watcher: Watcher) -> None:
        """Run trials that follow each other on one runtime, and are all run alone or all run together."""
        connection = await self._connect(group[0], number, watcher)
        pending = set(self.pending)  # Knowing the model can show that some need not run.
        if not (trials := [trial for trial in group if trial in pending]):
            return

        def assignments() -> Iterator[Assignment]:
            for trial in trials:
                settings = connection.settings(trial.strength).guarded(self.plan.guard)
                yield Assignment(trial.environment(), settings, self._recorder(trial, number, watcher))

        slots = 1 if trials[0].alone else self.plan.parallel or connection.facts.slots
        await self.pool.run(assignments(), connection, min(slots, len(trials)))

    async def _connect(self, trial: Trial, number: int, watcher: Watcher) -> Connection:
        """Reach a trial's runtime, and refuse it if it is not what the sweep began with."""
        runtime, environment = self.plan.runtimes[trial.runtime], trial.environment()
        recorder = self._recorder(trial, number, watcher)
        connection = await self.app.connect_for_run(runtime, recorder, environment.begin, environment.judge)
        now = Configuration.of(connection.facts, connection.settings())
        if trial.runtime not in self.notes.configurations:
            self.notes = replace(self.notes, configurations=self.notes.configurations | {trial.runtime: now})
            self.app.store.sweeps.save_notes(number, self.notes)
            self._recall()
        elif changed := self.notes.configurations[trial.runtime].differences(now):
            what = "; ".join(f"its {name} was {was} and is {is_}" for name, (was, is_) in changed.items())
            raise BadInputError(
                f"{runtime.name} is not what this sweep began with: {what}. Put it back, or start a new sweep."
            )
        return connection

    def _recorder(self, trial: Trial, number: int, watcher: Watcher) -> Recorder:
        return Recorder(self.app.store, _Noting(self, trial, watcher), SweepEntry(number, trial.key))

    def _check_tracks(self) -> None:
        scenarios = dict.fromkeys(trial.chosen for trial in self.trials)
        for track, name in scenarios:
            track.scenario(name, self.plan.first_seed)  # A mistake in a file shows before anything runs.
        hashes = {track.id: track.hash for track, _ in scenarios}
        if changed := [name for name, was in self.notes.track_hashes.items() if hashes.get(name) != was]:
            raise BadInputError(f"The track {changed[0]} has changed since this sweep began. Start a new sweep.")
        self.notes = replace(self.notes, track_hashes=hashes)

    def _recall(self) -> None:
        """Work out, from the store and the notes, which trials there are and which have been run."""
        if self.number is not None:
            self.runs = self.app.store.sweeps.runs(self.number)
        self._drop_needless_strengths()
        if self.plan.skip_counted:
            self._adopt_decided_trials()

    def _drop_needless_strengths(self) -> None:
        """Keep one strength for a model that has none, which would only do the same run several times."""
        plain = {index for index, configuration in self.notes.configurations.items() if not configuration.strength}
        first: dict[object, Trial] = {}
        for trial in self.trials:
            strength = None if trial.runtime in plain else trial.strength
            first.setdefault((trial.runtime, trial.chosen, trial.seed, strength), trial)
        self.trials = list(first.values())

    def _adopt_decided_trials(self) -> None:
        """Enter the trials that an earlier run of the same configuration has already decided."""
        trials = [trial for trial in self.pending if trial.runtime in self.notes.configurations]
        ids = {pair: self._configuration_id(*pair) for pair in {(trial.runtime, trial.strength) for trial in trials}}
        for trial in trials:
            track, scenario = trial.chosen
            stored = ids[trial.runtime, trial.strength], track.id, track.hash, scenario, trial.seed
            if earlier := self.app.store.totals.deciding_run(stored):
                self.runs[trial.key] = TrialRun(*earlier)

    def _configuration_id(self, runtime: int, strength: Strength) -> str:
        noted = self.notes.configurations[runtime]
        return replace(noted, strength=strength if noted.strength else None).guarded(self.plan.guard).id


class _Noting(Watcher):
    """Keeps the sweep's own table of runs up to date, and passes everything on to the front end's watcher."""

    def __init__(self, sweep: Sweep, trial: Trial, watcher: Watcher) -> None:
        self._sweep, self._key, self._watcher = sweep, trial.key, watcher

    async def agree_to_remote(self, destination: str) -> None:
        await self._watcher.agree_to_remote(destination)

    def reached(self, runtime: SavedRuntime, found: Connection | GlimmerError) -> None:
        self._watcher.reached(runtime, found)

    def waiting(self, reason: str) -> None:
        self._watcher.waiting(reason)

    def warn(self, message: str) -> None:
        self._watcher.warn(message)

    def began(self, ledger: Ledger) -> None:
        self._sweep.runs[self._key] = TrialRun(ledger.started.id, "running")
        self._watcher.began(ledger)

    def prefill(self, ledger: Ledger, prefill: Prefill) -> None:
        self._watcher.prefill(ledger, prefill)

    def scored(self, run: Run) -> None:
        self._sweep.runs[self._key] = TrialRun(run.ledger.started.id, run.outcome)
        self._watcher.scored(run)
