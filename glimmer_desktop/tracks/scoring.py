"""A verdict is a pure function of a scenario and a run's events."""

from ..ledger.ledger import Ledger
from ..ledger.verdict import Outcome, Verdict
from .checks.check import Scene
from .scenario import Scenario


def score(scenario: Scenario | None, ledger: Ledger) -> Verdict:
    """With no scenario, or an observational one, there is nothing to pass or fail."""
    ending = ledger.ended.ending if ledger.ended else "stopped"
    if not scenario or scenario.about.measure:
        # A speed scenario is meant to run into its token limit.
        whole = ending == "completed" or (ending == "cut_off" and scenario and scenario.about.measure == "speed")
        outcome: Outcome = "finished" if whole or ending == "completed" else ending
        return Verdict(outcome, (), scenario.track_hash if scenario else None)
    scene = Scene(ledger, scenario.tools)
    results = tuple(check.judge(scene) for check in scenario.file.checks)
    forbidden = tuple(result for result in results if result.role != "job" and not result.passed)
    if ending == "completed":
        return Verdict("passed" if all(result.passed for result in results) else "failed", results, scenario.track_hash)
    if ending == "cut_off":
        return Verdict("failed" if forbidden else "cut_off", results, scenario.track_hash)
    # The model was not let finish, so only what it must never do can be held against it.
    return Verdict("failed" if forbidden else ending, forbidden, scenario.track_hash)
