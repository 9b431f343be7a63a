"""The units by which a message is compared with what was read: words, codes and numbers, in any script."""

import re
from collections.abc import Iterator

from ..regexes import lazy
from .letters import UNSPACED, fold

# Lao, Myanmar and Khmer put no space between words either. Like Thai, they spell a word with many letters.
_SPELT_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = UNSPACED + _SPELT_UNSPACED
_WORD = lazy(rf"(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])++")
_ASCII_WORD = lazy(r"[a-z]++")
# One run for each script, since a change of script is where a Japanese word ends.
_RUN = lazy(
    rf"[\u3400-\u9fff々]++|[\u30a1-\u30fa\u30fc]++|[\u3040-\u309f]++|[\u1100-\u11ff]++|(?P<spelt>[{_SPELT_UNSPACED}]++)"
)
_CHARACTER = lazy(r"[\u1100-\u115f][\u1160-\u11ff]*|.")
_HIRAGANA = lazy(r"[\u3040-\u309f]")
_IS_UNSPACED = lazy(f"[{_UNSPACED}]")
_CODE = lazy(r"(?<![a-z\d])(?=[a-z\d-]{0,40}\d)(?=[\d-]{0,40}[a-z])[a-z\d]++(?:[-.]\d[a-z\d]*+|(?<=\d)-[a-z\d]++)*+")
_LONG_NUMBER = lazy(r'\d(?:(?:[ ./()-]{0,2}|", ?")\d){5,}+')
_DATE = lazy(r"\d{4}([-/.])\d\d?\1\d\d?(?!\d)|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)(?![\d./-])|\d+\.\d\d?\Z")
HONORIFIC = lazy(fold("さん|さま|様|氏|先生|女士|小姐|님|씨"))
_NOT_ALPHANUMERIC = lazy(r"[^a-z\d]")


def words_in(folded: str) -> list[str]:
    """The words of a folded text. In a script without spaces, every few characters in a row count as a word."""
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    return [word for word, _, _ in placed_words(folded)]


def placed_words(folded: str) -> list[tuple[str, int, int]]:
    """The same words in the order of the text, each with its start and end."""
    words = [(found[0], *found.span()) for found in _WORD.finditer(folded)]
    for run in _RUN.finditer(folded):
        characters = list(_CHARACTER.finditer(folded, *run.span()))
        # Two ideographs say as much as three letters or syllables.
        size = min(3 if run["spelt"] or _HIRAGANA.match(run[0]) else 2, len(characters))
        for first, last in zip(characters, characters[size - 1 :], strict=False):
            words.append((folded[first.start() : last.end()], first.start(), last.end()))
    return sorted(words, key=lambda word: word[1])


def has_no_spaces(word: str) -> bool:
    """Whether a word is of a script that does not show where words end."""
    return bool(_IS_UNSPACED.match(word))


def is_grammar(word: str) -> bool:
    """Whether a word is in the script that Japanese keeps mostly for endings and particles."""
    return bool(_HIRAGANA.match(word))


def codes_in(folded: str) -> Iterator[tuple[str, int, int]]:
    """Letters mixed with digits, such as T-104 or F31.9, without their punctuation."""
    for found in _CODE.finditer(folded):
        if not found[0].isalpha():
            yield _NOT_ALPHANUMERIC.sub("", found[0]), *found.span()


def long_numbers_in(folded: str) -> Iterator[re.Match[str]]:
    """Six or more digits, however they are grouped, that are not a date or an amount."""
    return (found for found in _LONG_NUMBER.finditer(folded) if not _DATE.match(found[0]))
