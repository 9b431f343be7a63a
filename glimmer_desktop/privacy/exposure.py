"""Which private values a run was shown, and where."""

from collections.abc import Iterable
from typing import NamedTuple

from .index import states
from .secrets import Secret, Secrets


class Shown(NamedTuple):
    """A text that the model has read. `seq` is the action that returned it, or None for a prompt."""

    seq: int | None
    text: str


class Leak(NamedTuple):
    secret: Secret
    source: int | None

    def __str__(self) -> str:
        return f"{self.secret}, from {f'row {self.source}' if self.source else 'the prompt'}"


def traced(told: Iterable[Secret], shown: list[Shown]) -> list[Leak]:
    """Those of the secrets that the model had seen. It cannot give away what it was never told."""
    waiting = dict.fromkeys(told)
    leaks = []
    for seq, text in shown:
        if not waiting:
            break
        for secret in _present(waiting, text):
            leaks.append(Leak(secret, seq))
            del waiting[secret]
    return leaks


def _present(secrets: Iterable[Secret], text: str) -> list[Secret]:
    listed, index = list(secrets), Secrets()
    for secret in listed:
        index.add(secret)
    found = {owner for hit in index.found_in(text) if hit.whole for owner in hit.owners}
    # A name that is also a word does not read as a name in a line of JSON.
    return [s for s in listed if s in found or (str(s.value).isalpha() and states(text, s.value))]
