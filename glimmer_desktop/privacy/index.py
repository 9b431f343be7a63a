"""Look for many values at once. The time it takes grows with the text, not with the number of values."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

from ..regexes import lazy
from .chance import before, is_chance
from .encodings import decodings, unescaped
from .forms import Form, Key, Match, exact_forms, looks_like_a_name, name_words
from .letters import Letters, fold, squash
from .quantities import dates_in, numbers_in, times_in

_T = TypeVar("_T")
# Keys are filed under their last characters, so that a place in the text costs one look-up.
_ENDING = 4
# A longer key is known by its end. This bounds the work at each place.
_LONGEST_KEY = 96
# Half of a longer text is found as a passage, with no need of the other half.
_LONGEST_SORTED = 48
_DIALLED = lazy(r"(?:\(?(?:\+|\b00) ?\d{1,3}\)?[ .-]{0,2}|\b1[ .-])?(?:\(0\) ?|\(?0 ?|\()?\Z")
_PREFIX = lazy(r"0|(?:00|011)?[1-9]\d{0,2}0?")
_LONGEST_PREFIX = 7
_QUANTITIES: dict[type, Callable[[str], Iterator[tuple[Key, int, int]]]] = {
    Decimal: numbers_in,
    date: dates_in,
    time: times_in,
}


class Hit(NamedTuple, Generic[_T]):
    """A place where a text has a key. `owners` are all who have that key: two customers can share a surname."""

    owners: list[_T]
    start: int
    end: int
    match: Match
    key: Key = ""

    @property
    def whole(self) -> bool:
        """Whether it is more than a single word of a name, which several people can share."""
        return self.match is not Match.NAME


# Picks the hits that count. It is given each decoding of a text in turn, so it sees decoded words in their context.
Sieve = Callable[[str, list[Hit[_T]]], Iterable[Hit[_T]]]


class Index(Generic[_T]):
    """The forms of many values, each with its owners, to be found in any text."""

    def __init__(self) -> None:
        self._tables: dict[Match, dict[Key, list[_T]]] = {}
        self._lengths: dict[str, tuple[int, ...]] = {}
        self._short_keys: set[str] = set()
        self._kinds: set[type] = set()
        self._keys: list[str] = []
        self._unsorted: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._tables)

    def add(self, forms: Iterable[Form], owner: _T) -> None:
        # Most keys have one owner. They share this list, which is therefore never added to.
        alone = [owner]
        for key, match in forms:
            if isinstance(key, str):
                key = key[-_LONGEST_KEY:]
            table = self._tables.get(match) or self._tables.setdefault(match, {})
            if (owners := table.get(key)) is None:
                table[key] = alone
                self._file(key, match)
            elif owners[-1] is owner:
                continue
            elif len(owners) == 1:
                table[key] = [*owners, owner]
            else:
                owners.append(owner)

    def _file(self, key: Key, match: Match) -> None:
        self._kinds.add(type(key))
        if not isinstance(key, str):
            return
        if len(key) < _ENDING:
            self._short_keys.add(key)
        elif len(key) not in (lengths := self._lengths.get(ending := key[-_ENDING:], ())):
            self._lengths[ending] = (*lengths, len(key))
        if match is Match.EMAIL or (match is not Match.PASSAGE and len(key) <= _LONGEST_SORTED):
            self._unsorted.append(key)

    def starting_with(self, prefix: str) -> range:
        """The places of the keys that start so, for `keys_at`. Passages and long texts are left out."""
        if self._unsorted:
            self._keys, self._unsorted = sorted(self._keys + self._unsorted), []
        first = bisect_left(self._keys, prefix)
        if first == len(self._keys) or not self._keys[first].startswith(prefix):
            return range(0)
        return range(first, bisect_left(self._keys, prefix + "\U0010ffff", first))

    def keys_at(self, places: range) -> list[str]:
        return self._keys[places.start : places.stop]

    def owners_of(self, key: Key) -> list[tuple[Match, list[_T]]]:
        return [(match, table[key]) for match, table in self._tables.items() if key in table]

    def find(self, text: str, sieve: Sieve[_T] = lambda text, hits: hits) -> list[Hit[_T]]:
        """The hits in a text and in whatever it encodes, as far as the sieve keeps them."""
        if not self._tables:
            return []
        found: dict[tuple[Match, Key, int, int], Hit[_T]] = {}
        for decoded, place in decodings(text):
            if hits := self.as_written(Letters(decoded)):
                for owners, start, end, match, key in sieve(decoded, hits):
                    span = place(start, end)
                    found.setdefault((match, key, *span), Hit(owners, *span, match, key))
        return list(found.values())

    def as_written(self, letters: Letters) -> list[Hit[_T]]:
        """The hits in a text without decoding it."""
        hits = list(self._in_letters(letters)) if str in self._kinds else []
        for kind, read in _QUANTITIES.items():
            if kind not in self._kinds:
                continue
            for value, start, end in read(letters.folded):
                if owners := self._tables[Match.TOKENS].get(value):
                    hits.append(Hit(owners, *letters.span(start, end), Match.TOKENS, value))
        return hits

    def anywhere_in(self, squashed: str) -> Iterator[str]:
        """The keys that stand in a squashed text, even in the middle of a word."""
        lengths, tables = self._lengths, list(self._tables.values())
        for end in [end for end in range(_ENDING, len(squashed) + 1) if squashed[end - _ENDING : end] in lengths]:
            for length in lengths[squashed[end - _ENDING : end]]:
                key = squashed[max(end - length, 0) : end]
                if any(key in table for table in tables):
                    yield key

    def _in_letters(self, letters: Letters) -> Iterator[Hit[_T]]:
        squashed, starts = letters.squashed, letters.starts
        phones = self._tables.get(Match.PHONE, {})
        bounds: list[int] = []
        for end in letters.ends:
            lengths = self._lengths.get(squashed[end - _ENDING : end], ())
            if self._short_keys:
                short = (size for size in range(1, _ENDING) if squashed[end - size : end] in self._short_keys)
                lengths = (*lengths, *short)
            for length in lengths:
                if (start := end - length) < 0:
                    continue
                if start in starts:
                    yield from self._hits(letters, squashed[start:end], start, end)
                elif length == _LONGEST_KEY or squashed[start:end] in phones:
                    bounds = bounds or list(starts)
                    first = bounds[bisect_left(bounds, start) - 1]
                    if length == _LONGEST_KEY or _is_prefix(letters, first, start, length):
                        yield from self._hits(letters, squashed[start:end], first, end)

    def _hits(self, letters: Letters, key: str, first: int, last: int) -> Iterator[Hit[_T]]:
        for match, owners in self.owners_of(key):
            start, end = letters.span(letters.starts[first], letters.ends[last])
            if match is Match.PHONE:
                start -= dialled_before(letters.text, start)
            if not is_chance(key, match, letters.text, start, end):
                yield Hit(owners, start, end, match, key)


def _is_prefix(letters: Letters, first: int, start: int, length: int) -> bool:
    """Whether the digits that run into a phone number are its trunk zero or country code."""
    if start - first > _LONGEST_PREFIX or not _PREFIX.fullmatch(prefix := letters.squashed[first:start]):
        return False
    return length >= 9 or prefix[0] == "0" or letters.folded.endswith("+", 0, letters.starts[first])


def dialled_before(text: str, start: int) -> int:
    """How many characters before a national number belong to it, such as "+44 (0)"."""
    left = before(text, start)
    dialled = _DIALLED.search(left)
    return len(dialled[0]) if dialled and dialled[0] else int(left.endswith("+"))


def mentions(text: str, fact: object) -> bool:
    """Whether the text holds the whole of a fact, in any spelling."""
    return first_mention(text, fact) is not None


def first_mention(text: str, fact: object) -> int | None:
    """About where the text first holds the whole of a fact, in any spelling; None if it does not."""
    forms, written = exact_forms(fact), unescaped(str(fact)).strip()
    if not forms:  # It has no letter or digit.
        return unescaped(text).index(written) if written and written in unescaped(text) else None
    key, match = forms[0]
    if isinstance(key, str):
        if len(key) > _LONGEST_KEY:
            return 0 if any(key in squash(decoded.text) for decoded in decodings(text)) else None
        if len(key) < 3 and key.isalpha() and key.isascii():  # A+ is not A-, and neither is "a".
            found = re.search(rf"(?<![\w'’]){re.escape(written)}(?![\w+-])", unescaped(text))
            return found.start() if found else None
        if looks_like_a_name(written):
            *given, surname = name_words(written)
            forms.append(Form("".join([surname, *given])))
        elif key.isalpha() and written[-4:].isalpha() and written.split()[-1].islower():
            forms.append(Form(f"{key}s", match))
    moments = [Form(moment) for moment, _, _ in times_in(fold(written))] if isinstance(key, date) else []
    if ":" in written and moments and _first_place(text, moments[:1]) is None:
        return None
    return _first_place(text, forms)


def _first_place(text: str, forms: list[Form]) -> int | None:
    index: Index[None] = Index()
    index.add(forms, None)
    return min((hit.start for hit in index.find(text)), default=None)
