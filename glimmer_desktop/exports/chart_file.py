"""Write the chart of a query to a file."""

from pathlib import Path

from ..errors import BadInputError
from ..storage.folder import replacing
from ..views.charts import palette
from ..views.plots import plot_svg
from ..workspace.plotting import Plot
from ..workspace.saved import check_not_a_source

_WIDTH = 800


def check_chart_target(path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise BadInputError(f"{path}: a chart is written as SVG. End the name in .svg.")
    check_not_a_source(path)


def chart_svg(plot: Plot, fonts: str = "Inter, Helvetica, Arial, sans-serif") -> bytes:
    """A chart as it is saved. It is in the light theme, since it is bound for a page or a slide."""
    return plot_svg(plot, palette("light"), _WIDTH, fonts).encode()


def export_chart(path: Path, plot: Plot) -> None:
    check_chart_target(path)
    with replacing(path) as file:
        file.write(chart_svg(plot))
