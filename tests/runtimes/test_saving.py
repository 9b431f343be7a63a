"""What the window and the commands share when a runtime is set up or saved."""

import pytest

from glimmer_desktop.runtimes.builtin import setup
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


def test_a_server_cannot_take_the_place_of_the_built_in_runtime(command, faulty):
    preferences.remember(setup.runtime_for("starter"))
    assert "another name" in command("runtimes", "save", "Built-in", "--url", faulty("").url).err
    assert preferences.load().runtimes == (setup.runtime_for("starter"),)


def test_a_model_is_an_offer_in_any_case_or_else_a_path_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "ada"))
    assert setup.runtime_for("Glimmer-Q4_K_M").model == "glimmer-q4_k_m"
    assert setup.runtime_for("own.gguf").model == str(tmp_path / "own.gguf")
    assert setup.runtime_for("starter", "~/server").program == str(tmp_path / "ada" / "server")
    assert setup.runtime_for("~nobody-here.gguf").model.endswith("nobody-here.gguf")


@pytest.mark.parametrize(("gigabytes", "model"), [(0, "starter"), (12, "starter"), (24, "glimmer-q4_k_m")])
def test_glimmer_is_suggested_only_where_it_fits_on_the_gpu(gigabytes, model):
    assert setup.suggested_runtime(Machine("cuda", 64 * 10**9, gigabytes * 10**9)).model == model
