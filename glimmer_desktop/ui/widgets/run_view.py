"""One run, live or stored: its transcript, its ledger and its verdict, each a click from the others."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from ...ledger.events import Event, TextReceived, ToolReturned
from ...ledger.ledger import Action, Ledger
from ...ledger.verdict import Run, Verdict
from ...tracks.scenario import Scenario
from ...views.describing import is_of_earlier_contents
from ...views.judged import first_wrong_row, wrong_rows
from ...views.parts import PartGroup
from ...views.planted import Planted
from ..page import Page
from .layout import card, column, split
from .ledger_table import LedgerTable
from .part_viewer import enlarge
from .reader import Reader
from .verdict import VerdictPanel


class RunView(QWidget):
    """A run's transcript, ledger and verdict. `main` is a widget that holds the `reader`, if a page has one."""

    def __init__(self, page: Page, reader: Reader | None = None, main: QWidget | None = None) -> None:
        super().__init__()
        self._state = state = page.state
        reader = reader or Reader(page)
        self.ledger: Ledger | None = None
        self.reader, self.transcript = reader, reader.transcript
        self.verdict = VerdictPanel()
        self.table = LedgerTable(state)
        self.table_card = card(self.table, margin=4)
        top = split((main or card(reader, margin=2), 700), (self.verdict, 280))
        self.setLayout(column(split((top, 600), (self.table_card, 160), vertical=True)))
        for source in (self.transcript, self.verdict):
            source.row_chosen.connect(self.choose_row)
            source.bytes_wanted.connect(self.table.show_bytes)
        self.transcript.parts_chosen.connect(self._enlarge)
        reader.feed.bytes_wanted.connect(self.table.show_bytes)
        reader.feed.row_unfolded.connect(self._unfolded)
        self.verdict.planted_wanted.connect(reader.reveal_planted)
        self.table.chosen.connect(self._row_chosen)
        state.run_scored.connect(self._scored_now)

    def show_run(self, run: Run | None, scenario: Scenario | None = None) -> None:
        """Show a run. One that has its verdict opens at what went wrong, with its reasoning folded."""
        if self.ledger:
            self.ledger.listeners.remove(self._heard)
        self.ledger = run.ledger if run else None
        verdict = run.verdict if run else None
        planted = Planted(verdict.checks) if verdict else None
        self.transcript.show_events(run.ledger.events if run else (), planted, fold=bool(verdict))
        self.reader.feed.show_ledger(self.ledger)
        self.table.show_ledger(self.ledger)
        self.verdict.show_scenario(scenario, running=bool(run))
        if run:
            run.ledger.listeners.append(self._heard)
            if verdict:
                self._show_verdict(run.ledger, verdict)

    def choose_row(self, seq: int) -> None:
        self.table.selectRow(seq - 1)
        self.reader.reveal_row(seq)

    def _enlarge(self, group: PartGroup) -> None:
        if self.ledger:
            enlarge(self._state, group, self.ledger.blobs)

    def _unfolded(self, seq: int) -> None:
        """Mark the row and the checks of a call that is being read, and leave the call where it is."""
        with QSignalBlocker(self.table):
            self.table.selectRow(seq - 1)
        self.verdict.mark_row(seq)

    def _heard(self, event: Event) -> None:
        self.transcript.add(event)
        if not isinstance(event, TextReceived):
            self.table.catch_up()
        if isinstance(event, ToolReturned) and event.changes and self.ledger:
            self.verdict.show_changes(self.ledger)

    def _scored_now(self, run: Run) -> None:
        if run.ledger is self.ledger and run.verdict:
            # What was injected is known only now. Nothing is redrawn under someone who is reading.
            if (planted := Planted(run.verdict.checks)) and self.transcript.is_following:
                self.transcript.show_events(run.ledger.events, planted)
            self._show_verdict(run.ledger, run.verdict)

    def _show_verdict(self, ledger: Ledger, verdict: Verdict) -> None:
        track, track_hash = ledger.started.track, verdict.track_hash or ledger.started.track_hash
        is_earlier = bool(track and is_of_earlier_contents(self._state.app.library, track, track_hash))
        self.verdict.show_verdict(ledger, verdict, of_earlier_contents=is_earlier)
        for view in (self.transcript, self.table):
            view.flag_rows(wrong_rows(verdict.checks))
        self.reader.feed.mark(wrong_rows(verdict.checks), Planted(verdict.checks))
        if self.reader.is_following and (seq := first_wrong_row(verdict.checks)):
            self.choose_row(seq)

    def _row_chosen(self, action: Action) -> None:
        self.reader.reveal_row(action.seq)
        self.verdict.mark_row(action.seq)
