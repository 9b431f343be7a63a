"""An import in two parts: read the files where nobody else sees them, then publish all that could be read at once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...documents.decoding import require_known
from ...errors import BadInputError
from ...ledger.records import OUTBOX
from ..collection import Collection
from ..folder import folder_lock, path_of
from ..rereading import remarks_on
from ..saved import SavedWorkspace
from ..store import Workspace
from .choices import Choices
from .copying import copy_in, reveal
from .files import Layout, OnProgress, StagedTable, first_free, layout_text, stage
from .kept import keep, recalled
from .sources import ImportSource, file_errors_reported, sources_in
from .staging import Staging, clear_abandoned
from .table import Guidance
from .unread import Unread, note_unread


class Added(NamedTuple):
    """A collection that an import adds to a workspace, or finds there already."""

    collection: Collection
    rows: int
    notes: list[str]
    # False if the workspace had this very file already, and its records were left as they are.
    new: bool = True
    layout: Layout = Layout()
    # Those of the notes that say how the file was read, and not where its records go.
    reading_notes: Sequence[str] = ()


# The last word on an import, such as its marks. It runs in the transaction that publishes it, and may raise to refuse.
LastStep = Callable[[Workspace, list[Added]], None]


class _File(NamedTuple):
    path: Path
    # Whether the workspace had it when it was to be read. If so, it was read only to tell its kinds, or not at all.
    known: bool
    tables: list[StagedTable]
    # Whether it was read with other choices than before, so that its tables take the place of those.
    anew: bool = False


class PendingImport:
    """Files on their way into the workspace `name`, which need not exist yet. Close it, published or not.

    An import never replaces a collection that has been edited, so importing again cannot undo an edit.
    """

    def __init__(self, name: str, is_person: Callable[[str], bool] = lambda text: False) -> None:
        self.name = name.strip()
        self._path = path_of(self.name)
        self._staging: Staging | None = None
        self._is_person = is_person
        self._choices = Choices()
        self._files: dict[str, _File] = {}  # By digest.
        # The files that the last `read` left out.
        self.unread: list[Unread] = []

    def close(self) -> None:
        if self._staging:
            self._staging.close()
        self._staging, self._files = None, {}

    def read(
        self,
        paths: Sequence[Path],
        choices: Choices,
        on_progress: OnProgress,
        each: Mapping[str, Choices] | None = None,
    ) -> list[Added]:
        """Read the files, in place of any read before, and return what publishing them now would add.

        `each` has choices for single tables, by their origins. If no file can be read, it raises the first cause.
        """
        self.close()
        clear_abandoned()
        self._choices, self.unread = choices, []
        guidance = Guidance(choices, each or {}, recalled(), self._is_person)
        for encoding in filter(None, (stated.encoding for stated in (choices, *guidance.each.values()))):
            require_known(encoding)
        with self._target() as target:
            stored = list(target.collections().values())
        sources, self.unread = sources_in(paths, guidance)
        self._staging = staging = Staging()
        for source in sources:
            try:
                with file_errors_reported(source.path), staging.transaction():
                    self._read_source(source, stored, on_progress)
            except BadInputError as error:
                self.unread.append(Unread(source.path, error))
        if not self._files:
            raise next((file for file in self.unread if file.is_failure), self.unread[0]).error
        with self._target() as target:
            added = self._outcome(target, self._counts(target))
            _check_kinds(target, added, choices, partly=bool(self.unread))
        return added

    def _read_source(self, source: ImportSource, stored: list[Collection], on_progress: OnProgress) -> None:
        if (digest := source.digest()) in self._files:
            return
        known, choices = _read_from(digest, stored), self._choices
        anew = bool(known and source.reader) and layout_text(choices) not in ("", known[0].layout)
        is_respelt = any(choices.contradicts(kind) for earlier in known for kind in earlier.kinds.values())
        tables = []
        if not known or anew or is_respelt:
            for table in source.tables(lambda path, error: self.unread.append(Unread(path, error))):
                if known and not anew:  # Only the file can tell which columns were in doubt. The rest was settled.
                    table.choices = table.choices.over(Choices("dmy", "point", totals="leave-out"))
                tables.append(stage(self._staged, table, digest, on_progress))
        self._files[digest] = _File(source.path, bool(known), tables, anew)

    @contextmanager
    def holder_of(self, added: Added) -> Iterator[Workspace]:
        """The workspace in which the records of a collection that `read` returned can be looked at."""
        if added.new:
            with self._staged.reporting():
                yield self._staged
        else:
            with self._target() as target:
                yield target

    def publish(self, finish: LastStep, on_progress: OnProgress) -> list[Added]:
        """Put what was read in the workspace. Names and repeated files are settled anew, by what it holds by then."""
        finish = partial(self._finish, finish)
        if self._path.exists() or (added := self._publish_as_new(finish)) is None:
            with closing(SavedWorkspace(self.name)) as target, target.reporting():
                added = self._publish_into(target, finish, on_progress)
        self.keep_choices()
        return added

    def keep_choices(self) -> None:
        """Keep what the user chose, for the next export of the same shape."""
        tables = (table for file in self._files.values() if file.anew or not file.known for table in file.tables)
        keep({shape: kept for table in tables for shape, kept in table.to_keep.items()})

    def _finish(self, finish: LastStep, workspace: Workspace, added: list[Added]) -> None:
        note_unread(workspace, self.unread, [file.path for file in self._files.values()])
        finish(workspace, added)

    def _publish_as_new(self, finish: LastStep) -> list[Added] | None:
        """Make the staging database the workspace. None if another window or command has just made it."""
        staging = self._staged
        staging.flush()
        with folder_lock():
            if self._path.exists():
                return None
            with staging.reporting(), staging.transaction(), closing(Workspace.of({})) as nothing:
                added = self._outcome(nothing, {})
                for entry in added:
                    staging.describe(entry.collection, name=entry.collection.name)
                added = _finished(staging, added, finish)
            staging.become(self._path)
        return added

    def _publish_into(self, target: SavedWorkspace, finish: LastStep, on_progress: OnProgress) -> list[Added]:
        staging, counts = self._staged, self._counts(target)
        staging.note_target(self.name)
        copies: dict[int, int] = {}  # For the number of each staged collection, that of its copy.
        while True:
            with target.transaction():
                added = self._outcome(target, counts)
                missing = [entry.collection for entry in added if entry.new and entry.collection.number not in copies]
                if not missing:
                    replaced = self._set_aside(target)
                    added = _finished(target, [_stored(target, entry, copies) for entry in added], finish)
                    break
            for staged in missing:
                progress = partial(on_progress, staged.name)
                copies[staged.number] = copy_in(target, staging.path, staged, staging.id, progress)
        if replaced:
            target.drop(*replaced)
        return added

    def _earlier_readings(self, target: Workspace) -> tuple[list[Collection], list[Collection]]:
        """The collections of files that are read anew: those that have been edited, and those that have not."""
        anew = {digest for digest, file in self._files.items() if file.anew}
        earlier = [collection for collection in target.collections().values() if collection.digest in anew]
        edited = [found for found in earlier if isinstance(target, SavedWorkspace) and is_edited(target, found)]
        return edited, [collection for collection in earlier if collection not in edited]

    def _set_aside(self, target: Workspace) -> list[str]:
        """Part earlier readings from their files, and return the new names of those that are to be deleted."""
        edited, replaced = self._earlier_readings(target)
        for collection in edited:
            target.describe(collection, digest="")
        names = []
        for collection in replaced:
            name = first_free(f"{collection.name}_replaced", target.collections())
            names.append(target.describe(collection, digest="", name=name).name)
        return names

    def _outcome(self, target: Workspace, counts: Mapping[int, int]) -> list[Added]:
        """What the files add to the workspace as it is now. It writes nothing."""
        stored = target.collections()
        replaced = {collection.name: collection for collection in self._earlier_readings(target)[1]}
        taken, added = {OUTBOX, *stored} - replaced.keys(), list[Added]()
        for digest, file in self._files.items():
            if not file.anew and (known := _read_from(digest, stored.values())):
                kinds = {position: table.collection.kinds for position, table in enumerate(file.tables)}
                for position, collection in enumerate(known):
                    rows = counts.get(collection.number) or target.count(collection)
                    added.append(_respelt(collection, rows, kinds.get(position, {}), self._choices))
            elif file.known and not file.anew:
                raise BadInputError(
                    f"{file.path} had been imported before, but its collection has just been deleted. Import it again."
                )
            else:
                for table in file.tables:
                    added.append(_named(table, taken, replaced))
                    taken.add(added[-1].collection.name)
        return added

    def _counts(self, target: Workspace) -> dict[int, int]:
        """The rows of each collection that came from these files before, by its number. Counting needs no lock."""
        known = [collection for collection in target.collections().values() if collection.digest in self._files]
        return {collection.number: target.count(collection) for collection in known}

    @contextmanager
    def _target(self) -> Iterator[Workspace]:
        """The workspace to read from, or an empty one in memory if it does not exist yet."""
        target = SavedWorkspace(self.name) if self._path.exists() else Workspace.of({})
        with closing(target), target.reporting():
            yield target

    @property
    def _staged(self) -> Staging:
        if not self._staging:
            raise RuntimeError("No files have been read.")
        return self._staging


def _read_from(digest: str, collections: Iterable[Collection]) -> list[Collection]:
    return [collection for collection in collections if collection.digest == digest]


def is_edited(workspace: SavedWorkspace, collection: Collection) -> bool:
    """Whether a change that stands may have touched the collection."""
    standing = (workspace.journal.changes_of(entry.number) for entry in workspace.journal.entries() if not entry.undone)
    return any(not changes or changes[0].collection == collection.name for changes in standing)


def _check_kinds(target: Workspace, added: list[Added], choices: Choices, *, partly: bool) -> None:
    """Refuse a kind for a field that no table has, or that no cell of a collection imported before fits."""
    fields = dict.fromkeys(field for entry in added for field in entry.collection.fields)
    for field, kind in choices.kinds.items():
        if field not in fields and not partly:
            raise BadInputError(f"There is no field {field} to give a kind. The fields are: {', '.join(fields)}.")
        for entry in added:
            if not entry.new and field in entry.collection.fields:
                entry.notes.extend(remarks_on(target, entry.collection, field, kind))


def _named(table: StagedTable, taken: set[str], replaced: Mapping[str, Collection]) -> Added:
    """A staged table under a name that is free, with the marks of any collection that it replaces."""
    wanted, notes = table.wanted_name, list(table.notes)
    collection = msgspec.structs.replace(table.collection, name=first_free(wanted, taken))
    if wanted in taken:
        notes.append(f"There is a collection {wanted} already, which is left as it is. To replace it, delete it first.")
    if earlier := replaced.get(collection.name):
        notes.append("It replaces the earlier reading of this file, which had no edits.")
        private = tuple(field for field in collection.fields if field in earlier.private)
        collection = msgspec.structs.replace(collection, private=private)
    return Added(collection, table.rows, notes, layout=table.layout, reading_notes=table.notes)


def _respelt(known: Collection, rows: int, kinds: dict[str, str], choices: Choices) -> Added:
    """A collection that was imported before, read as the choices say. Its cells stay as they were written."""
    changed = {
        field: kind
        for field, kind in kinds.items()
        if choices.contradicts(known.kinds.get(field)) and not choices.contradicts(kind)
    }
    changed |= {field: kind for field, kind in choices.kinds.items() if known.kinds.get(field, kind) != kind}
    notes = ["Imported before; its edits are kept."]
    notes += [f"Now {field} is read as a {kind}." for field, kind in changed.items()]
    return Added(msgspec.structs.replace(known, kinds=known.kinds | changed), rows, notes, new=False)


def _stored(target: Workspace, added: Added, copies: Mapping[int, int]) -> Added:
    """Write one collection's description, in the transaction in which it was worked out."""
    if not added.new:
        return added._replace(collection=target.describe(added.collection, kinds=added.collection.kinds))
    collection = msgspec.structs.replace(added.collection, number=copies[added.collection.number])
    reveal(target, collection)
    return added._replace(collection=collection)


def _finished(workspace: Workspace, added: list[Added], finish: LastStep) -> list[Added]:
    finish(workspace, added)
    return [entry._replace(collection=workspace.current(entry.collection)) for entry in added]
