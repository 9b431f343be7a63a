"""Find the table in the rows of a sheet or a delimited file. Whatever is left out, but for empty rows, gets a note."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ...errors import BadInputError
from ...regexes import lazy
from .choices import TableError
from .header import FilledRow, Header, header_of, lines_of
from .kept import headless_shape, shape_of
from .table import BATCH, MAX_ROWS, Row, RowBatch, SourceTable, field_names, shown, too_many_rows

SAMPLE = 200
_SHOWN_FIRST = 30
_MOST_FOOTERS = 10
_LEAST_COUNTED = 20
_GROUPING = lazy(r"(?<=\d)[,.'\s](?=\d{3}\b)")
_FOOTER = lazy(
    r"```|# |©|\(?\d[\d,]* (?:rows?|records?|results?)\b|(?:sources?|notes?|rows|records|total(?: \w+)?): |page \d"
    r"|(?:report )?(?:generated|exported|printed|downloaded)(?::| (?:on|at|by|from|with|\d))"
    r"|[-*= ]*end of (?:report|file|data|export|list)|copyright|confidential",
    re.IGNORECASE,
)


def from_rows(table: SourceTable, rows: Iterable[Row]) -> SourceTable:
    """Give the table its fields and batches. `rows` is all that the sheet or file holds, empty rows too."""
    rest = iter(rows)
    sample = sample_of(rest, max(table.stated.header_rows or (0,)))
    if not (lines := lines_of(sample)):
        raise BadInputError(f"{table.path}: it is empty.")
    table.edges = {line.number: line.cells for line in lines[:_SHOWN_FIRST]}
    headless = headless_shape(table.path, table.part, max(len(line.cells) for line in lines))
    header_rows, unwanted = _with_kept_choices(table, lines, headless)
    if table.stated.leave_out or unwanted:
        rest = _without_unwanted(table, chain(sample, rest), unwanted)
        sample = list(islice(rest, len(sample)))
        lines = lines_of(sample)
    header = _header(table, lines, header_rows)
    table.header_rows = tuple(line.number for line in header.rows)
    skipped = max((line.number for line in (*header.rows, *header.under)), default=0)
    if not (below := [line for line in lines if line.number > skipped]):
        raise TableError(f"{table.path}: it has a header and no records.", table.origin)
    _note_rows_around(table, header, [line for line in lines if line.number <= skipped])
    width = max(len(line.cells) for line in header.rows or below)
    names = header.names(width)
    # A column with no name and nothing in it is a margin.
    columns = sorted({column for line in (*header.rows, *below) for column in line.columns if column < width})
    if header.rows and (unnamed := [position for position, column in enumerate(columns, 1) if not names[column]]):
        table.notes.append(f"The header ({table.place(table.header_rows[0])}) has no name for column {unnamed[0]}.")
    table.fields = field_names([names[column] for column in columns], table.path)
    usual_width = Counter(len(line.cells) for line in [*below, *header.rows]).most_common(1)[0][0]
    body = _Body(table, header.rows[0].cells if header.rows else [], width, columns, usual_width)

    def batches() -> Iterator[RowBatch]:
        yield from body.batches(chain(sample[skipped:], rest), skipped + 1)
        offsets = None if header_rows is None else tuple(number - header_rows[0] for number in header_rows)
        table.remember(shape_of(header.rows[0].cells) if header.rows else headless, offsets, sorted(unwanted))

    table.batches = batches()
    return table


def _with_kept_choices(
    table: SourceTable, lines: list[FilledRow], headless: str
) -> tuple[tuple[int, ...] | None, set[str]]:
    """The header's rows if the user has named them, now or earlier, and the shapes of rows left out earlier."""
    stated = table.stated.header_rows
    shapes = {shape_of(line.cells): line.number for line in reversed(lines[:SAMPLE])} if table.guidance.kept else {}
    for shape, number in (*reversed(shapes.items()), (headless, 0)):
        if table.stated.forget and shape in table.guidance.kept:
            table.to_keep[shape] = None
        elif stated is None or number == min(stated, default=0):
            if kept := table.recall(shape):
                offsets = kept.choices.header_rows
                if stated is None and offsets is not None:
                    stated = tuple(number + offset for offset in offsets)
                return stated, set() if table.stated.leave_out else set(kept.left_out)
        elif shape in table.guidance.kept:  # The user now names another header.
            table.to_keep[shape] = None
    return stated, set()


