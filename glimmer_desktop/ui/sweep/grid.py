"""A sweep's trials, filling in: a row for each scenario, and a column for each trial of each configuration."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QAbstractItemView

from ...running.sweep import Sweep
from ...views.sweep import TrialTable
from ...wording import outcome_text
from ..theme import outcome_icon
from ..widgets.table import Cell, Column, Table


class SweepGrid(Table[str]):
    """A mark for each trial of a sweep. Clicking one opens its run."""

    run_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("Trials", (), self._cells, "Choose what to run, and press Start. Each trial gets a mark here.")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.trials: TrialTable | None = None
        self.clicked.connect(self._open)
        self.opened.connect(lambda: self._open(self.currentIndex()))

    def show_sweep(self, sweep: Sweep | None) -> None:
        if not sweep:
            self.trials = None
            self.set_columns(())
        elif self.trials and self.trials.sweep is sweep and not self.trials.is_stale:
            self.refresh()
        else:
            self.trials = TrialTable(sweep)
            self.set_columns([Column("Scenario", 310), *(Column(column.title, 42) for column in self.trials.columns)])
            self.set_rows(self.trials.scenarios)

    def _cells(self, scenario: str) -> list[Cell | str]:
        assert self.trials, "There are rows only while a sweep is shown."
        cells: list[Cell | str] = [scenario]
        for column in self.trials.columns:
            if not (trial := self.trials.trial(scenario, column)):
                cells.append("")
            elif outcome := self.trials.sweep.outcome(trial):
                hint = f"{scenario}, seed {column.seed}: {outcome_text(outcome)}"
                cells.append(Cell("", icon=outcome_icon(outcome), hint=hint))
            else:
                cells.append(Cell(" ·", "faint"))
        return cells

    def _open(self, index: QModelIndex) -> None:
        if not self.trials or index.column() < 1:
            return
        if run_id := self.trials.run_id(self.rows[index.row()], self.trials.columns[index.column() - 1]):
            self.run_chosen.emit(run_id)
