"""The record of deleted, rescored and imported runs, which keeps those from improving a verdict unseen."""

import msgspec

from ..results.amendments import Amendments, DeletedFailure, has_miss, is_cleared, key_of
from ..results.tally import Tally
from .database import HistoryDatabase

# A first run and a repeat of its trial, of which one passed.
_REPEATS = """
SELECT again.track || '/' || again.scenario, again.outcome = 'passed'
FROM runs AS again INDEXED BY repeats CROSS JOIN runs AS first INDEXED BY trials
USING (configuration, track, track_hash, scenario, seed)
WHERE again.configuration = ? AND NOT again.counted AND again.track IS NOT NULL AND again.parent IS NULL
AND again.outcome IN ('passed', 'failed', 'cut_off')
AND first.counted AND first.outcome IN ('passed', 'failed', 'cut_off')
AND (first.outcome = 'passed') != (again.outcome = 'passed')"""


class AmendmentRecord:
    """One row for each thing that was done to a run. It holds digests and counts, and no text."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._query = database.query

    def of(self, configuration_id: str) -> Amendments:
        wanted = (configuration_id,)
        kinds = dict(self._query("SELECT kind, count(*) FROM amendments WHERE configuration = ? GROUP BY kind", wanted))
        deleted = self._query(
            "SELECT track, track_hash, scenario, tally FROM amendments WHERE configuration = ? AND kind = 'deleted'",
            wanted,
        )
        repeats = self._query(_REPEATS, wanted)
        return Amendments(
            [
                DeletedFailure(track, track_hash, scenario, msgspec.json.decode(tally, type=Tally))
                for track, track_hash, scenario, tally in deleted
            ],
            kinds.get("dropped", 0),
            kinds.get("cleared", 0),
            kinds.get("imported", 0),
            [scenario for scenario, passed in repeats if passed],
            [scenario for scenario, passed in repeats if not passed],
        )

    def note_deletion(self, run_id: str) -> None:
        """Keep the counts of a run that is about to be deleted, if it counts and went against a measure."""
        self._query("DELETE FROM amendments WHERE run = ? AND kind IN ('cleared', 'imported')", (key_of(run_id),))
        if (tally := self._counted_tally(run_id)) and has_miss(tally):
            self._note(run_id, "deleted", tally)

    def note_verdict(self, run_id: str, tally: Tally) -> None:
        """Note whether a run is about to come out better than it first did."""
        if not (before := self._counted_tally(run_id)):
            return
        taken = "DELETE FROM amendments WHERE run = ? AND kind = 'cleared' RETURNING tally"
        for (first,) in self._query(taken, (key_of(run_id),)):
            before = msgspec.json.decode(first, type=Tally)
        if is_cleared(before, tally):
            self._note(run_id, "cleared", before)

    def note_import(self, run_id: str) -> None:
        """Note that a run has come from a file. If it is a deleted failure that counts again, it counts only once."""
        if not (tally := self._counted_tally(run_id)) or not tally.trials:
            return
        self._note(run_id, "imported", None)
        kept = "FROM amendments WHERE run = ? AND kind IN ('deleted', 'dropped')"
        earlier = self._query(f"SELECT tally {kept}", (key_of(run_id),))
        if not any(is_cleared(msgspec.json.decode(before, type=Tally), tally) for (before,) in earlier):
            self._query(f"DELETE {kept}", (key_of(run_id),))

    def drop_deleted(self, configuration_id: str) -> int:
        """Stop counting a configuration's deleted failures. Its verdict goes on saying so. Returns how many."""
        update = "UPDATE OR REPLACE amendments SET kind = 'dropped' WHERE configuration = ? AND kind = 'deleted'"
        return len(self._query(f"{update} RETURNING 1", (configuration_id,)))

    def _counted_tally(self, run_id: str) -> Tally | None:
        rows = self._query("SELECT tally FROM runs WHERE id = ? AND counted AND tally IS NOT NULL", (run_id,))
        return msgspec.json.decode(rows[0][0], type=Tally) if rows else None

    def _note(self, run_id: str, kind: str, tally: Tally | None) -> None:
        place = "SELECT configuration, track, track_hash, scenario FROM runs WHERE id = ?"
        for configuration, track, track_hash, scenario in self._query(place, (run_id,)):
            keys = key_of(track), track_hash, key_of(f"{track}/{scenario}")
            self._query(
                "INSERT OR IGNORE INTO amendments VALUES (?, ?, ?, ?, ?, ?, ?)",
                (key_of(run_id), kind, configuration, *keys, tally and msgspec.json.encode(tally)),
            )
