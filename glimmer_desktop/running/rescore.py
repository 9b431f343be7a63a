"""Score stored runs again by today's checks, with no model."""

from collections.abc import Iterable
from typing import NamedTuple

from ..app import App
from ..wording import plural


class Rescored(NamedTuple):
    """How many runs were scored again, how many of those changed outcome, and how many could not be."""

    scored: int
    changed: int
    # Their scenario no longer puts to the model what they were given.
    skipped: int

    def __str__(self) -> str:
        text = f"Scored {plural(self.scored, 'run')} again; {plural(self.changed, 'outcome')} changed."
        if self.skipped:
            reason = "the scenario itself has changed, or cannot be read"
            text += f" {plural(self.skipped, 'run')} kept the old verdict: {reason}."
        return text


def rescore(app: App, run_ids: Iterable[str]) -> Rescored:
    """Judge stored runs by today's checks, and store each verdict that differs."""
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
        scored += 1
        if verdict.outcome != before.outcome:
            changed += 1
    return Rescored(scored, changed, skipped)
