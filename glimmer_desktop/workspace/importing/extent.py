"""Size up a workbook before it is loaded.

The reader sets memory aside for the whole rectangle around a sheet's values, so one stray cell can end the program.
The size that a sheet states for itself is no guide: it may be missing, and it counts cells that are only formatted.
"""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.parsers import expat

from ...errors import BadInputError
from ..store import MAX_FIELDS
from .parts import column_number

MAX_SHEET_ROWS = 500_000
MAX_CELLS = 20_000_000
_MOST_UNPACKED = 1_000_000_000
_BLOCK = 1_000_000
# The address of a cell that has something in it.
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>\s*<(?!/)""")


def check_archive(path: Path, archive: zipfile.ZipFile) -> None:
    """Refuse a workbook that is too large to open. An OpenDocument's sheets are all loaded as it opens."""
    if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
        raise BadInputError(
            f"{path}: unpacked, it is larger than the limit of {_MOST_UNPACKED // 10**9} GB. Save it as CSV."
        )
    if "content.xml" in archive.namelist():
        with archive.open("content.xml") as part:
            check_cells(path, _OpenDocument(path).cells_in(part))


def check_cells(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise BadInputError(f"{path}: its sheets span more than the limit of {MAX_CELLS:,} cells. Split it.")


def check_extent(path: Path, rows: int, columns: int) -> None:
    if rows > MAX_SHEET_ROWS or columns > MAX_FIELDS or rows * columns > MAX_CELLS:
        raise BadInputError(
            f"{path}: a sheet has values as far as row {rows:,} and column {columns:,}. The limits are "
            f"{MAX_SHEET_ROWS:,} rows, {MAX_FIELDS} columns and {MAX_CELLS:,} cells. Delete any stray cell "
            "(Ctrl+End finds it), or save the sheet as CSV."
        )


def excel_cells(path: Path, part: IO[bytes]) -> int:
    """How many cells one of Excel's sheets spans. It raises if the sheet is past the limits."""
    rows = columns = 0
    overlap = b""
    while block := part.read(_BLOCK):
        if found := _FILLED_CELL.findall(overlap + block):
            letters, numbers = zip(*found, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(column_number, set(letters)))
            check_extent(path, rows, columns)
        overlap = block[-1000:]
    return rows * columns


class _OpenDocument:
    """Sizes up an OpenDocument, which has no addresses, only counts of how often a row or a cell is repeated."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._row = self._column = self._widest = 0
        self._cells: list[int] = [0]

    def cells_in(self, part: IO[bytes]) -> int:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(part)
        return sum(self._cells)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name in ("table:table-cell", "table:covered-table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self._widest = max(self._widest, self._column)
                self._cells[-1] = self._row * self._widest
                check_extent(self._path, self._row, self._widest)
        elif name == "table:table-row":
            self._row, self._column = self._row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif name == "table:table":
            self._row = self._widest = 0
            self._cells.append(0)
