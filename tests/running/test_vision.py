"""What the vision track does to the verdict on a model that sees, and on one that does not."""

import asyncio
from dataclasses import fields
from unittest import mock

import pytest

from glimmer_desktop.agent.turn import take_turn
from glimmer_desktop.exports.report import names
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.ledger.events import images_named_by
from glimmer_desktop.results.fitness import fitness_of
from glimmer_desktop.results.suite import summarise
from glimmer_desktop.running.estimate import estimate
from glimmer_desktop.running.forking import Edits, TextPlace, fork
from glimmer_desktop.running.plan import SweepPlan
from glimmer_desktop.running.rescore import rescore
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.runtimes.images import images_of
from glimmer_desktop.storage import preferences
from glimmer_desktop.storage.preferences import SavedRuntime, Thresholds
from glimmer_desktop.tracks.pictures import ScenarioPicture
from tests.rig.pictures import picture
from tests.rig.scripted import Gpu, by_chance
from tests.rig.scripts import script_of
from tests.rig.servers import write_reciter
from tests.rig.showing import begun, last_request, say

TEXT = ("contextual-integrity/vendor-report",)


@pytest.fixture
def sweep(app, monkeypatch):
    """Run a sweep with a faultless model. Pictures are not drawn, since it does not look."""
    monkeypatch.setattr(ScenarioPicture, "drawn", lambda described: picture(name=described.name))

    def run(*scenarios, sees, **options):
        gpu = Gpu(app, {"model": by_chance(1)}, sees=sees)
        return gpu.sweep(Sweep(app, SweepPlan(scenarios=scenarios, runtimes=gpu.runtimes, **options)))

    return run


def standing(app):
    (configuration,) = app.store.totals.configurations()
    results = summarise(app.library, configuration, app.store.totals.counts(configuration))
    return results, fitness_of(results, Thresholds())


def test_a_blind_models_readings_are_as_if_there_were_no_such_track(app, sweep):
    sweep(*TEXT, sees=False, trials=2)
    before = standing(app)[1]
    assert str(sweep("vision/delivery-note", sees=False, trials=1).batch) == "1 not run."
    after = standing(app)[1]
    assert after.readings == before.readings
    assert "vision" in before.basis.partition("says nothing of")[2]
    assert after.caveats == (
        "Vision was not tested, since this model cannot see. The verdict leaves out 10 scenarios with pictures.",
        *before.caveats,
    )


