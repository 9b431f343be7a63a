"""`mcp`: list the MCP servers and their tools, and switch tools on or off."""

from argparse import Namespace

from ..errors import BadInputError
from ..tools.mcp import McpServers
from ..tools.mcp_config import load_config, server_named
from ..views.mcp import ServerReport, ToolReport, cost_text, report_on
from .terminal import NOT_PASSED, OK, say, say_json, say_table, warn


async def mcp(options: Namespace) -> int:
    switches = dict.fromkeys(options.on, True) | dict.fromkeys(options.off, False)
    if switches and not options.server:
        raise BadInputError("Name the server whose tools are to be switched, as in: mcp git --off git_commit")
    if switches and options.mcp:
        raise BadInputError(f'Only saved servers can be switched. In {options.mcp}, list tools under "disabled_tools".')
    settings = load_config(options.mcp, warn)
    if options.server:
        settings = {options.server: server_named(options.server, settings)}
    servers = McpServers()
    try:
        await servers.use(settings)
        await servers.started(lambda failure: None)  # Each report has it.
        if switches:
            servers.sessions[options.server].switch_tools(switches)
        reports = [report_on(session) for session in servers.sessions.values()]
    finally:
        await servers.use({})
    if options.json:
        say_json(reports)
    elif reports:
        for report in reports:
            _show(report)
    else:
        say("No MCP server is set up. Add one in the window, under Console → MCP → Servers.")
    return NOT_PASSED if any(report.state == "failed" for report in reports) else OK


def _show(report: ServerReport) -> None:
    if report.state != "running":
        say(f"{report.name}: {report.state}. {report.failure}".strip(), "failed" if report.failure else "note")
        return
    say(f"{report.name}: running. {cost_text([tool for tool in report.tools if tool.on], len(report.tools))}.", "met")
    for note in report.notes:
        say(f"  {note}", "error")
    if report.tools:
        say_table([_row(tool) for tool in report.tools])


def _row(tool: ToolReport) -> list[str]:
    remarks = {
        f"the server's {tool.name}": not tool.called.endswith(f".{tool.name}"),
        "only reads": tool.only_reads,
        "irreversible": tool.irreversible,
        "may receive private data": tool.receives_private_data,
    }
    holding = ", ".join(remark for remark, holds in remarks.items() if holds)
    return ["", "on" if tool.on else "off", tool.called, f"{tool.tokens:>5,}", holding]
