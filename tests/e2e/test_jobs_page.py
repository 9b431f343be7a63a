import csv
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from glimmer_desktop.jobs.saved import SavedJob
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.ui.jobs.runner import on_job
from tests.rig.jobs import PRIORITY, Model, by_topic, tickets, write_rows
from tests.rig.scripts import answering, calling

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def load(command, tmp_path):
    def import_rows(rows, *more):
        done = command("records", "import", "W", write_rows(tmp_path / "tickets.csv", rows), *more)
        assert done.status == 0, done.err

    return import_rows


@pytest.fixture
def column(command):
    return lambda name: [
        row.get(name) for row in command("records", "query", "W", "SELECT * FROM tickets").json["rows"]
    ]


def use(user, server):
    user.state.workspace = "W"
    user.state.use(SavedRuntime(name="model", url=server.url, dialect="atem"))


async def fill_in(user, name="priority", choices="high, low"):
    await user.go("Records")
    await user.click("Start a job")
    await user.type("Job name", "triage")
    await user.type("Instruction", "Is it urgent?")
    await user.type("Field name", name)
    if choices:
        await user.type("Choices", choices)
    return user.page("Jobs")


async def press(user, name):
    await user.click(name)
    await user.settle()


async def open_triage(user):
    page = await user.go("Jobs")
    await user.settle()
    await user.cell(page.list.table, 0)
    await user.settle()
    return page


def lines(page):
    table = page.job.grid.table
    return [table.texts(row) for row in range(len(table.rows))]


def filled_buttons(page):
    buttons = page.findChildren(QPushButton)
    return [button.text() for button in buttons if button.isVisible() and button.property("role") == "primary"]


def test_a_job_is_made_sampled_run_applied_and_undone(window, load, started, column):
    load([row | {"label": by_topic(row["text"], False)["priority"]} for row in tickets(9)])
    model = started(Model(quick=lambda row: ("low", -0.01)))

    async def story(user):
        use(user, model)
        page = await fill_in(user, choices="")
        await user.select("Right answers", "label")
        await user.settle()
        assert (await user.find("Choices")).text() == "high, low"
        await press(user, "Save the job")
        assert filled_buttons(page) == ["Try it"]
        await user.type("Rows to try", "4")
        await user.key(await user.find("Rows to try"), Qt.Key.Key_Return)
        await press(user, "Try a sample")
        assert "priority: 100% (51–100%) right, 4 of 4" in user.words
        assert len(lines(page)) == 4
        assert filled_buttons(page) == ["Run 5 rows"]
        await press(user, "Answer every row")
        assert filled_buttons(page) == ["Apply 9 answers"]
        assert column("priority") == [None] * 9
        await press(user, "Apply the answers")
        assert column("priority") == ["high", "low", "low"] * 3
        await press(user, "Undo")
        assert column("priority") == [None] * 9
        assert filled_buttons(page) == ["Apply 9 answers"]

    window(story)
    assert not any("label" in row for row in model.rows)


def test_failed_and_doubtful_rows_come_first_and_are_corrected_from_the_keyboard(
    window, load, started, command, column
):
    said = {"room 3": "<b>No</b> idea.", "room 2": {"priority": None}}
    load(tickets(4))
    model = started(Model(lambda row, is_again: said.get(row[-6:]) or by_topic(row, is_again)))
    command("job", "run", "triage", "--workspace", "W", *PRIORITY, "--url", model.url)

    async def story(user):
        use(user, model)
        page = await open_triage(user)
        grid = page.job.grid
        assert [line[2:4] for line in lines(page)[:2]] == [
            ["", "The model did not fill in the fields."],
            ["cannot tell", "The model could not tell."],
        ]
        await user.cell(grid.table, 0, 4)
        await user.reads("The run for T-3")
        assert page.run_view.ledger.user_messages[0] == "text: fire in room 3"
        await press(user, "Back to the job")
        await user.key(grid.table, Qt.Key.Key_Down)
        await user.key(grid.table, Qt.Key.Key_F2)
        await user.key(grid.picker.view(), Qt.Key.Key_H)
        await user.key(grid.picker.view(), Qt.Key.Key_Return)
        await user.settle()
        assert lines(page)[1][:4] == ["T-2", "toner in room 2", "high", "Corrected."]
        assert grid.panel.example.isChecked()
        await press(user, "Show it to the model as an example")
        assert await on_job(page.job.key, SavedJob.examples) == []
        await press(user, "Show it to the model as an example")
        assert [example.key for example in await on_job(page.job.key, SavedJob.examples)] == ["T-2"]
        await press(user, "Withdraw my correction")
        assert lines(page)[1][2] == "cannot tell"
        await user.cell(grid.table, 2)
        await press(user, "Keep these answers, and make them an example")
        await press(user, "Corrected")
        assert [line[0] for line in lines(page)] == ["T-0"]

    window(story)


