"""Several built-in models: keeping, telling apart, swapping and deleting them."""

import asyncio
import hashlib
import json
import os

import psutil
import pytest

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.runtimes.builtin import loading, notes
from glimmer_desktop.runtimes.builtin.choosing import adjusted, runtime_for
from glimmer_desktop.runtimes.builtin.gguf_file import empty_model
from glimmer_desktop.runtimes.catalogue import DRAFTER, OFFERS
from glimmer_desktop.runtimes.connection import connect
from glimmer_desktop.runtimes.http import RuntimeHttp
from glimmer_desktop.storage import preferences
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.servers import LlamaServer, llama_program, write_reciter

SMALL, LARGE = OFFERS["glimmer-q4_k_m"], OFFERS["glimmer-q4_k_xl"]


def saying(path, word):
    """A reciter that answers with a word. Those whose words are equally long have the same size."""
    path.parent.mkdir(exist_ok=True)
    return write_reciter(path, default=f" to=user<|message|>{word}")


@pytest.fixture
def set_up(command):
    def run(*words):
        finished = command("setup", *words, "--llama-server", llama_program())
        assert finished.status == 0, finished.err

    return run


@pytest.fixture
def reach(app):
    def connection(name=None):
        app.connector.stop()
        return asyncio.run(app.connector.connect(preferences.load().runtime(name)))

    return connection


def configuration(connection):
    return Configuration.of(connection.facts, connection.settings())


def listed(command):
    return {model["name"]: model for model in command("models", "--json").json["models"]}


def test_a_second_model_is_kept_beside_the_first_with_its_own_settings(command, set_up, tmp_path):
    set_up(first := saying(tmp_path / "first.gguf", "One"), "--context", 8192)
    set_up(saying(tmp_path / "second.gguf", "Two"))
    models = listed(command)
    assert models["first"]["fit"]["context"] == 8192
    assert models["second"]["fit"]["context"] == 65536
    assert models["first"]["size"] == first.stat().st_size
    assert models["first"]["sha256"] == hashlib.sha256(first.read_bytes()).hexdigest()
    assert command("ask", "Hi", "--runtime", "first").out.strip() == "One"
    assert command("ask", "Hi", "--runtime", "Built-in").out.strip() == "Two"


def test_a_setting_stays_until_it_is_given_again_or_put_back(set_up, tmp_path):
    set_up(saying(tmp_path / "own.gguf", "One"), "--context", 8192)
    set_up("own", "--slots", 2)
    assert preferences.load().runtime().context == 8192
    set_up("own", "--defaults")
    assert preferences.load().runtime().context is None


def test_the_slots_share_the_context_and_are_fewer_where_it_is_short(set_up, reach, tmp_path):
    set_up(saying(tmp_path / "own.gguf", "One"))
    facts = reach().facts
    assert facts.context == 65536
    assert facts.slots == 4
    set_up("own", "--context", 16384)
    facts = reach().facts
    assert facts.context == 16384
    assert facts.slots == 2


def test_cache_type_offload_and_sampling_make_other_configurations(set_up, reach, tmp_path):
    set_up(saying(tmp_path / "own.gguf", "One"))
    plain = reach()
    set_up("own", "--name", "f16", "--kv-cache", "f16")
    assert configuration(reach()).id == configuration(plain).id
    set_up("own", "--name", "tuned", "--kv-cache", "q8_0", "--gpu-layers", 0, "--sampling", "top_k=3")
    tuned = reach()
    assert set(configuration(tuned).differences(configuration(plain))) == {"kv_cache", "gpu_layers", "sampling"}
    assert 0 < tuned.facts.memory != plain.facts.memory


def test_a_file_that_changes_is_another_configuration_though_its_name_and_size_do_not(set_up, reach, tmp_path):
    set_up(path := saying(tmp_path / "own.gguf", "One"))
    before, size = configuration(reach()), path.stat().st_size
    os.utime(path)
    assert configuration(reach()).id == before.id
    saying(path.with_name("new"), "Two").replace(path)
    assert path.stat().st_size == size
    assert list(configuration(reach()).differences(before)) == ["fingerprint"]


def test_a_file_is_read_for_its_hash_only_once(tmp_path, monkeypatch):
    for number, data in enumerate((b"GGUF first", b"GGUF second"), 1):
        (tmp_path / f"big-0000{number}-of-00002.gguf").write_bytes(data)
    first = tmp_path / "big-00001-of-00002.gguf"
    assert asyncio.run(notes.digest_of(first)).sha256 == hashlib.sha256(b"GGUF firstGGUF second").hexdigest()
    monkeypatch.setattr(notes, "hashlib", None)
    assert asyncio.run(notes.digest_of(first)).sha256 == notes.known_sha256(first)


