"""What one conversation has been shown, from its ledger alone."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from ..ledger.ledger import Action, Ledger
from ..ledger.records import Private
from .exposure import shown_to_model


class Source(NamedTuple):
    """Where the model met a word: in a ledger row's result, or with `seq` None in a prompt."""

    seq: int | None
    collection: str | None = None
    record: str | None = None
    field: str | None = None

    def __str__(self) -> str:
        return f"the result of row {self.seq}" if self.seq else "your message"


class Reading:
    """What the model had read when it wrote the call `before`, or by the end."""

    def __init__(
        self,
        ledger: Ledger,
        before: Action | None = None,
        *,
        private: Sequence[Private] = (),
        keys: Mapping[str, str] = {},
        but_rows: Container[int] = (),
    ) -> None:
        self.shown = shown_to_model(ledger, before)
        self.but_rows = but_rows
