"""Small files of each kind of document, as bytes."""

import io
import struct
import zipfile
from email.message import EmailMessage
from xml.sax.saxutils import escape

from PIL import Image, ImageDraw

HELVETICA = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
# Draws an image over the whole page.
SCAN = "q 595 0 0 842 0 0 cm /Scan Do Q\n"
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def image(text="A scan", size=(600, 400), kind="PNG", **options):
    picture = Image.new("RGB", size, "white")
    ImageDraw.Draw(picture).text((20, 20), text, "black", font_size=24)
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def tiff(*colours):
    first, *rest = (Image.new("RGB", (300, 400), colour) for colour in colours)
    first.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=rest, compression="tiff_lzw")
    return file.getvalue()


def printed(text):
    """The drawing commands that print lines of text from the top left of a page."""
    lines = (line.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)") for line in text.split("\n"))
    return "BT /F 11 Tf 15 TL 60 780 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET\n"


def pdf(*pages):
    """A PDF with a page for each text. None stands for a scanned page."""
    return drawn_pdf(*(SCAN if text is None else printed(text) for text in pages))


def scanned_pdf(pages=1, stamp=""):
    return drawn_pdf(*[SCAN + (printed(stamp) if stamp else "")] * pages)


def stream(data, entries=""):
    return f"<< {entries} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"


def drawn_pdf(*contents, font=HELVETICA, page="", catalog="", trailer="", objects=(), box="0 0 595 842"):
    """A PDF with these drawing commands on its pages. `objects` are numbered from 5."""
    scan = image(size=(298, 421), kind="JPEG") if any("/Scan" in str(content) for content in contents) else b""
    first = 5 + len(objects)
    kids = " ".join(f"{first + 2 * index} 0 R" for index in range(len(contents)))
    picture = "/Subtype /Image /Width 298 /Height 421 /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode"
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(contents)} >>",
        font,
        stream(scan, picture),
        *objects,
    ]
    for content in contents:
        resources = "/Resources << /Font << /F 3 0 R >> /XObject << /Scan 4 0 R /Group 5 0 R >> >>"
        bodies += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [{box}] {resources} /Contents {len(bodies) + 2} 0 R {page} >>",
            stream(content if isinstance(content, bytes) else content.encode("cp1252")),
        ]
    data, table = bytearray(b"%PDF-1.7\n"), ""
    for number, body in enumerate(bodies, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body if isinstance(body, bytes) else body.encode())
    size = len(bodies) + 1
    ending = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data) + f"xref\n0 {size}\n0000000000 65535 f \n{table}{ending}".encode()


def paragraph(text, properties=""):
    return f'<w:p><w:pPr>{properties}</w:pPr><w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'


def docx(*paragraphs):
    return marked_docx("".join(map(paragraph, paragraphs)))


def marked_docx(body, files=None, **parts):
    """A Word file with this XML as its body. `parts`, such as `footnotes`, are XML too; `files` are pictures."""
    names = f'{WORD} xmlns:r="{RELATIONS}"'
    links = [(name, name.rstrip("0123456789"), f"{name}.xml") for name in parts]
    links += [(name, "image", f"media/{name}") for name in files or {}]
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", _links([("main", "officeDocument", "word/document.xml")]))
        archive.writestr("word/_rels/document.xml.rels", _links(links))
        archive.writestr("word/document.xml", f"<w:document {names}><w:body>{body}</w:body></w:document>")
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {names}>{content}</w:{name}>")
        for name, content in (files or {}).items():
            archive.writestr(f"word/media/{name}", content)
    return file.getvalue()


def _links(links):
    each = (f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{to}"/>' for name, kind, to in links)
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(each)}</Relationships>'


def message(body="Hello.", subject="Rent", attachments=None, subtype="plain"):
    """A message. `attachments` has bytes, or another message, by name."""
    mail = EmailMessage()
    mail["From"], mail["To"] = "Ana Ruiz <ana@example.com>", "office@example.org"
    mail["Subject"], mail["Date"] = subject, "Mon, 02 Mar 2026 09:30:00 +0100"
    mail.set_content(body, subtype=subtype)
    for name, content in (attachments or {}).items():
        kind = {"maintype": "application", "subtype": "octet-stream"} if isinstance(content, bytes) else {}
        mail.add_attachment(content, filename=name, **kind)
    return mail


