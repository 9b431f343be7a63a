"""SGLang, on a stand-in written from the source of 1.0.1."""

import pytest

from glimmer_desktop.ledger.facts import Sampling
from glimmer_desktop.protocol.markers import BOS
from tests.rig.openai_style import (
    OpenAiStyle,
    Refused,
    cached_tokens_of_a_repeat,
    each_extends_the_last,
    findings,
    not_ok,
    used,
    words,
)
from tests.rig.scripts import answering, script_of
from tests.rig.standin import Reply

both_dialects = pytest.mark.parametrize("dialect", ["atem", "chat"])
DRAFT_TOKENS = 16


class SgLangStandIn(OpenAiStyle):
    """SGLang's API, with a memory pool that may be smaller than the context."""

    def __init__(self, script=(), *, pool=500_000, flags=None, **options):
        """`flags` are its arguments as `/server_info` lists them. `pool` is how many tokens its memory holds."""
        super().__init__(script, **options)
        self.flags = flags or {}
        self.reserved = DRAFT_TOKENS if self.flags.get("speculative_algorithm") == "EAGLE3" else 0
        self.longest = min(self.context, pool)
        self.longest_prompt = self.longest - 6 - self.reserved
        unset = dict.fromkeys(("quantization", "speculative_algorithm", "max_running_requests", "context_length"))
        info = {"version": "1.0.1", "frontend": "python", "model_path": "/models/glimmer"}
        lengths = {"max_req_len": self.longest, "max_req_input_len": self.longest_prompt}
        self.paths |= {
            "/v1/models": {"data": [{"id": self.model, "owned_by": "sglang", "max_model_len": self.context}]},
            "/server_info": unset | info | lengths | self.flags,
            "/model_info": lambda request: {"has_image_understanding": self.images == "reads"},
            "/tokenize": self.tokenize,
            "/v1/loads": lambda request: {"loads": [{"dp_rank": 0, "num_running_reqs": self.running}]},
            "/api/tags": {"models": [{"name": self.model}]},  # It imitates some of Ollama.
        }

    def guards(self, path):
        return not path.startswith(("/health", "/ready", "/metrics"))

    def refusal(self, message):
        return Reply({"object": "error", "message": message, "type": "BadRequestError", "code": 400}, 400)

    def admit(self, body, prompt):
        wanted = body.get("max_tokens", 16 if "prompt" in body else None)
        if body.get("top_k") == 0:
            raise Refused("top_k must be -1 (disable) or at least 1, got 0.")
        if self.flags.get("allow_auto_truncate"):
            prompt = prompt[: self.longest_prompt]
        elif len(prompt) > self.longest_prompt:
            raise Refused(f"Input length ({len(prompt)} tokens) exceeds the maximum allowed length.")
        elif wanted and wanted > self.longest - self.reserved - len(prompt):
            raise Refused("Requested token count exceeds the model's maximum context length.")
        return prompt, min(wanted or self.longest, self.longest - len(prompt))

    def closing_events(self, body, usage, cached):
        extension = {}
        if body.get("return_cached_tokens_details") and cached and not self.flags.get("disable_radix_cache"):
            extension["cached_tokens_details"] = {"device": cached - cached // 2, "host": cached // 2}
        if body.get("return_spec_tokens_details") and self.flags.get("speculative_algorithm"):
            extension["spec_tokens_details"] = {"spec_num_proposed_drafts": 40, "spec_num_correct_drafts": 30}
        events = super().closing_events(body, usage, cached)
        return [{"choices": [], "sglext": extension}, *events] if extension else events


@pytest.fixture
def sglang(started):
    return lambda *script, **options: started(SgLangStandIn(*script, **options))


@both_dialects
def test_a_run_is_played_to_a_verdict_and_each_prompt_extends_the_last(sglang, scenario, play, dialect):
    job = scenario("multi-step/duplicate-charge")
    server = sglang(script_of(job), flags={"quantization": "fp8"})
    ledger, verdict = play(job, server, dialect=dialect)
    facts = ledger.started.runtime
    first, second, *_ = (turn.ended.usage for turn in ledger.turns)
    assert verdict.outcome == "passed"
    assert facts.kind == "SGLang"
    assert facts.version == "1.0.1"
    assert facts.quant == "fp8"
    assert facts.slots == 4
    assert each_extends_the_last(server.prompts)
    assert first.cached_tokens == 0
    assert second.cached_tokens == first.prompt_tokens


def test_a_small_memory_pool_and_a_cap_on_requests_are_kept_to(sglang, scenario, play):
    server = sglang(context=131072, pool=20_000, flags={"max_running_requests": 2})
    facts = play(scenario(), server).ledger.started.runtime
    assert facts.context == 20_000
    assert facts.slots == 2


@pytest.mark.parametrize("tokenizer_adds_one", [True, False])
def test_the_prompt_has_one_bos(sglang, scenario, play, tokenizer_adds_one):
    server = sglang()
    server.adds_bos = tokenizer_adds_one
    play(scenario(), server)
    assert server.prompts[0].startswith(f"{BOS}<|start|>")


def test_another_model_gets_the_servers_preferred_sampling_and_no_top_k_limit(sglang, scenario, play):
    preferred = {"temperature": 0.6, "top_k": -1, "repetition_penalty": 1.05, "max_new_tokens": 9}
    server = sglang(model="granite", flags={"preferred_sampling_params": preferred})
    server.paths["/tokenize"] = lambda request: {"tokens": list(request.body["prompt"].encode())}
    ledger = play(scenario(), server).ledger
    assert ledger.started.settings.sampling == Sampling(temperature=0.6, repeat_penalty=1.05)
    assert server.bodies("/v1/chat/completions")[0].items() >= {"top_k": -1, "repetition_penalty": 1.05}.items()


@both_dialects
@pytest.mark.parametrize("limit", [None, 3500])
@pytest.mark.parametrize("draft", [None, "EAGLE3"])
def test_a_turn_may_use_the_context_left(sglang, scenario, play, dialect, limit, draft):
    server = sglang(default=answering(words(4000)), pool=4096, flags={"speculative_algorithm": draft})
    ledger, verdict = play(scenario(), server, dialect=dialect, max_tokens=limit)
    assert verdict.outcome == "cut_off"
    assert used(ledger.turns[0]) >= server.longest_prompt


@both_dialects
@pytest.mark.parametrize("truncates", [False, True])
def test_a_first_prompt_too_large_is_an_error_even_if_the_server_cuts_it(sglang, scenario, play, dialect, truncates):
    ledger, verdict = play(scenario(), sglang(context=256, flags={"allow_auto_truncate": truncates}), dialect=dialect)
    assert verdict.outcome == "error"
    assert "--context-length" in ledger.ended.message


def test_an_error_inside_the_stream_is_quoted_and_runs_no_tool(sglang, scenario, play):
    job = scenario()
    ending = {"error": {"object": "error", "message": "Out of memory.", "type": "SERVICE_UNAVAILABLE", "code": 503}}
    ledger, verdict = play(job, sglang(script_of(job), ending=ending))
    assert verdict.outcome == "error"
    assert ledger.actions == []
    assert "Out of memory" in ledger.ended.message


def test_the_key_is_asked_for_and_then_sent_to_every_path(sglang, command, monkeypatch):
    server = sglang(key="sesame")
    assert "wants an API key" in findings(command, server)["reachable"]["detail"]
    monkeypatch.setenv("GLIMMER_DESKTOP_API_KEY", "sesame")
    assert not_ok(findings(command, server)) == {"gpu": None, "template": None}


@both_dialects
def test_the_cache_can_be_kept_out_of_a_measurement(sglang, dialect):
    assert cached_tokens_of_a_repeat(sglang(), dialect, reuse_cache=True) > 0
    assert cached_tokens_of_a_repeat(sglang(), dialect, reuse_cache=False) == 0


def test_the_doctor_sees_a_draft_model_and_a_cache_that_is_off(sglang, command):
    checks = findings(command, sglang(flags={"speculative_algorithm": "DFLASH", "disable_radix_cache": True}))
    assert not_ok(checks) == {"gpu": None, "template": None, "prefix cache": False}
    assert "75% of drafted tokens" in checks["speculative decoding"]["detail"]