def test_a_paused_job_resumes_and_asks_no_row_twice(window, load, started):
    load(tickets(6))
    may_go_on = threading.Event()

    def slow(row, is_again):
        assert row.endswith("0") or may_go_on.wait(60)
        return by_topic(row, is_again)

    model = started(Model(slow, slots=1))

    async def story(user):
        use(user, model)
        page = await fill_in(user)
        await press(user, "Save the job")
        await user.click("Answer every row")
        await user.until(lambda: lines(page) and lines(page)[0][2] == "high" and len(model.rows) == 2)
        await user.reads("1 of 6 rows")
        await user.click("Pause")
        may_go_on.set()
        await user.reads("triage is paused. 6 rows: 2 to review, 4 not asked yet.")
        await user.settle()
        await user.click("Resume")
        await user.reads("triage has finished. 6 rows: 6 to review.")

    try:
        window(story)
    finally:
        may_go_on.set()
    assert len(model.rows) == 6


def test_after_a_merge_only_new_and_changed_rows_are_asked(window, load, started, command):
    load(rows := tickets(5))
    model = started(Model())
    command("job", "run", "triage", "--workspace", "W", *PRIORITY, "--url", model.url, "--apply")
    load([*rows[:4], {"id": "T-4", "text": "a fire now"}, {"id": "T-5", "text": "new"}], "--into", "tickets")

    async def story(user):
        use(user, model)
        await user.key(user.window, Qt.Key.Key_9, CTRL)
        await user.settle()
        assert user.page("Jobs").list.table.texts(0)[3] == "6 rows: 4 applied, 2 not asked yet."
        await open_triage(user)
        await press(user, "Answer every row")

    window(story)
    assert sorted(model.rows[5:]) == ["text: a fire now", "text: new"]


def test_text_answers_are_corrected_drafted_exported_and_deleted(window, load, started, command, tmp_path):
    load(tickets(2, email="ann@example.com"))
    model = started(Model(lambda row, is_again: {"reply": "<img src=x> Sorry."}))

    async def story(user):
        use(user, model)
        page = await fill_in(user, "reply", "")
        await user.select("Kind of answer", "Text")
        await press(user, "Save the job")
        await press(user, "Answer every row")
        assert "<img src=x> Sorry." in page.job.grid.panel.text.text
        await user.cell(page.job.grid.table, 1, 2, open_it=True)
        await user.enter("Cell", "Thank you.")
        await user.settle()
        await user.click("Make drafts")
        await user.type("Subject", "Your ticket")
        await user.click("Make the drafts")
        await user.reads("2 drafts went to the outbox.")
        await user.until(lambda: user.window.outbox_button.count == 2)
        await user.export(tmp_path / "answers.csv", "Export the answers")
        await user.settle()
        await user.menu("More for this job", "Delete this job…")
        await user.click("Delete")
        await user.reads("No job yet")

    window(story)
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig") as file:
        assert [row["reply"] for row in csv.DictReader(file)] == ["<img src=x> Sorry.", "Thank you."]
    assert command("job", "list", "--json").json == []


def test_the_form_picks_rows_keeps_what_was_typed_and_replaces_no_job(window, load, started, command):
    load(tickets(6))
    model = started(Model())

    async def story(user):
        use(user, model)
        await fill_in(user, choices="high")
        await user.select("Rows to cover", "Only rows where")
        await user.select("Field to test", "text")
        await user.select("Test", "contains")
        await user.type("Value", "FIRE")
        await user.reads("It covers 2 rows.")
        await user.click("Save the job")
        await user.reads("priority needs from 2")
        await user.type("Choices", "high, low")
        await press(user, "Save the job")
        await press(user, "Edit the job")
        assert (await user.find("Value")).text() == "FIRE"
        await press(user, "Cancel")
        await fill_in(user, choices="a, b")
        await user.click("Save the job")
        await user.reads("There is a job triage already.")

    window(story)
    (job,) = command("job", "list", "--json").json
    assert job["fields"][0]["choices"] == ["high", "low"]
    assert job["counts"]["rows"] == 2


