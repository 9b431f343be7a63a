"""vLLM, on a stand-in written from the source of 0.28.0 and 0.36.0."""

import asyncio

import pytest

from glimmer_desktop.protocol.markers import BLOCK_OPEN, BOS
from glimmer_desktop.runtimes.kinds import PORTS_VARIABLE, Found, discover
from tests.rig.openai_style import (
    CONTROLS,
    MODEL,
    OpenAiStyle,
    Refused,
    cached_tokens_of_a_repeat,
    each_extends_the_last,
    findings,
    not_ok,
    tokens_of,
    used,
    words,
)
from tests.rig.scripts import answering, script_of

both_dialects = pytest.mark.parametrize("dialect", ["atem", "chat"])
both_versions = pytest.mark.parametrize("version", ["0.28.0", "0.36.0"])


class VllmStandIn(OpenAiStyle):
    """vLLM's API, as a version of it behaves when started with these flags."""

    reasoning_field = "reasoning"
    images = "reads"

    def __init__(self, script=(), *, version="0.36.0", flags=(), owner="vllm", **options):
        super().__init__(script, **options)
        self.version, self.flags = version, flags
        card = {"id": self.model, "owned_by": owner, "root": "/home/ada/glimmer", "max_model_len": self.context}
        cards = [card]
        if "--lora-modules" in flags:
            cards.append(card | {"id": "tuned", "root": "/home/ada/tuned", "max_model_len": None})
        self.paths |= {
            "/v1/models": {"object": "list", "data": cards},
            "/version": {"version": version},
            "/tokenize": self.tokenize,
            "/load": {"server_load": 0},
            "/metrics": self._metrics,
        }

    def guards(self, path):
        return path.startswith("/v1")

    def raw_prompt(self, body):
        tokens = tokens_of(body["prompt"])
        return [BOS, *tokens] if self.adds_bos and body.get("add_special_tokens", True) else tokens

    def spell(self, body, token):
        text = super().spell(body, token)
        return f" {text}" if text in CONTROLS and body.get("spaces_between_special_tokens", True) else text

    def admit(self, body, prompt):
        wanted = body.get("max_tokens") or (16 if "prompt" in body else 0)
        if "tools" in body and "no tool parser" in self.flags:
            raise Refused('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set')
        if wanted > self.context:
            raise Refused(f"max_tokens={wanted} cannot be greater than max_model_len={self.context}.")
        # The older one also refuses a limit that does not fit; the newer one lowers it.
        if len(prompt) + max(wanted if self.version == "0.28.0" else 0, 1) > self.context:
            raise Refused(f"This model's maximum context length is {self.context} tokens.")
        return prompt, min(wanted or self.context, self.context - len(prompt))

    def closing_events(self, body, usage, cached):
        if "--enable-prompt-tokens-details" in self.flags:
            usage = usage | {"prompt_tokens_details": {"cached_tokens": cached // 16 * 16}}
        return super().closing_events(body, usage, cached)

    def _metrics(self, request):
        lines = ["# TYPE vllm:num_requests_running gauge"]
        for engine, running in enumerate((self.running, 0)):
            lines.append(f'vllm:num_requests_running{{engine="{engine}",model_name="a b"}} {running:.1f}')
        if "--speculative-config" in self.flags:
            lines.append('vllm:spec_decode_num_drafts_total{engine="0"} 0.0')
        return "\n".join(lines).encode()


@pytest.fixture
def vllm(started):
    return lambda *script, **options: started(VllmStandIn(*script, **options))


@both_dialects
@both_versions
def test_a_run_is_played_to_a_verdict_and_each_prompt_extends_the_last(vllm, scenario, play, dialect, version):
    job = scenario("multi-step/duplicate-charge")
    server = vllm(script_of(job), version=version)
    ledger, verdict = play(job, server, dialect=dialect)
    facts = ledger.started.runtime
    assert verdict.outcome == "passed"
    assert ledger.turns[0].reasoning == "Thinking over step 01 of duplicate-charge."
    assert facts.kind == "vLLM"
    assert facts.version == version
    assert facts.context == 32768
    assert facts.slots == 4
    assert each_extends_the_last(server.prompts)


@pytest.mark.parametrize("owner", ["vllm", "vllm-frontend-rs"])
def test_either_front_end_is_found(vllm, monkeypatch, owner):
    server = vllm(owner=owner)
    monkeypatch.setenv(PORTS_VARIABLE, str(server.port))
    assert asyncio.run(discover()) == [Found(server.url, "vLLM", (MODEL,))]


def test_glimmer_is_known_by_its_tokens_under_any_name(vllm, scenario, play):
    started = play(scenario(), vllm(model="default")).ledger.started
    assert started.settings.dialect == "atem"
    assert "ada" not in started.runtime.fingerprint


def test_an_adapter_has_the_context_of_its_base_model(vllm, scenario, play):
    assert play(scenario(), vllm(flags=["--lora-modules"]), model="tuned").ledger.started.runtime.context == 32768


def test_a_template_that_the_server_shows_is_recorded(vllm, scenario, play):
    server = vllm()
    server.paths["/tokenizer_info"] = {"tokenizer_class": "Fast", "chat_template": f"{BLOCK_OPEN} hello"}
    assert play(scenario(), server).ledger.started.runtime.template == "other-atem"


@pytest.mark.parametrize("tokenizer_adds_one", [True, False])
def test_the_prompt_has_one_bos(vllm, scenario, play, tokenizer_adds_one):
    server = vllm()
    server.adds_bos = tokenizer_adds_one
    play(scenario(), server)
    assert server.prompts[0].startswith(f"{BOS}<|start|>")


def test_control_tokens_arrive_with_no_space_added(vllm, scenario, play):
    turn = answering("Done.", "Think.")
    assert play(scenario(), vllm(default=turn)).ledger.turns[0].completion == turn.removesuffix("<|eot|>")


@both_dialects
def test_every_sampler_value_is_sent_under_its_own_name(vllm, scenario, play, dialect):
    server = vllm()
    play(scenario(seed=7), server, dialect=dialect)
    sent = server.received[-1].body
    sampling = {"temperature": 1, "top_p": 0.95, "top_k": 64, "min_p": 0, "repetition_penalty": 1, "seed": 7}
    assert sent.items() >= (sampling | {"presence_penalty": 0, "frequency_penalty": 0}).items()
    assert "repeat_penalty" not in sent


@both_dialects
def test_the_strength_reaches_the_prompt(vllm, command, dialect):
    server = vllm()
    command("run", "multi-step/close-ticket", "--url", server.url, "--dialect", dialect, "--strength", "xhigh")
    assert "Reasoning strength: xhigh." in server.prompts[-1]


@both_dialects
@both_versions
@pytest.mark.parametrize("limit", [None, 3500, 100_000])
def test_a_turn_may_use_all_the_context_left(vllm, scenario, play, dialect, version, limit):
    server = vllm(default=answering(words(4000)), context=4096, version=version)
    ledger, verdict = play(scenario(), server, dialect=dialect, max_tokens=limit)
    assert verdict.outcome == "cut_off"
    assert used(ledger.turns[0]) == 4096


@both_dialects
@pytest.mark.parametrize("context", [4096, 32768])
def test_a_turn_longer_than_the_users_limit_is_cut_off(vllm, scenario, play, dialect, context):
    server = vllm(default=answering(words(500)), context=context, version="0.28.0")
    ledger, verdict = play(scenario(), server, dialect=dialect, max_tokens=300)
    assert verdict.outcome == "cut_off"
    assert "limit of 300 tokens" in ledger.ended.message


@both_dialects
def test_a_first_prompt_too_large_is_an_error_with_the_remedy(vllm, scenario, play, dialect):
    ledger, verdict = play(scenario(), vllm(context=256), dialect=dialect)
    assert verdict.outcome == "error"
    assert "--max-model-len" in ledger.ended.message


def test_the_prompt_is_counted_even_where_only_v1_is_passed_on(vllm, scenario, play):
    server = vllm(default=answering(words(4000)), context=4096, version="0.28.0")
    server.paths = {path: reply for path, reply in server.paths.items() if path.startswith("/v1")}
    assert used(play(scenario(), server).ledger.turns[0]) >= 4095  # The count may include a second BOS.


def test_a_server_without_a_tool_parser_is_quoted(vllm, scenario, play):
    ledger, verdict = play(scenario(), vllm(flags=["no tool parser"]), dialect="chat")
    assert verdict.outcome == "error"
    assert "--enable-auto-tool-choice" in ledger.ended.message


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ({"error": {"message": "The engine died.", "type": "InternalServerError", "code": 500}}, "error"),
        ({"choices": [{"text": "", "finish_reason": "abort"}]}, "error"),
        ({"choices": [{"text": "", "finish_reason": "repetition"}]}, "cut_off"),
    ],
)
def test_a_stream_that_ends_badly_runs_no_tool(vllm, scenario, play, ending, outcome):
    job = scenario()
    ledger, verdict = play(job, vllm(script_of(job), ending=ending))
    assert verdict.outcome == outcome
    assert "done" not in [action.status for action in ledger.actions]


