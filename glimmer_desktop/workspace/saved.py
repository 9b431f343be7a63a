"""The user's own workspaces: a file each, with a journal from which every change can be undone."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ..errors import BadInputError, StorageError
from ..ledger.records import Change, Origin, Private
from ..storage.database import open_database, reported
from .collection import Collection
from .documents.fields import PAGE_TEXT
from .documents.shelf import Shelf
from .folder import folder_lock, path_of, remove_files, workspace_names
from .formats import FIRST_SCHEMA, FORMAT
from .importing.documents import TEXT_SUFFIXES
from .importing.unread import forget_unread_in
from .journal import Journal
from .store import Workspace


class FileWorkspace(Workspace):
    """A workspace in a file, which is made if it is missing. Failures of the disk become messages."""

    slow = True

    def __init__(self, path: Path) -> None:
        self.path = path
        super().__init__(open_database(path, FIRST_SCHEMA, FORMAT))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a refusal, damage, or a collection's being deleted from elsewhere into a message for the user."""
        try:
            with reported(self.path), super().reporting():
                yield
        except sqlite3.OperationalError as error:
            if "no such table" not in str(error):
                raise
            raise BadInputError("That collection has been deleted in another window or command.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with reported(self.path), super().transaction():
            yield

    def collections(self) -> dict[str, Collection]:
        with reported(self.path):
            return super().collections()

    def take_number(self) -> int:
        """A number that no collection here has ever had, so that a reader of a deleted one never meets another."""
        return self.database.execute("INSERT INTO collection_numbers DEFAULT VALUES").lastrowid or 0


class SavedWorkspace(FileWorkspace):
    """One of the user's workspaces, opened by its name. Several windows and commands may have it open at once."""

    def __init__(self, name: str, *, create: bool = False) -> None:
        self.name = name.strip()
        path = path_of(self.name)
        if not path.exists():
            if not create:
                known = ", ".join(workspace_names()) or "none"
                raise BadInputError(f"There is no workspace {name}. There are: {known}.")
            create_workspace(self.name)
        super().__init__(path)
        # Tells it from an earlier workspace of the same name.
        with reported(self.path):
            self.id: str = self.database.execute("SELECT id FROM identity").fetchone()[0]

    @property
    def marks(self) -> tuple[Private, ...]:
        """The private fields of each collection. Every other field may still have an address or a number inside."""
        return tuple(
            Private(
                collection.name,
                collection.private,
                inside=tuple(field for field in _read_as(collection) if field not in collection.private),
            )
            for collection in self.collections().values()
            if not collection.is_outbox
        )

    def drop(self, *names: str) -> None:
        """Delete collections for good, with the journal's copies of their records: all of them, or none."""
        with self.transaction():
            for collection in {found.number: found for found in map(self.collection, names)}.values():
                for table in (collection.table, collection.index):
                    self.database.execute(f"DROP TABLE IF EXISTS {table}")
                self.database.execute("DELETE FROM collections WHERE number = ?", (collection.number,))
                self.journal.forget(collection)
                Shelf(self, collection).discard_all()
                if collection.has_documents and collection.source:
                    forget_unread_in(self, collection.source)
        with reported(self.path):
            self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds the old pages.

    def apply(self, changes: Sequence[Change], origin: Origin | None = None) -> None:
        if changes:
            self.journal.apply(changes, origin)

    def changes_by_models(self, text: str) -> list[Change]:
        return self.journal.changes_by_models(text)

    @property
    def journal(self) -> Journal:
        return Journal(self)


def create_workspace(name: str) -> bool:
    """Make an empty workspace. False if there is one of that name already."""
    path = path_of(name)
    with folder_lock():
        if path.exists():
            return False
        try:
            FileWorkspace(path).close()
        except BaseException:
            remove_files(path)
            raise
    return True


def check_not_a_source(path: Path) -> None:
    """Refuse an export's target if it is a file that any workspace was imported or merged from."""
    with suppress(OSError):  # Writing will meet it again, and report it.
        if not path.is_file():
            return
        sources = {source for found in every_collection() for source in (found.source, *found.merged_from) if source}
        if any(_is_part_of(Path(source), path.resolve()) for source in sources):
            raise BadInputError(
                f"{path} is a file that was imported, and those are never written to. Choose a new name."
            )


def every_collection() -> Iterator[Collection]:
    """The collections of each workspace that can be read."""
    for name in workspace_names():
        with suppress(BadInputError, StorageError), closing(SavedWorkspace(name)) as workspace:
            yield from workspace.collections().values()


def _read_as(collection: Collection) -> tuple[str, ...]:
    """The names under which a model reads what a collection holds."""
    return tuple(dict.fromkeys((*collection.fields, *PAGE_TEXT))) if collection.has_documents else collection.fields


def _is_part_of(source: Path, file: Path) -> bool:
    with suppress(OSError):  # It has been moved since.
        in_folder = file.is_relative_to(source) and file.suffix.lower() in TEXT_SUFFIXES
        return in_folder or source.samefile(file)
    return False
