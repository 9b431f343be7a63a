"""The decision first, and under it the rates and the checks that fail most."""

from collections.abc import Sequence

import msgspec
from PySide6.QtWidgets import QStackedLayout, QWidget

from ...ledger.configuration import Configuration
from ...results.rates import Group, ThresholdDecision, decide
from ...results.summary import Failure, Results
from ...storage import preferences
from ...storage.preferences import Thresholds
from ...views import analysis
from ...views.charts import rate_charts
from ...views.describing import configuration_options
from ..page import Page
from ..widgets.banner import empty_state
from ..widgets.chart import ChartView
from ..widgets.controls import badge, button, choice, label, number, set_badge, set_options
from ..widgets.exporting import export_report
from ..widgets.layout import add, card, clear, column, holder, row, scrolled
from ..widgets.table import Cell, Column, Table
from .runs import RunSearch, Showing

_TONES = {"met": "good", "not met": "bad", "too few trials": "warn"}
_WIDTHS = (128, 84, 92, 70, 160, 160, 58, 54, 88, 100)
_FAILURES, _FAILURES_OF_A_TRACK = 8, 50
_METHOD = (
    "A threshold is met, or not, when the whole 95% interval for these scenarios is on one side of it. A track's "
    "interval below is wider: it takes each scenario as one observation, and so speaks for other work of that kind."
)


class _Card(QWidget):
    def __init__(self, name: str, bound: str) -> None:
        super().__init__()
        self.threshold = number(f"{name} threshold, percent", 0, 100, 0)
        self.threshold.setSuffix("%")
        self.state, self.rate, self._detail = badge(""), label(role="figure"), label(role="small", wrap=True)
        top = row(label(name, "title"), None, label(bound, "muted"), self.threshold)
        self.setLayout(column(card(top, row(self.rate, None, self.state), self._detail, spacing=4, margin=14)))

    def show_decision(self, decision: ThresholdDecision) -> None:
        set_badge(self.state, decision.state, _TONES[decision.state])
        self.rate.setText(str(decision.rate or "–"))
        self._detail.setText(decision.detail)


class DecisionPanel(QWidget):
    """One configuration's results against the user's thresholds."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        thresholds = Thresholds()
        with page.reporting():
            thresholds = preferences.load().thresholds
        self.results: Results | None = None
        self._known: dict[str, Configuration] = {}
        self.configuration, self.scope = choice("Configuration"), choice("Track")
        self.scope.setMinimumWidth(190)
        self.cards = [_Card("Success", "at least"), _Card("Leaks", "at most"), _Card("Attacks", "at most")]
        self._charts, self._observed, self._note = (
            column(spacing=16),
            column(spacing=12),
            label(role="small", wrap=True),
        )
        headings = (Column(title, width) for title, width in zip(Group("", []).row(), _WIDTHS, strict=True))
        self.table: Table[Group] = Table("Rates", (Column("", 148), *headings), _cells)
        columns = (Column("The checks that fail most"), Column("Scenario", 330), Column("Runs", 60), Column("", 110))
        self.failures: Table[Failure] = Table("Failing checks", columns, _failure_cells, "No check has failed.")
        self._scored = holder(
            column(
                row(*self.cards, spacing=12),
                self._note,
                card(self._charts),
                card(self.failures, margin=6),
                card(self.table, margin=6),
                spacing=12,
            )
        )
        report = button("Export report", self._export, "download")
        self._stack = QStackedLayout(self)
        sweep = button("Start a sweep", lambda: self._state.go("Sweep"), role="primary")
        self._stack.addWidget(
            empty_state(
                "chart-column",
                "No results yet",
                "One run is an anecdote. A sweep runs many, and this page then says what they add up to.",
                sweep,
            )
        )
        self._stack.addWidget(
            holder(
                column(
                    row((self.configuration, 1), self.scope, report),
                    (scrolled(column(self._scored, self._observed, None, spacing=12)), 1),
                    spacing=12,
                )
            )
        )
        self.configuration.currentIndexChanged.connect(self._load)
        self.scope.currentIndexChanged.connect(self._show)
        self.table.opened.connect(self._open)
        self.failures.clicked.connect(lambda: self._example(self.failures.current))
        self.failures.opened.connect(self._example)
        for threshold_card, value in zip(self.cards, msgspec.structs.astuple(thresholds), strict=False):
            threshold_card.threshold.setValue(round(value * 100))
            threshold_card.threshold.valueChanged.connect(self._thresholds_changed)

    def show_configurations(self, known: list[Configuration], wanted: Sequence[str] = ()) -> None:
        newest = known[0].id if known and known[0].id not in self._known else None
        if wanted:
            newest = wanted[0]
            set_options(self.scope, ())
        self._known = {configuration.id: configuration for configuration in known}
        set_options(self.configuration, configuration_options(known), newest)
        self._stack.setCurrentIndex(1 if known else 0)
        if known:
            self._load()

    def _load(self) -> None:
        app, configuration = self._state.app, self._known[self.configuration.currentData()]
        self.results = results = analysis.results(app, configuration)
        set_options(self.scope, [("All tracks", ""), *((track.name, track.name) for track in results.scored.tracks)])
        clear(self._observed)
        if results.observed.cells:
            for title, charts in analysis.observations(
                app.library, results, analysis.family(app, configuration)
            ).items():
                add(self._observed, card(label(title, "title"), *map(ChartView, charts), spacing=14))
        self._show()

    def _show(self) -> None:
        if not (results := self.results):
            return
        track = self.scope.currentData()
        group = next((part for part in results.scored.tracks if part.name == track), results.scored)
        parts = group.scenarios if track else group.tracks
        self._scored.setVisible(bool(parts))
        for threshold_card, decision in zip(self.cards, decide(group, self._thresholds()), strict=True):
            threshold_card.show_decision(decision)
        self._note.setText(f"{results.caveat} {_METHOD}".strip())
        clear(self._charts)
        add(self._charts, *map(ChartView, rate_charts(parts)))
        self.table.set_rows([group, *parts])
        failures = [failure for failure in results.failures if track in ("", failure.track)]
        self.failures.set_rows(failures[: _FAILURES_OF_A_TRACK if track else _FAILURES])
        for table in (self.table, self.failures):
            table.fit_height()

    def _open(self, group: Group) -> None:
        """Show a track's scenarios, or a scenario's runs."""
        if group.scenario:
            self._page.arrive(RunSearch(group.name))
        else:
            self.scope.setCurrentIndex(max(self.scope.findData(group.name), 0))

    def _thresholds(self) -> Thresholds:
        return Thresholds(*(threshold_card.threshold.value() / 100 for threshold_card in self.cards))

    def _thresholds_changed(self) -> None:
        with self._page.reporting():
            preferences.change(lambda saved: {"thresholds": self._thresholds()})
        self._show()

    def _example(self, failure: Failure | None) -> None:
        if failure and self.results and (run_id := self._state.app.store.totals.example_of(self.results, failure)):
            self._page.arrive(Showing(run_id))

    def _export(self) -> None:
        export_report(self._page, [self.configuration.currentData()], self.scope.currentData() or "")


def _cells(group: Group) -> list[Cell | str]:
    values = (Cell(figure.text, "faint" if figure.empty else "") for figure in group.figures().values())
    return [Cell(group.label, bold=not group.scenario), *values]


def _failure_cells(failure: Failure) -> list[Cell | str]:
    return [
        failure.check,
        Cell(f"{failure.track}/{failure.scenario}", "muted"),
        f"{failure.runs:,}",
        Cell("See example", "accent"),
    ]
