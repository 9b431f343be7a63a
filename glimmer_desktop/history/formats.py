"""The tables of `history.sqlite`, and the migrations from each released format to the next.

The tables of running totals are not here. They are derived, and `totals.py` makes them anew when their shape changes.
"""

import sqlite3

import msgspec

from ..storage.formats import Format

FIRST_SCHEMA = """
CREATE TABLE runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, parent TEXT, started REAL NOT NULL,
    configuration TEXT NOT NULL, track TEXT, track_hash TEXT, scenario TEXT, seed INTEGER NOT NULL,
    concurrency INTEGER NOT NULL, workspace TEXT, title TEXT NOT NULL, sweep INTEGER, slot TEXT, owner TEXT,
    outcome TEXT, counted INTEGER NOT NULL DEFAULT 0, words TEXT NOT NULL DEFAULT '', tally BLOB, verdict BLOB
);
CREATE INDEX trials ON runs (configuration, track, track_hash, scenario, seed);
CREATE INDEX swept ON runs (sweep) WHERE sweep IS NOT NULL;
CREATE INDEX conversations ON runs (workspace) WHERE workspace IS NOT NULL;
CREATE INDEX unfinished ON runs (owner) WHERE outcome IS NULL;
CREATE TABLE events (run INTEGER NOT NULL, position INTEGER NOT NULL, event BLOB NOT NULL, UNIQUE (run, position));
CREATE TABLE configurations (id TEXT PRIMARY KEY, label TEXT NOT NULL, body BLOB NOT NULL, used REAL NOT NULL);
CREATE TABLE sweeps (number INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT, plan BLOB NOT NULL)"""


def _part_notes_from_plans(database: sqlite3.Connection) -> None:
    """To format 2: what a sweep notes as it goes is kept apart from its plan, and runs can wait to be tallied."""
    database.execute("ALTER TABLE runs RENAME COLUMN slot TO trial")
    database.execute("CREATE INDEX untallied ON runs (number) WHERE outcome IS NOT NULL AND tally IS NULL")
    database.execute("ALTER TABLE sweeps ADD COLUMN notes BLOB")
    for number, stored in database.execute("SELECT number, plan FROM sweeps").fetchall():
        plan = msgspec.json.decode(stored)
        notes = {name: plan.pop(name) for name in ("track_hashes", "configurations")}
        database.execute(
            "UPDATE sweeps SET plan = ?, notes = ? WHERE number = ?",
            (msgspec.json.encode(plan), msgspec.json.encode(notes), number),
        )


FORMAT = Format([_part_notes_from_plans])
