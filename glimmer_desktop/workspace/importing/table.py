"""A table on its way in, and finding it among the titles, gaps and totals around it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import BadInputError
from ..kinds import DATES, NUMBERS, fitting, is_blank
from ..store import MAX_FIELDS

MAX_ROWS = 2_000_000
BATCH = 4000
_SAMPLE = 200
_TOTAL = re.compile(r"\W*(?:grand |sub)?(?:totals?|sum|summe|gesamt)(?: ?\(.*\))?\W*", re.IGNORECASE)
Row = list[Any]


@dataclass
class Table:
    name: str
    path: Path
    fields: list[str]
    batches: Iterator[list[Row]]
    # Whether every cell is text. If not, cells are as the workspace stores them.
    all_text: bool = True
    # Whether 1,234 and 1.234 can each be read two ways, as where commas do not separate the fields.
    commas_ambiguous: bool = False
    notes: list[str] = field(default_factory=list)
    share_read: Callable[[], float] | None = None


def from_rows(name: str, path: Path, rows: Iterable[Row]) -> Table:
    """`rows` is all that a sheet or a delimited file holds."""
    rest = iter(rows)
    sample = list(islice(rest, _SAMPLE))
    start = _header_row(sample, path)
    header = sample[start]
    used = [n for n in range(max(map(len, sample))) if any(n < len(row) and row[n].strip() for row in sample[start:])]
    # A column with no name and nothing in it is a margin.
    columns = [n for n in used if n < len(header)]
    table = Table(name, path, field_names([header[n] for n in columns], path), iter(()))
    if skipped := [" ".join(filter(None, row)).strip() for row in sample[:start] if any(map(str.strip, row))]:
        table.notes.append(f"Left out above the header: {skipped[0][:80]}" + (" …" if len(skipped) > 1 else ""))
    table.batches = _body(table, chain(sample[start + 1 :], rest), header, columns, start + 2)
    return table


def field_names(header: Sequence[str], path: Path) -> list[str]:
    """SQL takes Name and name for one column, so they must differ by more than case."""
    if len(header) > MAX_FIELDS:
        raise BadInputError(f"{path}: it has {len(header):,} columns, and the limit is {MAX_FIELDS}.")
    names: dict[str, str] = {}
    for number, cell in enumerate(header, 1):
        name = base = " ".join(cell.replace("\0", "").split()) or f"column {number}"
        copy = 1
        while name.casefold() in names:
            name = f"{base} {(copy := copy + 1)}"
        names[name.casefold()] = name
    return list(names.values())


def _header_row(sample: list[Row], path: Path) -> int:
    filled = [[cell.strip() for cell in row if cell.strip()] for row in sample]
    if not any(filled):
        raise BadInputError(f"{path}: it is empty.")
    width = Counter(len(cells) for cells in filled if len(cells) > 1).most_common(1)
    if not width or (
        len([cells for cells in filled if cells]) > 4 * width[0][1] + 4
        and len(next(filter(None, filled))) == 1
        and width[0][1] < 2
    ):
        return next(number for number, cells in enumerate(filled) if cells)
    widest = max(len(cells) for cells in filled if len(cells) <= 2 * width[0][0] + 2 or not any(map(_is_data, cells)))
    for number, cells in enumerate(filled):
        labels = len(cells) > 1 and not cells[0].endswith(":") and not cells[0].startswith("# ")
        # A line such as "Exported by, Finance" is narrower than the row of names under it.
        below = next((row for row in filled[number + 1 :] if row), [])
        outdone = (
            len(below) > len(cells)
            and not any(map(_is_data, below))
            and (len(cells) < len(below) - 1 or not filled[number + 1])
        )
        if (
            labels
            and not outdone
            and (len(cells) == widest or (len(cells) * 2 > widest and not any(map(_is_data, cells))))
        ):
            data = [cell for cell in cells if _is_data(cell) and not re.fullmatch(r"(19|20)\d\d", cell)]
            if data and (
                len(data) * 2 >= len(cells) or data[0] == cells[0] or any(not cell.isdigit() for cell in data)
            ):
                raise BadInputError(
                    f"{path}, row {number + 1}: {data[0]!r} is a value, not a column's name. Add a header row."
                )
            return number
    raise BadInputError(f"{path}: no row in the first {_SAMPLE} names all the columns. Add a header row.")


def _is_data(cell: str) -> bool:
    return bool(re.fullmatch(r"\S+@\S+\.\w+|\d+", cell) or (not is_blank(cell) and fitting((*NUMBERS, *DATES), [cell])))


def _body(table: Table, rows: Iterator[Row], header: Row, columns: list[int], first: int) -> Iterator[list[Row]]:
    width, whole = len(header), columns == list(range(len(header)))
    margins = [n for n in range(width) if n not in columns]
    held: list[Row] = []  # The latest rows, until it is known whether they are the last.
    gap_at: int | None = None
    count = 0
    while batch := list(islice(rows, BATCH)):
        # Nearly every batch is regular, and that can be seen without a loop in Python.
        if (
            whole
            and set(map(len, batch)) == {width}
            and all(map(any, batch))
            and header not in batch
            and not batch[-1][0].isspace()
        ):
            held += batch
        else:
            for number, row in enumerate(batch, first):
                if not any(map(str.strip, row)):
                    gap_at = count + len(held)
                elif row != header:
                    row += [""] * (width - len(row))
                    if stray := next(
                        (cell for cell in (*row[width:], *(row[n] for n in margins)) if cell.strip()), None
                    ):
                        raise BadInputError(
                            f"{table.path}, row {number}: {stray[:40]!r} stands in a column that the header lacks. "
                            "Name that column, or put quotes around a value that holds the separator."
                        )
                    held.append([row[n] for n in columns])
        first += len(batch)
        if count + len(held) > MAX_ROWS + 10:
            raise BadInputError(f"{table.path}: it has more than the limit of {MAX_ROWS:,} rows.")
        if len(held) > BATCH:
            count += len(held) - 10
            yield held[:-10]
            held = held[-10:]
    while (
        held
        and count + len(held) > 1
        and _is_footer(held[-1], after_gap=gap_at is not None and count + len(held) - 10 < gap_at < count + len(held))
    ):
        table.notes.append(f"Left out at the end: {' '.join(filter(None, held.pop()))[:80]}")
    yield held


def _is_footer(row: Row, *, after_gap: bool) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    if _TOTAL.fullmatch(cells[0]):
        return len(cells) > 1 and all(map(_is_data, cells[1:])) and (len(cells) < len(row) or len(row) > 1)
    return (
        len(cells) == 1 < len(row)
        and " " in cells[0]
        and (after_gap or bool(re.match(r"[#(]|\d+ (rows|records)", cells[0])))
    )
