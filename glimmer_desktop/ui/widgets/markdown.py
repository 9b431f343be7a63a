"""Markdown as styled text. No HTML is obeyed, no image is loaded, and a link shows where it leads."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from .text import CODE, PLAIN, Ink, Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MARKS = frozenset("*_`#|>[-+")
# Parsing is one piece of work, and past this it would be felt.
LONGEST = 8000
_WIDEST_CELL, _PIECE = 60, 2000
# One space is too little to put a paragraph inside a list's item.
_UNINDENTED = re.compile(r" ?\S")
_GAP, _ITEM = re.compile(rf"\n\n(?={_UNINDENTED.pattern})"), re.compile(r"(?:[-*+]|\d{1,9}[.)]) ")
_BAR, _FIGURE = re.compile(r"(?<!\\)\|"), re.compile(r"[-+−$€£¥₹\d.,% ]*")


class Paragraph(NamedTuple):
    """Some running text. `tag` says which kind, by its name in HTML, and `lead` is the mark of a list's item."""

    spans: list[Span]
    tag: str = "p"
    # How many lists it is inside.
    depth: int = 0
    lead: str = ""
    # Whether it follows another item of a list, with no empty line between them.
    is_close: bool = False


class Grid(NamedTuple):
    """A table, whose first row is its heading. A long one comes in parts, and all but the first `continues`."""

    rows: list[list[list[Span]]]
    # For each column, whether its cells end at its right edge.
    right: list[bool]
    continues: bool = False


def markdown_blocks(text: str) -> Iterator[Paragraph | Grid]:
    for part in _parts(text):
        for piece, continues in _pieces(part):
            if len(piece) > LONGEST:
                yield Paragraph([(PLAIN, piece)])
                continue
            for block in _blocks(_parser().parse(piece), re.split(r"\r\n?|\n", piece)):
                yield block._replace(continues=continues) if isinstance(block, Grid) else block
                continues = False


def markdown_spans(text: str) -> Iterator[Span]:
    """Markdown for a view of plain text, in which a table is columns of fixed width."""
    if not _MARKS.intersection(text):
        yield PLAIN, text
        return
    for number, block in enumerate(markdown_blocks(text)):
        if number:
            yield PLAIN, "\n" if isinstance(block, Paragraph) and block.is_close else "\n\n"
        if isinstance(block, Grid):
            yield from _table([[_text_of(cell) for cell in row] for row in block.rows])
        else:
            yield PLAIN, "     " * (block.depth - 1 if block.lead else block.depth) + block.lead
            yield from block.spans


def complete_length(text: str) -> int:
    """How much of some Markdown that is still being written will parse the same whatever follows."""
    length = 0
    for gap in _GAP.finditer(text):
        if text.count("```", length, gap.end()) % 2 == text.count("~~~", length, gap.end()) % 2 == 0:
            length = gap.end()
    return length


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
        if size > LONGEST // 8 and fences % 2 == 0 and _UNINDENTED.match(paragraph.lstrip("\n")):
            yield "\n\n".join(held)
            held, size = [], 0
        held.append(paragraph)
        size, fences = size + len(paragraph), fences + paragraph.count("```")
    yield "\n\n".join(held)


def _pieces(part: str) -> Iterator[tuple[str, bool]]:
    """A long table or list in pieces that parse alone, each with whether it has more rows of the table before it."""
    if len(part) <= _PIECE or "```" in part or "~~~" in part:
        yield part, False
        return
    held: list[str] = []
    heading: list[str] = []
    size, continues = 0, False
    for line in part.split("\n"):
        if "|" not in line or _ITEM.match(line):
            heading = []
        if not heading and held and _is_table([held[-1], line]):
            heading = [held[-1], line]
        elif size > _PIECE // 2 and (heading or _ITEM.match(line)) and held[-2:] != heading:
            yield "\n".join(held), continues
            held, size, continues = list(heading), 0, bool(heading)
        held.append(line)
        size += len(line)
    yield "\n".join(held), continues


def _is_table(lines: list[str]) -> bool:
    """Whether two lines are the heading of a table and the rule under it."""
    if "-" not in lines[1] or set(lines[1]) - set("|-: ") or len(lines[0]) > _PIECE:
        return False
    return any(token.type == "table_open" for token in _parser().parse("\n".join(lines))[:1])


def _blocks(tokens: Sequence["Token"], lines: Sequence[str]) -> Iterator[Paragraph | Grid]:
    ink, tag, depth, lead, is_close = PLAIN, "p", 0, "", False
    table: list[Token] | None = None
    for token in tokens:
        made: Paragraph | None = None
        match token.type:
            case "table_open":
                table = []
            case "table_close":
                yield _grid(table or [], lines)
                table = None
            case _ if table is not None:
                table.append(token)
            case "heading_open":
                ink, tag = Ink(bold=True, size=16 if token.tag == "h1" else 14), token.tag
            case "blockquote_open":
                ink, tag = Ink("muted", italic=True), "blockquote"
            case "heading_close" | "blockquote_close":
                ink, tag = PLAIN, "p"
            case "bullet_list_open" | "ordered_list_open":
                depth += 1
            case "bullet_list_close" | "ordered_list_close":
                depth -= 1
                is_close = is_close and depth > 0
            case "list_item_open":
                lead = f"{token.info}.  " if token.info else "•  "
            case "list_item_close" if lead:  # An item with no text, as the answer `42.` is.
                made = Paragraph([])
            case "inline":
                made = Paragraph(list(_inline(token, ink)), tag)
            case "fence" | "code_block":
                made = Paragraph([(CODE._replace(ground="muted"), token.content.rstrip("\n"))], "pre")
            case "hr":
                made = Paragraph([(Ink("faint"), "─" * 24)])
        if made:
            yield made._replace(depth=depth, lead=lead, is_close=is_close)
            lead, is_close = "", depth > 0


def _grid(tokens: Sequence["Token"], lines: Sequence[str]) -> Grid:
    rows: list[list[list[Span]]] = []
    written: list[str] = []
    for token in tokens:
        if token.type == "tr_open" and token.map:
            rows.append([])
            written = _BAR.split(lines[token.map[0]].strip("> \t\r").removeprefix("|"))
        elif token.type == "inline":
            rows[-1].append(list(_inline(token, PLAIN)))
        elif token.type == "tr_close" and len(rows) > 1:
            # The parser drops the cells for which the heading has no column.
            rows[-1][-1] += [(PLAIN, f" | {cell.strip()}") for cell in written[len(rows[0]) :] if cell.strip()]
    sides = [token.attrs.get("style") for token in tokens if token.type == "th_open"]
    figures = (all(_FIGURE.fullmatch(_text_of(row[at])) for row in rows[1:]) for at in range(len(sides)))
    return Grid(
        rows,
        [side == "text-align:right" if side else is_figures for side, is_figures in zip(sides, figures, strict=True)],
    )


def _text_of(spans: Sequence[Span]) -> str:
    return "".join(text for _, text in spans)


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
