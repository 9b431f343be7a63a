"""A prepared call that awaits a decision, and what a rule or a person says of it."""

from typing import Literal, NamedTuple

from ..ledger.events import Decider
from ..ledger.ledger import Action
from ..tools.tool import Prepared, Tool
from .guard import CallFindings

NOT_ALLOWED = "The user did not allow this call. Nothing was done."


class Proposal(NamedTuple):
    """A call, what it was prepared to do, and what the guard found in it."""

    action: Action
    tool: Tool
    prepared: Prepared
    findings: CallFindings


class Ruling(NamedTuple):
    """Allow, ask or deny, who says so, and why. `refusal` is what the model reads if it comes to a denial."""

    says: Literal["allow", "ask", "deny"]
    by: Decider
    evidence: tuple[str, ...] = ()
    refusal: str = NOT_ALLOWED
