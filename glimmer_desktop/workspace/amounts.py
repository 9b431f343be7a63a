"""How numbers and money are spelt. Everything here takes text that `kinds` has put in lower case and plain forms."""

import re

from ..regexes import lazy
from .locales import CURRENCIES


def _any_of(signs: list[str]) -> str:
    return "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))


_WORDS = [sign for sign in CURRENCIES if sign.isalpha() and sign.islower()]
_SIGNS = [sign for sign in CURRENCIES if sign not in _WORDS]
# A word that runs on into digits is more likely an id, such as CAD100, unless it is one of the commonest codes.
CURRENCY = rf"(?:{_any_of(_SIGNS)}|(?:usd|eur|gbp|chf|rp)(?![a-z])|(?:{_any_of(_WORDS)})(?:\.|(?![\w-])))"
_UNIT = lazy(rf"{CURRENCY}|%")
_NO_FIGURES = str.maketrans("", "", "0123456789.,")
_NO_CENTS = lazy(r"(?<=\d)[.,]--?")
_DIGITS = lazy(r"(?:(?<![^\W\d])[.,])?\d(?:[.,' ]?\d)*(?:e[-+]?\d+)?")


def _digits_pattern(point: str, grouped: str) -> str:
    # No leading zero and at most fifteen digits: 007 and long ids are not amounts.
    whole = rf"0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:{grouped}|(?:[' ]\d{{3}}){{1,4}})"
    # A dash after the mark, as in 1.200,- and 30.-, stands for no cents.
    return rf"(?:(?:{whole})(?:{point}(?:\d+|--?))?|{point}\d+)(?:e[-+]?\d\d?)?"


def _amount_pattern(digits: str) -> str:
    before, after = rf"(?:(?![\d(]){CURRENCY} *)?", rf"(?: *(?:%|(?![\n)]){CURRENCY}))?"
    plus = r"\+(?:(?! ?\d{7}| ?\d+ \d)|(?=[\d ]+[.,]\d\d(?!\d)))"  # Unless it begins a phone number.
    sign = rf"(?:-|{plus}) ?"
    # A sign stands in one place only: first, after the currency, last, or as brackets.
    return (
        rf"(?:{sign}(?![^\n]*[()]|[^\d\n]*[-+]|[^\n]*(?<![e.,])[-+]))?{before}"
        rf"(?:(?:{sign})?{digits}{after}|{digits}(?: ?-{after}|{after} ?-|(?<=[.,]\d\d)\+)"
        rf"|\({before}{digits}{after}\){after})"
    )


_POINT_DIGITS = _digits_pattern(r"\.", r"(?:,\d{3}){1,4}|(?:,\d\d){1,5},\d{3}")  # The second is India's 12,34,567.
_COMMA_DIGITS = _digits_pattern(",", r"(?:\.\d{3}){1,4}")
WHOLE_NUMBER = r"-?(?:0|[1-9]\d{0,14})"
# The plainest spelling comes first only for speed.
WITH_POINT = rf"{WHOLE_NUMBER}(?:\.\d+)?|{_amount_pattern(_POINT_DIGITS)}"
WITH_COMMA = rf"{WHOLE_NUMBER}(?:,\d+)?|{_amount_pattern(_COMMA_DIGITS)}"
MEASURED_WITH_POINT, MEASURED_WITH_COMMA = (
    rf"[^\d\n<>(]*{digits}[^\d\n)]*" for digits in (_POINT_DIGITS, _COMMA_DIGITS)
)


def value_of(text: str, *, comma: bool, measured: bool = False) -> int | float | None:
    """The number in text that fits one of the patterns. After a measure, a hyphen belongs to its unit."""
    if "-" in text:
        text = _NO_CENTS.sub("", text)
    if not (found := _DIGITS.search(text)):
        return None
    digits = found[0].replace(" ", "").replace("'", "")
    digits = digits.replace(".", "").replace(",", ".") if comma else digits.replace(",", "")
    number = int(digits) if digits.isdecimal() and len(digits) < 19 else float(digits)
    around = text[: found.start()] + ("" if measured else text[found.end() :])
    return -number if "-" in around or "(" in around else number


def units_in(lines: str) -> set[str]:
    """The currencies, and the per cent sign, that these amounts are written with. In $5 CAD the code decides."""
    forms = set(lines.translate(_NO_FIGURES).split("\n"))
    marks = (max(found, key=len) for form in forms if (found := _UNIT.findall(form.replace("-", " "))))
    return {CURRENCIES.get(mark, mark).upper() for mark in marks}
