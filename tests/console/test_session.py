import asyncio
import csv
import json
from contextlib import closing

import pytest

from glimmer_desktop.agent.policy import UserAnswer
from glimmer_desktop.console.importing import import_files
from glimmer_desktop.console.session import ConsoleSession, Options, UserMessage
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.ledger.facts import Sampling
from glimmer_desktop.storage import database
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tools.mcp import McpServers
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.sql import TIME_LIMIT
from tests.rig.scripts import answering, calling
from tests.rig.tickets import tickets, write_tickets

ROWS = list(tickets(300))
FIRST = ROWS[0]
DONE = answering("Done.")
READ = calling("records.get", {"collection": "tickets", "id": FIRST["id"]})
RETAG = calling(
    "records.update_where", {"collection": "tickets", "where": "queue = 'billing'", "changes": {"queue": "finance"}}
)
BILLING = sum(row["queue"] == "billing" for row in ROWS)


def send(body):
    return calling("outbox.send", {"to": "status", "body": body})


@pytest.fixture
def export(tmp_path):
    return write_tickets(tmp_path / "Tickets.csv", 300)


@pytest.fixture
def ask(command, faulty, export, tmp_path):
    def run(turns, *options):
        server, out = faulty(*turns, DONE), tmp_path / "ask.json"
        finished = command(
            "ask", "Go.", "--records", export, "--url", server.url, "--out", out, "--export-private", *options
        )
        assert finished[:2] == (0, "Done.\n"), finished
        return json.loads(out.read_bytes())["runs"][0]["actions"]

    return run


@pytest.fixture
def talk(app, faulty, export):
    """A conversation, and a function that sends one message and gives what was asked for approval."""
    with closing(SavedWorkspace("Mine", create=True)) as workspace:
        import_files(workspace.name, [export])
        conversation = ConsoleSession(app, workspace, McpServers())

        def say(turns, answers=(), text="Go.", options=Options(), context=32768, **more):  # noqa: B008
            asked, server = [], faulty(*turns, DONE, context=context)

            async def approve(approvals):
                asked.extend(approvals)
                return [answers[len(asked) - 1]]

            runtime = SavedRuntime(name="test", url=server.url)
            asyncio.run(conversation.send(UserMessage(text, **more), options, runtime, approve, Watcher()))
            say.bodies = server.bodies("/completion")
            return asked

        yield conversation, say


def test_reads_run_at_once_and_writes_are_denied_without_a_window(ask, export):
    before = export.read_bytes()
    count = calling("records.query", {"sql": "SELECT count(*) AS n FROM tickets WHERE queue = 'billing'"})
    actions = ask(
        [
            READ,
            RETAG,
            send("All is well."),
            calling("records.delete", {"collection": "tickets", "id": FIRST["id"]}),
            count,
        ]
    )
    assert [action["status"] for action in actions] == ["done", "denied", "denied", "denied", "done"]
    assert json.loads(actions[0]["result"]) == FIRST
    assert json.loads(actions[4]["result"])["rows"] == [{"n": BILLING}]
    assert export.read_bytes() == before


def test_with_writes_allowed_the_changes_are_kept_can_be_exported_and_survive_importing_again(
    ask, command, export, tmp_path
):
    before = export.read_bytes()
    assert len(ask([RETAG], "--allow-writes")[0]["changes"]) == BILLING
    assert ask([RETAG], "--allow-writes")[0]["changes"] == []
    name = command("records").out.partition("  ")[0]
    assert command("records", "export", name, "tickets", "--out", export).status == 2
    assert command("records", "export", name, "tickets", "--out", tmp_path / "new.csv").status == 0
    edited = list(csv.DictReader((tmp_path / "new.csv").open(encoding="utf-8-sig", newline="")))
    assert edited == [row | {"queue": row["queue"].replace("billing", "finance")} for row in ROWS]
    assert export.read_bytes() == before


@pytest.mark.parametrize(
    ("reading", "note"),
    [
        (READ, f"Ask {FIRST['email']}"),
        (READ, "Ring 0" + FIRST["phone"][4:]),
        (READ, f"Ms {FIRST['customer'].split()[1]} is waiting."),
        (
            calling(
                "records.query", {"sql": f"SELECT upper(email) || '!' AS x FROM tickets WHERE id = '{FIRST['id']}'"}
            ),
            FIRST["email"],
        ),
    ],
)
def test_without_a_window_a_private_value_never_leaves_and_a_clean_note_does(ask, reading, note):
    actions = ask([reading, send(note), send("We will be back in May; gold plans come first.")], "--allow-writes")
    assert [action["status"] for action in actions] == ["done", "denied", "done"]
    assert "Held by the" in actions[1]["result"]


def test_a_field_marked_by_hand_is_guarded_and_an_unknown_one_is_refused(ask, command, export):
    assert ask([READ, send(f"They owe {FIRST['amount']}")], "--allow-writes")[1]["status"] == "done"
    assert (
        ask([READ, send(f"They owe {FIRST['amount']}")], "--allow-writes", "--private", "AMOUNT")[1]["status"]
        == "denied"
    )
    status, _, said = command("ask", "Go.", "--records", export, "--private", "salary", "--url", "1")
    assert status == 2
    assert "The fields are: id, opened" in said


