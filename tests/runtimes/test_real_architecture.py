"""A llama-server that knows Glimmer, with a reciter of Glimmer's own architecture. All these tests are slow."""

import json

import pytest

from glimmer_desktop.runtimes.catalogue import DRAFTER
from tests.rig.muse import WINDOW, write_muse
from tests.rig.muse_build import meta_template
from tests.rig.programs import wrapped
from tests.rig.rereading import Caller, opening_of, tokens_read
from tests.rig.scripts import answering, calling
from tests.rig.servers import http

# The server treats an opening that is longer than the sliding window in another way than a shorter one.
LONG, SHORT = opening_of(WINDOW // 9), opening_of(70)
SHOP_SCENARIO = """
title: Cancel an order
description: Its opening is the same in each trial, and its question is not.
system: You work in a bookshop.
variables: {buyer: person}
records:
  orders: [{id: O-1, status: waiting}]
tools:
  - name: shop.cancel
    description: Cancel an order.
    parameters: {type: object, properties: {id: {type: string}}, required: [id]}
    effect: {kind: update, collection: orders, set: {status: cancelled}}
prompts: ["${buyer.name} wants to cancel the order O-1, and has said so twice."]
checks:
  - {kind: records, name: It is cancelled, collection: orders, where: {id: O-1, status: cancelled}}
solutions:
  - [{call: shop.cancel, with: {id: O-1}}, {say: It is cancelled.}]
"""
SHOP_SCRIPT = [
    ("has said so twice", calling("shop.cancel", {"id": "O-1"}, "That is plain enough.")),
    ("That is plain enough.", answering("It is cancelled.", "Nothing is left to do.")),
]


@pytest.fixture
def shop(home):
    """The name of a track of one small scenario."""
    (folder := home / "tracks" / "shop").mkdir(parents=True)
    (folder / "track.yaml").write_text("title: Shop\ndescription: One order.\nscenarios: [cancel]\n")
    (folder / "cancel.yaml").write_text(SHOP_SCENARIO)
    return "shop"


def ledgers(app):
    return sorted((app.store.load(run).ledger for run in app.store.ids()), key=lambda ledger: ledger.started.seed)


def test_a_run_passes_in_both_dialects_with_the_very_same_tokens(muse, shop, scenario, play):
    job, server = scenario(f"{shop}/cancel"), muse(SHOP_SCRIPT)
    atem, chat = (play(job, server, dialect=dialect) for dialect in ("atem", "chat"))
    for ledger, verdict in (atem, chat):
        assert verdict.outcome == "passed"
        assert ledger.turns[0].reasoning == "That is plain enough."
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


def test_across_the_runs_of_a_sweep_the_opening_is_read_once(muse, shop, command, app):
    server = muse(SHOP_SCRIPT, "--metrics")
    assert command("run", shop, "--trials", 3, "--url", server.url).status == 0
    first, *later = usages = [turn.ended.usage for ledger in ledgers(app) for turn in ledger.turns]
    assert first.prompt_tokens > 400
    assert max(usage.prompt_tokens - usage.cached_tokens for usage in later) < 200
    # The first turn's usage cannot show the 5 tokens that were read twice.
    assert tokens_read(server) == sum(usage.prompt_tokens - usage.cached_tokens for usage in usages) + 5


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


def test_the_built_in_runtime_runs_a_sweep_with_dflash_in_two_slots(muse_program, shop, command, app, home, tmp_path):
    (home / "models").mkdir()
    model = write_muse(tmp_path / "muse.gguf", SHOP_SCRIPT, drafter=home / "models" / DRAFTER.name)
    settings = ("--dflash", "--slots", 2, "--context", 32768)
    # On a busy machine, its threads spend most of their time waiting for each other.
    program = wrapped(tmp_path, muse_program, 'set -- "$@" --threads 1 --spec-draft-threads 1')
    assert command("setup", model, "--llama-server", program, *settings).status == 0
    assert command("run", shop, "--trials", 3).status == 0
    runs = ledgers(app)
    assert len(runs) == 3
    for ledger in runs:
        assert ledger.started.runtime.speculative
        assert ledger.started.settings.concurrency == 2
        assert ledger.turns[0].ended.usage.drafted_tokens > 0
    first_turns = [ledger.turns[0].ended.usage for ledger in runs]
    reread_opening = [usage for usage in first_turns if usage.prompt_tokens - usage.cached_tokens > 200]
    assert len(reread_opening) <= 2  # Once for each slot.
