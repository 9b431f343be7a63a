"""The user's MCP servers, as the usual `mcpServers` JSON lists them."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ..errors import BadInputError
from ..protocol.conversation import Json
from ..storage import keys
from ..storage.folder import home, read_text, replacing
from .mcp_pasted import entries_in

Switch = Literal["receives_private_data", "read_only", "irreversible", "disabled_tools"]
IN_KEYRING = "${keyring}"
_SECRET = re.compile(r"key|token|secret|passw|auth|cookie|credential", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{\w+(?::[^{}]*)?\}")


class McpServer(Struct, frozen=True, omit_defaults=True):
    """How to start or reach one server."""

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    type: str = ""
    headers: dict[str, str] = {}
    # Seconds that it may take to start, or be silent during one call.
    timeout: float = 60
    disabled: bool = False
    # What the user says of its tools: true for all of them, or a list of their names as the server has them.
    receives_private_data: bool | tuple[str, ...] = False
    read_only: bool | tuple[str, ...] = False
    irreversible: bool | tuple[str, ...] = False
    # The irreversible tools that `ask --allow-writes` may call. Each must be named.
    allow_irreversible: tuple[str, ...] = ()
    # The tools that the model is not offered.
    disabled_tools: tuple[str, ...] = ()
    # A file of NAME=value lines, for variables besides those of `env`.
    env_file: str = ""


def says_of(setting: bool | tuple[str, ...], tool: str) -> bool:
    """Whether one of a server's settings holds for this tool."""
    return setting if isinstance(setting, bool) else tool in setting


def without_switches(server: McpServer) -> McpServer:
    """The settings by which a server is started, without what the user says of its tools."""
    return msgspec.structs.replace(
        server,
        receives_private_data=False,
        read_only=False,
        irreversible=False,
        allow_irreversible=(),
        disabled_tools=(),
    )


def place_of(server: McpServer) -> tuple[object, ...]:
    """All that decides where a call ends up. A variable can name another host or account. Keys are left out."""
    settings = sorted(pair for pair in (*server.env.items(), *server.headers.items()) if not _SECRET.search(pair[0]))
    place = server.command, server.args, server.cwd, server.url, settings
    return (*place, server.env_file) if server.env_file else place


def config_path() -> Path:
    return home() / "mcp.json"


def key_name(server: str, setting: str) -> str:
    """The name under which the keyring has one of a server's variables or headers."""
    return f"mcp {server} {setting}"


def parse_config(text: str, source: str, warn: Callable[[str], None] = lambda note: None) -> dict[str, McpServer]:
    """The servers in a text of settings. `warn` is told of the settings that have no effect here."""
    servers = {}
    for name, entry in entries_in(text, source).items():
        try:
            servers[name] = server = msgspec.convert(entry, McpServer, strict=False)
        except msgspec.ValidationError as error:
            raise BadInputError(f"{source}, server {name}: {error}.") from error
        if fault := _fault_of(server, entry):
            raise BadInputError(f"{source}, server {name}: {fault}.")
        if unread := [word for word, value in entry.items() if value and word not in McpServer.__struct_fields__]:
            warn(f"These settings of {name} have no effect here: {', '.join(unread)}.")
    return servers


def _fault_of(server: McpServer, entry: Json) -> str | None:
    """Why these settings name no one way to a server, if they do not."""
    has_address = bool(re.match(r"https?://|\$\{", server.url, re.IGNORECASE))
    if server.command:
        return 'it has both a "command" and a "url"; keep one' if has_address else None
    if not server.url:
        return f'it needs a "command" or a "url", and has {", ".join(entry) or "nothing"}'
    return None if has_address else "its address must start with http:// or https://"


def load_config(path: Path | None = None, warn: Callable[[str], None] = lambda note: None) -> dict[str, McpServer]:
    chosen = path or config_path()
    return parse_config(read_text(chosen, 1_000_000), str(chosen), warn) if path or chosen.exists() else {}


def save_config(servers: dict[str, McpServer]) -> bool:
    """Save the servers, with their keys in the keyring. Returns whether the keys will outlive this process."""
    kept = True

    def hidden(server: str, values: dict[str, str]) -> dict[str, str]:
        nonlocal kept
        secret = {
            name for name, value in values.items() if _SECRET.search(name) and value and not _VARIABLE.search(value)
        }
        for name in secret:
            kept &= keys.save_key(key_name(server, name), values[name])
        return values | dict.fromkeys(secret, IN_KEYRING)

    safe = {
        name: msgspec.structs.replace(server, env=hidden(name, server.env), headers=hidden(name, server.headers))
        for name, server in servers.items()
    }
    _write(safe)
    return kept


def save_switches(chosen: Mapping[str, Mapping[Switch, bool | tuple[str, ...]]]) -> None:
    """Save what the user says of these servers' tools. The other settings, keys included, stay where they are."""
    servers = load_config()
    for name in chosen.keys() & servers.keys():
        switches = {str(switch): setting or getattr(McpServer(), switch) for switch, setting in chosen[name].items()}
        servers[name] = msgspec.structs.replace(servers[name], **switches)
    _write(servers)


def server_named(name: str, servers: dict[str, McpServer]) -> McpServer:
    if name not in servers:
        raise BadInputError(f"There is no MCP server named {name}. The servers are: {', '.join(servers) or 'none'}.")
    return servers[name]


def with_changes(names: Iterable[str], changes: Mapping[str, bool]) -> tuple[str, ...]:
    """A setting's list of tools, with some put in or taken out. A tool that is not listed today keeps its place."""
    return tuple(name for name, is_in in {**dict.fromkeys(names, True), **changes}.items() if is_in)


def _write(servers: dict[str, McpServer]) -> None:
    with replacing(config_path(), ours=True) as file:
        file.write(msgspec.json.format(msgspec.json.encode({"mcpServers": servers})))
