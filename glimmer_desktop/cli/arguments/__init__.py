"""The parser of the command line. Each module here adds some commands; the code that runs them is in `cli`."""

import argparse

from ... import __version__
from . import console, history, jobs, outbox, records, running, runtimes, tracks
from .command import Parser, add_command

_EPILOG = (
    "Exit status: 0 all well; 1 a scenario or check did not pass; 2 wrong usage or bad input; 3 the runtime failed."
)


def parser() -> argparse.ArgumentParser:
    top = Parser(
        prog="glimmer-desktop",
        description="A local agent console and capability bench for Muse Glimmer. With no command, the window opens.",
        epilog=_EPILOG,
    )
    top.add_argument("--version", action="version", version=f"glimmer-desktop {__version__}")
    commands = top.add_subparsers(metavar="COMMAND")
    top.set_defaults(handler=None, scenario=None, run=False)

    sub = add_command(commands, "open", None, "open the window at a scenario")
    sub.add_argument("scenario", metavar="TRACK/SCENARIO", nargs="?")
    sub.add_argument("--run", action="store_true", help="and run it")

    for group in (runtimes, tracks, running, console, records, jobs, outbox, history):
        group.add_to(commands)
    return top
