"""Keys, wheels, double clicks and deletions that must do no more than was meant."""

import asyncio

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glimmer_desktop.storage import preferences
from glimmer_desktop.ui.widgets.dialogs import choose
from glimmer_desktop.workspace.folder import workspace_names
from tests.rig.runs import store_run
from tests.rig.scripts import answering, calling
from tests.rig.tickets import write_tickets

CREATE = calling("records.create", {"collection": "tickets", "fields": {"subject": "Hello."}})


@pytest.mark.parametrize(("focused", "answer"), [("Keep", 1), ("Undo", 2), ("Cancel", 0), (None, 0)])
def test_enter_presses_the_button_that_has_the_focus(window, focused, answer):
    async def story(user):
        asked = asyncio.ensure_future(choose(user.window, "Which?", "", ["Keep", "Undo"]))
        button = await user.find(focused or "Cancel")
        await user.key(button if focused else user.dialog, Qt.Key.Key_Return)
        return await asked

    assert window(story) == answer


def test_the_wheel_changes_no_threshold(window, app, scenario):
    store_run(app, scenario())

    async def story(user):
        await user.go("Results")
        box, at = await user.find("Success threshold, percent"), QPointF(5, 5)
        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        turn = QWheelEvent(at, at, QPoint(), QPoint(0, -120), *keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(box, turn)
        return box.value()

    assert window(story) == 80
    assert preferences.load().thresholds.success == 0.8


def test_a_double_click_on_run_runs_once(window, faulty, command):
    async def story(user):
        await user.connect(faulty(answering("No.")))
        button = (await user.go("Tracks")).run_button
        await user.act(lambda: QTest.mouseClick(button, Qt.MouseButton.LeftButton))
        await user.act(lambda: QTest.mouseDClick(button, Qt.MouseButton.LeftButton))
        await user.act(lambda: QTest.mouseRelease(button, Qt.MouseButton.LeftButton))
        await user.settle()

    window(story)
    assert [run["outcome"] for run in command("history", "--json").json] == ["failed"]


def test_a_deleted_run_is_gone_from_every_page(window, faulty, command):
    async def story(user):
        await user.connect(faulty(answering("Secret one."), answering("Secret two."), answering("Fresh.")))
        tracks = await user.go("Tracks")
        await user.click("Run")
        await user.settle()
        console = await user.go("Console")
        await user.enter("Message", "First")
        await user.settle()
        table = (await user.go("Results")).runs.table
        await user.tab("Runs")
        await user.until(lambda: len(table.rows) == 2)
        table.selectAll()
        await user.click("Delete the selected runs")
        await user.click("Delete")
        await user.settle()
        assert tracks.view.ledger is None
        assert console.ledger is None
        await user.go("Console")
        await user.enter("Message", "Second")
        await user.settle()

    window(story)
    assert [run["title"] for run in command("history", "--json").json] == ["Second"]


def test_the_runtime_button_names_the_server_in_use_and_notices_its_end(window, faulty):
    first, second = faulty(CREATE, answering("Sent."), model="first"), faulty(answering("Hi."), model="second")

    async def story(user):
        await user.connect(first)
        console = await user.go("Console")
        await user.enter("Message", "Greet them")
        await user.find("Allow once")
        await user.connect(second)
        await user.until(lambda: user.state.connection.facts.model == "second")
        assert "first" in user.window.pill.text()
        await user.go("Console")
        await user.click("Allow once")
        await user.settle()
        assert "second" in user.window.pill.text()
        await user.enter("Message", "Again")
        await user.settle()
        assert console.transcript.texts("note") == ["From here on, the model is second."]
        second.stop()
        await user.enter("Message", "Still there?")
        await user.until(lambda: "not reachable" in user.window.pill.text())

    window(story)


def test_a_cancelled_first_import_leaves_no_empty_workspace(window, tmp_path):
    (path := tmp_path / "a.csv").write_text("id,size\n1,big\n")

    async def story(user):
        (await user.go("Records")).bring_in([path])
        await user.reads("PRIVATE FIELDS")
        await user.click("Cancel")
        await user.settle()

    window(story)
    assert workspace_names() == ["Sample"]


def test_a_collection_is_deleted_alone_and_the_track_made_of_it_only_if_asked(window, command, tmp_path, home):
    files = [write_tickets(tmp_path / name, 30) for name in ("old.csv", "new.csv")]
    command("records", "import", "Desk", *files)
    for name in ("kept", "doomed", "other"):
        command("records", "track", "Desk", "old", "--name", name, "--instruction", "Sum it up.", "--rows", 1)

    async def story(user):
        await user.go("Records")
        await user.select("Collection", "old")
        await user.menu("Manage workspaces", "Delete this collection…")
        await user.click("Delete the track doomed, which has copies of records")
        await user.click("Delete")
        await user.settle()
        await user.choose_scenario("other/record-001")
        await user.click("Delete this track")
        await user.click("Delete")
        await user.settle()

    window(story)
    assert [line.split()[:2] for line in command("records").out.splitlines()] == [["Desk", "new"]]
    assert [path.name for path in (home / "tracks").iterdir()] == ["kept"]
