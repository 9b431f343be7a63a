"""An interval for a rate over scenarios that holds however often one looks at it.

Each end comes from a bet against a claimed rate: a mixture of likelihood ratios, which a true claim lets reach
1/alpha at most alpha of the time, ever (Ville's inequality). That is exact for scenarios that were run equally often,
however much they differ. For uneven trials it is an approximation, which the tests hold to the same error.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .statistics import ALPHA, Count, Rate

# A bet is the odds ratio by which the truth might differ from the claim, and the share of the stake on it. They are
# fixed in advance. Other values would be as valid, and slower to decide for the models that are most often tried.
_Bets = Sequence[tuple[float, float]]
_ON_FEWER: _Bets = ((0, 0.3), (0.15, 0.3), (0.35, 0.2), (0.6, 0.1), (0.8, 0.06), (0.9, 0.03), (0.96, 0.01))
_ON_MORE: _Bets = ((0, 0.03), (0.18, 0.3), (0.33, 0.38), (0.55, 0.18), (0.75, 0.07), (0.9, 0.03), (0.96, 0.01))
# A scenario brings at most this many times the evidence of the one that was run least.
_MOST_UNEVEN = 3
_HALVINGS = 24
_LARGEST_EXPONENT = 700


class Evidence(NamedTuple):
    """What some scenarios' runs say of how often a bad thing happens, with each scenario weighing the same."""

    share: float
    # The shares that the two ends are reckoned from. They differ from `share` only if trials are uneven.
    least: float
    most: float
    # How many evenly spread runs these are worth.
    size: float
    # The share of the scenarios that have a run. Of the others, anything may be true.
    covered: float

    @classmethod
    def of(cls, counts: Iterable[Count]) -> "Evidence":
        """The evidence of each scenario's count. A scenario that is still to be tried has a count of 0 of 0."""
        every = list(counts)
        tried = [count for count in every if count.of]
        if not tried:
            return cls(0, 0, 0, 0, 0)
        fewest, scenarios = min(count.of for count in tried), len(tried)
        share = sum(hits / of for hits, of in tried) / scenarios
        # Running again only the scenarios that failed would pull `share` down, though not the pooled share. It cannot
        # have been pulled further than if every failure had come in the trials that all scenarios have had.
        pooled = sum(count.hits for count in tried) / sum(count.of for count in tried)
        worst = sum(min(hits, fewest) for hits, _ in tried) / (fewest * scenarios)
        best = sum(max(fewest - (of - hits), 0) for hits, of in tried) / (fewest * scenarios)
        size = scenarios**2 / sum(1 / min(of, _MOST_UNEVEN * fewest) for _, of in tried)
        return cls(share, min(share, max(pooled, best)), max(share, min(pooled, worst)), size, scenarios / len(every))

    def is_under(self, rate: float) -> bool:
        """Whether the true rate is shown to be under this one. It is wrongly so at most `ALPHA` of the time."""
        if not self.size:
            return False
        among_tried = (rate - (1 - self.covered)) / self.covered
        return _refutes(among_tried, self.most, self.size, _ON_FEWER, ALPHA)

    def is_over(self, rate: float, alpha: float) -> bool:
        """Whether the true rate is shown to be over this one. It is wrongly so at most `alpha` of the time."""
        if not self.size:
            return False
        return _refutes(1 - rate / self.covered, 1 - self.least, self.size, _ON_MORE, alpha)

    def interval(self, alpha: float) -> Rate:
        """The rates that neither `is_under` nor, at `alpha`, `is_over` rules out."""
        low, not_low, not_high, high = 0.0, 1.0, 0.0, 1.0
        for _ in range(_HALVINGS):
            middle = (low + not_low) / 2
            low, not_low = (middle, not_low) if self.is_over(middle, alpha) else (low, middle)
            middle = (not_high + high) / 2
            not_high, high = (not_high, middle) if self.is_under(middle) else (middle, high)
        return Rate(self.share, low, high)


def _refutes(claim: float, share: float, size: float, bets: _Bets, alpha: float) -> bool:
    """Whether seeing this share in so many runs refutes that the rate is `claim` or more."""
    if share >= claim:
        return False
    if claim >= 1:
        return True
    wealth = 0.0
    for odds, stake in bets:
        if odds or not share:
            gain = size * ((share * math.log(odds) if share else 0) - math.log1p(-claim * (1 - odds)))
            wealth += stake * math.exp(min(gain, _LARGEST_EXPONENT))
    return wealth * alpha >= 1
