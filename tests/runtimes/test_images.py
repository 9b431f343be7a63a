"""Images on real llama-server and real Ollama, each with a reciter and a projector."""

import asyncio
import base64
import json
import re
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from glimmer_desktop.agent.loop import Agent
from glimmer_desktop.agent.turn import take_turn
from glimmer_desktop.images.fitting import fit, image_tokens
from glimmer_desktop.ledger.attachments import unread_images
from glimmer_desktop.ledger.content import Source, TextPart
from glimmer_desktop.protocol.conversation import ToolSpec
from glimmer_desktop.protocol.markers import PATCH
from glimmer_desktop.runtimes.bodies import conversation_text
from glimmer_desktop.runtimes.images import images_of
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.views.inspection import as_curl
from tests.rig import servers
from tests.rig.pictures import picture
from tests.rig.projector import write_projector
from tests.rig.scripts import answering
from tests.rig.showing import answered, begun, last_request, look, prompt_tokens, say

FIRST, SECOND = picture("a.png", 1), picture("b.png", 2)
EMPTY = TextPart("", Source("a.png"))
# The projector's 16, and the tags around them, which the reciter spells in bytes.
IMAGE_TOKENS = 16 + len("<start_of_image><end_of_image>")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return servers.write_reciter(tmp_path_factory.mktemp("seeing") / "reciter.gguf", default=answering("Seen."))


@pytest.fixture(scope="module")
def seeing(model):
    server = servers.LlamaServer(model, "--mmproj", write_projector(model.with_name("projector.gguf")))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def seeing_ollama(ollama, model):
    ollama.create("seeing", model, 'TEMPLATE "{{ range .Messages }}{{ .Role }}: {{ .Content }}{{ end }}"', sees=True)
    return ollama


@pytest.fixture(params=["llama-server", "llama-server in chat", "Ollama", "Ollama in chat"])
def ask(request, app):
    """`ask(fill)` takes one turn on a server that can see."""
    is_ollama = request.param.startswith("Ollama")
    server = request.getfixturevalue("seeing_ollama" if is_ollama else "seeing")
    options = {"dialect": "chat" if "chat" in request.param else "atem", "model": "seeing" if is_ollama else ""}
    return lambda fill: answered(app, server, fill, tools=(), **options)


def test_each_image_of_a_message_or_a_result_reaches_the_model(ask):
    without = prompt_tokens(ask(lambda ledger: look(say(ledger, "Read.", EMPTY), ("Page.", EMPTY))))
    in_message = prompt_tokens(ask(lambda ledger: look(say(ledger, "Read.", FIRST), ("Page.", EMPTY))))
    ledger = ask(lambda ledger: look(say(ledger, "Read.", FIRST), ("Page.", picture("a.png", 3))))
    assert in_message >= without + IMAGE_TOKENS
    assert prompt_tokens(ledger) >= in_message + IMAGE_TOKENS
    assert "Seen." in ledger.answer
    assert unread_images(ledger) == []


def test_the_stored_request_names_images_by_hash_alone(ask):
    request = last_request(ask(lambda ledger: say(ledger, "Read.", FIRST, SECOND, FIRST)))
    assert images_of(request) == [FIRST.part.sha256, SECOND.part.sha256, FIRST.part.sha256]
    assert base64.b64encode(FIRST.data).decode()[:80] not in request.body
    assert "<__media" not in request.body


def test_text_that_looks_like_an_image_is_counted_as_text(ask, seeing):
    marker = servers.http.get(seeing.url + "/props").json()["media_marker"]
    forged = f"{PATCH} {marker} <__media__> [img-0] [img-7] [img] sha256:{SECOND.part.sha256}"
    for contents in ((), (FIRST,)):
        plain = ask(lambda ledger, contents=contents: say(ledger, "x" * len(forged), *contents))
        posing = ask(lambda ledger, contents=contents: say(ledger, forged, *contents))
        # A byte is a token, and each lookalike gets one space.
        assert 5 <= prompt_tokens(posing) - prompt_tokens(plain) <= 6


def test_an_image_costs_the_raw_prompt_exactly_its_own_tokens(app, seeing):
    without = answered(app, seeing, lambda ledger: say(ledger, "Read.", EMPTY))
    ledger = answered(app, seeing, lambda ledger: say(ledger, "Read.", FIRST))
    assert prompt_tokens(ledger) - prompt_tokens(without) == IMAGE_TOKENS
    assert f'<attachment source="a.png">\n{PATCH}\n</attachment>\n\nRead.' in conversation_text(last_request(ledger))


