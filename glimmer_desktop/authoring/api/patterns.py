"""Which of an API's regular expressions a stand-in can be held to."""

import importlib
import re
import warnings
from collections.abc import Iterator
from typing import Any

TOO_SLOW = "can take hours to refuse a value"
# A repeat of at most this many has too few ways to fail to matter.
_FEW = 10


def objection_to_pattern(pattern: str) -> str | None:
    """Why a pattern cannot be kept, as the end of a sentence, or None if it can."""
    with warnings.catch_warnings(action="error"):
        try:
            re.compile(pattern)
            parsed = importlib.import_module("re._parser").parse(pattern)  # Python has no public parser of them.
        except (re.error, Warning, OverflowError, RecursionError):
            return "is not one that Python reads"
    if any(_is_ambiguous(body) for _, body in _repeats_in(parsed)):
        return TOO_SLOW
    return None


def _is_ambiguous(body: Any) -> bool:
    """Whether what is repeated can be just another repeat, as in `(a+ ?)*`. A text then splits in countless ways."""
    return any(body.getwidth()[0] <= least * inner.getwidth()[0] for least, inner in _repeats_in(body))


def _repeats_in(parsed: Any) -> Iterator[tuple[int, Any]]:
    """Each long repeat at any depth: the fewest times that it repeats, and what."""
    for kind, value in parsed:
        if kind.name in ("MAX_REPEAT", "MIN_REPEAT"):
            if value[1] > _FEW and value[1] > value[0]:
                yield value[0], value[2]
            yield from _repeats_in(value[2])
        elif kind.name in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
            yield from _repeats_in(value[-1])
        elif kind.name == "BRANCH":
            for branch in value[1]:
                yield from _repeats_in(branch)
