"""The places where a text repeats something that the conversation has read."""

from collections.abc import Iterator
from datetime import date
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from ..regexes import lazy
from .cells import ReadCell
from .letters import Letters, fold
from .patterns import EMAIL, sensitive_in
from .phones import digits_of
from .quantities import NO_YEAR, dates_in, numbers_in
from .terms import HONORIFIC, codes_in, has_no_spaces, is_grammar, long_numbers_in, placed_words, words_in
from .vocabulary import Vocabulary
from .words import is_common, is_everyday

# This many words in a row are a quotation. In a script without spaces, a word here is one character further on.
_PASSAGE = 5
_UNSPACED_PASSAGE = 8
_MOST_TRIED = 40
_DIGITS = lazy(r"\d++")
_SPACED_OUT = lazy(r"(?<!\w)(?:[^\W\d_][ .*_-]){2,}+[^\W\d_]?(?!\w)")
_MYRIADS = lazy(r"(\d{1,6}(?:\.\d{1,2})?) ?(万|萬|" + fold("만") + ")")
_THOUSANDS = lazy(fold(r" ?(?:grand|mil|mille|tausend|tsd|тыс|ألف)"))
# A sum for a month or a week may have been read for a year, and one for a year for a month. Each from this size on.
_PERIODS = {12: 200, 52: 200, 1 / 12: 10_000}
_SMALLEST_ROUNDED = 100


class Likeness(Enum):
    """How a stretch of a text is like what was read."""

    WORD = auto()
    VARIANT = auto()  # the word with another ending or spelling
    PASSAGE = auto()
    CODE = auto()
    ADDRESS = auto()  # an e-mail address
    DIGITS = auto()  # a long number, however it is grouped
    PIECE = auto()  # the start or the end of a long number
    NUMBER = auto()
    ROUNDED = auto()  # a number rounded, or taken for another period
    DAY = auto()
    ANNIVERSARY = auto()  # a day without its year


WORDS = (Likeness.WORD, Likeness.VARIANT)
AMOUNTS = (Likeness.NUMBER, Likeness.ROUNDED)


class Echo(NamedTuple):
    """A stretch of a text, and the cells that hold its like. `term` is the folded word or number that they hold."""

    start: int
    end: int
    likeness: Likeness
    term: str
    cells: list[ReadCell]


def echoes_in(text: str, vocabulary: Vocabulary) -> list[Echo]:
    """Every echo in a text, in order. They may overlap."""
    letters = Letters(text)
    folded = letters.folded
    words = placed_words(folded)
    found = [*_words(words, vocabulary), *_spaced_out(folded, vocabulary), *_passages(words, vocabulary)]
    found += _surnames(folded, vocabulary)
    found += _addresses(folded, vocabulary)
    found += _quantities(folded, vocabulary)
    placed = [
        Echo(*letters.span(start, end), likeness, term, cells) for start, end, likeness, term, cells in found if cells
    ]
    return sorted(placed, key=lambda echo: (echo.start, -echo.end))


def _is_telling(word: str) -> bool:
    if has_no_spaces(word):
        return not is_grammar(word) or len(word) > 2
    return len(word) > 1


def _words(words: list[tuple[str, int, int]], vocabulary: Vocabulary) -> Iterator[Echo]:
    variants: dict[str, list[str]] = {}
    for word, start, end in words:
        if not _is_telling(word):
            continue
        if cells := vocabulary.with_word(word):
            yield Echo(start, end, Likeness.WORD, word, cells)
        elif not has_no_spaces(word) and not is_common(word):
            if word not in variants:
                variants[word] = [read for read in vocabulary.variants_of(word) if not is_common(read)]
            yield from (Echo(start, end, Likeness.VARIANT, read, vocabulary.with_word(read)) for read in variants[word])


def _spaced_out(folded: str, vocabulary: Vocabulary) -> Iterator[Echo]:
    for found in _SPACED_OUT.finditer(folded):
        word = "".join(filter(str.isalpha, found[0]))
        # The last letter may be a word of its own, as in "H I V a year ago".
        for spelt in (word, word[1:], word[:-1]):
            if len(spelt) > 2 and not is_everyday(spelt):
                yield Echo(*found.span(), Likeness.WORD, spelt, vocabulary.with_word(spelt))


def _surnames(folded: str, vocabulary: Vocabulary) -> Iterator[Echo]:
    """A surname of one character, which shows as one only by the honorific after it."""
    for honorific in HONORIFIC.finditer(folded, 1):
        start = honorific.start() - 1
        if not has_no_spaces(folded[start]):
            continue
        for word in vocabulary.starting_with(folded[start]):
            cells = [cell for cell in vocabulary.with_word(word) if fold(cell.text).startswith(word)]
            yield Echo(start, start + 1, Likeness.VARIANT, word, cells)


