"""Let a model query the workspace: read-only, bounded in time and memory, and with no way to a file."""

import math
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice, starmap
from typing import Any, NamedTuple

from ..protocol.conversation import Json
from ..regexes import lazy
from .collection import Collection
from .documents.querying import PAGES_UNSEEN
from .fitting import shown
from .kinds import is_blank
from .planning import ROW_NUMBER, WRITTEN_FOR, QueryPlan, plan_of
from .statement import CAST_CHECK, Statement, as_written, quoted
from .store import Workspace, WorkspaceError
from .survey import SurveyedColumn
from .usage import Sort, Value

TIME_LIMIT = 5.0
# A query whose rows go to a file may take longer, and have as many rows as a collection.
_TIME_FOR_ALL, _MOST_ROWS = 60.0, 2_000_000
# SQLite has one such limit for the whole process, and it cannot be lifted again. Nothing else of ours comes near it.
MEMORY_LIMIT = 1_000_000_000
MAX_SQL = 100_000
_LIMITS = {sqlite3.SQLITE_LIMIT_LENGTH: 16_000_000, sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 1000}
_MOST_CHARACTERS = 32_000_000
# Past this many rows it is quicker to have SQLite run the query again and count.
_COUNTED_HERE = 10_000
_TABLE_FUNCTIONS = ("json_each", "json_tree")
_FORBIDDEN_FUNCTIONS = ("load_extension", "fts3_tokenizer")
_NUMBER = lazy(r"\s*[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")
_REMAINDER = "A remainder is dropped, as 7 / 2 is 3. Write 7 * 1.0 / 2 to keep it, or CAST(7 / 2 AS INTEGER) if meant."

_Row = Sequence[Any]
# Takes a running query and its text, and gives how many rows it has and those that are wanted.
_Reader = Callable[[sqlite3.Cursor, str], tuple[int, list[_Row]]]


class Rows(NamedTuple):
    """One page of a query's rows, how many it has in all, and what whoever asked must be told of them."""

    total: int
    rows: list[Json]
    notes: list[str]


class QueryTable(NamedTuple):
    """All the rows of a query, and what whoever asked must be told of them."""

    header: list[str]
    rows: list[list[Any]]
    notes: list[str]


class ResultColumn(NamedTuple):
    """Whether a column of a result may come from a private field, and whether the query spells out figures for it."""

    is_private: bool
    spells_figures: bool
    # Each literal that goes into its figures.
    literals: frozenset[str]
    # Whether some value of it comes from no field and no count, as one of json_each does.
    is_unfollowed: bool


class ResultColumns(NamedTuple):
    """Where the columns of a query's result come from. `traced` is None if that cannot be told."""

    reads_records: bool
    reads_private: bool
    traced: list[ResultColumn] | None


class Evaluated(NamedTuple):
    """The rows that meet a condition. For each expression, its result in those rows and the columns that it reads."""

    numbers: list[int]
    records: list[Json]
    results: list[list[Any]]
    sources: list[list[SurveyedColumn]]
    notes: list[str]


def select(workspace: Workspace, sql: str, limit: int, offset: int, *, discreet: bool = False) -> Rows:
    """One page of a SELECT. With `discreet`, the notes are for a model, and hide the figures of private fields."""
    plan = _plan_of_select(workspace, sql, discreet=discreet)

    def run(cursor: sqlite3.Cursor, query: str) -> tuple[int, list[_Row]]:
        total = sum(1 for _ in islice(cursor, offset))
        rows = list(_page(cursor, limit))
        total += len(rows) + sum(1 for _ in islice(cursor, _COUNTED_HERE))
        if cursor.fetchone():
            (total,) = cursor.execute(f"{plan.tables} SELECT count(*) FROM ({query})").fetchone()
        return total, rows

    total, (header, rows, notes) = _result_of(workspace, plan, run, TIME_LIMIT)
    return Rows(total, [dict(zip(header, row, strict=True)) for row in rows], notes)


def select_all(workspace: Workspace, sql: str) -> QueryTable:
    """The whole result of a SELECT, for the user."""
    plan = _plan_of_select(workspace, sql, discreet=False)
    too_many = f"The query has more than {_MOST_ROWS:,} rows. Ask for fewer."
    return _result_of(workspace, plan, _up_to(_MOST_ROWS, too_many), _TIME_FOR_ALL)[1]


