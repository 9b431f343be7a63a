"""How dates, times of day and durations are spelt. Everything here takes text in lower case and plain forms."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from ..regexes import lazy
from .locales import MONTHS

# As POSIX reads two digits: 68 is 2068, and 69 is 1969.
_LATEST_SHORT_YEAR = (2068, 12, 31)
# Hours ahead of UTC. Names that several zones share, such as IST, are not here.
_ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "eet": 2,
    "eest": 3, "msk": 3, "sgt": 8, "hkt": 8, "awst": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12,
    "nzdt": 13, "edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8, "akdt": -8,
    "akst": -9, "hst": -10,
}  # fmt: skip

_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:\d{4}|\d\d)"
# Any word fits here. Only reading it shows whether it is a month.
_WORD = r"[a-z\u00df-\u052f]{3,12}\.?"
_WEEKDAY = r"(?:[a-z\u00df-\u052f-]{2,13}\.?,? )?"
# Spellings that have one reading, and so may stand in a column of any order.
PLAIN_DAY = "|".join(
    (
        rf"[1-9]\d{{3}}(?:[-/]|[.年년] ?){_MONTH}(?:[-/]|[.月월] ?){_DAY}[日일.]?",
        rf"{_WEEKDAY}{_DAY}(?:st|nd|rd|th|er|\.)?(?:[ /-]| de | of )?{_WORD},?(?:[ /-]| de )?{_YEAR}(?: г\.| r\.)?",
        rf"{_WEEKDAY}{_WORD}[ -]{_DAY}(?:st|nd|rd|th)?(?:, ?|[ -])\d{{4}}",
        rf"[1-9]\d{{3}}\.?[ /-]{_WORD}[ /-]{_DAY}\.?",
    )
)
# With points and a short year it takes 01.02.26 to be a date, since 1.2.26 is more likely a version.
DAY_FIRST, MONTH_FIRST = (
    rf"{first}/{second}/{_YEAR}|{first}-{second}-{_YEAR}|{first}\. ?{second}\. ?\d{{4}}"
    rf"|(?=\d\d\.\d\d\.){first}\.{second}\.\d\d|{PLAIN_DAY}"
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
)
TIME_OF_DAY = (
    r"(?P<hour>[01]?\d|2[0-3])(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<part>\d+))?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.? ?m\.?| uhr)?"
)
# 09:00-11:00 is from nine to eleven. Programs that write a zone also write seconds, a T or a space before it.
_SPAN = r"\d\d?:\d\d(?: ?[ap]\.?m\.?)?-\d\d(?!\d)"
_ZONE = (
    rf"(?: ?(?P<zone>{'|'.join(_ZONES)}|[a-z]{{1,4}}t|[a-z]+/[a-z_]+))?"
    r"(?: ?(?P<offset>(?:[-+](?:0\d|1[0-2]|(?<=[tc].)\d)|\+1[34])(?::?[0-5]\d)?))?(?: \([a-z ]+\))?"
)
AFTER_DAY = rf"(?:(?:t|,? +(?:at |- )?(?!{_SPAN})){TIME_OF_DAY}{_ZONE})?"

_FIGURE = r"\d{1,9}(?:\.\d+)?"
_SECONDS_IN = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_UNITS = ("d|days?", "h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?")
# A lone 5m may be metres or millions, and 3d or 90s a label.
DURATION = (
    r"-?(?:\d{1,6}:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?|(?![\d.]+ ?[mds] *(?:\n|\Z))(?=\d|pt\d|p\d+d)p?"
    + "t?".join(rf"(?:{_FIGURE} ?(?:{unit}),? ?)?" for unit in _UNITS)
    + r"(?<=[a-z]))"
)
_PARTS = lazy(rf"({_FIGURE}) ?([dhms])")


def clock_of(found: re.Match[str]) -> str:
    """HH:MM:SS, with any fraction of a second, from a match that has `TIME_OF_DAY` in it."""
    hour, minute, second, part, half = found.group("hour", "minute", "second", "part", "half")
    if half:
        hour = str(int(hour) % 12 + (12 if half == "p" else 0))
    fraction = (part or "").rstrip("0")
    return f"{hour:0>2}:{minute or '00'}:{second or '00'}" + (f".{fraction}" if fraction else "")


def minutes_ahead(found: re.Match[str]) -> int | None:
    """How far ahead of UTC a match of `AFTER_DAY` is. None if it names no zone, or one that is not known."""
    zone, offset = found.group("zone", "offset")
    if not offset:
        return _ZONES[zone] * 60 if zone in _ZONES else None
    digits = offset[1:].replace(":", "")
    minutes = int(digits) * 60 if len(digits) < 3 else int(digits[:-2]) * 60 + int(digits[-2:])
    return -minutes if offset[0] == "-" else minutes


def moment_of(found: re.Match[str], day: str, *, in_utc: bool) -> str | None:
    """A date or moment as SQLite writes it. A spreadsheet's midnight is just the day."""
    if not found["hour"]:
        return day
    clock = clock_of(found)
    moment = f"{day} {clock}"
    if in_utc and (found["zone"] or found["offset"]):
        if (ahead := minutes_ahead(found)) is None:
            return None
        try:
            moment = f"{datetime.fromisoformat(moment[:19]) - timedelta(minutes=ahead)}{clock[8:]}"
        except OverflowError:  # The last day of 9999, which stands for never.
            return day
    return moment.removesuffix(" 00:00:00")


@lru_cache(maxsize=65536)
def day_of(text: str, day_first: bool, past: bool) -> str | None:
    """YYYY-MM-DD for text that fits one of the patterns of a day. With `past`, a short year is never in the future."""
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2:
        words = re.findall(r"[^\W\d]{3,}", text)
        if not words or words[-1] not in MONTHS:
            return None
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        month = MONTHS[words[-1]]
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    elif day_first:
        day, month, year = numbers
    else:
        month, day, year = numbers
    latest = date.today().timetuple()[:3] if past else _LATEST_SHORT_YEAR
    century = 0
    if len(year) < 4:
        century = 2000 if (2000 + int(year), int(month), int(day)) <= latest else 1900
    try:
        return date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:  # 31 February
        return None


def seconds_of(text: str, *, minutes_first: bool) -> int | float:
    """The length of a duration. `minutes_first` reads 3:20 as minutes and seconds, not as hours and minutes."""
    if ":" in text:
        parts = text.lstrip("-").split(":")
        units = "ms" if minutes_first and len(parts) == 2 else "hms"
        counts = list(zip(parts, units, strict=False))
    else:
        counts = _PARTS.findall(text)
    seconds = round(sum(float(count) * _SECONDS_IN[unit] for count, unit in counts), 6)
    if text.startswith("-"):
        seconds = -seconds
    return int(seconds) if seconds % 1 == 0 else seconds
