import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from conformance.make_reference import meta_template
from glimmer_desktop.bundled import CONFORMANCE
from glimmer_desktop.protocol.chat import CallDelta, ChatDelta, ChatParser
from glimmer_desktop.protocol.conversation import STRENGTHS, Call, Conversation, Message, read_request
from glimmer_desktop.protocol.markers import defuse, tokens_in_template
from glimmer_desktop.protocol.render import render
from glimmer_desktop.protocol.template import TemplateError, classify, render_served, render_template

CASES = [json.loads(line) for line in (CONFORMANCE / "prompts.jsonl").read_bytes().splitlines()]

texts = st.lists(
    st.text(max_size=8) | st.sampled_from(["Reasoning effort", "reasoning STRENGTH", "<|eot|>", "\n"]), max_size=3
).map("".join)
names = st.sampled_from(["ping", "desk.find", "desk.close", "crm.accounts.list"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
objects = st.dictionaries(texts, values, max_size=3)
parts = st.fixed_dictionaries({"type": st.sampled_from(["text", "image", "video", "audio"]), "text": texts})
contents = texts | st.none() | st.lists(parts, max_size=3)
ids = st.sampled_from(["a", "b", ""])
calls = st.fixed_dictionaries(
    {"function": st.fixed_dictionaries({"name": names, "arguments": objects})}, optional={"id": ids}
)
messages = st.fixed_dictionaries(
    {"role": st.sampled_from(["system", "user", "assistant", "assistant", "tool", "developer"]), "content": contents},
    optional={
        "reasoning_content": texts | st.none(),
        "tool_calls": st.lists(calls, max_size=3),
        "name": names,
        "tool_call_id": ids,
        "recipient": st.sampled_from(["user", "self", "ping", ""]),
        "end_turn": st.booleans() | st.none(),
    },
)
functions = st.fixed_dictionaries({"name": names, "description": texts, "parameters": objects})
requests = st.fixed_dictionaries(
    {"messages": st.lists(messages, max_size=6), "add_generation_prompt": st.booleans()},
    optional={
        "tools": st.lists(functions | st.fixed_dictionaries({"function": functions}), max_size=3),
        "reasoning_strength": st.sampled_from([*STRENGTHS, ""]),
        "current_date": st.just("2027-03-04"),
        "knowledge_cutoff": texts,
        "tool_namespace_descriptions": st.dictionaries(st.sampled_from(["desk", "ping"]), texts),
    },
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_each_case_renders_byte_for_byte(case):
    assert render(read_request(case["request"])) == case["prompt"]


@pytest.mark.slow
def test_the_cases_are_what_metas_template_renders():
    assert [render_template(meta_template(), case["request"]) for case in CASES] == [case["prompt"] for case in CASES]


@pytest.mark.slow
@settings(max_examples=1500)
@given(requests)
@example({"messages": [], "add_generation_prompt": False, "knowledge_cutoff": "Reasoning effort"})
def test_any_conversation_renders_as_by_metas_template(request):
    assert render(read_request(request)) == render_template(meta_template(), request)


@pytest.mark.slow
def test_metas_templates_are_told_apart():
    glimmer, later = meta_template(), meta_template("muse-spark")
    assert classify(glimmer) == "glimmer"
    assert classify(glimmer.removesuffix("\n")) == "glimmer"
    assert classify(later) == "other-atem"
    prompt = render_served(
        later, Conversation((Message("user", "Hi"),), (), "medium", "2026-09-14", add_generation_prompt=True)
    )
    assert "Current date: 2026-09-14.\n\nReasoning strength: 64." in prompt


@pytest.mark.parametrize(
    "template", ["{{ ''.__class__.__mro__ }}", "{{ messages.append(1) }}", "{% if %}", "{{ 1 / 0 }}"]
)
def test_a_served_template_cannot_leave_the_sandbox_or_crash_us(template):
    with pytest.raises(TemplateError):
        render_template(template, {"messages": []})


@given(
    st.lists(st.sampled_from(["<", "|", "<|", "start|>", "[INST]", "[", "<start_of_turn>"]), max_size=10).map("".join)
)
def test_defused_text_holds_no_control_token(text):
    tokens = tokens_in_template("{{ '<start_of_turn>' }} [INST] {{ x < 3 }}")
    safe = json.dumps(defuse({text: [text]}, tokens))
    assert tokens == ("<start_of_turn>", "[INST]")
    assert not any(token in safe for token in ("<|", *tokens))


def test_chat_deltas_make_calls_whether_or_not_they_are_numbered():
    parser = ChatParser()
    deltas = [
        CallDelta(0, "a", '{"x"'),
        CallDelta(0, "a", ": 1}"),
        CallDelta(None, "b", ""),
        CallDelta(None, "c", "[1]"),
    ]
    for delta in deltas:
        parser.feed(ChatDelta(calls=(delta,)))
    turn = parser.end("stop")[1]
    assert turn.calls == (Call("a", {"x": 1}), Call("b", {}))
    assert turn.problems == ("The arguments of c must be a JSON object.",)
