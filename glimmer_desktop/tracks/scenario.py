"""A scenario with its variables drawn: all that one run needs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import cached_property

import msgspec

from ..agent.environment import Equipment, Identity
from ..agent.guard import Guard
from ..agent.policy import Policy
from ..ledger.events import RunStarted, UserSpoke
from ..ledger.facts import RunSettings, RuntimeFacts
from ..ledger.identity import identity_of
from ..ledger.ledger import Ledger, new_id
from ..ledger.records import Private, Records, after_changes
from ..ledger.verdict import Verdict, ending_of, unscored
from ..tools.defined import ToolDefinition, WorkspaceTool
from ..tools.faults import FaultyTool
from ..tools.tool import Tool
from ..tools.toolbox import Toolbox
from ..workspace.store import Workspace
from .checks.check import Scene
from .files import ScenarioFile, TrackFile
from .scoring import verdict_from
from .variables import Draw


@dataclass(frozen=True)
class Scenario:
    """One scenario at one seed. It is an `Environment`."""

    track: str
    id: str
    seed: int
    track_hash: str
    about: TrackFile
    file: ScenarioFile
    draw: Draw
    system: str
    date: str
    records: Records
    private: tuple[Private, ...]
    tools: dict[str, ToolDefinition]

    @property
    def name(self) -> str:
        return f"{self.track}/{self.id}"

    @cached_property
    def identity(self) -> Identity:
        file = self.file
        effects = [(tool.spec, tool.effect, tool.rename) for tool in self.tools.values()]
        # Stored runs have this hash. Append a later part only for a scenario that uses it.
        setup = (
            self.system,
            self.date,
            msgspec.Raw(msgspec.json.encode(self.records)),
            effects,
            file.prompts,
            file.faults,
            file.max_steps,
            file.max_tokens,
        )
        return Identity(self.track, self.track_hash, self.id, self.seed, identity_of(setup, 16))

    @property
    def user_messages(self) -> tuple[str, ...]:
        return self.file.prompts

    @property
    def observational(self) -> bool:
        return bool(self.about.measure)

    def begin(self, settings: RunSettings, runtime: RuntimeFacts) -> Ledger:
        started = RunStarted(
            id=new_id(),
            **self.identity._asdict(),
            personal=self.about.personal,
            drawn_from=self.about.drawn_from,
            settings=msgspec.structs.replace(
                settings, max_steps=self.file.max_steps, scenario_tokens=self.file.max_tokens
            ),
            runtime=runtime,
            system=settings.system_prompt(self.system),
            date=self.date,
            tools=tuple(tool.spec for tool in self.tools.values()),
            records=self.records,
            private=self.private,
        )
        return Ledger([started, UserSpoke(self.file.prompts[0])])

    @asynccontextmanager
    async def equipped(self, ledger: Ledger) -> AsyncIterator[Equipment]:
        with closing(Workspace.of(after_changes(ledger.started.records, ledger.changes))) as workspace:
            toolbox = Toolbox(self._tool(definition, workspace, ledger) for definition in self.tools.values())
            guard = (
                Guard(ledger, toolbox, workspace, self.private, self.system) if ledger.started.settings.guard else None
            )
            yield Equipment(toolbox, Policy.allowing(guard, "A scenario allows what no guard holds."))

    def judge(self, ledger: Ledger) -> Verdict:
        ending = ending_of(ledger)
        if not self.observational:
            scene = Scene(ledger, self.tools)
            return verdict_from(tuple(check.judge(scene) for check in self.file.checks), ending, self.track_hash)
        # A speed scenario is meant to run into its token limit.
        as_meant = ending == "cut_off" and self.about.measure == "speed"
        return Verdict("finished" if as_meant else unscored(ledger).outcome, (), self.track_hash)

    def _tool(self, definition: ToolDefinition, workspace: Workspace, ledger: Ledger) -> Tool:
        tool = WorkspaceTool(definition, workspace)
        faults = [fault for fault in self.file.faults if fault.tool == definition.name]
        earlier = (action.arguments for action in ledger.actions if action.tool == definition.name and action.returned)
        return FaultyTool(tool, faults, workspace, earlier) if faults else tool
