"""Images on real llama-server and real Ollama, each with a reciter and a projector."""

import base64
import json

import pytest

from glimmer_desktop.ledger.attachments import unread_images
from glimmer_desktop.ledger.content import Source, TextPart
from glimmer_desktop.protocol.markers import PATCH
from glimmer_desktop.runtimes.bodies import conversation_text
from glimmer_desktop.runtimes.images import images_of
from tests.rig import servers
from tests.rig.pictures import picture
from tests.rig.projector import write_projector
from tests.rig.scripts import answering
from tests.rig.showing import answered, last_request, look, prompt_tokens, say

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
