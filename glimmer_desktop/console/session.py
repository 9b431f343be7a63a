"""A conversation over one of the user's workspaces."""

import time
from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..agent.environment import Equipment
from ..agent.guard import Guard
from ..agent.loop import Agent
from ..agent.permissions import Permission
from ..agent.policy import Ask
from ..app import App
from ..errors import BadInputError
from ..history.recording import Recorder, Watcher
from ..ledger.attachments import unread_images
from ..ledger.content import Content
from ..ledger.events import ContextTrimmed, Reconfigured, RunStarted, UserSpoke
from ..ledger.facts import RunSettings, RuntimeFacts, Sampling
from ..ledger.ledger import Ledger, Turn, new_id
from ..ledger.verdict import unscored
from ..protocol.conversation import Strength, Tools
from ..protocol.render import to_json
from ..storage.preferences import SavedRuntime
from ..tools.defined import ROOM, WorkspaceTool, record_tools
from ..tools.documents import with_document_tools
from ..tools.mcp import McpServers
from ..tools.mcp_config import load_config
from ..tools.tool import Tool
from ..tools.toolbox import Toolbox
from ..workspace.journal import Entry
from ..workspace.saved import SavedWorkspace
from .approval import Unattended, console_policy
from .attachments import parts_of, require_room, tokens_of
from .prompt import INSTRUCTIONS, instructions_of, notice_of_changes, notice_on_citing, system_prompt
from .proposing import JobProposer

MAX_MESSAGE = 2_000_000
NEARLY_FULL = 0.8
_LEAST_ROOM = 600


class Options(NamedTuple):
    """The user's choices for a conversation, which can change from one message to the next."""

    instructions: str = INSTRUCTIONS
    strength: Strength | None = None
    # None for what the model's makers recommend.
    sampling: Sampling | None = None
    seed: int = 1
    # None for the saved MCP servers.
    mcp_file: Path | None = None
    # How many steps a message has before the user is asked whether to go on. None for the usual number.
    max_steps: int | None = None


class UserMessage(NamedTuple):
    """What the user sends."""

    text: str
    # The earlier message, counted from 1, that this one replaces along with all that followed it.
    replacing: int | None = None
    # Whether the model is no longer to be sent the reasoning and the long results so far.
    trim: bool = False
    attachments: tuple[Content, ...] = ()


