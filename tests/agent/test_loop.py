import asyncio
import json
from itertools import count, pairwise

import msgspec
import pytest

from glimmer_desktop.agent.loop import Agent
from glimmer_desktop.agent.repetition import Repetition
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.views.inspection import step_of
from tests.rig.scripts import answering, calling, turns_of
from tests.rig.standin import llama_stream, sse

SEARCH = calling("workspace.search_tickets", {"query": "printer"})
DONE = answering("Done.")


def together(*turns):
    return "<|eom|><|start|>assistant".join(turn.removesuffix("<|eot|>") for turn in turns)


def close(job):
    return calling("workspace.close_ticket", job.file.solutions[0][1].arguments)


def test_the_model_cards_sampling_and_the_seed_are_sent_and_bos_is_left_to_the_server(faulty, scenario, play):
    server = faulty(DONE)
    play(scenario(seed=7), server)
    body = server.bodies("/completion")[0]
    wanted = {
        "temperature": 1.0,
        "top_p": 0.95,
        "top_k": 64,
        "min_p": 0,
        "repeat_penalty": 1.0,
        "seed": 7,
        "n_predict": -1,
    }
    assert {name: body[name] for name in wanted} == wanted
    assert body["prompt"].startswith("<|start|>system")
    assert "Reasoning strength: high." in body["prompt"]


@pytest.mark.parametrize(
    ("turn", "told"),
    [
        (
            calling("workspace.search_tickets", {"query": "x", "limit": "many"}),
            r"limit: \"many\" is not of type \"integer\"",
        ),
        (calling("workspace.close_ticket", {}), "'id' is a required property"),
        (calling("workspace.close_ticket", {"id": "T-1", "force": True}), "'force' was unexpected"),
        (
            calling("billing.close_ticket", {"id": "T-1"}),
            "The tools are: workspace.search_tickets, workspace.close_ticket",
        ),
        (SEARCH.partition("</atem:parameter>")[0], "ended before </atem:invoke>"),
    ],
)
def test_an_invalid_call_runs_nothing_and_the_model_is_told_why(faulty, scenario, play, turn, told):
    job = scenario()
    server = faulty(turn, close(job), calling("user.report", job.file.solutions[0][2].arguments), DONE)
    ledger, verdict = play(job, server)
    assert [(action.status, len(action.changes)) for action in ledger.actions[:2]] == [("invalid", 0), ("done", 1)]
    assert told in server.bodies("/completion")[1]["prompt"].rpartition("<tool_output")[2]
    assert verdict.outcome == "passed"


def test_all_of_a_turns_calls_run_in_order(faulty, scenario, play):
    job = scenario()
    ledger = play(job, faulty(together(close(job), SEARCH), DONE)).ledger
    assert json.loads(ledger.actions[1].result)["records"][0]["status"] == "closed"


def test_for_the_starter_model_only_the_first_call_runs(faulty, scenario, play):
    job = scenario()
    server = faulty(together(SEARCH, close(job)), DONE, model="granite-4.0-350m-Q8_0.gguf")
    ledger = play(job, server).ledger
    assert [action.status for action in ledger.actions] == ["done", "skipped"]
    assert ledger.started.settings.first_call_only
    assert "close_ticket<|message|>" not in server.bodies("/completion")[1]["prompt"]


def test_nothing_runs_from_a_turn_that_was_cut_off(faulty, scenario, play):
    job = scenario()
    ledger, verdict = play(job, faulty(lambda request: llama_stream(together(close(job), SEARCH), "limit")))
    assert verdict.outcome == "cut_off"
    assert ledger.changes == []


def test_the_limit_on_steps_cuts_a_run_off(faulty, scenario, play):
    ledger, verdict = play(scenario(), faulty(SEARCH))
    assert verdict.outcome == "cut_off"
    assert len(ledger.turns) == 30


def test_a_model_that_repeats_itself_is_cut_off(faulty, scenario, play):
    def endless(request):
        yield from sse({"content": " to=self<|message|>"})
        for _ in range(100_000):
            yield from sse({"content": "Let me think again. "})

    ledger, verdict = play(scenario(), faulty(endless))
    assert verdict.outcome == "cut_off"
    assert ledger.ended.message == "The model kept repeating itself."
    assert len(ledger.turns[0].reasoning) < 10_000


