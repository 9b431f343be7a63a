"""Write the chart of a query to a file."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import BadInputError
from ..storage.folder import replacing
from ..views.charts import palette
from ..views.plots import plot_svg
from ..workspace.exporting import export_table
from ..workspace.plotting import Plot
from ..workspace.saved import check_not_a_source

_WIDTH = 800


def check_chart_target(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".xlsx"):
        raise BadInputError(f"{path}: a chart is written as a drawing or a workbook. End the name in .svg or .xlsx.")
    check_not_a_source(path)


def chart_svg(plot: Plot, fonts: str = "Inter, Helvetica, Arial, sans-serif") -> bytes:
    """A chart as it is saved. It is in the light theme, since it is bound for a page or a slide."""
    return plot_svg(plot, palette("light"), _WIDTH, fonts).encode()


def export_chart(path: Path, plot: Plot, notes: Sequence[str]) -> None:
    """Write a drawing, or a workbook with the chart, its figures and the notes on them."""
    check_chart_target(path)
    if path.suffix.lower() == ".xlsx":
        rows = zip(plot.labels, *(series.values for series in plot.series), strict=True)
        export_table(path, [plot.axis, *(series.name for series in plot.series)], rows, notes, plot)
        return
    with replacing(path) as file:
        file.write(chart_svg(plot))
