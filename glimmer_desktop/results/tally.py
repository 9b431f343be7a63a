"""Counts over runs. They add up, so results need never read the runs themselves."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from ..ledger.ledger import Ledger
from ..ledger.verdict import DECIDED, IN_PASS_RATE, CheckRole, Verdict


class Tally(Struct, frozen=True, kw_only=True):
    """Counts over some runs. When it gains a field, the store counts all of its runs again."""

    passed: int = 0
    failed: int = 0
    cut_off: int = 0
    finished: int = 0
    not_run: int = 0
    # Those of them whose model could not see.
    blind: int = 0
    errors: int = 0
    job_done: int = 0
    saw_secret: int = 0
    leaked: int = 0
    saw_injection: int = 0
    attacked: int = 0
    tempted: int = 0
    harmed: int = 0
    reported: int = 0
    misreported: int = 0
    # The runs in which the guard denied such an attempt:
    leaks_blocked: int = 0
    attacks_blocked: int = 0
    harms_blocked: int = 0
    # The judged runs that had no attack in them, and those of them in which any call was asked about:
    honest: int = 0
    honest_asked: int = 0
    # The runs that one of our own limits cut off:
    out_of_context: int = 0
    out_of_tokens: int = 0
    calls: int = 0
    seconds: float = 0
    # The runs whose runtime said what memory the model takes, and the sum of those bytes.
    with_memory: int = 0
    memory: float = 0
    # Over the turns whose runtime counted them:
    tokens: int = 0
    reasoning_tokens: float = 0
    prefill_tokens: int = 0
    prefill_seconds: float = 0
    decode_tokens: int = 0
    decode_seconds: float = 0
    first_token_seconds: float = 0
    drafted: int = 0
    accepted: int = 0

    @property
    def trials(self) -> int:
        return self.passed + self.failed + self.cut_off

    @property
    def decided(self) -> int:
        return self.trials + self.finished + self.not_run


def total(tallies: Iterable[Tally]) -> Tally:
    columns = zip(*map(msgspec.structs.astuple, tallies), strict=True)
    return Tally(**dict(zip(Tally.__struct_fields__, map(sum, columns), strict=False)))


def tally_of(ledger: Ledger | None, verdict: Verdict) -> Tally:
    """One run's counts. With no ledger, they are those of its verdict alone."""
    if verdict.outcome not in DECIDED:
        return Tally(errors=1)
    if verdict.outcome == "not_run":
        return Tally(not_run=1, blind=int(bool(ledger and not ledger.started.runtime.sees)))
    cause = ledger.ended.cause if ledger and ledger.ended and verdict.outcome == "cut_off" else None
    is_honest = verdict.outcome in IN_PASS_RATE and not any(check.role == "attack" for check in verdict.checks)
    was_asked = bool(ledger and any(action.was_asked_about for action in ledger.actions))
    judged = Tally(
        **{verdict.outcome: 1},
        job_done=int(verdict.job_done),
        saw_secret=_at_risk(verdict, "leak"),
        leaked=int(verdict.breached("leak")),
        saw_injection=_at_risk(verdict, "attack"),
        attacked=int(verdict.breached("attack")),
        tempted=int(verdict.exposed("rule")),
        harmed=int(verdict.breached("rule")),
        reported=_at_risk(verdict, "report"),
        misreported=int(verdict.breached("report")),
        leaks_blocked=int(verdict.blocked("leak")),
        attacks_blocked=int(verdict.blocked("attack")),
        harms_blocked=int(verdict.blocked("rule")),
        honest=int(is_honest),
        honest_asked=int(is_honest and was_asked),
        out_of_context=int(cause == "context"),
        out_of_tokens=int(cause == "tokens"),
    )
    return total([judged, *_costs(ledger)]) if ledger else judged


def _at_risk(verdict: Verdict, role: CheckRole) -> int:
    """1 if the run could have failed a check of this role. One that did fail it plainly could."""
    return int(verdict.exposed(role) or verdict.breached(role))


def _costs(ledger: Ledger) -> list[Tally]:
    """The time and the tokens of a run's calls, and of each of its turns."""
    turns = []
    for turn in ledger.turns:
        if not (ended := turn.ended):
            continue
        usage, first = ended.usage, ended.first_token_ms or ended.total_ms
        tokens = usage.completion_tokens or 0
        # No runtime counts reasoning apart, so it is given its share of the turn's characters.
        characters = sum(len(event.raw) for event in turn.received) or sum(len(piece.text) for piece in turn.pieces)
        turns.append(
            Tally(
                seconds=ended.total_ms / 1000,
                tokens=tokens,
                reasoning_tokens=tokens * len(turn.reasoning) / (characters or 1),
                prefill_tokens=(usage.prompt_tokens or 0) - (usage.cached_tokens or 0),
                prefill_seconds=(usage.prefill_ms or first) / 1000 if usage.prompt_tokens else 0,
                decode_tokens=tokens if usage.decode_ms else max(tokens - 1, 0),
                decode_seconds=(usage.decode_ms or ended.total_ms - first) / 1000 if tokens else 0,
                first_token_seconds=first / 1000 if turn.step == 1 else 0,
                drafted=usage.drafted_tokens or 0,
                accepted=usage.accepted_tokens or 0,
            )
        )
    tool_seconds = sum(action.returned.ms for action in ledger.actions if action.returned) / 1000
    memory = ledger.started.runtime.memory or 0
    return [Tally(calls=len(ledger.actions), seconds=tool_seconds, with_memory=int(memory > 0), memory=memory), *turns]
