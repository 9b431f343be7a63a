import asyncio
import json
import subprocess
import sys
import time

import yaml
from PySide6.QtCore import Qt

from glimmer_desktop.tracks.library import Library
from tests.rig.runs import store_run
from tests.rig.scripts import answering, calling, script_of
from tests.rig.standin import Reply, llama_stream

TWO = ("multi-step/close-ticket", "multi-step/escalate")


def test_from_a_sweep_to_a_decision_an_example_a_fork_and_a_report(window, llama, scenario, tmp_path):
    server = llama(script_of(scenario()))

    async def story(user):
        await user.connect(server)
        sweep = await user.go("Sweep")
        await user.click("Quick")
        sweep.form.choose(TWO)
        await user.click("low")
        await user.click("Start the sweep")
        await user.reads("4 runs, about")
        await user.click("Start")
        await user.reads("4 of 4 runs · 2 passed · 2 failed")
        await user.click("See results")
        await user.reads("Too close to call")  # Two strengths were swept, so it opens on their comparison.
        await user.export(tmp_path / "compared.html", "Export a report that compares these")
        await user.tab("Decision")
        await user.reads("UNDECIDED")
        results = user.page("Results")
        assert results.decision.breakdown.table.texts(0)[:3] == ["multi-step", "50%", "1 of 2"]
        await user.enter("Success threshold, percent", "100")
        await user.reads("NOT MET")
        await user.export(tmp_path / "report.html", "Export report")
        await user.cell(results.decision.breakdown.failures, 0)
        await user.reads("FAILED")
        await user.click("Fork")
        await user.type("New text", scenario().file.prompts[0])
        await user.click("Run")
        await user.reads("a fork of")
        await user.settle()
        assert results.runs.view.table.texts(0)[1] == "workspace.search_tickets"
        await user.go("Sweep")
        await user.click("low")
        await user.click("Start the sweep")
        await user.reads("Nothing to run")
        await user.click("Show what it has")
        await user.reads("NOT MET")  # And not the fork that was open there.

    window(story)
    assert "Too close to call" in (tmp_path / "compared.html").read_text(encoding="utf-8")
    assert "1 of 2" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_sweep_pauses_when_the_server_goes_and_resumes_in_another_window(window, llama, command):
    server = llama()

    async def begin(user):
        await user.connect(server)
        form = (await user.go("Sweep")).form
        await user.click("Quick")
        form.trials.setValue(3)
        user.state.run_scored.connect(lambda run: server.kill())
        await user.click("Start the sweep")
        await user.click("Start")
        await user.reads("The sweep is paused")

    async def finish(user):
        await user.go("Sweep")
        await user.reads("1 of 21 runs")
        await user.click("Resume")
        await user.reads("21 of 21 runs")

    window(begin)
    server.start()
    window(finish)
    outcomes = sorted(run["outcome"] for run in command("history", "--json").json)
    assert outcomes == ["error"] + ["failed"] * 18 + ["not_run"] * 3


def test_a_running_sweep_can_be_watched_paused_and_not_deleted_from(window, faulty):
    def slow(request):
        for part in llama_stream(answering("Slowly, " * 60)):
            time.sleep(0.03)
            yield part

    server = faulty(answering("Quick, for the estimate."), slow)

    async def story(user):
        await user.connect(server)
        sweep = await user.go("Sweep")
        await user.click("Quick")
        await user.click("Start the sweep")
        await user.click("Start")
        await user.until(lambda: user.state.live)
        await user.click("Pause")
        await user.cell(sweep.grid, 1, 2)
        await user.until(lambda: user.page("Results").runs.view.transcript.texts("answer"))
        await user.click("Delete this run")
        await user.reads("still going")
        await user.reads("FAILED")
        await user.go("Sweep")
        await user.reads("Sweep 1: paused")
        assert "1 of 7 runs" in user.words

    window(story)


