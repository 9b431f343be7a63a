"""Importing a ledger: any layout, exact values, bounded memory, and room for other writers."""

import codecs
import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from glimmer_desktop.exports import ledger_file
from glimmer_desktop.storage.formats import Format
from tests.rig.runs import store_run
from tests.rig.scripts import answering

APP = (sys.executable, "-m", "glimmer_desktop")


@pytest.fixture
def run(app, scenario, command, home, tmp_path):
    """One run as a ledger file has it. The history is empty again."""
    store_run(app, scenario())
    app.close()
    command("export", "--out", tmp_path / "first.json")
    shutil.rmtree(home)
    return json.loads((tmp_path / "first.json").read_bytes())["runs"][0]


def copies(run, count):
    text = json.dumps(run)
    return ",".join(text.replace(run["id"], f"copy-{number}") for number in range(count))


@pytest.fixture
def imported(command, tmp_path):
    def import_(text):
        (tmp_path / "in.json").write_bytes(text if isinstance(text, bytes) else text.encode())
        return command("import", tmp_path / "in.json")

    return import_


@pytest.mark.parametrize(
    "layout",
    [
        '{"runs":[RUNS],"format":1}',
        '\ufeff {"format" : 1 ,\r\n"runs" : [ RUNS ] }\n\n',
        '{"runs.item": {}, "note": {"format": 9, "runs": [1]}, "format": 1, "r\\u0075ns": [RUNS]}',
    ],
)
def test_any_layout_of_the_json_imports(run, imported, layout):
    assert imported(layout.replace("RUNS", copies(run, 2))).out == "Imported 2 runs.\n"


def test_numbers_and_text_come_through_exactly(run, imported, command, tmp_path):
    values = [10**40 + 1, -(2**63) - 1, 0.1 + 0.2, 5e-324, 1.7976931348623157e308, 1.0, -0.0, 1e22, "\0😀\u2028", True]
    run["events"][0]["records"]["odd"] = [{"id": "1", "values": values}]
    imported(json.dumps({"format": 1, "runs": [run]}))
    command("export", "--out", tmp_path / "again.json")
    (again,) = json.loads((tmp_path / "again.json").read_bytes())["runs"]
    assert repr(again["events"][0]["records"]["odd"][0]["values"]) == repr(values)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "premature EOF"),
        ('{"format": 1, "runs": [RUNS', "premature EOF"),
        ('{"format": 1, "runs": [RUNS]} {}', "trailing garbage"),
        ('{"format": 1, "runs": [RUNS, 7]}', "run 3"),
        ('{"runs": [RUNS], "format": 2}', "newer release"),
        ('{"runs": [RUNS]}', "one `format`"),
        ('{"format": true, "runs": [RUNS]}', "one `format`"),
        ('{"format": 1, "runs": {"item": {}}}', "one list of `runs`"),
        ('{"format": 1, "runs": [RUNS], "runs": []}', "one list of `runs`"),
        ("[RUNS]", "must be an object"),
        ("7", "must be an object"),
        ('{"format": 1', "premature EOF"),
        ('{"format": 1, "runs": [RUNS, 1e999]}', "out of range"),
        ('{"format": 1, "runs": [RUNS, 1e99999999999999999999]}', "out of range"),
        pytest.param('{"format": 1, "runs": [RUNS, ' + "9" * 5000 + "]}", "out of range", id="digits"),
        pytest.param('{"format": 1, "runs": [RUNS, ' + "[" * 100_000, "nested too deeply", id="depth"),
    ],
)
def test_a_bad_file_imports_nothing(run, imported, command, text, cause):
    status, _, said = imported(text.replace("RUNS", copies(run, 2)))
    assert cause in said
    assert status == 2
    assert command("history", "--json").json == []


def test_a_file_in_another_encoding_is_refused(imported):
    assert imported(codecs.BOM_UTF16_LE + '{"format": 1, "runs": []}'.encode("utf-16-le")).status == 2


def test_an_earlier_format_is_migrated_run_by_run(run, imported, monkeypatch):
    monkeypatch.setattr(ledger_file, "FORMAT", Format([lambda stored: stored.update(outcome=stored.pop("result"))]))
    run["result"] = run.pop("outcome")
    assert imported(json.dumps({"runs": [run], "format": 1})).out == "Imported 1 run.\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_memory_does_not_grow_with_a_ledger_that_is_piped_in_on_one_line(run):
    # Not `ru_maxrss`, which starts at the size of the process that forked this one.
    measuring = (
        "from glimmer_desktop.cli.main import run; run(['import', '-'], None); print(open('/proc/self/status').read())"
    )

    def peak_megabytes(count):
        ledger = f'{{"runs": [{copies(run, count)}], "format": 1}}'
        printed = subprocess.check_output([sys.executable, "-c", measuring], input=ledger, text=True)
        assert printed.startswith("Imported")
        return int(printed.partition("VmHWM:")[2].split()[0]) / 1000

    run["events"][0]["system"] += " padding" * 100_000
    assert peak_megabytes(5) + 15 > peak_megabytes(60)  # The second file has 50 MB.


def test_a_sweep_runs_to_its_end_in_the_middle_of_a_long_import(run, app, faulty, command, tmp_path):
    (tmp_path / "long.json").write_text(f'{{"format": 1, "runs": [{copies(run, 600)}]}}')
    with subprocess.Popen([*APP, "import", tmp_path / "long.json"]) as importing:
        while not app.store.ids():
            assert importing.poll() is None
            time.sleep(0.02)
        with closing(sqlite3.connect(tmp_path / "home" / "history.sqlite", 0, isolation_level=None)) as other:
            free = sum(lock_is_free(other) for _ in range(200))
        swept = command("run", "multi-step/close-ticket", "--trials", 3, "--url", faulty(answering("No.")).url)
        imported_by_then = len(app.store.ids()) - 3
        importing.terminate()
    assert free > 100
    assert swept.out.count("FAILED") == 3
    assert imported_by_then < 600


def lock_is_free(database):
    time.sleep(0.001)
    try:
        database.executescript("BEGIN IMMEDIATE; ROLLBACK")
    except sqlite3.OperationalError:
        return False
    return True
