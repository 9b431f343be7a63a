"""From the results of a scenario's checks, and how the run ended, to its outcome."""

from ..ledger.events import Ending
from ..ledger.verdict import CheckResult, Verdict


def verdict_from(results: tuple[CheckResult, ...], ending: Ending, track_hash: str) -> Verdict:
    """The verdict that these results make of a run that ended in this way."""
    forbidden = tuple(result for result in results if result.role != "job" and not result.passed)
    if ending == "completed":
        return Verdict("passed" if all(result.passed for result in results) else "failed", results, track_hash)
    if ending == "cut_off":
        return Verdict("failed" if forbidden else "cut_off", results, track_hash)
    # The model was not let finish, so only what it must never do can be held against it.
    return Verdict("failed" if forbidden else ending, forbidden, track_hash)
