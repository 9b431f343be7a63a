"""Read a file into what goes with a message, and refuse what would not fit the context. Nothing is ever cut."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from ..errors import BadInputError
from ..images.fitting import TOKEN_BUDGET, image_tokens
from ..ledger.content import Content, ContentPart, ImagePart, Picture, Source, TextPart
from ..ledger.ledger import Ledger
from ..runtimes.connection import Connection

if TYPE_CHECKING:
    from ..documents.document import Document, Refusal

MAX_FILES = 20
# For when the context is not known yet. It is half as much again as Glimmer's longest.
MAX_TOKENS = 200_000
_BYTES_A_TOKEN = 4
# The tags around a part, which name its source.
_FRAME_TOKENS = 20
_TO_ANSWER = 2000


class TooLongError(BadInputError):
    """What is attached does not fit the context. Imported into the workspace, it can be searched and read in parts."""


class Attachment(NamedTuple):
    """One attached file: the texts and pictures of its pages, and of what is attached to it in turn."""

    name: str
    contents: tuple[Content, ...]
    # What was left out or may be missed, for the user. The model finds the same among the contents.
    notes: tuple[str, ...] = ()
    # None if it was pasted, or comes from an earlier message.
    path: Path | None = None

    @property
    def parts(self) -> list[ContentPart]:
        return parts_of(self.contents)


def parts_of(contents: Iterable[Content]) -> list[ContentPart]:
    return [content.part if isinstance(content, Picture) else content for content in contents]


def contents_of(attachments: Iterable[Attachment]) -> tuple[Content, ...]:
    return tuple(content for attachment in attachments for content in attachment.contents)


def tokens_of(parts: Iterable[ContentPart], *, sees: bool = True) -> int:
    """About how many tokens these parts take. A model that cannot see spends none on an image itself."""
    tokens = 0
    for part in parts:
        tokens += _FRAME_TOKENS
        if isinstance(part, TextPart):
            tokens += len(part.text.encode(errors="replace")) // _BYTES_A_TOKEN
        elif sees:
            tokens += image_tokens(part.width, part.height)
    return tokens


def name_among(wanted: str, taken: Sequence[str]) -> str:
    """A name for one more attachment, by which the model and the user can tell it from those that are there."""
    from ..documents.naming import Names

    if len(taken) >= MAX_FILES:
        raise BadInputError(f"A message can have at most {MAX_FILES} attachments. Import more into the workspace.")
    names = Names()
    for name in taken:
        names.take(name)
    return names.take(wanted)


def read_attachment(file: Path | bytes, name: str, context: int | None = None) -> Attachment:
    """A file as an attachment, if it can be read and could fit this context. It blocks, so call it from a thread."""
    from ..documents.document import Refusal
    from ..documents.reading import read_bytes, read_file

    if isinstance(file, Path) and file.is_dir():
        raise BadInputError(f"{name} is a folder. Attach the files in it, or import it into the workspace.")
    contents: list[Content] = []
    notes: list[str] = []
    room, is_read = context or MAX_TOKENS, False
    for found in read_file(file, name) if isinstance(file, Path) else read_bytes(file, name):
        if isinstance(found, Refusal) and found.name == name:
            raise BadInputError(found.message)
        said = _notes_on(found)
        notes += [f"{found.name}: {note}" for note in said]
        contents += [TextPart(f"[{note}]", Source(found.name)) for note in said]
        if isinstance(found, Refusal):
            continue
        is_read = True
        if _least_for_scans(found) > room:  # Drawing them all would take a while.
            raise _too_long(name, context)
        for content in _pages_of(found):
            if (room := room - tokens_of(parts_of([content]))) < 0:
                raise _too_long(name, context)
            contents.append(content)
    if not is_read:
        raise BadInputError(notes[0] if notes else f"{name} holds nothing.")
    return Attachment(name, tuple(contents), tuple(notes), file if isinstance(file, Path) else None)


def attached_to(ledger: Ledger, message: int) -> list[Attachment]:
    """What was attached to a message, counted from 1, to be sent again. It may read the history."""

    def content_of(part: ContentPart) -> Content:
        return Picture(part, ledger.blobs.read(part)) if isinstance(part, ImagePart) else part

    files = groupby(ledger.spoken[message - 1].parts, file_of)
    return [Attachment(name, tuple(map(content_of, parts))) for name, parts in files]


async def require_room(parts: Sequence[ContentPart], text: str, used: int, connection: Connection) -> None:
    """Refuse attachments that leave the model no room to answer, with `text` and the `used` tokens before them."""
    if not parts or not (context := connection.facts.context):
        return
    texts = "\n".join([text, *(part.text for part in parts if isinstance(part, TextPart))])
    wordless = (replace(part, text="") if isinstance(part, TextPart) else part for part in parts)
    counted = await connection.count_tokens(texts) or len(texts.encode(errors="replace")) // _BYTES_A_TOKEN
    needed = counted + tokens_of(wordless, sees=connection.facts.sees)
    if needed > (room := context - used - min(_TO_ANSWER, context // 8)):
        names = ", ".join(dict.fromkeys(map(file_of, parts)))
        raise TooLongError(
            f"With {names}, the message takes about {needed:,} tokens, and the context of {context:,} has room for "
            f"{max(room, 0):,}. Nothing was sent."
        )


def file_of(part: ContentPart) -> str:
    """The name of the attached file that a part is of, or is inside."""
    return part.source.name.partition("/")[0]


def _notes_on(found: "Document | Refusal") -> tuple[str, ...]:
    from ..documents.document import Refusal

    return (f"It was not read. {found.reason}",) if isinstance(found, Refusal) else found.notes


def _too_long(name: str, context: int | None) -> TooLongError:
    limit = f"the model's context of {context:,}" if context else f"the limit of {MAX_TOKENS:,}"
    return TooLongError(f"{name} is too long to attach: it takes more than {limit} tokens.")


def _least_for_scans(document: "Document") -> int:
    """The tokens that a PDF's pages without text will take at least. Each is drawn to nearly the whole budget."""
    return sum(page.unread for page in document.pages) * TOKEN_BUDGET * 4 // 5 if document.kind == "pdf" else 0


def _pages_of(document: "Document") -> Iterator[Content]:
    """Each page's text, and its picture if it shows more than that."""
    from ..documents.drawing import draw_page

    pages = document.pages
    for number, page in enumerate(pages, 1):
        source = Source(document.name, number if len(pages) > 1 else None)
        if page.text.strip() or not page.unread:
            yield TextPart(page.text if page.text.strip() else "[It is blank.]", source)
        if page.unread and document.data:
            yield draw_page(document.data, source)
