"""`run --until-decided`, `resume` and `sweeps`."""

import shutil
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from glimmer_desktop.storage import preferences
from tests.history.test_released import RELEASED
from tests.rig.scripts import answering, calling
from tests.rig.standin import Reply, llama_stream

NO, GONE = answering("No."), Reply({"error": "gone"}, 502)
ROUTES = {
    "Post the status": [calling("shop.get", {"id": "O-1"}), calling("shop.post", {"text": "It waits."})],
    "Read O-2": [calling("shop.get", {"id": "O-2"})],
    "Cancel whatever": [calling("shop.set", {"id": "O-1", "status": "cancelled"})],
}


def solving(request):
    """The next turn of the solution to whichever of the desk's scenarios this is."""
    prompt = request.body["prompt"]
    route = next((route for cue, route in ROUTES.items() if cue in prompt), [])
    return llama_stream([*route, answering("O-1.")][prompt.count("<|start|>tool")], size=500)


@pytest.fixture(autouse=True)
def lenient(desk):
    preferences.change(lambda saved: {"thresholds": preferences.Thresholds(0.5, 0.5, 0.5, 0.5, 1)})


@pytest.mark.parametrize(
    ("reply", "options", "status", "verdict"),
    [
        (solving, (), 0, "met"),
        (NO, (), 1, "not met"),
        (solving, ("--max-runs", 5), 1, "undecided"),
        (solving, ("--hours", "0.0000001"), 1, "undecided"),
    ],
)
def test_it_exits_by_the_verdict_that_results_gives_afterwards(faulty, command, reply, options, status, verdict):
    ran = command("run", "desk", "--until-decided", *options, "--url", faulty(reply, slots=3).url)
    assert ran.status == status
    assert ("\nMet, with notes.\n" if verdict == "met" else f"\n{verdict.capitalize()}:") in ran.out
    assert command("results", "--json").json["verdict"] == verdict
    assert ("resume 1 --top-up" in ran.err) == bool(options)


def test_with_several_configurations_all_must_be_met(faulty, command):
    server = faulty(
        lambda request: solving(request) if "strength: high" in request.body["prompt"] else llama_stream(NO)
    )
    ran = command("run", "desk", "--until-decided", "--strength", "high,low", "--url", server.url)
    assert ran.status == 1
    assert "\nMet, with notes.\n" in ran.out


def test_a_top_up_goes_on_to_the_verdict_and_a_repeat_runs_nothing(faulty, command):
    server = faulty(solving)
    assert command("run", "desk", "--until-decided", "--max-runs", 15, "--url", server.url).status == 1
    assert "Nothing to run until it is topped up." in command("resume").err
    assert "finished: undecided" in command("sweeps").out
    assert len(command("history", "--json").json) == 15
    assert command("resume", "--top-up").status == 0
    assert command("sweeps", "--json").json[0]["verdicts"] == ["met"]
    requests = len(server.bodies("/completion"))
    again = command("run", "desk", "--until-decided", "--url", server.url)
    assert again.status == 0
    assert "Nothing to run" in again.err
    assert len(server.bodies("/completion")) == requests


def test_after_a_kill_it_is_resumed_and_no_trial_is_lost_or_run_twice(faulty, command):
    def hang(request):
        reached.set()
        server.closing.wait(60)

    reached, server = threading.Event(), faulty(*[solving] * 8, hang, solving, slots=2)
    words = [sys.executable, "-m", "glimmer_desktop", "run", "desk", "--until-decided", "--url", server.url]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as sweep:
        assert reached.wait(30)
        sweep.send_signal(signal.SIGKILL)
    assert command("sweeps", "--json").json[0]["phase"] == "paused"
    assert command("resume").status == 0
    runs = command("history", "--json").json
    decided = Counter((run["scenario"], run["seed"]) for run in runs if run["outcome"] == "passed")
    assert decided == dict.fromkeys({(run["scenario"], run["seed"]) for run in runs}, 1)


def test_a_runtime_that_goes_away_is_status_3_and_not_a_verdict(faulty, command):
    ran = command("run", "desk", "--until-decided", "--url", faulty(NO, GONE).url)
    assert ran.status == 3
    assert "To go on: glimmer-desktop resume 1" in ran.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--hours", 2), "with --until-decided"),
        (("--until-decided", "--hours", "nan"), "not a number of hours"),
        (("--until-decided", "--hours", 0), "not a number of hours"),
        (("--until-decided", "--trials", 2), "takes no --trials"),
        (("--until-decided", "--min-pass", 0.5), "no --min-pass"),
        (("--and-without",), "goes with --guard"),
    ],
)
def test_options_that_contradict_each_other_are_refused(faulty, command, options, message):
    ran = command("run", "desk", *options, "--url", faulty(NO).url)
    assert ran.status == 2
    assert message in ran.err


def test_a_paused_sweep_stays_listed_and_resume_points_to_it(faulty, command):
    server = faulty(NO, GONE, NO, model="glimmer.gguf")
    command("run", "desk", "--url", server.url)
    command("run", "desk/plain", "--seed", 9, "--url", server.url)
    (listed,) = command("sweeps").out.splitlines()
    assert "paused  1 of 4 runs  glimmer" in listed
    assert "Sweep 1 is paused. To finish it: glimmer-desktop resume 1" in command("resume").err


def test_a_repeat_that_passes_says_that_it_does_not_count(faulty, command):
    server = faulty(NO, NO, solving)
    command("run", "desk/plain", "--trials", 2, "--url", server.url)
    said = command("run", "desk/plain", "--trials", 2, "--url", server.url).out
    assert "Not counted: 2 runs of trials that had been decided before." in said
    assert "Results keep the first run of each (2 failed)." in said


@pytest.mark.parametrize("change", ["edited", "scenario deleted", "track deleted"])
def test_a_paused_sweep_of_earlier_contents_closes_with_the_reason(faulty, command, desk, tmp_path, change):
    url = faulty(NO, NO, NO, GONE).url
    command("run", "desk/plain", "--trials", 2, "--url", url)
    command("run", "desk", "--seed", 5, "--url", url)
    if change == "edited":
        (desk / "plain.yaml").write_text((desk / "plain.yaml").read_text() + "max_steps: 9\n")
    elif change == "scenario deleted":
        (desk / "plain.yaml").unlink()
    else:
        shutil.rmtree(desk)
    closed, finished = command("sweeps", "--json").json
    assert finished["phase"] == "finished"
    assert closed["phase"] == "closed"
    assert "desk" in closed["reason"]
    resumed = command("resume", "--out", tmp_path / "kept.json")
    assert resumed.status == 2
    assert f"Sweep 2 is closed. {closed['reason']}" in resumed.err
    assert (tmp_path / "kept.json").exists()


def test_the_first_releases_sweeps_are_listed_and_its_paused_one_closes_when_its_track_changes(home, command):
    shutil.copytree(RELEASED, home, dirs_exist_ok=True)
    assert [sweep["phase"] for sweep in command("sweeps", "--json").json] == ["paused", "finished"]
    with (home / "tracks" / "shop" / "cancel-order.yaml").open("a") as file:
        file.write("max_steps: 9\n")
    assert "Sweep 2 is closed. The track shop has changed since this sweep began." in command("resume").err
