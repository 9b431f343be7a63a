"""The messages of an .mbox file, one at a time."""

from collections.abc import Iterator
from typing import BinaryIO

from ...regexes import lazy
from ..document import Enclosure, UnreadableError
from ..limits import MAX_BYTES, MEGABYTE, require_size
from ..naming import Names
from . import mime
from .message import attached_name

# Not every program escapes a line of the text that starts with "From ", so a separator must have its time, or nothing.
_SEPARATOR = lazy(r'From (?:-?\s*$|(?:"[^"]*"\S*|\S*) +\w{3},? .{0,30}\d\d?:\d\d)')


def messages_in(file: BinaryIO) -> Iterator[Enclosure]:
    """Each message, named by its day and subject, which stay the same when others are deleted."""
    names = Names()
    for number, data in enumerate(_split(file), 1):
        try:
            require_size(len(data), MAX_BYTES)
            message = mime.read(data)
        except UnreadableError as error:
            yield Enclosure(names.take(f"message {number}"), error)
        else:
            yield Enclosure(names.take(f"{message.fields.get('date', '')[:10]} {attached_name(message)}"), message)


def _split(file: BinaryIO) -> Iterator[bytes]:
    """The bytes of each message. Of one that is past the limit, no more is kept than shows that."""
    message, begun = bytearray(), False
    while line := file.readline(MEGABYTE):
        if not begun:
            begun = b"From " in line
        elif line.startswith(b"From ") and _SEPARATOR.match(line.decode("latin-1")):
            yield bytes(message)
            message.clear()
        elif len(message) <= MAX_BYTES:
            message += line[1:] if line.startswith(b">") and line.lstrip(b">").startswith(b"From ") else line
    yield bytes(message)
