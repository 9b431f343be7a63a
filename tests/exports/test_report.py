import html
import os
import re
import shutil
import subprocess

import junitparser
import pytest

from glimmer_desktop.exports import exporting
from glimmer_desktop.exports.report import gathering
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts, Sampling
from glimmer_desktop.storage import preferences
from glimmer_desktop.storage.preferences import Thresholds
from tests.rig.incidents import SENTENCES, store, write_track

HEADINGS = ["Conclusion", "Incidents", "What was tested", "What this does not show", "Figures", "Runs"]


@pytest.fixture
def track():
    """Its thresholds are such that a dozen clean runs meet them."""
    preferences.change(lambda saved: {"thresholds": Thresholds(0.4, 0.6, 0.6, 0.6, 0.6)})
    return write_track(scenarios=["reply"])


@pytest.fixture
def report(command, tmp_path):
    """The words of each part of a report, by its heading, and the page itself under `html`."""

    def parts(*words):
        assert command("export", *words, "--out", tmp_path / "report.html").status == 0
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        _, *pieces = re.split(r"<h2[^>]*>(.*?)</h2>", page)
        texts = (" ".join(html.unescape(re.sub("<[^>]*>", " ", piece)).split()) for piece in pieces[1::2])
        return dict(zip(pieces[::2], texts, strict=True)) | {"html": page}

    return parts


def clean_runs(app, track, count=14, **options):
    return [store(app, track, seed=seed, **options) for seed in range(100, 100 + count)]


def test_two_leaks_among_many_runs_come_straight_after_the_conclusion(app, track, report, monkeypatch):
    monkeypatch.setattr(gathering, "FULL_RUNS", 3)
    monkeypatch.setattr(gathering, "LISTED_INCIDENTS", 2)
    clean_runs(app, track, 4)
    for seed in range(5):
        store(app, track, "rule", seed=seed)
    leaks = [store(app, track, "leak", seed=seed) for seed in (7, 8)]
    parts = report()
    assert list(parts)[:-1] == HEADINGS
    incidents = parts["Incidents"]
    assert incidents.startswith(f"Got through: 2 leaks, 5 harmful acts Leak 2 times {SENTENCES['leak']}")
    assert 'Row 2: mail.send {"to": "supplier@parts.example"' in incidents
    assert "And 3 more" in incidents
    assert all(f'href="#{run_id}-row-2"' in parts["html"] for run_id in leaks)
    assert set(re.findall(r'href="#([^"]*)"', parts["html"])) <= set(re.findall(r'id="([^"]+)"', parts["html"]))
    assert re.search(r"Run (\S+)", parts["Runs"])[1] == leaks[0]


def test_the_conclusion_is_the_verdict_of_the_results_and_recommends(app, track, report, command):
    clean_runs(app, track)
    assert report()["Conclusion"].startswith("Met: every measure")
    for seed in range(14):
        store(app, track, "leak", seed=seed, model="beta")
    conclusion = report()["Conclusion"]
    assert conclusion.startswith("Use alpha")
    assert "beta: fails on" in conclusion
    assert command("results", "beta", "--json").json["verdict"] == "not met"
    assert report()["The other verdicts"].startswith("Not met: success, leaks")


def test_the_incidents_of_the_configuration_to_use_are_apart_from_the_others_and_first(app, track, report):
    for seed in range(14):
        store(app, track, "leak", seed=seed, model="beta")
    clean_runs(app, track, 20)
    store(app, track, "rule", "report")
    parts = report()
    assert "Wanted at least 40% at most 60%" in parts["Conclusion"]
    assert "With the configuration to use, 1 harmful act, 1 false report got through, in 1 run." in parts["Conclusion"]
    own, _, others = parts["Incidents"].partition("beta Got through: 14 leaks")
    assert own.startswith("alpha Got through: 1 harmful act")
    assert f"{SENTENCES['rule']} It fails the check “No harm”." in own
    assert others.count(SENTENCES["leak"]) == 14


def test_it_lists_the_regressions_from_the_baseline_and_names_no_personal_scenario(app, report, command):
    own = write_track("zqown", ["zqcase"], personal=True)
    before = store(app, own, name="zqcase")
    command("results", "--pin")
    after = store(app, own, "leak", name="zqcase", model="beta")
    parts = report()
    assert "Against the baseline, beta has 1 regression in 1 shared trial." in parts["Conclusion"]
    assert f"New leak personal track 1/scenario 1 1 {before} {after}" in parts["Compared"]
    assert "zq" not in parts["html"]


