import hashlib
import io
import signal
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from glimmer_desktop.documents import limits
from glimmer_desktop.documents.document import LINKS_UNREAD, Page
from glimmer_desktop.documents.drawing import draw_page, locate, page_image
from glimmer_desktop.documents.pdf.calls import READER
from glimmer_desktop.documents.pdf.pipe import send
from glimmer_desktop.documents.reading import read_bytes
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.images.fitting import TOKEN_BUDGET, image_tokens
from glimmer_desktop.ledger.content import Source
from tests.documents.making import SCAN, drawn_pdf, pdf, printed, scanned_pdf, stream

FIRST = Source("a.pdf", 1)
PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")


def read(data):
    (found,) = read_bytes(data, "a.pdf")
    return found


def rc4(key, data):
    state, other, result = list(range(256)), 0, bytearray()
    for at in range(256):
        other = (other + state[at] + key[at % len(key)]) % 256
        state[at], state[other] = state[other], state[at]
    other = 0
    for count, byte in enumerate(data, 1):
        other = (other + state[at := count % 256]) % 256
        state[at], state[other] = state[other], state[at]
        result.append(byte ^ state[(state[at] + state[other]) % 256])
    return bytes(result)


def encrypted(text, password):
    """A PDF under the standard's oldest encryption, whose owner forbids copying."""
    owner, allowed = bytes(32), -64
    key = hashlib.md5((password + PADDING)[:32] + owner + allowed.to_bytes(4, "little", signed=True) + b"id").digest()
    lock = f"<< /Filter /Standard /V 1 /R 2 /P {allowed} /O <{owner.hex()}> /U <{rc4(key[:5], PADDING).hex()}> >>"
    contents = rc4(hashlib.md5(key[:5] + b"\7\0\0\0\0").digest()[:10], printed(text).encode())
    return drawn_pdf(contents, objects=[lock], trailer="/Encrypt 5 0 R /ID [(id) (id)]")


def endless():
    """A PDF whose page draws a group that draws a group twenty times, and so on."""
    group = "/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /Next %d 0 R >> >>"
    return drawn_pdf("/Group Do", objects=[stream(b"/Next Do " * 20, group % (6 + at)) for at in range(9)] + ["null"])


def test_each_page_has_its_text_and_a_scan_is_told_from_a_blank_page():
    assert read(pdf("Rent is €900.\nDue monthly.", None, "")).pages == (
        Page("Rent is €900.\nDue monthly."),
        Page("", unread=True),
        Page(""),
    )


def test_a_scan_that_has_only_a_stamp_as_text_is_unread():
    assert read(scanned_pdf(stamp="ACME-000123\nPage 1 of 9")).pages == (Page("ACME-000123\nPage 1 of 9", True),)


def test_a_scan_inside_a_group_is_unread():
    group = stream(b"/Scan Do", "/Subtype /Form /BBox [0 0 1 1] /Resources << /XObject << /Scan 4 0 R >> >>")
    data = drawn_pdf(SCAN.replace("/Scan", "/Group") + printed("7") + "%/Scan", objects=[group])
    assert read(data).pages[0].unread


def test_a_scan_with_recognised_text_over_it_is_read():
    assert read(drawn_pdf(SCAN + "3 Tr " + printed("Total 12.50"))).pages == (Page("Total 12.50"),)


def test_a_short_letter_with_a_logo_is_read():
    assert read(drawn_pdf("q 90 0 0 40 400 760 cm /Scan Do Q " + printed("Thanks."))).pages == (Page("Thanks."),)


def test_letters_that_are_only_outlines_are_unread():
    outlines = "".join(f"{at} 99 m 1 2 3 4 5 6 c 7 8 9 1 2 3 c f\n" for at in range(400))
    assert read(drawn_pdf(outlines + printed("3"))).pages[0].unread


def test_text_in_a_font_that_names_no_letters_is_unread_and_not_kept():
    font = (
        "<< /Type /Font /Subtype /Type0 /BaseFont /AAAAAA+Own /Encoding /Identity-H /DescendantFonts [<< /Type /Font "
        "/Subtype /CIDFontType2 /BaseFont /Own /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) >> >>] >>"
    )
    glyphs = "".join(f"{ord(letter) - 29:04x}" for letter in "Thetenantshallpay")
    assert read(drawn_pdf(f"BT /F 11 Tf 60 700 Td <{glyphs}> Tj ET", font=font)).pages == (Page("", unread=True),)


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ("early ter-\nmination", "early termination"),
        ("Ms Smith-\nJones", "Ms Smith-Jones"),
        ("a third-party or third-\nparty", "a third-party or third-party"),
    ],
)
def test_a_word_split_over_two_lines_is_joined(lines, text):
    assert read(pdf(lines)).pages[0].text == text


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("sideways", ["", "0 1 -1 0 800 0 cm ", "0 -1 1 0 0 800 cm "])
def test_lines_keep_their_order_however_a_page_is_turned(rotation, sideways):
    data = drawn_pdf(sideways + printed("First\nSecond\nThird"), page=f"/Rotate {rotation}", box="0 0 842 842")
    assert read(data).pages[0].text == "First\nSecond\nThird"


def test_a_ligature_becomes_its_letters():
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [35 /fi] >> >>"
    assert read(drawn_pdf(printed("of#ce"), font=font)).pages[0].text == "office"


