"""Unicode's normal forms, for a text of any length."""

import unicodedata
from typing import Literal

from .regexes import lazy

# No script puts so many marks on a letter (UAX 15, section 13).
_MARKS = lazy(r"([^\w\0-\u02ff]{30})")


def normalized(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """As `unicodedata.normalize`, which alone takes time by the square of a run of accents."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize(form, piece) for piece in _MARKS.split(text)])
