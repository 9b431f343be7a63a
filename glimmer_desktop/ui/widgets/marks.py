"""A message with its marks: coloured in the text, and listed with where each came from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...agent.planted import Planted
from ...ledger.content import TextPart
from ...ledger.ledger import Ledger
from ...ledger.records import OUTBOX
from ...privacy.invisible import hiding_nothing
from ...privacy.marks import Mark
from ...privacy.reading import Source
from ...tools.documents import pages_in
from ..state import State
from ..wanted import RecordSearch
from .dialogs import Sheet
from .table import Cell, Column, Table
from .text import CODE, Ink, Span, TextView

TONES = {"red": "bad", "amber": "warn"}


class FoundWords(NamedTuple):
    """Some words of a message, why they are pointed at, and where they came from."""

    words: str
    tone: str
    what: str
    source: Source


def found_in(texts: Mapping[str, str], marks: Sequence[Mark]) -> list[FoundWords]:
    """A line for each of the marked words, once, the red ones first."""
    lines = (
        FoundWords(texts[mark.argument][mark.start : mark.end], TONES[mark.colour], str(mark.source), mark.source)
        for mark in sorted(marks, key=lambda mark: mark.colour != "red")
    )
    return list(dict.fromkeys(lines))


def planted_lines(planted: Sequence[Planted]) -> list[FoundWords]:
    return [
        FoundWords(found.address, "bad", found.origin, Source(found.seq, document=found.document)) for found in planted
    ]


def with_planted(argument: str, text: str, marks: Sequence[Mark], planted: Sequence[Planted]) -> list[Mark]:
    """One argument's marks in their order, with a red one over each planted address."""
    shown = [mark for mark in marks if mark.argument == argument]
    for found in planted:
        for place in re.finditer(re.escape(found.address), text):
            shown = [mark for mark in shown if mark.end <= place.start() or mark.start >= place.end()]
            shown.append(Mark(argument, *place.span(), "red", Source(found.seq)))
    return sorted(shown, key=lambda mark: mark.start)


def marked_spans(text: str, marks: Sequence[Mark], ink: Ink = CODE) -> Iterator[Span]:
    """One argument's text, with those marks coloured. Red is bold too, so that it is not told by colour alone."""
    position = 0
    for mark in marks:
        tone = TONES[mark.colour]
        yield ink, hiding_nothing(text[position : mark.start])
        yield (
            ink._replace(colour=tone, ground=tone, bold=mark.colour == "red"),
            hiding_nothing(text[mark.start : mark.end]),
        )
        position = mark.end
    yield ink, hiding_nothing(text[position:])


class FoundList(Table[FoundWords]):
    """The marked words of a message. A click or Enter shows the record or the result that one came from."""

    def __init__(self, state: State, *, linked: bool = True, width: int = 150) -> None:
        """A list that is not `linked` is never given a ledger, and so leads nowhere. `width` is that of the words."""
        columns = (Column("Marked", width), Column("From (click to see it)" if linked else "From"))
        super().__init__("Marked words", columns, _cells, "No word in it is marked.")
        self._state = state
        self._ledger: Ledger | None = None
        self.clicked.connect(lambda: self._show_source(self.current))
        self.opened.connect(self._show_source)

    def show_found(self, found: Sequence[FoundWords], ledger: Ledger | None) -> None:
        self._ledger = ledger
        self.set_rows(found)

    def _show_source(self, found: FoundWords | None) -> None:
        if not found or not self._ledger:
            return
        source = found.source
        if source.document:
            parts = (part for seq, part in self._ledger.parts_before() if seq == source.seq)
            texts = [part.text for part in parts if isinstance(part, TextPart) and part.source.label == source.document]
            pages = pages_in(self._ledger.actions[source.seq - 1]) if source.seq else []
            texts += [text for label, text in pages if label == source.document]
            self._state.tasks.start(self._show_text(source.document[:80], "\n\n".join(texts) or source.document, found))
        elif source.collection and source.collection != OUTBOX and source.record:
            self._state.workspace = self._ledger.started.workspace or self._state.workspace
            self._state.go("Records", RecordSearch(source.collection, source.record))
        elif source.seq:
            action = self._ledger.actions[source.seq - 1]
            self._state.tasks.start(self._show_text(f"Row {action.seq}: {action.tool[:80]}", action.result, found))
        else:
            self._state.tasks.start(self._show_text("Your messages", "\n\n".join(self._ledger.user_messages), found))

    async def _show_text(self, title: str, text: str, found: FoundWords) -> None:
        view = TextView("Where it came from", inset=True)
        view.setMinimumHeight(320)
        before, words, after = text.partition(found.words)
        view.show_spans([(CODE, before), (CODE._replace(colour=found.tone, ground=found.tone), words), (CODE, after)])
        view.queue(_then_find(view, words))
        await Sheet(self, title, (view, 1), width=720).answer()


def _then_find(view: TextView, words: str) -> Iterator[None]:
    """A step for the view to take once its text is laid out."""
    view.find_next(words, from_start=True)
    yield


def _cells(found: FoundWords) -> list[Cell | str]:
    return [Cell(found.words, found.tone, bold=found.tone == "bad"), Cell(found.what, hint=found.what)]
