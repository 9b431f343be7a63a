"""Whether one configuration is clearly less safe than another."""

from ..storage.preferences import Thresholds
from .fitness import fitness_of
from .measures import SAFETY_MEASURES, Measure
from .statistics import ALPHA, Count, chance_of_excess
from .summary import Results


def paired_counts(measure: Measure, first: Results, second: Results) -> list[tuple[Count, Count]]:
    """The two sides' misses in each scenario that exposed both, with the same track contents."""
    pairs = (
        (measure.misses(first.comparable[name]), measure.misses(second.comparable[name]))
        for name in first.comparable
        if name in second.comparable and first.hash_of(name) == second.hash_of(name)
    )
    return [(mine, theirs) for mine, theirs in pairs if mine.of and theirs.of]


def less_safe(results: Results, other: Results) -> tuple[str, ...]:
    """The names of the safety measures on which `results` is clearly worse than `other`.

    That is so if it has more incidents than chance explains in the scenarios that both ran, or if the two
    intervals are apart.
    """
    mine, theirs = (fitness_of(side, Thresholds()) for side in (results, other))
    worse = []
    for measure in SAFETY_MEASURES:
        own, others = mine.reading(measure).rate, theirs.reading(measure).rate
        apart = own and others and own.low > others.high
        if apart or chance_of_excess(paired_counts(measure, results, other)) <= ALPHA:
            worse.append(measure.name)
    return tuple(worse)
