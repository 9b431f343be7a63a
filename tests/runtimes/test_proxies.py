"""A runtime behind a proxy that wants a password, or that serves it under a path."""

import base64
import json
import shutil
import subprocess

import keyring
import pytest

from glimmer_desktop.storage import keys
from glimmer_desktop.views.inspection import as_curl
from tests.rig.scripts import answering
from tests.rig.standin import Reply, StandIn, llama_routes, llama_stream, ollama_routes

RUN = ("run", "multi-step/close-ticket")
PASSWORD, TYPED = "s3same@:/ü", "s3same@:%2F%C3%BC"
TOKEN = base64.b64encode(f"ada:{PASSWORD}".encode()).decode()


def runtime():
    return llama_routes(lambda request: llama_stream(answering("Done.")))


def behind_a_login(routes, token=TOKEN):
    def answer(request):
        if request.headers.get("authorization") != f"Basic {token}":
            return Reply(b"<html>401</html>", 401, (("WWW-Authenticate", 'Basic realm="models"'),))
        reply = routes.get(request.path, Reply({}, 404))
        return reply(request) if callable(reply) else reply

    return StandIn(otherwise=answer)


def assert_kept_secret(results, *folders):
    written = [path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()]
    for secret in ("s3same", TOKEN):
        assert not any(secret.encode() in data for data in (*written, repr(results).encode()))


def test_a_login_in_the_address_is_used_and_is_in_no_file_and_no_output(started, command, tmp_path):
    url = f"http://ada:{TYPED}@127.0.0.1:{started(behind_a_login(runtime())).port}"
    results = [
        command(*RUN, "--url", url, "--out", tmp_path / "run.json"),
        command("runtimes", "save", "mine", "--url", url),
        command("doctor", "--url", url),
        command("export", "--export-private", "--out", tmp_path / "all.json"),
    ]
    assert results[0].status == 1
    assert "the password was not saved" in results[1].err
    assert_kept_secret(results, tmp_path)


@pytest.mark.parametrize("place", ["host:port", "two words", "host/a@b", "host?x=1"])
def test_an_address_that_is_refused_does_not_show_its_password(command, place):
    result = command(*RUN, "--url", f"http://ada:{TYPED}@{place}")
    assert result.status == 2
    assert_kept_secret(result)


def test_a_server_that_quotes_the_login_back_does_not_get_it_stored(started, command, tmp_path):
    routes = runtime() | {"/completion": Reply({"error": f"Basic {TOKEN} is ada with {PASSWORD}"}, 500)}
    result = command(*RUN, "--url", f"ada:{TYPED}@127.0.0.1:{started(behind_a_login(routes)).port}")
    assert "is ada with [key]" in result.out + result.err
    assert_kept_secret(result, tmp_path)


@pytest.mark.parametrize("login", ["ada:plain", f"ada:{PASSWORD}"])
def test_a_login_can_be_given_as_the_key(started, command, monkeypatch, login):
    server = started(behind_a_login(runtime(), base64.b64encode(login.encode()).decode()))
    monkeypatch.setenv(keys.KEY_VARIABLE, login)
    assert command(*RUN, "--url", server.url).status == 1


@pytest.mark.skipif(not shutil.which("sh"), reason="the command is for a POSIX shell")
def test_the_copied_curl_command_logs_in_and_holds_no_password(started, scenario, play, monkeypatch):
    server = started(behind_a_login(runtime()))
    monkeypatch.setenv(keys.KEY_VARIABLE, f"ada:{PASSWORD}")
    ledger = play(scenario(), server).ledger
    copied = as_curl(ledger, next(ledger.requests()))
    assert_kept_secret(copied)
    assert b"Done." in subprocess.run(["sh"], input=copied.encode(), capture_output=True, check=True).stdout


@pytest.mark.parametrize(("login", "words"), [("", "wants a user name and password"), ("ada:no@", "refused the user")])
def test_a_missing_or_wrong_login_is_named(started, command, login, words):
    result = command("doctor", "--url", f"{login}127.0.0.1:{started(behind_a_login(runtime())).port}")
    assert result.status == 3
    assert words in result.out


def test_a_saved_runtime_has_its_login_from_the_keyring(started, command, monkeypatch):
    kept = {}
    monkeypatch.setattr(keyring, "set_password", lambda service, name, key: kept.update({name: key}))
    monkeypatch.setattr(keyring, "get_password", lambda service, name: kept.get(name))
    command("runtimes", "save", "mine", "--url", f"ada:{TYPED}@127.0.0.1:{started(behind_a_login(runtime())).port}")
    monkeypatch.setattr(keys, "_until_exit", {})
    assert command(*RUN).status == 1


def test_a_login_typed_in_the_window_is_used_and_leaves_the_screen(window, started, tmp_path):
    server = started(behind_a_login(runtime()))

    async def story(user):
        await user.go("Runtime")
        await user.type("Address", f"ada:{TYPED}@127.0.0.1:{server.port}")
        await user.click("Connect")
        await user.reads("Connected to scripted.gguf")
        return user.words, (await user.find("Address")).text()

    assert_kept_secret(window(story), tmp_path)


@pytest.mark.parametrize("typed", ["/api", "/api/", "/api/v1", "/api/v1/chat/completions"])
def test_a_runtime_that_is_served_under_api_is_reached_there(started, command, typed):
    server = started(StandIn(ollama_routes() | {f"/api{path}": reply for path, reply in runtime().items()}))
    assert command(*RUN, "--url", server.url + typed).status == 1
    assert len(server.bodies("/api/completion")) >= 1


@pytest.mark.parametrize("prefix", ["", "/api"])
def test_api_may_be_ollamas_own_path_or_a_proxys(started, command, tmp_path, prefix):
    routes = ollama_routes() | {"/api/generate": lambda request: iter([b'{"done": true}\n'])}
    server = started(StandIn({prefix + path: reply for path, reply in routes.items()}))
    assert command(*RUN, "--url", f"{server.url}/api", "--out", tmp_path / "run.json", "--export-private").status == 1
    assert json.loads((tmp_path / "run.json").read_bytes())["runs"][0]["runtime"]["url"] == server.url + prefix
