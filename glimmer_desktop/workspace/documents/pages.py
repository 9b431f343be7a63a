"""One document of a workspace: its pages as text or as pictures, and their transcriptions."""

from collections.abc import Iterable, Sequence

from ...documents.drawing import draw_page
from ...documents.paging import tidied
from ...images.fitting import TOKEN_BUDGET
from ...ledger.content import Picture, Source
from ..collection import Collection
from ..store import Workspace, WorkspaceError
from .shelf import Shelf, StoredDocument, StoredPage

_MOST_NAMED = 5


class OpenDocument:
    """The version of a document that its record stood for when it was opened. Refusals are `WorkspaceError`s.

    `name` is its key, or the end of that if no other document's ends so, as `lease.pdf` for `2025/lease.pdf`.
    """

    def __init__(self, workspace: Workspace, collection: Collection, name: str) -> None:
        if not collection.has_documents:
            raise WorkspaceError(f"{collection.name} holds no documents.")
        self._shelf = Shelf(workspace, collection)
        self.stored = _named(self._shelf, name)
        self.key, self.page_count = self.stored.key, self.stored.pages

    def pages(self, first: int = 1, last: int | None = None) -> Iterable[StoredPage]:
        """Its pages from `first` to `last`, read as they are asked for."""
        self._require_page(first)
        return self._shelf.pages(self.stored.number, first, min(last or self.page_count, self.page_count))

    def page(self, number: int) -> StoredPage:
        for page in list(self.pages(number, number)):
            return page
        raise WorkspaceError(f"{self.key} has been deleted in the meantime.")

    def unread_pages(self) -> list[int]:
        """The numbers of the pages that have no text and no transcription."""
        return self._shelf.unread_pages(self.stored.number)

    def source(self, page: int | None = None) -> Source:
        return Source(self.key, page, self._shelf.collection.name, self.key)

    def original(self) -> bytes | None:
        """The bytes to draw its pages from. None for a kind that is only text, such as mail."""
        return self._shelf.original(self.stored.number)

    def picture(self, page: int, budget: int = TOKEN_BUDGET) -> Picture | None:
        """A page as the model is shown it, or None if it is only text. Raises `BadInputError` if it is damaged."""
        self._require_page(page)
        original = self.original()
        return None if original is None else draw_page(original, self.source(page), budget)

    def transcribe(self, number: int, text: str) -> None:
        """Keep a transcription as the text of a page that has none of its own, in place of any earlier one."""
        with self._shelf.workspace.transaction():
            if self.page(number).state == "text":
                raise WorkspaceError(f"Page {number} of {self.key} has text of its own.")
            self._shelf.replace_text(self.stored.number, StoredPage(number, tidied(text).strip(), "transcribed"))

    def _require_page(self, number: int) -> None:
        if not 1 <= number <= self.page_count:
            raise WorkspaceError(f"{self.key} has no page {number}. Its last page is {self.page_count}.")


def _named(shelf: Shelf, name: str) -> StoredDocument:
    ending = f"/{name.casefold()}"
    found = shelf.documents(name) or [
        document for document in shelf.documents() if f"/{document.key.casefold()}".endswith(ending)
    ]
    if not found:
        raise WorkspaceError(f"There is no document {name} in {shelf.collection.name}.")
    if len(found) > 1:
        keys = ", ".join(document.key for document in found[:_MOST_NAMED])
        raise WorkspaceError(f"{len(found):,} documents are called {name}. Give the whole id, such as: {keys}.")
    return found[0]


def pages_text(numbers: Sequence[int]) -> str:
    """Such as `page 2`, or `pages 2, 5-9`."""
    return f"{'page' if len(numbers) == 1 else 'pages'} {page_ranges(numbers)}"


def page_ranges(numbers: Iterable[int]) -> str:
    """Ascending page numbers in short, such as `2, 5-9`."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
