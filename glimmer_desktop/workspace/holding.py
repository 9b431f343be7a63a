"""Which cells of a workspace hold a given value, and which of them a model wrote."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from ..ledger.records import Change
from .collection import Collection
from .documents.fields import ATTACHED_TO, FROM_THE_DOCUMENT, SENDER
from .store import Workspace

# More records than this with one value would tell nothing more.
_ENOUGH = 1000


class CellPlace(NamedTuple):
    """One field of one record."""

    collection: str
    id: str
    field: str


def cells_holding(workspace: Workspace, value: str) -> Iterator[CellPlace]:
    """The cells whose whole value this is, or that have it as one value of a list or object."""
    quoted = msgspec.json.encode(value)
    for collection in filter(_is_stored, workspace.collections().values()):
        for field in collection.fields:
            column = collection.column(field)
            test = f"trim({column}) = ? COLLATE NOCASE OR (typeof({column}) = 'blob' AND instr({column}, ?))"
            query = f"SELECT {collection.key_sql} FROM {collection.table} WHERE {test} LIMIT {_ENOUGH}"
            for (key,) in workspace.database.execute(query, (value, quoted)).fetchall():
                yield CellPlace(collection.name, key, field)


def cells_that_held(workspace: Workspace, changes: Iterable[Change], value: str) -> set[CellPlace]:
    """The cells whose whole value this was, or one value of their list, before a model first changed them."""
    stored = {name for name, collection in workspace.collections().items() if _is_stored(collection)}
    held: set[CellPlace] = set()
    written: set[CellPlace] = set()
    for change in changes:
        if change.external or change.collection not in stored:
            continue
        for field in change.fields:
            cell, before = CellPlace(change.collection, change.id, field), (change.before or {}).get(field)
            items = before if isinstance(before, list) else [before]
            if cell not in written and any(str(item).strip().casefold() == value.casefold() for item in items):
                held.add(cell)
            written.add(cell)
    return held


def cells_written(changes: Iterable[Change]) -> set[CellPlace]:
    """The cells that a model's changes gave their value."""
    return {
        CellPlace(change.collection, change.id, field)
        for change in changes
        if not change.external
        for field in change.written
    }


def is_a_documents_word(workspace: Workspace, cell: CellPlace, *, but_senders: bool) -> bool:
    """Whether a document filled the cell. `but_senders` excepts who sent a mail that is not itself an attachment."""
    collection = workspace.collections().get(cell.collection)
    if not (collection and collection.has_documents and cell.field in FROM_THE_DOCUMENT):
        return False
    if cell.field != SENDER or not but_senders:
        return True
    return ATTACHED_TO in (workspace.get(collection, cell.id) or {})


def _is_stored(collection: Collection) -> bool:
    """Whether it is neither the outbox nor a kept result, in which a model can put what it likes."""
    return not (collection.is_outbox or collection.query)
