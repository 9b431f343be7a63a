"""Files as people save them, in which text could go missing or change its meaning with no word said."""

import base64

import pytest

from glimmer_desktop.documents.document import Page
from glimmer_desktop.documents.drawing import locate
from glimmer_desktop.documents.reading import read_bytes
from glimmer_desktop.ledger.content import Source
from tests.documents.making import SCAN, drawn_pdf, eml, marked_docx, message, msg, paragraph, printed, scanned_pdf

CLAUSES = "\n".join(" ".join(f"word{line}x{word}" for word in range(8)) for line in range(12))
PARTED = b"Subject: Rent\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello.\n--b\n%s\n--b--\n"


def read(data, name):
    return next(read_bytes(data, name))


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("8", "<w:strike/>") + run("00", "<w:dstrike/>") + run("900"), "[Struck out: 800]900"),
        (run("900", '<w:strike w:val="0"/>'), "900"),
        (run("$500") + run("1", '<w:vertAlign w:val="superscript"/>'), "$500¹"),
        (f"<w:f><w:num>{run(1)}</w:num><w:den>{run(2)}</w:den></w:f>", "(1)/(2)"),
        (f"<w:sSup><w:e>{run(10)}</w:e><w:sup>{run(6)}</w:sup></w:sSup>", "10^(6)"),
        (
            f"<w:AlternateContent><w:Choice><w:symEx/></w:Choice><w:Fallback>{run('❌')}</w:Fallback></w:AlternateContent>",
            "❌",
        ),
        ('<w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:footnoteReference w:id="1"/>', "[Footnote 1]\n[Footnote 1: Net]"),
    ],
)
def test_a_word_paragraph_keeps_its_meaning(runs, text):
    data = marked_docx(f"<w:p>{runs}</w:p>", footnotes=f'<w:footnote w:id="1">{paragraph("Net")}</w:footnote>')
    assert read(data, "a.docx").pages == (Page(text),)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("$500<sup>1</sup> 2", "$500¹ 2"),
        ('<span style="text-decoration: line-through"><span>8</span>00</span> 900', "[Struck out: 800] 900"),
        ("<table><tr><td>a<td>b<td>c<tr><td colspan=2>Total<td>3</table>", "a | b | c\nTotal | | 3"),
        ("<table><tr><td rowspan=2>a<td>b<td>c<tr><td>2<td>3<tr><td>x</table>", "a | b | c\n| 2 | 3\nx"),
        ("<select><option>Yes<option selected>No</select>", "Yes\n☒ No"),
        ("<ol type=a><li>x<li value=4>y<li>z</ol>", "a. x\nd. y\ne. z"),
    ],
)
def test_html_keeps_its_meaning(markup, text):
    document = read(markup.encode(), "a.html")
    assert (document.pages, document.notes) == ((Page(text),), ())


@pytest.mark.parametrize("opened", ["<!--", "<style>", "<script>", "<a b='", "<a ", "<?", "</"])
@pytest.mark.parametrize("name", ["a.html", "a.eml", "a.msg"])
def test_html_that_leaves_something_open_says_that_its_end_may_be_missing(opened, name):
    markup = f"{opened}Due in May"
    made = {"a.html": markup.encode(), "a.eml": eml(markup, subtype="html"), "a.msg": msg(more={0x1013: markup})}
    assert read(made[name], name).notes == ("Its HTML is cut short or damaged, so the end of its text may be missing.",)


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "5 €"),
        ("windows-874", "cp874", "ค่าเช่า"),
        ("gb2312", "gbk", "朱镕基"),
        ("ks_c_5601-1987", "cp949", "똠방"),
        ("Shift_JIS", "cp932", "①髙橋"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("punycode", "utf-8", "rent-due"),
    ],
)
def test_a_charset_is_read_as_mail_programs_mean_it(label, encoding, text):
    data = text.encode(encoding)
    head = f"Subject: =?{label}?B?{base64.b64encode(data).decode()}?=\nContent-Type: text/plain; charset={label}\n\n"
    assert read(head.encode() + data, "a.eml").pages == (Page(f"Subject: {text}\n\n{text}"),)


def test_an_attached_message_in_base64_is_read():
    part = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n" + base64.encodebytes(eml("Due."))
    _, attached = read_bytes(PARTED % part, "a.eml")
    assert attached.pages[0].text.endswith("\n\nDue.")


def test_a_read_receipt_and_a_footer_after_the_last_part_are_read():
    part = b"Content-Type: message/disposition-notification\n\nDisposition: displayed\n"
    text = read(PARTED % part + "Grüße".encode(), "a.eml").pages[0].text
    assert text.endswith("Hello.\n\nDisposition: displayed\n\nGrüße")


