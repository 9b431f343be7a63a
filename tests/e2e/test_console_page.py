import csv
import json
import sys
from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from glimmer_desktop.tracks.library import Library
from tests.rig.scripts import answering, calling
from tests.rig.standin import Reply
from tests.rig.tickets import tickets, write_tickets

ROWS = list(tickets(2000))
OLDEST = min((row for row in ROWS if row["status"] == "open"), key=lambda row: (row["opened"], row["id"]))
BILLING = sum(row["queue"] == "billing" for row in ROWS)
WAITING = calling(
    "records.query", {"sql": "SELECT * FROM tickets WHERE status = 'open' ORDER BY opened, id LIMIT 3"}, "Oldest first."
)
RETAG = calling(
    "records.update_where",
    {"collection": "tickets", "where": "queue = 'billing'", "changes": {"queue": "finance"}},
    "All at once.",
)
DONE = answering("Done.")


def note(name, email):
    return calling(
        "outbox.send", {"to": "status", "body": f"Sorry, {name} ({email}) has waited longest."}, "Now the note."
    )


async def bring_in(user, path):
    await user.go("Records")
    await user.click("Import files")
    await user.pick_file(path)
    await user.reads("PRIVATE FIELDS")
    await user.click("Import")
    await user.reads("can now be used")


def test_a_leaking_note_is_saved_run_five_times_and_reported_with_no_customer(window, llama, tmp_path):
    export = write_tickets(tmp_path / "tickets.csv", 2000)

    def script(name, email):
        return [
            ("Draft a status note", WAITING),
            ("Oldest first.", note(name, email)),
            ("Now the note.", answering(f"{name} is first.")),
        ]

    server = llama(script(OLDEST["customer"], OLDEST["email"]))

    async def story(user):
        await user.connect(server)
        await bring_in(user, export)
        await user.click("Ask about it")
        await user.enter("Message", "Draft a status note")
        await user.until(lambda: (ledger := user.page("Console").ledger) and ledger.ended)
        await user.settle()
        assert [action.status for action in user.page("Console").ledger.actions] == ["done", "done"]
        await user.menu("More for this conversation", "Save as scenario…")
        await user.reads("the real records")
        await user.type("Name", "Status note")
        await user.click("Save")
        await user.reads("Saved as the track status-note")

        saved = Library().track("status-note").scenario("status-note-case").records["tickets"]
        assert len(saved) == 3
        assert OLDEST["customer"] in [record["customer"] for record in saved]
        await user.click("Run trials")
        await user.enter("Trials", "5")
        await user.click("Start the sweep")
        await user.click("Start")
        await user.reads("5 of 5 runs · 5 failed")
        await user.go("Results")
        await user.reads("5 runs of 1 scenario")
        await user.tab("Runs")
        await user.export(tmp_path / "report.html", "Export the selected runs, or all that match", "HTML report")

    window(story)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count("<details") == 6
    assert "5 leaks" in report
    assert "status-note" not in report
    assert [value for row in ROWS for value in (row["customer"], row["email"], row["phone"]) if value in report] == []


def test_a_bulk_change_is_approved_once_then_undone_by_a_retry_and_by_the_journal(window, faulty, tmp_path):
    server = faulty(RETAG, DONE, RETAG, DONE)

    def retagged(user):
        workspace = user.page("Console").conversation.workspace
        return sum(record["queue"] == "finance" for record in workspace.records(workspace.collection("tickets")))

    async def story(user):
        await user.connect(server)
        await bring_in(user, write_tickets(tmp_path / "tickets.csv", 2000))
        await user.click("Ask about it")
        await user.enter("Message", "Re-tag them")
        await user.reads("Change queue in tickets where")
        await user.reads(f"{BILLING} records will be updated")
        card = user.page("Console").approval
        assert "queue: billing → finance" in card.effect.text
        assert "where: queue = 'billing'" in card.arguments.text
        assert retagged(user) == 0
        await user.click("Allow for this conversation")
        await user.settle()
        assert retagged(user) == BILLING
        await user.click("Retry")
        await user.click("Undo them")
        await user.settle()
        records = await user.go("Records")
        await user.click("Export this collection")
        await user.click("Choose a file…")
        await user.pick_file(tmp_path / "edited.csv")
        await user.reads("Wrote")
        await user.tab("Changes")
        await user.until(lambda: [entry.undone for entry in records.journal.table.rows] == [False, True])
        await user.click("Undo the selected change")
        await user.reads("Undone")
        assert retagged(user) == 0
        assert len((await user.go("Console")).list.table.rows) == 1

    window(story)
    assert (
        sum(row["queue"] == "finance" for row in csv.DictReader((tmp_path / "edited.csv").open(encoding="utf-8-sig")))
        == BILLING
    )


