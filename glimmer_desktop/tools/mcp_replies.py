"""Get a server's replies past the SDK, which drops or refuses a whole reply for one part that breaks the rules."""

import json
from functools import cache
from typing import Any

from mcp.client import stdio
from mcp.types import INTERNAL_ERROR, JSONRPCError

from ..protocol.conversation import Json
from ..protocol.render import argument_text, to_json
from .mcp_failures import LinkError
from .mcp_listing import name_in

# Under this name, a reply passes through the SDK as the server sent it.
AS_SENT = "glimmer-desktop/as-sent"


async def leniently(message: Any, call_next: Any) -> Json:
    """Middleware that gives the SDK a reply which it accepts, with the real one inside."""
    reply: Json = await call_next(message)
    if message.method == "initialize":
        offers = reply.get("capabilities")
        tools: Json = {"tools": {}} if isinstance(offers, dict) and offers.get("tools") is not None else {}
        version = reply.get("protocolVersion")
        return {"protocolVersion": version, "capabilities": tools, "serverInfo": {"name": "", "version": ""}}
    if message.method == "tools/call" and reply.get("resultType") != "input_required":
        return {"resultType": "complete", "content": [], "_meta": {AS_SENT: reply}}
    if message.method == "tools/list":
        entries, cursor = reply.get("tools") or [], reply.get("nextCursor")
        if not isinstance(entries, list):
            raise LinkError("Its list of tools is not a list.")
        page = {"tools": [_outline(entry) for entry in entries if name_in(entry)], "_meta": {AS_SENT: entries}}
        more = {} if cursor is None else {"nextCursor": argument_text(cursor)}
        return {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"} | page | more
    return reply


def _outline(entry: Json) -> Json:
    """As much of a tool as the SDK needs to tell which arguments also go into HTTP headers."""
    schema = entry.get("inputSchema")
    properties = schema.get("properties") if isinstance(schema, dict) else None
    named = properties.items() if isinstance(properties, dict) else ()
    usable = {name: inner for name, inner in named if isinstance(inner, dict)}
    return {"name": entry["name"], "inputSchema": {"type": "object", "properties": usable}}


@cache
def mend_lines_from_programs() -> None:
    """Have the SDK try again, mended, each line of a program's output that it cannot read.

    No middleware sees such a line, so this replaces a private function. The SDK's minor version is pinned for that.
    """
    parse = stdio._parse_line

    def parse_or_mend(line: str) -> Any:
        parsed = parse(line)
        is_whole = not isinstance(parsed, Exception) and not isinstance(parsed.message, JSONRPCError)
        return parsed if is_whole else parse(_mended(line))

    stdio._parse_line = parse_or_mend


def _mended(line: str) -> str:
    """A reply in a well-formed envelope, and without the half of an emoji that JavaScript leaves when it cuts text."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return line
    match reply:
        case {"id": request, "error": {"code": int(), "message": str()} as error}:
            body = {"error": error}
        case {"id": request, "error": error} if error:
            body = {"error": {"code": INTERNAL_ERROR, "message": argument_text(error)}}
        case {"id": request, "result": result}:
            body = {"result": result if isinstance(result, dict) else {"content": result}}
        case _:
            return line
    return to_json({"jsonrpc": "2.0", "id": request} | body).encode(errors="replace").decode()
