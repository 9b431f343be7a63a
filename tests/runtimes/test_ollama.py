"""What is sent to Ollama, and whose fault its errors are: on the real server, and on a stand-in for Glimmer's parts."""

import asyncio
import json

import pytest
from msgspec.structs import replace

from glimmer_desktop.errors import RuntimeFailedError
from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.protocol.conversation import Conversation, Message, ToolSpec
from glimmer_desktop.protocol.markers import BOS, START
from glimmer_desktop.protocol.render import render
from glimmer_desktop.runtimes import connection as connections
from glimmer_desktop.runtimes.failures import MalformedCallError, is_refused_call
from glimmer_desktop.runtimes.ollama_schemas import fit_schema
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.servers import write_reciter
from tests.rig.standin import Reply, StandIn, in_turn, ollama_routes

HELLO = Conversation((Message("user", "Hello."),), add_generation_prompt=True)
TEMPLATE = 'TEMPLATE """{{ range .Tools }}{{ . }}{{ end }}{{ range .Messages }}{{ .Content }}{{ end }}"""'
TREE = {"type": "object", "properties": {"left": {"$ref": "#/$defs/Tree"}, "right": {"$ref": "#/$defs/Tree"}}}
ODD_SCHEMAS = [
    None,
    {"type": "object", "properties": {"anything": True, "nothing": False, "null": None, "word": "string"}},
    {"type": ["object", "null"], "properties": [], "required": True},
    {"properties": {"a": {"type": "string", "required": True, "description": ["x"], "enum": "abc"}}},
    {"properties": {"a": {"anyOf": [True, {"type": [{"type": "string"}]}]}, "b": {"anyOf": {}}}, "required": [1]},
    {"properties": {"a": {"type": {"oneOf": []}, "properties": {"b": {"properties": {"c": True}}}}}},
    {"properties": {"a": {"Type": 5, "Description": {}, "items": True}}, "Required": "a"},
    {"properties": {"a": {"$ref": "#/$defs/Tree"}, "b": {"$ref": "#/properties/b"}}, "$defs": {"Tree": TREE}},
]


def lines(*events):
    return lambda request: (json.dumps(event).encode() + b"\n" for event in events)


SORRY = lines({"message": {"content": "Sorry."}, "done": True})


@pytest.fixture
def connect(app):
    return lambda server, **options: asyncio.run(
        app.connector.connect(SavedRuntime(name="test", url=server.url, **options))
    )


def ask(connection, conversation, strength=None):
    """The chunks of one turn."""

    async def work():
        said = []
        exchange = await connection.prepare(conversation, connection.settings(strength), 1)
        await connection.generate(exchange, said.append)
        return said

    return asyncio.run(work())


@pytest.mark.parametrize("system", [(), (Message("system", "Be brief."),)])
def test_xhigh_is_written_where_the_template_would_write_it(started, connect, system):
    server = started(StandIn(ollama_routes() | {"/api/chat": SORRY}))
    conversation = replace(HELLO, messages=(*system, *HELLO.messages), current_date="2026-08-01")
    ask(connect(server, dialect="chat"), conversation, "xhigh")
    (body,) = server.bodies("/api/chat")
    sent = replace(conversation, messages=tuple(Message(said["role"], said["content"]) for said in body["messages"]))
    assert body["think"] is True
    assert render(sent) == render(replace(conversation, reasoning_strength="xhigh"))


def test_a_strength_that_ollama_knows_is_left_to_it(started, connect):
    server = started(StandIn(ollama_routes() | {"/api/chat": SORRY}))
    ask(connect(server, dialect="chat"), HELLO, "low")
    assert server.bodies("/api/chat")[0]["think"] == "low"
    assert server.bodies("/api/chat")[0]["messages"] == [{"role": "user", "content": "Hello."}]


def test_the_real_ollama_takes_every_odd_schema(ollama, connect, tmp_path):
    ollama.create("odd", write_reciter(tmp_path / "reciter.gguf", [("Hello.", "Taken.")]), TEMPLATE)
    tools = tuple(ToolSpec(f"odd{number}", None, schema) for number, schema in enumerate(ODD_SCHEMAS))
    said = ask(connect(ollama, model="odd", dialect="chat"), replace(HELLO, tools=tools))
    assert "".join(delta.content for delta in said) == "Taken."


