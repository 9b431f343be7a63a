"""Whole runs on real llama-server and real Ollama."""

import asyncio
import json
import time

import pytest

from glimmer_desktop.history.recording import Recorder, Watcher
from glimmer_desktop.ledger.events import TextReceived
from glimmer_desktop.protocol.conversation import Conversation, Message, ToolSpec
from glimmer_desktop.running.runs import run_on
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tracks.files import RouteStep
from tests.rig.scripts import answering, script_of
from tests.rig.servers import write_reciter


def test_llama_server_plays_a_run_to_a_verdict(llama, scenario, play):
    job = scenario("multi-step/duplicate-charge")
    ledger, verdict = play(job, llama(script_of(job)))
    assert verdict.outcome == "passed"
    assert [action.arguments for action in ledger.actions] == [step.arguments for step in job.file.solutions[0][:-1]]
    assert ledger.turns[0].reasoning == "Thinking over step 01 of duplicate-charge."
    assert ledger.started.runtime.kind == "llama.cpp"
    assert ledger.started.runtime.context == 32768


def test_over_ten_steps_llama_server_reads_only_what_is_new(llama, scenario, play):
    job = scenario("multi-step/escalate")
    tickets = job.records["tickets"][:9]
    route = [*(RouteStep("workspace.get_ticket", {"id": ticket["id"]}) for ticket in tickets), RouteStep(say="Read.")]
    ledger = play(job, llama(script_of(job, route))).ledger
    usages = [turn.ended.usage for turn in ledger.turns]
    prefilled = sum(usage.prompt_tokens - usage.cached_tokens for usage in usages)
    assert len(usages) == 11  # The last answers the request for a report.
    assert prefilled <= usages[-1].prompt_tokens * 1.05


def test_stop_also_stops_the_server_generating(llama, scenario, app):
    server = llama(default=answering(" ".join(f"w{number}" for number in range(25_000))), context=65536)

    async def stop_in_mid_stream():
        job, connection = scenario(), await app.connector.connect(SavedRuntime(name="test", url=server.url))
        ledger, writing = job.begin(connection.settings(), connection.facts), asyncio.Event()
        ledger.listeners.append(lambda event: isinstance(event, TextReceived) and writing.set())
        task = asyncio.ensure_future(run_on(job, ledger, connection, Recorder(app.store, Watcher())))
        await writing.wait()
        assert server.busy()
        task.cancel()
        await asyncio.wait([task])
        return app.store.load(ledger.started.id)

    run = asyncio.run(stop_in_mid_stream())
    deadline = time.monotonic() + 3
    while server.busy():
        assert time.monotonic() < deadline
    assert run.outcome == "stopped"
    assert run.ledger.turns[0].answer.startswith("w0")


def test_a_server_that_dies_in_mid_stream_is_an_error_and_the_ledger_is_kept(llama, scenario, app):
    job = scenario()
    search, (cue, _), *_ = script_of(job)
    server = llama([search, (cue, answering(" ".join(f"w{number}" for number in range(20_000))))], context=65536)

    async def run():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url))
        ledger = job.begin(connection.settings(), connection.facts)
        ledger.listeners.append(lambda event: len(ledger.turns) == 2 and ledger.turns[1].received and server.kill())
        await run_on(job, ledger, connection, Recorder(app.store, Watcher()))
        return app.store.load(ledger.started.id)

    ledger, verdict = asyncio.run(run())
    assert verdict.outcome == "error"
    assert "start it again" in ledger.ended.message
    assert [action.status for action in ledger.actions] == ["done"]
    assert ledger.turns[1].answer.startswith("w0")


def test_a_first_prompt_too_large_is_an_error_with_the_remedy(llama, scenario, play):
    ledger, verdict = play(scenario(), llama(context=512))
    assert verdict.outcome == "error"
    assert "512 tokens" in ledger.ended.message
    assert "larger -c" in ledger.ended.message


def test_a_context_that_the_model_fills_is_cut_off_not_an_error(llama, scenario, play):
    run = play(scenario(), llama(default=answering(" ".join(f"w{number}" for number in range(5000))), context=3072))
    assert run.outcome == "cut_off"


def test_a_shorter_context_than_the_servers_is_kept_to(llama, scenario, play):
    ledger, verdict = play(scenario(), llama(), context=256)
    assert verdict.outcome == "error"
    assert ledger.started.runtime.context == 256
    assert "--context" in ledger.ended.message


