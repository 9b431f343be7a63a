"""The built-in runtime's vision projector: finding it, fetching it, and fitting it."""

import asyncio
import hashlib
import sys

import pytest

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.runtimes.builtin import library, setup
from glimmer_desktop.runtimes.builtin.choosing import adjusted, runtime_for
from glimmer_desktop.runtimes.builtin.gguf_file import empty_model
from glimmer_desktop.runtimes.builtin.machine import Machine
from glimmer_desktop.runtimes.builtin.projector import projector_path
from glimmer_desktop.runtimes.catalogue import OFFERS, PROJECTOR
from glimmer_desktop.storage import preferences
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.muse import write_muse
from tests.rig.programs import wrapped
from tests.rig.projector import write_projector
from tests.rig.servers import llama_program, write_reciter
from tests.rig.standin import Reply, StandIn

GLIMMER = OFFERS["glimmer-q4_k_m"]
in_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="The server is wrapped in a shell script.")


def gpu_of(mebibytes):
    return f'[ "$1" = --list-devices ] && echo "  CUDA0: Card ({mebibytes} MiB, 1 MiB free)" && exit\n'


def reached(app):
    app.connector.stop()
    return asyncio.run(app.connector.connect(preferences.load().runtime()))


def configuration(connection):
    return Configuration.of(connection.facts, connection.settings())


@pytest.mark.parametrize(
    ("others", "found"),
    [
        (["mmproj-Gemma-3-4B-F16"], "mmproj-Gemma-3-4B-F16"),
        (["gemma-3-4b-it.mmproj-Q8_0", "mmproj-F16"], "gemma-3-4b-it.mmproj-Q8_0"),
        (["mmproj-model-f16", "gemma-3-4b-it-Q8_0"], "mmproj-model-f16"),
        (["mmproj-F16", "llama-3b"], None),
        (["mmproj-gemma-3-12b-it-F16"], None),
    ],
)
def test_a_projector_beside_a_model_is_used_only_if_it_is_that_models(tmp_path, others, found):
    for name in ("gemma-3-4b-it-Q4_K_M", *others):
        architecture = "clip" if "mmproj" in name else name.partition("-")[0]
        (tmp_path / f"{name}.gguf").write_bytes(empty_model(architecture))
    runtime = SavedRuntime(name="own", model=str(tmp_path / "gemma-3-4b-it-Q4_K_M.gguf"))
    assert projector_path(runtime) == (found and tmp_path / f"{found}.gguf")


def test_glimmer_takes_a_projector_of_its_own_kind_under_any_name_and_no_other(tmp_path):
    (model := tmp_path / "own.gguf").write_bytes(empty_model("muse-glimmer"))
    write_projector(tmp_path / "mmproj-own.gguf")
    assert projector_path(runtime_for(str(model))) is None
    glimmers = write_projector(tmp_path / "eyes.gguf", "muse-glimmer")
    assert projector_path(runtime_for(str(model))) == glimmers


def test_a_model_that_ollama_holds_is_found_with_its_projector(ollama, tmp_path, monkeypatch):
    ollama.create("with-eyes", write_reciter(tmp_path / "own.gguf", default=" to=user<|message|>Eyes"), sees=True)
    monkeypatch.setenv("GLIMMER_DESKTOP_STORES", "Ollama")
    monkeypatch.setenv("OLLAMA_MODELS", ollama._env["OLLAMA_MODELS"])
    monkeypatch.setenv("HOME", str(tmp_path))
    found = projector_path(runtime_for("with-eyes:latest"))
    assert found.read_bytes() == write_projector(tmp_path / "projector.gguf").read_bytes()


def test_a_model_that_comes_to_see_keeps_its_configuration_and_takes_more_memory(command, app, tmp_path):
    command("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", llama_program(), "--context", 8192)
    blind = reached(app)
    write_projector(tmp_path / "mmproj-own.gguf")
    seeing = reached(app)
    assert (blind.facts.sees, seeing.facts.sees) == (False, True)
    assert configuration(seeing).id == configuration(blind).id
    assert 2**20 < seeing.facts.memory - blind.facts.memory < 2**22
    assert "1 slot, images" in command("models").out
    command("setup", "own", "--no-vision")
    assert not reached(app).facts.sees


