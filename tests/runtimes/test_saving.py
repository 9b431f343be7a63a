"""What the window and the commands share when a runtime is set up or saved."""

import json

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.runtimes.builtin import setup
from glimmer_desktop.runtimes.builtin.choosing import adjusted, runtime_for
from glimmer_desktop.runtimes.builtin.machine import Machine
from glimmer_desktop.storage import preferences
from tests.rig.standin import Reply, StandIn


def test_a_server_is_saved_only_once_it_has_been_reached(command, faulty, started):
    site = started(StandIn(otherwise=Reply(b"<html>")))
    assert command("runtimes", "save", "desk", "--url", site.url).status == 3
    assert preferences.load().runtimes == ()
    server = faulty("")
    assert command("runtimes", "save", "desk", "--url", server.url).status == 0
    assert preferences.load().runtime().url == server.url


@pytest.mark.parametrize("name", ["Built-in", "starter"])
def test_a_server_cannot_take_the_place_of_a_built_in_model(command, faulty, name):
    preferences.remember(starter := runtime_for("starter"))
    assert "another name" in command("runtimes", "save", name, "--url", faulty("").url).err
    assert preferences.load().runtimes == (starter,)


def test_a_model_is_an_offer_in_any_case_or_else_a_path_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "own.gguf").touch()
    assert runtime_for("Glimmer-Q4_K_M").model == "glimmer-q4_k_m"
    assert runtime_for("own.gguf").model == str(tmp_path / "own.gguf")
    assert adjusted(runtime_for("starter"), program="~/own.gguf").program == str(tmp_path / "own.gguf")
    with pytest.raises(BadInputError, match=r"nobody-here\.gguf: there is no such file"):
        runtime_for("~nobody-here.gguf")


@pytest.mark.parametrize(("gigabytes", "model"), [(0, "starter"), (12, "starter"), (24, "glimmer-q4_k_m")])
def test_glimmer_is_suggested_only_where_it_fits_on_the_gpu(gigabytes, model):
    assert setup.suggested_offer(Machine("cuda", 64 * 10**9, gigabytes * 10**9)).id == model


def test_any_saved_runtime_has_sampling_of_its_own(command, faulty):
    server = faulty("")
    command("runtimes", "save", "desk", "--url", server.url, "--sampling", "temperature=0.25, top-k=7")
    command("ask", "Hello")
    sent = json.loads(server.received[-1].raw)
    assert sent["temperature"] == 0.25
    assert sent["top_k"] == 7
    assert sent["top_p"] == 0.95
    command("ask", "Hello", "--sampling", "recommended")
    assert json.loads(server.received[-1].raw)["temperature"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("heat=1", "heat is not a sampler"),
        ("temperature", "Write sampling as"),
        ("temperature=warm", "expected a number"),
        ("temperature=nan", "temperature cannot be nan"),
        ("top_p=1.5", "top_p cannot be 1.5"),
        ("top_k=2.5", "top_k cannot be 2.5"),
    ],
)
def test_sampling_that_cannot_be_is_refused(command, text, cause):
    status, _, said = command("setup", "starter", "--sampling", text)
    assert status == 2
    assert cause in said
