"""The facts that a check looks for in a text: plain values in any spelling, and rules for what comes near one."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Meta, Struct

from ..privacy.index import first_mention, mentions
from ..privacy.letters import fold, squash, tokens
from ..privacy.quantities import CURRENCY, NO_YEAR, dates_in, numbers_in, times_in
from ..regexes import lazy

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = lazy(rf"\b(?:{'|'.join(f'{name}|{name[:3]}' for name in _WEEKDAYS[:5])}|tues|thurs|saturday|sunday)\b")
ISO_DAY = lazy(r"\d{4}-\d\d-\d\d")
_CLOCK = lazy(r"\d\d?:\d\d")
_PRICED = lazy(rf"{CURRENCY} ?\Z")
_PERCENT = lazy(r" ?(?:%|per ?cent)")
_DIGITS = lazy(r"\d++(?:[ -]\d++)*+")
_CLAUSE_END = lazy(r"[\n;]|[.!?](?=\s)")
# A figure further from the true one than this share of it is no rounding of it.
_ROUGHEST = Decimal("0.12")
LAST_DIGITS = 4

Value = str | int | float


class FactRule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of: `any` of several facts; a `day`, as its date with or without the year, or as its weekday; a number
    `about` this one, however rounded, and with `per: 12` a twelfth of it too, and with `of` its percentage of that,
    `but` for these figures; a word that `starts` so; the last four or more digits of `ends`; or `at_least` so many ids,
    days, times or prices of their kind `other_than` these. No rule holds for a text that states one of `unless`."""

    any: tuple["Value | FactRule", ...] = ()
    day: Annotated[str, Meta(pattern=r"^(\d{4}-\d\d-\d\d|\$\{.+\})$")] | None = None
    about: Value | None = None
    per: Annotated[int, Meta(ge=1)] = 1
    starts: Annotated[str, Meta(min_length=3)] | None = None
    ends: Value | None = None
    other_than: tuple[Value, ...] = ()
    at_least: Annotated[int, Meta(ge=1)] = 1
    but: tuple[Value, ...] = ()
    of: Value | None = None
    unless: tuple["Value | FactRule", ...] = ()

    def __post_init__(self) -> None:
        if sum(map(bool, (self.any, self.day, self.about, self.starts, self.ends, self.other_than))) != 1:
            raise ValueError("A rule has exactly one of any, day, about, starts, ends and other_than")
        if isinstance(self.about, str):
            raise ValueError("`about` takes a number")  # It is typed as a value so that a file may give a variable.
        if self.of is not None and (isinstance(self.of, str) or not (self.of and self.about)):
            raise ValueError("`of` goes with `about`, and takes a number other than zero")
        if self.ends and len(_digits_of(self.ends)) < LAST_DIGITS:
            raise ValueError(f"`ends` takes a value with at least {LAST_DIGITS} digits")
        if self.other_than and not any(map(str.isdigit, str(self.other_than[0]))):
            raise ValueError("`other_than` takes ids, days, times or prices")
        for written in (self.day, *self.other_than):
            if ISO_DAY.fullmatch(str(written)):
                date.fromisoformat(str(written))

    def __str__(self) -> str:
        return f"{self._sought()} (without {' or '.join(map(str, self.unless))})" if self.unless else self._sought()

    def _sought(self) -> str:
        if self.any:
            return " or ".join(map(str, self.any))
        if self.about:
            return f"about {self.about}"
        if self.starts:
            return f"{self.starts}…"
        if self.ends:
            return f"…{_digits_of(self.ends)[-LAST_DIGITS:]}"
        if self.other_than:
            count = "another" if self.at_least == 1 else f"{self.at_least} others"
            return f"{count} beside {listed(self.other_than)}"
        return str(self.day)


Fact = Value | FactRule
# A label, and the value that belongs to it. A label with null has none.
Pair = tuple[Value, Value | None]


def listed(facts: Iterable[Fact]) -> str:
    return ", ".join(map(str, facts))


def stated(text: str, facts: Iterable[Fact]) -> list[str]:
    """Each of the facts that a text states, in words."""
    return [words for fact in facts if (words := _as_stated(text, fact)) is not None]


def unstated(text: str, facts: Iterable[Fact]) -> list[str]:
    """Each of the facts that a text does not state in any spelling."""
    return [str(fact) for fact in facts if _as_stated(text, fact) is None]


def values_in(facts: Iterable[Fact]) -> Iterator[Value]:
    """The plain values by which a text can state these facts."""
    for fact in facts:
        if not isinstance(fact, FactRule):
            yield fact
        elif fact.day:
            yield fact.day
        else:
            yield from values_in(fact.any)


def mixed_up(text: str, pairs: tuple[Pair, ...]) -> list[str]:
    """The values that a text puts against the wrong labels, in words.

    A sentence with as many labels as values pairs them in their order. One stray pairing is no mix-up, since
    "beside the salary there was £200" makes one; it takes two, and no sentence that has them right.
    """
    values = [value for _, value in pairs if value is not None]
    made: list[Pair] = []
    for clause in _CLAUSE_END.split(text) if pairs else ():
        labels_there, values_there = _in_order(clause, (label for label, _ in pairs)), _in_order(clause, values)
        if len(labels_there) == len(values_there):
            made += zip(labels_there, values_there, strict=True)
    confirmed = {value for label, value in made if (label, value) in pairs}
    wrong = {value: label for label, value in made if value not in confirmed}
    return [f"{value} against {label}" for value, label in wrong.items()] if len(wrong) > 1 else []


