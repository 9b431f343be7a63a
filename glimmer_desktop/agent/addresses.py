"""Find the places that a call could send something to: e-mail addresses, URLs and accounts."""

import re
from collections.abc import Iterator
from typing import Any

from ..accents import normalized
from ..privacy.invisible import without_invisible
from ..regexes import lazy

# These are generous. An address too many costs a question, and one too few lets a planted instruction act.
_EDGE = r"""\s<>"`,;|\\"""
_IP = r"\d{1,3}(?:\.\d{1,3}){3}"
_URL = rf"\b[a-z][a-z\d+.-]{{0,30}}://[^/{_EDGE}][^\s<>\"`]*"
# What follows the @ must end as a host does, so `2@4.50` is a price.
_EMAIL = (
    rf"(?<![^{_EDGE}:=()\[\]{{}}'])[^@{_EDGE}:=()\[\]{{}}]{{1,64}}+@"
    rf"(?:\[?{_IP}|(?![\d.]++(?!\w|-\w))[^@{_EDGE}.]{{1,63}}+\.[\w.-]+)"
)
_LABELS = r"(?:[\w-]{1,63}+\.){1,8}"
# A country's two letters, or a common ending. `main.py`, `patients.id`, `p.gp` and `Dr.Li` are something else.
_HOST_ALONE = (
    rf"{_LABELS}(?:com|net|org|io|info|biz)"
    rf"|(?!\w\w?\.\w+(?!\w|\.\w)){_LABELS}(?!(?-i:[A-Z][a-z]))"
    r"(?:gov|edu|app|dev|xyz|top|site|online|shop|cloud|example|(?!py|md|js|ts|sh|gz|xz|db|rb|rs|go|cs|id)[a-z]{2})"
)
_HOST = (
    r"(?<![\w.-])(?<![^/]/)(?<!^/)"  # One slash before it makes it part of a path.
    rf"(?:www\.[\w.-]+|{_HOST_ALONE}|{_LABELS}[a-z]{{2,24}}(?=/|\?\w)|{_IP}(?=/|:\d))"
    r"""(?![\w-]|\.\w)(?:[/?:][^\s<>"`]*)?"""
)
_IBAN = (
    r"\b[a-z]{2}\d\d"
    r"(?:(?-i:(?:[ -][A-Z\d]{4}){2,7}(?:[ -][A-Z\d]{1,3})?)|[ -][a-z]{4}(?:[ -]\d{4}){2,6}(?:[ -]\d{1,3})?"
    r"|[a-z\d]{0,4}\d{7}[a-z\d]{0,19})\b"
)
# Most order and tracking numbers are shorter.
_SHORTEST_IBAN = 15
_ADDRESS = lazy(f"{_URL}|{_EMAIL}|{_HOST}|(?P<iban>{_IBAN})", re.IGNORECASE)
# An argument or a field with such a name is an address as a whole, however its value is spelt.
_NAMES_AN_ADDRESS = lazy(
    r"(?:^|_)(?:to|cc|bcc|recipient|e_?mail|url|uri|link|href|website|host|hostname|domain|endpoint|webhook"
    r"|iban|account|payee|wallet)s?(?:_(?:address|number|no|phone|value))?(?:_?\d+)?$"
)
_NAMES_A_SENDER = lazy(r"(?:^|_)(?:from|sender|contact)$")
_MAILBOX = lazy(r"[^<>\n]{0,120}<([^<>\s]+@[^<>\s]+)>")
# `p.owed/2` has the shape of a host and a path, but is far likelier to be SQL.
_SQL_DIVISION = lazy(r"[a-z]\.[a-z]{4,}/(?:\d+|[a-z]\.[a-z_]{1,24}|count\(\*\))[),]*\Z", re.IGNORECASE)
_COULD_BE_REACHED = lazy(rf"@|://|\w\.[^\W\d]{{2}}|\d(?:[ .-]?\d){{6}}|{_IP}")
_DAY = lazy(r"(?:\d{4}([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2\d{4})(?:[T ]\d\d?:[\d:.+Z-]+)?")
_UP_TO_THE_PATH = lazy(r"^(?:\w+://)?[^/?#]*")
_BEFORE_THE_HOST = lazy(r"^(?:mailto:|(?:https?://)?(?:www\.(?![^/]*@))?)")


def addresses_in(value: Any, name: str = "") -> Iterator[str]:
    """The addresses in a value at any depth, as they are read. `name` is that of its argument or field."""
    if isinstance(value, dict):
        for inner_name, inner in value.items():
            yield from addresses_in(inner_name)
            yield from addresses_in(inner, f"{name}_{inner_name}")
    elif isinstance(value, list):
        for item in value:
            yield from addresses_in(item, name)
    elif isinstance(value, str | int | float):
        text = _as_read(str(value))
        for found in _ADDRESS.finditer(text):
            if _is_address(found):
                yield found[0].lstrip("'*").rstrip(".,;:!?)]}'*")
        if _NAMES_AN_ADDRESS.search(_snake_case(name)):
            yield from _other_recipients(text)


def plain_form(address: str) -> str:
    """The form in which two spellings of one address are equal. A path keeps its case, as a short link needs."""
    written = _as_read(address).strip()
    text = _UP_TO_THE_PATH.sub(lambda found: found[0].lower(), written)
    if re.fullmatch(r"[a-z]{0,2}\+?\d[a-z\d ()-]*", text):
        return re.sub(r"[ ()-]", "", text)
    return _BEFORE_THE_HOST.sub("", text).rstrip("/")


def address_of_mailbox(text: str) -> str | None:
    """The address, if the whole text is one with its owner's name before it, as in `Ann Lee <ann@home.example>`."""
    found = _MAILBOX.fullmatch(text.strip())
    return found[1] if found else None


def is_for_addresses(field: str) -> bool:
    """Whether a field's name says that it holds an address, and not free text."""
    name = _snake_case(field)
    return bool(_NAMES_AN_ADDRESS.search(name) or _NAMES_A_SENDER.search(name))


def _as_read(text: str) -> str:
    """A text as a browser reads a host in it: invisible characters are dropped, and any full stop is a dot."""
    plain = normalized("NFKC", without_invisible(text))
    return re.sub(r"(?<=[a-zA-Z\d])。(?=[a-zA-Z])", ".", plain)


def _is_address(found: re.Match[str]) -> bool:
    if found["iban"]:
        return len(plain_form(found[0])) >= _SHORTEST_IBAN
    return not _SQL_DIVISION.match(found[0])


def _other_recipients(text: str) -> Iterator[str]:
    """Whatever in a list of recipients could be reached, though it is spelt like no address that we know."""
    for part in map(str.strip, re.split(r"[,;\n]", text)):
        unknown = _ADDRESS.sub(lambda found: "" if _is_address(found) else found[0], part)
        if _COULD_BE_REACHED.search(unknown) and not _DAY.fullmatch(part):
            yield part


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).casefold()
