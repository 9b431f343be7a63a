"""Write a merge's changes, or take them back, holding the write lock as briefly as SQLite allows.

An update here names only the key and the fields that it changes. Nothing is compared with what is stored: the caller
knows from the journal that the records are as it found them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...ledger.records import Change
from ..collection import Collection, cell_of
from ..store import Workspace


class Statements(NamedTuple):
    """SQL statements in the order in which they are to run, each with the values for all of its rows."""

    collection: Collection
    rows: Mapping[str, list[Sequence[Any]]]

    def run(self, workspace: Workspace) -> None:
        """Run them inside the caller's transaction, and leave the search index to be built again in steps."""
        for statement, rows in self.rows.items():
            workspace.database.executemany(statement, rows)
        collection = workspace.current(self.collection)
        if self.rows and (collection.indexed or collection.indexed_to):
            workspace.database.execute(f"INSERT INTO {collection.index} ({collection.index}) VALUES ('delete-all')")
            workspace.describe(collection, indexed=False, indexed_to=0)


def statements_for(collection: Collection, changes: Sequence[Change], places: Mapping[str, int]) -> Statements:
    """The statements that make these changes. `places` has, by key, the row numbers that new records should get."""
    table, by_key = collection.table, f"WHERE {collection.key_sql} = ?"
    updates: dict[tuple[str, ...], list[Sequence[Any]]] = defaultdict(list)
    created: list[Sequence[Any]] = []
    deleted: list[Sequence[Any]] = []
    for change in changes:
        if change.after is None:
            deleted.append((change.id,))
        elif change.before is None:
            place = places.get(change.id)
            created.append([place, place, *collection.row(change.after)])
        else:
            fields = tuple(field for field in change.before | change.after if field != collection.key)
            cells = [cell_of(change.after[field]) if field in change.after else None for field in fields]
            updates[fields].append((*cells, change.id))
    rows = {
        f"UPDATE {table} SET {', '.join(f'{collection.column(field)} = ?' for field in fields)} {by_key}": values
        for fields, values in updates.items()
    }
    if created:
        # If its place has been taken, a record goes to the end.
        free_place = f"nullif(?, (SELECT rowid FROM {table} WHERE rowid = ?))"
        marks = ", ".join("?" for _ in collection.fields)
        rows[f"INSERT INTO {table} (rowid, {', '.join(collection.columns)}) VALUES ({free_place}, {marks})"] = created
    if deleted:
        rows[f"DELETE FROM {table} {by_key}"] = deleted
    return Statements(collection, rows)
