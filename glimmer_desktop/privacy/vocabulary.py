"""Which cells hold a word, a code, a number or a date. Each table is built when a message first needs it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import islice
from typing import TypeVar

from ..regexes import lazy
from .cells import ReadCell
from .letters import fold
from .phones import digits_of
from .quantities import NO_YEAR, dates_in, numbers_in
from .terms import codes_in, long_numbers_in, words_in

_Key = TypeVar("_Key")
_DIGIT = lazy(r"\d")
_PLAIN_NUMBER = lazy(r"-?\d{1,15}(?:\.\d+)?")
_ISO_DATE = lazy(r"\d{4}-\d\d-\d\d(?:[t ]\d\d:[\d:.+z-]*)?")
# An id, an e-mail address or a phone number, which is not worth searching for amounts and dates.
_NO_QUANTITY = lazy(r"[a-z]{1,2}-\d+|\S+@\S+|\+[\d ]{9,}")
_REACH = 16
_DIGITS_NEARBY = lazy(rf"\d(?:\D{{0,{_REACH}}}+\d)*+")
_MOST_RUN_TOGETHER = 4
_MOST_VARIANTS = 50
_SHORTEST_PIECE = 4
# What follows the country code and the trunk zero is at least this long.
_ENDING = 7
_DIGRAPHS = (("ae", "a"), ("oe", "o"), ("ue", "u"), ("aa", "a"))


class Vocabulary:
    """The terms of all that a conversation has read. Every method takes folded text."""

    def __init__(self, cells: Sequence[ReadCell]) -> None:
        by_text: dict[str, list[ReadCell]] = defaultdict(list)
        for cell in cells:
            by_text[cell.text].append(cell)
        self._texts = [(fold(text), holders) for text, holders in by_text.items()]
        self._words_of = {holders[0].text: words_in(folded) for folded, holders in self._texts}
        self._by_word: dict[str, list[ReadCell]] = defaultdict(list)
        for text, words in self._words_of.items():
            holders = by_text[text]
            for word in set(words):
                self._by_word[word] += holders
            if 1 < len(words) <= _MOST_RUN_TOGETHER:
                self._by_word["".join(words)] += holders

    def words_of(self, cell: ReadCell) -> list[str]:
        return self._words_of[cell.text]

    def with_word(self, word: str) -> list[ReadCell]:
        """The cells that hold a word, or whose few words it runs together."""
        return self._by_word.get(word, [])

    def variants_of(self, word: str) -> list[str]:
        """The words read that differ from this one by an ending, a prefix, or the spelling of an umlaut."""
        plain = _without_digraphs(word)
        variants = [read for read in self.starting_with(plain[:2]) if _without_digraphs(read) == plain]
        # Words in other alphabets than Latin are shorter, and take more endings and prefixes.
        shortest = 4 if word.isascii() else 3
        variants += [read for read in self.starting_with(word[:shortest]) if _share_a_stem(word, read, shortest)]
        tails = (word[cut:] for cut in range(1, min(len(word) - shortest + 1, 20)))
        variants += [tail for tail in tails if tail in self._by_word and (len(tail) > 4 or not word.isascii())]
        return [read for read in dict.fromkeys(variants) if read != word and len(word) >= shortest]

    def starting_with(self, prefix: str) -> list[str]:
        """The first few of the words read that start so."""
        first = bisect_left(self._sorted_words, prefix)
        last = bisect_left(self._sorted_words, prefix + "\U0010ffff", first)
        return self._sorted_words[first : min(last, first + _MOST_VARIANTS)]

    @cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self._by_word)

    def with_rarest(self, words: Iterable[str]) -> list[ReadCell]:
        """The cells that hold the rarest of some words. Any cell that holds them all is among these."""
        return min(map(self.with_word, words), key=len, default=[])

    def with_address(self, address: str) -> list[ReadCell]:
        """The cells that hold an e-mail address, even run into other text as SQL's || leaves it."""
        return [cell for folded, holders in self._with_at_sign if address in folded for cell in holders]

    @cached_property
    def _with_at_sign(self) -> list[tuple[str, list[ReadCell]]]:
        return [(folded, holders) for folded, holders in self._texts if "@" in folded]

    def with_code(self, code: str) -> list[ReadCell]:
        return self._by_code.get(code, [])

    def with_day(self, day: date) -> list[ReadCell]:
        return self._by_day.get(day, [])

    def with_digits(self, digits: str) -> list[ReadCell]:
        """The cells with a long number that ends as this one does, whatever prefix either is dialled with."""
        found = self._by_ending.get(digits[-_ENDING:], [])
        bare = digits.lstrip("0")
        return [cell for read, cell in found if read.endswith(bare[-9:]) or bare.endswith(read.lstrip("0")[-9:])]

    def with_piece(self, digits: str) -> list[ReadCell]:
        """The cells with a long number that starts or ends with these digits."""
        if len(digits) < _SHORTEST_PIECE:
            return []
        found: list[ReadCell] = []
        for pieces, sought in zip(self._numbers_from_each_end, (digits.lstrip("0"), digits[::-1]), strict=True):
            first = bisect_left(pieces, sought, key=lambda piece: piece[0])
            near = pieces[first : first + _MOST_VARIANTS]
            found += [cell for piece, cell in near if len(sought) >= _SHORTEST_PIECE and piece.startswith(sought)]
        return found

    def between(self, low: float, high: float) -> list[ReadCell]:
        """The cells with a number in this range, without regard to its sign."""
        numbers = self._sorted_numbers
        within = islice(numbers[bisect_left(numbers, low) : bisect_right(numbers, high)], _MOST_VARIANTS)
        return [cell for number in within for cell in self._by_number[number]]

    @cached_property
    def _with_digits(self) -> list[tuple[str, list[ReadCell]]]:
        return [(folded, holders) for folded, holders in self._texts if _DIGIT.search(folded)]

    def _table(self, keys_in: Callable[[str], Iterable[_Key]]) -> dict[_Key, list[ReadCell]]:
        table: dict[_Key, list[ReadCell]] = defaultdict(list)
        for folded, holders in self._with_digits:
            for key in set(keys_in(folded)):
                table[key] += holders
        return table

    @cached_property
    def _by_code(self) -> dict[str, list[ReadCell]]:
        return self._table(_codes_in)

    @cached_property
    def _by_day(self) -> dict[date, list[ReadCell]]:
        return self._table(_days_in)

    @cached_property
    def _by_number(self) -> dict[float, list[ReadCell]]:
        return self._table(_numbers_in)

    @cached_property
    def _sorted_numbers(self) -> list[float]:
        return sorted(self._by_number)

    @cached_property
    def _long_numbers(self) -> list[tuple[str, ReadCell]]:
        table = self._table(lambda folded: (digits_of(found[0]) for found in long_numbers_in(folded)))
        return [(digits, cell) for digits, holders in table.items() for cell in holders]

    @cached_property
    def _by_ending(self) -> dict[str, list[tuple[str, ReadCell]]]:
        table = defaultdict(list)
        for digits, cell in self._long_numbers:
            table[digits[-_ENDING:]].append((digits, cell))
        return table

    @cached_property
    def _numbers_from_each_end(self) -> list[list[tuple[str, ReadCell]]]:
        # The last ten digits are what is left of a phone number without its country code.
        forwards = [
            (start.lstrip("0"), cell) for digits, cell in self._long_numbers for start in {digits, digits[-10:]}
        ]
        backwards = [(digits[::-1], cell) for digits, cell in self._long_numbers]
        return [sorted(pieces, key=lambda piece: piece[0]) for pieces in (forwards, backwards)]


