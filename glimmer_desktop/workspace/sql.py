"""Let a model query the workspace: read-only, bounded in time and memory, and with no way to a file."""

import math
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from typing import Any, NamedTuple

from ..protocol.conversation import Json
from .kinds import COMMA, DATES, NUMBERS, TEXT, UNTIDY, WHOLE
from .statement import Statement, quoted
from .store import Collection, Workspace, WorkspaceError

TIME_LIMIT = 5.0
# SQLite has one such limit for the whole process, and it cannot be lifted again. Nothing else of ours comes near it.
MEMORY_LIMIT = 1_000_000_000
MAX_SQL = 100_000
_LIMITS = {sqlite3.SQLITE_LIMIT_LENGTH: 16_000_000, sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 1000}
_MOST_CHARACTERS = 32_000_000
# Past this many rows it is quicker to have SQLite run the query again and count.
_COUNTED_HERE = 10_000
_TABLE_FUNCTIONS = ("json_each", "json_tree")
_FORBIDDEN_FUNCTIONS = ("load_extension", "fts3_tokenizer")
_ROW_NUMBER = quoted("\trow")  # No field has a tab in its name.
_ISO_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"


class Rows(NamedTuple):
    """One page of a query's rows, and how many it has in all."""

    total: int
    rows: list[Json]


def typed(collection: Collection, field: str) -> str:
    """A field as an SQL expression. The casts make `id = '42'` and `id = 42` find the same record."""
    column, kind = collection.column(field), collection.kinds.get(field)
    if kind in NUMBERS:
        # Where a column has fractions, its 5 must not divide as an integer.
        return f"CAST({number_sql(column, kind)} AS {'NUMERIC' if kind == WHOLE else 'REAL'})"
    if kind in DATES:
        plain = f"{column} GLOB '{_ISO_DAY}' AND {column} > '1'"
        return f"CAST(CASE WHEN {plain} THEN {column} ELSE reading('{kind}', {column}) END AS TEXT)"
    if kind == TEXT:
        return f"CAST(nullif({column}, CAST('null' AS BLOB)) AS TEXT) COLLATE NOCASE"
    if kind == UNTIDY:
        return f"CAST(reading('{kind}', {column}) AS TEXT) COLLATE NOCASE"
    # Digits in a blob are a whole number that SQLite would round.
    text = f"CAST({column} AS TEXT)"
    from_json = f"CASE WHEN {text} GLOB '[-0-9]*' THEN {text} ELSE json_extract({text}, '$') END"
    return f"CASE typeof({column}) WHEN 'blob' THEN {from_json} ELSE {column} END COLLATE NOCASE"


def number_sql(column: str, kind: str) -> str:
    """SQL for the number in a cell. Most are plain numbers, which SQLite reads far quicker than Python."""
    mark = "," if kind == COMMA else "."
    plain = f"{column} GLOB '[0-9]*' AND {column} NOT GLOB '*[^0-9{mark}]*' AND {column} NOT GLOB '*{mark}*{mark}*'"
    value = f"replace({column}, ',', '.')" if kind == COMMA else column
    return f"CASE WHEN {plain} THEN {value} ELSE number_in('{kind}', {column}) END"


def select(workspace: Workspace, sql: str, limit: int, offset: int) -> Rows:
    statement = _statement(sql)
    if not statement.is_select:
        raise WorkspaceError(f"Only one SQLite SELECT is allowed. {_tables(workspace)}")
    views, query = _prepared(workspace, statement)
    with _confined(workspace) as cursor:
        cursor.execute(f"{views} SELECT * FROM ({query})")
        names = [column[0].replace("`", '"') for column in cursor.description]
        total = sum(1 for _ in islice(cursor, offset))
        rows = [dict(zip(names, map(_plain, row), strict=True)) for row in _page(cursor, limit)]
        total += len(rows) + sum(1 for _ in islice(cursor, _COUNTED_HERE))
        if cursor.fetchone():
            (total,) = cursor.execute(f"{views} SELECT count(*) FROM ({query})").fetchone()
        return Rows(total, rows)


def matching(workspace: Workspace, collection: Collection, condition: str, limit: int) -> list[Json]:
    """The records, as they are written, for which an SQL condition holds."""
    statement = _statement(condition).without_first("where")
    views, test = _prepared(workspace, statement, subject=collection)
    with _confined(workspace) as cursor:
        cursor.execute(f"{views} SELECT {_ROW_NUMBER} FROM {quoted(collection.name)} WHERE ({test})")
        numbers = [number for (number,) in islice(cursor, limit + 1)]
    if len(numbers) > limit:
        raise WorkspaceError(f"More than {limit:,} records match. Change them in smaller groups.")
    return workspace.records_at(collection, sorted(numbers))


def _statement(sql: str) -> Statement:
    if len(sql) > MAX_SQL or "\0" in sql:
        raise WorkspaceError(f"SQL can have at most {MAX_SQL:,} characters, and no NUL among them.")
    statement = Statement(sql)
    depth = 0
    for token in statement.tokens:
        # It is run inside brackets of ours, and must stay inside them.
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
        if depth < 0:
            raise WorkspaceError("SQL error: a bracket is closed that was never opened.")
    return statement


