"""The words and numbers of a message that came from what the conversation has read or been told."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, permutations
from typing import Literal, NamedTuple

from ..wording import plural
from .cells import ReadCell
from .colours import Colours
from .echoes import Echo, Likeness, echoes_in
from .encodings import decodings
from .letters import fold, squash
from .patterns import sensitive_in
from .people import People
from .readers import as_reader
from .reading import Reading, Source
from .recipient import Recipient
from .terms import words_in
from .words import is_common, is_everyday

Colour = Literal["red", "amber"]
# How much of two arguments is joined end to start, and among how many every pair is, not only neighbours.
_SEAM = 48
_MOST_PAIRED = 4


class Mark(NamedTuple):
    """A stretch of one argument that came from `source`. It is red if it looks personal."""

    argument: str
    start: int
    end: int
    colour: Colour
    source: Source


def marks_in(texts: Mapping[str, str], reading: Reading, recipient: str | None = None) -> list[Mark]:
    """The marks in a call's arguments, in their order and not overlapping. `recipient` is a draft's `to`."""
    marker = _Marker(reading, recipient)
    marks = [mark for argument, text in texts.items() for mark in marker.marks(argument, text)]
    marks += _cut_in_two(texts, marker)
    return [
        flat
        for argument, text in texts.items()
        for flat in _flattened((mark for mark in marks if mark.argument == argument), text)
    ]


def cannot_see_into(images: Sequence[str]) -> str:
    """What a person is told of a text that was written after the model saw these images."""
    seen = images[0] if len(images) == 1 else f"{images[0]} and {plural(len(images) - 1, 'other')}"
    return f"The model has seen an image ({seen}). What it takes from an image cannot be marked, so read every word."


class _Marker:
    """Finds the marks of one call."""

    def __init__(self, reading: Reading, recipient: str | None) -> None:
        self._reading, self._people = reading, People(reading)
        self._recipient = Recipient(recipient, reading, self._people)
        self._is_open: dict[tuple[Likeness, str], bool] = {}
        # An address that the model made up could itself carry private words.
        self._addresses = {reader for reader in self._recipient.readers if self._was_given(reader)}
        self._own_words = {word for address in self._addresses for word in words_in(fold(address))}
        if len(self._recipient.readers) > 1:
            self._own_words.clear()

    def _was_given(self, address: str) -> bool:
        """Whether the user or a record gave a reader's address or phone number."""
        vocabulary = self._reading.vocabulary
        if "@" not in address:
            return address.isdigit() and bool(vocabulary.with_digits(address))
        return bool(vocabulary.with_address(fold(address))) or self._recipient.has_records(address)

    def marks(self, argument: str, text: str, across: int | None = None) -> Iterator[Mark]:
        """Marks that may overlap. With `across`, only those of a whole value that runs over that place."""
        for decoded, place in decodings(text):
            echoes = self._not_exempt(decoded, echoes_in(decoded, self._reading.vocabulary))
            if across is not None:
                echoes = [echo for echo in echoes if _is_whole_across(echo, place(echo.start, echo.end), across)]
            colours = Colours(decoded, echoes, self._reading, self._people, self._recipient)
            for echo in echoes:
                if cell := colours.personal_source(echo) or self._personal_typed(echo, decoded):
                    yield Mark(argument, *place(echo.start, echo.end), "red", self._reading.source_of(cell))
                elif cell := self._telling_source(echo):
                    yield Mark(argument, *place(echo.start, echo.end), "amber", self._reading.source_of(cell))

    def _not_exempt(self, text: str, echoes: list[Echo]) -> list[Echo]:
        """The echoes without what the recipient has already, or anything inside such an address or number."""
        kept, exempt_to = [], 0
        exempt = [self._is_exempt(echo, text) for echo in echoes]
        spans = {(echo.start, echo.end) for echo, is_exempt in zip(echoes, exempt, strict=True) if is_exempt}
        for echo in echoes:
            if (echo.start, echo.end) in spans:
                exempt_to = max(exempt_to, echo.end)
            elif echo.end > exempt_to:
                kept.append(echo)
        return kept

    def _is_exempt(self, echo: Echo, text: str) -> bool:
        written = text[echo.start : echo.end]
        if echo.likeness in (Likeness.ADDRESS, Likeness.DIGITS) and as_reader(written) in self._addresses:
            return True
        is_all_of_it = echo.likeness is Likeness.ADDRESS and written == text.strip()
        if is_all_of_it and any(map(self._reading.is_typed, echo.cells)):
            return True
        if echo.likeness is Likeness.WORD and echo.term in self._own_words:
            return True
        if (key := (echo.likeness, echo.term)) not in self._is_open:
            self._is_open[key] = any(map(self._recipient.may_have, echo.cells))
        return self._is_open[key]

    def _personal_typed(self, echo: Echo, text: str) -> ReadCell | None:
        """The line of a user's message that an echo comes from, if the echo is personal data by its shape alone."""
        if echo.likeness not in (Likeness.ADDRESS, Likeness.DIGITS, Likeness.CODE):
            return None
        written = text[echo.start : echo.end]
        for cell in echo.cells:
            if self._reading.is_typed(cell) and any(_end_alike(value, written) for _, value in sensitive_in(cell.text)):
                return cell
        return None

    def _telling_source(self, echo: Echo) -> ReadCell | None:
        """Where a word or number came from, unless any message might hold it."""
        if echo.likeness is Likeness.WORD and is_common(echo.term):
            return None
        if echo.likeness is Likeness.NUMBER and echo.term in ("0", "1"):
            return None
        values = (cell for cell in echo.cells if cell.column.is_given and not cell.column.is_headings)
        typed = (cell for cell in echo.cells if self._reading.is_typed(cell))
        # The words of the system prompt and the names of fields are mostly our own.
        others = [] if all(map(is_everyday, words_in(echo.term))) and not echo.term[0].isdigit() else echo.cells
        return next(chain(values, typed, others), None)


