"""Excel and OpenDocument workbooks: a collection for each sheet that holds something."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from ...errors import BadInputError
from ...regexes import lazy
from ..kinds import NUMBERS, fitting
from .choices import QuestionError
from .extent import check_archive, check_cells, check_extent, excel_cells
from .parts import members_of, uncalculated_cell, zero_padded
from .rows import from_rows
from .table import Row, SourceFile, SourceTable

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# zipfile has no one exception for a damaged archive.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, ExpatError, ParseError)
_PERCENTAGE = lazy(r"(-?[0-9]{1,3}(?:[.,][0-9]+)?) ?%")


class _Sheet(NamedTuple):
    """A loaded sheet, and what only its workbook's own XML tells."""

    cells: "CalamineSheet"
    # Whether the reader can tell which cells are merged.
    has_merges: bool
    padded: dict[int, dict[int, str]]


def read(file: SourceFile) -> Iterator[SourceTable]:
    path = file.path
    sheets, refusals, hidden = _load(path)
    notes = [f"Left out: the hidden sheet {name}." for name in hidden]
    # A cover sheet or a list of choices does not take the file's name from the one real table.
    main = [sheet for sheet in sheets if sheet.cells.width > 1 and sheet.cells.height > 1] or sheets
    tables: list[SourceTable] = []
    for sheet in sorted(sheets, key=lambda sheet: sheet not in main):
        name = sheet.cells.name
        try:
            if sheet.cells.height > 1 or len(sheets) == 1:
                tables.append(_table(file, sheet, path.stem if main == [sheet] else f"{path.stem} {name}"))
            else:
                notes.append(f"Left out: the sheet {name}, which has only one row.")
        except BadInputError as error:
            refusals[name] = error
            if main == [sheet] or (sheet in main and isinstance(error, QuestionError)):
                raise
    if not tables:
        raise next(iter(refusals.values()), BadInputError(f"{path}: it holds no records."))
    tables[0].notes += notes + [f"Left out: the sheet {name}. {error}" for name, error in refusals.items()]
    yield from tables


def _load(path: Path) -> tuple[list[_Sheet], dict[str, BadInputError], list[str]]:
    """The visible sheets that are not empty; by name, why others cannot be read; and the hidden sheets' names."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets, refusals, cells = [], {}, 0
    with _reported(path), ExitStack() as stack:
        archive = stack.enter_context(zipfile.ZipFile(path)) if zipfile.is_zipfile(path) else None
        if archive:
            check_archive(path, archive)
        members = members_of(archive) if archive else {}
        has_merges = bool(members) or not archive
        # Given a path, the reader would go by its ending.
        workbook = stack.enter_context(CalamineWorkbook.from_filelike(stack.enter_context(path.open("rb"))))
        listed = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        hidden = [sheet.name for sheet in listed if sheet.visible != SheetVisibleEnum.Visible]
        for name in (sheet.name for sheet in listed if sheet.name not in hidden):
            try:
                padded = {}
                if archive and members:
                    cells += _checked_size(path, archive, name, members.get(name, ""))
                    check_cells(path, cells)
                    padded = zero_padded(archive, members[name])
                loaded = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
                check_extent(path, loaded.total_height + 1, loaded.total_width + 1)
            except BadInputError as error:
                refusals[name] = error
            else:
                sheets.append(_Sheet(loaded, has_merges, padded))
    return [sheet for sheet in sheets if sheet.cells.height], refusals, hidden


def _checked_size(path: Path, archive: zipfile.ZipFile, name: str, member: str) -> int:
    """How many cells one of Excel's sheets spans. It raises if the sheet cannot be loaded, or lacks results."""
    if not member:
        raise BadInputError(f"{path}: the sheet {name} is missing from the file. Save it again as .xlsx.")
    with archive.open(member) as part:
        cells = excel_cells(path, part)
    if place := uncalculated_cell(archive, member):
        raise BadInputError(
            f"{path}, {place} of {name}: its formula was saved without a result. Open the file in Excel or "
            "LibreOffice, recalculate it, and save it again."
        )
    return cells


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except BaseException as error:
        # A panic in the reader arrives as an exception that cannot be imported.
        if not isinstance(error, (CalamineError, *DAMAGE)) and type(error).__name__ != "PanicException":
            raise
        raise BadInputError(
            f"{path}: it cannot be read as a workbook ({error}). Save it again as .xlsx, with no password."
        ) from error


def _table(file: SourceFile, loaded: _Sheet, name: str) -> SourceTable:
    sheet = loaded.cells
    table = file.table(name, lambda number: f"row {number} of {sheet.name}", sheet.name)
    table.commas_ambiguous = True
    left = sheet.start[1] if sheet.start else 0
    rows_read = 0

    def text_of(cell: object) -> str:
        text = _text(cell)
        if text[-4:-3] == "." and isinstance(cell, float):
            table.true_numbers.add(text)
        return text

    @cache
    def holds_fractions(column: int) -> bool:
        numbers = [cell for cells in sheet.iter_rows() if isinstance(cell := cells[column], float)]
        return any(not number.is_integer() for number in numbers) and max(map(abs, numbers)) <= 1

    noted: set[int] = set()

    def as_fraction(column: int, text: str) -> str:
        """A sheet stores 12% as 0.12, so a percentage that was typed as text among those goes on their scale."""
        if not (found := _PERCENTAGE.fullmatch(text.strip())) or not holds_fractions(column):
            return text
        fraction = text_of(float(found[1].replace(",", ".")) / 100)
        if column not in noted:
            noted.add(column)
            place = table.place(rows_read + 1)
            table.notes.append(f"{text!r} ({place}) is read as {fraction}, like the other percentages in its column.")
        return fraction

    def rows() -> Iterator[Row]:
        nonlocal rows_read
        merged = _merged_down(sheet) if loaded.has_merges else {}
        if merged:
            table.notes.append(
                f"Cells are merged over several rows ({table.place(min(merged))}). Their text is given to each of "
                "those rows, but a number only to the first."
            )
        above: list[str] = []
        with _reported(file.path):
            for cells in sheet.iter_rows():
                row = [cell if type(cell) is str else text_of(cell) for cell in cells]
                if "%" in "".join(row):
                    row = [as_fraction(column, text) for column, text in enumerate(row)]
                for column, mask in loaded.padded.get(rows_read, {}).items():
                    if 0 <= column - left < len(row) and type(cells[column - left]) is not str:
                        row[column - left] = _padded(row[column - left], mask)
                for column in merged.get(rows_read, ()):
                    if not row[column] and not fitting(NUMBERS, [above[column]]):  # An amount must count once.
                        row[column] = above[column]
                rows_read, above = rows_read + 1, row
                yield row

    table.share_read = lambda: rows_read / (sheet.total_height + 1)
    return from_rows(table, rows())


def _padded(text: str, mask: str) -> str:
    """A whole number as a format such as 00000 or 000-0000 shows it."""
    if not text.isdecimal() or len(text) > mask.count("0"):
        return text
    return mask.replace("0", "{}").format(*text.zfill(mask.count("0")))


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
            sign = "-" if cell.days < 0 else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
