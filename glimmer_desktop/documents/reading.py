"""Read a file into documents. What cannot be read comes back as a refusal, by its name; nothing is passed over."""

import io
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from . import pictures
from .decoding import decoded
from .document import DRAWN, Document, Enclosure, Reading, Refusal, UnreadableError
from .formats import START, Format, format_of, unknown
from .limits import MAX_BYTES, MAX_DEPTH, MAX_ENCLOSURES, MAX_UNPACKED, require_size
from .naming import Names
from .paging import paged, tidied
from .pdf import calls


def read_file(path: Path, name: str | None = None) -> Iterator[Document | Refusal]:
    """The documents in a file, each before its attachments. A mailbox is read one message at a time."""
    name = name or path.name
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("It is not a file.")
        with path.open("rb") as file:
            yield from _read(file, status.st_size, name, None, _Allowance())
    except UnreadableError as error:
        yield Refusal(name, str(error))
    except OSError as error:
        yield Refusal(name, f"It cannot be opened: {error.strerror}.")


def read_bytes(data: bytes, name: str) -> Iterator[Document | Refusal]:
    """As `read_file`, for a file that is in memory."""
    return _enclosed(Enclosure(name, data), None, _Allowance())


class _Allowance:
    """What one file or message has unpacked so far."""

    def __init__(self) -> None:
        self.size = self.enclosures = self.depth = 0

    def spend(self, enclosure: Enclosure) -> None:
        self.enclosures += 1
        self.size += len(enclosure.content) if isinstance(enclosure.content, bytes) else 0
        require_size(self.size, MAX_UNPACKED, "With the attachments before it, it is")
        if self.enclosures > MAX_ENCLOSURES:
            raise UnreadableError(f"It is past the limit of {MAX_ENCLOSURES:,} attachments and pictures in one file.")
        if self.depth >= MAX_DEPTH:
            raise UnreadableError(f"It is attached more than {MAX_DEPTH} levels deep. Save it as a file of its own.")


def _enclosed(enclosure: Enclosure, parent: str | None, allowance: _Allowance) -> Iterator[Document | Refusal]:
    name, content, _ = enclosure
    try:
        match content:
            case bytes():
                yield from _read(io.BytesIO(content), len(content), name, parent, allowance)
            case Reading():
                yield from _named(content, None, name, parent, allowance)
            case UnreadableError():
                raise content
    except UnreadableError as error:
        yield Refusal(name, str(error), parent)


def _read(
    file: BinaryIO, size: int, name: str, parent: str | None, allowance: _Allowance
) -> Iterator[Document | Refusal]:
    if not size:
        raise UnreadableError("It is empty.")
    found = format_of(file.read(START), name)
    file.seek(0)
    if found == "mailbox":
        from .mail.mailbox import messages_in

        for message in messages_in(file):
            spent = allowance if parent else _Allowance()
            yield from _enclosed(message._replace(name=f"{name}/{message.name}"), parent, spent)
    else:
        require_size(size, MAX_BYTES)
        data = file.read()
        yield from _named(_reading(data, found, name), data, name, parent, allowance)


def _reading(data: bytes, found: Format, name: str) -> Reading:
    from . import web
    from .mail import mime, outlook
    from .word import text as word

    try:
        match found:
            case "pdf":
                return calls.read(data)
            case "image":
                return pictures.read(data)
            case "zip":
                return word.read(data, name)
            case "compound":
                return outlook.read(data, name)
            case "mail":
                return mime.read(data)
            case "html":
                return web.read(data)
    except RecursionError as error:
        raise UnreadableError("Its parts are nested too deeply to read. Print it to a PDF, and use that.") from error
    if (text := decoded(data)) is None:
        raise unknown(name)
    return Reading("text", paged(text))


def _named(
    reading: Reading, data: bytes | None, name: str, parent: str | None, allowance: _Allowance
) -> Iterator[Document | Refusal]:
    """A reading as a document, and then all that it encloses."""
    enclosures, ornaments, names = [], [], Names()
    for enclosure in reading.enclosures:
        own_name = names.take(enclosure.name)
        try:
            allowance.spend(enclosure)
        except UnreadableError as error:
            stop = UnreadableError(f"{error} Any after it were not read either.")
            enclosures.append(Enclosure(f"{name}/{own_name}", stop))
            break
        if enclosure.inline and isinstance(enclosure.content, bytes) and pictures.is_ornament(enclosure.content):
            ornaments.append(own_name)
        else:
            enclosures.append(enclosure._replace(name=f"{name}/{own_name}"))
    notes = [*reading.notes, *([f"Left out as logos or icons: {', '.join(ornaments)}."] if ornaments else [])]
    kept = data if reading.kind in DRAWN else None
    yield Document(name, reading.kind, tuple(reading.pages), reading.fields, parent, tuple(map(tidied, notes)), kept)
    allowance.depth += 1
    for enclosure in enclosures:
        yield from _enclosed(enclosure, name, allowance)
    allowance.depth -= 1