def _is_whole_across(echo: Echo, span: tuple[int, int], seam: int) -> bool:
    """Words that merely meet at a seam make variants and rounded numbers by chance."""
    is_exact = echo.likeness not in (Likeness.VARIANT, Likeness.ROUNDED, Likeness.PIECE) and len(echo.term) > 4
    return is_exact and span[0] < seam < span[1]


def _cut_in_two(texts: Mapping[str, str], marker: _Marker) -> Iterator[Mark]:
    """Red marks for both halves of a value that ends one argument and starts another."""
    pairs = permutations(texts, 2) if len(texts) <= _MOST_PAIRED else pairwise(texts)
    for first, second in pairs:
        skipped = max(len(texts[first]) - _SEAM, 0)
        end, start = texts[first][skipped:], texts[second][:_SEAM]
        last, following = words_in(fold(end))[-1:], words_in(fold(start))[:1]
        are_words = end[-1:].isalpha() and start[:1].isalpha() and all(map(is_everyday, last + following))
        if are_words or not (end[-1:].isalnum() and start[:1].strip()):
            continue
        for mark in marker.marks("", end + start, across=len(end)):
            if mark.colour == "red":
                yield mark._replace(argument=first, start=skipped + mark.start, end=skipped + len(end))
                yield mark._replace(argument=second, start=0, end=mark.end - len(end))


def _end_alike(value: str, written: str) -> bool:
    """Whether two texts are one address or number, whatever prefix either is dialled with."""
    return squash(value)[-7:] == squash(written)[-7:]


def _flattened(marks: Iterable[Mark], text: str) -> list[Mark]:
    """Marks that do not overlap: red covers amber, a longer mark a shorter, and like neighbours become one."""
    covering: list[Mark | None] = [None] * len(text)
    for mark in sorted(marks, key=lambda mark: (mark.colour == "red", mark.end - mark.start)):
        covering[mark.start : mark.end] = [mark] * (mark.end - mark.start)
    flat: list[Mark] = []
    for place, covered in enumerate(covering):
        if covered is None:
            continue
        last = flat[-1] if flat else None
        is_like = last and (last.colour, last.source) == (covered.colour, covered.source)
        if last and is_like and text[last.end : place] in ("", " ", "-", "'"):
            flat[-1] = last._replace(end=place + 1)
        else:
            flat.append(covered._replace(start=place, end=place + 1))
    return flat
