"""The user's choices, kept for the next export of the same shape. Of a file's rows, only hashes are stored."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from ...errors import StorageError
from ...storage.folder import replacing
from ..folder import folder_lock, workspaces_folder
from .choices import Choices


class Kept(Struct, frozen=True, omit_defaults=True):
    """The choices for one shape. Their header rows count from 0 at the header, since it may move."""

    choices: Choices
    # The `shape_of` each row that was left out, since the next export may have it at another number.
    left_out: tuple[str, ...] = ()


def shape_of(cells: Iterable[str]) -> str:
    """A hash of a row, such as a header, that ignores padding and empty cells at the end."""
    text = "\x1f".join(cell.strip() for cell in cells).rstrip("\x1f")
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def headless_shape(path: Path, part: str, width: int) -> str:
    """The shape of a table with no header: its width, and its file's name without any date or number."""
    return shape_of(["no header", re.sub(r"[\d\W_]+", "", path.stem), part, str(width)])


def encoded_shape(path: Path) -> str:
    """The shape of a file before it is decoded: its first line without any digits."""
    with path.open("rb") as file:
        return shape_of(["bytes", re.sub(rb"\d+", b"", file.readline(2000)).hex()])


def recalled() -> dict[str, Kept]:
    """All that is kept, by shape."""
    try:
        return msgspec.json.decode(_path().read_bytes(), type=dict[str, Kept])
    except FileNotFoundError:
        return {}
    except (OSError, msgspec.DecodeError) as error:
        raise StorageError(f"{_path()} cannot be read ({error}). Delete it to start without kept choices.") from error


def keep(changes: Mapping[str, Kept | None]) -> None:
    """Store these choices by their shapes. None forgets a shape."""
    if changes:
        with folder_lock():
            kept = {shape: entry for shape, entry in (recalled() | dict(changes)).items() if entry}
            with replacing(_path(), ours=True) as file:
                file.write(msgspec.json.encode(kept))


def _path() -> Path:
    return workspaces_folder() / "import-choices.json"
