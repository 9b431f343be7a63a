"""Find a value that is cut in two, with a half in each of two texts."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, groupby, pairwise, permutations
from typing import NamedTuple, TypeVar

from ..regexes import lazy
from .chance import before
from .forms import Form, Match
from .index import Hit, Index, Sieve, dialled_before
from .letters import Letters
from .phones import without_country
from .words import is_ordinary

_T = TypeVar("_T")
_EDGE = 64
# Among more texts than this, only neighbours are tried end to end.
_MOST_PAIRED = 8
_LONGEST_PIECE = 16
_SHORTEST_HALF = 3
_SHORTEST_SCATTERED = 8
_OPENING = 6
_JOINED_ON = lazy(r"[^\W_][.@_-]\Z")
_GOES_ON = lazy(r"[.@_-][^\W_]")


class _Place(NamedTuple):
    text: int
    start: int
    end: int


def split_hits(
    index: Index[_T], texts: Sequence[str], sieve: Sieve[_T], words_of: Callable[[_T], list[str]]
) -> Iterator[tuple[int, Hit[_T]]]:
    """A hit for each part, with the number of its text. `words_of` gives the tokens of an owner's value."""
    if len(texts) > 1:
        for chain in _chains(texts):
            yield from _end_to_end(index, texts, chain, sieve)
        yield from _scattered(index, [Letters(text) for text in texts], words_of)


def _chains(texts: Sequence[str]) -> Iterator[Sequence[int]]:
    """Each pair in either order, and each run of short pieces, such as the four groups of a card number."""
    numbers = range(len(texts))
    if len(texts) <= _MOST_PAIRED:
        yield from permutations(numbers, 2)
    else:
        yield from (*pairwise(numbers), *pairwise(reversed(numbers)))
    for is_short, run in groupby(numbers, lambda number: len(texts[number]) <= _LONGEST_PIECE):
        if is_short and len(chain := list(run)) > 2:
            yield chain


def _end_to_end(
    index: Index[_T], texts: Sequence[str], chain: Sequence[int], sieve: Sieve[_T]
) -> Iterator[tuple[int, Hit[_T]]]:
    skipped = max(len(texts[chain[0]]) - _EDGE, 0)
    pieces = [texts[chain[0]][skipped:], *(texts[number][:_EDGE] for number in chain[1:])]
    # With no gap two halves make one word or number again. Many pieces need one, to show where a value starts.
    gap = "" if len(chain) == 2 else " "
    joined = gap.join(pieces)
    starts = list(accumulate((len(piece) + len(gap) for piece in pieces[:-1]), initial=0))
    for hit in index.find(joined, sieve):
        first, last = bisect_left(starts, hit.start + 1) - 1, bisect_left(starts, hit.end) - 1
        if first < last and _is_more_than_chance(hit, joined[hit.start : hit.end]):
            for part in range(first, last + 1):
                shift = skipped if part == 0 else 0
                start, end = max(hit.start - starts[part], 0), min(hit.end - starts[part], len(pieces[part]))
                if start < end:
                    yield chain[part], hit._replace(start=start + shift, end=end + shift)


def _is_more_than_chance(hit: Hit[_T], written: str) -> bool:
    if isinstance(hit.key, Decimal):
        return hit.key >= 1000 or hit.key % 1 != 0
    if hit.match is Match.FULL_NAME and written.islower():  # "we will" and "post it"
        return not any(is_ordinary(written[:cut]) and is_ordinary(written[cut:]) for cut in range(3, len(written) - 2))
    if hit.match in (Match.NAME, Match.LONE_NAME):
        return len(written) > 4 and (written.istitle() or written.isupper() or len(written) > 7)
    return len(written) > 3


