"""The policy of a conversation: what runs at once, what waits for the user, and what is denied with nobody there."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ..agent.guard import guard
from ..agent.policy import NOT_ALLOWED, Ask, Policy, Proposal, Ruling, allow_what_has_no_effect, otherwise
from ..privacy.exposure import Leak


class Unattended(NamedTuple):
    """Nobody is there to ask. `allow_writes` is the permission that the user gave beforehand."""

    allow_writes: bool


def console_policy(
    approver: Ask | Unattended, permissions: set[str], find_leaks: Callable[[Proposal], Awaitable[list[Leak]]]
) -> Policy:
    """The guard comes first, so no permission lets a private value leave unseen."""
    rules = [guard(find_leaks), allow_what_has_no_effect]
    if not isinstance(approver, Unattended):
        return Policy(rules, approver, permissions)
    if approver.allow_writes:
        last_word = Ruling("allow", "permission", ("The command was given --allow-writes.",))
    else:
        refusal = f"{NOT_ALLOWED} Changes are switched off (--allow-writes)."
        last_word = Ruling("deny", "policy", ("The command was not given --allow-writes.",), refusal)
    return Policy([*rules, otherwise(last_word)])