def result_columns(workspace: Workspace, sql: str) -> ResultColumns:
    plan = plan_of(workspace, _statement(sql), discreet=True, traces_all=True)
    reads_private = any(map(_is_private, plan.read))

    def column(value: Value) -> ResultColumn:
        # A count, or a date that was worked out, no longer says which field it is of.
        private = (_is_private(strand.column) if strand.column else reads_private for strand in value)
        numbers = [strand for strand in value if strand.sort == Sort.NUMBER]
        spelt = (literal for strand in numbers if strand.is_spelt_out for literal in strand.literals)
        literals = frozenset[str]().union(*(strand.literals for strand in numbers))
        is_unfollowed = any(strand.sort == Sort.OTHER and not strand.column for strand in value)
        return ResultColumn(any(private), any(literal.strip("0.") for literal in spelt), literals, is_unfollowed)

    return ResultColumns(
        bool(plan.collections), reads_private, list(map(column, plan.results)) if plan.results else None
    )


def _is_private(column: SurveyedColumn) -> bool:
    return column.field in column.collection.private


def evaluated(
    workspace: Workspace, collection: Collection, condition: str, expressions: Sequence[str], limit: int
) -> Evaluated:
    """The rows for which a model's SQL condition holds, and the results of its expressions in them."""
    source, test = quoted(collection.name), _statement(condition).without_first("where").text
    read = _up_to(limit, f"More than {limit:,} records match. Change them in smaller groups.")
    notes: dict[str, None] = {}

    def planned(result: str, where: str) -> QueryPlan:
        statement = Statement(f"SELECT {ROW_NUMBER}, ({result}) FROM {source} WHERE ({where}) ORDER BY 1")
        return plan_of(workspace, statement, discreet=True, numbered=collection.name)

    def rows_of(plan: QueryPlan) -> list[_Row]:
        _, rows, _, is_exact = _run(workspace, plan, read, TIME_LIMIT)
        if not is_exact:  # A note would reach the model only after the write.
            raise WorkspaceError(_REMAINDER)
        notes.update(dict.fromkeys(plan.notes))
        return rows

    numbers = [row[0] for row in rows_of(planned("NULL", test))]
    # Read before the results are, so that a record which changes meanwhile stops the write.
    records = workspace.records_at(collection, numbers)
    results, sources = [], []
    for expression in (_statement(text).text for text in expressions):
        rows = rows_of(planned(expression, test))
        if [row[0] for row in rows] != numbers and numbers:
            raise WorkspaceError("An expression is for one record at a time. Put a sum or an average in a (SELECT …).")
        results.append([_computed(row[1]) for row in rows[: len(numbers)]])
        sources.append(planned(expression, "1").read)
    return Evaluated(numbers, records, results, sources, list(notes))


def rows_meeting(workspace: Workspace, collection: Collection, condition: str) -> tuple[str, list[str]]:
    """The numbers of the rows for which the user's SQL condition holds, as a JSON list, and the notes on it."""
    test = _statement(condition).without_first("where").text
    statement = Statement(f"SELECT json_group_array({ROW_NUMBER}) FROM {quoted(collection.name)} WHERE ({test})")
    plan = plan_of(workspace, statement, discreet=False, numbered=collection.name)
    _, rows, _, is_exact = _run(workspace, plan, _up_to(1, "That is not one condition."), _TIME_FOR_ALL)
    return rows[0][0], plan.notes if is_exact else [*plan.notes, _REMAINDER]


def _statement(sql: str) -> Statement:
    if len(sql) > MAX_SQL or "\0" in sql:
        raise WorkspaceError(f"SQL can have at most {MAX_SQL:,} characters, and no NUL among them.")
    return Statement(sql)


def _plan_of_select(workspace: Workspace, sql: str, *, discreet: bool) -> QueryPlan:
    statement = _statement(sql)
    if not statement.is_select:
        raise WorkspaceError(f"Only one SQLite SELECT is allowed. {_tables(workspace)}")
    return plan_of(workspace, statement, discreet=discreet)


def _up_to(limit: int, too_many: str) -> _Reader:
    def run(cursor: sqlite3.Cursor, query: str) -> tuple[int, list[_Row]]:
        rows: list[_Row] = cursor.fetchmany(limit + 1)
        if len(rows) > limit:
            raise WorkspaceError(too_many)
        return len(rows), rows

    return run


def _result_of(workspace: Workspace, plan: QueryPlan, read: _Reader, seconds: float) -> tuple[int, QueryTable]:
    """How many rows a query has, and those that `read` takes, with the text of each odd cell that it selects."""
    total, rows, names, is_exact = _run(workspace, plan, read, seconds)
    written = {name.removeprefix(WRITTEN_FOR): at for at, name in enumerate(names) if name.startswith(WRITTEN_FOR)}
    places = [(at, written.get(name.lower(), at)) for at, name in enumerate(names) if not name.startswith("\t")]
    cells = [[row[text] if row[at] is None else _plain(row[at]) for at, text in places] for row in rows]
    header = [as_written(names[at]) for at, _ in places]
    return total, QueryTable(header, cells, plan.notes if is_exact else [*plan.notes, _REMAINDER])


