"""The commands that set up models and runtimes, and check them."""

import argparse
from functools import partial

from ...runtimes.cache_types import KV_CACHE_TYPES
from .command import Commands, add_command
from .options import (
    add_json_option,
    add_runtime_options,
    add_sampling_option,
)
from .values import at_least


def add_to(commands: Commands) -> None:
    command = partial(add_command, commands)

    sub = command("setup", "models:setup", "add a model to the built-in runtime and choose it, or add a public suite")
    _setup_options(sub)

    sub = command("models", "models:manage", "list the built-in runtime's models and those found here, or delete one")
    sub.add_argument("action", nargs="?", choices=("delete",))
    sub.add_argument("name", nargs="?")
    add_json_option(sub)

    sub = command("runtimes", "runtimes:manage", "list, save, choose or forget runtimes")
    sub.add_argument("action", nargs="?", choices=("save", "use", "forget"))
    sub.add_argument("name", nargs="?")
    add_runtime_options(sub)

    sub = command("doctor", "runtimes:doctor", "check a runtime, and say what is wrong with it")
    add_runtime_options(sub)
    add_json_option(sub)


def _setup_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "model",
        nargs="?",
        help="one that `models` lists, a GGUF file, or agentdojo; with none, list the models",
    )
    command.add_argument("--if-none", action="store_true", help="do nothing if a runtime is remembered already")
    command.add_argument("--name", help="save it under this name too, with settings of its own")
    command.add_argument("--refit", action="store_true", help="fit it afresh to the memory that is free now")
    group = command.add_argument_group("settings (one that is not given stays as it is)")
    group.add_argument("--defaults", action="store_true", help="put those that are not given back to their defaults")
    group.add_argument("--llama-server", metavar="PROGRAM", help="your own llama-server or llama, not conda-forge's")
    group.add_argument("--context", type=at_least(1), metavar="N", help="tokens (default: as many as fit)")
    group.add_argument("--slots", type=at_least(1), metavar="N", help="runs at once (default: up to 4)")
    group.add_argument(
        "--dflash", action=argparse.BooleanOptionalAction, help="Glimmer's speculative decoding (default: if it fits)"
    )
    group.add_argument(
        "--vision", action=argparse.BooleanOptionalAction, help="read images (default: if a projector is here)"
    )
    group.add_argument("--kv-cache", choices=KV_CACHE_TYPES, help="(default: f16)")
    group.add_argument("--gpu-layers", type=at_least(0), metavar="N", help="(default: as many as fit)")
    add_sampling_option(group)
