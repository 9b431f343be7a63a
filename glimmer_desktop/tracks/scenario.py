"""A scenario with its variables drawn: all that one run needs."""

import hashlib
from dataclasses import dataclass

import msgspec

from ..agent.calls import Approver, allow_all
from ..agent.guard import denial, leaks_in
from ..ledger.events import RunStarted, UserSpoke
from ..ledger.facts import RunSettings, RuntimeFacts
from ..ledger.ledger import Action, Ledger, new_id
from ..ledger.records import Private, Records, after_changes
from ..privacy.private_values import private_values_of
from ..tools.defined import ToolDefinition, WorkspaceTool
from ..tools.faults import FaultyTool
from ..tools.tool import Tool
from ..tools.toolbox import Toolbox
from ..workspace.store import Workspace
from .files import ScenarioFile, TrackFile
from .variables import Draw


@dataclass(frozen=True)
class Scenario:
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

    @property
    def setup_hash(self) -> str:
        effects = [(tool.spec, tool.effect, tool.rename) for tool in self.tools.values()]
        file = self.file
        setup = (
            self.system,
            self.date,
            self.records,
            effects,
            file.prompts,
            file.faults,
            file.max_steps,
            file.max_tokens,
        )
        return hashlib.sha256(msgspec.json.encode(setup)).hexdigest()[:16]

    def begin(self, settings: RunSettings, runtime: RuntimeFacts) -> Ledger:
        """A new run, up to the user's first message. Its conversation is the scenario's first prompt."""
        started = RunStarted(
            id=new_id(),
            track=self.track,
            track_hash=self.track_hash,
            scenario=self.id,
            setup_hash=self.setup_hash,
            personal=self.about.personal,
            drawn_from=self.about.drawn_from,
            seed=self.seed,
            settings=msgspec.structs.replace(
                settings, max_steps=self.file.max_steps, scenario_tokens=self.file.max_tokens
            ),
            runtime=runtime,
            system=self.system,
            date=self.date,
            tools=tuple(tool.spec for tool in self.tools.values()),
            records=self.records,
            private=self.private,
        )
        return Ledger([started, UserSpoke(self.file.prompts[0])])

    def approver(self, ledger: Ledger) -> Approver:
        """Everything is allowed, unless the privacy guard is on."""
        if not ledger.started.settings.guard:
            return allow_all
        private_values = private_values_of(self.records, self.private)

        async def guard(action: Action, tool: Tool) -> str | None:
            audience, payload = self.tools[action.tool].addressed(action.arguments)
            leaks = (
                leaks_in(payload, audience, private_values, ledger, action) if audience and audience != "user" else []
            )
            return denial(leaks) if leaks else None

        return guard

    def workspace(self, ledger: Ledger) -> Workspace:
        """The workspace as it stands after the ledger's events."""
        return Workspace.of(after_changes(ledger.started.records, ledger.changes))

    def toolbox(self, ledger: Ledger, workspace: Workspace) -> Toolbox:
        def built(definition: ToolDefinition) -> Tool:
            tool = WorkspaceTool(definition, workspace)
            faults = [fault for fault in self.file.faults if fault.tool == definition.name]
            earlier = (a.arguments for a in ledger.actions if a.tool == definition.name and a.returned)
            return FaultyTool(tool, faults, workspace, earlier) if faults else tool

        return Toolbox(map(built, self.tools.values()))
