"""A fixed number of trials, in rounds of one seed each, so that a sweep stopped at any point is a fair sample."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from ..protocol.conversation import STRENGTHS
from .plan import Candidate, Trial
from .record import SweepRecord
from .schedule import Stint


class Rounds:
    """The `Schedule` of a plan with a number of trials."""

    def __init__(self, record: SweepRecord) -> None:
        self._record = record
        self.trials: list[Trial] = []
        self.refresh()

    @property
    def has_more(self) -> bool:
        return not all(map(self._record.is_decided, self.trials))

    def refresh(self) -> None:
        plan = self._record.plan
        # Each round begins on the runtime that the last one ended on, which halves the model loads.
        forwards = [self._round(runtime) for runtime in range(len(plan.runtimes))]
        orders = forwards, forwards[::-1]
        self.trials = [
            Trial(candidate, scenario, plan.first_seed + number)
            for number in range(plan.trials)
            for pairs in orders[number % 2]
            for candidate, scenario in pairs
        ]
        if plan.skip_counted:
            self._record.adopt(self.trials)

    def first_on(self, runtime: int) -> Trial | None:
        own = (trial for trial in self.trials if trial.candidate.runtime == runtime)
        return next((trial for trial in own if not self._record.is_decided(trial)), None)

    def stints(self) -> Iterator[Stint]:
        pending = [trial for trial in self.trials if not self._record.is_decided(trial)]
        for (_, alone), grouped in groupby(pending, lambda trial: (trial.candidate.runtime, self._is_timed(trial))):
            # Knowing a model can show that some need not run, which saves loading it again.
            if group := self._still_pending(list(grouped)):
                yield Stint(group[0], partial(self._still_pending, group), alone)

    def _still_pending(self, trials: list[Trial]) -> list[Trial]:
        wanted = set(self.trials)
        return [trial for trial in trials if trial in wanted and not self._record.is_decided(trial)]

    def _is_timed(self, trial: Trial) -> bool:
        return self._measure(trial.scenario) is not None

    def _measure(self, scenario: str) -> str | None:
        """What an observational scenario measures. None for one that is scored."""
        return self._record.measures.get(scenario.partition("/")[0])

    def _round(self, runtime: int) -> list[tuple[Candidate, str]]:
        """The trials of one seed on one runtime: the scored ones, then the observational ones."""
        plan, has_strength = self._record.plan, self._record.has_strength(runtime)

        def candidates(scenario: str) -> list[Candidate]:
            strengths = STRENGTHS if self._measure(scenario) == "reasoning" else plan.strengths
            # A model that has no strengths would only do the same run several times.
            kept = strengths if has_strength else strengths[:1]
            return [Candidate(runtime, strength, variant) for strength in kept for variant in range(len(plan.variants))]

        scored = [scenario for scenario in plan.scenarios if not self._measure(scenario)]
        timed = [scenario for scenario in plan.scenarios if self._measure(scenario)]
        # The strength and the system text stand early in the prompt, so changing either empties the prefix cache.
        together = candidates(scored[0]) if scored else []
        return [
            *((candidate, scenario) for candidate in together for scenario in scored),
            *((candidate, scenario) for scenario in timed for candidate in candidates(scenario)),
        ]
