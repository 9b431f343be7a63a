"""Importing, searching and viewing documents in Records, with real clicks and keys."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from glimmer_desktop.workspace.documents import reading
from glimmer_desktop.workspace.documents.pages import OpenDocument
from tests.documents.making import docx, eml, pdf

FILLER = "\n".join(f"{number}. The parties have agreed on the terms in this schedule." for number in range(1, 41))
CLAUSE = "41. The tenant may give notice of early termination after twelve months."


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Contracts").mkdir()
    (folder / "lease.pdf").write_bytes(pdf("Lease of Dock 4", f"{FILLER}\n{CLAUSE}", None))
    (folder / "offer.docx").write_bytes(docx(*FILLER.split("\n"), "The deposit is <b>900</b> euros."))
    (folder / "mail.eml").write_bytes(eml("The keys are ready.", attachments={"keys.pdf": pdf("Two keys")}))
    return folder


async def documents_of(user, count):
    page = await user.go("Records")
    await user.until(lambda: len(page.browser.table.rows) == count)
    return page


async def found(user, page, words):
    await user.type("Filter records", words)
    passages = page.browser.passages.list
    await user.until(lambda: passages.entries and passages.entries[0].query == words)
    return passages


async def viewer_of(user, passages):
    await user.press(passages.viewport(), passages.visualItemRect(passages.item(0)).center())
    return await user.until(lambda: user.dialog)


def test_a_folder_is_imported_and_what_was_refused_is_named(window, folder):
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 torn")
    (folder / "Thumbs.db").write_bytes(b"\0\1\2")
    (folder / "plans.zip").write_bytes(b"\0\1\2")

    async def story(user):
        page = await user.go("Records")
        await user.click("Import a folder")
        await user.pick_file(folder)
        await user.reads("contracts: 4 documents, 6 pages. No text on 1 page")
        await user.until(lambda: len(page.browser.table.rows) == 4)
        await user.click("Show which")
        listed = (await user.find("What was left out")).text
        assert [entry.partition(". ")[0] for entry in listed.strip().split("\n\n")] == [
            "torn.pdf\nIt is damaged, or is not a PDF",
            "plans.zip\nIt is an archive",
        ]
        await user.click("Close")

    window(story)


def test_documents_and_a_table_are_dropped_together(window, folder):
    (folder / "rents.csv").write_text("dock,rent\n4,900\n5,950\n")

    async def story(user):
        page = await user.go("Records")
        (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(path) for path in folder.iterdir()])
        how = (QPointF(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
        page.dropEvent(QDropEvent(*how))
        await user.until(lambda: user.dialog)
        await user.click("Import")
        await user.until(lambda: page.collection.count() == 2)
        assert "documents: 4 documents, 6 pages." in user.words

    window(story)


def test_importing_again_brings_in_what_changed_and_offers_to_delete_what_is_gone(window, command, folder):
    command("records", "import", "Desk", folder)
    (folder / "offer.docx").unlink()
    (folder / "new.pdf").write_bytes(pdf("New"))

    async def story(user):
        page = await documents_of(user, 4)
        await user.click("Import this folder again")
        await user.reads("1 new, 0 changed, 3 as before")
        await user.until(lambda: len(page.browser.table.rows) == 5)
        await user.click("Delete those gone")
        await user.until(lambda: len(page.browser.table.rows) == 4)
        await user.click("Undo")
        await user.until(lambda: len(page.browser.table.rows) == 5)

    window(story)


def test_the_selected_document_is_deleted_for_good_with_its_attachment(window, command, folder, home):
    command("records", "import", "Desk", folder)

    async def story(user):
        page = await documents_of(user, 4)
        await user.click("Delete document…")
        await user.reads("Select a document in the table first.")
        await user.cell(page.browser.table, 1)
        await user.click("Delete document…")
        await user.reads("mail.eml is deleted in every version")
        await user.click("Cancel")
        assert len(page.browser.table.rows) == 4
        await user.click("Delete document…")
        await user.click("Delete")
        await user.reads("Deleted 2 documents from contracts for good: mail.eml, mail.eml/keys.pdf.")
        await user.until(lambda: len(page.browser.table.rows) == 2)
        assert user.window.focusWidget() is page.browser.table
        assert not any(b"The keys are ready" in path.read_bytes() for path in (home / "workspaces").glob("Desk.*"))

    window(story)


def test_cancelling_keeps_what_was_read(window, folder, monkeypatch):
    reached, go_on, read_file = threading.Event(), threading.Event(), reading.read_file

    def slowly(path, name):
        if name == "offer.docx":
            reached.set()
            go_on.wait(20)
        return read_file(path, name)

    monkeypatch.setattr(reading, "read_file", slowly)

    async def story(user):
        page = await user.go("Records")
        page.bring_in([folder])
        await user.until(lambda: reached.is_set() and page.importer.meter.value() > 600)
        await user.click("Cancel the import")
        go_on.set()
        await user.reads("Cancelled. What was read is kept.")
        await user.until(lambda: len(page.browser.table.rows) == 3)

    window(story)


def test_a_passage_opens_its_drawn_page_with_the_mark_in_sight(window, command, folder):
    command("records", "import", "Desk", folder)

    async def story(user):
        passages = await found(user, await documents_of(user, 4), "early termination")
        assert "Not searched, for having no text: 1 page, in lease.pdf (3)." in user.words
        viewer = await viewer_of(user, passages)
        await user.until(lambda: viewer.drawn.drawing.marks)
        assert viewer.number.value() == 2
        assert viewer.drawn.verticalScrollBar().value() > 0
        await user.key(viewer.drawn, Qt.Key.Key_Right)
        await user.reads("No text could be read from this page")
        await user.until(lambda: not viewer.drawn.drawing.marks)
        await user.key(viewer.drawn, Qt.Key.Key_Escape)
        await user.until(lambda: not user.dialog)

    window(story)


def test_a_word_file_is_shown_as_text_at_the_passage(window, command, folder):
    command("records", "import", "Desk", folder)

    async def story(user):
        viewer = await viewer_of(user, await found(user, await documents_of(user, 4), "deposit"))
        await user.settle()
        assert "The deposit is <b>900</b> euros." in viewer.text.toPlainText()
        assert viewer.text.verticalScrollBar().value() > 0
        await user.click("Close")

    window(story)


def test_a_document_opens_from_the_list_and_a_scan_has_its_transcription_beside_it(window, command, folder):
    command("records", "import", "Desk", folder)

    async def story(user):
        page = await documents_of(user, 4)
        OpenDocument(page.opened, page.opened.collection("contracts"), "lease.pdf").transcribe(3, "Signed by Ana")
        await user.cell(page.browser.table, 0, open_it=True)
        viewer = await user.until(lambda: user.dialog)
        assert not viewer.text.isVisible()
        for _ in range(2):
            await user.click("Next page")
        await user.reads("a model's transcription")
        assert viewer.text.isVisible()
        assert viewer.text.text == "Signed by Ana"
        await user.click("Close")

    window(story)
