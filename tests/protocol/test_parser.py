import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.bundled import CONFORMANCE
from glimmer_desktop.protocol.conversation import Call, Conversation, Message, ToolCall, ToolSpec, read_tools
from glimmer_desktop.protocol.markers import defuse
from glimmer_desktop.protocol.parser import AtemParser, lost_its_headers, parse
from glimmer_desktop.protocol.render import EXAMPLE, PREAMBLE, render, render_call
from glimmer_desktop.protocol.spans import spans
from glimmer_desktop.protocol.turn import Refusal, text_of
from tests.rig.scripts import answering, calling

CASES = [json.loads(line) for line in (CONFORMANCE / "completions.jsonl").read_bytes().splitlines()]
NOTE = ToolSpec("desk.note", "", {"properties": {"body": {"type": "string"}, "count": {"type": "integer"}}})
TOOLS = (NOTE, ToolSpec("ping"))
FRAGMENTS = (
    *("<|start|>", "<|message|>", "<|eom|>", "<|eot|>", "<|end_of_text|>", "<|", "|>", "<", "=", '"', '">'),
    *(
        "assistant",
        " to=",
        "to=",
        " to",
        "t",
        "o",
        " ",
        "\n",
        "self",
        "user",
        "tool",
        "ping",
        "desk.note",
        "é",
        "x" * 130,
    ),
    *("<|start|>assistant to=desk.note<|message|>", " to=self<|message|>", " to=user<|message|>"),
    *("<atem:function_calls>", "</atem:function_calls>", '<atem:invoke name="desk.note">', "</atem:invoke>"),
    *('<atem:parameter name="body">', "</atem:parameter>", "<atem:parameter", '<atem:invoke name="ping'),
    ' to=desk.note<|message|><atem:function_calls><atem:invoke name="desk.note"><atem:parameter name="body">',
    "</atem:parameter></atem:invoke></atem:function_calls>",
)
soup = st.lists(st.sampled_from(FRAGMENTS), max_size=24).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
TYPE_NAMES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def streamed(chunks, tools=TOOLS, finish="stop"):
    parser = AtemParser(tools)
    pieces = [piece for chunk in chunks for piece in parser.feed(chunk)]
    last, turn = parser.end(finish)
    return pieces + last, turn


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_each_case_gives_its_result_at_every_chunking(case):
    tools, text = read_tools(case["tools"]), case["completion"]
    whole = parse(text, tools, case["finish"])
    calls = [{"name": call.name, "arguments": call.arguments} for call in whole.calls]
    found = {"reasoning": whole.reasoning, "answer": whole.answer, "calls": calls, "problem": bool(whole.problems)}
    assert json.dumps(found, sort_keys=True) == json.dumps(case["expect"], sort_keys=True)
    assert all(parse(text, tools, case["finish"], size) == whole for size in range(1, 40))
    assert all(streamed([text[:cut], text[cut:]], tools, case["finish"])[1] == whole for cut in range(len(text)))


@given(soup, st.lists(st.integers(0, 400), max_size=30), st.sampled_from(["stop", "length"]))
def test_chunking_changes_nothing_and_what_was_shown_is_the_result(text, cuts, finish):
    edges = [0, *sorted(cuts), 10_000]
    pieces, turn = streamed([text[a:b] for a, b in pairwise(edges)], finish=finish)
    assert turn == parse(text, TOOLS, finish) == parse(text, TOOLS, finish, 1)
    assert text_of("reasoning", pieces) == turn.reasoning
    assert text_of("answer", pieces) == turn.answer


@given(
    st.text(),
    st.lists(st.dictionaries(st.from_regex(r"[a-z_]{1,6}", fullmatch=True), json_values, max_size=4), max_size=3),
    st.text(min_size=1),
)
def test_a_rendered_turn_parses_back_to_itself(reasoning, argument_sets, answer):
    reasoning, argument_sets, answer = defuse([reasoning, argument_sets, answer])
    calls = tuple(Call(f"desk.tool{number}", arguments) for number, arguments in enumerate(argument_sets))
    tools = [
        ToolSpec(call.name, "", {"properties": {k: {"type": TYPE_NAMES[type(v)]} for k, v in call.arguments.items()}})
        for call in calls
    ]
    asked, said = Message("user", "?"), Message("assistant", answer, reasoning, tuple(map(ToolCall, calls)))
    prompt = render(Conversation((asked,), add_generation_prompt=True))
    turn = parse(render(Conversation((asked, said))).removeprefix(prompt), tools)
    assert turn.reasoning == reasoning
    assert turn.answer == ("" if calls else answer)
    assert turn.problems == ()
    assert repr(turn.calls) == repr(calls)


