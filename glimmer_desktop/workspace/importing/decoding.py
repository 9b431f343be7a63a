"""Turn a file's bytes into text."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ...errors import BadInputError

_SAMPLED = 200_000


def encoding_of(path: Path) -> str | None:
    """The name of a file's encoding, or None if it is not text."""
    import chardet

    sample = _telling_part(path)
    return chardet.detect(sample, prefer_superset=not sample.isascii())["encoding"]


def _telling_part(path: Path) -> bytes:
    """The start of a file or, if that is plain ASCII, the part from the first line that is not."""
    with path.open("rb") as file:
        start = block = file.read(_SAMPLED)
        while block.isascii() and b"\0" not in start:
            if not (block := file.read(_SAMPLED)):
                return start
        if block is start:
            return start
        first = next(at for at, byte in enumerate(block) if byte > 127)
        return (block[block.rfind(b"\n", 0, first) + 1 :] + file.read(_SAMPLED))[:_SAMPLED]


def require_known(encoding: str) -> None:
    try:
        b"a".decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        raise BadInputError(f"There is no encoding {encoding}. Try utf-8, utf-16, cp1252 or shift_jis.") from error


def is_unicode(encoding: str) -> bool:
    """Whether bytes can hardly pass for this encoding by chance."""
    return codecs.lookup(encoding).name.startswith(("utf", "ascii"))


@contextmanager
def opened_text(path: Path, encoding: str, errors: str = "strict") -> Iterator[TextIO]:
    """A file to read, from after any byte order mark, with its line ends as they are."""
    try:
        with path.open(encoding=encoding, errors=errors, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeError as error:
        raise BadInputError(
            f"{path}: not all of it is {encoding} text. Name its encoding (--encoding NAME), or save it as UTF-8."
        ) from error


def text_of(path: Path, encoding: str) -> str:
    with opened_text(path, encoding) as file:
        return file.read()
