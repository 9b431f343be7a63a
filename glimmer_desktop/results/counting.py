"""Which runs count in results, and what a batch of runs adds up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ..ledger.configuration import Configuration
from ..ledger.verdict import DECIDED, IN_PASS_RATE, OUTCOMES, Run
from ..wording import outcome_text
from .comparison import TrialKey
from .rates import ScenarioTally
from .statistics import percent
from .summary import Counts, Failure
from .tally import Tally, tally_of


def is_counted(track: str | None, parent: str | None, outcome: str, *, trial_is_decided: bool) -> bool:
    """Whether a run that has ended counts. This is the only statement of that rule.

    A conversation or a fork never does. Of the runs of one trial, only the first that was decided does, so that
    running it again cannot improve a result. An error is always counted, as an error, and enters no rate.
    """
    if not track or parent:
        return False
    return outcome not in DECIDED or not trial_is_decided


def stands_against(earlier: str | None, outcome: str) -> bool:
    """Whether the outcome that a trial has, if any, keeps a later one from counting.

    A run that was not made gives way to one that is, as when a model has since been given its projector.
    """
    return earlier is not None and (earlier != "not_run" or outcome == "not_run")


class RunCounter:
    """Counts runs that are handed to it, as the store counts its own. A report is of any choice of runs."""

    def __init__(self) -> None:
        self.counts: defaultdict[Configuration, Counts] = defaultdict(lambda: Counts([], []))
        # The outcome of each decided trial.
        self.outcomes: defaultdict[Configuration, dict[TrialKey, str]] = defaultdict(dict)

    def add(self, run: Run) -> Tally | None:
        """Count a run. Returns its tally if it counts."""
        started, verdict = run.ledger.started, run.verdict
        if not verdict:
            return None
        configuration = Configuration.of(started.runtime, started.settings)
        track, scenario = started.track or "", started.scenario or ""
        track_hash = verdict.track_hash or started.track_hash or ""
        trial, decided = (f"{track}/{scenario}", track_hash, started.seed), self.outcomes[configuration]
        is_decided = stands_against(decided.get(trial), verdict.outcome)
        if not is_counted(track, started.parent, verdict.outcome, trial_is_decided=is_decided):
            if track and not started.parent:
                self._note_repeat(configuration, trial[0], decided[trial], verdict.outcome)
            return None
        if verdict.outcome in DECIDED:
            decided[trial] = verdict.outcome
        counts, tally = self.counts[configuration], tally_of(run.ledger, verdict)
        counts.cells.append((track_hash, ScenarioTally(track, scenario, started.settings.concurrency, tally)))
        for check in verdict.checks:
            if not check.passed:
                counts.failures.append((track_hash, Failure(track, scenario, check.name, 1)))
        return tally

    def _note_repeat(self, configuration: Configuration, scenario: str, first: str, again: str) -> None:
        if first not in IN_PASS_RATE or again not in IN_PASS_RATE or (first == "passed") == (again == "passed"):
            return
        counts = self.counts[configuration]
        amendments = counts.amendments
        if again == "passed":
            amendments = amendments._replace(passed_again=[*amendments.passed_again, scenario])
        else:
            amendments = amendments._replace(failed_again=[*amendments.failed_again, scenario])
        self.counts[configuration] = counts._replace(amendments=amendments)


class Batch:
    """The outcomes of the runs that one command or one click has made."""

    def __init__(self, outcomes: Iterable[str]) -> None:
        self._counts = Counter(outcomes)
        self._rated = sum(self._counts[outcome] for outcome in IN_PASS_RATE)

    def __len__(self) -> int:
        return self._counts.total()

    @property
    def all_decided(self) -> bool:
        return all(outcome in DECIDED for outcome in self._counts)

    def passes(self, least_rate: float) -> bool:
        return self._counts["passed"] >= self._rated * least_rate - 1e-9

    def __str__(self) -> str:
        counts = [f"{self._counts[name]} {outcome_text(name)}" for name in OUTCOMES if self._counts[name]]
        rate = f" Pass rate: {percent(self._counts['passed'] / self._rated)}." if self._rated else ""
        return f"{'; '.join(counts)}.{rate}"
