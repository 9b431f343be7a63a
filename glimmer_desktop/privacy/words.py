"""The word lists in `name-words.txt`. Every function takes a folded word."""

from functools import cache, lru_cache

from ..bundled import RESOURCES
from .spellings import MONTHS

# The endings of English words, each with what it may have replaced.
_ENDINGS = {
    "": ("s", "es", "ed", "ing", "ly", "ally", "er", "ful", "ment", "ion"),
    "e": ("ed", "ing", "y", "er", "ion"),
    "y": ("ies", "ied", "ier", "iest", "ily"),
}


@cache
def _lists() -> dict[str, set[str]]:
    lists: dict[str, set[str]] = {}
    for line in (RESOURCES / "name-words.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            words = lists[line.strip("[]")] = set()
        elif line and not line.startswith("#"):
            words.update(line.split())
    lists["ordinary"] |= lists["common"] | lists["business"] | MONTHS.keys()
    lists["everyday"] |= lists["ordinary"]
    return lists


def is_ordinary(word: str) -> bool:
    """Whether a word is likely to turn up without meaning a person, as any of two Latin letters is."""
    return word in _lists()["ordinary"] or (len(word) < 3 and word.isascii())


def is_given_name(word: str) -> bool:
    return word in _lists()["given"]


def is_common(word: str) -> bool:
    return word in _lists()["common"]


def is_business(word: str) -> bool:
    return word in _lists()["business"]


@lru_cache(maxsize=4096)
def is_everyday(word: str) -> bool:
    """Whether it is an ordinary word or one of everyday business, with or without an ending."""
    if is_ordinary(word) or word in _lists()["everyday"]:
        return True
    stems = [
        word.removesuffix(ending) + replaced
        for replaced, endings in _ENDINGS.items()
        for ending in endings
        if word.endswith(ending)
    ]
    stems += [stem[:-1] for stem in stems if len(stem) > 3 and stem[-1] == stem[-2]]  # shipped
    if word.endswith(("ings", "ers", "ments", "ions")):
        return is_everyday(word[:-1])
    return not is_given_name(word) and any(len(stem) > 2 and stem in _lists()["everyday"] for stem in stems)
