"""Read MCP settings as other programs write them: Claude Desktop, Cursor, VS Code, Windsurf and LM Studio."""

import json
import re
from collections import Counter
from typing import Any

from ..errors import BadInputError
from ..protocol.conversation import Json
from ..protocol.render import argument_text
from ..storage.folder import read_json

_EXAMPLE = '{"mcpServers": {"name": {"command": "…"}}}'
_OUR_WORDS = {
    "serverUrl": "url",
    "httpUrl": "url",
    "transport": "type",
    "transportType": "type",
    "envFile": "env_file",
    "disabledTools": "disabled_tools",
    "excludeTools": "disabled_tools",
}
_STRING = r'(?P<string>"(?:[^"\\\n]|\\.)*")'
# Web pages indent with no-break spaces.
_COMMENTS = re.compile(rf"{_STRING}|//[^\n]*|/\*[\s\S]*?\*/|[\u00a0\ufeff]")
_LAST_COMMAS = re.compile(rf"{_STRING}|,(?=\s*(?:[\]}}]|\Z))")
_HINTS = (
    (r"[“”]", "Use straight quotation marks."),
    (r"(?<!\\)\\[^\\\"/bfnrt]", "Write each backslash of a path twice."),
)


def entries_in(text: str, source: str) -> dict[str, Json]:
    """Each server's settings, by its name, under the words that we use for them."""
    value = _value_of(text, source)
    if isinstance(value, dict) and isinstance(inner := value.get("mcp"), dict) and "servers" in inner:
        value = inner  # VS Code's settings.json.
    if not isinstance(value, dict):
        raise BadInputError(f"{source}: it should look like {_EXAMPLE}.")
    listed = value.get("mcpServers", value.get("servers", value))
    if not isinstance(listed, dict):
        raise BadInputError(f"{source}: the servers should be listed by name, as in {_EXAMPLE}.")
    for name, entry in listed.items():
        if not isinstance(entry, dict):
            raise BadInputError(f"{source}: {name} is not a server. Each server needs a name, as in {_EXAMPLE}.")
    return {name: _in_our_words(entry) for name, entry in listed.items()}


def _value_of(text: str, source: str) -> Any:
    """The value of JSON that may have comments and last commas, or lack its outer braces."""

    def blanked(found: re.Match[str]) -> str:
        return found["string"] or re.sub(r"[^\n]", " ", found[0])  # An error's line and column stay true.

    def once_each(pairs: list[tuple[str, Any]]) -> Json:
        entries = Counter(name for name, value in pairs if isinstance(value, dict))
        if twice := [name for name, count in entries.items() if count > 1]:
            raise BadInputError(f"{source}: {twice[0]} is there twice, and one would be lost. Rename or join them.")
        return dict(pairs)

    plain = _LAST_COMMAS.sub(blanked, _COMMENTS.sub(blanked, text))
    if not plain.strip() or plain.lstrip().startswith('"'):
        plain = f"{{{plain}}}"
    try:
        read_json(plain, source)
    except BadInputError as error:
        cause = error.__cause__
        near = plain[cause.pos : cause.pos + 2] if isinstance(cause, json.JSONDecodeError) else ""
        hints = [hint for pattern, hint in _HINTS if re.match(pattern, near)]
        raise BadInputError(" ".join([str(error), *hints])) from error
    # A fraction stays text, so that a version such as 3.10 is passed on as it was written.
    return json.loads(plain, object_pairs_hook=once_each, parse_float=str)


def _in_our_words(entry: Json) -> Json:
    ours = {_OUR_WORDS.get(word, word): value for word, value in entry.items() if value is not None}
    if isinstance(ours.get("enabled"), bool) and not ours.pop("enabled"):
        ours["disabled"] = True
    if isinstance(ours.get("type"), dict):  # The address and its kind may be one level down.
        ours |= _in_our_words(ours.pop("type"))
    for word in ("env", "headers"):
        if isinstance(values := ours.get(word), dict):
            ours[word] = {name: _as_text(value) for name, value in values.items() if value is not None}
    if isinstance(ours.get("args"), list):
        ours["args"] = [_as_text(value) for value in ours["args"]]
    return ours


def _as_text(value: Any) -> Any:
    return argument_text(value) if isinstance(value, bool | int) else value
