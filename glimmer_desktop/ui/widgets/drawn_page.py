"""A page of a PDF or an image, drawn to the width of its view, with a passage marked."""

import asyncio
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from ...documents.document import Box
from ...documents.drawing import locate, page_image
from ...ledger.content import Source
from ..theme import colour
from .pictures import for_screen

# Paper is white in both themes, so its marker is the same too.
_MARKER = QColor("#ffe066")
_MARGIN = 12
# In pixels. A long receipt is drawn narrower than its view.
_TALLEST = 12_000


class Drawing(NamedTuple):
    """A page in the screen's own pixels, and the places to mark on it."""

    image: QImage
    marks: list[Box]


def _drawing(data: bytes, source: Source, passage: str, width: int, enlarge_by: float) -> Drawing:
    from PIL.Image import Resampling

    page = page_image(data, source, 2 * width * width)
    scale = min(width / page.width, _TALLEST / page.height, enlarge_by)
    page = page.resize((max(round(page.width * scale), 1), max(round(page.height * scale), 1)), Resampling.LANCZOS)
    return Drawing(for_screen(page), locate(data, source, passage) if passage else [])


class _Paper(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.drawing = Drawing(QImage(), [])

    def place_of(self, box: Box) -> QRectF:
        size = self.drawing.image.deviceIndependentSize()
        left, width, height = (self.width() - size.width()) // 2, size.width(), size.height()
        return QRectF(
            left + box.left * width,
            _MARGIN + box.top * height,
            (box.right - box.left) * width,
            (box.bottom - box.top) * height,
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.drawing.image.isNull():
            return
        with QPainter(self) as painter:
            paper = self.place_of(Box(0, 0, 1, 1))
            painter.fillRect(paper.adjusted(-1, -1, 1, 1), colour("border"))
            painter.drawImage(paper.topLeft(), self.drawing.image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            for mark in self.drawing.marks:
                painter.fillRect(self.place_of(mark).adjusted(-2, -2, 2, 2), _MARKER)


class DrawnPage(QScrollArea):
    """Shows one drawn page. Its owner draws it again when it is `resized`."""

    resized = Signal()
    # By the left or the right arrow, with -1 or 1, while the whole width is in sight.
    turned = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Drawn page")
        self._paper = _Paper()
        self.setWidget(self._paper)
        self._paper.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._source: Source | None = None

    @property
    def drawing(self) -> Drawing:
        return self._paper.drawing

    def blank(self) -> None:
        self._paper.drawing, self._source = Drawing(QImage(), []), None
        self._paper.update()

    async def draw(self, data: bytes, source: Source, passage: str, zoom: float) -> None:
        """Draw a page off the window's thread. The first mark comes into sight, and else the reader's place stays."""
        ratio, paper, bar = self.devicePixelRatioF(), self._paper, self.verticalScrollBar()
        width = round(max(self.viewport().width() - 2 * _MARGIN, 100) * zoom * ratio)
        drawing = await asyncio.to_thread(_drawing, data, source, passage, width, zoom * ratio)
        share = bar.value() / paper.height() if source == self._source else 0
        drawing.image.setDevicePixelRatio(ratio)
        paper.drawing, self._source = drawing, source
        size = drawing.image.deviceIndependentSize()
        paper.resize(int(size.width()) + 2 * _MARGIN, int(size.height()) + 2 * _MARGIN)
        bar.setValue(round(share * paper.height()))
        if drawing.marks:
            start = paper.place_of(drawing.marks[0]).topLeft().toPoint()
            self.ensureVisible(start.x(), start.y(), 40, self.viewport().height() // 2 - 20)
        paper.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.resized.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not self.horizontalScrollBar().maximum():
            self.turned.emit(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)
