"""Importing documents, importing them again, and taking that back."""

import json
import multiprocessing
import os
import shutil
import sqlite3
from contextlib import closing
from unittest.mock import ANY

import pytest

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.console.records import name_for
from glimmer_desktop.errors import StorageError
from glimmer_desktop.ledger.records import Change, Origin
from glimmer_desktop.storage.database import open_database
from glimmer_desktop.storage.formats import Format
from glimmer_desktop.tools.effects import updated
from glimmer_desktop.workspace import sql
from glimmer_desktop.workspace.documents import importing, reading
from glimmer_desktop.workspace.editing import add_field, edit_cell
from glimmer_desktop.workspace.folder import path_of, workspace_names
from glimmer_desktop.workspace.formats import FIRST_SCHEMA, FORMAT
from glimmer_desktop.workspace.importing.unread import unread_files
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.store import Workspace, WorkspaceError
from tests.documents.making import docx, eml, image, mbox, pdf
from tests.workspace.filing import Filing, filing_in

TABLE = "<html><table><tr><td>name<td>size<tr><td>Ann<td>1<tr><td>Bo<td>2</table>"
NOTES = {f"{number}.txt": f"Note on topic{number}x." for number in range(8)}


@pytest.fixture
def filing(tmp_path):
    with filing_in(tmp_path) as made:
        yield made


@pytest.fixture
def opened(monkeypatch):
    """The names of the files whose documents are read from here on."""
    names = []
    for reader in ("read_file", "read_bytes"):
        real = getattr(reading, reader)
        monkeypatch.setattr(reading, reader, lambda file, name, real=real: names.append(name) or real(file, name))
    return names


def names_in(workspace):
    with closing(SavedWorkspace(workspace)) as opened:
        return {
            name: [str(record[found.key]) for record in opened.records(found)]
            for name, found in opened.collections().items()
        }


def delete(filing, key):
    filing.workspace.apply([Change("papers", key, filing.records[key], None)])


def test_a_folder_is_one_collection_with_a_record_for_each_document_and_attachment(filing):
    mail = eml("See attached.", attachments={"invoice.pdf": pdf("Invoice 41"), "sums.xls": b"\xd0\xcf\x11\xe0 sums"})
    filing.put({"2025/lease.pdf": pdf("Rent", None), "memo.docx": docx("Memo"), "in.eml": mail, "a.png": image()})
    filing.bring_in()
    records = filing.records
    assert {
        key: (record["kind"], record["pages"], record["pages_without_text"]) for key, record in records.items()
    } == {
        "2025/lease.pdf": ("pdf", 2, 1),
        "a.png": ("image", 1, 1),
        "in.eml": ("mail", 1, 0),
        "in.eml/invoice.pdf": ("pdf", 1, 0),
        "memo.docx": ("word", 1, 0),
    }
    assert records["in.eml/invoice.pdf"]["attached_to"] == "in.eml"
    assert records["in.eml"]["from"] == "Ana Ruiz <ana@example.com>"
    assert records["in.eml"]["left_out"].startswith("sums.xls was not read.")
    assert filing.collection.private == ("from", "to")


def test_a_refused_file_stops_nothing_and_tables_beside_documents_are_imported(command, filing):
    filing.put(
        {"a.pdf": pdf("A"), "bad.pdf": "no", "old.doc": b"\xd0\xcf\x11\xe0", "t.csv": "id,n\nT,1\n", "z.md": "Z"}
    )
    finished = command("records", "import", "Office", filing.folder)
    assert finished.status == 2
    assert "bad.pdf: It is damaged" in finished.err
    assert "old.doc: this kind of file cannot be imported. It is in Word's old format" in finished.err
    assert names_in("Office") == {"papers": ["a.pdf", "z.md"], "t": ["T"]}
    assert {name for name, _ in unread_files(filing.workspace)} == {"bad.pdf", "old.doc"}


def test_no_workspace_is_made_if_nothing_can_be_read(command, filing):
    filing.put({"bad.pdf": "no"})
    assert command("records", "import", "Office", filing.folder / "bad.pdf").status == 2
    assert workspace_names() == []


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (TABLE, {"page": ["1", "2"]}),
        ("<html><p>Terms of sale", {"page": ["page.html"]}),
        (TABLE + "<p>" + "Terms of sale. " * 50, {"page": ["page.html"], "page_2": ["1", "2"]}),
    ],
    ids=["table", "prose", "both"],
)
def test_a_web_page_is_a_table_a_document_or_both(command, filing, content, expected):
    filing.put({"page.html": content})
    assert command("records", "import", "Office", filing.folder / "page.html").status == 0
    assert names_in("Office") == expected


