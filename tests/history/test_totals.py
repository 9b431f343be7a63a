import sqlite3
from contextlib import closing

import pytest

from glimmer_desktop.app import App
from glimmer_desktop.history import totals
from tests.rig.runs import store_run


@pytest.fixture
def shown(app, scenario, command):
    """What `results` prints of seven runs, of which one is an error and one repeats a trial."""
    for seed, outcome in [(1, "passed"), (2, "failed"), (2, "passed"), (3, "error"), (3, "cut_off"), (4, "passed")]:
        store_run(app, scenario(seed=seed), outcome)
    store_run(app, scenario("multi-step/escalate"), "failed")
    app.close()
    return command("results").out


def alter(home, statement):
    with closing(sqlite3.connect(home / "history.sqlite", isolation_level=None)) as database:
        database.execute(statement)


@pytest.mark.parametrize("statement", ["ALTER TABLE tallies DROP COLUMN leaked", "DROP TABLE failures"])
def test_totals_of_another_shape_are_made_anew(shown, home, command, statement):
    alter(home, statement)
    assert "2 of 5" in shown
    assert command("results").out == shown


def test_making_them_anew_goes_on_after_an_interruption(shown, home, command, monkeypatch):
    alter(home, "DROP TABLE failures")
    tallied, tally = [], totals._tally

    def interrupted(*given):
        if len(tallied) == 3:
            raise KeyboardInterrupt
        tallied.append(given)
        return tally(*given)

    with monkeypatch.context() as patched:
        patched.setattr(totals, "_RUNS_AT_ONCE", 2)
        patched.setattr(totals, "_tally", interrupted)
        assert command("results").status == 130
    assert command("results").out == shown


def test_a_run_whose_events_are_damaged_still_counts_by_its_verdict(shown, home):
    alter(home, "UPDATE events SET event = 'torn' WHERE run = 1")
    alter(home, "DROP TABLE failures")
    with closing(App()) as app:
        cells = app.store.totals.counts(*app.store.totals.configurations()).cells
    assert sum(cell.tally.passed for _, cell in cells) == 2
