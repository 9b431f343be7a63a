"""Find formulas that were never calculated, as in a workbook that a script wrote. The reader sees only results."""

import re
import zipfile
from collections.abc import Container, Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from ...errors import BadInputError

_BLOCK = 1_000_000
_INDEXES = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
# The cell's attributes, the element that holds its result, and the result.
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</[^<>]*>)\s*(?:<(?:\w+:)?(v|is)\b[^<>]*>([^<]*))?"
)


def check_calculated(path: Path, sheets: Container[str]) -> None:
    with zipfile.ZipFile(path) as archive:
        members = set(archive.namelist())
        if not members.issuperset(_INDEXES):
            return
        book, links = (ElementTree.fromstring(archive.read(name)) for name in _INDEXES)
        targets = {link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
        stale = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            member = next((targets.get(link) for name, link in sheet.items() if name.endswith("}id")), None)
            if sheet.get("name") in sheets and member and member in members:
                with archive.open(member) as part:
                    if (cell := _uncalculated(part, stale)) is not None:
                        found = re.search(rb"""\br=["'](\w+)""", cell)
                        place = f"cell {found[1].decode()}" if found else "a cell"
                        raise BadInputError(
                            f"{path}, {place} of {sheet.get('name')}: its formula was saved without a result. Open "
                            "the file in Excel or LibreOffice, recalculate it, and save it again."
                        )


def _uncalculated(part: IO[bytes], stale: bool) -> bytes | None:
    """Some writers leave the result out. Others put 0 for every one, and mark the workbook as `stale`."""
    first, all_zero = None, stale
    for cell, element, result in _formulas(part):
        # A formula may rightly give empty text.
        if not element or (element == b"v" and not result.strip() and b"str" not in cell):
            return cell
        first, all_zero = first or cell, all_zero and result == b"0"
    return first if all_zero else None


def _formulas(part: IO[bytes]) -> Iterator[tuple[bytes, bytes, bytes]]:
    rest = b""
    while block := part.read(_BLOCK):
        cells, _, rest = (rest[-_BLOCK:] + block).rpartition(b"c>")
        if b"f>" in cells:
            yield from _FORMULA.findall(cells)
