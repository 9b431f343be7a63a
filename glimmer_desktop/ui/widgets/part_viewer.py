"""The pages and images of one file, enlarged, as the model is given them."""

import asyncio

from PySide6.QtGui import QKeySequence, QShortcut

from ...ledger.content import Blobs, ImagePart, Source, TextPart
from ...views.parts import PartGroup, size_of
from ..state import State
from .controls import Line, button
from .dialogs import Sheet
from .drawn_page import DrawnPage
from .layout import row, stack
from .text import PLAIN, TextView

_WIDTH, _LONGEST_TITLE = 940, 70
# What the dialog has above and below the page.
_TRIM = 200


class PartViewer(Sheet):
    """One part at a time. Left and Right turn the pages."""

    def __init__(self, state: State, group: PartGroup, blobs: Blobs) -> None:
        self._state, self._parts, self._blobs, self._place = state, group.parts, blobs, 0
        self.text, self.picture, self.caption = TextView("Text of the page", inset=True), DrawnPage(), Line("muted")
        self._pages = stack(self.text, self.picture)
        self._pages.setMinimumHeight(max(state.window.height() - _TRIM, 200))
        self._turning = {
            -1: button("", lambda: self._turn(-1), "arrow-left", name="Previous page"),
            1: button("", lambda: self._turn(1), "arrow-right", name="Next page"),
        }
        head = row((self.caption, 1), *self._turning.values())
        width = min(_WIDTH, state.window.width() - 60)
        super().__init__(state.window, group.name[-_LONGEST_TITLE:], head, (self._pages, 1), width=width)
        for key, step in (("Left", -1), ("Right", 1)):
            self._turning[step].setVisible(len(self._parts) > 1)
            QShortcut(QKeySequence(key), self, lambda step=step: self._turn(step))
        self.picture.resized.connect(self._redraw)
        self._turn(0)

    async def answer(self) -> int:
        try:
            return await super().answer()
        finally:
            self.picture.resized.disconnect()
            self._state.tasks.cancel(self)

    def _turn(self, step: int) -> None:
        self._place = min(max(self._place + step, 0), len(self._parts) - 1)
        part, count = self._parts[self._place], len(self._parts)
        what = "The text that the model is given" if isinstance(part, TextPart) else f"Fitted to {size_of(part)}"
        self.caption.say(f"{self._place + 1} of {count} · {part.source.label} · {what}" if count > 1 else what)
        self._turning[-1].setEnabled(self._place > 0)
        self._turning[1].setEnabled(self._place < count - 1)
        self.banner.hide()
        self._state.tasks.cancel(self)
        self._pages.setCurrentWidget(self.text if isinstance(part, TextPart) else self.picture)
        if isinstance(part, TextPart):
            self.text.show_text(part.text, PLAIN)
        else:
            self.picture.blank()
            self._redraw()

    def _redraw(self) -> None:
        if isinstance(part := self._parts[self._place], ImagePart):
            self._state.tasks.start(self._draw(part), self.banner.fail, replacing=self)

    async def _draw(self, image: ImagePart) -> None:
        data = await asyncio.to_thread(self._blobs.read, image)
        await self.picture.draw(data, Source(image.source.label), "", 1.0)


def enlarge(state: State, group: PartGroup, blobs: Blobs) -> None:
    state.tasks.start(PartViewer(state, group, blobs).answer())
