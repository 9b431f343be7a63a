"""Running totals of the runs that count, so that reading results takes no longer as the history grows."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from ..errors import BadInputError, StorageError
from ..ledger.configuration import Configuration
from ..ledger.ledger import Ledger
from ..ledger.verdict import DECIDED, Verdict
from ..results.comparison import TrialKey
from ..results.counting import is_counted, stands_against
from ..results.rates import ScenarioTally
from ..results.regressions import TrialPair
from ..results.summary import Counts, Failure, Results, compared
from ..results.tally import Tally, tally_of
from .amendments import AmendmentRecord
from .database import HistoryDatabase
from .overtaking import overtakers_in, without

_CELL = "configuration, track, track_hash, scenario"
_FIGURES = Tally.__struct_fields__
# If a stored table was made by another statement than this, all of them are made anew from the runs.
_TABLES = {
    "tallies": (
        f"CREATE TABLE tallies ({_CELL}, concurrency, {', '.join(_FIGURES)}, PRIMARY KEY ({_CELL}, concurrency))"
    ),
    "failures": f"CREATE TABLE failures ({_CELL}, name, count, PRIMARY KEY ({_CELL}, name))",
}
_ADD_TALLY = f"""
INSERT INTO tallies VALUES ({", ".join("?" * (5 + len(_FIGURES)))})
ON CONFLICT DO UPDATE SET {", ".join(f"{name} = {name} + excluded.{name}" for name in _FIGURES)}"""
_ADD_FAILURE = "INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count"
_RUNS_AT_ONCE = 50
_UNTALLIED = f"SELECT id, verdict FROM runs WHERE outcome IS NOT NULL AND tally IS NULL LIMIT {_RUNS_AT_ONCE}"

# A configuration's id, a track, its hash, a scenario and a seed.
StoredTrial = tuple[Any, ...]


class Totals:
    """The tallies and failed checks of each configuration, kept true as runs are concluded, rescored and deleted."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._database, self._query = database, database.query
        self.amendments = AmendmentRecord(database)

    def configurations(self) -> list[Configuration]:
        """The configurations that have a decided run, the most recently used first."""
        rows = self._query(
            "SELECT body FROM configurations WHERE EXISTS (SELECT 1 FROM tallies WHERE configuration = "
            f"configurations.id AND {' + '.join(DECIDED)} > 0) ORDER BY used DESC"
        )
        return [msgspec.json.decode(body, type=Configuration) for (body,) in rows]

    def find_configuration(self, name: str) -> Configuration:
        """The one configuration that has this id, a run with this id, or these words in its label."""
        known, words = self.configurations(), name.casefold().split()
        ids = [name, *(found for (found,) in self._query("SELECT configuration FROM runs WHERE id = ?", (name,)))]
        spelt = [(candidate, spelling) for candidate in known for spelling in candidate.spellings()]
        matching = list(
            {candidate: None for candidate, spelling in spelt if spelling.id in ids}
            or {candidate: None for candidate, spelling in spelt if set(words) <= set(str(spelling).casefold().split())}
            or [candidate for candidate in known if _has_words(candidate, words)]
            or {candidate: None for candidate, spelling in spelt if _has_words(spelling, words)}
        )
        if len(matching) != 1:
            listed = "".join(f"\n  {candidate.id}  {candidate}" for candidate in matching or known)
            problem = "Several configurations match" if matching else "No configuration matches"
            raise BadInputError(f"{problem} {name!r}.{listed}")
        return matching[0]

    def tracks(self) -> list[str]:
        """The ids of the tracks that have a run which counts."""
        return [track for (track,) in self._query("SELECT DISTINCT track FROM tallies ORDER BY track")]

    def counts(self, configuration: Configuration) -> Counts:
        """The counts of a configuration's runs, but for any that have overtaken an earlier run of their sweep."""
        overtakers = overtakers_in(self._database, configuration.id)
        counts, wanted = Counts([], [], amendments=self.amendments.of(configuration.id)), (configuration.id,)
        columns = f"track_hash, track, scenario, concurrency, {', '.join(_FIGURES)}"
        tallies = self._query(f"SELECT {columns} FROM tallies WHERE configuration = ? ORDER BY rowid", wanted)
        for track_hash, track, scenario, concurrency, *figures in tallies:
            tally = Tally(**dict(zip(_FIGURES, figures, strict=True)))
            counts.cells.append((track_hash, ScenarioTally(track, scenario, concurrency, tally)))
        for track_hash, *failure in self._query(
            "SELECT track_hash, track, scenario, name, count FROM failures WHERE configuration = ? AND count > 0",
            wanted,
        ):
            counts.failures.append((track_hash, Failure(*failure)))
        return without(counts, overtakers)

    def outcomes(self, results: Results) -> dict[TrialKey, str]:
        """The outcome of each trial of these results that a comparison may use."""
        rows = self._query(
            "SELECT track || '/' || scenario, track_hash, seed, outcome FROM runs WHERE configuration = ? AND counted",
            (results.configuration.id,),
        )
        return compared(results, (((name, track_hash, seed), outcome) for name, track_hash, seed, outcome in rows))

    def failed_trials(self, results: Results, baseline: Configuration) -> list[TrialPair]:
        """Each trial of these results that did not pass and that the baseline has run too."""
        rows = self._query(
            "SELECT track || '/' || scenario, track_hash, seed, earlier.id, later.id, earlier.tally, later.tally "
            "FROM runs AS later CROSS JOIN runs AS earlier INDEXED BY trials USING (track, track_hash, scenario, seed) "
            "WHERE later.configuration = ? AND later.counted AND later.outcome IN ('failed', 'cut_off') "
            "AND earlier.configuration = ? AND earlier.counted AND earlier.outcome IN ('passed', 'failed', 'cut_off') "
            "AND later.tally IS NOT NULL AND earlier.tally IS NOT NULL ORDER BY 1, seed",
            (results.configuration.id, baseline.id),
        )
        decode = msgspec.json.Decoder(Tally).decode
        return [
            TrialPair(name, seed, earlier, later, decode(earlier_tally), decode(later_tally))
            for name, track_hash, seed, earlier, later, earlier_tally, later_tally in rows
            if name in results.comparable and results.hash_of(name) == track_hash
        ]

    def example_of(self, results: Results, failure: Failure) -> str | None:
        """The id of the latest run that failed this check."""
        rows = self._query(
            "SELECT runs.id FROM runs, json_each(CAST(verdict AS TEXT), '$.checks') "
            f"WHERE ({_CELL}) = (?, ?, ?, ?) AND counted AND json_extract(value, '$.name') = ? "
            "AND NOT json_extract(value, '$.passed') ORDER BY number DESC LIMIT 1",
            (results.configuration.id, failure.track, results.hashes[failure.track], failure.scenario, failure.check),
        )
        return rows[0][0] if rows else None

    def deciding_run(self, trial: StoredTrial) -> tuple[str, str] | None:
        """The id and the outcome of the run that counts for a trial, if one has decided it."""
        rows = self._query(f"SELECT id, outcome FROM runs WHERE ({_CELL}, seed) = (?, ?, ?, ?, ?) AND counted", trial)
        decided = ((run_id, outcome) for run_id, outcome in rows if outcome in DECIDED)
        return min(decided, key=lambda run: run[1] == "not_run", default=None)

    def enter(self, run_id: str) -> None:
        """Add a concluded run to the totals, if it counts."""
        for track, parent, outcome, *trial in self._query(
            f"SELECT track, parent, outcome, {_CELL}, seed FROM runs WHERE id = ?", (run_id,)
        ):
            _, earlier = self.deciding_run(tuple(trial)) or (None, None)
            if is_counted(track, parent, outcome, trial_is_decided=stands_against(earlier, outcome)):
                self._query("UPDATE runs SET counted = 1 WHERE id = ?", (run_id,))
                self._add(run_id, 1)

    def withdraw(self, run_id: str) -> StoredTrial | None:
        """Take a run out of the totals. Returns its trial if it had counted, for `fill_place`."""
        self._add(run_id, -1)
        rows = self._query(f"UPDATE runs SET counted = 0 WHERE id = ? AND counted RETURNING {_CELL}, seed", (run_id,))
        return rows[0] if rows else None

    def fill_place(self, trial: StoredTrial) -> None:
        """Let the next run of a trial count, now that the one that did has been withdrawn."""
        waiting = f"({_CELL}, seed) = (?, ?, ?, ?, ?) AND outcome IS NOT NULL AND NOT counted"
        for (run_id,) in self._query(f"SELECT id FROM runs WHERE {waiting} ORDER BY number", trial):
            self.enter(run_id)

    def drop_empty(self) -> None:
        self._query("DELETE FROM failures WHERE count = 0")
        self._query(f"DELETE FROM tallies WHERE {' + '.join(DECIDED)} + errors = 0")

    def bring_up_to_date(self, ledger_of: Callable[[str], Ledger]) -> None:
        """Make the tables anew if their shape has changed, and tally every run that waits for it.

        It takes a few runs at a time, so that other writers get their turn, and goes on from there after a kill.
        """
        if self._is_outdated() or self._query(_UNTALLIED):
            with self._database.deriving():
                self._recount(ledger_of)

    def _recount(self, ledger_of: Callable[[str], Ledger]) -> None:
        if self._is_outdated():
            with self._database.transaction():
                if self._is_outdated():  # Another program may have got here first.
                    self._start_afresh()
        while runs := self._query(_UNTALLIED):
            tallies = [(run_id, verdict, _tally(ledger_of, run_id, verdict)) for run_id, verdict in runs]
            with self._database.transaction():
                for run_id, verdict, tally in tallies:
                    if self._query(
                        "UPDATE runs SET tally = ? WHERE id = ? AND verdict = ? AND tally IS NULL RETURNING 1",
                        (msgspec.json.encode(tally), run_id, verdict),
                    ):
                        self._add(run_id, 1)

    def _is_outdated(self) -> bool:
        stored = dict(self._query("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
        return any(stored.get(name) != statement for name, statement in _TABLES.items())

    def _start_afresh(self) -> None:
        for name, statement in _TABLES.items():
            self._query(f"DROP TABLE IF EXISTS {name}")
            self._query(statement)
        self._query("UPDATE runs SET tally = NULL")

    def _add(self, run_id: str, sign: int) -> None:
        """Add a run's figures, or take them away. One that does not count, or waits to be tallied, has none here."""
        for *cell, concurrency, tally, verdict in self._query(
            f"SELECT {_CELL}, concurrency, tally, verdict FROM runs WHERE id = ? AND counted AND tally IS NOT NULL",
            (run_id,),
        ):
            figures = msgspec.structs.astuple(msgspec.json.decode(tally, type=Tally))
            self._query(_ADD_TALLY, (*cell, concurrency, *(sign * figure for figure in figures)))
            for check in msgspec.json.decode(verdict, type=Verdict).checks:
                if not check.passed:
                    self._query(_ADD_FAILURE, (*cell, check.name, sign))


def _has_words(configuration: Configuration, words: list[str]) -> bool:
    return all(word in f"{configuration.id} {configuration}".casefold() for word in words)


def _tally(ledger_of: Callable[[str], Ledger], run_id: str, stored_verdict: bytes) -> Tally:
    """A run's tally. If its events are damaged, its verdict still counts, with no times or tokens."""
    ledger = None
    with suppress(StorageError, BadInputError):
        ledger = ledger_of(run_id)
    return tally_of(ledger, msgspec.json.decode(stored_verdict, type=Verdict))
