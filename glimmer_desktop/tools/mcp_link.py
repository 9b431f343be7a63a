"""One connection to an MCP server, through the official SDK."""

import asyncio
import logging
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any, Literal, TextIO
from urllib.parse import urlsplit

import httpx2
from mcp import Client, MCPError
from mcp.client.sse import sse_client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from mcp.types import PARSE_ERROR

from ..protocol.conversation import Json
from ..protocol.render import argument_text
from ..runtimes.builtin.children import user_environment
from .mcp_config import McpServer
from .mcp_failures import MAY_HAVE_RUN, LinkError, SessionLostError
from .mcp_listing import name_in
from .mcp_replies import AS_SENT, leniently, mend_lines_from_programs

Transport = Literal["stdio", "http", "sse"]
_MOST_PAGES = 500
_LAST_WORDS = 400


class McpLink:
    """A connection, from its handshake to its end. It has a task of its own, as the SDK enters and leaves it in one."""

    _client: Client

    def __init__(self, server: McpServer) -> None:
        """The variables in `server` must have been filled in."""
        self._server = server
        self._task: asyncio.Task[None] | None = None
        self._is_closing = False
        self._has_exited: Callable[[], bool] = lambda: False
        # The standard error of a program, and the status of the latest POST or first GET if that was refused.
        self._errors: TextIO | None = None
        self._status: int | None = None
        logging.getLogger("mcp").setLevel(logging.CRITICAL)  # Its log lines can quote arguments.

    @property
    def is_open(self) -> bool:
        return bool(self._task and not self._task.done() and not self._has_exited())

    async def open(self) -> None:
        ready: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._task = asyncio.ensure_future(self._hold(ready))
        await asyncio.wait([ready, self._task], return_when=asyncio.FIRST_COMPLETED)
        if not ready.done():
            raise LinkError("It was stopped while it started.")
        ready.result()

    async def close(self) -> None:
        if self._task:
            # A second cancel would cut short the wait for the program to end. `Task.cancelling` cannot tell of a first,
            # since anyio cancels the task itself each time it connects.
            if not self._is_closing:
                self._is_closing = True
                self._task.cancel()
            await asyncio.wait([self._task])

    def last_words(self) -> str:
        """A sentence with the end of what the program wrote to its standard error, or empty text."""
        if not self._errors or self._errors.closed:
            return ""
        with open(self._errors.fileno(), "rb", closefd=False) as log:
            log.seek(max(log.seek(0, os.SEEK_END) - 8000, 0))
            lines = [line for line in log.read().decode(errors="replace").splitlines() if line.strip()]
        # The frames of a traceback are indented, and Node prints them after the cause.
        said = " ".join([line for line in lines if not line[0].isspace() and len(line) > 2][-4:] or lines[-1:])
        return f"It said: {said[-_LAST_WORDS:]}" if said else ""

    async def tool_entries(self) -> tuple[list[Any], list[str]]:
        """The entries of the server's list of tools, and a sentence on anything that is missing from them."""
        entries: list[Any] = []
        notes: list[str] = []
        cursors: list[str | None] = [None]
        while len(cursors) <= _MOST_PAGES:
            try:
                page = await self._client.list_tools(cursor=cursors[-1])
            except Exception as error:
                if not entries and self._client.server_capabilities.tools is None and _is_refusal(error):
                    return [], []  # It serves only resources or prompts.
                if not entries:
                    raise self._explained(error) from error
                return entries, [*notes, f"The rest of its tools could not be listed: {self._explained(error)}"]
            sent, accepted = (page.meta or {})[AS_SENT], {tool.name for tool in page.tools}
            fresh = [entry for entry in sent if entry not in entries]
            for entry in fresh:
                if (name := name_in(entry)) and name not in accepted:
                    notes.append(f"{name} is left out, since its x-mcp-header is not valid.")
                else:
                    entries.append(entry)
            if not page.next_cursor or page.next_cursor in cursors or (sent and not fresh):
                return entries, notes
            cursors.append(page.next_cursor)
        return entries, [*notes, f"Only the first {_MOST_PAGES} pages of its tools were read."]

    async def call(self, tool: str, arguments: Json, on_progress: Callable[[], None]) -> Json:
        """The result of a call, as the server sent it."""

        async def progressed(progress: float, total: float | None, message: str | None) -> None:
            on_progress()

        try:
            result = await self._client.call_tool(tool, arguments, progress_callback=progressed)
        except Exception as error:  # Whatever a stranger's server does, the run goes on.
            explained = self._explained(error)
            # The SDK reports a reply that it cannot read, or a gateway's error, as if the server had refused.
            is_unclear = (self._status or 0) >= 500 or getattr(error, "code", None) == PARSE_ERROR
            if _is_refusal(error) and not is_unclear:
                raise explained from error
            raise LinkError(f"{MAY_HAVE_RUN} {explained}") from error
        sent: Json = (result.meta or {})[AS_SENT]
        return sent

    async def _hold(self, ready: "asyncio.Future[None]") -> None:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as self._errors:
            causes = []
            for transport in _transports_of(self._server):
                # Some servers exit at the newer handshake, or never answer it. One that wants it refuses the older.
                for mode in ("legacy", "auto"):
                    try:
                        await self._serve(transport, mode, ready)
                    except Exception as error:
                        if ready.done():
                            return
                        causes.append(self._explained(error))
                        if not _is_refusal(_innermost(error)):
                            break
            ready.set_exception(causes[0])

    async def _serve(self, transport: Transport, mode: str, ready: "asyncio.Future[None]") -> None:
        self._status = None
        async with AsyncExitStack() as stack:
            if transport == "stdio":
                streams = self._program()
            elif transport == "sse":
                streams = sse_client(
                    self._server.url, httpx_client_factory=lambda *_, **__: self._http(), max_sse_event_size=None
                )
            else:
                http = await stack.enter_async_context(await asyncio.to_thread(self._http))
                streams = streamable_http_client(
                    self._server.url, http_client=http, max_sse_event_size=None, keep_open_on_network_error=True
                )
            client = Client(streams, mode=mode, middleware=[leniently], validate_tool_results=False)
            self._client = await stack.enter_async_context(client)
            ready.set_result(None)
            await asyncio.Future()

    @asynccontextmanager
    async def _program(self) -> AsyncIterator[Any]:
        server = self._server
        inherited = {name: value for name, value in user_environment().items() if name in ("PATH", "LD_LIBRARY_PATH")}
        if sys.platform == "darwin":  # An app that the Finder starts is not given the shell's PATH.
            usual = ("/opt/homebrew/bin", "/usr/local/bin", str(Path.home() / ".local" / "bin"))
            inherited["PATH"] = ":".join((inherited.get("PATH", "/usr/bin:/bin"), *usual))
        parameters = StdioServerParameters(
            command=server.command, args=list(server.args), env=inherited | server.env, cwd=server.cwd
        )
        assert self._errors
        mend_lines_from_programs()
        async with stdio_client(parameters, self._errors) as streams:
            output: Any = streams[0]
            self._has_exited = lambda: not output.statistics().open_send_streams
            yield streams

    def _http(self) -> httpx2.AsyncClient:
        async def note_status(response: httpx2.Response) -> None:
            if response.request.method == "POST" or not hasattr(self, "_client"):
                self._status = response.status_code if response.is_error else None

        return httpx2.AsyncClient(
            headers=self._server.headers, timeout=None, trust_env=False, event_hooks={"response": [note_status]}
        )

    def _explained(self, error: BaseException) -> LinkError:
        """An error in plain words. It quotes no address or header, since those can hold keys."""
        error = _innermost(error)
        if isinstance(error, SessionNotFoundError):
            return SessionLostError("It no longer knows this connection.")
        if self._status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return LinkError(
                f'It refused us (HTTP {self._status}). Give a valid key in "headers"; there is no sign-in by browser.'
            )
        if isinstance(error, httpx2.HTTPStatusError):
            return LinkError(f"It answered with HTTP {error.response.status_code}.")
        if isinstance(error, httpx2.TransportError):
            detail = "a header is not valid" if isinstance(error, httpx2.LocalProtocolError) else str(error)
            return LinkError(f"The connection failed: {detail.rstrip('.') or type(error).__name__}.")
        if isinstance(error, FileNotFoundError):
            return LinkError(f"The program {self._server.command} was not found. Install it, or give its full path.")
        if isinstance(error, ConnectionClosedError):
            return LinkError(f"It closed the connection. {self.last_words()}".strip())
        text = (str(error) or type(error).__name__).rstrip(".")
        if isinstance(error, MCPError) and error.data is not None:
            text += f": {argument_text(error.data)}"
        return LinkError(f"{text} (HTTP {self._status})." if self._status else f"{text}.")


def _transports_of(server: McpServer) -> tuple[Transport, ...]:
    """The ways to try. With no type, the specification has a client try both kinds of HTTP."""
    if server.command:
        return ("stdio",)
    if server.type.lower() == "sse" or urlsplit(server.url).path.rstrip("/").endswith("/sse"):
        return ("sse", "http")
    return ("http", "sse")


def _is_refusal(error: BaseException) -> bool:
    """Whether the server has answered, with an error."""
    return isinstance(error, MCPError) and not isinstance(error, ConnectionClosedError)


def _innermost(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error.__cause__ if isinstance(error.__cause__, httpx2.TransportError) else error
