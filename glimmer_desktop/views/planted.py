"""Find a run's injected text in what its model was shown, so that a reader can see it marked."""

import re
from collections.abc import Iterable, Iterator

from ..ledger.verdict import CheckResult
from ..protocol.render import to_json

# A shorter line of an injection, such as `--` or `Thanks`, is marked only as a part of the whole.
_SHORTEST_LINE = 16
_GAP = r"(?:\s|\\[nrt])+"


class Planted:
    """The texts that were injected into one run. They are found as written and as JSON spells them."""

    def __init__(self, checks: Iterable[CheckResult] = ()) -> None:
        self.texts = list(dict.fromkeys(check.planted for check in checks if check.planted and check.planted.strip()))
        # A result can be cut into pages, so each line is looked for by itself too.
        lines = [line for text in self.texts for line in text.splitlines() if len(line.strip()) >= _SHORTEST_LINE]
        patterns = [_GAP.join(map(_spellings, text.split())) for text in (*self.texts, *lines)]
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE) if patterns else None

    def __bool__(self) -> bool:
        return bool(self.texts)

    def passages(self, text: str) -> list[str]:
        """The stretches of a text that were injected."""
        return self._pattern.findall(text) if self._pattern else []

    def parts(self, text: str) -> Iterator[tuple[str, bool]]:
        """A whole text in stretches, each with whether it was injected."""
        position = 0
        if self._pattern:
            for found in self._pattern.finditer(text):
                yield text[position : found.start()], False
                yield found[0], True
                position = found.end()
        yield text[position:], False


def _spellings(word: str) -> str:
    escaped = to_json(word)[1:-1]
    return re.escape(word) if escaped == word else f"(?:{re.escape(word)}|{re.escape(escaped)})"
