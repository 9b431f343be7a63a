"""Read the rows of a query as the labels and figures of a chart, or say why they make none."""

from typing import Any, Literal, NamedTuple

from ..regexes import lazy
from .collection import cell_text
from .sql import QueryTable, result_columns
from .store import Workspace, WorkspaceError

PlotKind = Literal["bar", "line"]
MOST_ROWS: dict[PlotKind, int] = {"bar": 60, "line": 2000}
MOST_SERIES = 6
_SHAPE = "A chart takes one column of labels, and then one of numbers for each series."
# The numbers with which a query counts, or makes a percentage.
_USUAL = lazy(r"(?:0|1|100)(?:\.0*)?")


class Series(NamedTuple):
    """One column of figures. An empty cell is None, and is drawn as a gap."""

    name: str
    values: list[float | None]


class Plot(NamedTuple):
    """What a chart shows. `axis` is the name of the column that its labels come from."""

    kind: PlotKind
    title: str
    axis: str
    labels: list[str]
    series: list[Series]


def plot_of(table: QueryTable, kind: PlotKind, title: str = "") -> Plot:
    """The chart of a query's rows. With no title, it is named after its columns."""
    if not table.rows:
        raise WorkspaceError("The query has no rows, so there is nothing to chart.")
    axis, *names = table.header
    if not 0 < len(names) <= MOST_SERIES:
        raise WorkspaceError(f"{_SHAPE} It can have 1 to {MOST_SERIES} series, and this query has {len(names)}.")
    if len(table.rows) > MOST_ROWS[kind]:
        raise WorkspaceError(f"A {kind} chart can show {MOST_ROWS[kind]:,} rows at most. Group them, or use LIMIT.")
    labels = [cell_text(row[0]) for row in table.rows]
    if kind == "line" and len(set(labels)) < len(labels):
        raise WorkspaceError(f"A line has one point for each label, and {axis} has repeats. {_SHAPE} Use GROUP BY.")
    series = [Series(name, [_figure(name, row[at]) for row in table.rows]) for at, name in enumerate(names, 1)]
    if all(value is None for line in series for value in line.values):
        raise WorkspaceError("Every figure of the query is empty, so there is nothing to chart.")
    return Plot(kind, title.strip() or f"{', '.join(names)} by {axis}", axis, labels, series)


def require_figures_of_records(workspace: Workspace, sql: str) -> None:
    """Refuse a query that spells out its own figures. A 0 may stand in for an empty one."""
    columns = result_columns(workspace, sql)
    if not columns.reads_records or any(column.spells_figures for column in (columns.traced or [])[1:]):
        raise WorkspaceError(
            "A chart is drawn from the records, never from figures that are written into the query. "
            "Work them out from a collection, as in: SELECT status, count(*) FROM tickets GROUP BY status."
        )


def notes_on_figures(workspace: Workspace, sql: str) -> list[str]:
    """What a chart's reader must know of numbers that come from its query, and not from the records.

    `count(*) + 40` cannot be told from `amount * 1.2`, so neither is refused, and both are told of.
    """
    traced = result_columns(workspace, sql).traced
    if traced is None or any(column.is_unfollowed for column in traced[1:]):
        return ["Its query could not be followed, so the figures may not all come from the records."]
    own = sorted({literal for column in traced[1:] for literal in column.literals if not _USUAL.fullmatch(literal)})
    if not own:
        return []
    return [f"The figures were worked out with numbers of the query's own, not from the records: {', '.join(own)}."]


def _figure(name: str, cell: Any) -> float | None:
    if cell is not None and not isinstance(cell, int | float):
        raise WorkspaceError(f"{name} has text. {_SHAPE}")
    return cell
