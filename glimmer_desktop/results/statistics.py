"""Counts, rates and two paired tests. Trials of one scenario are alike, so they are never simply pooled."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

ALPHA = 0.05
_Z = 1.959964
_EXACT_UP_TO = 200
_GRID = 60


class Count(NamedTuple):
    """How many runs had some property, of how many that could have."""

    hits: int
    of: int

    def __str__(self) -> str:
        return f"{self.hits:,} of {self.of:,}"


class Rate(NamedTuple):
    """A share from 0 to 1, with the ends of its interval."""

    value: float
    low: float
    high: float

    @property
    def interval(self) -> str:
        """The two ends, rounded outwards, so that they are on the same side of a threshold as the exact ones."""
        return f"{math.floor(self.low * 100)}–{math.ceil(self.high * 100)}%"

    def __str__(self) -> str:
        return f"{percent(self.value)} ({self.interval})"


def rate_of(count: Count) -> Rate:
    """The share of independent draws that are hits, with Wilson's 95 % interval. There must be a draw."""
    return wilson(count.hits / count.of, count.of)


def wilson(share: float, draws: int) -> Rate:
    spread = _Z * _Z / draws
    middle = (share + spread / 2) / (1 + spread)
    reach = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Rate(share, middle - reach if share else 0.0, middle + reach if share < 1 else 1.0)


def percent(share: float) -> str:
    """A share as a whole percentage. It is never rounded to 0 % or to 100 %."""
    rounded = round(share * 100)
    if 0 < share < 1:
        rounded = min(max(rounded, 1), 99)
    return f"{rounded}%"


def pass_k(counts: Sequence[Count], k: int) -> float | None:
    """The chance that k trials of a scenario all pass, averaged over the scenarios that had k."""
    chances = [math.comb(hits, k) / math.comb(of, k) for hits, of in counts if of >= k]
    return sum(chances) / len(chances) if chances else None


def chance_of_excess(pairs: Sequence[tuple[Count, Count]]) -> float:
    """How likely the first side is to have so many more hits, if in each scenario both sides have the same rate.

    This is the Mantel-Haenszel test, one-sided and corrected for continuity.
    """
    excess = variance = 0.0
    for first, second in pairs:
        runs, hits = first.of + second.of, first.hits + second.hits
        excess += first.hits - hits * first.of / runs
        variance += first.of * second.of * hits * (runs - hits) / (runs * runs * (runs - 1))
    return math.erfc((excess - 0.5) / math.sqrt(2 * variance)) / 2 if variance else 1.0


def sign_flip(differences: Sequence[Fraction]) -> float:
    """How likely so large a sum is, either way, if each scenario's difference could as well have the other sign."""
    # On a grid, so that the sums can be counted. Rounding treats both signs alike, so the test stays exact.
    steps = [step for difference in differences if (step := round(difference * _GRID))]
    if not steps:
        return 1.0
    observed = abs(sum(steps))
    if len(steps) > _EXACT_UP_TO:
        corrected = max(observed - math.gcd(*steps), 0)
        return math.erfc(corrected / math.sqrt(2 * sum(step * step for step in steps)))
    sums = Counter({0: 1})
    for step in steps:
        following: Counter[int] = Counter()
        for value, ways in sums.items():
            following[value + step] += ways
            following[value - step] += ways
        sums = following
    return sum(ways for value, ways in sums.items() if abs(value) >= observed) / (1 << len(steps))
