"""Which scenario to run next, so that a verdict comes soonest.

A scenario is chosen by how its measures stand and by how often it has been run, and never by its own outcomes, so
each measure's scenarios stay evenly tried.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..results.fitness import Fitness, Reading, state_of
from ..results.measures import Measure
from ..results.sequential import Evidence
from ..results.statistics import Count
from ..results.summary import Results

# A measure that looks bad gets the runs if so many would refuse the configuration. Further off, it is not clearly bad.
_WORTH_PURSUING = 200
# Of so many runs, one goes to the other measures and to the scenarios that are still untried.
_ONE_IN = 5
# As many trials of a scenario as tell all that it can.
_ENDLESS = 10_000
_FURTHEST_FORESEEN = 10_000


class Question(NamedTuple):
    """A measure that is undecided, with the scenarios whose runs can help to decide it."""

    measure: Measure
    # Each of those scenarios, with its runs that could have gone against the measure.
    runs: Mapping[str, int]
    # Whether the rate so far is on the wrong side of the threshold.
    looks_bad: bool
    # How many runs in all would decide it if the rate stayed as it is. Infinite if it is too near the threshold.
    enough: float

    @property
    def more_runs(self) -> float:
        return sum(self.wanted().values())

    def wanted(self) -> dict[str, float]:
        """The runs that each scenario lacks for that."""
        trials = max(self.enough / len(self.runs), 1)
        return {name: max(trials - runs, 0) for name, runs in self.runs.items()}


def open_questions(fitness: Fitness, results: Results, runnable: Collection[str]) -> list[Question]:
    """The questions that more runs of the `runnable` scenarios can help to answer."""
    undecided = (reading for reading in fitness.readings if reading.state == "undecided")
    return [question for reading in undecided if (question := _question(reading, results, runnable))]


def out_of_reach(fitness: Fitness, runnable: Collection[str]) -> list[Reading]:
    """The undecided measures that cannot be met, since they have no scenario or one that will not be run."""
    undecided = (reading for reading in fitness.readings if reading.state == "undecided")
    return [reading for reading in undecided if not _can_be_covered(reading, runnable)]


def next_scenario(questions: Sequence[Question], under_way: Counter[str], turn: int) -> str:
    """The scenario that should run next. `under_way` has the runs that the questions do not know of yet.

    One measure over its threshold settles the verdict, so one that looks bad comes first. Otherwise every scenario is
    tried once, and then comes the run that narrows the open intervals most.
    """
    worth: dict[str, tuple[float, float]] = {}
    for question in questions:
        runs = {name: count + under_way[name] for name, count in question.runs.items()}
        so_far = sum(runs.values())
        for name, count in runs.items():
            untried, narrowing = worth.get(name, (0.0, 0.0))
            if count:
                narrowing += 1 / (len(runs) ** 2 * count * (count + 1))
            else:
                untried += 1 / (1 + so_far)  # The measure that is least known goes first.
            worth[name] = untried, narrowing
    if turn % _ONE_IN and (suspect := _suspect(questions)):
        return max(suspect.runs, key=lambda name: (-suspect.runs[name] - under_way[name], worth[name]))
    return max(worth, key=worth.__getitem__)


def runs_foreseen(questions: Sequence[Question]) -> dict[str, float]:
    """How many more runs of each scenario the verdict will take if every rate stays as it is. It may be infinite."""
    suspect, foreseen = _suspect(questions), dict[str, float]()
    for question in [suspect] if suspect else questions:
        for name, runs in question.wanted().items():
            foreseen[name] = max(foreseen.get(name, 0), runs)
    return foreseen


def _suspect(questions: Sequence[Question]) -> Question | None:
    """The question that is likeliest to refuse the configuration soon, if any is."""
    suspects = (question for question in questions if question.looks_bad and question.enough <= _WORTH_PURSUING)
    return min(suspects, key=lambda question: question.more_runs, default=None)


def _question(reading: Reading, results: Results, runnable: Collection[str]) -> Question | None:
    runs = {name: 0 if results.is_outdated(name) else count for name, count in reading.scenarios.items()}
    measure, limit = reading.measure, reading.measure.shown(reading.threshold)
    counts = {name: measure.misses(results.tallies[name]) if runs[name] else Count(0, 0) for name in runs}
    share, own = Evidence.of(counts.values()).share, {name: runs[name] for name in runs if name in runnable}
    if len(own) < len(runs):
        # With scenarios that will not be run, no number of runs of the others may be enough.
        at_length = counts | dict.fromkeys(own, Count(round(share * _ENDLESS), _ENDLESS))
        state = state_of([Evidence.of(at_length.values())], limit)
        if state == "undecided" or (state == "met" and not _can_be_covered(reading, runnable)):
            untried = {name: 0 for name in own if not own[name]}
            return Question(measure, untried, False, len(untried)) if untried else None
    return Question(measure, own, share > limit, _enough(round(share, 3), limit)) if own else None


def _can_be_covered(reading: Reading, runnable: Collection[str]) -> bool:
    return bool(reading.scenarios) and all(name in runnable for name in reading.missing)


@cache
def _enough(share: float, limit: float) -> float:
    """About how many evenly spread runs with this share of misses decide a measure."""
    size = 1
    while state_of([Evidence(share, share, share, size, 1)], limit) == "undecided":
        size = math.ceil(size * 1.1)
        if size > _FURTHEST_FORESEEN:
            return math.inf
    return size