def test_a_usual_schema_is_sent_as_it_is():
    fields = {"n": {"type": ["integer", "null"], "minimum": 1, "description": "How many."}, "type": {"enum": ["a"]}}
    schema = {"type": "object", "properties": fields, "required": ["n"], "additionalProperties": False}
    assert json.dumps(fit_schema(schema)) == json.dumps(schema)


def test_a_type_that_is_given_by_reference_is_stated_in_place():
    fields = {"size": {"allOf": [{"$ref": "#/$defs/Size"}], "description": "Own."}, "b": {"oneOf": [{"type": "null"}]}}
    fitted = fit_schema({"properties": fields, "$defs": {"Size": {"type": "integer", "description": "Shared."}}})
    assert fitted["properties"] == {
        "size": {"type": "integer", "description": "Own."},
        "b": {"anyOf": [{"type": "null"}]},
    }


@pytest.mark.parametrize("early", [True, False])
def test_a_call_that_glimmers_parser_refuses_is_told_to_the_model(started, scenario, play, early):
    error = {"error": 'Glimmer recipient "workspace.close_ticket" does not match ATEM invoke "context_length_exceeded"'}
    refusal = Reply(error, 500) if early else lines({"message": {"thinking": "Hm."}}, error)
    server = started(StandIn(ollama_routes() | {"/api/chat": in_turn(refusal, SORRY)}))
    ledger, verdict = play(scenario(), server, dialect="chat")
    assert verdict.outcome == "failed"
    assert [action.status for action in ledger.actions] == ["invalid"]
    assert "does not match ATEM invoke" in server.bodies("/api/chat")[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("parser", "written"),
    [
        ("ministral", "[TOOL_CALLS]invented[ARGS]{}"),
        ("ministral", "[TOOL_CALLS]pay[ARGS]{sum}"),
        ("qwen3-coder", "<tool_call><function=pay></parameter></tool_call>"),
        ("qwen3", "<tool_call>{pay}</tool_call>"),
        ("qwen3", "<tool_call>{}</tool_call>"),
    ],
)
def test_what_the_real_ollamas_parsers_refuse_is_the_models_doing(ollama, connect, tmp_path, parser, written):
    ollama.create("refused", write_reciter(tmp_path / "reciter.gguf", default=written), f"PARSER {parser}\n{TEMPLATE}")
    with pytest.raises(MalformedCallError):
        ask(connect(ollama, model="refused", dialect="chat", context=2048), replace(HELLO, tools=(ToolSpec("pay"),)))


def test_a_run_goes_on_though_the_real_ollama_tends_to_hang_after_refusing_a_call(
    ollama, scenario, play, tmp_path, monkeypatch
):
    monkeypatch.setattr(connections, "AFTER_A_BREAK", 0.5)
    script = [("could not read the call", "Sorry.")]
    model = write_reciter(tmp_path / "reciter.gguf", script, default="<tool_call>{pay}</tool_call> and so on")
    ollama.create("hanging", model, f"PARSER qwen3\n{TEMPLATE}")
    ledger, verdict = play(scenario(), ollama, model="hanging", dialect="chat")
    assert verdict.outcome == "failed"
    assert ledger.turns[1].answer == "Sorry."


def test_an_ollama_that_hangs_after_a_break_is_made_to_load_its_model_again(started, connect, monkeypatch):
    monkeypatch.setattr(connections, "AFTER_A_BREAK", 0.1)

    def chat(request):
        if not server.bodies("/api/generate"):
            server.closing.wait()
        return SORRY(request)

    refusal = Reply({"error": "empty Glimmer function name"}, 500)
    server = started(StandIn(ollama_routes() | {"/api/chat": in_turn(refusal, chat), "/api/generate": {}}))
    with pytest.raises(MalformedCallError):
        ask(connect(server, dialect="chat"), HELLO)
    assert [delta.content for delta in ask(connect(server, dialect="chat"), HELLO)] == ["Sorry."]
    assert server.bodies("/api/generate") == [{"model": "muse-glimmer:30b", "keep_alive": 0}]