def eml(*arguments, **options):
    return message(*arguments, **options).as_bytes()


def mbox(*messages):
    """A mailbox of messages that `eml` made."""
    start = b"From ana@example.com Mon Mar  2 09:30:00 2026\n"
    return b"".join(start + data.replace(b"\nFrom ", b"\n>From ") + b"\n" for data in messages)


def compound(tree):
    """One of Office's old containers. `tree` has bytes, or another such tree, by name."""
    free, end, entries, small, chains = 0xFFFFFFFF, 0xFFFFFFFE, [], bytearray(), []

    def chain(table, blocks):
        start = len(table)
        table += [*range(start + 1, start + blocks), end][:blocks]
        return start if blocks else end

    sectors, table = bytearray(), []

    def stored(data, place=sectors, links=table, size=512):
        place += data + bytes(-len(data) % size)
        return chain(links, -(-len(data) // size))

    def add(name, content):
        entries.append(entry := {"name": name, "kind": 1, "next": free, "child": free, "start": 0, "size": 0})
        number = len(entries) - 1
        if isinstance(content, bytes):
            start = stored(content) if len(content) >= 4096 else stored(content, small, chains, 64)
            entry.update(kind=2, start=start, size=len(content))
        else:
            for child in [add(*each) for each in content.items()]:
                entries[child]["next"], entry["child"] = entry["child"], child
        return number

    add("Root Entry", tree)
    entries[0].update(kind=5, start=stored(bytes(small)), size=len(small))
    chains += [free] * (-len(chains) % 128)
    chains_at = stored(struct.pack(f"<{len(chains)}I", *chains))
    listing = b"".join(
        struct.pack("<64sHBB", entry["name"].encode("utf-16-le"), 2 * len(entry["name"]) + 2, entry["kind"], 1)
        + struct.pack("<III36xIQ", free, entry["next"], entry["child"], entry["start"], entry["size"])
        for entry in entries
    )
    listing_at, count = stored(listing), len(table) // 127 + 1
    places = [*range(len(table), len(table) + count), *[free] * (109 - count)]
    table += [0xFFFFFFFD] * count
    table += [free] * (128 * count - len(table))
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<8I109I", count, listing_at, 0, 4096, chains_at, len(chains) // 128, end, 0, *places)
    return header + sectors + struct.pack(f"<{len(table)}I", *table)


def outlook_properties(values, header=8):
    """The streams that hold these properties of Outlook's, by id."""
    tree, numbers = {}, bytes(header)
    for key, value in values.items():
        if isinstance(value, int):
            numbers += struct.pack("<HHIQ", 0x40 if value >> 32 else 3, key, 6, value)
        else:
            kind = {str: "001F", bytes: "0102", dict: "000D"}[type(value)]
            tree[f"__substg1.0_{key:04X}{kind}"] = value.encode("utf-16-le") if isinstance(value, str) else value
    return tree | {"__properties_version1.0": numbers}


def outlook_message(body="Hello.", subject="Rent", attachments=None, more=None, header=24):
    """A message for `compound`. `attachments` has bytes, or another such message, by name."""
    sender = {0x0C1A: "Ana Ruiz", 0x0C1F: "/O=FIRM/CN=ANA", 0x5D01: "ana@example.com", 0x0039: 134169138000000000}
    tree = outlook_properties({0x001A: "IPM.Note", 0x0037: subject, 0x1000: body} | sender | (more or {}), header)
    tree["__recip_version1.0_#00000000"] = outlook_properties({0x3001: "Bo", 0x39FE: "bo@example.org", 0x0C15: 2})
    for number, (name, content) in enumerate((attachments or {}).items()):
        tree[f"__attach_version1.0_#{number:08X}"] = outlook_properties({0x3707: name, 0x3701: content})
    return tree


def msg(*arguments, **options):
    return compound(outlook_message(*arguments, **options, header=32))
