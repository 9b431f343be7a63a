"""An MCP server on the official SDK. Given a port and a transport, it serves HTTP; otherwise stdio."""

import os
import sys

from mcp.server import MCPServer

server = MCPServer("rig")


@server.tool()
def echo(text: str, times: int = 1) -> str:
    """Say it back."""
    return text * times


@server.tool()
def variable(name: str) -> str:
    return os.environ.get(name, "unset")


if sys.argv[1:]:
    server.run(sys.argv[2], host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
