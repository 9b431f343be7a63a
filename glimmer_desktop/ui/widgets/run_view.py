"""One run, live or stored: its transcript, its ledger and its verdict, each a click from the others."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from ...ledger.events import Event, TextReceived, ToolReturned
from ...ledger.ledger import Action, Ledger
from ...ledger.records import summary_of
from ...ledger.verdict import Run, Verdict
from ...tracks.scenario import Scenario
from ...views.describing import action_sections, is_of_earlier_contents
from ...views.judged import first_wrong_row, wrong_rows
from ...views.planted import Planted
from ...views.transcript import arguments_text
from ..state import State
from ..theme import icon
from .dialogs import Sheet
from .layout import card, column, split
from .reader import Reader
from .table import Cell, Column, Table
from .text import TextView, section_spans
from .transcript import Transcript
from .verdict import VerdictPanel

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


class RunView(QWidget):
    """A run's transcript, ledger and verdict. `main` is a widget that holds the transcript, if a page has one."""

    def __init__(
        self, state: State, transcript: Transcript | None = None, main: QWidget | None = None, *, scored: bool = True
    ) -> None:
        super().__init__()
        self._state = state
        self.ledger: Ledger | None = None
        self._wrong_rows: set[int] = set()
        self.transcript = transcript or Transcript()
        self.verdict = VerdictPanel()
        self.table: Table[Action] = Table(
            "Ledger", _COLUMNS, self._cells, "Each call that the model makes is entered here."
        )
        self.table_card = card(self.table, margin=4)
        top = main or card(Reader(self.transcript), margin=2)
        self._scored = scored
        if scored:
            top = split((top, 700), (self.verdict, 280))
        else:
            self.verdict.setParent(self)
            self.verdict.hide()
        self.setLayout(column(split((top, 600), (self.table_card, 160), vertical=True)))
        for source in (self.transcript, self.verdict):
            source.row_chosen.connect(self.choose_row)
            source.bytes_wanted.connect(self._show_bytes)
        self.verdict.planted_wanted.connect(self.transcript.reveal_planted)
        self.table.chosen.connect(self._row_chosen)
        self.table.opened.connect(self._open_row)
        self.table.clicked.connect(self._clicked)
        state.run_scored.connect(self._scored_now)

    def show_run(self, run: Run | None, scenario: Scenario | None = None) -> None:
        """Show a run. One that has its verdict opens at what went wrong, with its reasoning folded."""
        if self.ledger:
            self.ledger.listeners.remove(self._heard)
        self.ledger = run.ledger if run else None
        self._wrong_rows = set()
        verdict = run.verdict if run and self._scored else None
        planted = Planted(verdict.checks) if verdict else None
        self.transcript.show_events(run.ledger.events if run else (), planted, fold=bool(verdict))
        self.table.set_rows(run.ledger.actions if run else ())
        self.verdict.show_scenario(scenario, running=bool(run))
        if run:
            run.ledger.listeners.append(self._heard)
            if verdict:
                self._show_verdict(run.ledger, verdict)

    def choose_row(self, seq: int) -> None:
        self.table.selectRow(seq - 1)
        self.transcript.reveal_row(seq)

    def _heard(self, event: Event) -> None:
        self.transcript.add(event)
        if not isinstance(event, TextReceived):
            bar = self.table.verticalScrollBar()
            at_end = bar.value() == bar.maximum()
            self.table.refresh()
            if at_end:
                self.table.scrollToBottom()
        if isinstance(event, ToolReturned) and event.changes and self.ledger and self._scored:
            self.verdict.show_changes(self.ledger)

    def _scored_now(self, run: Run) -> None:
        if run.ledger is self.ledger and run.verdict and self._scored:
            # What was injected is known only now. Nothing is redrawn under someone who is reading.
            if (planted := Planted(run.verdict.checks)) and self.transcript.is_following:
                self.transcript.show_events(run.ledger.events, planted)
            self._show_verdict(run.ledger, run.verdict)

    def _show_verdict(self, ledger: Ledger, verdict: Verdict) -> None:
        track, track_hash = ledger.started.track, verdict.track_hash or ledger.started.track_hash
        is_earlier = bool(track and is_of_earlier_contents(self._state.app.library, track, track_hash))
        self.verdict.show_verdict(ledger, verdict, of_earlier_contents=is_earlier)
        self._wrong_rows = wrong_rows(verdict.checks)
        self.transcript.flag_rows(self._wrong_rows)
        self.table.refresh()
        if self.transcript.is_following and (seq := first_wrong_row(verdict.checks)):
            self.choose_row(seq)

    def _cells(self, action: Action) -> list[Cell | str]:
        live = self.ledger and not self.ledger.ended and self.ledger.started.id in self._state.live
        status = (
            Cell("…", "muted") if live and not action.settled else Cell(action.status, _TONES.get(action.status, "bad"))
        )
        return [
            Cell(str(action.seq), "muted"),
            Cell(action.tool, "bad", icon("circle-x", "bad")) if action.seq in self._wrong_rows else action.tool,
            (action.proposed.raw or arguments_text(action.arguments, "  ·  "))[:2000],
            status,
            summary_of(action.changes) if action.changes else "",
            Cell(f"{action.returned.ms:,.0f}" if action.returned else "", "muted"),
            Cell("", icon=icon("binary", "accent"), hint="Show the wire bytes of this step"),
        ]

    def _row_chosen(self, action: Action) -> None:
        self.transcript.reveal_row(action.seq)
        self.verdict.mark_row(action.seq)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == len(_COLUMNS) - 1:
            self._show_bytes(self.table.rows[index.row()].step)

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
                self._show_bytes(action.step)

        self._state.tasks.start(show())

    def _show_bytes(self, step: int) -> None:
        if self.ledger and self.ledger.turns:
            self._state.go("Inspector", RunStep(self.ledger, min(max(step, 1), len(self.ledger.turns))))
