"""An MCP server's state, its tools and their cost, as the window and the command tell them."""

from collections.abc import Collection

from msgspec import Struct

from ..tools.mcp import McpSession, ServerState
from ..tools.mcp_listing import ListedTool
from ..wording import plural


class ToolReport(Struct, frozen=True):
    """One tool of a server. `name` is the server's own, and the model calls it by `called`."""

    name: str
    called: str
    on: bool
    tokens: int
    only_reads: bool
    irreversible: bool
    receives_private_data: bool


class ServerReport(Struct, frozen=True):
    """One server as it stands. `tokens` is an estimate for the tools that are switched on."""

    name: str
    state: ServerState
    failure: str
    notes: tuple[str, ...]
    tokens: int
    tools: tuple[ToolReport, ...]


def report_on(session: McpSession) -> ServerReport:
    tools = tuple(_tool_report(session, tool) for tool in session.listing.tools)
    tokens = sum(tool.tokens for tool in tools if tool.on)
    return ServerReport(session.name, session.state, session.failure, session.listing.notes, tokens, tools)


def cost_text(on: Collection[ListedTool | ToolReport], total: int, context: int | None = None) -> str:
    """How many of `total` tools are on, and what they take of the context."""
    if not total:
        return "No tools"
    tokens = sum(tool.tokens for tool in on)
    share = f", {tokens / context:.0%} of the context" if context else ""
    return f"{len(on):,} of {plural(total, 'tool')} on: about {plural(tokens, 'token')}{share}"


def _tool_report(session: McpSession, tool: ListedTool) -> ToolReport:
    traits = session.traits_of(tool)
    return ToolReport(
        name=tool.name,
        called=tool.spec.name,
        on=tool.name not in session.server.disabled_tools,
        tokens=tool.tokens,
        only_reads=traits.only_reads,
        irreversible=traits.irreversible,
        receives_private_data=traits.receives_private_data,
    )
