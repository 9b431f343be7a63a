"""The process that runs PDFium. It answers calls on its standard input until that is closed."""

import faulthandler
import math
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from ctypes import c_double, c_int
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from ..document import LINKS_UNREAD, Page, UnreadableError
from ..finding import span_of
from ..limits import MAX_ENCLOSURES, MAX_UNPACKED, PDFIUM_BYTES, require_pages, require_size
from .pipe import receive, send
from .text import PICTURED, filled_in, links_out, loaded, read_page, upright_text

_DAMAGED = "It is damaged, or is not a PDF. Get a new copy."
_LOCKED = {
    raw.FPDF_ERR_PASSWORD: "It is encrypted with a password. Open it, and save or print a copy that has none.",
    raw.FPDF_ERR_SECURITY: "It is encrypted for certain readers. Open it, and save or print a copy that is not.",
}
_LONGEST_SIDE = 16_000
# PDFium gives places on a drawn page in whole numbers, so they are asked for on a page of this size.
_FINE = 100_000


class _Deadline:
    """Ends this process if it is not renewed in time. The timer is a thread in C, which a stuck call cannot hold up."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._renewed = seconds, -math.inf
        self.renew()

    def renew(self) -> None:
        if (now := time.monotonic()) - self._renewed > self._seconds / 20:
            faulthandler.dump_traceback_later(self._seconds, exit=True)
            self._renewed = now


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the app, which then ends this process.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the document.
        with suppress(ValueError):  # The user's own limit is lower.
            resource.setrlimit(resource.RLIMIT_DATA, (PDFIUM_BYTES, PDFIUM_BYTES))
    with suppress(EOFError, BrokenPipeError):
        send(sys.stdout.buffer, "ready")
        while True:
            send(sys.stdout.buffer, _answer(*receive(sys.stdin.buffer)))


def _answer(name: str, seconds: float, arguments: list[Any]) -> tuple[str | None, object]:
    """Why the call is refused, or else its result."""
    deadline = _Deadline(seconds)
    try:
        with pdfium.PdfDocument(arguments[0]) as pdf:
            return None, _read(pdf, deadline) if name == "read" else _ON_A_PAGE[name](pdf, *arguments[1:])
    except pdfium.PdfiumError as error:
        return _LOCKED.get(error.err_code, _DAMAGED), None
    except UnreadableError as error:
        return str(error), None
    finally:
        faulthandler.cancel_dump_traceback_later()


def _read(pdf: pdfium.PdfDocument, deadline: _Deadline) -> tuple[list[Page], list[str], list[tuple[str, bytes]]]:
    require_pages(len(pdf))
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise UnreadableError("It is an XFA form, which only Adobe's programs show. Print it to a new PDF from one.")
    pdf.init_forms()
    pages, damaged, has_links = [], [], False
    for index in range(len(pdf)):
        deadline.renew()
        with loaded(pdf, index) as page:
            if page:
                pages.append(read_page(pdf, page))
                has_links = has_links or links_out(page)
            else:
                pages.append(Page("", unread=True))
                damaged.append(str(index + 1))
    if len(damaged) == len(pages):
        raise UnreadableError(_DAMAGED)
    notes = [f"These pages are damaged: {', '.join(damaged)}."] if damaged else []
    if has_links:
        notes.append(LINKS_UNREAD)
    return pages, notes, list(_attachments(pdf, deadline))


def _attachments(pdf: pdfium.PdfDocument, deadline: _Deadline) -> Iterator[tuple[str, bytes]]:
    size = 0
    for index in range(min(pdf.count_attachments(), MAX_ENCLOSURES + 1)):
        deadline.renew()
        attachment, data = pdf.get_attachment(index), b""
        with suppress(pdfium.PdfiumError):  # It is then refused by its name, as empty.
            data = bytes(attachment.get_data())
        require_size(size := size + len(data), MAX_UNPACKED, "Its attachments are")
        yield attachment.get_name(), data


@contextmanager
def _page(pdf: pdfium.PdfDocument, number: int) -> Iterator[pdfium.PdfPage]:
    if not 1 <= number <= len(pdf):
        raise UnreadableError(f"It has no page {number}. Its last is page {len(pdf)}.")
    pdf.init_forms()
    with closing(pdf[number - 1]) as page:
        yield page


def _draw(pdf: pdfium.PdfDocument, number: int, pixels: int) -> tuple[tuple[int, int], bytes]:
    with _page(pdf, number) as page:
        width, height = (max(side, 1) for side in page.get_size())
        scale = min(math.sqrt(pixels / (width * height)), _LONGEST_SIDE / max(width, height))
        if pdf.formenv:
            raw.FPDF_SetFormFieldHighlightAlpha(pdf.formenv, 0)
        bitmap = page.render(scale, rev_byteorder=True, force_bitmap_format=raw.FPDFBitmap_BGR)
        return (bitmap.width, bitmap.height), bytes(bitmap.buffer)


def _locate(pdf: pdfium.PdfDocument, number: int, passage: str) -> list[tuple[float, ...]]:
    with _page(pdf, number) as page, upright_text(page.raw) as text:
        codes = (raw.FPDFText_GetUnicode(text, index) for index in range(raw.FPDFText_CountChars(text)))
        letters = "".join(chr(min(code, sys.maxunicode)) for code in codes)
        filled = list(filled_in(pdf, page.raw))
        rectangles = [place for line, place in filled if span_of(line, passage) or span_of(passage, line)]
        for line in (*(line for line, _ in filled), PICTURED):
            passage = passage.replace(line, "")
        if span := span_of(passage, letters):
            left, top, right, bottom = (c_double() for _ in range(4))
            for index in range(raw.FPDFText_CountRects(text, span[0], span[1] - span[0])):
                raw.FPDFText_GetRect(text, index, left, top, right, bottom)
                rectangles.append((left.value, bottom.value, right.value, top.value))
        return [_as_drawn(page, *rectangle) for rectangle in rectangles]


def _as_drawn(page: pdfium.PdfPage, left: float, bottom: float, right: float, top: float) -> tuple[float, ...]:
    """A rectangle in the page's own units as a `Box`, after the page's rotation and cropping."""
    corners = []
    for corner in ((left, top), (right, bottom)):
        raw.FPDF_PageToDevice(page, 0, 0, _FINE, _FINE, 0, *corner, x := c_int(), y := c_int())
        corners.append((x.value / _FINE, y.value / _FINE))
    across, down = zip(*corners, strict=True)
    return min(across), min(down), max(across), max(down)


_ON_A_PAGE: dict[str, Callable[..., object]] = {"draw": _draw, "locate": _locate}
