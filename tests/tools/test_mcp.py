import asyncio
import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.tools import mcp_config
from glimmer_desktop.tools.mcp import McpSession, McpTool, tools_of
from glimmer_desktop.tools.mcp_config import McpServer
from tests.rig.scripts import answering, calling
from tests.rig.servers import free_port
from tests.rig.standin import StandIn

RIG = str(Path(__file__).parents[1] / "rig" / "mcp_server.py")


def results(server, *calls):
    async def work():
        session = McpSession("rig", server)
        try:
            await session.start()
            tools = {listed.name: McpTool(session, listed, lambda: 1000) for listed in session.listed}
            return [await tools[name].commit(await tools[name].prepare(arguments), None) for name, arguments in calls]
        finally:
            await session.stop()

    return asyncio.run(work())


@pytest.mark.parametrize("allowed", [True, False])
def test_a_real_public_server_is_called_only_with_permission(command, faulty, tmp_path, allowed):
    config = {"mcpServers": {"time": {"command": sys.executable, "args": ["-m", "mcp_server_time"]}}}
    (tmp_path / "mcp.json").write_text(json.dumps(config))
    arguments = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    server = faulty(calling("time.convert_time", arguments), answering("Done."))
    assert (
        command(
            "ask", "What time?", "--mcp", tmp_path / "mcp.json", "--url", server.url, *["--allow-writes"] * allowed
        ).status
        == 0
    )
    assert ("21:00:00+09:00" in server.bodies("/completion")[1]["prompt"]) == allowed


def test_a_server_that_hangs_or_dies_is_a_tool_error_and_is_started_anew():
    echo = ("echo", {"text": "hi"})
    hung, after_hang, dead, after_death = results(
        McpServer(sys.executable, (RIG,), timeout=6), ("hang", {}), echo, ("die", {}), echo
    )
    assert not hung.ok
    assert "did not answer within 6 seconds" in hung.text
    assert not dead.ok
    assert after_hang.text == after_death.text == "hi"


def test_a_server_that_refuses_a_call_goes_on_running():
    before, refused, after = results(
        McpServer(sys.executable, (RIG,)), ("process", {}), ("refuse", {}), ("process", {})
    )
    assert "rig failed: Not like that" in refused.text
    assert after.text == before.text


def test_a_server_gets_its_own_variables_but_not_our_key_and_a_long_result_says_so(monkeypatch):
    monkeypatch.setenv("GLIMMER_DESKTOP_API_KEY", "ours")
    monkeypatch.setenv("SOURCE", "theirs")
    server = McpServer(sys.executable, (RIG,), env={"TOKEN": "${SOURCE}"})
    token, key, long = results(
        server,
        ("variable", {"name": "TOKEN"}),
        ("variable", {"name": "GLIMMER_DESKTOP_API_KEY"}),
        ("echo", {"text": "ab", "times": 5000}),
    )
    assert token.text == "theirs"
    assert key.text == "unset"
    assert "first 1,000 of 10,000 characters" in long.text


def test_a_server_over_http_is_reached_past_any_proxy(started, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", (proxy := started(StandIn())).url)
    with subprocess.Popen(
        [sys.executable, RIG, str(port := free_port())], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            (result,) = results(McpServer(url=f"http://127.0.0.1:{port}/mcp"), ("echo", {"text": "hi"}))
        finally:
            server.kill()
    assert result.text == "hi"
    assert proxy.received == []


@pytest.mark.parametrize(
    ("server", "cause"),
    [
        (McpServer("no-such-program"), "No such file"),
        (McpServer(sys.executable, ("-c", "raise SystemExit('no licence')")), "no licence"),
        (McpServer(sys.executable, ("-c", "import time; time.sleep(60)"), timeout=0.5), "did not answer"),
    ],
)
def test_a_server_that_does_not_start_says_why(server, cause):
    with pytest.raises(BadInputError, match=cause):
        results(server)


def test_keys_in_the_pasted_json_are_not_written_to_the_file():
    servers = mcp_config.parse_config(
        '{"mcpServers": {"a": {"command": "x", "env": {"API_KEY": "sesame", "TZ": "UTC"}}}}', "JSON"
    )
    mcp_config.save_config(servers)
    assert b"sesame" not in mcp_config.config_path().read_bytes()
    assert mcp_config.resolved("a", mcp_config.load_config()["a"].env) == {"API_KEY": "sesame", "TZ": "UTC"}


@pytest.mark.parametrize("text", ["[]", "{", '{"mcpServers": {"a": {}}}', '{"mcpServers": {"a": {"command": 5}}}'])
def test_json_of_another_shape_is_refused(text):
    with pytest.raises(BadInputError):
        mcp_config.parse_config(text, "JSON")


def test_a_configured_servers_tools_can_be_listed_by_its_name():
    mcp_config.save_config({"rig": McpServer(sys.executable, (RIG,))})
    assert asyncio.run(tools_of("rig"))[0].spec.name == "rig.echo"
    with pytest.raises(BadInputError, match="The servers are: rig"):
        asyncio.run(tools_of("other"))