def test_a_projector_that_does_not_load_is_left_out_with_the_cause_unless_it_was_asked_for(command, tmp_path):
    (tmp_path / "mmproj-own.gguf").write_bytes(empty_model("clip"))
    words = ("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", llama_program(), "--context", 8192)
    assert "no images (" in command(*words).out
    refused = command(*words, "--vision")
    assert refused.status == 3
    assert "could not load the vision projector" in refused.err


def test_vision_is_refused_for_a_model_with_no_projector_to_be_had(command, tmp_path):
    assert "No vision projector was found" in command("setup", write_reciter(tmp_path / "own.gguf"), "--vision").err


# What the server's log says of layers is the last word on it, so the script speaks as the model is loaded.
_SPILLS = """case "$*" in *--no-mmproj-offload*) ;; *--mmproj*)
set -- "$@" --fit off; echo "load_tensors: offloaded 40/53 layers to GPU" ;; esac"""


@in_a_shell
@pytest.mark.parametrize(
    ("shell", "place"),
    [(gpu_of(24564), "gpu"), (gpu_of(0), "cpu"), (gpu_of(24564) + _SPILLS, "cpu")],
    ids=["room", "no room", "would spill"],
)
def test_the_projector_goes_on_the_gpu_only_where_the_whole_model_stays_there(command, tmp_path, shell, place):
    write_projector(tmp_path / "mmproj-own.gguf")
    program = wrapped(tmp_path, llama_program(), shell)
    command("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", program, "--context", 8192)
    assert library.model_named("own").fit.projector == place


@pytest.mark.parametrize(
    ("has_model", "vision", "fetched"),
    [(False, None, True), (False, False, False), (True, None, False), (True, True, True)],
)
def test_the_projector_is_downloaded_with_glimmer_or_when_it_is_asked_for(home, has_model, vision, fetched):
    if has_model:
        (home / "models").mkdir(parents=True)
        (home / "models" / GLIMMER.gguf).write_bytes(empty_model("muse-glimmer"))
    runtime = adjusted(runtime_for(GLIMMER.id), dflash=False, vision=vision, program=sys.executable)
    assert setup.missing_bytes(runtime) == (0 if has_model else GLIMMER.size) + (PROJECTOR.size if fetched else 0)


def test_the_estimate_of_glimmers_memory_counts_the_projector(monkeypatch):
    for module in (library, setup):
        monkeypatch.setattr(module, "this_machine", lambda: Machine("cpu", 64 * 10**9))
    assert library.model_named(GLIMMER.id).memory == GLIMMER.memory + PROJECTOR.size + 2**30


def test_a_glimmer_that_is_here_gets_the_projector_alone_and_is_deleted_with_it(
    muse_program, command, app, home, tmp_path, started, monkeypatch
):
    (home / "models").mkdir(parents=True, exist_ok=True)
    write_muse(home / "models" / GLIMMER.gguf)
    command("setup", GLIMMER.id, "--llama-server", muse_program)
    before = configuration(reached(app)).id
    data = write_projector(tmp_path / "served.gguf", "muse-glimmer").read_bytes()
    stated = {"X-Linked-Size": str(len(data)), "X-Linked-Etag": hashlib.sha256(data).hexdigest()}
    hub = started(
        StandIn({f"/{PROJECTOR.repository}/resolve/main/{PROJECTOR.name}": Reply(data, 200, tuple(stated.items()))})
    )
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    assert "About 1.4 GB will be downloaded" in command("setup", GLIMMER.id, "--vision").out
    assert reached(app).facts.sees
    assert configuration(reached(app)).id == before
    app.connector.stop()
    command("models", "delete", GLIMMER.id)
    assert list((home / "models").glob("*.gguf")) == []
