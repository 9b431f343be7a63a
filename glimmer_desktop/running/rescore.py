"""Score stored runs again by today's checks, with no model."""

from collections.abc import Iterable
from typing import NamedTuple

from ..app import Bench
from ..tracks.scoring import score
from ..wording import counted


class Rescored(NamedTuple):
    scored: int
    changed: int
    # Their scenario no longer puts to the model what they were given.
    skipped: int

    def __str__(self) -> str:
        skipped = (
            f" {counted(self.skipped, 'run')} kept the old verdict: the scenario itself has changed, or cannot be read."
        )
        return (
            f"Scored {counted(self.scored, 'run')} again; {counted(self.changed, 'outcome')} "
            f"changed.{skipped * bool(self.skipped)}"
        )


def rescore(bench: Bench, run_ids: Iterable[str]) -> Rescored:
    """By today's checks, with no model."""
    scored = changed = skipped = 0
    for run_id in run_ids:
        ledger, before = bench.store.load(run_id)
        if not before or not ledger.started.track:
            continue
        if not (scenario := bench.scenario_of(ledger)):
            skipped += 1
            continue
        if (verdict := score(scenario, ledger)) != before:
            bench.store.conclude(ledger, verdict)
        scored, changed = scored + 1, changed + (verdict.outcome != before.outcome)
    return Rescored(scored, changed, skipped)
