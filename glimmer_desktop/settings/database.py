"""Open one of our SQLite files, and turn its failures into messages."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import StorageError

_PATIENCE = 30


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
                _use_wal(database)
                database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
            # With a write-ahead log, a commit survives the process being killed without waiting for the disk.
            database.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        except BaseException:
            database.close()
            raise
    return database


def _use_wal(database: sqlite3.Connection) -> None:
    """SQLite does not wait for this lock as it does for others, and two programs may start at once."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
