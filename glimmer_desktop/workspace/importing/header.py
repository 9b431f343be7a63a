"""Tell the header from the titles above it and the records below. In doubt it is the first row, which loses nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from ...regexes import lazy
from ..amounts import CURRENCY
from ..kinds import NUMBERS, ORDERS, fitting, is_blank
from .choices import Choices
from .table import Row, SourceTable, shown

_MOST_TITLES = 30
_LOOKED_BELOW = 20
_MOST_HEADER_ROWS = 3
_LONGEST_ODD_WORD = 15
# A date may name a column of numbers.
_DATED = {"date", "number"}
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


class Header(NamedTuple):
    """The rows that name the columns, and those under them that are neither names nor records."""

    rows: list[FilledRow]
    under: list[FilledRow] = []

    def names(self, width: int) -> list[str]:
        """A name for each column. A name in an upper row also stands over the columns to its right that have none."""
        grid = [[*line.cells, *[""] * (width - len(line.cells))] for line in self.rows]
        for upper, lower in reversed(list(pairwise(grid))):
            for column in range(1, width):
                if not upper[column] and lower[column] and lower[column - 1]:
                    upper[column] = upper[column - 1]
        return [" ".join(dict.fromkeys(filter(None, cells))) for cells in zip(*grid, strict=True)] or [""] * width


def header_of(table: SourceTable, lines: list[FilledRow]) -> Header:
    """The header that the rows show, with a note on whatever is a guess. It has no rows if there is none."""
    start = header_among(lines)
    line, below = lines[start], lines[start + 1 :]
    first = f"{table.place(line.number)}, {shown(*line.cells)}"
    words_over_values, is_person = _words_over_values(line, below), table.guidance.is_person
    names_codes = any(_sort_under(column, below) and not sort_of(line.cells[column]) for column in line.columns)
    people = [line.cells[at] for at in line.columns if at not in words_over_values and is_person(line.cells[at])]
    if (value := _value_in(line, below) or next(iter(people), None)) and words_over_values:
        answers = {"It is a record": Choices(header_rows=()), "It is the header": Choices(header_rows=(line.number,))}
        question = f"Is its row the header or a record? Say which (--header-row {line.number} or --header-row 0)."
        raise table.question(
            line.number, f"{shown(value)} looks like a value, not a column's name. {question}", answers
        )
    if value or (not words_over_values and not names_codes and _has_recurring_value(line, below)):
        table.notes.append(
            f"There is no header: {first}, looks like a record. If it is not, say so (--header-row {line.number})."
        )
        return Header([], lines[:start])
    under = list(takewhile(lambda row: _belongs_to_header(row, line, below), below[:_MOST_HEADER_ROWS]))
    if under and _has_gaps(line) and set(under[0].columns) - set(line.columns) and not _is_rule(under[0]):
        header = Header([line, under[0]], under[1:])
    elif start and _is_grouped_by(lines[start - 1], line):
        header = Header([lines[start - 1], line], under)
    else:
        header = Header([line], under)
    if len(header.rows) > 1:
        table.notes.append(f"The header is {table.place(header.rows[0].number)} and the row under it.")
    elif not words_over_values and not names_codes:
        table.notes.append(f"The header is taken to be {first}. If that is a record, say so (--header-row 0).")
    return header


def lines_of(rows: Sequence[Row]) -> list[FilledRow]:
    lines = (FilledRow(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1))
    return [line for line in lines if line.filled]


def header_among(lines: list[FilledRow]) -> int:
    """The position of the first row that is no title."""
    header = 0
    for position in range(1, min(len(lines) - 1, _MOST_TITLES + 1)):
        above, line, below = lines[:position], lines[position], lines[position + 1 :]
        if not _could_be_title(above[-1], lines[position:]) or _is_a_table(above[header:]):
            break
        if _could_be_header(line, above, below) and _signs_of_header(line, above, above[header:], below) >= 2:
            header = position
    starts = (at for at in range(header + 1, min(len(lines) - 1, _MOST_TITLES + 1)) if _begins_table(lines, at))
    return next(starts, header)


def _begins_table(lines: list[FilledRow], position: int) -> bool:
    """Whether a row after a gap names values that the block above has no columns for, as after a bank's summary."""
    above, line, below = lines[:position], lines[position], lines[position + 1 :]
    if line.number == above[-1].number + 1 or _has_values(line):
        return False
    named = _words_over_values(line, below)
    widest = max(len(other.filled) for other in above)
    if len(line.filled) > widest:
        return bool(named)
    is_new = not any(_sort_under(column, above) in _VALUES for column in named)
    return len(line.filled) == widest and len(above) > 1 and len(set(named.values())) > 1 and is_new


def _value_in(line: FilledRow, below: list[FilledRow]) -> str | None:
    """A cell that is of one sort with those under it, and so shows that its row is a record."""
    numbers = [int(cell) for cell in line.cells if cell.isdecimal() and len(cell) < 5]
    counting = len(numbers) > 2 and all(after == before + 1 for before, after in pairwise(numbers))
    for column, cell in enumerate(line.cells):
        sort = sort_of(cell)
        if sort and sort == _sort_under(column, below) and not (counting and cell.isdecimal()):
            return cell
    return None