def _without_unwanted(table: SourceTable, rows: Iterable[Row], shapes: set[str]) -> Iterator[Row]:
    """The rows, with those that the user leaves out made empty. The shapes of those named are added to `shapes`."""
    named, earlier = set(table.stated.leave_out), set(shapes)
    gone: dict[int, Row] = {}
    number = 0
    for number, row in enumerate(rows, 1):
        if (number in named or (earlier and shape_of(row) in earlier)) and any(row):
            gone[number] = row
            shapes.add(shape_of(row))
            yield ()
        else:
            yield row
    if max(named, default=0) > number:
        raise TableError(
            f"{table.path}: it has {number:,} rows, so row {max(named):,} cannot be left out.", table.origin
        )
    if gone:
        table.note_left_out("by your choice", *next(iter(gone.items())), len(gone) - 1)
        table.left_out.update(gone)
        table.edges |= dict(islice(gone.items(), _SHOWN_FIRST))


def _header(table: SourceTable, lines: list[FilledRow], stated: tuple[int, ...] | None) -> Header:
    if not lines:
        raise TableError(f"{table.path}: every row is left out.", table.origin)
    header = header_of(table, lines) if stated is None else Header([line for line in lines if line.number in stated])
    if stated and not header.rows:
        raise TableError(f"{table.path}: row {stated[0]:,} is empty or missing, so it is no header.", table.origin)
    if any("\0" in cell for line in header.rows for cell in line.cells):
        raise table.refusal(header.rows[0].number, "a name has a NUL in it. Name the encoding (--encoding NAME).")
    return header


def _note_rows_around(table: SourceTable, header: Header, skipped: list[FilledRow]) -> None:
    first = min(table.header_rows, default=MAX_ROWS)
    others = [line for line in skipped if line.number not in table.header_rows]
    table.left_out.update(line.number for line in others)
    for where, lines in (
        ("above the header" if header.rows else "above the records", [line for line in others if line.number < first]),
        ("under the header", [line for line in others if line.number > first]),
    ):
        if lines:
            table.note_left_out(where, *lines[0], others=len(lines) - 1)


def sample_of(rows: Iterator[Row], after: int = 0) -> list[Row]:
    """The first rows: `after` of them, and then enough that are not empty."""
    sample: list[Row] = []
    filled = 0
    for row in rows:
        is_filled = any(map(str.strip, row))
        sample.append(row if is_filled else ())
        filled += is_filled and len(sample) > after
        if filled == SAMPLE:
            break
    return sample


