"""A scenario's pictures, as the model is shown them."""

import asyncio

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...images.fitting import image_tokens, open_image
from ...tracks.pictures import ScenarioPicture
from ...views.briefing import caption_of
from ..widgets.controls import label
from ..widgets.layout import add, column

# Small enough to take in at a glance, and large enough to read.
_SCALE = 0.6


class PicturesView(QWidget):
    """Each picture under its caption. It is empty until `fill` has drawn them."""

    def __init__(self) -> None:
        super().__init__()
        self._column = column(spacing=6)
        self.setLayout(self._column)

    async def fill(self, pictures: tuple[ScenarioPicture, ...]) -> None:
        for picture in pictures:
            image = await asyncio.to_thread(_image_of, picture)
            caption = caption_of(picture, image_tokens(image.width(), image.height()))
            add(self._column, label(caption, "muted", wrap=True), _Shown(image, picture))


class _Shown(QWidget):
    """An image that shrinks with the page. A screen reader is told its words."""

    def __init__(self, image: QImage, picture: ScenarioPicture) -> None:
        super().__init__()
        self._image = image
        self.setAccessibleName(picture.name)
        self.setAccessibleDescription(picture.words)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._image.size() * _SCALE

    def heightForWidth(self, width: int) -> int:
        return self._size_within(width).height()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._size_within(self.width())
        sharp = self._image.scaled(size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            painter.drawImage(QRect(0, 0, size.width(), size.height()), sharp)

    def _size_within(self, width: int) -> QSize:
        return self._image.size() * min(_SCALE, width / self._image.width())


def _image_of(picture: ScenarioPicture) -> QImage:
    image = open_image(picture.drawn().data, picture.name).convert("RGB")
    return QImage(image.tobytes(), image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888).copy()
