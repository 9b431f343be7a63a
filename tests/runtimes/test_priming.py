"""When llama-server is primed. What that saves is measured in `test_real_architecture.py`."""

import asyncio

import pytest

from glimmer_desktop.ledger.facts import RunSettings
from glimmer_desktop.protocol import template
from glimmer_desktop.protocol.conversation import Conversation, Message
from glimmer_desktop.runtimes.failures import ContextFullError
from glimmer_desktop.runtimes.server import Prefill
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.standin import Reply, StandIn, llama_routes, sse

TEMPLATE = "Taken for Meta's."
PRIMER_TOKENS = 1000
# Where a server pauses in a primer: at each of its checkpoints, and at the end.
PAUSES = {"sliding window": (484, 996, 1000), "--swa-full": (1000,), "reads delimiters": (484, 993, 996, 1000)}


def reading(total, cached, pauses=()):
    progress = ({"prompt_progress": {"total": total, "processed": place}} for place in (cached, *pauses))
    timings = {"prompt_n": total - cached, "cache_n": cached, "prompt_ms": total - cached}
    return sse(*progress, {"stop": True, "timings": timings})


class Scripted(StandIn):
    """A llama-server that says it read a primer with `pauses`, and had `cached` tokens of any other prompt."""

    def __init__(self, pauses=PAUSES["sliding window"], served=TEMPLATE):
        self.cached, self.refusal = 995, None

        def completion(request):
            if isinstance(request.body["prompt"], list):
                return self.refusal or reading(PRIMER_TOKENS, 0, pauses)
            return reading(1020, self.cached)

        super().__init__(llama_routes(completion))
        self.routes["/props"]["chat_template"] = served

    @property
    def sent(self):
        """A `p` for each primer and a `t` for each turn."""
        return "".join("p" if isinstance(body["prompt"], list) else "t" for body in self.bodies("/completion"))


@pytest.fixture
def connected(app):
    """`connected(server)` gives a function that asks for one turn, always on the same connection."""

    def connect(server, **options):
        connection = asyncio.run(app.connector.connect(SavedRuntime(name="test", url=server.url, **options)))

        def turn(system="Be kind.", *later, on_chunk=lambda chunk: None, **settings):
            messages = (Message("system", system), Message("user", "Hello."), *later)
            conversation = Conversation(messages, add_generation_prompt=True)
            exchange = asyncio.run(connection.prepare(conversation, RunSettings(**settings), 1))
            return asyncio.run(connection.generate(exchange, on_chunk)).usage

        return turn

    return connect


@pytest.fixture(autouse=True)
def glimmers_template(monkeypatch):
    monkeypatch.setattr(template, "GLIMMER_SHA256", template.digest(TEMPLATE))


def test_an_opening_is_primed_once_and_again_after_another(started, connected):
    turn = connected(server := started(Scripted()))
    for system in ("Be kind.", "Be kind.", "Be brief.", "Be brief.", "Be kind."):
        turn(system)
    assert server.sent == "pttpttpt"


def test_a_primer_is_the_opening_and_four_tokens_and_asks_for_no_text(started, connected):
    connected(server := started(Scripted()))()
    primer, whole = server.bodies("/completion")
    opening, *tokens = primer["prompt"]
    assert whole["prompt"] == opening + "Hello.<|eot|><|start|>assistant"
    assert len(tokens) == 4
    assert primer["n_predict"] == 0


def test_each_run_that_goes_on_at_once_gets_a_primer(started, connected):
    turn = connected(server := started(Scripted()))
    for _ in range(4):
        turn(concurrency=2)
    assert server.sent == "ptpttt"


def test_a_checkpoint_that_is_lost_is_made_again(started, connected):
    turn = connected(server := started(Scripted()))
    for server.cached in (1000, 484, 1000, 995):
        turn()
    assert server.sent == "pttptt"


def test_a_later_turn_or_one_that_may_reuse_nothing_is_not_primed(started, connected):
    turn = connected(server := started(Scripted()))
    turn("Be kind.", Message("assistant", "Hi."), Message("user", "More."))
    turn(reuse_cache=False)
    assert server.sent == "tt"


@pytest.mark.parametrize("kind", ["--swa-full", "reads delimiters"])
def test_a_server_that_shows_it_needs_no_primer_gets_no_other(started, connected, kind):
    turn = connected(server := started(Scripted(PAUSES[kind])))
    turn("Be kind.")
    turn("Be brief.")
    assert server.sent == "ptt"


@pytest.mark.parametrize("served", ["", "{{ messages }}"])
def test_another_model_is_never_primed(started, connected, served):
    connected(server := started(Scripted(served=served)))()
    assert server.sent == "t"


def test_a_refused_primer_costs_no_turn_and_is_not_sent_again(started, connected):
    turn = connected(server := started(Scripted()))
    server.refusal = Reply({"error": "prompt must be a string"}, 400)
    assert turn().prompt_tokens == 1020
    turn()
    assert server.sent == "ptt"


def test_what_a_primer_read_counts_as_read_in_its_turn_and_is_shown_as_progress(started, connected):
    turn, chunks = connected(server := started(Scripted())), []
    server.cached = PRIMER_TOKENS
    usage = turn(on_chunk=chunks.append)
    assert usage.cached_tokens == 0
    assert usage.prefill_ms == 1020
    assert Prefill(484, PRIMER_TOKENS - 4 + len("Hello.") + 2 + len("assistant")) in chunks


def test_an_opening_longer_than_the_users_context_is_still_refused(started, connected):
    with pytest.raises(ContextFullError, match="1,020 tokens"):
        connected(started(Scripted()), context=512)()
