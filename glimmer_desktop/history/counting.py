"""Keep the store's running totals true as runs are concluded, scored again and deleted.

A fork never counts, and of several runs with one seed only the first that was decided does.
"""

import sqlite3
from typing import Any

import msgspec

from ..ledger.verdict import Verdict
from ..results.tally import Tally

CELL = "configuration, track, track_hash, scenario"
COUNTS = Tally.__struct_fields__
_RETURNED = f"RETURNING {CELL}, concurrency, seed, tally, verdict"
_ENTER = f"""
UPDATE runs SET counted = 1 WHERE id = ? AND track IS NOT NULL AND parent IS NULL AND (
    outcome IN ('error', 'stopped') OR NOT EXISTS (
        SELECT 1 FROM runs AS other WHERE other.counted AND other.outcome NOT IN ('error', 'stopped')
        AND ({CELL}, seed) = (runs.configuration, runs.track, runs.track_hash, runs.scenario, runs.seed)
    )
) {_RETURNED}"""
_WITHDRAW = f"UPDATE runs SET counted = 0 WHERE id = ? AND counted {_RETURNED}"
_WAITING = f"""
SELECT id FROM runs WHERE ({CELL}, seed) = (?, ?, ?, ?, ?) AND outcome IS NOT NULL AND NOT counted ORDER BY number"""
_ADD_TALLY = f"""
INSERT INTO tallies VALUES ({", ".join("?" * (5 + len(COUNTS)))})
ON CONFLICT DO UPDATE SET {", ".join(f"{name} = {name} + excluded.{name}" for name in COUNTS)}"""
_ADD_FAILURE = "INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count"


def enter(database: sqlite3.Connection, run_id: str) -> None:
    _count(database, database.execute(_ENTER, (run_id,)).fetchall(), 1)


def withdraw(database: sqlite3.Connection, run_id: str) -> list[Any]:
    """Returns the place that the run had, if any, for `fill_place`."""
    rows = database.execute(_WITHDRAW, (run_id,)).fetchall()
    _count(database, rows, -1)
    return rows


def fill_place(database: sqlite3.Connection, withdrawn: list[Any]) -> None:
    """Let the next run with the same seed count, if there is one."""
    for *cell, _, seed, _, _ in withdrawn:
        for (run_id,) in database.execute(_WAITING, (*cell, seed)).fetchall():
            enter(database, run_id)


def _count(database: sqlite3.Connection, rows: list[Any], sign: int) -> None:
    for *cell, concurrency, _, tally, verdict in rows:
        counts = msgspec.structs.astuple(msgspec.json.decode(tally, type=Tally))
        database.execute(_ADD_TALLY, (*cell, concurrency, *(sign * count for count in counts)))
        failed = (check.name for check in msgspec.json.decode(verdict, type=Verdict).checks if not check.passed)
        database.executemany(_ADD_FAILURE, ((*cell, name, sign) for name in failed))
