"""How far a sweep has got, and its trials as a table."""

from collections import Counter
from enum import Enum
from typing import NamedTuple

from ..protocol.conversation import Strength
from ..running.estimate import duration
from ..running.plan import Trial
from ..running.sweep import Sweep
from ..wording import outcome_text


class Phase(Enum):
    """Where a sweep stands. The value is only for showing."""

    RUNNING = "running"
    PAUSING = "pausing after the current run"
    ELSEWHERE = "running in another window or command"
    PAUSED = "paused"
    FINISHED = "finished"


class SweepStatus(NamedTuple):
    """A sweep's phase and counts at one moment."""

    number: int | None
    phase: Phase
    decided: int
    total: int
    # None unless it is running here and has ended a run.
    seconds_left: float | None
    outcomes: Counter[str]

    @property
    def title(self) -> str:
        name = f"Sweep {self.number}" if self.number else "Sweep"
        return f"{name}: {self.phase.value}"

    @property
    def progress(self) -> str:
        """The trials that are decided, and the time that the rest will take."""
        runs = f"{self.decided:,} of {self.total:,} runs"
        return f"{runs}, {duration(self.seconds_left)} left" if self.seconds_left else runs

    @property
    def counts(self) -> str:
        """The progress, then each outcome so far, the commonest first."""
        outcomes = (f"{count:,} {outcome_text(outcome)}" for outcome, count in self.outcomes.most_common())
        return " · ".join([self.progress, *outcomes])


def status_of(sweep: Sweep, *, running_here: bool) -> SweepStatus:
    """A sweep's status. `running_here` is whether the caller itself is running it."""
    left, total = len(sweep.pending), len(sweep.trials)
    if running_here:
        phase = Phase.PAUSING if sweep.pool.pausing else Phase.RUNNING
    elif sweep.is_claimed:
        phase = Phase.ELSEWHERE
    else:
        phase = Phase.PAUSED if left else Phase.FINISHED
    seconds_left = sweep.seconds_left(left) if running_here else None
    outcomes = Counter(run.outcome for run in sweep.runs.values())
    return SweepStatus(sweep.number, phase, total - left, total, seconds_left, outcomes)


class TrialColumn(NamedTuple):
    """One seed of one runtime at one strength."""

    title: str
    runtime: int
    strength: Strength
    seed: int


class TrialTable:
    """A sweep's trials, with a row for each scenario and a column for each seed of each configuration."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self._trials = {(str(trial.chosen), trial.runtime, trial.strength, trial.seed): trial for trial in sweep.trials}
        self.scenarios = list(dict.fromkeys(str(trial.chosen) for trial in sweep.trials))
        by_runtime = sorted(sweep.trials, key=lambda trial: trial.runtime)
        pairs = dict.fromkeys((trial.runtime, trial.strength) for trial in by_runtime)
        self._letters = {pair: _letter(number) if len(pairs) > 1 else "" for number, pair in enumerate(pairs)}
        seeds = sorted({trial.seed for trial in sweep.trials})
        self.columns = [
            TrialColumn(f"{letter}{seed}", *pair, seed) for pair, letter in self._letters.items() for seed in seeds
        ]

    @property
    def is_stale(self) -> bool:
        """Whether the sweep has dropped trials since, as it does once it finds that a model has no strengths."""
        return len(self._trials) != len(self.sweep.trials)

    @property
    def legend(self) -> str:
        """The runtime and the strength that each letter stands for."""
        runtimes = self.sweep.plan.runtimes
        if len(runtimes) == 1 and len(self._letters) > 1:
            strengths = (f"{letter}: {strength}" for (_, strength), letter in self._letters.items())
            return " · ".join([runtimes[0].name, *strengths])
        entries = []
        for (runtime, strength), letter in self._letters.items():
            name, known = runtimes[runtime].name, self.sweep.notes.configurations.get(runtime)
            if not known or known.strength:
                name += f", {strength}"
            entries.append(f"{letter}: {name}" if letter else name)
        return " · ".join(entries)

    def trial(self, scenario: str, column: TrialColumn) -> Trial | None:
        """The trial in a cell, or None where the sweep has none."""
        return self._trials.get((scenario, column.runtime, column.strength, column.seed))

    def run_id(self, scenario: str, column: TrialColumn) -> str | None:
        """The run that stands for a cell's trial, once that has been tried."""
        trial = self.trial(scenario, column)
        run = self.sweep.runs.get(trial.key) if trial else None
        return run.id if run else None


def _letter(number: int) -> str:
    """A, B, … Z, AA, AB, as a spreadsheet names its columns."""
    last = chr(ord("A") + number % 26)
    return _letter(number // 26 - 1) + last if number >= 26 else last
