"""Tell what a file is, from its bytes first and its name second."""

from pathlib import PurePath
from typing import Literal

from ..regexes import lazy
from .document import UnreadableError

Format = Literal["pdf", "image", "zip", "compound", "mail", "mailbox", "html", "text"]
# The endings of the files that are documents and not tables, for a file chooser.
ENDINGS = (
    ".pdf", ".docx", ".docm", ".dotx", ".eml", ".mbox", ".msg", ".html", ".htm", ".xhtml", ".mht", ".mhtml", ".txt",
    ".md", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff",
)  # fmt: skip
# So much of a file tells its format.
START = 8_192

_IMAGE = lazy(r"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF....WEBP|II[*+]\0|MM\0[*+]")
_PDF = lazy(r"(?s)[\s\0\xef\xbb\xbf]*%PDF-")
_MAILBOX = lazy(r"From [^\n]*\n[!-9;-~]+:")
_HEADERS = lazy(r"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*){2}")
_MAILED = lazy(r"(?im)^(?:message-id|mime-version|received):")
_HTML = lazy(r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html)")
_AS_PDF = "Save it as a PDF, and use that."
_OTHERS = {
    (".doc", ".dot"): "It is in Word's old format. Open it in Word or LibreOffice, and save it as .docx or PDF.",
    (".rtf", ".odt", ".pages", ".wpd"): "This word processor's format is not read. Save it as .docx or PDF.",
    (".ppt", ".pptx", ".odp", ".key"): f"It is a presentation. {_AS_PDF}",
    (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"): "It is a spreadsheet. Import it by itself, as a table.",
    (".zip", ".7z", ".rar", ".gz", ".tgz", ".tar"): "It is an archive. Unpack it, and import the folder.",
    (".pst", ".ost", ".olm"): "It is an Outlook data file. Save its messages as .msg or .eml files.",
    (".heic", ".heif", ".avif", ".emf", ".wmf", ".svg"): "This kind of image is not read. Save it as a PNG or JPEG.",
    (".tnef",): "It is Outlook's own packing of attachments. Open the message in Outlook, and save it as .msg.",
    (".p7m", ".pgp", ".gpg"): "It is encrypted or sealed. Open it, and save a copy that is not.",
}


def is_pdf(data: bytes) -> bool:
    """Whether the bytes of a document that can be drawn are a PDF, and not an image."""
    return not _IMAGE.match(data[:16].decode("latin-1"))


def format_of(start: bytes, name: str) -> Format:
    """The format of a file that starts with these bytes. What is nothing else may be text."""
    text, ending = start[:START].decode("latin-1"), PurePath(name).suffix.lower()
    if _IMAGE.match(text):
        return "image"
    if _PDF.match(text) or (ending == ".pdf" and "%PDF-" in text):
        return "pdf"
    if text.startswith("PK\x03\x04"):
        if ending == ".zip":
            raise unknown(name)
        return "zip"
    if text.startswith("\xd0\xcf\x11\xe0"):
        return "compound"
    if text.startswith("{\\rtf"):
        raise unknown("a.rtf")
    if text.startswith("\x78\x9f\x3e\x22"):  # It is usually called winmail.dat.
        raise unknown("a.tnef")
    if ending in (".pdf", ".docx", ".msg", ".png", ".jpg", ".jpeg", ".tif", ".tiff"):
        raise UnreadableError(f"It is damaged or encrypted, or is not a {ending} file. Get a new copy.")
    text = text.removeprefix("\xef\xbb\xbf").lstrip()
    if ending != ".eml" and _MAILBOX.match(text):
        return "mailbox"
    if ending in (".eml", ".mht", ".mhtml") or (_HEADERS.match(text) and _MAILED.search(text)):
        return "mail"
    if ending == ".mbox":
        raise UnreadableError("It is damaged, or is not a mailbox. Export it from your mail program again.")
    if ending in (".html", ".htm", ".xhtml") or _HTML.match(text):
        return "html"
    if any(ending in endings for endings in _OTHERS):
        raise unknown(name)
    return "text"


def unknown(name: str) -> UnreadableError:
    """The refusal of a file in no format that is read, with the advice that its ending suggests."""
    ending = PurePath(name).suffix.lower()
    general = f"It is not a PDF, a Word document, mail, a web page, text or an image. {_AS_PDF}"
    return UnreadableError(next((advice for endings, advice in _OTHERS.items() if ending in endings), general))
