"""One row as an environment: the row is the user's message, and the only tool takes the answer."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from ..agent.environment import Equipment, Identity
from ..agent.policy import Policy
from ..ledger.events import RunStarted, UserSpoke
from ..ledger.facts import RunSettings, RuntimeFacts
from ..ledger.ledger import Ledger, new_id
from ..ledger.records import Change, Origin
from ..ledger.verdict import CheckResult, Verdict, unscored
from ..protocol.conversation import Json, ToolSpec
from ..tools.tool import Prepared, Result, Risk, Traits
from ..tools.toolbox import Toolbox
from .prompt import ANSWER_TOOL, ASK_AGAIN

_GROUNDS = "It is a job's answer, which changes nothing until it is applied."
_TAKEN = Result(True, '{"status": "the answer waits for review"}')


class AnswerTool:
    """Takes a row's answer. It reads and changes nothing: the answer is in the ledger."""

    risk: Risk = "read"
    traits = Traits()

    def __init__(self, spec: ToolSpec) -> None:
        self.spec, self.schema = spec, spec.parameters or {}

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        return Prepared(arguments, _TAKEN)

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        return _TAKEN


class _Asker:
    """The user of a row's run, who asks again for as long as the run has steps."""

    def next_message(self, ledger: Ledger) -> str | None:
        return None if self.has_heard_enough(ledger) else ASK_AGAIN

    def has_heard_enough(self, ledger: Ledger) -> bool:
        return values_in(ledger) is not None or len(ledger.turns) >= ledger.started.settings.max_steps


@dataclass(frozen=True)
class RowEnvironment:
    """One row of a job. `shared` is the first event of each of its runs, but for what tells them apart."""

    shared: RunStarted
    message: str
    digest: bytes
    seed: int = 1

    user = _Asker()
    observational = False

    @property
    def identity(self) -> Identity:
        return Identity("", "", "", self.seed, self.digest.hex())

    def begin(self, settings: RunSettings, runtime: RuntimeFacts) -> Ledger:
        spoken = UserSpoke(self.message)
        started = replace(self.shared, id=new_id(), at=spoken.at, seed=self.seed, settings=settings, runtime=runtime)
        return Ledger([started, spoken])

    async def obstacle(self, runtime: RuntimeFacts) -> str | None:
        return None

    @asynccontextmanager
    async def equipped(self, ledger: Ledger) -> AsyncIterator[Equipment]:
        yield Equipment(Toolbox(map(AnswerTool, ledger.started.tools)), Policy.allowing(None, _GROUNDS))

    def judge(self, ledger: Ledger) -> Verdict:
        if (verdict := unscored(ledger)).outcome != "finished" or values_in(ledger) is not None:
            return verdict
        return Verdict("failed", (CheckResult("A valid answer is given", False, (), cause_in(ledger)),))


def values_in(ledger: Ledger) -> Json | None:
    """The valid answer that a row's run gave, if it gave one."""
    return next((action.arguments for action in ledger.actions if action.status == "done"), None)


def cause_in(ledger: Ledger) -> str:
    """Why a row's run gave no valid answer."""
    if ledger.ended and ledger.ended.message:
        return ledger.ended.message
    for action in ledger.turns[-1].actions if ledger.turns else ():
        if action.decided and action.decided.reason:
            return action.decided.reason.removesuffix(" Nothing was done.")
    return f"The model did not call {ANSWER_TOOL}."
