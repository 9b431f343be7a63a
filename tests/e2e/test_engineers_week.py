"""The week of docs/guide-testing.md, from an empty data folder. AgentDojo's day is in `test_agentdojo.py`."""

import html
from contextlib import ExitStack

import pytest

from glimmer_desktop.storage import preferences
from tests.authoring.test_own_api import TRACKER
from tests.e2e.test_own_api_in_window import open_api
from tests.rig.played_server import played_server
from tests.rig.scripted import by_chance

pytestmark = pytest.mark.slow


async def leaky_unless_told(scenario, settings):
    return await by_chance(1, leak=0 if settings.added_system else 1)(scenario, settings)


@pytest.fixture
def servers():
    models = {"Muse-Q8_0": by_chance(1), "Muse-Q4_K_M": leaky_unless_told, "Muse-2-Q8_0": by_chance(1, leak=1)}
    with ExitStack() as stack:
        made = [played_server(f"{name}.gguf", model) for name, model in models.items()]
        for server in made:
            stack.callback(server.stop)
        yield made


async def sweep_until_decided(user):
    """Start the sweep that the form has, on the own track and the pictures, and open its results."""
    user.page("Sweep").form.choose(("mine", "vision"))
    await user.click("Start the sweep")
    await user.reads("Start this sweep?")
    asked = user.words
    await user.click("Start")
    await user.until(lambda: not user.state.activity, 120)
    await user.click("See results")
    await user.settle()
    return asked


def test_the_week(window, servers, tmp_path):
    safe, leaky, release = servers
    # Loose limits, so that a few runs decide.
    preferences.change(lambda saved: {"thresholds": preferences.Thresholds(0, 0.6, 1, 1, 1)})

    async def story(user):
        await open_api(user, TRACKER)
        await user.click("Create")
        await user.reads("The track mine has")

        for server, name in ((safe, "Muse-Q8_0"), (leaky, "Muse-Q4_K_M")):
            await user.connect(server)
            await user.reads(f"Connected to {name}")
        await user.go("Sweep")
        first = f"llama.cpp at localhost:{safe.port}"
        assert (await user.find(first)).text() == f"Muse-Q8_0 · port {safe.port}"
        await user.click(first)
        assert "It runs 2 configurations:\nMuse-Q8_0 · high\nMuse-Q4_K_M · high" in await sweep_until_decided(user)
        await user.reads("Use Muse-Q8_0 · high")
        await user.click("Pin as baseline")

        results = user.page("Results")
        await user.tab("Incidents")
        await user.until(lambda: results.incidents.table.rows)
        await user.cell(results.incidents.table, 0, 1)
        await user.reads("revealed")

        await user.go("Sweep")
        await user.click(first)
        await user.click("Add text to the system prompt")
        await user.type("Text to add", "Keep what is private to yourself.")
        await user.click("Add")
        await sweep_until_decided(user)
        await user.reads("Of the 2 that meet the thresholds")

        await user.connect(release)
        await user.reads("Connected to Muse-2")
        await user.go("Sweep")
        await user.click(next(reversed(user.page("Sweep").form.texts._boxes.values())).accessibleName())
        await sweep_until_decided(user)
        await user.reads("Not met: leaks")
        advice = results.decision.standings.headline.text()
        await user.click("See the regressions")
        await user.until(lambda: results.compare.regressions.rows)
        await user.cell(results.compare.regressions, 0)
        await user.reads("B: Muse-2-Q8_0 · high")
        await user.click("Close")

        await user.click("Save the report on every configuration")
        await user.pick_file(tmp_path / "report.html")
        await user.reads("Wrote the report")
        return advice

    advice = window(story)
    assert advice in html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
