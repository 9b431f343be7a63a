"""Stored sweeps: each one's plan, its notes, who is running it, and the runs that it has made."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from ..errors import BadInputError
from ..ledger.configuration import Configuration
from .database import HistoryDatabase

_Plan = TypeVar("_Plan")


class SweepEntry(NamedTuple):
    """Which trial of which sweep a run is."""

    sweep: int
    trial: str


class SweepNotes(Struct, frozen=True):
    """What a sweep found as it began, which must still be so when it resumes."""

    track_hashes: dict[str, str] = {}
    # By the runtime's place in the plan.
    configurations: dict[int, Configuration] = {}


class TrialRun(NamedTuple):
    """The run that stands for a trial, and its outcome so far."""

    id: str
    outcome: str


class Sweeps:
    """The sweeps of the history, by number."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._database, self._query = database, database.query

    def create(self, plan: Struct, notes: SweepNotes) -> int:
        stored = msgspec.json.encode(plan), msgspec.json.encode(notes)
        return int(self._query("INSERT INTO sweeps (plan, notes) VALUES (?, ?) RETURNING number", stored)[0][0])

    def load(self, number: int | None, plan_type: type[_Plan]) -> tuple[int, _Plan, SweepNotes]:
        """A sweep by its number, or with None the last."""
        rows = self._query(
            "SELECT number, plan, notes FROM sweeps WHERE number = coalesce(?, number) ORDER BY number DESC LIMIT 1",
            (number,),
        )
        if not rows:
            raise BadInputError(f"There is no sweep {number or 'to resume'}.")
        found, plan, notes = rows[0]
        return found, msgspec.json.decode(plan, type=plan_type), msgspec.json.decode(notes, type=SweepNotes)

    def save_notes(self, number: int, notes: SweepNotes) -> None:
        self._query("UPDATE sweeps SET notes = ? WHERE number = ?", (msgspec.json.encode(notes), number))

    def is_claimed(self, number: int) -> bool:
        """Whether any window or command is running it."""
        owners = self._query("SELECT owner FROM sweeps WHERE number = ?", (number,))
        return any(self._database.is_alive(owner) for (owner,) in owners)

    @contextmanager
    def claimed(self, number: int) -> Iterator[None]:
        """Keep every other window and command from running it meanwhile."""
        owner = self._database.owner
        with self._database.transaction():
            if self.is_claimed(number):
                raise BadInputError("This sweep is running in another window or command.")
            self._query("UPDATE sweeps SET owner = ? WHERE number = ?", (owner, number))
        try:
            yield
        finally:
            self._query("UPDATE sweeps SET owner = NULL WHERE number = ?", (number,))

    def runs(self, number: int) -> dict[str, TrialRun]:
        """The latest run of each trial that has been tried, by the trial's key."""
        rows = self._query("SELECT trial, id, outcome, owner FROM runs WHERE sweep = ? ORDER BY number", (number,))
        standing = self._database.standing
        return {trial: TrialRun(run_id, standing(outcome, owner)) for trial, run_id, outcome, owner in rows}

    def repeats(self, number: int) -> int:
        """How many of its runs do not count, since an earlier run had decided the same trial."""
        query = "SELECT count(*) FROM runs WHERE sweep = ? AND outcome IS NOT NULL AND NOT counted"
        return int(self._query(query, (number,))[0][0])