def test_a_reply_that_has_begun_after_a_break_is_never_asked_for_again(started, connect):
    def stalling(request):
        yield b'{"message": {"content": "So"}}\n'
        server.closing.wait()

    refusal = Reply({"error": "empty Glimmer function name"}, 500)
    server = started(StandIn(ollama_routes() | {"/api/chat": in_turn(refusal, stalling)}))
    connection = connect(server, dialect="chat")
    with pytest.raises(MalformedCallError):
        ask(connection, HELLO)
    connection.runtime = replace(connection.runtime, timeout=1)
    with pytest.raises(RuntimeFailedError, match="silent"):
        ask(connection, HELLO)
    assert len(server.bodies("/api/chat")) == 2


@pytest.mark.parametrize(
    "message",
    [
        'undeclared Glimmer function "templates.get_schema"',
        "empty Glimmer function name",
        "parse Glimmer call to messages.send: missing ATEM invoke wrapper",
        "expected element type <function> but have <parameter>",
        "Failed to generate a tool call",
    ],
)
def test_an_error_about_the_models_call_is_its_doing(message):
    assert is_refused_call(message, 500)


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("CUDA error: invalid device function", 500),
        ("model runner has unexpectedly stopped, this may be due to resource limitations", None),
        ("error loading model architecture: unknown model architecture: 'muse-glimmer'", 500),
        ("error unmarshalling llm prediction response: invalid character 'p'", None),
        ("Jinja Exception: Tool call IDs should be alphanumeric strings with length 9!", 500),
        ("Failed to parse messages: Missing tool call type", 500),
        ("This model does not support tool calls", 500),
        ("invalid function name", 400),
    ],
)
def test_an_error_of_the_server_or_the_request_is_not_the_models(message, status):
    assert not is_refused_call(message, status)


def test_a_damaged_model_is_the_runtimes_fault_though_its_error_reads_like_a_parsers(started, connect):
    routes = ollama_routes() | {"/api/show": Reply({"error": "unexpected end of JSON input"}, 500)}
    with pytest.raises(RuntimeFailedError, match="unexpected end of JSON input"):
        connect(started(StandIn(routes)))


@pytest.mark.parametrize("added", [0, 1])
def test_a_model_that_does_not_say_whether_it_adds_a_bos_is_asked_once_and_gets_one(started, connect, added):
    def generate(request):
        return lines({"done": True, "prompt_eval_count": added + request.body["prompt"].count("<|")})(request)

    server = started(StandIn(ollama_routes(model_info={}) | {"/api/generate": generate}))
    for _ in range(2):
        ask(connect(server), HELLO)
    asked, *turns = server.bodies("/api/generate")
    assert asked["prompt"] == START
    assert asked["options"]["num_ctx"] == turns[0]["options"]["num_ctx"]
    assert [added + body["prompt"].count(BOS) for body in turns] == [1, 1]


def test_the_real_ollamas_count_agrees_with_what_its_model_says_of_the_bos(ollama, connect, tmp_path):
    ollama.create("counted", write_reciter(tmp_path / "reciter.gguf"))
    connection = connect(ollama, model="counted", context=2048)
    assert connection.served.adds_bos is True
    connection.served = replace(connection.served, adds_bos=None)
    exchange = asyncio.run(connection.prepare(HELLO, connection.settings(), 1))
    assert BOS not in json.loads(exchange.request.body)["prompt"]
    assert connect(ollama, model="counted", context=2048).facts.memory > 0


def test_memory_is_that_of_the_model_as_loaded_for_us_and_is_no_part_of_the_configuration(started, connect):
    server = started(StandIn(ollama_routes(loaded=[{"size": 19_000_000_000, "context_length": 32768}])))
    loaded = connect(server)
    assert loaded.facts.memory == 19_000_000_000
    assert not connect(server, context=4096).facts.memory
    del server.routes["/api/ps"]
    hidden = connect(server)
    assert Configuration.of(hidden.facts, hidden.settings()) == Configuration.of(loaded.facts, loaded.settings())
