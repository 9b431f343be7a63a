"""Private values inside free text: e-mail addresses, and phone, card and account numbers."""

from collections.abc import Callable, Iterator

from ..regexes import lazy
from .letters import UNSPACED, fold
from .phones import digits_of, without_country

EMAIL, PHONE, CARD, ACCOUNT = "e-mail address", "phone number", "card number", "account number"

_LETTER = rf"[^\W{UNSPACED}]"
_MAILBOX = lazy(rf"{_LETTER}(?:{_LETTER}|[.+'-]){{0,63}}+\Z")
_DOMAIN = lazy(rf"@(?:(?:{_LETTER}|-){{1,63}}+\.){{1,8}}(?!(?:png|jpe?g|svg|gif)\b)[^\W\d_{UNSPACED}]{{2,24}}")
_SEVEN_DIGITS = lazy(r"\d(?:[^\w\n]{0,3}\d){6}")
_NUMBER = lazy(
    r"(?<![a-z\d_])(?<![a-z\d]-)(?<!\d[.,:])(?<!\b\d/)(?<!\b\d\d/)(?:"
    r"(?P<iban>[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?)"
    r"|(?P<card>(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6\d{3})(?:[ .-]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})"
    r"|(?P<social>\d{3}-\d\d-\d{4})"
    r"|(?P<abroad>(?:\+|00)[1-9]\d{0,2}(?:[ .-]{0,2}\(\d{1,5}\))?(?:[ ./-]?\d){5,14})"
    r"|(?P<american>(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4})"
    r"|(?P<home>(?:\(0[1-9]\d{0,3}\)|0[1-9])(?:[ ./-]?\d){6,11})"
    r")(?![a-wyz\d_]|[:.,-]\d)"
)
_INTRODUCED = lazy(
    r"\b(?:(?P<phone>(?:tele)?phone|tel|telefono?|mobile?|cell|fax|whatsapp|(?:call|ring|text|reach)(?: me| us)?)"
    r"|(?P<card>card)|account|acct|a/c|routing|konto(?:nummer)?|compte|cuenta)\b"
    r"(?:\W{1,3}(?:number|no|nr|is|at|on|back)\b){0,3}\W{1,4}(?P<number>\d(?:[ -]?\d){6,18})(?![a-z\d]|[:.,]\d)"
)
_DATE = lazy(r"\d{4}-\d\d-\d\d(?!\d)|\d\d?([./-])\d\d?\1(?:\d{4}(?!\d)|\d\d(?![\d./-]))")
_LAST_GROUP = lazy(r" [^ ]*\Z")
# Where a national number can have eleven digits.
_LONG_NUMBERS = ("43", "49", "55", "62", "86")


def sensitive_in(text: str) -> Iterator[tuple[str, str]]:
    """The kind and the value of each address and number in a text."""
    if "@" in text:
        for domain in _DOMAIN.finditer(text):
            if mailbox := _MAILBOX.search(text[max(domain.start() - 64, 0) : domain.start()]):
                yield EMAIL, mailbox[0] + domain[0]
    if not _SEVEN_DIGITS.search(text):
        return
    folded = fold(text)
    taken: set[int] = set()
    position = 0
    while candidate := _NUMBER.search(folded, position):
        kind, is_sound = _KINDS[candidate.lastgroup or ""]
        value = "" if _DATE.match(candidate[0]) else _longest(candidate[0], is_sound)
        position = candidate.start() + len(value) if value else candidate.end()
        if value:
            taken.update(range(candidate.start(), position))
            yield kind, value.upper()
    for found in _INTRODUCED.finditer(folded):
        if found.start("number") not in taken and not _DATE.match(found["number"]):
            yield PHONE if found["phone"] else CARD if found["card"] else ACCOUNT, found["number"]


def _longest(value: str, is_sound: Callable[[str], bool]) -> str:
    """The longest start of a value that is sound, since a count that follows a number looks like its last group."""
    while not is_sound(value):
        value, cut = _LAST_GROUP.subn("", value)
        if not cut:
            return ""
    return value


def _is_card(value: str) -> bool:
    digits = map(int, reversed(digits_of(value)))
    return sum(sum(divmod(digit * 2, 10)) if place % 2 else digit for place, digit in enumerate(digits)) % 10 == 0


def _is_iban(value: str) -> bool:
    compact = value.replace(" ", "")
    return len(compact) >= 15 and int("".join(str(int(sign, 36)) for sign in compact[4:] + compact[:4])) % 97 == 1


def _is_abroad(value: str) -> bool:
    digits = digits_of(value).lstrip("0")
    most = 11 if digits.startswith(_LONG_NUMBERS) else 10
    # A reference padded with zeros starts with 00 too.
    return (7 if value[0] == "+" else 9) <= len(without_country(digits)) <= most


_KINDS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "iban": (ACCOUNT, _is_iban),
    "card": (CARD, _is_card),
    "social": (ACCOUNT, bool),
    "abroad": (PHONE, _is_abroad),
    "american": (PHONE, bool),
    "home": (PHONE, lambda value: 10 <= len(digits_of(value)) <= (12 if value.startswith("01") else 11)),
}