@pytest.mark.parametrize("sender", ["", '"Ana Ruiz"@example.com'])
def test_a_mailbox_is_split_whoever_the_sender_is(sender):
    assert len(list(read_bytes((f"From {sender} Mon Mar  2 09:30:00 2026\n".encode() + eml()) * 2, "a.mbox"))) == 2


def test_an_appointment_says_that_its_fields_are_not_read():
    assert "not its other fields" in read(msg(more={0x001A: "IPM.Appointment"}), "a.msg").notes[0]


@pytest.mark.parametrize(
    "data",
    [
        scanned_pdf(stamp="CONFIDENTIAL COPY DO NOT DISTRIBUTE\n" * 40),
        drawn_pdf("q 150 0 0 300 50 300 cm /Scan Do Q " + printed("Page 3 of 9")),
        drawn_pdf(printed("3"), page="/Annots [<< /Subtype /Ink /Rect [9 9 500 500] >>]"),
    ],
    ids=["watermark", "receipt", "handwriting"],
)
def test_a_page_whose_text_is_only_a_watermark_or_a_number_is_unread(data):
    assert read(data, "a.pdf").pages[0].unread


def test_a_large_picture_beside_much_text_is_named_and_the_passage_is_still_found():
    data = drawn_pdf(SCAN + printed(CLAUSES))
    (page,) = read(data, "a.pdf").pages
    assert page == Page(f"{CLAUSES}\n[Picture: look at the page]")
    assert locate(data, Source("a.pdf", 1), page.text[-60:])


@pytest.mark.parametrize(
    ("kind", "label"), [("Stamp", "Stamp"), ("Ink", "Drawn on the page"), ("StrikeOut", "Some words are struck out")]
)
def test_a_mark_on_a_printed_page_is_named(kind, label):
    data = drawn_pdf(printed(CLAUSES), page=f"/Annots [<< /Subtype /{kind} /Rect [9 9 99 99] >>]")
    assert read(data, "a.pdf").pages == (Page(f"{CLAUSES}\n[{label}: look at the page]"),)


@pytest.mark.parametrize(("stray", "shown"), [(b"\xe3\x81", "\ufffd"), (b"\0", "")])
def test_one_stray_byte_does_not_garble_the_rest_of_a_text(stray, shown):
    line = "Grüße aus Köln. 請求書です。 Due in May: 5 €"
    assert read(line.encode() + stray + line.encode(), "a.txt").pages == (Page(line + shown + line),)


def test_a_table_in_a_cell_does_not_move_the_cells_after_it():
    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{cell}</w:tc>" for cell in cells) + "</w:tr>"

    inner = f"<w:tbl>{row(paragraph('a'), paragraph('b'))}{row(paragraph('c'), paragraph('d'))}</w:tbl>"
    data = marked_docx(f"<w:tbl>{row(inner, paragraph('900'))}</w:tbl>")
    assert read(data, "a.docx").pages == (Page("[Table: a / b; c / d] | 900"),)


def test_a_row_that_starts_in_a_later_column_says_so():
    row = f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr><w:tc>{paragraph("900")}</w:tc></w:tr>'
    assert read(marked_docx(f"<w:tbl>{row}</w:tbl>"), "a.docx").pages == (Page(" | 900"),)


def test_plain_text_is_kept_beside_html_that_says_next_to_nothing():
    mail = message(CLAUSES)
    mail.add_alternative('<img src="cid:a" alt="Offer">', subtype="html")
    assert read(mail.as_bytes(), "a.eml").pages[0].text.endswith(f"[Picture: Offer]\n\n{CLAUSES}")


def test_a_file_that_is_pinned_to_a_page_is_named():
    pinned = "/Annots [<< /Subtype /FileAttachment /Rect [9 9 29 29] /FS << /Type /Filespec /F (annex.docx) >> >>]"
    data = drawn_pdf(printed("Lease"), page=pinned)
    assert read(data, "a.pdf").pages == (Page("Lease\n[Pinned file, not read: annex.docx]"),)


def test_a_few_letters_that_a_font_does_not_name_show_as_missing():
    data = drawn_pdf(printed("The rent for each month of the lease is 9\x05\x06 euros."))
    assert read(data, "a.pdf").pages == (Page("The rent for each month of the lease is 9\ufffd\ufffd euros."),)


@pytest.mark.parametrize(
    ("name", "data", "is_told"),
    [
        ("a.html", b'<p>Pay <a href="https://pay.example/1">here</a>.', True),
        ("a.html", b'<p>See <a href="#terms">below</a>.', False),
        ("a.docx", marked_docx(paragraph("Pay here."), hyperlink=""), True),
        ("a.docx", marked_docx(paragraph("Pay here.")), False),
    ],
    ids=["html", "html within the page", "word", "word with none"],
)
def test_it_is_said_that_the_addresses_of_links_were_not_read(name, data, is_told):
    assert any("without their addresses" in note for note in read(data, name).notes) == is_told