def test_llama_server_is_given_its_key(llama, scenario, play, monkeypatch):
    job = scenario()
    monkeypatch.setenv("GLIMMER_DESKTOP_API_KEY", "sesame")
    assert play(job, llama(script_of(job), "--api-key", "sesame")).outcome == "passed"


@pytest.mark.parametrize("terminators", ["kept", "lost"])
def test_ollama_plays_a_run_with_or_without_terminators(ollama, scenario, play, tmp_path, terminators):
    job = scenario("multi-step/escalate")
    script = [(cue, say.replace("<|eom|>", "" if terminators == "lost" else "<|eom|>")) for cue, say in script_of(job)]
    ollama.create(terminators, write_reciter(tmp_path / "reciter.gguf", script))
    ledger, verdict = play(job, ollama, model=terminators)
    assert verdict.outcome == "passed"
    assert ("<|eom|>" in ledger.turns[0].completion) == (terminators == "kept")
    assert not any(turn.ended.problems for turn in ledger.turns)
    assert ledger.started.runtime.kind == "Ollama"
    assert ledger.started.runtime.context == 32768


def test_ollama_never_cuts_a_prompt_silently(ollama, scenario, play, tmp_path):
    ollama.create("short", write_reciter(tmp_path / "reciter.gguf"))
    ledger, verdict = play(scenario(), ollama, model="short", context=512)
    assert verdict.outcome == "error"
    assert "does not fit the context of 512 tokens" in ledger.ended.message


def test_a_loop_that_ollama_aborts_is_the_models_doing(ollama, scenario, play, tmp_path):
    # Ollama compares tokens once trimmed, and each of these is another run of white space.
    blanks = "".join(f"{number:06b}".replace("0", " ").replace("1", "\t") for number in range(64))
    ollama.create("loop", write_reciter(tmp_path / "reciter.gguf", default=f" to=self<|message|>{blanks}end"))
    ledger, verdict = play(scenario(), ollama, model="loop")
    assert verdict.outcome == "cut_off"
    assert "repeating" in ledger.ended.message


def test_ollama_serves_the_chat_dialect(ollama, scenario, play, tmp_path):
    job = scenario()
    template = (
        'TEMPLATE """{{ range .Tools }}{{ . }}{{ end }}{{ range .Messages }}{{ .Role }}: {{ .Content }}'
        '{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ '
        ".Function.Arguments }}}"
        '</tool_call>{{ end }}{{ end }}\n{{ end }}"""'
    )
    ticket = job.file.solutions[0][1].arguments["id"]
    report = {"name": "user.report", "arguments": job.file.solutions[0][2].arguments}
    script = [
        (
            "then close the ticket",
            '<tool_call>{"name": "workspace.search_tickets", "arguments": {"query": "printer"}}</tool_call>',
        ),
        ("prints blank slips", f'<tool_call>{{"name": "workspace.close_ticket", "arguments": {{"id": "{ticket}"}}}}'),
        ('{"updated"', "It is closed."),
        ("how the job ended.", f"<tool_call>{json.dumps(report)}</tool_call>"),
    ]
    ollama.create("chatty", write_reciter(tmp_path / "reciter.gguf", script), template)
    ledger, verdict = play(job, ollama, model="chatty", dialect="chat")
    assert verdict.outcome == "passed", ledger.ended
    assert ledger.answer == "It is closed.", ledger.ended


def test_llama_server_takes_a_tool_whose_pattern_is_not_anchored(llama, app, tmp_path):
    (template := tmp_path / "tools.jinja").write_text(
        "{% for tool in tools or [] %}{{ tool | tojson }}\n{% endfor %}"
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}{% for call in m.tool_calls or [] %}"
        '<tool_call>{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}'
        "</tool_call>{% endfor %}<|im_end|>\n{% endfor %}"
        "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )
    server = llama([("It must match ^INV-", "I was told.")], "--jinja", "--chat-template-file", template)
    fields = {"pattern": {"type": "array", "items": {"type": "string", "pattern": "^INV-"}}}
    tools = (ToolSpec("pay", "", {"type": "object", "properties": fields}),)

    async def answer():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url, dialect="chat"))
        conversation, said = Conversation((Message("user", "Pay it."),), tools), []
        exchange = await connection.prepare(conversation, connection.settings(), 1)
        await connection.generate(exchange, said.append)
        return "".join(getattr(chunk, "content", "") for chunk in said)

    assert asyncio.run(answer()) == "I was told."
