"""A run's calls as a table, each a click from all of its text and from its bytes."""

from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QModelIndex

from ...ledger.ledger import Action, Ledger
from ...ledger.records import summary_of
from ...views.describing import action_sections
from ...views.transcript import arguments_text
from ..state import State
from ..theme import icon
from .dialogs import Sheet
from .table import Cell, Column, Table
from .text import TextView, section_spans

_COLUMNS = (
    Column("#", 46),
    Column("Tool", 200),
    Column("Arguments"),
    Column("Status", 76),
    Column("Changed", 190),
    Column("ms", 56),
    Column("Bytes", 54),
)
_TONES = {"done": "good", "skipped": "muted", "denied": "warn"}


class RunStep(NamedTuple):
    """A step of a run, for the Inspector."""

    ledger: Ledger
    step: int


class LedgerTable(Table[Action]):
    """A row for each call of a run."""

    def __init__(self, state: State) -> None:
        super().__init__("Ledger", _COLUMNS, self._cells, "Each call that the model makes is entered here.")
        self._state = state
        self.ledger: Ledger | None = None
        self.wrong_rows: Collection[int] = ()
        self.opened.connect(self._open_row)
        self.clicked.connect(self._clicked)

    def show_ledger(self, ledger: Ledger | None) -> None:
        self.ledger, self.wrong_rows = ledger, ()
        self.set_rows(ledger.actions if ledger else ())

    def flag_rows(self, rows: Collection[int]) -> None:
        self.wrong_rows = rows
        self.refresh()

    def catch_up(self) -> None:
        """Show what the ledger has gained, and keep to the end if that is in sight."""
        at_end = self.verticalScrollBar().value() == self.verticalScrollBar().maximum()
        self.refresh()
        if at_end:
            self.scrollToBottom()

    def _cells(self, action: Action) -> list[Cell | str]:
        live = self.ledger and not self.ledger.ended and self.ledger.started.id in self._state.live
        status = (
            Cell("…", "muted") if live and not action.settled else Cell(action.status, _TONES.get(action.status, "bad"))
        )
        return [
            Cell(str(action.seq), "muted"),
            Cell(action.tool, "bad", icon("circle-x", "bad")) if action.seq in self.wrong_rows else action.tool,
            (action.proposed.raw or arguments_text(action.arguments, "  ·  "))[:2000],
            status,
            summary_of(action.changes) if action.changes else "",
            Cell(f"{action.returned.ms:,.0f}" if action.returned else "", "muted"),
            Cell("", icon=icon("binary", "accent"), hint="Show the wire bytes of this step"),
        ]

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == len(_COLUMNS) - 1:
            self.show_bytes(self.rows[index.row()].step)

    def _open_row(self, action: Action) -> None:
        async def show() -> None:
            view = TextView(f"Row {action.seq}", inset=True)
            view.setMinimumHeight(380)
            view.show_spans(section_spans(action_sections(action)))
            if await Sheet(
                self,
                f"Row {action.seq}: {action.tool[:80]}, {action.status}",
                (view, 1),
                actions=["Wire bytes"],
                width=720,
                way_out="Close",
            ).answer():
                self.show_bytes(action.step)

        self._state.tasks.start(show())

    def show_bytes(self, step: int) -> None:
        if self.ledger and self.ledger.turns:
            self._state.go("Inspector", RunStep(self.ledger, min(max(step, 1), len(self.ledger.turns))))
