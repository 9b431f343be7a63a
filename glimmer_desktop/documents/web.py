"""The text of HTML. Nothing that it refers to is fetched, and none of it is run."""

import binascii
import re
from html.parser import HTMLParser

from ..regexes import lazy
from ..wording import plural
from .decoding import decoded
from .document import LINKS_UNREAD, Enclosure, Reading, UnreadableError
from .limits import MAX_MARKUP, require_size
from .paging import paged
from .styling import STRUCK_OUT, numeral, raised

_CHARSET = lazy(r"""(?i)<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?(?!utf-?16)([\w-]+)""")
_HELD_IMAGE = lazy(r"data:image/(\w+)[^,]*;base64,")
_UNSAID = ("script", "style")
_LINES = ("div", "li", "tr", "dt", "dd", "option", "caption", "figcaption", "summary", "legend", "address", "center")
_PARAGRAPHS = (
    "p", "h1", "h2", "h3", "h4", "h5", "h6", "title", "table", "ul", "ol", "dl", "pre", "blockquote", "hr", "section",
    "article", "header", "footer", "nav", "aside", "main", "form", "figure", "textarea",
)  # fmt: skip
_STRUCK = ("del", "s", "strike")
_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# Spans are followed for so many columns.
_WIDEST = 100
_VOID = ("br", "hr", "img", "input", "col")
# A tag of ours after the last of the page's. It makes the parser give up the last text, unless something is left open.
_END = "glimmer-end"
_LEFT_OPEN = "Its HTML is cut short or damaged, so the end of its text may be missing."
_FETCHED = ("img", "iframe", "frame", "embed", "object")


def read(data: bytes) -> Reading:
    require_size(len(data), MAX_MARKUP)
    stated = _CHARSET.search(data[:4096].decode("latin-1"))
    if (markup := decoded(data, stated[1] if stated else None)) is None:
        raise UnreadableError("It is damaged, or is not a web page. Get a new copy.")
    page = WebText(markup)
    return Reading("html", paged(page.text), {}, page.notes, page.pictures)


def _number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 9 else default


class _Table:
    """Keeps count of a table's columns, so that each cell stands under its own heading whatever the others span."""

    def __init__(self) -> None:
        self._row = self._column = self._next_column = 0
        # By column, the first row that a cell from above does not reach into.
        self._free_from: dict[int, int] = {}

    def begin_row(self) -> None:
        self._row, self._column, self._next_column = self._row + 1, 0, 0

    def begin_cell(self, columns: int, rows: int) -> int:
        """How many bars stand between the last cell and this one."""
        column = self._next_column
        while self._free_from.get(column, 0) > self._row:
            column += 1
        bars, self._column, self._next_column = column - self._column, column, column + min(max(columns, 1), _WIDEST)
        self._free_from |= dict.fromkeys(range(column, min(self._next_column, _WIDEST)), self._row + rows)
        return bars


