"""Where a job's runs and answers are kept, and when they go."""

import json
import sqlite3
from contextlib import closing

import pytest

from glimmer_desktop.history import formats as history_formats
from glimmer_desktop.storage.database import open_database
from glimmer_desktop.storage.formats import Format
from glimmer_desktop.workspace import formats as workspace_formats
from glimmer_desktop.workspace.folder import folder_lock, path_of
from tests.rig.jobs import by_topic, tickets, write_rows


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*.sqlite*"))


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_a_run_comes_back_byte_for_byte_though_its_prompt_is_stored_once(desk, app, home, dialect):
    instruction = " ".join(f"Rule {number}." for number in range(1000))
    model = desk.begin(30, lambda row, again: by_topic(row, again) if again or "0" not in row else "Hm.")
    desk.run("--dialect", dialect, definition=("--instruction", instruction, "--field", "priority=high,low"))
    runs = [app.store.load(row["run"]) for row in desk.answers().values()]
    sent = sorted(request.raw.decode() for request in model.received if "completion" in request.path)
    assert sorted(request.body for run in runs for request in run.ledger.requests()) == sent
    assert {run.outcome for run in runs} == {"finished"}
    with closing(sqlite3.connect(home / "history.sqlite")) as database:
        ((opening,),) = database.execute("SELECT body FROM job_openings")
        ((size,),) = database.execute("SELECT avg(length(body)) FROM job_runs")
    assert b"room" not in opening
    assert size < 700


def test_a_jobs_runs_are_in_no_list_and_leave_with_no_text(desk, app):
    desk.begin(3)
    desk.run()
    assert desk.command("history", "--json").json == []
    assert app.store.conversations(10) == []
    run, out = desk.answers()["T-0"]["run"], desk.folder / "run.json"
    assert desk.command("export", run, "--out", out).status == 0
    assert not any(word in out.read_text() for word in ("fire", "urgent", "priority", "triage", "tickets"))
    desk.command("export", run, "--out", out, "--export-private")
    assert json.loads(out.read_text())["runs"][0]["prompts"] == ["text: fire in room 0"]
    desk.command("delete", run)
    assert "Imported 1 run" in "".join(desk.command("import", out)[1:])
    assert app.store.load(run).ledger.user_messages == ["text: fire in room 0"]
    assert desk.command("history", "--json").json == []
    assert desk.command("fork", run, "--url", desk.model.url).status == 2
    assert desk.command("rescore", run).status == 0


@pytest.mark.parametrize(
    "words",
    [
        ("records", "delete", "W", "--runs"),
        ("records", "delete", "W", "tickets", "--runs"),
        ("job", "delete", "triage", "--workspace", "W"),
    ],
)
def test_a_jobs_runs_and_answers_go_with_it_or_with_its_records(desk, home, words):
    desk.begin(3, lambda row, again: {"gist": "Zanzibar"})
    desk.run(definition=("--instruction", "Quote Timbuktu.", "--field", "gist=text"))
    run = desk.answers()["T-0"]["run"]
    assert b"Timbuktu" in stored_bytes(home)
    assert desk.command(*words).status == 0
    assert desk.command("job", "list", "--json").json == []
    assert not any(text.encode() in stored_bytes(home) for text in ("Zanzibar", "Timbuktu", run))


def test_deleting_another_collection_leaves_a_jobs_runs(desk, app):
    desk.begin(1)
    desk.run()
    desk.command("records", "import", "W", write_rows(desk.folder / "other.csv", tickets(1)))
    assert desk.command("records", "delete", "W", "other", "--runs").status == 0
    assert app.store.load(desk.answers()["T-0"]["run"]).outcome == "finished"


def test_a_collection_that_is_read_anew_keeps_its_answers(desk):
    model = desk.begin(3)
    desk.run()
    desk.load(tickets(3), "--leave-out", "2")
    assert desk.run("--apply").out == "2 rows: 2 applied.\n"
    assert len(model.rows) == 3


def test_a_correction_follows_its_record_when_rows_are_numbered_anew(desk):
    rows = [{"text": row["text"], "site": "north"} for row in tickets(3)]
    desk.load(rows)
    desk.serve()
    desk.run()
    assert "toner" in desk.job("correct", "3", "priority=high").out
    desk.load(rows, "--leave-out", "2")
    desk.run("--apply")
    assert dict(zip(desk.column("text"), desk.column(), strict=True)) == {
        "paper in room 1": "low",
        "toner in room 2": "high",
    }


def test_files_from_before_there_were_jobs_are_migrated(desk, home):
    with folder_lock():
        earlier = [
            (home / "history.sqlite", history_formats, history_formats._keep_job_runs),
            (path_of("W"), workspace_formats, workspace_formats._keep_jobs),
        ]
    for path, formats, step in earlier:
        steps = formats.FORMAT.migrations
        open_database(path, formats.FIRST_SCHEMA, Format(steps[: steps.index(step)])).close()
    desk.begin(2)
    assert desk.run("--apply").out == "2 rows: 2 applied.\n"
