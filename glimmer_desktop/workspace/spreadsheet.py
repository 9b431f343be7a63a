"""Write CSV and workbooks in which text stays text, and never becomes a formula."""

import csv
import io
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..errors import BadInputError
from ..protocol.visible import visible
from ..regexes import lazy
from .plotting import Plot

_FORMULA = lazy(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# A signed amount or a phone number can name no function and no cell, and so stays as it is written.
_HARMLESS = lazy(r"[-+][-\d .,'’()/%$€£¥₹\xa0\u202f]*(?:(?<=\d)[eE][-+]?\d+| (?:USD|EUR|GBP|CHF))?")
_MOST_ROWS, _LONGEST_TEXT, _LARGEST_EXACT = 1_048_576, 32_767, 10**15


class Worksheet(NamedTuple):
    """One sheet of a workbook. `units` has a currency or a per cent sign for each column, or is empty."""

    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    units: Sequence[str] = ()
    # A chart of the sheet's rows, to stand beside them.
    plot: Plot | None = None


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ",") -> None:
    # Without the byte order mark, Excel reads UTF-8 as another encoding.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    # With one column there is no separator to be seen, and a reader would take any other for it.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if len(header) == 1 else csv.QUOTE_MINIMAL)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    text.flush()
    text.detach()


def write_workbook(file: IO[bytes], sheets: Iterable[Worksheet], folder: Path) -> None:
    """Write an .xlsx file. Its rows wait in `folder`, so that no copy of them is put anywhere else."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    try:
        with (
            tempfile.TemporaryDirectory(dir=folder) as waiting,
            Workbook(file, {"constant_memory": True, "tmpdir": waiting}) as book,
        ):
            for sheet in sheets:
                _add_sheet(book, sheet)
    except FileCreateError as error:
        raise error.args[0] from error  # The OSError that it wraps.


def _add_sheet(book: Any, sheet: Worksheet) -> None:
    page = book.add_worksheet(sheet.name)
    page.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    units = {at: book.add_format({"num_format": f'General" {unit}"'}) for at, unit in enumerate(sheet.units) if unit}
    for column, name in enumerate(sheet.header):
        page.set_column(column, column, min(max(len(name) + 2, 19), 60))
        _write_text(page, 0, column, name, bold)
    for number, row in enumerate(sheet.rows, 1):
        if number >= _MOST_ROWS:
            raise BadInputError(f"A workbook holds {_MOST_ROWS - 1:,} rows at most. End the name in .csv.")
        for column, cell in enumerate(row):
            if isinstance(cell, date) and cell.year > 1900:  # Spreadsheets count no earlier day rightly.
                page.write_datetime(number, column, cell, moment if isinstance(cell, datetime) else day)
            elif isinstance(cell, int | float) and abs(cell) < _LARGEST_EXACT:
                page.write_number(number, column, cell, units.get(column))
            elif cell not in (None, ""):
                _write_text(page, number, column, str(cell))
    if sheet.plot:
        page.insert_chart(1, len(sheet.header) + 1, _chart_of(book, sheet.name, sheet.plot))


def _chart_of(book: Any, sheet: str, plot: Plot) -> Any:
    """The spreadsheet's own chart of a sheet's cells, so that it can be restyled, and follows an edit."""
    chart, last = book.add_chart({"type": plot.kind}), len(plot.labels)
    labels = [sheet, 1, 0, last, 0]
    for column in range(1, len(plot.series) + 1):
        chart.add_series({"name": [sheet, 0, column], "categories": labels, "values": [sheet, 1, column, last, column]})
    # XlsxWriter takes a title such as Rows!A1 for a formula, unless a word joiner breaks that up.
    chart.set_title({"name": visible(plot.title[:250]).replace("!", "!\u2060"), "name_font": {"size": 13}})
    chart.set_legend({"position": "bottom", "none": len(plot.series) == 1})
    chart.set_size({"width": 720, "height": max(360, 22 * last) if plot.kind == "bar" else 360})
    if plot.kind == "bar":
        chart.set_y_axis({"reverse": True})
    return chart


def _write_text(page: Any, row: int, column: int, text: str, *style: object) -> None:
    if len(text) > _LONGEST_TEXT:
        raise BadInputError(
            f"Row {row + 1} has a value of more than {_LONGEST_TEXT:,} characters, which a workbook cannot hold. "
            "End the name in .csv."
        )
    if text.startswith("<r>"):  # XlsxWriter would copy it into the file as markup, unless it comes in pieces.
        page.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        page.write_string(row, column, text, *style)


def inert(cell: object) -> object:
    """The cell, with an apostrophe before it if a spreadsheet could run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
