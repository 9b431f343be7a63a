"""Delete documents for good. Deleting a document's record only hides it, so that it can be undone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...ledger.records import Change
from ..collection import Collection
from ..job_upkeep import delete_rows_of
from ..saved import SavedWorkspace
from ..store import WorkspaceError
from .files import file_states
from .shelf import DocumentVersion, Shelf


class Erased(NamedTuple):
    """The keys of the documents that were deleted, and those of their files that an import would find again."""

    keys: list[str]
    files_left: list[Path]


def erase_documents(
    workspace: SavedWorkspace, collection: Collection, names: Sequence[str], *, removed: bool = False
) -> Erased:
    """Delete every version of these documents, with their attachments and all copies in the journal and in jobs.

    A name is a document's key or a file's. With `removed`, the documents whose records were deleted earlier go too.
    """
    if not collection.has_documents:
        raise WorkspaceError(f"{collection.name} holds no documents.")
    database = workspace.database
    with workspace.transaction():
        shelf = Shelf(workspace, collection := workspace.current(collection))
        versions = shelf.versions()
        keys = _keys_for(shelf, versions, names, removed=removed)
        records = {key: record for key in keys if (record := workspace.get(collection, key))}
        workspace.write([Change(collection.name, key, record, None) for key, record in records.items()])
        workspace.journal.forget_records(collection, keys)
        delete_rows_of(workspace, collection.name, keys)
        going = [version for version in versions if version.key in keys]
        for version in going:
            shelf.discard(version.number)
        files, states = {version.file for version in going}, file_states(workspace, collection)
        for file in files.difference(version.file for version in versions if version.key not in keys):
            database.execute("DELETE FROM document_files WHERE collection = ? AND key = ?", (collection.number, file))
        # An index only notes that words are deleted, and keeps them until it is written anew.
        for index in (shelf.index, collection.index) if collection.indexed_to else (shelf.index,):
            database.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds the old pages.
    left = [Path(states[file].path) for file in sorted(files) if file in states and not states[file].is_gone]
    return Erased(sorted(keys), left)


def _keys_for(shelf: Shelf, versions: Sequence[DocumentVersion], names: Sequence[str], *, removed: bool) -> set[str]:
    """The keys that were named, those of their attachments, and those that they had before they were renamed."""
    known = {name for version in versions for name in (version.key, version.file)}
    if unknown := [name for name in names if name not in known]:
        raise WorkspaceError(f"There is no document {unknown[0]} in {shelf.collection.name}. Give its whole id.")
    within = tuple(f"{name}/" for name in names)
    keys = {found.key for found in versions if found.file in names or f"{found.key}/".startswith(within)}
    listed = {document.key: document.version for document in shelf.documents()}
    staying = {version for key, version in listed.items() if key not in keys}
    # The earlier key of a document that stays is still needed to undo its renaming.
    needed = {found.key for found in versions if found.version in staying}
    hidden = {found.key for found in versions}.difference(listed, needed)
    while True:
        contents = {found.version for found in versions if found.key in keys}
        more = {found.key for found in versions if found.key in hidden and (removed or found.version in contents)}
        if not removed:
            within = tuple(f"{key}/" for key in more)
            more |= {found.key for found in versions if found.key.startswith(within)}
        if more <= keys:
            return keys
        keys |= more
