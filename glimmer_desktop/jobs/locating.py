"""Find the page of a document that a reviewer should see beside an answer."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from ..protocol.conversation import Json
from ..workspace.documents.shelf import StoredPage
from .answers import Row
from .fields import Field

_DATES = (
    "{0:%Y-%m-%d}",
    "{0.day} {0:%B %Y}",
    "{0.day} {0:%b %Y}",
    "{0:%B} {0.day}, {0.year}",
    "{0:%b} {0.day}, {0.year}",
    "{0:%d.%m.%Y}",
    "{0:%d/%m/%Y}",
    "{0:%m/%d/%Y}",
)
# A longer text is the model's own, and not a quotation.
_LONGEST = 200
_LEAD = 30


class Place(NamedTuple):
    """A page, and where a value is in its text. `passage` adds the words before it, to tell it from its like."""

    page: int
    span: tuple[int, int] | None = None
    passage: str = ""


def place_of(field: Field, row: Row, pages: Sequence[StoredPage]) -> Place:
    """The first place of the row's value of a field; but if the row is held for unread pages, the first of those.

    Failing that, it is the first page that has no text of its own, or else the first with any, and has no mark.
    """
    if row.state == "held" and row.answer and row.answer.unread:
        return Place(min(row.answer.unread[0], len(pages)))
    value = row.values.get(field.name)
    if row.answer and field.name not in row.corrected and (differing := row.answer.differing.get(field.name)):
        value, pages = differing[0].value, pages[differing[0].first_page - 1 :] or pages
    if pattern := _pattern(field, value):
        for page in pages:
            if found := pattern.search(page.text):
                lead = page.text[max(found.start() - _LEAD, 0) : found.start()].rpartition("\n")[2]
                return Place(page.number, found.span(), (lead + found[0]).strip())
    scans, filled = (page for page in pages if page.state != "text"), (page for page in pages if page.text.strip())
    return Place(next(chain(scans, filled), pages[0]).number)


def unwritten_numbers(fields: Sequence[Field], values: Json, text: str) -> tuple[str, ...]:
    """The fields whose number the text does not have, so that the model has worked it out or misread it."""
    patterns = {field.name: _pattern(field, values[field.name]) for field in fields if field.kind == "number"}
    return tuple(name for name, pattern in patterns.items() if pattern and not pattern.search(text))


def _pattern(field: Field, value: Any) -> re.Pattern[str] | None:
    if not (spellings := _spellings(field, value)):
        return None
    # A number may touch its currency or its unit, as in EUR12.50 or 12kg.
    joined = r"\d" if field.kind == "number" else r"\w"
    return re.compile(rf"(?<!{joined})(?<!\d[.,/-])(?:{'|'.join(spellings)})(?!{joined}|[.,/-]\d)", re.IGNORECASE)


def _spellings(field: Field, value: Any) -> list[str]:
    """Patterns for the ways in which a page may write a value."""
    if value is None or field.kind == "yes-no":
        return []
    if field.kind == "number":
        whole, _, fraction = f"{abs(value):,f}".partition(".")
        decimals = f"[.,]{fraction.rstrip('0')}0*" if int(fraction or 0) else "(?:[.,]00?)?"
        return [whole.replace(",", r"[,.'’\s]?") + decimals]
    texts = [form.format(date.fromisoformat(value)) for form in _DATES] if field.kind == "date" else [value]
    return [r"\s+".join(map(re.escape, text.split())) for text in texts if 0 < len(text.strip()) <= _LONGEST]
