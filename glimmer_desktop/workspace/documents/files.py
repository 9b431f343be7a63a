"""What a collection knows of the files that its documents came from, so that it reads only those that have changed."""

from pathlib import Path

import msgspec
from msgspec import Struct

from ...documents.document import Refusal
from ..collection import Collection
from ..store import Workspace


class FileState(Struct, frozen=True):
    """A file as it was when it was last read."""

    path: str
    # Its size and times. While these stay the same, it is not opened.
    stamp: str
    digest: str
    # The numbers of the documents in it, and the attachments that were not read.
    documents: tuple[int, ...] = ()
    refused: tuple[Refusal, ...] = ()

    @property
    def is_gone(self) -> bool:
        """Whether the file no longer exists. One in a folder that cannot be opened may well be there."""
        try:
            return not Path(self.path).exists()
        except OSError:
            return False


def file_states(workspace: Workspace, collection: Collection) -> dict[str, FileState]:
    """The state of each file that a collection's documents came from, by the file's key."""
    rows = workspace.database.execute(
        "SELECT key, about FROM document_files WHERE collection = ?", (collection.number,)
    )
    return {key: msgspec.json.decode(about, type=FileState) for key, about in rows}


def keep_state(workspace: Workspace, collection: Collection, key: str, state: FileState) -> None:
    workspace.database.execute(
        "INSERT OR REPLACE INTO document_files VALUES (?, ?, ?, ?)",
        (collection.number, key, state.path, msgspec.json.encode(state)),
    )


def holder_of(workspace: Workspace, path: Path, among: Collection | None) -> tuple[Collection, str] | None:
    """The collection that a file was imported into, and its key there. With `among`, only that one counts."""
    numbered = {found.number: found for found in ([among] if among else workspace.collections().values())}
    rows = workspace.database.execute("SELECT collection, key FROM document_files WHERE path = ?", (str(path),))
    return next(((numbered[number], key) for number, key in rows.fetchall() if number in numbered), None)
