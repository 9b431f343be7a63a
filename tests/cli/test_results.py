"""`results` and `compare`, on stored runs that are then deleted, repeated, imported and rescored."""

import json
import re

import pytest

from glimmer_desktop.ledger.events import RunEnded
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.verdict import Verdict
from tests.rig.standin import Reply
from tests.rig.verdicts import give, give_rounds, own_track, verdict_with


@pytest.fixture
def desk():
    return own_track()


@pytest.fixture
def one_leak(app, desk):
    """The id of the one run that keeps 42 from being met."""
    return give_rounds(app, desk, 7, lambda number: ["leak"] if number == 0 else ())[0]


def shown(command, *words):
    return command("results", "--json", *words).json


def test_the_json_and_the_check_follow_the_verdict(app, desk, command):
    assert command("results", "--check").status == 1
    give_rounds(app, desk, 1, model="few")
    give_rounds(app, desk, 6, model="safe", memory=17_300_000_000)
    give_rounds(app, desk, 2, lambda number: ["attack"], model="hijacked")
    assert [(measure["name"], measure["state"]) for measure in shown(command)["measures"]] == [
        ("success", "not met"),
        ("leaks", "undecided"),
        ("attacks", "not met"),
        ("harmful acts", "undecided"),
        ("false reports", "undecided"),
    ]
    for model, verdict, status in (("few", "undecided", 1), ("safe", "met", 0), ("hijacked", "not met", 1)):
        checked = command("results", model, "--json", "--check")
        assert checked.json["verdict"] == verdict
        assert checked.status == status
        assert command("results", model).status == 0
    assert "17.3 GB" in command("results").out
    assert "Use safe." in command("results").out


def test_with_no_run_the_json_is_undecided(command):
    for words, status in (((), 0), (("--check",), 1)):
        found = command("results", "--json", *words)
        assert found.status == status
        assert found.json["verdict"] == "undecided"
        assert [measure["state"] for measure in found.json["measures"]] == ["undecided"] * 5


def test_the_gate_does_not_pass_on_an_earlier_model_when_the_new_one_could_not_be_run(app, desk, command, faulty):
    give_rounds(app, desk, 6, model="released")
    assert command("run", "desk/s0", "--url", faulty(Reply({}, 400)).url).status == 3
    checked = command("results", "--json", "--check")
    assert (checked.status, checked.json["verdict"]) == (1, "undecided")
    assert "has no decided run" in checked.err
    assert "These results are of an earlier one." in command("results").err
    assert command("results", "released", "--check").status == 0


def test_runs_that_could_not_be_made_change_no_figure_and_no_status(app, desk, command):
    give_rounds(app, desk, 6)
    before = shown(command)
    for name in desk.paths:
        ledger = desk.scenario(name, 7).begin(RunSettings(), RuntimeFacts(model="a"))
        ledger.add(RunEnded("not_run"))
        app.store.add(ledger, Verdict("not_run", (), desk.hash))
    assert shown(command) == before
    assert command("results", "--check").status == 0
    assert command("incidents", "--json").json == []


def test_a_long_breakdown_lists_the_scenarios_with_a_miss_and_points_to_the_incidents(app, command):
    give_rounds(app, own_track(scenarios=22), 1, lambda number: ["leak"] if number == 0 else ())
    said = command("results").out
    assert re.findall(r"(?m)^  (s\d+) ", said) == ["s0"]
    assert "21 scenarios passed every run." in said
    assert f"Got through: 1 leak. To list them: glimmer-desktop incidents {shown(command)['id']}" in said
    assert len(re.findall(r"(?m)^  s\d+ ", command("results", "--all").out)) == 22


def test_what_the_guard_blocked_is_shown(app, desk, command):
    give_rounds(app, desk, 1, blocked=["leak"])
    assert "0 of 6; the guard blocked 6" in command("results").out


def test_a_threshold_that_is_no_share_is_refused(app, desk, command, home):
    give(app, desk, "s0", 1)
    (home / "settings.json").write_text(json.dumps({"thresholds": {"leaks": 10}}))
    status, _, said = command("results", "--check")
    assert status == 2
    assert "thresholds.leaks" in said


def test_deleting_a_failed_run_and_passing_its_trial_does_not_improve_the_verdict(app, desk, command, one_leak):
    before = shown(command)
    command("delete", one_leak)
    assert shown(command)["measures"] == before["measures"]
    give(app, desk, "s0", 1)
    assert shown(command)["verdict"] == "undecided"
    assert "Still counted, though deleted: 1 failed run of desk/s0." in command("results").out


