"""Turn a file's bytes into text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from ..errors import BadInputError

_SAMPLED = 200_000
# Databases write these inside values and at a file's end. To chardet, a few of them make a file binary.
_SEPARATORS = b"\x0b\x0c\x1a\x1c\x1d\x1e\x1f"
# Hardly any file is in one of these, but a short one with a single accent is easily taken for it.
_RARE = (
    "hp-roman8", "iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "iso8859-16", "mac-turkish", "mac-latin2",
    "mac-iceland", "cp775", "cp860", "cp861", "cp863", "cp865", "hz",
)  # fmt: skip


def encoding_of(path: Path) -> str | None:
    """The name of a file's encoding, or None if it is not text."""
    with path.open("rb") as file:
        return _encoding_in(file)


def decoded(data: bytes, stated: str | None = None) -> str | None:
    """The text in some bytes, or None if they hold none. A stated encoding is believed if the bytes fit it."""
    if stated and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        with suppress(LookupError, ValueError):
            # As in a browser: what calls itself Latin-1 has Windows' quotation marks and euro sign.
            return data.decode("cp1252" if codecs.lookup(stated).name == "iso8859-1" else stated)
    encoding = _encoding_in(io.BytesIO(data))
    return data.decode(encoding, "replace").lstrip("\ufeff") if encoding else None


def _encoding_in(file: BinaryIO) -> str | None:
    import chardet

    sample = _telling_part(file)
    if b"\0" not in sample:
        sample = sample.translate(None, _SEPARATORS)
    return chardet.detect(sample, prefer_superset=not sample.isascii(), exclude_encodings=_RARE)["encoding"]


def _telling_part(file: BinaryIO) -> bytes:
    """The start of a file or, if that is plain ASCII, the part from the first line that is not."""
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
