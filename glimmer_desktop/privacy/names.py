"""Tell a name from the ordinary word that is spelt the same: Will from will, May from the month."""

import re
from functools import cache

from ..bundled import RESOURCES
from ..workspace.kinds import MONTHS

_ADDRESSED = re.compile(
    r"\b(?:(?:mr|mrs|ms|miss|mx|dr|prof|herr|frau|mme|sra?)\.?|dear|hi|hello|named|surname(?: is|:)?) $",
    re.IGNORECASE,
)
_MID_SENTENCE = re.compile(r"[a-z,] $")
_OF_TIME = re.compile(
    r"(?:\d|\b(?:in|of|on|since|until|by|from|for|to|and|early|late|mid|last|next|this)) $", re.IGNORECASE
)
_PERSON_FOLLOWS = re.compile(r"['’]s\b| (?:has|had|is|was|said|says|asked|wrote|called|wants|reported)\b")


@cache
def _ordinary_words() -> frozenset[str]:
    lines = (RESOURCES / "name-words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split()) | MONTHS.keys()


def is_ordinary(word: str) -> bool:
    return word in _ordinary_words()


def reads_as_name(word: str, text: str, start: int, end: int, *, eager: bool) -> bool:
    if not is_ordinary(word) or (eager and text[start].isupper()):
        return True
    before, capital = text[max(start - 24, 0) : start], text[start:end].istitle()
    if _ADDRESSED.search(before):
        return capital or text[start:end].isupper() or not re.search(r"(?:hi|hello|named|miss) $", before.lower())
    if word in MONTHS:
        dated = _OF_TIME.search(before) or re.match(r"\.? \d|['’]s| (?:is|was|has|had)\b", text[end : end + 6])
        return capital and not dated and bool(_PERSON_FOLLOWS.match(text, end))
    # In a Heading Like This One a capital says nothing, so the word before must be in lower case.
    in_prose = _MID_SENTENCE.search(before) and before.split()[-1].islower()
    return capital and bool(in_prose) and not re.match(r" [A-Z]", text[end : end + 2])