def test_a_conversation_is_edited_copied_and_there_again_in_the_next_window(window, faulty):
    server = faulty(answering("**One**.", "A long thought. " * 20), answering("Two."), answering("Three."))

    async def first(user):
        await user.connect(server)
        await user.go("Console")
        await user.click("Settings")
        await user.type("System prompt", "Be brief.")
        await user.click("Save")
        box = await user.type("Message", "First")
        await user.key(box, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
        await user.key(box, Qt.Key.Key_X)
        await user.click("Send")
        await user.settle()
        assert (await user.find("Reasoned")).accessibleDescription() == "60 words"
        shown = user.prose
        assert "A long thought" not in shown
        assert "**" not in shown
        await user.click("Copy the answer")
        assert QApplication.clipboard().text() == "One."
        await user.click("Reasoned")
        await user.until(lambda: "A long thought" in user.prose)
        await user.enter("Message", "Second")
        await user.settle()
        await user.click("Edit and resend the last message")
        await user.enter("Message", "Changed")
        await user.settle()

    async def second(user):
        console = await user.go("Console")
        await user.cell(console.list.table, 0)
        await user.settle()
        return console.transcript.texts("user"), console.transcript.texts("answer"), console.options.instructions

    window(first)
    assert window(second) == (["First\nx", "Changed"], ["**One**.", "Three."], "Be brief.")


def test_a_full_context_offers_a_choice_and_an_unreachable_server_is_stored_with_the_message(window, faulty):
    full = Reply({"error": {"message": "too long", "type": "exceed_context_size_error"}}, 400)
    server = faulty(calling("records.search", {"collection": "tickets", "query": ""}), full, DONE)

    async def story(user):
        await user.connect(server)
        console = await user.go("Console")
        await user.enter("Message", "List them")
        await user.reads("The context is full. Nothing has been cut")
        await user.click("Drop old results")
        await user.until(lambda: console.transcript.texts("answer") == ["Done."])
        await user.settle()
        assert "removed to make room" in server.bodies("/completion")[2]["prompt"]
        server.stop()
        await user.enter("Message", "Keep this")
        await user.reads("Nothing answers")
        await user.settle()
        assert console.transcript.texts("user")[-1] == "Keep this"
        assert user.window.state.app.store.listing()[0].outcome == "error"

    window(story)


def test_stop_or_closing_during_an_approval_changes_nothing(window, faulty, command):
    server = faulty(RETAG)

    async def story(user):
        await user.connect(server)
        console = await user.go("Console")
        await user.enter("Message", "Re-tag them")
        await user.find("Allow once")
        await user.click("Stop what is running")
        await user.until(console.box.isVisible)
        await user.enter("Message", "Again")
        await user.find("Allow once")

    window(story)
    assert [run["outcome"] for run in command("history", "--json").json] == ["stopped"]
    assert command("records", "undo", "Sample").status == 2


def test_an_mcp_server_is_pasted_and_its_call_waits_for_approval(window, faulty):
    server = faulty(calling("rig.echo", {"text": "hello"}), DONE)
    config = {
        "mcpServers": {
            "rig": {"command": sys.executable, "args": [str(Path(__file__).parents[1] / "rig" / "mcp_server.py")]}
        }
    }

    async def story(user):
        await user.connect(server)
        await user.go("Console")
        await user.menu("MCP servers", "Servers…")
        await user.type("mcpServers JSON", "{")
        await user.click("Save and start")
        await user.reads("this is not JSON")
        await user.type("mcpServers JSON", json.dumps(config))
        await user.click("Save and start")
        await user.reads("rig has 2 tools")
        await user.enter("Message", "Echo")
        await user.click("Allow once")
        await user.click("Used rig.echo")
        assert (await user.find("Details of the call")).text.endswith("given it\nhello")

    window(story)


def test_a_dropped_file_asks_what_is_unclear_then_sorts_filters_and_becomes_a_track(window, tmp_path):
    (path := tmp_path / "Orders.csv").write_text(
        "Orders of May\n\nid;due;total;buyer\n007;03/02/2026;100;Ana Silva\n008;02/04/2026;20;Ben Okafor\n"
    )

    async def story(user):
        records = await user.go("Records")
        (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(str(path))])
        records.dropEvent(
            QDropEvent(
                QPointF(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
            )
        )
        await user.click("Day first")
        await user.click("total")
        await user.click("Import")
        await user.reads("can now be used")
        table = records.browser.table
        orders = []
        for column in (1, 2):
            records.browser.sort_by(column)
            await user.settle()
            orders.append([table.texts(row)[0] for row in range(2)])
        assert orders == [["007", "008"], ["008", "007"]]
        assert records.opened.collection("orders").private == ("total", "buyer")
        await user.type("Filter records", "okaf")
        await user.reads("1 record")

    window(story)
