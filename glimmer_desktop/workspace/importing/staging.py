"""The private database that an import reads into, and clearing up after an import that failed or was killed.

Each import has a folder under `imports` in the data folder, and holds a lock in it for as long as it lives.
"""

import secrets
import shutil
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import GlimmerError, StorageError
from ...storage.database import reported
from ...storage.folder import home
from ..folder import folder_lock, path_of, remove_files
from ..saved import FileWorkspace, SavedWorkspace
from .copying import discard_copies

if TYPE_CHECKING:
    from filelock import BaseFileLock

_DATABASE = "records.sqlite"
# Holds the name of the workspace, from the moment that records may have been copied into it.
_TARGET = "target"


class Staging(FileWorkspace):
    """A workspace that only its own import knows of. Closing it removes all that has not been published."""

    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self._folder = _imports_folder() / self.id
        self._lock = _lock_of(self._folder)
        with folder_lock():  # So that nobody finds the folder before its lock is held.
            self._folder.mkdir(parents=True)
            self._lock.acquire()
        try:
            super().__init__(self._folder / _DATABASE)
            with reported(self.path):  # Nothing here need survive a crash, and a log would double the writing.
                self.database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = DELETE")
        except BaseException:
            _remove(self._folder, self._lock)
            raise

    def note_target(self, name: str) -> None:
        """Say which workspace records are about to be copied into, for whoever has to clear up."""
        try:
            (self._folder / _TARGET).write_text(name, encoding="utf-8")
        except OSError as error:
            raise StorageError(f"{self._folder} could not be written: {error.strerror}.") from error

    def flush(self) -> None:
        """Wait until the disk has all of the file, and give it the log that a saved workspace has."""
        with reported(self.path):
            self.database.executescript("PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL")

    def become(self, path: Path) -> None:
        """Make this a saved workspace, in one step. Call it under the folder's lock, if `path` does not exist."""
        with reported(self.path):
            self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Closing would fail at this in silence.
        self.database.close()
        remove_files(path)
        self.path.rename(path)

    def close(self) -> None:
        super().close()
        _remove(self._folder, self._lock)


def clear_abandoned() -> None:
    """Remove what killed imports have left. Whatever cannot be removed now is tried again the next time."""
    for folder in _imports_folder().glob("*/"):
        lock = _lock_of(folder)
        with suppress(StorageError):
            with folder_lock():
                try:
                    lock.acquire(timeout=0)
                except TimeoutError:  # That import is under way.
                    continue
            _remove(folder, lock)


def _remove(folder: Path, lock: "BaseFileLock") -> None:
    """Remove an import's files, and its unpublished copies. The folder stays for as long as any of those does."""
    with suppress(GlimmerError, OSError):
        try:
            remove_files(folder / _DATABASE)  # First, since clearing the workspace needs room on the disk.
            target = folder / _TARGET
            name = target.read_text(encoding="utf-8") if target.exists() else ""
            if name and path_of(name).exists():
                with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
                    discard_copies(workspace, folder.name)
        finally:
            lock.release()
        shutil.rmtree(folder)


def _imports_folder() -> Path:
    return home() / "imports"


def _lock_of(folder: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(folder / "lock", thread_local=False)
