"""A stored document, and the passages of a search, as a person looks at them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..ledger.content import Source
from ..wording import plural
from ..workspace.collection import Collection, cell_text
from ..workspace.documents.fields import LEFT_OUT
from ..workspace.documents.pages import OpenDocument, page_ranges
from ..workspace.documents.passages import Passages
from ..workspace.documents.shelf import Shelf, StoredPage
from ..workspace.excerpts import telling_phrases
from ..workspace.store import Workspace

# So many characters are shown before the best match of a passage.
_LEAD = 90
_MOST_NAMED = 3


class DocumentToView(NamedTuple):
    """All that the page viewer shows of a document. `data` is there if its pages can be drawn."""

    name: str
    pages: Sequence[StoredPage]
    data: bytes | None = None
    notes: str = ""


class Snippet(NamedTuple):
    """A passage on one line, from a little before its best match, and where the query's words are in it."""

    text: str
    matches: list[tuple[int, int]]


def document_to_view(workspace: Workspace, source: Source) -> DocumentToView:
    collection = workspace.collection(source.collection or "")
    document = OpenDocument(workspace, collection, source.id or source.name)
    document.page(source.page or 1)  # A later version of the file may have lost that page.
    notes = cell_text(Shelf(workspace, collection).record(document.stored.number).get(LEFT_OUT))
    return DocumentToView(document.key, list(document.pages()), document.original(), notes)


def contents_of(workspace: Workspace, collection: Collection) -> str:
    """How many pages a collection has, and how many of them have no text."""
    documents = Shelf(workspace, collection).documents()
    pages, unread = sum(found.pages for found in documents), sum(found.unread for found in documents)
    return plural(pages, "page") + (f", {unread:,} with no text" if unread else "")


def limits_of(workspace: Workspace, collection: Collection, found: Passages) -> str:
    """What a person should know of a search: that it settled for some of the words, or could not see some pages."""
    sentences = [] if found.complete else ["No page has every word. These have some."]
    if found.unread:
        shelf, more = Shelf(workspace, collection), len(found.unread) - _MOST_NAMED
        named = [
            f"{document.key} ({page_ranges(shelf.unread_pages(document.number))})"
            for document in found.unread[:_MOST_NAMED]
        ]
        pages = plural(sum(document.unread for document in found.unread), "page")
        rest = f" and {plural(more, 'more document')}" if more > 0 else ""
        sentences.append(f"Not searched, for having no text: {pages}, in {', '.join(named)}{rest}.")
    return " ".join(sentences)


def snippet_of(passage: str, query: str) -> Snippet:
    text = " ".join(passage.split())
    words = [word for phrase in telling_phrases(query) for word in re.findall(r"[^\W_]+", phrase)]
    # The index takes `terminated` for `termination`, so the end of a long word may differ.
    stems = (re.escape(word[: max(5, len(word) - 3)] if word.isalpha() else word) for word in words)
    pattern = re.compile(rf"(?i)(?<![a-z0-9])(?:{'|'.join(stems) or '(?!)'})[a-zà-ž0-9]*")
    best = max(pattern.finditer(text), key=lambda match: len(match[0]), default=None)
    if best and (cut := best.start() - _LEAD) > 0:
        text = "…" + text[max(cut, text.find(" ", cut, best.start()) + 1) :]
    return Snippet(text, [match.span() for match in pattern.finditer(text)])
