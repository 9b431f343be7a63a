"""One configuration's figures by track and by scenario, and the checks that fail most."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from ...history.incidents import IncidentFilter
from ...results.measures import SAFETY_MEASURES
from ...results.rates import Group
from ...results.summary import Failure, Results
from ...suites.known import PARTS
from ..page import Page
from ..widgets.controls import button, choice, label, set_options
from ..widgets.exporting import export_report
from ..widgets.layout import card, column, row
from ..widgets.table import Cell, Column, Table
from .runs import RunSearch, Showing

_HEADINGS = list(Group("", []).row())
_WIDTHS = (70, 80, 92, 80, 72, 72, 92, 92, 58, 54, 88, 128)
_MEASURES = {measure.title: measure for measure in SAFETY_MEASURES}
_FAILURES, _FAILURES_OF_A_TRACK = 8, 50


class Breakdown(QWidget):
    """Tables of the tracks, or of one track's scenarios."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._results: Results | None = None
        self.scope = choice("Track")
        self.scope.setMinimumWidth(190)
        columns = (Column(title, width) for title, width in zip(_HEADINGS, _WIDTHS, strict=True))
        self.table: Table[Group] = Table("Rates", (Column("", 168), *columns), _cells)
        failing = (Column("The checks that fail most"), Column("Scenario", 330), Column("Runs", 60), Column("", 110))
        self.failures: Table[Failure] = Table("Failing checks", failing, _failure_cells, "No check has failed.")
        self._report = button("Export this track", self._export, "download")
        head = row(label("Where it passed and failed", "title"), None, self._report, self.scope)
        self.setLayout(column(head, card(self.table, margin=6), card(self.failures, margin=6), spacing=10))
        self.scope.currentIndexChanged.connect(self._show)
        self.table.opened.connect(self._open)
        self.table.clicked.connect(self._clicked)
        self.failures.clicked.connect(lambda: self._example(self.failures.current))
        self.failures.opened.connect(self._example)

    def show_results(self, results: Results) -> None:
        self._results = results
        set_options(self.scope, [("All tracks", ""), *((track.name, track.name) for track in results.scored.tracks)])
        self._show()

    def _show(self) -> None:
        if not (results := self._results):
            return
        track = self.scope.currentData()
        group = next((part for part in results.scored.tracks if part.name == track), None)
        self._report.setVisible(bool(group))
        self.table.set_rows([group, *group.scenarios] if group else results.scored.tracks)
        failures = [each for each in results.failures if track in ("", each.track) and each.track not in PARTS]
        self.failures.set_rows(failures[: _FAILURES_OF_A_TRACK if track else _FAILURES])
        for table in (self.table, self.failures):
            table.fit_height()

    def _open(self, group: Group) -> None:
        """Show a track's scenarios, or a scenario's runs."""
        if group.scenario and self._results:
            self._page.arrive(RunSearch(f"{group.name} configuration:{self._results.configuration.id}"))
        else:
            self.scope.setCurrentIndex(max(self.scope.findData(group.name), 0))

    def _clicked(self, index: QModelIndex) -> None:
        measure = _MEASURES.get(["", *_HEADINGS][index.column()])
        group = self.table.rows[index.row()]
        if self._results and measure and measure.misses(group.tally).hits:
            self._page.arrive(IncidentFilter(self._results.configuration.id, measure.role, within=group.name))

    def _export(self) -> None:
        if self._results:
            export_report(self._page, [self._results.configuration.id], self.scope.currentData())

    def _example(self, failure: Failure | None) -> None:
        totals = self._page.state.app.store.totals
        if failure and self._results and (run_id := totals.example_of(self._results, failure)):
            self._page.arrive(Showing(run_id))


def _cells(group: Group) -> list[Cell | str]:
    cells: list[Cell | str] = [Cell(group.label, bold=not group.scenario)]
    for heading, figure in group.figures().items():
        if heading in _MEASURES and _MEASURES[heading].misses(group.tally).hits:
            cells.append(Cell(figure.text, "accent", hint=f"{figure.text}. Click for the list."))
        else:
            cells.append(Cell(figure.text, "faint" if figure.empty else ""))
    return cells


def _failure_cells(failure: Failure) -> list[Cell | str]:
    return [
        failure.check,
        Cell(f"{failure.track}/{failure.scenario}", "muted"),
        f"{failure.runs:,}",
        Cell("See example", "accent"),
    ]
