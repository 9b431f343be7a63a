"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from ...documents.decoding import opened_text
from ...errors import BadInputError
from ...regexes import lazy
from .header import header_among, lines_of, sort_of
from .rows import SAMPLE, from_rows
from .table import BATCH, MAX_ROWS, Row, SourceFile, SourceTable, shown, too_many_rows

MAX_CELL = 4_000_000
_LONGEST_LINE = 8_000_000
# Where two do equally well the earlier wins, since a comma is the likelier to be part of a value.
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_SAMPLED = 262_144
_EXCEL_HINT = lazy(r'"?sep=([^\w"\r\n ])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


class _Dialect(NamedTuple):
    """How a file separates and quotes its values."""

    separator: str
    # False where a quote is a character like any other, as in the TSV that databases write.
    quoted: bool = True
    # Whether a quote ends its value only before a separator, as where a program did not double those inside.
    loose: bool = False
    # Whether the first line is Excel's sep= and no part of the table.
    hinted: bool = False
    # How many cells the header has, if that is known.
    width: int = 0

    def reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        if self.loose:
            lines = map(self._requoted, lines)
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=True, strict=strict)

    def _requoted(self, line: str) -> str:
        mark = re.escape(self.separator)
        value = rf'(?<![^{mark}]) *"(?:((?:[^"]|"")*+)|(.*?))" *(?=[{mark}\r\n]|$)'
        return re.sub(value, lambda found: '"{}"'.format(found[1] or (found[2] or "").replace('"', '""')), line)

    def rows_in(self, sample: str, most: int | None = SAMPLE) -> list[Row]:
        rows: list[Row] = []
        with suppress(csv.Error):  # The full reading will report it.
            rows += islice(self.reader(io.StringIO(sample, newline=""), strict=False), most)
        return rows

    def can_read(self, sample: str) -> bool:
        try:
            list(self.reader(io.StringIO(sample, newline="")))
        except csv.Error as error:
            return "end of data" in str(error) and len(sample) > _SAMPLED / 2  # The sample may end inside a value.
        return True

    def swallows(self, row: Row) -> bool:
        """Whether two stray quotes have made one value of what stands between them: each line is a whole record."""
        lines = [line.split(self.separator) for line in re.split(r"[\r\n]+", self.separator.join(row))]
        if not 1 < self.width <= len(lines[0]) or len(set(map(len, lines))) > 1:
            return False
        if len(lines) == 1:
            return self.separator == "\t" and len(row) < self.width
        # An address may well have a comma in each line, so there it also takes a column of numbers, dates or ids.
        sorts = ({sort_of(cell.strip()) for cell in column} for column in zip(*lines, strict=True))
        return self.separator == "\t" or any(len(found) == 1 and None not in found for found in sorts)

    def has_stray_quotes(self, sample: str) -> bool:
        """Whether every value that holds a separator or a line break is there by accident."""
        whole_lines = sample.rpartition("\n")[0] if len(sample) > _SAMPLED / 2 else sample
        rows = self.rows_in(whole_lines, None) if '"' in sample else []
        spanning = [row for row in rows if re.search(f"[\r\n{self.separator}]", "".join(row))]
        return bool(spanning) and all(map(self.swallows, spanning))


def read(source: SourceFile) -> Iterator[SourceTable]:
    csv.field_size_limit(MAX_CELL)
    path = source.path
    lines = _count_lines(path)
    with _opened(source) as file:
        sample = file.read(_SAMPLED)
    table = source.table(path.stem, lambda number: _place(source, dialect, number))
    dialect = _dialect_of(sample, table.stated.header_rows)
    # A value may have many lines, so only the rows can tell. The header and a few titles are no records.
    if lines > MAX_ROWS and _has_row(source, dialect, MAX_ROWS + SAMPLE):
        raise too_many_rows(path)
    table.commas_ambiguous = dialect.separator != ","
    if dialect.separator == _NO_SEPARATOR and any(mark in sample for mark in _SEPARATORS):
        table.notes.append("The header has one name, so each line is read as one value.")
    with closing(_rows(source, dialect, table)) as rows:
        yield from_rows(table, rows)


def is_table(sample: str) -> bool:
    """Whether text is a table. Prose has commas and tabs too, but not as many in every line."""
    separator = separator_of(sample)
    rows = [row for row in _Dialect(separator).rows_in(sample, 50) if any(row)]
    widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
    if not widths or widths.most_common(1)[0][1] <= max(len(rows) * 0.7, 1):
        return False
    lines = sample.splitlines()[:50]
    # Prose has a space after each comma.
    return (
        separator == "\t" or sum(bool(re.search(rf"{re.escape(separator)}\S", line)) for line in lines) > len(rows) / 2
    )


