"""LM Studio, on a stand-in written from its API's documentation and from public bug reports."""

import asyncio

import pytest

from glimmer_desktop.protocol.conversation import STRENGTHS, Conversation, Message
from glimmer_desktop.runtimes.kinds import PORTS_VARIABLE, Found, discover
from glimmer_desktop.tracks.files import RouteStep
from tests.rig.openai_style import (
    CONTROLS,
    OpenAiStyle,
    Refused,
    each_extends_the_last,
    findings,
    not_ok,
    usages,
    words,
)
from tests.rig.scripts import answering, script_of
from tests.rig.standin import Reply, sse

both_dialects = pytest.mark.parametrize("dialect", ["atem", "chat"])
GLIMMER = "meta/muse-glimmer"


class LmStudioStandIn(OpenAiStyle):
    """LM Studio's API, with Glimmer, another model and an embedding model."""

    def __init__(self, script=(), *, loaded=GLIMMER, strips=False, strengths=STRENGTHS, **options):
        """`loaded` is the name of Glimmer's instance. Whether the real one strips control tokens is not documented."""
        super().__init__(script, model=GLIMMER, **options)
        self.loaded, self.strips, self.strengths = loaded, strips, strengths
        self.paths |= {
            "/api/v1/models": self._models,
            "/api/v1/models/load": self._load,
            "/v1/models": {"data": [{"id": GLIMMER, "owned_by": "organization_owner"}]},
        }

    def guards(self, path):
        return path.startswith(("/v1", "/api/v1"))

    def unauthorized(self):
        return Reply({"error": {"code": "invalid_api_key", "message": "An LM Studio API token is required"}}, 401)

    def unknown(self, request):
        return {"error": f"Unexpected endpoint or method. ({request.method} {request.path})"}

    def refusal(self, message):
        return iter([b"event: error\n", *sse({"error": {"message": message}})])

    def strength(self, body):
        return body.get("reasoning_effort")

    def spell(self, body, token):
        return "" if self.strips and token in CONTROLS else token

    def chat_prompt(self, body):
        """The prompt, less messages from its middle until half the context is free, if it did not fit."""
        messages, prompt = list(body["messages"]), super().chat_prompt(body)
        overflows = len(prompt) >= self.context
        while overflows and len(prompt) > self.context // 2 and len(messages) > 3:
            del messages[2]
            prompt = super().chat_prompt(body | {"messages": messages})
        return prompt

    def admit(self, body, prompt):
        if body["model"] != self.loaded:
            self.loaded, self.context = body["model"], 4096
        if len(prompt) >= self.context:
            raise Refused("The number of tokens to keep from the initial prompt is greater than the context length.")
        wanted = body.get("max_tokens", -1)
        return prompt, wanted if wanted > 0 else 10**6  # It writes on past the end of the context.

    def closing_events(self, body, usage, cached):
        if usage["completion_tokens"] == body.get("max_tokens"):
            usage = usage | {"completion_tokens": usage["completion_tokens"] - 1}
        return super().closing_events(body, usage, 0)

    def _models(self, request):
        instance = {"id": self.loaded, "config": {"context_length": self.context, "parallel": 2}}
        reasoning = {"reasoning": {"allowed_options": self.strengths, "default": "high"}} if self.strengths else {}
        glimmer = {
            "type": "llm",
            "key": GLIMMER,
            "architecture": "muse-glimmer",
            "quantization": {"name": "Q4_K_M", "bits_per_weight": 4},
            "size_bytes": 17_000_000_000,
            "max_context_length": 131072,
            "loaded_instances": [instance] if self.loaded else [],
            "capabilities": {"vision": self.images == "reads", "trained_for_tool_use": True, **reasoning},
        }
        idle = {"quantization": None, "size_bytes": 1, "max_context_length": 2048, "loaded_instances": []}
        return {
            "models": [{"type": "embedding", "key": "nomic", **idle}, {"type": "llm", "key": "gemma", **idle}, glimmer]
        }

    def _load(self, request):
        self.loaded, self.context = request.body["model"], request.body.get("context_length", 4096)
        echo = {"load_config": {"context_length": self.context}} if request.body.get("echo_load_config") else {}
        return {"type": "llm", "instance_id": self.loaded, "status": "loaded", **echo}


@pytest.fixture
def lmstudio(started):
    return lambda *script, **options: started(LmStudioStandIn(*script, **options))


def reading_tickets(job):
    tickets = job.records["tickets"][:9]
    return script_of(
        job, [*(RouteStep("workspace.get_ticket", {"id": ticket["id"]}) for ticket in tickets), RouteStep(say="Read.")]
    )


@both_dialects
def test_a_run_is_played_to_a_verdict_and_each_prompt_extends_the_last(lmstudio, scenario, play, dialect):
    job = scenario("multi-step/duplicate-charge")
    server = lmstudio(script_of(job))
    ledger, verdict = play(job, server, dialect=dialect)
    facts = ledger.started.runtime
    assert verdict.outcome == "passed"
    assert facts.kind == "LM Studio"
    assert facts.quant == "Q4_K_M"
    assert facts.context == 32768
    assert facts.slots == 2
    assert each_extends_the_last(server.prompts)
    assert not server.bodies("/api/v1/models/load")


def test_it_is_found_although_it_answers_any_path_and_lists_no_embedding_model(lmstudio, monkeypatch):
    server = lmstudio()
    monkeypatch.setenv(PORTS_VARIABLE, str(server.port))
    assert asyncio.run(discover()) == [Found(server.url, "LM Studio", (GLIMMER, "gemma"))]