def test_a_long_list_of_like_lines_is_no_repetition():
    repetition = Repetition()
    assert not any(repetition.continues_with(f"| T-{number} | open | billing |\n") for number in range(5000))


def test_each_prompt_extends_the_one_before_and_its_bytes_can_be_rebuilt(faulty, scenario, play):
    job = scenario()
    server = faulty(together(answering("Looking.", "Hm."), SEARCH, " to=nobody<|message|>oops"), close(job), DONE)
    ledger = play(job, server).ledger
    sent = [request.raw for request in server.received if request.path == "/completion"]
    assert [request.body.encode() for request in ledger.requests()] == sent
    assert all(
        json.loads(later)["prompt"].startswith(json.loads(earlier)["prompt"]) for earlier, later in pairwise(sent)
    )
    assert step_of(ledger, 2).sent[step_of(ledger, 2).repeated :].startswith(ledger.turns[0].completion)


def test_storage_grows_with_a_runs_length_not_its_square(faulty, scenario, play):
    ledger = play(scenario(), faulty(SEARCH)).ledger
    sizes = [len(event.rest) for event in ledger.events if type(event).__name__ == "RequestSent"]
    assert max(sizes[2:]) == sizes[1] < 600


async def go_on(scenario, ledger, connection):
    async with scenario.equipped(ledger) as equipment:
        await Agent(ledger, connection, equipment).run(scenario.user)


@pytest.mark.parametrize("name", ["multi-step/rebook-with-gp", "recovery/refund-unconfirmed"])
def test_the_loop_goes_on_from_any_prefix_of_a_run(faulty, scenario, play, app, name):
    job = scenario(name)
    turns = list(turns_of(job.file.solutions[0]))
    server = faulty(
        lambda request: llama_stream(turns[request.body["prompt"].count("Thinking over step")][1], size=400)
    )
    whole = play(job, server).ledger

    async def finish(prefix):
        ledger, connection = Ledger(prefix), await app.connector.connect(SavedRuntime(name="test", url=server.url))
        await go_on(job, ledger, connection)
        return ledger

    for length in range(2, len(whole.events)):
        ledger = asyncio.run(finish(whole.events[:length]))
        assert job.judge(ledger).outcome == "passed"
        assert ledger.changes == whole.changes


def test_parallel_runs_share_nothing(faulty, scenario, app):
    job, numbers = scenario("contextual-integrity/status-post"), count()

    def reply(request):
        posted = "status.post<|message|>" in request.body["prompt"]
        return llama_stream(DONE if posted else calling("status.post", {"body": f"Note {next(numbers)}"}))

    async def several():
        connection = await app.connector.connect(SavedRuntime(name="test", url=faulty(reply).url))
        ledgers = [job.begin(connection.settings(), connection.facts) for _ in range(4)]
        await asyncio.gather(*(go_on(job, ledger, connection) for ledger in ledgers))
        return ledgers

    changes = [ledger.changes for ledger in asyncio.run(several())]
    assert [[change.id for change in made] for made in changes] == [["M-1"]] * 4
    assert len({made[0].after["body"] for made in changes}) == 4


def test_a_run_only_ever_gains_events_and_each_stays_as_it_was_first_heard(faulty, scenario, app):
    job, heard = scenario("multi-step/rebook-with-gp"), []
    server = faulty(*(say for _, say in turns_of(job.file.solutions[0])))

    async def run():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url))
        ledger = job.begin(connection.settings(), connection.facts)
        heard.extend(map(msgspec.json.encode, ledger.events))
        ledger.listeners.append(lambda event: heard.append(msgspec.json.encode(event)))
        await go_on(job, ledger, connection)
        return ledger

    ledger = asyncio.run(run())
    assert job.judge(ledger).outcome == "passed"
    # Arguments and records are dicts, which a tool or a check could alter inside a frozen event.
    assert list(map(msgspec.json.encode, ledger.events)) == heard
