import base64
import html
import io
import random
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from glimmer_desktop.documents import limits
from glimmer_desktop.documents.document import Document, Page, Refusal
from glimmer_desktop.documents.drawing import draw_page, page_image
from glimmer_desktop.documents.finding import span_of
from glimmer_desktop.documents.naming import Names
from glimmer_desktop.documents.paging import PAGE_CHARACTERS, paged
from glimmer_desktop.documents.reading import read_bytes, read_file
from glimmer_desktop.ledger.content import Source
from tests.documents.making import docx, eml, image, mbox, message, msg, pdf, tiff

seeded = settings(derandomize=True, max_examples=60, deadline=None)
GERMAN = "Die Miete für März beträgt 900 € und ist spätestens am fünften fällig."
AWKWARD = ("From", "Grüße", "€4,250", "字", "🙂", "<b>", "&amp;", "=?utf-8?q?a?=", "=41", "--", ".", "To:")
SAMPLES = {
    "a.pdf": lambda: pdf("Rent", None),
    "a.docx": lambda: docx("Rent", "Term"),
    "a.eml": lambda: eml("<p>Grüße</p>", "Grüße", {"é.txt": b"Due", "m": message()}, "html"),
    "a.mbox": lambda: mbox(eml(), eml()),
    "a.msg": lambda: msg(attachments={"a.txt": b"Due"}),
    "a.html": lambda: b'<meta charset="utf-8"><ol start=3><li>a<![if x]>&#233;<table><tr><td>b<td><img src=x></table>',
    "a.png": lambda: image(size=(60, 40)),
    "a.jpg": lambda: image(size=(60, 40), kind="JPEG"),
    "a.tif": lambda: tiff("red", "blue"),
}


def read(data, name):
    (found,) = read_bytes(data, name)
    return found


def damaged(data, seed):
    """The bytes with a few changed, cut out or repeated."""
    dice, changed = random.Random(seed), bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at, length = dice.randrange(len(changed) + 1), dice.choice([1, 1, 4, 40])
        piece = changed[at : at + length]
        changed[at : at + length] = dice.choice([dice.randbytes(length), b"\xff" * length, b"", piece * 2])
    return bytes(changed)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_documents_or_refusals_and_never_raises(name):
    data = SAMPLES[name]()
    for seed in range(60):
        found = list(read_bytes(damaged(data, seed), name))
        assert all(isinstance(each, Refusal) or each.pages for each in found), seed
        assert len({each.name for each in found}) == len(found) > 0, seed


@pytest.mark.parametrize(
    ("name", "kind"), [("a.pdf", "pdf"), ("a.docx", "word"), ("a.eml", "mail"), ("a.msg", "mail"), ("a.png", "image")]
)
def test_a_file_is_known_by_its_bytes_whatever_its_name(name, kind):
    assert next(read_bytes(SAMPLES[name](), "file.dat")).kind == kind


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt", b"", "It is empty."),
        ("a.bin", bytes(range(256)) * 4, "It is not a PDF, a Word document"),
        ("a.doc", b"{\\rtf1 Rent}", "Save it as .docx or PDF."),
        ("a.zip", b"PK\3\4", "It is an archive."),
        ("winmail.dat", b"\x78\x9f\x3e\x22\0\0", "save it as .msg"),
        ("a.mbox", mbox(eml()).replace(b"\n", b"\r"), "is not a mailbox"),
        ("a.pdf", b"<html>Please sign in</html>", "is not a .pdf file"),
        ("a.jpg", image(kind="JPEG")[:-900], "The image is damaged."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_refused_with_a_reason(name, data, reason):
    assert reason in read(data, name).reason


def test_an_image_with_too_many_pixels_is_refused_before_it_is_decoded():
    small = image(size=(60, 40), kind="BMP")
    claiming = small[:18] + struct.pack("<ii", 11_000, 11_000) + small[26:]
    assert read(claiming, "a.bmp").reason == "It has 11,000 × 11,000 pixels. The limit is 120 megapixels."


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.docx", lambda lines: docx(*lines)),
        ("a.eml", lambda lines: eml("\n".join(lines))),
        ("a.mbox", lambda lines: mbox(eml("\n".join(lines)))),
        ("a.msg", lambda lines: msg("\r\n".join(lines))),
        ("a.html", lambda lines: ("<meta charset=utf-8><p>" + "<p>".join(map(html.escape, lines))).encode()),
    ],
)
@settings(seeded, max_examples=15)
@given(st.lists(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=30).map(" ".join), min_size=1, max_size=5))
def test_the_words_that_were_written_are_the_words_that_are_read(name, write, lines):
    written, found = " ".join(lines).split(), read(write(lines), name).pages[0].text.split()
    assert found[-len(written) :] == written


