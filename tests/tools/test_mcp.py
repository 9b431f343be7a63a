import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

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
            tools = {listed.name: McpTool(session, listed, lambda: 1000, pytest.fail) for listed in session.offered}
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


@contextmanager
def serving(port, transport):
    command = [sys.executable, RIG, str(port), transport]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield
        finally:
            server.kill()


def test_a_server_over_http_is_reached_past_any_proxy_and_again_after_its_restart(started, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", (proxy := started(StandIn())).url)
    port = free_port()

    async def work():
        session = McpSession("rig", McpServer(url=f"http://127.0.0.1:{port}/mcp"))
        with serving(port, "streamable-http"):
            assert (await session.call("echo", {"text": "hi"})).text == "hi"
        with serving(port, "streamable-http"):
            text = (await session.call("echo", {"text": "again"})).text
            await session.stop()
        return text

    assert asyncio.run(work()).endswith("may be gone.]\nagain")
    assert proxy.received == []


def test_the_older_http_transport_needs_no_type():
    with serving(port := free_port(), "sse"):
        (result,) = results(McpServer(url=f"http://127.0.0.1:{port}/sse"), ("echo", {"text": "hi"}))
        with pytest.raises(BadInputError, match="HTTP 404"):
            results(McpServer(url=f"http://127.0.0.1:{port}/elsewhere"))
    assert result.text == "hi"


def test_a_server_that_wants_a_key_says_so_without_quoting_the_address():
    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            self.send_error(401)

        do_GET = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            for path in ("mcp", "sse"):
                with pytest.raises(BadInputError, match=r"HTTP 401.*headers") as caught:
                    results(McpServer(url=f"http://127.0.0.1:{server.server_port}/{path}?key=sesame"))
                assert "sesame" not in str(caught.value)
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("server", "cause"),
    [
        (McpServer("no-such-program"), "The program no-such-program was not found"),
        (McpServer(sys.executable, ("-c", "raise SystemExit('no licence')")), "no licence"),
        (McpServer(sys.executable, ("-c", "import time; time.sleep(60)"), timeout=0.5), "did not answer"),
    ],
)
def test_a_server_that_does_not_start_says_why(server, cause):
    with pytest.raises(BadInputError, match=cause):
        results(server)


def test_a_configured_servers_tools_can_be_listed_by_its_name():
    mcp_config.save_config({"rig": McpServer(sys.executable, (RIG,))})
    assert "rig.echo" in [tool.spec.name for tool, _ in asyncio.run(tools_of("rig"))]
    with pytest.raises(BadInputError, match="The servers are: rig"):
        asyncio.run(tools_of("other"))