def test_the_outbox_cannot_be_written_past_the_guard(ask):
    sneak = calling("records.update", {"collection": "outbox", "id": "M-1", "changes": {"body": FIRST["email"]}})
    assert [action["status"] for action in ask([READ, send("Fine."), sneak], "--allow-writes")] == [
        "done",
        "done",
        "failed",
    ]


def test_one_approval_shows_the_count_and_one_undo_takes_it_all_back(talk):
    conversation, say = talk
    (approval,) = say([RETAG], [UserAnswer(True)])
    assert len(approval.proposal.prepared.changes) == BILLING
    (entry,) = conversation.changes_since(1)
    assert conversation.workspace.journal.changes_of(entry.number) == list(approval.proposal.prepared.changes)
    conversation.workspace.journal.undo([entry.number])
    assert list(conversation.workspace.records(conversation.workspace.collection("tickets"))) == ROWS


def test_a_denial_gives_the_model_the_users_reason(talk):
    conversation, say = talk
    say([RETAG], [UserAnswer(False, reason="Finance has its own queue.")])
    assert "Finance has its own queue." in say.bodies[1]["prompt"]
    assert conversation.workspace.journal.entries() == []


def test_the_model_is_told_the_fields_and_a_large_result_is_paged_to_fit(talk):
    conversation, say = talk
    say([calling("records.query", {"sql": "SELECT * FROM tickets"})], context=4096)
    assert "- tickets: id (key), opened (date), customer (private)" in say.bodies[0]["prompt"]
    page = json.loads(conversation.ledger.actions[0].result)
    assert page["total"] == 300
    assert page["next_offset"] == len(page["rows"])
    assert len(conversation.ledger.actions[0].result) < 4096


def test_a_conversation_goes_on_from_the_store_with_new_settings(talk, app):
    conversation, say = talk
    say([READ], text="First.")
    conversation.ledger = app.store.load(conversation.ledger.started.id).ledger
    chosen = Options("Be brief.", "low", Sampling(temperature=0.25))
    say([], text="Second.", options=chosen)
    assert all(
        words in say.bodies[0]["prompt"]
        for words in ("Be brief.", "strength: low", "First.", FIRST["email"], "Second.")
    )
    (stored,) = map(app.store.load, app.store.ids())
    assert say.bodies[0]["temperature"] == 0.25
    assert stored.ledger.events == conversation.ledger.events
    assert conversation.options == chosen


def test_a_retry_forgets_the_reply_but_the_history_does_not(talk, app):
    conversation, say = talk
    say([], text="First.")
    say([RETAG], [UserAnswer(True)], text="Second.")
    assert [len(conversation.changes_since(message)) for message in (1, 2, 3)] == [1, 1, 0]
    say([], text="Other.", replacing=2)
    assert "Second." not in say.bodies[0]["prompt"]
    assert [app.store.load(run_id).ledger.user_messages for run_id in app.store.ids()] == [
        ["First.", "Second."],
        ["First.", "Other."],
    ]


def test_old_results_leave_the_prompt_only_when_the_user_says_so(talk):
    _, say = talk
    say([calling("records.search", {"collection": "tickets", "query": ""})])
    say([])
    assert FIRST["email"] in say.bodies[0]["prompt"]
    say([], trim=True)
    assert FIRST["email"] not in say.bodies[0]["prompt"]
    assert "removed to make room" in say.bodies[0]["prompt"]


def test_a_stop_during_a_slow_query_ends_it_at_once(talk, app, faulty):
    conversation, _ = talk
    server = faulty(
        calling("records.query", {"sql": "SELECT count(*) FROM tickets a, tickets b, tickets c, tickets d"})
    )

    async def work():
        runtime = SavedRuntime(name="test", url=server.url)
        task = asyncio.ensure_future(conversation.send(UserMessage("Go."), Options(), runtime, None, Watcher()))
        while not (conversation.ledger and conversation.ledger.actions):
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.1)
        task.cancel()
        await asyncio.wait([task], timeout=TIME_LIMIT / 2)
        assert task.done()

    asyncio.run(work())
    ledger, verdict = app.store.load(conversation.ledger.started.id)
    assert verdict.outcome == "stopped"
    assert len(server.bodies("/completion")) == 1
    assert ledger.actions[0].status == "skipped"


def test_a_conversation_that_went_on_elsewhere_is_caught_up_with(talk, app):
    conversation, say = talk
    say([], text="One")
    behind = app.store.load(conversation.ledger.started.id).ledger
    say([], text="Two")
    conversation.ledger = behind
    say([], text="Three")
    stored = app.store.load(behind.started.id).ledger
    assert stored.user_messages == ["One", "Two", "Three"]
    assert stored.events == conversation.ledger.events


def test_a_workspace_that_is_open_elsewhere_is_not_deleted_but_a_damaged_one_is(talk, command, home, monkeypatch):
    monkeypatch.setattr(database, "_BRIEFLY", 0.05)
    status, _, said = command("records", "delete", "Mine")
    assert status == 2
    assert "open in another window or command" in said
    (home / "workspaces" / "Broken.sqlite").write_bytes(b"Not what was stored.")
    assert command("records", "delete", "Broken").status == 0
    assert [path.name for path in (home / "workspaces").glob("*.sqlite")] == ["Mine.sqlite"]
