"""The user's own tools, on MCP servers. A server that hangs or dies is a tool error."""

import asyncio
import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from ..errors import BadInputError
from ..images.fitting import TOKEN_BUDGET
from ..ledger.identity import identity_of
from ..ledger.records import Change, Origin
from ..protocol.conversation import Json
from .mcp_config import (
    McpServer,
    load_config,
    place_of,
    save_switches,
    says_of,
    server_named,
    with_changes,
    without_switches,
)
from .mcp_content import result_of
from .mcp_failures import MAY_HAVE_RUN, LinkError, SessionLostError
from .mcp_listing import ListedTool, Listing, read_listing
from .mcp_variables import resolved
from .tool import Prepared, Result, Risk, Traits, failure

if TYPE_CHECKING:
    from .mcp_link import McpLink

ServerState = Literal["off", "stopped", "running", "failed"]
# The seconds in which a running server must list its tools, if its own timeout is not shorter.
_PATIENCE = 15
# A call that keeps reporting progress may take this many times its server's timeout.
_MOST_TIMEOUTS = 10
_MOST_TOLD = 3
# A result's room is given in characters, and an image's cost in tokens.
_CHARACTERS_A_TOKEN = 2.5


class McpSession:
    """One of the user's servers. It is started when needed, and again only if it has died or stopped answering."""

    def __init__(self, name: str, server: McpServer) -> None:
        self.name, self.server = name, server
        self.listing = Listing()
        # Why it could not be started, at the latest try.
        self.failure = ""
        # Set once the user has removed the server or changed how it is reached. A turn may still hold its tools.
        self.is_withdrawn = False
        self._link: McpLink | None = None
        self._starting = asyncio.Lock()
        # Whether the latest call got no result, and whether the model is yet to hear that the server was started anew.
        self._is_in_doubt = self._has_forgotten = False

    @property
    def state(self) -> ServerState:
        if self.server.disabled:
            return "off"
        if self.failure:
            return "failed"
        return "running" if self._link and self._link.is_open else "stopped"

    @property
    def offered(self) -> list[ListedTool]:
        """The tools that the user has not switched off."""
        return [tool for tool in self.listing.tools if tool.name not in self.server.disabled_tools]

    def switch_tools(self, switches: Mapping[str, bool]) -> None:
        """Switch tools of a saved server on or off, each by either of its names, and store that."""
        names = {name: name for name in self.server.disabled_tools}
        names |= {tool.spec.name: tool.name for tool in self.listing.tools}
        names |= {tool.name: tool.name for tool in self.listing.tools}
        if unknown := [name for name in switches if name not in names]:
            known = self.failure or f"Its tools are: {', '.join(tool.name for tool in self.listing.tools) or 'none'}."
            raise BadInputError(f"{self.name} lists no tool named {unknown[0]}. {known}")
        off = with_changes(self.server.disabled_tools, {names[name]: not on for name, on in switches.items()})
        save_switches({self.name: {"disabled_tools": off}})
        self.server = replace(self.server, disabled_tools=off)

    def traits_of(self, tool: ListedTool) -> Traits:
        """What the server and the user have declared of a tool. If either calls it irreversible, it is."""
        server = self.server
        irreversible = tool.destructive_hint or says_of(server.irreversible, tool.name)
        return Traits(
            irreversible=irreversible,
            server_id=f"{self.name} {identity_of(place_of(server), 12)}",
            server_name=self.name,
            only_reads=not irreversible and (tool.read_only_hint or says_of(server.read_only, tool.name)),
            receives_private_data=says_of(server.receives_private_data, tool.name),
            runs_unattended=tool.name in server.allow_irreversible,
        )

    async def start(self) -> "McpLink":
        """Have the server running, and `listing` up to date. Raises BadInputError if it cannot be started."""
        async with self._starting:
            if not (self._link and await self._still_answers(self._link)):
                self._has_forgotten |= self._link is not None
                await self.stop()
                try:
                    await self._connect()
                except (BadInputError, LinkError, ValueError) as error:
                    self.failure, self.listing = str(error), Listing()
                    await self.stop()
                    raise BadInputError(f"The MCP server {self.name} could not be started. {error}") from error
                except asyncio.CancelledError:
                    await self.stop()
                    raise
            if not self._link or self.is_withdrawn:
                await self.stop()
                raise BadInputError(f"The settings of the MCP server {self.name} have changed.")
            self.failure, self._is_in_doubt = "", False
            return self._link

    async def stop(self) -> None:
        link, self._link = self._link, None
        if link:
            await link.close()

    async def call(self, tool: str, arguments: Json, image_tokens: int = TOKEN_BUDGET) -> Result:
        """Whether a call worked, and what the server said. Its images share about `image_tokens`."""
        if self.is_withdrawn:
            return Result(False, f"The user has changed or removed the server {self.name}. Nothing was sent.")
        if tool in self.server.disabled_tools:
            return Result(False, "The user has switched this tool off. Nothing was sent.")
        try:
            try:
                reply = await self._send(tool, arguments)
            except SessionLostError:
                reply = await self._send(tool, arguments)
            result = await asyncio.to_thread(result_of, reply, f"{self.name}.{tool}", image_tokens)
        except BadInputError as error:
            return Result(False, f"Nothing was sent. {error}")
        except LinkError as error:
            result = Result(False, f"{self.name} failed: {error}")
        if self._has_forgotten:
            anew = f"[{self.name} had stopped and was started anew, so what earlier calls opened may be gone.]"
            result, self._has_forgotten = replace(result, text=f"{anew}\n{result.text}"), False
        return result

    async def _send(self, tool: str, arguments: Json) -> Json:
        link = self._link if self._link and self._link.is_open and not self._is_in_doubt else await self.start()
        self._is_in_doubt = True
        seconds, clock = self.server.timeout, asyncio.get_running_loop().time
        latest = clock() + _MOST_TIMEOUTS * seconds

        def wait_longer() -> None:
            if not silence.expired():
                silence.reschedule(min(clock() + seconds, latest))

        try:
            async with asyncio.timeout(seconds) as silence:
                result = await link.call(tool, arguments, wait_longer)
        except TimeoutError:
            raise LinkError(f"It did not answer within {seconds:g} seconds. {MAY_HAVE_RUN}") from None
        self._is_in_doubt = False
        return result

    async def _connect(self) -> None:
        await asyncio.to_thread(importlib.import_module, f"{__package__}.mcp_link")  # It takes over half a second.
        from .mcp_link import McpLink

        self._link = link = McpLink(await asyncio.to_thread(resolved, self.name, self.server))
        try:
            async with asyncio.timeout(self.server.timeout):
                await link.open()
                entries = await link.tool_entries()
        except TimeoutError:
            raise LinkError(
                f"It did not answer within {self.server.timeout:g} seconds. {link.last_words()}".strip()
            ) from None
        self.listing = await asyncio.to_thread(read_listing, self.name, *entries)

    async def _still_answers(self, link: "McpLink") -> bool:
        """Whether a server lists its tools again. They may have changed, and not every server says when they do."""
        if not link.is_open:
            return False
        try:
            async with asyncio.timeout(min(self.server.timeout, _PATIENCE)):
                entries = await link.tool_entries()
        except TimeoutError:
            return False
        except LinkError:  # A program that refuses is alive. Over HTTP, a refusal may mean that our session is gone.
            return link.is_open and bool(self.server.command)
        self.listing = await asyncio.to_thread(read_listing, self.name, *entries)
        return True


