"""The text of a PDF's page, and whether it is all that the page says.

This calls PDFium directly: pypdfium2's objects for a page cost as much as reading a short one.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_ushort
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from ..document import Page
from ..paging import tidied

# A page with less text than this may be a scan that carries a stamp, a fax header or a page number.
_STAMP = 600
# The share of a page that images must cover to be taken for a scan, beside a little text.
_SCANNED = 0.25
# The same beside no more text than a page number or a label, as for a receipt that was copied onto a sheet.
_LABEL, _PASTED = 40, 0.04
# Letters that were turned into outlines take dozens of curves each. Rules and frames take a few lines.
_OUTLINES, _FRAME = 1_500, 20
# So many characters of each page are checked for having a known letter. More than a fifth without one is garbage.
_SAMPLES = 25
_NO_LETTER = re.compile("[\0\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Where a font names only some letters wrongly, such as its digits, each shows as missing and is not just left out.
_CONTROL = re.compile("[\0\x01\x03-\x08\x0e-\x1f]")
# PDFium joins the halves of a word that a line's end has split, and leaves one of these for the hyphen.
_SPLIT = re.compile("[\x02\ufffe]")
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
# A popup repeats the comment that it belongs to.
_SILENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_DRAWN_ON = (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP)
# Marks that change what a page says, and that only a look at it explains.
_MARKS = {
    raw.FPDF_ANNOT_INK: "Drawn on the page",
    raw.FPDF_ANNOT_STAMP: "Stamp",
    raw.FPDF_ANNOT_STRIKEOUT: "Some words are struck out",
}
_LOOK = "look at the page"
PICTURED = f"[Picture: {_LOOK}]"

Rectangle = tuple[float, float, float, float]


@contextmanager
def loaded(pdf: pdfium.PdfDocument, index: int) -> Iterator[Any]:
    """PDFium's page at an index from 0. It is false if the page is damaged."""
    page = raw.FPDF_LoadPage(pdf.raw, index)
    try:
        yield page
    finally:
        raw.FPDF_ClosePage(page)


def read_page(pdf: pdfium.PdfDocument, page: Any) -> Page:
    printed = _printed(page)
    # A watermark says the same words over and over.
    said = len(" ".join(set((printed or "").split())))
    lines = [printed or "", *(line for line, _ in filled_in(pdf, page))]
    unread = printed is None or (said < _STAMP and _shows_more(page, said))
    if said >= _STAMP and _is_pictured(page, _SCANNED):
        lines.append(PICTURED)
    return Page("\n".join(lines).strip(), unread)


def links_out(page: Any) -> bool:
    """Whether a page has a link to an address outside its document."""
    return any(
        raw.FPDFAction_GetType(raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))) == raw.PDFACTION_URI
        for kind, annotation in _annotations(page)
        if kind == raw.FPDF_ANNOT_LINK
    )


