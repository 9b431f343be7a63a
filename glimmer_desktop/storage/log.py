"""The log of unexpected exceptions. It says where each happened and never what it said, which could quote a record."""

import platform
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from .. import __version__
from ..errors import StorageError
from .folder import home

_LARGEST = 1_000_000
_MOST_CAUSES = 5


def log_crash(error: BaseException) -> tuple[str, Path | None]:
    """Add an exception to the log. Returns the entry's text, and the log's path or None if it cannot be written."""
    heading = (
        f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, Glimmer Desktop {__version__}, Python {platform.python_version()}"
        f", {platform.platform()}"
    )
    details = "\n".join([heading, *_lines(error, 0)])
    try:
        path = home() / "errors.log"
        if path.exists() and path.stat().st_size > _LARGEST:
            path.replace(path.with_suffix(".old"))
        with path.open("a", encoding="utf-8") as file:
            file.write(f"{details}\n\n")
    except (OSError, StorageError):
        return details, None
    return details, path


def _lines(error: BaseException, depth: int) -> Iterator[str]:
    """The type and the frames of an exception, and then of those that caused it."""
    name = f"{type(error).__module__}.{type(error).__qualname__}"
    yield f"Caused by {name}" if depth else name
    for frame in traceback.extract_tb(error.__traceback__)[-40:]:
        yield f"  {'/'.join(Path(frame.filename).parts[-3:])}, line {frame.lineno}, in {frame.name}"
    if depth == _MOST_CAUSES:
        return
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__ or error.__context__]
    for cause in causes:
        if cause:
            yield from _lines(cause, depth + 1)
