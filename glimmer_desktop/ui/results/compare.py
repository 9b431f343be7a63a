"""Two configurations, on the same scenarios and seeds."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedLayout, QWidget

from ...ledger.configuration import Configuration
from ...results.comparison import Flip
from ...results.regressions import Regression
from ...views.analysis import Versus, pinned_baseline, usual_pair, versus
from ...views.describing import configuration_options
from ..page import Page
from ..widgets.banner import empty_state
from ..widgets.chart import ChartView
from ..widgets.controls import button, choice, label, set_options
from ..widgets.exporting import export_report
from ..widgets.layout import add, card, clear, column, form, holder, row, scrolled
from ..widgets.table import Cell, Column, Table
from .pair import show_pair
from .runs import RunSearch

_MOST_REGRESSIONS_IN_SIGHT = 6


class ComparePanel(QWidget):
    """Which of two configurations is better, with the scenarios that came out differently."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self._known: dict[str, Configuration] = {}
        self.first, self.second = choice("Configuration A"), choice("Configuration B")
        self.headline, self.reason = label(role="figure", wrap=True), label(role="muted", wrap=True)
        self._charts = column(spacing=16)
        self._charts_card = card(self._charts)
        columns = (Column("Scenarios that came out differently"), Column("A passed", 110), Column("B passed", 110))
        self.flips: Table[Flip] = Table("Scenarios that flipped", columns, _cells, "None did.")
        worse = (Column("Regressions: where B did worse than A"), Column("Seed", 60), Column("", 150), Column("", 130))
        self.regressions: Table[Regression] = Table("Regressions", worse, _regression_cells, "There are none.")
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
            column(
                card(self.headline, self.reason),
                card(self.regressions, margin=6),
                self._charts_card,
                card(self.flips, margin=6),
                None,
                spacing=12,
            )
        )
        report = button("Export report", self._export, "download", name="Export a report that compares these")
        head = row((form(("A", self.first), ("B", self.second)), 1), column(report, None))
        self._stack.addWidget(holder(column(head, (found, 1), spacing=12)))
        self.flips.opened.connect(lambda flip: page.arrive(RunSearch(flip.scenario)))
        self.regressions.clicked.connect(lambda: self._open(self.regressions.current))
        self.regressions.opened.connect(self._open)
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._changed)

    def show_configurations(self, known: list[Configuration], wanted: Sequence[str] = ()) -> None:
        fresh = self._known.keys() != {configuration.id for configuration in known}
        self._known = {configuration.id: configuration for configuration in known}
        self._stack.setCurrentIndex(1 if len(known) > 1 else 0)
        if len(known) > 1:
            # None keeps what the user has chosen.
            usual = (
                [configuration.id for configuration in usual_pair(known, pinned_baseline(known))]
                if fresh
                else (None, None)
            )
            first, second = wanted or usual
            set_options(self.first, configuration_options(known), first)
            set_options(self.second, configuration_options(known), second)
            self._changed()

    def _changed(self) -> None:
        first, second = (self._known[box.currentData()] for box in (self.first, self.second))

        async def compare() -> None:
            self._show(await self._state.in_thread(lambda app: versus(app, first, second)))

        self._page.start(compare(), replacing=self)

    def _open(self, regression: Regression | None) -> None:
        if regression:
            self._page.start(show_pair(self._page, regression), replacing=self.regressions)

    def _export(self) -> None:
        export_report(self._page, dict.fromkeys(box.currentData() for box in (self.first, self.second)))

    def _show(self, found: Versus) -> None:
        comparison = found.comparison
        self.headline.setText(comparison.headline)
        self.reason.setText(f"{comparison.reason} {found.timing}")
        clear(self._charts)
        add(self._charts, *map(ChartView, [*found.rates, *found.speeds]))
        self._charts_card.setVisible(bool(self._charts.count()))
        if list(self.regressions.rows) != list(found.regressions) or not found.regressions:
            self.regressions.set_rows(found.regressions)
            self.regressions.fit_height(_MOST_REGRESSIONS_IN_SIGHT)
        self.flips.set_rows(comparison.flips)
        self.flips.fit_height()


def _regression_cells(regression: Regression) -> list[Cell | str]:
    change = Cell(regression.change, "bad" if regression.measure.role else "")
    return [regression.pair.scenario, str(regression.pair.seed), change, Cell("See both runs", "accent")]


def _cells(flip: Flip) -> list[Cell | str]:
    return [
        flip.scenario,
        *(
            Cell(f"{mine} of {flip.trials}", "good" if mine > other else "")
            for mine, other in ((flip.first, flip.second), (flip.second, flip.first))
        ),
    ]
