"""Small odd files, each of which once raised or took time by the square of its size."""

import time

import pytest

from glimmer_desktop.documents.reading import read_bytes
from glimmer_desktop.workspace import kinds
from tests.documents.making import marked_docx, paragraph
from tests.workspace.imported import imported

SCHEME = '<w:abstractNum w:abstractNumId="0">%s</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
STYLE = '<w:style w:styleId="{}"><w:basedOn w:val="{}"/></w:style>'


def typed(kind):
    return f"Subject: Rent\nContent-Type: {kind}\n\nDue".encode()


FILES = {
    "semicolons.eml": lambda: typed('text/plain; a="' + ";" * 200_000),
    "zero.eml": lambda: typed("text/plain; charset*=\0'b'c"),
    "misnumbered.eml": lambda: typed("application/pkcs7-mime; a*=a;a*0=b"),
    "accents.txt": lambda: ("\ufeffa" + "\u0315\u0300" * 60_000).encode(),
    "levels.docx": lambda: marked_docx(
        paragraph("a", '<w:numPr><w:numId w:val="1"/></w:numPr>') * 2_000, numbering=SCHEME % ("<w:lvl/>" * 20_000)
    ),
    "styles.docx": lambda: marked_docx(
        paragraph("a", '<w:pStyle w:val="0"/>') * 200, styles="".join(STYLE.format(at, at + 1) for at in range(3_000))
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_an_odd_file_is_read_or_refused_at_once(name):
    data, began = FILES[name](), time.process_time()
    assert [found.name for found in read_bytes(data, name)] == [name]
    assert time.process_time() - began < 3


def test_a_cell_with_a_run_of_accents_is_imported_at_once():
    cell, began = "\u0315\u0300" * 12_000, time.process_time()
    assert imported(f"name,net\nAna,1\nBo,{cell}\n").records[1]["net"] == cell
    assert time.process_time() - began < 5


def test_a_letter_and_its_accent_are_joined_wherever_they_stand():
    (document,) = read_bytes(("\ufeffx" + "e\u0301\u1112\u1161\u11ab" * 900).encode(), "a.txt")
    assert document.pages[0].text == "x" + "é한" * 900


@pytest.mark.parametrize("cell", ["9" * 100_000 + "x", " " * 30_000 + "x"], ids=["digits", "spaces"])
def test_a_long_cell_is_at_once_found_to_be_no_number(cell):
    began = time.process_time()
    assert kinds.reading(kinds.POINT, cell) is None
    assert kinds.misfits(kinds.MEASURE, [cell]) == {cell}
    assert time.process_time() - began < 3
