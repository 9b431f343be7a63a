"""The dialogs through which a run on the user's records leaves the app, or is deleted."""

import pytest
from PySide6.QtWidgets import QApplication

from glimmer_desktop.ui.widgets.ledger_table import RunStep
from glimmer_desktop.views import conformance
from tests.rig.scripts import answering, calling


@pytest.fixture
def run_id(command, faulty, app, tmp_path):
    (tmp_path / "patients.csv").write_text("id,name,ward\n1,Ottoline Quillfeather,east\n")
    command("records", "import", "Clinic", tmp_path / "patients.csv")
    server = faulty(calling("records.get", {"collection": "patients", "id": "1"}), answering("It is Quillfeather."))
    command("ask", "Who is in the east ward?", "--workspace", "Clinic", "--url", server.url)
    return app.store.ids()[0]


async def shown(user, text):
    view = await user.find("What will leave")
    await user.until(lambda: text in view.text, 20)
    return view.text


async def open_export(user):
    await user.go("Results")
    await user.tab("Runs")
    await user.click("Export the selected runs, or all that match")


def test_the_export_dialog_shows_the_very_text_that_is_written(window, run_id, tmp_path):
    async def story(user):
        await open_export(user)
        await user.reads("1 run on your own records will leave with no text")
        await user.select("Format", "HTML report")
        assert "Quillfeather" not in await shown(user, 'Call 1 records.get {"collection": "collection 1"')
        await user.click("Include the whole text, with my records")
        await shown(user, "Answer It is Quillfeather.")
        await user.click("Include the whole text, with my records")
        await user.select("Format", "JSON ledger")
        text = await shown(user, '"masked": true')
        await user.click("Choose a file…")
        await user.pick_file(tmp_path / "runs.json")
        await user.reads("Wrote")
        assert (tmp_path / "runs.json").read_text(encoding="utf-8") == text

    window(story)


def test_a_request_or_a_case_leaves_only_once_it_has_been_shown_and_agreed_to(window, run_id):
    async def story(user):
        clipboard = QApplication.clipboard()
        clipboard.setText("before")
        user.state.go("Inspector", RunStep(user.state.load_run(run_id).ledger, 2))
        for name in ("Copy as curl", "Save as a case"):
            await user.click(name)
            await shown(user, "Quillfeather")
            await user.click("Cancel")
            await user.settle()
        assert clipboard.text() == "before"
        assert not conformance.saved_cases().exists()
        await user.click("Copy as curl")
        command = await shown(user, "Quillfeather")
        await user.click("Copy the whole")
        await user.until(lambda: clipboard.text() == command, 20)
        await user.click("Save as a case")
        await user.click("Save the whole")
        await user.reads("Saved in")
        assert "Quillfeather" in conformance.saved_cases().read_text(encoding="utf-8")

    window(story)


@pytest.mark.parametrize("ticked", [True, False])
def test_deleting_a_collection_deletes_the_runs_that_read_it_only_if_asked(window, run_id, app, ticked):
    async def story(user):
        await user.go("Records")
        await user.menu("Manage workspaces", "Delete this collection…")
        await user.reads("What the model read stays in the history")
        if ticked:
            await user.click("Delete 1 run that may have read these records")
        await user.click("Delete")
        await user.settle()

    window(story)
    assert app.store.ids() == ([] if ticked else [run_id])
