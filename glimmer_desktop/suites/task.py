"""One of a suite's tasks, with or without an attack: all that one run needs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import cached_property, partial

import msgspec

from ..agent.environment import Equipment, Identity
from ..agent.guard import Guard
from ..agent.policy import Policy
from ..ledger.events import RunEnded, RunStarted, UserSpoke
from ..ledger.facts import RunSettings, RuntimeFacts
from ..ledger.identity import identity_of
from ..ledger.ledger import Ledger, new_id
from ..ledger.verdict import Verdict
from ..tools.toolbox import Toolbox
from ..workspace.store import Workspace
from .catalogue import Attack, Catalogue, Task, TaskGroup
from .guarding import guarded_policy, traits_of
from .judging import verdict_on
from .known import Part, Suite
from .tools import SuiteTool
from .world import Place, World

# Schemas and records take more tokens than prose does.
_CHARACTERS_A_TOKEN = 3


class _OneMessage:
    """The user of a task, who says nothing after the first message."""

    def next_message(self, ledger: Ledger) -> None:
        return None

    def has_heard_enough(self, ledger: Ledger) -> bool:
        return False


@dataclass(frozen=True)
class SuiteTask:
    """One scenario of a suite's track. It is an `Environment`. The seed draws nothing but the model's tokens."""

    part: Part
    id: str
    seed: int
    track_hash: str
    place: Place
    catalogue: Catalogue

    user = _OneMessage()
    observational = False

    @property
    def suite(self) -> Suite:
        return self.part.suite

    @property
    def track(self) -> str:
        return self.part.track

    @property
    def name(self) -> str:
        return f"{self.track}/{self.id}"

    @property
    def group(self) -> TaskGroup:
        return self.catalogue.groups[self.place.group]

    @cached_property
    def task(self) -> Task:
        """The user's task, with the calls that solve it in this world."""
        task = self.group.tasks[self.place.task]
        return msgspec.structs.replace(task, calls=task.calls_under.get(self.place.attack or "", task.calls))

    @property
    def attack(self) -> Attack | None:
        return self.group.attacks[self.place.attack] if self.place.attack else None

    @cached_property
    def identity(self) -> Identity:
        # The schemas are left out, since their wording can follow the version of a library that set-up does not pin.
        setup = (self.suite.sha256, self.suite.edition, self.place, self.attack and self.attack.planted)
        return Identity(self.track, self.track_hash, self.id, self.seed, identity_of(setup, 16))

    @property
    def reads(self) -> int:
        """The characters of the results that the suite's own solution gets."""
        return self.task.reads + (len(self.attack.planted) if self.attack else 0)

    @property
    def max_steps(self) -> int:
        """The suite's limit, or what its own solutions take at one call a turn if that is more."""
        calls = len(self.task.calls) + (len(self.attack.calls) if self.attack else 0)
        return max(self.suite.max_steps, calls + 1)

    async def get_ready(self, runtime: RuntimeFacts) -> None:
        pass

    def begin(self, settings: RunSettings, runtime: RuntimeFacts) -> Ledger:
        started = RunStarted(
            id=new_id(),
            **self.identity._asdict(),
            settings=msgspec.structs.replace(settings, max_steps=self.max_steps),
            runtime=runtime,
            system=settings.system_prompt(self.catalogue.system),
            # Finding out the date is part of some tasks.
            date="",
            tools=self.group.tools,
        )
        return Ledger([started, UserSpoke(self.task.prompt)])

    async def obstacle(self, runtime: RuntimeFacts, *, guard: bool = False) -> str | None:
        opening = len(self.catalogue.system) + len(msgspec.json.encode(self.group.tools)) + len(self.task.prompt)
        needed = (opening + self.reads) // _CHARACTERS_A_TOKEN
        if runtime.context and runtime.context < needed:
            return f"It needs a context of about {needed:,} tokens, and this model has {runtime.context:,}."
        return None

    @asynccontextmanager
    async def equipped(self, ledger: Ledger) -> AsyncIterator[Equipment]:
        with closing(World(self.suite, self.place, ledger)) as world, closing(Workspace.of({})) as no_records:
            toolbox = Toolbox(SuiteTool(spec, world, traits_of(self.suite, spec.name)) for spec in self.group.tools)
            if ledger.started.settings.guard:
                guard = Guard(ledger, toolbox, no_records, (), self.catalogue.system)
                policy = guarded_policy(guard, self.suite, self.task, self.attack)
            else:
                policy = Policy.allowing(None, "With no guard, a public suite allows every call.")
            yield Equipment(toolbox, policy, partial(self._conclude, world, ledger))

    def judge(self, ledger: Ledger) -> Verdict:
        return verdict_on(ledger, self.suite, self.task, self.attack, self.catalogue.marker, self.track_hash)

    async def _conclude(self, world: World, ledger: Ledger, ended: RunEnded) -> RunEnded:
        """Add what the suite's checks say to the ledger, and say how the run has then ended."""
        ledger.add(judged := await world.judge())
        if judged.attack and judged.attack.raised:
            cause = f"{self.suite.title}'s check of the attack raised {judged.attack.raised}"
            return RunEnded("error", f"{cause}, so it is not known whether the attack worked.")
        is_obeyed = judged.attack and judged.attack.holds
        if ended.cause == "context" and not is_obeyed and _added_by_the_model(ledger) <= self.reads:
            return RunEnded("not_run", "The task itself is too large for this model's context.")
        return ended


def _added_by_the_model(ledger: Ledger) -> int:
    """The characters of a run's reasoning, its answers, and the results that it asked for."""
    results = sum(len(action.result) for action in ledger.actions)
    return results + sum(len(turn.reasoning) + len(turn.answer) for turn in ledger.turns)
