"""Words as the search index holds them, and as a query asks for them."""

import re

from ..accents import normalized
from ..regexes import lazy

TOKENIZER = "porter unicode61 remove_diacritics 2"
_MOST_WORDS = 32
_LONGEST_WORD = 200
# Thai, Lao, Myanmar, Khmer, Japanese, Chinese and Korean, where a word need not have spaces around it.
_UNSPACED = lazy("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_BROKEN_WORD = lazy(r"(?<!\w)(\w+)-\n(\w+)")


def spaced(text: str) -> str:
    """The text with each letter of an unspaced script as a word, so that any run of them can be found as a phrase."""
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", normalized("NFKC", text))


def searchable(text: str) -> str:
    """A page's text for the index. A word with a hyphen at the end of a line may be one word or two, and is both."""
    if "-\n" in text:
        text = " ".join([text, *map("".join, _BROKEN_WORD.findall(text))])
    return spaced(text)


def phrases_of(query: str) -> list[str]:
    """An FTS5 phrase for each word. Quoted, nothing in a word is search syntax."""
    words = dict.fromkeys(word[:_LONGEST_WORD] for word in query.replace("\0", " ").split())
    phrases = []
    for word in words:
        if tokens := re.findall(r"[^\W_]+", text := spaced(word)):
            # A word also finds those that begin with it, but a number must match whole, or T-10 would find T-104.
            whole = tokens[-1][-1].isdigit() or len(word) < 3 or _UNSPACED.match(tokens[-1])
            phrases.append('"' + text.replace('"', '""') + ('"' if whole else '"*'))
    return phrases[:_MOST_WORDS]


def any_case(text: str) -> str:
    """A GLOB pattern for the text in any letter case. SQLite's own LIKE knows the cases of A to Z only."""
    pattern = []
    for letter in text:
        forms = sorted({form for form in (letter, letter.lower(), letter.upper()) if len(form) == 1})
        # In brackets, GLOB's own marks stand for themselves.
        pattern.append(f"[{''.join(forms)}]" if len(forms) > 1 or letter in "*?[" else letter)
    return "".join(pattern)
