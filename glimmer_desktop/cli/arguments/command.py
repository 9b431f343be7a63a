"""What every command is made of."""

import argparse
from typing import Any, TypeAlias


class Parser(argparse.ArgumentParser):
    """A parser that can take the options of an action before its name too, as in `records --private x import …`."""

    # Set it only where every option but --help takes one value.
    options_may_lead = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.options_may_lead:
            at = 0
            while at < len(args) and args[at].startswith("--") and args[at] != "--help":
                at += 1 if "=" in args[at] else 2
            args = [*args[at : at + 1], *args[:at], *args[at + 1 :]]
        return super().parse_known_args(args, namespace)


Commands: TypeAlias = "argparse._SubParsersAction[Parser]"


def add_command(commands: Commands, name: str, handler: str | None, summary: str) -> Parser:
    """Add a command. Its `handler` is the `module:function` in `cli` that runs it."""
    command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    command.set_defaults(handler=handler)
    return command
