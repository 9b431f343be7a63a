"""The page of a document that stands beside its answer."""

import asyncio
from functools import partial

from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace
from ...console.viewing import DocumentToView, document_to_view
from ...errors import BadInputError
from ...jobs.answers import Row
from ...jobs.fields import Field
from ...jobs.locating import Place, place_of
from ...ledger.content import Source
from ...workspace.documents.fields import VERSION
from ..page import Page
from ..widgets.controls import Line, button
from ..widgets.drawn_page import DrawnPage
from ..widgets.layout import column, row, stack
from ..widgets.page_viewer import PageText, PageViewer

_STATES = {"text": "", "unread": " · no text", "transcribed": " · transcribed by a model"}


class PageBeside(QWidget):
    """One page of the chosen row's document: the one that has the chosen value, with that marked."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        # The document in sight, and the workspace, collection, key and version that it was read for.
        self._document: DocumentToView | None = None
        self._read_for: tuple[str, ...] = ()
        self._asked: tuple[Row, Field] | None = None
        self.number, self._marked = 1, Place(1)
        self.drawn, self.text, self._place = DrawnPage(), PageText("Text of the page"), Line("small")
        self._previous = button("", partial(self._turn, -1), "arrow-left", "quiet", name="Previous page")
        self._next = button("", partial(self._turn, 1), "arrow-right", "quiet", name="Next page")
        self._open = button("Open", self._enlarge, "external-link", "quiet", name="Open the document")
        self._views = stack(self.text, self.drawn)
        foot = row(self._previous, self._next, (self._place, 1), self._open, spacing=2)
        self.setLayout(column((self._views, 1), foot, spacing=2))
        self.drawn.resized.connect(self._redraw)
        self.drawn.turned.connect(self._turn)

    @property
    def marked(self) -> Place:
        """What is marked on the page in sight."""
        return self._marked if self._marked.page == self.number else Place(self.number)

    def show_value(self, workspace: str, collection: str, shown: Row, field: Field) -> None:
        if (shown, field) != self._asked:  # Or else a reader would lose their page whenever the grid is read again.
            self._asked = shown, field
            self._page.start(self._find(workspace, collection, shown, field), replacing=self)

    def show_nothing(self, why: str = "") -> None:
        for task in (self, self.drawn):
            self._page.state.tasks.cancel(task)
        self._asked = None
        self._blank(why)

    def _blank(self, why: str) -> None:
        self._document = None
        self.text.show_page(why, None)
        self._place.say("")
        self._views.setCurrentWidget(self.text)
        for control in (self._previous, self._next, self._open):
            control.setEnabled(False)

    async def _find(self, workspace: str, collection: str, shown: Row, field: Field) -> None:
        wanted = workspace, collection, shown.key, str(shown.record.get(VERSION))
        source = Source(shown.key, 1, collection)
        if not (document := self._document) or wanted != self._read_for:
            self._page.state.tasks.cancel(self.drawn)
            self.drawn.blank()  # Another document's page must never stand beside this answer.
            self._blank("")
            try:
                document = await on_workspace(workspace, lambda opened: document_to_view(opened, source))
            except BadInputError as error:
                self._blank(str(error))
                return
        self._marked = await asyncio.to_thread(place_of, field, shown, document.pages)
        self._document, self._read_for, self.number = document, wanted, self._marked.page
        self._show_page(document)

    def _turn(self, pages: int) -> None:
        if self._document and 1 <= self.number + pages <= len(self._document.pages):
            self.number += pages
            self._show_page(self._document)

    def _show_page(self, document: DocumentToView) -> None:
        page, count = document.pages[self.number - 1], len(document.pages)
        self._previous.setEnabled(self.number > 1)
        self._next.setEnabled(self.number < count)
        self._open.setEnabled(True)
        self._place.say(f"Page {self.number:,} of {count:,}{_STATES[page.state]}")
        self.text.show_page(page.text, self.marked.span)
        self._views.setCurrentWidget(self.text if document.data is None else self.drawn)
        self._redraw()

    def _redraw(self) -> None:
        if self._document and self._document.data is not None:
            self._page.start(self._draw(self._document.name, self._document.data), replacing=self.drawn)

    async def _draw(self, name: str, data: bytes) -> None:
        await asyncio.sleep(0.04)  # Until a held key pauses, since a drawing cannot be called off.
        try:
            await self.drawn.draw(data, Source(name, self.number), self.marked.passage, 1.0)
        except BadInputError as error:
            self._place.say(str(error))
            self._views.setCurrentWidget(self.text)

    def _enlarge(self) -> None:
        if self._document:
            page = self._page
            page.start(PageViewer(page, page.state.tasks, self._document, self.number, self.marked.passage).answer())
