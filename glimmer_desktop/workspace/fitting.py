"""Check a value before it is written, and spell it so that its column reads it back as it was meant."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from ..regexes import lazy
from ..wording import cut_after
from .collection import Collection, cell_text
from .kinds import (
    AS_NUMBER,
    COMMA,
    COMMA_MEASURE,
    DATES,
    DURATIONS,
    MEASURE,
    MEASURES,
    NUMBERS,
    POINT,
    QUANTITIES,
    TIMES,
    number_in,
    reading,
    units_in,
)
from .store import Workspace, WorkspaceError

_MOST_EXAMPLES = 50
_LONGEST_SHOWN = 40
_FIGURES = lazy(r"(?:(?<![^\W\d])[.,])?\d(?:[.,'’ \xa0\u202f]?\d)*")
_SIGNS = lazy(r"[-+−–] ?|[()]")
_NO_FIGURES = str.maketrans("", "", "0123456789.,+-−' \xa0")
# Each kind that has a decimal comma, and its twin with a point.
_WITH_POINT = {COMMA: POINT, COMMA_MEASURE: MEASURE}
_LIKE = {"date": "2026-03-31", "time": "14:30", "duration": "1:30:00"}


class MisfitError(WorkspaceError):
    """A value that is not of its column's kind."""


def fitted(collection: Collection, field: str, value: Any, examples: Sequence[str] = ()) -> Any:
    """The value as its column should store it. Raises `WorkspaceError` if it is not of the column's kind.

    With the column's `examples_of`, a number also gets their currency or unit, and another one is refused.
    """
    kind = collection.kinds.get(field, "")
    if value is None or kind not in QUANTITIES:
        return value
    if isinstance(value, str) and not value.strip():
        return ""
    if kind in (*NUMBERS, *MEASURES):
        return _fitted_number(kind, field, value, examples)
    # Not even a duration may be a bare number: 90 may be seconds or minutes.
    if not isinstance(value, str) or reading(kind, value) is None:
        noun = noun_for(kind)
        raise MisfitError(f"{field} holds {noun}s, and {shown(value)} is not one. Write it as {_LIKE[noun]}.")
    return value.strip()


def examples_of(workspace: Workspace, collection: Collection, field: str) -> list[str]:
    """The first cells of a column of numbers, which show how it is spelt."""
    kind = collection.kinds.get(field, "")
    if kind not in AS_NUMBER:
        return []
    column = collection.column(field)
    query = f"SELECT {column} FROM {collection.table} WHERE number_in(?, {column}) IS NOT NULL LIMIT {_MOST_EXAMPLES}"
    return [cell_text(cell) for (cell,) in workspace.database.execute(query, (kind,))]


def units_of(kind: str, cells: Iterable[str]) -> set[str]:
    """The currencies and other units that these cells of a column are written with."""
    if kind in MEASURES:
        return {cell.translate(_NO_FIGURES).lower() for cell in cells} - {""}
    return units_in(cells) if kind in NUMBERS else set()


def noun_for(kind: str) -> str:
    """What a message calls one value of a kind of quantity."""
    nouns = ((DATES, "date"), (TIMES, "time"), (DURATIONS, "duration"))
    return next((noun for kinds, noun in nouns if kind in kinds), "number")


def shown(value: Any) -> str:
    """A value in quotes, cut short enough for a message."""
    text = " ".join(cell_text(value).split())
    return f"“{cut_after(text, _LONGEST_SHOWN)}”"


class NumberSpelling:
    """How one column writes its numbers: with which marks and unit, and with at least how many decimals."""

    def __init__(self, kind: str, examples: Sequence[str]) -> None:
        self._kind, self._mark = kind, "," if kind in _WITH_POINT else "."
        self.units = units_of(kind, examples)
        self._before = self._after = ""
        self._decimals = 0
        grouping = "." if self._mark == "," else ","
        self._grouping = grouping if any(re.search(rf"\d[{grouping}]\d{{3}}", cell) for cell in examples) else ""
        example = next((cell for cell in examples if units_of(kind, [cell])), "")
        if figures := _FIGURES.search(example):
            self._before = _SIGNS.sub("", example[: figures.start()])
            self._after = _SIGNS.sub("", example[figures.end() :]).rstrip()
            self._decimals = len(figures[0].partition(self._mark)[2])

    def spelt(self, number: float) -> Any:
        """The cell for a number: text for a duration, a unit or a decimal comma, and else the number itself."""
        if not self.units and self._mark == "." and self._kind not in DURATIONS:
            return number
        whole, _, fraction = f"{abs(Decimal(str(number))):f}".partition(".")
        if self._kind in DURATIONS:
            whole = f"{int(whole) // 3600}:{int(whole) // 60 % 60:02}:{int(whole) % 60:02}"
        elif self.units:
            whole = f"{int(whole):,}".replace(",", self._grouping)
        fraction = fraction.rstrip("0").ljust(self._decimals, "0")
        figures = f"{whole}{self._mark}{fraction}" if fraction else whole
        text = f"{'-' if number < 0 else ''}{self._before}{figures}{self._after}"
        return text if number_in(self._kind, text) == number else number


def _fitted_number(kind: str, field: str, value: Any, examples: Sequence[str]) -> Any:
    spelling, is_text = NumberSpelling(kind, examples), isinstance(value, str)
    number = number_in(kind, value)
    with_point = number_in(_WITH_POINT[kind], value) if kind in _WITH_POINT and is_text and "." in value else None
    if number is None:
        number = with_point
    if number is None or abs(number) >= 2**63 or not math.isfinite(number):
        raise MisfitError(f"{field} holds numbers, and {shown(value)} is not one. Write a number, such as 12.5.")
    if with_point not in (None, number):
        fraction = value.strip().replace(".", ",")
        raise WorkspaceError(f"{field} has decimal commas. Write {number} or {fraction}, whichever you mean.")
    units = units_of(kind, [value]) if is_text else set()
    if examples and units - spelling.units and (spelling.units or "%" in units or kind in MEASURES):
        held = " or ".join(sorted(spelling.units)) or "plain numbers"
        raise WorkspaceError(f"{field} is in {held}, and {shown(value)} is not. Convert it first.")
    if len(spelling.units) > 1 and not units:
        raise WorkspaceError(f"{field} mixes {', '.join(sorted(spelling.units))}. Write the unit too.")
    if "%" in spelling.units and not units and _may_be_a_share(kind, number, examples):
        raise WorkspaceError(f"{field} holds percentages. Write {number * 100:g}% or {number:g}%, whichever you mean.")
    if not is_text or (not units and (spelling.units or with_point is not None)):
        return spelling.spelt(number)
    return value.strip() if with_point is None else NumberSpelling(kind, [value]).spelt(number)


def _may_be_a_share(kind: str, number: float, examples: Sequence[str]) -> bool:
    """Whether a number is more likely 0.05 for 5% than a small percentage, as the column has none of those."""
    return 0 < abs(number) < 1 and not any(0 < abs(number_in(kind, cell) or 0) < 1 for cell in examples)
