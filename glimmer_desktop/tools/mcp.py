"""The user's own tools, through the official MCP SDK. A server that hangs or dies is a tool error."""

import asyncio
import importlib
import logging
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import BadInputError
from ..ledger.identity import identity_of
from ..ledger.records import Change, Origin
from ..protocol.conversation import Json, ToolSpec
from ..protocol.render import to_json
from ..runtimes.builtin.children import user_environment
from .mcp_config import McpServer, load_config, place_of, resolved, says_of, without_switches
from .schemas import schema_fault
from .tool import Prepared, Result, Risk, Traits, failure

if TYPE_CHECKING:
    from mcp import Client

_RESERVED = ("self", "user", "commentary", "records", "outbox")


class ListedTool(NamedTuple):
    """A tool as its server lists it. `name` is the server's own, and `spec` has the one that the model calls."""

    name: str
    spec: ToolSpec
    read_only_hint: bool
    destructive_hint: bool


class McpSession:
    """The connection to one server. It has a task of its own, since the SDK must enter and leave it in one."""

    def __init__(self, name: str, server: McpServer) -> None:
        self.name, self.server = name, server
        namespace = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:40] or "mcp"
        self.namespace = f"{namespace}_mcp" if namespace in _RESERVED else namespace
        self.listed: list[ListedTool] = []
        # Set once the user has removed the server or changed how it is reached. A turn may still hold its tools.
        self.is_withdrawn = False
        self._client: Client | None = None
        self._task: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()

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

    async def start(self) -> "Client":
        async with self._starting:
            if self._client and self._task and not self._task.done():
                return self._client
            await asyncio.to_thread(importlib.import_module, "mcp.client")  # It takes more than half a second.
            ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
            self._task = asyncio.ensure_future(self._hold(ready))
            try:
                self._client = await asyncio.wait_for(ready, self.server.timeout)
            except TimeoutError:
                await self.stop()
                raise BadInputError(
                    f"The MCP server {self.name} did not answer within {self.server.timeout:g} seconds."
                ) from None
            return self._client

    async def stop(self) -> None:
        task, self._task, self._client = self._task, None, None
        if task:
            task.cancel()
            await asyncio.wait([task])

    async def call(self, tool: str, arguments: Json) -> tuple[bool, str]:
        if self.is_withdrawn:
            return False, f"The user has changed or removed the server {self.name}. Nothing was sent."
        try:
            client = await self.start()
            async with asyncio.timeout(self.server.timeout):
                result = await client.call_tool(tool, arguments)
        except TimeoutError:
            await self.stop()
            return (
                False,
                f"{self.name} did not answer within {self.server.timeout:g} seconds. The call may have taken effect.",
            )
        except Exception as error:  # Whatever a stranger's server does, the run goes on. The next call starts it anew.
            if not _is_refusal(error):
                await self.stop()
            return False, f"{self.name} failed: {_cause(error)}"
        texts = [getattr(part, "text", None) or f"[{part.type} content, not shown]" for part in result.content]
        return not result.is_error, "\n".join(texts) or to_json(result.structured_content)

    async def _hold(self, ready: "asyncio.Future[Client]") -> None:
        from mcp import Client

        logging.getLogger("mcp").setLevel(logging.CRITICAL)  # Its log lines can quote arguments.
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
            try:
                async with AsyncExitStack() as stack:
                    client = await stack.enter_async_context(Client(await self._transport(stack, errors)))
                    self.listed = await self._list(client)
                    ready.set_result(client)
                    await asyncio.Future()
            except Exception as error:
                if not ready.done():
                    errors.seek(0)
                    said = " ".join(errors.read().strip().splitlines()[-1:])[:300]
                    ready.set_exception(
                        BadInputError(
                            f"The MCP server {self.name} could not be started: {_cause(error)} {said}".strip()
                        )
                    )

    async def _transport(self, stack: AsyncExitStack, errors: Any) -> Any:
        server = self.server
        if server.command:
            from mcp.client.stdio import StdioServerParameters, stdio_client

            inherited = {
                name: value for name, value in user_environment().items() if name in ("PATH", "LD_LIBRARY_PATH")
            }
            if sys.platform == "darwin":  # An app that the Finder starts is not given the shell's PATH.
                usual = ("/opt/homebrew/bin", "/usr/local/bin", str(Path.home() / ".local" / "bin"))
                inherited["PATH"] = ":".join((inherited.get("PATH", "/usr/bin:/bin"), *usual))
            env = inherited | await asyncio.to_thread(resolved, self.name, server.env)
            return stdio_client(
                StdioServerParameters(command=server.command, args=list(server.args), env=env, cwd=server.cwd), errors
            )
        import httpx2
        from mcp.client.sse import sse_client
        from mcp.client.streamable_http import streamable_http_client

        headers = await asyncio.to_thread(resolved, self.name, server.headers)

        def direct(headers: Any = None, timeout: Any = None, auth: Any = None) -> httpx2.AsyncClient:
            return httpx2.AsyncClient(headers=headers, timeout=None, trust_env=False, follow_redirects=False)

        if server.type == "sse":
            return sse_client(server.url, headers, httpx_client_factory=direct)
        return streamable_http_client(
            server.url, http_client=await stack.enter_async_context(direct(headers)), max_sse_event_size=None
        )

    async def _list(self, client: "Client") -> list[ListedTool]:
        listed, cursor = [], None
        while True:
            page = await client.list_tools(cursor=cursor)
            for tool in page.tools:
                name = f"{self.namespace}.{re.sub(r'[^A-Za-z0-9_.-]', '_', tool.name)[:80]}"
                spec, hints = ToolSpec(name, tool.description or "", tool.input_schema), tool.annotations
                reads, destroys = bool(hints and hints.read_only_hint), bool(hints and hints.destructive_hint)
                listed.append(ListedTool(tool.name, spec, reads, destroys))
            if not (cursor := page.next_cursor):
                return listed