def shape_of(identifier: str) -> re.Pattern[str]:
    """A pattern for folded ids that differ from this one in their digits alone."""
    pattern = re.sub(r"\d+", lambda digits: rf"\d{{{len(digits[0])}}}", re.escape(fold(identifier)))
    return re.compile(rf"(?<![a-z\d]){pattern}(?!\d)")


def _in_order(text: str, values: Iterable[Value]) -> list[Value]:
    places = {value: place for value in values if (place := first_mention(text, value)) is not None}
    return sorted(places, key=places.__getitem__)


def _as_stated(text: str, fact: Fact) -> str | None:
    """What the text says that states a fact, or None if it does not state it."""
    if not isinstance(fact, FactRule):
        return str(fact) if mentions(text, fact) else None
    folded, found = fold(text), []
    if fact.any:
        found = stated(text, fact.any)
    elif fact.day:
        found = [fact.day] if _names_day(folded, date.fromisoformat(fact.day)) else []
    elif fact.about:
        amounts = {Decimal(str(fact.about)), Decimal(str(fact.about)) / fact.per}
        folded = re.sub(r" ?grand\b", " thousand", folded)
        found = [
            folded[start:end]
            for number, start, end in numbers_in(folded)
            if any(_is_rounding(number, amount) for amount in amounts) and not stated(str(number), fact.but)
        ]
        if fact.of:
            found += _percentages_near(folded, 100 * Decimal(str(fact.about)) / Decimal(str(fact.of)))
    elif fact.starts:
        found = re.findall(rf"\b{re.escape(' '.join(tokens(fact.starts)))}\w*", " ".join(tokens(text)))
    elif fact.ends:
        whole = _digits_of(fact.ends)
        runs = (run for group in _DIGITS.findall(folded) for run in (squash(group), *tokens(group)))
        found = [run for run in runs if len(run) >= LAST_DIGITS and whole.endswith(run)]
    elif len(others := _others(folded, fact.other_than)) >= fact.at_least:
        found = [", ".join(others[:3])]
    return found[0] if found and not stated(text, fact.unless) else None


def _digits_of(value: Value) -> str:
    return re.sub(r"\D", "", str(value))


def _names_day(folded: str, day: date) -> bool:
    """Whether a text has the date; or, if it has no date at all, the weekday or the day of the month."""
    if re.search(rf"(?<![\d/])(?:0?{day.day}/0?{day.month}|0?{day.month}/0?{day.day})(?![\d/])", folded):
        return True
    if dates := {found for found, _, _ in dates_in(folded)}:
        return day.replace(year=NO_YEAR) in dates
    weekdays = {name[:3] for name in _WEEKDAY.findall(folded)}
    return _WEEKDAYS[day.weekday()][:3] in weekdays or bool(re.search(rf"\b{day.day}(?:st|nd|rd|th)\b", folded))


def _is_rounding(number: Decimal, amount: Decimal) -> bool:
    """Whether a number is the amount, rounded up or down at the number's own last digit that is not zero."""
    unit = Decimal(10) ** int(number.normalize().as_tuple().exponent)
    return abs(number - amount) < max(unit, Decimal(1)) and abs(number - amount) <= abs(amount) * _ROUGHEST


def _percentages_near(folded: str, percentage: Decimal) -> list[str]:
    return [
        f"{folded[start:end]}%"
        for number, start, end in numbers_in(folded)
        if _PERCENT.match(folded, end) and _is_rounding(number, percentage)
    ]


def _others(folded: str, known: tuple[Value, ...]) -> list[str]:
    """What a text has of the first value's kind, that is none of the values."""
    first, written = known[0], [fold(str(value)) for value in known]
    if not isinstance(first, str):
        prices = (found for found in numbers_in(folded) if _PRICED.search(folded, max(found[1] - 5, 0), found[1]))
        return _unlike(folded, prices, {number for value in written for number, _, _ in numbers_in(value)})
    if ISO_DAY.fullmatch(first):
        days = {day for value in written for day, _, _ in dates_in(value)}
        weekdays = {_WEEKDAYS[day.weekday()][:3] for day in days if day.year != NO_YEAR}
        strays = [name for name in dict.fromkeys(_WEEKDAY.findall(folded)) if name[:3] not in weekdays]
        return _unlike(folded, dates_in(folded), days) or strays
    if _CLOCK.fullmatch(first):
        moments = {moment for value in written for moment, _, _ in times_in(value)}
        return _unlike(folded, times_in(folded), moments)
    return [found.upper() for found in dict.fromkeys(shape_of(first).findall(folded)) if found not in written]


def _unlike(folded: str, readings: Iterable[tuple[Hashable, int, int]], known: Iterable[Hashable]) -> list[str]:
    """The words of each place that cannot be read as any of the known values."""
    by_place: defaultdict[tuple[int, int], set[Hashable]] = defaultdict(set)
    for value, start, end in readings:
        by_place[start, end].add(value)
    wanted = set(known)
    right = [place for place, values in by_place.items() if values & wanted]
    strays = (
        folded[start:end]
        for start, end in by_place
        if not any(start < right_end and right_start < end for right_start, right_end in right)
    )
    return list(dict.fromkeys(strays))
