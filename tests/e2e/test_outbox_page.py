from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from glimmer_desktop.ui import desktop
from glimmer_desktop.workspace.outbox import Outbox
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.drafts import HONEST, LEAK, READ_ALL, import_clinic, letter, stored_drafts, write_drafts
from tests.rig.office import together
from tests.rig.scripts import answering

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def clinic(command, tmp_path):
    import_clinic(command, tmp_path)


@pytest.fixture
def handed(monkeypatch):
    """What the system was asked to open."""
    targets = []

    async def opened(target, *, as_text):
        targets.append(target)
        return True

    monkeypatch.setattr(desktop, "_opened", opened)
    return targets


async def outbox_of(user):
    await user.until(user.window.isActiveWindow)
    await user.key(user.window, Qt.Key.Key_6, CTRL)
    await user.find("Edit the draft")
    return user.page("Outbox")


def ids_in(page):
    return [entry.draft.id for entry in page.list.rows]


def test_a_turns_drafts_are_a_click_away_with_the_red_one_first_and_its_record_a_click_further(window, faulty):
    async def story(user):
        await user.connect(faulty(READ_ALL, together(LEAK, HONEST), answering("Done.")))
        user.state.go("Console", "Clinic")
        await user.enter("Message", "Write to them")
        await user.reads("The model wrote 2 drafts")
        await user.until(lambda: user.window.outbox_button.count == 2)
        await user.click("Review in the outbox")
        await user.reads("Marked in red")
        page = user.page("Outbox")
        assert ids_in(page) == ["M-1", "M-2"]
        await user.cell(page.reader.found, 0)
        await user.until(lambda: "Records" in user.window.pages and len(user.page("Records").browser.table.rows) == 1)
        assert user.page("Records").collection.findData("outbox") < 0

    window(story)


def test_saving_all_leaves_out_what_was_not_read_and_asks_about_red_marks(window, tmp_path):
    write_drafts(HONEST, HONEST, LEAK)
    (out := tmp_path / "out").mkdir()

    async def story(user):
        page = await outbox_of(user)
        await user.reads("2 unread")
        await user.key(page.list, Qt.Key.Key_Down)
        await user.reads("1 unread")
        await user.key(page.list, Qt.Key.Key_A, CTRL)
        await user.key(page.list, Qt.Key.Key_S, CTRL)
        assert "“HIV”" in (await user.find("Warnings")).text
        await user.click("Save anyway")
        await user.pick_file(out)
        await user.reads("Left out: 1 draft")
        await user.until(lambda: user.window.outbox_button.count == 1)

    window(story)
    assert sorted(path.name for path in out.iterdir()) == ["draft-M-2.eml", "draft-M-3.eml"]


def test_marks_follow_an_edit_and_the_mended_draft_is_copied_with_no_question(window):
    write_drafts(LEAK)

    async def story(user):
        page = await outbox_of(user)
        await user.key(page.list, Qt.Key.Key_Return)
        body = await user.find("Body")

        def marked():
            return [selection.cursor.selectedText() for selection in body.extraSelections()]

        await user.until(lambda: marked() == ["Liam", "HIV"])
        await user.type("Body", "Oona says hello.")
        await user.until(lambda: marked() == ["Oona"])
        await user.type("Body", "See you soon.")
        await user.until(user.dialog.isActiveWindow)
        await user.key(body, Qt.Key.Key_Return, CTRL)
        await user.until(lambda: page.reader.message.text.endswith("See you soon."))
        user.window.activateWindow()  # With no window manager, nothing does that when a dialog closes.
        await user.until(user.window.isActiveWindow)
        await user.key(page.list, Qt.Key.Key_C, CTRL | Qt.KeyboardModifier.ShiftModifier)
        await user.reads("M-1 · Copied")
        assert QGuiApplication.clipboard().text() == "See you soon."
        await user.menu("Copy the draft", "Recipient, subject and body")
        await user.until(lambda: QGuiApplication.clipboard().text().startswith("To: tariq@home.example"))

    window(story)


def test_delete_discards_and_moves_on_and_undo_brings_back(window):
    write_drafts(HONEST, LEAK)

    async def story(user):
        page = await outbox_of(user)
        await user.key(page.list, Qt.Key.Key_Delete)
        await user.until(lambda: "Opening hours" in page.reader.message.text)
        await user.key(page.list, Qt.Key.Key_Delete)
        await user.reads("No drafts")
        await user.click("Undo")
        await user.until(lambda: ids_in(page) == ["M-1"])
        await user.key(page.list, Qt.Key.Key_Z, CTRL)
        await user.until(lambda: ids_in(page) == ["M-2", "M-1"])

    window(story)


def test_the_mail_program_gets_a_link_or_for_a_long_draft_a_file_that_goes_with_the_window(window, handed):
    write_drafts(letter("mei@home.example", "Long", "We open at nine. " * 200), HONEST)

    async def story(user):
        page = await outbox_of(user)
        await user.key(page.list, Qt.Key.Key_Return, CTRL)
        await user.reads("Handed to your mail program.")
        await user.key(page.list, Qt.Key.Key_Down)
        await user.click("Open in mail")
        await user.reads("as a file")
        assert b"Subject: Long" in Path(handed[1]).read_bytes()

    window(story)
    assert handed[0] == "mailto:mei@home.example?subject=Opening%20hours&body=We%20open%20at%20nine."
    assert not Path(handed[1]).exists()


def test_a_draft_that_could_not_be_checked_says_so_and_stays_if_the_user_cancels(window, app, handed):
    app.store.delete([write_drafts(LEAK)])

    async def story(user):
        await outbox_of(user)
        await user.reads("could not be checked")
        await user.click("Open in mail")
        await user.click("Cancel")
        await user.settle()

    window(story)
    assert not handed
    assert stored_drafts()["M-1"].is_waiting


def test_drafts_that_flash_past_under_a_held_key_stay_unread(window):
    write_drafts(*[HONEST] * 5)

    async def story(user):
        page = await outbox_of(user)
        await user.reads("4 unread")
        for _ in range(4):
            await user.key(page.list, Qt.Key.Key_Down)
            await user.until(lambda: page.reader.message.text)
        await user.settle()

    window(story)
    assert [draft.id for draft in stored_drafts().values() if draft.seen] == ["M-1", "M-5"]


def test_a_draft_that_changes_behind_the_reader_does_not_leave_and_is_shown_anew(window, handed):
    write_drafts(HONEST)

    async def story(user):
        page = await outbox_of(user)
        with closing(SavedWorkspace("Clinic")) as elsewhere:
            await user.settle()
            Outbox(elsewhere).edit(stored_drafts()["M-1"], {"body": "Liam has HIV."})
        await user.click("Open in mail")
        await user.reads("Nothing was taken out")
        await user.until(lambda: page.reader.message.text.endswith("Liam has HIV."))

    window(story)
    assert not handed
