"""The policy of a conversation: what runs at once, what waits for the user, and what is denied with nobody there."""

from typing import NamedTuple

from ..agent.guard import Guard
from ..agent.permissions import Permission
from ..agent.policy import Ask, Policy
from ..agent.proposal import NOT_ALLOWED


class Unattended(NamedTuple):
    """Nobody is there to ask. `allow_writes` is the permission that the user gave beforehand."""

    allow_writes: bool


def console_policy(guard: Guard, approver: Ask | Unattended, permissions: list[Permission]) -> Policy:
    if not isinstance(approver, Unattended):
        return Policy(guard, permissions, approver)
    if approver.allow_writes:
        return Policy.allowing(guard, "The command was given --allow-writes.")
    return Policy(guard, refusal=f"{NOT_ALLOWED} Changes are switched off (--allow-writes).")
