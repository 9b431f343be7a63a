"""The Sweep page, on a real server with the reciter."""

import asyncio
import shutil
import sys
from subprocess import DEVNULL

import pytest

from glimmer_desktop.storage import preferences
from glimmer_desktop.tracks.library import Library
from tests.e2e.test_results_page import run_elsewhere
from tests.rig.scripts import answering, script_of
from tests.running.conftest import DESK


@pytest.fixture
def server(llama, home):
    shutil.copytree(DESK, home / "tracks" / "desk")
    preferences.change(lambda saved: {"thresholds": preferences.Thresholds(0.3, 0.7, 0.7, 0.7, 1)})
    desk = Library().track("desk")
    return llama([turn for name in desk.paths for turn in script_of(desk.scenario(name))], slots=2)


def test_a_sweep_that_a_command_runs_is_followed_to_its_end(window, server):
    async def story(user):
        page = await user.go("Sweep")
        await user.settle()
        assert "No sweep yet" in user.words
        await asyncio.to_thread(run_elsewhere, "run", "desk/plain", "--trials", "2", "--url", server.url)
        await user.reads("Sweep 1: finished")
        assert page.meter.value() == 1000

    window(story)


def test_each_trial_of_a_sweep_that_runs_elsewhere_gets_its_mark_meanwhile(window, server):
    words = "run", "desk/plain", "--trials", "400", "--url", server.url

    async def story(user):
        page = await user.go("Sweep")
        command = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "glimmer_desktop", *words, stdout=DEVNULL, stderr=DEVNULL
        )
        try:
            await user.until(lambda: page.sweep and page.sweep.is_claimed)
            await user.settle()
            await asyncio.sleep(1.2)  # By now the page has seen that the sweep is taken.
            before = len(page.sweep.record.runs)
            await user.until(lambda: len(page.sweep.record.runs) > before and page.sweep.is_claimed, 20)
        finally:
            command.kill()
            await command.wait()
        await user.reads("Sweep 1: paused")
        assert user.in_sight("Resume")

    window(story)


@pytest.mark.slow
def test_a_mitigation_is_swept_until_decided_through_a_pause_and_a_command(window, server, command):
    async def story(user):
        await user.connect(server)
        page = await user.go("Sweep")
        page.form.choose(("desk",))
        await user.click("Add text to the system prompt")
        await user.click("Add")
        await user.reads("The text is empty")
        await user.type("Text to add", "<b>Be careful.</b>")
        await user.click("Add")
        await user.click("Start the sweep")
        await user.reads("It stops at a verdict")
        user.state.run_began.connect(pause := lambda ledger: page.pause_button.click())
        await user.click("Start")
        await user.reads("Sweep 1: paused")
        user.state.run_began.disconnect(pause)
        await user.go("Tracks")
        await asyncio.to_thread(run_elsewhere, "run", "desk/plain", "--seed", "9", "--url", server.url)
        await user.go("Sweep")
        await user.click("Resume")
        await user.reads("Sweep 1: finished")
        await user.settle()
        assert [page.contenders.texts(row)[1] for row in (0, 1)] == ["Met, with notes."] * 2
        assert page.contenders.texts(1)[0].endswith("“<b>Be careful.</b>”")
        await user.cell(page.grid, 0, 2)
        await user.until(lambda: page.grid.trials.columns[0].title == "B: seed 1")
        await user.click("Start the sweep")
        await user.reads("Nothing to run")

    window(story)
    assert len({run["configuration"] for run in command("history", "--json").json}) == 2


def test_one_click_tops_up_a_sweep_and_a_closed_one_says_why(window, server, command, home):
    command("run", "desk", "--until-decided", "--max-runs", 2, "--url", server.url)

    async def story(user):
        await user.connect(server)
        page = await user.go("Sweep")
        await user.reads("It has had its cap of 2 runs.")
        await user.click("Top up")
        await user.reads("It has had its cap of 4 runs.")
        await user.settle()
        with (home / "tracks" / "desk" / "plain.yaml").open("a") as file:
            file.write("max_steps: 9\n")
        await user.click("Top up")
        await user.reads("Sweep 2: finished")
        await user.settle()
        await user.select("Sweeps", "Sweep 1")
        await user.reads("The track desk has changed since this sweep began.")
        assert page.title.text() == "Sweep 1: closed"
        assert user.in_sight("Run afresh")

    window(story)


def test_a_scenario_whose_own_solution_fails_is_named_before_the_model_is_asked(window, faulty, home):
    desk, server = shutil.copytree(DESK, home / "tracks" / "desk"), faulty(answering("O-1."))
    (desk / "unsound.yaml").write_text((desk / "plain.yaml").read_text().replace("say: O-1.", "say: O-2."))

    async def story(user):
        await user.connect(server)
        page = await user.go("Sweep")
        await user.click("Quick")
        page.form.choose(("desk/unsound",))
        await user.click("Start the sweep")
        await user.reads("desk/unsound is not run. Its own solution 1 fails")
        assert server.bodies("/completion") == []
        page.form.choose(("desk/plain", "desk/unsound"))
        await user.click("Start the sweep")
        await user.reads("Start this sweep?")
        assert "desk/unsound is not run." in user.words
        await user.click("Start")
        await user.reads("2 of 2 runs · 1 passed · 1 not run")

    window(story)


def test_the_form_is_not_squeezed_by_many_models_in_a_small_window(window):
    runtimes = tuple(preferences.SavedRuntime(name=f"Quant {number}", model=f"/{number}.gguf") for number in range(6))
    preferences.change(lambda saved: {"runtimes": runtimes})

    async def story(user):
        user.window.resize(user.window.minimumSize())
        page = await user.go("Sweep")
        await user.act(lambda: page.banner.tell("A banner takes room too."))
        await user.settle()
        assert page.form.height() >= page.form.minimumSizeHint().height()

    window(story)