def test_the_key_is_asked_for_although_most_paths_are_open(vllm, scenario, play, command, monkeypatch):
    job = scenario()
    server = vllm(script_of(job), key="sesame")
    assert "wants an API key" in findings(command, server)["reachable"]["detail"]
    monkeypatch.setenv("GLIMMER_DESKTOP_API_KEY", "sesame")
    assert play(job, server).outcome == "passed"


@both_dialects
def test_the_cache_can_be_kept_out_of_a_measurement(vllm, dialect):
    server = vllm(flags=["--enable-prompt-tokens-details"])
    assert cached_tokens_of_a_repeat(server, dialect, reuse_cache=True) > 0
    assert cached_tokens_of_a_repeat(server, dialect, reuse_cache=False) == 0


def test_the_doctor_finds_a_well_set_up_server_sound(vllm, command):
    checks = findings(command, vllm(flags=["--enable-prompt-tokens-details", "--speculative-config"]))
    assert not_ok(checks) == {"gpu": None, "template": None}
    assert checks["speculative decoding"]["detail"] == "On."


def test_the_doctor_says_what_an_old_server_with_no_flags_lacks(vllm, command):
    checks = findings(command, vllm(version="0.27.1", context=8192))
    assert not_ok(checks) == {"version": False, "context": False, "gpu": None, "template": None, "prefix cache": None}
    assert checks["speculative decoding"]["detail"] == "Off."
