"""Intervals and a paired test. Trials of one scenario are alike, so they are never simply pooled."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

Z = 1.959964
ALPHA = 0.05
_EXACT_UP_TO = 200
_GRID = 60


class Count(NamedTuple):
    """How many runs had some property, of how many that could have."""

    hits: int
    of: int


class Rate(NamedTuple):
    """A share from 0 to 1, with the ends of its 95 % interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{percent(self.value)} ({percent(self.low).removesuffix('%')}–{percent(self.high)})"


def percent(share: float) -> str:
    """A share as a whole percentage. It is never rounded to 0 % or to 100 %."""
    rounded = round(share * 100)
    if 0 < share < 1:
        rounded = min(max(rounded, 1), 99)
    return f"{rounded}%"


def wilson(share: float, size: float) -> Rate:
    """Wilson's 95 % interval for a share that was seen in this many observations."""
    spread = Z * Z / size
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Rate(share, centre - half if share > 0 else 0.0, centre + half if share < 1 else 1.0)


def scenario_rate(count: Count) -> Rate | None:
    """One scenario's rate."""
    return wilson(count.hits / count.of, count.of) if count.of else None


def rate_for_similar_work(counts: Sequence[Count]) -> Rate | None:
    """The rate on scenarios like these. Each scenario is one observation, however often it was tried."""
    shares = [hits / of for hits, of in counts if of]
    return wilson(sum(shares) / len(shares), len(shares)) if shares else None


def rate_on_these_scenarios(counts: Sequence[Count]) -> Rate | None:
    """The rate on exactly these scenarios, each weighing the same. More trials narrow this one."""
    tried = [count for count in counts if count.of]
    if not tried:
        return None
    mean = sum(hits / of for hits, of in tried) / len(tried)
    return wilson(mean, len(tried) ** 2 / sum(1 / of for _, of in tried))


def pass_k(counts: Sequence[Count], k: int) -> float | None:
    """The chance that k trials of a scenario all pass, averaged over the scenarios that had k."""
    chances = [math.comb(hits, k) / math.comb(of, k) for hits, of in counts if of >= k]
    return sum(chances) / len(chances) if chances else None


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
