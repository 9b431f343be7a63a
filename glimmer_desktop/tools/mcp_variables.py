"""Fill in the `${…}` of a server's settings, at the moment that it is started."""

import os
import re
import shlex
import shutil
from pathlib import Path

from msgspec.structs import replace

from ..errors import BadInputError
from ..storage import keys
from ..storage.folder import read_text
from .mcp_config import IN_KEYRING, McpServer, key_name

_VARIABLE = re.compile(r"\$\{([^{}]*)\}")
_FROM_ENVIRONMENT = re.compile(r"(?P<declared>env:)?(?P<name>\w+)(?::-(?P<default>.*))?")
# An editor fills these in, from its open project or by asking.
_FROM_AN_EDITOR = re.compile(r"(?:input|config|command|file):(?![-=?+\d]).*|workspace(?:Folder|Root).*")
_ASSIGNMENT = re.compile(r"""^\s*(?:export\s+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(.*?)(?:[ \t]+#.*)?$)""", re.M)


def resolved(name: str, server: McpServer) -> McpServer:
    """The settings with keys filled in from the keyring, and variables from the environment."""

    def with_keys(values: dict[str, str]) -> dict[str, str]:
        return {word: _filled(value, word, key=key_name(name, word)) for word, value in values.items()}

    def path(text: str, word: str) -> str:
        return os.path.expanduser(_filled(text, word, for_a_program=True))  # noqa: PTH111 (a Path would drop `./`)

    env = _read_env_file(Path(path(server.env_file, "envFile"))) if server.env_file else {}
    command, args = path(server.command, "command"), [_filled(word, "args", for_a_program=True) for word in server.args]
    cwd = path(server.cwd, "cwd") if server.cwd else None
    if cwd and not Path(cwd).is_dir():
        raise BadInputError(f"Its folder, {cwd}, does not exist.")
    if " " in command and not args and not shutil.which(command) and not Path(cwd or "", command).exists():
        command, *args = (word.strip("\"'") for word in shlex.split(command, posix=False))  # As Cursor allows.
    return replace(
        server,
        command=command,
        args=tuple(args),
        cwd=cwd,
        env=env | with_keys(server.env),
        url=_filled(server.url, "url"),
        headers=with_keys(server.headers),
    )


def _filled(text: str, setting: str, *, key: str = "", for_a_program: bool = False) -> str:
    """A setting's text with its variables filled in.

    In text that is `for_a_program`, a bare `${NAME}` is left alone, since shells and proxies fill it in.
    """
    fixed = {"userHome": str(Path.home()), "pathSeparator": os.sep, "/": os.sep}

    def value_of(found: re.Match[str]) -> str:
        if found[1] in fixed:
            return fixed[found[1]]
        if _FROM_AN_EDITOR.fullmatch(found[1]):
            raise BadInputError(f"{setting} has {found[0]}, which only an editor can fill in. Write the value there.")
        if key and found[0] == IN_KEYRING:
            return _required(keys.saved_key(key), setting, "Enter it again")
        variable = _FROM_ENVIRONMENT.fullmatch(found[1])
        if not variable or (for_a_program and not variable["declared"]):
            return found[0]
        value = os.environ.get(variable["name"], "")
        if variable["default"] is not None:
            return value or variable["default"]
        return _required(value, setting, f"Set the environment variable {variable['name']}")

    return _VARIABLE.sub(value_of, text)


def _required(value: str, setting: str, remedy: str) -> str:
    if not value:
        raise BadInputError(f"The value of {setting} is missing. {remedy}.")
    return value


def _read_env_file(path: Path) -> dict[str, str]:
    lines = "\n".join(read_text(path, 1_000_000).splitlines())
    return {name: "".join(spellings) for name, *spellings in _ASSIGNMENT.findall(lines)}
