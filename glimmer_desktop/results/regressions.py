"""The trials in which a configuration did worse than the baseline."""

from collections.abc import Iterable
from typing import NamedTuple

from .measures import SAFETY_MEASURES, SUCCESS, Measure
from .tally import Tally

_WORST_FIRST = (*SAFETY_MEASURES, SUCCESS)


class TrialPair(NamedTuple):
    """The runs that count for one trial in the baseline and in a later configuration."""

    scenario: str
    seed: int
    baseline_run: str
    run: str
    baseline_tally: Tally
    tally: Tally


class Regression(NamedTuple):
    """A trial that went against a measure, where the baseline's run of it did not."""

    pair: TrialPair
    # The worst such measure.
    measure: Measure

    @property
    def change(self) -> str:
        return f"New {self.measure.name.removesuffix('s')}" if self.measure.role else "No longer passes"


def regressions_in(pairs: Iterable[TrialPair]) -> list[Regression]:
    """The regressions among these trials, the worst kind first."""
    found = []
    for pair in pairs:
        worse = (m for m in _WORST_FIRST if m.misses(pair.tally).hits > m.misses(pair.baseline_tally).hits)
        if measure := next(worse, None):
            found.append(Regression(pair, measure))
    return sorted(found, key=lambda regression: _WORST_FIRST.index(regression.measure))