def test_a_sweep_swaps_models_and_never_has_two_servers(command, set_up, tmp_path, monkeypatch, app):
    set_up(saying(tmp_path / "a" / "model.gguf", "One"))
    set_up(saying(tmp_path / "b" / "model.gguf", "Two"))
    alive_at_each_start, start = [], loading.ServerProcess

    def counting(*arguments):
        alive_at_each_start.append([child for child in psutil.Process().children() if "llama-server" in child.name()])
        return start(*arguments)

    monkeypatch.setattr(loading, "ServerProcess", counting)
    out = tmp_path / "runs.json"
    command("run", "reasoning-strength/due-date", "--runtime", "model", "--runtime", "model-2", "--out", out)
    assert alive_at_each_start == [[], []]
    runs = json.loads(out.read_bytes())["runs"]
    assert {(run["runtime"]["model"], run["answer"]) for run in runs} == {("model", "One"), ("model-2", "Two")}
    assert len({run["runtime"]["fingerprint"] for run in runs}) == 2


def test_the_first_releases_built_in_runtime_keeps_its_configuration(home, tmp_path, started, reach, set_up):
    path = saying(tmp_path / "own.gguf", "One")
    home.mkdir(exist_ok=True)
    stored = {"name": "Built-in", "model": str(path), "program": str(llama_program()), "slots": 2}
    (home / "settings.json").write_text(json.dumps({"format": 1, "runtimes": [stored], "current": "Built-in"}))
    # The server as that release started it.
    server = started(LlamaServer(path, "--alias", "own", "--jinja", context=65536, slots=2))
    earlier = configuration(asyncio.run(connect(SavedRuntime(name="then"), RuntimeHttp(server.url))))
    now = configuration(reach("Built-in"))
    assert list(now.differences(earlier)) == ["version"]  # Which that release, too, took from the package.
    assert now.context == 32768
    assert preferences.load().current == "own"
    set_up(path, "--slots", 2)
    assert configuration(reach()).id == now.id
    saying(path.with_name("new"), "Two").replace(path)
    assert configuration(reach()).id != now.id


@pytest.fixture
def downloaded(home):
    """Both of Glimmer's quants and their drafter, as if they had been downloaded and set up."""
    (folder := home / "models").mkdir(parents=True)
    (folder / DRAFTER.name).write_bytes(empty_model("dflash"))
    for offer in (SMALL, LARGE):
        (folder / offer.gguf).write_bytes(empty_model("muse-glimmer"))
        preferences.remember(runtime_for(offer.id))
    return lambda: {path.name for path in folder.iterdir() if path.is_file()}


def test_a_shared_file_goes_with_the_last_model_that_needs_it(command, downloaded):
    preferences.remember(adjusted(runtime_for(LARGE.id), name="again"))
    command("models", "delete", SMALL.id)
    assert downloaded() == {LARGE.gguf, DRAFTER.name}
    assert "another model uses it" in command("models", "delete", LARGE.id).out
    assert downloaded() == {LARGE.gguf, DRAFTER.name}
    assert "freed" in command("models", "delete", "again").out
    assert downloaded() == set()
    assert preferences.load().runtimes == ()


def test_a_download_that_is_not_saved_or_not_finished_can_be_deleted(command, downloaded, home):
    command("runtimes", "forget", SMALL.id)
    assert listed(command)[SMALL.id]["state"] == "found"
    command("runtimes", "forget", LARGE.id)
    (home / "models" / LARGE.gguf).rename(home / "models" / f"{LARGE.gguf}.part")
    command("models", "delete", LARGE.id)
    assert downloaded() == {SMALL.gguf, DRAFTER.name}
    command("models", "delete", SMALL.id)
    assert downloaded() == set()


@pytest.mark.parametrize("place", [f"mine/{SMALL.gguf}", "home/models/mine.gguf"])
def test_a_users_own_file_is_only_forgotten(command, tmp_path, place):
    (path := tmp_path / place).parent.mkdir(parents=True)
    path.write_bytes(empty_model("muse-glimmer"))
    preferences.remember(runtime_for(str(path)))
    assert "stays, since it belongs to you" in command("models", "delete", path.stem).out
    assert path.exists()
    assert preferences.load().runtimes == ()


def test_a_model_whose_file_has_gone_says_so_and_can_be_forgotten(command, set_up, tmp_path):
    set_up(path := saying(tmp_path / "own.gguf", "One"))
    path.unlink()
    assert "file is missing" in command("models").out
    assert str(path) in command("ask", "Hi").err
    assert command("models", "delete", "own").status == 0
