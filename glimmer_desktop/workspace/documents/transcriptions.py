"""Keep the transcriptions of an edited document's pages, where those look exactly as they did."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...documents.drawing import draw_page
from ...errors import BadInputError
from ...ledger.content import Source
from .shelf import PageState, Shelf, StoredPage


class Edit(NamedTuple):
    """A document whose file was edited, with the numbers of its stored versions before and after."""

    key: str
    before: int
    after: int


def keep_transcriptions(shelf: Shelf, edit: Edit) -> None:
    """Give each unread page the transcription of an earlier page with the same picture, wherever that stood.

    Drawing is slow, so call it outside a transaction.
    """
    if not (texts := {look: page.text for look, page in _drawn(shelf, edit.key, edit.before, "transcribed")}):
        return
    for look, page in _drawn(shelf, edit.key, edit.after, "unread"):
        if look in texts:
            with shelf.workspace.transaction():
                if list(shelf.pages(edit.after, page.number, page.number)) == [page]:  # It is still unread.
                    shelf.replace_text(edit.after, StoredPage(page.number, texts[look], "transcribed"))


def _drawn(shelf: Shelf, key: str, document: int, state: PageState) -> Iterator[tuple[str, StoredPage]]:
    """A version's pages in this state that can be drawn, each after the hash of the picture that a model is shown."""
    pages = [page for page in shelf.pages(document) if page.state == state]
    if pages and (original := shelf.original(document)):
        for page in pages:
            with suppress(BadInputError):
                yield draw_page(original, Source(key, page.number)).part.sha256, page
