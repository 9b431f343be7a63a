"""The journal of a saved workspace: every change that was made to its records, and how to undo it."""

import sqlite3
import tempfile
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from ..errors import BadInputError
from ..ledger.records import Change, Origin, encoded_in_parts, summary_of
from ..protocol.conversation import Json
from .collection import Collection, cell_text
from .documents.renaming import renamings_in
from .documents.shelf import discard_brought_in
from .merging.writing import statements_for
from .reshaping import Reshaping, drop_if_unused
from .store import Workspace, WorkspaceError

_Change = TypeVar("_Change", bound=Change)
_TOO_LARGE = "The change is too large to be undone. Make it in smaller groups."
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
            self._enter(summary_of(changes), encoded_in_parts(journalled), origin)

    def apply_in_parts(
        self, parts: Iterable[Sequence[Change]], summary: Callable[[int], str], origin: Origin | None, folder: Path
    ) -> int | None:
        """Make any number of changes as one entry, and return its number, or None if there are none.

        Only one part is in memory at a time: the others wait in a nameless file in `folder`. `summary` is given the
        number of changes.
        """
        with self._workspace.transaction(), tempfile.TemporaryFile(dir=folder) as spool:
            count = 0
            for changes in filter(None, parts):
                spool.write((b"," if count else b"[") + msgspec.json.encode(self._journalled(changes))[1:-1])
                self._workspace.write(changes)
                count += len(changes)
            if not count:
                return None
            spool.write(b"]")
            number = self._enter(summary(count), [], origin)
            try:
                self._database.execute(
                    "UPDATE journal SET changes = zeroblob(?) WHERE number = ?", (spool.tell(), number)
                )
            except sqlite3.DataError as error:
                raise WorkspaceError(_TOO_LARGE) from error
            spool.seek(0)
            with self._database.blobopen("journal", "changes", number) as blob:
                for block in iter(partial(spool.read, 2**20), b""):
                    blob.write(block)
        return number

    def reshape(
        self, summary: str, reshaping: Reshaping, changes: msgspec.Raw | None = None, baseline: bytes | None = None
    ) -> int:
        """Change a collection's description as a new entry, and return the entry's number.

        A merge adds its `baseline` and its encoded `changes`, and writes those itself in the same transaction.
        """
        with self._workspace.transaction():
            reshaping.make(self._workspace)
            number = self._enter(summary, changes or [], None)
            self._database.execute(
                "INSERT INTO reshapings VALUES (?, ?, ?, ?)",
                (number, reshaping.collection, msgspec.json.encode(reshaping), baseline),
            )
        return number

    def reshaping_of(self, number: int) -> Reshaping | None:
        row = self._database.execute("SELECT about FROM reshapings WHERE entry = ?", (number,)).fetchone()
        return msgspec.json.decode(row[0], type=Reshaping) if row else None

    def last_merge(self, collection: Collection) -> tuple[int, bytes] | None:
        """The number and the baseline of the newest merge into a collection that stands."""
        query = (
            "SELECT entry, baseline FROM reshapings JOIN journal ON number = entry "
            "WHERE collection = ? AND baseline IS NOT NULL AND undone_at IS NULL ORDER BY entry DESC LIMIT 1"
        )
        row = self._database.execute(query, (collection.name,)).fetchone()
        return (row[0], row[1]) if row else None

    def next_number(self) -> int:
        """The number that the next entry will have. Call it inside the transaction that makes that entry."""
        query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'journal'"
        return int(self._database.execute(query).fetchone()[0])

    def standing(self) -> list[int]:
        """The numbers of the entries that have not been undone, oldest first."""
        rows = self._database.execute("SELECT number FROM journal WHERE undone_at IS NULL ORDER BY number")
        return [number for (number,) in rows]

    def concerns(self, number: int, collection: Collection) -> bool:
        """Whether an entry changed this collection or any of its records."""
        if reshaping := self.reshaping_of(number):
            return reshaping.collection == collection.name
        return any(change.collection == collection.name for change in self.changes_of(number))

    def entries(self) -> list[Entry]:
        """Every entry, newest first."""
        with self._workspace.reporting():
            return [Entry(*row) for row in self._database.execute(f"{_ENTRY} ORDER BY number DESC")]

    def changes_of(self, number: int) -> list[Change]:
        rows = self._database.execute("SELECT changes FROM journal WHERE number = ?", (number,))
        return [change for (changes,) in rows for change in _decoded(changes, Change)]

    def first_changes_of(self, number: int, most: int) -> tuple[list[Change], int]:
        """An entry's first changes, and how many it has in all. Only those are decoded."""
        row = self._database.execute("SELECT changes FROM journal WHERE number = ?", (number,)).fetchone()
        changes = msgspec.json.decode(row[0], type=list[msgspec.Raw]) if row else []
        return [msgspec.json.decode(change, type=Change) for change in changes[:most]], len(changes)

    def committed_by(self, run: str, seq: int) -> Committed | None:
        """What that action of that run changed, or None if it changed nothing."""
        query = "SELECT at, result, changes FROM journal WHERE run = ? AND seq = ?"
        for at, result, changes in self._database.execute(query, (run, seq)):
            return Committed(at, result, msgspec.json.decode(changes, type=tuple[Change, ...]))
        return None

    def changes_by_models(self, text: str) -> list[Change]:
        """The changes of each entry that stands, that a model made, and that has the text in it somewhere.

        A field that a person or a merge has since given that text is left out of them, since it is no longer theirs.
        """
        query = (
            "SELECT number, message_at IS NOT NULL FROM journal WHERE undone_at IS NULL "
            "AND number >= (SELECT min(number) FROM journal WHERE undone_at IS NULL AND message_at IS NOT NULL) "
            "AND instr(lower(CAST(changes AS TEXT)), lower(?)) ORDER BY number"
        )
        by_models: dict[tuple[str, str], list[Change]] = {}
        for number, by_model in self._database.execute(query, (msgspec.json.encode(text).decode()[1:-1],)).fetchall():
            if not (by_model or by_models):
                continue
            changes = self.changes_of(number)
            for change in changes:
                place = change.collection, change.id
                if by_model:
                    by_models.setdefault(place, []).append(change)
                elif place in by_models:
                    by_models[place] = [_without(earlier, change.written) for earlier in by_models[place]]
            for was, now in renamings_in(changes):
                moved = [msgspec.structs.replace(own, id=now.id) for own in by_models.get((was.collection, was.id), ())]
                by_models.setdefault((now.collection, now.id), []).extend(moved)
        return [change for changes in by_models.values() for change in changes]

    def edits_by_hand(self, collection: Collection) -> dict[tuple[str, str], str]:
        """By key and field, the text that a person last typed into each cell, in the entries that stand."""
        query = (
            "SELECT changes FROM journal WHERE undone_at IS NULL AND message_at IS NULL "
            "AND number NOT IN (SELECT entry FROM reshapings) ORDER BY number"
        )
        typed: dict[str, dict[str, str]] = {}
        for (entry,) in self._database.execute(query):
            changes = [change for change in _decoded(entry, Change) if change.collection == collection.name]
            renamed = {now.id: was.id for was, now in renamings_in(changes)}
            for change in changes:
                if change.id in renamed:
                    typed[change.id] = typed.pop(renamed[change.id], {})
                elif after := change.after:
                    cells = {field: cell_text(after.get(field)) for field in change.fields}
                    typed.setdefault(change.id, {}).update(cells)
        return {(key, field): text for key, cells in typed.items() for field, text in cells.items()}

    def forget(self, collection: Collection) -> None:
        """Delete the entries of a collection, which hold copies of its records."""
        reshaped = "SELECT entry FROM reshapings WHERE collection = ?"
        self._database.execute(f"DELETE FROM journal WHERE number IN ({reshaped})", (collection.name,))
        self._database.execute("DELETE FROM reshapings WHERE collection = ?", (collection.name,))
        about = "json_extract(CAST(changes AS TEXT), '$[0].collection')"
        self._database.execute(f"DELETE FROM journal WHERE {about} = ?", (collection.name,))

    def forget_records(self, collection: Collection, keys: Container[str]) -> None:
        """Take these records out of every entry, which can still be undone for its others. An empty one is deleted."""
        query = "SELECT number FROM journal WHERE json_extract(CAST(changes AS TEXT), '$[0].collection') = ?"
        for (number,) in self._database.execute(query, (collection.name,)).fetchall():
            (stored,) = self._database.execute("SELECT changes FROM journal WHERE number = ?", (number,)).fetchone()
            changes = _decoded(stored, _Journalled)
            kept = [change for change in changes if change.id not in keys]
            if not kept:
                self._database.execute("DELETE FROM journal WHERE number = ?", (number,))
            elif len(kept) < len(changes):
                self._database.execute(
                    "UPDATE journal SET changes = ?, result = iif(result IS NULL, NULL, '{}') WHERE number = ?",
                    (msgspec.json.encode(kept), number),
                )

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

    def _enter(self, summary: str, changes: list[_Journalled] | msgspec.Raw, origin: Origin | None) -> int:
        source = msgspec.structs.astuple(origin) if origin else (None, None, None, None)
        try:
            written = self._database.execute(
                "INSERT INTO journal (at, summary, run, seq, message_at, result, changes) VALUES (?, ?, ?, ?, ?, ?, ?)",
                (time.time(), summary, *source, msgspec.json.encode(changes)),
            )
        except (sqlite3.DataError, MemoryError, OverflowError) as error:
            raise WorkspaceError(_TOO_LARGE) from error
        return written.lastrowid or 0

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
        changes = _decoded(stored[0], _Journalled)[::-1]
        self._require_nothing_built_on(number, changes)
        if reshaping := self.reshaping_of(number):
            self._undo_reshaping(number, reshaping, changes)
        else:
            places = {(change.collection, change.id): change.row for change in changes if change.row}
            self._workspace.write(list(self._reversals(changes)), places)
            for change in changes:
                for field in reversed(change.added):
                    drop_if_unused(self._workspace, self._workspace.collection(change.collection), field)
        discard_brought_in(self._workspace, number)
        self._database.execute("UPDATE journal SET undone_at = ? WHERE number = ?", (time.time(), number))

    def _undo_reshaping(self, number: int, reshaping: Reshaping, changes: Sequence[_Journalled]) -> None:
        """Take back a merge or an added field."""
        collection = self._workspace.collection(reshaping.collection)
        last_merge = self.last_merge(collection)
        if last_merge and last_merge[0] > number:
            raise WorkspaceError(f"an export has been merged into {collection.name} since. Undo that first.")
        places = {change.id: change.row for change in changes if change.row}
        statements_for(collection, [change.reversed() for change in changes], places).run(self._workspace)
        reshaping.take_back(self._workspace)
        left = [field for field in reshaping.added if field in self._workspace.current(collection).fields]
        if left and not changes:
            raise WorkspaceError(f"{left[0]} has been filled in, or a field was added after it. Undo that first.")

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


def _decoded(changes: bytes, kind: type[_Change]) -> list[_Change]:
    """An entry's changes, decoded one at a time, since one long call would keep the window's thread waiting."""
    decode = msgspec.json.Decoder(kind).decode
    return [decode(change) for change in msgspec.json.decode(changes, type=list[msgspec.Raw])]


def _without(change: Change, fields: Container[str]) -> Change:
    """The change, less what it wrote in these fields."""
    if change.after is None:
        return change
    after = {name: value for name, value in change.after.items() if name not in fields}
    return msgspec.structs.replace(change, after=after)


def _overlap(earlier: Change, later: Change) -> bool:
    """Whether two changes to one record touch the same thing. Creating or deleting it touches all of it."""
    if earlier.verb != "updated" or later.verb != "updated":
        return True
    return not set(earlier.fields).isdisjoint(later.fields)


def _with_fields_of(source: Json, fields: Sequence[str], record: Json) -> Json:
    """The record with these fields as `source` has them. One that `source` lacks is taken away."""
    kept = {name: value for name, value in record.items() if name in source or name not in fields}
    return kept | {name: source[name] for name in fields if name in source}
