"""Find the stretch of a text that answers a query best, by the same words as the search index."""

import math
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

from ..regexes import lazy
from .words import TOKENIZER, phrases_of, searchable, spaced

# A text is cut into pieces of about a sentence, and an excerpt is a few of them in a row.
_SHORTEST_PIECE, _LONGEST_PIECE = 60, 240
_MOST_PIECES = 3
_SENTENCE_END = lazy(r"[.!?;]\s+|[。！？；]\s*|\n\s*\n")
# They say how a question is put, and not what it is about. In other languages such words count for little by being
# everywhere.
_ASKING_WORDS = lazy(
    r"(?i)\W*(?:an?|the|of|to|in|on|at|by|for|from|with|about|and|or|if|as|is|are|was|were|be|been|do|does|did|has|have"
    r"|had|can|could|should|would|must|what|which|who|whom|whose|when|where|why|how|much|many|there|it|its|this|that"
    r"|these|those|i|we|you|my|our|your|me|us|say|says)\W*"
)


class Excerpt(NamedTuple):
    """A stretch of a text, and the sum of the weights of the phrases that it has."""

    start: int
    end: int
    score: float

    def of(self, text: str) -> str:
        """Its words, with an ellipsis where the text goes on."""
        before, after = "…" if text[: self.start].strip() else "", "…" if text[self.end :].strip() else ""
        return f"{before}{text[self.start : self.end].strip()}{after}"


def telling_phrases(query: str) -> list[str]:
    """An FTS5 phrase for each word that says what a query is about."""
    words = [word for word in query.split() if not _ASKING_WORDS.fullmatch(word)]
    return phrases_of(" ".join(words)) or phrases_of(query)


def pairs_in(phrase: str) -> list[str]:
    """Each pair of neighbours in a phrase of an unspaced script, where a whole question is one word. Else nothing."""
    letters = phrase.strip('"*').split()
    if len(letters) < 3:
        return []
    return [f'"{first} {second}"' for first, second in pairwise(letters)]


def whole_phrase(query: str) -> str:
    """The FTS5 phrase that has all the words of a query in their order."""
    return '"' + spaced(query[:1000]).replace("\0", " ").replace('"', " ") + '"'


def weight_of(holders: int, among: int) -> float:
    """What a word counts for if so many texts have it. A rare word counts most."""
    return math.log(1 + (max(among - holders, 0) + 0.5) / (holders + 0.5))


def best_excerpts(texts: Sequence[str], weights: Mapping[str, float]) -> list[Excerpt]:
    """For each text, the stretch with the most weight of these FTS5 phrases. With none, its beginning."""
    pieces = [list(_pieces(text)) for text in texts]
    places = [(number, place) for number, own in enumerate(pieces) for place in range(len(own))]
    found: list[dict[int, set[str]]] = [{} for _ in texts]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE pieces USING fts5(words, content='', tokenize='{TOKENIZER}')")
        words = (searchable(text[start:end]) for text, own in zip(texts, pieces, strict=True) for start, end in own)
        database.executemany("INSERT INTO pieces (rowid, words) VALUES (?, ?)", enumerate(words))
        for phrase in weights:
            for (row,) in database.execute("SELECT rowid FROM pieces WHERE pieces MATCH ?", (phrase,)):
                number, place = places[row]
                found[number].setdefault(place, set()).add(phrase)
    return [_best(own, held, weights) for own, held in zip(pieces, found, strict=True)]


def _best(pieces: Sequence[tuple[int, int]], held: Mapping[int, set[str]], weights: Mapping[str, float]) -> Excerpt:
    """`held` has the phrases in each piece, by its place."""

    def score(first: int, last: int) -> float:
        phrases = set[str]().union(*(held.get(place, ()) for place in range(first, last + 1)))
        # Words that stand closer together count for a little more.
        return math.fsum(weights[phrase] for phrase in phrases) * (1 - 0.1 * (last - first))

    runs = [(first, last) for first in sorted(held) for last in range(first, first + _MOST_PIECES) if last in held]
    first, last = max(runs, key=lambda run: score(*run), default=(0, 0))
    # What follows a match often answers it, and what precedes it says what it is about.
    start, end = first - 1 if first == last else first, max(last, first + 1)
    return Excerpt(pieces[max(start, 0)][0], pieces[min(end, len(pieces) - 1)][1], score(first, last))


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Where each piece starts and ends. There is at least one."""
    start = 0
    while len(text) - start > _LONGEST_PIECE or _SENTENCE_END.search(text, start + _SHORTEST_PIECE, len(text) - 1):
        if sentence_end := _SENTENCE_END.search(text, start + _SHORTEST_PIECE, start + _LONGEST_PIECE):
            end = sentence_end.end()
        else:
            gap = text.rfind(" ", start + _SHORTEST_PIECE, start + _LONGEST_PIECE)
            end = gap + 1 if gap > 0 else start + _LONGEST_PIECE
        yield start, end
        start = end
    yield start, len(text)
