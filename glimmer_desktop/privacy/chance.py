"""Tell a value from the same letters and digits standing there by chance, from the text around them."""

import re

from ..regexes import lazy
from .forms import Match
from .letters import fold, tokens
from .quantities import CURRENCY
from .spellings import MONTHS
from .words import is_common

_REACH = 24
_MAILBOX_GOES_ON = lazy(r"[^\W_][._]\Z")
_DOMAIN_GOES_ON = lazy(r"\.[a-z]{2}\b|-[a-z]+\.[a-z]")
_DECIMAL = lazy(r"[\d,]+\.\d\d?")
_CODE_GOES_ON = lazy(r"[.:-]\d")
_PART_OF_AN_ID = lazy(r"(?:[A-Za-z]-|\d[.,:-])\Z")
_NUMBERED = lazy(
    r"(?:#|\b(ticket|case|issue|order|invoice|error|http|port|version|build|release|row|page|step|line|room)s?"
    r"(?: no\.?| number)?[ :#-]{1,3})\Z"
)
_COUNTED = lazy(
    r" (?:(?:open|new|more|closed|other|affected|active) )?"
    r"(ticket|record|row|result|customer|user|account|request|message|booking|people|character|item|seat|time)s?\b"
)
_MEASURED = lazy(r" ?(?:%|(?:per ?cent|ms|[kmg]b|(?:second|sec|minute|min|hour|day|week|month|year)s?)\b)")
_YEAR_FOLLOWS = lazy(rf"\b(?:in|since|until|during|q[1-4]|{'|'.join(MONTHS)}),? \Z")
_PRICE_FOLLOWS = lazy(rf"{CURRENCY} ?\Z")
_CURRENCY_FOLLOWS = lazy(rf" ?(?:{CURRENCY}|pounds|dollars|euros)")
_OPENS_A_SENTENCE = lazy(r"(?:\A|[.!?:\n] ?)\Z")


def before(text: str, start: int) -> str:
    """The few characters before a place. More would make many hits in a long text slow to judge."""
    return text[max(start - _REACH, 0) : start]


def after(text: str, end: int) -> str:
    return text[end : end + _REACH]


def is_spaced_out(words: list[str]) -> bool:
    return all(len(word) == 1 for word in words)


def is_chance(key: str, match: Match, text: str, start: int, end: int) -> bool:
    """Whether a match is only part of a longer address, code or number, or is made up of other words."""
    if match is Match.EMAIL:
        return bool(_MAILBOX_GOES_ON.search(before(text, start)) or _DOMAIN_GOES_ON.match(after(text, end)))
    if match is Match.CODE:
        words = tokens(text[start:end])
        is_broken = sum(map(str.isdigit, words)) > 1 and not is_spaced_out([w for w in words if w.isdigit()])
        is_part = key[0].isdigit() and _PART_OF_AN_ID.search(before(text, start))
        return bool(is_broken or is_part or (key[-1].isdigit() and _CODE_GOES_ON.match(text, end)))
    if match is Match.WORD and end - start > len(key):  # "not able" is not "notable".
        words = tokens(text[start:end])
        is_phrase = " " in text[start:end] and not is_spaced_out(words)
        return is_phrase and (len(key) < 6 or is_common(words[0]) or is_common(words[-1]))
    return match is Match.TOKENS and key.isdigit() and bool(_DECIMAL.fullmatch(text, start, end))


def is_other_number(text: str, start: int, end: int, field: str, *, money: bool) -> bool:
    """Whether a number that equals a private one is plainly something else: an id, a count, a duration, a year."""
    left, written, right = fold(before(text, start)), text[start:end], fold(after(text, end))
    if _PRICE_FOLLOWS.search(left) or _CURRENCY_FOLLOWS.match(right):
        return False
    named = _COUNTED.match(right) or (written.isdigit() and _NUMBERED.search(left))
    if named and (money or (named[1] or "") not in field.lower()):
        return True
    is_year = re.fullmatch(r"(?:19|20)\d\d", written) and _YEAR_FOLLOWS.search(left)
    is_small = written.isalpha() or (written.isdigit() and len(written) < 3)
    return money and bool(is_year or is_small or _MEASURED.match(right))


def literal_span(value: str, text: str, start: int, end: int) -> tuple[int, int] | None:
    """Where the value stands exactly as written, with the signs around its letters, as in O+."""
    start -= next((place for place, character in enumerate(value) if character.isalnum()), 0)
    end = start + len(value)
    if start < 0 or not text.startswith(value, start) or re.match(r"['’-]?\w|[:.,]\d", after(text, end)):
        return None
    if re.search(r"(?:\w['’-]?|\d[:.,])\Z", before(text, start)):
        return None
    # The grade A, and "A ticket was closed".
    is_word = value in ("a", "I") or (value == "A" and _OPENS_A_SENTENCE.search(before(text, start)))
    return None if is_word and re.match(r" \w", after(text, end)) else (start, end)
