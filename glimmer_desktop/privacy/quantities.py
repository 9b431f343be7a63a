"""The numbers and dates in folded text, under every reading that their spelling allows."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from ..workspace.kinds import MONTHS

_MONTH = rf"(?P<m>{'|'.join(MONTHS)})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"'?(?P<y>\d{4}|\d\d)(?![\d:])"
_GAP = r"[\s,/.-]{0,3}(?:(?:of|de|the) )?"
_DATES = (
    re.compile(r"(?<!\d)(?P<y>\d{4}) ?[-/.年 ] ?(?P<m>\d\d?) ?[-/.月 ] ?(?P<d>\d\d?)(?!\d)"),
    re.compile(r"(?<!\d)(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?!\d)"),
    re.compile(r"(?<![\d/.-])(?P<d>\d\d?)(?P<gap>[-/. ]) ?(?P<m>\d\d?)(?P=gap) ?" + _YEAR),
    re.compile(r"(?<![\d/.-])(?P<m>\d\d?)(?P<gap>[-/. ]) ?(?P<d>\d\d?)(?P=gap) ?" + _YEAR),
    re.compile(rf"(?<!\d){_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}"),
    re.compile(rf"\b{_MONTH}{_GAP}{_DAY}(?!\d){_GAP}{_YEAR}"),
)
# Not the digits of an id such as T-5240, of a date, or of a time of day.
_NUMBER = re.compile(
    r"(?<![a-z\d])(?<![a-z]-)(?<!\d[:/.,])(?<!\d{4}-)(?<!-\d\d-)(?:usd|eur|gbp|chf)?"
    r"(?P<digits>\d{1,3}(?:[ ',._]\d{3})+(?:[.,]\d{1,2})?|\d+(?:[.,]\d+)?)"
    r"(?: ?(?P<scale>k|thousand|million)\b)?(?!\d|[:/]\d|-\d\d-)"
)
_SCALES = {None: 1, "k": 1000, "thousand": 1000, "million": 1_000_000}


def dates_in(folded: str) -> Iterator[tuple[date, int, int]]:
    for pattern in _DATES:
        for found in pattern.finditer(folded):
            year = int(found["y"])
            for century in (0,) if len(found["y"]) == 4 else (1900, 2000):
                try:
                    yield (
                        date(century + year, MONTHS.get(found["m"]) or int(found["m"]), int(found["d"])),
                        *found.span(),
                    )
                except ValueError:
                    continue


def numbers_in(folded: str) -> Iterator[tuple[Decimal, int, int]]:
    for found in _NUMBER.finditer(folded):
        digits = found["digits"]
        if len(digits) > 40 or re.match(r"0\d", digits):
            continue
        *groups, last = re.split(r"[ ',._]", digits)
        readings = ["".join(groups) + last] if not groups or len(last) == 3 else []
        if groups and digits[-len(last) - 1] in ".," and (len(last) != 3 or len(groups) == 1):
            readings.append(f"{''.join(groups)}.{last}")
        if " " in digits:  # "3 250" may be two numbers as well as one.
            readings += [part for part in digits.split() if re.fullmatch(r"[1-9]\d*(\.\d+)?", part)]
        for reading in readings:
            yield Decimal(reading) * _SCALES[found["scale"]], *found.span()
