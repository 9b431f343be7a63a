"""Open one of our SQLite files, and turn its failures into messages."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ..errors import StorageError

_PATIENCE = 30
_BRIEFLY = 3


@contextmanager
def reported(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        remedies = {
            sqlite3.SQLITE_FULL: "Free some disk space; all that was stored before is safe.",
            sqlite3.SQLITE_IOERR: "Check that the disk has room; all that was stored before is safe.",
            sqlite3.SQLITE_BUSY: "Another program is holding it; close that and try again.",
            sqlite3.SQLITE_CORRUPT: "Restore it from a backup, or move it aside to start afresh.",
            sqlite3.SQLITE_NOTADB: "Restore it from a backup, or move it aside to start afresh.",
            sqlite3.SQLITE_READONLY: "Make the data folder writable, or set GLIMMER_DESKTOP_HOME.",
            sqlite3.SQLITE_CANTOPEN: "Make the data folder writable, or set GLIMMER_DESKTOP_HOME.",
        }
        if not (remedy := remedies.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)):
            raise
        raise StorageError(f"{path}: {error}. {remedy}") from error


def open_database(path: Path, version: int, schema: str) -> sqlite3.Connection:
    with reported(path):
        database = sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)
        try:
            (found,) = database.execute("PRAGMA user_version").fetchone()
            if found > version:
                raise StorageError(
                    f"{path} was written by a newer release and was left untouched. Update Glimmer Desktop."
                )
            if not found:
                _set_journal(database, "WAL", _PATIENCE)
                database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
            # With a write-ahead log, a commit survives the process being killed without waiting for the disk.
            database.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        except BaseException:
            database.close()
            raise
    return database


def require_unused(path: Path) -> None:
    """Before deleting one: whoever has it open would go on writing to a file that is gone."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, timeout=0)) as database:  # It may be damaged.
        try:
            _set_journal(database, "DELETE", _BRIEFLY)  # Only the sole connection can leave the write-ahead log.
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StorageError(f"{path} is open in another window or command. Close that first.") from error
        else:
            _set_journal(database, "WAL", _BRIEFLY)  # In case it cannot be deleted after all.


def _set_journal(database: sqlite3.Connection, mode: str, patience: float) -> None:
    """SQLite does not wait for this lock as it does for others, and two programs may start at once."""
    deadline = time.monotonic() + patience
    while True:
        try:
            database.execute(f"PRAGMA journal_mode = {mode}")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
