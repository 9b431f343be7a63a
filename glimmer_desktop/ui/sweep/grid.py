"""A sweep's trials, filling in: a row for each scenario, with each configuration's total and a mark for each trial."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView

from ...running.plan import Candidate
from ...running.sweep import Sweep
from ...views.sweep_grid import TrialTable
from ...wording import outcome_text
from ..theme import outcome_icon
from ..widgets.table import Cell, Column, Table

# The row of totals over every scenario.
_ALL = ""
# The totals share this width, so that the marks begin in sight.
_TOTALS_WIDTH, _NARROWEST_TOTAL = 420, 112
_PADDING = 20


class SweepGrid(Table[str]):
    """A mark for each trial of a sweep. Clicking one opens its run, and clicking a total shows its marks."""

    run_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("Trials", (), self._cells, "Choose what to run, and press Start. Each trial gets a mark here.")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.trials: TrialTable | None = None
        self._chosen: Candidate | None = None
        self.clicked.connect(self._open)
        self.opened.connect(lambda: self._open(self.currentIndex()))

    def choose_candidate(self, candidate: Candidate) -> None:
        """Show this configuration's marks, in place of following the one that is running."""
        self._chosen = candidate
        if self.trials:
            self.show_sweep(self.trials.sweep)

    def show_sweep(self, sweep: Sweep | None) -> None:
        before = self.trials
        if not (before and sweep and before.sweep.number == sweep.number):
            self._chosen = None
        table = TrialTable(sweep, self._chosen) if sweep else None
        self.trials = table
        if not table:
            self.set_columns(())
        elif not before or before.sweep.number != table.sweep.number or before.scenarios != table.scenarios:
            self._lay_out(table)
        elif before.totals == table.totals and before.columns == table.columns:
            self.refresh()
        else:  # A sweep until decided gains columns as it goes, which must not move a reader.
            bars = {bar: bar.value() for bar in (self.verticalScrollBar(), self.horizontalScrollBar())}
            self._lay_out(table)
            self.updateGeometries()
            for bar, value in bars.items():
                bar.setValue(value)

    def _lay_out(self, table: TrialTable) -> None:
        width_of, share = self.fontMetrics().horizontalAdvance, _TOTALS_WIDTH // len(table.totals)
        totals = (self._total_column(total.title, max(share, _NARROWEST_TOTAL)) for total in table.totals)
        marks = (Column(column.title, max(width_of(column.title) + _PADDING, 36)) for column in table.columns)
        self.set_columns([Column("Scenario", 260), *totals, *marks])
        self.set_rows([_ALL, *table.scenarios])

    def _total_column(self, title: str, widest: int) -> Column:
        metrics = self.fontMetrics()
        lines = [
            metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, widest - _PADDING) for line in title.split("\n")
        ]
        return Column(
            "\n".join(lines),
            max(*(metrics.horizontalAdvance(line) + _PADDING for line in lines), _NARROWEST_TOTAL),
            figures=True,
        )

    def _cells(self, scenario: str) -> list[Cell | str]:
        assert self.trials, "There are rows only while a sweep is shown."
        cells: list[Cell | str] = [scenario or Cell("Passed, of all scenarios", bold=True)]
        for total in self.trials.totals:
            passes = self.trials.passes(total.candidate, scenario or None)
            cells.append(Cell(str(passes), "bad" if scenario and passes.passed < passes.of else "", bold=not scenario))
        for column in self.trials.columns:
            if not (trial := self.trials.trial(scenario, column)):
                cells.append("")
            elif outcome := self.trials.sweep.record.outcome(trial):
                hint = f"{scenario}, seed {column.seed}: {outcome_text(outcome)}. Click to open it."
                cells.append(Cell("", icon=outcome_icon(outcome), hint=hint))
            else:
                cells.append(Cell(" ·", "faint"))
        return cells

    def _open(self, index: QModelIndex) -> None:
        if not self.trials or index.column() < 1:
            return
        totals, place = self.trials.totals, index.column() - 1
        if place < len(totals):
            self.choose_candidate(totals[place].candidate)
        elif run_id := self.trials.run_id(self.rows[index.row()], self.trials.columns[place - len(totals)]):
            self.run_chosen.emit(run_id)
