"""One row as an environment: the row is the user's message, and the only tool takes the answer."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..agent.environment import Equipment, Identity
from ..agent.policy import Policy
from ..ledger.content import Blobs, Content
from ..ledger.events import RunStarted, UserSpoke
from ..ledger.facts import RunSettings, RuntimeFacts
from ..ledger.ledger import Ledger, new_id
from ..ledger.records import Change, Origin
from ..ledger.verdict import CheckResult, Verdict, unscored
from ..protocol.arguments import strict_json, typed_arguments
from ..protocol.conversation import Json, ToolSpec
from ..tools.schemas import mismatches
from ..tools.tool import Prepared, Result, Risk, Traits, failure
from ..tools.toolbox import Toolbox
from .portions import Portion
from .prompt import ASK_AGAIN

_GROUNDS = "It is a job's answer, which changes nothing until it is applied."
_TAKEN = Result(True, '{"status": "the answer waits for review"}')


class AnswerTool:
    """Takes a row's answer. It reads and changes nothing: the answer is in the ledger."""

    risk: Risk = "read"
    traits = Traits()
    # Arguments are validated as they are prepared, once they have their types.
    schema: Json = {"type": "object"}

    def __init__(self, spec: ToolSpec) -> None:
        self.spec = spec

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        found = mismatches(_typed(arguments, self.spec), self.spec.parameters or {})
        return Prepared(arguments, failure(f"That answer is invalid: {'; '.join(found)}.") if found else _TAKEN)

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        assert prepared.result
        return prepared.result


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
    # The pages that go with the message, and those as they are sent.
    portion: Portion | None = None
    _contents: list[Content] = field(default_factory=list)

    user = _Asker()
    observational = False

    @property
    def identity(self) -> Identity:
        return Identity("", "", "", self.seed, self.digest.hex())

    async def get_ready(self, runtime: RuntimeFacts) -> None:
        if self.portion:
            self._contents[:] = await self.portion.contents()

    def begin(self, settings: RunSettings, runtime: RuntimeFacts) -> Ledger:
        blobs = Blobs()
        spoken = UserSpoke(self.message, parts=blobs.hold(self._contents))
        started = replace(self.shared, id=new_id(), at=spoken.at, seed=self.seed, settings=settings, runtime=runtime)
        return Ledger([started, spoken], blobs)

    async def obstacle(self, runtime: RuntimeFacts, *, guard: bool = False) -> str | None:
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
    taken = (action for action in ledger.actions if action.status == "done")
    return next((_typed(action.arguments, ledger.started.tools[0]) for action in taken), None)


def cause_in(ledger: Ledger) -> str:
    """Why a row's run gave no valid answer."""
    if ledger.ended and ledger.ended.message:
        return ledger.ended.message
    if ledger.turns and (actions := ledger.turns[-1].actions):
        return str(strict_json(actions[0].result)["error"]).removesuffix(" Nothing was done.")
    return "The model did not fill in the fields."


def _typed(arguments: Json, tool: ToolSpec) -> Json:
    """The arguments, with text read as ATEM's is. llama-server's own parser passes on Glimmer's null as "null"."""
    texts = {name: value for name, value in arguments.items() if isinstance(value, str)}
    return arguments | typed_arguments(texts, tool.parameters or {})
