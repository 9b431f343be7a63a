"""The user's MCP servers, as the usual `mcpServers` JSON lists them."""

import os
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ..errors import BadInputError
from ..storage import keys
from ..storage.folder import home, read_json, read_text, replacing

Switch = Literal["receives_private_data", "read_only", "irreversible"]
IN_KEYRING = "${keyring}"
_SECRET = re.compile(r"key|token|secret|passw|auth|cookie|credential", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)\}")


class McpServer(Struct, frozen=True, omit_defaults=True):
    """How to start or reach one server."""

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    type: str = ""
    headers: dict[str, str] = {}
    # Seconds that it may take to start, or to answer one call.
    timeout: float = 60
    disabled: bool = False
    # What the user says of its tools: true for all of them, or a list of their names as the server has them.
    receives_private_data: bool | tuple[str, ...] = False
    read_only: bool | tuple[str, ...] = False
    irreversible: bool | tuple[str, ...] = False
    # The irreversible tools that `ask --allow-writes` may call. Each must be named.
    allow_irreversible: tuple[str, ...] = ()


def says_of(setting: bool | tuple[str, ...], tool: str) -> bool:
    """Whether one of a server's settings holds for this tool."""
    return setting if isinstance(setting, bool) else tool in setting


def without_switches(server: McpServer) -> McpServer:
    """The settings by which a server is started, without what the user says of its tools."""
    return msgspec.structs.replace(
        server, receives_private_data=False, read_only=False, irreversible=False, allow_irreversible=()
    )


def place_of(server: McpServer) -> tuple[object, ...]:
    """All that decides where a call ends up. A variable can name another host or account. Keys are left out."""
    settings = sorted(pair for pair in (*server.env.items(), *server.headers.items()) if not _SECRET.search(pair[0]))
    return server.command, server.args, server.cwd, server.url, settings


def config_path() -> Path:
    return home() / "mcp.json"


def parse_config(text: str, source: str) -> dict[str, McpServer]:
    value = read_json(text.strip() or "{}", source)
    listed = value.get("mcpServers", value.get("servers", value)) if isinstance(value, dict) else None
    if not isinstance(listed, dict):
        raise BadInputError(f'{source}: it should look like {{"mcpServers": {{"name": {{"command": "…"}}}}}}.')
    servers = {}
    for name, entry in listed.items():
        try:
            servers[name] = server = msgspec.convert(entry, McpServer)
        except msgspec.ValidationError as error:
            raise BadInputError(f"{source}, server {name}: {error}.") from error
        if bool(server.command) == bool(re.match(r"https?://", server.url)):
            raise BadInputError(f'{source}, server {name}: give either a "command" or a "url" that starts with http.')
    return servers


def load_config(path: Path | None = None) -> dict[str, McpServer]:
    chosen = path or config_path()
    return parse_config(read_text(chosen, 1_000_000), str(chosen)) if path or chosen.exists() else {}


def save_config(servers: dict[str, McpServer]) -> bool:
    """Save the servers, with their keys in the keyring. Returns whether the keys will outlive this process."""
    kept = True

    def hidden(server: str, values: dict[str, str]) -> dict[str, str]:
        nonlocal kept
        secret = {
            name for name, value in values.items() if _SECRET.search(name) and value and not _VARIABLE.search(value)
        }
        for name in secret:
            kept &= keys.save_key(f"mcp {server} {name}", values[name])
        return values | dict.fromkeys(secret, IN_KEYRING)

    safe = {
        name: msgspec.structs.replace(server, env=hidden(name, server.env), headers=hidden(name, server.headers))
        for name, server in servers.items()
    }
    with replacing(config_path(), ours=True) as file:
        file.write(msgspec.json.format(msgspec.json.encode({"mcpServers": safe})))
    return kept


def save_switches(chosen: Mapping[str, Mapping[Switch, bool | tuple[str, ...]]]) -> None:
    """Save what the user says of these servers' tools, and leave the rest of the settings as they are."""
    servers = load_config()
    for name in chosen.keys() & servers.keys():
        switches: dict[str, object] = {switch: setting or False for switch, setting in chosen[name].items()}
        servers[name] = msgspec.structs.replace(servers[name], **switches)
    save_config(servers)


def resolved(server: str, values: dict[str, str]) -> dict[str, str]:
    """The values, with keys filled in from the keyring and `${NAME}` from the environment."""

    def look_up(name: str, reference: re.Match[str]) -> str:
        variable = reference[1]
        found = keys.saved_key(f"mcp {server} {name}") if variable == "keyring" else os.environ.get(variable)
        if not found:
            remedy = "Enter it again" if variable == "keyring" else f"Set the environment variable {variable}"
            raise BadInputError(f"The value of {name} is missing. {remedy}.")
        return found

    return {name: _VARIABLE.sub(partial(look_up, name), value) for name, value in values.items()}
