"""Look for many values at once. The time it takes grows with the text, not with the number of values."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

from .encodings import decodings
from .forms import Form, Match, exact_forms
from .letters import Letters
from .names import reads_as_name
from .quantities import dates_in, numbers_in

_T = TypeVar("_T")
_ENDING = 4
# Words that this many records share are a signature or a stock phrase, not one record's secret.
_BOILERPLATE = 4
_SMALL_NUMBERS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]


class Hit(NamedTuple, Generic[_T]):
    """`owners` are all who have this value: two customers can share a surname."""

    owners: list[_T]
    start: int
    end: int
    match: Match

    @property
    def whole(self) -> bool:
        """More than a name on its own, which several people can have."""
        return self.match is not Match.NAME


class Index(Generic[_T]):
    def __init__(self, *, eager: bool = False) -> None:
        """If `eager`, a capital letter is enough to make a name of an ordinary word."""
        self._eager = eager
        self._owners: dict[Match, dict[str | Decimal | date, list[_T]]] = {match: {} for match in Match}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        self._kinds: set[type] = set()

    def add(self, form: Form, owner: _T) -> None:
        key, match = form
        owners = self._owners[match].setdefault(key, [])
        if not owners or owners[-1] is not owner:
            owners.append(owner)
        if isinstance(key, str):
            self._lengths[key[-_ENDING:]].add(len(key))
        self._kinds.add(type(key))

    def discard(self, form: Form) -> None:
        self._owners[form.match].pop(form.key, None)

    def find(self, text: str) -> list[Hit[_T]]:
        hits = list(self._plain(text))
        if self._kinds:
            seen = {id(hit.owners) for hit in hits}
            for hidden, start, end in decodings(text):
                found = list(self._plain(hidden))
                # What stands in the stretch undisguised has been found already, and more exactly.
                bare = {id(hit.owners) for hit in self._plain(text[start:end])} & seen if found else set()
                hits += [hit._replace(start=start, end=end) for hit in found if id(hit.owners) not in bare]
        return hits

    def _plain(self, text: str) -> Iterator[Hit[_T]]:
        letters = Letters(text)
        yield from self._in_letters(letters)
        whole = self._owners[Match.TOKENS]
        for kind, read in ((Decimal, numbers_in), (date, dates_in)):
            if kind in self._kinds:
                for value, start, end in read(letters.folded):
                    if owners := whole.get(value):
                        yield Hit(owners, *letters.span(start, end), Match.TOKENS)

    def _in_letters(self, letters: Letters) -> Iterator[Hit[_T]]:
        squashed, starts, endings = letters.squashed, letters.starts, self._lengths
        previous = 0
        for end, place in letters.ends.items():
            lengths = endings.get(squashed[max(end - _ENDING, 0) : end], ())
            # A key shorter than an ending is filed under the whole of itself.
            short = [
                size for size in range(1, _ENDING) if end - size in starts and squashed[end - size : end] in endings
            ]
            for length in (*lengths, *short) if short else lengths:
                start = end - length
                aligned = start in starts
                if start < 0 or not (aligned or squashed[start].isdigit()):
                    continue
                key = squashed[start:end]
                for match, table in self._owners.items():
                    if (owners := table.get(key)) and (aligned or match is Match.TAIL):
                        first = start
                        while first not in starts:
                            first -= 1
                        span = letters.span(starts[first], place)
                        if match is Match.NAME and not (
                            start == previous and reads_as_name(key, letters.text, *span, eager=self._eager)
                        ):
                            continue
                        if match is not Match.PASSAGE or len(owners) < _BOILERPLATE:
                            yield Hit(owners, *span, match)
            previous = end


def states(text: str, fact: object) -> bool:
    """Whether the text holds the whole of a fact, in any spelling."""
    index: Index[object] = Index()
    for form in exact_forms(fact):
        index.add(form, fact)
        if isinstance(form.key, Decimal) and form.key in range(len(_SMALL_NUMBERS)):
            index.add(Form(_SMALL_NUMBERS[int(form.key)]), fact)
    return bool(index.find(text))
