"""Every run, stored event by event as it happens. Verdicts and totals are derived, and stored apart."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import BadInputError, StorageError
from ..ledger.configuration import Configuration
from ..ledger.events import Event, ToolReturned, images_named_by
from ..ledger.ledger import Ledger
from ..ledger.records import encoded_in_parts
from ..ledger.verdict import DECIDED, Run, Verdict
from ..results.tally import tally_of
from .conversations import Conversations
from .database import HistoryDatabase
from .images import Images
from .incidents import Incidents
from .job_runs import JobRuns
from .listing import Listed, Listing, RunQuery
from .recovery import add_lost_result
from .sweeps import SweepEntry, Sweeps
from .totals import Totals

_ENCODE = msgspec.json.Encoder().encode
_ADD_EVENT = "INSERT INTO events VALUES (?, ?, ?)"
_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class NoSuchRunError(BadInputError):
    """No stored run has this id. It may have been deleted a moment ago."""

    def __init__(self, run_id: str) -> None:
        super().__init__(f"There is no run {run_id}. `history` lists them.")


class Provenance(Struct, frozen=True):
    """Whose records a run worked on, as its first event says."""

    id: str
    track: str | None = None
    personal: bool = False
    drawn_from: str | None = None
    workspace: str | None = None
    workspace_id: str | None = None


class Store:
    """The history of runs, with their `lists`, `totals` and `incidents`, and the `sweeps` that made them."""

    def __init__(self, folder: Path) -> None:
        self._database = database = HistoryDatabase(folder)
        self._query = database.query
        self.totals, self.sweeps = Totals(database), Sweeps(database)
        self.lists, self.incidents = Listing(database), Incidents(database)
        self._images = Images(database)
        self.job_runs = JobRuns(database, self._images)
        self.talks = Conversations(database)
        try:
            self.totals.bring_up_to_date(lambda run_id: self.load(run_id).ledger)
        except BaseException:
            database.close()
            raise

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def storing(self, ledger: Ledger, entry: SweepEntry | None = None) -> Iterator[None]:
        """Store the run's events so far, and each new one before anything else hears of it."""
        if ledger.started.job:  # It is short, and is stored whole once it has ended.
            yield
            return
        number = self._begin(ledger, entry)
        stored = len(ledger.events)

        def append(events: Sequence[Event]) -> None:
            nonlocal stored
            ahead = max(stored - len(ledger.events), 0)
            due = [*ledger.events[stored:], *events[ahead:]]  # With any that a full disk turned away before.
            self._append(ledger, number, stored, due)
            stored += len(due)

        def append_ahead(event: ToolReturned) -> None:
            nonlocal stored
            if stored == len(ledger.events) and not event.parts:
                # If it fails, `append` tries again, and tells of it.
                with suppress(StorageError), closing(HistoryDatabase(self._database.path.parent)) as database:
                    encoded = _ENCODE(replace(event, changes=encoded_in_parts(event.changes)))
                    database.execute_for_each(_ADD_EVENT, [(number, stored, encoded)])
                    stored += 1

        ledger.keep, ledger.keep_ahead = append, append_ahead
        try:
            yield
        finally:
            ledger.keep = ledger.keep_ahead = None

    def conclude(self, ledger: Ledger, verdict: Verdict) -> None:
        """Give a run its verdict, or a new one. Any of its events that are not stored yet go with it."""
        if ledger.started.job:
            self.job_runs.add(ledger, verdict)
            return
        failed = (check.name for check in verdict.checks if not check.passed)
        words = " ".join((*ledger.user_messages, ledger.answer, *failed))[:4000]
        run_id, tally = ledger.started.id, tally_of(ledger, verdict)
        spent = tally.tokens or None, tally.seconds or None
        with self._database.transaction():
            self.totals.amendments.note_verdict(run_id, tally)
            trial = self.totals.withdraw(run_id)
            for number, configuration_id in self._query(
                "UPDATE runs SET outcome = ?, verdict = ?, tally = ?, words = ?, track_hash = coalesce(?, track_hash), "
                "tokens = ?, seconds = ?, owner = NULL WHERE id = ? RETURNING number, configuration",
                (verdict.outcome, _ENCODE(verdict), _ENCODE(tally), words, verdict.track_hash, *spent, run_id),
            ):
                stored = self.length(run_id)
                self._append(ledger, number, stored, ledger.events[stored:])
                self.incidents.enter(number, configuration_id, verdict)
            self.totals.enter(run_id)
            if trial:
                self.totals.fill_place(trial)

    def release(self, run_id: str) -> None:
        """Let go of a run that could not be concluded, so that it reads as stopped."""
        self._query("UPDATE runs SET owner = NULL WHERE id = ?", (run_id,))

    def conclude_abandoned(self, judge: Callable[[Ledger], Verdict]) -> None:
        """Give a verdict to each run that has none and whose process is gone."""
        for run_id in self._abandoned():
            with self._database.transaction():
                # Its owner may have concluded it just before ending, or another process may have got here first.
                if run_id in self._abandoned():
                    ledger = self.load(run_id).ledger
                    self.conclude(ledger, judge(ledger))

    def add(self, ledger: Ledger, verdict: Verdict) -> bool:
        """Store a whole run from elsewhere, unless it is here already. Returns whether it was new."""
        with self._database.transaction():
            if self.outcome_of(ledger.started.id):
                return False
            if ledger.started.job:
                return self.job_runs.add(ledger, verdict)
            self._begin(ledger, None)
            self.conclude(ledger, verdict)
            self.totals.amendments.note_import(ledger.started.id)
        return True

    def load(self, run_id: str) -> Run:
        """A stored run. `run_id` may be shortened to any part that only one run has, but not for a job's run."""
        if of_a_job := self.job_runs.load(run_id):
            return of_a_job
        number, verdict, owner = self._find(run_id, "number, verdict, owner")
        # Asked before the events are read, so that a process which has just died has stored all that it ever will.
        running = self._database.is_alive(owner)
        events = self._query("SELECT event FROM events WHERE run = ? ORDER BY position", (number,))
        if not events and not self._query("SELECT 1 FROM runs WHERE number = ?", (number,)):
            raise NoSuchRunError(run_id)
        try:
            ledger = Ledger((_EVENTS.decode(event) for (event,) in events), self._images.blobs())
            if verdict:
                return Run(ledger, msgspec.json.decode(verdict, type=Verdict))
        except (msgspec.DecodeError, ValueError, IndexError) as error:
            raise StorageError(
                f"{self._database.path}: the run {run_id} is damaged. Delete it, or restore the file from a backup."
            ) from error
        if running:
            return Run(ledger, None)
        add_lost_result(ledger)
        return Run(ledger, Verdict("stopped"))

    def load_remaining(self, run_ids: Iterable[str]) -> Iterator[Run]:
        """Each of these runs that has not been deleted since its id was noted."""
        for run_id in run_ids:
            with suppress(NoSuchRunError):
                yield self.load(run_id)

    def full_id(self, part: str) -> str:
        """The id of the one run that has this in its id."""
        return part if self.job_runs.has(part) else str(self._find(part, "id")[0])

    def provenances(self, run_ids: Iterable[str]) -> Iterator[Provenance]:
        """That of each of these runs which is still here. A run whose first event is damaged counts as personal."""
        query = (
            "SELECT track, workspace, event FROM runs LEFT JOIN events ON run = number AND position = 0 WHERE id = ?"
        )
        for run_id in run_ids:
            if self.job_runs.has(run_id):
                yield Provenance(run_id, personal=True)
            for track, workspace, event in self._query(query, (run_id,)):
                try:
                    yield msgspec.json.decode(event or b"", type=Provenance)
                except (msgspec.DecodeError, ValueError):
                    yield Provenance(run_id, track, personal=True, workspace=workspace)

    def outcome_of(self, run_id: str) -> str:
        """A run's outcome, `running`, or empty text if there is no such run."""
        rows = self._query("SELECT outcome, owner FROM runs WHERE id = ?", (run_id,))
        if not rows and (of_a_job := self.job_runs.load(run_id)):
            return of_a_job.outcome
        return self._database.standing(*rows[0]) if rows else ""

    def length(self, run_id: str) -> int:
        """How many of a run's events are stored."""
        query = "SELECT count(*) FROM events WHERE run = (SELECT number FROM runs WHERE id = ?)"
        return int(self._query(query, (run_id,))[0][0])

    def listing(self, text: str = "", *, track: str = "", outcome: str = "", limit: int = -1) -> list[Listed]:
        """Runs, newest first. `Listing.find` says how the words of `text` are read."""
        return self.lists.find(RunQuery(text, track, outcome), limit)

    def conversations(self, limit: int) -> list[Listed]:
        """The latest conversations. One that was retried or edited goes on in its child, which stands for it."""
        runs = self.lists.conversations(limit)
        parents = {run.parent for run in runs}
        return [run for run in runs if run.id not in parents]

    def ids(self) -> list[str]:
        return [run_id for (run_id,) in self._query("SELECT id FROM runs ORDER BY number")]

    def scenario_run_ids(self, configuration_ids: Collection[str], track: str = "") -> list[str]:
        """These configurations' runs of one track or of all that have ended, counted or not, oldest first."""
        query = (
            "SELECT id FROM runs WHERE configuration IN (SELECT value FROM json_each(?)) AND track IS NOT NULL "
            "AND ? IN ('', track) AND outcome IS NOT NULL ORDER BY number"
        )
        return [run_id for (run_id,) in self._query(query, (_ENCODE(list(configuration_ids)).decode(), track))]

    def deciding_ids(self, configuration_id: str, track_hashes: Mapping[str, str]) -> set[str]:
        """The run that decided each of a configuration's trials, on these contents of each track."""
        query = "SELECT id, track, track_hash, outcome FROM runs WHERE configuration = ? AND counted"
        return {
            run_id
            for run_id, track, track_hash, outcome in self._query(query, (configuration_id,))
            if outcome in DECIDED and track_hashes.get(track) == track_hash
        }

    def lineage(self, run_id: str) -> list[str]:
        """A run, and those that it was forked from."""
        climb = "SELECT ? UNION SELECT parent FROM runs, line WHERE runs.id = line.id AND parent IS NOT NULL"
        rows = self._query(f"WITH RECURSIVE line (id) AS ({climb}) SELECT id FROM line", (run_id,))
        return [found for (found,) in rows]

    def require_ended(self, run_ids: Collection[str]) -> None:
        for run_id, owner in self._query("SELECT id, owner FROM runs WHERE outcome IS NULL"):
            if run_id in run_ids and self._database.is_alive(owner):
                raise BadInputError(f"The run {run_id} is still going. Stop it first.")

    def delete(self, run_ids: Collection[str]) -> None:
        """Remove runs and their bytes: all of them, or none if one is still going."""
        with self._database.transaction():
            self.require_ended(run_ids)
            self._images.release(run_ids)
            run_ids = self.job_runs.delete_among(run_ids)
            for run_id in run_ids:  # First, so that a repeat which takes a deleted run's place is not noted too.
                self.totals.amendments.note_deletion(run_id)
            for run_id in run_ids:
                trial = self.totals.withdraw(run_id)
                self._query("DELETE FROM events WHERE run = (SELECT number FROM runs WHERE id = ?)", (run_id,))
                self._query("DELETE FROM runs WHERE id = ?", (run_id,))
                if trial:
                    self.totals.fill_place(trial)
            self.totals.drop_empty()
            unused = "NOT EXISTS (SELECT 1 FROM runs WHERE configuration = configurations.id)"
            self._query(f"DELETE FROM configurations WHERE {unused}")
        # `secure_delete` has zeroed the pages; this empties the log, which still holds their old versions.
        self._query("PRAGMA wal_checkpoint(TRUNCATE)")

    def _find(self, part: str, columns: str) -> Any:
        """These columns of the run that has this id, or else of the only one that has this in its id."""
        found = self._query(f"SELECT {columns} FROM runs WHERE id = ?", (part,))
        if part and not found:
            found = self._query(f"SELECT {columns} FROM runs WHERE instr(id, ?) LIMIT 2", (part,))
        if len(found) > 1:
            raise BadInputError(f"Several runs match {part}. `history` lists them.")
        if not found:
            raise NoSuchRunError(part)
        return found[0]

    def _abandoned(self) -> list[str]:
        rows = self._query("SELECT id, owner FROM runs WHERE outcome IS NULL")
        return [run_id for run_id, owner in rows if not self._database.is_alive(owner)]

    def _begin(self, ledger: Ledger, entry: SweepEntry | None) -> int:
        """Take ownership of a run, new or stored, and store the events that it has so far. Returns its number."""
        run_id, owner = ledger.started.id, self._database.owner
        with self._database.transaction():
            stored = self.length(run_id)
            if self.outcome_of(run_id) == "running" or stored > len(ledger.events):
                raise BadInputError("This conversation has gone on in another window. Open it again.")
            self.totals.withdraw(run_id)
            reopened = self._query(
                "UPDATE runs SET outcome = NULL, verdict = NULL, tally = NULL, owner = ? WHERE id = ? RETURNING number",
                (owner, run_id),
            )
            number = reopened[0][0] if reopened else self._insert(ledger, entry, owner)
            self._append(ledger, number, stored, ledger.events[stored:])
        return int(number)

    def _insert(self, ledger: Ledger, entry: SweepEntry | None, owner: str) -> int:
        started = ledger.started
        configuration = Configuration.of(started.runtime, started.settings)
        configuration_id = configuration.id
        self._query(
            "INSERT INTO configurations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET used = max(used, excluded.used)",
            (configuration_id, str(configuration), _ENCODE(configuration), started.at),
        )
        row = {
            "id": started.id,
            "parent": started.parent,
            "started": started.at,
            "configuration": configuration_id,
            "track": started.track,
            "track_hash": started.track_hash,
            "scenario": started.scenario,
            "seed": started.seed,
            "concurrency": started.settings.concurrency,
            "workspace": started.workspace,
            "title": self.talks.title_for(ledger),
            "owner": owner,
        } | (entry._asdict() if entry else {})
        insert = f"INSERT INTO runs ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) RETURNING number"
        return int(self._query(insert, list(row.values()))[0][0])

    def _append(self, ledger: Ledger, number: int, start: int, events: Sequence[Event]) -> None:
        """Store events together with the images that they name, or none of it."""
        rows = [(number, position, _ENCODE(event)) for position, event in enumerate(events, start)]
        images = images_named_by(events)
        with self._database.transaction() if images else nullcontext():
            self._images.keep(ledger.started.id, images, ledger.blobs)
            self._database.execute_for_each(_ADD_EVENT, rows)
