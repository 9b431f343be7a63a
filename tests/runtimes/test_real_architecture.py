"""A llama-server that knows Glimmer, with a reciter of Glimmer's own architecture. All these tests are slow."""

import json

import pytest

from tests.rig.muse import WINDOW, write_muse
from tests.rig.muse_build import meta_template
from tests.rig.rereading import Caller, opening_of, tokens_read
from tests.rig.scripts import answering, calling, script_of
from tests.rig.servers import http

# The server treats an opening that is longer than the sliding window in another way than a shorter one.
LONG, SHORT = opening_of(WINDOW // 9), opening_of(70)


def test_a_run_passes_in_both_dialects_and_our_prompts_have_the_tokens_of_the_servers_own(muse, scenario, play):
    job = scenario()
    server = muse(script_of(job))
    atem, chat = (play(job, server, dialect=dialect) for dialect in ("atem", "chat"))
    for ledger, verdict in (atem, chat):
        assert verdict.outcome == "passed"
        assert ledger.turns[0].reasoning == "Thinking over step 01 of close-ticket."
        assert ledger.started.runtime.template == "glimmer"
    for ours, theirs in zip(atem.ledger.requests(), chat.ledger.requests(), strict=True):
        rendered = http.post(server.url + "/apply-template", content=theirs.body).json()["prompt"]
        assert server.tokenize(json.loads(ours.body)["prompt"]) == server.tokenize(rendered)
    for ours, theirs in zip(atem.ledger.turns, chat.ledger.turns, strict=True):
        assert ours.ended.usage.prompt_tokens == theirs.ended.usage.prompt_tokens


# By the fifth conversation the checkpoint has slipped back to where chat has its own, and must be made again.
@pytest.mark.parametrize(("opening", "conversations"), [(LONG, 5), (SHORT, 2)], ids=["long", "short"])
def test_a_new_conversation_with_the_same_opening_rereads_no_more_than_through_chat(muse, opening, conversations):
    chat, atem = (Caller(muse((), "--metrics"), dialect) for dialect in ("chat", "atem"))
    # Within the window, the server reads the last 5 tokens of a primer twice.
    allowance = 0 if opening == LONG else 5
    for number in range(conversations):
        theirs, ours = (caller.hold([opening], number) for caller in (chat, atem))
        assert ours.by_server <= theirs.by_server + allowance * ours.primers
        if number:
            assert ours.by_turns == ours.by_server


@pytest.mark.parametrize("slots", [2, -1], ids=["each with its own cache", "sharing one"])
def test_each_slot_keeps_the_opening(muse, slots):
    caller = Caller(muse((), "--metrics", slots=slots), "atem", concurrency=2)
    caller.hold([SHORT] * 2)
    # Each conversation adds about 700 tokens. One that lost the opening would reread 500 more.
    assert caller.hold([SHORT] * 2, 2).by_server < 2 * 750


def test_across_the_runs_of_a_sweep_the_opening_is_read_once(muse, command, app):
    server = muse((), "--metrics")
    command("run", "multi-step/close-ticket", "--trials", 3, "--url", server.url)
    ledgers = [app.store.load(run).ledger for run in app.store.ids()]
    prompts = [json.loads(next(ledger.requests()).body)["prompt"] for ledger in ledgers]
    (opening,) = {prompt.partition("<|start|>user")[0] for prompt in prompts}
    shared = len(server.tokenize(opening))
    longest = [ledger.turns[-1].ended.usage.prompt_tokens for ledger in ledgers]
    assert tokens_read(server) < shared + sum(tokens - shared for tokens in longest) + 100


def test_a_server_that_keeps_the_whole_window_is_primed_only_until_it_shows_that(muse):
    caller = Caller(muse((), "--metrics", "--swa-full"), "atem")
    assert caller.hold([SHORT, opening_of(70, "billing")]).primers == 1


def test_conda_forges_older_build_takes_a_primer(muse_program, llama, tmp_path):
    (template := tmp_path / "meta.jinja").write_text(meta_template(), encoding="utf-8")
    caller = Caller(llama((), "--metrics", "--chat-template-file", template), "atem")
    reading = caller.hold([opening_of(5), opening_of(5, "billing")])
    assert reading.primers == 1  # Its reciter has no sliding window.
    assert reading.by_turns == reading.by_server


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_the_doctor_finds_no_problem(muse, command, dialect):
    script = [
        ('tickets for "printer"', calling("workspace.search_tickets", {"query": "printer"}, "Search first.")),
        ('{"total": 0}', answering("There are none.", "Nothing was found.")),
    ]
    result = command("doctor", "--json", "--url", muse(script).url, "--dialect", dialect)
    passed = {check["name"] for check in result.json["checks"] if check["ok"]}
    assert result.status == 0
    assert passed >= {"template", "tool call", "prefix cache", "speed"}
    assert ("control tokens" in passed) == (dialect == "atem")


def test_a_run_passes_with_dflash(muse_program, muse, scenario, play, tmp_path):
    job = scenario()
    write_muse(tmp_path / "target.gguf", script_of(job), drafter=(drafter := tmp_path / "dflash.gguf"))
    ledger, verdict = play(job, muse(script_of(job), "--spec-type", "draft-dflash", "--model-draft", drafter))
    assert verdict.outcome == "passed"
    assert ledger.started.runtime.speculative
