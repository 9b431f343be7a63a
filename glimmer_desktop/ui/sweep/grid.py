"""A sweep's trials, filling in: a row for each scenario, and a column for each trial of each configuration."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QAbstractItemView

from ...running.plan import Trial
from ...running.sweep import Sweep
from ..theme import outcome_icon
from ..widgets.table import Cell, Column, Table

_Configuration = tuple[int, str]


class SweepGrid(Table[str]):
    run_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("Trials", (), self._cells, "Choose what to run, and press Start. Each trial gets a mark here.")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self._sweep: Sweep | None = None
        self._trials: dict[tuple[str, _Configuration, int], Trial] = {}
        self._columns: list[tuple[_Configuration, int]] = []
        self._planned = -1
        self.legend = ""
        self.clicked.connect(self._open)
        self.opened.connect(lambda: self._open(self.currentIndex()))

    def show_sweep(self, sweep: Sweep) -> None:
        if sweep is self._sweep and len(sweep.trials) == self._planned:
            self.refresh()
            return
        self._sweep, self._planned = sweep, len(sweep.trials)
        self._trials = {(str(t.chosen), (t.runtime, t.strength), t.seed): t for t in sweep.trials}
        configurations = list(dict.fromkeys(sorted((key[1] for key in self._trials), key=lambda one: one[0])))
        letters = {one: _letter(number) if len(configurations) > 1 else "" for number, one in enumerate(configurations)}
        seeds = sorted({key[2] for key in self._trials})
        self._columns = [(one, seed) for one in configurations for seed in seeds]
        plain = {index for index, known in sweep.notes.configurations.items() if not known.strength}
        names = {
            one: [sweep.plan.runtimes[one[0]].name, *([] if one[0] in plain else [one[1]])] for one in configurations
        }
        if len(sweep.plan.runtimes) == 1 < len(configurations):
            shown = [sweep.plan.runtimes[0].name, *(f"{letters[one]}: {one[1]}" for one in configurations)]
        else:
            shown = [f"{letters[one]}: " * bool(letters[one]) + ", ".join(names[one]) for one in configurations]
        self.legend = " · ".join([*shown, "Click a mark to open its run."])
        self.set_columns(
            [Column("Scenario", 310), *(Column(f"{letters[one]}{seed}", 42) for one, seed in self._columns)]
        )
        self.set_rows(list(dict.fromkeys(key[0] for key in self._trials)))

    def _cells(self, name: str) -> list[Cell | str]:
        cells: list[Cell | str] = [name]
        for configuration, seed in self._columns:
            trial = self._trials.get((name, configuration, seed))
            outcome = self._sweep.outcome(trial) if trial and self._sweep else None
            waiting = Cell(" ·" if trial else "", "faint")
            cells.append(
                Cell("", icon=outcome_icon(outcome), hint=f"{name}, seed {seed}: {outcome}") if outcome else waiting
            )
        return cells

    def _open(self, index: QModelIndex) -> None:
        trial = (
            self._trials.get((self.rows[index.row()], *self._columns[index.column() - 1]))
            if index.column() > 0
            else None
        )
        if trial and self._sweep and trial.key in self._sweep.runs:
            self.run_chosen.emit(self._sweep.runs[trial.key].id)


def _letter(number: int) -> str:
    return (_letter(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
