"""The kinds of column. A cell's text is kept as it was written, and its column's kind says how SQL reads it.

A cell that is not empty, and for which `reading` gives None, is an odd cell: it keeps its text and counts as empty.
"""

import math
import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

from ..accents import normalized
from ..regexes import lazy
from . import amounts, moments

TEXT, JSON = "text", "json"
# Text in which values that look the same may differ: by padding, no-break spaces, or accents stored apart.
UNTIDY = "untidy text"

# In these, a cell of nothing but digits and the kind's decimal mark reads as that number.
NUMBERS = WHOLE, POINT, COMMA = "whole number", "number", "number with decimal comma"
# The number in 12 kg, whatever stands around it. Only the user gives a column one of these kinds.
MEASURES = MEASURE, COMMA_MEASURE = "number with a unit", "number with decimal comma and a unit"
# Read as seconds. They differ only in 3:20, which is hours and minutes in the first.
DURATIONS = DURATION, SHORT_DURATION = "duration", "duration, minutes first"

# Read as YYYY-MM-DD, or YYYY-MM-DD HH:MM:SS, by the clock of the place where it was written.
ORDERS = YMD, DMY, MDY = "date", "date, day first", "date, month first"
# Each order's twin in which a short year is never in the future, as for dates of birth.
PAST = {order: f"past {order}" for order in ORDERS}
# Each order's twin for a column of several zones, whose moments are read in UTC so that they can be compared.
IN_UTC = {order: f"{order}, in UTC" for order in ORDERS}
ORDER_OF = {kind: order for order in ORDERS for kind in (order, PAST[order], IN_UTC[order])}
DATES = tuple(ORDER_OF)
# Read as HH:MM:SS.
TIME = "time of day"
TIMES = (TIME,)

# How SQL sees a column: as an int or a float, or as text that sorts in the order of time.
AS_NUMBER = (*NUMBERS, *MEASURES, *DURATIONS)
AS_SORTABLE_TEXT = (*DATES, *TIMES)
# The kinds that can have odd cells.
QUANTITIES = (*AS_NUMBER, *AS_SORTABLE_TEXT)

# The words by which the user names a kind.
BY_WORD = {
    "text": TEXT, "number": POINT, "number-comma": COMMA, "measure": MEASURE, "measure-comma": COMMA_MEASURE,
    "date": YMD, "dmy": DMY, "mdy": MDY, "past-date": PAST[YMD], "past-dmy": PAST[DMY], "past-mdy": PAST[MDY],
    "time": TIME, "duration": DURATION, "duration-minutes": SHORT_DURATION,
}  # fmt: skip

_PLAIN_FORMS = str.maketrans("\xa0\u202f\u2009\u3000\t−–—’￥", "     ---'¥") | {
    full_width: full_width - 0xFEE0 for full_width in range(0xFF01, 0xFF5F)
}
_PLAIN_FORMS |= dict.fromkeys(map(ord, "\u200e\u200f\u200b"), 32)  # Marks of direction, which Windows puts in dates.
# The patterns are for text that has been through `_folded`.
_PATTERNS = {
    WHOLE: amounts.WHOLE_NUMBER,
    POINT: amounts.WITH_POINT,
    COMMA: amounts.WITH_COMMA,
    MEASURE: amounts.MEASURED_WITH_POINT,
    COMMA_MEASURE: amounts.MEASURED_WITH_COMMA,
    YMD: rf"(?P<day>{moments.PLAIN_DAY}){moments.AFTER_DAY}",
    DMY: rf"(?P<day>{moments.DAY_FIRST}){moments.AFTER_DAY}",
    MDY: rf"(?P<day>{moments.MONTH_FIRST}){moments.AFTER_DAY}",
    TIME: moments.TIME_OF_DAY,
    DURATION: moments.DURATION,
    SHORT_DURATION: moments.DURATION,
}
_BLANK_TEXT = (
    r"|n/?a|n\.a\.|null|none|nan|nat|tb[acd]|unknown|\\n|\?|0{1,4}[-/.]00?[-/.](?:00){1,2}(?: 00:00:00)?"
    r"|(?:[$€£¥₹] *)?--?(?: *[$€£¥₹])?|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!)"
)
_BLANK, _BLANK_LINE = lazy(_BLANK_TEXT), lazy(rf"\n *(?:{_BLANK_TEXT}) *\n")
_BARE = {POINT: lazy(r"[0-9]+(?:\.[0-9]*)?"), COMMA: lazy(r"[0-9]+(?:,[0-9]*)?")}
_WORD = lazy(r"[^\W\d]{3}")


