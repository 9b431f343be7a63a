"""Markdown as styled text. No HTML is obeyed, no image is loaded, and a link shows where it leads."""

import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from .text import CODE, PLAIN, Ink, Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MARKS = frozenset("*_`#|>[-+")
# Parsing is one piece of work, and past this it would be felt.
LONGEST = 8000
_WIDEST_CELL = 60


def markdown_spans(text: str) -> Iterator[Span]:
    if not _MARKS.intersection(text):
        yield PLAIN, text
        return
    for number, part in enumerate(_parts(text)):
        if number:
            yield PLAIN, "\n\n"
        if len(part) <= LONGEST:
            yield from _blocks(_parser().parse(part))
        else:
            yield PLAIN, part


def until_loaded() -> Iterator[None]:
    """Yield until the parser has been imported."""
    while _loading().is_alive():
        _loading().join(0.001)
        yield


@cache
def _loading() -> threading.Thread:
    """The thread that imports the parser, which takes several frames' time."""
    (thread := threading.Thread(target=_parser)).start()
    return thread


def _parts(text: str) -> Iterator[str]:
    """A long answer in parts that parse alone: cut at blank lines that are outside code fences."""
    held: list[str] = []
    size = fences = 0
    for paragraph in text.split("\n\n"):
        if size > LONGEST // 8 and fences % 2 == 0 and not paragraph.startswith((" ", "\t")):
            yield "\n\n".join(held)
            held, size = [], 0
        held.append(paragraph)
        size, fences = size + len(paragraph), fences + paragraph.count("```")
    yield "\n\n".join(held)


def _blocks(tokens: Sequence["Token"]) -> Iterator[Span]:
    ink, depth, gap, lead = PLAIN, 0, "", ""
    table: list[list[str]] | None = None
    for token in tokens:
        spans: list[Span] = []
        match token.type:
            case "heading_open":
                ink = Ink(bold=True, size=16 if token.tag == "h1" else 14)
            case "blockquote_open":
                ink = Ink("muted", italic=True)
            case "heading_close" | "blockquote_close":
                ink = PLAIN
            case "bullet_list_open" | "ordered_list_open":
                depth += 1
            case "bullet_list_close" | "ordered_list_close":
                depth -= 1
                gap = gap if depth else "\n\n"
            case "list_item_open":
                lead = "     " * (depth - 1) + (f"{token.info}.  " if token.info else "•  ")
            case "table_open":
                table = []
            case "tr_open" if table is not None:
                table.append([])
            case "inline" if table is not None:
                table[-1].append("".join(text for _, text in _inline(token, PLAIN)))
            case "table_close":
                spans, table = list(_table(table or [])), None
            case "inline":
                spans = list(_inline(token, ink))
            case "fence" | "code_block":
                spans = [(CODE._replace(ground="muted"), token.content.rstrip("\n"))]
            case "hr":
                spans = [(Ink("faint"), "─" * 24)]
        if spans:
            yield PLAIN, gap + (lead or "     " * depth)
            yield from spans
            gap, lead = "\n" if depth else "\n\n", ""


def _inline(token: "Token", ink: Ink) -> Iterator[Span]:
    children, address = token.children or [], ""
    for place, child in enumerate(children):
        kind, _, edge = child.type.rpartition("_")
        if kind in ("strong", "em"):
            # In 2*3*4 and __init__ the marks are part of the text.
            outside = children[place - 1].content[-1:] if edge == "open" and place else ""
            outside = children[place + 1].content[:1] if edge == "close" and place + 1 < len(children) else outside
            if (
                child.markup == "__"
                or outside.isalnum()
                or (edge == "close" and not (ink.bold if kind == "strong" else ink.italic))
            ):
                yield ink, child.markup
            if child.markup != "__" and (edge == "close" or not outside.isalnum()):
                ink = ink._replace(bold=edge == "open") if kind == "strong" else ink._replace(italic=edge == "open")
        elif child.type == "code_inline":
            yield CODE._replace(ground="muted"), child.content
        elif child.type == "link_open":
            address = "" if child.markup == "autolink" else str(child.attrs["href"])
        elif child.type == "link_close" and address:
            yield Ink("muted"), f" ({address})"
        elif child.type == "image":
            yield Ink("muted"), f"[image, not loaded: {child.content} {child.attrs['src']}]"
        else:
            yield ink, "\n" if child.type.endswith("break") else child.content


def _table(rows: list[list[str]]) -> Iterator[Span]:
    widths = [min(max(map(_width, cells)), _WIDEST_CELL) for cells in zip(*rows, strict=True)]
    lines = [
        "   ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]
    yield CODE._replace(bold=True), lines[0]
    yield CODE._replace(colour="faint"), "\n" + "   ".join("─" * width for width in widths)
    yield CODE, "".join(f"\n{line}" for line in lines[1:])


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in ("W", "F") else 1 for character in text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A link definition would vanish from the text, so it is not taken for one.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "entity"])
