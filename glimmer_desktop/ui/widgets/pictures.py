"""The images of a run, decoded off the window's thread."""

import asyncio

from PySide6.QtCore import QObject, QRectF, QSizeF, Signal
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform

from ...errors import BadInputError
from ...images.fitting import open_image
from ...ledger.content import Blobs, ImagePart
from ..tasks import Tasks
from ..theme import colour, icon

# In pixels, so that the largest thumbnail is sharp at 200 %.
_THUMBNAIL = 480, 320
_MOST_KEPT = 80


def decoded(image: ImagePart, blobs: Blobs, within: tuple[int, int] | None = None) -> QImage:
    """An image, shrunk to lie `within` a size if one is given. Call it from a thread."""
    opened = open_image(blobs.read(image), image.source.label)
    try:
        opened.thumbnail(within or opened.size)
        pixels = opened.convert("RGB").tobytes()
    except (OSError, ValueError, SyntaxError, EOFError) as error:  # Pillow's decoders raise each of these.
        raise BadInputError(f"The image {image.source.label} is damaged.") from error
    return QImage(pixels, *opened.size, 3 * opened.width, QImage.Format.Format_RGB888).convertedTo(
        QImage.Format.Format_RGB32
    )


def size_within(image: ImagePart, width: float, height: float) -> QSizeF:
    """The size at which an image is drawn in this much room. It is never enlarged."""
    return QSizeF(image.width, image.height) * min(width / image.width, height / image.height, 1)


class Thumbnails(QObject):
    """The window's latest thumbnails. Whatever paints one does so again when `ready`."""

    ready = Signal()

    def __init__(self, parent: QObject, tasks: Tasks) -> None:
        super().__init__(parent)
        self._tasks = tasks
        # By hash. One that is being made, or cannot be, is a null image.
        self._made: dict[str, QImage] = {}

    def forget(self) -> None:
        self._made.clear()

    def paint(self, painter: QPainter, rect: QRectF, image: ImagePart, blobs: Blobs) -> None:
        """Fill a rounded rectangle with an image, or with the top of one that has another shape."""
        made = self._of(image, blobs)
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

    def _of(self, image: ImagePart, blobs: Blobs) -> QImage:
        if (made := self._made.pop(image.sha256, None)) is None:
            made = QImage()
            # Enlarging one that cannot be had says why.
            self._tasks.start(self._make(image, blobs), lambda message: None)
        self._made[image.sha256] = made
        if len(self._made) > _MOST_KEPT:
            del self._made[next(iter(self._made))]
        return made

    async def _make(self, image: ImagePart, blobs: Blobs) -> None:
        self._made[image.sha256] = await asyncio.to_thread(decoded, image, blobs, _THUMBNAIL)
        self.ready.emit()
