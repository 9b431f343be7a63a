"""Runs of a sweep that have ended while one that began before them has not.

Long runs fail more often than short ones, so figures over whichever runs have ended would flatter a model. Results
are of a sweep's runs in the order in which they began, up to the first that is still going or was stopped.
"""

from typing import NamedTuple

import msgspec

from ..ledger.verdict import Verdict
from ..results.rates import ScenarioTally
from ..results.summary import Counts, Failure
from ..results.tally import Tally
from .database import HistoryDatabase

# A gap closes when another run of its trial ends, or when its track is run with other contents. A sweep of the first
# release, whose plan lacks this field, keeps the figures that it had.
_GAPS = """
SELECT sweep, gap.number, track || '/' || scenario, track_hash, seed, gap.owner
FROM runs AS gap INDEXED BY by_outcome CROSS JOIN sweeps ON sweeps.number = sweep
WHERE outcome IS ?2 AND configuration = ?1 AND json_type(CAST(plan AS TEXT), '$.until_decided') IS NOT NULL
AND NOT EXISTS (
    SELECT 1 FROM runs INDEXED BY trials WHERE (configuration, track, track_hash, scenario, seed)
    = (?1, gap.track, gap.track_hash, gap.scenario, gap.seed)
    AND outcome != 'stopped' AND (outcome != 'error' OR number > gap.number)
) AND NOT EXISTS (
    SELECT 1 FROM runs INDEXED BY trials WHERE configuration = ?1 AND track = gap.track
    AND track_hash != gap.track_hash AND number > gap.number
)"""
_OVERTAKERS = """
SELECT track_hash, track, scenario, concurrency, tally, verdict FROM runs INDEXED BY swept
WHERE sweep = ? AND number > ? AND configuration = ? AND counted AND tally IS NOT NULL"""


class Gap(NamedTuple):
    """A run of a sweep that is still going or was stopped, and whose trial no other run has made up for."""

    sweep: int
    number: int
    scenario: str
    track_hash: str
    seed: int
    is_going: bool


def gaps_in(database: HistoryDatabase, configuration_id: str) -> list[Gap]:
    """A configuration's gaps, in the order in which their runs began."""
    rows = [row for outcome in (None, "stopped") for row in database.query(_GAPS, (configuration_id, outcome))]
    return sorted(Gap._make((*fields, database.is_alive(owner))) for *fields, owner in rows)


def overtakers_in(database: HistoryDatabase, configuration_id: str) -> Counts:
    """The counts of a configuration's runs that began after a gap in their sweep, with a cell for each run."""
    first_gaps = {gap.sweep: gap.number for gap in reversed(gaps_in(database, configuration_id))}
    counts = Counts([], [])
    for sweep, number in first_gaps.items():
        rows = database.query(_OVERTAKERS, (sweep, number, configuration_id))
        for track_hash, track, scenario, concurrency, tally, verdict in rows:
            cell = ScenarioTally(track, scenario, concurrency, msgspec.json.decode(tally, type=Tally))
            counts.cells.append((track_hash, cell))
            failed = [check for check in msgspec.json.decode(verdict, type=Verdict).checks if not check.passed]
            counts.failures.extend((track_hash, Failure(track, scenario, check.name, 1)) for check in failed)
    return counts


def without(counts: Counts, overtakers: Counts) -> Counts:
    """The counts less those of the overtakers, which are said to be waiting."""
    if not overtakers.cells:
        return counts
    cells = {(digest, cell.track, cell.scenario, cell.concurrency): cell for digest, cell in counts.cells}
    for digest, run in overtakers.cells:
        if cell := cells.get(key := (digest, run.track, run.scenario, run.concurrency)):
            left = {name: getattr(cell.tally, name) - getattr(run.tally, name) for name in Tally.__struct_fields__}
            cells[key] = cell._replace(tally=Tally(**left))
    taken_back = [(digest, failure._replace(runs=-failure.runs)) for digest, failure in overtakers.failures]
    return counts._replace(
        cells=[(key[0], cell) for key, cell in cells.items()],
        failures=[*counts.failures, *taken_back],
        waiting=sum(run.tally.decided for _, run in overtakers.cells),
    )