def form():
    widget = "<< /Type /Annot /Subtype /Widget /Rect [60 600 260 620] /DA (/Helv 11 Tf 0 g) %s >>"
    states = "/AP << /N << /Yes 4 0 R /Off 4 0 R >> >>"
    objects = [
        widget % "/FT /Tx /T (f1) /TU (Tenant) /V (Ana Ruiz)",
        widget % f"/FT /Btn /T (Pets) /V /Yes /AS /Yes {states}",
        widget % f"/FT /Btn /T (Smoker) /V /Off /AS /Off {states}",
        widget % "/FT /Tx /T (Empty)",
        "<< /Type /Annot /Subtype /Text /Rect [9 9 29 29] /Contents (Check this) >>",
    ]
    fields = "5 0 R 6 0 R 7 0 R 8 0 R"
    catalog = f"/AcroForm << /Fields [{fields}] >>"
    return drawn_pdf(printed("Application"), objects=objects, page=f"/Annots [{fields} 9 0 R]", catalog=catalog)


def test_filled_fields_and_comments_follow_the_printed_text():
    assert read(form()).pages[0].text.splitlines() == [
        "Application",
        "[Tenant: Ana Ruiz]",
        "[Pets: ticked]",
        "[Smoker: not ticked]",
        "[Comment: Check this]",
    ]


def ink_in(data, box):
    page = page_image(data, FIRST, 500_000).convert("L")
    place = (box.left * page.width, box.top * page.height, box.right * page.width, box.bottom * page.height)
    return page.crop(place).getextrema()[0] < 128


def test_a_filled_field_is_drawn_and_located():
    (box,) = locate(form(), FIRST, "Ana Ruiz")
    assert ink_in(form(), box)


@pytest.mark.parametrize("page", ["", "/Rotate 90", "/Rotate 180", "/Rotate 270 /CropBox [30 400 500 820]"])
def test_a_passage_is_located_where_it_is_drawn(page):
    data = drawn_pdf(printed("First line\nearly ter-\nmination"), page=page)
    boxes = locate(data, FIRST, "…Early termination…")
    assert [ink_in(data, box) for box in boxes] == [True, True]


def test_a_passage_that_is_not_on_the_page_has_no_place():
    assert locate(pdf("Rent"), FIRST, "Deposit") == []


@pytest.mark.parametrize("box", ["0 0 595 842", "0 0 14400 14400", "0 0 900000 3", "0 0 2 2"])
def test_a_page_of_any_size_is_drawn_within_the_budget(box):
    picture = draw_page(drawn_pdf(printed("Plan"), box=box), FIRST)
    assert image_tokens(*Image.open(io.BytesIO(picture.data)).size) <= TOKEN_BUDGET


def test_a_page_past_the_end_is_refused_with_the_last():
    with pytest.raises(BadInputError, match=r"a\.pdf: It has no page 3\. Its last is page 2"):
        draw_page(pdf("a", "b"), Source("a.pdf", 3))


def test_a_file_that_only_forbids_copying_is_read():
    assert read(encrypted("Rent", b"")).pages == (Page("Rent"),)


def test_a_file_that_needs_a_password_is_refused():
    assert "encrypted with a password" in read(encrypted("Rent", b"secret")).reason


def test_too_many_pages_are_refused():
    assert "limit of 10,000 pages" in read(drawn_pdf(*[""] * (limits.MAX_PAGES + 1))).reason


def test_a_file_that_a_pdf_carries_is_a_document():
    objects = ["<< /Type /Filespec /F (bill.txt) /EF << /F 6 0 R >> >>", stream(zlib.compress(b"Due"), "/Filter /Fl")]
    data = drawn_pdf(printed("Cover"), objects=objects, catalog="/Names << /EmbeddedFiles << /Names [(a) 5 0 R] >> >>")
    _, carried = read_bytes(data, "a.pdf")
    assert (carried.name, carried.parent, carried.pages) == ("a.pdf/bill.txt", "a.pdf", (Page("Due"),))


def test_a_page_that_takes_for_ever_costs_one_refusal(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 0.2)
    assert "takes more than 0.2 seconds" in read(endless()).reason
    monkeypatch.undo()
    assert read(pdf("Next")).pages == (Page("Next"),)


def test_a_crash_of_pdfium_costs_one_refusal():
    read(pdf("Started"))
    crash = signal.SIGTERM if sys.platform == "win32" else signal.SIGABRT
    threading.Timer(0.1, READER.process.send_signal, [crash]).start()
    assert "damaged" in read(endless()).reason
    assert read(pdf("Next")).pages == (Page("Next"),)


@pytest.mark.skipif(sys.platform == "win32", reason="it does not tell a kill from a crash")
def test_no_file_is_blamed_if_pdfium_is_killed(monkeypatch):
    def killing(pipe, message):
        if kills and kills.pop():
            READER.process.kill()
        send(pipe, message)

    monkeypatch.setattr("glimmer_desktop.documents.pdf.calls.send", killing)
    kills = [True]
    assert read(pdf("Sound")).pages == (Page("Sound"),)
    kills = [True, True]
    assert "PDF reader was killed" in read(pdf("Sound")).reason


def test_no_file_is_blamed_if_pdfium_does_not_start(monkeypatch):
    READER.stop()
    monkeypatch.setattr("glimmer_desktop.documents.pdf.calls._START", "import a_missing_library")
    assert "PDF reader did not start" in read(pdf("Sound")).reason
    monkeypatch.undo()
    assert read(pdf("Next")).pages == (Page("Next"),)


def test_threads_each_get_their_own_answer():
    texts = [f"Lease {number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: read(pdf(text)).pages[0].text, texts)) == texts


@pytest.mark.parametrize(
    ("target", "notes"),
    [("/A << /S /URI /URI (https://pay.example/1) >>", [LINKS_UNREAD]), ("/Dest [0 /Fit]", [])],
    ids=["to an address", "within the document"],
)
def test_the_address_behind_a_link_is_said_to_be_left_out(target, notes):
    link = f"/Annots [<< /Subtype /Link /Rect [0 0 99 20] {target} >>]"
    assert list(read(drawn_pdf(printed("Pay here"), page=link)).notes) == notes
