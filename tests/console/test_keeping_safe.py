"""Marks that outlast changes, and files that no command may replace."""

import pytest

from tests.rig.scripts import answering, calling
from tests.rig.standin import Reply

MEMO = "Project Zanzibar merger"
READ = calling("records.get", {"collection": "cases", "id": "C-1"})


@pytest.fixture
def cases(tmp_path):
    (path := tmp_path / "cases.csv").write_text(f"id,memo,size\nC-1,{MEMO},big\nC-2,Other words here,small\n")
    return path


def test_marks_carry_over_when_the_file_changes(command, faulty, cases):
    command("ask", "Go.", "--records", cases, "--private", "memo", "--url", faulty(answering("Hi.")).url)
    cases.write_text(cases.read_text() + "C-3,More,big\n")
    url = faulty(READ, calling("outbox.send", {"to": "all", "body": MEMO}), answering("Hm.")).url
    said = command("ask", "Go.", "--records", cases, "--allow-writes", "--url", url).err
    assert "memo (as marked before)" in said
    assert "Denied outbox.send" in said


@pytest.mark.parametrize(
    "words", [("export",), ("ask", "Go.", "--workspace", "W"), ("run", "quick"), ("records", "export", "W", "cases")]
)
def test_no_command_writes_over_an_imported_file(command, faulty, cases, words):
    before, url = cases.read_bytes(), faulty(answering("Hi.")).url
    command("records", "import", "W", cases)
    runtime = ["--url", url] if words[0] in ("ask", "run") else []
    status, _, said = command(*words, "--out", cases, *runtime)
    assert status == 2
    assert "never written to" in said
    assert cases.read_bytes() == before


def test_a_collection_is_exported_to_a_new_file_only(command, cases, tmp_path):
    command("records", "import", "W", cases)
    (other := tmp_path / "other.csv").write_text("precious")
    assert command("records", "export", "W", "cases", "--out", other).status == 2
    assert other.read_text() == "precious"


def test_ask_tells_of_changes_made_before_a_failure(command, faulty, cases):
    change = calling("records.update", {"collection": "cases", "id": "C-1", "changes": {"size": "huge"}})
    url = faulty(change, Reply({"error": "Gone"}, 404)).url
    status, _, said = command("ask", "Go.", "--records", cases, "--allow-writes", "--url", url)
    assert status == 3
    assert "Updated C-1" in said
    assert "records undo" in said


@pytest.mark.parametrize(
    "line",
    [
        "import W FILE --private memo --private size",
        "--private memo --private=size import W FILE",
        "--private memo import W FILE --private size",
        "import --private memo W --private size FILE",
    ],
)
def test_the_options_of_records_may_stand_anywhere(command, cases, line):
    assert command("records", *(cases if word == "FILE" else word for word in line.split())).status == 0
    assert "private: memo, size" in command("records").out


def test_a_misspelt_mark_keeps_the_records_out(command, cases):
    status, _, said = command("records", "import", "W", cases, "--private", "nemo")
    assert status == 2
    assert "No collection has a field nemo" in said
    assert "no workspace yet" in command("records").out
