"""Write CSV that a spreadsheet opens as text, never as formulas."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import IO

from ..regexes import lazy

_FORMULA = lazy(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# A signed amount or a phone number can name no function and no cell, and so stays as it is written.
_HARMLESS = lazy(r"[-+][-\d .,'’()/%$€£¥₹\xa0\u202f]*(?:(?<=\d)[eE][-+]?\d+| (?:USD|EUR|GBP|CHF))?")


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ",") -> None:
    # Without the byte order mark, Excel reads UTF-8 as another encoding.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    # With one column there is no separator to be seen, and a reader would take any other for it.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if len(header) == 1 else csv.QUOTE_MINIMAL)
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    text.flush()
    text.detach()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
