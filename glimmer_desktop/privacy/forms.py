"""The forms in which a value can be recognised."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from .letters import fold, tokens
from .quantities import dates_in, numbers_in

_PHONE = re.compile(r"\+?[(\d][\d ()./-]{5,}\d")
_AMOUNT = re.compile(r"[-+]?[$€£¥]? ?[\d ',._]+ ?(?:[$€£]|usd|eur|gbp)?")
_NAME_FIELD = re.compile(r"name|customer|patient|client|employee|requester|contact|person|author|owner", re.IGNORECASE)
_NOT_A_PERSON = re.compile(
    r"company|org|business|product|file|plan|e-?mail|phone|address|note|diagnos|condition|medic|reason|(?<![a-z])id\b",
    re.IGNORECASE,
)
_NOT_A_SURNAME = {"jr", "sr", "ii", "iii", "phd", "md", "ltd", "inc", "llc", "gmbh"}
PHONE_DIGITS = 9
PASSAGE_WORDS = 6


class Match(Enum):
    TOKENS = auto()  # any run of whole tokens
    TAIL = auto()  # the end of a number, whatever prefix it is dialled with
    NAME = auto()  # one word, where it reads as a name
    PASSAGE = auto()  # a few words of a longer text


class Form(NamedTuple):
    key: str | Decimal | date
    match: Match = Match.TOKENS


def exact_forms(value: object) -> list[Form]:
    """The whole value, in any spelling."""
    if isinstance(value, int | float):
        number = Decimal(repr(abs(value)))
        return [Form(number), *([Form(str(number))] if isinstance(value, int) and number >= 10**6 else [])]
    text = fold(str(value)).strip()
    if len(text) <= 32 and not text.isalpha() and "@" not in text:
        if days := [day for day, start, end in dates_in(text) if start == 0 and re.fullmatch(r"([t ].*)?", text[end:])]:
            return [*map(Form, days), *([Form(text)] if text.isdigit() else [])]
        whole = "".join(tokens(text))
        if _AMOUNT.fullmatch(text) and text[0] not in "+0" and (len(whole) < 7 or re.search(r"[$€£¥,]|\.\d\d?$", text)):
            return [Form(number) for number, _, _ in numbers_in(text)]
        if _PHONE.fullmatch(text) and 7 <= len(whole) <= 13:
            return _phone_forms(text, whole)
    return [Form("".join(tokens(text)))]


def telling_forms(value: object, field: str, *, eager: bool = False) -> Iterator[Form]:
    """Whatever would give a private value away; if `eager`, a given name too."""
    words = tokens(value) if isinstance(value, str) else []
    person = 0 < len(words) <= 6 and not re.search(r"[\d@]", str(value))
    person = person and (is_name_field(field) or (looks_like_a_name(str(value)) and not _NOT_A_PERSON.search(field)))
    if person and (eager or len(words) == 1):
        yield from (form for word in words for form in _name_alone(word))
    if person and len(words) == 1:
        return
    yield from filter(_beyond_chance, exact_forms(value))
    if person:
        surname, comma, given = str(value).partition(",")
        words = [word for word in tokens(f"{given} {surname}" if comma else surname) if word not in _NOT_A_SURNAME]
        if len(words) > 1:
            for order in (words, [words[-1], *words[:-1]], [words[0], words[-1]]):
                yield Form("".join(order))
            yield from _name_alone(words[-1])
    elif len(words) > PASSAGE_WORDS + 1 and "@" not in str(value).split()[0]:
        # With this stride, any eight words in a row hold one of them.
        for start in (*range(0, len(words) - PASSAGE_WORDS, 3), len(words) - PASSAGE_WORDS):
            yield Form("".join(words[start : start + PASSAGE_WORDS]), Match.PASSAGE)
    if "address" in field.lower() and len(street := tokens(str(value).partition(",")[0])) in range(3, len(words)):
        yield Form("".join(street))


def is_name_field(field: str) -> bool:
    return bool(_NAME_FIELD.search(field)) and not _NOT_A_PERSON.search(field)


def looks_like_a_name(text: str) -> bool:
    words = text.replace(",", " ").split()
    written = all(re.fullmatch(r"[^\W\d_][\w'’.-]*", word) and not re.search(r"\d", word) for word in words)
    return 2 <= len(words) <= 4 and written and words[0][0].isupper() and words[-1][0].isupper()


def _beyond_chance(form: Form) -> bool:
    if isinstance(form.key, Decimal):
        return form.key >= 10 and len(form.key.as_tuple().digits) >= 3
    return isinstance(form.key, date) or len(form.key) >= (3 if form.key.isascii() else 2)


def _name_alone(word: str) -> list[Form]:
    return [Form(word, Match.NAME)] if len(word) >= 3 else []


def _phone_forms(text: str, digits: str) -> list[Form]:
    country = re.match(r"(?:\+|00)\d{1,3}[ .(-]", text)
    national = "".join(tokens(text[country.end() :])) if country else digits
    significant = national.lstrip("0")
    if len(significant) >= PHONE_DIGITS:
        return [Form(significant[-PHONE_DIGITS:], Match.TAIL)]
    return [Form(key) for key in dict.fromkeys((digits, national, f"0{significant}")) if len(key) >= 7]
