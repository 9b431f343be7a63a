"""Name stored conversations, and find them by their words."""

from typing import NamedTuple

import msgspec

from ..errors import BadInputError
from ..ledger.events import Event, TextReceived, UserSpoke
from ..ledger.ledger import Ledger
from ..protocol.turn import text_of
from .database import HistoryDatabase
from .listing import Listed

LONGEST_TITLE = 200
_BEFORE_MATCH, _EXCERPT = 12, 90
_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_EVENTS_OF_RUN = "FROM events WHERE run = (SELECT number FROM runs WHERE id = ?)"
# By a conversation's id: the place of its last event, and all that had been said by then.
Remembered = dict[str, tuple[int, str]]


class Found(NamedTuple):
    """A conversation, with the words around a match in what was said, if there is one."""

    run: Listed
    excerpt: str = ""


class Conversations:
    """The titles of runs, and what was said in them."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._query = database.query

    def rename(self, run_id: str, title: str) -> None:
        if not (title := " ".join(title.split())) or len(title) > LONGEST_TITLE:
            raise BadInputError(f"A conversation's name must have 1 to {LONGEST_TITLE} characters.")
        if not self._query("UPDATE runs SET title = ? WHERE id = ? RETURNING id", (title, run_id)):
            raise BadInputError("That conversation has been deleted.")

    def title_for(self, ledger: Ledger) -> str:
        """A new run's title: its first message, unless it goes on from a conversation that the user has named."""
        if ledger.started.workspace and (parent := ledger.started.parent):
            first = f"SELECT event {_EVENTS_OF_RUN} AND instr(event, '\"user_spoke\"') ORDER BY position LIMIT 1"
            for title, stored in self._query(f"SELECT title, ({first}) FROM runs WHERE id = ?", (parent, parent)):
                if title != _title_from(_words_of(stored or b"")):
                    return str(title)
        for message in ledger.spoken:
            return _title_from(message.text or " ".join(part.source.name for part in message.parts[:1]))
        return ""

    def matching(self, runs: list[Listed], text: str, remembered: Remembered) -> list[Found]:
        """Those that have every word, in any case, in their title, the user's messages or the model's answers.

        Reading them is the slow part, so hand the same `remembered` to each search.
        """
        words, found = text.lower().split(), []
        for gone in set(remembered).difference(run.id for run in runs):
            remembered.pop(gone, None)
        for run in runs:
            said = self._said_in(run.id, remembered)
            lowered, title = said.lower(), run.title.lower()
            if all(word in title or word in lowered for word in words):
                beyond_title = next((word for word in words if word not in title), "")
                found.append(Found(run, _excerpt(said, lowered.find(beyond_title)) if beyond_title else ""))
        return found

    def _said_in(self, run_id: str, remembered: Remembered) -> str:
        ((last,),) = self._query(f"SELECT max(position) {_EVENTS_OF_RUN}", (run_id,))
        known = remembered.get(run_id)
        if not known or known[0] != last:
            spoken = """instr(event, '"user_spoke"') OR instr(event, '["answer",') OR instr(event, '"turn_ended"')"""
            events = self._query(f"SELECT event {_EVENTS_OF_RUN} AND ({spoken}) ORDER BY position", (run_id,))
            known = remembered[run_id] = last, "".join(_words_of(stored) for (stored,) in events)
        return known[1]


def _words_of(stored: bytes) -> str:
    """What a stored event adds to the conversation's messages and answers. A damaged one adds none."""
    try:
        event = _EVENTS.decode(stored)
    except msgspec.DecodeError:
        return "\n"
    if isinstance(event, TextReceived):
        return text_of("answer", event.pieces)
    return f"{event.text}\n" if isinstance(event, UserSpoke) else "\n"


def _title_from(message: str) -> str:
    return " ".join(message[: 2 * LONGEST_TITLE].split())[:LONGEST_TITLE]


def _excerpt(said: str, place: int) -> str:
    start = max(place - _BEFORE_MATCH, 0)
    words = " ".join(said[start : start + _EXCERPT].split())
    return f"…{words}" if start else words
