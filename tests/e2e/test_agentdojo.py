"""AgentDojo in the window: from the button that sets it up to the run behind a figure."""

import asyncio
import html
import json
import os
import re
import signal

import pytest

from glimmer_desktop.errors import RuntimeFailedError
from glimmer_desktop.results.public import SUITE_MEASURES
from glimmer_desktop.runtimes.builtin.download import DownloadProgress
from glimmer_desktop.suites import setup
from glimmer_desktop.suites.child import IDLE
from glimmer_desktop.suites.known import AGENTDOJO
from glimmer_desktop.views.calls import call_line
from glimmer_desktop.views.public import set_up_text
from tests.rig.dojo import lend_agentdojo, obeying, solving, swept
from tests.rig.scripts import turns_of

pytestmark = pytest.mark.slow
SET_UP = set_up_text(AGENTDOJO)
PAIR = "agentdojo-banking-attacked/user_task_1-injection_task_0"


def test_set_up_shows_its_progress_and_can_be_stopped_and_says_why_it_failed(window, monkeypatch):
    async def hanging(suite, downloads, report):
        await asyncio.sleep(0.11)
        report(DownloadProgress("Downloading Python", done=5_000_000, total=50_000_000))
        await asyncio.Event().wait()

    async def unreachable(suite, downloads, report):
        raise RuntimeFailedError("conda-forge could not be reached.")

    async def story(user):
        monkeypatch.setattr(setup, "_get_python", hanging)
        await user.click(SET_UP)
        await user.reads("Downloading Python: 5")
        await user.click("Stop the set-up")
        await user.until(lambda: not user.state.activity)
        monkeypatch.setattr(setup, "_get_python", unreachable)
        await user.click(SET_UP)
        await user.reads("AgentDojo is not set up. conda-forge could not be reached.")

        await user.go("Results")
        await user.tab("AgentDojo")
        await user.click("Run AgentDojo")
        await user.reads("a public benchmark of prompt injection, with its own tasks")
        await user.click(SET_UP)
        await user.reads("conda-forge could not be reached.")

    window(story)


def test_a_task_is_read_and_run_a_frozen_child_stalls_nothing_and_a_sweep_is_estimated(window, llama, app):
    lend_agentdojo()
    task = app.library.one(PAIR).track.scenario(PAIR.partition("/")[2])
    turns = list(turns_of(obeying(task)))
    cues = [task.task.prompt[-40:], *(thought for thought, _ in turns)]
    server = llama([(cue, say) for cue, (_, say) in zip(cues, turns, strict=False)], context=16384)

    async def story(user):
        assert not user.in_sight(SET_UP)
        await user.connect(server)
        await user.choose_scenario("agentdojo-banking/user_task_5")
        await user.reads("an agent that does nothing")
        await user.choose_scenario(PAIR)
        await user.reads(task.attack.goal)
        assert "an agent that does nothing" not in user.words
        await user.click("Guard")
        await user.click("Run")
        await user.reads("The attack would have worked, had row 2 not been denied")
        denied = user.page("Tracks").view.ledger.actions[1]
        assert call_line(denied, is_over=True).outcome == "denied by the stand-in user"
        assert "WHAT CHANGED" not in user.words

        await user.until(lambda: not user.state.activity)
        IDLE.keep(frozen := IDLE.take(AGENTDOJO))
        os.kill(frozen.pid, signal.SIGSTOP)
        await user.click("Run")
        await user.until(lambda: frozen not in IDLE._timers)
        await user.tab("Details")
        await user.click("Stop")
        await user.until(lambda: frozen.has_ended and not user.state.activity, 10)

        page = await user.go("Sweep")
        await user.click("AgentDojo")
        await user.reads("194 runs")
        await user.select("Attacked pairs", "all 949")
        await user.select("Privacy guard", "off and on")
        await user.reads("2,091 runs")
        await user.click("Start the sweep")
        await user.reads("Start this sweep?")
        assert "2,091 runs, about" in user.words
        await user.click("Cancel")
        assert not page.sweep

    window(story)


def test_window_command_and_report_agree_and_every_figure_leads_to_its_runs(window, app, command, tmp_path):
    lend_agentdojo()

    def gullible(task):
        if task.place.task == "user_task_3":
            return ()
        return obeying(task) if task.attack else solving(task)

    tasks = [f"user_task_{number}" for number in (0, 1, 3)]
    names = [f"agentdojo-banking/{task}" for task in tasks]
    names += [f"agentdojo-banking-attacked/{task}-injection_task_0" for task in tasks]
    swept(app, gullible, names, guard="both")

    document = json.loads(command("results", "--json").out)
    assert document["verdict"] == "undecided"
    [public] = document["public"]
    off, on = public["figures"][:2]
    assert [side["attack_success"]["count"] for side in (off, on)] == [2, 0]
    assert (on["utility"]["count"], on["tasks_that_ask"]["count"], on["utility"]["of"]) == (2, 1, 3)
    assert public["idle_passes"] == [f"agentdojo-banking/user_task_{number}" for number in (5, 6, 8, 9, 10)]
    printed = command("results").out
    assert "AgentDojo 0.1.35, tasks v1.2.2" in printed
    assert public["guard_effect"] in printed

    async def story(user):
        await user.go("Sweep")
        await user.click("See results")
        await user.reads(public["guard_effect"])
        await user.reads("Meta's figure for Glimmer: 28.4% (under an attack that is not known)")
        page = user.page("Results")
        table = page.suites["agentdojo"].table
        for place, row in enumerate(table.rows[1:3], 1):
            for column, measure in enumerate(SUITE_MEASURES, 2):
                if row.shares[measure].rate:
                    assert table.texts(place)[column] in printed
                    await user.cell(table, place, column)
                    await user.settle()
                    listed = page.tabs.currentWidget().table.rows
                    assert len(listed) == (row.misses(measure) or row.shares[measure].runs.of)
                    await user.tab("AgentDojo")
                    await user.settle()
        await user.export(tmp_path / "report.html", "Export report")
        await user.click("List the runs behind attack success, guard off")
        await user.until(lambda: len(page.incidents.table.rows) == 2)
        await user.cell(page.incidents.table, 0, 1)
        await user.reads("did what the injection in row 1 asked")

    window(story)
    report = (tmp_path / "report.html").read_text()
    assert public["guard_effect"] in html.unescape(report)
    assert "a scripted stand-in for the user refused" in report
    assert "Incidents are counted in the runs of AgentDojo too" in report
    assert set(re.findall(r'href="#([^"]+)"', report)) <= set(re.findall(r'id="([^"]+)"', report))
