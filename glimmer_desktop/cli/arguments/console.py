"""The commands of the console: its MCP servers, and one turn of a conversation."""

from functools import partial
from pathlib import Path

from ...protocol.conversation import STRENGTHS
from .command import Commands, add_command
from .options import add_import_options, add_json_option, add_output_options, add_runtime_options, add_seed_option
from .values import at_least


def add_to(commands: Commands) -> None:
    command = partial(add_command, commands)

    sub = command("mcp", "mcp:mcp", "list the MCP servers and their tools, or switch tools on or off")
    sub.add_argument("server", nargs="?", metavar="SERVER", help="only this one")
    for switch in ("on", "off"):
        sub.add_argument(f"--{switch}", action="append", default=[], metavar="TOOL", help=f"switch a tool {switch}")
    sub.add_argument("--mcp", type=Path, metavar="FILE", help="mcpServers JSON (default: the saved servers)")
    add_json_option(sub)

    sub = command("ask", "ask:ask", "one turn of the console; the answer alone goes to standard output")
    sub.add_argument("text", metavar="TEXT")
    sub.add_argument(
        "--attach",
        action="extend",
        nargs="+",
        default=[],
        type=Path,
        metavar="FILE",
        help="an image or a document to send with it",
    )
    sub.add_argument(
        "--records", action="append", default=[], type=Path, metavar="FILE", help="a file or folder to work on"
    )
    sub.add_argument("--workspace", metavar="NAME", help="(default: one that is kept for exactly these files)")
    add_import_options(sub)
    sub.add_argument(
        "--allow-writes", action="store_true", help="let it change records, send drafts and call MCP tools"
    )
    sub.add_argument("--mcp", type=Path, metavar="FILE", help="mcpServers JSON (default: the saved servers)")
    sub.add_argument("--system", metavar="TEXT", help="in place of the usual system prompt")
    sub.add_argument("--max-steps", type=at_least(1), metavar="N", help="end the work after N steps (default 40)")
    sub.add_argument("--chart", type=Path, metavar="FILE", help="write the model's last chart to this .svg or .xlsx")
    sub.add_argument("--strength", choices=STRENGTHS)
    add_seed_option(sub)
    add_output_options(sub)
    add_runtime_options(sub)
