"""The result of a query that the model made, for the user: whole, sorted, charted, saved or kept."""

import heapq
from array import array
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from .. import garbage
from ..ledger.ledger import Action
from ..privacy.findings import findings_of
from ..workspace.collection import Collection
from ..workspace.exporting import export_table
from ..workspace.keeping import keep_rows
from ..workspace.plotting import Plot, PlotKind, notes_on_figures, plot_of
from ..workspace.saved import SavedWorkspace
from ..workspace.sql import QueryTable, select_all
from ..workspace.statement import Statement
from ..workspace.store import WorkspaceError

QUERY, CHART = "records.query", "records.chart"
_AS_THEY_WERE = "The records have changed since this query ran. These are the rows as they were then."
_AS_THEY_ARE = "The records have changed since this query ran. These are the rows as they are now."
# One sort holds the interpreter to itself, so a long table is sorted in runs of this many rows, which are merged.
_RUN = 4000


class _Page(msgspec.Struct):
    rows: list[dict[str, Any]]
    # A result of one row does not state it.
    total: int = 1
    notes: list[str] = []


class QueryResult(NamedTuple):
    """A query of a conversation, and the first page of its rows, which is what the ledger has."""

    sql: str
    at: float
    workspace_id: str | None
    total: int
    page: QueryTable
    # Of a chart.
    kind: PlotKind | None = None
    title: str = ""

    @property
    def is_whole(self) -> bool:
        return len(self.page.rows) == self.total


class Whole(NamedTuple):
    """Every row of a result. `change` says so if the records have changed since the model asked, and is else empty."""

    table: QueryTable
    change: str


class Order(NamedTuple):
    """The column that a result is sorted by, counted from 0."""

    column: int
    descending: bool


def result_of(action: Action, workspace_id: str | None) -> QueryResult | None:
    """The result of a query or a chart that has rows. A later page of a query is no result of its own."""
    if action.tool not in (QUERY, CHART) or action.status != "done" or action.arguments.get("offset"):
        return None
    assert action.returned, "A call that is done has returned."
    try:
        rows, total, notes = msgspec.structs.astuple(msgspec.json.decode(action.result, type=_Page))
    except msgspec.DecodeError:
        return None
    if not total:
        return None
    if rows and list(rows[0]) == ["too_long", "beginning"]:  # Not even one row fitted the model's page.
        rows = []
    page = QueryTable(list(rows[0]) if rows else [], [list(row.values()) for row in rows], notes)
    sql, kind, title = (action.arguments.get(name) for name in ("sql", "kind", "title"))
    return QueryResult(str(sql), action.returned.at, workspace_id, total, page, kind, title or "")


def whole_of(workspace: SavedWorkspace, result: QueryResult) -> Whole:
    """All the rows. If the model saw them all, they are those that it saw; if not, the query is run again."""
    is_changed = _changed_since(workspace, result)
    if result.is_whole:
        return Whole(result.page, _AS_THEY_WERE if is_changed else "")
    if workspace.id != result.workspace_id:
        raise WorkspaceError("The workspace that this query read has been deleted, so it cannot be run again.")
    with garbage.paused():
        table = select_all(workspace, result.sql)
    if result.kind:
        table.notes.extend(notes_on_figures(workspace, result.sql))
    is_same = len(table.rows) == result.total and table.rows[: len(result.page.rows)] == result.page.rows
    return Whole(table, _AS_THEY_ARE if is_changed or not is_same else "")


def chart_of(result: QueryResult, table: QueryTable) -> Plot:
    return plot_of(table, result.kind or "bar", result.title)


def places_in_order(table: QueryTable, order: Order) -> "array[int]":
    """The places of the rows, sorted: numbers by size, then text in any case, and empty cells last either way."""
    cells = [row[order.column] for row in table.rows]
    places = array("l")
    for kinds in ((int, float), (str,)):
        keys = [cell.casefold() if type(cell) is str else cell for cell in cells] if str in kinds else cells
        alike = [place for place, cell in enumerate(cells) if type(cell) in kinds and cell != ""]
        runs = (alike[start : start + _RUN] for start in range(0, len(alike), _RUN))
        sorted_runs = [sorted(run, key=keys.__getitem__, reverse=order.descending) for run in runs]
        places.extend(heapq.merge(*sorted_runs, key=keys.__getitem__, reverse=order.descending))
    places.extend(place for place, cell in enumerate(cells) if cell is None or cell == "")
    return places


def save_result(workspace: SavedWorkspace, result: QueryResult, order: Order | None, path: Path) -> tuple[int, str]:
    """Write every row to a file. Returns how many there are, and what is to be said of changes."""
    table, change = _in_order(workspace, result, order)
    export_table(path, table.header, table.rows, [*table.notes, change] if change else table.notes)
    return _released(table, result), change


def keep_result(
    workspace: SavedWorkspace, result: QueryResult, order: Order | None, name: str
) -> tuple[Collection, int, str]:
    """Keep every row as a collection. Returns it, how many records it has, and what is to be said of changes."""
    table, change = _in_order(workspace, result, order)
    with workspace.transaction():
        collection = keep_rows(workspace, name, result.sql, table)
        workspace.mark(collection, findings_of(workspace, collection, ()).fields)
    return workspace.current(collection), _released(table, result), change


def release(rows: list[list[Any]]) -> None:
    """Empty a list of rows a few at a time. Freeing many at once would hold up the window's thread."""
    while rows:
        del rows[-_RUN:]


def _released(table: QueryTable, result: QueryResult) -> int:
    count = len(table.rows)
    if table.rows is not result.page.rows:
        release(table.rows)
    return count


def _in_order(workspace: SavedWorkspace, result: QueryResult, order: Order | None) -> Whole:
    table, change = whole_of(workspace, result)
    if order and order.column < len(table.header):
        table = table._replace(rows=[table.rows[place] for place in places_in_order(table, order)])
    return Whole(table, change)


def _changed_since(workspace: SavedWorkspace, result: QueryResult) -> bool:
    """Whether the journal has a later change, or undo, of a collection that the query names."""
    named, journal = set(Statement(result.sql).names), workspace.journal
    read = [collection for collection in workspace.collections().values() if collection.name.lower() in named]
    # A change that was made and undone since has left things as they were.
    later = (entry for entry in journal.entries() if (entry.at > result.at) != ((entry.undone_at or 0) > result.at))
    return any(journal.concerns(entry.number, collection) for entry in later for collection in read)
