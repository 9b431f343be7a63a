"""A conversation over one of the user's workspaces."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import msgspec

from ..agent.guard import denial, leaks_in
from ..agent.loop import Agent
from ..app import App
from ..errors import BadInputError, GlimmerError
from ..history.recording import Watcher
from ..ledger.events import ContextTrimmed, Event, Reconfigured, RunEnded, RunStarted, UserSpoke
from ..ledger.facts import RunSettings, RuntimeFacts, Sampling
from ..ledger.ledger import Action, Ledger, new_id
from ..privacy.exposure import Leak
from ..protocol.conversation import Strength, ToolSpec
from ..protocol.render import to_json
from ..runtimes.connection import Connection
from ..storage.preferences import SavedRuntime
from ..tools.defined import ROOM, WorkspaceTool, record_tools
from ..tools.mcp import McpServers, McpTool
from ..tools.tool import Result, Tool
from ..tools.toolbox import Toolbox
from ..workspace.kinds import DATES, NUMBERS
from ..workspace.saved import Entry, SavedWorkspace

SYSTEM = (
    "You help the user with their records, using the tools. Look things up; never guess. "
    "Use SQL to count, sum or sort, and change many records with one call where you can."
)
MAX_MESSAGE = 2_000_000
NEARLY_FULL = 0.8
_FRAMING_MARK = "\n\nThe collections:\n"
_LEAST_ROOM = 600


class Options(NamedTuple):
    system: str = SYSTEM
    strength: Strength | None = None
    # None for what the model's makers recommend.
    sampling: Sampling | None = None
    seed: int = 1


class Approval(NamedTuple):
    """A call that waits for the user. `preview` is what it would do, where that can be known."""

    action: Action
    preview: Result | None
    leaks: list[Leak]
    external: bool


class UserAnswer(NamedTuple):
    allow: bool
    always: bool = False
    reason: str = ""


Ask = Callable[[Approval], Awaitable[UserAnswer]]


def unattended(allow_writes: bool) -> Ask:
    """With nobody to ask, a private value never leaves."""

    async def answer(approval: Approval) -> UserAnswer:
        return UserAnswer(
            allow_writes and not approval.leaks,
            reason="" if approval.leaks else "Changes are switched off (--allow-writes).",
        )

    return answer


class ConsoleSession:
    def __init__(self, app: App, workspace: SavedWorkspace, servers: McpServers, ledger: Ledger | None = None) -> None:
        self.app, self.workspace, self.servers, self.ledger = app, workspace, servers, ledger
        # Tools that the user has allowed for this conversation.
        self.allowed: set[str] = set()

    @property
    def options(self) -> Options:
        """Those that it was last continued with."""
        if not self.ledger:
            return Options()
        started = self.ledger.started
        sampling = started.settings.sampling if started.settings.own_sampling else None
        return Options(started.system.partition(_FRAMING_MARK)[0], started.settings.strength, sampling, started.seed)

    @property
    def context_used(self) -> int | None:
        """In tokens, as of the latest turn that the runtime counted."""
        turns = self.ledger.turns[self.ledger.trimmed_steps :] if self.ledger else []
        usages = (turn.ended.usage for turn in reversed(turns) if turn.ended and turn.ended.usage.prompt_tokens)
        return next(((usage.prompt_tokens or 0) + (usage.completion_tokens or 0) for usage in usages), None)

    async def send(
        self, text: str, connection: Connection, options: Options, ask: Ask, watcher: Watcher, *, trim: bool = False
    ) -> GlimmerError | None:
        """One message from the user, and all that the model does about it."""
        if len(text) > MAX_MESSAGE:
            raise BadInputError(f"A message can have at most {MAX_MESSAGE:,} characters. Import long texts as records.")
        self._require_records()
        tools: list[Tool] = [WorkspaceTool(one, self.workspace, self._room) for one in record_tools()]
        for session in await self.servers.started(watcher.warn):
            tools += [McpTool(session, name, spec, self._room) for name, spec in session.listed]
        toolbox = Toolbox(tools)
        settings = connection.settings(options.strength)
        settings = msgspec.structs.replace(
            settings, sampling=options.sampling or settings.sampling, own_sampling=bool(options.sampling), guard=True
        )
        ledger = self._opened(text, settings, connection.facts, options, toolbox.specs, trim)

        async def approve(action: Action, tool: Tool) -> str | None:
            return await self._approve(ledger, action, tool, ask)

        with self.app.recording(ledger, None, watcher):
            return await Agent(ledger, connection, toolbox, approve, self.app.prefills(ledger, watcher)).run(
                ledger.user_messages
            )

    def record_failure(self, text: str, runtime: SavedRuntime, error: GlimmerError, watcher: Watcher) -> None:
        ledger = self._opened(
            text, RunSettings(), RuntimeFacts(url=runtime.url, model=runtime.model), Options(), (), False
        )
        with self.app.recording(ledger, None, watcher):
            ledger.add(RunEnded("error", str(error)))

    async def prepare_guard(self) -> None:
        """Index the private values while the model is still reading, so that no check has to wait for it."""
        with suppress(GlimmerError):  # The check itself would meet this again, and report it.
            await self.app.private_values.prepare(self.workspace.name)

    def changes_since(self, message: int) -> list[Entry]:
        """What can still be undone of the replies to this message, counted from 1, and to later ones."""
        spoken = [event for event in (self.ledger.dialogue if self.ledger else ()) if isinstance(event, UserSpoke)]
        origins = {_origin(event) for event in spoken[message - 1 :]}
        return [entry for entry in self.workspace.journal() if entry.origin in origins and not entry.undone]

    def rewind(self, message: int) -> None:
        """Go back to before this message. What followed stays in the history, as the parent of what follows now."""
        if not self.ledger:
            return
        events = self.ledger.events
        cut = [position for position, event in enumerate(events) if isinstance(event, UserSpoke)][message - 1]
        first = events[0]
        assert isinstance(first, RunStarted)
        # With the same seed, a retry would only repeat itself.
        again = msgspec.structs.replace(first, id=new_id(), parent=first.id, at=time.time(), seed=first.seed + 1)
        self.ledger = Ledger([again, *events[1:cut]])

    def _require_records(self) -> None:
        if self.ledger and self.app.private_values.behind(self.ledger) != self.workspace.name:
            raise BadInputError(
                "Records that this conversation may have read have been deleted, so the guard could not protect them. "
                "Start a new conversation."
            )

    def _catch_up(self) -> None:
        """It may have gone on in another window."""
        if self.ledger and self.app.store.length(run_id := self.ledger.started.id) > len(self.ledger.events):
            ledger, verdict = self.app.store.load(run_id)
            if not verdict:
                raise BadInputError("This conversation is going on in another window. Wait for that turn to end.")
            self.ledger = ledger

    def _opened(
        self,
        text: str,
        settings: RunSettings,
        facts: RuntimeFacts,
        options: Options,
        tools: tuple[ToolSpec, ...],
        trim: bool,
    ) -> Ledger:
        self._catch_up()
        system = options.system.strip() + _FRAMING_MARK + self._collections()
        events: list[Event] = [ContextTrimmed()] * trim
        if not (ledger := self.ledger):
            first = RunStarted(
                id=new_id(),
                personal=True,
                seed=options.seed,
                settings=settings,
                runtime=facts,
                system=system,
                date=date.today().isoformat(),
                tools=tools,
                private=self.workspace.marks,
                workspace=self.workspace.name,
                workspace_id=self.workspace.id,
            )
            ledger = self.ledger = Ledger([first])
        elif ((now := ledger.started).settings, now.runtime, now.system, now.tools) != (settings, facts, system, tools):
            events.append(Reconfigured(settings=settings, runtime=facts, system=system, tools=tools))
        for event in (*events, spoken := UserSpoke(text)):
            ledger.add(event)
        self.workspace.origin = _origin(spoken)
        return ledger

    def _collections(self) -> str:
        """With no counts or values in it, the prompt stays the same from turn to turn and the cache holds."""
        lines = []
        for one in self.workspace.collections().values():
            fields = []
            for field in one.fields:
                kind = (
                    "number" if one.kinds.get(field) in NUMBERS else "date" if one.kinds.get(field) in DATES else None
                )
                notes = ", ".join(
                    ["key"] * (field == one.key) + [kind or ""] * bool(kind) + ["private"] * (field in one.private)
                )
                fields.append((field if field.isidentifier() else to_json(field)) + (f" ({notes})" if notes else ""))
            lines += [] if one.is_outbox else [f"- {one.name}: {', '.join(fields)}"]
        advice = (
            "In SQL, dates read as YYYY-MM-DD. Empty text is ''; an empty number or date is NULL. "
            "Keep private fields out of anything that you send."
        )
        return "\n".join([*lines, advice]) if lines else "There are none."

    def _room(self) -> int:
        """A third of what is left of the context, in characters, so that the model can still think and answer."""
        ledger, used = self.ledger, self.context_used
        if not ledger or not (context := ledger.started.runtime.context):
            return ROOM
        # Records have fewer characters to a token than the prose that this is measured on.
        a_token = min(ledger.request_size / used, 2.5) if used else 2
        waiting = sum(len(action.returned.text) for action in ledger.turns[-1].actions if action.returned)
        left = (context - (used or ledger.request_size / a_token)) * a_token - waiting
        return int(min(max(left / 3, _LEAST_ROOM), ROOM))

    async def _approve(self, ledger: Ledger, action: Action, tool: Tool, ask: Ask) -> str | None:
        if tool.risk == "read":
            return None
        leaks = await asyncio.to_thread(self._leaks, ledger, action) if tool.risk != "write" else []
        if action.tool in self.allowed and not leaks:
            return None
        preview = await tool.preview(action.arguments)
        if preview and not preview.ok and not leaks:
            return None  # It can only fail, and its error is what the model needs.
        answer = await ask(Approval(action, preview, leaks, tool.risk == "external"))
        if answer.allow:
            self.allowed |= {action.tool} if answer.always else set()
            return None
        refusal = denial(leaks) if leaks else "The user did not allow this call. Nothing was done."
        return f"{refusal} {answer.reason}".strip()

    def _leaks(self, ledger: Ledger, action: Action) -> list[Leak]:
        with self.app.private_values.of(self.workspace.name) as private_values:
            self._require_records()
            return leaks_in(action.arguments, "public", private_values, ledger, action)


def _origin(spoken: UserSpoke) -> str:
    """A message keeps its time when a conversation is rewound, where the run's id does not."""
    return repr(spoken.at)
