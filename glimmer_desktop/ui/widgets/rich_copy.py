"""Put Markdown on the clipboard as rich text. Every tag is ours: the text itself is escaped, and has no link."""

from collections.abc import Iterable, Iterator
from html import escape

from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtGui import QGuiApplication

from ...protocol.visible import visible
from ...workspace.spreadsheet import inert
from .markdown import Grid, Paragraph, markdown_blocks, markdown_spans
from .text import Span

_TABLE = '<table border="1" cellspacing="0" cellpadding="5" style="border-collapse:collapse">'


def copy_rich(markdown: str) -> None:
    """Copy an answer as it is shown: as HTML, and as plain text for a program that takes no HTML."""
    plain = visible("".join(text for _, text in markdown_spans(markdown)))
    QGuiApplication.clipboard().setMimeData(rich_data(plain, html_of(markdown)))


def rich_data(plain: str, html: str) -> QMimeData:
    """Text in both forms, for the clipboard.

    Qt is made to create it. A clipboard can outlive Python, and then crashes on freeing data that Python created.
    """
    model = QStringListModel([""])
    data = model.mimeData([model.index(0)])
    data.clear()
    data.setText(plain)
    data.setHtml(html)
    return data


def html_of(markdown: str) -> str:
    parts = ['<meta charset="utf-8">']
    # The lists that are open, from the outermost: `ul` or `ol`.
    lists: list[str] = []
    for block in markdown_blocks(markdown):
        if isinstance(block, Paragraph):
            parts += _paragraph(block, lists)
            continue
        parts += _closed(lists, 0)
        if block.continues:
            parts.pop()
        else:
            parts.append(_TABLE)
        parts += [*_rows(block), "</table>"]
    return "".join([*parts, *_closed(lists, 0)])


def _closed(lists: list[str], depth: int) -> Iterator[str]:
    while len(lists) > depth:
        yield f"</li></{lists.pop()}>"


def _paragraph(paragraph: Paragraph, lists: list[str]) -> Iterator[str]:
    yield from _closed(lists, paragraph.depth)
    if not paragraph.lead:
        yield f"<{paragraph.tag}>{_inline(paragraph.spans)}</{paragraph.tag}>"
        return
    number = paragraph.lead.strip(". •")
    kind = "ol" if number else "ul"
    if lists[paragraph.depth - 1 :] != [kind]:
        yield from _closed(lists, paragraph.depth - 1)
    if len(lists) == paragraph.depth:
        yield "</li><li>"
    while len(lists) < paragraph.depth:
        lists.append(kind)
        yield f'<ol start="{int(number)}"><li>' if number else "<ul><li>"
    yield _inline(paragraph.spans)


def _rows(grid: Grid) -> Iterator[str]:
    for number, row in enumerate(grid.rows):
        if number or not grid.continues:
            tag, sides = "td" if number else "th", ("right" if right else "left" for right in grid.right)
            cells = (f'<{tag} align="{side}">{_cell(spans)}</{tag}>' for spans, side in zip(row, sides, strict=True))
            yield f"<tr>{''.join(cells)}</tr>"


def _cell(spans: list[Span]) -> str:
    """A cell that stays text if the table is pasted into a spreadsheet."""
    text = "".join(text for _, text in spans)
    return _inline(spans) if inert(text) == text else f"'{_inline(spans)}"


def _inline(spans: Iterable[Span]) -> str:
    parts = []
    for ink, text in spans:
        html = escape(visible(text)).replace("\n", "<br>")
        for tag, is_used in (("code", ink.mono), ("i", ink.italic), ("b", ink.bold)):
            if is_used and html:
                html = f"<{tag}>{html}</{tag}>"
        parts.append(html)
    return "".join(parts)
