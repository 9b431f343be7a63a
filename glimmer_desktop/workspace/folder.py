"""Where the saved workspaces lie: their names and files, and the lock under which one is made or deleted."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import BadInputError, StorageError
from ..regexes import lazy
from ..storage.database import require_unused
from ..storage.folder import home, is_device

_NAME = lazy(r"\w[\w ()+,-]{0,79}")


def workspaces_folder() -> Path:
    return home() / "workspaces"


def path_of(name: str) -> Path:
    """The file of the workspace with this name, whether or not it exists."""
    if not _NAME.fullmatch(name) or is_device(name):
        raise BadInputError(f"{name!r} cannot name a workspace. Use letters, digits, spaces and dashes.")
    return workspaces_folder() / f"{name}.sqlite"


def workspace_names() -> list[str]:
    return sorted((path.stem for path in workspaces_folder().glob("*.sqlite")), key=str.casefold)


@contextmanager
def folder_lock() -> Iterator[None]:
    """Keep other windows and commands from making or deleting a workspace. Hold it only for a moment."""
    from filelock import FileLock

    folder = workspaces_folder()
    try:
        folder.mkdir(exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            yield
    except OSError as error:
        raise StorageError(f"{error.filename or folder} could not be changed: {error.strerror}.") from error


def remove_files(path: Path) -> None:
    """Remove a database with its logs. SQLite would apply a log that was left to the next file of that name."""
    for ending in ("", "-wal", "-shm", "-journal"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def delete_workspace(name: str) -> None:
    """Delete a workspace's file, unless another window or command has it open."""
    path = path_of(name)
    with folder_lock():
        if path.exists():
            require_unused(path)
        remove_files(path)
