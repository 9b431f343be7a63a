"""Stored sweeps: each one's plan, its notes, who is running it, and the runs that it has made."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from ..errors import BadInputError
from ..ledger.configuration import Configuration
from .database import HistoryDatabase
from .overtaking import gaps_in

_Plan = TypeVar("_Plan")


class SweepEntry(NamedTuple):
    """Which trial of which sweep a run is."""

    sweep: int
    trial: str


class SweepNotes(Struct, frozen=True):
    """What a sweep found as it began, which must still be so when it resumes, and how much it has used."""

    track_hashes: dict[str, str] = {}
    # By the runtime's place in the plan.
    configurations: dict[int, Configuration] = {}
    # Of a sweep until decided: the time that it has run since it was last topped up, and the runs that top-ups have
    # added to its cap.
    seconds_spent: float = 0
    more_runs: int = 0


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

    def numbers(self) -> list[int]:
        """The latest first."""
        return [number for (number,) in self._query("SELECT number FROM sweeps ORDER BY number DESC")]

    def began(self, number: int) -> datetime | None:
        """When the first of its runs that are still stored was started."""
        rows = self._query("SELECT started FROM runs WHERE sweep = ? ORDER BY number LIMIT 1", (number,))
        return datetime.fromtimestamp(round(rows[0][0]), UTC) if rows else None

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

    def stopped_trials(self, configuration_id: str, track_hashes: Mapping[str, str]) -> list[tuple[str, int]]:
        """The scenario and seed of each trial on these track contents that any sweep began, stopped and left."""
        stopped = (gap for gap in gaps_in(self._database, configuration_id) if not gap.is_going)
        current = (gap for gap in stopped if track_hashes.get(gap.scenario.partition("/")[0]) == gap.track_hash)
        return list(dict.fromkeys((gap.scenario, gap.seed) for gap in current))

    def repeats(self, number: int) -> list[str]:
        """The keys of its trials whose runs do not count, since an earlier run had decided them."""
        query = "SELECT DISTINCT trial FROM runs WHERE sweep = ? AND outcome IS NOT NULL AND NOT counted"
        return [trial for (trial,) in self._query(query, (number,))]
