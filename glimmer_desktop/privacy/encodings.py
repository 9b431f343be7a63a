"""Stretches of text that hide other text: URL escapes, HTML entities, JSON escapes, base64 and hex."""

import base64
import html
import re
from collections.abc import Iterator
from urllib.parse import unquote_plus

_ESCAPED_WORD = re.compile(r"%[0-9A-Fa-f]{2}|&#?\w+;|\\u[0-9A-Fa-f]{4}|\\[nrt]")
_WORD = re.compile(r"\S+")
_JSON_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})|\\[nrt]")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}(?:\r?\n[A-Za-z0-9+/_-]{4,})*={0,2}")
_HEX = re.compile(r"\b(?:[0-9A-Fa-f]{2}){6,}\b")
_READABLE = re.compile(r"[^\x00-\x08\x0e-\x1f\ufffd]{5,}")
_SPELT_OUT = re.compile(r"\s?[\[({]\s?(?:at|dot)\s?[\])}]\s?| (?:at|dot) ", re.IGNORECASE)


def decodings(text: str) -> Iterator[tuple[str, int, int]]:
    """Each hidden text, with the stretch that hides it."""
    if _ESCAPED_WORD.search(text):
        for word in _WORD.finditer(text):
            if _ESCAPED_WORD.search(word[0]):
                # With its neighbours, since only part of a value may be escaped.
                start, end = _around(text, *word.span())
                plain = html.unescape(unquote_plus(text[start:end]))
                yield _JSON_ESCAPE.sub(lambda found: chr(int(found[1] or "20", 16)), plain), start, end
    for found in _SPELT_OUT.finditer(text):
        start, end = _around(text, *found.span(), words=5)
        yield _SPELT_OUT.sub(" ", text[start:end]), start, end
    for found in _BASE64.finditer(text):
        run = "".join(found[0].rstrip("=").split()).replace("-", "+").replace("_", "/")
        if not (run[1:].islower() or run.isupper() or run.isdigit()):
            # A path or a prefix before the encoded part shifts it by up to three characters.
            for shift in range(4):
                part = run[shift:]
                part = part[:-1] if len(part) % 4 == 1 else part
                if readable := _READABLE.findall(base64.b64decode(part + "==").decode(errors="replace")):
                    yield " ".join(readable), *found.span()
    for found in _HEX.finditer(text):
        if _READABLE.fullmatch(plain := bytes.fromhex(found[0]).decode(errors="replace")):
            yield plain, *found.span()


def _around(text: str, start: int, end: int, words: int = 3) -> tuple[int, int]:
    for _ in range(words):
        start = text.rfind(" ", max(start - 80, 0), max(start - 1, 0)) + 1 or max(start - 80, 0)
        following = text.find(" ", end + 1, end + 80)
        end = following if following >= 0 else min(end + 80, len(text))
    return start, end