def test_a_version_that_cannot_tell_its_context_is_told_to_update(lmstudio, command):
    server = lmstudio()
    del server.paths["/api/v1/models"]
    assert "update LM Studio" in findings(command, server)["reachable"]["detail"]


@pytest.mark.parametrize(("wish", "context"), [(None, 32768), (65536, 65536), (10**6, 131072)])
def test_an_unloaded_model_is_loaded_with_a_known_context(lmstudio, scenario, play, wish, context):
    job = scenario()
    server = lmstudio(script_of(job), loaded=None)
    ledger, verdict = play(job, server, context=wish)
    assert verdict.outcome == "passed"
    assert ledger.started.runtime.context == context
    assert server.context == context


def test_a_model_that_cannot_be_loaded_is_reported_in_the_servers_words(lmstudio, command):
    server = lmstudio(loaded=None)
    server.paths["/api/v1/models/load"] = Reply({"error": {"message": "Not enough memory."}}, 500)
    assert "Not enough memory" in findings(command, server)["reachable"]["detail"]


def test_glimmer_loaded_under_another_name_is_known_by_its_architecture(lmstudio, scenario, play):
    assert play(scenario(), lmstudio(loaded="mine"), model="mine").ledger.started.settings.dialect == "atem"


def test_the_strength_is_sent_as_reasoning_effort(lmstudio, command):
    server = lmstudio()
    command("run", "multi-step/close-ticket", "--url", server.url, "--dialect", "chat", "--strength", "xhigh")
    assert "Reasoning strength: xhigh." in server.prompts[-1]


def test_no_strength_is_recorded_for_a_model_that_lists_none(lmstudio, scenario, play):
    assert play(scenario(), lmstudio(strengths=()), dialect="chat").ledger.started.settings.strength is None


def test_if_it_strips_control_tokens_no_tool_runs_and_chat_is_offered(lmstudio, scenario, play):
    job = scenario()
    ledger, verdict = play(job, lmstudio(script_of(job), strips=True))
    assert verdict.outcome == "error"
    assert ledger.actions == []
    assert "--dialect chat" in ledger.ended.message


@both_dialects
def test_a_first_prompt_too_large_is_an_error_with_the_remedy(lmstudio, scenario, play, dialect):
    ledger, verdict = play(scenario(), lmstudio(context=256), dialect=dialect)
    assert verdict.outcome == "error"
    assert "load it with a longer context" in ledger.ended.message


@both_dialects
def test_a_run_ends_where_the_conversation_stops_fitting_and_no_sooner(lmstudio, scenario, play, dialect):
    job = scenario("multi-step/escalate")
    whole = play(job, lmstudio(reading_tickets(job)), dialect=dialect).ledger
    sixth = whole.turns[5].ended.usage.prompt_tokens
    ledger, verdict = play(job, lmstudio(reading_tickets(job), context=sixth - 1), dialect=dialect)
    assert verdict.outcome == "cut_off"
    assert len(ledger.actions) == 5


def test_a_prompt_that_shrinks_because_old_reasoning_is_dropped_is_not_taken_for_cut(lmstudio):
    server = lmstudio(context=4096)
    first = (Message("user", "Hello."), Message("assistant", "Hi.", words(1500)))
    rendered = server.chat_prompt

    def dropping(body):
        if body["messages"][-1]["role"] == "user":
            body["messages"] = [message | {"reasoning_content": None} for message in body["messages"]]
        return rendered(body)

    server.chat_prompt = dropping
    before, after = usages(server, "chat", [Conversation(first), Conversation((*first, Message("user", "More.")))])
    assert after.prompt_tokens < before.prompt_tokens


@both_dialects
def test_a_turn_that_runs_past_the_context_is_cut_off(lmstudio, scenario, play, dialect):
    run = play(scenario(), lmstudio(default=answering(words(2250)), context=4096), dialect=dialect)
    assert run.outcome == "cut_off"


def test_a_context_filled_in_mid_stream_is_cut_off_not_an_error(lmstudio, scenario, play):
    ending = {"error": {"message": "Reached context length of 32768 tokens with model (arch: muse-glimmer)."}}
    assert play(scenario(), lmstudio(ending=ending)).outcome == "cut_off"


@both_dialects
def test_the_users_limit_is_named_although_its_last_token_goes_uncounted(lmstudio, scenario, play, dialect):
    ledger = play(scenario(), lmstudio(default=answering(words(500))), dialect=dialect, max_tokens=300).ledger
    assert "limit of 300 tokens" in ledger.ended.message


def test_its_token_is_asked_for_and_then_sent(lmstudio, scenario, play, command, monkeypatch):
    job = scenario()
    server = lmstudio(script_of(job), key="sesame")
    assert "wants an API key" in findings(command, server)["reachable"]["detail"]
    monkeypatch.setenv("GLIMMER_DESKTOP_API_KEY", "sesame")
    assert play(job, server).outcome == "passed"


@pytest.mark.parametrize("strips", [False, True])
def test_the_doctor_tells_whether_control_tokens_survive(lmstudio, command, strips):
    unsaid = dict.fromkeys(("version", "gpu", "template", "prefix cache", "cancel", "speculative decoding"))
    broken = {"control tokens": False, "tool call": False} if strips else {}
    assert not_ok(findings(command, lmstudio(strips=strips))) == unsaid | broken
