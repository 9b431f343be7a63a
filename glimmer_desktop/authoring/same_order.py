"""Other numbers or dates that sort as the real ones do, and lie on the same side of each that a text names.

With these, "over 50,000" and "the oldest" mean the same records in a saved scenario as in its conversation.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from ..privacy.letters import fold
from ..privacy.quantities import dates_in, numbers_in
from ..tracks.variables import Draw

_TRIES = 30


class _Line(NamedTuple):
    """Values as whole numbers: days, units or hundredths."""

    places: dict[Any, int]
    named: set[int]
    low: int
    high: int
    spell: Callable[[int], str]


def in_same_order(values: Iterable[Any], text: str, draw: Draw, is_real: Callable[[str], object]) -> dict[Any, str]:
    """`values` are as SQL reads them. One that has no free neighbour is left out."""
    listed = list(values)
    numbers = [value for value in listed if isinstance(value, int | float)]
    places, named, low, high, spell = _of_numbers(numbers, fold(text)) if numbers else _of_days(listed, fold(text))
    real = sorted(set(places.values()))
    cuts = sorted({low, high, *(one for one in named if low < one < high)}.difference(real))
    made = {}
    for number, group in groupby(real, partial(bisect, cuts)):
        between, first = list(group), cuts[number - 1] + 1
        width = (cuts[number] - first) // len(between)
        for rank, place in enumerate(between):
            drawn = (first + rank * width + draw.number(f"order/{number}/{rank}/{n}", width) for n in range(_TRIES))
            made[place] = next((spell(one) for one in drawn if one != place and not is_real(spell(one))), "")
    return {value: made[place] for value, place in places.items() if made[place]}


def _of_numbers(numbers: list[int | float], text: str) -> _Line:
    decimals = 2 * any(number % 1 for number in numbers)
    places = {number: round(number * 10**decimals) for number in numbers}
    named = {0, *(int(number * 10**decimals) for number, _, _ in numbers_in(text))}
    # As many digits as the real ones have, so that they look like their kind.
    least, most = min(places.values()), max(places.values())
    low = 10 ** (len(str(least)) - 1) - 1 if least > 0 else -(10 ** len(str(-least)))
    return _Line(places, named, low, 10 ** len(str(abs(most))), lambda place: f"{place / 10**decimals:.{decimals}f}")


def _of_days(values: list[Any], text: str) -> _Line:
    places = dict(_days(values))
    years = (date(int(year) + more, 1, 1) for year in re.findall(r"\b(?:19|20)\d\d\b", text) for more in (0, 1))
    named = {day.toordinal() for day in (*years, *(day for day, _, _ in dates_in(text)))}
    span = [*places.values(), date(1940, 1, 1).toordinal(), date(2005, 1, 1).toordinal()]
    high = min(max(span) + 400, date.max.toordinal() + 1)
    return _Line(places, named, min(span) - 1, high, lambda place: date.fromordinal(place).isoformat())


def _days(values: list[Any]) -> Iterator[tuple[str, int]]:
    for value in values:
        with suppress(ValueError):  # A blank, or a cell that has been edited into words.
            yield value, date.fromisoformat(str(value)[:10]).toordinal()
