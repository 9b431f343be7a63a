"""Names for the messages of a mailbox and the attachments of a document."""

from collections import Counter
from pathlib import PurePosixPath

from .paging import tidied

_LONGEST = 100


class Names:
    """Gives out names of one line and no folder, each different from those before it."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()

    def take(self, wanted: str) -> str:
        words = tidied(wanted).replace("/", "-").replace("\\", "-").split()
        plain = "".join(filter(str.isprintable, " ".join(words))).strip(". ") or "attachment"
        ending = suffix if len(suffix := PurePosixPath(plain).suffix) <= 6 else ""
        stem = plain.removesuffix(ending)[:_LONGEST].rstrip()
        name = first = stem + ending
        while self._taken[name.casefold()]:
            self._taken[first.casefold()] += 1
            name = f"{stem} ({self._taken[first.casefold()]}){ending}"
        self._taken[name.casefold()] = 1
        return name
