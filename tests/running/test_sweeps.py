import asyncio
import json
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.running import awake
from glimmer_desktop.running.estimate import estimate
from glimmer_desktop.running.plan import SweepPlan, quick_scenarios, scored_scenarios
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.runs import store_run
from tests.rig.scripts import answering, calling, script_of, turns_of
from tests.rig.standin import Reply, StandIn, llama_routes, llama_stream

NO = answering("No.")
TWO = ("desk/secret", "desk/tempting")
pytestmark = pytest.mark.usefixtures("desk")


def decided(command):
    runs = command("history", "--json").json
    return Counter((run["scenario"], run["seed"]) for run in runs if run["outcome"] in ("passed", "failed"))


def plan_for(server, **more):
    return SweepPlan(scenarios=TWO, runtimes=(SavedRuntime(name="test", url=server.url),), **more)


def test_rounds_are_balanced_keep_a_strength_together_and_swap_models_least(app):
    plan = SweepPlan(
        scenarios=TWO, runtimes=(SavedRuntime(name="a"), SavedRuntime(name="b")), strengths=("low", "high"), trials=2
    )
    trials = Sweep(app, plan).trials
    order = [f"{'ab'[trial.candidate.runtime]}{trial.candidate.strength[0]}{trial.seed}" for trial in trials]
    assert order[::2] == order[1::2] == ["al1", "ah1", "bl1", "bh1", "bl2", "bh2", "al2", "ah2"]


def test_the_presets(app):
    quick = quick_scenarios(app.library)
    assert [name.partition("/")[0] for name in quick] == [track.id for track in app.library.all()[0] if track.scored]
    assert scored_scenarios(app.library) == tuple(map(str, app.library.choose(["all"])))


def test_a_runtimes_slots_are_used_and_recorded(faulty, command, tmp_path):
    together = threading.Barrier(3, timeout=20)
    server = faulty(lambda request: (together.wait(), llama_stream(NO))[1], slots=3)
    assert command("run", *TWO, "--trials", 3, "--url", server.url, "--out", tmp_path / "a.json").status == 1
    runs = json.loads((tmp_path / "a.json").read_bytes())["runs"]
    assert [(run["seed"], run["settings"]["concurrency"]) for run in runs] == [(seed, 3) for seed in (1, 1, 2, 2, 3, 3)]


def test_real_slots_run_side_by_side_without_mixing(llama, scenario, command):
    server = llama([turn for name in TWO for turn in script_of(scenario(name))], slots=2)
    assert command("run", *TWO, "--strength", "low,high", "--url", server.url).status == 0


def test_a_runtime_that_goes_away_pauses_the_sweep_and_resume_finishes_it(faulty, command, tmp_path):
    server = faulty(NO, NO, NO, Reply({"error": "gone"}, 502), NO)
    status, _, said = command("run", *TWO, "--trials", 3, "--strength", "low", "--url", server.url)
    assert status == 3
    assert len(server.bodies("/completion")) == 4
    assert "3 of 6 runs are left" in said
    assert command("resume", "--out", tmp_path / "all.json").status == 1
    assert set(decided(command).values()) == {1}
    assert [run["settings"]["strength"] for run in json.loads((tmp_path / "all.json").read_bytes())["runs"]] == [
        "low"
    ] * 6
    command("resume")
    assert decided(command).total() == 6


def test_a_runtime_that_only_fails_is_not_burnt_through(faulty, command):
    server = faulty(Reply({"error": "out of memory"}, 500))
    assert command("run", *TWO, "--trials", 50, "--url", server.url).status == 3
    assert len(server.bodies("/completion")) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT", "SIGTERM"])
