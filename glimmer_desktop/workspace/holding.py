"""Which cells of a workspace hold a given value, and which of them a model wrote."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from ..ledger.records import Change
from .store import Workspace

# More records than this with one value would tell nothing more.
_ENOUGH = 1000


class CellPlace(NamedTuple):
    """One field of one record."""

    collection: str
    id: str
    field: str


def cells_holding(workspace: Workspace, value: str) -> Iterator[CellPlace]:
    """The cells whose whole value this is, or that have it as one value of a list or object.

    The outbox and kept results are left out, since a model can put what it likes in those.
    """
    quoted = msgspec.json.encode(value)
    for collection in workspace.collections().values():
        if collection.is_outbox or collection.query:
            continue
        for field in collection.fields:
            column = collection.column(field)
            test = f"trim({column}) = ? COLLATE NOCASE OR (typeof({column}) = 'blob' AND instr({column}, ?))"
            query = f"SELECT {collection.key_sql} FROM {collection.table} WHERE {test} LIMIT {_ENOUGH}"
            for (key,) in workspace.database.execute(query, (value, quoted)).fetchall():
                yield CellPlace(collection.name, key, field)


def cells_written(changes: Iterable[Change]) -> set[CellPlace]:
    """The cells that a model's changes gave their value."""
    return {
        CellPlace(change.collection, change.id, field)
        for change in changes
        if not change.external
        for field in change.written
    }