def separator_of(sample: str) -> str:
    """The separator that cuts the most rows, leaves the fewest quotes behind, and cuts most evenly."""

    def score(separator: str) -> tuple[float, ...]:
        rows = list(filter(None, _Dialect(separator).rows_in(sample)))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return (0,)
        width, even = widths.most_common(1)[0]
        quotes = sum(cell.count('"') for row in rows for cell in row)
        return widths.total() / len(rows), -quotes, even / len(rows), width

    return max(_SEPARATORS, key=score)


def _dialect_of(sample: str, header_rows: tuple[int, ...] | None) -> _Dialect:
    if hint := _EXCEL_HINT.match(sample):
        width = len(next(filter(None, _Dialect(hint[1]).rows_in(sample[hint.end() :])), ()))
        return _Dialect(hint[1], hinted=True, width=width)
    if header_rows and header_rows[0] > 1:  # The titles above it have no say.
        sample = re.split(r"\r\n?|\n", sample, maxsplit=header_rows[0] - 1)[-1]
    sample = sample.lstrip("\r\n")
    plain = _Dialect(separator_of(sample))
    choices = [plain, plain._replace(loose=True)]
    if plain.separator == "\t" and "\t" in sample:
        choices.append(plain._replace(quoted=False))
    dialect = next((choice for choice in choices if choice.can_read(sample)), plain)
    lines = lines_of(dialect.rows_in(sample))
    dialect = dialect._replace(width=len(lines[0 if header_rows else header_among(lines)].cells) if lines else 0)
    # Under a header of one name, each line is one value, whatever marks it has in it.
    if len(lines) > 1 and dialect.width == 1:
        return dialect._replace(separator=_NO_SEPARATOR)
    unquoted = dialect.separator == "\t" and dialect.has_stray_quotes(sample)
    return dialect._replace(quoted=False) if unquoted else dialect


@contextmanager
def _opened(source: SourceFile, dialect: _Dialect | None = None) -> Iterator[TextIO]:
    with opened_text(source.path, source.encoding) as file:
        if dialect and dialect.hinted:
            file.readline()
        yield file


def _rows(source: SourceFile, dialect: _Dialect, table: SourceTable | None = None) -> Generator[Row, None, None]:
    """Every row of the file. The table, if one is given, is told how far the reading has come."""
    size = source.path.stat().st_size or 1
    with _opened(source, dialect) as file:
        if table:
            table.share_read = lambda: 1 if file.closed else file.buffer.tell() / size
        yield from _checked_rows(source, dialect, file)


def _checked_rows(source: SourceFile, dialect: _Dialect, file: TextIO) -> Iterator[Row]:
    reader, rows, lines = dialect.reader(file), 0, 0
    try:
        while chunk := list(islice(reader, BATCH)):
            if reader.line_num - lines > len(chunk):  # Some value has several lines.
                for number, row in enumerate(chunk, rows + 1):
                    if ("\n" in (text := "".join(row)) or "\r" in text) and dialect.swallows(row):
                        raise _misquoted(source, dialect, number, "a quote takes the next records into one value")
            rows, lines = rows + len(chunk), reader.line_num
            yield from chunk
    except csv.Error as error:
        cause = "a quote is out of place"
        if "limit" in str(error):
            cause = f"a value is longer than the limit of {MAX_CELL:,} characters, or {cause}"
        raise _misquoted(source, dialect, None, cause) from error


def _misquoted(source: SourceFile, dialect: _Dialect, number: int | None, cause: str) -> BadInputError:
    line = _line_of(source, dialect, number)
    with _opened(source) as file:
        text = next(islice(file, line - 1, None), "").strip()
    return BadInputError(
        f"{source.path}, line {line}: in {shown(text)}, {cause}. "
        "Close each quoted value, and double any quote inside one."
    )


def _place(source: SourceFile, dialect: _Dialect, number: int) -> str:
    line = _line_of(source, dialect, number)
    return f"line {line}" if line == number else f"row {number}, line {line}"


def _line_of(source: SourceFile, dialect: _Dialect, number: int | None) -> int:
    """The line on which a row begins, or with None the first that cannot be read. It reads the file again."""
    with _opened(source, dialect) as file, suppress(csv.Error):
        lines, reader = 0, dialect.reader(file)
        for _ in islice(reader, number and number - 1):
            lines = reader.line_num
    return lines + 1 + dialect.hinted


def _has_row(source: SourceFile, dialect: _Dialect, number: int) -> bool:
    with closing(_rows(source, dialect)) as rows:
        return any(islice((row for row in rows if any(row)), number, None))


def _count_lines(path: Path) -> int:
    """About how many lines a file has, which is far quicker to learn than its rows."""
    lines = 0
    with path.open("rb") as file:
        while block := file.read(_LONGEST_LINE):
            ends = block.count(b"\n") or block.count(b"\r")
            if not ends and len(block) == _LONGEST_LINE:
                raise BadInputError(
                    f"{path}: line {lines + 1} is longer than the limit of {_LONGEST_LINE // 10**6} MB."
                )
            lines += ends
    return lines
