"""An API's tools, in one form for every kind of description."""

import math
import re
from collections.abc import Container, Iterable
from fnmatch import fnmatchcase
from itertools import count
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...errors import BadInputError
from ...protocol.conversation import Json, ToolSpec
from ...protocol.render import to_json
from ...wording import plural

MAX_LISTED = 5000
MAX_TAKEN = 128
# With the rest of a route, this keeps a prompt within what `tracks check` allows.
MAX_TOKENS = 14_000
_BYTES_A_TOKEN = 3
_RESERVED = re.compile(r"(self|user|commentary)(\.|$)")


class Operation(Struct, frozen=True, kw_only=True):
    """One tool of an API, as its description gives it."""

    # What the model is told.
    spec: ToolSpec
    # The schema of the arguments, with nothing left to look up. Guesses and samples are made from it.
    plain: Json
    # The name that the description has for it.
    own_name: str
    method: str = ""
    path: str = ""
    group: str = ""
    # The arguments that are in the body of the request. A tool with no method has all of them here.
    body: tuple[str, ...] = ()
    returns: Json = {}
    example: Any = None
    # What an MCP server declares of it. None is undeclared.
    only_reads: bool | None = None
    destructive: bool = False
    # What was not understood, or was left out.
    notes: tuple[str, ...] = ()
    # A cautious estimate of what declaring it adds to every prompt.
    tokens: int = 0

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def arguments(self) -> dict[str, Json]:
        return dict(self.plain.get("properties", {}))

    @property
    def required(self) -> list[str]:
        return [name for name in self.plain.get("required", ()) if name in self.arguments]

    @property
    def route(self) -> str:
        return f"{self.method} {self.path}".strip()

    @property
    def summary(self) -> str:
        """The first sentence of its description, without HTML's tags."""
        text = re.sub(r"</?(?:p|a|b|i|em|strong|code)\b[^<>]*>", "", self.spec.description or "")
        return re.split(r"(?<=[.!?])\s|\n", text.strip(), maxsplit=1)[0][:200]


class Api(Struct, frozen=True):
    """The tools of one description, and what in it could not be made a tool."""

    title: str
    operations: tuple[Operation, ...]
    notes: tuple[str, ...] = ()


def api_of(title: str, operations: Iterable[Operation], notes: Iterable[str]) -> Api:
    """An API whose tools each have a name of their own, which a model can write."""
    named: dict[str, Operation] = {}
    remarks = list(notes)
    for operation in operations:
        if odd := [name for name in operation.arguments if not name or re.search(r'["<>\x00-\x1f]', name)]:
            remarks.append(f"{operation.own_name} is left out: a model cannot write its argument {to_json(odd[0])}.")
            continue
        stem = re.sub(r"[^A-Za-z0-9_.-]+", "_", operation.name).strip("_.-")[:100] or "tool"
        if _RESERVED.match(stem):
            stem = f"api.{stem}"
        name = free_name(stem, named)
        own = list(operation.notes)
        if name != stem or (name != operation.name and not operation.method):
            own.append(f"Its own name, {operation.own_name}, is taken or cannot be a tool's.")
        spec = replace(operation.spec, name=name)
        tokens = math.ceil(len(to_json(spec.declaration()["function"]).encode()) / _BYTES_A_TOKEN)
        named[name] = replace(operation, spec=spec, notes=tuple(dict.fromkeys(own)), tokens=tokens)
    if not named:
        raise BadInputError(" ".join([f"{title} has no tool that could be read.", *remarks[:3]]))
    return Api(title, tuple(named.values()), tuple(remarks))


def free_name(stem: str, taken: Container[str]) -> str:
    """The stem, or else the stem with the first number that makes it unlike those taken."""
    return next(name for number in count(1) if (name := f"{stem}_{number}" if number > 1 else stem) not in taken)


def require_few(number: int, title: str) -> None:
    if number > MAX_LISTED:
        raise BadInputError(f"{title} has {number:,} tools, and at most {MAX_LISTED:,} can be read. Give a part of it.")


def matching(api: Api, patterns: Iterable[str]) -> list[Operation]:
    """The tools whose name, group or path fits one of the patterns, in which `*` is any text. With none, all."""
    wanted: set[str] = set()
    for pattern in patterns:
        names = {
            operation.name
            for operation in api.operations
            for text in (operation.name, operation.own_name, operation.group, operation.path, operation.route)
            if text and fnmatchcase(text.casefold(), pattern.casefold())
        }
        if not names:
            raise BadInputError(f"No tool of {api.title} fits {pattern} (--list shows them).")
        wanted |= names
    return [operation for operation in api.operations if not wanted or operation.name in wanted]


def tokens_of(taken: list[Operation]) -> int:
    return sum(operation.tokens for operation in taken)


def cost_of(taken: list[Operation]) -> str:
    """What these tools cost in context, in words."""
    return f"{plural(len(taken), 'tool')}, about {tokens_of(taken):,} tokens in each prompt"


def objection_to(taken: list[Operation]) -> str | None:
    """Why one track cannot have these tools, if it cannot."""
    if not taken:
        return "Choose at least one tool."
    if len(taken) > MAX_TAKEN or tokens_of(taken) > MAX_TOKENS:
        return (
            f"That is {cost_of(taken)}. A track can take {MAX_TAKEN} tools and {MAX_TOKENS:,} tokens. "
            "Choose those that one job needs (--list shows them, and --tools chooses)."
        )
    return None
