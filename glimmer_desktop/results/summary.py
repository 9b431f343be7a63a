"""One configuration's results, put together from its counts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from ..ledger.configuration import Configuration
from ..ledger.verdict import IN_PASS_RATE, CheckRole
from ..suites.known import PARTS
from ..wording import plural
from .amendments import Amendments, DeletedFailure, key_of
from .comparison import Deletions, TrialKey
from .rates import Group, ScenarioTally
from .tally import Tally, total

# Each scenario that a verdict must cover, as `TRACK/SCENARIO`, with the kinds of incident that it can bring about.
Suite = Mapping[str, frozenset[CheckRole]]


class Failure(NamedTuple):
    """A check of one scenario, and how many runs failed it."""

    track: str
    scenario: str
    check: str
    runs: int


@dataclass(frozen=True)
class Results:
    """One configuration's scored and observed runs, and the checks that fail most."""

    configuration: Configuration
    scored: Group
    observed: Group
    failures: list[Failure]
    # The contents of each track that these results are of, and how many runs of other contents are left out.
    hashes: dict[str, str]
    left_out: int
    # The tracks that have been changed since, and not yet run as they now are.
    outdated: list[str]
    amendments: Amendments
    # The contents of those tracks today.
    current: Mapping[str, str]
    # Every scenario of the scored tracks that have been run or are planned, and the scored tracks that are neither.
    suite: Suite = field(default_factory=dict)
    other_tracks: tuple[str, ...] = ()
    waiting: int = 0
    # The runs of public suites. They stand beside the verdict, and have no part in it.
    public: Group = field(default_factory=lambda: Group("Public suites", []))
    # The scenarios with pictures, if the model cannot see. The verdict is not over them.
    unseen: frozenset[str] = frozenset()
    # The scenarios with pictures, if the model is known to see now. That it once could not excuses none of them.
    owed: frozenset[str] = frozenset()

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        """The tally of each scenario that the verdict is over. One that is still to be run has an empty one.

        Deleted failures are in it, so that deleting cannot improve a verdict.
        """
        kept, deleted = self._kept, self.deleted
        return {name: total([tally, *deleted[name]]) if name in deleted else tally for name, tally in kept.items()}

    @cached_property
    def tried(self) -> set[str]:
        """The scenarios that have a run in the pass rate."""
        return {name for name, tally in self.tallies.items() if tally.trials}

    @cached_property
    def deleted(self) -> dict[str, list[Tally]]:
        """The tallies of the deleted failures that still count, by scenario: those of the same track contents."""
        names = {key_of(name): name for name in self._kept} if self.amendments.deleted else {}
        found: dict[str, list[Tally]] = {}
        for failure in self.amendments.deleted:
            if (name := names.get(failure.scenario_key)) and self.hash_of(name) == failure.track_hash:
                found.setdefault(name, []).append(failure.tally)
        return found

    @property
    def deletions(self) -> Deletions:
        counted = sum(map(len, self.deleted.values())) + len(self.public_deleted)
        return Deletions(counted, self.amendments.dropped)

    @cached_property
    def public_deleted(self) -> list[DeletedFailure]:
        """The deleted failures of public suites, which are missing from `public`."""
        keys = set(map(key_of, PARTS))
        return [failure for failure in self.amendments.deleted if failure.track_key in keys]

    @cached_property
    def comparable(self) -> dict[str, Tally]:
        """The tally of each scenario that a comparison is over: those of the verdict, and of public suites."""
        return self.tallies | {scenario.name: scenario.tally for scenario in self.public.scenarios}

    @cached_property
    def _kept(self) -> dict[str, Tally]:
        ran = {scenario.name: scenario.tally for scenario in self.scored.scenarios if scenario.tally.decided}
        for name in self.owed & ran.keys():
            ran[name] = replace(ran[name], not_run=ran[name].not_run - ran[name].blind, blind=0)
        every = dict.fromkeys(self.suite, Tally()) | ran
        return {name: tally for name, tally in every.items() if name not in self.unseen}

    def hash_of(self, scenario: str) -> str:
        """The hash of the track contents that a scenario's results are of, or that it would be run with."""
        track = scenario.partition("/")[0]
        return self.hashes.get(track) or self.current.get(track, "")

    def is_known(self, scenario: str) -> bool:
        """Whether a scenario's track is here to say what other scenarios it has."""
        return scenario.partition("/")[0] in self._known_tracks

    def is_outdated(self, scenario: str) -> bool:
        """Whether a scenario has yet to be run as its track now is."""
        return scenario in self.suite and scenario.partition("/")[0] in self.outdated

    @cached_property
    def _known_tracks(self) -> set[str]:
        return {name.partition("/")[0] for name in self.suite}

    def subject(self, cell: ScenarioTally) -> tuple[str, str]:
        """What two results must share for their cells to be compared: the scenario, and its track's contents."""
        return f"{cell.track}/{cell.scenario}", self.hashes[cell.track]

    @property
    def caveat(self) -> str:
        """What a reader must know about runs of other track contents, or empty text."""
        notes = []
        if self.outdated:
            notes.append(
                f"These results are of earlier contents of {', '.join(self.outdated)}. Rescore, or run it again."
            )
        if self.left_out:
            notes.append(
                f"Left out: {plural(self.left_out, 'run')} of other track contents. Rescoring may bring them in."
            )
        return " ".join(notes)


