"""The drafts in a saved workspace's outbox: where each came from, and whether it has been seen or taken out."""

import hashlib
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from itertools import count
from typing import Literal, NamedTuple

import msgspec

from ..errors import BadInputError, GlimmerError
from ..ledger.records import OUTBOX, Change, Origin
from ..protocol.conversation import Json
from ..regexes import lazy
from ..wording import plural
from .collection import cell_text
from .folder import folder_lock, workspace_names
from .saved import SavedWorkspace

Way = Literal["saved", "copied", "opened"]
# It holds no text of a draft, so a discarded one leaves nothing in it.
_NOTES = (
    "CREATE TABLE IF NOT EXISTS draft_notes (key TEXT NOT NULL, entry INTEGER NOT NULL, digest TEXT NOT NULL, "
    "what TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (key, entry, what))"
)
_ABOUT_THE_OUTBOX = b'[{"collection":"outbox",'
_NOT_FOR_A_HEADER = lazy(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_MOST_NAMED = 5


class Making(NamedTuple):
    """The journal's entry that made a draft. One from format 1 names no run and no action."""

    entry: int = 0
    at: float = 0
    run: str | None = None
    seq: int | None = None
    message_at: float | None = None
    # The draft before any edit.
    record: Json = {}


class Taken(NamedTuple):
    """How and when a draft last left the outbox."""

    way: Way
    at: float
    edited_since: bool


class Draft(NamedTuple):
    """One message in the outbox, as it was when it was read."""

    id: str
    record: Json
    making: Making
    # Whether a person has been shown exactly this text.
    seen: bool = False
    taken: Taken | None = None

    @property
    def to(self) -> str:
        return one_line(cell_text(self.record.get("to")))

    @property
    def subject(self) -> str:
        return one_line(cell_text(self.record.get("subject")))

    @property
    def body(self) -> str:
        return cell_text(self.record.get("body"))

    @property
    def texts(self) -> dict[str, str]:
        """All that is shown, and all that leaves, by the name of its field."""
        return {"to": self.to, "subject": self.subject, "body": self.body}

    @property
    def digest(self) -> str:
        """A hash of its text, and of which draft it is, since a discarded one's id may be given to another."""
        parts = [self.id, self.making.entry, *map(self.record.get, ("to", "subject", "body"))]
        return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()

    @property
    def is_waiting(self) -> bool:
        return not self.taken or self.taken.edited_since


class Discarded(NamedTuple):
    """Some drafts that were discarded together, and the journal's entry for that."""

    drafts: Sequence[Draft]
    entry: int


class Outbox:
    """The drafts of one workspace. Edits and discards go through its journal, so each can be undone."""

    def __init__(self, workspace: SavedWorkspace) -> None:
        self._workspace, self._database = workspace, workspace.database

    def drafts(self) -> list[Draft]:
        """Every draft, oldest first."""
        if not (collection := self._workspace.collections().get(OUTBOX)):
            return []
        records = list(self._workspace.records(collection))
        makings, notes = self._makings(), self._notes()
        drafts = []
        for record in records:
            key = str(record[collection.key])
            draft = Draft(key, record, makings.get(key, Making()))
            drafts.append(_with_notes(draft, notes.get((key, draft.making.entry), [])))
        return drafts

    def named(self, ids: Iterable[str]) -> list[Draft]:
        known, wanted = {draft.id: draft for draft in self.drafts()}, dict.fromkeys(ids)
        if missing := [key for key in wanted if key not in known]:
            raise BadInputError(f"The outbox of {self._workspace.name} has no draft {_listed(missing)}.")
        return [known[key] for key in wanted]

    def note(self, drafts: Iterable[Draft], what: Way | Literal["seen"]) -> None:
        """Remember that exactly these texts were shown to a person, or were taken out."""
        rows = [(draft.id, draft.making.entry, draft.digest, what, time.time()) for draft in drafts]
        with self._workspace.transaction():
            self._database.execute(_NOTES)
            self._database.executemany("INSERT OR REPLACE INTO draft_notes VALUES (?, ?, ?, ?, ?)", rows)

    def require_seen(self, drafts: Sequence[Draft]) -> None:
        """Refuse unless each of these is still in the outbox as it is here, and a person has been shown it so."""
        seen = {draft.digest for draft in self.drafts() if draft.seen}
        if unseen := [draft.id for draft in drafts if draft.digest not in seen]:
            raise BadInputError(
                f"Nothing was taken out: {_listed(unseen)} must be read first. A draft that has changed since it was "
                "shown counts as unread."
            )

    def edit(self, draft: Draft, texts: Mapping[str, str]) -> None:
        """Give some fields new text, unless the draft has changed since it was read."""
        if changed := {field: text for field, text in texts.items() if text != draft.texts[field]}:
            self._workspace.apply([Change(OUTBOX, draft.id, draft.record, draft.record | changed)])

    def discard(self, drafts: Sequence[Draft]) -> Discarded:
        """Delete all of these, or none if one has changed since it was read."""
        with self._workspace.transaction():
            self._workspace.apply([Change(OUTBOX, draft.id, draft.record, None) for draft in drafts])
            return Discarded(drafts, self._database.execute("SELECT max(number) FROM journal").fetchone()[0])

    def restore(self, discarded: Discarded) -> None:
        """Bring discarded drafts back. If newer ones have had their ids meanwhile, they come back as new drafts."""
        with self._workspace.transaction():
            makings = self._makings()
            if all(makings.get(draft.id, Making()) == draft.making for draft in discarded.drafts):
                self._workspace.journal.undo([discarded.entry])
                return
            used = {*makings, *(draft.id for draft in self.drafts())}
            free = (key for number in count(1) if (key := f"M-{number}") not in used)
            for draft in discarded.drafts:
                self._make_again(draft, next(free))

    def _make_again(self, draft: Draft, key: str) -> None:
        """Make a draft as the model wrote it and then as it was edited, so that it still leads to its action."""
        making = draft.making
        first, last = (making.record or draft.record) | {"id": key}, draft.record | {"id": key}
        origin = Origin(making.run or "", making.seq or 0, making.message_at or 0, "")
        self._workspace.apply([Change(OUTBOX, key, None, first)], origin)
        if last != first:
            self._workspace.apply([Change(OUTBOX, key, first, last)])

    def _makings(self) -> dict[str, Making]:
        """For each id, the latest entry that stands and that made a draft with it."""
        query = (
            "SELECT number, at, run, seq, message_at, changes FROM journal "
            "WHERE undone_at IS NULL AND substr(changes, 1, ?) = ? ORDER BY number"
        )
        rows = self._database.execute(query, (len(_ABOUT_THE_OUTBOX), _ABOUT_THE_OUTBOX)).fetchall()
        return {
            change.id: Making(entry, at, run, seq, message_at, change.after)
            for entry, at, run, seq, message_at, changes in rows
            for change in msgspec.json.decode(changes, type=list[Change])
            if change.before is None and change.after
        }

    def _notes(self) -> dict[tuple[str, int], list["_Note"]]:
        """What is noted of each draft, oldest first, by its id and the entry that made it."""
        notes: dict[tuple[str, int], list[_Note]] = {}
        if self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'draft_notes'").fetchone():
            query = "SELECT key, entry, digest, what, at FROM draft_notes ORDER BY at"
            for key, entry, *note in self._database.execute(query):
                notes.setdefault((key, entry), []).append(_Note(*note))
        return notes


class _Note(NamedTuple):
    digest: str
    what: Way | Literal["seen"]
    at: float


def one_line(text: str) -> str:
    """Text as a mail header can hold it: with a space for each line break or other control character."""
    return _NOT_FOR_A_HEADER.sub(" ", text).strip()


def waiting_counts() -> dict[str, int]:
    """How many drafts have not been taken out, in each workspace that can be read."""
    counts = {}
    for name in workspace_names():
        # With the lock, nobody is told that a workspace cannot be deleted because we have it open.
        with suppress(GlimmerError), folder_lock(), closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            counts[name] = sum(draft.is_waiting for draft in Outbox(workspace).drafts())
    return counts


def _with_notes(draft: Draft, notes: Sequence[_Note]) -> Draft:
    digest = draft.digest
    for note in notes:
        if note.what == "seen":
            draft = draft._replace(seen=note.digest == digest)
        else:
            draft = draft._replace(taken=Taken(note.what, note.at, note.digest != digest))
    return draft


def _listed(ids: Sequence[str]) -> str:
    named = ", ".join(ids[:_MOST_NAMED])
    return f"{named} and {plural(len(ids) - _MOST_NAMED, 'other')}" if len(ids) > _MOST_NAMED else named