def _printed(page: Any) -> str | None:
    """The text that is printed on a page, or None if its fonts do not say which letters they draw."""
    with upright_text(page) as text_page:
        if (count := raw.FPDFText_CountChars(text_page)) <= 0:
            return ""
        # A character outside the basic plane takes two units.
        units = raw.FPDFText_GetText(text_page, 0, count, buffer := (c_ushort * (2 * count + 1))())
        text = bytes(buffer)[: 2 * max(units - 1, 0)].decode("utf-16-le", "replace")
        sampled = range(0, count, count // _SAMPLES + 1)
        unknown = sum(raw.FPDFText_HasUnicodeMapError(text_page, index) == 1 for index in sampled)
        if unknown > len(sampled) / 5 or len(_NO_LETTER.findall(text)) > count / 5:
            return None
        return tidied(_SPLIT.sub(_hyphen, _CONTROL.sub("\ufffd", text))).replace("\f", "\n").strip()


@contextmanager
def upright_text(page: Any) -> Iterator[Any]:
    """PDFium's text of a page that is turned so that it stands upright. Sideways, its lines can come in reverse."""
    text_page = raw.FPDFText_LoadPage(page)
    count, rotation = raw.FPDFText_CountChars(text_page), raw.FPDFPage_GetRotation(page)
    angles = (raw.FPDFText_GetCharAngle(text_page, index) for index in range(0, count, max(count // 7, 1)))
    turns = [-round(angle / (math.pi / 2)) % 4 for angle in angles if math.isfinite(angle)]
    if turns and (upright := max(turns, key=turns.count)) != rotation:
        raw.FPDFText_ClosePage(text_page)
        raw.FPDFPage_SetRotation(page, upright)
        text_page = raw.FPDFText_LoadPage(page)
        raw.FPDFPage_SetRotation(page, rotation)
    try:
        yield text_page
    finally:
        raw.FPDFText_ClosePage(text_page)


def _hyphen(split: re.Match[str]) -> str:
    """What joins the halves of a word that a line's end has split.

    Nothing for `ter-mination`. A hyphen for `Smith-Jones`, `INV-2041`, and a word that has one elsewhere.
    """
    text, at = split.string, split.start()
    before, after = text[max(at - 4, 0) : at], text[at + 1 : at + 5]
    within_a_word = before[-1:].isalpha() and after[:1].isalpha() and before[-1].islower() == after[0].islower()
    return "" if within_a_word and f"{before}-{after}" not in text else "-"


def _shows_more(page: Any, said: int) -> bool:
    """Whether a page with little or no text has pictures or outlines that may hold words."""
    if said < _LABEL and any(kind in _DRAWN_ON for kind, _ in _annotations(page)):
        return True
    if _is_pictured(page, _SCANNED if said >= _LABEL else _PASTED if said else 0):
        return True
    items = _items(page, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    segments = sum(raw.FPDFPath_CountSegments(item) for kind, item, _ in items if kind == raw.FPDF_PAGEOBJ_PATH)
    return segments > (_OUTLINES if said else _FRAME)


def _is_pictured(page: Any, share: float) -> bool:
    """Whether images cover more than this share of a page. Unless it is 0, a recognised scan does not count."""
    items = _items(page, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    covered = sum(area for kind, _, area in items if kind == raw.FPDF_PAGEOBJ_IMAGE)
    if covered <= share * raw.FPDF_GetPageWidthF(page) * raw.FPDF_GetPageHeightF(page):
        return False
    return not share or not _was_recognised(page)


def _was_recognised(page: Any) -> bool:
    """Whether a scan has the unseen text that character recognition lays over it."""
    return any(
        kind == raw.FPDF_PAGEOBJ_TEXT and raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        for kind, item, _ in _items(page, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )


def _items(
    holder: Any, count: Callable[..., int], get: Callable[..., Any], scale: float = 1
) -> Iterator[tuple[int, Any, float]]:
    """All that is drawn on a page or in a group of it: its kind, the item, and for an image its area on the page."""
    for index in range(count(holder)):
        kind, area = raw.FPDFPageObj_GetType(item := get(holder, index)), 0.0
        if kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            raw.FPDFPageObj_GetMatrix(item, matrix := raw.FS_MATRIX())
            area = scale * abs(matrix.a * matrix.d - matrix.b * matrix.c)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _items(item, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, area)
        else:
            yield kind, item, area


def filled_in(pdf: pdfium.PdfDocument, page: Any) -> Iterator[tuple[str, Rectangle]]:
    """A line for each filled field, comment and mark of a page, with its place. None is part of the printed text."""
    for kind, annotation in _annotations(page):
        if kind in _SILENT or raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            continue
        if kind == raw.FPDF_ANNOT_WIDGET:
            label, value = _field(pdf.formenv, annotation)
        else:
            label, value = "Comment", _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            if kind in _MARKS:
                label, value = _MARKS[kind], value or _LOOK
            elif kind == raw.FPDF_ANNOT_FILEATTACHMENT:
                label, value = "Pinned file, not read", _pinned_name(annotation) or value or _LOOK
        if value:
            raw.FPDFAnnot_GetRect(annotation, place := raw.FS_RECTF())
            yield f"[{label}: {value}]", (place.left, place.bottom, place.right, place.top)


def _annotations(page: Any) -> Iterator[tuple[int, Any]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                yield raw.FPDFAnnot_GetSubtype(annotation), annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _pinned_name(annotation: Any) -> str:
    file = raw.FPDFAnnot_GetFileAttachment(annotation)
    return _string(raw.FPDFAttachment_GetName, file) if file else ""


def _field(form: Any, annotation: Any) -> tuple[str, str]:
    """A form field's label and value."""
    if not form:  # Merging files often leaves the fields and loses the form.
        label, value = (_string(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"T", b"V"))
        return label or "Field", value
    label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    label = label or _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    # What the page shows is the state of the box itself.
    state = _string(raw.FPDFAnnot_GetStringValue, annotation, b"AS")
    if kind in _TICKED and state in ("", "Off"):
        return label, "not ticked" if kind == raw.FPDF_FORMFIELD_CHECKBOX else ""
    return label, "ticked" if kind == raw.FPDF_FORMFIELD_CHECKBOX else value


def _string(get: Callable[..., int], *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    get(*arguments, buffer := (c_ushort * (size // 2))(), size)
    return tidied(bytes(buffer).decode("utf-16-le", "replace")).strip()
