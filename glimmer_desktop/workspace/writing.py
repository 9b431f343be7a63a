"""Write rows into a collection's table, and keep its search index in step. Call these inside a transaction."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from ..protocol.conversation import Json
from .collection import Collection

# Takes a JSON list of row numbers.
_AMONG = "rowid IN (SELECT value FROM json_each(?))"


def write_rows(
    database: sqlite3.Connection,
    collection: Collection,
    numbers: dict[str, int],
    outcome: dict[str, Json | None],
    places: Mapping[tuple[str, str], int],
) -> None:
    """Store what each key's record is to be, or delete it for None. `numbers` has the rows of those that exist.

    The search index is told of all rows at once, since each statement costs it a segment.
    """
    table, columns, marks = collection.table, ", ".join(collection.columns), placeholders_for(collection.fields)
    rows = {key: collection.row(record) for key, record in outcome.items() if record is not None}
    _reindex(database, collection, numbers.values(), remove=True)
    gone = [number for key, number in numbers.items() if key not in rows]
    database.execute(f"DELETE FROM {table} WHERE {_AMONG}", (as_json_list(gone),))
    changed = {number: rows[key] for key, number in numbers.items() if key in rows}
    database.executemany(
        f"UPDATE {table} SET ({columns}) = ({marks}) WHERE rowid = ?",
        ([*row, number] for number, row in changed.items()),
    )
    written = list(changed)
    # If its place has been taken, a record goes to the end.
    free_place = f"nullif(?, (SELECT rowid FROM {table} WHERE rowid = ?))"
    insert = f"INSERT INTO {table} (rowid, {columns}) VALUES ({free_place}, {marks})"
    for key, row in rows.items():
        if key not in numbers:
            place = places.get((collection.name, key))
            written.append(database.execute(insert, [place, place, *row]).lastrowid or 0)
    _reindex(database, collection, written)


def index_rows(
    database: sqlite3.Connection, collection: Collection, test: str, values: Sequence[Any], *, remove: bool = False
) -> None:
    """Add the rows that pass an SQL test to the search index. It keeps no text, so removing needs their text too."""
    command, verb = (f"{collection.index}, ", "'delete', ") if remove else ("", "")
    database.execute(
        f"INSERT INTO {collection.index} ({command}rowid, words) "
        f"SELECT {verb}rowid, spaced({collection.text_sql}) FROM {collection.table} WHERE {test} ORDER BY rowid",
        values,
    )


def as_json_list(values: Iterable[int | str]) -> str:
    return msgspec.json.encode(list(values)).decode()


def placeholders_for(fields: Sequence[str]) -> str:
    return ", ".join("?" * len(fields))


def _reindex(
    database: sqlite3.Connection, collection: Collection, numbers: Iterable[int], *, remove: bool = False
) -> None:
    """Add these rows to the search index, or remove them. Rows that it has not reached yet are left to it."""
    reached = [number for number in numbers if collection.indexed or number <= collection.indexed_to]
    if reached:
        index_rows(database, collection, _AMONG, (as_json_list(reached),), remove=remove)
