"""Store a run as it happens, judge it however it ends, and tell whoever watches it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..errors import GlimmerError, StorageError
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run, Verdict
from ..runtimes.connection import Connection
from ..runtimes.connector import refuse_remote
from ..runtimes.server import Prefill
from ..storage.preferences import SavedRuntime
from .store import Store
from .sweeps import SweepEntry


class Watcher:
    """A front end's side of some runs: it is told what goes on. For events, listen to the ledger of `began`."""

    async def agree_to_remote(self, destination: str) -> None:
        """Return if records may leave this machine for the destination, and raise if they may not."""
        await refuse_remote(destination)

    def reached(self, runtime: SavedRuntime, found: Connection | GlimmerError) -> None: ...

    def waiting(self, reason: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def began(self, ledger: Ledger) -> None: ...

    def prefill(self, ledger: Ledger, prefill: Prefill) -> None: ...

    def scored(self, run: Run) -> None: ...


class Recorder(NamedTuple):
    """Where a run is kept, who is told of it, and which trial of a sweep it is, if any."""

    store: Store
    watcher: Watcher
    entry: SweepEntry | None = None

    @contextmanager
    def recording(self, ledger: Ledger, judge: Callable[[Ledger], Verdict]) -> Iterator[None]:
        """Store each event that is added meanwhile, and then the verdict."""
        with self.store.storing(ledger, self.entry):
            try:
                self.watcher.began(ledger)
                yield
            finally:
                verdict = judge(ledger)
                try:
                    self.store.conclude(ledger, verdict)
                except StorageError:
                    self.store.release(ledger.started.id)
                    raise
                finally:
                    self.watcher.scored(Run(ledger, verdict))
