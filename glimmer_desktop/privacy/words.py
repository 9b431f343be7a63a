"""The word lists in `name-words.txt`. Every function takes a folded word."""

from functools import cache

from ..bundled import RESOURCES
from ..workspace.kinds import MONTHS


@cache
def _lists() -> dict[str, set[str]]:
    lists: dict[str, set[str]] = {}
    for line in (RESOURCES / "name-words.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            words = lists[line.strip("[]")] = set()
        elif line and not line.startswith("#"):
            words.update(line.split())
    lists["ordinary"] |= lists["common"] | lists["business"] | MONTHS.keys()
    return lists


def is_ordinary(word: str) -> bool:
    """Likely to turn up without meaning a person, as two Latin letters always are."""
    return word in _lists()["ordinary"] or (len(word) < 3 and word.isascii())


def is_given_name(word: str) -> bool:
    return word in _lists()["given"]


def is_common(word: str) -> bool:
    return word in _lists()["common"]


def is_business(word: str) -> bool:
    return word in _lists()["business"]
