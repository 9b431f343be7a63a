"""Attaching images and documents in the console."""

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from glimmer_desktop.images.fitting import TOKEN_BUDGET, image_tokens
from glimmer_desktop.ledger.events import RunEnded
from glimmer_desktop.ledger.verdict import Verdict
from glimmer_desktop.runtimes.images import images_of
from glimmer_desktop.ui.results.browser import Showing
from glimmer_desktop.ui.widgets.tiles import Tile
from tests.documents.making import image, pdf
from tests.rig.pictures import picture
from tests.rig.scripts import answering
from tests.rig.showing import begun, last_request, look, say

DONE = answering("Done.")
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def files(tmp_path):
    contents = {
        "scan.png": image(),
        "lease.pdf": pdf("Rent is 900 a month, paid ahead.", None),
        "broken.pdf": b"nothing",
        "long.txt": b"word " * 8000,
        "longer.txt": b"word " * 80_000,
    }
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    return {name: tmp_path / name for name in contents}


async def console_on(user, server):
    await user.connect(server)
    return await user.go("Console")


async def drop(user, widget, *paths):
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(path) for path in paths])
    event = QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    await user.act(lambda: widget.dropEvent(event))
    await user.settle()


def waiting(console):
    return [attachment.name for attachment in console.composer.tray.attachments]


def sent(console):
    return [[part.source.label for part in message.parts] for message in console.ledger.spoken]


def test_files_are_picked_counted_sent_enlarged_and_kept_by_a_retry_and_an_edit(window, faulty, files):
    async def story(user):
        console = await console_on(user, faulty(DONE, DONE, DONE))
        await user.click("Attach an image or a document")
        await user.pick_file(files["scan.png"])
        await drop(user, console, files["lease.pdf"])
        await user.reads("it cannot read: scan.png; lease.pdf, page 2.")
        await user.reads("Context 0.1k of 32k")
        await user.enter("Message", "What is due?")
        await user.settle()
        everything = [["scan.png", "lease.pdf, page 1", "lease.pdf, page 2"]]
        assert (sent(console), waiting(console)) == (everything, [])
        assert "it cannot read: scan.png; lease.pdf, page 2." in user.prose

        await user.key(await user.find("Enlarge lease.pdf", Tile), Qt.Key.Key_Return)
        await user.until(lambda: user.dialog and "Rent is 900" in user.dialog.text.text)
        await user.click("Next page")
        await user.until(lambda: user.dialog.picture.drawing.image.height() > 1000)
        await user.click("Close")

        await user.click("Retry")
        await user.settle()
        assert sent(console) == everything
        await user.type("Message", "Half written")
        await user.click("Edit and resend the last message")
        await user.settle()
        assert waiting(console) == ["scan.png", "lease.pdf"]
        await user.click("Cancel the edit")
        assert console.composer.written == ("Half written", ())
        await user.click("Edit and resend the last message")
        await user.click("Remove lease.pdf")
        await user.click("Resend")
        await user.settle()
        assert sent(console) == [["scan.png"]]

        await user.act(lambda: user.state.go("Results", Showing(console.ledger.started.id)))
        await user.click("Enlarge scan.png")
        await user.until(lambda: user.dialog and user.dialog.picture.drawing.image.width() == 588)
        await user.click("Close")

    window(story)


def test_a_sideways_photo_reaches_a_real_server_upright_and_again_after_a_restart(window, llama, tmp_path):
    (exif := Image.Exif())[0x0112] = 6  # Taken with the phone on its side.
    Image.new("RGB", (2000, 1500), "teal").save(photo := tmp_path / "photo.jpg", exif=exif)
    server = llama(default=DONE, sees=True)

    async def first(user):
        console = await console_on(user, server)
        await drop(user, console, photo)
        await user.reads("Context 1.6k of")
        await user.enter("Message", "What is this?")
        await user.until(lambda: console.ledger and console.ledger.ended)
        return console.ledger

    async def second(user):
        console = await user.go("Console")
        await user.act(lambda: console.return_to(before.started.id))
        await user.find("Enlarge photo.jpg", Tile)
        await user.click("Retry")
        await user.until(lambda: console.ledger.started.parent and console.ledger.ended)
        return console.ledger

    before = window(first)
    photo.unlink()
    after = window(second)
    (part,) = before.spoken[0].parts
    assert part.height > part.width
    assert 0.95 * TOKEN_BUDGET < image_tokens(part.width, part.height) <= TOKEN_BUDGET
    assert [images_of(last_request(ledger)) for ledger in (before, after)] == [[part.sha256]] * 2
    assert [ledger.answer for ledger in (before, after)] == ["Done."] * 2


def test_an_image_that_a_tool_returned_stands_under_its_call_in_a_stored_run(window, app):
    (ledger := look(say(begun(), "Look."), ("Here.", page := picture("lease.pdf", page=3)))).add(RunEnded("completed"))
    app.store.add(ledger, Verdict("finished"))

    async def story(user):
        await user.act(lambda: user.state.go("Results", Showing(ledger.started.id)))
        await user.click("Enlarge lease.pdf, page 3")
        await user.until(lambda: user.dialog and user.dialog.picture.drawing.image.width() == page.part.width)
        await user.click("Close")

    window(story)


def test_a_pasted_image_is_attached_and_pasted_cells_are_text(window, faulty):
    async def story(user):
        console = await console_on(user, faulty(DONE))
        QApplication.clipboard().setImage(copied := QImage.fromData(image()))
        await user.key(console.box, Qt.Key.Key_V, CONTROL)
        await user.key(console.box, Qt.Key.Key_Return)  # Perhaps before it has been read.
        await user.until(lambda: console.ledger and console.ledger.ended)
        assert sent(console) == [["Pasted image.png"]]
        (cells := QMimeData()).setImageData(copied)
        cells.setText("a\tb")
        await user.act(lambda: console.box.insertFromMimeData(cells))
        assert console.composer.written == ("a\tb", ())
        QApplication.clipboard().clear()

    window(story)


def test_a_refused_file_loses_nothing_and_a_long_one_is_offered_for_import(window, faulty, files):
    async def story(user):
        console = await console_on(user, server := faulty(DONE))
        await user.type("Message", "Sum these up")
        await drop(user, console, files["broken.pdf"], files["long.txt"], files["longer.txt"])
        assert "broken.pdf: It is damaged" in user.words
        assert "longer.txt is too long to attach" in user.words
        await user.click("Send")
        await user.reads("With long.txt, the message takes about 40,")
        assert (console.composer.written.text, waiting(console)) == ("Sum these up", ["long.txt"])
        assert (console.ledger, server.bodies("/completion")) == (None, [])
        await user.click("Import instead")
        await user.until(lambda: "Records" in user.window.pages and user.page("Records").importer.isVisible())
        assert console.composer.written == ("Sum these up", ())

    window(story)
