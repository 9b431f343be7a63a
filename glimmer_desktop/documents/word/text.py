"""A Word document as pages of text, with tracked changes as if accepted."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..document import LINKS_UNREAD, Enclosure, Reading, UnreadableError
from ..formats import unknown
from ..paging import PAGE_CHARACTERS, pages_of, tidied
from ..styling import STRUCK_OUT, raised
from .numbering import Numbering
from .package import Link, Package, is_on, value_at

# A page break that the author typed, and a place where a page starts unless one just has. XML can hold neither.
_TYPED, _NEW_PAGE = "\f", "\x0e"
# The two ends of struck text, until those of neighbouring runs are joined.
_STRUCK, _UNSTRUCK = "\x0f", "\x10"
# A recorded page is split only if it is longer than any that could be printed.
_LONGEST_RECORDED = 4 * PAGE_CHARACTERS
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-", "lastRenderedPageBreak": _NEW_PAGE}
_UNSAID = ("del", "moveFrom", "pPr", "rPr", "sectPr", "sdtPr", "tblPr", "rt")
_ASIDES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
# Wingdings' boxes and ticks, by the last two digits of their codes.
_SYMBOLS = {"A8": "☐", "6F": "☐", "71": "☐", "FE": "☑", "FD": "☒", "78": "☒", "FC": "✓", "FB": "✗"}
# The parts of an equation. Without them, a half would read as 12.
_MATHS = {"num": "({})/", "den": "({})", "sup": "^({})", "sub": "_({})", "rad": "√({})", "deg": "[{}]", "d": "({})"}
# Links that hold nothing for a reader, or the layout of what another link holds.
_NO_CONTENT = ("hyperlink", "hdphoto", "diagramLayout", "diagramQuickStyle", "diagramColors")
_NOTES = {
    "It has tracked changes, which are read as if accepted.": ("ins", "del", "moveFrom", "moveTo"),
    "It has text that Word hides, which is read with the rest.": ("vanish",),
}


def read(data: bytes, name: str) -> Reading:
    package = Package(data)
    main = next((link.target for link in package.links().values() if link.kind == "officeDocument"), "")
    if not posixpath.basename(main).startswith("document"):
        raise unknown(name)
    return _Document(package, main).read()


class _Part(NamedTuple):
    root: Element
    links: dict[str, Link]


class _Document:
    """Walks a document's XML once. An element that it does not know gives the text of what it holds."""

    def __init__(self, package: Package, main: str) -> None:
        self._package = package
        self._main = self._part(main)
        self._numbering = Numbering(self._related("numbering").root, self._related("styles").root)
        self._asides = {
            (kind, aside.get("id")): _Part(aside, part.links)
            for kind in _ASIDES.values()
            for part in [self._related(kind)]
            for aside in part.root
        }
        self._counted = dict.fromkeys(_ASIDES.values(), 0)
        # Footnotes and comments wait here for the end of their paragraph or row.
        self._waiting: list[str] = []
        self._in_cells = 0
        self._enclosed: dict[str, Link] = {}
        self._notes: dict[str, None] = {}
        sections = pairwise(self._main.root.iter("sectPr"))
        self._page_ends = {ended for ended, after in sections if value_at(after, "type") != "continuous"}

    def read(self) -> Reading:
        root = self._main.root
        first, *rest = _sheets(self._text(root, self._main.links) + self._due())
        first = "\n\n".join(filter(None, [*self._margins("header"), first.strip("\n"), *self._margins("footer")]))
        recorded = root.find(".//lastRenderedPageBreak") is not None
        pages = pages_of(map(tidied, [first, *rest]), _LONGEST_RECORDED if recorded else PAGE_CHARACTERS)
        tags = {element.tag for element in root.iter()}
        notes = [note for note, telling in _NOTES.items() if tags.intersection(telling)]
        if any(link.kind == "hyperlink" for link in self._main.links.values()):
            notes.append(LINKS_UNREAD)
        return Reading("word", pages, {}, [*notes, *self._notes], self._enclosures())

    def _part(self, name: str) -> _Part:
        return _Part(self._package.xml(name), self._package.links(name))

    def _related(self, kind: str) -> _Part:
        return next(self._all_related(kind), _Part(Element(kind), {}))

    def _all_related(self, kind: str) -> Iterator[_Part]:
        return (self._part(link.target) for link in self._main.links.values() if link.kind == kind)

    def _margins(self, kind: str) -> list[str]:
        """Each different header or footer, once."""
        texts = dict.fromkeys(_one_line(self._text(*part)) for part in self._all_related(kind))
        return [f"[{kind.capitalize()}: {text}]" for text in texts if text]

    def _text(self, element: Element, links: dict[str, Link]) -> str:
        match tag := element.tag:
            case "t":
                return element.text or ""
            case "r":
                return self._run(element, links)
            case "p":
                return self._paragraph(element, links)
            case "tr":
                return self._row(element, links)
            case "tc":
                return _one_line(self._within(element, links)) + " | " * max(_columns(element, "tcPr/gridSpan"), 1)
            case "br":
                return _TYPED if element.get("type") == "page" else "\n"
            case "sym":
                return _SYMBOLS.get(element.get("char", "")[-2:].upper(), "�")
            case "checkBox":
                return "☒" if is_on(element, "default" if element.find("checked") is None else "checked") else "☐"
            case "ddList":
                choices = {str(at): entry.get("val", "") for at, entry in enumerate(element.iter("listEntry"))}
                return choices.get(value_at(element, "result", "0"), "")
            case "textpath":  # A watermark.
                return element.get("string", "")
            case "AlternateContent":  # Each child is the same thing, for another version of Word.
                return next(filter(None, (self._text(child, links) for child in element)), "")
            case "chr":  # An equation's sign, such as that of a sum.
                return element.get("val", "")
            case _ if tag in _MATHS:
                return _MATHS[tag].format(text) if (text := self._within(element, links)) else ""
            case "tbl" if self._in_cells:  # With bars, its cells would pass for those of the table around it.
                rows = filter(None, self._within(element, links).replace(" | ", " / ").split("\n"))
                return f" [Table: {'; '.join(rows)}] "
            case "txbxContent" | "tbl":
                return f"\n{self._within(element, links)}\n"
            case _ if tag in _ASIDES:
                return self._aside(_ASIDES[tag], element.get("id"))
            case _ if tag in _UNSAID:
                return ""
        linked = (links[value] for key, value in element.items() if key.startswith("r:") and value in links)
        return _CHARACTERS.get(tag) or "".join(map(self._linked, linked)) + self._within(element, links)

    def _within(self, element: Element, links: dict[str, Link]) -> str:
        return "".join([self._text(child, links) for child in element])

    def _run(self, run: Element, links: dict[str, Link]) -> str:
        if (style := run.find("rPr")) is None:
            return self._within(run, links)
        return "".join([_styled(child.text, style) if child.tag == "t" else self._text(child, links) for child in run])

    def _paragraph(self, paragraph: Element, links: dict[str, Link]) -> str:
        joins_next = any(paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
        label = "" if joins_next else self._numbering.label(paragraph.find("pPr"))
        text = self._within(paragraph, links)
        text = text.replace(_UNSTRUCK + _STRUCK, "").replace(_STRUCK, STRUCK_OUT).replace(_UNSTRUCK, "]")
        if joins_next:  # Its end was deleted.
            return text
        words = text.lstrip(_TYPED + _NEW_PAGE)
        before = _NEW_PAGE if is_on(paragraph, "pPr/pageBreakBefore") else ""
        after = _NEW_PAGE if paragraph.find("pPr/sectPr") in self._page_ends else ""
        line = f"{label} {words}" if label else words
        return f"{before}{text.removesuffix(words)}{line}{self._due()}\n\n{after}"

    def _row(self, row: Element, links: dict[str, Link]) -> str:
        if row.find("trPr/del") is not None:
            return ""
        self._in_cells += 1
        cells = " | " * _columns(row, "trPr/gridBefore") + self._within(row, links).removesuffix(" | ")
        self._in_cells -= 1
        if not cells.strip(" |"):
            cells = ""
        # A row that runs over a page's end has the break in each of its cells.
        breaks = max((len(list(cell.iter("lastRenderedPageBreak"))) for cell in row), default=0)
        return f"{_NEW_PAGE if breaks else ''}{_TYPED * (breaks - 1)}{cells}{self._due()}\n"

    def _aside(self, kind: str, key: str | None) -> str:
        """The mark that stands for a footnote, an endnote or a comment, whose text then waits its turn."""
        if (aside := self._asides.pop((kind, key), None)) is None:
            return ""
        self._counted[kind] += 1
        name = f"{kind.removesuffix('s').capitalize()} {self._counted[kind]}"
        author = f" by {author}" if (author := aside.root.get("author")) else ""
        self._in_cells += 1
        self._waiting.append(f"\n[{name}{author}: {_one_line(self._text(*aside))}]")
        self._in_cells -= 1
        return "" if kind == "comments" else f"[{name}]"

    def _due(self) -> str:
        if self._in_cells:
            return ""
        text = "".join(self._waiting)
        self._waiting.clear()
        return text

    def _linked(self, link: Link) -> str:
        name = posixpath.basename(link.target)
        if link.kind in _NO_CONTENT:
            return ""
        if link.external:
            self._notes[f"It links to {name}, which is not in the file and was not fetched."] = None
        elif link.kind == "diagramData":
            return f"[Diagram: {'; '.join(text.text or '' for text in self._package.xml(link.target).iter('t'))}]"
        else:
            self._enclosed[link.target] = link
        return f"[{'Picture' if link.kind == 'image' else 'Object'}: {name}]"

    def _enclosures(self) -> Iterator[Enclosure]:
        for target, link in self._enclosed.items():
            content: bytes | UnreadableError
            try:
                if link.kind.startswith(("chart", "oleObject", "control")):
                    raise UnreadableError("It is a chart or an object, which is not read. Save the document as a PDF.")
                content = self._package.read(target)
            except UnreadableError as error:
                content = error
            yield Enclosure(posixpath.basename(target), content, inline=True)


def _styled(text: str | None, style: Element) -> str:
    if not text:
        return ""
    if value_at(style, "vertAlign") == "superscript":
        text = raised(text)
    return f"{_STRUCK}{text}{_UNSTRUCK}" if is_on(style, "strike") or is_on(style, "dstrike") else text


def _sheets(text: str) -> list[str]:
    sheets: list[str] = []
    for typed in re.sub(r"\n{3,}", "\n\n", text).rstrip().split(_TYPED):
        sheets += [sheet for sheet in typed.split(_NEW_PAGE) if sheet.strip()] or [""]
    return sheets


def _columns(element: Element, path: str) -> int:
    span = value_at(element, path)
    return int(span) if span.isdecimal() and len(span) < 3 else 0


def _one_line(text: str) -> str:
    return " ".join(text.replace(_NEW_PAGE, "").split())
