"""Take private values out of text and of JSON."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .index import Hit
from .patterns import sensitive_in
from .secrets import Secret, Secrets

MASK = "[private]"


class Masker:
    def __init__(self, known: Secrets, texts: Iterable[str], also: Iterable[Secret] = ()) -> None:
        """`texts` is all that a run read and wrote. Whoever turns up there is masked by any part of their name."""
        self._known, self._near = known, Secrets(eager=True)
        near = dict.fromkeys(also)
        for text in texts:
            near |= dict.fromkeys(hit.owners[0] for hit in known.found_in(text) if hit.whole)
            near |= dict.fromkeys(Secret(value, "", "", kind) for kind, value in sensitive_in(text))
        for secret in near:
            self._near.add(secret)

    def hits(self, text: str) -> list[Hit[Secret]]:
        """In order, with those that overlap joined."""
        joined: list[Hit[Secret]] = []
        for hit in sorted(
            self._known.found_in(text) + self._near.found_in(text), key=lambda hit: (hit.start, -hit.end)
        ):
            if joined and hit.start <= joined[-1].end:
                joined[-1] = joined[-1]._replace(end=max(hit.end, joined[-1].end))
            else:
                joined.append(hit)
        return joined

    def text(self, text: str, replace: Callable[[Hit[Secret], str], str] = lambda hit, found: MASK) -> str:
        parts, position = [], 0
        for hit in self.hits(text):
            parts += [text[position : hit.start], replace(hit, text[hit.start : hit.end])]
            position = hit.end
        return "".join(parts) + text[position:]

    def together(self, texts: Sequence[str]) -> list[str]:
        """Read as one text, so that a value that runs from one into the next is caught."""
        hits, masked, start = self.hits("\n".join(texts)), [], 0
        for text in texts:
            end = start + len(text)
            for hit in reversed([hit for hit in hits if hit.start < end and hit.end > start]):
                text = text[: max(hit.start - start, 0)] + MASK + text[hit.end - start :]
            masked.append(text)
            start = end + 1
        return masked

    def value(self, value: Any) -> Any:
        """Any JSON value."""
        texts: list[str] = []
        rebuilt(value, lambda leaf: texts.append(str(leaf)), lambda key: key)
        masked = iter(self.together(texts))
        return rebuilt(value, lambda leaf: leaf if (text := next(masked)) == str(leaf) else text, self.text)


def rebuilt(value: Any, leaf: Callable[[Any], Any], key: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key(name): rebuilt(item, leaf, key) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [rebuilt(item, leaf, key) for item in value]
    return value if value is None or isinstance(value, bool) else leaf(value)
