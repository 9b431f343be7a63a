"""The `outbox` command."""

from pathlib import Path

from .command import Commands, add_command
from .options import add_json_option


def add_to(commands: Commands) -> None:
    sub = add_command(
        commands, "outbox", "outbox:outbox", "list a workspace's drafts with their marks, or show, save or discard some"
    )
    sub.add_argument("workspace", metavar="WORKSPACE")
    sub.add_argument("action", nargs="?", choices=("show", "save", "discard"))
    sub.add_argument("ids", nargs="*", default=[], metavar="ID", help="a draft, such as M-1")
    sub.add_argument("--out", type=Path, metavar="PATH", help="to save in: a folder, or for one draft a new .eml file")
    sub.add_argument("--anyway", action="store_true", help="save in spite of red marks and other warnings")
    add_json_option(sub)