def _run(
    workspace: Workspace, plan: QueryPlan, read: _Reader, seconds: float
) -> tuple[int, list[_Row], list[str], bool]:
    """The count and the rows that `read` gives, the names of their columns, and whether no remainder was dropped."""
    with _confined(workspace, seconds) as cursor:
        cursor.execute(f"{plan.tables} SELECT * FROM ({plan.query})")
        names = [column[0] for column in cursor.description]
        total, rows = read(cursor, plan.query)
    if not plan.exact_query:
        return total, rows, names, True
    try:
        with _confined(workspace, seconds) as cursor:
            cursor.execute(f"{plan.tables} SELECT * FROM ({plan.exact_query})")
            exact_total, exact_rows = read(cursor, plan.exact_query)
    except WorkspaceError:
        return total, rows, names, False
    cells = zip(chain.from_iterable(rows), chain.from_iterable(exact_rows), strict=False)
    return total, rows, names, total == exact_total and (rows == exact_rows or all(starmap(_is_same, cells)))


def _is_same(cell: Any, exact: Any) -> bool:
    if isinstance(cell, float) and isinstance(exact, float):
        return math.isclose(cell, exact, abs_tol=1e-4)  # 'now' moves on between the two queries.
    return bool(cell == exact)


def _computed(result: Any) -> Any:
    if isinstance(result, float) and not math.isfinite(result):
        raise WorkspaceError("The expression gives a number that is too large to store.")
    return _plain(result) if isinstance(result, bytes) else result


@contextmanager
def _confined(workspace: Workspace, seconds: float) -> Iterator[sqlite3.Cursor]:
    database, authorize = workspace.database, _authorizer(workspace)
    late, not_numbers = threading.Event(), []

    def only_number(value: Any) -> Any:
        """What CAST may be given. It would take £900 for 0 and 1,200 for 1."""
        if isinstance(value, str) and not _NUMBER.fullmatch(value):
            if not is_blank(value):
                not_numbers.append(value)
                raise ValueError(value)
            return None
        return value

    try:
        with ExitStack() as stack:
            database.execute(f"PRAGMA hard_heap_limit = {MEMORY_LIMIT}").close()
            stack.enter_context(workspace.sorting_in_memory())
            database.create_function(CAST_CHECK, 1, only_number)
            for name in _TABLE_FUNCTIONS:  # The first use of one looks like a write to the authorizer.
                database.execute(f"SELECT * FROM {name}('[]')").fetchall()
            for category, limit in _LIMITS.items():
                stack.callback(database.setlimit, category, database.setlimit(category, limit))
            database.set_authorizer(authorize)
            stack.callback(database.set_authorizer, None)
            cursor = stack.enter_context(closing(database.cursor()))
            stack.enter_context(_deadline(database, late, seconds))
            yield cursor
    except MemoryError as error:
        raise WorkspaceError("The query needs too much memory. Ask for fewer rows or columns.") from error
    except sqlite3.Error as error:
        if not_numbers:
            shape = shown("".join("#" if mark.isnumeric() else mark for mark in not_numbers[0]))
            raise WorkspaceError(f"CAST was given text like {shape}, and would make a wrong number of it.") from error
        if late.is_set():
            raise WorkspaceError(f"The query was stopped after {seconds:g} seconds. Make it simpler.") from error
        advice = "Use one SQLite SELECT, with names in double quotes and text in single quotes."
        raise WorkspaceError(f"SQL error: {error}. {advice} {_tables(workspace)}") from error


@contextmanager
def _deadline(database: sqlite3.Connection, late: threading.Event, seconds: float) -> Iterator[None]:
    """Interrupt the database, and set `late`, once the time is up. A count of SQLite's steps would not tell when."""
    done = threading.Event()

    def watch() -> None:
        # An interrupt that falls between two statements is lost, so it is repeated.
        while not done.wait(0.05 if late.is_set() else seconds):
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
    on_pages = f". {PAGES_UNSEEN}" if any(collection.has_documents for collection in collections) else ""
    return f"The tables are: {listed or 'none'}{on_pages}"


def _page(rows: Iterable[_Row], limit: int) -> Iterator[_Row]:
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
