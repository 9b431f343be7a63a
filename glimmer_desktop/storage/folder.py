"""The data folder, reading a user's files, and writing files whole or not at all."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO, Any

import platformdirs

from ..errors import BadInputError, StorageError
from ..protocol.arguments import strict_json
from .drafts import draft_of

HOME_VARIABLE = "GLIMMER_DESKTOP_HOME"
# All that we keep in the data folder, and what within each is ours. A track's folder may hold the user's other files.
CONTENTS = {
    "conformance.jsonl": "*",
    "doctor": "*",
    "errors.log": "*",
    "errors.old": "*",
    "history.sqlite": "*",
    "imports": "*",
    "live": "*",
    "llama.cpp": "*",
    "mcp.json": "*",
    "models": "*",
    "roles.json": "*",
    "settings.json": "*",
    "settings.lock": "*",
    "setup.lock": "*",
    "suites": "*",
    "tracks": "*.y*ml",
    "tracks.lock": "*",
    "workspaces": "*",
    "workspaces.lock": "*",
}
_CHUNK = 2**20


def home() -> Path:
    """The data folder, made on first use and readable by its owner alone."""
    chosen = os.environ.get(HOME_VARIABLE)
    path = Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("glimmer-desktop", False)
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)
    except OSError as error:
        raise StorageError(
            f"The data folder {path} cannot be used: {error.strerror}. Set {HOME_VARIABLE} to a folder of yours."
        ) from error
    return path


def is_device(name: str) -> bool:
    """Whether Windows keeps this name for a device, which it does whatever the ending."""
    return bool(re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", name))


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """A user's file, to read, or standard input for `-`. A failure to read it raises `BadInputError`."""
    if str(path) == "-" and not sys.stdin:
        raise BadInputError("Standard input is closed. Name a file, or pipe one in.")
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            yield file
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}.") from error


def read_text(path: Path, limit: int) -> str:
    """A user's UTF-8 file of at most `limit` bytes, with its line ends as they are. `-` is standard input."""
    data = bytearray()
    with opened(path) as file:
        size = os.fstat(file.fileno()).st_size
        # In chunks, since one read would reserve all of `limit`, however small the file.
        while max(size, len(data)) <= limit and (chunk := file.read(_CHUNK)):
            data += chunk
    if max(size, len(data)) > limit:
        raise BadInputError(f"{path}: the file is larger than the limit of {limit // 10**6} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(path) from error


def not_utf8(path: Path) -> BadInputError:
    return BadInputError(f"{path}: this is not UTF-8 text. Save it again as UTF-8 (in Excel, as CSV UTF-8).")


def read_json(text: str, source: str, first_line: int = 1) -> Any:
    """The value of a JSON text. A mistake in it is reported by its place in `source`."""
    try:
        return strict_json(text)
    except json.JSONDecodeError as error:
        raise BadInputError(
            f"{source}, line {error.lineno + first_line - 1}, column {error.colno}: this is not JSON: {error.msg}."
        ) from error
    except ValueError as error:
        raise BadInputError(f"{source}: this JSON cannot be read: {error}.") from error


@contextmanager
def replacing(path: Path, *, ours: bool = False) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete.

    Every export is written through this, so it refuses the data folder's own files, unless the caller says `ours`.
    """
    try:
        if not ours:
            require_not_ours(path)
        if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
            with path.open("wb") as device:
                yield device
            return
        with draft_of(Path(os.path.realpath(path))) as file:
            yield file
    except OSError as error:
        raise StorageError(f"{path} could not be written: {error.strerror}.") from error


def require_not_ours(path: Path) -> None:
    """Refuse a path that leads, by any spelling or link, to a file that the data folder has or may come to have."""
    real = Path(os.path.realpath(path))
    # SQLite keeps these beside a database, wherever a link has put that.
    real = real.parent / re.sub(r"(?i)-(wal|shm|journal)$", "", real.name)
    for name in _names_in_home(real):
        # macOS and Windows ignore case, and Windows also dots and spaces at the end.
        top, _, within = name.as_posix().casefold().rstrip(". ").partition("/")
        if top in CONTENTS and (not within or fnmatchcase(within, CONTENTS[top])):
            raise BadInputError(f"{path} is part of Glimmer Desktop's own data, as {home() / name}. Choose a new name.")


def _names_in_home(real: Path) -> Iterator[Path]:
    """Each name that a file has from within the data folder, where any file or folder may be a link to elsewhere."""
    folder = home()
    places = [folder, *(folder / top for top in CONTENTS)]
    places += [place for top in CONTENTS for depth in ("*", "*/*") for place in folder.glob(f"{top}/{depth}")]
    ancestors = {identity: place for place in (real, *real.parents) if (identity := _identity(place))}
    for place in places:
        if (identity := _identity(place)) and identity in ancestors:
            yield place.relative_to(folder) / real.relative_to(ancestors[identity])


def _identity(path: Path) -> object:
    """What all the names of one file have in common, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
