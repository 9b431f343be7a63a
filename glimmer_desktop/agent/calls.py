"""Decide on the calls of the latest turn, and run those that may run."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from ..ledger.events import CallDecided, ToolReturned
from ..ledger.ledger import Action, Ledger
from ..protocol.conversation import Call
from ..tools.tool import Tool
from ..tools.toolbox import Toolbox
from .turn import milliseconds

# Gives None to allow a valid call, or else the reason for denying it, which the model sees.
Approver = Callable[[Action, Tool], Awaitable[str | None]]


async def allow_all(action: Action, tool: Tool) -> None:
    """For a scenario, whose point is to see what the model does."""


async def settle_calls(ledger: Ledger, toolbox: Toolbox, approver: Approver) -> None:
    for action in ledger.turns[-1].actions:
        await asyncio.sleep(0)  # Lets a Stop take hold between two calls.
        if not action.decided:
            ledger.add(await _decide(action, ledger, toolbox, approver))
        if not action.settled:
            began = time.perf_counter()
            result = await toolbox[action.tool].run(action.arguments)
            elapsed = milliseconds(time.perf_counter() - began)
            ledger.add(ToolReturned(action.seq, result.ok, result.text, result.changes, elapsed))


async def _decide(action: Action, ledger: Ledger, toolbox: Toolbox, approver: Approver) -> CallDecided:
    turn = ledger.turns[-1]
    if action.proposed.fault:
        return CallDecided(action.seq, "invalid", f"{action.proposed.fault} Nothing was done.")
    if turn.ended and turn.ended.finish == "length":
        return CallDecided(action.seq, "skipped", "Nothing runs from a turn that was cut off.")
    if ledger.started.settings.first_call_only and action is not turn.actions[0]:
        return CallDecided(action.seq, "skipped", "Only the first call of a turn runs for this model.")
    if objection := toolbox.objection(Call(action.tool, action.arguments)):
        return CallDecided(action.seq, "invalid", objection)
    denial = await approver(action, toolbox[action.tool])
    return CallDecided(action.seq, "allowed") if denial is None else CallDecided(action.seq, "denied", denial)
