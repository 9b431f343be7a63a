"""Tell the header from the titles above it and the records below. In doubt it is the first row, which loses nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...regexes import lazy
from ..amounts import CURRENCY
from ..kinds import NUMBERS, ORDERS, fitting, is_blank
from .table import Row

_MOST_TITLES = 30
_LOOKED_BELOW = 20
_VALUES = ("number", "year", "date", "address")
_UNIT = lazy(
    rf"{CURRENCY}|%|[kcm]?m[²³]?|[km]?g|t|lbs?|m?l|m?s|sec|min|h|hrs|hours|days|years|pcs|units|°[cf]|kwh?|[kmg]b"
    r"|[(\[]\D{1,12}[)\]]",
    re.IGNORECASE,
)
_STAMP = lazy(r"(?:exported|generated|printed) (?:by|on|at)", re.IGNORECASE)
_RULE = lazy(r"[-=:+ ]{3,}")


class FilledRow(NamedTuple):
    """A row that is not empty, its cells without their padding."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def columns(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def lines_of(rows: Sequence[Row]) -> list[FilledRow]:
    lines = (FilledRow(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1))
    return [line for line in lines if line.filled]


def header_among(lines: list[FilledRow]) -> int:
    """The position of the header."""
    header = 0
    for position in range(1, min(len(lines) - 1, _MOST_TITLES + 1)):
        above, line, below = lines[:position], lines[position], lines[position + 1 :]
        if not _could_be_title(above[-1], lines[position:]) or _is_a_table(above[header:]):
            break
        if _could_be_header(line, above, below) and _signs_of_header(line, above, above[header:], below) >= 2:
            header = position
    return header


def value_in(line: FilledRow, below: list[FilledRow]) -> str | None:
    """A cell that is of one sort with those under it, and so shows that its row is a record."""
    numbers = [int(cell) for cell in line.cells if cell.isdecimal() and len(cell) < 5]
    counting = len(numbers) > 2 and all(after == before + 1 for before, after in pairwise(numbers))
    for column, cell in enumerate(line.cells):
        sort = sort_of(cell)
        if sort and sort == _sort_under(column, below) and not (counting and cell.isdecimal()):
            return cell
    return None


def belongs_to_header(line: FilledRow, below: list[FilledRow]) -> bool:
    """Whether a row right under the header only underlines it, or gives the units of its numbers."""
    if all(map(_RULE.fullmatch, line.filled)) and len(line.filled) > 1:
        return True
    units = {column: cell for column, cell in enumerate(line.cells) if not is_blank(cell)}
    return bool(units) and all(
        _UNIT.fullmatch(cell) and _sort_under(column, below) in _VALUES for column, cell in units.items()
    )


def _could_be_title(line: FilledRow, below: list[FilledRow]) -> bool:
    filled = len(line.filled)
    widest = max(len(other.filled) for other in below)
    narrow = filled <= max(2, widest / 2) or len(line.cells) < widest
    values_apart = _has_values(line) and below[0].number > line.number + 1  # As in "Period, 2026-01-01, 2026-03-31".
    return narrow or values_apart or _is_remark(line)


def _has_values(line: FilledRow) -> bool:
    return any(sort_of(cell) in _VALUES for cell in line.cells)


def _is_remark(line: FilledRow) -> bool:
    """A comment, a code fence, or a label with its value, such as "Owner:, Finance"."""
    first, *rest = line.filled
    if not rest:
        return first.startswith(("# ", "```")) or first.endswith(":")
    return (first.endswith(":") and not rest[0].endswith(":")) or (len(rest) == 1 and bool(_STAMP.fullmatch(first)))


def _is_a_table(lines: list[FilledRow]) -> bool:
    """Rather than a few lines such as "Exported by, Finance" and "Date, 2026-03-04"."""
    records = lines[1:]
    if len(records) < 3:
        return False
    columns = ({sort_of(cell) for cell in cells} for cells in zip(*(line.cells for line in records), strict=False))
    return any(len(sorts) == 1 and None not in sorts for sorts in columns)


def _could_be_header(line: FilledRow, above: list[FilledRow], below: list[FilledRow]) -> bool:
    repeated = any([*map(str.casefold, other.filled)] == [*map(str.casefold, line.filled)] for other in above)
    narrower = len(line.filled) < max((len(other.filled) for other in above if not _is_remark(other)), default=0)
    # In a list of one column, a value with a comma in it stands alone.
    alone = len(line.cells) > 1 and sum(len(other.cells) > 1 for other in below) <= len(below) / 2
    return not (repeated or narrower or alone or any(map(is_blank, line.filled)) or value_in(line, below))


def _signs_of_header(
    line: FilledRow, above: list[FilledRow], displaced: list[FilledRow], below: list[FilledRow]
) -> int:
    """`displaced` is what is taken for the header so far, and the rows from there down to this one."""
    wider = all(len(line.filled) > len(other.filled) for other in above)
    after_remarks = all(map(_is_remark, displaced))
    if not wider and not after_remarks and any(map(_has_values, displaced[1:])):
        return 0  # There are records above it.
    after_gap = line.number > above[-1].number + 1
    after_title = after_remarks or _is_title_of(displaced[0], line)
    return wider + after_gap + after_title + _names_values(line, displaced[0], below)


def _is_title_of(rival: FilledRow, line: FilledRow) -> bool:
    """Over two columns, one cell may as well be a header that leaves the other unnamed."""
    if len(rival.filled) > 1 or len(line.filled) == 1:
        return False
    return len(line.filled) > 2 or (" " in rival.filled[0] and rival.columns[0] == line.columns[0])


def _names_values(line: FilledRow, rival: FilledRow, below: list[FilledRow]) -> bool:
    """Whether it has words where the rows below have numbers, dates or addresses."""
    named = {column for column in line.columns if _sort_under(column, below) in _VALUES}
    # Under a header with a hole in it, one such word is more likely an odd value in the first record.
    has_hole = len(rival.filled) > 1 and rival.columns[:2] != line.columns[:2]
    return len(named) > 1 or bool(named - set(rival.columns) if has_hole else named)


@lru_cache(maxsize=4096)
def sort_of(cell: str) -> str | None:
    """One of `_VALUES`, the shape of a code such as T-104, or None for words."""
    if len(cell) > 80 or is_blank(cell):
        return None
    if re.fullmatch(r"[^\s@]+@[^\s@]+\.\w+", cell):
        return "address"
    if not re.search(r"\d", cell):
        return None
    if re.fullmatch(r"(?:19|20)\d\d", cell):
        return "year"
    if cell.isdecimal() or fitting(NUMBERS, [cell]):
        return "number"
    return "date" if fitting(ORDERS, [cell]) else re.sub(r"\d+", "0", cell)


def _sort_under(column: int, below: list[FilledRow]) -> str | None:
    """What most of the next cells in a column are."""
    cells = [line.cells[column] for line in below if column < len(line.cells) and line.cells[column]]
    sorts = [sort_of(cell) for cell in cells[:_LOOKED_BELOW] if not is_blank(cell)]
    return next((sort for sort in set(sorts) if sorts.count(sort) * 2 > len(sorts)), None)