def _prepared(workspace: Workspace, statement: Statement, subject: Collection | None = None) -> tuple[str, str]:
    """A WITH clause that makes a table of each collection in use, and the statement's own text."""
    names = statement.names + ([subject.name.lower()] if subject else [])
    named = set(names)
    used = [collection for collection in workspace.collections().values() if collection.name.lower() in named]
    for name in statement.summed:
        _require_numbers(workspace, used, name)
    # SQLite indexes a join by itself, but only on stored columns. Else it would compare every pair of records.
    joins = (
        sum(names.count(collection.name.lower()) for collection in used) > 1
        or names.count("select") > 1
        or "join" in named
    )
    views, has_dates = [], False
    for collection in used:
        fields = [field for field in collection.fields if field.lower() in named or statement.uses_every_column]
        has_dates |= any(collection.kinds.get(field) in DATES for field in fields)
        columns = [f"{typed(collection, field)} AS {quoted(field)}" for field in fields]
        if not columns or (subject and collection.name == subject.name):
            columns.append(f"rowid AS {_ROW_NUMBER}")
        stored = "MATERIALIZED" if joins else "NOT MATERIALIZED"
        views.append(
            f"{quoted(collection.name)} AS {stored} (SELECT {', '.join(columns)} FROM main.{collection.table})"
        )
    known = {name.lower() for collection in used for name in (collection.name, *collection.fields)}
    return f"WITH {', '.join(views)}" if views else "", statement.text(known, has_dates=has_dates)


def _require_numbers(workspace: Workspace, used: list[Collection], name: str) -> None:
    """Refuse to sum a field of text. SQLite would add up $100 as 0 and 1,200 as 1, without a word."""

    def has_words(collection: Collection, field: str) -> bool:
        query = f"SELECT 1 FROM {collection.table} WHERE {collection.column(field)} GLOB '*[^0-9.eE+-]*' LIMIT 1"
        return collection.kinds.get(field) in (TEXT, UNTIDY) and bool(workspace.database.execute(query).fetchone())

    meant = [(collection, field) for collection in used for field in collection.fields if field.lower() == name]
    if meant and all(has_words(*place) for place in meant):
        raise WorkspaceError(
            f"{meant[0][1]} is text, since not all of its values are numbers of one kind, so its sum would be wrong. "
            "Look at its values, and CAST those that can be added up."
        )


@contextmanager
def _confined(workspace: Workspace) -> Iterator[sqlite3.Cursor]:
    database, authorize = workspace.database, _authorizer(workspace)
    late = threading.Event()
    try:
        with ExitStack() as stack:
            database.execute(f"PRAGMA hard_heap_limit = {MEMORY_LIMIT}").close()
            stack.enter_context(workspace.sorting_in_memory())
            for name in _TABLE_FUNCTIONS:  # The first use of one looks like a write to the authorizer.
                database.execute(f"SELECT * FROM {name}('[]')").fetchall()
            for category, limit in _LIMITS.items():
                stack.callback(database.setlimit, category, database.setlimit(category, limit))
            database.set_authorizer(authorize)
            stack.callback(database.set_authorizer, None)
            cursor = stack.enter_context(closing(database.cursor()))
            stack.enter_context(_deadline(database, late))
            yield cursor
    except MemoryError as error:
        raise WorkspaceError("The query needs too much memory. Ask for fewer rows or columns.") from error
    except sqlite3.Error as error:
        if late.is_set():
            raise WorkspaceError(f"The query was stopped after {TIME_LIMIT:g} seconds. Make it simpler.") from error
        advice = "Use one SQLite SELECT, with names in double quotes and text in single quotes."
        raise WorkspaceError(f"SQL error: {error}. {advice} {_tables(workspace)}") from error


@contextmanager
def _deadline(database: sqlite3.Connection, late: threading.Event) -> Iterator[None]:
    """Interrupt the database, and set `late`, once the time is up. A count of SQLite's steps would not tell when."""
    done = threading.Event()

    def watch() -> None:
        # An interrupt that falls between two statements is lost, so it is repeated.
        while not done.wait(0.05 if late.is_set() else TIME_LIMIT):
            late.set()
            database.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _authorizer(workspace: Workspace) -> Callable[..., int]:
    collections = workspace.collections()
    readable = {*(collection.table for collection in collections.values()), *_TABLE_FUNCTIONS}
    stored = {name for (name,) in workspace.database.execute("SELECT name FROM sqlite_master")} | {"sqlite_master"}
    hidden = stored - readable - collections.keys()

    def authorize(action: int, table: str | None, name: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            # count(*) reads no column, and is reported even for a table that the query itself defines.
            allowed = table in readable if name else str(table).lower() not in hidden
        elif action == sqlite3.SQLITE_FUNCTION:
            allowed = name not in _FORBIDDEN_FUNCTIONS
        else:
            allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    return authorize


def _tables(workspace: Workspace) -> str:
    collections = workspace.collections().values()
    listed = "; ".join(f"{collection.name}({', '.join(map(quoted, collection.fields))})" for collection in collections)
    return f"The tables are: {listed or 'none'}"


def _page(rows: Iterable[tuple[Any, ...]], limit: int) -> Iterator[tuple[Any, ...]]:
    """The first `limit` rows, or fewer if they are very long."""
    characters = 0
    for row in islice(rows, limit):
        yield row
        characters += sum(len(cell) for cell in row if isinstance(cell, str | bytes))
        if characters > _MOST_CHARACTERS:
            return


def _plain(cell: Any) -> Any:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if not isinstance(cell, float):
        return cell
    if not math.isfinite(cell):
        return str(cell)
    # Sums of cents pick up binary noise in the last digits.
    tidy = float(f"{cell:.12g}")
    if abs(tidy - cell) > min(abs(cell) * 1e-13, 0.001):
        tidy = cell
    return int(tidy) if tidy.is_integer() and abs(tidy) < 2**53 else tidy