class ConsoleSession:
    """A conversation that is open in the window or in a command. It has a ledger from its first message on."""

    def __init__(self, app: App, workspace: SavedWorkspace, servers: McpServers, ledger: Ledger | None = None) -> None:
        self.app, self.workspace, self.servers, self.ledger = app, workspace, servers, ledger
        # What the user has allowed for as long as it stays open. Removing one takes it back at once.
        self.permissions: list[Permission] = []

    @property
    def options(self) -> Options:
        """The options that its latest message was sent with."""
        if not self.ledger:
            return Options()
        started = self.ledger.started
        sampling = started.settings.sampling if started.settings.own_sampling else None
        return Options(instructions_of(started), started.settings.strength, sampling, started.seed)

    @property
    def context_used(self) -> int | None:
        """The tokens in use, as of the latest turn that the runtime counted."""
        return self.context_before(None)

    def context_before(self, message: int | None) -> int | None:
        """The tokens that were in use before a message, counted from 1, or with None before the next."""
        turns = self.ledger.turns[self.ledger.trimmed_steps :] if self.ledger else []
        return _tokens_after([turn for turn in turns if not message or turn.message_number < message])

    @property
    def context_is_full(self) -> bool:
        return bool(self.ledger and self.ledger.ended and self.ledger.ended.cause == "context")

    @property
    def context_is_nearly_full(self) -> bool:
        context = self.ledger.started.runtime.context if self.ledger else None
        return bool(context and (self.context_used or 0) >= NEARLY_FULL * context)

    async def send(
        self,
        message: UserMessage,
        options: Options,
        runtime: SavedRuntime,
        approver: Ask | Unattended,
        watcher: Watcher,
        may_go_on: Callable[[int], Awaitable[bool]] | None = None,
    ) -> Ledger:
        """Send one message, and see through all that the model does about it.

        Without `may_go_on`, the work ends when it has had its steps. If the runtime fails, that is stored in the
        conversation and then raised.
        """
        if len(message.text) > MAX_MESSAGE:
            raise BadInputError(f"A message can have at most {MAX_MESSAGE:,} characters. Import long texts as records.")
        self._require_same_workspace()
        await self.servers.use(load_config(options.mcp_file))
        recorder = Recorder(self.app.store, watcher)
        connection = await self.app.connect_for_run(
            runtime, recorder, partial(self._unsent, message, options), unscored
        )
        toolbox = await self._toolbox(connection.facts, watcher)
        if message.attachments:
            used = self._tokens_ahead_of(message, options, toolbox.specs)
            await require_room(parts_of(message.attachments), message.text, used, connection)
        usual = connection.settings(options.strength)
        sampling = options.sampling or usual.sampling
        settings = replace(usual, sampling=sampling, own_sampling=bool(options.sampling)).guarded(True)
        settings = replace(settings, max_steps=options.max_steps or settings.max_steps)
        ledger = self._ledger_for(message, options, settings, connection.facts, toolbox.specs)
        self._reconfigure(ledger, options, settings, connection.facts, toolbox.specs)
        self._speak(ledger, message)
        # The transcript names what a blind model misses, but cannot know what is stored.
        if lost := [str(unread) for unread in unread_images(ledger) if unread.cause == "missing"]:
            watcher.warn(" ".join(dict.fromkeys(lost)))
        guard = Guard(ledger, toolbox, self.workspace, self.workspace.marks, options.instructions)
        equipment = Equipment(toolbox, console_policy(guard, approver, self.permissions))
        with recorder.recording(ledger, unscored):
            agent = Agent(ledger, connection, equipment, partial(watcher.prefill, ledger), may_go_on)
            if error := await agent.run():
                raise error
        return ledger

    def changes_since(self, message: int) -> list[Entry]:
        """What can still be undone of the replies to this message, counted from 1, and to later ones."""
        times = {spoken.at for spoken in self.ledger.spoken[message - 1 :]} if self.ledger else set()
        return [entry for entry in self.workspace.journal.entries() if entry.message_at in times and not entry.undone]

    async def _toolbox(self, facts: RuntimeFacts, watcher: Watcher) -> Toolbox:
        tools: list[Tool] = []
        definitions = list(record_tools())
        if any(collection.has_documents for collection in self.workspace.collections().values()):
            definitions = with_document_tools(definitions, sees=facts.sees)
        for definition in definitions:
            # A draft is read by whoever it is addressed to, who may be told their own data.
            addressed = replace(definition, audience_argument="to") if definition.audience else definition
            tools.append(WorkspaceTool(addressed, self.workspace, self._room, watcher.warn))
        return Toolbox(
            [*tools, JobProposer(self.workspace), *await self.servers.tools(facts.context, self._room, watcher.warn)]
        )

    def _tokens_ahead_of(self, message: UserMessage, options: Options, tools: Tools) -> int:
        """The tokens that come before a message: as last counted, or else about those of the prompt's opening."""
        if not message.trim and (used := self.context_before(message.replacing)):
            return used
        opening = system_prompt(options.instructions, self.workspace) + to_json([tool.declaration() for tool in tools])
        return len(opening) // 4

    def _unsent(self, message: UserMessage, options: Options, settings: RunSettings, facts: RuntimeFacts) -> Ledger:
        """The ledger with a message that no runtime was there to take."""
        ledger = self._ledger_for(message, options, settings, facts, ())
        self._speak(ledger, message)
        return ledger

    def _ledger_for(
        self, message: UserMessage, options: Options, settings: RunSettings, facts: RuntimeFacts, tools: Tools
    ) -> Ledger:
        """The ledger that a message goes into: a new one, the present one, or that one up to a replaced message."""
        if self.ledger:
            ledger = self._caught_up(self.ledger)
            self.ledger = _rewound(ledger, message.replacing) if message.replacing else ledger
            return self.ledger
        started = RunStarted(
            id=new_id(),
            personal=True,
            seed=options.seed,
            settings=settings,
            runtime=facts,
            system=system_prompt(options.instructions.strip(), self.workspace),
            instructions=options.instructions.strip(),
            date=date.today().isoformat(),
            tools=tools,
            private=self.workspace.marks,
            workspace=self.workspace.name,
            workspace_id=self.workspace.id,
        )
        self.ledger = Ledger([started])
        return self.ledger

    def _reconfigure(
        self, ledger: Ledger, options: Options, settings: RunSettings, facts: RuntimeFacts, tools: Tools
    ) -> None:
        """Record what is to be sent from here on, if any of it differs from before."""
        instructions, today, was = options.instructions.strip(), date.today().isoformat(), ledger.started
        system = system_prompt(instructions, self.workspace)
        if (was.settings, was.runtime, was.system, was.tools, was.date) != (settings, facts, system, tools, today):
            ledger.add(
                Reconfigured(
                    settings=settings, runtime=facts, system=system, tools=tools, date=today, instructions=instructions
                )
            )

    def _speak(self, ledger: Ledger, message: UserMessage) -> None:
        if message.trim:
            ledger.add(ContextTrimmed())
        parts = ledger.blobs.hold(message.attachments)
        notices = notice_of_changes(ledger, self.workspace), notice_on_citing(ledger, parts)
        ledger.add(UserSpoke(message.text, " ".join(filter(None, notices)), parts))

    def _caught_up(self, ledger: Ledger) -> Ledger:
        """The ledger as it is stored, if the conversation has gone on in another window."""
        if self.app.store.length(ledger.started.id) <= len(ledger.events):
            return ledger
        stored, verdict = self.app.store.load(ledger.started.id)
        if not verdict:
            raise BadInputError("This conversation is going on in another window. Wait for that turn to end.")
        return stored

    def _require_same_workspace(self) -> None:
        if self.ledger and self.ledger.started.workspace_id != self.workspace.id:
            raise BadInputError(
                f"This conversation was on an earlier workspace called {self.workspace.name}, which has been deleted. "
                "Start a new conversation."
            )

    def _room(self) -> int:
        """The characters that a result may take: a third of the context left, so that the model can still answer."""
        ledger, used = self.ledger, self.context_used
        if not ledger or not (context := ledger.started.runtime.context):
            return ROOM
        # Records have fewer characters to a token than the prose that this is measured on.
        a_token = min(ledger.request_size / used, 2.5) if used else 2
        returned = [action for action in ledger.turns[-1].actions if action.returned]
        waiting = sum(len(action.result) + tokens_of(action.parts) * a_token for action in returned)
        left = (context - (used or ledger.request_size / a_token)) * a_token - waiting
        return int(min(max(left / 3, _LEAST_ROOM), ROOM))


def _tokens_after(turns: list[Turn]) -> int | None:
    usages = (turn.ended.usage for turn in reversed(turns) if turn.ended and turn.ended.usage.prompt_tokens)
    return next(((usage.prompt_tokens or 0) + (usage.completion_tokens or 0) for usage in usages), None)


def _rewound(ledger: Ledger, message: int) -> Ledger:
    """A child of the run, up to before this message. What followed stays in the history, in the parent."""
    first, cut = ledger.events[0], ledger.events.index(ledger.spoken[message - 1])
    assert isinstance(first, RunStarted)
    # With the same seed, a retry would only repeat itself.
    again = replace(first, id=new_id(), parent=first.id, at=time.time(), seed=first.seed + 1)
    return Ledger([again, *ledger.events[1:cut]], ledger.blobs)
