"""`records query`."""

from argparse import Namespace

from ..errors import BadInputError
from ..exports.chart_file import check_chart_target, export_chart
from ..wording import plural
from ..workspace.exporting import check_target, export_table
from ..workspace.plotting import plot_of
from ..workspace.sql import select, select_all
from ..workspace.store import Workspace
from .terminal import say_json, warn

_MOST_PRINTED = 10_000


def show_query(workspace: Workspace, options: Namespace) -> None:
    """Print a query's rows and notes as JSON, or write the rows to `--out` and print the notes beside that."""
    sql = " ".join(options.sql)
    if options.chart and not options.out:
        raise BadInputError("Name the chart's file too: --out FILE.svg.")
    if not options.out:
        total, rows, notes = select(workspace, sql, _MOST_PRINTED, 0)
        if len(rows) < total:
            notes.append(f"These are the first {len(rows):,} rows of {total:,}. --out FILE writes them all.")
        say_json({"total": total, "rows": rows, "notes": notes})
        return
    is_chart = options.chart or options.out.suffix.lower() == ".svg"
    (check_chart_target if is_chart else check_target)(options.out)
    if options.out.is_file():
        raise BadInputError(f"{options.out} is there already. Name a new file.")
    table = select_all(workspace, sql)
    if is_chart:
        export_chart(options.out, plot_of(table, options.chart or "bar"), table.notes)
    else:
        export_table(options.out, table.header, table.rows, table.notes)
    for note in table.notes:
        warn(note)
    warn(f"Wrote {plural(len(table.rows), 'row')} to {options.out}.")
