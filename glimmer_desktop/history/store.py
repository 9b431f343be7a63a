"""Every run, stored event by event as it happens. Verdicts and counts are derived, and stored apart."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import BadInputError, StorageError
from ..ledger.configuration import Configuration
from ..ledger.events import Event
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run, Verdict
from ..results.tally import tally_of
from ..storage.database import open_database, reported
from .counting import CELL, COUNTS, enter, fill_place, withdraw
from .presence import Presence, is_present

FORMAT = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, parent TEXT, started REAL NOT NULL,
    configuration TEXT NOT NULL, track TEXT, track_hash TEXT, scenario TEXT, seed INTEGER NOT NULL,
    concurrency INTEGER NOT NULL, workspace TEXT, title TEXT NOT NULL, sweep INTEGER, slot TEXT, owner TEXT,
    outcome TEXT, counted INTEGER NOT NULL DEFAULT 0, words TEXT NOT NULL DEFAULT '', tally BLOB, verdict BLOB
);
CREATE INDEX IF NOT EXISTS trials ON runs ({CELL}, seed);
CREATE INDEX IF NOT EXISTS swept ON runs (sweep) WHERE sweep IS NOT NULL;
CREATE INDEX IF NOT EXISTS conversations ON runs (workspace) WHERE workspace IS NOT NULL;
CREATE INDEX IF NOT EXISTS unfinished ON runs (owner) WHERE outcome IS NULL;
CREATE TABLE IF NOT EXISTS events (run INTEGER NOT NULL, position INTEGER NOT NULL, event BLOB NOT NULL,
    UNIQUE (run, position));
CREATE TABLE IF NOT EXISTS configurations (id TEXT PRIMARY KEY, label TEXT NOT NULL, body BLOB NOT NULL,
    used REAL NOT NULL);
CREATE TABLE IF NOT EXISTS tallies ({CELL}, concurrency, {", ".join(COUNTS)}, PRIMARY KEY ({CELL}, concurrency));
CREATE TABLE IF NOT EXISTS failures ({CELL}, name, count, PRIMARY KEY ({CELL}, name));
CREATE TABLE IF NOT EXISTS sweeps (number INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT, plan BLOB NOT NULL)
"""
_APPEND = "INSERT INTO events VALUES (?, ?, ?)"
_ENCODE = msgspec.json.Encoder().encode
_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class Listed(Struct, frozen=True):
    """A run, as a line of the history."""

    id: str
    parent: str | None
    track: str | None
    scenario: str | None
    seed: int
    title: str
    configuration: str
    label: str
    workspace: str | None
    outcome: str
    started: datetime


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "history.sqlite"
        self._database = open_database(self.path, FORMAT, _SCHEMA)
        self._live = folder / "live"
        self._presence: Presence | None = None

    def close(self) -> None:
        self._database.close()
        if self._presence:
            self._presence.end()

    @property
    def owner(self) -> str:
        """Marks what this process is working on."""
        with reported(self.path):
            self._presence = self._presence or Presence(self._live)
        return self._presence.name

    def is_alive(self, owner: str | None) -> bool:
        return bool(self._presence and owner == self._presence.name) or is_present(self._live, owner)

    def query(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        with reported(self.path):
            return self._database.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if self._database.in_transaction:
            yield self._database
            return
        with reported(self.path):
            self._database.execute("BEGIN IMMEDIATE")
            with self._database:
                yield self._database

    @contextmanager
    def recording(self, ledger: Ledger, sweep: int | None = None, slot: str | None = None) -> Iterator[None]:
        """Store the run's events so far, and each new one before anything else hears of it."""
        number = self._begin(ledger, sweep, slot)
        stored = len(ledger.events)

        def append(events: Sequence[Event]) -> None:
            nonlocal stored
            due = [*ledger.events[stored:], *events]  # With any that a full disk turned away before.
            self._append(number, stored, due)
            stored += len(due)

        ledger.keep = append
        try:
            yield
        finally:
            ledger.keep = None

    def conclude(self, ledger: Ledger, verdict: Verdict) -> None:
        """Give a run its verdict, or a new one."""
        failed = (check.name for check in verdict.checks if not check.passed)
        words = " ".join((*ledger.user_messages, ledger.answer, *failed))[:4000]
        run_id = ledger.started.id
        with self.transaction() as database:
            left = withdraw(database, run_id)
            database.execute(
                "UPDATE runs SET outcome = ?, verdict = ?, tally = ?, words = ?, track_hash = coalesce(?, track_hash), "
                "owner = NULL WHERE id = ?",
                (
                    verdict.outcome,
                    _ENCODE(verdict),
                    _ENCODE(tally_of(ledger, verdict)),
                    words,
                    verdict.track_hash,
                    run_id,
                ),
            )
            enter(database, run_id)
            fill_place(database, left)

    def release(self, run_id: str) -> None:
        """Let go of a run that could not be concluded, so that it reads as stopped."""
        self.query("UPDATE runs SET owner = NULL WHERE id = ?", (run_id,))

    def add(self, ledger: Ledger, verdict: Verdict) -> bool:
        """Store a whole run from elsewhere, unless it is here already."""
        with self.transaction():
            if self.query("SELECT 1 FROM runs WHERE id = ?", (ledger.started.id,)):
                return False
            self._begin(ledger, None, None)
            self.conclude(ledger, verdict)
        return True

    def load(self, run_id: str) -> Run:
        """`run_id` may be shortened to any part that only one run has."""
        columns = "SELECT number, verdict, owner FROM runs WHERE"
        found = self.query(f"{columns} id = ?", (run_id,)) or self.query(f"{columns} instr(id, ?) LIMIT 2", (run_id,))
        if len(found) != 1:
            raise BadInputError(
                f"{'Several runs match' if found else 'There is no run'} {run_id}. `history` lists them."
            )
        number, verdict, owner = found[0]
        events = self.query("SELECT event FROM events WHERE run = ? ORDER BY position", (number,))
        try:
            ledger = Ledger(_EVENTS.decode(event) for (event,) in events)
            if verdict:
                return Run(ledger, msgspec.json.decode(verdict, type=Verdict))
        except (msgspec.DecodeError, ValueError, IndexError) as error:
            raise StorageError(
                f"{self.path}: the run {run_id} is damaged. Delete it, or restore the file from a backup."
            ) from error
        return Run(ledger, None if self.is_alive(owner) else Verdict("stopped"))

    def outcome_of(self, run_id: str) -> str:
        """Empty if there is no such run."""
        rows = self.query("SELECT outcome, owner FROM runs WHERE id = ?", (run_id,))
        return next((self.standing(outcome, owner) for outcome, owner in rows), "")

    def length(self, run_id: str) -> int:
        """How many of a run's events are stored."""
        query = "SELECT count(*) FROM events WHERE run = (SELECT number FROM runs WHERE id = ?)"
        return int(self.query(query, (run_id,))[0][0])

    def listing(
        self, text: str = "", *, limit: int = -1, offset: int = 0, conversations: bool = False, **equal: object
    ) -> list[Listed]:
        """Newest first. Each word of `text` must be in the run's name, prompts, answer or failed checks."""
        searched = "runs.id || ' ' || coalesce(track || '/' || scenario, '') || ' ' || label || ' ' || words"
        tests = [f"instr(lower({searched}), lower(?))" for _ in text.split()] + [f"{column} = ?" for column in equal]
        tests.append("workspace IS NOT NULL" if conversations else "true")
        rows = self.query(
            "SELECT owner, outcome, started, runs.id, parent, track, scenario, seed, title, configuration, label, "
            "workspace FROM runs CROSS JOIN configurations ON configurations.id = configuration "
            f"WHERE {' AND '.join(tests)} ORDER BY number DESC LIMIT ? OFFSET ?",
            (*text.split(), *equal.values(), limit, offset),
        )
        listed = []
        for owner, outcome, started, *fields in rows:
            fields += [self.standing(outcome, owner), datetime.fromtimestamp(round(started), UTC)]
            listed.append(Listed(*fields))
        return listed

    def ids(self) -> list[str]:
        return [run_id for (run_id,) in self.query("SELECT id FROM runs ORDER BY number")]

    def lineage(self, run_id: str) -> list[str]:
        """A run, and those that it was forked from."""
        climb = "SELECT ? UNION SELECT parent FROM runs, line WHERE runs.id = line.id AND parent IS NOT NULL"
        return [
            found for (found,) in self.query(f"WITH RECURSIVE line (id) AS ({climb}) SELECT id FROM line", (run_id,))
        ]

    def abandoned(self) -> list[str]:
        """Runs with no verdict whose process is gone."""
        rows = self.query("SELECT id, owner FROM runs WHERE outcome IS NULL")
        return [run_id for run_id, owner in rows if not self.is_alive(owner)]

    def delete(self, run_ids: Iterable[str]) -> None:
        with self.transaction() as database:
            for run_id in run_ids:
                for number, owner in self.query("SELECT number, owner FROM runs WHERE id = ?", (run_id,)):
                    if self.is_alive(owner):
                        raise BadInputError(f"The run {run_id} is still going. Stop it first.")
                    left = withdraw(database, run_id)
                    database.execute("DELETE FROM events WHERE run = ?", (number,))
                    database.execute("DELETE FROM runs WHERE number = ?", (number,))
                    fill_place(database, left)
            database.execute("DELETE FROM failures WHERE count = 0")
            database.execute("DELETE FROM tallies WHERE passed + failed + cut_off + finished + errors = 0")
            database.execute(
                "DELETE FROM configurations WHERE NOT EXISTS (SELECT 1 FROM runs WHERE configuration = "
                "configurations.id)"
            )
        # `secure_delete` has zeroed the pages; this empties the log, which still holds their old versions.
        self.query("PRAGMA wal_checkpoint(TRUNCATE)")

    def standing(self, outcome: str | None, owner: str | None) -> str:
        """From those two columns of a run."""
        return outcome or ("running" if self.is_alive(owner) else "stopped")

    def _begin(self, ledger: Ledger, sweep: int | None, slot: str | None) -> int:
        started, owner = ledger.started, self.owner
        configuration = Configuration.of(started.runtime, started.settings)
        with self.transaction() as database:
            stored = 0
            if known := self.query("SELECT number, owner FROM runs WHERE id = ?", (started.id,)):
                number, other = known[0]  # A conversation goes on.
                stored = self.length(started.id)
                if self.is_alive(other) or stored > len(ledger.events):
                    raise BadInputError("This conversation has gone on in another window. Open it again.")
                withdraw(database, started.id)
                database.execute(
                    "UPDATE runs SET outcome = NULL, verdict = NULL, tally = NULL, owner = ? WHERE number = ?",
                    (owner, number),
                )
            else:
                database.execute(
                    "INSERT INTO configurations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET used = max(used, "
                    "excluded.used)",
                    (configuration.id, str(configuration), _ENCODE(configuration), started.at),
                )
                number = database.execute(
                    f"INSERT INTO runs (id, parent, started, {CELL}, seed, concurrency, workspace, title, sweep, "
                    "slot, owner) "
                    f"VALUES ({', '.join('?' * 14)})",
                    (
                        started.id, started.parent, started.at, configuration.id, started.track, started.track_hash,
                        started.scenario, started.seed, started.settings.concurrency, started.workspace,
                        " ".join("".join(ledger.user_messages[:1])[:400].split())[:200], sweep, slot, owner,
                    ),
                ).lastrowid  # fmt: skip
            self._append(number, stored, ledger.events[stored:])
        return int(number)

    def _append(self, number: int, start: int, events: Sequence[Event]) -> None:
        rows = [(number, position, _ENCODE(event)) for position, event in enumerate(events, start)]
        if len(rows) == 1:  # A statement is a transaction by itself.
            self.query(_APPEND, rows[0])
        else:
            with self.transaction() as database:
                database.executemany(_APPEND, rows)
