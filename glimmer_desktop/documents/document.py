"""What a file is read into."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from ..errors import BadInputError

Kind = Literal["pdf", "word", "mail", "html", "text", "image"]
# The kinds whose pages can be drawn.
DRAWN: tuple[Kind, ...] = ("pdf", "image")
MAIL_FIELDS = ("from", "to", "cc", "bcc", "subject", "date")
LINKS_UNREAD = "Its links are read as their words, without their addresses."


class Page(Struct, frozen=True, array_like=True):
    """The text of one page."""

    text: str
    # The page shows more than its text says, as a scan does. The text may still hold a stamp or a page number.
    unread: bool = False


class Document(Struct, frozen=True):
    """A file, a message or an attachment, read into at least one page."""

    # For a part of a file, the path to it, such as `inbox.mbox/2026-03-01 Rent/lease.pdf`. No two are the same.
    name: str
    kind: Kind
    pages: tuple[Page, ...]
    # Of mail, those of `MAIL_FIELDS` that it has. The date is in ISO 8601.
    fields: dict[str, str] = {}
    # The name of the document that this one is attached to or pictured in.
    parent: str | None = None
    # What a reader of the text would miss, in sentences.
    notes: tuple[str, ...] = ()
    # The bytes to draw its pages from, if its kind is one of `DRAWN`.
    data: bytes | None = None


class Refusal(Struct, frozen=True):
    """A file or an attachment that was not read, and why."""

    name: str
    # A sentence or two that say what to do, without the name.
    reason: str
    parent: str | None = None

    @property
    def message(self) -> str:
        return f"{self.name}: {self.reason}"


class Box(NamedTuple):
    """A rectangle on a drawn page, in shares of its width and height from the top left."""

    left: float
    top: float
    right: float
    bottom: float


class UnreadableError(BadInputError):
    """Raised by the reader of a format. Its text becomes the reason of a `Refusal`."""


class Enclosure(NamedTuple):
    """A file inside another: its bytes, the message that it has been read into, or why it cannot be had."""

    name: str
    content: "bytes | Reading | UnreadableError"
    # It stands in the text, as a picture does, and was not attached.
    inline: bool = False


class Reading(NamedTuple):
    """What the reader of a format finds, before it is given a name."""

    kind: Kind
    pages: Iterable[Page]
    fields: dict[str, str] = {}
    notes: Iterable[str] = ()
    enclosures: Iterable[Enclosure] = ()
