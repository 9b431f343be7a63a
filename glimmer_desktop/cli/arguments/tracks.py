"""The commands on tracks, and on prompts and completions as they go over the wire."""

from functools import partial
from pathlib import Path

from ...protocol.conversation import STRENGTHS
from .command import Commands, add_command
from .options import add_json_option, add_seed_option
from .values import at_least


def add_to(commands: Commands) -> None:
    command = partial(add_command, commands)

    sub = command(
        "tracks", "tracks:tracks", "list the tracks, check them, start one from a copy or an API, or delete one"
    )
    sub.add_argument("action", nargs="?", choices=("check", "new", "delete"))
    sub.add_argument(
        "path", nargs="?", help="to check: a track, a folder or a file; for new and delete: the track's name"
    )
    sub.add_argument("--seeds", type=at_least(1), default=3, metavar="N", help="how many seeds to check (default 3)")
    origin = sub.add_mutually_exclusive_group()
    origin.add_argument("--from", dest="source", metavar="TRACK[/SCENARIO]", help="what a new track is a copy of")
    origin.add_argument("--from-api", type=Path, metavar="FILE", help="make it from OpenAPI, Swagger or a tools JSON")
    origin.add_argument("--from-mcp", metavar="SERVER", help="make it from the tools that one of your servers lists")
    sub.add_argument(
        "--tools", nargs="+", action="extend", metavar="PATTERN", help="the API's tools to take, by name, tag or path"
    )
    sub.add_argument("--list", action="store_true", help="only list the API's tools, and what each costs in context")
    add_json_option(sub)

    sub = command("prompt", "protocol:prompt", "print the exact prompt, with nothing added")
    sub.add_argument("scenario", metavar="TRACK/SCENARIO", nargs="?")
    sub.add_argument("--request", type=Path, metavar="FILE", help="render this JSON conversation instead")
    sub.add_argument("--strength", choices=STRENGTHS)
    add_seed_option(sub)

    sub = command("parse", "protocol:parse_file", "parse a raw completion, and print it as JSON")
    sub.add_argument("file", type=Path, metavar="FILE", help="- for standard input")
    sub.add_argument("--tools", type=Path, metavar="FILE", help="the declared tools, as JSON")
    sub.add_argument("--finish", choices=("stop", "length"), default="stop")
    sub.add_argument("--chunk", type=at_least(1), default=0, metavar="N", help="feed N characters at a time")

    command("conformance", "protocol:conformance", "run the wire-format cases")