class _Body:
    """The rows under a header."""

    def __init__(self, table: SourceTable, header: list[str], width: int, columns: list[int], usual_width: int) -> None:
        self._table, self._columns, self._usual_width = table, columns, usual_width
        self._names = [_as_name(header[column]) if column < len(header) else "" for column in columns]
        self._repeats: list[int] = []
        # How many cells a row has, by its number, if that is neither what the header has nor what most rows have.
        self._uneven: dict[int, int] = {}
        self._uneven_forgotten = 0
        self._header_width = width

    def batches(self, rest: Iterator[Row], first: int) -> Iterator[RowBatch]:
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
                yield RowBatch(rows[:-_MOST_FOOTERS], numbers[:-_MOST_FOOTERS])
                del rows[:-_MOST_FOOTERS], numbers[:-_MOST_FOOTERS]
                # Of the uneven rows that have gone, the note needs only the first and their count.
                for number in [number for number in self._uneven if number < numbers[0]][1:]:
                    del self._uneven[number]
                    self._uneven_forgotten += 1
        self._table.edges |= zip(numbers[-_MOST_FOOTERS:], rows[-_MOST_FOOTERS:], strict=True)
        if self._table.choices.totals != "keep":
            self._drop_footers(rows, numbers, count - len(rows))
        self._note_oddities()
        yield RowBatch(rows, numbers)

    def _records_in(self, chunk: list[Row], numbers: range) -> RowBatch:
        """Nearly every chunk is regular, so each step first looks for trouble without a loop in Python."""
        columns = self._even_columns(chunk) or _columns_of(list(map(self._fitted, chunk, numbers)))
        rows: list[Row] = list(zip(*columns, strict=True))
        if all(map(any, rows)) and not (self._names[0] and self._names[0] in "\n".join(columns[0]).casefold()):
            return RowBatch(rows, numbers)
        kept = [at for at, row in enumerate(rows) if any(row) and not self._repeats_header(row, numbers[at])]
        return RowBatch([rows[at] for at in kept], [numbers[at] for at in kept])

    def _even_columns(self, chunk: list[Row]) -> list[list[str]] | None:
        """A column for each field, if all rows have a usual width and nothing in the margins."""
        width = len(chunk[0])
        if set(map(len, chunk)) != {width} or width not in (self._usual_width, self._header_width):
            return None
        every = dict(enumerate(_columns_of(chunk)))
        columns = [every.pop(column, [""] * len(chunk)) for column in self._columns]
        return None if any(map(any, every.values())) else columns

    def _fitted(self, row: Row, number: int) -> Row:
        """The row with a cell for each field, and no other."""
        cells = [row[column] if column < len(row) else "" for column in self._columns]
        text = "".join(row)
        if len(text) != len("".join(cells)):
            outside = (cell.strip() for column, cell in enumerate(row) if column not in self._columns)
            if stray := next(filter(None, outside), None):
                raise self._table.refusal(
                    number,
                    f"{shown(stray)} stands in a column that the header lacks. Name that column, put quotes around "
                    "a value that holds the separator, or name the header's row (--header-row N).",
                )
        if len(row) not in (self._usual_width, self._header_width) and text.strip():
            self._uneven[number] = len(row)
        return cells

    def _repeats_header(self, row: Row, number: int) -> bool:
        """Whether the row is the header again, as where exports have been joined end to end."""
        alike = all(_as_name(cell) == name for cell, name in zip(row, self._names, strict=True))
        # In one column alone, a value may well be its name in another case.
        if repeats := alike and (len(row) > 1 or row[0] == self._table.fields[0]):
            self._repeats.append(number)
        return repeats

    def _drop_footers(self, rows: list[Row], numbers: list[int], earlier: int) -> None:
        """A last row with one cell may be a record. A footer stands apart, and some line of it reads like one.

        One that counts the records does so in any language. `earlier` of those came before `rows`.
        """
        if len(self._columns) == 1:
            return
        start = len(rows)
        while start > 1 and (sum(map(bool, rows[start - 1])) == 1 or not rows[start - 1][0]):
            start -= 1
        apart = [
            at for at in range(start, len(rows)) if numbers[at] > numbers[at - 1] + 1 or numbers[at] in self._uneven
        ]
        if not apart:
            return
        prose = [at for at in apart if all(sum(map(bool, row)) == 1 for row in rows[at:])]
        first, table = (prose or apart)[0], self._table
        lines = ["".join(row) for row in rows[first:]]
        has_count = numbers[first] > numbers[first - 1] + 1 and any(_counts(line, earlier + first) for line in lines)
        if prose and (has_count or any(map(_FOOTER.match, lines))):
            # A short row with no gap above it is a record, unless it reads like a footer itself.
            while numbers[first] == numbers[first - 1] + 1 and not _FOOTER.match("".join(rows[first])):
                first += 1
            table.note_left_out("at the end", numbers[first], rows[first], len(rows) - first - 1)
            table.left_out.update(numbers[first:])
            self._uneven = {number: width for number, width in self._uneven.items() if number < numbers[first]}
            del rows[first:], numbers[first:]
        elif numbers[first] > numbers[first - 1] + 1:
            table.notes.append(
                f"Kept as a record, though it stands apart: {table.place(numbers[first])}, {shown(*rows[first])}. "
                f"If it is none, leave it out (--leave-out {numbers[first]})."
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


def _counts(line: str, records: int) -> bool:
    """Whether a line has words, and the number of records as one of them. A small number may be there by chance."""
    words = _GROUPING.sub("", line).split()
    return records >= _LEAST_COUNTED and len(words) > 1 and str(records) in (word.strip("().") for word in words)


def _columns_of(rows: list[Row]) -> list[list[str]]:
    """The columns of rows that are all as wide, without padding."""
    cells, width = list(map(str.strip, chain.from_iterable(rows))), len(rows[0])
    return [cells[column::width] for column in range(width)]


def _as_name(cell: str) -> str:
    # Each of the joined exports may bring its own byte order mark, which also hides the quote after it.
    return cell.strip('\ufeff"').casefold()
