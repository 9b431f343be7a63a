"""No record changes but by a decision on exactly that change, and the ledger and the workspace always agree."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glimmer_desktop.agent.policy import UserAnswer
from glimmer_desktop.app import App
from glimmer_desktop.console import session as session_module
from glimmer_desktop.console.approval import Unattended
from glimmer_desktop.errors import StorageError
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.ledger.events import CallDecided
from glimmer_desktop.ledger.records import Change, after_changes, sha256_of
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.office import ALWAYS, NO, Person, converse, open_session
from tests.rig.scripts import calling

START = [{"id": f"T-{number}", "queue": "billing" if number % 2 else "sales"} for number in range(1, 13)]
KEYS = st.sampled_from(["T-1", "T-2", "T-3", "T-99"])
QUEUES = st.sampled_from(["billing", "legal", "spam"])
# Run twice, each of the last two can give other records, or fail once and not the next time.
CONDITIONS = st.sampled_from(
    [
        "queue = 'billing'",
        "id IN (SELECT id FROM tickets ORDER BY random() LIMIT 3)",
        "id = 'T-1' AND CASE WHEN random() > 0 THEN json('not JSON ' || id) ELSE 1 END",
    ]
)


def on_tickets(tool, **arguments):
    return calling(f"records.{tool}", {"collection": "tickets", **arguments})


CALLS = st.one_of(
    st.builds(
        lambda where, queue: on_tickets("update_where", where=where, changes={"queue": queue}), CONDITIONS, QUEUES
    ),
    st.builds(lambda key, queue: on_tickets("update", id=key, changes={"queue": queue}), KEYS, QUEUES),
    st.builds(lambda key: on_tickets("create", fields={"id": key, "queue": "new"}), KEYS),
    st.builds(lambda key: on_tickets("delete", id=key), KEYS),
    st.builds(lambda key: on_tickets("get", id=key), KEYS),
)
RETAG = on_tickets("update_where", where="queue = 'billing'", changes={"queue": "legal"})
QUICK = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def fresh(command, home, tmp_path):
    """Call it to put the data folder back to one workspace of twelve tickets."""
    (path := tmp_path / "tickets.csv").write_text("id,queue\n" + "".join(f"{r['id']},{r['queue']}\n" for r in START))
    assert command("records", "import", "Mine", path).status == 0
    kept = shutil.copytree(home, tmp_path / "kept")

    def reset():
        shutil.rmtree(home)
        shutil.copytree(kept, home)

    return reset


def stored_tickets():
    with closing(SavedWorkspace("Mine")) as workspace:
        return by_id(workspace.records(workspace.collection("tickets")))


def by_id(records):
    return {record["id"]: record for record in records}


def tickets_after(changes):
    return by_id(after_changes({"tickets": START}, changes)["tickets"])


def assert_ledger_and_workspace_agree():
    with closing(App()) as app:
        actions = [action for run_id in app.store.ids() for action in app.store.load(run_id).ledger.actions]
    for action in actions:
        if action.changes:
            assert action.status == "done"
            assert action.decided.changes_sha256 == sha256_of(action.changes)
    assert stored_tickets() == tickets_after([change for action in actions for change in action.changes])


@QUICK
@given(st.lists(st.tuples(CALLS, st.sampled_from(["allow", "deny", "edit, then allow"])), min_size=1, max_size=5))
def test_the_records_change_by_exactly_what_was_approved_or_not_at_all(fresh, steps):
    fresh()
    expected = []

    async def person(approvals):
        (approval,) = approvals
        answer, shown = steps[approval.proposal.action.seq - 1][1], approval.proposal.prepared.changes
        if answer == "edit, then allow" and shown:
            # Someone else gets to the last of the records while the question is open.
            theirs = Change(
                "tickets", shown[-1].id, shown[-1].before, {"id": shown[-1].id, "queue": f"{len(expected)}"}
            )
            with closing(SavedWorkspace("Mine")) as elsewhere:
                elsewhere.apply([theirs])
            expected.append(theirs)
        elif answer == "allow":
            expected.extend(shown)
        return [UserAnswer(answer != "deny")]

    with open_session("Mine") as session:
        converse(session, [call for call, _ in steps], person)
    assert stored_tickets() == tickets_after(expected)
    assert {action.decided.by for action in session.ledger.actions if action.changes} <= {"user"}


@QUICK
@given(st.lists(CALLS, min_size=1, max_size=6))
def test_with_nobody_to_ask_and_no_permission_nothing_changes(fresh, calls):
    fresh()
    with open_session("Mine") as session:
        converse(session, calls, Unattended(allow_writes=False))
    assert stored_tickets() == by_id(START)


@settings(QUICK, max_examples=4)
@given(st.lists(CALLS, max_size=3))
def test_the_ledger_and_the_workspace_agree_after_a_kill_at_any_point(fresh, home, tmp_path_factory, calls):
    """The files as they stand before a statement are what a kill at that moment would leave."""
    fresh()
    moments, connect = {}, sqlite3.connect

    def note_the_files(statement):
        files = [path for path in home.rglob("*.sqlite*") if not path.name.endswith("-shm")]
        moments[tuple((path.relative_to(home), path.read_bytes()) for path in files)] = None

    def connect_and_watch(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(note_the_files)
        return database

    with mock.patch("sqlite3.connect", connect_and_watch), open_session("Mine") as session:
        converse(session, [RETAG, *calls], Unattended(allow_writes=True))
    assert len(moments) > 8
    for files in moments:
        left = tmp_path_factory.mktemp("killed")
        for name, data in files:
            (left / name).parent.mkdir(exist_ok=True)
            (left / name).write_bytes(data)
        with mock.patch.dict(os.environ, GLIMMER_DESKTOP_HOME=str(left)):
            assert_ledger_and_workspace_agree()


def test_a_command_that_is_killed_just_after_its_change_has_that_change_in_its_ledger(fresh, faulty, command):
    program = (
        "import os; from glimmer_desktop.__main__ import main; from glimmer_desktop.workspace.journal import Journal\n"
        "apply = Journal.apply; Journal.apply = lambda *given: (apply(*given), os._exit(9)); main()"
    )
    words = ["ask", "Go.", "--workspace", "Mine", "--allow-writes", "--url", faulty(RETAG).url]
    assert subprocess.run([sys.executable, "-c", program, *words], capture_output=True).returncode == 9
    assert stored_tickets()["T-1"]["queue"] == "legal"
    assert_ledger_and_workspace_agree()
    assert command("records", "delete", "Mine").status == 0
    with closing(App()) as app:
        assert len(app.store.load(app.store.ids()[0]).ledger.changes) == 6


def test_a_disk_that_fills_just_after_a_change_loses_nothing_of_it(fresh):
    with open_session("Mine") as session:
        query = session.app.store._query

        class FillingTheDisk(Watcher):
            def began(self, ledger):
                ledger.listeners.append(lambda e: isinstance(e, CallDecided) and query("PRAGMA max_page_count = 1"))

        long_note = on_tickets("update_where", where="true", changes={"queue": "x" * 5000})
        with pytest.raises(StorageError, match="Free some disk space"):
            converse(session, [long_note], Unattended(allow_writes=True), watcher=FillingTheDisk())
        assert len(session.app.store.load(session.ledger.started.id).ledger.changes) == 12
    assert_ledger_and_workspace_agree()


def test_the_ledger_says_who_decided_each_call(fresh):
    one_record = [on_tickets("update", id=key, changes={"queue": "spam"}) for key in ("T-1", "T-2", "T-3")]
    with open_session("Mine") as session:
        converse(session, [on_tickets("get", id="T-1"), on_tickets("get"), *one_record], Person(NO, ALWAYS))
    assert [(action.decided.decision, action.decided.by) for action in session.ledger.actions] == [
        ("allowed", "policy"),
        ("invalid", "validation"),
        ("denied", "user"),
        ("allowed", "user"),
        ("allowed", "permission"),
    ]


def test_the_model_is_told_once_of_an_undo_and_of_changes_made_elsewhere(fresh, command):
    writes = Unattended(allow_writes=True)
    with open_session("Mine") as session, open_session("Mine") as other:
        converse(session, [RETAG], writes)
        assert "out of date" not in converse(session, [], writes)[0]
        assert command("records", "undo", "Mine").status == 0
        converse(other, [on_tickets("delete", id="T-2")], writes)
        told = converse(session, [], writes)[0]
        assert "The user has undone: Updated 6 records in tickets." in told
        assert "Changed outside this conversation: Deleted T-2 in tickets." in told
        assert converse(session, [], writes)[0].count("out of date") == 1


def test_a_conversation_that_goes_on_another_day_has_that_days_date(fresh, monkeypatch):
    with open_session("Mine") as session:
        for day in (date(2031, 3, 4), date(2031, 3, 9)):
            monkeypatch.setattr(session_module, "date", mock.Mock(today=lambda day=day: day))
            (prompt,) = converse(session, [], Unattended(allow_writes=False))
    assert "Current date: 2031-03-09." in prompt
    assert "2031-03-04" not in prompt
