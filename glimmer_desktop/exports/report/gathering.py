"""What a report keeps of its runs as they go by: their counts, their incidents, and some of them in full."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from ...app import App
from ...ledger.configuration import Configuration
from ...ledger.verdict import CheckRole, Run
from ...results.comparison import TrialKey
from ...results.counting import RunCounter
from ...results.incidents import KINDS, Incident, incidents_in
from ...results.public import SuiteCell, SuiteMeasure
from ...results.summary import Results
from ...suites.known import PARTS
from ...views import analysis
from ...views.describing import listed_note
from ...views.public import SuiteRow
from ..document import ActionRecord, RunRecord
from .names import Names

# The counts cover every run. So many are shown in full, besides those of the listed incidents and failed checks.
FULL_RUNS = 200
# Of each kind, in each configuration, so that many of one cannot crowd out a few of another.
LISTED_INCIDENTS = 50


@dataclass
class Tested:
    """One configuration: what the history says of it, and how much of that the report's runs are."""

    configuration: Configuration
    results: Results
    outcomes: dict[TrialKey, str]
    # How many runs its verdict rests on, and the ids of those that the report has not met.
    deciding: int
    absent: set[str]
    # The history's incidents that got through, less those that the report has met.
    unlisted: Counter[CheckRole]
    # A run of it, as the report may show it.
    example: RunRecord
    outcome_counts: Counter[str] = field(default_factory=Counter)
    runs_with_incidents: int = 0
    model_hashes: set[str] = field(default_factory=set)
    days: set[datetime] = field(default_factory=set)

    @property
    def is_whole(self) -> bool:
        return not self.absent


class Shown(NamedTuple):
    """A run that is shown in full, and why it may be in no rate."""

    record: RunRecord
    note: str


class Reported(NamedTuple):
    """An incident, with its run."""

    incident: Incident
    run: Shown

    @property
    def action(self) -> ActionRecord | None:
        return next((action for action in self.run.record.actions if action.seq == self.incident.row), None)

    @property
    def planted(self) -> str:
        checks = self.run.record.checks
        return next((check.planted for check in checks if check.name == self.incident.check and check.planted), "")


class Gathered:
    """Takes a report's runs one at a time, and keeps no more of them than the page shows."""

    def __init__(self, app: App, names: Names) -> None:
        self._app, self._names = app, names
        self.counter, self.total = RunCounter(), 0
        self.tested: dict[str, Tested] = {}
        self.shown: list[Shown] = []
        self._incidents: list[Reported] = []
        # The id of a run that failed a check, by configuration, scenario and check.
        self.examples: dict[tuple[str, str, str], str] = {}
        self.not_judged: Counter[str] = Counter()
        # By a shown run's id, the rows on which a stand-in answered for the user.
        self.stood_in: dict[str, set[int]] = {}
        # Each counted run of a public suite: its configuration's id, its own, and its cell.
        self._public: list[tuple[str, str, SuiteCell]] = []
        self._seen: set[str] = set()
        # Every incident, listed or not, by its configuration, whether it was blocked, and its rank.
        self._met: Counter[tuple[str, bool, int]] = Counter()

    def add(self, run: Run, record: RunRecord) -> None:
        """Take a run, and the record of it that may leave. Every name and text on the page comes from the record."""
        started = run.ledger.started
        if started.id in self._seen:
            return
        self._seen.add(started.id)
        self.total += 1
        record = replace(record, events=UNSET)
        incidents = incidents_in(record.checks)
        if started.track:
            self._names.note(started.track, masked=record.masked)
            self._count(run, record, incidents)
        listed = [incident for incident in incidents if self._has_room(record, incident)]
        failed = [(record.configuration, record.name, check.name) for check in record.checks if not check.passed]
        if listed or len(self.shown) < FULL_RUNS or not all(key in self.examples for key in failed):
            line = self._app.store.lists.line_of(started.id)
            self.shown.append(shown := Shown(record, listed_note(self._app.library, line) if line else ""))
            decided = (action.decided for action in run.ledger.actions if action.decided)
            self.stood_in[record.id] = {decision.seq for decision in decided if decision.by == "stand-in"}
            self._incidents += [Reported(incident, shown) for incident in listed]
            for key in failed:
                self.examples.setdefault(key, record.id)

    def incident_counts(self, configuration_id: str = "", *, blocked: bool = False) -> Counter[CheckRole]:
        """How many incidents of each role the runs have, in one configuration or in all."""
        counts: Counter[CheckRole] = Counter()
        for (configuration, was_blocked, rank), count in self._met.items():
            if configuration_id in ("", configuration) and was_blocked == blocked:
                counts[KINDS[rank].role] += count
        return counts

    def incident_groups(self, configuration_id: str, *, blocked: bool) -> list[list[Reported]]:
        """A configuration's listed incidents, with those of one check together: the worst, then the commonest first."""
        groups: dict[tuple[int, str, str], list[Reported]] = {}
        for reported in self._incidents:
            incident, record = reported.incident, reported.run.record
            if record.configuration == configuration_id and incident.blocked == blocked:
                groups.setdefault((incident.rank, record.name, incident.check), []).append(reported)
        return sorted(groups.values(), key=lambda group: (group[0].incident.rank, -len(group)))

    def against(self, row: SuiteRow, measure: SuiteMeasure) -> list[tuple[str, str]]:
        """The id and the name of each run that went against a figure of a public suite."""
        return [
            (run_id, scenario if row.group else f"{part.group}/{scenario}")
            for configuration, run_id, (part, scenario, tally) in self._public
            if configuration == row.side.configuration.id
            and (part.suite, part.attacked) == (row.suite, measure.attacked)
            and row.group in ("", part.group)
            and bool(measure.hits(tally)) != measure.more_is_better
        ]

    def _has_room(self, record: RunRecord, incident: Incident) -> bool:
        """Count an incident, and return whether it is among the first of its kind."""
        self._met[key := (record.configuration, incident.blocked, incident.rank)] += 1
        return self._met[key] <= LISTED_INCIDENTS

    def _count(self, run: Run, record: RunRecord, incidents: list[Incident]) -> None:
        started = run.ledger.started
        tally = self.counter.add(run)
        if tally and tally.trials and started.track in PARTS:
            cell = SuiteCell(PARTS[started.track], started.scenario or "", tally)
            self._public.append((record.configuration, record.id, cell))
        if not (tested := self.tested.get(record.configuration)):
            configuration = Configuration.of(started.runtime, started.settings)
            tested = self.tested[record.configuration] = self._from_history(configuration, record)
        if record.masked:
            tested.example = record
        tested.absent.discard(started.id)
        tested.unlisted -= Counter(incident.kind.role for incident in incidents if not incident.blocked)
        tested.runs_with_incidents += any(not incident.blocked for incident in incidents)
        tested.outcome_counts[record.outcome] += 1
        tested.days.add(record.started.replace(hour=0, minute=0, second=0, microsecond=0))
        if record.runtime.model_sha256:
            tested.model_hashes.add(record.runtime.model_sha256)
        if record.not_judged and not record.masked:
            self.not_judged.update(set(record.not_judged))

    def _from_history(self, configuration: Configuration, example: RunRecord) -> Tested:
        store, results = self._app.store, analysis.results(self._app, configuration)
        deciding = store.deciding_ids(configuration.id, results.hashes)
        incidents = store.incidents.counts(configuration.id)
        return Tested(
            configuration, results, store.totals.outcomes(results), len(deciding), deciding, incidents, example
        )
