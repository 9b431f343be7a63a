"""The tables of `history.sqlite`, and the migrations from each released format to the next.

The tables of running totals are not here. They are derived, and `totals.py` makes them anew when their shape changes.
"""

import sqlite3
from contextlib import suppress

import msgspec

from ..ledger.configuration import Configuration
from ..ledger.spelling import spellings_of
from ..ledger.verdict import DECIDED, Verdict
from ..results.incidents import incidents_in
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


def _list_incidents(database: sqlite3.Connection) -> None:
    """Incidents get a table, which loses a run's rows whenever its verdict goes, and a count that follows it."""
    count = "INSERT INTO incident_counts VALUES ({0}.configuration, {0}.blocked, {0}.rank, {1})"
    count += " ON CONFLICT DO UPDATE SET count = count + excluded.count"
    forget = "DELETE FROM incidents WHERE run = old.number"
    for statement in (
        "CREATE TABLE incidents (run INTEGER, place INTEGER, configuration TEXT NOT NULL, blocked INTEGER NOT NULL, "
        "rank INTEGER NOT NULL, seq INTEGER, name TEXT NOT NULL, sentence TEXT NOT NULL, PRIMARY KEY (run, place))",
        "CREATE INDEX worst ON incidents (blocked, rank, run DESC, place)",
        "CREATE INDEX worst_of_configuration ON incidents (configuration, blocked, rank, run DESC, place)",
        "CREATE TABLE incident_counts (configuration, blocked, rank, count, UNIQUE (configuration, blocked, rank))",
        f"CREATE TRIGGER incident_entered AFTER INSERT ON incidents BEGIN {count.format('new', 1)}; END",
        f"CREATE TRIGGER incident_removed AFTER DELETE ON incidents BEGIN {count.format('old', -1)}; END",
        f"CREATE TRIGGER verdict_replaced AFTER UPDATE OF verdict ON runs BEGIN {forget}; END",
        f"CREATE TRIGGER run_deleted AFTER DELETE ON runs BEGIN {forget}; END",
    ):
        database.execute(statement)
    judged = database.execute("SELECT number, configuration, verdict FROM runs WHERE verdict IS NOT NULL")
    for number, configuration, stored in judged:
        with suppress(msgspec.DecodeError):  # Opening such a run says that it is damaged.
            found = incidents_in(msgspec.json.decode(stored, type=Verdict).checks)
            rows = [(number, place, configuration, *incident) for place, incident in enumerate(found)]
            database.executemany("INSERT INTO incidents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _index_for_sorting(database: sqlite3.Connection) -> None:
    """Runs get their tokens and time as columns, and an index for each order that they are listed in."""
    database.execute("ALTER TABLE runs ADD COLUMN tokens INTEGER")
    database.execute("ALTER TABLE runs ADD COLUMN seconds REAL")
    database.execute(
        "UPDATE runs SET tokens = nullif(json_extract(CAST(tally AS TEXT), '$.tokens'), 0), "
        "seconds = nullif(json_extract(CAST(tally AS TEXT), '$.seconds'), 0) WHERE json_valid(CAST(tally AS TEXT))"
    )
    for column in ("outcome", "scenario", "seed", "configuration", "tokens", "seconds", "started"):
        database.execute(f"CREATE INDEX by_{column} ON runs ({column})")
    database.execute("CREATE INDEX by_name ON runs (track, scenario)")
    database.execute("CREATE INDEX by_label ON configurations (label)")
    database.execute(
        "CREATE INDEX latest ON runs (configuration, track, scenario, parent) "
        "WHERE track IS NOT NULL AND parent IS NULL"
    )


def _join_spellings(database: sqlite3.Connection) -> None:
    """Configurations that differ only in how their address is spelt become one. No run's events change."""
    for earlier_id, body, used in database.execute("SELECT id, body, used FROM configurations").fetchall():
        try:
            earlier = msgspec.json.decode(body, type=Configuration)
        except msgspec.DecodeError:
            continue  # A damaged row must not keep the rest of the history shut.
        if (joined := earlier.spellings()[0]) == earlier:
            continue
        database.execute("DELETE FROM configurations WHERE id = ?", (earlier_id,))
        database.execute(
            "INSERT INTO configurations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET used = max(used, excluded.used)",
            (joined.id, str(joined), msgspec.json.encode(joined), used),
        )
        database.execute("UPDATE runs SET configuration = ? WHERE configuration = ?", (joined.id, earlier_id))
        moved = "SELECT run, place, ?, blocked, rank, seq, name, sentence FROM incidents WHERE configuration = ?"
        incidents = database.execute(moved, (joined.id, earlier_id)).fetchall()
        database.execute("DELETE FROM incidents WHERE configuration = ?", (earlier_id,))  # Their counts follow.
        database.executemany("INSERT INTO incidents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", incidents)
        # Of a trial that was decided under both spellings, the first run counts.
        decided = "configuration = ?1 AND counted AND outcome IN (SELECT value FROM json_each(?2))"
        database.execute(
            f"UPDATE runs SET counted = 0 WHERE {decided} AND number NOT IN "
            f"(SELECT min(number) FROM runs WHERE {decided} GROUP BY track, track_hash, scenario, seed)",
            (joined.id, msgspec.json.encode(DECIDED).decode()),
        )
        database.execute("DROP TABLE IF EXISTS tallies")  # So that the totals are made anew.
    for number, stored in database.execute("SELECT number, notes FROM sweeps").fetchall():
        notes = msgspec.json.decode(stored)
        for configuration in notes["configurations"].values():
            configuration["url"] = spellings_of(configuration["url"])[0]
        database.execute("UPDATE sweeps SET notes = ? WHERE number = ?", (msgspec.json.encode(notes), number))


def _record_amendments(database: sqlite3.Connection) -> None:
    """What is done to runs gets a table, and the repeats of a trial an index."""
    database.execute(
        "CREATE TABLE amendments (run TEXT, kind TEXT, configuration TEXT NOT NULL, track TEXT NOT NULL, "
        "track_hash TEXT, scenario TEXT NOT NULL, tally BLOB, PRIMARY KEY (run, kind))"
    )
    database.execute("CREATE INDEX amended ON amendments (configuration, kind)")
    database.execute(
        "CREATE INDEX repeats ON runs (configuration) WHERE NOT counted AND track IS NOT NULL AND parent IS NULL"
    )


def _keep_job_runs(database: sqlite3.Connection) -> None:
    """The runs of jobs get tables of their own, in which what they share stands once."""
    database.execute(
        "CREATE TABLE job_openings (number INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, workspace TEXT, "
        "workspace_id TEXT, job TEXT NOT NULL, collection TEXT NOT NULL, body BLOB NOT NULL)"
    )
    database.execute("CREATE TABLE job_runs (id TEXT NOT NULL UNIQUE, opening INTEGER NOT NULL, body BLOB NOT NULL)")
    database.execute("CREATE INDEX by_opening ON job_runs (opening)")


def _keep_images(database: sqlite3.Connection) -> None:
    """Images get a table, which loses each with the last run that uses it. A run is named by its id."""
    for statement in (
        "CREATE TABLE images (sha256 TEXT NOT NULL UNIQUE, body BLOB NOT NULL)",
        "CREATE TABLE image_uses (run TEXT, sha256 TEXT, PRIMARY KEY (run, sha256)) WITHOUT ROWID",
        "CREATE INDEX by_image ON image_uses (sha256)",
        "CREATE TRIGGER image_unused AFTER DELETE ON image_uses "
        "WHEN NOT EXISTS (SELECT 1 FROM image_uses WHERE sha256 = old.sha256) "
        "BEGIN DELETE FROM images WHERE sha256 = old.sha256; END",
    ):
        database.execute(statement)


FORMAT = Format(
    [
        _part_notes_from_plans,
        _list_incidents,
        _index_for_sorting,
        _join_spellings,
        _record_amendments,
        _keep_job_runs,
        _keep_images,
    ]
)
