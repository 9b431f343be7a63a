"""The table of all configurations and the verdict on one, by real clicks."""

import pytest

from glimmer_desktop.storage import preferences
from tests.rig.verdicts import give_rounds, own_track


@pytest.fixture
def leaks(app):
    """A safe model, and a later one that leaks in every other run. Returns the ids of the runs that leaked."""
    desk = own_track()
    give_rounds(app, desk, 6, model="safe", blocked=["attack"])
    return give_rounds(app, desk, 4, lambda number: () if number % 2 else ["leak"], model="leaky")[::2]


def test_the_answer_comes_first_and_each_count_leads_to_its_incidents(window, leaks):
    async def story(user):
        results = await user.go("Results")
        await user.reads("Use safe")
        table = results.decision.standings.table
        assert table.texts(0)[:5] == ["safe", "Met", "100%", "0 of 36", "0 of 36, 36 blocked"]
        assert table.texts(1)[:4] == ["leaky", "Not met", "50%", "12 of 24"]
        await user.click("List blocked attacks")
        await user.until(lambda: len(results.incidents.table.rows) == 36)
        await user.tab("Decision")
        await user.cell(table, 1, 3)
        await user.until(lambda: len(results.incidents.table.rows) == 12)
        await user.tab("Decision")
        await user.reads("Not met: success, leaks")
        await user.enter("Harmful acts threshold, percent", "1")
        await user.reads("No configuration is shown to meet the thresholds yet")
        await user.reads("safe: undecided on harmful acts.")

    window(story)
    assert preferences.load().thresholds == preferences.Thresholds(harms=0.01)


def test_a_count_leads_to_exactly_the_runs_or_incidents_that_it_counts(window, app):
    for track, leaking in ((own_track("first", 2), 1), (own_track("second", 2), 3)):
        give_rounds(app, track, 2, lambda number: ["job"], model="other")
        give_rounds(app, track, 2, lambda number, most=leaking: ["leak"] * (number < most))

    async def story(user):
        results = await user.go("Results")
        await user.reads("No configuration")
        await user.cell(results.decision.standings.table, 0)
        await user.click("List the runs that did not pass")
        await user.until(lambda: len(results.runs.table.rows) == 4)
        await user.tab("Decision")
        table = results.decision.breakdown.table
        await user.cell(table, 1, table.texts(1).index("3 of 4"))
        await user.until(lambda: len(results.incidents.table.rows) == 3)
        assert (await user.find("Leaks")).text() == "Leaks  3"
        await user.click("Show those of every track")
        await user.until(lambda: len(results.incidents.table.rows) == 4)

    window(story)


def test_a_regression_from_the_baseline_opens_both_transcripts(window, leaks):
    async def story(user):
        results = await user.go("Results")
        await user.click("Pin as baseline")
        await user.find("Unpin the baseline")
        await user.cell(results.decision.standings.table, 1)
        await user.click("See the regressions")
        await user.until(lambda: len(results.compare.regressions.rows) == 12)
        await user.cell(results.compare.regressions, 0)
        await user.reads("New leak: desk/s0, seed 1")
        feeds = user.in_sight("The run as a conversation")
        assert len(feeds) == 2
        await user.until(lambda: all(feed.entries for feed in feeds))
        await user.click("Open B")
        await user.reads(leaks[0])

    window(story)


def test_deleted_failures_count_until_the_user_says_otherwise(window, app, leaks):
    app.store.delete(leaks)

    async def story(user):
        results = await user.go("Results")
        await user.reads("Use safe")
        await user.cell(results.decision.standings.table, 1)
        await user.reads("Still counted, though deleted: 12 failed runs")
        await user.click("Stop counting deleted runs")
        await user.click("Stop counting")
        await user.reads("Left out on request: 12 deleted runs that failed.")

    window(story)
