"""A server of which nothing is known but that it speaks the OpenAI-style API."""

import pytest

from glimmer_desktop.ledger.events import RequestSent
from glimmer_desktop.protocol.conversation import Conversation, Message
from tests.rig.openai_style import OpenAiStyle, Refused, each_extends_the_last, findings, not_ok, usages, used, words
from tests.rig.scripts import answering, script_of


class StrictStandIn(OpenAiStyle):
    """A server that has no tokenizer endpoint, and refuses a `max_tokens` that does not fit."""

    def __init__(self, script=(), *, states_context=True, **options):
        super().__init__(script, **options)
        length = {"max_model_len": self.context} if states_context else {}
        self.paths["/v1/models"] = {"data": [{"id": self.model, "owned_by": None, **length}]}

    def admit(self, body, prompt):
        wanted = body.get("max_tokens") or (16 if "prompt" in body else 0)
        if len(prompt) + max(wanted, 1) > self.context:
            raise Refused(f"This model's maximum context length is {self.context} tokens.")
        return prompt, wanted or self.context - len(prompt)


@pytest.fixture
def strict(started):
    return lambda *script, **options: started(StrictStandIn(*script, **options))


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_a_run_is_played_to_a_verdict_and_each_prompt_extends_the_last(strict, scenario, play, dialect):
    job = scenario("multi-step/duplicate-charge")
    server = strict(script_of(job))
    ledger, verdict = play(job, server, dialect=dialect)
    assert verdict.outcome == "passed"
    assert ledger.started.runtime.kind == "OpenAI-compatible"
    assert each_extends_the_last(server.prompts)


@pytest.mark.parametrize("limit", [None, 3500])
@pytest.mark.parametrize("stated_by", ["server", "user"])
def test_a_turn_may_use_all_the_context_left(strict, scenario, play, limit, stated_by):
    server = strict(default=answering(words(4000)), context=4096, states_context=stated_by == "server")
    ledger, verdict = play(scenario(), server, max_tokens=limit, context=4096 if stated_by == "user" else None)
    assert verdict.outcome == "cut_off"
    assert used(ledger.turns[0]) == 4096


def test_a_prompt_with_a_token_for_every_byte_is_not_refused(strict):
    [usage] = usages(strict(context=4096), "atem", [Conversation((Message("user", ".," * 1900),))])
    assert usage.prompt_tokens > 3800


def test_a_prompt_is_not_sent_twice_where_there_is_room_to_spare(strict, scenario, play):
    server = strict(context=131072)
    assert len(play(scenario(), server).ledger.turns) == len(server.prompts) == 2


def test_counting_a_prompt_does_not_put_it_in_a_cache_that_is_to_stay_empty(strict):
    server = strict()
    usages(server, "atem", [Conversation((Message("user", "Hello."),))], reuse_cache=False)
    counted, sent = (body["prompt"] for body in server.bodies("/v1/completions"))
    assert counted[0] != sent[0]


def test_with_no_context_stated_a_refusal_asks_for_it(strict, scenario, play):
    ledger, verdict = play(scenario(), strict(context=8192, states_context=False))
    assert verdict.outcome == "error"
    assert "8192 tokens" in ledger.ended.message
    assert "--context" in ledger.ended.message


def test_a_request_is_stored_as_little_more_than_what_it_adds(strict, scenario, play):
    job = scenario()
    ledger = play(job, strict(script_of(job))).ledger
    first, second, *_ = (event for event in ledger.events if isinstance(event, RequestSent))
    assert second.shared > len(first.rest) - 32


def test_the_doctor_sees_a_server_that_adds_no_bos(strict, command):
    server = strict()
    server.adds_bos = False
    assert [name for name, ok in not_ok(findings(command, server)).items() if ok is False] == ["one BOS"]
