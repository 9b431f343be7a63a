"""Deleting records, and the runs that read them."""

import asyncio
import shlex
import sqlite3
from contextlib import closing

import pytest

from glimmer_desktop.authoring.deleting import Copies, copies_of, delete_records
from glimmer_desktop.console.approval import Unattended
from glimmer_desktop.console.session import ConsoleSession, Options, UserMessage
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tools.mcp import McpServers
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.scripts import answering, calling

READ = calling("records.get", {"collection": "patients", "id": "1"})
DONE = answering("Done.")


@pytest.fixture(autouse=True)
def clinic(command, tmp_path):
    (tmp_path / "patients.csv").write_text("id,name,ward\n1,Ottoline Quillfeather,east\n")
    (tmp_path / "stock.csv").write_text("id,item\n1,gauze\n")
    command("records", "import", "Clinic", tmp_path / "patients.csv", tmp_path / "stock.csv")


@pytest.fixture
def ask(command, faulty, app):
    def run(*turns, workspace="Clinic"):
        command("ask", "Go.", "--workspace", workspace, "--allow-writes", "--url", faulty(*turns, DONE).url)
        return app.store.ids()[-1]

    return run


def send(app, server, ledger, message):
    with closing(SavedWorkspace("Clinic")) as workspace:
        session = ConsoleSession(app, workspace, McpServers(), ledger)
        runtime = SavedRuntime(name="test", url=server.url)
        return asyncio.run(session.send(message, Options(), runtime, Unattended(False), Watcher()))


def files_with(home, text):
    return [path.name for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("tool", "arguments", "counts"),
    [
        ("records.get", {"collection": "PATIENTS", "id": "1"}, True),
        ("records.search", {"collection": "", "query": "east"}, True),
        ("records.query", {"sql": 'SELECT * FROM stock JOIN "Patients" USING (id)'}, True),
        ("records.query", {"sql": "SELECT * FROM outbox"}, True),
        ("records.update", {"collection": "patients", "id": "1", "changes": {"ward": "west"}}, True),
        ("records.update_where", {"collection": "stock", "where": "id IN patients", "changes": {"item": "x"}}, True),
        ("records.get", {"collection": "stock", "id": "1"}, False),
        ("records.query", {"sql": "SELECT item AS outpatients FROM stock"}, False),
        ("outbox.send", {"to": "status", "body": "All is well."}, False),
    ],
)
def test_a_conversation_counts_unless_it_provably_kept_away_from_the_collection(ask, app, tool, arguments, counts):
    run_id = ask(calling(tool, arguments))
    assert (copies_of(app, "Clinic", ["patients"]).runs == [run_id]) == counts
    assert copies_of(app, "Clinic", []).runs == [run_id]


def test_a_conversation_comes_with_its_earlier_versions(ask, app, faulty):
    first = ask()
    retry = send(app, faulty(READ, DONE), app.store.load(first).ledger, UserMessage("Look.", replacing=1))
    assert copies_of(app, "Clinic", ["patients"]).runs == [first, retry.started.id]


def test_runs_of_a_track_count_for_the_collection_that_it_was_drawn_from(command, faulty, app):
    command("records", "track", "Clinic", "patients", "--name", "own", "--instruction", "Sum it up.")
    command("run", "own", "multi-step", "--url", faulty(DONE).url)
    command("tracks", "delete", "own")
    (own,) = app.store.listing(track="own")
    assert copies_of(app, "Clinic", ["patients"]).runs == [own.id]
    assert copies_of(app, "Clinic", ["stock"]).runs == []


def test_runs_on_another_workspace_or_an_earlier_one_of_that_name_do_not_count(ask, command, app, tmp_path):
    ask(READ)
    command("records", "delete", "Clinic")
    for name in ("Clinic", "Other"):
        command("records", "import", name, tmp_path / "patients.csv")
    ask(READ, workspace="Other")
    assert copies_of(app, "Clinic", []).runs == []


@pytest.mark.parametrize("position", [0, 1])
def test_a_damaged_run_counts(ask, app, home, position):
    run_id = ask()
    with closing(sqlite3.connect(home / "history.sqlite")) as history, history:
        history.execute("UPDATE events SET event = x'7b' WHERE position = ?", (position,))
    assert copies_of(app, "Clinic", ["patients"]).runs == [run_id]


@pytest.mark.parametrize("collections", [(), ("patients",)])
def test_the_option_deletes_the_runs_too_and_their_bytes_are_gone(ask, command, app, home, collections):
    ask(READ, answering("It is Quillfeather."))
    assert files_with(home, "Quillfeather")
    assert "Deleted 1 run " in command("records", "delete", "Clinic", *collections, "--runs").err
    assert app.store.ids() == []
    assert files_with(home, "Quillfeather") == []


def test_without_the_option_it_says_what_stays_and_gives_a_command_that_works(ask, command, app, home):
    ask(READ)
    kept = ask()
    said = command("records", "delete", "Clinic", "patients").err
    assert "may still be in 1 run." in said
    assert command(*shlex.split(said.partition("glimmer-desktop ")[2])).err == "Deleted 1 run.\n"
    assert app.store.ids() == [kept]
    assert files_with(home, "Quillfeather") == []


def test_the_conversations_of_a_workspace_that_is_gone_can_still_be_deleted(ask, command, app):
    ask(READ)
    command("records", "delete", "Clinic")
    assert command("records", "delete", "Clinic", "--runs").status == 0
    assert app.store.ids() == []


@pytest.mark.parametrize(
    "words",
    [("records", "delete", "Clinic", "patients", "typo", "--runs"), ("delete", "THE RUN", "typo"), ("delete", "")],
)
def test_a_wrong_name_deletes_nothing(ask, command, app, words):
    run_id = ask(READ)
    assert command(*(run_id if word == "THE RUN" else word for word in words)).status == 2
    assert app.store.ids() == [run_id]
    assert "patients" in command("records").out


def test_a_run_that_is_still_going_keeps_the_records_too(ask, command, app):
    ledger = app.store.load(ask(READ)).ledger
    with app.store.storing(ledger), pytest.raises(BadInputError, match="still going"):
        delete_records(app, "Clinic", ["patients"], Copies(runs=[ledger.started.id]))
    assert "patients" in command("records").out


def test_deleting_a_conversation_by_id_names_its_earlier_versions(ask, command, app, faulty):
    first = ask()
    retry = send(app, faulty(DONE), app.store.load(first).ledger, UserMessage("Again.", replacing=1))
    assert f"glimmer-desktop delete {first}" in command("delete", retry.started.id[-8:]).err
    assert app.store.ids() == [first]


def test_a_conversation_goes_on_after_a_collection_is_deleted(ask, command, app, faulty):
    ledger = app.store.load(ask(READ)).ledger
    command("records", "delete", "Clinic", "patients")
    assert send(app, faulty(DONE), ledger, UserMessage("And now?")).answer == "Done."
