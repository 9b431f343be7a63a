"""Open one of our SQLite files, bring it up to date, and turn its failures into messages."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ..errors import StorageError
from .formats import Format
from .space import disk_is_full, has_no_room, is_lack_of_room

_PATIENCE = 30
_BRIEFLY = 3
# A write-ahead log needs a file of 32 kB beside the database even to be read, and a migration needs more.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_WRITE)
# What SQLite says of a full disk that has kept it from making a file, or has left it only reading.
_MAYBE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


@contextmanager
def reported(path: Path) -> Iterator[None]:
    """Turn a failure of the disk or the file into a `StorageError` with its remedy."""
    try:
        yield
    except OSError as error:
        if is_lack_of_room(error):
            raise disk_is_full(error.filename) from error
        raise
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _MAYBE_NO_ROOM and has_no_room(path.parent):
            raise disk_is_full(path) from error
        remedies = {
            sqlite3.SQLITE_FULL: "Free some disk space; all that was stored before is safe.",
            sqlite3.SQLITE_IOERR: "Check that the disk has room; all that was stored before is safe.",
            sqlite3.SQLITE_BUSY: "Another program is holding it; close that and try again.",
            sqlite3.SQLITE_CORRUPT: "Restore it from a backup, or move it aside to start afresh.",
            sqlite3.SQLITE_NOTADB: "Restore it from a backup, or move it aside to start afresh.",
            sqlite3.SQLITE_READONLY: "Free some disk space or make the data folder writable, then start again.",
            sqlite3.SQLITE_CANTOPEN: "Make the data folder writable, or set GLIMMER_DESKTOP_HOME.",
        }
        if not (remedy := remedies.get(code)):
            raise
        raise StorageError(f"{path}: {error}. {remedy}") from error


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Hold the write lock, and commit all that is done inside or none of it. It joins one that is under way."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def open_database(path: Path, first_schema: str, format_: Format[sqlite3.Connection]) -> sqlite3.Connection:
    """A connection to a database in today's format. On a disk with no room, it can be read but not written.

    A new database is made in format 1 and then migrated, so that it cannot differ from one that a user has kept.
    """
    with reported(path):
        try:
            return _open_to_write(path, first_schema, format_)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode not in _NO_ROOM:
                raise
            return _open_to_read(path, first_schema, format_)


def _open_to_write(path: Path, first_schema: str, format_: Format[sqlite3.Connection]) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        database = on_failure.enter_context(closing(_connect(path.as_uri())))
        format_.require_known(found := _format_of(database), path)
        if not found:
            _set_journal(database, "WAL", _PATIENCE)
        # With a write-ahead log, a commit survives the process being killed without waiting for the disk.
        database.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        if found < format_.number:
            _migrate(database, path, first_schema, format_)
        on_failure.pop_all()
    return database


def _open_to_read(path: Path, first_schema: str, format_: Format[sqlite3.Connection]) -> sqlite3.Connection:
    """Open a database without writing to the disk. One in an earlier format is migrated in a copy.

    With `readonly_shm`, SQLite keeps the log's index in memory, but wants the index's file to be there. That file is
    gone if there was room for it and not for a migration, and then there is room to make it again.
    """
    has_index = Path(f"{path.resolve()}-shm").exists()
    with ExitStack() as on_failure:
        database = on_failure.enter_context(closing(_connect(f"{path.as_uri()}?mode=ro&readonly_shm={has_index:d}")))
        format_.require_known(found := _format_of(database), path)
        if found == format_.number:
            on_failure.pop_all()
        else:
            database = copy_in_memory(database)
            _migrate(database, path, first_schema, format_)
    forbid_writes(database)
    return database


def copy_in_memory(database: sqlite3.Connection) -> sqlite3.Connection:
    database.backup(copy := _connect(":memory:"))
    return copy


def forbid_writes(database: sqlite3.Connection) -> None:
    """Make a write fail, since one to a copy would seem to be kept."""
    database.execute("PRAGMA query_only = ON")


def is_read_only(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA query_only").fetchone()[0])


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)


def _format_of(database: sqlite3.Connection) -> int:
    """The format's number, or 0 for a database that is still empty."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _migrate(database: sqlite3.Connection, path: Path, first_schema: str, format_: Format[sqlite3.Connection]) -> None:
    """Bring a database to today's format in one transaction, so that a kill or a failure leaves it as it was."""
    with transaction(database):
        # Read again under the lock, since another program may have got here first.
        if not (found := _format_of(database)):
            for statement in first_schema.split(";"):
                database.execute(statement)
        format_.migrate(database, found, path)
        database.execute(f"PRAGMA user_version = {format_.number}")


def require_unused(path: Path) -> None:
    """Refuse a database that another connection has open. After a delete, that one would write to a lost file."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, timeout=0)) as database:  # It may be damaged.
        try:
            _set_journal(database, "DELETE", _BRIEFLY)  # Only the sole connection can leave the write-ahead log.
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StorageError(f"{path} is open in another window or command. Close that first.") from error
        else:
            _set_journal(database, "WAL", _BRIEFLY)  # In case it cannot be deleted after all.


def _set_journal(database: sqlite3.Connection, mode: str, patience: float) -> None:
    """Set the journal mode, waiting for the lock. SQLite does not wait for this one as it does for others."""
    deadline = time.monotonic() + patience
    while True:
        try:
            database.execute(f"PRAGMA journal_mode = {mode}")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
