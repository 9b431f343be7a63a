"""Import documents into one collection, or bring it up to date with their files.

Documents are stored in short transactions, where nobody sees them, and get their records at the end. So a kill or a
full disk leaves the collection as it was, and the next import finds what was stored and reads only the rest.
"""

import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ...documents.document import Refusal
from ...errors import BadInputError, StorageError
from ...ledger.records import OUTBOX
from ..collection import Collection
from ..folder import path_of
from ..importing.files import OnProgress, collection_name, first_free, unwatched
from ..importing.unread import Unread, note_unread
from ..kinds import TEXT
from ..saved import SavedWorkspace
from .fields import FIRST_FIELDS, KEY, TITLE, WHOLE_TEXT
from .files import FileState, file_states, keep_state
from .listing import Differences, Listing
from .reading import Finished, Known, Step, ahead, steps_of
from .shelf import NewDocument, Shelf
from .sorting import DocumentFile, DocumentSource
from .transcriptions import keep_transcriptions

# What has been read is stored once it is so large, or has waited so long.
_BATCH_BYTES, _BATCH_SECONDS = 2_000_000, 1.0


class Imported(NamedTuple):
    """What an import of documents did. `collection` is None if nothing could be read and there was none."""

    collection: Collection | None
    differences: Differences
    # The files, and the attachments, that were not read.
    refused: list[Refusal]
    # Of the whole collection now.
    documents: int = 0
    pages: int = 0
    unread_pages: int = 0
    # Whether the documents that are gone have been deleted.
    removed: bool = False
    # The journal entry. A first import has none, as it has none for a table.
    entry: int | None = None


def import_documents(
    name: str,
    source: DocumentSource,
    on_progress: OnProgress = unwatched,
    *,
    remove_missing: bool = False,
    unread: Iterable[Unread] = (),
) -> Imported:
    """Import into the workspace `name`, which is made if it is missing. `unread` are other files to list as left out.

    `on_progress` may raise to cancel. The files that were read by then are kept.
    """
    with closing(_Import(name.strip(), source)) as work:
        try:
            work.read(on_progress)
        except StorageError:
            raise
        except BaseException:
            with suppress(BadInputError, StorageError):
                work.finish(unread, is_whole=False, remove_missing=False)
            raise
        return work.finish(unread, is_whole=True, remove_missing=remove_missing)


