"""Columns of text that hold numbers or dates. The text is kept as written; this is how SQL and sorting read it."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any

from ..regexes import lazy

TEXT, JSON = "text", "json"
# Text in which values that look the same may differ: by padding, no-break spaces, or accents stored apart.
UNTIDY = "untidy text"
WHOLE, POINT, COMMA = "whole number", "number", "number with decimal comma"
YMD, DMY, MDY = "date", "date, day first", "date, month first"
ORDERS = (YMD, DMY, MDY)
# Each order's twin for dates of birth, in which a short year is never in the future.
PAST = {order: f"past {order}" for order in ORDERS}
NUMBERS, DATES = (WHOLE, POINT, COMMA), (*ORDERS, *PAST.values())
# Whatever fits the kind on the right also fits the one on the left, and reads the same.
_INCLUDES = {POINT: WHOLE, COMMA: WHOLE, DMY: YMD, MDY: YMD}

MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "january janvier januar enero jan", "february fevrier février februar febrero feb",
            "march mars marz märz marzo mar", "april avril abril apr", "may mai mayo", "june juin juni junio jun",
            "july juillet juli julio jul", "august aout août agosto aug", "september septembre septiembre sept sep",
            "october octobre oktober octubre oct okt", "november novembre noviembre nov",
            "december decembre décembre dezember diciembre dec dez",
        ),
        1,
    )
    for name in names.split()
}  # fmt: skip

# The patterns below are for text that has been through `_folded`.
_PLAIN_FORMS = str.maketrans("\xa0\u202f\u2009\u3000\t−–—’", "     ---'") | {
    full_width: full_width - 0xFEE0 for full_width in range(0xFF01, 0xFF5F)
}
CURRENCY = r"(?:(?:us|[acr])?\$|[€£¥₹₩₽]|usd|eur|gbp|chf|\b(?:aud|brl|cad|cny|dkk|inr|jpy|nok|pln|sek|kr|zł)(?!\w))"
_UNIT = lazy(rf"{CURRENCY}|%")
_CODES = {
    "$": "usd", "us$": "usd", "a$": "aud", "c$": "cad", "r$": "brl", "€": "eur", "£": "gbp", "¥": "jpy", "₹": "inr",
    "zł": "pln",
}  # fmt: skip
_NO_FIGURES = str.maketrans("", "", "0123456789.,")
_BLANK = (
    r"|n/?a|n\.a\.|null|none|nan|nat|tb[acd]|unknown|\\n|\?|0000-00-00(?: 00:00:00)?"
    rf"|(?:{CURRENCY} *)?--?|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!)"
)


def _number_pattern(point: str, grouped: str) -> str:
    # No leading zero and at most fifteen digits: 007 and long ids are not amounts.
    whole = rf"0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:{grouped}|(?:[' ]\d{{3}}){{1,4}})"
    digits = rf"(?:(?:{whole})(?:{point}\d+)?|{point}\d+)(?:e[-+]?\d\d?)?"
    before, after = rf"(?:{CURRENCY} *)?", rf"(?: ?(?:{CURRENCY}|%))?"
    plus = r"\+(?!\d{7}|\d+ \d)"  # Unless it begins a phone number.
    return "|".join(
        (
            rf"(?:-|{plus})?{before}{digits}{after}",
            rf"{CURRENCY} *-{digits}",
            rf"{before}{digits}-{after}",
            rf"{before}\({before}{digits}{after}\){after}",
        )
    )


_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:\d{4}|\d\d)"
_NAMED_MONTH = rf"(?:{'|'.join(MONTHS)})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# Spellings that have one reading, and so may stand in a column of any order.
_PLAIN_DAY = "|".join(
    (
        rf"[1-9]\d{{3}}[-/.年]{_MONTH}[-/.月]{_DAY}日?",
        rf"{_WEEKDAY}{_DAY}(?:st|nd|rd|th|er|\.)?(?:[ /-]| de | of )?{_NAMED_MONTH},?(?:[ /-]| de )?{_YEAR}",
        rf"{_WEEKDAY}{_NAMED_MONTH}[ -]{_DAY}(?:st|nd|rd|th)?(?:, ?|[ -])\d{{4}}",
    )
)


def _day_pattern(first: str, second: str) -> str:
    # With points and a short year it takes 01.02.26 to be a date, since 1.2.26 is more likely a version.
    return (
        rf"{first}/{second}/{_YEAR}|{first}-{second}-{_YEAR}|{first}\. ?{second}\. ?\d{{4}}"
        rf"|(?=\d\d\.\d\d\.){first}\.{second}\.\d\d|{_PLAIN_DAY}"
    )


# 09:00-11:00 is from nine to eleven. Programs that write a zone also write seconds, a T or a space before it.
_SPAN = r"\d\d?:\d\d(?: ?[ap]\.?m\.?)?-\d\d(?!\d)"
_TIME = (
    rf"(?:t|,? +(?:at )?(?!{_SPAN}))"
    r"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<part>\d+))?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?"
    r"(?: ?(?P<offset>(?:[-+](?:0\d|1[0-2])|\+1[34])(?::?[0-5]\d)?))?"
)
_PATTERNS = {
    WHOLE: r"-?(?:0|[1-9]\d{0,14})",
    POINT: _number_pattern(r"\.", r"(?:,\d{3}){1,4}|(?:,\d\d){1,5},\d{3}"),  # The second is India's 12,34,567.
    COMMA: _number_pattern(",", r"(?:\.\d{3}){1,4}"),
    YMD: rf"(?P<day>{_PLAIN_DAY})(?:{_TIME})?",
    DMY: rf"(?P<day>{_day_pattern(_DAY, _MONTH)})(?:{_TIME})?",
    MDY: rf"(?P<day>{_day_pattern(_MONTH, _DAY)})(?:{_TIME})?",
}
_PATTERNS |= {past: _PATTERNS[order] for order, past in PAST.items()}
_DIGITS = lazy(r"[.,]?\d(?:[.,' ]?\d)*(?:e[-+]?\d+)?")
_IS_BLANK = lazy(_BLANK)


def is_blank(text: str) -> bool:
    """Whether it is empty, or one of the things that people and programs write for no value."""
    return bool(_IS_BLANK.fullmatch(_folded(text).strip()))


def fitting(kinds: Iterable[str], values: Iterable[str]) -> list[str]:
    """Those of the kinds that every value fits. One pass in C for a whole column, not one in Python for each cell."""
    cells = list(values)
    column = _folded("\n".join(["", *cells, ""]))
    if column.count("\n") > len(cells) + 1:  # A cell of several lines.
        return []
    found: list[str] = []
    for kind in kinds:
        if _INCLUDES.get(kind) in found or not _misfit(kind).search(column):
            found.append(kind)
    return found


def units_in(numbers: Iterable[str]) -> set[str]:
    """The currencies, and the per cent sign, that these are written with. In $5 CAD the code decides."""
    forms = set(_folded("\n".join(numbers)).translate(_NO_FIGURES).split("\n"))
    marks = (max(found, key=len) for form in forms if (found := _UNIT.findall(form)))
    return {_CODES.get(mark, mark).upper() for mark in marks}


def reading(kind: str, cell: Any) -> Any:
    """A number, a date in ISO form, or None for a blank. A cell that is none of these stays as it is."""
    if not isinstance(cell, str):
        return None if cell == b"null" else cell
    if kind == UNTIDY:
        return tidied(cell)
    text = _folded(cell).strip()
    value = _read_number(kind, text) if kind in NUMBERS else _read_date(kind, text)
    return cell if value is None and not _IS_BLANK.fullmatch(text) else value


def number_in(kind: str, cell: Any) -> int | float | None:
    """The number in a cell. None for one that has been edited into words, which SQL would take for 0."""
    value = reading(kind, cell)
    return value if isinstance(value, int | float) else None


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\0", "").strip()


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_PLAIN_FORMS).lower()


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[kind], re.ASCII)


@cache
def _misfit(kind: str) -> re.Pattern[str]:
    """A pattern that finds a line that is neither of this kind nor blank."""
    return re.compile(rf"\n(?! *(?:{_PATTERNS[kind]}|{_BLANK}) *\n|\Z)", re.ASCII)


def _read_number(kind: str, text: str) -> int | float | None:
    # A model writes 12.5 into a column of any spelling.
    comma = kind == COMMA and _pattern(COMMA).fullmatch(text)
    if not (comma or _pattern(POINT).fullmatch(text)) or not (found := _DIGITS.search(text)):
        return None
    digits = found[0].replace(" ", "").replace("'", "")
    digits = digits.replace(".", "").replace(",", ".") if comma else digits.replace(",", "")
    number = int(digits) if digits.isdecimal() else float(digits)
    around = text[: found.start()] + text[found.end() :]
    return -number if "-" in around or "(" in around else number


def _read_date(kind: str, text: str) -> str | None:
    """A date or moment as SQLite writes it, in UTC if a zone is given. A spreadsheet's midnight is just the day."""
    if not (found := _pattern(kind).fullmatch(text)) or not (day := _read_day(kind, found["day"])):
        return None
    hour, minute, second, part, half, offset = found.group("hour", "minute", "second", "part", "half", "offset")
    if not hour:
        return day
    if half:
        hour = str(int(hour) % 12 + (12 if half == "p" else 0))
    moment = f"{day} {hour:0>2}:{minute}:{second or '00'}"
    if offset:
        try:
            moment = datetime.fromisoformat(moment + offset).astimezone(UTC).replace(tzinfo=None).isoformat(" ")
        except OverflowError:  # The last day of 9999, which stands for never.
            return day
    fraction = (part or "").rstrip("0")
    return f"{moment}.{fraction}" if fraction else moment.removesuffix(" 00:00:00")


@lru_cache(maxsize=65536)
def _read_day(kind: str, text: str) -> str | None:
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2:
        names = re.findall("|".join(MONTHS), text)
        day, month, year = numbers[0], MONTHS[names[-1]], numbers[1]
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    elif kind in (DMY, PAST[DMY]):
        day, month, year = numbers
    else:
        month, day, year = numbers
    latest = date.today().timetuple()[:3] if kind in PAST.values() else (2049, 12, 31)
    century = 0
    if len(year) < 4:
        century = 2000 if (2000 + int(year), int(month), int(day)) <= latest else 1900
    try:
        return date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:  # 31 February
        return None
