"""Turn a file's bytes into text."""

import codecs
import io
import re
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
    "cp273", "cp424", "cp500", "cp875", "cp1026", "cp1140",
)  # fmt: skip

# What mail and web pages call an encoding, where Python does not know the name. The numbers are Outlook's.
_LABELS = {
    "windows-874": "cp874", "windows-31j": "cp932", "x-sjis": "cp932", "x-gbk": "gbk", "iso-8859-8-i": "iso8859-8",
    "cp20127": "ascii", "cp20866": "koi8-r", "cp21866": "koi8-u", "cp50220": "iso2022_jp", "cp50221": "iso2022_jp",
    "cp51932": "euc_jp", "cp51949": "euc_kr", "cp54936": "gb18030",
}  # fmt: skip
# As in a browser: what calls itself Latin-1 has Windows' quotation marks and euro sign, and so for other scripts.
_WIDER = {
    "iso8859-1": "cp1252", "iso8859-9": "cp1254", "tis-620": "cp874", "gb2312": "gb18030", "gbk": "gb18030",
    "euc_kr": "cp949", "shift_jis": "cp932", "big5": "cp950", "iso2022_jp": "iso2022_jp_ext",
}  # fmt: skip
# Python has these beside its encodings. No text is in one, and the first two take quadratic time.
_NOT_FOR_TEXT = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")


def encoding_of(path: Path) -> str | None:
    """The name of a file's encoding, or None if it is not text."""
    with path.open("rb") as file:
        return _encoding_in(file)


def decoded(data: bytes, stated: str | None = None) -> str | None:
    """The text in some bytes, or None if they hold none. A stated encoding is believed if the bytes fit it."""
    if stated and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        with suppress(LookupError, ValueError):
            return data.decode(meant_by(stated))
    encoding = _encoding_in(io.BytesIO(data))
    return data.decode(encoding, "replace").lstrip("\ufeff") if encoding else None


def meant_by(label: str) -> str:
    """The encoding that a file means by this name. For an unknown name, UTF-8, which nothing fits by chance."""
    try:
        name = codecs.lookup(_LABELS.get(label.lower(), label)).name
    except (LookupError, ValueError):
        return "utf-8"
    return "utf-8" if name in _NOT_FOR_TEXT else _WIDER.get(name, name)


def _encoding_in(file: BinaryIO) -> str | None:
    import chardet

    sample = _telling_part(file)
    # One byte to a letter, with a few stray zeros. In UTF-16, each space has a zero beside it.
    if (zeros := sample.count(0)) == 0 or sample.count(b" ") > max(2 * zeros, len(sample) / 20):
        sample = sample.translate(None, _SEPARATORS + b"\0")
        if _is_damaged_utf8(sample):
            return "utf-8"
    return chardet.detect(sample, prefer_superset=not sample.isascii(), exclude_encodings=_RARE)["encoding"]


def _is_damaged_utf8(sample: bytes) -> bool:
    """Whether it is UTF-8 but for a few bytes. For one such byte, chardet would garble all the rest."""
    text = sample.decode("utf-8", "surrogateescape")
    if not (faults := len(re.findall("[\udc80-\udcff]+", text))):
        return False
    sound = len(sample.decode("utf-8", "ignore")) - len(sample.decode("ascii", "ignore"))
    return sample.startswith(codecs.BOM_UTF8) or sound > 3 * faults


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