class McpTool:
    """One tool of an MCP server. What it does cannot be known before it is called."""

    risk: Risk = "external"

    def __init__(self, session: McpSession, listed: ListedTool, room: Callable[[], int]) -> None:
        self.spec = spec = listed.spec
        # A schema that is none cannot judge a call; the server will.
        self.schema: Json = {} if schema_fault(spec.parameters or {}) else spec.parameters or {}
        self._session, self._listed, self._room = session, listed, room

    @property
    def traits(self) -> Traits:
        """As the user's switches stand now, so that one which is turned off holds from the next call on."""
        return self._session.traits_of(self._listed)

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        return Prepared(arguments, None, self._session.name)

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        ok, text = await self._session.call(self._listed.name, prepared.arguments)
        if len(text) > (room := self._room()):
            text = (
                f"{text[:room]}\n[These are the first {room:,} of {len(text):,} characters; the rest does not fit. "
                "Ask for less.]"
            )
        return Result(True, text) if ok else failure(text)


def _is_refusal(error: Exception) -> bool:
    """Whether a server that is well has refused one call. Starting it anew would only lose what it holds."""
    from mcp import MCPError
    from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND

    return isinstance(error, MCPError) and error.code in (INVALID_PARAMS, METHOD_NOT_FOUND)


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return (str(error) or type(error).__name__).rstrip(".") + "."


class McpServers:
    """The sessions of the user's MCP servers, which stay open from one message to the next."""

    def __init__(self) -> None:
        self._sessions: dict[str, McpSession] = {}

    async def use(self, servers: dict[str, McpServer]) -> None:
        """Take on these settings. A server goes on running if only the switches of its tools have changed."""
        for name, session in list(self._sessions.items()):
            if (server := servers.get(name)) and without_switches(server) == without_switches(session.server):
                session.server = server
            else:
                session.is_withdrawn = True
                await self._sessions.pop(name).stop()
        for name, server in servers.items():
            if not server.disabled:
                self._sessions.setdefault(name, McpSession(name, server))

    async def started(self, warn: Callable[[str], None]) -> list[McpSession]:
        async def start(session: McpSession) -> None:
            try:
                await session.start()
            except BadInputError as error:
                warn(str(error))

        await asyncio.gather(*map(start, self._sessions.values()))
        return list(self._sessions.values())


async def tools_of(name: str, path: Path | None = None) -> list[ListedTool]:
    """The tools of one configured server, which is started, asked and stopped. `path` is a file of settings."""
    servers = load_config(path)
    if name not in servers:
        raise BadInputError(f"There is no MCP server named {name}. The servers are: {', '.join(servers) or 'none'}.")
    session = McpSession(name, servers[name])
    try:
        await session.start()
        return session.listed
    finally:
        await session.stop()
