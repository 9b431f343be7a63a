"""A person's own changes to a collection: one cell, or one more field. Each is one entry of the journal."""

from typing import Any

import msgspec

from ..ledger.records import Change
from ..protocol.conversation import Json
from .collection import Collection, cell_text
from .documents.fields import require_editable
from .fitting import examples_of, fitted
from .kinds import COMMA, JSON, TEXT
from .reshaping import Reshaping
from .saved import SavedWorkspace
from .store import WorkspaceError

_LONGEST_NAME = 100


def edit_cell(workspace: SavedWorkspace, collection: Collection, seen: Json, field: str, text: str) -> int | None:
    """Write typed text into a field of the record that the person saw, unless that cell has changed since.

    Returns the number of the journal entry, or None if the cell says that already.
    """
    if field == collection.key:
        raise WorkspaceError(f"{field} tells the records apart, so it cannot be changed.")
    require_editable(collection, [field])
    id_, shown = cell_text(seen.get(collection.key)), cell_text(seen.get(field))
    if text == shown:
        return None
    collection = workspace.current(collection)
    if field not in collection.fields:
        raise WorkspaceError(f"{field} has been removed in the meantime, so nothing was written.")
    value = _typed(collection.kinds.get(field), field, seen.get(field), text)
    value = fitted(collection, field, value, examples_of(workspace, collection, field))
    with workspace.transaction():
        record = workspace.get(workspace.current(collection), id_)
        if record is None or cell_text(record.get(field)) != shown:
            raise WorkspaceError(f"{id_} in {collection.name} has changed in the meantime, so nothing was written.")
        if cell_text(value) == shown:
            return None
        workspace.apply([Change(collection.name, id_, record, record | {field: value})])
        return workspace.journal.standing()[-1]


def add_field(
    workspace: SavedWorkspace, collection: Collection, name: str, kind: str = TEXT, *, private: bool = False
) -> int:
    """Give a collection an empty field, and return the number of the journal entry."""
    name = " ".join(name.split())
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise WorkspaceError(f"A field needs a name, of at most {_LONGEST_NAME} ordinary characters.")
    with workspace.transaction():
        collection = workspace.current(collection)
        if taken := [field for field in collection.fields if field.casefold() == name.casefold()]:
            raise WorkspaceError(f"{collection.name} has a field {taken[0]} already.")
        reshaping = Reshaping(collection.name, (name,), {name: (None, kind)}, (name,) if private else ())
        return workspace.journal.reshape(f"Added the field {name} to {collection.name}", reshaping)


def _typed(kind: str | None, field: str, earlier: Any, text: str) -> Any:
    """The value that text stands for. Where a cell held JSON other than text, such as a list or true, it stays JSON."""
    holds_json = kind == JSON if earlier is None else not isinstance(earlier, str)
    if not holds_json or kind == COMMA:
        return text
    if not text.strip():
        return None
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if isinstance(earlier, list | dict):
            raise WorkspaceError(f"{field} holds JSON, and this is not: {error}.") from error
        return text
