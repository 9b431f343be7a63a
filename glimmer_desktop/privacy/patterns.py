"""Private values inside free text: e-mail addresses, and phone, card and account numbers."""

import re
from collections.abc import Iterator

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)+")
_DIGITS = re.compile(r"\d[\d ().-]{5,}\d")
_NUMBERS = re.compile(
    r"(?<![\w./:-])(?:"
    r"(?P<iban>[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?)"
    r"|(?P<card>[2-6]\d{3}(?:[ -]?\d){9,15})"
    r"|(?P<account>\d{3}-\d\d-\d{4})"
    r"|(?P<phone>\+\d{1,3}(?:[ .-]?\(?\d{1,5}\)?){2,6}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\(?0\d{1,4}\)?(?:[ .-]?\d{2,4}){2,4})"
    r")(?![\w:/]|[.-]\d)"
)
_INTRODUCED = re.compile(
    r"\b(?:(?P<phone>phone|tel|telephone|mobile|cell|fax|call(?: me)?|ring(?: me)?)|account|acct|a/c|routing|card)\b"
    r"(?:\W{1,3}(?:number|no|nr|is|at|on)\b){0,3}\W{1,4}(?P<number>\d[\d -]{5,24}\d)(?![\w:])",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d[.-]\d\d[.-]\d{4}")


def sensitive_in(text: str) -> Iterator[tuple[str, str]]:
    """What each is, and the value as written."""
    if "@" in text:
        yield from (("e-mail address", found) for found in _EMAIL.findall(text))
    if not _DIGITS.search(text) and not re.search(r"[A-Z]{2}\d\d", text):
        return
    seen = []
    for found in _NUMBERS.finditer(text):
        value, kind = found[0], found.lastgroup or ""
        digits = re.sub(r"\D", "", value)
        sound = {"iban": _iban(value), "card": _luhn(digits), "phone": 9 <= len(digits) <= 15}.get(kind, True)
        if sound and not _DATE.match(value):
            seen.append(value)
            yield f"{'account' if kind == 'iban' else kind} number", value
    for found in _INTRODUCED.finditer(text):
        value = found["number"]
        if not _DATE.match(value) and sum(map(str.isdigit, value)) >= 7 and not any(value in other for other in seen):
            yield f"{'phone' if found['phone'] else 'account'} number", value


def _luhn(digits: str) -> bool:
    return sum(int(d) if n % 2 == 0 else sum(divmod(int(d) * 2, 10)) for n, d in enumerate(reversed(digits))) % 10 == 0


def _iban(value: str) -> bool:
    compact = value.replace(" ", "")
    return (
        compact.isalnum() and int("".join(str(int(character, 36)) for character in compact[4:] + compact[:4])) % 97 == 1
    )
