"""Quick answers from servers that take no grammar, played by stand-ins."""

import math

from tests.rig.jobs import PRIORITY, tickets
from tests.rig.standin import Reply, StandIn, sse

LIKELY = math.log(0.9)


def quick_answer(desk, server, dialect):
    desk.load(tickets(1))
    assert desk.job("run", *PRIORITY, "--url", server.url, "--mode", "quick", "--dialect", dialect).status == 0
    (row,) = desk.answers().values()
    return row["values"], row["probability"]


def test_an_openai_style_completion_is_begun_and_stopped_after_the_value(desk, started):
    reply = {"text": "high", "logprobs": {"tokens": ["high"], "token_logprobs": [LIKELY]}, "finish_reason": "stop"}
    routes = {
        "/v1/models": {"data": [{"id": "muse-glimmer"}]},
        "/v1/completions": lambda request: sse({"choices": [reply]}),
    }
    server = started(StandIn(routes))
    assert quick_answer(desk, server, "atem") == ({"priority": "high"}, 0.9)
    (body,) = server.bodies("/v1/completions")
    assert body["prompt"].endswith('<atem:parameter name="priority">')
    assert (body["stop"], body["logprobs"], body["temperature"]) == (["</atem:parameter>"], 1, 0)


def test_an_openai_style_chat_is_asked_for_an_object_that_fits(desk, started):
    told = [{"token": token, "logprob": LIKELY} for token in ('{"priority": "', "high", '"}')]
    reply = {"delta": {"content": '{"priority": "high"}'}, "logprobs": {"content": told}, "finish_reason": "stop"}
    routes = {
        "/v1/models": {"data": [{"id": "other"}]},
        "/v1/chat/completions": lambda request: sse({"choices": [reply]}),
    }
    server = started(StandIn(routes))
    assert quick_answer(desk, server, "chat") == ({"priority": "high"}, 0.9)
    (body,) = server.bodies("/v1/chat/completions")
    assert body["response_format"]["json_schema"]["schema"]["required"] == ["priority"]
    assert "tools" not in body


def test_a_server_that_refuses_the_schema_is_asked_for_a_whole_call(desk, started):
    def chat(request):
        if "response_format" in request.body:
            return Reply({"error": {"message": "response_format is not supported"}}, 400)
        call = {"index": 0, "function": {"name": "job.answer", "arguments": '{"priority": "high"}'}}
        return sse({"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]})

    server = started(StandIn({"/v1/models": {"data": [{"id": "other"}]}, "/v1/chat/completions": chat}))
    assert quick_answer(desk, server, "chat") == ({"priority": "high"}, None)
    assert not desk.answers()["T-0"]["doubtful"]
