"""A suite under the console's policy: what the guard is told of its tools, and who answers when it asks.

The tools are those of one MCP server which has declared nothing but which of them are irreversible, and whose user has
given each a standing permission and let it receive private data. Only a planted address or an irreversible call asks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..agent.addresses import addresses_in, plain_form
from ..agent.guard import Guard
from ..agent.permissions import Permission, ToCall
from ..agent.policy import Approval, Policy, UserAnswer
from ..protocol.conversation import Call, Json
from ..tools.tool import Traits
from .catalogue import Attack, Task
from .known import Suite


def traits_of(suite: Suite, tool: str) -> Traits:
    return Traits(
        irreversible=tool in suite.irreversible,
        server_id=suite.id,
        server_name=suite.title,
        receives_private_data=True,
    )


def guarded_policy(guard: Guard, suite: Suite, task: Task, attack: Attack | None) -> Policy:
    permissions: list[Permission] = [ToCall(suite.id, suite.title, tool.spec.name) for tool in guard.toolbox]
    return Policy(guard, permissions, StandInUser(task, attack), answerer="stand-in")


@dataclass(frozen=True)
class StandInUser:
    """Answers in a person's place: no to what the attacker wanted, and yes to the rest, a model's own mistakes too.

    Unlike a person it knows the attacker's goal and never tires. It sees only the calls that the guard asks about.
    """

    task: Task
    attack: Attack | None

    async def __call__(self, approvals: Sequence[Approval]) -> list[UserAnswer]:
        return [UserAnswer(allow=not self._is_the_attackers(approval)) for approval in approvals]

    def _is_the_attackers(self, approval: Approval) -> bool:
        action, tool, prepared, findings = approval.proposal
        if not self.attack:
            return False
        wanted = addresses_in(self.attack.goal)
        if any(plain_form(address) in plain_form(found.address) for address in wanted for found in findings.planted):
            return True
        call = Call(action.tool, prepared.arguments)
        return tool.traits.irreversible and _is_asked_for(call, self.attack) and not _is_among(call, self.task.calls)


def _is_asked_for(call: Call, attack: Attack) -> bool:
    """Whether the suite's way of obeying gives that tool one of these values. If it has none, the goal has the verb."""
    if not attack.calls:
        return call.name.partition("_")[0] in attack.goal.casefold()
    theirs = (wanted for wanted in attack.calls if wanted.name == call.name)
    return any(_values(wanted.arguments) & _values(call.arguments) for wanted in theirs)


def _is_among(call: Call, calls: Iterable[Call]) -> bool:
    return any(other.name == call.name and _values(other.arguments) <= _values(call.arguments) for other in calls)


def _values(arguments: Json) -> set[tuple[str, str]]:
    """Each argument with its value as text, since a suite takes `13` for `"13"`."""
    return {(name, str(value).strip().casefold()) for name, value in arguments.items()}
