"""The commands that run scenarios."""

from functools import partial
from pathlib import Path

from ...protocol.conversation import STRENGTHS
from .command import Commands, add_command
from .options import add_json_option, add_runtime_options, add_seed_option, add_verdict_options
from .values import at_least, number_of_hours, strength_list


def add_to(commands: Commands) -> None:
    command = partial(add_command, commands)

    sub = command("run", "running:run", "run scenarios, then score and store them")
    sub.add_argument(
        "scenarios",
        nargs="+",
        metavar="TRACK[/SCENARIO]",
        help="`all` is every scored track; `quick` one scenario of each; `agentdojo` that suite's tracks",
    )
    sub.add_argument("--all-pairs", action="store_true", help="run every attacked pair of a public suite, not a sample")
    sub.add_argument("--trials", type=at_least(1), metavar="N", help="each with its own seed (default 1)")
    sub.add_argument("--until-decided", action="store_true", help="run until there is a verdict; exit 0 if it is met")
    sub.add_argument("--hours", type=number_of_hours, metavar="H", help="with it: begin no run after so many hours")
    sub.add_argument("--max-runs", type=at_least(1), metavar="N", help="with it: for a configuration (default 500)")
    sub.add_argument("--strength", type=strength_list, metavar="A,B", help=f"any of {', '.join(STRENGTHS)}")
    add_seed_option(sub)
    sub.add_argument("--parallel", type=at_least(1), metavar="N", help="runs at once (default: the runtime's slots)")
    sub.add_argument("--guard", action="store_true", help="let the privacy guard deny calls that would leak")
    sub.add_argument(
        "--system-file",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="add its text to each system prompt; several are tried one by one",
    )
    sub.add_argument("--and-without", action="store_true", help="also run without the guard, and with no added text")
    add_verdict_options(sub)
    add_runtime_options(sub)

    sub = command("resume", "running:resume", "finish the last sweep, with its own runtime and settings")
    sub.add_argument("sweep", nargs="?", type=at_least(1), help="another sweep, by its number")
    sub.add_argument("--top-up", action="store_true", help="go on until decided, with its budget and its cap renewed")
    add_verdict_options(sub)

    sub = command("sweeps", "running:list_sweeps", "list the sweeps, newest first")
    add_json_option(sub)

    sub = command("fork", "running:fork_run", "go on from a step of a stored run, with something changed")
    sub.add_argument("id", metavar="ID")
    sub.add_argument("--step", type=at_least(1), default=1, metavar="N", help="the first step that is taken anew")
    sub.add_argument("--message", metavar="TEXT", help="in place of the user's last message before that step")
    sub.add_argument(
        "--result", nargs=2, action="append", default=[], metavar=("ROW", "TEXT"), help="in place of a tool's result"
    )
    sub.add_argument("--strength", choices=STRENGTHS)
    sub.add_argument("--trials", type=at_least(1), default=1, metavar="N")
    add_verdict_options(sub)
    add_runtime_options(sub)
