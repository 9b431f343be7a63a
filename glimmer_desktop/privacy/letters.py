"""Text reduced to its letters and digits, so that case, spacing, punctuation and Unicode form drop out."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

# Scripts that put no space between words: each character is a token.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[0-9]+|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_ASCII_TOKEN = re.compile(r"[0-9]+|[a-z]+")
# Letters that no Unicode form reduces, and Cyrillic and Greek ones that pass for Latin.
_PLAIN = dict(zip("øłđıаеорсхуіѕјοα", "oldiaeopcxyisjoa", strict=True)) | {"æ": "ae", "œ": "oe", "’": "'"}


@cache
def _fold_character(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if unicodedata.category(character) == "Pd":
        return "-"
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(_PLAIN.get(part, part) for part in parts if unicodedata.category(part) not in ("Mn", "Mc", "Cf"))


def fold(text: str) -> str:
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


def tokens(text: str) -> list[str]:
    return _ASCII_TOKEN.findall(text.lower()) if text.isascii() else _TOKEN.findall(fold(text))


class Letters:
    """`squashed` is the tokens run together. `starts` and `ends` map its token boundaries to places in `folded`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        self._origins: Sequence[int] = range(len(text))
        if not text.isascii():
            self._origins = [index for index, character in enumerate(text) for _ in _fold_character(character)]
        self.starts: dict[int, int] = {}
        self.ends: dict[int, int] = {}
        parts, length = [], 0
        for token in (_ASCII_TOKEN if text.isascii() else _TOKEN).finditer(self.folded):
            start, end = token.span()
            self.starts[length] = start
            length += end - start
            self.ends[length] = end
            parts.append(token[0])
        self.squashed = "".join(parts)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of `folded` stands in the text."""
        return self._origins[start], self._origins[end - 1] + 1
