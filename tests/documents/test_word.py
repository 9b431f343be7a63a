import io
import zipfile

import pytest

from glimmer_desktop.documents.reading import read_bytes
from tests.documents.making import compound, docx, image, marked_docx, paragraph

RECORDED, TYPED = "<w:r><w:lastRenderedPageBreak/></w:r>", '<w:r><w:br w:type="page"/></w:r>'
LEVEL = '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + LEVEL.format(0, "decimal", "%1.")
    + LEVEL.format(1, "decimal", "%1.%2")
    + LEVEL.format(2, "lowerLetter", "(%3)")
    + LEVEL.format(3, "lowerRoman", "(%4)")
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def clause(text, level, listed=1, more=""):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{listed}"/></w:numPr>{more}')


def table(*rows):
    cells = ("".join(f"<w:tc><w:p>{cell}</w:p></w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def read(data):
    return list(read_bytes(data, "a.docx"))


def pages(body, **parts):
    return [page.text for page in read(marked_docx(body, **parts))[0].pages]


def test_a_table_has_a_line_for_each_row_and_keeps_its_empty_cells():
    body = table([run("Item"), run("Net"), run("Tax")], [run("Rent"), "", run("0")])
    assert pages(body) == ["Item | Net | Tax\nRent |  | 0"]


def test_a_row_with_nothing_in_it_has_no_bars():
    (document,) = read_bytes(marked_docx(table([run("a"), run("b")], ["", ""])), "a.docx")
    assert document.pages[0].text == "a | b"


def test_clauses_have_the_numbers_that_word_shows():
    body = "".join(clause("x", level) for level in (0, 1, 1, 2, 2, 3, 3, 3, 3, 0, 1, 2)) + clause("x", 0, listed=2)
    assert pages(body, numbering=NUMBERING)[0].split()[::2] == [
        "1.", "1.1", "1.2", "(a)", "(b)", "(i)", "(ii)", "(iii)", "(iv)", "2.", "2.1", "(a)", "1.",
    ]  # fmt: skip


def test_a_clause_is_numbered_by_the_style_that_its_own_is_based_on():
    styles = (
        '<w:style w:styleId="Head"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="Own"><w:basedOn w:val="Head"/></w:style>'
    )
    assert pages(paragraph("Term", '<w:pStyle w:val="Own"/>'), numbering=NUMBERING, styles=styles) == ["1. Term"]


def test_tracked_changes_are_read_as_accepted_and_noted():
    body = (
        f"<w:p>{run('Rent is ')}<w:del><w:r><w:delText>800</w:delText></w:r></w:del><w:ins>{run('900')}</w:ins></w:p>"
    )
    (document,) = read(marked_docx(body))
    assert document.pages[0].text == "Rent is 900"
    assert "tracked changes" in document.notes[0]


def test_a_deleted_clause_takes_no_number():
    body = clause("a", 0) + clause("", 0, more="<w:rPr><w:del/></w:rPr>") + clause("b", 0)
    assert pages(body, numbering=NUMBERING) == ["1. a\n\n2. b"]


def test_headers_footers_footnotes_and_comments_are_read():
    body = f'<w:p>{run("Rent")}<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="0"/></w:r></w:p>'
    parts = {
        "header1": paragraph("Draft"),
        "header2": paragraph("Draft"),
        "footer1": paragraph("Acme Ltd"),
        "footnotes": f'<w:footnote w:id="7">{paragraph("Net of tax.")}</w:footnote>',
        "comments": f'<w:comment w:id="0" w:author="Bo">{paragraph("Too low?")}</w:comment>',
    }
    assert pages(body, **parts) == [
        "[Header: Draft]\n\nRent[Footnote 1]\n[Footnote 1: Net of tax.]\n[Comment 1 by Bo: Too low?]\n\n"
        "[Footer: Acme Ltd]"
    ]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{paragraph('Urgent')}</w:txbxContent>"
    body = f"<w:p><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></w:p>"
    assert pages(body) == ["Urgent"]


def test_a_field_gives_its_result_and_not_its_code():
    assert pages(f"<w:p><w:r><w:instrText>REF _Ref1</w:instrText></w:r>{run('4.2')}</w:p>") == ["4.2"]


def test_pages_end_where_word_recorded_and_a_typed_break_counts_once():
    body = f"<w:p>{run('one ')}{RECORDED}{run('two')}{TYPED}</w:p><w:p>{RECORDED}{run('three')}</w:p>"
    assert pages(body) == ["one", "two", "three"]


def test_a_row_over_the_end_of_a_page_starts_one_page():
    assert pages(table([run("a")], [RECORDED + run("b"), RECORDED + run("c")])) == ["a", "b | c"]


def test_a_clause_at_the_top_of_a_page_keeps_its_number():
    second = clause("b", 0).replace("<w:r>", RECORDED + "<w:r>")
    assert pages(clause("a", 0) + second, numbering=NUMBERING) == ["1. a", "2. b"]


def test_with_no_recorded_breaks_pages_end_at_paragraphs():
    (document,) = read(docx(*[f"Clause {number}. {'word ' * 100}End." for number in range(20)]))
    assert [page.text[-4:] for page in document.pages] == ["End."] * 4


def test_a_picture_is_a_document_and_a_logo_or_a_drawing_is_named():
    files = {"scan.png": image(), "logo.png": image(size=(80, 40)), "plan.emf": b"\1\0\0\0"}
    body = "<w:p>" + "".join(f'<blip r:embed="{name}"/>' for name in files) + "</w:p>"
    document, scan, plan = read(marked_docx(body, files))
    assert "[Picture: scan.png]" in document.pages[0].text
    assert document.notes == ("Left out as logos or icons: logo.png.",)
    assert (scan.name, scan.kind, scan.parent) == ("a.docx/scan.png", "image", "a.docx")
    assert plan.message.startswith("a.docx/plan.emf: This kind of image is not read.")


@pytest.mark.parametrize(
    ("stream", "advice"), [("WordDocument", "save it as .docx"), ("EncryptedPackage", "a copy that has no password")]
)
def test_an_old_or_encrypted_file_is_refused_with_what_to_do(stream, advice):
    assert advice in read(compound({stream: b"x"}))[0].reason


def test_text_that_unpacks_past_the_limit_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(docx("a")), "a") as archive:
        archive.getinfo("word/document.xml").file_size = 10**9
        archive.writestr("more", "")
    assert "Unpacked, its text is larger than the limit of 50 MB" in read(file.getvalue())[0].reason


def test_endless_nesting_is_refused():
    assert "nested too deeply" in read(marked_docx("<w:sdt>" * 5000 + "</w:sdt>" * 5000))[0].reason
