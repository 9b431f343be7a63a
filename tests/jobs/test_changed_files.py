"""What becomes of a job's work on a document whose file is renamed, or which is deleted for good."""

from contextlib import closing

import openpyxl
import pytest

from glimmer_desktop.workspace.browsing import ordered
from glimmer_desktop.workspace.folder import path_of
from glimmer_desktop.workspace.saved import SavedWorkspace

NOTE = ("--instruction", "Sum it up.", "--field", "note=text")


@pytest.fixture
def folder(desk):
    (folder := desk.folder / "tickets").mkdir()
    (folder / "a.txt").write_text("fire")
    (folder / "b.txt").write_text("toner")
    desk.command("records", "import", "W", folder)
    desk.serve(lambda row, is_again: {"note": "quokka" if "fire" in row else "heron"})
    desk.run("--apply", definition=NOTE)
    return folder


def test_after_a_renaming_a_correction_stands_and_the_jobs_own_cell_is_still_its_own(desk, folder):
    desk.job("correct", "a.txt", "note=mine")
    desk.job("apply")
    (folder / "a.txt").rename(folder / "c.txt")
    (folder / "b.txt").rename(folder / "d.txt")
    desk.command("records", "import", "W", folder)
    assert desk.column("note") == ["mine", "heron"]
    desk.serve(lambda row, is_again: {"note": "otter"})
    desk.run("--apply", "--afresh", definition=())
    assert desk.column("note") == ["mine", "otter"]


def test_deleting_a_document_for_good_takes_its_answers_and_leaves_the_others(desk, folder):
    assert desk.command("records", "delete", "W", "tickets", "--document", "a.txt").status == 0
    assert b"quokka" not in b"".join(path.read_bytes() for path in path_of("W").parent.iterdir())
    assert {key: row["state"] for key, row in desk.answers().items()} == {"b.txt": "applied"}


def edit(desk, folder, text="fire and flood"):
    (folder / "a.txt").write_text(text)
    desk.command("records", "import", "W", folder)


def notes_of(desk, sql="SELECT note FROM tickets"):
    return desk.command("records", "query", "W", sql).json["notes"]


def test_a_correction_to_a_document_that_has_changed_is_not_applied_and_the_new_answer_is_held(desk, folder):
    desk.job("correct", "a.txt", "note=mine")
    edit(desk, folder)
    desk.job("apply")
    assert desk.column("note") == ["quokka", "heron"]
    desk.serve(lambda row, is_again: {"note": "otter"})
    done = desk.run("--apply", definition=())
    assert done.status == 1
    assert "a.txt is held: The document has changed since you corrected note to mine." in done.out
    desk.job("correct", "a.txt", "--confirm")
    assert desk.job("apply").status == 0
    assert desk.column("note") == ["otter", "heron"]


def test_a_correction_stands_again_once_the_import_is_undone(desk, folder):
    desk.job("correct", "a.txt", "note=mine")
    edit(desk, folder)
    desk.run(definition=())
    desk.command("records", "undo", "W")
    assert desk.run("--apply", definition=()).status == 0
    assert desk.column("note") == ["mine", "heron"]


def test_a_query_tells_of_an_answer_to_an_earlier_version_until_the_job_has_been_applied_again(desk, folder):
    assert notes_of(desk) == []
    edit(desk, folder)
    (note,) = notes_of(desk)
    assert note.startswith("In 1 document, a job filled note before the file was edited or renamed: a.txt.")
    assert notes_of(desk, "SELECT id FROM tickets") == []
    desk.run("--apply", definition=())
    assert notes_of(desk) == []


def test_a_query_tells_of_the_old_record_of_a_file_that_was_renamed_and_edited(desk, folder):
    (folder / "b.txt").unlink()
    (folder / "c.txt").write_text("more toner")
    desk.command("records", "import", "W", folder)
    (note,) = notes_of(desk, "SELECT count(*) FROM tickets")
    assert "still counts 1 document that its folder no longer has: b.txt" in note
    desk.command("records", "import", "W", folder, "--remove-missing")
    assert notes_of(desk) == []
    desk.command("records", "undo", "W")
    assert notes_of(desk) == [note]
    (folder / "b.txt").write_text("toner")
    desk.command("records", "import", "W", folder)
    assert notes_of(desk) == []


def test_the_grid_and_an_export_tell_of_an_answer_to_an_earlier_version_too(desk, folder):
    edit(desk, folder)
    (note,) = notes_of(desk)
    with closing(SavedWorkspace("W")) as workspace:
        assert ordered(workspace, workspace.collection("tickets"), "", None, False).notes == [note]
    assert note in desk.command("records", "export", "W", "tickets", "--out", out := desk.folder / "out.xlsx").err
    assert openpyxl.load_workbook(out)["Notes"]["A2"].value == note
