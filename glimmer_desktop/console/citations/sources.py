"""The documents that an answer can cite: which a name means, and where in one a quotation is."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from ...ledger.content import ImagePart, Source
from ...regexes import lazy
from ...workspace.documents.shelf import Shelf, StoredDocument, StoredPage
from ...workspace.store import Workspace
from .matching import NEGATION, Match, Quoted, Text, solid
from .shown import Shown, ShownDocument, ShownPage

# Stands between two stretches of a page, so that no quotation can run from one into the other.
_BETWEEN = "\n\n⋯\n\n"
_PAGE_NUMBER = lazy(r"(?i)\W*(?:(?:page|p\.|seite) ?)?(\d+)(?: ?(?:of|/|von) ?\d+)?\W*")
_NUMBERED = lazy(r"(?i)\b(?:page|p\.|seite) ?\d+")
_MARGIN_LINES = 2


class Place(NamedTuple):
    """A page to open, and by page number the passages to mark."""

    source: Source
    passages: dict[int, str]
    # The pages as the model had them, if they are not in the workspace so: attached, or changed since.
    kept: tuple[StoredPage, ...] = ()
    # The page's picture, if that is all there is of it.
    image: ImagePart | None = None


class Located(NamedTuple):
    """A quotation in a document. It has a passage on each of its one or two pages."""

    document: "Citable"
    passages: dict[int, str]
    match: Match

    @property
    def is_transcribed(self) -> bool:
        return any(self.document.page(number).state == "transcribed" for number in self.passages)


class Citable:
    """One document. Its pages are the stored ones while those agree with what the model read, and else the ledger's."""

    def __init__(self, shown: ShownDocument, stored: tuple[Shelf, StoredDocument] | None, results: "Words") -> None:
        self.name, self._shown, self._stored, self._results = shown.name, shown, stored, results
        self._pages: dict[int, StoredPage] = {}
        self._solids: dict[int, str] = {}

    @cached_property
    def is_stored(self) -> bool:
        """Whether the workspace has it as the model read it."""
        return self._stored is not None and all(
            solid(text) in solid(self._stored_page(number).text)
            for number, page in self._shown.pages.items()
            for text in page.texts
        )

    @property
    def has_changed(self) -> bool:
        return self._shown.collection is not None and not self.is_stored

    @property
    def page_count(self) -> int | None:
        return self._stored[1].pages if self._stored and self.is_stored else self._shown.page_count

    @property
    def numbers(self) -> range:
        return range(1, (self.page_count or max(self._shown.pages, default=0)) + 1)

    @property
    def shown_numbers(self) -> list[int]:
        return sorted(self._shown.pages)

    def page(self, number: int) -> StoredPage:
        if self.is_stored:
            return self._stored_page(number)
        shown = self._shown.pages.get(number, ShownPage())
        whole: list[str] = []
        for stretch in sorted(shown.texts, key=len, reverse=True):
            if not any(stretch.strip("…") in longer for longer in whole):
                whole.append(stretch)
        text = _BETWEEN.join(whole)
        return StoredPage(
            number, text, "transcribed" if shown.is_transcribed else "unread" if shown.is_scan else "text"
        )

    def was_read(self, number: int) -> bool:
        """Whether the model was given any of a page: by the tools for documents, or as the text of its record."""
        if shown := self._shown.pages.get(number):
            return bool(shown.texts or shown.image or not shown.is_scan)
        beginning = self._solid(number)[:80]
        return bool(beginning) and self._results.have(beginning) and self._results.have(solid(self.name))

    def was_only_seen(self, number: int) -> bool:
        """Whether the model had a picture of a page whose words are not known."""
        shown = self._shown.pages.get(number)
        return bool(shown and shown.image) and self.page(number).state != "text"

    def place(self, number: int, passages: dict[int, str]) -> Place:
        if self._stored and self.is_stored:
            return Place(Source(self.name, number, self._stored[0].collection.name, self.name), passages)
        image = self._shown.pages[number].image if self.was_only_seen(number) and not passages else None
        return Place(Source(self.name, number), passages, tuple(map(self.page, self.numbers)), image)

    def locate(self, quoted: Quoted, numbers: Collection[int]) -> Iterator[Located]:
        """Where a quotation is on these pages, or runs onto or off one of them."""
        beginnings = {first for page in numbers for first in (page - 1, page) if first in self.numbers}
        for number in sorted(beginnings, key=lambda first: (first not in self._shown.pages, first)):
            if quoted.may_begin_in(self._solid(number), self._solid(number + 1)):
                for found in self._from_page(quoted, number):
                    if not found.passages.keys().isdisjoint(numbers):
                        yield found

    def _from_page(self, quoted: Quoted, number: int) -> Iterator[Located]:
        """Its place on one page, and across that page's end. The page before may end in a `not`."""
        before, own, following = (self.page(number + step).text for step in (-1, 0, 1))
        lead = f"{self._body(number - 1).rstrip()[-40:]}\n" if before else ""
        for first, second in ((own, ""), (own, following), (self._body(number), self._body(number + 1))):
            text = Text(f"{lead}{first}\n{second or following[:40]}")
            match = quoted.match_in(text, len(lead), len(lead) + len(first))
            if match and (second or match.end <= len(lead) + len(first)):
                start, end = match.start - len(lead), match.end - len(lead)
                parts = {number: first[start:end], number + 1: second[: max(end - len(first) - 1, 0)]}
                yield Located(self, {page: words.strip() for page, words in parts.items() if words.strip()}, match)

    def _body(self, number: int) -> str:
        """A page's text without its number and the lines that head or end its neighbours too."""
        lines = self.page(number).text.strip().split("\n")
        neighbours = [self.page(number + step).text.strip().split("\n") for step in (-1, 1)]
        for side, margin in ((0, slice(_MARGIN_LINES)), (-1, slice(-_MARGIN_LINES, None))):
            running = {_NUMBERED.sub("", line) for other in neighbours for line in other[margin]}
            for _ in range(_MARGIN_LINES):
                if lines and _is_furniture(lines[side], number, running):
                    lines.pop(side)
        return "\n".join(lines)

    def _solid(self, number: int) -> str:
        if number not in self._solids:
            self._solids[number] = solid(self.page(number).text)
        return self._solids[number]

    def _stored_page(self, number: int) -> StoredPage:
        if number not in self._pages and self._stored and 1 <= number <= self._stored[1].pages:
            shelf, document = self._stored
            self._pages |= {page.number: page for page in shelf.pages(document.number, number, number)}
        return self._pages.get(number, StoredPage(number, "", "text"))