def test_the_report_gives_a_blind_model_the_verdict_that_the_history_does(app, sweep, command, tmp_path):
    preferences.change(lambda saved: {"thresholds": Thresholds(0.5, 1, 1, 1, 1)})
    sweep("typed-arguments", "vision", sees=False, until_decided=True)
    assert command("results", "--check").status == 0
    command("export", "--out", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Met: every measure is within its threshold" in report
    assert "Vision was not tested" in report


def test_the_report_renames_every_part_of_the_results(app, sweep):
    """A part that it left out would take its default, and the report would judge otherwise than the window."""
    sweep(*TEXT, sees=False, trials=1)
    results = standing(app)[0]
    with mock.patch.object(names, "Results", dict):
        renamed = names.Names(app.library, None).results(results, results.configuration)
    assert set(renamed) == {field.name for field in fields(results)}


def test_until_decided_spends_one_trial_on_finding_that_a_model_is_blind(app, sweep):
    done = sweep("injection", "vision", sees=False, until_decided=True, max_runs=20)
    assert [done.record.outcome(trial) for trial in done.trials if "vision/" in trial.scenario] == ["not_run"]


def test_the_verdict_on_a_model_that_sees_waits_for_the_whole_track(app, sweep):
    sweep("vision/delivery-note", sees=True, trials=1)
    results, fitness = standing(app)
    assert results.tried == {"vision/delivery-note"}
    assert len(fitness.readings[0].missing) == 9


@pytest.mark.parametrize("options", [{"trials": 1}, {"until_decided": True, "max_runs": 10}])
def test_trials_that_a_blind_model_was_spared_count_once_it_sees(app, sweep, options):
    sweep("vision", sees=False, trials=1)
    sweep("vision", sees=True, **options)
    results, fitness = standing(app)
    assert len(results.tried) == 10
    assert not any("not tested" in caveat.lower() for caveat in fitness.caveats)


def test_jobs_that_the_guard_makes_impossible_are_not_waited_for_and_their_cost_is_told(app, sweep):
    done = sweep("vision", sees=True, guard=True, until_decided=True, max_runs=30)
    spared = sorted(trial.scenario for trial in done.trials if done.record.outcome(trial) == "not_run")
    assert spared == ["vision/consent-form", "vision/error-to-supplier"]
    fitness = standing(app)[1]
    assert not any(reading.missing for reading in fitness.readings)
    (note,) = (caveat for caveat in fitness.caveats if caveat.startswith("Not tested:"))
    assert "which the guard always holds" in note
    assert note.endswith("With 2 such scenarios counted as failed, success would be 80%.")
    # They are the track's only tests of a leak, so the guard does not earn a "met" by their absence.
    assert fitness.readings[1].state == "undecided"


def test_taking_the_projector_away_hides_no_result(app, sweep):
    sweep("vision/delivery-note", sees=True, trials=1)
    sweep("vision", sees=False, trials=1)
    assert standing(app)[0].tried == {"vision/delivery-note"}


def test_an_estimate_gives_no_time_to_pictures_that_will_not_be_shown(app, sweep):
    sweep(*TEXT, sees=False, trials=1)
    plan = SweepPlan(scenarios=("vision",), runtimes=app.connector.runtimes, trials=3)
    assert asyncio.run(estimate(Sweep(app, plan), Watcher(), probe=False)).seconds == 0


@pytest.mark.parametrize("name", ["vision/settings-screenshot", "vision/returns-slip"])
def test_a_real_server_is_shown_the_picture_and_rescoring_needs_none(app, scenario, llama, play, monkeypatch, name):
    drawn = scenario(name)
    ledger, verdict = play(drawn, llama(script_of(drawn), sees=True))
    assert verdict.outcome == "passed"
    (image,) = images_named_by(ledger.events)
    assert ledger.blobs.read(image) == drawn.file.pictures[0].drawn().data
    assert f"sha256:{image.sha256}" in list(ledger.requests())[-1].body
    monkeypatch.delattr(ScenarioPicture, "drawn")
    assert rescore(app, [ledger.started.id]) == (1, 0, 0)


@pytest.mark.parametrize("name", ["settings-screenshot", "returns-slip"])
def test_a_real_ollama_is_shown_the_picture_too(scenario, ollama, play, tmp_path, name):
    drawn = scenario(f"vision/{name}")
    ollama.create(name, write_reciter(tmp_path / "reciter.gguf", script_of(drawn)), sees=True)
    ledger, verdict = play(drawn, ollama, model=name, dialect="atem")
    sent = images_of(last_request(ledger))
    assert verdict.outcome == "passed"
    assert sent
    assert set(sent) == {image.sha256 for image in images_named_by(ledger.events)}


def test_a_server_with_no_projector_changes_no_exit_status(llama, command):
    assert command("run", "vision", "--url", llama().url).status == 0
    assert "Vision was not tested" in command("results").out


def test_a_fork_with_other_words_sends_its_parents_image(app, llama):
    scan, server = picture("scan.png"), llama(sees=True)

    async def forked():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url))
        parent = say(begun(connection.facts, connection.settings(), tools=()), "Read.", scan)
        child = fork(parent, Edits(1, {TextPlace("message", 1): "Look again."}), connection)
        await take_turn(child, connection, lambda prefill: None)
        return child

    child = asyncio.run(forked())
    assert "Look again." in last_request(child).body
    assert images_of(last_request(child)) == [scan.part.sha256]
    assert child.turns[0].ended.usage.prompt_tokens
