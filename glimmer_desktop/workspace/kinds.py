"""Columns of text that hold numbers or dates. The text is kept as written; this is how SQL and sorting read it."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any

TEXT, JSON = "text", "json"
POINT, COMMA = "number", "number with decimal comma"
YMD, DMY, MDY = "date", "date, day first", "date, month first"
NUMBERS, DATES = (POINT, COMMA), (YMD, DMY, MDY)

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
_BLANK = r"(?:n/?a|#n/a|null|none|nan|\\n|[-–—?])?"
_UNIT = r"(?:[$€£¥₹%]|usd|eur|gbp|chf)"
_SPACE = "[ \u00a0\u202f]"
_DAY, _MONTH, _NAMED = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", rf"(?:{'|'.join(MONTHS)})\.?"
_YEAR = r"(?:\d{4}|\d\d)"
_TIME = rf"(?:(?:t|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:{_SPACE}?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# Spellings that have one reading, and so may stand in a column of any order.
_PLAIN_DATE = (
    rf"\d{{4}}[-/.]{_MONTH}[-/.]{_DAY}|{_WEEKDAY}{_DAY}(?:st|nd|rd|th|\.)?[ /-]?{_NAMED},?[ /-]?{_YEAR}"
    rf"|{_WEEKDAY}{_NAMED} {_DAY}(?:st|nd|rd|th)?,? \d{{4}}"
)
_CLOCK = re.compile(rf"t?(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?{_SPACE}?([ap]m)? ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?)?$")


def _number(group: str, point: str) -> str:
    # No leading zero and at most fifteen digits: 007 and long ids are not amounts.
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{2}})*(?:(?:{group}|['’]|{_SPACE})\d{{3}})+"
    digits = rf"(?:(?:0|[1-9]\d{{0,14}}|{grouped})(?:{point}\d+)?|{point}\d+)(?:e[-+]?\d\d?)?"
    return rf"[-−(]?(?:{_UNIT}{_SPACE}?)?(?:[-−]|\+(?!\d{{7}}|\d+ ))?{digits}(?:{_SPACE}?{_UNIT})?[)-]?"


_PATTERNS = {
    POINT: _number(",", r"\."),
    COMMA: _number(r"\.", ","),
    YMD: rf"(?:{_PLAIN_DATE}){_TIME}",
    DMY: rf"(?:{_DAY}[-/.] ?{_MONTH}[-/.] ?{_YEAR}|{_PLAIN_DATE}){_TIME}",
    MDY: rf"(?:{_MONTH}[-/.] ?{_DAY}[-/.] ?{_YEAR}|{_PLAIN_DATE}){_TIME}",
}
# What nearly every file has, and what tells no two kinds of a family apart.
_SIMPLE = {
    NUMBERS: re.compile(r"(?:(?:0|[1-9][0-9]{0,14})?\n)*+"),
    DATES: re.compile(r"(?:(?:\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?)?\n)*+"),
}


@cache
def _column_pattern(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?: *(?:{_PATTERNS[kind] if kind else ''}|{_BLANK}) *\n)*+")


def is_blank(text: str) -> bool:
    return bool(_column_pattern("").fullmatch(f"{text.lower()}\n"))


def fitting(kinds: Iterable[str], values: Iterable[str]) -> list[str]:
    """Those of the kinds that every value fits. One pass in C for a whole column, not one in Python for each cell."""
    column, kinds = "\n".join(values) + "\n", list(kinds)
    for family, simple in _SIMPLE.items():
        if column.strip() and simple.fullmatch(column):
            return [kind for kind in kinds if kind in family]
    lowered = column.lower()
    return [kind for kind in kinds if _column_pattern(kind).fullmatch(lowered)]


@lru_cache(maxsize=65536)
def reading(kind: str, cell: Any) -> Any:
    """A number, or a date in ISO form. A cell that has been edited into something else stays as it is."""
    if not isinstance(cell, str):
        return None if cell == b"null" else cell
    if is_blank(cell):
        return None
    if "\n" in cell or not (fits := fitting([kind, POINT] if kind == COMMA else [kind], [cell])):
        return cell
    read: Callable[[str, str], Any] = _read_number if kind in NUMBERS else _read_date
    try:
        return read(fits[0], cell.strip().lower())
    except (ValueError, OverflowError):  # 31 February
        return cell


def _read_number(kind: str, text: str) -> int | float:
    bare = re.sub(_UNIT, "", text)
    negative = bool(re.match(r"\s*[-−(]", bare)) or bare.endswith("-")
    digits = re.sub(r"[^\d.e]|(?<=e)\+", lambda found: found[0] if found.string[found.start() - 1] == "e" else "",
                    bare.replace(".", "").replace(",", ".") if kind == COMMA else bare)  # fmt: skip
    number = int(digits) if digits.isdecimal() and len(digits) < 19 else float(digits)
    return -number if negative else number


def _read_date(kind: str, text: str) -> str:
    clock = _CLOCK.search(text)
    day_text = text[: clock.start()] if clock else text
    numbers = re.findall(r"\d+", day_text)
    if named := [MONTHS[word] for word in re.findall(r"[^\W\d]+", day_text) if word in MONTHS]:
        (day, year), month = numbers, str(named[-1])
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    else:
        day, month, year = numbers if kind == DMY else (numbers[1], numbers[0], numbers[2])
    century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
    moment = datetime(century + int(year), int(month), int(day))
    if not clock:
        return moment.date().isoformat()
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
    moment = moment.replace(hour=hour, minute=int(clock[2]), second=int(clock[3] or 0))
    if clock[5] and clock[5][0] in "+-":
        moment = datetime.fromisoformat(moment.isoformat() + clock[5]).astimezone(UTC).replace(tzinfo=None)
    # As SQLite writes them, and a spreadsheet's midnight is just the day.
    return moment.isoformat(" ").removesuffix(" 00:00:00")
