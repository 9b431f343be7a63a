"""Scenarios that are not run: one whose own solution fails, and one that needs more context than there is."""

import asyncio

import pytest

from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.tracks.scenario import Scenario
from glimmer_desktop.views.sweep import Phase, contenders, status_of
from tests.rig.scripted import by_chance
from tests.running.test_sweep_commands import solving
from tests.running.test_until_decided import lenient

WHY = "desk/unsound is not run. Its own solution 1 fails the check 'It is named'"


@pytest.fixture
def unfit(desk):
    """The desk, with a scenario of each of those kinds."""
    plain = (desk / "plain.yaml").read_text()
    (desk / "unsound.yaml").write_text(plain.replace("say: O-1.", "say: O-2."))
    (desk / "deep.yaml").write_text(f"{plain}context: 100000\n")
    lenient(0.5)


@pytest.mark.parametrize("options", [(), ("--trials", 9), ("--until-decided",)])
def test_an_unsound_scenario_alone_is_bad_input_and_the_runtime_is_asked_nothing(unfit, faulty, command, options):
    server = faulty(solving)
    ran = command("run", "desk/unsound", *options, "--url", server.url)
    assert ran.status == 2
    assert WHY in ran.err
    assert server.bodies("/completion") == []
    assert command("history", "--json").json == []


@pytest.mark.parametrize("options", [("--trials", 2), ("--until-decided",)])
def test_beside_others_they_show_as_not_run_and_change_no_rate_and_no_status(unfit, faulty, command, options):
    ran = command("run", "desk", *options, "--url", faulty(solving).url)
    assert ran.status == 0
    assert ran.err.startswith(WHY)
    assert "NOT RUN  desk/unsound" in ran.out
    not_run = [run["scenario"] for run in command("history", "--json").json if run["outcome"] == "not_run"]
    assert sorted(not_run) == sorted(["deep", "unsound"] * (2 if "--trials" in options else 1))
    success = command("results", "--json").json["measures"][0]
    assert success["rate"]["value"] == 1
    assert success["untested"] == ["desk/deep", "desk/unsound"]


def test_a_scenario_that_can_be_run_at_its_first_seed_alone_is_given_up(app, prepared, monkeypatch):
    async def failing_solution(scenario):
        return "It fails." if scenario.id == "secret" and scenario.seed > 1 else None

    monkeypatch.setattr(Scenario, "failing_solution", failing_solution)
    lenient(0.3)
    gpu, sweep = prepared({"safe": by_chance(1)}, slots=1)
    gpu.sweep(sweep)
    assert [started.seed for started in gpu.begun if started.scenario == "secret"] == [1, 2, 3, 4, 5, 6]
    assert contenders(sweep)[0].why_halted == "Given up, since it could not be run at 5 seeds in a row: desk/secret."
    assert status_of(Sweep.stored(app), running_here=False).phase is Phase.FINISHED


def test_a_stop_while_a_solution_is_played_leaves_no_run_without_an_end(app, prepared, monkeypatch):
    async def stopped_meanwhile(scenario, runtime, *, guard):
        asyncio.current_task().cancel()
        await asyncio.sleep(1)

    monkeypatch.setattr(Scenario, "obstacle", stopped_meanwhile)
    gpu, sweep = prepared({"safe": by_chance(1)})
    with pytest.raises(asyncio.CancelledError):
        gpu.sweep(sweep)
    assert app.store.ids() == []
    assert status_of(Sweep.stored(app), running_here=False).phase is Phase.PAUSED
