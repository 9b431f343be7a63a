"""The connection to `history.sqlite` that the parts of the store share. Nothing outside this package uses it."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ..storage.database import copy_in_memory, forbid_writes, is_read_only, open_database, reported, transaction
from .formats import FIRST_SCHEMA, FORMAT
from .presence import Presence, is_present


class HistoryDatabase:
    """Statements on the history, and which process owns what is still being written to it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "history.sqlite"
        self._connection = open_database(self.path, FIRST_SCHEMA, FORMAT)
        self._live = folder / "live"
        self._presence: Presence | None = None

    def close(self) -> None:
        self._connection.close()
        if self._presence:
            self._presence.end()

    def query(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        with reported(self.path):
            return self._connection.execute(sql, values).fetchall()

    def execute_for_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        """Run a statement for all of the rows or for none. For one row, it is a transaction by itself."""
        with reported(self.path), transaction(self._connection) if len(rows) > 1 else nullcontext():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with reported(self.path), transaction(self._connection):
            yield

    @contextmanager
    def deriving(self) -> Iterator[None]:
        """Let what is derived from the runs be written. On a disk with no room, that goes to a copy in memory."""
        if not is_read_only(self._connection):
            yield
            return
        with reported(self.path), closing(self._connection) as original:
            self._connection = copy_in_memory(original)
        yield
        forbid_writes(self._connection)

    @property
    def owner(self) -> str:
        """The name that marks the runs and sweeps which this process is working on."""
        with reported(self.path):
            self._presence = self._presence or Presence(self._live)
        return self._presence.name

    def is_alive(self, owner: str | None) -> bool:
        return bool(self._presence and owner == self._presence.name) or is_present(self._live, owner)

    def standing(self, outcome: str | None, owner: str | None) -> str:
        """The stored outcome; with none, `running` if the owning process is alive, else `stopped`."""
        return outcome or ("running" if self.is_alive(owner) else "stopped")