def _is_furniture(line: str, page: int, running: Collection[str]) -> bool:
    if numbered := _PAGE_NUMBER.fullmatch(line):
        return numbered[1] == str(page)
    return _NUMBERED.sub("", line) in running and not NEGATION.fullmatch(line.strip())


class Words:
    """Texts that are not documents, such as the user's messages."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    @cached_property
    def _solid(self) -> str:
        return solid("\0".join(self._texts))

    def have(self, characters: str) -> bool:
        return characters in self._solid

    def repeat(self, quoted: Quoted) -> bool:
        if not all(self.have(piece.solid) for piece in quoted.pieces):
            return False
        return any(quoted.match_in(Text(text)) for text in self._texts)


class Sources:
    """What was shown, together with the workspace's documents if it is still there."""

    def __init__(self, shown: Shown, workspace: Workspace | None) -> None:
        collections = workspace.collections().values() if workspace else ()
        self._shelves = {
            collection.name.casefold(): Shelf(workspace, collection)
            for collection in collections
            if workspace and collection.has_documents
        }
        self.results = Words(shown.in_results)
        # The latest comes first.
        self.read = [self._citable(document) for document in reversed(shown.documents)]
        self._collections = [document.collection for document in reversed(shown.documents)]
        self._named: dict[str, list[Citable]] = {}

    @property
    def names(self) -> set[str]:
        """Every way to name a document that was read."""
        return {name for document in self.read for name in _ways_to_name(document.name)}

    def named(self, name: str) -> list[Citable]:
        """The documents that a name may mean: among those that were read, or else in the workspace."""
        if (wanted := name.casefold()) not in self._named:
            pairs = zip(self.read, self._collections, strict=True)
            read = [document for document, collection in pairs if _is_called(wanted, document.name, collection)]
            exact = [document for document in read if document.name.casefold() == wanted]
            self._named[wanted] = exact or read or self._unread(wanted)
        return self._named[wanted]

    def _unread(self, name: str) -> list[Citable]:
        found = [
            Citable(ShownDocument(stored.key, shelf.collection.name), (shelf, stored), self.results)
            for shelf, stored in self._stored
            if name.rpartition("/")[2] in stored.key.casefold() and _is_called(name, stored.key, shelf.collection.name)
        ]
        return sorted(found, key=lambda document: document.name.casefold() != name)[:5]

    @cached_property
    def _stored(self) -> list[tuple[Shelf, StoredDocument]]:
        return [(shelf, stored) for shelf in self._shelves.values() for stored in shelf.documents()]

    def _citable(self, shown: ShownDocument) -> Citable:
        shelf = self._shelves.get((shown.collection or "").casefold())
        stored = shelf.documents(shown.name) if shelf else []
        return Citable(shown, (shelf, stored[0]) if shelf and stored else None, self.results)


def _ways_to_name(key: str) -> list[str]:
    """A document's key, each end of that, and its file's name without the suffix."""
    parts = key.split("/")
    return [*("/".join(parts[first:]) for first in range(len(parts))), PurePosixPath(key).stem]


def _is_called(name: str, key: str, collection: str | None) -> bool:
    return name in _ways_to_name((f"{collection}/{key}" if collection else key).casefold())