def _passages(words: list[tuple[str, int, int]], vocabulary: Vocabulary) -> Iterator[Echo]:
    """Several words in a row that a cell has in that order."""
    terms = [word for word, _, _ in words]
    joined: dict[str, str] = {}
    windows = []
    for first, term in enumerate(terms):
        size = _UNSPACED_PASSAGE if has_no_spaces(term) else _PASSAGE
        window = terms[first : first + size]
        rarest = vocabulary.with_rarest(window)[:_MOST_TRIED]
        for cell in rarest:
            if cell.text not in joined:
                joined[cell.text] = f" {' '.join(vocabulary.words_of(cell))} "
        sought = f" {' '.join(window)} "
        holders = [cell for cell in rarest if len(window) == size and sought in joined[cell.text]]
        windows.append((holders, first, first + size))
    for holders, run in groupby(windows, key=lambda window: window[0]):
        if holders:
            places = list(run)
            first, last = places[0][1], places[-1][2]
            yield Echo(words[first][1], words[last - 1][2], Likeness.PASSAGE, " ".join(terms[first:last]), holders)


def _addresses(folded: str, vocabulary: Vocabulary) -> Iterator[Echo]:
    """Each e-mail address that was read, whole or else as its mailbox alone."""
    end = 0
    for kind, address in sensitive_in(folded if "@" in folded else ""):
        if kind != EMAIL or (start := folded.find(address, end)) < 0:
            continue
        end, mailbox = start + len(address), address.partition("@")[0]
        cells = vocabulary.with_address(address) or [
            cell for cell in vocabulary.with_rarest(words_in(mailbox)) if fold(cell.text).strip("@") == mailbox
        ]
        yield Echo(start, end, Likeness.ADDRESS, address, cells)


def _quantities(folded: str, vocabulary: Vocabulary) -> Iterator[Echo]:
    dated: set[int] = set()
    days: dict[tuple[int, int], list[date]] = {}
    for day, start, end in dates_in(folded):
        days.setdefault((start, end), []).append(day)
        dated.update(range(start, end))
    for (start, end), meant in days.items():
        for day in [day for day in meant if day.year != NO_YEAR] or meant:
            likeness = Likeness.ANNIVERSARY if day.year == NO_YEAR else Likeness.DAY
            yield Echo(start, end, likeness, day.isoformat(), vocabulary.with_day(day))
    for code, start, end in codes_in(folded):
        yield Echo(start, end, Likeness.CODE, code, vocabulary.with_code(code))
    yield from _long_numbers(folded, vocabulary)
    for found in _DIGITS.finditer(folded):
        if found.start() not in dated and len(found[0]) > 3:
            yield Echo(*found.span(), Likeness.PIECE, found[0], vocabulary.with_piece(found[0]))
    for number, start, end in _numbers(folded):
        if start not in dated:
            yield from _amounts(number, start, end, vocabulary)


def _long_numbers(folded: str, vocabulary: Vocabulary) -> Iterator[Echo]:
    """A count or another number may stand before or after one, so each run of its groups is tried."""
    for found in long_numbers_in(folded):
        groups = list(_DIGITS.finditer(folded, *found.span()))
        for place, first in enumerate(groups):
            for last in groups[place : place + 20]:
                digits = digits_of(folded[first.start() : last.end()])
                if len(digits) >= 6:
                    yield Echo(first.start(), last.end(), Likeness.DIGITS, digits, vocabulary.with_digits(digits))


def _numbers(folded: str) -> Iterator[tuple[float, int, int]]:
    for number, start, end in numbers_in(folded):
        yield float(number), start, end
        if thousands := _THOUSANDS.match(folded, end):
            yield float(number) * 1000, start, thousands.end()
    for found in _MYRIADS.finditer(folded):
        yield float(found[1]) * 10_000, *found.span()


def _amounts(number: float, start: int, end: int, vocabulary: Vocabulary) -> Iterator[Echo]:
    term = f"{number:.2f}".rstrip("0").rstrip(".")
    if cells := vocabulary.between(number, number):
        yield Echo(start, end, Likeness.NUMBER, term, cells)
    elif _SMALLEST_ROUNDED <= number < 10**12:
        # 43,000 stands for anything from 42,500, if it was rounded, to 43,999, if it was cut short.
        step = min(10 ** (len(term) - len(term.rstrip("0"))), number / 8) if number % 1 == 0 else 0.01
        low, high = number - step / 2, number + step * 0.999
        cells = vocabulary.between(low, high)
        for period, smallest in _PERIODS.items():
            if number >= smallest:
                cells += vocabulary.between(low * period, high * period)
        yield Echo(start, end, Likeness.ROUNDED, term, cells)
