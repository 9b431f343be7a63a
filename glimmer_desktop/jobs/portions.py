"""Divide a document into portions that each fit the context, and put a portion to the model. Nothing is left out."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..documents.drawing import draw_page
from ..errors import BadInputError
from ..images.fitting import TOKEN_BUDGET
from ..ledger.content import Content, TextPart
from ..workspace.documents.pages import OpenDocument, pages_text
from ..workspace.documents.shelf import StoredPage
from ..workspace.store import Workspace
from ..workspace.waiting import off_the_loop

# The tags around a piece, besides the document's name in them.
_FRAME_BYTES = 50
# A text of fewer characters is not divided. If that does not fit, the instruction is what is too long.
_SHORTEST = 200
_UNREAD = "[This page has no text and could not be shown. Do not guess what it says.]"
_TRANSCRIBED = "[A model transcribed this page from its picture.]"


class Piece(NamedTuple):
    """Some of one page: its text or a stretch of that, its picture, or the word that it cannot be read."""

    page: int
    kind: Literal["text", "picture", "unread"]
    text: str = ""
    is_transcribed: bool = False


class Room(NamedTuple):
    """How much of a document one request takes. `tokens` is None where the runtime does not tell its context."""

    tokens: int | None
    bytes_a_token: float

    @property
    def for_a_picture(self) -> int:
        return min(self.tokens or TOKEN_BUDGET, TOKEN_BUDGET)

    def taken_by(self, piece: Piece, name: str) -> float:
        framed = (len(piece.text.encode()) + len(name.encode()) + _FRAME_BYTES) / self.bytes_a_token
        return framed + (self.for_a_picture if piece.kind == "picture" else 0)


@dataclass
class Portion:
    """The pieces of a document that go in one request."""

    workspace: Workspace
    document: OpenDocument
    pieces: Sequence[Piece]
    room: Room
    is_whole: bool = False
    # The pages whose pictures turned out to be damaged.
    undrawn: set[int] = field(default_factory=set)

    @property
    def pages(self) -> tuple[int, int]:
        return self.pieces[0].page, self.pieces[-1].page

    @property
    def unread(self) -> set[int]:
        return {piece.page for piece in self.pieces if piece.kind == "unread"} | self.undrawn

    @property
    def transcribed(self) -> set[int]:
        return {piece.page for piece in self.pieces if piece.is_transcribed}

    @property
    def remark(self) -> str:
        """What the model is told of a portion that is not the whole document."""
        if self.is_whole:
            return ""
        first, last = self.pages
        return (
            f"This is only a part of the document, from {pages_text(range(first, last + 1))} of "
            f"{self.document.page_count}. Answer null for whatever this part does not tell."
        )

    def halves(self) -> list["Portion"]:
        """Two portions in place of this one, or none if it cannot be divided."""
        pieces = self.pieces if len(self.pieces) > 1 else _halved(self.pieces[0])
        middle = len(pieces) // 2
        halves = (pieces[:middle], pieces[middle:]) if middle else ()
        return [Portion(self.workspace, self.document, half, self.room) for half in halves]

    async def contents(self) -> list[Content]:
        """Its texts, and its pictures, which are drawn now."""
        has_pictures = any(piece.kind == "picture" for piece in self.pieces)
        original = await off_the_loop(self.workspace, self.document.original) if has_pictures else None
        contents: list[Content] = []
        for piece in self.pieces:
            source = self.document.source(piece.page)
            if piece.kind != "picture":
                contents.append(TextPart(piece.text, source))
                continue
            try:
                contents.append(await asyncio.to_thread(draw_page, original or b"", source, self.room.for_a_picture))
            except BadInputError:
                self.undrawn.add(piece.page)
                contents.append(TextPart(_UNREAD, source))
        return contents


def portions_of(workspace: Workspace, document: OpenDocument, room: Room, *, sees: bool) -> list[Portion]:
    """The whole document in order, in as few portions as the room seems to allow."""
    groups: list[list[Piece]] = [[]]
    used = 0.0
    for piece in _fitted((p for page in document.pages() for p in _pieces(page, sees=sees)), room, document.key):
        size = room.taken_by(piece, document.key)
        if room.tokens and groups[-1] and used + size > room.tokens:
            groups.append([])
            used = 0
        groups[-1].append(piece)
        used += size
    return [Portion(workspace, document, group, room, is_whole=len(groups) == 1) for group in groups]


def _pieces(page: StoredPage, *, sees: bool) -> Iterator[Piece]:
    """A model that can see gets the picture even of a transcribed page, since a transcription may be wrong."""
    if page.state == "text":
        yield Piece(page.number, "text", page.text if page.text.strip() else "[It is blank.]")
    elif page.state == "transcribed" and not sees:
        yield Piece(page.number, "text", f"{_TRANSCRIBED}\n{page.text}", is_transcribed=True)
    else:
        if page.state == "unread" and page.text.strip():
            yield Piece(page.number, "text", page.text)
        yield Piece(page.number, "picture") if sees else Piece(page.number, "unread", _UNREAD)


def _fitted(pieces: Iterable[Piece], room: Room, name: str) -> Iterator[Piece]:
    for piece in pieces:
        if room.tokens and room.taken_by(piece, name) > room.tokens and len(halves := _halved(piece)) > 1:
            yield from _fitted(halves, room, name)
        else:
            yield piece


def _halved(piece: Piece) -> list[Piece]:
    """A text in two, divided after a line or a word where there is one near the middle."""
    text = piece.text
    if len(text) < _SHORTEST:
        return [piece]
    middle = len(text) // 2
    end = next((at + 1 for mark in "\n " if (at := text.rfind(mark, middle // 2, middle)) > 0), middle)
    return [piece._replace(text=text[:end]), piece._replace(text=text[end:])]
