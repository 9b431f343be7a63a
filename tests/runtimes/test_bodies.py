"""Requests read back: all that our runtimes send is recognised, and nothing else is passed on."""

import asyncio
import json

import pytest

from glimmer_desktop.ledger.facts import Request, RunSettings
from glimmer_desktop.protocol.conversation import Call, Conversation, Message, ToolCall, ToolSpec
from glimmer_desktop.runtimes import bodies
from glimmer_desktop.runtimes.http import RuntimeHttp
from glimmer_desktop.runtimes.kinds import KINDS
from glimmer_desktop.runtimes.server import Served

PRIVATE = "Quillfeather"
CONVERSATION = Conversation(
    (
        Message("system", f"You work for {PRIVATE}."),
        Message("user", f"Find {PRIVATE}."),
        Message("assistant", PRIVATE, f"Who is {PRIVATE}?", (ToolCall(Call("find", {"name": PRIVATE}), "call1"),)),
        Message("tool", "A whole record.", name="find", tool_call_id="call1"),
    ),
    (ToolSpec("find", "", {"properties": {"name": {"enum": [PRIVATE]}}}),),
)


def mask(value):
    return json.loads(json.dumps(value).replace(PRIVATE, "[private]"))


def masked(body):
    return json.loads(bodies.masked(Request("/path", json.dumps(body)), mask, mask).body)


def request_of(kind, dialect):
    """With every setting that adds a member. Nothing is sent, since the served model states no context."""
    server, served = kind(RuntimeHttp("")), Served(model="model")
    settings = RunSettings(dialect=dialect, strength="low", max_tokens=99, reuse_cache=False)
    if dialect == "chat":
        return server.chat(served, CONVERSATION, settings, 7)[0]
    return asyncio.run(server.completion(served, f"Find {PRIVATE}.", settings, 7))[0]


@pytest.mark.parametrize("dialect", ["atem", "chat"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_request_of_any_runtime_loses_its_private_values_and_tool_results_and_nothing_else(kind, dialect):
    request = request_of(kind, dialect)
    expected = mask(json.loads(request.body.replace("A whole record.", bodies.LEFT_OUT)))
    assert json.loads(bodies.masked(request, mask, mask).body) == expected
    assert f"Find {PRIVATE}." in bodies.conversation_text(request)
    assert "temperature" not in bodies.conversation_text(request)


@pytest.mark.parametrize(
    "strange",
    [
        {"input": "unheard"},
        {"unheard": 1},
        {"input_ids": [4711]},
        {"prompt": ["unheard"]},
        {"prompt": [4711]},
        {"think": "unheard"},
        {"top_k": "unheard"},
        {"options": {"seed": 1, "system": "unheard"}},
        {"options": {"stop": ["unheard"]}},
        {"chat_template_kwargs": {"reasoning_strength": "low", "documents": ["unheard"]}},
        {"messages": [{"role": "user", "content": "", "images": ["unheard"]}]},
        {"messages": [{"role": "function", "content": "unheard"}]},
        {"messages": [{"role": "user", "content": [{"type": "tool_result", "content": "unheard"}]}]},
        {"messages": [{"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": "{unheard"}}]}]},
    ],
    ids=json.dumps,
)
def test_what_is_not_recognised_is_left_out_and_said_to_be(strange):
    body = masked({"model": "kept"} | strange)
    assert body["model"] == "kept"
    assert bodies.LEFT_OUT in json.dumps(body)
    assert "unheard" not in json.dumps(body)
    assert "4711" not in json.dumps(body)


@pytest.mark.parametrize("body", ["unheard", '["unheard"]', '{"input": "unheard"}'])
def test_a_body_of_another_kind_is_shown_whole_and_not_passed_on(body):
    request = Request("/path", body)
    assert bodies.conversation_text(request) == body
    assert list(json.loads(bodies.masked(request, mask, mask).body)) == [bodies.LEFT_OUT]


def test_arguments_in_a_string_are_masked_with_their_escapes_undone():
    call = {"function": {"name": "find", "arguments": '{"name": "\\u0051uillfeather"}'}}
    (message,) = masked({"messages": [{"role": "assistant", "tool_calls": [call]}]})["messages"]
    assert message["tool_calls"][0]["function"]["arguments"] == '{"name": "[private]"}'
