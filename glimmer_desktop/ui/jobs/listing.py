"""The saved jobs of a workspace."""

from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace
from ...errors import BadInputError
from ...jobs.review import Standing, standing_of
from ...jobs.saved import jobs_of
from ...views.job_steps import LOOKING, fills_text, next_step
from ...views.jobs import counts_text
from ...workspace.saved import SavedWorkspace
from ..theme import icon
from ..widgets.banner import empty_state
from ..widgets.controls import button, choice, label
from ..widgets.layout import card, column, row, stack
from ..widgets.table import Cell, Column, Table
from .runner import JobKey, Runner

_COLUMNS = (Column("Job", 180), Column("Records", 200), Column("Fills", 220), Column("How it stands"))
_ABOUT = (
    "A job has the model read every row and fill in fields: triage the tickets, pull out the due date, flag the "
    "complaints. You try it on a sample first, and no record changes until you have reviewed the answers."
)


class JobList(QWidget):
    """A workspace's jobs and how each stands, or else what a job is."""

    # Carries the job's name.
    opened = Signal(str)
    new_wanted = Signal()

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._is_looking = runner, False
        self.workspace = choice("Workspace")
        self.workspace.setMinimumWidth(200)
        self._new = button("New job", self.new_wanted.emit, "plus", "primary")
        self.table: Table[Standing] = Table("Jobs", _COLUMNS, self._cells)
        first = button("Make a job", self.new_wanted.emit, "plus", "primary")
        self._stack = stack(empty_state("list-checks", "No job yet", _ABOUT, first), card(self.table, margin=4))
        self.setLayout(column(row(label("Workspace", "muted"), self.workspace, None, self._new), (self._stack, 1)))
        self.table.opened.connect(lambda standing: self.opened.emit(standing.job.name))
        self.table.clicked.connect(lambda index: self.opened.emit(self.table.rows[index.row()].job.name))
        runner.changed.connect(self.table.refresh)

    async def load(self) -> None:
        """List the jobs at once, and again when each has looked for new and changed records."""
        name = self.workspace.currentData()
        self._is_looking = not self._runner.key
        self._show(await on_workspace(name, lambda workspace: list(map(standing_of, jobs_of(workspace)))))
        if self.table.rows and self._is_looking:
            standings, self._is_looking = await on_workspace(name, _refreshed), False
            self._show(standings)

    def _show(self, standings: list[Standing]) -> None:
        place = self.table.currentIndex().row()
        self.table.set_rows(standings)
        self.table.selectRow(max(place, 0))
        self._stack.setCurrentIndex(1 if standings else 0)
        self._new.setVisible(bool(standings))

    def _cells(self, standing: Standing) -> list[Cell | str]:
        job, stands = standing.job, counts_text(standing.counts)
        if self._is_looking and not standing.counts.rows:
            stands = LOOKING
        is_done = standing.counts.rows and not next_step(standing)
        symbol = icon("circle-check", "good") if is_done else icon("circle-dashed")
        if self._runner.key == JobKey(self.workspace.currentData(), job.name):
            symbol, stands = icon("play", "accent"), "Running"
        return [Cell(job.name, icon=symbol, bold=True, hint=job.instruction), job.collection, fills_text(job), stands]


def _refreshed(workspace: SavedWorkspace) -> list[Standing]:
    jobs = jobs_of(workspace)
    for saved in jobs:
        with suppress(BadInputError):  # The job says why when it is opened.
            saved.refresh()
    return list(map(standing_of, jobs))