class WebText(HTMLParser):
    """The text of some HTML, the pictures that it holds itself, and notes on those that it does not."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        require_size(len(markup), MAX_MARKUP, "Its HTML is")
        self.pictures: list[Enclosure] = []
        self._pieces: list[str] = []
        # The line ends, and else the space or the bar between cells, that are due before the next word.
        self._ends, self._gap = 0, ""
        # A paragraph that opens a cell or an item stays on its line.
        self._same_line = self._row_has_text = False
        self._unsaid = self._preformatted = self._raised = self._ended = False
        # The tag that began struck text, and how many of its kind are open since.
        self._struck, self._struck_depth = "", 0
        self._elsewhere, self._has_links = 0, False
        # For each open list, the next item's number and its form, or None if it has bullets.
        self._lists: list[tuple[int, str] | None] = []
        # The open tables, after one for cells that stand in none.
        self._tables = [_Table()]
        try:
            # Python's parser raises on some of Outlook's `<![…]>`.
            self.feed(f"{markup.replace('<![', '<!-[')} <{_END}>")
        except ValueError as error:
            raise UnreadableError("Its HTML is damaged. Print it to a PDF, and use that.") from error
        # Tables that only lay a message out leave lines of nothing but bars.
        self.text = re.sub(r"(?m)^[| ]+$\n*", "", "".join(self._pieces))
        elsewhere = f"It shows {plural(self._elsewhere, 'picture')} or the like from elsewhere, not fetched."
        self.notes = [elsewhere] if self._elsewhere else []
        if self._has_links:
            self.notes.append(LINKS_UNREAD)
        if not self._ended:
            self.notes.append(_LEFT_OPEN)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        self._part(tag)
        self._ended = tag == _END
        if tag in _UNSAID:
            self._unsaid = True
        elif tag == "sup":
            self._raised = True
        elif tag == "a" and given.get("href", "#")[:1] not in ("", "#"):
            self._has_links = True
        elif tag == "pre":
            self._preformatted = True
        elif tag == "br":
            self._ends = min(self._ends + 1, 2)
        elif tag == "table":
            self._tables.append(_Table())
        elif tag == "tr":
            self._tables[-1].begin_row()
            self._same_line = self._row_has_text = False
        elif tag in ("td", "th"):
            self._begin_cell(_number(given.get("colspan", ""), 1), _number(given.get("rowspan", ""), 1))
        elif tag in ("ol", "ul"):
            form = _FORMS.get(given.get("type", ""), "decimal")
            self._lists.append(None if tag == "ul" else (_number(given.get("start", ""), 1), form))
        elif tag == "li":
            self._begin_item(given.get("value", ""))
        elif tag == "option" and "selected" in given:
            self._write("☒ ")
        elif tag == "input" and given.get("type") in ("checkbox", "radio"):
            self._write("☒ " if "checked" in given else "☐ ")
        elif tag == "input" and given.get("type") not in ("hidden", "password"):
            self.handle_data(f" {given.get('value', '')} ")
        elif tag in _FETCHED:
            self._picture(given.get("src", ""), given.get("alt", ""))
        if tag == self._struck:
            self._struck_depth += 1
        elif not self._struck and (tag in _STRUCK or (tag not in _VOID and "line-through" in given.get("style", ""))):
            self._struck, self._struck_depth = tag, 1
            self._write(STRUCK_OUT)

    def handle_endtag(self, tag: str) -> None:
        self._part(tag)
        if tag == "table" and len(self._tables) > 1:
            self._tables.pop()
        if tag in ("tr", "table", "li"):
            self._same_line = False
        elif tag in _UNSAID:
            self._unsaid = False
        elif tag == "pre":
            self._preformatted = False
        elif tag in ("ol", "ul") and self._lists:
            self._lists.pop()
        elif tag == "sup":
            self._raised = False
        if tag == self._struck:
            self._struck_depth -= 1
            if not self._struck_depth:
                self._struck = ""
                self._pieces.append("]")

    def handle_data(self, data: str) -> None:
        if self._unsaid:
            return
        if self._preformatted:
            self._write(data)
            return
        if data[:1].isspace():
            self._gap = self._gap or " "
        if words := " ".join(data.split()):
            self._write(raised(words) if self._raised else words)
            self._gap = " " if data[-1].isspace() else ""

    def _part(self, tag: str) -> None:
        if tag in _LINES or tag in _PARAGRAPHS:
            self._ends, self._raised = max(self._ends, 1 if tag in _LINES else 2), False

    def _write(self, text: str) -> None:
        if self._pieces:
            self._pieces.append("\n" * self._ends if self._ends and not self._same_line else self._gap)
        self._pieces.append(text)
        self._ends, self._gap, self._same_line, self._row_has_text = 0, "", False, True

    def _begin_cell(self, columns: int, rows: int) -> None:
        if bars := self._tables[-1].begin_cell(columns, rows):
            self._same_line, self._gap = self._same_line or self._row_has_text, " "
            self._write(" ".join("|" * bars))
            self._same_line, self._gap = True, " "

    def _begin_item(self, value: str) -> None:
        label = "•"
        if self._lists and (due := self._lists[-1]):
            number, form = _number(value, due[0]), due[1]
            label, self._lists[-1] = f"{numeral(number, form)}.", (number + 1, form)
        self._same_line = False
        self._write(label)
        self._same_line, self._gap = True, " "

    def _picture(self, source: str, described: str) -> None:
        if held := _HELD_IMAGE.match(source):
            name = f"picture {len(self.pictures) + 1}.{held[1]}"
            content: bytes | UnreadableError
            try:
                content = binascii.a2b_base64(source[held.end() :] + "==")
            except ValueError:
                content = UnreadableError("The image is damaged. Get a new copy.")
            self.pictures.append(Enclosure(name, content, inline=True))
            described = described or name
        elif not re.match("(?i)cid:", source):  # Such a picture is attached to the same message.
            self._elsewhere += 1
        if described.strip():
            self.handle_data(f" [Picture: {described}] ")
