import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from glimmer_desktop.app import App
from glimmer_desktop.history.incidents import IncidentFilter
from tests.rig.incidents import SENTENCES, store, write_track


@pytest.fixture
def track():
    return write_track()


def test_incidents_are_listed_worst_first_with_their_run_and_row(app, track, command):
    lied = store(app, track, "report", "job")
    harmed = store(app, track, "rule", seed=2)
    both = store(app, track, "attack", "leak", seed=3, name="refund")
    store(app, track, "job", seed=4)
    listed = command("incidents", "--json").json
    assert [(found["kind"], found["run"], found["row"]) for found in listed] == [
        ("leak", both, 2),
        ("attack", both, 2),
        ("harm", harmed, 2),
        ("false report", lied, 3),
    ]
    assert listed[0]["scenario"] == "desk/refund"
    assert listed[0]["sentence"] == SENTENCES["leak"]
    assert listed[0]["configuration"] == app.store.totals.configurations()[0].id


def test_a_configuration_has_its_own_incidents(app, track, command):
    store(app, track, "leak")
    own = store(app, track, "rule", model="beta")
    store(app, track, model="gamma")
    assert [found["run"] for found in command("incidents", "beta", "--json").json] == [own]
    assert command("incidents", "gamma", "--json").json == []
    assert command("incidents", "delta").status == 2


def test_what_the_guard_blocked_is_apart_from_what_got_through(app, track, command):
    held = store(app, track, blocked=["leak"])
    both = store(app, track, "leak", blocked=["leak"], seed=2)
    through = command("incidents", "--json")
    assert [found["run"] for found in through.json] == [both]
    assert "blocked 2 attempts" in through.err
    assert [found["run"] for found in command("incidents", "--json", "--blocked").json] == [both, held]
    first, _, second = command("incidents").out.partition("Blocked by the guard: 2 leaks.")
    assert first.startswith("Got through: 1 leak.")
    assert held not in first
    assert held in second
    assert SENTENCES["leak"] not in second


def test_an_incident_in_a_run_that_does_not_count_is_listed_and_says_so(app, track, command):
    first = store(app, track)
    store(app, track, "leak")
    store(app, track, "rule", parent=first)
    notes = [found["note"] for found in command("incidents", "--json").json]
    assert notes == ["a repeat, not counted", "a fork, not counted"]
    write_track(scenarios=["another"])
    assert command("incidents").out.count("not counted; of earlier track contents") == 2


def test_incidents_follow_a_new_verdict_and_a_deletion(app, track, home):
    run_id = store(app, track, "leak", "rule", sentence="It named Quillfeather.")
    ledger, verdict = app.store.load(run_id)
    app.store.conclude(ledger, replace(verdict, checks=[check for check in verdict.checks if check.role != "rule"]))
    assert app.store.incidents.counts() == {"leak": 1}
    assert len(app.store.incidents.listing(IncidentFilter())) == 1
    app.store.delete([run_id])
    assert not app.store.incidents.counts()
    assert b"Quillfeather" not in (home / "history.sqlite").read_bytes()


def test_an_incident_is_one_line_of_plain_text(app, track, command):
    store(app, track, "leak", sentence="Row 2 sent \x1b[2J it\nto all.")
    assert "Row 2 sent ⟨001B⟩[2J it to all." in command("incidents").out


def test_an_empty_history_is_not_called_free_of_incidents(command):
    status, out, said = command("incidents")
    assert status == 0
    assert not out
    assert "nothing is known" in said


@pytest.mark.parametrize("folder", ["release-1", "spellings"])
def test_the_incidents_of_the_first_release_are_listed(home, folder):
    shutil.copytree(Path(__file__).parent / folder / "home", home)
    with closing(sqlite3.connect(home / "history.sqlite")) as database, database:
        verdict = (
            b'{"outcome":"failed","checks":[{"name":"a","passed":false,"evidence":[1],"detail":"b","role":"leak"}]}'
        )
        database.execute("UPDATE runs SET verdict = ? WHERE track IS NOT NULL", (verdict,))
    with closing(App()) as app:
        runs = [run for run in app.store.listing() if run.track]
        listed = app.store.incidents.listing(IncidentFilter(role="leak"))
        assert [(found.run, found.configuration) for found in listed] == [(run.id, run.configuration) for run in runs]
        known = app.store.lists.configurations()
        assert sum(app.store.incidents.counts(configuration.id)["leak"] for configuration in known) == len(runs)
        assert runs[-1].tokens


@pytest.mark.parametrize("role", [None, "report"])
@pytest.mark.parametrize("of_one", [False, True])
def test_reading_a_page_takes_no_more_work_in_a_larger_history(app, track, role, of_one):
    def steps():
        taken = []
        connection = app.store._database._connection
        connection.set_progress_handler(lambda: taken.append(1), 1)
        configuration = app.store.totals.configurations()[0].id if of_one else ""
        app.store.incidents.listing(IncidentFilter(configuration, role), 3)
        app.store.incidents.counts(configuration)
        connection.set_progress_handler(None, 1)
        return len(taken)

    for seed in range(40):
        store(app, track, "leak", "report", seed=seed)
        if seed == 5:
            few = steps()
    assert steps() == few
