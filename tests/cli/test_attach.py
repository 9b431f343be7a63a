"""`ask --attach`: what goes with the message, and what is refused."""

import pytest

from glimmer_desktop.console import attachments
from glimmer_desktop.console.attachments import TooLongError, read_attachment
from glimmer_desktop.documents import drawing
from glimmer_desktop.ledger.content import ImagePart
from glimmer_desktop.runtimes.images import images_of
from tests.documents.making import docx, eml, image, pdf, scanned_pdf
from tests.rig.scripts import answering
from tests.rig.showing import last_request


@pytest.fixture
def ask(command, faulty, tmp_path):
    """`ask({name: bytes})` attaches those files, and gives the outcome and the prompts that were sent."""

    def run(files, *more, text="What is due?", **options):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data)
        server = faulty(answering("Rent."), **options)
        finished = command("ask", text, "--attach", *(tmp_path / name for name in files), "--url", server.url, *more)
        return finished, [body["prompt"] for body in server.bodies("/completion")]

    return run


def stored_parts(app):
    (message,) = app.store.load(app.store.ids()[0]).ledger.spoken
    return [(part.source.label, isinstance(part, ImagePart)) for part in message.parts]


def test_pages_with_text_go_as_text_and_the_others_as_images_and_mail_brings_its_attachments(ask, app):
    mail = eml("See the lease.", attachments={"lease.pdf": pdf("Rent is 900 a month, paid ahead.", None)})
    finished, _ = ask({"in.eml": mail, "a/scan.png": image(), "b/scan.png": image("Another"), "c.docx": docx("Hi.")})
    assert finished.status == 0
    assert stored_parts(app) == [
        ("in.eml", False),
        ("in.eml/lease.pdf, page 1", False),
        ("in.eml/lease.pdf, page 2", True),
        ("scan.png", True),
        ("scan (2).png", True),
        ("c.docx", False),
    ]


def test_a_real_server_is_sent_a_scanned_page_or_word_that_it_went_unread(command, llama, app, tmp_path):
    (lease := tmp_path / "lease.pdf").write_bytes(pdf("Rent is 900 a month, paid ahead.", None))
    requests, warnings = {}, {}
    for sees in (True, False):
        known, server = set(app.store.ids()), llama(default=answering("Rent."), sees=sees)
        finished = command("ask", "What is due?", "--attach", lease, "--url", server.url)
        assert (finished.status, finished.out) == (0, "Rent.\n")
        (run_id,) = set(app.store.ids()) - known
        requests[sees], warnings[sees] = last_request(app.store.load(run_id).ledger), finished.err
        assert "Rent is 900" in requests[sees].body
    assert [len(images_of(requests[sees])) for sees in (True, False)] == [1, 0]
    assert ["lease.pdf, page 2 was not read" in requests[sees].body for sees in (True, False)] == [False, True]
    assert ["cannot read: lease.pdf, page 2." in warnings[sees] for sees in (True, False)] == [False, True]


def test_the_user_is_told_which_pages_a_model_that_cannot_see_left_unread(ask):
    finished, _ = ask({"lease.pdf": pdf("Rent is 900 a month, paid ahead.", None, None, "Signed by both of us.", None)})
    assert "This model cannot see images, so it cannot read: lease.pdf, pages 2–3, 5." in finished.err


def test_a_mails_attachment_that_cannot_be_read_is_told_of_and_the_mail_still_goes(ask, app):
    finished, _ = ask({"in.eml": eml("See this.", attachments={"broken.pdf": b"nothing"})})
    assert "in.eml/broken.pdf: It was not read. It is damaged" in finished.err
    assert stored_parts(app) == [("in.eml", False), ("in.eml/broken.pdf", False)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"nothing", "a.pdf: It is damaged"),
        ("a.txt", b"", "a.txt: It is empty"),
        ("a.zip", b"PK\3\4", "a.zip: "),
    ],
)
def test_a_file_that_cannot_be_read_stops_everything(ask, app, name, data, cause):
    finished, prompts = ask({"good.txt": b"Fine.", name: data})
    assert (finished.status, prompts, app.store.ids()) == (2, [], [])
    assert cause in finished.err


def test_what_does_not_fit_the_context_is_refused_whole_with_the_command_to_import_it(ask, app):
    finished, prompts = ask({"long.txt": b"word " * 4000}, context=16384)
    assert (finished.status, prompts, app.store.ids()) == (2, [], [])
    assert "With long.txt, the message takes about 20," in finished.err
    assert "records import WORKSPACE" in finished.err


def test_a_long_scan_is_refused_before_any_page_is_drawn(monkeypatch):
    monkeypatch.setattr(drawing, "draw_page", lambda *_: pytest.fail("a page was drawn"))
    with pytest.raises(TooLongError, match="more than the model's context of 8,192 tokens"):
        read_attachment(scanned_pdf(7), "scan.pdf", 8192)


def test_there_is_a_limit_on_files(ask):
    finished, _ = ask({f"{number}.txt": b"Hi." for number in range(attachments.MAX_FILES + 1)})
    assert "at most 20 attachments" in finished.err


def test_an_export_is_never_written_over_an_attached_file(ask, tmp_path):
    finished, _ = ask({"page.html": b"<html>Hi.</html>"}, "--out", tmp_path / "page.html")
    assert "never written to" in finished.err


def test_a_message_may_be_an_attachment_alone_and_is_then_named_after_it(ask, app):
    ask({"note.txt": b"Hi."}, text="")
    assert [run.title for run in app.store.listing()] == ["note.txt"]
