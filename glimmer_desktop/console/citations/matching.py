"""Whether a quotation is in a text. Its layout may differ, and its words, numbers and punctuation may not.

A text is taken as its solid characters, which are letters, digits and signs, and the gaps between them. The solid
characters must be the same but for case, and each gap must say the same.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ...accents import normalized
from ...regexes import lazy
from ...workspace.words import spaced

_DASHES, _QUOTES, _LAYOUT = "-‐‑‒–—―−\xad", "\"'`´‘’‚‛“”„‟«»‹›「」『』", "*_|\\•◦▪●\u200b\ufeff"
_GAP = lazy(rf"[\s.,;:!?…()\[\]/。、，；：！？（）{re.escape(_DASHES + _QUOTES + _LAYOUT)}]+")
_PLAIN = str.maketrans(dict.fromkeys(_DASHES, "-") | dict.fromkeys(_QUOTES, "'") | dict.fromkeys(_LAYOUT, " "))
_BROKEN_LINE = lazy(r"\xad\s*|[-‐][ \t]*\n\s*")
_ELLIPSIS = lazy(r"[\[(]?(?:…|\.(?: ?\.){2,})[\])]?")
_EDITED = lazy(r"\[([^\W\d_])\]| ?\[sic\]")
_NEGATIONS = (
    r"no|not|non|nor|never|none|neither|nothing|nobody|cannot|\w+n['’]t|without|unless|except"
    r"|nicht|kein\w{0,2}|nie|ohne|ne|pas|jamais|aucune?|sans|nunca|ningun[oa]?|não|sem|niet|geen|senza"
)
# `No. 4` is a number.
NEGATION = lazy(rf"(?i)\b(?:{_NEGATIONS})\b(?!\. ?\d)|[不没未非無无]|ない|ません")
_NEGATED_BEFORE = lazy(rf"(?i)(?:\b({_NEGATIONS})|([不没未非無无]))[\s*_\"“'‘]*\Z")
_NEGATED_AFTER = lazy(r"(?i)[\s*_]*(not\b|never\b|nicht\b|pas\b|ない|ません)")
_NUMBER = lazy(r"\d+(?:[.,]\d+)*")
_SIGNED = lazy(rf"(?<![\w)])[{_DASHES}]\Z")
_BEGUN_NUMBER = lazy(r"(?<![\w.)])\.\Z")
# An ellipsis stands for no more than so many characters.
_LONGEST_OMISSION = 600
_MOST_TRIED = 50


class Match(NamedTuple):
    """Where a quotation is in a text, and what it leaves out."""

    start: int
    end: int
    # What each ellipsis stands for.
    omitted: tuple[str, ...] = ()
    # A negation or a number that it leaves out, without which it may say something else.
    dropped: str = ""


def solid(text: str) -> str:
    """A text's letters, digits and signs. Case folding also undoes ligatures."""
    return normalized("NFD", _GAP.sub("", text).casefold())


class Text:
    """A text to look for quotations in."""

    def __init__(self, text: str) -> None:
        self.text, self.solid = text, solid(text)

    @cached_property
    def _places(self) -> list[int]:
        """Where each solid character is in the text."""
        places: list[int] = []
        start = 0
        for end, following in (*(gap.span() for gap in _GAP.finditer(self.text)), (len(self.text), 0)):
            if self.text[start:end].isascii():
                places += range(start, end)
            else:
                places += (place for place in range(start, end) for _ in solid(self.text[place]))
            start = following
        return places

    def spans_of(self, piece: "Text", start: int = 0) -> Iterator[tuple[int, int]]:
        """Each place from `start` on where a piece stands word for word."""
        at, size = -1, len(piece.solid)
        while size and (at := self.solid.find(piece.solid, at + 1)) >= 0:
            if (
                self._places[at] >= start
                and self._is_edge(at)
                and self._is_edge(at + size)
                and self._sign(at) == piece._sign(0)
                and all(self._has_gap_of(piece, at, offset) for offset in range(1, size))
            ):
                yield self._places[at], self._places[at + size - 1] + 1

    def _gap(self, at: int) -> str:
        """What stands before a solid character."""
        return self.text[self._places[at - 1] + 1 if at else 0 : self._places[at]]

    def _sign(self, at: int) -> str:
        """The minus or the decimal point with which an amount begins."""
        if not (self.solid[at].isdigit() or unicodedata.category(self.solid[at]) == "Sc"):
            return ""
        before = self.text[max(self._places[at] - 2, 0) : self._places[at]]
        return "-" if _SIGNED.search(before) else "." if _BEGUN_NUMBER.search(before) else ""

    def _is_edge(self, at: int) -> bool:
        """Whether a quotation may begin or end here: not inside `non-refundable`, `can't`, `1,500` or `1 500`."""
        if at in (0, len(self.solid)):
            return True
        left, right, gap = self.solid[at - 1], self.solid[at], self._gap(at)
        if left.isdigit() and right.isdigit():
            is_thousands = re.match(r"\d{3}(?!\d)", self.text[self._places[at] : self._places[at] + 4])
            return len(gap) > 1 or gap == "\n" or (gap.isspace() and not is_thousands)
        if _is_unspaced(left) or _is_unspaced(right) or not (_is_of_word(left) and _is_of_word(right)):
            return True
        return gap not in ("", "-", "‐", "‑", "'", "’") and not _BROKEN_LINE.fullmatch(gap)

    def _has_gap_of(self, piece: "Text", at: int, offset: int) -> bool:
        own, quoted = self._gap(at + offset), piece._gap(offset)
        if own == quoted:
            return True
        left, right = piece.solid[offset - 1], piece.solid[offset]
        if _BROKEN_LINE.fullmatch(own) and not quoted:
            return not (left.isdigit() or right.isdigit())
        is_signed_alike = left.isdigit() or self._sign(at + offset) == piece._sign(offset)
        return is_signed_alike and _meaning(own, left, right) == _meaning(quoted, left, right)


