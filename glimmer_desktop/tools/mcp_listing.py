"""Read the tools that a server lists, each by itself, and give them the names that the model calls."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from ..protocol.conversation import Json, ToolSpec
from ..protocol.render import to_json
from .mcp_schema import portable
from .schemas import schema_fault

# The prompt's own recipients, and the namespaces of the workspace's tools.
_RESERVED = ("self", "user", "commentary", "records", "outbox")
_DIGITS = 8
_BYTES_IN_A_TOKEN = 4


class ListedTool(NamedTuple):
    """A tool as its server lists it. `name` is the server's own, and `spec` has the one that the model calls."""

    name: str
    spec: ToolSpec
    read_only_hint: bool
    destructive_hint: bool
    # What arguments are validated against: the server's schema if it is valid, and else the one in `spec`.
    schema: Json

    @property
    def tokens(self) -> int:
        """An estimate of the context that offering it takes."""
        return -(-len(to_json(self.spec.declaration()["function"]).encode()) // _BYTES_IN_A_TOKEN)


class Listing(NamedTuple):
    """The tools of a server that can be offered, and a sentence on each thing that is left out."""

    tools: tuple[ListedTool, ...] = ()
    notes: tuple[str, ...] = ()


def namespace_of(server: str) -> str:
    """The part of a tool's name before the dot. It follows from the server's name alone."""
    if server in _RESERVED:
        return f"{server}_mcp"
    is_taken = server.removesuffix("_mcp") in _RESERVED
    return _marked(server, "server", 40) if is_taken else _callable(server, r"[A-Za-z0-9_-]", "server", 40)


def read_listing(server: str, entries: Sequence[Any], notes: Sequence[str] = ()) -> Listing:
    """Make tools of the entries of a server's list. One that cannot be used costs only itself."""
    tools: dict[str, ListedTool] = {}
    left_out = list(notes)
    for entry in entries:
        if not (name := name_in(entry)):
            left_out.append(f"A tool with no name is left out: {to_json(entry)[:80]}")
            continue
        if isinstance(execution := entry.get("execution"), dict) and execution.get("taskSupport") == "required":
            left_out.append(f"{name} is left out, since it runs only as an MCP task, which is not supported.")
            continue
        tool = _tool(server, name, entry)
        first = tools.setdefault(tool.spec.name, tool)
        if first.name != name:
            left_out.append(f"{name} is left out, since it would be called as {first.name} is.")
        else:  # If it is listed twice, we cannot tell which of the two a call would reach.
            tools[tool.spec.name] = first._replace(
                read_only_hint=first.read_only_hint and tool.read_only_hint,
                destructive_hint=first.destructive_hint or tool.destructive_hint,
            )
    return Listing(tuple(tools.values()), tuple(dict.fromkeys(left_out)))


def name_in(entry: Any) -> str:
    """The name in an entry of a server's list, or empty text."""
    name = entry.get("name") if isinstance(entry, dict) else None
    return name if isinstance(name, str) else ""


def _tool(server: str, name: str, entry: Json) -> ListedTool:
    called = _callable(name, r"[A-Za-z0-9_.-]", "tool", 80)
    description = next((entry[key] for key in ("description", "title") if isinstance(entry.get(key), str)), "")
    if called != name:
        description = f"{name}: {description}" if description else name
    given = msgspec.json.decode(msgspec.json.encode(entry.get("inputSchema")))  # NaN, which is no JSON, becomes null.
    offered = portable(given)
    schema = given if isinstance(given, dict) and not schema_fault(given) and not _has_patterns(given) else offered
    hints = entry["annotations"] if isinstance(entry.get("annotations"), dict) else {}
    # A hint that is neither true nor false is read the cautious way.
    reads, destroys = hints.get("readOnlyHint") is True, hints.get("destructiveHint") not in (False, None)
    return ListedTool(name, ToolSpec(f"{namespace_of(server)}.{called}", description, offered), reads, destroys, schema)


def _has_patterns(schema: Json) -> bool:
    """Whether a schema has regular expressions. They are left to the server, since one can take hours to match."""
    encoded = msgspec.json.encode(schema)
    return b'"pattern":"' in encoded or b'"patternProperties":' in encoded


def _callable(name: str, letter: str, noun: str, longest: int) -> str:
    """The name itself if a model can write it, and else a marked one. One that only looks marked is marked too."""
    if re.fullmatch(f"{letter}{{1,{longest}}}", name) and not re.search(f"_[0-9a-f]{{{_DIGITS}}}$", name):
        return name
    return _marked(name, noun, longest)


def _marked(name: str, noun: str, longest: int) -> str:
    """What can be written of a name, and a hash of all of it. So no other name has a say in it."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    stem = re.sub(r"[^A-Za-z0-9-]+", "_", bare).strip("_")[: longest - _DIGITS - 1]
    return f"{stem or noun}_{hashlib.sha256(name.encode()).hexdigest()[:_DIGITS]}"
