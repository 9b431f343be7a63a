"""The open conversation, live or stored."""

import asyncio
from collections.abc import Collection, Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from ...console.citations.checking import check_stored, may_cite
from ...ledger.events import Event, TextReceived
from ...ledger.ledger import Ledger
from ...views.conversation import Conversation, Entry
from ...views.planted import Planted
from ...views.transcript import Kind
from ..page import Page
from ..theme import look
from ..widgets.feed import Feed
from ..widgets.pacing import Pacer
from .entries import EntryView, Surroundings, view_of

# Streamed text is drawn this often, however fast it comes.
_FRAME_MS = 33


class ConversationFeed(Feed):
    """A conversation's entries. It follows its ledger for as long as it shows it."""

    edit_wanted = Signal(int)
    bytes_wanted = Signal(int)
    row_unfolded = Signal(int)
    # The ledger has an event that is more than text.
    moved_on = Signal()

    def __init__(self, page: Page, *, is_editable: bool = True) -> None:
        super().__init__("Transcript", self._view_at)
        self.ledger: Ledger | None = None
        self._page, self._teller = page, Pacer(self)
        self._is_editable = is_editable
        self._conversation: Conversation | None = None
        # How many of the ledger's events the entries have taken in.
        self._told = 0
        look.changed.connect(self.rebuild)

    @property
    def entries(self) -> list[Entry]:
        return self._conversation.entries if self._conversation else []

    def texts(self, kind: Kind) -> list[str]:
        return [entry.text for entry in self.entries if entry.kind == kind]

    def show_ledger(self, ledger: Ledger | None) -> None:
        if self.ledger:
            self.ledger.listeners.remove(self._heard)
        self.ledger, self._conversation, self._told = ledger, Conversation(ledger) if ledger else None, 0
        self._teller.clear()
        self.clear()
        if ledger:
            ledger.listeners.append(self._heard)
            is_running = self._page.state.app.store.outcome_of(ledger.started.id) == "running"
            self._teller.queue(self._catching_up(is_abandoned=not ledger.ended and not is_running))

    def reveal_row(self, seq: int) -> None:
        def revealing() -> Iterator[None]:
            yield from self._catching_up()
            if self._conversation and seq in self._conversation.place_of:
                self._refresh(self._conversation.choose(seq))
                self.reveal(self._conversation.place_of[seq])
            yield from self._catching_up()

        self._teller.queue(revealing())

    def mark(self, wrong_rows: Collection[int], planted: Planted) -> None:
        """Show which calls a failed check rests on, and which brought the model injected text."""

        def marking() -> Iterator[None]:
            yield from self._catching_up()
            for place in self._conversation.mark(wrong_rows, planted) if self._conversation else ():
                self._refresh({place})
                yield
            yield from self._catching_up()

        self._teller.queue(marking())

    def reveal_words(self, words: list[str]) -> None:
        """Go to the first message or answer that has the most of these words, if any has one."""

        def revealing() -> Iterator[None]:
            best, most = 0, 0
            for place, entry in enumerate(self.entries):
                said = entry.text.lower() if entry.kind in ("user", "answer") else ""
                if (count := sum(word.lower() in said for word in words)) > most:
                    best, most = place, count
                yield
            if most:
                self.reveal(best)
            yield from self._catching_up()

        self._teller.queue(revealing())

    def _heard(self, event: Event) -> None:
        if self._teller.settled:
            self._teller.queue(self._catching_up(), _FRAME_MS if isinstance(event, TextReceived) else 0)
        if not isinstance(event, TextReceived):
            self.moved_on.emit()

    def _catching_up(self, *, is_abandoned: bool = False) -> Iterator[None]:
        """Take in the events that are new, and then draw what they changed."""
        changed: set[int] = set()
        while self.ledger and self._conversation and self._told < len(self.ledger.events):
            changed |= self._conversation.tell(self.ledger.events[self._told])
            self._told += 1
            yield
        if is_abandoned and self._conversation:
            changed |= self._conversation.end_reply()
        self._refresh(changed)
        self.grow_to(len(self.entries))

    def _refresh(self, places: set[int]) -> None:
        for place in places.intersection(self.built):
            if isinstance(view := self.built[place], EntryView):
                view.refresh()
                self._check_citations(place)

    def _check_citations(self, place: int) -> None:
        """Have an answer checked in a thread, once it is complete and has been in sight."""
        entry, ledger = self.entries[place], self.ledger

        async def check(events: list[Event]) -> None:
            entry.findings = await asyncio.to_thread(check_stored, events, entry.step, entry.text)
            if entry.findings and isValid(self) and ledger is self.ledger:
                self._refresh({place})
                self.chain_anew()

        if ledger and entry.kind == "answer" and entry.is_closed and entry.findings is None:
            entry.findings = ()
            if may_cite(ledger, entry.text):
                self._page.start(check(list(ledger.events)))

    def _view_at(self, place: int) -> QWidget:
        edit = self.edit_wanted.emit if self._is_editable else None
        assert self.ledger, "Entries come from a ledger."
        workspace = self.ledger.started.workspace or ""
        around = Surroundings(
            self._page, workspace, self.hold, edit, self.bytes_wanted.emit, self.row_unfolded.emit, self.ledger.blobs
        )
        self._check_citations(place)
        return view_of(self.entries[place], around)
