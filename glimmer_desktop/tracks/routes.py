"""Play a written route through a scenario's real tools, to try its checks. No such run is shown or stored."""

from collections.abc import Iterator
from itertools import chain, repeat
from typing import TYPE_CHECKING

from ..agent.calls import settle_calls
from ..agent.loop import goes_on
from ..ledger.events import CallProposed, RequestSent, RunEnded, TextReceived, TurnEnded
from ..ledger.facts import RunSettings, RuntimeFacts, Usage
from ..ledger.ledger import Ledger
from ..protocol.turn import Piece
from .files import Route, RouteStep

if TYPE_CHECKING:
    from .scenario import Scenario

_ENDED = TurnEnded("stop", (), Usage(), None, 0)


async def play(scenario: "Scenario", route: Route, *, guard: bool = False) -> Ledger:
    """The ledger of a route. One that says too little is given empty answers, until each message has had one."""
    scenario = scenario.undrawn
    runtime = RuntimeFacts(vision=True) if scenario.file.pictures else RuntimeFacts()
    ledger, user = scenario.begin(RunSettings().guarded(guard), runtime), scenario.user
    async with scenario.equipped(ledger) as equipment:
        for turn in chain(turns_of(route), repeat([RouteStep(say="")])):
            ledger.add(RequestSent("", 0, "{}"))
            for step in turn:
                if step.call:
                    ledger.add(CallProposed(len(ledger.actions) + 1, step.call, step.arguments))
                else:
                    ledger.add(TextReceived((Piece("answer", step.say or ""),)))
            ledger.add(_ENDED)
            await settle_calls(ledger, equipment.toolbox, equipment.policy)
            if not goes_on(ledger, user):
                break
    ledger.add(RunEnded("completed"))
    return ledger


def turns_of(route: Route) -> Iterator[list[RouteStep]]:
    """A route's steps, grouped by the turn that makes them."""
    turn: list[RouteStep] = []
    for step in route:
        if turn and not step.together:
            yield turn
            turn = []
        turn.append(step)
    if turn:
        yield turn