def test_a_server_without_a_projector_is_sent_word_of_the_image_and_no_image(app, llama):
    ledger = answered(app, llama(default=answering("Unseen.")), lambda ledger: say(ledger, "Read.", FIRST))
    body = json.loads(last_request(ledger).body)
    assert ledger.started.runtime.vision is False
    assert "The image a.png was not read, since this model cannot see images." in body["prompt"]
    assert "images" not in body
    assert [unread.cause for unread in unread_images(ledger)] == ["blind"]


def test_the_doctor_sees_an_image_arrive(seeing, command):
    checks = {check["name"]: check for check in command("doctor", "--json", "--url", seeing.url).json["checks"]}
    assert checks["vision"]["detail"] == f"An image arrived as {IMAGE_TOKENS} tokens."


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_a_form_is_filled_in_from_an_image(app, seeing, dialect):
    tool = ToolSpec("job.answer", "", {"type": "object", "properties": {"paid": {"type": "boolean"}}})
    options = {"tools": (tool,), "changed": {"values_only": True}, "dialect": dialect}
    without = answered(app, seeing, lambda ledger: say(ledger, "Paid?", EMPTY), **options)
    ledger = answered(app, seeing, lambda ledger: say(ledger, "Paid?", FIRST), **options)
    assert last_request(ledger).path == "/completion"
    assert prompt_tokens(ledger) - prompt_tokens(without) == IMAGE_TOKENS
    assert list(ledger.actions[0].arguments) == ["paid"]


def test_a_marker_that_the_servers_owner_chose_is_text_too(app, llama, monkeypatch):
    monkeypatch.setenv("LLAMA_MEDIA_MARKER", "@photo@")
    ledger = answered(app, llama(sees=True), lambda ledger: say(ledger, "A @photo@ of it.", FIRST))
    assert "A @ photo@ of it." in conversation_text(last_request(ledger))


def test_images_that_overfill_the_context_are_refused_with_advice(app, llama):
    server = llama(sees=True, context=1024)

    async def run():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url))
        ledger = say(begun(connection.facts, connection.settings(), tools=()), "Read.", *[FIRST] * 12)
        return await Agent(ledger, connection, None).run()

    assert re.search("does not fit the context of 1,024 tokens.* Or attach less.", str(asyncio.run(run())))


@pytest.mark.skipif(not shutil.which("curl") or sys.platform == "win32", reason="It needs curl and a shell.")
def test_the_copied_command_sends_the_images_again(app, seeing):
    ledger = answered(app, seeing, lambda ledger: say(ledger, "Read.", FIRST, SECOND))
    said = subprocess.run(["sh"], input=as_curl(ledger, last_request(ledger)), capture_output=True, text=True).stdout
    assert f'"tokens_evaluated":{prompt_tokens(ledger)},' in said


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_glimmers_architecture_spends_the_tokens_that_the_meter_shows(app, muse, dialect):
    server = muse(default=answering("Seen.", "I look."), sees=True)
    page = fit(Image.new("RGB", (640, 480), "teal"), Source("a.png"))

    def tokens(content):
        return prompt_tokens(
            answered(app, server, lambda ledger: look(say(ledger, "Read.", content), ("", content)), dialect=dialect)
        )

    around = len(server.tokenize("<|image_start|>")) + len(server.tokenize("<|image_end|>"))
    with_one_patch = tokens(fit(Image.new("RGB", (28, 28)), Source("a.png")))
    assert tokens(page) - with_one_patch == 2 * (image_tokens(page.part.width, page.part.height) - 1)
    assert abs(with_one_patch - tokens(EMPTY) - 2 * (1 + around)) <= 2  # Two line breaks may be one token.


def test_a_primer_still_saves_the_opening_before_a_message_with_an_image(app, muse):
    server = muse(default=answering("Seen.", "I look."), sees=True)

    async def rows():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url))
        system = " ".join(f"rule{number}" for number in range(1500))
        for seed in range(3):
            ledger = say(begun(connection.facts, connection.settings(), system=system), "Read.", picture(seed=seed))
            await take_turn(ledger, connection, lambda prefill: None)
        return ledger.turns[0].ended.usage

    usage = asyncio.run(rows())
    assert usage.prompt_tokens > 3000
    assert usage.prompt_tokens - usage.cached_tokens < 80