@given(soup)
def test_the_spans_for_colouring_are_the_text(text):
    assert "".join(part for _, part in spans(text)) == text


def test_no_part_of_a_marker_is_ever_shown():
    text = calling("desk.note", {"body": "Plain words", "count": 3}, "First a thought").replace("<|eot|>", "<|eom|>")
    pieces, _ = streamed(text + "<|start|>assistant to=user<|message|>Then an answer<|eot|>")
    shown = "".join(piece.text for piece in pieces)
    assert shown == "First a thoughtdesk.notebodyPlain wordscount3Then an answer"


def test_arguments_show_while_they_stream():
    parser = AtemParser(TOOLS)
    pieces = parser.feed(calling("desk.note", {"body": "Dear Ana, the refund"}).partition(", the")[0])
    assert [(piece.channel, piece.text) for piece in pieces] == [
        ("call", "desk.note"),
        ("parameter", "body"),
        ("value", "Dear Ana"),
    ]


@pytest.mark.parametrize("header", ["", " to=self<|message|>", " to=user<|message|>"])
def test_the_preambles_two_example_calls_are_never_reported(header):
    examples = (ToolSpec("example_tool_name.example_function_name"), ToolSpec("$FUNCTION_NAME"))
    assert parse(header + PREAMBLE + EXAMPLE, examples).attempts == ()


def test_a_whole_prompt_echoed_holds_no_call():
    assert parse(render(Conversation((Message("user", "Hi"),), TOOLS)), TOOLS).attempts == ()


def test_a_refused_message_keeps_its_name_and_text():
    block = render_call(Call("desk.erase", {}))
    (attempt,) = parse(f" to=desk.erase<|message|>{block}", TOOLS).attempts
    assert attempt == Refusal("desk.erase", block, "There is no tool named desk.erase. The tools are: desk.note, ping.")


@pytest.mark.parametrize(
    ("schema", "text", "value"),
    [
        ({"type": "number"}, "1e999", "1e999"),
        ({"type": "array"}, "[[NaN]]", "[[NaN]]"),
        ({"type": "array"}, '["\\ud800"]', '["\\ud800"]'),
        ({"type": "array"}, "[" * 5000 + "]" * 5000, "[" * 5000 + "]" * 5000),
        ({"type": "integer"}, "9" * 5000, "9" * 5000),
        ({"type": "integer"}, "true", "true"),
        ({"type": "number"}, "7", 7),
        ({"type": ["string", "null"]}, "null", None),
        ({"$ref": "#/properties/x"}, "5", 5),
        ({"anyOf": [{"$ref": "#/properties/x"}, {"type": "string"}]}, "5", "5"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_value_is_typed_only_if_it_is_strict_json_of_an_admitted_type(schema, text, value):
    (call,) = parse(calling("f", {"x": text}), [ToolSpec("f", "", {"properties": {"x": schema}})]).calls
    assert repr(call.arguments["x"]) == repr(value)


@pytest.mark.parametrize("filler", [" ", "to=", "<|start|>assistant to", "</atem:parameter> ", "<"])
@pytest.mark.parametrize("opening", ["", " to=self<|message|>", FRAGMENTS[-2]])
def test_what_is_held_back_never_grows_with_the_turn(opening, filler):
    parser = AtemParser(TOOLS)
    for chunk in (opening, *[filler] * 3000):
        parser.feed(chunk)
    assert len(parser._held) + len(parser._tool._held if parser._tool else "") < 200


def test_stripped_control_tokens_are_told_from_a_model_that_wrote_none():
    assert lost_its_headers(" to=selfLet me think.assistant to=userHello")
    assert lost_its_headers(" to=desk.note<atem:function_calls>")
    assert not any(map(lost_its_headers, ["Hello", " to=sel", "", answering("to=selfish")]))
