"""The journal of a saved workspace: every change that was made to its records, and how to undo it."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from ..errors import BadInputError
from ..ledger.records import Change, Origin, summary_of
from ..protocol.conversation import Json
from .store import Collection, Workspace, WorkspaceError

_ENTRY = "SELECT number, at, message_at, summary, undone_at FROM journal"


class Entry(NamedTuple):
    """The changes of one action, which are undone together."""

    number: int
    at: float
    # When the user sent the message that led to it, if one did.
    message_at: float | None
    summary: str
    undone_at: float | None

    @property
    def undone(self) -> bool:
        return self.undone_at is not None


class Committed(NamedTuple):
    """What the journal has of one action."""

    at: float
    result: str
    changes: tuple[Change, ...]


class _Journalled(Change, frozen=True, omit_defaults=True):
    """A change, with what else it takes to undo it exactly."""

    # Where a deleted record stood.
    row: int | None = None
    # The fields that the collection gained by it.
    added: tuple[str, ...] = ()


class Journal:
    """Makes changes and writes them down in one transaction, so that neither can stand without the other."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._database = workspace, workspace.database

    def apply(self, changes: Sequence[Change], origin: Origin | None) -> None:
        with self._workspace.transaction():
            journalled = self._journalled(changes)
            self._workspace.write(changes)
            source = msgspec.structs.astuple(origin) if origin else (None, None, None, None)
            try:
                self._database.execute(
                    "INSERT INTO journal (at, summary, run, seq, message_at, result, changes) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (time.time(), summary_of(changes), *source, msgspec.json.encode(journalled)),
                )
            except (sqlite3.DataError, MemoryError, OverflowError) as error:
                raise WorkspaceError("The change is too large to be undone. Make it in smaller groups.") from error

    def entries(self) -> list[Entry]:
        """Every entry, newest first."""
        with self._workspace.reporting():
            return [Entry(*row) for row in self._database.execute(f"{_ENTRY} ORDER BY number DESC")]

    def changes_of(self, number: int) -> list[Change]:
        rows = self._database.execute("SELECT changes FROM journal WHERE number = ?", (number,))
        return [change for (changes,) in rows for change in msgspec.json.decode(changes, type=list[Change])]

    def committed_by(self, run: str, seq: int) -> Committed | None:
        """What that action of that run changed, or None if it changed nothing."""
        query = "SELECT at, result, changes FROM journal WHERE run = ? AND seq = ?"
        for at, result, changes in self._database.execute(query, (run, seq)):
            return Committed(at, result, msgspec.json.decode(changes, type=tuple[Change, ...]))
        return None

    def changes_by_models(self, text: str) -> list[Change]:
        """The changes of each entry that stands, that a model made, and that has the text in it somewhere."""
        query = (
            "SELECT number FROM journal WHERE undone_at IS NULL AND message_at IS NOT NULL "
            "AND instr(lower(CAST(changes AS TEXT)), lower(?))"
        )
        numbers = self._database.execute(query, (msgspec.json.encode(text).decode()[1:-1],)).fetchall()
        return [change for (number,) in numbers for change in self.changes_of(number)]

    def forget(self, collection: Collection) -> None:
        """Delete the entries of a collection, which hold copies of its records."""
        about = "json_extract(CAST(changes AS TEXT), '$[0].collection')"
        self._database.execute(f"DELETE FROM journal WHERE {about} = ?", (collection.name,))

    def undo_last(self) -> Entry:
        """Undo the newest entry that stands, and return it. It is chosen under the lock, so two undos take two."""
        with self._workspace.transaction():
            entry = next((entry for entry in self.entries() if not entry.undone), None)
            if not entry:
                raise BadInputError("There is no change to undo.")
            self.undo([entry.number])
        return entry

    def undo(self, numbers: Sequence[int]) -> None:
        """Undo all of these entries or none. What a later entry has changed again is never overwritten."""
        try:
            with self._workspace.transaction():
                for number in sorted(numbers, reverse=True):
                    self._undo(number)
        except WorkspaceError as error:
            raise BadInputError(f"Nothing was undone: {error}") from error

    def _journalled(self, changes: Sequence[Change]) -> list[_Journalled]:
        known = self._workspace.collections()
        fields = {name: set(collection.fields) for name, collection in known.items()}
        journalled = []
        for change in changes:
            collection, row = known.get(change.collection), None
            if collection and change.after is None:
                row = self._workspace.row_number(collection, change.id)
            had = fields.setdefault(change.collection, {"id"})
            added = tuple(field for field in change.after or () if field not in had)
            had.update(added)
            journalled.append(
                _Journalled(change.collection, change.id, change.before, change.after, change.external, row, added)
            )
        return journalled

    def _undo(self, number: int) -> None:
        query = "SELECT changes FROM journal WHERE number = ? AND undone_at IS NULL"
        if not (stored := self._database.execute(query, (number,)).fetchone()):
            raise WorkspaceError("that change has been undone already, or its collection is deleted.")
        changes = msgspec.json.decode(stored[0], type=list[_Journalled])[::-1]
        self._require_nothing_built_on(number, changes)
        places = {(change.collection, change.id): change.row for change in changes if change.row}
        self._workspace.write(list(self._reversals(changes)), places)
        for change in changes:
            for field in reversed(change.added):
                self._drop_if_unused(self._workspace.collection(change.collection), field)
        self._database.execute("UPDATE journal SET undone_at = ? WHERE number = ?", (time.time(), number))

    def _require_nothing_built_on(self, number: int, changes: Sequence[Change]) -> None:
        """Refuse if a later entry that stands has changed the same thing.

        Comparing values is not enough. After delete, create and delete, the record is as the first delete left it,
        and undoing that one would leave the other two with no way back.
        """
        query = "SELECT number, summary FROM journal WHERE number > ? AND undone_at IS NULL ORDER BY number DESC"
        later_entries = self._database.execute(query, (number,)).fetchall()
        if not later_entries:
            return
        by_record: dict[tuple[str, str], list[Change]] = {}
        for change in changes:
            by_record.setdefault((change.collection, change.id), []).append(change)
        for later_number, summary in later_entries:
            for later in self.changes_of(later_number):
                if any(_overlap(change, later) for change in by_record.get((later.collection, later.id), ())):
                    raise WorkspaceError(
                        f"{later.id} in {later.collection} has changed since. Undo the later change first: {summary}."
                    )

    def _reversals(self, changes: Sequence[Change]) -> Iterator[Change]:
        """The changes that take these back. An update goes back field by field, so later edits of others stay."""
        known, reversed_so_far = self._workspace.collections(), dict[tuple[str, str], Change]()
        for change in changes:
            reversal, place = change.reversed(), (change.collection, change.id)
            if change.before and change.after:
                earlier = reversed_so_far.get(place)
                now = earlier.after if earlier else self._workspace.get(known[change.collection], change.id)
                if now and now != change.after:
                    reversal = Change(*place, now, _with_fields_of(change.before, change.fields, now))
            reversed_so_far[place] = reversal
            yield reversal

    def _drop_if_unused(self, collection: Collection, field: str) -> None:
        """Remove a field that no record has. Only the last field can go, since columns are numbered."""
        table, column = collection.table, collection.columns[-1]
        in_use = f"SELECT 1 FROM {table} WHERE {column} IS NOT NULL LIMIT 1"
        if field == collection.fields[-1] and not self._database.execute(in_use).fetchone():
            self._database.execute(f"ALTER TABLE {table} DROP COLUMN {column}")
            self._workspace.describe(collection, fields=collection.fields[:-1])


def _overlap(earlier: Change, later: Change) -> bool:
    """Whether two changes to one record touch the same thing. Creating or deleting it touches all of it."""
    if earlier.verb != "updated" or later.verb != "updated":
        return True
    return not set(earlier.fields).isdisjoint(later.fields)


def _with_fields_of(source: Json, fields: Sequence[str], record: Json) -> Json:
    """The record with these fields as `source` has them. One that `source` lacks is taken away."""
    kept = {name: value for name, value in record.items() if name in source or name not in fields}
    return kept | {name: source[name] for name in fields if name in source}
