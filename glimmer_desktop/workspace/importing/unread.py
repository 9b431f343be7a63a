"""Files that an import left out. A workspace lists them, so that the model does not answer as if it had them."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInputError
from ..store import Workspace
from .choices import QuestionError


class OtherKindError(BadInputError):
    """A file is of a kind that has no records in it, such as a picture."""


class Unread(NamedTuple):
    """A file that an import leaves out, and why."""

    path: Path
    error: BadInputError
    # Whether the user named it, rather than a folder that it is in.
    named: bool = True

    @property
    def is_failure(self) -> bool:
        """Whether the user will have expected its records. A folder may well hold pictures."""
        return self.named or not isinstance(self.error, OtherKindError)


def note_unread(workspace: Workspace, unread: Iterable[Unread], imported: Iterable[Path]) -> None:
    """List these files, and take off the list those that are imported now. Call it inside a transaction."""
    database = workspace.database
    database.executemany("DELETE FROM unread_files WHERE path = ?", [(_key(path),) for path in imported])
    database.executemany(
        "INSERT OR REPLACE INTO unread_files VALUES (?, ?)", [(_key(file.path), _cause(file)) for file in unread]
    )


def forget_unread_in(workspace: Workspace, folder: str) -> None:
    """Take a folder's files off the list. Call it inside a transaction."""
    workspace.database.execute("DELETE FROM unread_files WHERE instr(path, ?) = 1", (f"{folder}{os.sep}",))


def unread_files(workspace: Workspace) -> list[tuple[str, str]]:
    """The name of each listed file, and a cause that quotes nothing from it. Files that are gone are not named."""
    rows = workspace.database.execute("SELECT path, cause FROM unread_files ORDER BY cause, path")
    return [(Path(path).name, cause) for path, cause in rows if Path(path).exists()]


def _key(path: Path) -> str:
    return str(path.resolve()).encode(errors="replace").decode()


def _cause(file: Unread) -> str:
    if isinstance(file.error, QuestionError):
        return "can be read in two ways, and the user has not said which"
    if isinstance(file.error, OtherKindError):
        return "of a kind that cannot be imported"
    return "cannot be read: damaged, empty or too large"
