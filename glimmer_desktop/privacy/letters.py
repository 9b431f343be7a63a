"""Text reduced to its letters and digits, so that case, spacing, punctuation and Unicode form drop out."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from ..regexes import lazy

# Thai, kana and Chinese put no space between words, so each character is a token. So is each Korean syllable,
# which folds to its letters, because particles are written onto a name.
UNSPACED = "\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# The vowel signs of Indian scripts are marks to Unicode, but a word is not the same word without them.
_INDIC = "\u0900-\u0963\u0970-\u0dff"
_TOKEN = lazy(rf"[0-9]+|[\u1100-\u115f][\u1160-\u11ff]*|[{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|[{_INDIC}])++")
_ASCII_TOKEN = lazy(r"[0-9]+|[a-z]+")
_IS_UNSPACED = lazy(f"[{UNSPACED}]")
_IS_INDIC = lazy(f"[{_INDIC}]")
# Letters that no Unicode form reduces, and Cyrillic and Greek ones that pass for Latin.
_PLAIN = {
    **dict(zip("øłđðı", "olddi", strict=True)),
    **dict(zip("авекмнорстухіѕј", "abekmhopctyxisj", strict=True)),
    **dict(zip("αβεικορτχ", "abeikoptx", strict=True)),
} | {"æ": "ae", "œ": "oe", "þ": "th", "’": "'", "ʼ": "'", "−": "-"}


class _Folding(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isdecimal():
            folded = str(unicodedata.decimal(character))
        elif unicodedata.category(character) == "Pd":
            folded = "-"
        else:
            parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
            folded = "".join(_PLAIN.get(part, part) for part in parts if not _is_dropped(part))
        self[code] = folded
        return folded


def _is_dropped(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") and not _IS_INDIC.match(character)


_FOLDING = _Folding()


def fold(text: str) -> str:
    """The text in lower case, without accents, and with letters that look alike made the same."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


def tokens(text: str) -> list[str]:
    """The folded words and runs of digits."""
    folded = fold(text)
    return (_ASCII_TOKEN if folded.isascii() else _TOKEN).findall(folded)


def squash(text: str) -> str:
    """The tokens of a text run together."""
    return "".join(tokens(text))


def is_unspaced(text: str) -> bool:
    """Whether it starts in a script that has no spaces."""
    return bool(_IS_UNSPACED.match(text))


class Letters:
    """A text with its folded form, and the way back from one to the other.

    `squashed` is the tokens run together. `starts` and `ends` map its token boundaries to places in `folded`.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        found = list((_ASCII_TOKEN if self.folded.isascii() else _TOKEN).finditer(self.folded))
        parts = list(map(re.Match.group, found))
        bounds = list(accumulate(map(len, parts), initial=0))
        self.squashed = "".join(parts)
        self.starts: dict[int, int] = dict(zip(bounds, map(re.Match.start, found), strict=False))
        self.ends: dict[int, int] = dict(zip(bounds[1:], map(re.Match.end, found), strict=True))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of `folded` stands in the text, with the accents that follow it."""
        if self.text.isascii():
            return start, end
        last = bisect_right(self._folded_up_to, end - 1)
        return bisect_right(self._folded_up_to, start), bisect_right(self._folded_up_to, self._folded_up_to[last])

    @cached_property
    def _folded_up_to(self) -> list[int]:
        return list(accumulate(map(len, map(_FOLDING.__getitem__, map(ord, self.text)))))
