"""Look at a document one page at a time, with a passage marked."""

import asyncio
from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QWidget

from ...console.records import on_workspace
from ...console.viewing import DocumentToView, document_to_view
from ...documents.finding import span_of
from ...errors import BadInputError
from ...ledger.content import Source
from ...workspace.documents.shelf import StoredPage
from ..page import Page
from ..tasks import Tasks
from .banner import Banner
from .controls import Line, button, check, label, number
from .dialogs import shown
from .drawn_page import DrawnPage
from .layout import card, column, row, split
from .text import PLAIN, TextView

_TEXT = PLAIN._replace(size=14)
_MARKED = _TEXT._replace(ground="warn", bold=True)
_ZOOMS = (0.5, 0.75, 1.0, 1.5, 2.0)
_STATES = {
    "text": "",
    "unread": "No text could be read from this page, so a search does not look into it.",
    "transcribed": "The text is a model's transcription. Check it against the page.",
}


async def open_page(page: Page, workspace: str, source: Source, *passages: str) -> None:
    """Show the stored document that `source` names, at its page, until the user closes it."""
    document = await on_workspace(workspace, lambda opened: document_to_view(opened, source))
    await PageViewer(page, page.state.tasks, document, source.page or 1, *passages).answer()


class PageText(TextView):
    """The text of a page, with one stretch of it marked and in sight."""

    def show_page(self, text: str, span: tuple[int, int] | None) -> None:
        start, end = span or (0, 0)
        self.show_spans([(_TEXT, text[:start]), (_MARKED, text[start:end]), (_TEXT, text[end:])])
        if start:
            self.queue(self._going_to_mark())

    def _going_to_mark(self) -> Iterator[None]:
        block = self.document().firstBlock()
        while block.isValid():
            for run in block.textFormats():
                if run.format.background().isOpaque():
                    (cursor := QTextCursor(block)).setPosition(block.position() + run.start)
                    self.setTextCursor(cursor)
                    self.centerCursor()
                    return
            block = block.next()
            yield


class PageViewer(QDialog):
    """A document's pages: drawn if it is a PDF or an image, and else as text.

    It opens at page `first`. The first of `passages` is marked there, and each other on the page after.
    """

    def __init__(self, parent: QWidget, tasks: Tasks, document: DocumentToView, first: int = 1, *passages: str) -> None:
        super().__init__(parent.window())
        self._tasks, self._document, self._passages = tasks, document, dict(enumerate(passages, first))
        self._zoom = _ZOOMS.index(1.0)
        title, count = Line("title"), len(document.pages)
        title.say(document.name)
        self.setWindowTitle(title.text())
        self.number, self.with_text = number("Page", 1, count, first), check("Text")
        self._previous = button("", partial(self._turn, -1), "arrow-left", name="Previous page")
        self._next = button("", partial(self._turn, 1), "arrow-right", name="Next page")
        self._smaller = button("", partial(self._zoom_by, -1), "minus", name="Zoom out")
        self._larger = button("", partial(self._zoom_by, 1), "plus", name="Zoom in")
        self.drawn, self.text, self.banner = DrawnPage(), PageText("Text of the page"), Banner()
        self._text_card = card(self.text, margin=6)
        of_drawing = (self.with_text, self._smaller, self._larger)
        paging = row(self._previous, label("Page", "muted"), self.number, label(f"of {count:,}", "muted"), self._next)
        self.setLayout(
            column(
                row((title, 1), paging, row(*of_drawing), button("Close", self.reject), spacing=18),
                self.banner,
                (split((self.drawn, 520), (self._text_card, 400)), 1),
                spacing=10,
                margin=16,
            )
        )
        is_drawn = document.data is not None
        for widget in (self.drawn, *of_drawing):
            widget.setVisible(is_drawn)
        self.with_text.setChecked(not is_drawn)
        self._text_card.setVisible(not is_drawn)
        window = parent.window().size()
        self.resize(min(1000 if is_drawn else 820, window.width() - 80), window.height() - 50)
        self._connect()
        (self.drawn if is_drawn else self.text).setFocus()

    async def answer(self) -> None:
        self._show_page()
        try:
            await shown(self)
        finally:
            self.drawn.resized.disconnect()
            self._tasks.cancel(self)
            self.deleteLater()

    @property
    def _page(self) -> StoredPage:
        return self._document.pages[self.number.value() - 1]

    @property
    def _wanted(self) -> str:
        return self._passages.get(self._page.number, "")

    def _connect(self) -> None:
        self.number.valueChanged.connect(self._show_page)
        self.with_text.toggled.connect(self._text_card.setVisible)
        self.drawn.resized.connect(self._redraw)
        self.drawn.turned.connect(self._turn)
        for keys, action, step in (
            ("PgUp", self._turn, -1),
            ("PgDown", self._turn, 1),
            ("Ctrl+-", self._zoom_by, -1),
            ("Ctrl++", self._zoom_by, 1),
            ("Ctrl+=", self._zoom_by, 1),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(action, step))

    def _turn(self, pages: int) -> None:
        self.number.setValue(self.number.value() + pages)

    def _zoom_by(self, steps: int) -> None:
        self._zoom = min(max(self._zoom + steps, 0), len(_ZOOMS) - 1)
        self._smaller.setEnabled(self._zoom > 0)
        self._larger.setEnabled(self._zoom < len(_ZOOMS) - 1)
        self._redraw()

    def _show_page(self) -> None:
        page, span = self._page, span_of(self._wanted, self._page.text) if self._wanted else None
        self._previous.setEnabled(page.number > 1)
        self._next.setEnabled(page.number < len(self._document.pages))
        self.text.show_page(page.text, span)
        self.text.setPlaceholderText("" if page.text else "This page has no text.")
        if page.state == "transcribed":
            self.with_text.setChecked(True)
        missing = "The passage is not on this page in these words." if self._wanted and not span else ""
        notes = self._document.notes if page.number == 1 else ""
        if remarks := " ".join(filter(None, (missing, _STATES[page.state], notes))):
            self.banner.tell(remarks, "warn" if missing else "accent")
        else:
            self.banner.hide()
        self._redraw()

    def _redraw(self) -> None:
        if self._document.data is not None:
            self._tasks.start(self._draw(self._document.data), replacing=self)

    async def _draw(self, data: bytes) -> None:
        await asyncio.sleep(0.04)  # Until a held key or a drag pauses, since a drawing cannot be called off.
        page = self._page
        try:
            await self.drawn.draw(data, Source(self._document.name, page.number), self._wanted, _ZOOMS[self._zoom])
        except BadInputError as error:
            self.drawn.blank()
            self.banner.fail(str(error))
            self.with_text.setChecked(True)
        else:
            if self._wanted and not self.drawn.drawing.marks and page.text:
                self.with_text.setChecked(True)