def test_a_file_that_is_missing_or_too_large_is_refused(tmp_path):
    with (large := tmp_path / "large.pdf").open("wb") as file:
        file.write(b"%PDF-1.7")
        file.truncate(limits.MAX_BYTES + 1)
    assert "limit of 250 MB" in next(read_file(large)).reason
    assert "cannot be opened" in next(read_file(tmp_path / "gone.pdf")).reason


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_the_same_in_each_encoding_and_line_end(encoding):
    assert read(f"{GERMAN}\xa0 \r\nEnde\r\n".encode(encoding), "a.txt").pages == (Page(f"{GERMAN}\nEnde"),)


@seeded
@given(st.lists(st.tuples(st.sampled_from(["word ", "A sentence. ", "字", "\n", "\n\n"]), st.integers(1, 900))))
def test_pages_are_short_and_lose_nothing(runs):
    text = "".join(piece * times for piece, times in runs)
    pages = paged(text)
    assert max(len(page.text) for page in pages) <= PAGE_CHARACTERS
    assert "".join("".join(page.text.split()) for page in pages) == "".join(text.split())


def test_adding_to_a_text_moves_none_of_its_earlier_pages():
    text = "".join(f"Paragraph {number} {'word ' * 70}\n\n" for number in range(40))
    assert paged(text * 2)[: len(paged(text)) - 1] == paged(text)[:-1]


@seeded
@given(st.lists(st.text("aA/\\. (2)\n\u202e", max_size=6)))
def test_names_differ_and_are_one_step_of_a_path(wanted):
    names = list(map(Names().take, wanted))
    assert len({name.casefold() for name in names}) == len(wanted)
    assert all(name.strip(".") and name.isprintable() and "/" not in name for name in names)


def test_a_passage_is_found_whatever_its_spacing_and_quotes():
    text = "So the Tenant’s ﬁnal\nnotice ends it."
    assert text[slice(*span_of("…tenant's final notice", text))] == "Tenant’s ﬁnal\nnotice"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<style>p {}</style><script>a<b</script><p>R&amp;D <b>cost</b>s</p>then\n  more", "R&D costs\n\nthen more"),
        ("<table><tr><td><p>a</p><td><td>c<tr><td>1<td>2<td>3</table>", "a | | c\n1 | 2 | 3"),
        ("<ol start=4><li>a<li>b<ul><li>c</ul></ol>", "4. a\n5. b\n\n• c"),
        ("<pre>a  b\nc</pre>d<br>e", "a  b\nc\n\nd\ne"),
        ("Rent <del>800</del> 900 <![if x]>&", "Rent [Struck out: 800] 900 &"),
    ],
)
def test_html_reads_as_it_is_shown(markup, text):
    assert read(markup.encode(), "a.html").pages == (Page(text),)


def test_html_keeps_the_pictures_that_it_holds_and_fetches_no_other(tmp_path):
    (tmp_path / "near.png").write_bytes(image())
    markup = f'<img src="near.png" alt="Plan"><img src="data:image/png;base64,{base64.b64encode(image()).decode()}">'
    (path := tmp_path / "a.html").write_text(markup)
    page, held = read_file(path)
    assert page.pages[0].text == "[Picture: Plan] [Picture: picture 1.png]"
    assert "1 picture or the like from elsewhere" in page.notes[0]
    assert held.name == "a.html/picture 1.png"


def test_each_sheet_of_a_tiff_is_an_unread_page_that_can_be_drawn():
    document = read(tiff("red", "blue"), "fax.tif")
    assert isinstance(document, Document)
    assert document.pages == (Page("", unread=True),) * 2
    second = draw_page(document.data, Source("fax.tif", 2))
    assert Image.open(io.BytesIO(second.data)).getpixel((9, 9)) == (0, 0, 255)


def test_a_fax_is_drawn_in_the_shape_of_its_paper():
    assert page_image(image(size=(400, 250), kind="TIFF", dpi=(200, 100)), Source("fax"), 10**6).size == (400, 500)


def test_a_photograph_is_drawn_upright():
    (exif := Image.Exif())[0x0112] = 6
    assert page_image(image(size=(600, 400), kind="JPEG", exif=exif), Source("a"), 60_000).size == (200, 300)