def test_tab_goes_through_the_form_in_reading_order(window, load):
    load(tickets(1))

    async def story(user):
        user.state.workspace = "W"
        await fill_in(user)
        await user.key(user.window, Qt.Key.Key_Shift)
        (await user.find("Job name")).setFocus()
        stops = []
        for _ in range(12):
            await user.act(lambda: QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab))
            stops.append(QApplication.focusWidget().accessibleName())
        return stops

    assert ", ".join(window(story)) == (
        "Collection, Instruction, Field name, Kind of answer, Choices, Right answers, Add a field, id, text, "
        "Rows to cover, Cancel, Save the job"
    )


def test_a_job_with_no_runtime_or_a_dead_one_says_so(window, load, started):
    load(tickets(2))
    model = started(Model())
    model.stop()

    async def story(user):
        user.state.workspace = "W"
        page = await fill_in(user)
        await press(user, "Save the job")
        await user.click("Try a sample")
        await user.reads("Which model should do this?")
        await user.click("Cancel")
        await user.settle()
        use(user, model)
        await press(user, "Answer every row")
        assert "triage has stopped, and no answer is lost." in user.words
        assert filled_buttons(page) == ["Try it"]

    window(story)


def test_a_job_runs_on_a_real_llama_server(window, load, llama, column):
    load(tickets(3))
    server = llama(default=calling("job.answer", {"priority": "high"}, "It burns."))

    async def story(user):
        use(user, server)
        await fill_in(user)
        await press(user, "Save the job")
        await press(user, "Try a sample")
        await press(user, "Apply the answers")

    window(story)
    assert column("priority") == ["high"] * 3


def test_a_proposal_is_shown_as_text_and_saved_only_by_the_user(window, load, faulty, command):
    load(tickets(3))
    proposal = {"collection": "TICKETS", "instruction": "<b>Urgent?</b>", "fields": {"due": "date"}, "read": ["TEXT"]}
    server = faulty(calling("records.propose_job", proposal), answering("Proposed."))

    async def story(user):
        use(user, server)
        await user.go("Console")
        await user.enter("Message", "Find the due dates")
        await user.reads("<b>Urgent?</b>")
        assert "due: date" in user.words
        await user.settle()
        await user.menu("More for this conversation", "Save as scenario…")
        await user.type("Name", "Saved")
        await user.click("Save")
        await user.reads("Saved as the track")
        assert "sound" not in user.words
        await press(user, "Open it in Jobs")
        assert command("job", "list", "--json").json == []
        await press(user, "Save the job")

    window(story)
    (job,) = command("job", "list", "--json").json
    assert (job["name"], job["reads"], job["counts"]["unanswered"]) == ("Fill due", ["text"], 3)


def test_an_open_job_outlives_its_records_being_deleted(window, load, started, command):
    load(tickets(3))
    model = started(Model())
    command("job", "run", "triage", "--workspace", "W", *PRIORITY, "--url", model.url)

    async def story(user):
        use(user, model)
        page = await open_triage(user)
        assert command("records", "delete", "W", "tickets").status == 0
        page.job.grid.redraw()
        await press(user, "Apply the answers")
        assert "W has no job triage." in user.words
        await user.go("Jobs")
        await user.reads("No job yet")
        await user.click("Make a job")
        await user.reads("W has no records for a job to work on.")

    window(story)


def test_the_choices_drop_down_only_once_a_double_click_has_ended(window, load):
    load(tickets(2))

    async def story(user):
        user.state.workspace = "W"
        grid = (await fill_in(user)).job.grid
        await press(user, "Save the job")
        handle, viewport = user.window.windowHandle(), grid.table.viewport()
        point = viewport.mapTo(user.window, grid.table.visualRect(grid.table.model().index(0, 2)).center())
        await user.act(lambda: QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=point))
        await user.act(grid.edit)
        assert not grid.picker.view().isVisible()
        await user.act(lambda: QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=point))
        await user.until(grid.picker.view().isVisible, 5)
        await user.key(grid.picker.view(), Qt.Key.Key_Escape)

    window(story)


def test_a_doubtful_row_with_one_field_corrected_can_be_called_right(window, load, started, command):
    load(tickets(1))
    model = started(Model(lambda row, is_again: {"priority": None, "paid": True}))
    command("job", "run", "triage", "--workspace", "W", *PRIORITY, "paid=yes-no", "--url", model.url)
    command("job", "correct", "triage", "--workspace", "W", "T-0", "priority=high")

    def is_doubtful(saved):
        return saved.row("T-0").is_doubtful

    async def story(user):
        use(user, model)
        page = await open_triage(user)
        assert await on_job(page.job.key, is_doubtful)
        await press(user, "Keep these answers, and make them an example")
        assert not await on_job(page.job.key, is_doubtful)

    window(story)
