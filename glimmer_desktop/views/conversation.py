"""A conversation as the console shows it: messages and answers, with one entry for a call and all that came of it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from ..console.citations.checking import Finding
from ..console.queries import QueryResult, result_of
from ..ledger.events import Event, RunEnded, TextReceived, ToolReturned, TurnEnded, UserSpoke
from ..ledger.ledger import Action, Ledger
from .calls import CallLine, call_line, forming_line
from .parts import PartGroup, attached_files
from .planted import Planted
from .transcript import Kind, Narrator, Segment


@dataclass(slots=True)
class Entry:
    """One thing in a conversation. `step` is the turn whose bytes show it, and `message` the user's latest, from 1."""

    kind: Kind
    step: int
    message: int
    parts: list[str] = field(default_factory=list)
    # Whether its text is complete, and whether the run has since ended.
    is_closed: bool = False
    is_over: bool = False
    # Of an answer: whether it ends the model's reply.
    is_last_word: bool = False
    # Of an answer: what came of its citations and quotations. None until they have been asked for.
    findings: Sequence[Finding] | None = None
    # Whether the reader has unfolded it.
    is_open: bool = False
    # Of a message: the files that are attached to it.
    attached: Sequence[PartGroup] = ()
    action: Action | None = None
    result: QueryResult | None = None
    # Whether the result is in sight while the call is folded, as a chart is, and the latest table of a reply.
    shows_result: bool = False
    # Of a call in a judged run: whether a failed check rests on it, and whether its result has injected text.
    is_wrong: bool = False
    has_planted: bool = False
    # Of a call: whether its ledger row is the one that the reader last asked for.
    is_chosen: bool = False

    @property
    def text(self) -> str:
        if len(self.parts) > 1:
            self.parts = ["".join(self.parts)]
        return self.parts[0] if self.parts else ""

    @property
    def line(self) -> CallLine:
        if self.action:
            line = call_line(self.action, is_over=self.is_over)
            notes = {"a check failed here": self.is_wrong, "has a planted instruction": self.has_planted}
            outcome = " · ".join(filter(None, (*(note for note, holds in notes.items() if holds), line.outcome)))
            if self.is_wrong:
                return line._replace(outcome=outcome, colour="bad", symbol="circle-x")
            return line._replace(outcome=outcome, symbol="shield-alert" if self.has_planted else line.symbol)
        forming = forming_line(self.parts[0].partition("\n")[0])
        return forming._replace(outcome="not finished", colour="note") if self.is_over else forming


class Conversation:
    """Turns a ledger's events, one at a time, into entries."""

    def __init__(self, ledger: Ledger) -> None:
        self.entries: list[Entry] = []
        # By `seq`, the place of each call's entry.
        self.place_of: dict[int, int] = {}
        self._ledger, self._narrator = ledger, Narrator()
        # By the narrator's number for it, the place of each entry.
        self._places: dict[int, int] = {}
        self._message = self._reply_start = 0
        self._table: int | None = None

    def tell(self, event: Event) -> set[int]:
        """Take in the ledger's next event, and return the places of the entries that it adds or changes."""
        changed: set[int] = set()
        if isinstance(event, UserSpoke):
            changed = self.end_reply()
            self._message, self._reply_start, self._table = self._message + 1, len(self.entries), None
        for segment in self._narrator.tell(event):
            changed |= self._take(segment)
            if isinstance(event, UserSpoke) and segment.kind == "user":
                self.entries[-1].attached = attached_files(event.parts)
        if isinstance(event, TextReceived):
            return changed
        changed |= self._close_last()
        if seq := getattr(event, "seq", None):
            place = self.place_of[seq] = self._places[self._narrator.entry_of[seq]]
            self.entries[place].action = self._ledger.actions[seq - 1]
            changed |= {place, *(self._note_result(place) if isinstance(event, ToolReturned) else ())}
        elif isinstance(event, TurnEnded):
            changed |= self._note_last_word()
        elif isinstance(event, RunEnded):
            changed |= self.end_reply()
        return changed

    def choose(self, seq: int) -> set[int]:
        """Make this row's call the chosen one, and return the places of the entries that that changes."""
        changed = {place for row, place in self.place_of.items() if self.entries[place].is_chosen != (row == seq)}
        for place in changed:
            self.entries[place].is_chosen = not self.entries[place].is_chosen
        return changed

    def mark(self, wrong_rows: Collection[int], planted: Planted) -> Iterator[int]:
        """Note on each call what the verdict found in it, and give its place."""
        for seq, place in self.place_of.items():
            entry = self.entries[place]
            entry.is_wrong = seq in wrong_rows
            entry.has_planted = bool(entry.action and planted.passages(entry.action.result))
            yield place

    def end_reply(self) -> set[int]:
        """Note that no more of the latest reply is to come, which a run that was killed never says itself."""
        places = {place for place in range(self._reply_start, len(self.entries)) if not self.entries[place].is_over}
        for place in places:
            self.entries[place].is_closed = self.entries[place].is_over = True
        return places | self._note_last_word()

    def _take(self, segment: Segment) -> set[int]:
        if segment.kind == "attached":
            return set()  # It is shown with its message or its call.
        if segment.kind != "call" and segment.entry in self._narrator.row_of:
            return set()  # What came of a call is told by the call's own entry.
        closed: set[int] = set()
        if segment.entry not in self._places:
            closed = self._close_last()
            self._places[segment.entry] = len(self.entries)
            step = self._narrator.steps[segment.entry] + (1 if segment.kind == "user" else 0)
            self.entries.append(Entry(segment.kind, step, self._message))
        place = self._places[segment.entry]
        self.entries[place].parts.append(segment.text)
        return closed | {place}

    def _close_last(self) -> set[int]:
        if not self.entries or self.entries[-1].is_closed:
            return set()
        self.entries[-1].is_closed = True
        return {len(self.entries) - 1}

    def _note_last_word(self) -> set[int]:
        for place in reversed(range(self._reply_start, len(self.entries))):
            entry = self.entries[place]
            if entry.kind == "answer":
                entry.is_last_word = True
                return {place}
            if entry.kind == "call":
                break
        return set()

    def _note_result(self, place: int) -> list[int]:
        """Give a call its result. Returns the place of an earlier table that gives way to it, if one does."""
        entry = self.entries[place]
        assert entry.action, "A call that has returned was proposed."
        entry.result = result = result_of(entry.action, self._ledger.started.workspace_id)
        if not result or (result.total == 1 and len(result.page.header) == 1):
            return []  # One value is in the call's line.
        entry.shows_result, earlier = True, self._table
        self._table = None if result.kind else place
        if earlier is None:
            return []
        self.entries[earlier].shows_result = False
        return [earlier]
