"""Excel and OpenDocument workbooks: a collection for each sheet that holds something."""

import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path

from ...errors import BadInputError
from .table import Table, from_rows

_MOST_UNPACKED = 2_000_000_000


def read(path: Path) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                    raise BadInputError(
                        f"{path}: unpacked, it is larger than the limit of {_MOST_UNPACKED // 10**9} GB."
                    )
        with CalamineWorkbook.from_path(path) as workbook:
            names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = [sheet for sheet in map(workbook.get_sheet_by_name, names) if sheet.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadInputError(
            f"{path}: it cannot be read as a workbook ({error}). Save it again, with no password."
        ) from error
    # A cover sheet or a note is not a table.
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets
    if not tables:
        raise BadInputError(f"{path}: it is empty.")
    for sheet in tables:
        name = path.stem if len(tables) == 1 else f"{path.stem} {sheet.name}"
        table = from_rows(name, path, ([c if type(c) is str else _text(c) for c in row] for row in sheet.iter_rows()))
        table.notes += [
            f"Left out: the sheet {other.name}, which holds no table." for other in sheets if other not in tables
        ]
        yield table


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps fifteen digits, and shows 7.0 as 7.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e21 else f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time() else cell.isoformat(" ", "seconds")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