class Counts(NamedTuple):
    """One configuration's cells and failed checks, each with the hash of its track's contents."""

    cells: list[tuple[str, ScenarioTally]]
    failures: list[tuple[str, Failure]]
    # The runs that are not in them yet, since an earlier run of their sweep has not ended.
    waiting: int = 0
    amendments: Amendments = Amendments()


def results_of(
    configuration: Configuration, counts: Counts, current: Mapping[str, str], observational: Iterable[str]
) -> Results:
    """Put a configuration's results together from its counts.

    For each track they are of today's contents (`current`) if those have been run, and else of the last that were.
    """
    cells = [(digest, cell) for digest, cell in counts.cells if cell.tally.decided or cell.tally.errors]
    decided = [(digest, cell) for digest, cell in cells if cell.tally.decided]
    hashes = {cell.track: digest for digest, cell in (*cells, *decided)}
    hashes |= {cell.track: digest for digest, cell in decided if current.get(cell.track) == digest}
    order = {track: place for place, track in enumerate(current)}
    kept = sorted(
        (cell for digest, cell in cells if hashes[cell.track] == digest),
        key=lambda cell: order.get(cell.track, len(order)),
    )
    watched = {*observational, *(cell.track for cell in kept if cell.tally.finished)}
    failed: Counter[tuple[str, str, str]] = Counter()
    for digest, failure in counts.failures:
        if hashes.get(failure.track) == digest:
            failed[failure.track, failure.scenario, failure.check] += failure.runs
    return Results(
        configuration,
        Group("All tracks", [cell for cell in kept if cell.track not in watched and cell.track not in PARTS]),
        Group("Observed", [cell for cell in kept if cell.track in watched]),
        [Failure(*key, runs) for key, runs in failed.most_common() if runs],
        hashes,
        sum(cell.tally.trials + cell.tally.finished for digest, cell in cells if hashes[cell.track] != digest),
        [track for track, digest in hashes.items() if current.get(track, digest) != digest],
        counts.amendments,
        current,
        waiting=counts.waiting,
        public=Group("Public suites", [cell for cell in kept if cell.track in PARTS]),
    )


def compared(results: Results, trials: Iterable[tuple[TrialKey, str]]) -> dict[TrialKey, str]:
    """The trials that a comparison may use: decided, scored, and of the track contents that the results are of."""
    scored = set(map(results.subject, (*results.scored.cells, *results.public.cells)))
    return {key: outcome for key, outcome in trials if outcome in IN_PASS_RATE and key[:2] in scored}