def test_files_named_together_share_a_collection_and_each_goes_back_to_it(command, filing):
    filing.put({"a/x.txt": "One", "b/x.txt": "Two", "y.txt": "Three", "z.txt": "Four"})
    first, second, third, fourth = (filing.folder / name for name in ("a/x.txt", "b/x.txt", "y.txt", "z.txt"))
    for files in ((first, third), (second, fourth), (third,), (second, first)):
        assert command("records", "import", "Office", *files).status == 0
    assert names_in("Office") == {"documents": ["x.txt", "y.txt", second.as_posix(), "z.txt"]}


def test_into_names_the_collection_and_adds_to_it(command, filing):
    filing.put({"a/x.pdf": pdf("One"), "y.pdf": pdf("Two")})
    for path in ("a", "y.pdf"):
        assert command("records", "import", "Office", filing.folder / path, "--into", "Contracts").status == 0
    assert names_in("Office") == {"contracts": ["x.pdf", "y.pdf"]}


def test_a_folder_of_texts_has_them_in_sql_too_and_says_when_other_documents_lack_that(command, filing):
    filing.put({"policy.md": "# Refunds\r\nWithin 30 days.\r\n", "empty.txt": "", "logo.png": image()}).bring_in()
    query = "SELECT title, text FROM papers WHERE text LIKE '%days%'"
    assert command("records", "query", "Office", query).json == {
        "total": 1,
        "rows": [{"title": "Refunds", "text": "# Refunds\r\nWithin 30 days.\r\n"}],
        "notes": [ANY],
    }
    filing.put({"lease.pdf": pdf("90 days")}).bring_in()
    assert "text is empty for 2 of the documents" in command("records", "query", "Office", query).json["notes"][-1]


def test_texts_that_an_earlier_release_made_a_table_stay_one(command, filing):
    filing.put(NOTES)
    import_files("Office", [filing.folder])
    assert "Imported before" in command("records", "import", "Office", filing.folder).err
    assert list(names_in("Office")) == ["papers"]


def test_sql_is_told_that_it_cannot_see_pages(filing):
    filing.put({"lease.pdf": pdf("Termination")}).bring_in()
    with pytest.raises(WorkspaceError, match="not the text of its pages"):
        sql.select(filing.workspace, "SELECT id FROM papers WHERE \"text\" LIKE '%termination%'", 10, 0)
    with pytest.raises(WorkspaceError, match="prohibited"):
        sql.select(filing.workspace, "SELECT text FROM document_pages", 10, 0)
    by_name = sql.select(filing.workspace, "SELECT id FROM papers WHERE id LIKE '%termination%'", 10, 0)
    assert "not the text of its pages" in by_name.notes[0]
    assert sql.select(filing.workspace, "SELECT sum(pages) AS n FROM papers", 10, 0) == (1, [{"n": 1}], [])


def test_a_page_is_drawn_after_its_file_is_gone(filing):
    filing.put({"2025/lease.pdf": pdf("Rent", None), "a.txt": "Words"}).bring_in()
    shutil.rmtree(filing.folder)
    assert filing.open("lease.pdf").picture(2).part.source.label == "2025/lease.pdf, page 2"
    assert filing.open("a.txt").picture(1) is None
    with pytest.raises(WorkspaceError, match="Its last page is 2"):
        filing.open("lease.pdf").picture(3)


def test_importing_again_reads_only_what_has_changed_and_keeps_what_was_filled_in(filing, opened):
    filing.put({"same.pdf": pdf(None), "touched.pdf": pdf("Same"), "changed.pdf": pdf(None), "gone.pdf": pdf("Old")})
    filing.bring_in()
    add_field(filing.workspace, filing.collection, "status")
    edit_cell(filing.workspace, filing.collection, filing.records["changed.pdf"], "status", "paid")
    for name in ("same.pdf", "changed.pdf"):
        filing.open(name).transcribe(1, "A walrus")
    opened.clear()
    (filing.folder / "gone.pdf").unlink()
    filing.put({"touched.pdf": pdf("Same"), "changed.pdf": pdf(None, "Heron"), "new.pdf": pdf("New")})
    imported = filing.bring_in()
    assert opened == ["changed.pdf", "new.pdf"]
    assert imported.differences == (["new.pdf"], ["changed.pdf"], 2, ["gone.pdf"], [], {})
    assert filing.records["changed.pdf"]["status"] == "paid"
    assert filing.records["changed.pdf"]["pages"] == 2
    assert sorted(filing.places("walrus")) == [("changed.pdf", 1), ("same.pdf", 1)]
    assert filing.places("old") == [("gone.pdf", 1)]