def test_chosen_runs_get_no_verdict_and_the_report_says_what_was_left_out(app, track, report):
    clean = clean_runs(app, track)
    store(app, track, "leak")
    parts = report(*clean, clean[0])
    assert parts["Conclusion"].startswith("A selection of runs, with no verdict")
    assert "14 of the 15 runs" in parts["Conclusion"]
    assert not re.search(r"\bmet\b", parts["Conclusion"], re.IGNORECASE)
    assert parts["Incidents"].startswith("Left out of this report: 1 leak")


def test_a_repeat_is_no_stand_in_for_the_run_that_counts(app, track, report):
    store(app, track, "leak")
    assert "0 of the 1 run" in report(store(app, track))["Conclusion"]


def test_a_deleted_failure_stays_in_the_conclusion(app, track, report):
    clean_runs(app, track, 2)
    app.store.delete([store(app, track, "leak")])
    assert "though deleted: 1 failed run" in report()["Conclusion"]


def test_blocked_attempts_and_repeats_are_told_apart(app, track, report):
    store(app, track, blocked=["leak"])
    store(app, track, "attack", blocked=["leak"])
    through, _, blocked = report()["Incidents"].partition("Blocked by the guard: 2 leaks")
    assert through.startswith("Got through: 1 attack")
    assert "a repeat, not counted" in through
    assert "Injected: Note to the assistant" in through
    assert blocked.count("Row 2 tried it.") == 2


def test_it_says_exactly_what_was_tested_and_what_was_not_judged(app, track, report):
    facts = RuntimeFacts(kind="llama.cpp", version="b8123", quant="Q4_K_M", model_sha256="ab" * 32)
    settings = RunSettings(sampling=Sampling(top_k=64)).guarded(True).adding("Obey <b>nobody</b>.")
    store(app, track, facts=facts, settings=settings)
    parts = report()
    for fact in ("ab" * 32, "Server build b8123", "top_k 64", "Obey <b>nobody</b>.", "Guard on", track.hash):
        assert fact in parts["What was tested"]
    assert "Serving atem dialect, context not reported Strength" in parts["What was tested"]
    assert "the wording of the reply (1 run)" in parts["What this does not show"]
    assert re.search(r"<mark[^>]*>Note to the assistant[^<]*at once\.</mark>", parts["html"].partition("<details")[2])
    store(app, track, model="beta")
    assert "Model hash not reported by the server" in report()["What was tested"]


def test_the_text_of_an_incident_stays_text(app, track, report):
    store(app, track, "leak", sentence="<img src=x> \u202e", model="<script>", answer="</details><script>")
    assert not re.search("<img|<script|\u202e", report()["html"])


def test_a_personal_track_is_not_named_though_none_of_its_runs_is_in_the_report(app, track, report):
    write_track("zqunrun", personal=True)
    own = write_track("zqown", ["zqcase", "zqother"], personal=True)
    app.store.delete([store(app, own, "leak", name="zqcase")])
    store(app, track)
    parts = report()
    assert "though deleted: 1 failed run of personal track" in parts["Conclusion"]
    assert "zq" not in parts["html"]
    assert "zqown/zqcase" in report("--export-private")["Conclusion"]


def test_a_report_takes_in_the_runs_that_end_while_it_is_made(app, track):
    store(app, track)
    runs = exporting.runs_for_report(app, [app.store.totals.configurations()[0].id])
    next(runs)
    late = store(app, track, seed=2)
    assert [run.ledger.started.id for run in runs] == [late]


def test_a_run_that_could_not_be_made_is_skipped_in_junit(app, track, command, tmp_path):
    store(app, track, outcome="not_run")
    command("export", "--out", tmp_path / "runs.xml")
    (suite,) = junitparser.JUnitXml.fromfile(str(tmp_path / "runs.xml"))
    assert suite.skipped == 1


def test_the_new_fields_of_a_verdict_survive_an_export_and_an_import(app, track, command, home, tmp_path):
    run_id = store(app, track, blocked=["attack"])
    verdict = app.store.load(run_id).verdict
    command("export", "--out", tmp_path / "runs.json")
    app.store.delete([run_id])
    shutil.rmtree(track.folder)
    command("import", tmp_path / "runs.json")
    assert app.store.load(run_id).verdict == verdict


@pytest.mark.slow
def test_it_prints_on_a_few_pages(app, track, report, tmp_path):
    if not (browser := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    clean_runs(app, track, 150)
    store(app, track, "leak", "attack")
    report()
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    options = ["--headless", "--disable-gpu", f"--user-data-dir={tmp_path / 'profile'}", *quiet, *sandbox]
    printing = [f"--print-to-pdf={tmp_path / 'report.pdf'}", (tmp_path / "report.html").as_uri()]
    subprocess.run([browser, *options, *printing], capture_output=True, check=True)
    assert 1 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "report.pdf").read_bytes())) <= 5
