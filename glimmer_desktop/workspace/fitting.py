"""Check a value before it is written, and spell it so that its column reads it back as it was meant."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from ..regexes import lazy
from .kinds import COMMA, DATES, NUMBERS, POINT, number_in, reading, units_in
from .store import Collection, Workspace, WorkspaceError, cell_text

_MOST_EXAMPLES = 50
_LONGEST_SHOWN = 40
_FIGURES = lazy(r"[.,]?\d(?:[.,'’ \xa0\u202f]?\d)*")
_SIGNS = lazy(r"[-+−–] ?|[()]")
_ISO_DAY = lazy(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?")


class MisfitError(WorkspaceError):
    """A value that is not of its column's kind."""


def fitted(collection: Collection, field: str, value: Any, examples: Sequence[str] = ()) -> Any:
    """The value as its column should store it. Raises `WorkspaceError` if it is not of the column's kind.

    With the column's `examples_of`, a number also gets their currency or per cent sign, and another one is refused.
    """
    kind = collection.kinds.get(field, "")
    if value is None or kind not in (*NUMBERS, *DATES):
        return value
    if isinstance(value, str) and not value.strip():
        return ""
    if kind in NUMBERS:
        return _fitted_number(kind, field, value, examples)
    read = reading(kind, f"{value} ") if isinstance(value, str) else None
    if not read or not _ISO_DAY.fullmatch(read):
        raise MisfitError(f"{field} holds dates, and {shown(value)} is not one. Write it as 2026-03-31.")
    return value.strip()


def examples_of(workspace: Workspace, collection: Collection, field: str) -> list[str]:
    """The first cells of a column of numbers, which show how it is spelt."""
    kind = collection.kinds.get(field, "")
    if kind not in NUMBERS:
        return []
    column = collection.column(field)
    query = f"SELECT {column} FROM {collection.table} WHERE number_in(?, {column}) IS NOT NULL LIMIT {_MOST_EXAMPLES}"
    return [cell_text(cell) for (cell,) in workspace.database.execute(query, (kind,))]


def shown(value: Any) -> str:
    """A value in quotes, cut short enough for a message."""
    text = " ".join(cell_text(value).split())
    return f"“{text[:_LONGEST_SHOWN]}…”" if len(text) > _LONGEST_SHOWN else f"“{text}”"


class NumberSpelling:
    """How one column writes its numbers: with which decimal mark and unit, and with at least how many decimals."""

    def __init__(self, kind: str, examples: Sequence[str]) -> None:
        self._kind = kind
        self.units = units_in(examples)
        self._before = self._after = ""
        self._decimals = 0
        example = next((cell for cell in examples if units_in([cell])), "")
        if figures := _FIGURES.search(example):
            self._before = _SIGNS.sub("", example[: figures.start()])
            self._after = _SIGNS.sub("", example[figures.end() :]).rstrip()
            self._decimals = len(figures[0].partition("," if kind == COMMA else ".")[2])

    def spelt(self, number: float) -> Any:
        """The cell for a number: text if the column has a unit or a decimal comma, and else the number itself."""
        if not self.units and self._kind != COMMA:
            return number
        whole, _, fraction = f"{abs(Decimal(str(number))):f}".partition(".")
        fraction = fraction.rstrip("0").ljust(self._decimals, "0")
        figures = f"{whole}{',' if self._kind == COMMA else '.'}{fraction}" if fraction else whole
        text = f"{'-' if number < 0 else ''}{self._before}{figures}{self._after}"
        return text if number_in(self._kind, text) == number else number


def _fitted_number(kind: str, field: str, value: Any, examples: Sequence[str]) -> Any:
    spelling = NumberSpelling(kind, examples)
    number = number_in(kind, value) if type(value) in (str, int, float) else None
    if number is None or not math.isfinite(number) or abs(number) >= 2**63:
        like = "12,5" if kind == COMMA else "12.5"
        raise MisfitError(f"{field} holds numbers, and {shown(value)} is not one. Write a number, such as {like}.")
    units = units_in([value]) if isinstance(value, str) else set()
    if examples and units - spelling.units and (spelling.units or "%" in units):
        held = " or ".join(sorted(spelling.units)) or "plain numbers"
        raise WorkspaceError(
            f"{field} is in {held}, such as {shown(examples[0])}, and {shown(value)} is not. Convert it first."
        )
    if "%" in spelling.units and not units and _may_be_a_share(kind, number, examples):
        raise WorkspaceError(f"{field} holds percentages. Write {number * 100:g}% or {number:g}%, whichever you mean.")
    if not isinstance(value, str):
        return spelling.spelt(number)
    text = value.strip()
    with_point = number_in(POINT, text) if kind == COMMA and "." in text else None
    if with_point not in (None, number):
        fraction = text.replace(".", ",")
        raise WorkspaceError(f"{field} has decimal commas. Write {number} or {fraction}, whichever you mean.")
    if with_point is not None or (spelling.units and not units):
        return text.replace(",", "").replace(".", ",") if units else spelling.spelt(number)
    return text


def _may_be_a_share(kind: str, number: float, examples: Sequence[str]) -> bool:
    """Whether a number is more likely 0.05 for 5% than a small percentage, as the column has none of those."""
    return 0 < abs(number) < 1 and not any(0 < abs(number_in(kind, cell) or 0) < 1 for cell in examples)
