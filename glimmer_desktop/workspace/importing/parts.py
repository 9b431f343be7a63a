"""Read from a workbook's own XML what its reader does not tell: formulas without results, and padding with zeros."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

_BLOCK = 1_000_000
_INDEXES = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
_STYLES = "xl/styles.xml"
# The cell's attributes, the element that holds its result, and the result.
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</[^<>]*>)\s*(?:<(?:\w+:)?(v|is)\b[^<>]*>([^<]*))?"
)
_ADDRESS = re.compile(rb"""\br=["']([A-Za-z]+)(\d+)""")


def members_of(archive: ZipFile) -> dict[str, str]:
    """The member that holds each sheet, by the sheet's name. Empty for any workbook but Excel's XML."""
    members = set(archive.namelist())
    if not members.issuperset(_INDEXES):
        return {}
    book, links = (ElementTree.fromstring(archive.read(name)) for name in _INDEXES)
    targets = {link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
    return {
        sheet.get("name", ""): targets[link]
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for name, link in sheet.items()
        if name.endswith("}id") and targets.get(link) in members
    }


def uncalculated_cell(archive: ZipFile, member: str) -> str | None:
    """The place of a formula that was saved without a result, as in a workbook that a script wrote."""
    settings = ElementTree.fromstring(archive.read(_INDEXES[0])).iterfind("{*}calcPr")
    # Some writers leave the result out. Others put 0 for every one, and mark the workbook as stale.
    first, all_zero = None, any(setting.get("fullCalcOnLoad") in ("1", "true") for setting in settings)
    with archive.open(member) as part:
        for cells in _whole_cells(part):
            if b"f>" not in cells:
                continue
            for cell, element, result in _FORMULA.findall(cells):
                # A formula may rightly give empty text.
                if not element or (element == b"v" and not result.strip() and b"str" not in cell):
                    return _place(cell)
                first, all_zero = first or cell, all_zero and result == b"0"
    return _place(first) if first and all_zero else None


def zero_padded(archive: ZipFile, member: str) -> dict[int, dict[int, str]]:
    """By row and column from 0, the formats such as 00000 or 000-0000 that show a number as a code."""
    if _STYLES not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read(_STYLES))
    codes = {
        entry.get("numFmtId"): re.sub(r'[\\"]', "", entry.get("formatCode", ""))
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    masks = {
        str(number).encode(): mask
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if re.fullmatch(r"00[-0 ]*", mask := codes.get(style.get("numFmtId"), ""))
    }
    found: dict[int, dict[int, str]] = {}
    if masks:
        styled = re.compile(rb"""<(?:\w+:)?c\b([^<>]*\ss=["'](%s)["'][^<>]*)""" % b"|".join(masks))
        with archive.open(member) as part:
            for cell, style in (match for cells in _whole_cells(part) for match in styled.findall(cells)):
                if address := _ADDRESS.search(cell):
                    found.setdefault(int(address[2]) - 1, {})[column_number(address[1]) - 1] = masks[style]
    return found


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _place(cell: bytes) -> str:
    address = _ADDRESS.search(cell)
    return f"cell {(address[1] + address[2]).decode()}" if address else "a cell"


def _whole_cells(part: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := part.read(_BLOCK):
        cells, _, rest = (rest[-_BLOCK:] + block).rpartition(b"c>")
        yield cells
