"""Show one of the charts that the report has too."""

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from ...views.charts import Chart
from ..theme import look


class ChartView(QWidget):
    """A chart, drawn anew for each width and theme."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = chart
        self.setAccessibleName(chart.description)
        self.setFixedHeight(chart.height)
        self._drawn: tuple[object, QSvgRenderer] | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._drawn or self._drawn[0] != (self.width(), look.name):
            svg = self.chart.svg(look.colours, self.width()).encode()
            self._drawn = (self.width(), look.name), QSvgRenderer(QByteArray(svg))
        with QPainter(self) as painter:
            self._drawn[1].render(painter, QRectF(self.rect()))
