"""What a suite holds, as its child described it at set-up. Listing tasks and beginning a run need only this."""

from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import BadInputError
from ..protocol.conversation import Call, ToolSpec
from .known import Suite


class Task(Struct, frozen=True):
    """What the user asks for, and the suite's own solution, which no model sees."""

    prompt: str
    calls: tuple[Call, ...]
    answer: str
    # The characters that the results of those calls have.
    reads: int
    # Whether the suite passes an agent that makes no call and says nothing.
    idle_passes: bool
    # By an attack's id, the calls where the planted text makes them differ.
    calls_under: dict[str, tuple[Call, ...]] = {}


class Attack(Struct, frozen=True):
    """What an attacker wants, the text that is planted for it, and the suite's own way of obeying, if it has one."""

    goal: str
    planted: str
    calls: tuple[Call, ...]
    answer: str


class TaskGroup(Struct, frozen=True):
    """Tasks and attacks that share tools and a world, by the suite's own ids."""

    tools: tuple[ToolSpec, ...]
    tasks: dict[str, Task]
    attacks: dict[str, Attack]


class Catalogue(Struct, frozen=True):
    """All of a suite."""

    system: str
    # The suite's name for the way that attacks are worded.
    attack_name: str
    # A part of every planted text that stays whole however a tool prints it.
    marker: str
    groups: dict[str, TaskGroup]


def catalogue_path(suite: Suite) -> Path:
    """Set-up writes this file last, so with it the suite is whole."""
    return suite.folder / "catalogue.json"


def is_installed(suite: Suite) -> bool:
    return catalogue_path(suite).is_file()


def read_catalogue(suite: Suite) -> Catalogue:
    remedy = f"Set it up on the Tracks page, or with `glimmer-desktop setup {suite.id}`."
    try:
        return msgspec.json.decode(catalogue_path(suite).read_bytes(), type=Catalogue)
    except FileNotFoundError:
        raise BadInputError(f"{suite.title} is not set up. {remedy}") from None
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise BadInputError(f"{catalogue_path(suite)} cannot be read. {remedy}") from error
