import base64
import tracemalloc

import pytest

from glimmer_desktop.documents import limits
from glimmer_desktop.documents.document import Refusal
from glimmer_desktop.documents.reading import read_bytes, read_file
from tests.documents.making import docx, eml, image, mbox, message, msg, outlook_message, pdf

HEAD = b"From: ana@example.com\r\nSubject: Rent\r\n"


def read(data, name="a.eml"):
    return list(read_bytes(data, name))


def body_of(document):
    return document.pages[0].text.partition("\n\n")[2]


def test_a_messages_fields_also_head_its_first_page():
    (mail,) = read(eml("Café at 9.", "Grüße"))
    assert mail.fields == {
        "from": "Ana Ruiz <ana@example.com>",
        "to": "office@example.org",
        "subject": "Grüße",
        "date": "2026-03-02T09:30:00+01:00",
    }
    assert mail.pages[0].text.endswith("Subject: Grüße\nDate: 2026-03-02T09:30:00+01:00\n\nCafé at 9.")


@pytest.mark.parametrize(("make", "inner", "name"), [(eml, message, "a.eml"), (msg, outlook_message, "a.msg")])
def test_attachments_at_every_depth_know_their_parent(make, inner, name):
    forwarded = inner(attachments={"lease.docx": docx("Term"), "all.zip": b"\0\1"})
    found = read(make(attachments={"bill.pdf": pdf("Due"), "fwd": forwarded}), name)
    assert [(each.name, each.parent, getattr(each, "kind", "refused")) for each in found] == [
        (name, None, "mail"),
        (f"{name}/bill.pdf", name, "pdf"),
        (f"{name}/fwd", name, "mail"),
        (f"{name}/fwd/lease.docx", f"{name}/fwd", "word"),
        (f"{name}/fwd/all.zip", f"{name}/fwd", "refused"),
    ]


def test_attachments_get_names_that_differ_and_hold_no_path():
    mail = message(attachments={"../a.txt": b"one", "b.txt": b"two"})
    mail.add_attachment(b"three", "application", "octet-stream", filename="b.txt")
    assert [each.name for each in read(mail.as_bytes())[1:]] == ["a.eml/-a.txt", "a.eml/b.txt", "a.eml/b (2).txt"]


def test_of_two_alternatives_the_one_that_a_mail_program_shows_is_read():
    (mail := message("Open this in a browser.")).add_alternative("<p>Rent is <b>900</b></p>", subtype="html")
    assert body_of(*read(mail.as_bytes())) == "Rent is 900"


def test_a_screenshot_in_the_text_is_a_document_and_a_logo_is_noted():
    mail = message('<img src="cid:a"><img src="cid:b">See above', subtype="html")
    for name, size in (("shot.png", (600, 400)), ("logo.png", (90, 30))):
        mail.add_related(image(size=size), "image", "png", filename=name, disposition="inline")
    document, shot = read(mail.as_bytes())
    assert shot.name == "a.eml/shot.png"
    assert document.notes == ("Left out as logos or icons: logo.png.",)


@pytest.mark.parametrize(
    ("charset", "content"),
    [("iso-8859-1", "cp1252"), ("us-ascii", "utf-8"), ("no-such", "utf-8"), ("utf-8", "cp1252"), ("utf-16", "utf-16")],
)
def test_text_is_right_though_its_charset_is_not(charset, content):
    text = "Die Miete für März beträgt 900 € und ist spätestens am fünften fällig."
    headers = f"Content-Type: text/plain; charset={charset}\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    assert body_of(*read(HEAD + headers.encode() + base64.b64encode(text.encode(content)))) == text


def test_a_header_in_raw_bytes_or_with_a_bad_date_is_kept():
    (mail,) = read("From: José <j@>\nDate: last week\n\nHi".encode())
    assert mail.fields == {"from": "José <j@>", "date": "last week"}


@pytest.mark.parametrize(
    "data",
    [
        HEAD + b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\r\n\r\nMIAG",
        HEAD + b'Content-Type: multipart/encrypted; boundary="b"\r\n\r\n--b\r\n\r\nx\r\n--b--',
        eml("-----BEGIN PGP MESSAGE-----\nabc"),
        msg(more={0x001A: "IPM.Note.SMIME"}),
    ],
    ids=["S/MIME", "PGP/MIME", "PGP", "Outlook"],
)
def test_encrypted_mail_is_refused(data):
    (refusal,) = read(data)
    assert refusal.reason.startswith("It is encrypted mail.")


def test_an_attachment_is_decoded_though_its_headers_end_in_a_space():
    _, attached = read(eml(attachments={"keys.txt": b"Two keys"}).replace(b"base64\n", b"base64 \n"))
    assert attached.pages[0].text == "Two keys"


def test_a_message_that_was_cut_short_says_so():
    assert "cut short" in read(eml(attachments={"a.txt": b"word " * 200})[:-300])[0].notes[0]


def test_attachments_past_the_limit_on_depth_are_refused_by_name():
    mail = message()
    for _ in range(limits.MAX_DEPTH + 1):
        mail = message(attachments={"m": mail})
    *documents, refusal = read(mail.as_bytes())
    assert len(documents) == limits.MAX_DEPTH + 1
    assert "levels deep" in refusal.reason


def test_a_mailbox_gives_each_message_and_one_bad_message_costs_no_other():
    sealed = HEAD + b"Content-Type: application/pkcs7-mime\r\n\r\nMIAG\n"
    found = read(mbox(eml("Hi\n\nFrom now on, pay."), sealed, eml(), eml(subject="Keys")), "Inbox")
    assert [(each.name, isinstance(each, Refusal)) for each in found] == [
        ("Inbox/2026-03-02 Rent", False),
        ("Inbox/message 2", True),
        ("Inbox/2026-03-02 Rent (2)", False),
        ("Inbox/2026-03-02 Keys", False),
    ]
    assert body_of(found[0]) == "Hi\n\nFrom now on, pay."


def test_a_line_that_starts_with_from_and_was_not_escaped_starts_no_message():
    assert len(read(mbox(eml("Hi\n\nFrom Monday at 10:30 we are shut.")).replace(b">From", b"From"), "a.mbox")) == 1


def test_a_mailbox_is_not_held_in_memory(tmp_path):
    read(mbox(one := eml(("word " * 14 + "\n") * 150)), "a.mbox")
    (path := tmp_path / "a.mbox").write_bytes(mbox(*[one] * 200))
    tracemalloc.start()
    count = sum(1 for _ in read_file(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 200
    assert peak < path.stat().st_size / 3


def test_an_outlook_message_has_its_people_and_its_date():
    (mail,) = read(msg("Größe"), "a.msg")
    assert mail.fields == {
        "from": "Ana Ruiz <ana@example.com>",
        "cc": "Bo <bo@example.org>",
        "subject": "Rent",
        "date": "2026-03-02T08:30:00+00:00",
    }
    assert body_of(mail) == "Größe"


def test_an_outlook_message_in_html_is_read_in_its_code_page():
    assert body_of(*read(msg("", more={0x1013: "<p>Срок</p>".encode("cp1251"), 0x3FDE: 1251}), "a.msg")) == "Срок"


def test_a_signed_outlook_message_is_read():
    signed = msg("", attachments={"smime.p7m": eml("Agreed.")}, more={0x001A: "IPM.Note.SMIME.MultipartSigned"})
    assert body_of(*read(signed, "a.msg")) == "Agreed."
