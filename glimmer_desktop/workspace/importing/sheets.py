"""Excel and OpenDocument workbooks: a collection for each sheet that holds something."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from ...errors import BadInputError
from ..kinds import NUMBERS, fitting
from .extent import check_archive, check_extent
from .formulas import check_calculated
from .rows import from_rows
from .table import Row, SourceTable

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def read(path: Path) -> Iterator[SourceTable]:
    sheets, notes = _load(path)
    # A cover sheet or a list of choices does not take the file's name from the one real table.
    main = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1] or sheets
    tables: list[SourceTable] = []
    refusals: list[BadInputError] = []
    for sheet in sorted(sheets, key=lambda sheet: sheet not in main):
        try:
            if sheet.height > 1 or len(sheets) == 1:
                tables.append(_table(path, sheet, path.stem if main == [sheet] else f"{path.stem} {sheet.name}"))
            else:
                notes.append(f"Left out: the sheet {sheet.name}, which has only one row.")
        except BadInputError as error:
            refusals.append(error)
            notes.append(f"Left out: the sheet {sheet.name}. {error}")
            if main == [sheet]:
                raise
    if not tables:
        raise refusals[0] if refusals else BadInputError(f"{path}: it holds no records.")
    tables[0].notes += notes
    yield from tables


def _load(path: Path) -> tuple[list["CalamineSheet"], list[str]]:
    """The visible sheets that are not empty, and a note on each hidden one."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _reported(path):
        if zipped := zipfile.is_zipfile(path):
            check_archive(path)
        with CalamineWorkbook.from_path(path) as workbook:
            listed = [one for one in workbook.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
            hidden = [one.name for one in listed if one.visible != SheetVisibleEnum.Visible]
            names = [one.name for one in listed if one.name not in hidden]
            sheets = [workbook.get_sheet_by_name(name, load_merged_cells=_has_merges(path)) for name in names]
        if zipped:
            check_calculated(path, names)
    for sheet in sheets:
        check_extent(path, sheet.total_height + 1, sheet.total_width + 1)
    return [sheet for sheet in sheets if sheet.height], [f"Left out: the hidden sheet {name}." for name in hidden]


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    from python_calamine import CalamineError

    # zipfile has no one exception for a damaged archive.
    damage = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, ExpatError, ParseError)
    try:
        yield
    except BaseException as error:
        # A panic in the reader arrives as an exception that cannot be imported.
        if not isinstance(error, (CalamineError, *damage)) and type(error).__name__ != "PanicException":
            raise
        raise BadInputError(
            f"{path}: it cannot be read as a workbook ({error}). Save it again as .xlsx, with no password."
        ) from error


def _table(path: Path, sheet: "CalamineSheet", name: str) -> SourceTable:
    table = SourceTable(name, path, lambda number: f"row {number} of {sheet.name}", commas_ambiguous=True)
    rows_read = 0

    def text_of(cell: object) -> str:
        text = _text(cell)
        if text[-4:-3] == "." and isinstance(cell, float):
            table.true_numbers.add(text)
        return text

    def rows() -> Iterator[Row]:
        nonlocal rows_read
        merged = _merged_down(sheet) if _has_merges(path) else {}
        if merged:
            table.notes.append(
                f"Cells are merged over several rows ({table.place(min(merged))}). Their text is given to each of "
                "those rows, but a number only to the first."
            )
        above: list[str] = []
        with _reported(path):
            for cells in sheet.iter_rows():
                row = [cell if type(cell) is str else text_of(cell) for cell in cells]
                for column in merged.get(rows_read, ()):
                    if not row[column] and not fitting(NUMBERS, [above[column]]):  # An amount must count once.
                        row[column] = above[column]
                rows_read, above = rows_read + 1, row
                yield row

    table.share_read = lambda: rows_read / (sheet.total_height + 1)
    return from_rows(table, rows())


def _has_merges(path: Path) -> bool:
    """Whether the reader can tell which cells are merged."""
    return path.suffix.lower() != ".ods"


def _merged_down(sheet: "CalamineSheet") -> dict[int, set[int]]:
    """For each row, the cells that are merged with the one above, and so stand for its value."""
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, set[int]] = {}
    for (top, column), (bottom, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and 0 <= column - left < sheet.width:
            for row in range(top + 1, min(bottom, sheet.total_height) + 1):
                merged.setdefault(row, set()).add(column - left)
    return merged


def _text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).upper()
        case float() if cell.is_integer() and abs(cell) >= 1e15:
            return format(Decimal(repr(cell)).to_integral(), "f")
        case float():  # A spreadsheet keeps fifteen digits, and shows 7.0 as 7.
            return f"{cell:.15g}"
        case datetime():
            return cell.date().isoformat() if cell.time() == time() else cell.isoformat(" ").removesuffix("000")
        case timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
