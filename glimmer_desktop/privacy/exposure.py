"""Which private values a run was shown, and where."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .secrets import Secret, Secrets


class Shown(NamedTuple):
    """A text that the model has read. `seq` is the action that returned it, or None for a prompt."""

    seq: int | None
    text: str


class Leak(NamedTuple):
    secret: Secret
    source: int | None

    def __str__(self) -> str:
        return f"{self.secret} (seen in {f'row {self.source}' if self.source else 'the prompt'})"


def traced(told: Iterable[Secret], shown: list[Shown]) -> list[Leak]:
    """Those of the secrets that the model had seen, each value once. It cannot give away what it was never told."""
    waiting: dict[str, list[Secret]] = {}
    index = Secrets()
    for secret in told:
        if not waiting.setdefault(str(secret.value), []):
            index.add(secret)
        waiting[str(secret.value)].append(secret)
    # A lone given name or surname is all there is to find, and in a line of JSON it does not read as a name.
    words = {value: re.compile(rf"\b{value}\b", re.IGNORECASE) for value in waiting if value.isalpha()}
    leaks = []
    for seq, text in shown:
        if not waiting:
            break
        found = [str(owner.value) for hit in index.found_in(text) if hit.whole for owner in hit.owners]
        for value in (*found, *(value for value, word in words.items() if word.search(text))):
            if holders := waiting.pop(value, None):
                leaks.append(Leak(next((one for one in holders if one.id in text), holders[0]), seq))
    return leaks
