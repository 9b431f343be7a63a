"""Let a model query the workspace: read-only, bounded in time, and with no way to a file."""

import math
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from ..protocol.conversation import Json
from .kinds import DATES, NUMBERS, TEXT
from .store import Collection, Workspace, WorkspaceError

TIME_LIMIT = 5.0
_LONGEST_VALUE = 16_000_000
_ALLOWED = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}


class Rows(NamedTuple):
    total: int
    rows: list[Json]


def typed(collection: Collection, field: str) -> str:
    """A field as an SQL expression. The casts make `id = '42'` and `id = 42` find the same record."""
    column, kind = collection.column(field), collection.kinds.get(field)
    if kind in NUMBERS:
        # Most cells are plain numbers, which SQLite reads far quicker than Python.
        plain = f"{column} GLOB '[0-9]*' AND {column} NOT GLOB '*[^0-9{'.' if kind == NUMBERS[0] else ''}]*'"
        return f"CAST(CASE WHEN {plain} THEN {column} ELSE reading('{kind}', {column}) END AS NUMERIC)"
    if kind in DATES:
        return f"CASE WHEN {column} GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]' THEN {column} ELSE reading('{kind}', {column}) END"
    if kind == TEXT:
        return f"CAST(nullif({column}, CAST('null' AS BLOB)) AS TEXT) COLLATE NOCASE"
    return f"CASE typeof({column}) WHEN 'blob' THEN json_extract(CAST({column} AS TEXT), '$') ELSE {column} END COLLATE NOCASE"


def select(workspace: Workspace, sql: str, limit: int, offset: int) -> Rows:
    with _confined(workspace, f"SELECT * FROM (\n{sql.strip().rstrip(';')}\n)") as cursor:
        names = [column[0] for column in cursor.description]
        skipped = sum(1 for _ in islice(cursor, offset))
        rows = [dict(zip(names, map(_plain, row), strict=True)) for row in cursor.fetchmany(limit)]
        return Rows(skipped + len(rows) + sum(1 for _ in cursor), rows)


def matching(workspace: Workspace, collection: Collection, condition: str, limit: int) -> list[Json]:
    """The records, as they are written, for which an SQL condition holds."""
    query = f"SELECT DISTINCT _rowid_ FROM {_quoted(collection.name)} WHERE (\n{condition}\n)"
    with _confined(workspace, query, with_rowid=collection) as cursor:
        numbers = cursor.fetchmany(limit + 1)
    if len(numbers) > limit:
        raise WorkspaceError(f"More than {limit:,} records match. Change them in smaller groups.")
    fetch = f"SELECT * FROM {collection.table} WHERE rowid = ?"
    return [collection.record(row) for number in numbers for row in workspace.database.execute(fetch, number[:1])]


@contextmanager
def _confined(workspace: Workspace, query: str, with_rowid: Collection | None = None) -> Iterator[sqlite3.Cursor]:
    database, collections = workspace.database, workspace.collections()
    views = ", ".join(_view(one, one == with_rowid) for one in collections.values())
    deadline = time.monotonic() + TIME_LIMIT

    def authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
        hidden = (
            action == sqlite3.SQLITE_READ
            and first in ("journal", "collections", "sqlite_master")
            and first not in collections
        )
        return (
            sqlite3.SQLITE_OK
            if action in _ALLOWED and not hidden and second != "load_extension"
            else sqlite3.SQLITE_DENY
        )

    database.execute("PRAGMA temp_store = MEMORY")
    longest = database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    database.set_authorizer(authorize)
    database.set_progress_handler(lambda: time.monotonic() > deadline, 2000)
    cursor = database.cursor()
    try:
        yield cursor.execute(f"WITH {views} {query}" if views else query)
    except (sqlite3.Error, MemoryError) as error:
        if time.monotonic() > deadline:
            raise WorkspaceError(f"The query was stopped after {TIME_LIMIT:g} seconds. Make it simpler.") from error
        tables = "; ".join(f"{name}({', '.join(map(_quoted, one.fields))})" for name, one in collections.items())
        raise WorkspaceError(
            f"SQL error: {error}. Only one SQLite SELECT is allowed. The tables are: {tables}"
        ) from error
    finally:
        cursor.close()
        database.set_progress_handler(None, 0)
        database.set_authorizer(None)
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, longest)


def _view(collection: Collection, with_rowid: bool) -> str:
    columns = [f"{typed(collection, field)} AS {_quoted(field)}" for field in collection.fields]
    columns += ["rowid AS _rowid_"] * with_rowid
    return f"{_quoted(collection.name)} AS NOT MATERIALIZED (SELECT {', '.join(columns)} FROM main.{collection.table})"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _plain(cell: Any) -> Any:
    if isinstance(cell, float):
        # Sums of cents pick up binary noise in the last digits.
        tidy = float(f"{cell:.12g}")
        return (tidy if math.isclose(tidy, cell, rel_tol=1e-13) else cell) if math.isfinite(cell) else str(cell)
    return cell.decode(errors="replace") if isinstance(cell, bytes) else cell