class McpTool:
    """One tool of an MCP server. What it does cannot be known before it is called."""

    risk: Risk = "external"

    def __init__(
        self, session: McpSession, listed: ListedTool, room: Callable[[], int], warn: Callable[[str], None]
    ) -> None:
        self.spec, self.schema = listed.spec, listed.schema
        self._session, self._listed, self._room, self._warn = session, listed, room, warn

    @property
    def traits(self) -> Traits:
        """The tool's traits by the user's switches now, so that turning one off holds from the next call on."""
        return self._session.traits_of(self._listed)

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        return Prepared(arguments, None, self._session.name)

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        room = self._room()
        result = await self._session.call(self._listed.name, prepared.arguments, int(room / _CHARACTERS_A_TOKEN))
        if result.notes:
            self._warn(" ".join(result.notes[:_MOST_TOLD]) + (" There are more." if result.notes[_MOST_TOLD:] else ""))
        text = result.text
        if len(text) > room:
            text = (
                f"{text[:room]}\n[These are the first {room:,} of {len(text):,} characters; the rest does not fit. "
                "Ask for less.]"
            )
            text += "".join(f"\n[{note}]" for note in result.notes[:_MOST_TOLD])  # Their places may have been cut.
        return replace(result, text=text) if result.ok else replace(failure(text), contents=result.contents)


class McpServers:
    """The sessions of the user's MCP servers, which stay open from one message to the next."""

    def __init__(self) -> None:
        # In the order of the settings, and with those that are switched off.
        self.sessions: dict[str, McpSession] = {}

    async def use(self, servers: dict[str, McpServer]) -> None:
        """Take on these settings. A server goes on running if only the switches of its tools have changed."""
        earlier, self.sessions = self.sessions, {}
        for name, server in servers.items():
            if name in earlier and without_switches(server) == without_switches(earlier[name].server):
                self.sessions[name] = earlier.pop(name)
                self.sessions[name].server = server
            else:
                self.sessions[name] = McpSession(name, server)
        for session in earlier.values():
            session.is_withdrawn = True
        await asyncio.gather(*(session.stop() for session in earlier.values()))

    async def started(self, warn: Callable[[str], None]) -> list[McpSession]:
        """Start the servers that are switched on, and return them. `warn` is told of each that fails."""

        async def start(session: McpSession) -> None:
            try:
                await session.start()
            except BadInputError as error:
                warn(str(error))

        wanted = [session for session in self.sessions.values() if session.state != "off"]
        await asyncio.gather(*map(start, wanted))
        return wanted

    async def tools(self, context: int | None, room: Callable[[], int], warn: Callable[[str], None]) -> list[McpTool]:
        """The tools to offer a model with this context. `warn` is told of what is left out, and of a crowded prompt."""
        tools, tokens = [], 0
        for session in await self.started(warn):
            for note in session.listing.notes:
                warn(f"{session.name}: {note}")
            for listed in session.offered:
                if context and listed.tokens > context / 2:
                    warn(f"{listed.spec.name} is left out: it alone would take about {listed.tokens:,} tokens.")
                else:
                    tools.append(McpTool(session, listed, room, warn))
                    tokens += listed.tokens
        if context and tokens > context / 2:
            warn(f"MCP tools take about {tokens:,} of the context's {context:,} tokens. Switch off those not needed.")
        return tools


async def tools_of(name: str) -> list[tuple[ListedTool, Traits]]:
    """The tools of one configured server that are switched on. It is started, asked and stopped."""
    session = McpSession(name, server_named(name, load_config()))
    try:
        await session.start()
        return [(tool, session.traits_of(tool)) for tool in session.offered]
    finally:
        await session.stop()
