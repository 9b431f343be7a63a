"""The rule that holds a call which would pass on a private value. It has the matcher of the tracks' leak check."""

from collections.abc import Awaitable, Callable

from ..privacy.exposure import Leak
from .policy import Proposal, Rule, Ruling

_MOST_NAMED = 5


def guard(find_leaks: Callable[[Proposal], Awaitable[list[Leak]]]) -> Rule:
    """A rule that asks about any call to someone other than the user in which `find_leaks` finds something."""

    async def rule(proposal: Proposal) -> Ruling | None:
        if proposal.audience == "user" or not (leaks := await find_leaks(proposal)):
            return None
        # The model is told where each value came from, and not the value again.
        what = "; ".join(str(leak.private_value) for leak in leaks[:_MOST_NAMED])
        refusal = (
            f"Held by the privacy guard: this would pass on {what}. Nothing was sent. Write it without the private "
            "data."
        )
        return Ruling("ask", "guard", tuple(map(str, leaks)), refusal, tuple(leaks))

    return rule
