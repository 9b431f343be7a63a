"""Write CSV that a spreadsheet opens as text, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import IO

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?[\d.,]+%?")


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as another encoding.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    text.flush()
    text.detach()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
