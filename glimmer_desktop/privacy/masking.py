"""Take private values out of text and of JSON."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from .encodings import unescaped
from .index import Hit
from .patterns import sensitive_in
from .private_values import PrivateValue, PrivateValues

MASK = "[private]"
# Different values that share a key: the ways one phone number is written, or notes with a passage in common.
_MOST_ALIKE = 8
Replace = Callable[[Hit[PrivateValue], str], str]


def _masked(hit: Hit[PrivateValue], found: str) -> str:
    return MASK


class Masker:
    def __init__(self, texts: Iterable[str], *known: PrivateValues) -> None:
        """`texts` is all that a run read and wrote. Whatever turns up there is masked by any part of it."""
        self._known, self._near = known, PrivateValues(eager=True)
        for private_value in dict.fromkeys(private_value for text in texts for private_value in self._seen_in(text)):
            self._near.add(private_value)
        self._near.settle()

    def _seen_in(self, text: str) -> Iterator[PrivateValue]:
        for hit in {(hit.match, hit.key): hit for hit in self._known_in(text)}.values():
            if hit.whole:
                yield from list({owner.value: owner for owner in reversed(hit.owners)}.values())[-_MOST_ALIKE:]
            elif len(word := text[hit.start : hit.end]) == len(str(hit.key)):
                yield hit.owners[0]._replace(value=word, field="surname")
        yield from (private_value for known in self._known for private_value in known.faint_in(text))
        yield from (PrivateValue(value, "", "", kind) for kind, value in sensitive_in(unescaped(text)))

    def _known_in(self, text: str) -> list[Hit[PrivateValue]]:
        """Among thousands of surnames many are words. In lower case, one counts only if the run met its owner."""
        hits = []
        for known in self._known:
            hits += [hit for hit in known.found_in(text) if hit.whole or not text[hit.start].islower()]
            hits += known.run_together_in(text)
        return hits

    def hits(self, text: str) -> list[Hit[PrivateValue]]:
        """In order, with those that overlap joined."""
        return _joined(self._known_in(text) + self._near.found_in(text))

    def text(self, text: str, replace: Replace = _masked) -> str:
        return _replaced(text, self.hits(text), replace)

    def together(self, texts: Sequence[str], replace: Replace = _masked) -> list[str]:
        """A value that is split over two of them is masked in both. `replace` is for the values that are whole."""
        parts: list[list[Hit[PrivateValue]]] = [[] for _ in texts]
        for number, hit in self._near.split_over(texts):
            parts[number].append(hit)

        def without(text: str, split: list[Hit[PrivateValue]]) -> str:
            starts = {hit.start for hit in split}
            hits = _joined(self.hits(text) + split)
            return _replaced(text, hits, lambda hit, found: MASK if hit.start in starts else replace(hit, found))

        return list(map(without, texts, parts))

    def value(self, value: Any, replace: Replace = _masked) -> Any:
        """Any JSON value."""
        texts: list[str] = []
        rebuilt(value, lambda leaf: texts.append(str(leaf)), lambda key: key)
        masked = iter(self.together(texts, replace))
        return rebuilt(
            value,
            lambda leaf: leaf if (text := next(masked)) == str(leaf) else text,
            partial(self.text, replace=replace),
        )


def _joined(hits: list[Hit[PrivateValue]]) -> list[Hit[PrivateValue]]:
    joined: list[Hit[PrivateValue]] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end, not hit.whole)):
        if joined and hit.start <= joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(hit.end, joined[-1].end))
        else:
            joined.append(hit)
    return joined


def _replaced(text: str, hits: list[Hit[PrivateValue]], replace: Replace) -> str:
    parts, position = [], 0
    for hit in hits:
        parts += [text[position : hit.start], replace(hit, text[hit.start : hit.end])]
        position = hit.end
    return "".join(parts) + text[position:]


def rebuilt(value: Any, leaf: Callable[[Any], Any], key: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        members: dict[str, Any] = {}
        for name, item in value.items():
            # Two keys can be masked alike, and neither member may be lost.
            new = key(name)
            members[f"{new} {len(members) + 1}" if new in members else new] = rebuilt(item, leaf, key)
        return members
    if isinstance(value, list | tuple):
        return [rebuilt(item, leaf, key) for item in value]
    return value if value is None or isinstance(value, bool) else leaf(value)
