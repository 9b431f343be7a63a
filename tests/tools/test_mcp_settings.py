"""Settings as the users of other programs paste them."""

import json
from pathlib import Path

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.tools.mcp_config import (
    McpServer,
    config_path,
    load_config,
    parse_config,
    save_config,
    save_switches,
)
from glimmer_desktop.tools.mcp_variables import resolved

URL = "http://localhost:9000/mcp"


def server_in(text):
    return resolved("a", parse_config(text, "JSON")["a"])


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('{"globalShortcut": "", "mcpServers": {"a": {"command": "x", "env": null}}}', McpServer("x")),
        ('{"mcpServers": { // mine\n "a": {/* "b": 1, */ "command": "x", "args": ["//,]",],},}}',
         McpServer("x", ("//,]",))),
        ('{"inputs": [], "servers": {"a": {"type": "stdio", "command": "x"}}}', McpServer("x", type="stdio")),
        ('{"editor.fontSize": 12, "mcp": {"servers": {"a": {"command": "x"}}}}', McpServer("x")),
        ('\ufeff"a": {\u00a0"command": "x"},', McpServer("x")),
        ('"mcpServers": {"a": {"command": "x", "enabled": false}}', McpServer("x", disabled=True)),
        (f'{{"a": {{"serverUrl": "{URL}", "disabledTools": ["rm"]}}}}', McpServer(url=URL, disabled_tools=("rm",))),
        (f'{{"a": {{"transport": {{"type": "sse", "url": "{URL}"}}}}}}', McpServer(url=URL, type="sse")),
        ('{"a": {"command": "x", "args": [80], "env": {"PORT": 5432, "PY": 3.10, "ON": true, "NO": null}}}',
         McpServer("x", ("80",), {"PORT": "5432", "PY": "3.10", "ON": "true"})),
        ('{"a": {"command": "x", "timeout": 0.5}}', McpServer("x", timeout=0.5)),
        ('{"a": {"command": "x -y \\"a b\\""}}', McpServer("x", ("-y", "a b"))),
        ('{"a": {"command": "x", "args": ["${env:PLACE}", "${PLACE}", "${userHome}"]}}',
         McpServer("x", ("9000", "${PLACE}", str(Path.home())))),
        ('{"a": {"url": "http://localhost:${PLACE}/${UNSET_PATH:-mcp}"}}', McpServer(url=URL)),
    ],
)  # fmt: skip
def test_settings_are_read(text, wanted, monkeypatch):
    monkeypatch.setenv("PLACE", "9000")
    assert server_in(text) == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "should look like"),
        ("/* a\nb */ {\n  oops", "line 3, column 3"),
        ('{"mcpServers": []}', "listed by name"),
        ('{"command": "x"}', "needs a name"),
        ('{"a": {"comand": "x"}}', "and has comand"),
        ('{"a": {"command": 5}}', "command"),
        ('{"a": {"url": "ws://localhost"}}', "must start with http"),
        (f'{{"a": {{"command": "x", "url": "{URL}"}}}}', "both"),
        ('{"a": {"command": "x"}, "a": {"command": "y"}}', "a is there twice"),
        ('{"a": {"command": "C:\\Users\\x.exe"}}', "backslash"),
        ("{“a”: {}}", "straight quotation marks"),
        ('{"a": {"command": "x", "env": {"KEY": "${input:key}"}}}', r"KEY has \$\{input:key\}"),
        ('{"a": {"command": "x", "args": ["${workspaceFolder}/a"]}}', "only an editor"),
        ('{"a": {"command": "x", "env": {"KEY": "${env:NOT_SET_HERE}"}}}', "Set the environment variable NOT_SET"),
        ('{"a": {"command": "x", "cwd": "no-such-folder"}}', "does not exist"),
        ('{"a": {"command": "x", "envFile": "no-such.env"}}', "no-such.env"),
    ],
)
def test_settings_are_refused_with_the_cause(text, cause):
    with pytest.raises(BadInputError, match=cause):
        server_in(text)


def test_a_setting_with_no_effect_is_named():
    notes = []
    parse_config('{"a": {"command": "x", "alwaysAllow": ["rm"], "irreversable": true}}', "JSON", notes.append)
    assert notes == ["These settings of a have no effect here: alwaysAllow, irreversable."]


def test_a_file_of_variables_is_read(tmp_path):
    (path := tmp_path / ".env").write_bytes(b'# A=0\r\nexport B="two # words"\r\nC=3 # three\r\nD=\r\nE=5\r\n')
    server = server_in(json.dumps({"a": {"command": "x", "envFile": str(path), "env": {"E": "mine"}}}))
    assert server.env == {"B": "two # words", "C": "3", "D": "", "E": "mine"}


def test_keys_in_the_pasted_json_are_not_written_to_the_file():
    save_config(parse_config('{"a": {"command": "x", "env": {"API_KEY": "sesame", "TZ": "UTC"}}}', "JSON"))
    assert b"sesame" not in config_path().read_bytes()
    assert resolved("a", load_config()["a"]).env == {"API_KEY": "sesame", "TZ": "UTC"}


def test_a_switch_does_not_lose_a_key_that_was_written_into_the_file():
    config_path().write_text('{"a": {"command": "x", "env": {"API_KEY": "sesame"}}}')
    save_switches({"a": {"disabled_tools": ("rm",)}})
    assert load_config() == {"a": McpServer("x", env={"API_KEY": "sesame"}, disabled_tools=("rm",))}
