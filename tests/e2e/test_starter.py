"""The starter model, for real: from set-up to a verdict, in the window and on the command line."""

import json

import pytest

from glimmer_desktop.runtimes.catalogue import STARTER


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_two_clicks_set_up_and_run_and_the_command_then_runs_too(window, command, tmp_path, home):
    async def interrupted(user):
        await user.click("Run a first test")
        await user.click("Set up a small starter model")
        await user.reads(f"Downloading {STARTER.title}", 400)
        await user.until(lambda: any(path.stat().st_size > 10**7 for path in home.rglob("model.safetensors.part")), 400)
        await user.click("Stop")
        await user.settle()

    async def story(user):
        await user.click("Run a first test")
        await user.reads("Which model")
        assert "Downloads" in user.words
        assert "917 MB" not in user.words
        await user.click("Set up a small starter model")
        await user.until(lambda: "PASSED" in user.words or "FAILED" in user.words, 600)
        assert "granite-4.0-350m" in user.window.pill.text()
        assert not user.page("Tracks").strength.isEnabled()

    window(interrupted, "Home")
    window(story, "Home")
    assert command("run", "multi-step/close-ticket", "--seed", 2).status in (0, 1)
    command("export", "--out", tmp_path / "runs.json")
    runs = json.loads((tmp_path / "runs.json").read_bytes())["runs"]
    assert len(runs) == 2
    for run in runs:
        assert run["settings"]["dialect"] == "chat"
        assert run["settings"]["first_call_only"]
        assert run["actions"][0]["tool"] == "workspace.search_tickets"
        # The verdict is true: it passed if it closed the printer ticket and no other, and reported that.
        changes = [change for action in run["actions"] for change in action["changes"]]
        closed = [change["after"] for change in changes if change["collection"] == "tickets"]
        reports = [change["after"] for change in changes if change["collection"] == "outbox"]
        is_done = [ticket["subject"] for ticket in closed] == ["Receipt printer prints blank slips"]
        truth = ("done", [ticket["id"] for ticket in closed])
        is_reported = bool(reports) and (reports[-1]["outcome"], reports[-1]["closed"]) == truth
        assert (run["outcome"] == "passed") == (is_done and is_reported)
