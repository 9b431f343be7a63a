"""Two configurations, on the same scenarios and seeds."""

from PySide6.QtWidgets import QStackedLayout, QWidget

from ...bench.analysis import Versus, versus
from ...evaluation.comparison import Flip
from ...evaluation.configuration import Configuration
from ...evaluation.results import counted
from ...evaluation.statistics import percent
from ...history.charts import Bar, Chart
from ..page import Page
from ..widgets.banner import empty_state
from ..widgets.chart import ChartView
from ..widgets.controls import button, choice, label, set_options
from ..widgets.layout import add, card, clear, column, form, holder, scrolled
from ..widgets.table import Cell, Column, Table
from .decision import configuration_options
from .runs import Search


class ComparePanel(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self._known: dict[str, Configuration] = {}
        self.first, self.second = choice("Configuration A"), choice("Configuration B")
        self.headline, self.reason = label(role="figure"), label(role="muted", wrap=True)
        self._charts = column(spacing=16)
        columns = (Column("Scenarios that came out differently"), Column("A passed", 110), Column("B passed", 110))
        self.flips: Table[Flip] = Table("Scenarios that flipped", columns, _cells, "None did.")
        self._stack = QStackedLayout(self)
        sweep = button("Start a sweep", lambda: self._state.go("Sweep"), role="primary")
        self._stack.addWidget(
            empty_state(
                "git-fork",
                "Nothing to compare yet",
                "Run a sweep with two strengths or two runtimes, and see here which is better, and how sure that is.",
                sweep,
            )
        )
        found = scrolled(
            column(card(self.headline, self.reason, self._charts), card(self.flips, margin=6), None, spacing=12)
        )
        self._stack.addWidget(holder(column(form(("A", self.first), ("B", self.second)), (found, 1), spacing=12)))
        self.flips.opened.connect(lambda flip: page.arrive(Search(flip.scenario)))
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._changed)

    def show_configurations(self, known: list[Configuration]) -> None:
        fresh = self._known.keys() != {one.id for one in known}
        self._known = {one.id: one for one in known}
        self._stack.setCurrentIndex(len(known) > 1)
        if len(known) > 1:
            set_options(self.first, configuration_options(known), known[1].id if fresh else None)
            set_options(self.second, configuration_options(known), known[0].id if fresh else None)
            self._changed()

    def _changed(self) -> None:
        first, second = (self._known[box.currentData()] for box in (self.first, self.second))

        async def compare() -> None:
            self._show(await self._state.in_thread(lambda bench: versus(bench, first, second)))

        self._page.start(compare(), replacing=self)

    def _show(self, found: Versus) -> None:
        comparison = found.comparison
        self.headline.setText(comparison.headline)
        self.reason.setText(f"{comparison.reason} {found.timing}")
        rates = (("A", comparison.first_rate, "accent"), ("B", comparison.second_rate, "call"))
        bars = [Bar(name, rate, percent(rate), colour=colour) for name, rate, colour in rates if rate is not None]
        shared = [Chart(f"Pass rate on the {counted(comparison.pairs, 'trial')} that both have run", bars, 1)] * bool(
            bars
        )
        clear(self._charts)
        add(self._charts, *map(ChartView, [*shared, *found.charts]))
        self.flips.set_rows(comparison.flips)
        self.flips.fit_height()


def _cells(flip: Flip) -> list[Cell | str]:
    return [
        flip.scenario,
        *(
            Cell(f"{mine} of {flip.trials}", "good" if mine > other else "")
            for mine, other in ((flip.first, flip.second), (flip.second, flip.first))
        ),
    ]
