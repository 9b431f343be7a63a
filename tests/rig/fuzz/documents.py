"""The targets that read documents. Each sample holds words like `kept7`, which must not go missing in silence."""

import base64
import io
import re
import zipfile
from functools import cache
from xml.etree import ElementTree

from glimmer_desktop.documents.document import Document
from glimmer_desktop.documents.drawing import locate, page_image
from glimmer_desktop.documents.reading import read_bytes
from glimmer_desktop.ledger.content import Source
from tests.documents import making

from .mutating import restreamed, rezipped, scrambled

# The last words of a body, after whatever was done to the rest.
_LAST = " kept0 "
_RUN = "<w:r><w:t>kept{} </w:t></w:r>"
_BODY = (
    '<w:p><w:pPr><w:pStyle w:val="Clause"/><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr>{1}'
    '<w:r><w:footnoteReference w:id="1"/><w:commentReference w:id="1"/><w:br w:type="page"/><w:sym w:char="F0FE"/>'
    "</w:r></w:p><w:p><w:pPr><w:sectPr/></w:pPr><w:ins>{2}</w:ins><w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    '</w:p><w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr><w:p>{3}<w:lastRenderedPageBreak/></w:p></w:tc>'
    "<w:tc><w:tbl><w:tr><w:tc><w:p>{4}</w:p></w:tc></w:tr></w:tbl></w:tc></w:tr></w:tbl><w:sdt><w:sdtContent><w:p>{5}"
    '<w:r><w:drawing><w:blip r:embed="a.png"/><w:txbxContent><w:p>{6}</w:p></w:txbxContent></w:drawing></w:r></w:p>'
    '</w:sdtContent></w:sdt><w:p><w:ffData><w:checkBox><w:checked/></w:checkBox><w:ddList><w:result w:val="0"/>'
    '<w:listEntry w:val="a"/></w:ddList></w:ffData>{7}</w:p><w:sectPr><w:type w:val="nextPage"/></w:sectPr>'
).format(*map(_RUN.format, range(8)))
_LEVEL = '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="{}"/><w:lvlText w:val="%1.%2"/></w:lvl>'
_PARTS = {
    "numbering": f'<w:abstractNum w:abstractNumId="0">{_LEVEL.format(0, "upperRoman")}{_LEVEL.format(1, "lowerLetter")}'
    '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="1">'
    '<w:startOverride w:val="3"/></w:lvlOverride></w:num>',
    "styles": '<w:style w:styleId="Clause"><w:basedOn w:val="Clause"/><w:pPr><w:numPr/></w:pPr></w:style>',
    "footnotes": f'<w:footnote w:id="1">{making.paragraph("A note")}</w:footnote>',
    "comments": f'<w:comment w:id="1" w:author="Bo">{making.paragraph("Why?")}</w:comment>',
    "header1": making.paragraph("Draft"),
}
# Word shows a run of text that lies within nothing but these.
_SHOWN = ("document", "body", "p", "r", "ins", "tbl", "tr", "tc", "sdt", "sdtContent", "drawing", "txbxContent")
_HTML = (
    '<html><meta charset="utf-8"><title>Rent</title><style>p {}</style><!-- a --><ol start=3><li>Grüße<![if x]>&#233;'
    '</ol><table><tr><td rowspan=2 colspan=2>b<tr><td><img src=x alt="y"></table>'
    "<pre> a\n b</pre><del>c</del><input type=checkbox checked>"
    f'<img src="data:image/png;base64,{base64.b64encode(making.image(size=(2, 2))).decode()}"><p>Due</p>'
)
_OF_HTML = (
    "<script>",
    "<style>",
    "<!--",
    "<![",
    "<?",
    "</",
    "<a b='",
    "<td>",
    "<li>",
    "<pre>",
    "&#",
    "<a ",
    "| ",
    "<br>",
)
_OF_MAIL = (
    "=?utf-8?q?a?=", "=?x?b?", "=?utf-7?q?+2AA-?=", "utf-7", "utf-16", "idna", "punycode", "unicode_escape", "hex",
    "base64", "x-uuencode", "quoted-printable", "multipart/alternative", "message/rfc822", "message/delivery-status",
    "; name*0*=a''%ff", "; charset*=a'b'c", "; boundary*1=", "\nFrom a Mon Mar  2 09:30\n", "\n\n", "\n--", "\n ",
)  # fmt: skip
_OF_PDF = ("5 0 R", "2 0 R", "/Group Do ", "q ", "3 Tr ", "/Rotate 90", "/UserUnit 9999", "<FEFFD800>", "<<", "0 0 m ")


@cache
def _docx():
    return making.marked_docx(_BODY, {"a.png": making.image(size=(200, 200))}, **_PARTS)


def word(dice):
    data = rezipped(_docx(), dice, "word/document")
    return "a.docx", data, lambda: _check_word(data)


