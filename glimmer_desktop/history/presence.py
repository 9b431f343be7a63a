"""Tell a run that another process is still writing from one whose process has died."""

import secrets
import sqlite3
from contextlib import closing, suppress
from pathlib import Path


class Presence:
    """A lock that lasts exactly as long as this process does. Unlike a process id, it is never reused."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.name = secrets.token_hex(8)
        self._path = folder / self.name
        self._lock = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")

    def end(self) -> None:
        self._lock.close()
        self._path.unlink(missing_ok=True)


def is_present(folder: Path, name: str | None) -> bool:
    """Whether the process that took this name is still alive. The lock file of a dead one is removed."""
    if not name or not (path := folder / name).exists():
        return False
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as lock:
            # Only reading, so that two who ask at once do not take each other for the owner.
            lock.execute("PRAGMA user_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    with suppress(OSError):
        path.unlink()
    return False
