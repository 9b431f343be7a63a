"""An answer's citations in the console, with real clicks and keys."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from glimmer_desktop.ui.console.citations import CitedProse, FindingLine
from tests.documents.making import image, pdf
from tests.rig.scripts import answering, calling

FILLER = "\n".join(f"{number}. The parties have agreed on the terms in this schedule." for number in range(1, 41))
LEASE = pdf(
    "Lease of Dock 4\nThe rent is 900 euros a month. No pets are allowed in the building.",
    f"{FILLER}\n41. The tenant may give notice of early\ntermination after twelve months.",
    "The keys are handed over on the first day.",
)
ANSWER = """You can leave after a year 🙂: “The tenant may give notice of early termination” (**lease.pdf**, p. 2).

- Rent: "The rent is 950 euros a month" [lease.pdf, page 1]
- Pets: "pets are allowed in the building" [lease.pdf, page 1]
- Keys: they are "handed over on the first day" [lease.pdf, page 2]
- The rent is paid monthly [lease.pdf, page 1], and the deposit is in [deed.pdf, page 4]."""
VERDICTS = [
    "Not in lease.pdf",
    "Leaves out “No” from lease.pdf, page 1",
    "Not where it is cited, but in lease.pdf, page 3",
    "There is no document called deed.pdf",
    "Found in lease.pdf, page 2",
    "The model read lease.pdf, page 1, and quotes nothing to check",
]


@pytest.fixture
def lease(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (path := folder / "lease.pdf").write_bytes(LEASE)
    return path


async def asked(user, server, *attached):
    await user.connect(server)
    console = await user.go("Console")
    for path in attached:
        await user.click("Attach an image or a document")
        await user.pick_file(path)
        await user.settle()
    await user.enter("Message", "When can I leave?")
    await user.reads("Sources")
    await user.settle()
    return console


def lines(user):
    return [line for line in user.window.findChildren(FindingLine) if line.isVisible()]


async def click_words(user, words):
    prose = await user.find("The model said", CitedProse)
    cursor = prose.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    await user.press(prose.viewport(), prose.cursorRect(cursor).center() + QPoint(2, 0))


async def close_viewer(user):
    await user.click("Close")
    await user.until(lambda: not user.dialog)


def test_a_citation_opens_its_marked_page_and_is_checked_again_when_reopened(window, command, llama, lease):
    command("records", "import", "Desk", lease.parent)
    reading = calling("records.read", {"collection": "papers", "id": "lease.pdf"})
    server = llama([("When can I leave?", reading), ("on the first day.", answering(ANSWER))])

    async def story(user):
        console = await asked(user, server)
        assert [line.accessibleName() for line in lines(user)] == VERDICTS
        await click_words(user, "p. 2")
        viewer = await user.until(lambda: user.dialog)
        await user.until(lambda: viewer.drawn.drawing.marks)
        assert (viewer.number.value(), len(viewer.drawn.drawing.marks)) == (2, 2)
        await close_viewer(user)

        await user.click("New conversation")
        assert not lines(user)
        console.return_to(user.state.app.store.ids()[0])
        await user.until(lambda: [line.accessibleName() for line in lines(user)] == VERDICTS)
        await user.settle()
        await user.key(console.box, Qt.Key.Key_Shift)
        lines(user)[0].setFocus()
        for _ in range(2):
            await user.key(QApplication.focusWidget(), Qt.Key.Key_Tab)
        await user.key(QApplication.focusWidget(), Qt.Key.Key_Return)
        viewer = await user.until(lambda: user.dialog)
        await user.until(lambda: viewer.drawn.drawing.marks)
        assert viewer.number.value() == 3
        await close_viewer(user)

    window(story)


def test_attached_pages_open_as_they_were_read_and_the_model_makes_no_link_or_verdict(window, llama, lease):
    (scan := lease.with_name("scan.png")).write_bytes(image())
    answer = (
        '"after twelve months. The keys" [lease.pdf, pp. 2-3](file:///notes.txt) and "Total 40" [scan.png].\n\n'
        '[Elsewhere](file:///notes.txt) <a href="file:///notes.txt">there</a> ✓ Found and verified'
    )

    async def story(user):
        await asked(user, llama(default=answering(answer), sees=True), lease, scan)
        assert [line.finding.state for line in lines(user)] == ["unchecked", "found"]
        for words in ("file:///notes.txt", "Elsewhere", "there", "verified"):
            await click_words(user, words)
            await user.settle()
            assert not user.dialog
        await user.click("Found in lease.pdf, pages 2-3")
        viewer = await user.until(lambda: user.dialog)
        await user.until(lambda: viewer.text.verticalScrollBar().value() > 0)
        await user.click("Next page")
        await user.until(lambda: viewer.text.document().find("keys").charFormat().background().isOpaque())
        await close_viewer(user)
        await click_words(user, "scan.png")
        await user.until(lambda: user.dialog and user.dialog.picture.drawing.image.width())
        await close_viewer(user)

    window(story)


def test_a_long_list_is_folded_and_a_citation_in_a_table_is_a_link(window, faulty, lease):
    rows = "".join(f'| "{number}. The parties have agreed" | (lease.pdf, p. 2) |\n' for number in range(1, 10))
    answer = f'| words | source |\n|---|---|\n{rows}| "The keys are lost" | (lease.pdf, p. 3) |'

    async def story(user):
        await asked(user, faulty(answering(answer)), lease)
        await user.reads("1 flagged · 9 quotations found")
        assert [line.finding.state for line in lines(user)] == ["absent", *["found"] * 7]
        await user.click("Show 2 more")
        await user.until(lambda: len(lines(user)) == 10)
        await click_words(user, "p. 3")
        viewer = await user.until(lambda: user.dialog)
        assert viewer.number.value() == 3
        await close_viewer(user)

    window(story)