def test_an_edited_file_keeps_the_transcription_of_a_page_only_if_that_looks_the_same(filing):
    filing.put({"a.pdf": pdf(None), "b.png": image("Total: 10")}).bring_in()
    for name in ("a.pdf", "b.png"):
        filing.open(name).transcribe(1, "A walrus")
    imported = filing.put({"a.pdf": pdf("A new cover", None), "b.png": image("Total: 70")}).bring_in()
    assert filing.places("walrus") == [("a.pdf", 2)]
    assert imported.unread_pages == 1


def test_a_renamed_file_keeps_its_fields_and_transcriptions_and_that_can_be_undone(command, filing):
    mail = eml("Hello.", attachments={"bill.pdf": pdf("Otter")})
    filing.put({"scan.pdf": pdf(None), "in.eml": mail, "x/one.txt": "Same", "x/two.txt": "Same"}).bring_in()
    filing.open("scan.pdf").transcribe(1, "A walrus")
    add_field(filing.workspace, filing.collection, "note", "text")
    for key, record in filing.records.items():
        edit_cell(filing.workspace, filing.collection, record, "note", f"On {key}")
    before = filing.records
    for old, new in (("scan.pdf", "receipt.pdf"), ("in.eml", "done.eml"), ("x", "y")):
        (filing.folder / old).rename(filing.folder / new)
    assert "0 new, 0 changed, 5 renamed" in command("records", "import", "Office", filing.folder).err
    assert {key: record["note"] for key, record in filing.records.items()} == {
        "receipt.pdf": "On scan.pdf",
        "done.eml": "On in.eml",
        "done.eml/bill.pdf": "On in.eml/bill.pdf",
        "y/one.txt": "On x/one.txt",
        "y/two.txt": "On x/two.txt",
    }
    assert filing.records["done.eml/bill.pdf"]["attached_to"] == "done.eml"
    assert filing.places("walrus") == [("receipt.pdf", 1)]
    filing.workspace.journal.undo_last()
    assert filing.records == before
    assert filing.places("walrus") == [("scan.pdf", 1)]
    assert len(filing.bring_in().differences.renamed) == 5


def test_copies_that_cannot_be_told_apart_are_not_taken_for_renamed(filing):
    filing.put({"a.txt": "Same", "b.txt": "Same"}).bring_in()
    (filing.folder / "a.txt").rename(filing.folder / "c.txt")
    (filing.folder / "b.txt").unlink()
    assert filing.bring_in().differences == (["c.txt"], [], 0, ["a.txt", "b.txt"], [], {})


def test_what_a_model_wrote_is_still_the_models_after_a_renaming(filing):
    filing.put({"a.txt": "Heron"}).bring_in()
    record = filing.records["a.txt"]
    change = Change("papers", "a.txt", record, record | {"email": "x@example.org"})
    filing.workspace.apply([change], Origin("run", 1, 1.0, "{}"))
    (filing.folder / "a.txt").rename(filing.folder / "b.txt")
    filing.bring_in()
    assert "b.txt" in [change.id for change in filing.workspace.changes_by_models("x@example.org")]


def test_the_field_that_ties_a_record_to_its_pages_cannot_be_edited(filing):
    filing.put({"a.txt": "Heron"}).bring_in()
    with pytest.raises(WorkspaceError, match="cannot be changed"):
        edit_cell(filing.workspace, filing.collection, filing.records["a.txt"], "version", "2")
    with pytest.raises(WorkspaceError, match="cannot be changed"):
        updated(filing.collection, filing.records["a.txt"], {"version": "2"}, known_fields_only=True)


def test_a_change_that_keeps_a_files_size_and_date_is_seen(filing):
    filing.put({"a.txt": "Heron"}).bring_in()
    before = (filing.folder / "a.txt").stat()
    filing.put({"a.txt": "Otter"})
    os.utime(filing.folder / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns + (os.name == "nt") * 100))
    assert filing.bring_in().differences.changed == ["a.txt"]


def test_a_mailbox_that_has_grown_adds_only_its_new_message(filing):
    first, second, third = (eml("Hello.", subject) for subject in ("One", "Two", "Three"))
    filing.put({"in.mbox": mbox(first, second)}).bring_in()
    new, changed, unchanged, gone, *_ = filing.put({"in.mbox": mbox(second, third)}).bring_in().differences
    assert (len(new), changed, unchanged) == (1, [], 1)
    assert [filing.records[key]["subject"] for key in gone] == ["One"]