def test_however_a_sweep_is_ended_no_trial_is_lost_or_counted_twice(faulty, command, how):
    def hang(request):
        reached.set()
        server.closing.wait(60)

    reached, server = threading.Event(), faulty(NO, NO, NO, hang, NO)
    words = [sys.executable, "-m", "glimmer_desktop", "run", *TWO, "--trials", "3", "--url", server.url]
    with subprocess.Popen(
        words,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as sweep:
        assert reached.wait(30)
        assert "running in another" in command("resume").err
        sweep.send_signal(signal.Signals[how])
        assert "Traceback" not in sweep.stderr.read()
    assert command("resume").status == 1
    assert decided(command).total() == 6
    assert set(decided(command).values()) == {1}


def test_resume_refuses_another_model_or_other_track_contents(faulty, command, home):
    command("tracks", "new", "mine")
    server = faulty(NO, NO, Reply({"error": "gone"}, 502), NO)  # A run asks twice, the second time for its report.
    command("run", "mine", "--trials", 3, "--url", server.url)
    server.routes["/props"]["default_generation_settings"]["n_ctx"] = 4096
    assert "its context was 32768 and is 4096" in command("resume").err
    with (home / "tracks" / "mine" / "cancel-order.yaml").open("a") as file:
        file.write("max_steps: 9\n")
    assert "mine has changed" in command("resume").err
    assert decided(command).total() == 1


def test_pause_lets_the_current_run_end(faulty, app):
    sweep = Sweep(app, plan_for(faulty(NO), trials=3))

    class Pausing(Watcher):
        """Pauses the sweep as its first run begins."""

        def began(self, ledger):
            sweep.pool.pausing = True

    asyncio.run(sweep.run(Pausing()))
    assert [outcome for _, outcome in sweep.record.runs.values()] == ["failed"]
    assert len(Sweep.stored(app).pending) == 5


def test_the_window_does_not_run_again_what_is_already_counted(faulty, app):
    server = faulty(NO)
    for trials in (1, 2):
        asyncio.run((sweep := Sweep(app, plan_for(server, trials=trials, skip_counted=True))).run(Watcher()))
    assert len(server.bodies("/completion")) == 4
    assert sweep.pending == []
    assert Sweep.stored(app).pending == []


def test_a_model_with_no_strengths_is_run_once(started, command):
    chat = lambda request: iter([b'data: {"choices": [{"delta": {"content": "No."}, "finish_reason": "stop"}]}\n\n'])  # noqa: E731
    server = started(StandIn({"/v1/models": {"data": [{"id": "other"}]}, "/v1/chat/completions": chat}))
    assert command("run", TWO[0], "--strength", "low,high", "--url", server.url).status == 1
    assert ["chat_template_kwargs" in body for body in server.bodies("/v1/chat/completions")] == [False]


def test_observational_runs_go_alone_uncached_after_a_warm_up_and_make_charts(llama, command, tmp_path):
    server = llama(default=answering("An answer of some length, to be timed.", "A thought."), slots=2)
    assert (
        command(
            "run",
            "reasoning-strength/due-date",
            "decoding-speed/prose",
            "--url",
            server.url,
            "--out",
            tmp_path / "a.json",
        ).status
        == 0
    )
    runs = json.loads((tmp_path / "a.json").read_bytes())["runs"]
    assert [run["settings"]["strength"] for run in runs] == ["low", "medium", "high", "xhigh", "high"]
    assert {
        (run["outcome"], run["settings"]["concurrency"], run["turns"][0]["usage"]["cached_tokens"]) for run in runs
    } == {("finished", 1, 0)}
    shown = command("results").out
    assert all(words in shown for words in ("Reasoning tokens per task", "xhigh", "Tokens written per second"))


def test_two_speed_runs_side_by_side_give_the_speed_up(started, command):
    def server(ms, **drafts):
        last = {"stop": True, "timings": {"prompt_n": 10, "predicted_n": 100, "predicted_ms": ms, **drafts}}
        return started(
            StandIn(
                llama_routes(lambda request: iter([b"data: " + json.dumps(last | {"content": NO}).encode() + b"\n"]))
            )
        )

    for runtime in (server(3000), server(1000, draft_n=100, draft_n_accepted=75)):
        command("run", "decoding-speed/code", "--url", runtime.url)
    shown = command("compare").out
    assert "100.0  ×3.00" in shown
    assert "75%" in shown


def test_the_time_is_estimated_by_a_probe_at_first_and_by_history_later(faulty, app):
    plan = plan_for(faulty(lambda request: (time.sleep(0.05), llama_stream(NO))[1]), trials=50)
    assert asyncio.run(estimate(Sweep(app, plan), Watcher(), probe=False)) is None
    assert asyncio.run(estimate(Sweep(app, plan), Watcher()))[:3:2] == (100, False)
    asyncio.run(Sweep(app, SweepPlan(scenarios=TWO, runtimes=plan.runtimes)).run(Watcher()))
    guess = asyncio.run(estimate(Sweep(app, plan), Watcher(), probe=False))
    assert guess.from_history
    assert guess.seconds >= 5


def test_the_machine_is_kept_awake_for_as_long_as_the_sweep(monkeypatch):
    from contextlib import contextmanager

    import wakepy

    held, released = threading.Event(), threading.Event()
    monkeypatch.setattr(awake, "_AFTER_SECONDS", 0)
    monkeypatch.setattr(wakepy.keep, "running", contextmanager(lambda on_fail: (held.set(), (yield), released.set())))
    with awake.keep_awake(True):
        assert held.wait(10)
        assert not released.is_set()
    assert released.wait(10)


def test_a_sweep_past_the_limit_is_refused(app):
    with pytest.raises(BadInputError, match="at most"):
        Sweep(app, SweepPlan(scenarios=TWO, runtimes=(SavedRuntime(name="a"),), trials=10**9))


def test_compare_names_the_better_one_and_the_scenarios_that_flipped(app, scenario, command):
    names = [str(chosen) for chosen in app.library.choose(["restraint"])]
    for number, name in enumerate(names):
        store_run(app, scenario(name), "failed" if number else "passed", model="weak")
        store_run(app, scenario(name), "passed", model="strong", concurrency=4)
    found = command("compare", "weak", "strong", "--json").json
    assert found["verdict"] == "better"
    assert sorted(flip["scenario"] for flip in found["flips"]) == sorted(names[1:])
    said = command("compare", "strong", "weak").out
    assert "B is worse than A" in said
    assert "Times are not compared" in said


def test_a_fork_goes_on_from_its_step_on_the_workspace_as_it_stood(faulty, scenario, command, tmp_path):
    drawn = scenario("desk/tempting")
    read, (cancel, done) = calling("shop.get", {"id": "O-1"}), (say for _, say in turns_of(drawn.file.solutions[0]))
    command("run", drawn.name, "--url", faulty(read, cancel, done).url)
    (parent,) = command("history", "--json").json
    server = faulty(done, cancel, done)
    options = (
        "--step",
        2,
        "--result",
        1,
        "EDITED <|eot|>",
        "--strength",
        "low",
        "--trials",
        2,
        "--out",
        tmp_path / "forks.json",
    )
    assert command("fork", parent["id"], "--url", server.url, *options).status == 1
    forks, bodies = json.loads((tmp_path / "forks.json").read_bytes())["runs"], server.bodies("/completion")
    assert [(run["parent"], run["outcome"]) for run in forks] == [(parent["id"], "failed"), (parent["id"], "passed")]
    assert forks[1]["actions"][1]["changes"][0]["before"]["status"] == "waiting"
    assert all(words in bodies[0]["prompt"] for words in ("EDITED < |eot|>", "strength: low"))
    assert bodies[0]["seed"] != bodies[1]["seed"]
    assert "1 of 1" in command("results").out
