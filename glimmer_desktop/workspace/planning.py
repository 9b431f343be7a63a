"""Turn a SELECT over collections into one that SQLite can run, or refuse it if its figures would be wrong."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .cautions import Cautions
from .collection import Collection
from .documents.querying import notes_on_documents
from .kinds import DATES, IN_UTC, YMD
from .statement import Statement, quoted
from .store import Workspace, WorkspaceError
from .survey import SurveyedColumn
from .usage import Selected, Value

# No field has a tab in its name, so these are ours alone.
ROW_NUMBER = quoted("\trow")
_WRITTEN, WRITTEN_FOR = "\twritten ", "\tfor "


class QueryPlan(NamedTuple):
    """A query as SQLite gets it. A result column named `WRITTEN_FOR` and another's name has that one's odd cells."""

    # A WITH clause that makes a table of each collection in use.
    tables: str
    query: str
    # The same query with no remainder dropped, if it may divide whole numbers.
    exact_query: str | None
    read: list[SurveyedColumn]
    notes: list[str]
    # The collections that it names, and what each column of its result can be, if that could be followed.
    collections: list[Collection]
    results: list[Value] | None


def plan_of(
    workspace: Workspace, statement: Statement, *, discreet: bool, numbered: str = "", traces_all: bool = False
) -> QueryPlan:
    """The plan for a SELECT. With `discreet`, its notes are for a model. The table `numbered` has `ROW_NUMBER`.

    A query that names no field is followed only with `traces_all`.
    """
    from .tracing import trace

    names = statement.names
    named, every = set(names), statement.uses_every_column
    collections = workspace.collections().values()
    used = [collection for collection in collections if collection.name.lower() in named]
    _require_own_names(statement, collections)
    columns = {
        collection.name.lower(): [
            SurveyedColumn(workspace, collection, field, discreet=discreet)
            for field in collection.fields
            if every or field.lower() in named
        ]
        for collection in used
    }
    listed = [column for own in columns.values() for column in own]
    statement = statement.as_meant({*columns, *(column.field.lower() for column in listed)}, _moments_in(listed))
    traced = trace(statement.text, columns) if listed or (used and traces_all) else None
    cautions = Cautions(listed, traced)
    shown = [item for item in traced.shown if item.column.oddities.cells] if traced and statement.is_extensible else []
    statement = statement.with_results(
        f"{quoted(item.table)}.{quoted(_WRITTEN + item.column.field)} AS {quoted(WRITTEN_FOR + item.name)}"
        for item in shown
    )
    exact = None if "random" in named else statement.with_exact_division()
    if cautions.checks_casts:
        statement = statement.with_checked_casts()
    # SQLite indexes a join by itself, but only on stored columns. Else it would compare every pair of records.
    joins = sum(map(names.count, columns)) > 1 or names.count("select") > 1 or "join" in named
    tables = []
    for collection in used:
        selected = _selected(columns[collection.name.lower()], shown, numbered=collection.name == numbered)
        stored = "MATERIALIZED" if joins else "NOT MATERIALIZED"
        tables.append(f"{quoted(collection.name)} AS {stored} (SELECT {selected} FROM main.{collection.table})")
    on_documents = (note for each in used for note in notes_on_documents(workspace, each, named, every=every))
    return QueryPlan(
        f"WITH {', '.join(tables)}" if tables else "",
        statement.text,
        exact.text if exact else None,
        cautions.read,
        [*cautions.notes, *on_documents],
        used,
        traced.results if traced else None,
    )


def _require_own_names(statement: Statement, collections: Iterable[Collection]) -> None:
    """Refuse the name of a stored table. Its cells are text, which would be compared and summed as text."""
    stored, own = set(), set()
    for collection in collections:
        stored.add(collection.table)
        own |= {name.lower() for name in (collection.name, *collection.fields)}
    if found := stored.intersection(statement.names) - own:
        raise WorkspaceError(f"SQL error: no such table: {min(found)}. Name a collection.")


def _selected(columns: Sequence[SurveyedColumn], shown: Sequence[Selected], *, numbered: bool) -> str:
    """What one collection's table is made of."""
    selected = [f"{column.sql} AS {quoted(column.field)}" for column in columns]
    written = [column for column in columns if any(item.column is column for item in shown)]
    selected += [f"{column.written_sql} AS {quoted(_WRITTEN + column.field)}" for column in written]
    if not selected or numbered:
        selected.append(f"rowid AS {ROW_NUMBER}")
    return ", ".join(selected)


def _moments_in(columns: Sequence[SurveyedColumn]) -> str | None:
    """The kind that a moment in the query is read as, so that it can be compared with these columns."""
    kinds = {column.kind for column in columns if column.kind in DATES}
    if not kinds:
        return None
    return IN_UTC[YMD] if kinds & set(IN_UTC.values()) else YMD
