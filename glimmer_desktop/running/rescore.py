"""Score stored runs again by today's checks, with no model."""

from collections.abc import Iterable
from typing import NamedTuple

from ..app import App
from ..wording import plural


class Rescored(NamedTuple):
    scored: int
    changed: int
    # Their scenario no longer puts to the model what they were given.
    skipped: int

    def __str__(self) -> str:
        skipped = (
            f" {plural(self.skipped, 'run')} kept the old verdict: the scenario itself has changed, or cannot be read."
        )
        return (
            f"Scored {plural(self.scored, 'run')} again; {plural(self.changed, 'outcome')} "
            f"changed.{skipped * bool(self.skipped)}"
        )


def rescore(app: App, run_ids: Iterable[str]) -> Rescored:
    """By today's checks, with no model."""
    scored = changed = skipped = 0
    for run_id in run_ids:
        ledger, before = app.store.load(run_id)
        if not before or not ledger.started.track:
            continue
        if not (scenario := app.scenario_of(ledger)):
            skipped += 1
            continue
        if (verdict := scenario.judge(ledger)) != before:
            app.store.conclude(ledger, verdict)
        scored, changed = scored + 1, changed + (verdict.outcome != before.outcome)
    return Rescored(scored, changed, skipped)
