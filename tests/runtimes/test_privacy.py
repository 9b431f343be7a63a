"""Where traffic goes, and where keys never do."""

import asyncio
import json
import stat
import sys

import keyring
import pytest

from glimmer_desktop.runtimes import connection
from glimmer_desktop.runtimes.kinds import discover
from glimmer_desktop.storage import keys
from tests.rig.scripts import answering
from tests.rig.servers import free_port
from tests.rig.standin import Reply, StandIn, llama_routes, llama_stream

DONE = answering("Done.")
RUN = ("run", "multi-step/close-ticket", "--url")


def guarded(routes, key):
    def guard(reply):
        def answer(request):
            if (given := request.headers.get("authorization")) != f"Bearer {key}":
                return Reply({"error": {"message": f"Invalid key: {given}"}}, 401)
            return reply(request) if callable(reply) else reply

        return answer

    return {path: guard(reply) for path, reply in routes.items()}


def test_a_proxy_in_the_environment_never_sees_a_prompt(faulty, started, command, monkeypatch):
    proxy, server = started(StandIn()), faulty(DONE)
    for name in ("HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    monkeypatch.setenv("NO_PROXY", "")
    assert command(*RUN, server.url).status == 1
    assert len(server.bodies("/completion")) == 2
    assert proxy.received == []


def test_a_redirect_is_never_followed(faulty, started, command):
    elsewhere = started(StandIn())
    assert command(*RUN, faulty(Reply(b"", 308, (("Location", elsewhere.url + "/completion"),))).url).status == 3
    assert elsewhere.received == []


def test_a_run_connects_to_its_runtime_and_to_nothing_else(faulty, command, monkeypatch):
    import socket

    reached, connect = set(), socket.socket.connect
    monkeypatch.setattr(
        socket.socket, "connect", lambda self, address: reached.add(address[:2]) or connect(self, address)
    )
    command(*RUN, (server := faulty(DONE)).url)
    assert reached == {("127.0.0.1", server.port)}


def test_a_remote_runtime_gets_nothing_until_the_user_agrees_once(faulty, command, monkeypatch):
    monkeypatch.setattr(connection, "is_loopback", lambda url: False)  # Our own server, standing in for a remote one.
    server = faulty(DONE)
    status, _, said = command(*RUN, server.url)
    assert status == 2
    assert server.received == []
    assert "--allow-remote" in said
    assert "records leave this machine" in command(*RUN, server.url, "--allow-remote").err
    assert command(*RUN, server.url).status == 1


@pytest.mark.parametrize(
    "listed", [{"name": "big:latest", "remote_host": "https://cloud.example"}, {"name": "big:120b-cloud"}]
)
def test_an_ollama_cloud_model_needs_consent_too(started, command, listed):
    server = started(StandIn({"/api/version": {"version": "0.32.8"}, "/api/tags": {"models": [listed]}}))
    status, _, said = command(*RUN, server.url)
    assert status == 2
    assert "--allow-remote" in said
    assert all(request.method == "GET" for request in server.received)


@pytest.mark.parametrize("given", ["right-key-4711", "wrong-key-4711"])
def test_a_key_is_in_no_file_and_no_output(started, command, monkeypatch, home, tmp_path, given):
    server = started(StandIn(guarded(llama_routes(lambda request: llama_stream(DONE)), "right-key-4711")))
    monkeypatch.setenv(keys.KEY_VARIABLE, given)
    results = [command(*RUN, server.url, "--out", tmp_path / "run.json"), command("doctor", "--url", server.url)]
    results.append(command("runtimes", "save", "mine", "--url", server.url))
    assert results[0].status == (1 if given.startswith("right") else 3)
    written = [path.read_bytes() for path in (*home.rglob("*"), tmp_path / "run.json") if path.is_file()]
    assert not any(b"key-4711" in data for data in (*written, repr(results).encode()))


def test_a_key_comes_from_the_keyring_when_a_server_asks_for_one(started, command, monkeypatch):
    server = started(StandIn(guarded(llama_routes(lambda request: llama_stream(DONE)), "kept")))
    monkeypatch.setattr(keyring, "get_password", lambda service, name: {server.url: "kept"}.get(name))
    assert command(*RUN, server.url).status == 1


def test_looking_for_servers_lists_their_models_and_sends_no_key(faulty, started, monkeypatch):
    server, locked, site = (
        faulty(DONE),
        started(StandIn(otherwise=Reply({}, 401))),
        started(StandIn(otherwise=Reply(b"<html>"))),
    )
    monkeypatch.setenv("GLIMMER_DESKTOP_PORTS", f"{server.port},{free_port()},{site.port},{locked.port}")
    monkeypatch.setenv(keys.KEY_VARIABLE, "secret")
    found = asyncio.run(discover())
    assert found == [(server.url, "llama.cpp", ("scripted.gguf",), False), (locked.url, "A server", (), True)]
    assert "secret" not in json.dumps(
        [request.headers for asked in (server, locked, site) for request in asked.received]
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_data_folder_is_its_owners_alone(command, home):
    home.mkdir(mode=0o755)
    command("history")
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
