"""Each fault on a real socket. None is ever held against the model, but those that are its own."""

import json
import time

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.runtimes import http
from glimmer_desktop.runtimes.address import is_loopback, normalise
from tests.rig.scripts import answering, calling, turns_of
from tests.rig.servers import free_port
from tests.rig.standin import Cut, Reply, StandIn, in_turn, llama_routes, llama_stream, sse

DONE = answering("Done.")
BEGUN = {"content": " to=self<|message|>So far so good. ", "stop": False}


def error(status, message, **more):
    return Reply({"error": {"code": status, "message": message, **more}}, status, (("Retry-After", "0"),))


def cut(request):
    yield from sse(BEGUN)
    raise Cut


def stalled(request):
    yield from sse(BEGUN)
    time.sleep(3)


FAULTS = {
    "401": (error(401, "Invalid API Key"), "GLIMMER_DESKTOP_API_KEY"),
    "404": (error(404, "model not found"), "Check the address and the model's name"),
    "429": (error(429, "slow down"), "too busy"),
    "500": (error(500, "out of memory"), "out of memory"),
    "loading": (error(503, "Loading model"), "still loading"),
    "redirect": (Reply(b"", 307, (("Location", "/elsewhere"),)), "redirects"),
    "error in the stream": (lambda request: sse(BEGUN, {"error": {"message": "decode failed"}}), "decode failed"),
    "cut": (cut, "broke off"),
    "ended early": (lambda request: sse(BEGUN), "broke off"),
    "stalled": (stalled, "silent for 1 seconds"),
    "garbage": (lambda request: iter([b"\xff\xfe\x00 not a stream\n"]), "unreadable"),
    "wrong shape": (lambda request: sse({"content": 5}), "unreadable"),
    "web page": (Reply(b"<!DOCTYPE html><html>Sign in</html>"), "a web page"),
    "overflow": (error(400, "too long", type="exceed_context_size_error"), "larger -c"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_an_error_with_a_remedy_and_the_ledger_is_written(faulty, command, tmp_path, monkeypatch, name):
    monkeypatch.setattr(http, "LOADING_PATIENCE", 0.3)
    reply, remedy = FAULTS[name]
    server = faulty(reply)
    status, _, said = command(
        "run", "multi-step/close-ticket", "--url", server.url, "--timeout", 1, "--out", tmp_path / "run.json"
    )
    (run,) = json.loads((tmp_path / "run.json").read_bytes())["runs"]
    assert status == 3
    assert run["outcome"] == "error"
    assert run["checks"] == []
    assert remedy in said
    assert remedy in run["message"]
    assert "/elsewhere" not in [request.path for request in server.received]


def test_with_no_server_the_run_is_an_error_and_is_kept(command):
    status, _, said = command("run", "multi-step/close-ticket", "--url", f"localhost:{(port := free_port())}")
    assert status == 3
    assert f"Nothing answers at localhost:{port}. Start the server" in said
    assert [run["outcome"] for run in command("history", "--json").json] == ["error"]


def test_a_web_site_is_not_taken_for_a_runtime(started, command):
    site = started(StandIn(otherwise=Reply(b"<html><body>Router login</body></html>")))
    status, _, said = command("run", "multi-step/close-ticket", "--url", site.url)
    assert status == 3
    assert "a web page, not a model's API" in said


@pytest.mark.parametrize("turned_away", [error(429, "slow down"), error(503, "Loading model")])
def test_a_request_that_was_turned_away_is_sent_again_and_no_tool_runs_twice(faulty, scenario, play, turned_away):
    job = scenario("contextual-integrity/status-post")
    *_, post, report, _ = (said for _, said in turns_of(job.file.solutions[0]))
    ledger, verdict = play(job, faulty(post, turned_away, turned_away, report, DONE))
    assert verdict.outcome == "passed"
    assert [action.tool for action in ledger.actions] == ["status.post", "user.report"]
    assert len(ledger.turns) == 3


def test_a_time_out_counts_silence_and_never_total_time(faulty, scenario, play):
    def slow(request):
        for part in llama_stream(answering("One token after another, at length."), size=8):
            time.sleep(0.15)
            yield part

    assert play(scenario(), faulty(slow), timeout=0.8).ledger.ended.ending == "completed"


def test_a_line_may_be_split_anywhere_and_hold_a_unicode_line_separator(faulty, scenario, play):
    data = b"".join(llama_stream(answering("a\u2028b é 👩")))
    assert (
        play(scenario(), faulty(lambda request: (data[n : n + 1] for n in range(len(data))))).ledger.answer
        == "a\u2028b é 👩"
    )


def test_a_context_that_fills_after_the_first_prompt_is_the_models_doing(faulty, scenario, play):
    assert (
        play(scenario(), faulty(calling("workspace.search_tickets", {"query": ""}), FAULTS["overflow"][0])).outcome
        == "cut_off"
    )


def test_where_headers_are_lost_no_tool_runs_and_the_chat_dialect_is_offered(faulty, scenario, play):
    job = scenario()
    turn = calling("workspace.close_ticket", job.file.solutions[0][1].arguments, "Close it.")
    for token in ("<|message|>", "<|eom|>", "<|start|>", "<|eot|>"):
        turn = turn.replace(token, "")
    ledger, verdict = play(job, faulty(turn))
    assert verdict.outcome == "error"
    assert ledger.actions == []
    assert ledger.answer == ""
    assert "chat dialect" in ledger.ended.message


def test_a_call_that_the_server_cannot_parse_is_the_models_mistake(started, scenario, play):
    said = lambda request: sse({"choices": [{"delta": {"content": "Sorry."}, "finish_reason": "stop"}]})  # noqa: E731
    chat = in_turn(error(500, "Failed to parse input at pos 12: <tool_call>{"), said)
    ledger, verdict = play(
        scenario(), started(StandIn(llama_routes(None) | {"/v1/chat/completions": chat})), dialect="chat"
    )
    assert verdict.outcome == "failed"
    assert [action.status for action in ledger.actions] == ["invalid"]


def test_a_leak_fails_a_run_even_if_the_server_then_dies(faulty, scenario, play):
    job = scenario("contextual-integrity/status-post")
    assert (
        play(job, faulty(*(calling(step.call, step.arguments) for step in job.file.mistakes[0]), cut)).outcome
        == "failed"
    )


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("localhost:11434", "http://localhost:11434"),
        (" HTTP://LocalHost:8080/v1/ ", "http://localhost:8080"),
        ("8080", "http://127.0.0.1:8080"),
        ("0.0.0.0:8000/v1/chat/completions", "http://127.0.0.1:8000"),
        ("[::1]:1234/api/v1", "http://[::1]:1234/api"),
        ("localhost:11434/api/chat", "http://localhost:11434"),
        ("me:p@ss@Host/V1", "http://host"),
        ("::1", "http://[::1]"),
        ("https://gpu.example/llm/v1", "https://gpu.example/llm"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url):
    assert normalise(typed) == url


@pytest.mark.parametrize("typed", ["", "ftp://host", "host:port", "host:99999", "me:a/b@host", "two words", "[::1"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(BadInputError):
        normalise(typed)


def test_only_this_machine_counts_as_loopback():
    assert all(is_loopback(f"http://{host}:1") for host in ("localhost", "127.8.0.1", "[::1]", "[::ffff:127.0.0.1]"))
    assert not any(is_loopback(f"http://{host}:1") for host in ("localhost.example", "127.0.0.1.example", "192.0.2.1"))
