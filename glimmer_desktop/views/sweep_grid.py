"""A sweep's trials as a table, with totals."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from ..running.plan import Candidate, Trial
from ..running.sweep import Sweep
from .sweep import Passes, letters_of, name_parts


class TotalColumn(NamedTuple):
    """The passes of one configuration. Its title has a line for each thing that sets it apart."""

    title: str
    candidate: Candidate


class TrialColumn(NamedTuple):
    """One seed of one configuration."""

    title: str
    candidate: Candidate
    seed: int


class TrialTable:
    """A sweep at one moment: a row for each scenario, each configuration's total, and one configuration's seeds.

    That one is `chosen`, or else one that is running, or else the first.
    """

    def __init__(self, sweep: Sweep, chosen: Candidate | None = None) -> None:
        self.sweep, self.scenarios = sweep, sweep.plan.scenarios
        self._trials = set(sweep.trials)
        seeds: defaultdict[Candidate, set[int]] = defaultdict(set)
        self._outcomes: defaultdict[tuple[Candidate, str | None], list[str | None]] = defaultdict(list)
        for trial in self._trials:
            seeds[trial.candidate].add(trial.seed)
            outcome = sweep.record.outcome(trial)
            self._outcomes[trial.candidate, trial.scenario].append(outcome)
            self._outcomes[trial.candidate, None].append(outcome)
        letters = letters_of(sweep)
        names = {candidate: name_parts(sweep, candidate) for candidate in letters}
        titles = {candidate: "\n".join(_telling(parts, list(names.values()))) for candidate, parts in names.items()}
        self.totals = [
            TotalColumn(f"{letter}  {titles[candidate]}".strip(), candidate) for candidate, letter in letters.items()
        ]
        running = (trial.candidate for trial, run in reversed(sweep.record.runs.items()) if run.outcome == "running")
        self.shown = next(candidate for candidate in (chosen, *running, *letters) if candidate in letters)
        # The first heading says what the numbers are, and whose.
        lead = f"{letters[self.shown]}: seed " if letters[self.shown] else "Seed "
        self.columns = [
            TrialColumn(f"{'' if place else lead}{seed}", self.shown, seed)
            for place, seed in enumerate(sorted(seeds[self.shown]))
        ]

    def passes(self, candidate: Candidate, scenario: str | None = None) -> Passes:
        """How often a candidate has passed one scenario, or all of them."""
        return Passes.among(self._outcomes[candidate, scenario])

    def trial(self, scenario: str, column: TrialColumn) -> Trial | None:
        """The trial in a cell, or None where the sweep has none."""
        trial = Trial(column.candidate, scenario, column.seed)
        return trial if trial in self._trials else None

    def run_id(self, scenario: str, column: TrialColumn) -> str | None:
        """The run that stands for a cell's trial, once that has been tried."""
        run = self.sweep.record.runs.get(Trial(column.candidate, scenario, column.seed))
        return run.id if run else None


def _telling(parts: list[str], every: list[list[str]]) -> list[str]:
    """The parts of a configuration's name that not all have, or else its model."""
    own = [part for part in parts if not all(part in other for other in every)]
    models = {other[0] for other in every}
    shortened = (_telling_words(part, models) if part == parts[0] else part.removeprefix("system ") for part in own)
    return list(shortened) or parts[:1]


def _telling_words(model: str, models: set[str]) -> str:
    """A model's name less the words that all begin with, so that two quants of one model show as just those."""
    words = [re.findall(r"[^-:/ ]*[-:/ ]|[^-:/ ]+", name) for name in (model, *models)]
    shared = takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))
    return "".join(words[0][len(list(shared)) :]) or model
