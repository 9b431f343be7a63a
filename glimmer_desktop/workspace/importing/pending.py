"""An import in two parts: read the files where nobody else sees them, then publish all of them or none."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...errors import BadInputError
from ...ledger.records import OUTBOX
from ..folder import folder_lock, path_of
from ..saved import SavedWorkspace
from ..store import Collection, Workspace
from .choices import Choices
from .copying import copy_in, reveal
from .files import OnProgress, StagedTable, file_errors_reported, first_free, sources_in, stage
from .staging import Staging, clear_abandoned


class Added(NamedTuple):
    """A collection that an import adds to a workspace, or finds there already."""

    collection: Collection
    rows: int
    notes: list[str]
    # False if the workspace had this very file already, and its records were left as they are.
    new: bool = True


# The last word on an import, such as its marks. It runs in the transaction that publishes it, and may raise to refuse.
Finish = Callable[[Workspace, list[Added]], None]


class _File(NamedTuple):
    path: Path
    # Whether the workspace had it when it was to be read. If so, it was read only to tell its kinds, or not at all.
    known: bool
    tables: list[StagedTable]


class PendingImport:
    """Files on their way into the workspace `name`, which need not exist yet. Close it, published or not.

    An import never replaces a collection, so importing again cannot undo an edit.
    """

    def __init__(self, name: str) -> None:
        self.name = name.strip()
        self._path = path_of(self.name)
        self._staging: Staging | None = None
        self._spelling = Choices()
        self._files: dict[str, _File] = {}  # By digest.

    def close(self) -> None:
        if self._staging:
            self._staging.close()
        self._staging, self._files = None, {}

    def read(self, paths: Sequence[Path], spelling: Choices, on_progress: OnProgress) -> list[Added]:
        """Read the files, in place of any read before, and return what publishing them now would add."""
        self.close()
        clear_abandoned()
        self._spelling = spelling
        with self._target() as target:
            stored = list(target.collections().values())
        with file_errors_reported(paths):
            sources = sources_in(paths)
            self._staging = staging = Staging()
            with staging.transaction():
                for source in sources:
                    if (digest := source.digest()) in self._files:
                        continue
                    known = _read_from(digest, stored)
                    tables: Iterable[StagedTable] = ()
                    if not known:
                        tables = stage(staging, source, digest, spelling, on_progress)
                    elif any(spelling.contradicts(kind) for earlier in known for kind in earlier.kinds.values()):
                        # Only the file can tell which columns were in doubt. What is left open was settled before.
                        answered = Choices(spelling.dates or "dmy", spelling.decimal or "point")
                        tables = stage(staging, source, digest, answered, on_progress)
                    self._files[digest] = _File(source.path, bool(known), list(tables))
        with self._target() as target:
            return self._outcome(target, self._counts(target))

    @contextmanager
    def holder_of(self, added: Added) -> Iterator[Workspace]:
        """The workspace in which the records of a collection that `read` returned can be looked at."""
        if added.new:
            with self._staged.reporting():
                yield self._staged
        else:
            with self._target() as target:
                yield target

    def publish(self, finish: Finish, on_progress: OnProgress) -> list[Added]:
        """Put what was read in the workspace. Names and repeated files are settled anew, by what it holds by then."""
        if not self._path.exists() and (added := self._publish_as_new(finish)) is not None:
            return added
        with closing(SavedWorkspace(self.name)) as target, target.reporting():
            return self._publish_into(target, finish, on_progress)

    def _publish_as_new(self, finish: Finish) -> list[Added] | None:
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

    def _publish_into(self, target: SavedWorkspace, finish: Finish, on_progress: OnProgress) -> list[Added]:
        staging, counts = self._staged, self._counts(target)
        staging.note_target(self.name)
        copies: dict[int, int] = {}  # For the number of each staged collection, that of its copy.
        while True:
            with target.transaction():
                added = self._outcome(target, counts)
                missing = [entry.collection for entry in added if entry.new and entry.collection.number not in copies]
                if not missing:
                    return _finished(target, [_stored(target, entry, copies) for entry in added], finish)
            for staged in missing:
                progress = partial(on_progress, staged.name)
                copies[staged.number] = copy_in(target, staging.path, staged, staging.id, progress)

    def _outcome(self, target: Workspace, counts: Mapping[int, int]) -> list[Added]:
        """What the files add to the workspace as it is now. It writes nothing."""
        stored = target.collections()
        taken, added = {OUTBOX, *stored}, list[Added]()
        for digest, file in self._files.items():
            if known := _read_from(digest, stored.values()):
                kinds = {position: table.collection.kinds for position, table in enumerate(file.tables)}
                for position, collection in enumerate(known):
                    rows = counts.get(collection.number) or target.count(collection)
                    added.append(_respelt(collection, rows, kinds.get(position, {}), self._spelling))
            elif file.known:
                raise BadInputError(
                    f"{file.path} had been imported before, but its collection has just been deleted. Import it again."
                )
            else:
                for table in file.tables:
                    added.append(_named(table, taken))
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


def _named(table: StagedTable, taken: set[str]) -> Added:
    """A staged table under a name that is free."""
    wanted, notes = table.wanted_name, list(table.notes)
    if wanted in taken:
        notes.append(f"There is a collection {wanted} already, which is left as it is. To replace it, delete it first.")
    return Added(msgspec.structs.replace(table.collection, name=first_free(wanted, taken)), table.rows, notes)


def _respelt(known: Collection, rows: int, kinds: dict[str, str], spelling: Choices) -> Added:
    """A collection that was imported before, read as `spelling` says. Its cells stay as they were written."""
    changed = {
        field: kind
        for field, kind in kinds.items()
        if spelling.contradicts(known.kinds.get(field)) and not spelling.contradicts(kind)
    }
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


def _finished(workspace: Workspace, added: list[Added], finish: Finish) -> list[Added]:
    finish(workspace, added)
    return [entry._replace(collection=workspace.current(entry.collection)) for entry in added]