def _without_digraphs(word: str) -> str:
    """Mueller as Müller folds."""
    for digraph, letter in _DIGRAPHS:
        word = word.replace(digraph, letter)
    return word


def _share_a_stem(word: str, other: str, shortest: int) -> bool:
    """Whether two words part only near the end of the shorter one, as diabetes and diabetic do."""
    length = min(len(word), len(other))
    ending = length // 3 if length > 6 else int(length > shortest and (length > 5 or shortest < 4))
    is_compound = abs(len(word) - len(other)) > 4
    stem = max(length - ending, shortest + is_compound)
    return length >= stem and word[:stem] == other[:stem]


def _codes_in(folded: str) -> Iterator[str]:
    """Each code, and each two in a row run together, as a postcode may be written."""
    earlier, earlier_end = "", -2
    for code, start, end in codes_in(folded):
        yield code
        if start == earlier_end + 1:
            yield earlier + code
        earlier, earlier_end = code, end


def _around_digits(folded: str) -> str:
    """The parts of a text that can belong to a number or a date. Prose is mostly other words, and slow to search."""
    if len(folded) <= 2 * _REACH:
        return folded
    stretches = _DIGITS_NEARBY.finditer(folded)
    return " ; ".join(folded[max(found.start() - _REACH, 0) : found.end() + _REACH] for found in stretches)


def _numbers_in(folded: str) -> Iterator[float]:
    if _PLAIN_NUMBER.fullmatch(folded):
        yield abs(float(folded))
        if folded[-4:-3] == ".":  # 52.750 is a salary in Germany.
            yield abs(float(folded.replace(".", "")))
    elif not _ISO_DATE.fullmatch(folded) and not _NO_QUANTITY.fullmatch(folded):
        yield from (float(number) for number, _, _ in numbers_in(_around_digits(folded)))


def _days_in(folded: str) -> Iterator[date]:
    if _ISO_DATE.fullmatch(folded):
        with suppress(ValueError):  # There is no such day.
            yield (day := date.fromisoformat(folded[:10]))
            yield day.replace(year=NO_YEAR)
    elif not _NO_QUANTITY.fullmatch(folded) and (len(folded) == 8 or not _PLAIN_NUMBER.fullmatch(folded)):
        yield from (day for day, _, _ in dates_in(_around_digits(folded)))