def _check_word(data):
    if (text := _text_of(data, "a.docx", notes_excuse=False)) is None:
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        root = ElementTree.fromstring(archive.read("word/document.xml"))
    for shown in _shown_in(root):
        assert shown in text, "text was lost"


def _shown_in(element):
    if (tag := element.tag.rpartition("}")[2]) == "t":
        yield from re.findall(r"kept\d", element.text or "")
    for child in element if tag in _SHOWN else ():
        yield from _shown_in(child)


def _message(body):
    inner = making.message("Grüße aus Köln", "Grüße")
    mail = making.message(body, "Café", {"é.txt": b"Due", "m": inner}, "html")
    mail.set_boundary("edge")
    return mail.as_bytes()


def mail(dice):
    name = dice.choice(["a.eml", "a.mbox", "a.msg"])
    is_whole = dice.random() < 0.15
    body = scrambled(_HTML.encode(), dice, _OF_HTML).decode(errors="replace") + _LAST if is_whole else _HTML
    if name == "a.msg":
        attached = {"a.txt": b"Due", "m": making.outlook_message()}
        more = {0x1013: body.encode(), 0x3FDE: 65001, 0x3FFD: 1252}
        tree = making.outlook_message(attachments=attached, more=more, header=32)
        is_inside = not is_whole and dice.random() < 0.5
        data = making.compound(restreamed(tree, dice, _OF_HTML) if is_inside else tree)
        data = data if is_whole or is_inside else scrambled(data, dice)
    else:
        data = _message(body) if name == "a.eml" else making.mbox(_message(body), making.eml())
        data = data if is_whole else scrambled(data, dice, _OF_MAIL)
    return name, data, lambda: _check(data, name, is_whole)


@cache
def _images():
    kinds = {f"a.{kind.lower()}": kind for kind in ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")}
    made = [(name, making.image(size=(60, 40), kind=kind, dpi=(200, 100))) for name, kind in kinds.items()]
    return [*made, ("a.tif", making.tiff("red", "blue"))]


def _pdf(dice):
    parts = {
        "content": making.SCAN + making.printed("The ter-\nmination") + "/Group Do",
        "group": making.printed("Paid"),
        "field": "<< /Subtype /Widget /FT /Tx /T (Name) /V (Ana) /Rect [9 9 99 29] >>",
        "page": "/Rotate 0 /Annots [6 0 R << /Subtype /Text /Contents (Why?) /Rect [0 0 9 9] >>]",
        "catalog": "/AcroForm << /Fields [6 0 R] >> "
        "/Names << /EmbeddedFiles << /Names [(a) << /F (a.txt) /UF <FEFF0061> /EF << /F 5 0 R >> >>] >> >>",
        "box": "0 0 595 842",
        "font": making.HELVETICA,
    }
    changed = dice.choice([*parts, None, None])
    if changed:
        parts[changed] = scrambled(parts[changed].encode(), dice, _OF_PDF).decode("latin-1")
    group = making.stream(parts.pop("group").encode(), "/Subtype /Form /BBox [0 0 595 842]")
    data = making.drawn_pdf(parts.pop("content").encode(), objects=[group, parts.pop("field")], **parts)
    return data if changed else scrambled(data, dice, _OF_PDF)


def pages(dice):
    name = dice.choice(["a.html", "a.txt", "a.pdf", "image"])
    if name == "a.pdf":
        data = _pdf(dice)
    elif name == "image":
        name, sample = dice.choice(_images())
        data = scrambled(sample, dice)
    elif name == "a.html":
        data = scrambled(_HTML.encode(), dice, _OF_HTML) + _LAST.encode()
    else:
        encoding = dice.choice(["utf-8", "utf-8-sig", "cp1252", "shift_jis"])
        data = scrambled("Grüße aus Köln. 請求書です。\r\n\fDue: 5 €\n".encode(encoding, "ignore") * 3, dice)
        data += _LAST.encode()
    return name, data, lambda: _check(data, name, name in ("a.html", "a.txt"))


def _check(data, name, has_last_words):
    text = _text_of(data, name)
    if has_last_words and text is not None:
        assert _LAST.strip() in text, "text was lost"


def _text_of(data, name, notes_excuse=True):
    """All the text of a file, or None if the user is told that it is refused or damaged. A first page is drawn too."""
    found = list(read_bytes(data, name))
    assert len({each.name for each in found}) == len(found) > 0, "names are not distinct"
    if not isinstance(first := found[0], Document):
        return None
    documents = [each for each in found if isinstance(each, Document)]
    assert all(document.pages for document in documents), "a document has no page"
    text = "".join(page.text for document in documents for page in document.pages)
    "".join([text, *(each.name for each in found), *first.fields.values()]).encode()  # It must be storable.
    if first.data:
        page_image(first.data, Source(name), 10_000)
        locate(first.data, Source(name), "termination")
    return None if notes_excuse and any("damaged" in note for note in first.notes) else text
