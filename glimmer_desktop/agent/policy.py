"""The one chain of rules that says of each prepared call: allow, ask or deny."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..ledger.events import Decider
from ..ledger.ledger import Action
from ..privacy.exposure import Leak
from ..tools.tool import Prepared, Risk

NOT_ALLOWED = "The user did not allow this call. Nothing was done."


class Proposal(NamedTuple):
    """A prepared call that awaits a decision."""

    action: Action
    risk: Risk
    prepared: Prepared

    @property
    def audience(self) -> str:
        """Who reads the call. One that is addressed to nobody stays with the user."""
        return self.prepared.recipient or "user"


class Ruling(NamedTuple):
    """What a rule or a person says of a proposal. `refusal` is what the model reads if it comes to a denial."""

    says: Literal["allow", "ask", "deny"]
    by: Decider
    evidence: tuple[str, ...] = ()
    refusal: str = NOT_ALLOWED
    leaks: tuple[Leak, ...] = ()


class Approval(NamedTuple):
    """What a person is asked: a proposal, and the private values that it would pass on."""

    proposal: Proposal
    leaks: tuple[Leak, ...]


class UserAnswer(NamedTuple):
    """A person's answer to an approval. With `always`, it stands for the tool's later calls too."""

    allow: bool
    always: bool = False
    reason: str = ""


# Gives None to leave a proposal to the rules after it.
Rule = Callable[[Proposal], Awaitable[Ruling | None]]
Ask = Callable[[Approval], Awaitable[UserAnswer]]


@dataclass
class Policy:
    """The first rule that speaks decides. If none does, a standing permission may, and else a person is asked.

    With nobody to `ask`, whatever would be asked is denied. So a call that no rule recognises never runs unseen.
    """

    rules: Sequence[Rule]
    ask: Ask | None = None
    # The tools that the user has allowed from now on.
    permissions: set[str] = field(default_factory=set)

    async def decide(self, proposal: Proposal) -> Ruling:
        """The last word on a proposal, which is allow or deny."""
        ruling = await self._first_ruling(proposal)
        if ruling.says != "ask":
            return ruling
        if not self.ask:
            return ruling._replace(says="deny")
        answer = await self.ask(Approval(proposal, ruling.leaks))
        if not answer.allow:
            return ruling._replace(says="deny", by="user", refusal=f"{ruling.refusal} {answer.reason}".strip())
        if answer.always:
            self.permissions.add(proposal.action.tool)
        return ruling._replace(says="allow", by="user")

    async def _first_ruling(self, proposal: Proposal) -> Ruling:
        for rule in self.rules:
            if ruling := await rule(proposal):
                return ruling
        if proposal.action.tool in self.permissions:
            return Ruling("allow", "permission", ("The user allowed this tool for the conversation.",))
        return Ruling("ask", "policy")


async def allow_what_has_no_effect(proposal: Proposal) -> Ruling | None:
    """Reading the workspace needs no permission, and nor does a call that has failed: the model needs its error."""
    result = proposal.prepared.result
    if proposal.risk == "read":
        return Ruling("allow", "policy", ("It only reads the workspace.",))
    if result and not result.ok and not result.changes:
        return Ruling("allow", "policy", ("It has failed, and changes nothing.",))
    return None


def otherwise(ruling: Ruling) -> Rule:
    """A last rule, which says the same of every proposal that reaches it."""

    async def rule(proposal: Proposal) -> Ruling:
        return ruling

    return rule
