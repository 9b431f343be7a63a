"""An MCP server that misbehaves on request. Given a port, it serves HTTP; otherwise stdio."""

import os
import sys

import anyio
from mcp import MCPError
from mcp.server import MCPServer
from mcp.types import INVALID_PARAMS

server = MCPServer("rig")


@server.tool()
def echo(text: str, times: int = 1) -> str:
    """Say it back."""
    return text * times


@server.tool()
def variable(name: str) -> str:
    return os.environ.get(name, "unset")


@server.tool()
def process() -> str:
    return str(os.getpid())


@server.tool()
def refuse() -> str:
    raise MCPError(INVALID_PARAMS, "Not like that")


@server.tool()
async def hang() -> str:
    await anyio.sleep(600)


@server.tool()
def die() -> str:
    os._exit(1)


if sys.argv[1:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
