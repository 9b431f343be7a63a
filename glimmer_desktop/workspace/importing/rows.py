"""Find the table in the rows of a sheet or a delimited file. Whatever is left out, but for empty rows, gets a note."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ...errors import BadInputError
from ...regexes import lazy
from .header import FilledRow, belongs_to_header, header_among, lines_of, value_in
from .table import BATCH, MAX_ROWS, Batch, Row, SourceTable, field_names, shown, too_many_rows

SAMPLE = 200
_MOST_FOOTERS = 10
_FOOTER = lazy(
    r"```|# |©|\(?\d[\d,]* (?:rows?|records?|results?)\b|(?:sources?|notes?|rows|records|total \w+): |page \d"
    r"|(?:report )?(?:generated|exported|printed|downloaded)(?::| (?:on|at|by|from|with|\d))"
    r"|[-*= ]*end of (?:report|file|data|export|list)|copyright|confidential",
    re.IGNORECASE,
)


def from_rows(table: SourceTable, rows: Iterable[Row]) -> SourceTable:
    """Give the table its fields and batches. `rows` is all that the sheet or file holds, empty rows too."""
    rest = iter(rows)
    sample = sample_of(rest)
    if not (lines := lines_of(sample)):
        raise BadInputError(f"{table.path}: it is empty.")
    start = header_among(lines)
    titles, header, below = lines[:start], lines[start], lines[start + 1 :]
    if value := value_in(header, below):
        raise table.refusal(
            header.number, f"{shown(value)} is a value, not a column's name. Add a row of names at the top."
        )
    if "\0" in "".join(header.cells):
        raise table.refusal(header.number, "a name has a NUL character in it. Save the file again as UTF-8 text.")
    if titles:
        table.note_left_out("above the header", *titles[0], others=len(titles) - 1)
    columns = _columns_in_use(table, header, below)
    table.fields = field_names([header.cells[column] for column in columns], table.path)
    skipped = header.number
    if below and belongs_to_header(below[0], below[1:]):
        table.note_left_out("under the header", *below[0])
        skipped = below[0].number
    usual_width = Counter(len(line.cells) for line in [*below, header]).most_common(1)[0][0]
    body = _Body(table, header, columns, usual_width)
    table.batches = body.batches(chain(sample[skipped:], rest), skipped + 1)
    return table


def sample_of(rows: Iterator[Row]) -> list[Row]:
    """The first rows, however many empty ones are among them."""
    sample: list[Row] = []
    filled = 0
    for row in rows:
        is_filled = any(map(str.strip, row))
        sample.append(row if is_filled else ())
        filled += is_filled
        if filled == SAMPLE:
            break
    return sample


def _columns_in_use(table: SourceTable, header: FilledRow, below: list[FilledRow]) -> list[int]:
    """A column with no name and nothing in it is a margin."""
    used = {column for line in (header, *below) for column in line.columns}
    columns = sorted(column for column in used if column < len(header.cells))
    if unnamed := [position for position, column in enumerate(columns, 1) if not header.cells[column]]:
        table.notes.append(f"The header ({table.place(header.number)}) has no name for column {unnamed[0]}.")
    return columns


class _Body:
    """The rows under a header."""

    def __init__(self, table: SourceTable, header: FilledRow, columns: list[int], usual_width: int) -> None:
        self._table, self._columns, self._usual_width = table, columns, usual_width
        self._names = [_as_name(header.cells[column]) for column in columns]
        self._repeats: list[int] = []
        # How many cells a row has, by its number, if that is neither what the header has nor what most rows have.
        self._uneven: dict[int, int] = {}
        self._uneven_forgotten = 0
        self._header_width = len(header.cells)

    def batches(self, rest: Iterator[Row], first: int) -> Iterator[Batch]:
        rows: list[Row] = []
        numbers: list[int] = []
        count = 0
        while chunk := list(islice(rest, BATCH)):
            batch = self._records_in(chunk, range(first, first + len(chunk)))
            first, count = first + len(chunk), count + len(batch.rows)
            if count > MAX_ROWS:
                raise too_many_rows(self._table.path)
            rows += batch.rows
            numbers += batch.numbers
            # The latest rows wait until it is known whether they are the last.
            if len(rows) > BATCH:
                yield Batch(rows[:-_MOST_FOOTERS], numbers[:-_MOST_FOOTERS])
                del rows[:-_MOST_FOOTERS], numbers[:-_MOST_FOOTERS]
                # Of the uneven rows that have gone, the note needs only the first and their count.
                for number in [number for number in self._uneven if number < numbers[0]][1:]:
                    del self._uneven[number]
                    self._uneven_forgotten += 1
        self._drop_footers(rows, numbers)
        self._note_oddities()
        yield Batch(rows, numbers)

    def _records_in(self, chunk: list[Row], numbers: range) -> Batch:
        """Nearly every chunk is regular, so each step first looks for trouble without a loop in Python."""
        columns = self._even_columns(chunk) or _columns_of(list(map(self._fitted, chunk, numbers)))
        rows: list[Row] = list(zip(*columns, strict=True))
        if all(map(any, rows)) and self._names[0] not in "\n".join(columns[0]).casefold():
            return Batch(rows, numbers)
        kept = [at for at, row in enumerate(rows) if any(row) and not self._repeats_header(row, numbers[at])]
        return Batch([rows[at] for at in kept], [numbers[at] for at in kept])

    def _even_columns(self, chunk: list[Row]) -> list[list[str]] | None:
        """A column for each field, if all rows have a usual width and nothing in the margins."""
        width = len(chunk[0])
        if set(map(len, chunk)) != {width} or width not in (self._usual_width, self._header_width):
            return None
        every = dict(enumerate(_columns_of(chunk)))
        columns = [every.pop(column, [""] * len(chunk)) for column in self._columns]
        return None if any(map(any, every.values())) else columns

    def _fitted(self, row: Row, number: int) -> Row:
        """With a cell for each field, and no other."""
        cells = [row[column] if column < len(row) else "" for column in self._columns]
        text = "".join(row)
        if len(text) != len("".join(cells)):
            outside = (cell.strip() for column, cell in enumerate(row) if column not in self._columns)
            if stray := next(filter(None, outside), None):
                raise self._table.refusal(
                    number,
                    f"{shown(stray)} stands in a column that the header lacks. Name that column, put quotes around "
                    "a value that holds the separator, or delete any lines above the header.",
                )
        if len(row) not in (self._usual_width, self._header_width) and text.strip():
            self._uneven[number] = len(row)
        return cells

    def _repeats_header(self, row: Row, number: int) -> bool:
        """As where exports have been joined end to end."""
        alike = all(_as_name(cell) == name for cell, name in zip(row, self._names, strict=True))
        # In one column alone, a value may well be its name in another case.
        if repeats := alike and (len(row) > 1 or row[0] == self._table.fields[0]):
            self._repeats.append(number)
        return repeats

    def _drop_footers(self, rows: list[Row], numbers: list[int]) -> None:
        """A last row with one cell may be a record. A footer both stands apart and reads like one."""
        if len(self._columns) == 1:
            return
        start = len(rows)
        while start > 1 and sum(map(bool, rows[start - 1])) == 1:
            start -= 1
        apart = [
            at for at in range(start, len(rows)) if numbers[at] > numbers[at - 1] + 1 or numbers[at] in self._uneven
        ]
        for at in reversed(range(apart[0], len(rows)) if apart else ()):
            if _FOOTER.match("".join(rows[at])):
                self._uneven.pop(numbers[at], None)
                self._table.note_left_out("at the end", numbers.pop(at), rows.pop(at))
            elif at == apart[0] and numbers[at] not in self._uneven:
                self._table.notes.append(
                    f"Kept as a record, though it stands apart: {self._table.place(numbers[at])}, {shown(*rows[at])}. "
                    "If it is none, delete it from the file."
                )

    def _note_oddities(self) -> None:
        table = self._table
        if self._repeats:
            table.note_left_out("as a repeat of the header", self._repeats[0], table.fields, len(self._repeats) - 1)
        if self._uneven:
            number, width = next(iter(self._uneven.items()))
            others = len(self._uneven) + self._uneven_forgotten - 1
            more = f", and {others:,} more are uneven" if others else ""
            table.notes.append(
                f"The header has {self._header_width} cells but {table.place(number)} has {width}{more}. If a value "
                "there holds a separator or a line break, put quotes around it."
            )


def _columns_of(rows: list[Row]) -> list[list[str]]:
    """Of rows that are all as wide, without padding."""
    cells, width = list(map(str.strip, chain.from_iterable(rows))), len(rows[0])
    return [cells[column::width] for column in range(width)]


def _as_name(cell: str) -> str:
    # Each of the joined exports may bring its own byte order mark, which also hides the quote after it.
    return cell.strip('\ufeff"').casefold()