def test_runs_are_searched_opened_exported_deleted_and_imported(window, app, scenario, tmp_path):
    store_run(app, scenario(TWO[0]))
    store_run(app, scenario(TWO[1]), "failed")

    async def story(user):
        runs = (await user.go("Results")).runs
        await user.tab("Runs")
        await user.type("Search runs", "calendar")
        await user.until(lambda: [run.scenario for run in runs.table.rows] == ["escalate"])
        await user.cell(runs.table, 0, open_it=True)
        await user.reads("The priority follows the plan")
        await user.export(tmp_path / "one.json", "Export this run")
        await user.click("Delete this run")
        await user.click("Cancel")
        assert len(app.store.ids()) == 2
        await user.click("Delete this run")
        await user.click("Delete")
        await user.until(lambda: len(app.store.ids()) == 1)
        await user.click("Import a JSON ledger")
        await user.pick_file(tmp_path / "one.json")
        await user.reads("Imported 1 run.")
        await user.click("Score all runs again by today's checks")
        await user.reads("Scored 2 runs again; 0 outcomes changed.")

    window(story)
    assert [run["scenario"] for run in json.loads((tmp_path / "one.json").read_bytes())["runs"]] == ["escalate"]


def test_a_report_is_of_the_track_in_sight_and_in_the_format_that_its_name_says(window, app, scenario, tmp_path):
    store_run(app, scenario())
    store_run(app, scenario("recovery/close-timeout"), "failed")

    async def story(user):
        await user.go("Results")
        await user.select("Track", "multi-step")
        await user.export(tmp_path / "typed.json", "Export this track")

    window(story)
    assert [run["track"] for run in json.loads((tmp_path / "typed.json").read_bytes())["runs"]] == ["multi-step"]


def test_a_sweep_is_for_the_runtime_that_was_chosen_last(window, faulty):
    servers = faulty(answering("One.")), faulty(answering("Other."))

    async def story(user):
        for server in servers:
            await user.connect(server)
            await user.until(lambda url=server.url: user.state.runtime.url.endswith(url[-5:]))
            assert (await user.go("Sweep")).form.plan().runtimes == (user.state.runtime,)

    window(story)


def test_the_page_follows_the_keyboard_down_a_table(window, app, scenario):
    for track in Library().all()[0]:
        if track.scored:
            store_run(app, track.scenario(next(iter(track.paths))), "failed")

    async def story(user):
        table = (await user.go("Results")).decision.breakdown.table
        await user.settle()
        assert not table.viewport().visibleRegion().contains(table.viewport().rect().bottomLeft())
        for _ in table.rows:
            await user.key(table, Qt.Key.Key_Down)
        assert table.viewport().visibleRegion().contains(table.visualRect(table.currentIndex()).center())

    window(story)


def test_the_tracks_page_follows_a_rescore_and_a_deleted_track_cannot_be_resumed(window, faulty, command, home):
    run = (calling("user.report", {"outcome": "done", "cancelled": []}), answering("No."))
    server = faulty(*run, *run, Reply({"error": "Bad Gateway"}, 502))
    command("tracks", "new", "mine")
    (path,) = Library().track("mine").paths.values()

    async def story(user):
        await user.connect(server)
        await user.choose_scenario(f"mine/{path.stem}")
        await user.click("Run")
        await user.reads("2 of 4 checks failed")
        file = yaml.safe_load(path.read_text(encoding="utf-8"))
        path.write_text(json.dumps(file | {"checks": file["checks"][1:]}), encoding="utf-8")
        await user.go("Results")
        await user.tab("Runs")
        await user.click("Score all runs again by today's checks")
        await user.reads("1 outcome changed")
        await user.go("Tracks")
        await user.reads("3 checks passed")
        assert (await asyncio.to_thread(run_elsewhere, "run", "mine", "--trials", "3", "--url", server.url)) == 3
        await user.go("Sweep")
        await user.find("Resume")
        command("tracks", "delete", "mine")
        await user.click("Resume")
        await user.reads("There is no track mine")

    window(story)


def run_elsewhere(*words):
    return subprocess.run([sys.executable, "-m", "glimmer_desktop", *words], capture_output=True).returncode