def _words_over_values(line: FilledRow, below: list[FilledRow]) -> dict[int, str]:
    """By column, the cells that have numbers, dates or addresses under them and are of another sort."""
    cells = {column: line.cells[column] for column in line.columns if not is_blank(line.cells[column])}
    sorts = {column: _sort_under(column, below) for column in cells}
    return {
        column: cell
        for column, cell in cells.items()
        if sorts[column] in _VALUES and (sort_of(cell) not in _VALUES or {sort_of(cell), sorts[column]} == _DATED)
    }


def _has_recurring_value(line: FilledRow, below: list[FilledRow]) -> bool:
    """Whether a cell comes again in its column, as a value may and a name does not."""
    others = [other for other in below if not _is_repeat(other, line)]
    return len(line.filled) > 1 and any(
        cell and cell == other.cells[column]
        for other in others
        if len(other.cells) == len(line.cells)
        for column, cell in enumerate(line.cells)
    )


def _is_repeat(line: FilledRow, header: FilledRow) -> bool:
    same = sum(a.casefold() == b.casefold() for a, b in zip(line.filled, header.filled, strict=False))
    return same > 1 and same >= len(header.filled) - 1


def _belongs_to_header(line: FilledRow, header: FilledRow, below: list[FilledRow]) -> bool:
    """Whether a row near the header underlines it, gives its units, or has only further names for its columns."""
    records = [other for other in below if other.number > line.number and _has_values(other)]
    if _is_rule(line):
        return True
    if not records or _has_values(line) or _is_repeat(line, header):
        return False
    named = _words_over_values(line, records)
    if any(
        cell == other.cells[column] for other in records for column, cell in named.items() if column < len(other.cells)
    ):
        return False
    only_those = len(named) == sum(not is_blank(cell) for cell in line.cells)
    if named and only_those and all(map(_UNIT.fullmatch, named.values())):
        return True
    # A survey leaves the id's column empty in its second row.
    is_survey = _has_gaps(header) or any(name.endswith("?") for name in header.cells)
    if is_survey and not line.cells[0] and (named or _sort_under(0, records) in _VALUES):
        return True
    # A record may say "pending" and "soon", but a survey's headings are many and long.
    is_wordy = len(named) > 2 and max(map(len, named.values())) > _LONGEST_ODD_WORD
    return len(set(named.values())) > 1 and (only_those or _has_gaps(header) or is_wordy)


def _is_rule(line: FilledRow) -> bool:
    return len(line.filled) > 1 and all(map(_RULE.fullmatch, line.filled))


def _has_gaps(line: FilledRow) -> bool:
    return len(line.filled) > 1 and len(line.filled) < len(line.cells)


def _is_grouped_by(upper: FilledRow, line: FilledRow) -> bool:
    """Whether a header needs the row above it, as where Units stands under both Q1 and Q2."""
    is_incomplete = len(set(line.filled)) < len(line.filled) or bool(set(upper.columns) - set(line.columns))
    return upper.number + 1 == line.number and _has_gaps(upper) and not _is_remark(upper) and is_incomplete


def _could_be_title(line: FilledRow, below: list[FilledRow]) -> bool:
    filled = len(line.filled)
    widest = max(len(other.filled) for other in below)
    narrow = filled <= max(2, widest / 2) or len(line.cells) < widest
    values_apart = _has_values(line) and below[0].number > line.number + 1  # As in "Period, 2026-01-01, 2026-03-31".
    return narrow or values_apart or _is_remark(line)


def _has_values(line: FilledRow) -> bool:
    return any(sort_of(cell) in _VALUES for cell in line.cells)


def _is_remark(line: FilledRow) -> bool:
    """Whether a row is a comment, a code fence, or a label with its value, such as "Owner:, Finance"."""
    first, *rest = line.filled
    if not rest:
        return first.startswith(("# ", "```")) or first.endswith(":")
    return (first.endswith(":") and not rest[0].endswith(":")) or (len(rest) == 1 and bool(_STAMP.fullmatch(first)))


def _is_a_table(lines: list[FilledRow]) -> bool:
    """Whether the rows are a table, rather than lines such as "Exported by, Finance" and "Date, 2026-03-04"."""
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
    return not (repeated or narrower or alone or any(map(is_blank, line.filled)) or _value_in(line, below))


def _signs_of_header(
    line: FilledRow, above: list[FilledRow], displaced: list[FilledRow], below: list[FilledRow]
) -> int:
    """How many signs make a row the header, in place of `displaced`: the header so far and the rows after it."""
    wider = all(len(line.filled) > len(other.filled) for other in above)
    after_remarks = all(map(_is_remark, displaced))
    if not wider and not after_remarks and any(map(_has_values, displaced[1:])):
        return 0  # There are records above it.
    after_gap = line.number > above[-1].number + 1
    after_title = after_remarks or _is_title_of(displaced[0], line)
    return wider + after_gap + after_title + _names_values(line, displaced[0], below)


def _is_title_of(rival: FilledRow, line: FilledRow) -> bool:
    """Whether `rival` is a title. Over two columns, one cell may as well be a header with a name missing."""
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
