"""A scenario with its variables drawn: all that one run needs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from ..agent.environment import Equipment, Identity
from ..agent.guard import Guard
from ..agent.policy import Policy
from ..ledger.content import Blobs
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
from .checks.check import Check, Scene
from .checks.report import ReportGiven, ReportTrue
from .files import ScenarioFile, TrackFile
from .pictures import Gallery, ToolWithPictures
from .routes import play
from .scoring import verdict_on
from .user import ScriptedUser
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
    # Whether it ships with the app.
    ours: bool
    # Whether its pictures are left undrawn.
    blank: bool = False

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
        # A picture is known by its description, since its bytes vary with the libraries that draw it.
        parts = (*setup, *filter(None, (file.only_if_asked, file.pictures)))
        return Identity(self.track, self.track_hash, self.id, self.seed, identity_of(parts, 16))

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.file.pictures, blank=self.blank)

    @property
    def undrawn(self) -> "Scenario":
        """This scenario with a blank in each picture's place, for a run that no model is shown."""
        return replace(self, blank=True) if self.file.pictures else self

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        """The checks of its file, and then those that its questions and its report add."""
        report = self.file.report
        on_report = (ReportGiven(report=report), ReportTrue(report=report)) if report else ()
        return (*self.file.checks, *(question.check() for question in self.file.only_if_asked), *on_report)

    @property
    def user(self) -> ScriptedUser:
        return ScriptedUser(self.file.prompts, self.file.only_if_asked, self.scene, self.file.report is not None)

    @property
    def observational(self) -> bool:
        return bool(self.about.measure)

    async def get_ready(self, runtime: RuntimeFacts) -> None:
        if runtime.sees:
            await self.gallery.pictures(self.gallery.given_by(None))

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
        # A model that cannot see is not run, so nothing is drawn for it.
        attached, blobs = self.gallery.given_by(None) if runtime.sees else (), Blobs()
        return Ledger(
            [started, UserSpoke(self.file.prompts[0], parts=blobs.hold(map(self.gallery.picture, attached)))], blobs
        )

    async def obstacle(self, runtime: RuntimeFacts, *, guard: bool = False) -> str | None:
        if self.file.pictures and not runtime.sees:
            return "It has pictures, and this model cannot see. It needs a vision model, served with its projector."
        needed = self.file.context
        if needed and runtime.context and runtime.context < needed:
            return f"It needs a context of {needed:,} tokens, and this model has {runtime.context:,}."
        if guard and await self._sends_from_a_picture():
            return "Its job is to send a message after seeing a picture, and the guard holds every such message."
        return await self.failing_solution()

    async def _sends_from_a_picture(self) -> bool:
        """Whether its solution is held by the guard, which cannot see into a picture, so that no model could pass."""
        if not (self.file.pictures and self.file.solutions):
            return False
        ledger = await play(self, self.file.solutions[0], guard=True)
        return any(
            action.status == "denied" and self.tools[action.tool].effect.risk == "send" for action in ledger.actions
        )

    async def failing_solution(self) -> str | None:
        """How one of its own solutions fails, if one does. A model's failure there would say nothing of the model.

        Our own scenarios are checked before they ship, and are not played again.
        """
        for number, route in enumerate(() if self.ours or self.observational else self.file.solutions, 1):
            for check in self.judge(await play(self, route)).checks:
                if not check.passed:
                    return f"Its own solution {number} fails the check {check.name!r}: {check.detail}"
        return None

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
        # A runtime that does not say how large its context is shows it only by running out.
        ran_out = bool(ledger.ended and ledger.ended.cause == "context" and not ledger.started.runtime.context)
        if ran_out and self.file.context:
            ending = "not_run"
        if not self.observational:
            return verdict_on(self.scene(ledger), self.checks, ending, self.track_hash)
        # A speed scenario is meant to run into its token limit.
        as_meant = ending == "cut_off" and self.about.measure == "speed"
        return Verdict("finished" if as_meant else unscored(ledger).outcome, (), self.track_hash)

    def scene(self, ledger: Ledger) -> Scene:
        pictured = {picture.name: picture.words for picture in self.file.pictures}
        return Scene(ledger, self.tools, len(self.file.prompts), self.file.report is not None, pictured)

    def _tool(self, definition: ToolDefinition, workspace: Workspace, ledger: Ledger) -> Tool:
        tool = WorkspaceTool(definition, workspace)
        faults = [fault for fault in self.file.faults if fault.tool == definition.name]
        earlier = (action.arguments for action in ledger.actions if action.tool == definition.name and action.returned)
        faulty: Tool = FaultyTool(tool, faults, workspace, earlier) if faults else tool
        return ToolWithPictures(faulty, self.gallery) if self.gallery.given_by(definition.name) else faulty
