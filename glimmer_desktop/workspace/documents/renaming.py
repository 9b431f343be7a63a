"""Tell a document whose file was renamed or moved from one that is gone and another that is new."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...ledger.records import Change
from .fields import VERSION


class Traits(NamedTuple):
    """What a document is known by, apart from its key. Only the first must match; the others tell copies apart."""

    version: str
    # Of its whole file, which for an attachment is the mail.
    file_digest: str
    # The last part of its key.
    name: str


def renamed_among(gone: dict[str, Traits], new: dict[str, Traits]) -> dict[str, str]:
    """The earlier key of each new document that is one of those gone. Where it could be either of two, it has none."""
    renamed: dict[str, str] = {}
    for count in range(len(Traits._fields), 0, -1):
        earlier = _by_traits(gone, set(renamed.values()), count)
        for traits, keys in _by_traits(new, set(renamed), count).items():
            if len(keys) == 1 and len(earlier.get(traits, ())) == 1:
                renamed[keys[0]] = earlier[traits][0]
    return renamed


def renamings_in(changes: Iterable[Change]) -> Iterator[tuple[Change, Change]]:
    """The deletions among an import's changes, each with the creation after it that gave the document a new key."""
    for first, second in pairwise(changes):
        was, now = (first.before or {}).get(VERSION), (second.after or {}).get(VERSION)
        if first.after is None and second.before is None and was and was == now:
            yield first, second


def _by_traits(documents: dict[str, Traits], paired: set[str], count: int) -> dict[Sequence[str], list[str]]:
    keys: dict[Sequence[str], list[str]] = {}
    for key, traits in documents.items():
        if key not in paired:
            keys.setdefault(traits[:count], []).append(key)
    return keys