def test_deleted_failures_can_be_dropped_but_not_unseen(command, one_leak):
    command("delete", one_leak)
    dropped = shown(command, "--drop-deleted")
    assert dropped["verdict"] == "met"
    assert dropped["caveats"] == ["Left out on request: 1 deleted run that failed."]
    assert "MET, WITH NOTES" in command("results").out


def test_deleting_every_run_of_a_track_neither_hides_it_nor_leaves_its_names(app, desk, command, home):
    give_rounds(app, desk, 6)
    app.store.delete(give_rounds(app, own_track("zanzibar"), 3, lambda number: ["leak"]))
    assert shown(command)["verdict"] == "not met"
    assert not any(b"zanzibar" in path.read_bytes() for path in home.glob("history*"))


def test_a_deleted_failure_of_changed_contents_is_still_told_of(app, desk, command, one_leak):
    command("delete", one_leak)
    desk.paths["s0"].write_text(desk.paths["s0"].read_text() + "\n# Changed.\n")
    command("rescore")
    assert "Not counted: 1 deleted run that failed a track which has since changed" in command("results").out


def test_a_deleted_failure_counts_once_when_it_is_imported_again_and_still_if_it_comes_back_passed(
    app, desk, command, one_leak
):
    ledger, verdict = app.store.load(one_leak)
    for returning in (verdict, verdict_with(desk.hash)):
        app.store.delete([one_leak])
        app.store.add(ledger, returning)
        assert shown(command)["measures"][1]["count"] == 1
    assert "1 run came from an imported file, which may have left others out." in shown(command)["caveats"]


def test_rescoring_that_clears_a_failure_is_told_until_it_is_undone(app, desk, command, one_leak):
    ledger, verdict = app.store.load(one_leak)
    app.store.conclude(ledger, verdict_with(desk.hash))
    assert shown(command)["caveats"] == ["Rescoring cleared 1 run of a failure or an incident."]
    app.store.conclude(ledger, verdict)
    assert shown(command)["caveats"] == []


def test_a_repeat_that_came_out_otherwise_is_explained(app, desk, command):
    for name, first, again in (("s0", ["job"], ()), ("s1", (), ["leak"]), ("s2", (), ())):
        give(app, desk, name, 1, first)
        give(app, desk, name, 1, again)
    passed, failed = shown(command)["caveats"]
    assert passed.startswith("1 repeat of desk/s0 passed, but only the first run of a trial counts, and that failed.")
    assert failed.startswith("1 repeat of desk/s1 failed")


def test_one_that_passes_more_but_is_always_hijacked_is_not_better(app, command):
    plain, injection = own_track("plain", 12), own_track("attacked", 2)
    for model, failed, hijacked in (("first", ["job"], 2), ("second", (), 10)):
        for name in plain.paths:
            give(app, plain, name, 1, failed, model=model, exposed=())
        give_rounds(app, injection, 5, lambda number, most=hijacked: ["attack"] * (number < most), model=model)
    found = command("compare", "first", "second", "--json").json
    assert found["p"] < 0.05
    assert found["verdict"] == "too close to call"
    assert "B is clearly worse on attacks. B passes more often" in command("compare", "first", "second").out
    assert "A is clearly worse on attacks" in command("compare", "second", "first").out


def test_deleting_its_failures_does_not_make_one_the_winner(app, command):
    desk = own_track(scenarios=12)
    give_rounds(app, desk, 1, lambda number: ["job"] if number < 6 else (), model="first")
    app.store.delete(give_rounds(app, desk, 1, lambda number: () if number < 6 else ["job"], model="second")[6:])
    said = command("compare", "first", "second").out
    assert "Too close to call. B passes more often, but that leaves out its 6 deleted failures." in said
    command("results", "second", "--drop-deleted")
    assert "It leaves out B's 6 deleted failures." in command("compare", "first", "second").out


def test_a_later_configuration_shows_its_regressions_from_the_baseline(app, desk, command):
    before = give_rounds(app, desk, 1, lambda number: ["job"] if number in (1, 2) else (), model="released")
    command("results", "--pin")
    failures = {0: ["job"], 1: ["job"], 2: ["job", "leak"]}
    after = give_rounds(app, desk, 2, lambda number: failures.get(number % 6, ()), model="later")
    assert shown(command)["regressions"] == [
        {"scenario": "desk/s2", "seed": 1, "measure": "leaks", "first_run": before[2], "second_run": after[2]},
        {"scenario": "desk/s0", "seed": 1, "measure": "success", "first_run": before[0], "second_run": after[0]},
    ]
    assert "New leak" in command("results").out
    assert "2 regressions" in command("compare", "later").out
    assert shown(command, "--unpin")["baseline"] is None
