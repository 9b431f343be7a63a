"""Copy staged records into a workspace that others are using, in steps that each hold the write lock briefly.

A copy is a table with no description, so no reader knows of it until `reveal` gives it one.
"""

from collections.abc import Callable
from pathlib import Path

import msgspec

from ..collection import Collection
from ..steps import next_step
from ..store import Workspace


def copy_in(
    workspace: Workspace, staging: Path, staged: Collection, import_id: str, on_progress: Callable[[float], None]
) -> int:
    """Copy a staged collection's records into a new table, and return that table's number."""
    database = workspace.database
    with workspace.transaction():
        copy = msgspec.structs.replace(staged, number=workspace.take_number())
        database.execute("UPDATE collection_numbers SET filled_by = ? WHERE number = ?", (import_id, copy.number))
        workspace.create_table(copy)
        workspace.index_keys(copy)  # Afterwards it would be quicker, but one long step.
    source, columns = f"staging.{staged.table}", ", ".join(staged.columns)
    insert = (
        f"INSERT INTO main.{copy.table} (rowid, {columns}) "
        f"SELECT rowid, {columns} FROM {source} WHERE rowid > ? AND rowid <= ?"
    )
    database.execute("ATTACH ? AS staging", (str(staging),))
    try:
        done = 0
        while True:
            step = next_step(database, source, staged.text_sql, done)
            with workspace.transaction():
                database.execute(insert, (step.after, step.last))
            on_progress(step.share_done)
            if step.is_final:
                return copy.number
            done = step.last
    finally:
        database.execute("DETACH staging")


def reveal(workspace: Workspace, collection: Collection) -> None:
    """Make the copy with this collection's number a collection. Call it inside a transaction."""
    workspace.database.execute("UPDATE collection_numbers SET filled_by = NULL WHERE number = ?", (collection.number,))
    workspace.enter(collection)


def discard_copies(workspace: Workspace, import_id: str) -> None:
    """Delete the copies that an import made and never revealed."""
    database = workspace.database
    numbers = database.execute("SELECT number FROM collection_numbers WHERE filled_by = ?", (import_id,)).fetchall()
    for (number,) in numbers:
        nameless = Collection("", number, "", ())
        columns = database.execute("SELECT name FROM pragma_table_info(?)", (nameless.table,))
        copy = msgspec.structs.replace(nameless, fields=tuple(name for (name,) in columns))
        done = 0
        while not (step := next_step(database, copy.table, copy.text_sql, done)).is_final:
            with workspace.transaction():
                database.execute(f"DELETE FROM {copy.table} WHERE rowid <= ?", (step.last,))
            done = step.last
        with workspace.transaction():
            database.execute(f"DROP TABLE {copy.table}")
            database.execute("UPDATE collection_numbers SET filled_by = NULL WHERE number = ?", (number,))
