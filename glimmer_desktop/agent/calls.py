"""Prepare each call of the latest turn, decide on it, and commit exactly what was allowed."""

import asyncio
import time
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from ..ledger.events import CallDecided, Decision, ToolReturned
from ..ledger.ledger import Action, Ledger
from ..ledger.records import Change, Origin, sha256_of
from ..protocol.conversation import Call, Json
from ..tools.schemas import load_validator
from ..tools.tool import Prepared, failure
from ..tools.toolbox import Toolbox
from .named import addresses_by_name
from .policy import Approval, Policy, UserEdit
from .proposal import Proposal, Ruling
from .turn import milliseconds

# Hashing or storing more changes than this would stall the window.
_MANY_CHANGES = 1000


class _Case(NamedTuple):
    """A prepared call, the ruling on it so far, and how long preparing it took."""

    proposal: Proposal
    ruling: Ruling
    seconds: float

    @property
    def records(self) -> set[tuple[str, str]]:
        return {(change.collection, change.id) for change in self.proposal.prepared.changes}


async def settle_calls(ledger: Ledger, toolbox: Toolbox, policy: Policy) -> None:
    """Take each call of the latest turn, in order, from wherever the ledger has it to its result or its refusal."""
    settling = _Settling(ledger, toolbox, policy)
    for action in ledger.turns[-1].actions:
        await asyncio.sleep(0)  # Lets a Stop take hold between two calls.
        if action.settled:
            continue
        await load_validator()
        if not action.decided and (objection := _objection(action, ledger, toolbox)):
            ledger.add(CallDecided(action.seq, *objection, by="validation"))
        else:
            await settling.carry_out(action)


class _Settling:
    """The calls of one turn. A person is asked about all that wait at once, ahead of those that come later."""

    def __init__(self, ledger: Ledger, toolbox: Toolbox, policy: Policy) -> None:
        self._ledger, self._toolbox, self._policy = ledger, toolbox, policy
        # By `seq`: the calls that a person has answered and that wait their turn, and the arguments that they edited.
        self._answered: dict[int, _Case] = {}
        self._edits: dict[int, Json] = {}

    async def carry_out(self, action: Action) -> None:
        if action.decided and action.decided.edited is not UNSET:
            self._edits[action.seq] = action.decided.edited
        case = self._answered.pop(action.seq, None) or await self._prepare(action, ())
        if case.ruling.says == "ask" and not action.decided:
            await self._ask(case)
            case = self._answered.pop(action.seq)
        digest = await _digest(case.proposal.prepared)
        if not action.decided:
            # It is stored before anything is committed, so no change can stand without its decision.
            self._ledger.add(self._decision(case, digest))
        if not action.settled:
            await self._commit(case, digest)
        if action.status != "done" and self._answered:
            self._forget_what_rests_on(case)

    async def _prepare(self, action: Action, after: Sequence[Change]) -> _Case:
        tool, began = self._toolbox[action.tool], time.perf_counter()
        prepared = await tool.prepare(self._edits.get(action.seq, action.arguments), after)
        seconds = time.perf_counter() - began
        await asyncio.sleep(0)  # A call whose preparing was stopped is not decided on.
        proposal, ruling = await self._policy.consider(action, tool, prepared)
        if action.seq in self._edits and ruling.says != "ask":
            ruling = Ruling("ask", "policy")  # Whoever edited it must see what it now does.
        return _Case(proposal, ruling, seconds)

    async def _ask(self, first: _Case) -> None:
        assert self._policy.ask, "With nobody to ask, the policy denies."
        while True:
            cases = [first, *await self._others_that_wait(first)]
            approvals = [Approval(case.proposal, case.ruling) for case in cases]
            reply = await self._policy.ask(approvals)
            if not isinstance(reply, UserEdit):
                break
            self._edits[reply.seq] = reply.arguments
            if reply.seq == first.proposal.action.seq:
                first = await self._prepare(first.proposal.action, ())
        for case, approval, answer in zip(cases, approvals, reply, strict=True):
            self._answered[case.proposal.action.seq] = case._replace(ruling=self._policy.accept(approval, answer))

    async def _others_that_wait(self, first: _Case) -> list[_Case]:
        """The turn's later calls that would ask too, each prepared as if all those before it had been made."""
        waiting, changes = [], list(first.proposal.prepared.changes)
        for action in self._ledger.turns[-1].actions:
            if action.seq <= first.proposal.action.seq or action.seq in self._answered:
                continue
            if _objection(action, self._ledger, self._toolbox) or self._toolbox[action.tool].risk == "read":
                continue
            case = await self._prepare(action, tuple(changes))
            changes += case.proposal.prepared.changes
            if case.ruling.says == "ask":
                waiting.append(case)
        return waiting

    def _forget_what_rests_on(self, undone: _Case) -> None:
        """A call was not made after all. Later ones on the same records are prepared, and asked about, anew."""
        records = undone.records
        for seq, case in list(self._answered.items()):
            if case.ruling.says == "allow" and case.records & records:
                records |= case.records
                del self._answered[seq]

    def _decision(self, case: _Case, digest: str | UnsetType) -> CallDecided:
        seq, ruling = case.proposal.action.seq, case.ruling
        allowed = ruling.says == "allow"
        return CallDecided(
            seq,
            "allowed" if allowed else "denied",
            "" if allowed else ruling.refusal,
            ruling.by,
            ruling.evidence,
            digest,
            case.proposal.tool.traits.server_id or UNSET,
            self._edits.get(seq, UNSET),
        )

    async def _commit(self, case: _Case, digest: str | UnsetType) -> None:
        ledger, (action, tool, prepared, _), began = self._ledger, case.proposal, time.perf_counter()
        if action.decided and action.decided.changes_sha256 == digest:
            message_at = ledger.spoken[action.message_number - 1].at
            origin = Origin(ledger.started.id, action.seq, message_at, prepared.result.text if prepared.result else "")
            result = await tool.commit(prepared, origin)
        else:  # The run is going on from a decision that was made earlier.
            result = failure("This call would no longer change what it was allowed to. Nothing was done.")
        seconds = case.seconds + time.perf_counter() - began
        parts = ledger.blobs.hold(result.contents)
        addresses = addresses_by_name(prepared.arguments, result.structured) if result.structured else {}
        spent = milliseconds(seconds)
        await _add(ledger, ToolReturned(action.seq, result.ok, result.text, result.changes, spent, parts, addresses))


async def _add(ledger: Ledger, returned: ToolReturned) -> None:
    """Add a call's result, and store a large one in a thread. Its changes are made, so a Stop waits for this."""
    stop = None
    if ledger.keep_ahead and len(returned.changes) > _MANY_CHANGES:
        storing = asyncio.get_running_loop().run_in_executor(None, ledger.keep_ahead, returned)
        while not storing.done():
            try:
                await asyncio.wait([storing])
            except asyncio.CancelledError as cancelled:
                stop = cancelled
    ledger.add(returned)
    if stop:
        raise stop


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


async def _digest(prepared: Prepared) -> str | UnsetType:
    if len(prepared.changes) > _MANY_CHANGES:
        return await asyncio.to_thread(sha256_of, prepared.changes)
    return sha256_of(prepared.changes) if prepared.changes else UNSET
