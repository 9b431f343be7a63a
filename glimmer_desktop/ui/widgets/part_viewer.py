"""The pages and images of one file, enlarged, as the model is given them."""

import asyncio

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...ledger.content import Blobs, ImagePart, TextPart
from ...views.parts import PartGroup, size_of
from ..state import State
from .controls import Line, button
from .dialogs import Sheet
from .layout import column, row, scrolled, stack
from .pictures import decoded
from .text import PLAIN, TextView

_WIDTH, _LONGEST_TITLE = 940, 70
# What the dialog has above and below the page.
_TRIM = 250


class _Enlarged(QWidget):
    """An image at its own size, or at the width that there is."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return self.image.height() * min(width, self.image.width()) // max(self.image.width(), 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = min(self.width(), self.image.width()), self.heightForWidth(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            place = QRectF((self.width() - width) // 2, (self.height() - height) // 2, width, height)
            painter.drawImage(place, self.image)


class PartViewer(Sheet):
    """One part at a time. Left and Right turn the pages."""

    def __init__(self, state: State, group: PartGroup, blobs: Blobs) -> None:
        self._state, self._parts, self._blobs, self._place = state, group.parts, blobs, 0
        self.text, self.picture, self.caption = TextView("Text of the page", inset=True), _Enlarged(), Line("muted")
        self._area = scrolled(column(self.picture))
        self._area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._area.setAccessibleName("Image")
        self._pages = stack(self.text, self._area)
        self._pages.setMinimumHeight(max(state.window.height() - _TRIM, 200))
        self._turning = {
            -1: button("", lambda: self._turn(-1), "arrow-left", name="Previous page"),
            1: button("", lambda: self._turn(1), "style-right", name="Next page"),
        }
        head = row((self.caption, 1), *self._turning.values())
        width = min(_WIDTH, state.window.width() - 60)
        super().__init__(state.window, group.name[-_LONGEST_TITLE:], head, (self._pages, 1), width=width)
        for key, step in (("Left", -1), ("Right", 1)):
            self._turning[step].setVisible(len(self._parts) > 1)
            QShortcut(QKeySequence(key), self, lambda step=step: self._turn(step))
        self._turn(0)

    async def answer(self) -> int:
        try:
            return await super().answer()
        finally:
            self._state.tasks.cancel(self)

    def _turn(self, step: int) -> None:
        self._place = min(max(self._place + step, 0), len(self._parts) - 1)
        part, count = self._parts[self._place], len(self._parts)
        what = "The text that the model is given" if isinstance(part, TextPart) else f"Fitted to {size_of(part)}"
        self.caption.say(f"{self._place + 1} of {count} · {part.source.label} · {what}" if count > 1 else what)
        self.banner.hide()
        self._state.tasks.cancel(self)
        self._pages.setCurrentWidget(self.text if isinstance(part, TextPart) else self._area)
        if isinstance(part, TextPart):
            self.text.show_text(part.text, PLAIN)
        else:
            self.picture.show_image(QImage())
            self._state.tasks.start(self._draw(part), self.banner.fail, replacing=self)

    async def _draw(self, image: ImagePart) -> None:
        self.picture.show_image(await asyncio.to_thread(decoded, image, self._blobs))


def enlarge(state: State, group: PartGroup, blobs: Blobs) -> None:
    state.tasks.start(PartViewer(state, group, blobs).answer())
