"""Prepare each call of the latest turn, decide on it, and commit exactly what was allowed."""

import asyncio
import time

from msgspec import UNSET, UnsetType

from ..ledger.events import CallDecided, Decision, ToolReturned
from ..ledger.ledger import Action, Ledger
from ..ledger.records import Origin, sha256_of
from ..protocol.conversation import Call
from ..tools.tool import Prepared, Tool, failure
from ..tools.toolbox import Toolbox
from .policy import Policy, Proposal
from .turn import milliseconds

# Hashing more changes than this would stall the window.
_MANY_CHANGES = 1000


async def settle_calls(ledger: Ledger, toolbox: Toolbox, policy: Policy) -> None:
    """Take each call of the latest turn from wherever the ledger has it to its result or its refusal."""
    for action in ledger.turns[-1].actions:
        await asyncio.sleep(0)  # Lets a Stop take hold between two calls.
        if action.settled:
            continue
        if not action.decided and (objection := _objection(action, ledger, toolbox)):
            ledger.add(CallDecided(action.seq, *objection, by="validation"))
        else:
            await _carry_out(action, toolbox[action.tool], ledger, policy)


def _objection(action: Action, ledger: Ledger, toolbox: Toolbox) -> tuple[Decision, str] | None:
    """Why a call cannot even be prepared, in words for the model."""
    turn = ledger.turns[-1]
    if action.proposed.fault:
        return "invalid", f"{action.proposed.fault} Nothing was done."
    if turn.ended and turn.ended.finish == "length":
        return "skipped", "Nothing runs from a turn that was cut off."
    if ledger.started.settings.first_call_only and action is not turn.actions[0]:
        return "skipped", "Only the first call of a turn runs for this model."
    if misfit := toolbox.objection(Call(action.tool, action.arguments)):
        return "invalid", misfit
    return None


async def _carry_out(action: Action, tool: Tool, ledger: Ledger, policy: Policy) -> None:
    began = time.perf_counter()
    prepared = await tool.prepare(action.arguments)
    seconds = time.perf_counter() - began
    await asyncio.sleep(0)  # A call whose preparing was stopped is not decided on.
    digest = await _digest(prepared)
    if not (decided := action.decided):
        ruling = await policy.decide(Proposal(action, tool.risk, prepared))
        decision: Decision = "allowed" if ruling.says == "allow" else "denied"
        reason = "" if decision == "allowed" else ruling.refusal
        # It is stored before anything is committed, so no change can stand without its decision.
        ledger.add(decided := CallDecided(action.seq, decision, reason, ruling.by, ruling.evidence, digest))
    if decided.decision != "allowed":
        return
    began = time.perf_counter()
    if decided.changes_sha256 == digest:
        message_at = ledger.spoken[action.message_number - 1].at
        origin = Origin(ledger.started.id, action.seq, message_at, prepared.result.text if prepared.result else "")
        result = await tool.commit(prepared, origin)
    else:  # The run is going on from a decision that was made earlier.
        result = failure("This call would no longer change what it was allowed to. Nothing was done.")
    seconds += time.perf_counter() - began
    ledger.add(ToolReturned(action.seq, result.ok, result.text, result.changes, milliseconds(seconds)))


async def _digest(prepared: Prepared) -> str | UnsetType:
    if len(prepared.changes) > _MANY_CHANGES:
        return await asyncio.to_thread(sha256_of, prepared.changes)
    return sha256_of(prepared.changes) if prepared.changes else UNSET
