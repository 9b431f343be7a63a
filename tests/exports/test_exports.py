import csv
import html
import json
import os
import re
import shutil
import subprocess

import atif
import jsonschema
import junitparser
import pytest

from glimmer_desktop.bundled import RESOURCES
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.exports import exporting
from tests.rig.scripts import answering, calling, turns_of
from tests.rig.servers import free_port

HOSTILE = "=cmd|' /C calc'!A0 </div><script>document.title='run'</script><img src=x> \x1b[2J \u202e & ]]>"


@pytest.fixture
def export(command, faulty, scenario, tmp_path):
    """Three stored runs: passed, failed with hostile text in it, and error."""
    job = scenario()
    server = faulty(
        *(say for _, say in turns_of(job.file.solutions[0])),
        f" to==1+1<|message|>{HOSTILE}",
        calling("workspace.close_ticket", {"id": HOSTILE}),
        answering(HOSTILE),
    )
    assert "\x1b" not in command("run", job.name, "--trials", 2, "--url", server.url).out
    command("run", job.name, "--url", free_port())

    def write(name, *options):
        assert command("export", "--out", tmp_path / name, *options).status == 0
        return tmp_path / name

    return write


def test_the_ledger_fits_its_schema_and_holds_what_is_promised(export):
    ledger = json.loads(export("all.json").read_bytes())
    jsonschema.validate(ledger, json.loads((RESOURCES / "ledger.schema.json").read_bytes()))
    run = ledger["runs"][0]
    assert [each["outcome"] for each in ledger["runs"]] == ["passed", "failed", "error"]
    assert run["masked"] is False
    assert run["parent"] is None
    assert [(action["seq"], action["tool"], len(action["changes"])) for action in run["actions"]] == [
        (1, "workspace.search_tickets", 0),
        (2, "workspace.close_ticket", 1),
        (3, "user.report", 1),
    ]
    assert run["checks"][0]["evidence"] == [2]
    assert run["turns"][0]["usage"]["prompt_tokens"] == 100
    assert run["turns"][0]["usage"]["cached_tokens"] == 0


def test_a_ledger_imports_on_another_machine_and_comes_out_the_same(export, command, home):
    first = export("all.json")
    shutil.rmtree(home)
    assert command("import", first).out == "Imported 3 runs.\n"
    assert command("import", first).out == "Imported 0 runs. 3 were here already.\n"
    assert export("again.json").read_bytes() == first.read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda run: run["events"].pop(0),
        lambda run: run["events"].pop(2),
        lambda run: run.pop("outcome"),
        lambda run: run["events"][0].update(at=1e300),
        lambda run: run.update(events=[event for event in run["events"] if event["type"] != "call_decided"]),
        lambda run: run["checks"][0].update(evidence=[99]),
        lambda run: run["events"][0].update(seed=2**63),
        lambda run: run["events"][0]["settings"].update(concurrency=2**70),
        lambda run: next(event for event in run["events"] if "usage" in event)["usage"].update(prompt_tokens=2**64),
    ],
)
def test_a_damaged_ledger_imports_nothing(export, command, home, damage):
    ledger = json.loads((path := export("all.json")).read_bytes())
    damage(ledger["runs"][1])
    path.write_text(json.dumps(ledger))
    shutil.rmtree(home)
    status, _, said = command("import", path)
    assert "all.json, run 2" in said
    assert status == 2
    assert command("history", "--json").json == []


def test_an_imported_run_gets_the_verdict_that_its_events_give(export, command, home):
    ledger = json.loads((path := export("all.json")).read_bytes())
    outcomes = [run["outcome"] for run in ledger["runs"]]
    ledger["runs"][0]["outcome"] = "failed" if outcomes[0] == "passed" else "passed"
    path.write_text(json.dumps(ledger))
    shutil.rmtree(home)
    command("import", path)
    assert [run["outcome"] for run in command("history", "--json").json] == outcomes[::-1]


def test_the_csv_has_a_row_for_each_action_and_no_formula(export):
    rows = list(csv.DictReader(export("all.csv").open(encoding="utf-8-sig", newline="")))
    assert [(row["outcome"], row["status"]) for row in rows] == [("passed", "done")] * 3 + [
        ("failed", "invalid"),
        ("failed", "failed"),
        ("error", ""),
    ]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_each_trajectory_is_valid_atif(export):
    first, *_ = [
        atif.Trajectory.model_validate_json(line) for line in export("all.atif.jsonl").read_bytes().splitlines()
    ]
    assert [step.source for step in first.steps] == ["system", "user", *["agent"] * 4]
    assert first.steps[2].tool_calls[0].arguments == {"query": "printer", "limit": 5}


def test_junit_tells_failures_from_errors(export):
    (suite,) = junitparser.JUnitXml.fromfile(str(export("all.xml")))
    assert suite.name == "multi-step"
    assert suite.tests == 3
    assert suite.failures == 1
    assert suite.errors == 1


def test_the_report_is_one_file_in_which_text_stays_text(export):
    page = export("report.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|<img|<link|\x1b|\u202e|url\(", page)
    assert "<script>document.title" in html.unescape(page)
    assert all(target in re.findall(r'id="([^"]+)"', page) for target in re.findall(r'href="#([^"]*)"', page))
    assert "1 of 2" in page


@pytest.mark.slow
def test_the_report_reads_right_in_a_real_browser(export, tmp_path):
    if not (browser := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
        "--disable-quic",
    ]
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    options = ["--headless", "--disable-gpu", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", *quiet, *sandbox]
    dom = subprocess.run(
        [browser, *options, export("report.html").as_uri()], capture_output=True, text=True, check=True
    ).stdout
    assert "<title>Glimmer Desktop report</title>" in dom
    assert dom.count("<details") == 3
    assert dom.count("<svg") == 1
    assert "<script" not in dom
    assert "<img" not in dom


def test_a_file_is_written_whole_or_not_at_all(export, app):
    before = (path := export("all.json")).read_bytes()
    with pytest.raises(BadInputError):
        exporting.export(app, map(app.store.load, [*app.store.ids(), "missing"]), path)
    assert path.read_bytes() == before
    assert list(path.parent.glob(".writing*")) == []
