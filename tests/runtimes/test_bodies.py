"""Requests read back, as the Inspector shows them."""

import asyncio

import pytest

from glimmer_desktop.ledger.facts import Request, RunSettings
from glimmer_desktop.protocol.conversation import Call, Conversation, Message, ToolCall, ToolSpec
from glimmer_desktop.runtimes import bodies
from glimmer_desktop.runtimes.http import RuntimeHttp
from glimmer_desktop.runtimes.kinds import KINDS
from glimmer_desktop.runtimes.server import Served

NAME = "Quillfeather"
CONVERSATION = Conversation(
    (
        Message("system", f"You work for {NAME}."),
        Message("user", f"Find {NAME}."),
        Message("assistant", NAME, f"Who is {NAME}?", (ToolCall(Call("find", {"name": NAME}), "call1"),)),
        Message("tool", "A whole record.", name="find", tool_call_id="call1"),
    ),
    (ToolSpec("find", "", {"properties": {"name": {"enum": [NAME]}}}),),
)


def request_of(kind, dialect):
    """With every setting that adds a member. Nothing is sent, since the served model states no context."""
    server, served = kind(RuntimeHttp("")), Served(model="model")
    settings = RunSettings(dialect=dialect, strength="low", max_tokens=99, reuse_cache=False)
    if dialect == "chat":
        return server.chat(served, CONVERSATION, settings, 7)[0]
    return asyncio.run(server.completion(served, f"Find {NAME}.", settings, 7))[0]


@pytest.mark.parametrize("dialect", ["atem", "chat"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_conversation_is_found_in_a_request_of_any_runtime(kind, dialect):
    text = bodies.conversation_text(request_of(kind, dialect))
    assert f"Find {NAME}." in text
    assert "temperature" not in text


@pytest.mark.parametrize("body", ["unheard", '["unheard"]', '{"input": "unheard"}', '{"prompt": [4711]}'])
def test_a_body_of_another_kind_is_shown_whole(body):
    assert bodies.conversation_text(Request("/path", body)) == body
