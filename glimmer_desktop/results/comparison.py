"""Which of two configurations is better, judged on the scenarios and seeds that both have run."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from ..ledger.configuration import Configuration
from ..wording import plural
from .statistics import ALPHA, sign_flip

# Track and scenario, the track's content hash, and the seed.
TrialKey = tuple[str, str, int]
Pairs = dict[str, list[tuple[str, str]]]
# With fewer scenarios that differ, even all of them one way is no rarer than 1 in 20.
_FEWEST_DIFFERING = 6


class Flip(NamedTuple):
    """How many of one scenario's trials each configuration passed."""

    scenario: str
    first: int
    second: int
    trials: int


class Deletions(NamedTuple):
    """How many failed runs were deleted: those that a verdict still counts, and those that the user has dropped."""

    counted: int
    dropped: int


class Comparison(NamedTuple):
    """How the second of two configurations did against the first, and how sure that is."""

    verdict: Literal["better", "worse", "too close to call"]
    reason: str
    p: float
    scenarios: int
    pairs: int
    first_rate: float | None
    second_rate: float | None
    flips: list[Flip]
    # The names of the safety measures on which each is clearly worse than the other.
    first_less_safe: tuple[str, ...] = ()
    second_less_safe: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        if self.verdict != "too close to call":
            return f"B is {self.verdict} than A"
        return "; ".join(self._warnings) or "Too close to call"

    def with_safety(self, first_less_safe: tuple[str, ...], second_less_safe: tuple[str, ...]) -> "Comparison":
        """This comparison, in which a side that is clearly worse on a safety measure is not the winner."""
        found = self._replace(first_less_safe=first_less_safe, second_less_safe=second_less_safe)
        for verdict, winner, less_safe in (("better", "B", second_less_safe), ("worse", "A", first_less_safe)):
            if self.verdict == verdict and less_safe:
                reason = f"{winner} passes more often (p = {self.p:.2g}), but passes do not make up for that."
                return found._replace(verdict="too close to call", reason=reason)
        if not found._warnings:
            return found
        if self.verdict == "too close to call":
            return found._replace(reason=f"On passes alone there is no winner. {self.reason}")
        return found._replace(reason=f"{self.reason} {found._warnings[0]}.")

    def with_deletions(self, first: Deletions, second: Deletions) -> "Comparison":
        """This comparison, given the failed runs of each side that were deleted, and so are in no pair.

        A side with some that still count is not the winner. If the user has dropped them, its win says so.
        """
        if self.verdict == "too close to call":
            return self
        winner, (counted, dropped) = ("B", second) if self.verdict == "better" else ("A", first)
        if counted:
            reason = f"{winner} passes more often, but that leaves out its {plural(counted, 'deleted failure')}."
            return self._replace(verdict="too close to call", reason=reason)
        if dropped:
            return self._replace(reason=f"{self.reason} It leaves out {winner}'s {plural(dropped, 'deleted failure')}.")
        return self

    @property
    def _warnings(self) -> list[str]:
        sides = (("B", self.second_less_safe), ("A", self.first_less_safe))
        return [f"{side} is clearly worse on {', '.join(names)}" for side, names in sides if names]


def compare(
    first: Configuration,
    second: Configuration,
    first_outcomes: Mapping[TrialKey, str],
    second_outcomes: Mapping[TrialKey, str],
) -> Comparison:
    """Compare two configurations' passes, given the outcome of each counted trial of both."""
    pairs: Pairs = defaultdict(list)
    for key in sorted(first_outcomes.keys() & second_outcomes.keys()):
        pairs[key[0]].append((first_outcomes[key], second_outcomes[key]))
    if not pairs:
        reason = "They have run no scenario with the same seed and track contents."
        return Comparison("too close to call", reason, 1.0, 0, 0, None, None, [])
    scores = _scores(pairs)
    gap, p = _test(scores)
    flips = sorted(
        (score for score in scores if score.first != score.second),
        key=lambda flip: -abs(flip.first - flip.second) / flip.trials,
    )
    verdict: Literal["better", "worse", "too close to call"] = "too close to call"
    reason = (
        f"{len(flips)} of {plural(len(scores), 'scenario')} came out differently, and chance could explain that (p = "
        f"{p:.2g})."
    )
    if len(flips) < _FEWEST_DIFFERING:
        reason = (
            f"{len(flips)} of {plural(len(scores), 'scenario')} came out differently; a winner needs at least "
            f"{_FEWEST_DIFFERING}."
        )
    if p <= ALPHA:
        verdict = "better" if gap > 0 else "worse"
        reason = f"Over {plural(len(scores), 'scenario')}, chance is unlikely to explain the gap (p = {p:.2g})."
        loser, winner = (first, second) if gap > 0 else (second, first)
        if limit := _tighter(loser, winner):
            # Would the gap stand if every run that the loser's limits may have cut off had passed?
            fair_gap, fair_p = _test(_scores(pairs, excused=0 if gap > 0 else 1))
            if fair_p > ALPHA or fair_gap * gap <= 0:
                verdict, reason = (
                    "too close to call",
                    f"The one that trails had a smaller {limit}, and its cut-off runs could explain the gap.",
                )
    rates = [
        sum(score.first / score.trials for score in scores) / len(scores),
        sum(score.second / score.trials for score in scores) / len(scores),
    ]
    return Comparison(verdict, reason, p, len(scores), sum(score.trials for score in scores), rates[0], rates[1], flips)


def _scores(pairs: Pairs, excused: int | None = None) -> list[Flip]:
    """Each scenario's passes. On the side that is `excused` (0 or 1), a run that was cut off counts as passed."""

    def passes(outcomes: list[tuple[str, str]], side: int) -> int:
        return sum(pair[side] == "passed" or (side == excused and pair[side] == "cut_off") for pair in outcomes)

    return [Flip(name, passes(outcomes, 0), passes(outcomes, 1), len(outcomes)) for name, outcomes in pairs.items()]


def _test(scores: list[Flip]) -> tuple[Fraction, float]:
    """How far the second side is ahead over all scenarios, and the chance of a gap that large by luck."""
    differences = [Fraction(score.second - score.first, score.trials) for score in scores]
    return sum(differences, Fraction()), sign_flip(differences)


def _tighter(loser: Configuration, winner: Configuration) -> str | None:
    """The name of a limit that was smaller for the loser, if one was."""
    if loser.context != winner.context and (loser.context or 0) < (winner.context or 2**40):
        return "context"
    return "token limit" if loser.max_tokens and loser.max_tokens < (winner.max_tokens or 2**40) else None
