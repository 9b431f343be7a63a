import threading
import time

import pytest

from glimmer_desktop.runtimes import connection
from glimmer_desktop.runtimes.doctor import checks as doctor
from tests.rig.scripts import answering, calling
from tests.rig.servers import OllamaServer, free_port, write_reciter
from tests.rig.standin import StandIn, llama_routes, llama_stream, ollama_routes, sse

CALL = calling("workspace.search_tickets", {"query": "printer"}, "Search first.")
STORY = answering(" ".join(f"w{number}" for number in range(3000)))
SCRIPT = [('tickets for "printer"', CALL), ('{"total": 0}', answering("There are none.")), ("lighthouse keeper", STORY)]


def findings(command, server, *options):
    result = command("doctor", "--json", "--url", server.url, *options)
    return result.status, {check["name"]: (check["ok"], check["detail"]) for check in result.json["checks"]}


def test_a_sound_llama_server_passes_and_the_findings_go_with_each_later_run(llama, command, scenario, play):
    server = llama(SCRIPT)
    status, found = findings(command, server)
    assert status == 0
    assert tuple(found) == doctor.NAMES
    assert [name for name, (ok, _) in found.items() if not ok] == ["version", "gpu", "template"]
    assert "32,768 tokens per slot" in found["context"][1]
    assert [finding.name for finding in play(scenario(), server).ledger.started.runtime.doctor] == list(found)


def test_slots_that_divide_the_context_are_a_problem_with_a_remedy(llama, command):
    status, found = findings(command, llama(SCRIPT, slots=4))
    assert status == 1
    assert found["context"][0] is False
    assert "8,192 tokens per slot, with 4 slots" in found["context"][1]
    assert "-np" in found["context"][1]


def test_a_missing_bos_is_made_up_for(llama, command):
    assert (
        findings(command, llama(SCRIPT, "--override-kv", "tokenizer.ggml.add_bos_token=bool:false"))[1]["one BOS"][0]
        is True
    )


def test_an_ollama_too_old_for_glimmer_is_named_with_the_version_needed(started, command, tmp_path):
    # Its own, since an Ollama whose request the doctor has cancelled may never answer another test.
    ollama = started(OllamaServer(tmp_path))
    ollama.create("examined", write_reciter(tmp_path / "reciter.gguf", SCRIPT))
    _, found = findings(command, ollama, "--model", "examined")
    old = doctor._numbers(found["version"][1]) < (0, 32, 8)
    assert found["version"][0] == (not old)
    assert ("0.32.8" in found["version"][1]) == old
    assert [found[name][0] for name in ("control tokens", "one BOS", "tool call", "context")] == [True] * 4
    assert "CPU" in found["gpu"][1]


def test_with_no_server_every_check_is_still_listed(command):
    result = command("doctor", "--json", "--url", free_port())
    assert result.status == 3
    assert [check["ok"] for check in result.json["checks"]] == [False] + [None] * (len(doctor.NAMES) - 1)


def stripping(request):
    return llama_stream(" to=selfSearch first.assistant to=userHello")


def counting(bos):
    def reply(request):
        tokens = request.body["prompt"].count("<|") + bos
        return sse({"content": CALL}, {"stop": True, "timings": {"prompt_n": tokens, "cache_n": 0}})

    return reply


def crawling(request):
    return sse({"content": CALL}, {"stop": True, "timings": {"prompt_n": 9, "predicted_n": 40, "predicted_ms": 60_000}})


def never_stopping(request):
    yield from sse({"content": " to=user<|message|>Once"})
    time.sleep(0.2)
    yield from sse({"stop": True})


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        (stripping, "control tokens"),
        (stripping, "tool call"),
        (counting(2), "one BOS"),
        (counting(1), "prefix cache"),
        (crawling, "speed"),
        (never_stopping, "cancel"),
    ],
)
def test_each_check_can_fail(started, command, monkeypatch, reply, name):
    monkeypatch.setattr(doctor, "_STOPS_WITHIN", 0.1)
    routes = llama_routes(reply) | {"/slots": [{"is_processing": reply is never_stopping}]}
    status, found = findings(command, started(StandIn(routes)))
    assert status == 1
    assert found[name][0] is False


def test_a_model_that_has_spilt_onto_the_cpu_is_a_problem(started, command):
    listed = {"models": [{"name": "muse-glimmer:30b", "size": 100, "size_vram": 70}]}
    routes = {"/api/version": {"version": "0.33.0"}, "/api/tags": listed, "/api/ps": listed, "/api/show": {}}
    server = started(StandIn(routes | {"/api/generate": lambda request: iter([b'{"done": true}\n'])}))
    assert findings(command, server)[1]["gpu"] == (
        False,
        "30% of the model has spilt onto the CPU. Use a smaller quant, a shorter context or fewer slots.",
    )


def test_an_ollama_that_stops_answering_after_a_cancel_is_a_problem_and_no_long_wait(started, command, monkeypatch):
    monkeypatch.setattr(doctor, "_STOPS_WITHIN", 0.1)
    monkeypatch.setattr(doctor, "_GIVE_UP_AFTER", 0.1)

    def generate(request):
        if request.body["options"]["num_predict"] == 2000:
            yield b'{"response": "Once"}\n'
        if any(body["options"]["num_predict"] == 2000 for body in server.bodies("/api/generate")):
            server.closing.wait()
        yield b'{"done": true}\n'

    server = started(StandIn(ollama_routes() | {"/api/generate": generate}))
    status, found = findings(command, server)
    assert status == 1
    assert "had no answer" in found["cancel"][1]
    assert "Restart the runtime" in found["cancel"][1]
    assert tuple(found) == doctor.NAMES


def test_the_doctor_leaves_an_ollama_that_hung_answering_again(started, command, monkeypatch):
    for module in (doctor, connection):
        monkeypatch.setattr(module, "AFTER_A_BREAK", 0.1)
    hung = threading.Event()

    def generate(request):
        if request.body.get("keep_alive") == 0:
            hung.clear()
        elif request.body["options"]["num_predict"] == 2000:
            hung.set()
            yield b'{"response": "Once"}\n'
        if hung.is_set():
            server.closing.wait()
        yield b'{"done": true}\n'

    server = started(StandIn(ollama_routes() | {"/api/generate": generate}))
    assert "until its model was loaded again" in findings(command, server)[1]["cancel"][1]
    assert not hung.is_set()


def test_a_runtime_that_never_answers_is_waited_for_once(started, command, monkeypatch):
    monkeypatch.setattr(doctor, "_SILENCE", 1)
    server = started(StandIn(ollama_routes() | {"/api/generate": lambda request: server.closing.wait()}))
    _, found = findings(command, server)
    assert "silent for 1 seconds" in found["gpu"][1]
    assert found["speed"] == (None, "Not checked, since the runtime has stopped answering.")


def test_an_unknown_atem_template_is_used_and_said_to_be(llama, command, tmp_path, scenario, play):
    template = (
        "{# <atem:function_calls> #}{{ bos_token }}{% for m in messages %}<|start|>{{ m.role }}<|message|>LATER {{ "
        "m.content }}<|eot|>{% endfor %}"
    )
    (tmp_path / "later.jinja").write_text(template)
    server = llama((), "--chat-template-file", tmp_path / "later.jinja")
    ledger = play(scenario(), server).ledger
    assert ledger.started.runtime.template == "other-atem"
    assert "<|start|>user<|message|>LATER Search the tickets" in next(ledger.requests()).body
    assert "neither known revision" in findings(command, server)[1]["template"][1]
