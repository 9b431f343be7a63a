"""Decode a picture off the window's thread, and paint it small. `DrawnPage` shows one at full size."""

import asyncio
import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, QSizeF, Signal
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform

from ...documents.drawing import page_image
from ...ledger.content import Blobs, ImagePart, Source
from ..tasks import Tasks
from ..theme import colour, icon

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_KEPT = 80


def for_screen(rgb: "Image") -> QImage:
    """An image in the form that Qt paints fastest, with pixels of its own."""
    pixels = rgb.tobytes()
    return QImage(pixels, *rgb.size, 3 * rgb.width, QImage.Format.Format_RGB888).convertedTo(QImage.Format.Format_RGB32)


def _shrunk(image: ImagePart, blobs: Blobs, halvings: int) -> QImage:
    pixels = max(image.width * image.height // 4**halvings, 1)
    return for_screen(page_image(blobs.read(image), Source(image.source.label), pixels))


def size_within(image: ImagePart, width: float, height: float) -> QSizeF:
    """The size at which an image is drawn in this much room. It is never enlarged."""
    return QSizeF(image.width, image.height) * min(width / image.width, height / image.height, 1)


class Thumbnails(QObject):
    """The window's latest thumbnails. Whatever paints one does so again when `ready`."""

    ready = Signal()

    def __init__(self, parent: QObject, tasks: Tasks) -> None:
        super().__init__(parent)
        self._tasks = tasks
        # By hash, and by how often its size was halved. One that is being made, or cannot be, is a null image.
        self._made: dict[tuple[str, int], QImage] = {}

    def forget(self) -> None:
        self._made.clear()

    def paint(self, painter: QPainter, rect: QRectF, image: ImagePart, blobs: Blobs) -> None:
        """Fill a rounded rectangle with an image, or with the top of one that has another shape."""
        shown = max(rect.width() / image.width, rect.height() / image.height) * painter.device().devicePixelRatioF()
        # Qt shrinks smoothly only down to half.
        made = self._of(image, blobs, max(math.floor(-math.log2(shown)), 0))
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(colour("border"))
        painter.setBrush(colour("page"))
        if not made.isNull():
            scale = max(rect.width() / made.width(), rect.height() / made.height())
            (brush := QBrush(made)).setTransform(QTransform(scale, 0, 0, scale, rect.x(), rect.y()))
            painter.setBrush(brush)
        painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        if made.isNull():
            icon("picture", "faint").paint(painter, QRectF(rect.center(), QSizeF(18, 18)).translated(-9, -9).toRect())
        painter.restore()

    def _of(self, image: ImagePart, blobs: Blobs, halvings: int) -> QImage:
        if (made := self._made.pop(key := (image.sha256, halvings), None)) is None:
            made = QImage()
            # Enlarging one that cannot be had says why.
            self._tasks.start(self._make(image, blobs, halvings), lambda message: None)
        self._made[key] = made
        if len(self._made) > _MOST_KEPT:
            del self._made[next(iter(self._made))]
        return made

    async def _make(self, image: ImagePart, blobs: Blobs, halvings: int) -> None:
        self._made[image.sha256, halvings] = await asyncio.to_thread(_shrunk, image, blobs, halvings)
        self.ready.emit()