def reading(kind: str, cell: Any) -> Any:
    """What SQL sees of a cell: a number for a kind in `AS_NUMBER`, and text for one in `AS_SORTABLE_TEXT`.

    For those kinds it is None if the cell is empty, or is not of the kind: "pending", "n/a" and 31 February alike.
    A cell of any other kind is returned as it is, but untidy text is tidied, and JSON's null is None.
    """
    if not isinstance(cell, str):
        if kind in QUANTITIES:
            return cell if kind in AS_NUMBER and type(cell) in (int, float) else None
        return None if cell == b"null" else cell
    if kind not in QUANTITIES:
        return tidied(cell) if kind == UNTIDY else cell
    text = _folded(cell).strip()
    if kind in NUMBERS:
        return _read_number(kind, text)
    order = ORDER_OF.get(kind)
    if not (found := _pattern(order or kind).fullmatch(text)):
        return None
    if order:
        day = moments.day_of(found["day"], order == DMY, kind == PAST[order])
        return day and moments.moment_of(found, day, in_utc=kind == IN_UTC[order])
    if kind in MEASURES:
        return amounts.value_of(text, comma=kind == COMMA_MEASURE, measured=True)
    if kind in DURATIONS:
        return moments.seconds_of(text, minutes_first=kind == SHORT_DURATION)
    return moments.clock_of(found)


def number_in(kind: str, cell: Any) -> int | float | None:
    """The number in a cell, or None if it has none."""
    value = reading(kind, cell)
    return value if isinstance(value, int | float) else None


def is_blank(text: str) -> bool:
    """Whether text is empty, or one of the things that people and programs write for no value."""
    return bool(_BLANK.fullmatch(_folded(text).strip()))


def blanks_among(values: Collection[str]) -> list[str]:
    """The values that are blank."""
    if not _BLANK_LINE.search(_folded("\n".join(["", *values, ""]))):
        return []
    return list(filter(is_blank, values))


def misfits(kind: str, values: Collection[str]) -> set[str]:
    """The values that are not spelt as this kind is. Unlike `reading`, it takes 007 for no number."""
    column, order = _folded("\n".join(["", *values, ""])), ORDER_OF.get(kind)
    lines = column.split("\n")[1:-1]
    if len(lines) == len(values):  # One pass in C for a whole column is far quicker than one in Python for each cell.
        suspects = set(_misfit(order or kind).findall(column))
        found = {value for value, line in zip(values, lines, strict=True) if line in suspects} if suspects else set()
    else:
        found = {value for value in values if not _pattern(order or kind).fullmatch(_folded(value).strip())}
    if order and len(found) < len(values) and _WORD.search(column):  # Only reading tells whether a word is a month.
        found |= {value for value in values if value not in found and reading(kind, value) is None}
    return found


def fitting(kinds: Iterable[str], values: Iterable[str]) -> list[str]:
    """Those of the kinds that every value fits, or is blank in."""
    cells = [value for value in values if not is_blank(value)]
    return [kind for kind in kinds if not misfits(kind, cells)]


def units_in(numbers: Iterable[str]) -> set[str]:
    """The currencies, as their codes, and the per cent sign, that these numbers are written with."""
    return amounts.units_in(_folded("\n".join(numbers)))


def zone_of(cell: str, order: str = YMD) -> int | str | None:
    """A moment's zone: its minutes ahead of UTC, or else its name. None if it has none."""
    if not (found := _pattern(order).fullmatch(_folded(cell).strip())):
        return None
    ahead = moments.minutes_ahead(found)
    return found["zone"] if ahead is None else ahead


def tidied(text: str) -> str:
    return normalized("NFC", text).replace("\xa0", " ").replace("\0", "").strip()


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else normalized("NFC", text).translate(_PLAIN_FORMS).lower()


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[kind], re.ASCII)


@cache
def _misfit(kind: str) -> re.Pattern[str]:
    """A pattern that finds each line that is not of this kind."""
    without_groups = re.sub(r"\(\?P<\w+>", "(?:", _PATTERNS[kind])
    return re.compile(rf"\n(?! *+(?:{without_groups}) *\n|\Z)(.*)", re.ASCII)


def _read_number(kind: str, text: str) -> int | float | None:
    # A model writes 12.5 into a column of any spelling.
    for spelling in (COMMA, POINT) if kind == COMMA else (POINT,):
        if _BARE[spelling].fullmatch(text) or _pattern(spelling).fullmatch(text):
            number = amounts.value_of(text, comma=spelling == COMMA)
            return number if number is not None and math.isfinite(number) else None
    return None