def test_a_file_that_has_become_unreadable_keeps_its_document(filing):
    filing.put({"a.pdf": pdf("Heron")}).bring_in()
    imported = filing.put({"a.pdf": "damaged"}).bring_in(remove_missing=True)
    assert [refusal.name for refusal in imported.refused] == ["a.pdf"]
    assert filing.places("heron") == [("a.pdf", 1)]


def test_a_moved_folder_goes_into_its_collection_and_another_of_that_name_does_not(filing, tmp_path, opened):
    filing.put(NOTES).bring_in()
    opened.clear()
    moved = Filing(shutil.move(filing.folder, tmp_path / "elsewhere" / "papers"))
    assert moved.bring_in().differences.unchanged == len(NOTES)
    assert opened == []
    assert filing.put({"a.txt": "Other"}).bring_in().collection.name == "papers_2"


def test_undoing_an_import_brings_back_the_earlier_pages_and_the_next_import_repeats_it(filing):
    filing.put({"a.pdf": pdf(None), "gone.pdf": pdf("Old")}).bring_in()
    filing.open("a.pdf").transcribe(1, "A walrus")
    before = filing.records
    (filing.folder / "gone.pdf").unlink()
    filing.put({"a.pdf": pdf("Heron"), "in.eml": eml("Heron")}).bring_in(remove_missing=True)
    assert filing.places("old") == []
    filing.workspace.journal.undo_last()
    assert filing.records == before
    assert sorted(filing.places("walrus old heron")) == [("a.pdf", 1), ("gone.pdf", 1)]
    assert filing.workspace.database.execute("SELECT count(*) FROM document_pages").fetchone() == (2,)
    assert filing.bring_in().differences == (["in.eml"], ["a.pdf"], 0, ["gone.pdf"], [], {})


def test_a_removed_document_comes_back_with_its_file(filing, tmp_path):
    filing.put(NOTES).bring_in()
    (filing.folder / "1.txt").rename(tmp_path / "1.txt")
    filing.bring_in(remove_missing=True)
    (tmp_path / "1.txt").rename(filing.folder / "1.txt")
    assert filing.bring_in().differences.new == ["1.txt"]


def test_a_folder_that_has_lost_its_last_document_can_be_imported_again(command, filing):
    filing.put({"a.txt": "Heron"}).bring_in()
    (filing.folder / "a.txt").unlink()
    assert "kept here: a.txt" in command("records", "import", "Office", filing.folder).err
    assert command("records", "import", "Office", filing.folder, "--remove-missing").status == 0
    assert filing.records == {}


def test_a_deleted_document_stays_out_until_that_is_undone_or_its_file_is_named(command, filing):
    filing.put(NOTES).bring_in()
    delete(filing, "1.txt")
    assert filing.places("topic1x") == []
    with pytest.raises(WorkspaceError, match="There is no document"):
        filing.open("1.txt")
    assert filing.bring_in().differences.deleted == ["1.txt"]
    filing.workspace.journal.undo_last()
    assert filing.places("topic1x") == [("1.txt", 1)]
    delete(filing, "1.txt")
    assert command("records", "import", "Office", filing.folder / "1.txt").status == 0
    assert filing.places("topic1x") == [("1.txt", 1)]


def test_deleting_the_collection_leaves_nothing_of_any_version(filing):
    filing.put({"a.pdf": pdf("quokka")}).bring_in()
    filing.put({"a.pdf": pdf("quokka again"), "quokka.pdf": "damaged"}).bring_in()
    filing.workspace.drop("papers")
    stored = b"".join(path.read_bytes() for path in path_of("Office").parent.iterdir())
    assert b"quokka" not in stored
    assert b"a.pdf" not in stored


def test_deleting_a_document_for_good_leaves_nothing_of_any_version_or_name(command, filing):
    filing.put({"numbat.eml": eml("quokka", attachments={"bill.pdf": pdf("wombat")}), "b.txt": "Heron"}).bring_in()
    filing.put({"numbat.eml": eml("quokka again"), "c.txt": "Otter"}).bring_in()
    add_field(filing.workspace, filing.collection, "note", "text")
    edit_cell(filing.workspace, filing.collection, filing.records["numbat.eml"], "note", "dingo")
    (filing.folder / "numbat.eml").rename(filing.folder / "bilby.eml")
    filing.put({"d.txt": "Stoat"}).bring_in()
    finished = command("records", "delete", "Office", "papers", "--document", "bilby.eml")
    assert "importing them again brings those back" in finished.err
    stored = b"".join(path.read_bytes() for path in path_of("Office").parent.iterdir())
    assert [word for word in (b"quokka", b"wombat", b"dingo", b"numbat", b"bilby") if word in stored] == []
    assert filing.workspace.database.execute("SELECT count(*) FROM document_originals").fetchone() == (0,)
    filing.workspace.journal.undo(filing.workspace.journal.standing())
    assert list(filing.records) == ["b.txt"]
    assert filing.places("heron") == [("b.txt", 1)]
    assert "bilby.eml" in filing.bring_in().differences.new


