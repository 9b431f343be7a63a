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

from ...errors import BadInputError
from ...regexes import lazy
from ...storage.folder import not_utf8
from .header import header_among, lines_of, sort_of
from .rows import SAMPLE, from_rows
from .table import BATCH, MAX_ROWS, Row, SourceTable, shown, too_many_rows

MAX_CELL = 4_000_000
_LONGEST_LINE = 8_000_000
# Where two do equally well the earlier wins, since a comma is the likelier to be part of a value.
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_SAMPLED = 262_144
_EXCEL_HINT = lazy(r'"?sep=([^\w"\r\n ])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


class _Dialect(NamedTuple):
    separator: str
    # False where a quote is a character like any other, as in the TSV that databases write.
    quoted: bool = True
    # Whether spaces may follow a closing quote.
    padded: bool = False
    # Whether the first line is Excel's sep= and no part of the table.
    hinted: bool = False
    # How many cells the header has, if that is known.
    width: int = 0

    def reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        if self.padded:
            padding = re.compile(rf'(?<!")((?:"")*") +(?=[{re.escape(self.separator)}\r\n]|$)')
            lines = (padding.sub(r"\1", line) for line in lines)
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=True, strict=strict)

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


def read(path: Path) -> Iterator[SourceTable]:
    csv.field_size_limit(MAX_CELL)
    lines = _count_lines(path)
    with _opened(path) as file:
        sample = file.read(_SAMPLED)
    dialect = _dialect_of(sample)
    with _opened(path, dialect) as file:
        table = SourceTable(path.stem, path, lambda number: f"line {_line_of(path, dialect, number)}")
        # A value may have many lines, so only the rows can tell. The header and a few titles are no records.
        if lines > MAX_ROWS and _has_row(path, dialect, MAX_ROWS + SAMPLE):
            raise too_many_rows(path)
        size = path.stat().st_size or 1
        table.share_read = lambda: file.buffer.tell() / size
        table.commas_ambiguous = dialect.separator != ","
        if dialect.separator == _NO_SEPARATOR and any(mark in sample for mark in _SEPARATORS):
            table.notes.append("The header has one name, so each line is read as one value.")
        with closing(_rows(path, dialect, file)) as rows:
            yield from_rows(table, rows)


def separator_of(sample: str) -> str:
    """The one that cuts the most rows, leaves the fewest quotes behind, and cuts most evenly."""

    def score(separator: str) -> tuple[float, ...]:
        rows = list(filter(None, _Dialect(separator).rows_in(sample)))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return (0,)
        width, even = widths.most_common(1)[0]
        quotes = sum(cell.count('"') for row in rows for cell in row)
        return widths.total() / len(rows), -quotes, even / len(rows), width

    return max(_SEPARATORS, key=score)


def _dialect_of(sample: str) -> _Dialect:
    if hint := _EXCEL_HINT.match(sample):
        width = len(next(filter(None, _Dialect(hint[1]).rows_in(sample[hint.end() :])), ()))
        return _Dialect(hint[1], hinted=True, width=width)
    sample = sample.lstrip("\r\n")
    plain = _Dialect(separator_of(sample))
    choices = [plain, plain._replace(padded=True)]
    if plain.separator == "\t" and "\t" in sample:
        choices.append(plain._replace(quoted=False))
    dialect = next((choice for choice in choices if choice.can_read(sample)), plain)
    lines = lines_of(dialect.rows_in(sample))
    dialect = dialect._replace(width=len(lines[header_among(lines)].cells) if lines else 0)
    # Under a header of one name, each line is one value, whatever marks it has in it.
    if len(lines) > 1 and dialect.width == 1:
        return dialect._replace(separator=_NO_SEPARATOR)
    unquoted = dialect.separator == "\t" and dialect.has_stray_quotes(sample)
    return dialect._replace(quoted=False) if unquoted else dialect


@contextmanager
def _opened(path: Path, dialect: _Dialect | None = None) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            if dialect and dialect.hinted:
                file.readline()
            yield file
    except UnicodeDecodeError as error:
        raise not_utf8(path) from error


def _rows(path: Path, dialect: _Dialect, file: TextIO) -> Generator[Row, None, None]:
    reader, rows, lines = dialect.reader(file), 0, 0
    try:
        while chunk := list(islice(reader, BATCH)):
            if reader.line_num - lines > len(chunk):  # Some value has several lines.
                for number, row in enumerate(chunk, rows + 1):
                    if ("\n" in (text := "".join(row)) or "\r" in text) and dialect.swallows(row):
                        raise _misquoted(path, dialect, number, "a quote takes the next records into one value")
            rows, lines = rows + len(chunk), reader.line_num
            yield from chunk
    except UnicodeDecodeError as error:
        raise not_utf8(path) from error
    except csv.Error as error:
        too_long = f"a value is longer than the limit of {MAX_CELL:,} characters, or " * ("limit" in str(error))
        raise _misquoted(path, dialect, None, f"{too_long}a quote is out of place") from error


def _misquoted(path: Path, dialect: _Dialect, number: int | None, cause: str) -> BadInputError:
    line = _line_of(path, dialect, number)
    with _opened(path) as file:
        text = next(islice(file, line - 1, None), "").strip()
    return BadInputError(
        f"{path}, line {line}: in {shown(text)}, {cause}. Close each quoted value, and double any quote inside one."
    )


def _line_of(path: Path, dialect: _Dialect, number: int | None) -> int:
    """Where a row begins, or with None the first that cannot be read. Only a message is worth reading again for."""
    with _opened(path, dialect) as file, suppress(csv.Error):
        lines, reader = 0, dialect.reader(file)
        for _ in islice(reader, number and number - 1):
            lines = reader.line_num
    return lines + 1 + dialect.hinted


def _has_row(path: Path, dialect: _Dialect, number: int) -> bool:
    with _opened(path, dialect) as file:
        return any(islice((row for row in _rows(path, dialect, file) if any(row)), number, None))


def _count_lines(path: Path) -> int:
    """Roughly, and far quicker than the file can be parsed."""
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
