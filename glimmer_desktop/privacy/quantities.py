"""The numbers, dates and times in folded text, under every reading that their spelling allows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from decimal import Decimal

from ..regexes import lazy
from . import spellings
from .letters import fold

# The year of a date that is given without one. It is a leap year.
NO_YEAR = 4
CURRENCY = fold(spellings.CURRENCY)


def _numbered(words: str, start: int = 1, step: int = 1) -> dict[str, int]:
    return {word: start + place * step for place, word in enumerate(words.split())}


_SMALL = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen",
    start=0,
)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", start=20, step=10)
_SCALES = {"k": 1000, "thousand": 1000, "million": 10**6}
_ORDINALS = {"thirtieth": 30} | _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_MORE_MONTHS = (
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
_MONTHS = spellings.MONTHS | {name: number for names in _MORE_MONTHS for name, number in _numbered(fold(names)).items()}

# A date with a named month is found by that word, and then read on both sides of it.
_WORD = lazy(r"[^\W\d_]{3,}")
_DAY = rf"(?P<d>\d\d?(?!\d)|(?:(?:twenty|thirty)[ -])?(?:{'|'.join(_ORDINALS)}))(?:st|nd|rd|th|er|o)?"
_GAP = r"[\s,/.-]{0,3}(?:(?:of|del?|the) )?"
_YEAR = r"'?(?P<y>\d{4}|\d\d)(?!\d|:\d)"
_DAY_BEFORE = lazy(rf"(?<![a-z\d]){_DAY}{_GAP}\Z")
_YEAR_BEFORE = lazy(r"(?<!\d)(?P<y>\d{4})[\s,/.-]{1,2}\Z")
_YEAR_AFTER = lazy(_GAP + _YEAR)
_DAY_AFTER = lazy(rf"{_GAP}{_DAY}(?:{_GAP}{_YEAR})?")
_KOREAN_YEAR, _KOREAN_MONTH = fold("년"), fold("월")
_YEAR_FIRST = lazy(
    rf"(?<!\d)(\d{{4}})(?: ?(?:[-/._年 ]|{_KOREAN_YEAR}) ?(\d\d?) ?(?:[-/._月 ]|{_KOREAN_MONTH}) ?(\d\d?)"
    r"|(\d\d)(\d\d))(?!\d)"
)
# Not a version such as v1.2.10, nor part of an IP address.
_YEAR_LAST = lazy(
    r"(?<![\dv])(?<!\d[/.-])(?<!version )(\d\d?) ?([-/._ ]) ?(\d\d?) ?\2 ?(\d{4}|(?<! )\d\d)(?!\d|[:.]\d)"
)
_TIME = lazy(r"(?<![\d:$€£.,])(?P<h>\d\d?)(?:[:.h](?P<m>\d\d)(?::\d\d)?(?![\d]|[.,]\d))?(?: ?(?P<half>[ap])\.?m\b)?")

_NUMBER = lazy(
    # First, whatever has digits and is no number: an id, a date, a time of day, a phone number.
    rf"(?<![a-z])(?!{CURRENCY})[a-z]{{1,5}}-?\d++(?:[.-]\d++)*+"
    r"|\d{4}-\d\d-\d\d(?!\d)|\d\d?-\d\d?-\d{4}(?!\d)|\d\d?(?:[:/]\d\d?(?!\d))++(?:/\d{4})?"
    r"|(?:\+\d{1,3}|0\d++)(?:[ -]\d{2,}+){2,5}"
    r"|(?P<digits>\d{1,3}(?:[ '_]\d{3}(?!\d)){1,6}+(?:[.,]\d\d?(?!\d))?|\d++(?:[.,]\d++)*+)"
    r"(?: ?(?P<scale>k|thousand|million)\b)?(?P<hash>[a-f]++\d)?"
)
_GROUPED = lazy(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[ '_.,])(?:\d\d,)*\d{3}(?:(?P=mark)\d{3})*)(?:(?!(?P=mark))[.,](?P<part>\d+))?"
)
_PLAIN = lazy(r"(?:0|[1-9]\d*)(?:\.\d+|,\d{1,3})?")
_PRICED = lazy(CURRENCY)
_LONGEST_NUMBER = 40
_NUMBER_WORD = "|".join(sorted([*_SMALL, *_TENS, "hundred", "thousand", "million"], key=len, reverse=True))
_IN_WORDS = lazy(
    rf"\b(?<!no )(?<!no-)(?:{_NUMBER_WORD})\b(?:(?:[ -]|(?<=[dn]),? and |(?<=d), )(?:{_NUMBER_WORD})\b){{0,15}}"
)


def dates_in(folded: str) -> Iterator[tuple[date, int, int]]:
    """Each date that a text may mean, and where. Each comes again as a day of `NO_YEAR`."""
    for year, month, day, start, end in (*_in_digits(folded), *_with_named_month(folded)):
        years = [] if not year else [int(year)] if len(year) == 4 else [1900 + int(year), 2000 + int(year)]
        for meant in (*years, NO_YEAR):
            with suppress(ValueError):  # There is no such day.
                yield date(meant, month, day), start, end


def _in_digits(folded: str) -> Iterator[tuple[str, int, int, int, int]]:
    for found in _YEAR_FIRST.finditer(folded):
        yield found[1], int(found[2] or found[4]), int(found[3] or found[5]), *found.span()
    for found in _YEAR_LAST.finditer(folded):
        yield found[4], int(found[3]), int(found[1]), *found.span()
        yield found[4], int(found[1]), int(found[3]), *found.span()


def _with_named_month(folded: str) -> Iterator[tuple[str, int, int, int, int]]:
    for word in _WORD.finditer(folded):
        if not (month := _MONTHS.get(word[0])):
            continue
        start, end = word.span()
        if before := _DAY_BEFORE.search(folded, max(start - 24, 0), start):
            year = _YEAR_AFTER.match(folded, end)
            yield year["y"] if year else "", month, _day(before["d"]), before.start(), year.end() if year else end
        if (after := _DAY_AFTER.match(folded, end)) and (after["y"] or not before):
            year = None if after["y"] else _YEAR_BEFORE.search(folded, max(start - 7, 0), start)
            yield (year or after)["y"] or "", month, _day(after["d"]), year.start() if year else start, after.end()


def _day(written: str) -> int:
    return sum(_TENS.get(part) or _ORDINALS.get(part) or int(part) for part in re.split("[ -]", written))


def times_in(folded: str) -> Iterator[tuple[time, int, int]]:
    for found in _TIME.finditer(folded):
        hour, minute = int(found["h"]), int(found["m"] or 0)
        if not (found["m"] or found["half"]) or minute > 59 or hour > (12 if found["half"] else 23):
            continue
        if found["half"]:
            hour = hour % 12 + (12 if found["half"] == "p" else 0)
        elif len(found["h"]) == 1 and 1 <= hour <= 7:  # "At 2:30" is seldom at night.
            yield time(hour + 12, minute), *found.span()
        yield time(hour, minute), *found.span()


def numbers_in(folded: str) -> Iterator[tuple[Decimal, int, int]]:
    """Each number that a text may mean, and where. The digits of an id, a date or a time of day are none."""
    dated = {place for *_, start, end in _with_named_month(folded) for place in range(start, end)}
    for found in _NUMBER.finditer(folded):
        start, end = found.span()
        if (digits := found["digits"]) and not found["hash"] and start not in dated:
            for reading in _readings(digits):
                yield Decimal(reading) * _SCALES.get(found["scale"], 1), start, end
            if not digits.isdigit():
                yield from _listed(folded, digits, start)
    for found in _IN_WORDS.finditer(folded):
        if found.start() not in dated and (number := _from_words(found[0])) is not None:
            yield Decimal(number), *found.span()


def _readings(digits: str) -> Iterator[str]:
    """The plain numbers that some digits may mean: 1,250 is one and a quarter in Germany."""
    if len(digits) <= _LONGEST_NUMBER:
        if _PLAIN.fullmatch(digits):
            yield digits.replace(",", ".")
        if grouped := _GROUPED.fullmatch(digits):
            yield f"{grouped['whole'].replace(grouped['mark'], '').replace(',', '')}.{grouped['part'] or ''}"


def _listed(folded: str, digits: str, start: int) -> Iterator[tuple[Decimal, int, int]]:
    """The numbers in digits that may be a list: 616,1203 is two, and so may 3 250 be, unless it is a price."""
    if " " in digits:
        if _PRICED.search(folded, max(start - 4, 0), start + len(digits) + 4):
            return
    elif "," not in digits or any(_readings(digits)):
        return
    for part in re.finditer(r"[^ ]+" if " " in digits else r"[^,]+", digits):
        if len(part[0]) <= _LONGEST_NUMBER and _PLAIN.fullmatch(part[0]):
            yield Decimal(part[0].replace(",", ".")), start + part.start(), start + part.end()


def _from_words(written: str) -> int | None:
    """The number that words spell, or None if they make no single one, as "two three" does not."""
    total = group = 0
    for word in re.findall(r"[a-z]+", written):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        elif word != "and":
            value = _SMALL[word] if word in _SMALL else _TENS[word]
            if group % (10 if value < 10 else 100) or group % 100 == 10:
                return None
            group += value
    return total + group
