"""A folder of invoices becomes a table, in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.documents.making import eml, image, pdf
from tests.e2e.test_jobs_page import lines, press, use
from tests.rig.jobs import Model, by_total
from tests.rig.scripts import calling

ITEMS = "\n".join(f"Item {number}: paper, toner and staples for the office" for number in range(30))
INVOICES = {
    "acme.pdf": pdf("Acme Ltd\nInvoice 1041", "Oak desk\nTotal: 120.50"),
    "long.pdf": pdf("Total: 5", *[ITEMS] * 5, "Total: 9"),
    "mail.eml": eml("Please pay.\nTotal: 7", "Invoice 77"),
    "receipt.png": image("Total: 80"),
    "signed.pdf": pdf("Total: 44", None),
}


@pytest.fixture
def invoices(command, tmp_path):
    (folder := tmp_path / "invoices").mkdir()
    for name, data in INVOICES.items():
        (folder / name).write_bytes(data)
    assert command("records", "import", "W", folder).status == 0


async def make_job(user):
    await user.go("Records")
    await user.click("Start a job")
    await user.type("Instruction", "Find the invoice's total.")
    await user.type("Field name", "total")
    await user.select("Kind of answer", "Number")
    await user.reads("It covers 5 documents.")
    return user.page("Jobs")


async def choose(user, page, key):
    await user.cell(page.job.grid.table, [line[0] for line in lines(page)].index(key), 2)
    await user.settle()


@pytest.mark.slow
def test_invoices_are_read_reviewed_beside_their_pages_transcribed_and_applied(
    window, invoices, started, llama, command
):
    blind = started(Model(by_total, context=6000))
    seeing = llama(default=calling("job.answer", {"text": "Walnut shelf. Total: 80"}), sees=True)

    async def story(user):
        use(user, blind)
        page = await make_job(user)
        await press(user, "Save the job")
        await user.reads("5 documents, 13 pages, 2 of them images")
        await press(user, "Answer every row")
        await user.reads("cannot read 2 pages with no text")
        beside = page.job.grid.panel.beside
        await choose(user, page, "acme.pdf")
        assert (beside.number, beside.marked.passage) == (2, "Total: 120.50")
        assert beside.drawn.drawing.marks
        await choose(user, page, "signed.pdf")
        assert "The model could not read page 2." in page.job.grid.panel.text.toPlainText()
        await user.reads("Page 2 of 2 · no text")
        await press(user, "Keep these answers, and make them an example")
        await choose(user, page, "long.pdf")
        await user.key(page.job.grid.table, Qt.Key.Key_F2)
        await user.act(lambda: QTest.keyClicks(user.window.focusWidget(), "9\r"))
        await user.settle()
        await press(user, "Transcribe the pages with no text")
        await user.reads("cannot see images, so it cannot transcribe")
        use(user, seeing)
        await user.go("Records")
        await press(user, "Transcribe the pages with no text")
        await user.reads("Transcribed 2 pages.")
        await user.settle()
        assert not user.page("Records").transcriber.isVisible()
        use(user, blind)
        await user.go("Jobs")
        await user.settle()
        await press(user, "Answer every row")
        await press(user, "Apply the answers")

    window(story)
    rows = command("records", "query", "W", "SELECT total FROM invoices ORDER BY id").json["rows"]
    assert [row["total"] for row in rows] == [120.5, 9, 7, 80, 44]
