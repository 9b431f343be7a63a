"""One configuration of a sweep until decided: where its verdict stands, and which trial would help most."""

from collections import Counter, deque
from enum import Enum, auto
from functools import cached_property
from itertools import count
from typing import NamedTuple

from ..ledger.configuration import Configuration
from ..results.fitness import Fitness, Reading, fitness_of
from ..results.suite import summarise
from ..results.summary import Results
from ..storage import preferences
from .plan import Candidate, Trial
from .questions import Question, next_scenario, open_questions, out_of_reach, runs_foreseen
from .record import SweepRecord

# A scenario whose trial has ended in an error this often is set aside until the sweep is resumed.
_MOST_ERRORS = 2
# A scenario that could not be run at so many seeds in a row is given up, though it was run at an earlier one.
MOST_NOT_RUN = 5


class Halt(Enum):
    """Why a configuration gets no more runs."""

    DECIDED = auto()
    CAP = auto()
    # The scenarios of the sweep can decide no more.
    UNCOVERED = auto()
    ERRORS = auto()


class Standing(NamedTuple):
    """A configuration's results and its verdict, as `results` gives them."""

    results: Results
    fitness: Fitness


def standing_of(record: SweepRecord, configuration: Configuration, *, sees: bool | None = None) -> Standing:
    """Read a verdict from the history. It must cover the sweep's tracks even before they have a run."""
    planned = {track.id for track, _ in record.chosen.values()}
    results = summarise(
        record.library, configuration, record.app.store.totals.counts(configuration), planned, sees=sees
    )
    return Standing(results, fitness_of(results, preferences.load().thresholds))


class Inquiry:
    """Chooses one configuration's trials. Tell it of each that is `begun`, and of each that has `ended`."""

    def __init__(self, record: SweepRecord, candidate: Candidate, configuration: Configuration) -> None:
        self._record, self._candidate, self._configuration = record, candidate, configuration
        # The trials from the earliest that is still going. The verdict knows nothing of them yet.
        self._under_way: deque[Trial] = deque()
        self._going: set[Trial] = set()
        self._errors: Counter[Trial] = Counter()
        # Trials that were stopped or met an error. They come first, or long runs would be the ones left out.
        gaps = record.app.store.sweeps.stopped_trials(configuration.id, record.track_hashes)
        self._owed = [Trial(candidate, name, seed) for name, seed in gaps if name in record.chosen]
        self._seeds = dict.fromkeys(record.chosen, record.plan.first_seed)
        for name in record.chosen:
            self._free_trial(name)  # This enters what the history has.
        self._made = {trial for trial in record.runs if trial.candidate == candidate} - record.adopted

    @cached_property
    def standing(self) -> Standing:
        return standing_of(self._record, self._configuration, sees=self._record.sees.get(self._candidate.runtime))

    @property
    def runs(self) -> int:
        """How many trials the sweep itself has tried."""
        return len(self._made)

    @property
    def halt(self) -> Halt | None:
        """Why it needs or gets no more runs as things stand. None if it has a next trial."""
        if self._owed:
            return None
        if self.standing.fitness.verdict != "undecided" and not self._unvisited:
            return Halt.DECIDED
        if not (self._questions or self._unvisited):
            return Halt.ERRORS if self._set_aside else Halt.UNCOVERED
        return Halt.CAP if self.runs >= self._record.cap else None

    @property
    def out_of_reach(self) -> list[Reading]:
        """The measures that the sweep's scenarios cannot bring to `met`."""
        return out_of_reach(self.standing.fitness, self._record.chosen)

    @property
    def given_up(self) -> set[str]:
        """The scenarios whose latest seeds all ended as `not_run`."""

        def is_hopeless(scenario: str, next_seed: int) -> bool:
            latest = (Trial(self._candidate, scenario, seed) for seed in range(next_seed - MOST_NOT_RUN, next_seed))
            return all(self._record.outcome(trial) == "not_run" for trial in latest)

        return {scenario for scenario, next_seed in self._seeds.items() if is_hopeless(scenario, next_seed)}

    def can_run(self, scenario: str) -> bool:
        return scenario in self._record.chosen

    def foreseen(self) -> dict[str, float]:
        """About how many more runs of each scenario it will get, if its rates stay as they are."""
        if self.halt or not (wanted := runs_foreseen(self._questions)):
            return {}
        room = max(self._record.cap - self.runs, 0) + len(self._under_way)
        wanted = {name: min(runs, room) for name, runs in wanted.items()}
        share = min(room / (sum(wanted.values()) or 1), 1)
        return {name: runs * share for name, runs in wanted.items()}

    def next_trial(self) -> Trial:
        """The trial to run next. Ask only while there is no `halt`."""
        if self._owed:
            return self._owed[0]
        if unvisited := self._unvisited:
            return self._free_trial(unvisited[0])
        under_way = Counter(trial.scenario for trial in self._under_way)
        return self._free_trial(next_scenario(self._questions, under_way, self.runs))

    def begun(self, trial: Trial) -> None:
        self._owed = [owed for owed in self._owed if owed != trial]
        self._under_way.append(trial)
        self._going.add(trial)
        self._made.add(trial)

    def ended(self, trial: Trial) -> None:
        self._going.discard(trial)
        self._owed = [owed for owed in self._owed if owed != trial]
        if (outcome := self._record.outcome(trial)) == "error":
            self._errors[trial] += 1
        if outcome == "stopped" or (outcome == "error" and self._errors[trial] < _MOST_ERRORS):
            self._owed.append(trial)
        self._free_trial(trial.scenario)  # This moves the scenario on to its next seed.
        while self._under_way and self._under_way[0] not in self._going:
            self._under_way.popleft()
        for stale in ("standing", "_questions"):
            vars(self).pop(stale, None)

    @property
    def _set_aside(self) -> set[str]:
        failing = (trial for trial, errors in self._errors.items() if errors >= _MOST_ERRORS)
        return {trial.scenario for trial in failing if not self._record.is_decided(trial)}

    @cached_property
    def _questions(self) -> list[Question]:
        runnable = self._record.chosen.keys() - self._set_aside - self.given_up
        return open_questions(self.standing.fitness, self.standing.results, runnable)

    @property
    def _unvisited(self) -> list[str]:
        """A scenario of each track that has no run as it now is.

        Until it has one, the stored verdict would be of fewer tracks than the sweep's, or of earlier contents.
        """
        hashes, set_aside = self.standing.results.hashes, self._set_aside
        visited = {trial.scenario.partition("/")[0] for trial in self._under_way}
        first: dict[str, str] = {}
        for name, (track, _) in self._record.chosen.items():
            if hashes.get(track.id) != track.hash and track.id not in visited and name not in set_aside:
                first.setdefault(track.id, name)
        return list(first.values())

    def _free_trial(self, scenario: str) -> Trial:
        """A scenario's trial with the lowest seed that is neither decided nor being run."""
        record = self._record
        for seed in count(self._seeds[scenario]):
            record.adopt([trial := Trial(self._candidate, scenario, seed)])
            if not record.is_decided(trial):
                if trial not in self._going:
                    break
            elif seed == self._seeds[scenario]:
                self._seeds[scenario] += 1
        return trial
