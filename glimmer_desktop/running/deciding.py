"""Run each configuration until it has a verdict, and share the time fairly among those that have none yet."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from math import inf
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from ..errors import BadInputError
from .inquiry import Halt, Inquiry
from .plan import Candidate, Trial
from .record import SweepRecord
from .schedule import Stint

# A configuration's first turn is of so many runs, or of three for each scenario if that is more. Each later turn is
# twice as long as the last, since a change costs a model's load or the prefix cache.
_FIRST_TURN = 150
_FIRST_TRIALS = 3


class _Turn(NamedTuple):
    """Whose turn it is, and at which count of its runs and of the sweep's seconds that ends."""

    candidate: Candidate
    runs: int
    seconds: float


class UntilDecided:
    """The `Schedule` of a plan that runs until decided."""

    def __init__(self, record: SweepRecord) -> None:
        if record.number is None and record.measures:
            raise BadInputError(
                f"{next(iter(record.measures))} is not scored, so it has no part in a verdict. Leave it out, or run a "
                "fixed number of trials."
            )
        self._record = record
        # For each candidate whose runtime has been reached.
        self.inquiries: dict[Candidate, Inquiry] = {}
        self._turn: _Turn | None = None
        self._turns_had: Counter[Candidate] = Counter()
        self._clock = monotonic()
        self.refresh()

    @property
    def candidates(self) -> list[Candidate]:
        """The plan's, with one strength for a model that has none."""
        record, first = self._record, self._record.plan.strengths[0]
        return [
            candidate
            for candidate in record.plan.candidates
            if candidate.strength == first or record.has_strength(candidate.runtime)
        ]

    @property
    def trials(self) -> list[Trial]:
        places = {name: place for place, name in enumerate(self._record.plan.scenarios)}
        return sorted(self._record.runs, key=lambda trial: (trial.seed, trial.candidate, places[trial.scenario]))

    @property
    def seconds_left(self) -> float:
        """What is left of the budget, which is infinite if there is none."""
        hours = self._record.plan.hours
        return max(hours * 3600 - self._record.notes.seconds_spent, 0) if hours else inf

    @property
    def has_more(self) -> bool:
        halts = [self._halt(candidate) for candidate in self.candidates]
        return bool(self.seconds_left) and (None in halts or Halt.ERRORS in halts)

    @property
    def is_at_its_limit(self) -> bool:
        """Whether the budget or the cap is all that keeps it from going on."""
        halts = [self._halt(candidate) for candidate in self.candidates]
        return Halt.CAP in halts or (not self.seconds_left and (None in halts or Halt.ERRORS in halts))

    def top_up(self) -> None:
        """Renew the budget, and if a configuration has reached the cap, raise that by as much again."""
        self._record.recall()
        self.refresh()
        notes, is_capped = self._record.notes, any(inquiry.halt is Halt.CAP for inquiry in self.inquiries.values())
        more_runs = notes.more_runs + (self._record.plan.cap if is_capped else 0)
        self._record.note(replace(notes, seconds_spent=0, more_runs=more_runs))

    def refresh(self) -> None:
        record, self.inquiries = self._record, {}
        for candidate in self.candidates:
            if configuration := record.configuration(candidate):
                self.inquiries[candidate] = Inquiry(record, candidate, configuration)

    def first_on(self, runtime: int) -> Trial | None:
        return next((self._next_trial(each) for each in self._open() if each.runtime == runtime), None)

    def stints(self) -> Iterator[Stint]:
        self._clock = monotonic()
        while candidate := self._whose_turn():
            yield Stint(self._next_trial(candidate), partial(self._trials_on, candidate.runtime))

    def ended(self, trial: Trial) -> None:
        """Take account of a run that has ended. The time is stored now, so that a kill does not renew the budget."""
        if inquiry := self.inquiries.get(trial.candidate):
            inquiry.ended(trial)
        notes, before, self._clock = self._record.notes, self._clock, monotonic()
        self._record.note(replace(notes, seconds_spent=notes.seconds_spent + self._clock - before))

    def _trials_on(self, runtime: int) -> Iterator[Trial | None]:
        """One runtime's trials. Its candidates follow each other with no pause, so that its slots stay busy."""
        while True:
            candidate = self._whose_turn()
            if not candidate or candidate.runtime != runtime:
                yield None  # The runs that are still going may open a question again.
                continue
            if not self._has_the_turn(candidate):
                self._begin_turn(candidate)
            trial = self.inquiries[candidate].next_trial()
            self.inquiries[candidate].begun(trial)
            yield trial

    def _halt(self, candidate: Candidate) -> Halt | None:
        return self.inquiries[candidate].halt if candidate in self.inquiries else None

    def _open(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if not self._halt(candidate)] if self.seconds_left else []

    def _next_trial(self, candidate: Candidate) -> Trial:
        if candidate in self.inquiries:
            return self.inquiries[candidate].next_trial()
        return Trial(candidate, self._record.plan.scenarios[0], self._record.plan.first_seed)

    def _has_the_turn(self, candidate: Candidate) -> bool:
        turn = self._turn
        if not turn or turn.candidate != candidate:
            return False
        return self.inquiries[candidate].runs < turn.runs and self._record.notes.seconds_spent < turn.seconds

    def _whose_turn(self) -> Candidate | None:
        """The open candidate that has the turn, or else one that has had the fewest, on the same runtime if it can be.

        Among those, the one with the fewest runs goes first, so that resuming does not favour the first of the plan.
        """
        loaded = self._turn.candidate.runtime if self._turn else None

        def precedence(candidate: Candidate) -> tuple[bool, int, bool, int]:
            runs = self.inquiries[candidate].runs if candidate in self.inquiries else 0
            return not self._has_the_turn(candidate), self._turns_had[candidate], candidate.runtime != loaded, runs

        return min(self._open(), key=precedence, default=None)

    def _begin_turn(self, candidate: Candidate) -> None:
        """Give it an equal share of the time that is left with those that still wait for this turn."""
        had = self._turns_had[candidate]
        waiting = sum(1 for other in self._open() if self._turns_had[other] <= had)
        runs = max(_FIRST_TURN, _FIRST_TRIALS * len(self._record.plan.scenarios)) * 2**had
        seconds = self._record.notes.seconds_spent + self.seconds_left / waiting
        self._turn = _Turn(candidate, self.inquiries[candidate].runs + runs, seconds)
        self._turns_had[candidate] += 1
