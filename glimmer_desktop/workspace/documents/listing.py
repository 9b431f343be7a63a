"""Give the documents that an import has stored their records, in one step that can be undone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ...errors import BadInputError
from ...ledger.records import Change
from ...protocol.conversation import Json
from ...wording import plural
from ..job_upkeep import copy_rows_of, unsettle_rows_of
from ..saved import SavedWorkspace
from .fields import ADDRESS_FIELDS, KEY, LEFT_OUT
from .files import FileState, file_states
from .renaming import Traits, renamed_among
from .shelf import DocumentVersion, Shelf
from .transcriptions import Edit

_AT_ONCE = 500


class Differences(NamedTuple):
    """How the files differ from a collection's records. Each list has keys."""

    new: list[str]
    changed: list[str]
    unchanged: int
    # Those whose file no longer exists, or no longer holds them.
    gone: list[str]
    # Those that the user has deleted, and whose file is as it was then.
    deleted: list[str]
    # By the new key of each whose file was renamed or moved, its earlier one.
    renamed: Mapping[str, str] = {}


class Listing:
    """The records that some files call for. Make and use it inside one transaction.

    `states` are the files that were read, by key. With `is_folder` they are all of one, and were not named singly.
    """

    def __init__(
        self, workspace: SavedWorkspace, shelf: Shelf, states: Mapping[str, FileState], *, is_folder: bool
    ) -> None:
        self._workspace, self._shelf, self._states = workspace, shelf, states
        self._versions = {version.number: version for version in shelf.versions()}
        numbers = [number for state in states.values() for number in state.documents]
        if not all(number in self._versions for number in numbers):
            raise BadInputError(f"{shelf.collection.name} has been changed by another import. Import the files again.")
        # By key: the version that the files have, and the one that a record stands for.
        self._wanted = {self._versions[number].key: self._versions[number] for number in numbers}
        self._listed = {document.key: self._versions[document.number] for document in shelf.documents()}
        self._is_folder = is_folder
        self._left_out: dict[str, list[str]] = {}
        for refusal in (refusal for state in states.values() for refusal in state.refused if refusal.parent):
            name = refusal.name.removeprefix(f"{refusal.parent}/")
            self._left_out.setdefault(str(refusal.parent), []).append(f"{name} was not read. {refusal.reason}")

    def differences(self) -> Differences:
        new, changed, deleted, unchanged = [], [], [], 0
        for key, wanted in self._wanted.items():
            if self._listed.get(key) == wanted:
                unchanged += 1
            elif key in self._listed or self._workspace.row_number(self._shelf.collection, key):
                changed.append(key)
            elif wanted.was_listed and self._is_folder:
                deleted.append(key)
            else:
                new.append(key)
        states = file_states(self._workspace, self._shelf.collection)
        gone = {key: _traits(self._listed[key], states) for key in self._gone(states if self._is_folder else {})}
        renamed = renamed_among(gone, {key: _traits(self._wanted[key], states) for key in new})
        for key in renamed.values():
            del gone[key]
        return Differences([key for key in new if key not in renamed], changed, unchanged, list(gone), deleted, renamed)

    def apply(self, differences: Differences, removed: Sequence[str], *, journalled: bool) -> int | None:
        """Write the records, and delete those with the keys in `removed`. Returns the journal entry, if one is made."""
        workspace, collection = self._workspace, self._shelf.collection
        keys = [*differences.new, *differences.changed]
        renamed = differences.renamed
        changes = chain(map(self._change, [*keys, *removed]), *map(self._renaming, renamed.values(), renamed))
        parts = iter(lambda: list(islice(changes, _AT_ONCE)), [])
        entry = None
        if journalled:
            summary = _summary(collection.name, differences, len(removed))
            entry = workspace.journal.apply_in_parts(parts, lambda count: summary, None, workspace.path.parent)
        else:
            for part in parts:
                workspace.write(part)
        workspace.database.executemany(
            "UPDATE documents SET was_listed = 1, entry = coalesce(entry, ?) WHERE number = ?",
            ((entry or 0, self._wanted[key].number) for key in (*keys, *renamed)),
        )
        # If their files come back, so do they.
        workspace.database.executemany(
            "UPDATE documents SET was_listed = 0 WHERE number = ?",
            ((self._listed[key].number,) for key in (*removed, *renamed.values())),
        )
        for key, earlier in renamed.items():
            copy_rows_of(workspace, collection.name, earlier, key)
            for page in list(self._shelf.pages(self._listed[earlier].number)):
                if page.state == "transcribed":
                    self._shelf.replace_text(self._wanted[key].number, page)
        unsettle_rows_of(workspace, collection.name, differences.changed)
        self._note_gone(differences.gone)
        gained = set(workspace.current(collection).fields).difference(collection.fields)
        workspace.mark(collection, gained.intersection(ADDRESS_FIELDS))
        return entry

    def edits(self, differences: Differences) -> list[Edit]:
        keys = (key for key in differences.changed if key in self._listed)
        return [Edit(key, self._listed[key].number, self._wanted[key].number) for key in keys]

    def discard_unlisted(self, up_to: int) -> None:
        """Delete the versions, up to this number, that a stopped import stored and no record has ever stood for."""
        query = "SELECT number FROM documents WHERE entry IS NULL AND collection = ? AND number <= ?"
        for (number,) in self._shelf.database.execute(query, (self._shelf.collection.number, up_to)).fetchall():
            self._shelf.discard(number)

    def _note_gone(self, keys: Sequence[str]) -> None:
        """Keep which documents are gone, for queries to tell. One that the files have again no longer is."""
        collection = self._workspace.current(self._shelf.collection)
        gone = {number for number in collection.gone if number in self._versions}
        gone -= {version.number for version in self._wanted.values()}
        self._workspace.describe(collection, gone=tuple(sorted(gone.union(self._listed[key].number for key in keys))))

    def _gone(self, states: Mapping[str, FileState]) -> Iterator[str]:
        for key, listed in self._listed.items():
            if key not in self._wanted:
                is_file_gone = listed.file in states and states[listed.file].is_gone
                if is_file_gone or listed.file in self._states:
                    yield key

    def _change(self, key: str) -> Change:
        collection = self._workspace.current(self._shelf.collection)
        before = self._workspace.get(collection, key)
        if key not in self._wanted:
            return Change(collection.name, key, before, None)
        return Change(collection.name, key, before, self._brought_up_to_date(before, key, key))

    def _renaming(self, earlier: str, key: str) -> Iterator[Change]:
        deletion = self._change(earlier)
        yield deletion
        yield Change(deletion.collection, key, None, self._brought_up_to_date(deletion.before, earlier, key))

    def _brought_up_to_date(self, before: Json | None, earlier: str, key: str) -> Json:
        """A document's record gets what differs between its two versions, and keeps all else."""
        was = self._shelf.record(self._listed[earlier].number) if earlier in self._listed else {}
        now = self._record(self._wanted[key].number)
        kept = {
            field: value for field, value in (before or {}).items() if field in now or field not in (*was, LEFT_OUT)
        }
        written = {field: value for field, value in now.items() if was.get(field) != value or field == LEFT_OUT}
        return kept | written

    def _record(self, number: int) -> Json:
        record = self._shelf.record(number)
        if refused := self._left_out.get(record[KEY]):
            record[LEFT_OUT] = " ".join([record.get(LEFT_OUT, ""), *refused]).strip()
        return record


def _traits(document: DocumentVersion, states: Mapping[str, FileState]) -> Traits:
    digest = states[document.file].digest if document.file in states else ""
    return Traits(document.version, digest, document.key.rpartition("/")[2])


def _summary(collection: str, differences: Differences, removed: int) -> str:
    new, changed, renamed = differences.new, differences.changed, differences.renamed
    counts = {"new": len(new), "changed": len(changed), "renamed": len(renamed), "removed": removed}
    told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return f"Imported {plural(sum(counts.values()), 'document')} into {collection}: {told}"