def test_removed_documents_can_be_deleted_for_good_and_a_wrong_name_deletes_nothing(command, filing):
    filing.put({"a.txt": "quokka", "b.txt": "Heron"}).bring_in()
    delete(filing, "a.txt")
    assert command("records", "delete", "Office", "papers", "--document", "b.txt", "c.txt").status == 2
    assert command("records", "delete", "Office", "--removed").status == 2
    assert "1 document" in command("records", "delete", "Office", "papers", "--removed").err
    assert b"quokka" not in b"".join(path.read_bytes() for path in path_of("Office").parent.iterdir())
    assert list(filing.records) == ["b.txt"]


def test_cancelling_keeps_what_was_read_and_importing_again_carries_on(filing, opened):
    def cancel(name, share):
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        filing.put(NOTES).bring_in(cancel)
    assert len(filing.records) == 4
    assert filing.collection.unfinished
    assert filing.bring_in().differences[:3] == (list(NOTES)[4:], [], 4)
    assert opened.count("0.txt") == 1
    assert not filing.collection.unfinished


def _killed_halfway(folder):
    importing._BATCH_BYTES = 0
    Filing(folder).bring_in(lambda name, share: share > 0.5 and os._exit(9))


def test_after_a_kill_the_next_import_reads_only_the_rest(filing, opened):
    filing.put(NOTES)
    (process := multiprocessing.get_context("spawn").Process(target=_killed_halfway, args=(filing.folder,))).start()
    process.join()
    assert process.exitcode == 9
    assert filing.records == {}
    (filing.folder / "0.txt").unlink()
    assert filing.bring_in().documents == 7
    assert opened == list(NOTES)[4:]
    assert filing.workspace.database.execute("SELECT count(*) FROM documents").fetchone() == (7,)


def test_a_full_disk_leaves_the_collection_as_it_was(filing, monkeypatch):
    class Cramped(SavedWorkspace):
        def __init__(self, name):
            super().__init__(name)
            (pages,) = self.database.execute("PRAGMA page_count").fetchone()
            self.database.execute(f"PRAGMA max_page_count = {pages + 20}")

    filing.put({"a.pdf": pdf("Heron")}).bring_in()
    filing.put({name: text * 2000 for name, text in NOTES.items()})
    with monkeypatch.context() as patch:
        patch.setattr(importing, "SavedWorkspace", Cramped)
        patch.setattr(importing, "_BATCH_BYTES", 0)
        with pytest.raises(StorageError, match="Free some disk space"):
            filing.bring_in()
    assert list(filing.records) == ["a.pdf"]
    assert filing.workspace.database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert filing.bring_in().documents == 9


def test_a_workspace_from_before_documents_takes_them(filing):
    path_of("Office").parent.mkdir(parents=True)
    with closing(open_database(path_of("Office"), FIRST_SCHEMA, Format(FORMAT.migrations[:5]))) as database:
        earlier = Workspace(database)
        database.execute("INSERT INTO collection_numbers DEFAULT VALUES")
        earlier.insert(earlier.create("tickets", "id", ("id",)), [("T-1",)])
        with pytest.raises(sqlite3.OperationalError):
            database.execute("SELECT * FROM documents")
    filing.put({"a.txt": "Words"}).bring_in()
    assert names_in("Office") == {"tickets": ["T-1"], "papers": ["a.txt"]}


def test_documents_are_exported_as_rows(command, filing, tmp_path):
    filing.put({"a.pdf": pdf("One", "Two")}).bring_in()
    assert command("records", "export", "Office", "papers", "--out", tmp_path / "out.json").status == 0
    assert json.loads((tmp_path / "out.json").read_text())[0]["pages"] == 2


def test_the_workspace_that_ask_keeps_for_files_changes_with_a_document(filing):
    before = name_for([filing.put({"a.pdf": pdf("One")}).folder])
    assert name_for([filing.put({"a.pdf": pdf("Two")}).folder]) != before
