"""The steps that users copy into a terminal."""

import pytest

from glimmer_desktop.runtimes.catalogue import OFFERS, setup_steps
from glimmer_desktop.runtimes.kinds import KINDS

COMMANDS = {
    "Ollama": ["ollama pull muse-glimmer:30b-q4_K_M", "ollama serve"],
    "llama.cpp": [
        "llama-server --hf-repo meta-models/Muse-Glimmer-30B-GGUF --hf-file Muse-Glimmer-30B-KQuant-17GB-Q4_K_M.gguf "
        "--ctx-size 32768 --parallel 1 --port 8080"
    ],
    "LM Studio": [
        "lms get https://huggingface.co/meta-models/Muse-Glimmer-30B-GGUF",
        "lms load --context-length 32768",
        "lms server start",
    ],
}


@pytest.mark.parametrize("kind", setup_steps())
def test_the_steps_for_a_runtime_are_these_commands_and_comments(kind):
    assert [line for line in setup_steps()[kind].splitlines() if not line.startswith("# ")] == COMMANDS[kind]


@pytest.mark.parametrize("kind", ["Ollama", "llama.cpp"])
def test_the_steps_ask_for_the_release_that_the_doctor_asks_for(kind):
    since = next(server.glimmer_since for server in KINDS if server.kind == kind)
    assert f"{kind} {since} or later" in setup_steps()[kind]


@pytest.mark.parametrize("offer", OFFERS.values(), ids=OFFERS)
def test_the_note_of_an_offer_credits_its_maker(offer):
    assert offer.note.startswith(f"{offer.maker}'s ")
