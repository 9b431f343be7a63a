"""Models that LM Studio, Ollama and the Hugging Face cache hold."""

import hashlib
import json
import sys

import pytest

from glimmer_desktop.runtimes.builtin import elsewhere, files
from glimmer_desktop.runtimes.builtin.gguf_file import empty_model
from glimmer_desktop.runtimes.catalogue import DRAFTER, STARTER
from tests.rig.servers import llama_program, write_reciter
from tests.rig.standin import StandIn

MODEL = empty_model("llama")
IN_THE_HUBS_CACHE = "models--maker--tiny/snapshots/abc/tiny-Q8_0.gguf"


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """The user's own folder, in a world where nothing else holds a model."""
    stores = ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "LLAMA_CACHE", "OLLAMA_MODELS")
    for variable in (elsewhere.STORES_VARIABLE, "XDG_CACHE_HOME", "XDG_CONFIG_HOME", *stores):
        monkeypatch.delenv(variable, raising=False)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "ada"))
    monkeypatch.setattr(elsewhere, "_OLLAMA_SERVICE", tmp_path / "service")
    monkeypatch.setattr(elsewhere, "_OLLAMA_SERVICE_SETTINGS", tmp_path / "systemd")
    return tmp_path / "ada"


def put(path, data=MODEL):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def blob(store, data, kind=""):
    digest = hashlib.sha256(data).hexdigest()
    put(store / "blobs" / f"sha256-{digest}", data)
    return {"mediaType": f"application/vnd.ollama.image.{kind}", "digest": f"sha256:{digest}"}


def titles():
    return [(held.store, held.title) for held in elsewhere.held_elsewhere()]


@pytest.mark.parametrize(
    ("variable", "cache"),
    [
        ("UNUSED", "ada/.cache/huggingface/hub"),
        ("HF_HUB_CACHE", "disk"),
        ("HUGGINGFACE_HUB_CACHE", "disk"),
        ("HF_HOME", "disk/hub"),
        ("XDG_CACHE_HOME", "disk/huggingface/hub"),
    ],
)
def test_the_hubs_cache_is_found_wherever_it_is_set(tmp_path, monkeypatch, variable, cache):
    monkeypatch.setenv(variable, str(tmp_path / "disk"))
    put(tmp_path / cache / IN_THE_HUBS_CACHE)
    assert titles() == [("Hugging Face", "tiny-Q8_0")]


def test_lm_studios_folder_is_found_by_its_pointer_and_its_settings(user, tmp_path):
    put(user / ".lmstudio/models/maker/usual/usual.gguf")
    put(user / ".lmstudio-home-pointer", f"{tmp_path / 'moved'}\n")
    put(tmp_path / "moved/models/maker/pointed/pointed.gguf")
    put(tmp_path / "moved/settings.json", json.dumps({"downloadsFolder": str(tmp_path / "big disk")}))
    put(tmp_path / "big disk/maker/chosen/chosen.gguf")
    assert titles() == [("LM Studio", "chosen"), ("LM Studio", "pointed"), ("LM Studio", "usual")]


def test_only_whole_models_that_can_chat_are_listed(command, user):
    folder = user / ".lmstudio/models/maker/model"
    for name in ("split-00001-of-00002.gguf", "split-00002-of-00002.gguf", "half-00001-of-00002.gguf", "x.gguf.part"):
        put(folder / name)
    put(folder / "mmproj.gguf", empty_model("clip"))
    put(folder / "embed.gguf", empty_model("nomic-bert"))
    put(folder / "page.gguf", "<html>")
    put(user / ".lmstudio/settings.json", '{"downloadsFolder": 7')
    put(user / ".ollama/models/manifests/host/library/broken/latest", b"\xff[")
    found = [model for model in command("models", "--json").json["models"] if model["state"] == "found"]
    assert [(model["name"], model["size"]) for model in found] == [("split-00001-of-00002", 2 * len(MODEL))]


def test_a_newer_ollamas_list_of_manifests_leads_to_the_model_and_its_drafter(user):
    store = user / ".ollama/models"
    layers = [blob(store, empty_model("muse-glimmer"), "model"), blob(store, empty_model("dflash"), "draft")]
    listing = {"manifests": [{"digest": "sha256:absent"}, blob(store, json.dumps({"layers": layers}).encode())]}
    put(store / "manifests-v2/ollama.com/library/muse-glimmer/30b", json.dumps(listing))
    assert titles() == [("Ollama", "muse-glimmer:30b"), ("Ollama", "dflash-muse-glimmer:30b")]
    assert files.drafter_path().read_bytes() == empty_model("dflash")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the service.")
def test_the_ollama_services_own_folder_is_found(tmp_path):
    store = tmp_path / "big disk"
    put(tmp_path / "systemd/ollama.service.d/override.conf", f'[Service]\nEnvironment="OLLAMA_MODELS={store}"\n')
    put(store / "manifests/host/ada/tiny/v1", json.dumps({"layers": [blob(store, MODEL, "model")]}))
    assert titles() == [("Ollama", "ada/tiny:v1")]


def test_a_model_of_the_real_ollama_runs_in_place_and_is_never_deleted(command, ollama, tmp_path, monkeypatch):
    ollama.create("borrowed", write_reciter(tmp_path / "own.gguf", default=" to=user<|message|>Borrowed."))
    monkeypatch.setenv("OLLAMA_MODELS", ollama._env["OLLAMA_MODELS"])
    assert "nothing of borrowed:latest to delete" in command("models", "delete", "borrowed:latest").err
    assert "ready: borrowed:latest" in command("setup", "borrowed:latest", "--llama-server", llama_program()).out
    assert command("ask", "Hi").out.strip() == "Borrowed."
    assert "it belongs to Ollama" in command("models", "delete", "borrowed:latest").out
    assert ("Ollama", "borrowed:latest") in titles()


def test_an_offer_that_is_on_the_disk_is_not_downloaded(command, user, home, started, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", (hub := started(StandIn())).url)
    theirs = write_reciter(put(user / ".lmstudio/models/ibm-granite/granite" / STARTER.gguf))
    status, said, _ = command("setup", "starter", "--llama-server", llama_program())
    assert status == 0
    assert "downloaded" not in said
    assert hub.received == []
    assert list(home.rglob("*.gguf")) == []
    command("models", "delete", "starter")
    assert theirs.exists()


def test_metas_drafter_is_found_in_the_hubs_cache(user):
    snapshot = user / ".cache/huggingface/hub/models--meta--muse/snapshots/abc"
    put(snapshot / "dflash-for-another-model.gguf", empty_model("dflash"))
    assert files.drafter_path() is None
    assert put(snapshot / DRAFTER.name, empty_model("dflash")) == files.drafter_path()