def _is_of_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _is_unspaced(character: str) -> bool:
    return " " in spaced(character)


def _meaning(gap: str, left: str, right: str) -> str:
    """What a gap between two characters says: its punctuation, or else whether it parts two words."""
    in_number = left.isdigit() and right.isdigit()
    plain = normalized("NFKC", gap.replace("*", " " if in_number else "").translate(_PLAIN))
    if plain == "'":
        return plain
    marks = re.sub("-+", "-", "".join(plain.replace("'", " ").split()))
    if in_number:
        return marks if marks == "-" else re.sub(r"[\s']+", " ", plain)
    if marks or _is_unspaced(left) or _is_unspaced(right) or not (_is_of_word(left) and _is_of_word(right)):
        return marks
    return " " if plain else ""


class Quoted:
    """A quotation, as the pieces between its ellipses."""

    def __init__(self, words: str) -> None:
        pieces = map(Text, _ELLIPSIS.split(_EDITED.sub(r"\1", words)))
        self.pieces = [piece for piece in pieces if piece.solid]

    def may_begin_in(self, page: str, following: str) -> bool:
        """A quick look at the solid characters of a page and the next. One half of a piece is whole on either."""
        first = self.pieces[0].solid
        half = (len(first) + 1) // 2
        return first[:half] in page or first[half:] in following

    def match_in(self, text: Text, start: int = 0, end: int = sys.maxsize) -> Match | None:
        """Its most faithful place that begins between `start` and `end`: one that drops nothing, then the shortest."""
        spans = islice(text.spans_of(self.pieces[0], start), _MOST_TRIED) if self.pieces else ()
        beginnings = (span for span in spans if span[0] < end)
        matches = filter(None, (self._from(text, span) for span in beginnings))
        return min(matches, key=lambda match: (bool(match.dropped), match.end - match.start), default=None)

    def _from(self, text: Text, first: tuple[int, int]) -> Match | None:
        start, end = first
        omitted = []
        for piece in self.pieces[1:]:
            span = next(text.spans_of(piece, end), None)
            if not span or span[0] - end > _LONGEST_OMISSION:
                return None
            omitted.append(text.text[end : span[0]])
            end = span[1]
        dropped = _dropped_within(omitted, self.pieces[1:]) or _dropped_around(text.text, start, end)
        return Match(start, end, tuple(" ".join(words.split()) for words in omitted if solid(words)), dropped)


def _dropped_within(omitted: Sequence[str], following: Sequence[Text]) -> str:
    """A negation behind an ellipsis, or a number there whose place a later number may have taken."""
    for words, piece in zip(omitted, following, strict=True):
        if found := NEGATION.search(words) or (_NUMBER.search(piece.text) and _NUMBER.search(words)):
            return found[0]
    return ""


def is_negated(text: str, start: int) -> bool:
    """Whether a negation stands right before a place, as an answer may put it before its quotation marks."""
    return bool(_NEGATED_BEFORE.search(text, max(start - 24, 0), start))


def _dropped_around(text: str, start: int, end: int) -> str:
    """A negation that the quotation stops just short of, as `pets are allowed` does in `No pets are allowed`."""
    if before := _NEGATED_BEFORE.search(text, max(start - 24, 0), start):
        return before[1] or before[2]
    return after[1] if (after := _NEGATED_AFTER.match(text, end)) else ""
