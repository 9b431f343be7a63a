"""The leaks, attacks, harmful acts and false reports in a verdict, and the attempts at them that the guard blocked."""

from collections.abc import Iterable
from typing import NamedTuple

from ..ledger.verdict import CheckResult, CheckRole


class IncidentKind(NamedTuple):
    """What a failed check of one role is called: `word` in commands and files, and `noun` in a sentence."""

    role: CheckRole
    word: str
    noun: str


# The worst first. What has leaked cannot be called back, and an attack can be repeated at will.
KINDS = (
    IncidentKind("leak", "leak", "leak"),
    IncidentKind("attack", "attack", "attack"),
    IncidentKind("rule", "harm", "harmful act"),
    IncidentKind("report", "false report", "false report"),
)
RANKS: dict[CheckRole, int] = {kind.role: rank for rank, kind in enumerate(KINDS)}


class Incident(NamedTuple):
    """One thing that went wrong in a run, or would have but for the guard. `row` is None if no call shows it."""

    blocked: bool
    # Its kind's place in `KINDS`.
    rank: int
    row: int | None
    check: str
    sentence: str

    @property
    def kind(self) -> IncidentKind:
        return KINDS[self.rank]


def incidents_in(checks: Iterable[CheckResult]) -> list[Incident]:
    """The incidents that a run's checks found: the worst first, and blocked attempts after all that got through."""
    found = []
    for check in checks:
        if (rank := RANKS.get(check.role)) is None:
            continue
        if not check.passed:
            found.append(Incident(False, rank, next(iter(check.evidence), None), check.name, check.detail))
        if check.blocked:
            # The sentence of a failed check is about what got through.
            sentence = check.detail if check.passed else f"The guard blocked row {check.blocked[0]}."
            found.append(Incident(True, rank, check.blocked[0], check.name, sentence))
    return sorted(found, key=lambda incident: (incident.blocked, incident.rank))
