"""The data folder, and writing files whole or not at all."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import platformdirs

from ..errors import BadInputError, StorageError
from ..protocol.arguments import strict_json

HOME_VARIABLE = "GLIMMER_DESKTOP_HOME"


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
    """Windows keeps these names for devices, whatever their ending."""
    return bool(re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", name))


def read_text(path: Path, limit: int) -> str:
    """A user's UTF-8 file, with its line ends as they are. `-` is standard input."""
    if str(path) == "-" and not sys.stdin:
        raise BadInputError("Standard input is closed. Name a file, or pipe one in.")
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
        if too_large or len(data) > limit:
            raise BadInputError(f"{path}: the file is larger than the limit of {limit // 10**6} MB.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise not_utf8(path) from error


def not_utf8(path: Path) -> BadInputError:
    return BadInputError(f"{path}: this is not UTF-8 text. Save it again as UTF-8 (in Excel, as CSV UTF-8).")


def read_json(text: str, source: str, first_line: int = 1) -> Any:
    try:
        return strict_json(text)
    except json.JSONDecodeError as error:
        raise BadInputError(
            f"{source}, line {error.lineno + first_line - 1}, column {error.colno}: this is not JSON: {error.msg}."
        ) from error
    except ValueError as error:
        raise BadInputError(f"{source}: this JSON cannot be read: {error}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
            with path.open("wb") as device:
                yield device
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as scratch:
            draft = Path(scratch, "draft")
            draft.touch(0o600)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise StorageError(f"{path} could not be written: {error.strerror}.") from error
