"""Store a run as it happens, and tell whoever watches it."""

from typing import NamedTuple

from ..ledger.ledger import Ledger
from ..ledger.verdict import Run
from ..runtimes.server import Prefill


class Watcher:
    """Told what is going on. For a run's events, listen to the ledger that `began` hands over."""

    def waiting(self, reason: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def began(self, ledger: Ledger) -> None: ...

    def prefill(self, ledger: Ledger, prefill: Prefill) -> None: ...

    def scored(self, run: Run) -> None: ...


class SweepEntry(NamedTuple):
    """Which trial of which sweep a run is."""

    sweep: int | None = None
    slot: str | None = None


NO_SWEEP = SweepEntry()
