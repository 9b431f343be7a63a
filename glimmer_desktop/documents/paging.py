"""Tidy a text, and split one that has no pages of its own."""

from collections.abc import Iterable, Iterator

from ..accents import normalized
from ..regexes import lazy
from .document import Page
from .limits import require_pages

# About a printed page. Stored citations name pages, so another value would move them.
PAGE_CHARACTERS = 3_000
_LINE_END = lazy("[\r\v\x85\u2028\u2029]")
# Control codes, soft hyphens, and what UTF-8 cannot hold.
_UNSEEN = lazy("[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_LIGATURE = lazy("[\ufb00-\ufb06]")
_ENDS = ("\n\n", "\n", ". ", "。", " ")


def tidied(text: str) -> str:
    """The text as someone would type it into a search: plain spaces and line ends, no ligatures or unseen codes."""
    text = _UNSEEN.sub("", _LINE_END.sub("\n", text.replace("\r\n", "\n"))).replace("\xa0", " ")
    text = "\n".join([line.rstrip(" ") for line in text.split("\n")])
    if text.isascii():
        return text
    text = _LIGATURE.sub(lambda found: normalized("NFKC", found[0]), text)
    return normalized("NFC", text)


def paged(text: str) -> tuple[Page, ...]:
    """A text as pages, which end at a form feed, or else at the end of a paragraph where there is one."""
    return pages_of(tidied(text).rstrip().split("\f"))


def pages_of(sheets: Iterable[str], longest: int = PAGE_CHARACTERS) -> tuple[Page, ...]:
    """A page for each of these texts, or several for one that is longer than `longest`."""
    pages: list[Page] = []
    for sheet in sheets:
        for piece in _pieces(sheet) if len(sheet) > longest else (sheet,):
            pages.append(Page(piece.lstrip("\n").rstrip()))
            require_pages(len(pages))
    return tuple(pages)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PAGE_CHARACTERS:
        earliest, latest = start + PAGE_CHARACTERS // 3, start + PAGE_CHARACTERS
        end = next((at + len(mark) for mark in _ENDS if (at := text.rfind(mark, earliest, latest)) >= 0), latest)
        yield text[start:end]
        start = end
    yield text[start:]
