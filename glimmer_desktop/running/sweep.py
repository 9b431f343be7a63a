"""Run many trials: in parallel where the runtime can, and so that any interruption can be resumed."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

import msgspec

from ..app import App
from ..errors import BadInputError, GlimmerError, RuntimeFailedError
from ..history.recording import SweepEntry, Watcher
from ..ledger.configuration import Configuration
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run
from ..protocol.conversation import STRENGTHS
from ..runtimes.connection import Connection
from ..runtimes.failures import ContextFullError, RuntimeGoneError
from ..runtimes.server import Prefill
from .awake import keep_awake
from .plan import SweepPlan, Trial, trials_of

_UNDECIDED = ("error", "stopped", "running")
_ERRORS_IN_A_ROW = 3


class Sweep:
    def __init__(self, app: App, plan: SweepPlan, number: int | None = None) -> None:
        self.app, self.plan, self.number = app, plan, number
        self.trials = trials_of(plan, app.library)
        # For each trial that has been tried, its latest run and that run's outcome.
        self.runs: dict[str, tuple[str, str]] = {}
        self.pausing = False
        self._began, self._done_here = time.monotonic(), 0
        self._errors = 0
        self._recall()

    @classmethod
    def stored(cls, app: App, number: int | None = None) -> "Sweep":
        """A sweep by its number, or the last."""
        rows = app.store.query(
            "SELECT number, plan FROM sweeps WHERE number = coalesce(?, number) ORDER BY number DESC LIMIT 1", (number,)
        )
        if not rows:
            raise BadInputError(f"There is no sweep {number or 'to resume'}.")
        return cls(app, msgspec.json.decode(rows[0][1], type=SweepPlan), rows[0][0])

    @property
    def pending(self) -> list[Trial]:
        return [trial for trial in self.trials if self.outcome(trial) in (None, *_UNDECIDED)]

    @property
    def is_claimed(self) -> bool:
        """Whether any window or command is running it."""
        owners = self.app.store.query("SELECT owner FROM sweeps WHERE number = ?", (self.number,))
        return any(self.app.store.is_alive(owner) for (owner,) in owners)

    def outcome(self, trial: Trial) -> str | None:
        return self.runs[trial.key][1] if trial.key in self.runs else None

    def configurations(self) -> list[str]:
        """The ids of those that it has decided a trial of, in its own order."""
        decided = (trial for trial in self.trials if self.outcome(trial) not in (None, *_UNDECIDED))
        samples = {(trial.runtime, trial.strength): self.runs[trial.key][0] for trial in decided}
        query = "SELECT configuration FROM runs WHERE id = ?"
        return list(dict.fromkeys(one for run in samples.values() for (one,) in self.app.store.query(query, (run,))))

    def seconds_left(self, pending: int) -> float | None:
        return (time.monotonic() - self._began) / self._done_here * pending if self._done_here else None

    async def run(self, watcher: Watcher) -> None:
        """Returns when all is done, or paused. Raises if the runtime goes away. Cancel the task to stop at once."""
        self.pausing, self._began, self._done_here, self._errors = False, time.monotonic(), 0, 0
        self._check_tracks()
        with self._claimed(), keep_awake(len(self.trials) > 1):
            # Asking each runtime first finds a wrong address now, and not in the small hours.
            for index in range(len(self.plan.runtimes)) if len(self.plan.runtimes) > 1 else ():
                if self.plan.runtimes[index].url and (mine := [t for t in self.pending if t.runtime == index]):
                    await self._connect(mine[0], watcher)
            for _, group in groupby(self.pending, lambda trial: (trial.runtime, trial.alone)):
                trials = list(group)
                if self.pausing:
                    return
                connection = await self._connect(trials[0], watcher)
                wanted = set(self.pending)  # Knowing the model can show that some need not run.
                await self._run_all([trial for trial in trials if trial in wanted], connection, watcher)

    async def _run_all(self, trials: list[Trial], connection: Connection, watcher: Watcher) -> None:
        slots = self.plan.parallel or connection.facts.slots
        concurrency = 1 if not trials or trials[0].alone else min(slots, len(trials))
        queue, again = deque(trials), []

        async def work(concurrency: int) -> None:
            while queue and not self.pausing:
                error = await self._run_one(trial := queue.popleft(), connection, concurrency, watcher)
                if isinstance(error, RuntimeGoneError) or (error and not isinstance(error, RuntimeFailedError)):
                    raise error
                if error and not isinstance(error, ContextFullError) and concurrency > 1:
                    again.append(trial)  # Slots can share one context, and then run out of it together.
                self._errors = self._errors + 1 if error and not isinstance(error, ContextFullError) else 0
                if error and self._errors >= _ERRORS_IN_A_ROW * concurrency:
                    raise error

        workers = [asyncio.ensure_future(work(concurrency)) for _ in range(concurrency)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        queue.extend(again)
        self._errors = 0 if again else self._errors
        await work(1)

    async def _run_one(
        self, trial: Trial, connection: Connection, concurrency: int, watcher: Watcher
    ) -> GlimmerError | None:
        scenario = trial.chosen.track.scenario(trial.chosen.scenario, trial.seed)
        noting, place = _Noting(self, trial, watcher), SweepEntry(self.number, trial.key)
        error = await self.app.trial(
            scenario, connection, noting, place, strength=trial.strength, guard=self.plan.guard, concurrency=concurrency
        )
        self._done_here += not error
        await asyncio.sleep(0)
        return error

    async def _connect(self, trial: Trial, watcher: Watcher) -> Connection:
        runtime = self.plan.runtimes[trial.runtime]
        try:
            connection = await self.app.connector.connect(runtime, watcher.waiting)
        except RuntimeFailedError as error:
            scenario = trial.chosen.track.scenario(trial.chosen.scenario, trial.seed)
            self.app.record_failure(
                scenario, runtime, error, _Noting(self, trial, watcher), SweepEntry(self.number, trial.key)
            )
            raise
        now = Configuration.of(connection.facts, connection.settings())
        if trial.runtime not in self.plan.configurations:
            self._save(configurations=self.plan.configurations | {trial.runtime: now})
            self._recall()
        elif changed := self.plan.configurations[trial.runtime].differences(now):
            what = "; ".join(f"its {name} was {was} and is {is_}" for name, (was, is_) in changed.items())
            raise BadInputError(
                f"{runtime.name} is not what this sweep began with: {what}. Put it back, or start a new sweep."
            )
        return connection

    def _drop_strengths(self) -> None:
        """A model that has no strengths would only do the same run several times."""
        plain = {index for index, configuration in self.plan.configurations.items() if not configuration.strength}
        first: dict[object, Trial] = {}
        for trial in self.trials:
            first.setdefault((trial.runtime, trial.chosen, trial.seed, trial.runtime in plain or trial.strength), trial)
        self.trials = list(first.values())

    def _take_over(self, index: int) -> None:
        """Enter the trials that an earlier run of the same configuration has already decided."""
        base = self.plan.configurations[index]
        ids = {
            s: msgspec.structs.replace(base, strength=base.strength and s, guard=self.plan.guard).id for s in STRENGTHS
        }
        for trial in (trial for trial in self.pending if trial.runtime == index):
            track = trial.chosen.track
            for row in self.app.store.query(
                "SELECT id, outcome FROM runs WHERE (configuration, track, track_hash, scenario, seed) = (?, ?, ?, "
                "?, ?) "
                "AND counted AND outcome NOT IN ('error', 'stopped')",
                (ids[trial.strength], track.id, track.hash, trial.chosen.scenario, trial.seed),
            ):
                self.runs[trial.key] = row

    def _check_tracks(self) -> None:
        chosen = dict.fromkeys(trial.chosen for trial in self.trials)
        for one in chosen:
            one.track.scenario(one.scenario, self.plan.first_seed)  # A mistake in a file shows before anything runs.
        hashes = {one.track.id: one.track.hash for one in chosen}
        if changed := [name for name, was in self.plan.track_hashes.items() if hashes.get(name) != was]:
            raise BadInputError(f"The track {changed[0]} has changed since this sweep began. Start a new sweep.")
        self.plan = msgspec.structs.replace(self.plan, track_hashes=hashes)

    @contextmanager
    def _claimed(self) -> Iterator[None]:
        store, owner = self.app.store, self.app.store.owner
        with store.transaction() as database:
            if self.number is None:
                self.number = database.execute(
                    "INSERT INTO sweeps (plan) VALUES (?)", (msgspec.json.encode(self.plan),)
                ).lastrowid
            elif self.is_claimed:
                raise BadInputError("This sweep is running in another window or command.")
            database.execute("UPDATE sweeps SET owner = ? WHERE number = ?", (owner, self.number))
        try:
            self._recall()
            yield
        finally:
            store.query("UPDATE sweeps SET owner = NULL WHERE number = ?", (self.number,))

    def _recall(self) -> None:
        if self.number is not None:
            rows = self.app.store.query(
                "SELECT slot, id, outcome, owner FROM runs WHERE sweep = ? ORDER BY number", (self.number,)
            )
            standing = self.app.store.standing
            self.runs = {slot: (run_id, standing(outcome, owner)) for slot, run_id, outcome, owner in rows}
        self._drop_strengths()
        for index in self.plan.configurations if self.plan.skip_counted else ():
            self._take_over(index)

    def _save(self, **noted: object) -> None:
        self.plan = msgspec.structs.replace(self.plan, **noted)
        self.app.store.query(
            "UPDATE sweeps SET plan = ? WHERE number = ?", (msgspec.json.encode(self.plan), self.number)
        )


class _Noting(Watcher):
    """Keeps the sweep's own table up to date before it passes anything on."""

    def __init__(self, sweep: Sweep, trial: Trial, watcher: Watcher) -> None:
        self._runs, self._slot, self._watcher = sweep.runs, trial.key, watcher

    def waiting(self, reason: str) -> None:
        self._watcher.waiting(reason)

    def began(self, ledger: Ledger) -> None:
        self._runs[self._slot] = ledger.started.id, "running"
        self._watcher.began(ledger)

    def prefill(self, ledger: Ledger, prefill: Prefill) -> None:
        self._watcher.prefill(ledger, prefill)

    def scored(self, run: Run) -> None:
        self._runs[self._slot] = run.ledger.started.id, run.outcome
        self._watcher.scored(run)
