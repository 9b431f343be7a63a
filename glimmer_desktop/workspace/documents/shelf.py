"""The tables that hold what is in documents: their pages, the index of those, and the files to draw them from.

A row of `documents` is one version of one document. It can be seen while a record has its key and its version, so
deleting or changing a document, and undoing that, are ordinary changes to records. A page's row number is its
document's number and its own, in one integer.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec

from ...protocol.conversation import Json
from ..collection import Collection
from ..store import Workspace
from ..words import TOKENIZER, searchable
from .fields import KEY, VERSION, name_of

PAGE_BITS = 20
# So many characters on each side of a page's end are indexed together, so that a phrase across it can be found.
SEAM = 200

# A page is `unread` if it has no text of its own and nobody has transcribed it.
PageState = Literal["text", "unread", "transcribed"]


class StoredPage(NamedTuple):
    """One page of a document. Its number counts from 1."""

    number: int
    text: str
    state: PageState


class StoredDocument(NamedTuple):
    """One version of a document."""

    number: int
    key: str
    version: str
    pages: int
    # How many of its pages are unread.
    unread: int


class DocumentVersion(NamedTuple):
    """Which document and file a stored version is of, whether or not a record stands for it now."""

    number: int
    key: str
    version: str
    file: str
    was_listed: bool


class NewDocument(NamedTuple):
    """A document as it was read from a file. `original` is there if its pages can be drawn."""

    record: Json
    pages: Sequence[StoredPage]
    original: bytes | None


class Shelf:
    """The documents of one collection. Call what writes inside a transaction."""

    def __init__(self, workspace: Workspace, collection: Collection) -> None:
        self.workspace, self.collection, self.database = workspace, collection, workspace.database
        self.index = f"pages_{collection.number}"

    def create_index(self) -> None:
        options = f"content='', tokenize='{TOKENIZER}'"
        self.database.execute(f"CREATE VIRTUAL TABLE {self.index} USING fts5(words, seam, name, {options})")

    def documents(self, key: str | None = None) -> list[StoredDocument]:
        """The documents that records stand for, in the order of those, or only the one with this key."""
        collection = self.collection
        # The plus keeps SQLite from comparing under the cast's affinity, with which it would use no index.
        query = (
            f"SELECT number, key, version, pages, unread FROM {collection.table} CROSS JOIN documents "
            f"ON collection = ? AND key = +{collection.key_sql} AND version = +{collection.column(VERSION)}"
        )
        if key is None:
            rows = self.database.execute(query, (collection.number,))
        else:
            rows = self.database.execute(f"{query} WHERE {collection.key_sql} = ?", (collection.number, key))
        return list(map(StoredDocument._make, rows))

    def versions(self) -> list[DocumentVersion]:
        """Every stored version of the collection's documents."""
        query = "SELECT number, key, version, file, was_listed FROM documents WHERE collection = ?"
        return list(map(DocumentVersion._make, self.database.execute(query, (self.collection.number,))))

    def pages(self, document: int, first: int = 1, last: int = 2**PAGE_BITS - 1) -> Iterable[StoredPage]:
        base = document << PAGE_BITS
        query = "SELECT number - ?, text, state FROM document_pages WHERE number BETWEEN ? AND ? ORDER BY number"
        return map(StoredPage._make, self.database.execute(query, (base, base + first, base + last)))

    def unread_pages(self, document: int) -> list[int]:
        return [page.number for page in self.pages(document) if page.state == "unread"]

    def count_unread(self) -> int:
        """How many pages of the collection have no text and no transcription."""
        return sum(document.unread for document in self.documents())

    def original(self, document: int) -> bytes | None:
        row = self.database.execute("SELECT data FROM document_originals WHERE number = ?", (document,)).fetchone()
        return row[0] if row else None

    def record(self, document: int) -> Json:
        """The record that was made for it when it was read."""
        (record,) = self.database.execute("SELECT record FROM documents WHERE number = ?", (document,)).fetchone()
        return msgspec.json.decode(record, type=Json)

    def add(self, document: NewDocument, file: str) -> int:
        """Store a document from the file with this key, unless that version is here already. Returns its number."""
        record, pages, original = document
        identity = self.collection.number, record[KEY], record[VERSION]
        query = "SELECT number FROM documents WHERE (collection, key, version) = (?, ?, ?)"
        if known := self.database.execute(query, identity).fetchone():
            return int(known[0])
        unread = sum(page.state == "unread" for page in pages)
        written = self.database.execute(
            "INSERT INTO documents (collection, key, version, file, pages, unread, record) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*identity, file, len(pages), unread, msgspec.json.encode(record)),
        )
        number = written.lastrowid or 0
        if original is not None:
            self.database.execute("INSERT INTO document_originals VALUES (?, ?)", (number, original))
        self.database.executemany(
            "INSERT INTO document_pages VALUES (?, ?, ?)",
            ((number << PAGE_BITS | page.number, page.state, page.text) for page in pages),
        )
        self._index(number, record, pages, len(pages))
        return number

    def replace_text(self, document: int, page: StoredPage) -> None:
        """Give a page another text and state."""
        record, (number, text, state) = self.record(document), page
        before = list(self.pages(document, max(number - 1, 1), number + 1))
        after = [page if earlier.number == number else earlier for earlier in before]
        # The seam of the page before it has some of its text, and its own seam has some of the next page's.
        count = min(number, 2)
        self._index(document, record, before, count, remove=True)
        self._index(document, record, after, count)
        self.database.execute(
            "UPDATE document_pages SET text = ?, state = ? WHERE number = ?",
            (text, state, document << PAGE_BITS | number),
        )
        more_unread = (state == "unread") - (before[count - 1].state == "unread")
        self.database.execute("UPDATE documents SET unread = unread + ? WHERE number = ?", (more_unread, document))

    def discard(self, document: int) -> None:
        """Delete one version for good."""
        pages = list(self.pages(document))
        self._index(document, self.record(document), pages, len(pages), remove=True)
        self._delete_rows(document)

    def discard_all(self) -> None:
        self.database.execute(f"DROP TABLE IF EXISTS {self.index}")
        own = (self.collection.number,)
        for (document,) in self.database.execute("SELECT number FROM documents WHERE collection = ?", own).fetchall():
            self._delete_rows(document)
        self.database.execute("DELETE FROM document_files WHERE collection = ?", own)

    def _delete_rows(self, document: int) -> None:
        pages = document << PAGE_BITS, (document + 1) << PAGE_BITS
        self.database.execute("DELETE FROM document_pages WHERE number > ? AND number < ?", pages)
        for table in ("document_originals", "documents"):
            self.database.execute(f"DELETE FROM {table} WHERE number = ?", (document,))

    def _index(
        self, document: int, record: Json, pages: Sequence[StoredPage], count: int, *, remove: bool = False
    ) -> None:
        """Add the first `count` of these pages to the index. It keeps no text, so removing needs their text too."""
        name, rows = searchable(name_of(record)), []
        for place, page in enumerate(pages[:count]):
            seam = "\n".join(seam_of(page.text, pages[place + 1].text)) if place + 1 < len(pages) else ""
            rows.append((document << PAGE_BITS | page.number, searchable(page.text), searchable(seam), name))
        command, verb = (f"{self.index}, ", "'delete', ") if remove else ("", "")
        self.database.executemany(
            f"INSERT INTO {self.index} ({command}rowid, words, seam, name) VALUES ({verb}?, ?, ?, ?)", rows
        )


def seam_of(text: str, following: str) -> tuple[str, str]:
    """The end of a page and the beginning of the next, with no word cut in two."""
    end, beginning = text.rstrip()[-SEAM:], following.lstrip()[:SEAM]
    if len(end) == SEAM:
        end = end[end.find(" ", 0, SEAM // 4) + 1 :]
    if len(beginning) == SEAM and (gap := beginning.rfind(" ", -SEAM // 4)) > 0:
        beginning = beginning[:gap]
    return end, beginning


def discard_brought_in(workspace: Workspace, entry: int) -> None:
    """Delete the versions that a journal entry brought in. Call it in the transaction that undoes the entry."""
    rows = workspace.database.execute("SELECT collection, number FROM documents WHERE entry = ?", (entry,)).fetchall()
    shelves = {collection.number: Shelf(workspace, collection) for collection in workspace.collections().values()}
    for collection, document in rows:
        shelves[collection].discard(document)
