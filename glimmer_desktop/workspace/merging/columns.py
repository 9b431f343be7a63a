"""Pair an export's columns with a collection's fields, and compare their cells by what they mean."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from ..collection import Collection, cell_text
from ..kinds import (
    COMMA,
    COMMA_MEASURE,
    DMY,
    IN_UTC,
    MDY,
    MEASURE,
    MEASURES,
    ORDER_OF,
    ORDERS,
    PAST,
    POINT,
    QUANTITIES,
    WHOLE,
    is_blank,
    reading,
    tidied,
    units_in,
)
from ..store import Workspace, WorkspaceError

# Kinds that differ only in spelling, so that the same text can stand for different values.
_TWINS = ((POINT, COMMA), (MEASURE, COMMA_MEASURE), (DMY, MDY), (PAST[DMY], PAST[MDY]), (IN_UTC[DMY], IN_UTC[MDY]))
_RIVALS = dict(_TWINS) | {second: first for first, second in _TWINS}
_WITH_POINT, _WITH_COMMA = (POINT, MEASURE), (COMMA, COMMA_MEASURE)
_OTHER_MARK = str.maketrans(".,", ",.")
_NO_FIGURES = str.maketrans("", "", "0123456789.,")


class Export(NamedTuple):
    """One table of a fresh export, in the workspace that it was read into."""

    workspace: Workspace
    collection: Collection
    # The fields that look private.
    private: tuple[str, ...] = ()
    # What was noted while it was read.
    notes: tuple[str, ...] = ()


class Pair(NamedTuple):
    """A column of the export, and the field of the collection that it belongs to."""

    field: str
    column: str
    # The kinds by which the field's cells and the column's are read. None is for text.
    ours: str | None
    theirs: str | None

    def spelt(self, cell: Any) -> Any:
        """A cell of the export, written so that the field reads it as the same value."""
        if self.ours == self.theirs or not isinstance(cell, str) or (value := _value(self.theirs, cell)) is None:
            return cell
        for text in _spellings(cell, value):
            if _value(self.ours, text) == value:
                return text
        raise WorkspaceError(
            f"{self.field} is read as a {self.ours}, and {cell} cannot be written so. Set its kind, and merge again."
        )

    def alike(self, first: Any, second: Any) -> bool:
        """Whether two cells of the field say the same, as 1,200.00 and 1200 do. €5 and $5 do not."""
        if first == second:
            return True
        if (value := _value(self.ours, first)) != _value(self.ours, second):
            return False
        first, second = text_of(first), text_of(second)
        if value is None:
            return tidied(first) == tidied(second)
        around = first.translate(_NO_FIGURES).strip(), second.translate(_NO_FIGURES).strip()
        units = around if self.ours in MEASURES else tuple(map(_units, around))
        return not all(units) or units[0] == units[1]

    def identity(self, cell: Any) -> str:
        """A cell of the field as a key: the same for cells that are read alike, and empty for an empty one."""
        text = text_of(cell)
        if not self.ours or text.isdecimal():
            return text if text.strip() else ""
        if (value := _value(self.ours, cell)) is None:
            return "" if is_blank(text) else text
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def text_of(cell: Any) -> str:
    """A stored cell as it is shown."""
    if type(cell) is str:
        return cell
    return cell_text(msgspec.json.decode(cell) if isinstance(cell, bytes) else cell)


def own_fields(collection: Collection) -> list[str]:
    """A collection's fields, without a row number that we added."""
    return [field for field in collection.fields if not (collection.numbered and field == collection.key)]


def field_named(name: str, fields: Sequence[str]) -> str | None:
    """The field of that name, or else the only one that differs from it just in letter case or spacing."""
    if name in fields:
        return name
    similar = [field for field in fields if _plain(field) == _plain(name)]
    return similar[0] if len(similar) == 1 else None


def shared_columns(collection: Collection, export: Collection) -> dict[str, str]:
    """For each column of the export that the collection has, the field. No field is given twice."""
    columns, fields = own_fields(export), own_fields(collection)
    shared = {column: column for column in columns if column in fields}
    for column in columns:
        free = [field for field in fields if field not in shared.values()]
        # An earlier merge gave a column this name if its own was taken, as by our row number.
        renamed = f"{column}_2" if field_named(column, collection.fields) else column
        if column not in shared and (field := field_named(column, free) or field_named(renamed, free)):
            shared[column] = field
    return shared


def kind_after(ours: str | None, theirs: str | None) -> str | None:
    """The kind of a field that has values, once it also has the export's. It may gain fractions, or other zones."""
    if ours == WHOLE and theirs in (POINT, COMMA):
        return theirs
    return IN_UTC[ours] if ours in ORDERS and theirs in IN_UTC.values() else ours


def paired(field: str, column: str, ours: str | None, theirs: str | None) -> Pair:
    """A pair that reads the column as the field is read, but with the export's decimal mark or order of dates."""
    if ours is None or ours not in QUANTITIES:
        return Pair(field, column, None, None)
    if (ours in _WITH_POINT and theirs in _WITH_COMMA) or (ours in _WITH_COMMA and theirs in _WITH_POINT):
        return Pair(field, column, ours, _RIVALS[ours])
    if ours in ORDER_OF and (order := ORDER_OF.get(theirs or "")) in (DMY, MDY):
        twins = next((twins for twins in (PAST, IN_UTC) if ours in twins.values()), {})
        return Pair(field, column, ours, twins.get(order, order))
    return Pair(field, column, ours, ours)


def best_reading(pair: Pair, export: Export, seen: Sequence[tuple[Any, Any]]) -> Pair:
    """The pair, with the column read in the other spelling if all of it can be, and more values then stay the same.

    `seen` has some records' cells in the last export and in this one. A file alone cannot tell 1.234 from 1,234.
    """

    def unchanged(kind: str | None) -> int:
        return sum(_value(pair.ours, last) == _value(kind, cell) for last, cell in seen)

    rival = _RIVALS.get(pair.theirs or "")
    if not rival or unchanged(rival) <= unchanged(pair.theirs):
        return pair
    table, column = export.collection.table, export.collection.column(pair.column)
    cells = export.workspace.database.execute(f"SELECT DISTINCT {column} FROM {table}").fetchall()
    if any(_value(rival, cell) is None and _value(pair.theirs, cell) is not None for (cell,) in cells):
        return pair
    return pair._replace(theirs=rival)


def units_of(workspace: Workspace, collection: Collection, field: str) -> set[str]:
    """The currencies, and the per cent sign, that a column's cells are written with."""
    column = collection.column(field)
    marked = f"trim({column}, '0123456789.,+-() ')"
    query = f"SELECT DISTINCT {marked} FROM {collection.table} WHERE {column} GLOB '*[0-9]*' AND {marked} != ''"
    return units_in(form for (form,) in workspace.database.execute(query))


def _spellings(cell: str, value: Any) -> Iterator[str]:
    """Ways to write a value, those nearest to its cell first."""
    if isinstance(value, int | float):
        if "." in cell or "," in cell:
            yield cell.translate(_OTHER_MARK)
        yield cell
        yield str(value).translate(_OTHER_MARK)
    else:
        yield cell
    yield str(value)


def _value(kind: str | None, cell: Any) -> Any:
    """The quantity in a cell. None if it has none, and for any cell of text."""
    return _reading(kind, cell) if kind else None


_reading = lru_cache(maxsize=65536)(reading)


@lru_cache(maxsize=1024)
def _units(form: str) -> frozenset[str]:
    return frozenset(units_in([form]))


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", " ", name.casefold()).strip()
