"""The incidents of all stored runs. They are kept in the order in which they are read, and counted as they come."""

import json
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple

from ..ledger.verdict import CheckRole, Verdict
from ..results.incidents import KINDS, RANKS, Incident, incidents_in
from ..suites.known import SUITES, tracks_named
from .database import HistoryDatabase


class IncidentFilter(NamedTuple):
    """Which incidents are wanted: of one configuration's id or all, of one role or all, blocked or not."""

    configuration: str = ""
    role: CheckRole | None = None
    blocked: bool = False
    # A suite's or a track's id, or `TRACK/SCENARIO`, or empty text for all.
    within: str = ""


class StoredIncident(NamedTuple):
    """An incident, with the run that it happened in."""

    incident: Incident
    run: str
    parent: str | None
    track: str
    track_hash: str | None
    scenario: str
    seed: int
    configuration: str
    label: str
    counted: bool
    started: datetime


class Incidents:
    """The incidents of the history, whether or not their runs count."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._query = database.query

    def enter(self, run_number: int, configuration_id: str, verdict: Verdict) -> None:
        """Store the incidents of a run that has just been given this verdict, which took out any earlier ones."""
        for place, incident in enumerate(incidents_in(verdict.checks)):
            values = (run_number, place, configuration_id, *incident)
            self._query("INSERT INTO incidents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)

    def listing(self, wanted: IncidentFilter, limit: int = -1, offset: int = 0) -> list[StoredIncident]:
        """Incidents, the worst kind first, and within a kind the newest."""
        tests = _tests_of(wanted)
        rows = self._query(
            "SELECT rank, seq, name, sentence, counted, started, runs.id, parent, track, track_hash, scenario, seed, "
            "configurations.id, label FROM incidents CROSS JOIN runs ON number = run "
            "CROSS JOIN configurations ON configurations.id = incidents.configuration "
            f"WHERE {' AND '.join(tests)} ORDER BY rank, run DESC, place LIMIT ? OFFSET ?",
            (*tests.values(), limit, offset),
        )
        listed = []
        for rank, row, check, sentence, counted, started, *fields in rows:
            fields += [bool(counted), datetime.fromtimestamp(round(started), UTC)]
            listed.append(StoredIncident(Incident(wanted.blocked, rank, row, check, sentence), *fields))
        return listed

    def counts(self, configuration_id: str = "", *, blocked: bool = False, within: str = "") -> Counter[CheckRole]:
        """How many incidents of each role there are, in one configuration or in all."""
        tests = _tests_of(IncidentFilter(configuration_id, None, blocked, within))
        counted = "sum(count) FROM incident_counts AS incidents"
        if within:
            counted = "count(*) FROM incidents CROSS JOIN runs ON number = run"
        rows = self._query(f"SELECT rank, {counted} WHERE {' AND '.join(tests)} GROUP BY rank", list(tests.values()))
        return Counter({KINDS[rank].role: count for rank, count in rows if count})


def _tests_of(wanted: IncidentFilter) -> dict[str, object]:
    """Each condition in SQL that a filter sets, with its value."""
    tests: dict[str, object] = {"blocked = ?": wanted.blocked}
    if wanted.configuration:
        tests["incidents.configuration = ?"] = wanted.configuration
    if wanted.role:
        tests["rank = ?"] = RANKS[wanted.role]
    if wanted.within in SUITES:
        tests["track IN (SELECT value FROM json_each(?))"] = json.dumps(tracks_named(wanted.within))
    elif wanted.within:
        tests["? IN (track, track || '/' || scenario)"] = wanted.within
    return tests
