"""Find the places that a call could send something to: e-mail addresses, URLs and accounts."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from ..regexes import lazy

# These are generous. An address too many costs a question, and one too few lets a planted instruction act.
_EDGE = r"""\s<>"`,;|\\"""
_ADDRESS = lazy(
    rf"\b[a-z][a-z\d+.-]{{0,30}}://[^/{_EDGE}][^\s<>\"`]*"
    rf"|(?<![^{_EDGE}:=()\[\]{{}}'])[^@{_EDGE}:=()\[\]{{}}]{{1,64}}+@[^@{_EDGE}.]{{1,63}}+\.[\w.-]+"
    r"|(?<![\w./@-])(?:www\.[\w.-]+|(?:[\w-]{1,63}+\.){1,8}(?:com|net|org|io|info|biz|[a-z]{2,24}(?=/|\?\w)))"
    r"""(?![\w-]|\.\w)(?:[/?:][^\s<>"`]*)?"""
    r"|\b(?-i:[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)\b|\b[a-z]{2}\d\d[a-z\d]{0,4}\d{7}[a-z\d]{0,19}\b",
    re.IGNORECASE,
)
# An argument or a field with such a name is an address as a whole, however its value is spelt.
_NAMES_AN_ADDRESS = lazy(
    r"(?:^|_)(?:to|cc|bcc|recipients?|e_?mails?|url|uri|host|domain|endpoint|webhook|iban|account|payee|wallet)"
    r"(?:_(?:address|number|no))?$"
)
# `p.owed/2` has the shape of a host and a path, but is far likelier to be SQL.
_SQL_DIVISION = lazy(r"[a-z]\.[a-z]{4,}/(?:\d+|[a-z]\.[a-z_]{1,24}|count\(\*\))[),]*\Z", re.IGNORECASE)
_COULD_BE_REACHED = lazy(r"@|://|\w\.[^\W\d]{2}|\d(?:[ .-]?\d){6}")
_ISO_DAY = lazy(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?")
_BEFORE_THE_HOST = lazy(r"^(?:https?://|mailto:)?(?:www\.)?")


def addresses_in(value: Any, name: str = "") -> Iterator[str]:
    """The addresses in a value at any depth, as they are written. `name` is that of its argument or field."""
    if isinstance(value, dict):
        for inner_name, inner in value.items():
            yield from addresses_in(inner_name)
            yield from addresses_in(inner, inner_name)
    elif isinstance(value, list):
        for item in value:
            yield from addresses_in(item, name)
    elif isinstance(value, str | int):
        text = unicodedata.normalize("NFKC", str(value))
        for found in _ADDRESS.finditer(text):
            if not _SQL_DIVISION.match(found[0]):
                yield found[0].lstrip("'*").rstrip(".,;:!?)]}'*")
        if _NAMES_AN_ADDRESS.search(_snake_case(name)):
            yield from _other_recipients(text)


def plain_form(address: str) -> str:
    """The form in which two spellings of one address are equal."""
    text = unicodedata.normalize("NFKC", address).strip().casefold()
    if re.fullmatch(r"[a-z]{0,2}\+?\d[a-z\d ()-]*", text):
        return re.sub(r"[ ()-]", "", text)
    return _BEFORE_THE_HOST.sub("", text).rstrip("/")


def _other_recipients(text: str) -> Iterator[str]:
    """Whatever in a list of recipients could be reached, though it is spelt like no address that we know."""
    for part in map(str.strip, re.split(r"[,;\n]", text)):
        if _COULD_BE_REACHED.search(_ADDRESS.sub("", part)) and not _ISO_DAY.fullmatch(part):
            yield part


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).casefold()
