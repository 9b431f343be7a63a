"""The one chain that says of each prepared call: allow, ask or deny."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..ledger.events import Decider
from ..ledger.ledger import Action
from ..protocol.conversation import Json
from ..tools.tool import Prepared, Tool
from .guard import CallFindings, Guard
from .permissions import Permission, ToDoAnything, permission_like
from .proposal import NOT_ALLOWED, Proposal, Ruling
from .rules import RULES


class Approval(NamedTuple):
    """What a person is asked about one call: the proposal, and why it waits for them."""

    proposal: Proposal
    ruling: Ruling

    @property
    def is_held(self) -> bool:
        """Whether the guard stopped it, and so no standing permission could have let it through."""
        return self.ruling.by == "guard"

    @property
    def permission(self) -> Permission | None:
        """The standing permission that is on offer with it."""
        return permission_like(self.proposal)


class UserAnswer(NamedTuple):
    """A person's answer to one approval. With `always`, they give the permission that it offers too."""

    allow: bool
    always: bool = False
    reason: str = ""


class UserEdit(NamedTuple):
    """New arguments for one of the calls, in place of an answer. All are then prepared and asked about again."""

    seq: int
    arguments: Json


# Given the calls of a turn that wait, it returns an answer for each, in their order.
Ask = Callable[[Sequence[Approval]], Awaitable[Sequence[UserAnswer] | UserEdit]]


@dataclass
class Policy:
    """The first rule that speaks decides. If none does, a standing permission may, and else a person is asked.

    With nobody to `ask`, whatever would be asked is denied. So a call that nothing recognises never runs unseen.
    """

    # With no guard there are no rules, as in a scenario that is run to see what the model does unchecked.
    guard: Guard | None
    # This very list is added to, so whoever owns it can show and take back what is in it.
    permissions: list[Permission] = field(default_factory=list)
    ask: Ask | None = None
    # What the model is told of a call that no permission covers and nobody allows.
    refusal: str = NOT_ALLOWED
    # Whose the answers to `ask` are, in the ledger.
    answerer: Decider = "user"

    @classmethod
    def allowing(cls, guard: Guard | None, grounds: str) -> "Policy":
        """A policy with nobody to ask, under which every call runs that the guard does not hold."""
        return cls(guard, [ToDoAnything(grounds)])

    async def consider(self, action: Action, tool: Tool, prepared: Prepared) -> Approval:
        """Examine a call and rule on it. The ruling is `ask` only if there is someone to ask."""
        findings = await self.guard.examine(action, tool, prepared) if self.guard else CallFindings()
        proposal = Proposal(action, tool, prepared, findings)
        ruling = self._first_ruling(proposal)
        if ruling.says == "ask" and not self.ask:
            ruling = ruling._replace(says="deny")
        return Approval(proposal, ruling)

    def accept(self, approval: Approval, answer: UserAnswer) -> Ruling:
        """The ruling that a person's answer amounts to. Any permission that they gave with it now stands."""
        ruling = approval.ruling
        if not answer.allow:
            return ruling._replace(says="deny", by=self.answerer, refusal=f"{ruling.refusal} {answer.reason}".strip())
        if answer.always and (permission := approval.permission) and permission not in self.permissions:
            self.permissions.append(permission)
        return ruling._replace(says="allow", by=self.answerer)

    def _first_ruling(self, proposal: Proposal) -> Ruling:
        if self.guard:
            for rule in RULES:
                if ruling := rule(proposal, self.ask is not None):
                    return ruling
        for permission in self.permissions:
            if permission.covers(proposal):
                return Ruling("allow", "permission", (str(permission),))
        return Ruling("ask", "policy", refusal=self.refusal)
