"""Search the pages of a collection's documents, and give the passage that matches on each, the best first."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from ..excerpts import best_excerpts, pairs_in, telling_phrases, weight_of, whole_phrase
from .shelf import PAGE_BITS, Shelf, StoredDocument, seam_of

# The index orders pages by their words alone. So many of its first pages are ordered again by their best passage.
_READ_CLOSELY = 24
# Pages times words. Words that are on more pages than that tell little about which is best.
_RANKED_UP_TO = 20_000
_MOST_PHRASES = 32
# Words count as standing together if no more than this many lie between them.
_NEAR = 30


class Passage(NamedTuple):
    """What matches on one page. If it runs over the page's end, `continued` is its rest on the next page."""

    key: str
    page: int
    text: str
    continued: str = ""
    is_transcribed: bool = False


class Passages(NamedTuple):
    """Some of the passages that a search found, and how many it found in all: one for each page that matches."""

    total: int
    passages: list[Passage]
    # False when no page has every word, and these have only some.
    complete: bool
    # The documents with pages that could not be looked into.
    unread: list[StoredDocument]


class _Read(NamedTuple):
    score: float
    passage: Passage


def search_pages(shelf: Shelf, query: str, limit: int, offset: int = 0, key: str | None = None) -> Passages:
    """The pages that have every word of the query, or else any of them. `key` keeps the search to one document."""
    documents = shelf.documents(key)
    unread = [document for document in documents if document.unread]
    search = _Search(shelf, documents, query)
    if not search.phrases:
        return Passages(0, [], True, unread)
    with_all = search.with_all_words()
    found = with_all or search.with_any_word()
    read = search.read(found[:_READ_CLOSELY])
    if with_all and len(search.phrases) > 2:
        # A page may have every word of a question by chance, while the clause that answers it lacks one.
        best, known = max(page.score for page in read.values()), set(with_all)
        others = [page for page in search.with_any_word(rare_only=True)[:_READ_CLOSELY] if page not in known]
        read |= {page: other for page, other in search.read(others).items() if other.score > best}
    ordered = [*sorted(read, key=lambda page: -read[page].score), *found[_READ_CLOSELY:]]
    wanted = ordered[offset : offset + limit]
    read |= search.read([page for page in wanted if page not in read])
    return Passages(len(ordered), [read[page].passage for page in wanted], bool(with_all) or not found, unread)


class _Search:
    """One query on some documents. A page goes by its row number."""

    def __init__(self, shelf: Shelf, documents: Sequence[StoredDocument], query: str) -> None:
        self._shelf, self._keys = shelf, {document.number: document.key for document in documents}
        (self._pages,) = shelf.database.execute(
            "SELECT total(pages) FROM documents WHERE collection = ?", (shelf.collection.number,)
        ).fetchone()
        # For each phrase, how many pages have it.
        self._holders = self._counted(telling_phrases(query))
        for phrase in [phrase for phrase, holders in self._holders.items() if not holders]:
            if pairs := pairs_in(phrase)[:_MOST_PHRASES]:
                self._holders |= self._counted(pairs)
        self.phrases = list(self._holders)
        self._whole = whole_phrase(query) if len(query.split()) > 1 else None

    def with_all_words(self) -> list[int]:
        """The pages that have every word. A word may be in the document's name instead, or just over the page's end."""
        every, some = " AND ".join(self.phrases), " OR ".join(self.phrases)
        if len(self.phrases) == 1:
            found = self._ranked(f"words: {every}")
            return self._closest_first(found) if self._whole else found
        found = self._ranked(f"{{words name}}: ({every}) AND words: ({some})")
        known = set(found)
        across = [page for page in self._matching(f"seam: ({every})") if known.isdisjoint((page, page + 1))]
        return self._closest_first([*found, *across])

    def with_any_word(self, *, rare_only: bool = False) -> list[int]:
        """The pages that have any word. Those with only the commonest come last, since ranking would tell little."""
        held = [phrase for phrase in self.phrases if self._holders[phrase]]
        rare = [phrase for phrase in held if self._holders[phrase] <= max(self._pages / 4, _READ_CLOSELY * 10)]
        found = self._matching(f"words: ({' OR '.join(rare)})", ranked=True) if rare else []
        if rare_only or len(rare) == len(held):
            return found
        match = f"words: ({' OR '.join(held)})"
        return list(dict.fromkeys([*found, *(self._matching(match) if found else self._ranked(match))]))

    def read(self, pages: Sequence[int]) -> dict[int, _Read]:
        """The best passage of each page."""
        stored, texts = [], []
        for page in pages:
            document, number = divmod(page, 2**PAGE_BITS)
            own, *following = self._shelf.pages(document, number, number + 1)
            end, beginning = seam_of(own.text, following[0].text) if following else ("", "")
            stored.append((Passage(self._keys[document], number, "", "", own.state == "transcribed"), end, beginning))
            texts += [own.text, f"{end} {beginning}".replace("\n", " "), beginning]
        excerpts, read = best_excerpts(texts, self._weights()), {}
        for place, (page, (passage, end, beginning)) in enumerate(zip(pages, stored, strict=True)):
            on_page, on_seam, on_next = excerpts[place * 3 : place * 3 + 3]
            if on_seam.score > max(on_page.score, on_next.score) * 1.25:
                read[page] = _Read(on_seam.score, passage._replace(text=f"…{end}", continued=f"{beginning}…"))
            else:
                read[page] = _Read(on_page.score, passage._replace(text=on_page.of(texts[place * 3])))
        return read

    def _weights(self) -> Mapping[str, float]:
        """Each phrase's weight. A word outweighs one that only begins with it, and the whole query weighs most."""
        weights = {phrase: weight_of(holders, int(self._pages)) for phrase, holders in self._holders.items() if holders}
        whole = {self._whole: sum(weights.values())} if self._whole else {}
        return {phrase.rstrip("*"): weight / 4 for phrase, weight in weights.items()} | weights | whole

    def _closest_first(self, pages: list[int]) -> list[int]:
        """The pages with the very words of the query, then those where its words stand together, then the rest."""
        if len(pages) <= _READ_CLOSELY:
            return pages
        exact = set(self._matching(self._whole)) if self._whole else set()
        near = set[int]()
        if len(exact) < _READ_CLOSELY and len(self.phrases) > 1:
            near = set(self._matching(f"NEAR({' '.join(self.phrases)}, {_NEAR})"))
        return sorted(pages, key=lambda page: (page not in exact, page not in near))

    def _counted(self, phrases: Iterable[str]) -> dict[str, int]:
        index = self._shelf.index
        query = f"SELECT count(*) FROM {index} WHERE {index} MATCH ?"
        return {phrase: self._shelf.database.execute(query, (phrase,)).fetchone()[0] for phrase in phrases}

    def _matching(self, match: str, *, ranked: bool = False) -> list[int]:
        """The pages that match, less those of versions that no record stands for."""
        index = self._shelf.index
        order = f"bm25({index}, 1, 0, 1), rowid" if ranked else "rowid"
        query = (
            f"SELECT json_group_array(rowid) FROM (SELECT rowid FROM {index} WHERE {index} MATCH ? ORDER BY {order})"
        )
        pages = msgspec.json.decode(self._shelf.database.execute(query, (match,)).fetchone()[0], type=list[int])
        return [page for page in pages if page >> PAGE_BITS in self._keys]

    def _ranked(self, match: str) -> list[int]:
        pages = self._matching(match)
        if len(pages) < 2 or len(pages) * len(self.phrases) > _RANKED_UP_TO:
            return pages
        return self._matching(match, ranked=True)