def _scattered(
    index: Index[_T], texts: list[Letters], words_of: Callable[[_T], list[str]]
) -> Iterator[tuple[int, Hit[_T]]]:
    """The halves that have other text around them. It finds what starts a key, then looks for that key's rest."""
    heads = _places(_heads(index, letters) for letters in texts)
    rests = _rests(index, heads, texts)
    tails = _places(_tails(rests, letters) for letters in texts)
    # One half can be shared by many values, and its places are given once.
    given: set[int] = set()
    for rest, ends in tails.items():
        for head in (head for _, listed in rests.owners_of(rest) for head in listed):
            starts = heads[head]
            if starts[0].text == starts[-1].text == ends[0].text == ends[-1].text:
                continue
            for match, owners in index.owners_of(head + rest):
                if not _is_odd_cut(head, rest, match, words_of(owners[0])):
                    continue
                for places in (starts, ends):
                    for number, start, end in places[:1] if id(places) in given else places:
                        yield number, Hit(owners, start, end, match, head + rest)
                    given.add(id(places))


def _places(halves_by_text: Iterable[Iterable[tuple[str, int, int]]]) -> dict[str, list[_Place]]:
    places: dict[str, list[_Place]] = {}
    for number, halves in enumerate(halves_by_text):
        for half, start, end in halves:
            places.setdefault(half, []).append(_Place(number, start, end))
    return places


def _heads(index: Index[_T], letters: Letters) -> Iterator[tuple[str, int, int]]:
    """Each run of tokens that ends a word and is how some key starts."""
    bounds = [*letters.starts, len(letters.squashed)]
    for place, first in enumerate(bounds[:-1]):
        start = first + _dialling_digits(letters, first, bounds[place + 1])
        for following in range(place + 1, len(bounds)):
            head = letters.squashed[start : (end := bounds[following])]
            if not head or not index.starting_with(head):
                break
            if len(head) >= _SHORTEST_HALF - 1 and not _GOES_ON.match(letters.folded, letters.ends[end]):
                left, right = letters.span(letters.starts[first], letters.ends[end])
                dialled = dialled_before(letters.text, left) if head.isdigit() else 0
                if len(head) + dialled + start - first >= _SHORTEST_HALF:
                    yield head, left - dialled, right


def _rests(index: Index[_T], heads: Iterable[str], texts: list[Letters]) -> Index[str]:
    """What would complete each head. Only what starts as some token in the texts does is worth a search."""
    sizes = range(_SHORTEST_HALF, _OPENING + 1)
    openings = {text.squashed[start : start + size] for text in texts for start in text.starts for size in sizes}
    rests: Index[str] = Index()
    for head in heads:
        shortest = max(_SHORTEST_SCATTERED, len(head) + _SHORTEST_HALF)
        ends = (key[len(head) :] for key in index.keys_at(index.starting_with(head)) if len(key) >= shortest)
        rests.add((Form(rest) for rest in ends if rest[:_OPENING] in openings), head)
    return rests


def _tails(rests: Index[str], letters: Letters) -> Iterator[tuple[str, int, int]]:
    for hit in rests.as_written(letters):
        if not _JOINED_ON.search(before(letters.text, hit.start)):
            yield str(hit.key), hit.start, hit.end


def _dialling_digits(letters: Letters, start: int, end: int) -> int:
    """How many digits of 07700 or +447700 are not in the key of a phone number."""
    token = letters.squashed[start:end]
    if token.isdigit() and letters.folded.endswith("+", 0, letters.starts[start]):
        return len(token) - len(without_country(token))
    return int(token[0] == "0" and token[1:2] != "0")


def _is_odd_cut(head: str, rest: str, match: Match, words: list[str]) -> bool:
    """Whether a value is cut where chance would not cut it. "Hearing" and "aid" can each be there on their own."""
    if match is Match.EMAIL or not (head + rest).isalpha():
        return True
    at_a_word = any(head.endswith(word) for word in words) and any(rest.startswith(word) for word in words)
    return not at_a_word and not (is_ordinary(head) and is_ordinary(rest))
