"""What becomes of a job's work on a document whose file is renamed, or which is deleted for good."""

import pytest

from glimmer_desktop.workspace.folder import path_of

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
