"""The tables of a web page or of Excel 2003's XML, which many programs save under the ending .xls."""

from collections.abc import Iterator
from html.parser import HTMLParser

from ...documents.decoding import text_of
from ...errors import BadInputError
from ..store import MAX_FIELDS
from .rows import from_rows
from .table import SourceFile, SourceTable


def read(file: SourceFile) -> Iterator[SourceTable]:
    parser = _parsed(file)
    if not (tables := parser.with_records):
        raise BadInputError(f"{file.path}: it is a web page, and has no table of records.")
    for number, rows in enumerate(tables, 1):
        part = str(number) if len(tables) > 1 else ""
        table = file.table(f"{file.path.stem} {part}", lambda row: f"row {row}", part)
        table.commas_ambiguous = True
        if number == 1 and (short := sum(sum(map(any, other)) == 1 for other in parser.tables)):
            table.notes.append(f"Left out: tables that have only one row ({short}).")
        yield from_rows(table, rows)


def survey(file: SourceFile) -> tuple[bool, int]:
    """Whether a web page has a table of records, and how many characters of text it has outside its tables."""
    parser = _parsed(file)
    return bool(parser.with_records), parser.prose


def _parsed(file: SourceFile) -> "_Tables":
    parser = _Tables()
    parser.feed(text_of(file.path, file.encoding))
    parser.close()
    return parser


class _Tables(HTMLParser):
    """Collects each table as rows of text. A cell that spans several places has its text in the first."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[list[str]]] = []
        self._open: list[list[list[str]]] = []
        self._cell: list[str] | None = None
        self._across = self._down = 1
        # For each column, the last row that a cell from above reaches.
        self._covered: dict[int, int] = {}
        self.prose = 0

    @property
    def with_records(self) -> list[list[list[str]]]:
        return [rows for rows in self.tables if sum(map(any, rows)) > 1]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("table", "tr", "row", "td", "th", "cell", "script", "style"):
            self._end_cell()
        counts = {name: int(value) for name, value in attrs if value and value.isdecimal() and len(value) < 4}
        if tag == "table":
            self.tables.append([])
            self._open.append(self.tables[-1])
            self._covered = {}
        elif tag in ("tr", "row") and self._open:
            self._open[-1].append([])
        elif tag in ("td", "th", "cell") and self._open and self._open[-1]:
            rows = self._open[-1]
            while self._covered.get(len(rows[-1]), 0) >= len(rows) or len(rows[-1]) + 1 < counts.get("ss:index", 0):
                rows[-1].append("")
            self._across = min(counts.get("colspan") or counts.get("ss:mergeacross", 0) + 1, MAX_FIELDS)
            self._down, self._cell = counts.get("rowspan", 1), []
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("table", "tr", "row", "td", "th", "cell"):
            self._end_cell()
        if tag == "table" and self._open:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self._cell.append(data)
        elif self.cdata_elem not in ("script", "style"):
            self.prose += len(data.strip())

    def close(self) -> None:
        super().close()
        self._end_cell()

    def _end_cell(self) -> None:
        if self._cell is not None:
            rows = self._open[-1]
            start = len(rows[-1])
            self._covered |= dict.fromkeys(range(start, start + self._across), len(rows) + self._down - 1)
            rows[-1] += [" ".join("".join(self._cell).split()), *[""] * (self._across - 1)]
        self._cell = None
