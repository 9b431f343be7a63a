"""Keep the rows of a query as a new collection."""

from ..ledger.records import OUTBOX
from .collection import Collection
from .importing.files import collection_name, first_free
from .importing.table import field_names
from .kinds import JSON
from .saved import SavedWorkspace
from .sql import QueryTable, result_columns
from .store import MAX_FIELDS, WorkspaceError
from .survey import SurveyedColumn


def keep_rows(workspace: SavedWorkspace, name: str, sql: str, table: QueryTable) -> Collection:
    """Store a query's rows under a name that is free. A column that may hold something private is marked so."""
    if not any(map(str.isalnum, name)):
        raise WorkspaceError("Give the collection a name, with a letter or a digit in it.")
    if len(table.header) > MAX_FIELDS:
        raise WorkspaceError(f"A collection can have at most {MAX_FIELDS} fields.")
    name, fields = collection_name(name), field_names(table.header, workspace.path)
    private = _private_among(workspace, sql, fields)
    key = first_free("row", {field.casefold() for field in fields})
    with workspace.transaction():
        if name in (OUTBOX, *map(str.casefold, workspace.collections())):
            raise WorkspaceError(f"The name {name} is taken. Choose another.")
        collection = workspace.create(name, key, (*fields, key))
        workspace.insert(collection, ([*row, number] for number, row in enumerate(table.rows, 1)))
        workspace.index_keys(collection)
        found = {field: SurveyedColumn(workspace, collection, field).kind for field in collection.fields}
        kinds = {field: kind for field, kind in found.items() if kind != JSON}
        return workspace.describe(collection, kinds=kinds, private=private, numbered=True, query=sql)


def _private_among(workspace: SavedWorkspace, sql: str, fields: list[str]) -> tuple[str, ...]:
    """The fields that come from private ones. If the query cannot be followed, that is all of them."""
    try:
        columns = result_columns(workspace, sql)
    except WorkspaceError:  # What it read has been deleted or changed since.
        return tuple(fields)
    if not columns.traced or len(columns.traced) != len(fields):
        return tuple(fields) if columns.reads_private or not columns.reads_records else ()
    return tuple(field for field, column in zip(fields, columns.traced, strict=True) if column.is_private)
