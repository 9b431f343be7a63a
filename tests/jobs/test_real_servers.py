"""Jobs on real llama-server and Ollama, with a reciter."""

import asyncio

import pytest

from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.jobs.work import JobWork
from glimmer_desktop.runtimes.failures import RuntimeGoneError
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.jobs import PRIORITY, tickets
from tests.rig.scripts import calling
from tests.rig.servers import write_reciter

WHOLE_CALLS = [
    (topic, calling("job.answer", {"priority": priority}, f"It is about {topic.upper()}."))
    for topic, priority in (("fire in room", "high"), ("paper in room", "low"), ("toner in room", None))
]
# What a model writes once its call has been begun.
VALUES = [
    ("fire in room", "high</atem:parameter>\n</atem:invoke>\n</atem:function_calls>"),
    ("paper in room", "low</atem:parameter>\n</atem:invoke>\n</atem:function_calls>"),
    ("toner in room", "null</atem:parameter>\n</atem:invoke>\n</atem:function_calls>"),
]
EVERY_KIND = ("--instruction", "Read it.", "--field", 'size=s,"m",x\\l,groß', "due=date", "cost=number", "angry=yes-no")


def run_on(desk, server, *words, definition=PRIORITY):
    return desk.job("run", *definition, "--url", server.url, "--apply", *words)


def check_quick_answers(desk, app):
    assert desk.column() == ["high", "low", None]
    for row in desk.answers().values():
        (turn,) = app.store.load(row["run"]).ledger.turns
        assert turn.ended.probability == row["probability"] > 0.9
        assert not turn.reasoning


def test_llama_server_answers_in_each_mode_and_a_long_row_fails_alone(desk, llama, app):
    desk.load([*tickets(3), {"id": "T-3", "text": "word " * 2000}])
    done = run_on(desk, llama(WHOLE_CALLS, context=4096))
    assert done.status == 1
    assert "T-3 failed: The prompt does not fit the context of 4,096 tokens" in done.out
    assert desk.column() == ["high", "low", None, None]
    desk.command("records", "delete", "W")
    desk.load(tickets(3))
    assert run_on(desk, llama(VALUES), "--mode", "quick").status == 0
    check_quick_answers(desk, app)


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_under_llama_servers_grammar_even_a_model_that_rambles_gives_values_of_every_kind(desk, llama, app, dialect):
    desk.load(tickets(1))
    run_on(desk, llama(), "--mode", "quick", "--dialect", dialect, definition=EVERY_KIND)
    (row,) = desk.answers().values()
    assert list(row["values"]) == ["size", "due", "cost", "angry"], row["note"]
    assert app.store.load(row["run"]).ledger.started.settings.values_only


def test_ollama_answers_in_each_mode(desk, ollama, app):
    for name, script in (("whole-calls", WHOLE_CALLS), ("values", VALUES)):
        ollama.create(name, write_reciter(desk.folder / f"{name}.gguf", script))
    desk.load(tickets(3))
    assert run_on(desk, ollama, "--model", "whole-calls").status == 0
    assert desk.column() == ["high", "low", None]
    desk.command("records", "undo", "W")
    assert run_on(desk, ollama, "--model", "values", "--mode", "quick", "--afresh").status == 0
    check_quick_answers(desk, app)


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_glimmers_architecture_answers_with_whole_calls(desk, muse, dialect):
    desk.load(tickets(3))
    assert run_on(desk, muse(WHOLE_CALLS), "--dialect", dialect).status == 0
    assert desk.column() == ["high", "low", None]


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_glimmers_architecture_answers_quickly_and_reads_only_the_row_anew(desk, muse, app, dialect):
    """Its reciter always wants to reason, so the grammar picks the value, which is then most doubtful."""
    desk.load(tickets(3))
    definition = ("--instruction", "Is it urgent? " * 200, "--field", "priority=high,low")
    assert run_on(desk, muse(), "--mode", "quick", "--dialect", dialect, definition=definition).status == 0
    row = desk.answers()["T-2"]
    assert row["probability"] < 0.01
    usage = app.store.load(row["run"]).ledger.turns[0].ended.usage
    assert usage.prompt_tokens - usage.cached_tokens < 200
    assert usage.completion_tokens <= 3


def test_a_job_goes_on_after_llama_server_is_killed_under_it(desk, llama, app):
    desk.load(tickets(6))
    server = llama(WHOLE_CALLS, context=8192, slots=2)
    run_on(desk, server, "--sample", 1)
    work = JobWork(app, "W", "triage", SavedRuntime(name="test", url=server.url), Watcher())
    work.on_progress = lambda progress: progress.done == 3 and server.kill()
    with pytest.raises(RuntimeGoneError):
        asyncio.run(work.answer_all())
    before = {key: row["run"] for key, row in desk.answers().items()}
    assert 3 <= len(before) < 6
    server.start()
    assert run_on(desk, server).status == 0
    assert desk.column() == ["high", "low", None] * 2
    assert before.items() < {key: row["run"] for key, row in desk.answers().items()}.items()
