"""The forms in which a value can be recognised."""

import math
import re
from collections.abc import Iterator
from datetime import date, time
from decimal import Decimal
from enum import IntEnum, auto
from typing import NamedTuple

from ..regexes import lazy
from ..workspace.kinds import COMMA, DMY, MDY, POINT, reading
from .encodings import unescaped
from .fields import NAME_ROLES, FieldRole, holds_money, may_hold_people, role_of
from .letters import fold, is_unspaced, squash, tokens
from .patterns import sensitive_in
from .phones import national_numbers
from .quantities import CURRENCY, NO_YEAR, dates_in, numbers_in, times_in
from .words import is_business, is_common, is_given_name, is_ordinary

# How many words make a passage, and how many of them must be uncommon.
_PASSAGE_WORDS = 6
_FEWEST_UNCOMMON = 2
# With this stride, any eight words in a row hold a passage.
_STRIDE = 3
_SHORTEST_PASSAGE = 12
_MOST_LISTED_WORDS = 12
_LONGEST_QUANTITY = 40
_LONGEST_NAME = 80
_LONGEST_CODE = 9

_EMAIL = lazy(r"[^\s@]+@[^\s@]+")
_AMOUNT = lazy(rf"[-(]?(?:{CURRENCY} ?)?-?(?P<digits>(?!0\d)\d[\d ',._]*?) ?(?:{CURRENCY}|%)?\)?")
_CLOCK = lazy(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?")
_CLOCK_AFTER_DATE = lazy(r"[日\u1100-\u11ff]*|(?:t|,? (?:at )?)\d\d?:\d\d[\d:.+ -]*(?:[ap]m|z|utc|gmt)?")
_IBAN = lazy(r"[a-z]{2}\d\d[a-z\d]{3,22}\d{8}")
_NAME_WORD = lazy(r"[^\W\d_][^\d\s@_:;/=+]*")
_ASIDE = lazy(r"\([^()]*\)|<[^<>]*>")
_PARTS = lazy(r"[,;\n]")
_SENTENCE_END = lazy(r"[.!?]\s|[\n。]")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_TITLES = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir", "herr", "frau", "jr", "sr", "ii", "iii", "phd", "md"}
_PARTICLES = {"van", "von", "der", "den", "de", "del", "la", "le", "da", "di", "dos", "bin", "al", "el", "and"}
_PLACEHOLDERS = {"", "na", "none", "null", "nan", "unknown", "anonymous", "tbc", "tbd", "yes", "no", "true", "false"}


class Match(IntEnum):
    """What a key stands for, which decides where it counts."""

    TOKENS = auto()  # any run of whole tokens, or a number, date or time
    EMAIL = auto()  # not where it is the end of a longer address
    PHONE = auto()  # whatever prefix it is dialled with
    CODE = auto()  # a few letters and digits, such as T-104
    WORD = auto()  # one word, which two others must not make up by chance
    LITERAL = auto()  # so short or so ordinary that it counts only exactly as written
    PASSAGE = auto()  # a few words of a longer text
    FULL_NAME = auto()
    LONE_NAME = auto()  # a name of one word that is all of the value
    NAME = auto()  # one word of a longer name


Key = str | Decimal | date | time


class Form(NamedTuple):
    """One way to recognise a value: the key to look for, and where finding it counts."""

    key: Key
    match: Match = Match.TOKENS


def is_name_field(field: str) -> bool:
    return role_of(field) in NAME_ROLES


def looks_like_a_name(text: str) -> bool:
    words = text.replace(",", " ").split() if len(text) <= _LONGEST_NAME else []
    written = 2 <= len(words) <= 5 and all(map(_NAME_WORD.fullmatch, words))
    return written and all(word[0].isupper() or word.partition("-")[0] in _PARTICLES for word in words)


def name_words(name: str) -> list[str]:
    """The words of a name, folded, without titles, and with the surname last."""
    surname, _, given = _ASIDE.sub(" ", name).partition(",")
    if not squash(given) or squash(given) in _TITLES:
        surname, given = "", surname
    words = [word for part in f"{given} {surname}".replace("・", " ").split() if (word := squash(part))]
    words = [word for word in words if word not in _TITLES] or words
    return words[::-1] if is_unspaced(name) and "・" not in name else words


def exact_forms(value: object, field: str = "") -> list[Form]:
    """The forms of a whole value, which cover its other spellings."""
    if isinstance(value, float) and math.isfinite(value) and not value.is_integer():
        return [Form(Decimal(repr(abs(value))))]
    if isinstance(value, int | float) and abs(value) < math.inf:
        value = abs(int(value))
    text = fold(unescaped(str(value))).strip()
    words = tokens(text)
    whole = "".join(words)
    if "@" in text and _EMAIL.fullmatch(text):
        return [Form(whole, Match.EMAIL)]
    if whole.isalpha():
        return [Form(whole, Match.WORD if len(words) == 1 else Match.TOKENS)]
    if len(text) <= _LONGEST_QUANTITY and (forms := _quantity_forms(text, whole, field)):
        return forms
    # A long run of digits is no accident, however it is grouped.
    runs = [len(word) for word in words if word.isdigit()]
    is_code = len(whole) <= _LONGEST_CODE and len(runs) == 1 and runs[0] < 7
    return [Form(whole, Match.CODE if is_code else Match.TOKENS)] if whole else []


def _quantity_forms(text: str, whole: str, field: str) -> list[Form]:
    is_phone = role_of(field) is FieldRole.PHONE
    if not is_phone and text[:1] != "+" and (days := _days(text)):
        shifted = _as_sql_reads(text) if field and ":" in text else []  # By its zone, perhaps to another day.
        return list(dict.fromkeys([*map(Form, days), *shifted, *([Form(text)] if text.isdigit() else [])]))
    if numbers := national_numbers(text, certain=is_phone):
        return [Form(number, Match.PHONE) for number in numbers]
    if _CLOCK.fullmatch(text):
        return [Form(moment) for moment, _, _ in times_in(text)][-1:]
    if amount := _AMOUNT.fullmatch(text):
        digits = amount["digits"]
        forms = [Form(number) for number, start, end in numbers_in(digits) if end - start == len(digits)]
        # An account number is written in groups of any size.
        is_long = len(whole) >= 7 and digits.replace(" ", "").isdigit()
        return [*forms, Form(whole)] if is_long else forms
    plain = _as_sql_reads(text) if field else []
    return [*plain, Form(whole)] if plain else []


def _as_sql_reads(text: str) -> list[Form]:
    """The plain forms in which a query returns a number or a date, however the file spelt it."""
    plain = [read for kind in (POINT, COMMA, DMY, MDY) if (read := reading(kind, text)) not in (text, None)]
    keys = (date.fromisoformat(read[:10]) if isinstance(read, str) else Decimal(repr(abs(read))) for read in plain)
    return list(map(Form, dict.fromkeys(keys)))


def _days(text: str) -> list[date]:
    days = [day for day, start, end in dates_in(text) if start == 0 and _CLOCK_AFTER_DATE.fullmatch(text, end)]
    dated = [day for day in days if day.year != NO_YEAR]
    # Eight digits that start with 42 are an account, not a day in the year 4287.
    return [day for day in dated if 1900 <= day.year < 2100] if dated else days


def telling_forms(value: object, field: str) -> list[Form]:
    """The forms that would give a private value away, without those that could stand in a text by chance."""
    text = unescaped(str(value)).strip()
    exact = exact_forms(value, field)
    if not exact or exact[0].key in _PLACEHOLDERS:
        return []
    key, match = exact[0]
    if match in (Match.EMAIL, Match.PHONE):
        return exact
    if _is_person(text, field) and (names := list(_name_forms(text))):
        return [*names, *_forms_inside(text)]
    forms = [form for form in exact if _beyond_chance(form, text, field)]
    if not isinstance(key, str):
        return forms
    if not forms or (text.isupper() and len(key) <= 4 and is_ordinary(key)):
        return [Form(key, Match.LITERAL)] if len(key) > 2 and text.isupper() else []
    return [*forms, *_other_forms(text, key, field)]


def _beyond_chance(form: Form, text: str, field: str) -> bool:
    if isinstance(form.key, Decimal):
        return form.key >= 100 or (form.key >= 10 and (form.key % 1 != 0 or is_money(text, field)))
    if isinstance(form.key, str):
        return len(form.key) >= (2 if is_unspaced(form.key) else 3) and not all(map(is_common, tokens(text)))
    return isinstance(form.key, date)


def is_money(value: object, field: str) -> bool:
    return holds_money(field) or bool(re.search(CURRENCY, fold(str(value))))


def _is_person(text: str, field: str) -> bool:
    if len(text) > _LONGEST_NAME or not may_hold_people(field):
        return False
    if not is_name_field(field):
        return looks_like_a_name(text)
    words = _ASIDE.sub(" ", text).replace(",", " ").split()
    return 0 < len(words) <= 6 and all(map(_NAME_WORD.fullmatch, words))


def _name_forms(name: str) -> Iterator[Form]:
    for spelling in dict.fromkeys((name.lower(), name.lower().translate(_UMLAUTS))):
        words = name_words(spelling)
        if len(words) == 1:
            yield from _alone(words[0], Match.LONE_NAME)
            if is_unspaced(spelling):
                yield from _alone(_unspaced_surname(spelling), Match.NAME)
        elif words:
            *given, surname = words
            orders = (words, [surname, *given], [given[0], surname], [surname, given[0]], [given[-1], surname])
            yield from (Form(key, Match.FULL_NAME) for key in dict.fromkeys(map("".join, orders)))
            for word in dict.fromkeys(_surnames(spelling, words)):
                if not is_business(word) and (word == surname or word not in _TITLES | _PARTICLES):
                    yield from _alone(word, Match.NAME)
            if is_business(surname):
                yield from _alone("".join(given), Match.FULL_NAME if len(given) > 1 else Match.NAME)


def _surnames(name: str, words: list[str]) -> list[str]:
    """The surnames in a name, with each half of García Márquez or of Smith-Jones. A firm has none."""
    if any(map(is_business, words)):
        return []
    middle = [word for word in words[1:-1] if not is_given_name(word) and not is_ordinary(word)]
    halves = (tokens(part) for part in name.split() if "-" in part and squash(part) == words[-1])
    return [words[-1], *middle, *next(halves, ())]


def _alone(word: str, match: Match) -> Iterator[Form]:
    if len(tokens(word) if is_unspaced(word) else word) >= 2:
        yield Form(word, match)
        if len(word) >= 5 and word.isascii() and not is_ordinary(word):
            yield Form(f"{word}s", match)  # The Okafors


def _unspaced_surname(name: str) -> str:
    """The surname of a name without spaces: two characters if it has four or more, and else one."""
    characters = tokens(name)
    return "".join(characters[: 2 if len(characters) > 3 else 1])


def _other_forms(text: str, whole: str, field: str) -> Iterator[Form]:
    words, role = tokens(text), role_of(field)
    if whole.isdigit() and len(bare := whole.lstrip("0")) in range(5, len(whole)):
        yield Form(Decimal(bare))  # As SQL or a spreadsheet gives it back.
    if _IBAN.fullmatch(whole):
        yield Form(whole[-8:])
    if len(words) <= 3 and whole.isalpha() and len(words[-1]) >= 4:
        yield Form(f"{whole}s", Match.WORD)
    if role is FieldRole.ADDRESS:
        yield from _address_forms(text)
    if role is FieldRole.HEALTH and len(words) <= _MOST_LISTED_WORDS:
        for part in filter(_is_distinctive, _PARTS.split(text)):  # A list of allergies
            yield from (form for form in exact_forms(part) if isinstance(form.key, str))
    yield from _forms_inside(text)
    yield from _passages(text)


def _is_distinctive(text: str) -> bool:
    return len(squash(text)) > 3 and not all(map(is_ordinary, tokens(text)))


def _address_forms(text: str) -> Iterator[Form]:
    """Each line of an address that has a house number or a postcode in it."""
    for line in _PARTS.split(text):
        words = tokens(line)
        named = [word for word in words if not word.isdigit()]
        if named and len(words) > len(named) and len("".join(words)) >= (5 if len(words) > 3 else 8):
            yield Form("".join(words))
    yield from (Form(squash(code)) for code in re.findall(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b", text.upper()))


def _forms_inside(text: str) -> Iterator[Form]:
    for kind, value in sensitive_in(text):
        yield from exact_forms(value, kind)


def _passages(text: str) -> Iterator[Form]:
    words: list[str] = []
    starts: list[int] = []
    # The stride begins anew with each sentence, so that a signature gives the same passages under any note.
    for sentence in map(tokens, _SENTENCE_END.split(text)):
        starts += range(len(words), len(words) + len(sentence), _STRIDE)
        words += sentence
    uncommon = [not is_common(word) for word in words]
    # A character of Chinese is about half a word.
    scale = 2 if words and is_unspaced(words[len(words) // 2]) else 1
    length = _PASSAGE_WORDS * scale
    if (last := len(words) - length) <= 0:
        return
    for start in (*(start for start in starts if start < last), last):
        window = slice(start, start + length)
        if sum(uncommon[window]) >= _FEWEST_UNCOMMON and len(key := "".join(words[window])) >= _SHORTEST_PASSAGE:
            yield Form(key, Match.PASSAGE)
