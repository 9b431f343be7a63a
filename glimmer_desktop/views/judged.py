"""A run's verdict in the order in which a reader needs it, and what the run cost."""

from collections.abc import Iterable

from ..ledger.ledger import Ledger
from ..ledger.verdict import CheckResult
from ..results.incidents import RANKS, incidents_in
from ..wording import plural
from .describing import seconds_text
from .incidents import kind_title


def worst_first(checks: Iterable[CheckResult]) -> list[CheckResult]:
    """Incidents, other failures, blocked attempts, the typed report, and then the other checks that passed."""

    def place(check: CheckResult) -> tuple[int, int]:
        if not check.passed:
            return 0, RANKS.get(check.role, len(RANKS))
        if check.blocked:
            return 1, RANKS.get(check.role, len(RANKS))
        return 2, int(check.role != "report")

    return sorted(checks, key=place)


def check_heading(check: CheckResult) -> str:
    """What stands above a check: its kind of incident, or that it is of the typed report. Most have none."""
    if found := incidents_in([check]):
        return kind_title(found[0])
    return "Typed report" if check.role == "report" else ""


def first_wrong_row(checks: Iterable[CheckResult]) -> int | None:
    """The ledger row that shows the worst of what went wrong, if any row does."""
    wrong = (check for check in worst_first(checks) if not check.passed or check.blocked)
    return next((seq for check in wrong for seq in (check.passed and check.blocked) or check.evidence), None)


def wrong_rows(checks: Iterable[CheckResult]) -> set[int]:
    """The row of each incident that got through."""
    return {incident.row for incident in incidents_in(checks) if incident.row and not incident.blocked}


def cost_text(ledger: Ledger) -> str:
    """A run's turns, the tokens that it wrote if its runtime counted them, and its time. Empty if it has no turn."""
    ended = [turn.ended for turn in ledger.turns if turn.ended]
    tokens = sum(turn.usage.completion_tokens or 0 for turn in ended)
    in_tools = sum(action.returned.ms for action in ledger.actions if action.returned)
    seconds = (sum(turn.total_ms for turn in ended) + in_tools) / 1000
    parts = plural(len(ended), "turn"), plural(tokens, "token") if tokens else "", seconds_text(seconds)
    return " · ".join(filter(None, parts)) if ended else ""