class _Import:
    """One import. It makes the workspace and the collection only once it has a document for them."""

    def __init__(self, name: str, source: DocumentSource) -> None:
        self._name, self._source = name, source
        self._workspace = SavedWorkspace(name) if path_of(name).exists() else None
        self._shelf: Shelf | None = None
        self._known = Known({}, (), source.is_all_text)
        self._newest_before = 0
        # By each file's key: what it was found to hold so far, how it ended, and whether it was refused as a whole.
        self._numbers: dict[str, list[int]] = {}
        self._refusals: dict[str, list[Refusal]] = {}
        self._states: dict[str, FileState] = {}
        self._unread: list[Unread] = []
        self._waiting: list[Step] = []

    def close(self) -> None:
        if self._workspace:
            self._workspace.close()

    def read(self, on_progress: OnProgress) -> None:
        source = self._source
        if self._workspace and (collection := _collection_for(self._workspace, source)):
            with self._workspace.reporting():
                self._take_up(self._workspace, collection)
        label = self._shelf.collection.name if self._shelf else source.into or source.name
        done, size, stored_at = 0, 0, time.monotonic()
        with closing(ahead(steps_of(self._distinct_files(), self._known))) as steps:
            for step in steps:
                self._waiting.append(step)
                done += isinstance(found := step[1], Finished)
                if isinstance(found, NewDocument):
                    size += len(found.original or b"") + sum(len(page.text) for page in found.pages)
                if size > _BATCH_BYTES or time.monotonic() - stored_at > _BATCH_SECONDS:
                    self._store()
                    size, stored_at = 0, time.monotonic()
                on_progress(label, done / len(source.files))

    def finish(self, unread: Iterable[Unread], *, is_whole: bool, remove_missing: bool) -> Imported:
        self._store()
        refused = [refusal for refusals in self._refusals.values() for refusal in refusals]
        workspace, source = self._workspace, self._source
        if not workspace:
            return Imported(None, Differences([], [], 0, [], []), refused)
        with workspace.reporting(), workspace.transaction():
            note_unread(workspace, [*unread, *self._unread], [Path(state.path) for state in self._states.values()])
            if not self._shelf:
                return Imported(None, Differences([], [], 0, [], []), refused)
            shelf = Shelf(workspace, collection := workspace.current(self._shelf.collection))
            listing = Listing(workspace, shelf, self._states, is_folder=source.is_folder)
            differences = listing.differences()
            removed = differences.gone if remove_missing else []
            entry = listing.apply(differences, removed, journalled=_has_had_records(shelf))
            if is_whole:
                listing.discard_unlisted(self._newest_before)
                others = tuple(other for other in collection.unfinished if other != str(source.path or ""))
                workspace.describe(collection, unfinished=others)
        with workspace.reporting():
            for edit in listing.edits(differences):
                keep_transcriptions(shelf, edit)
            documents = shelf.documents()
            pages, unread_pages = sum(found.pages for found in documents), sum(found.unread for found in documents)
        if is_whole:
            with suppress(BadInputError, StorageError), workspace.reporting():  # Or else the first search does it.
                workspace.index_text(collection)
        with workspace.reporting():
            collection = workspace.current(collection)
        return Imported(collection, differences, refused, len(documents), pages, unread_pages, bool(removed), entry)

    def _take_up(self, workspace: SavedWorkspace, collection: Collection) -> None:
        """Go on with a collection that is there already."""
        self._shelf = Shelf(workspace, collection)
        rows = workspace.database.execute("SELECT number FROM documents WHERE collection = ?", (collection.number,))
        numbers = {number for (number,) in rows}
        self._known = Known(file_states(workspace, collection), numbers, collection.fields[1:3] == (TITLE, WHOLE_TEXT))
        self._newest_before = max(numbers, default=0)

    def _distinct_files(self) -> list[DocumentFile]:
        """The files. One that was named, and has only its name in common with one imported before, goes by its path."""
        if self._source.into or self._source.path:
            return self._source.files
        taken = {key for key, state in self._known.states.items() if not state.is_gone}
        return [file._replace(key=file.path.as_posix()) if file.key in taken else file for file in self._source.files]

    def _store(self) -> None:
        steps, self._waiting = self._waiting, []
        if not self._shelf and not any(isinstance(found, NewDocument) for _, found in steps):
            for step in steps:
                self._take(step)
            return
        workspace = self._workspace = self._workspace or SavedWorkspace(self._name, create=True)
        numbers, states = {key: list(own) for key, own in self._numbers.items()}, dict(self._states)
        try:
            with workspace.reporting(), workspace.transaction():
                self._shelf = Shelf(workspace, self._begun(workspace))
                for step in steps:
                    self._take(step)
        except BaseException:  # As when Ctrl+C falls here. None of these steps is stored.
            self._numbers, self._states = numbers, states
            raise

    def _begun(self, workspace: SavedWorkspace) -> Collection:
        """The collection, which says from here on that an import into it is unfinished."""
        source, path = self._source, str(self._source.path or "")
        found = workspace.current(self._shelf.collection) if self._shelf else _collection_for(workspace, source)
        collection = found or _created(workspace, source)
        unfinished = [other for other in collection.unfinished if other != path]
        if source.is_folder and collection.source and not Path(collection.source).exists():  # It has been moved.
            unfinished = [other for other in unfinished if other != collection.source]
            workspace.describe(collection, source=path)
        return workspace.describe(collection, unfinished=(*unfinished, path))

    def _take(self, step: Step) -> None:
        file, found = step
        if isinstance(found, Refusal):
            self._refusals.setdefault(file.key, []).append(found)
        elif isinstance(found, NewDocument):
            assert self._shelf, "The collection is made for the first document."
            self._numbers.setdefault(file.key, []).append(self._shelf.add(found, file.key))
        else:
            self._end(file, found)

    def _end(self, file: DocumentFile, finished: Finished) -> None:
        """Note how a file ended. One that is refused keeps the documents that it had, and is tried again next time."""
        state, numbers, refusals = finished.state, self._numbers.pop(file.key, []), self._refusals.get(file.key, [])
        if not state or not self._shelf or any(refusal.name == file.key for refusal in refusals):
            self._unread += [Unread(file.path, BadInputError(refusal.message)) for refusal in refusals[-1:]]
            return
        if finished.was_read:
            state = replace(state, documents=tuple(numbers), refused=tuple(refusals))
        elif state.refused:
            self._refusals[file.key] = list(state.refused)
        if state != self._known.states.get(file.key):
            keep_state(self._shelf.workspace, self._shelf.collection, file.key, state)
        self._states[file.key] = state


def _collection_for(workspace: SavedWorkspace, source: DocumentSource) -> Collection | None:
    """The collection that these files went into before, also if their folder has been moved since."""
    collections = [collection for collection in workspace.collections().values() if collection.has_documents]
    if source.into:
        names = (source.into.casefold(), collection_name(source.into))
        return next((found for found in collections if found.name.casefold() in names), None)
    if not source.path:
        return next((found for found in collections if not found.source and found.name.startswith(source.name)), None)
    same = [found for found in collections if found.source == str(source.path)]
    moved = [found for found in collections if found.name == source.name and not Path(found.source).exists()]
    return next(iter([*same, *moved]), None)


def _created(workspace: SavedWorkspace, source: DocumentSource) -> Collection:
    name = first_free(collection_name(source.into or source.name), {OUTBOX, *workspace.collections()})
    kinds = ({KEY: TEXT, TITLE: TEXT, WHOLE_TEXT: TEXT} if source.is_all_text else {}) | FIRST_FIELDS
    collection = workspace.create(name, KEY, tuple(kinds))
    workspace.index_keys(collection)
    Shelf(workspace, collection).create_index()
    return workspace.describe(collection, kinds=kinds, has_documents=True, source=str(source.path or ""))


def _has_had_records(shelf: Shelf) -> bool:
    query = "SELECT 1 FROM documents WHERE collection = ? AND entry IS NOT NULL LIMIT 1"
    return bool(shelf.database.execute(query, (shelf.collection.number,)).fetchone())
