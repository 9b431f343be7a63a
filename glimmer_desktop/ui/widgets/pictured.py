"""A prompt with each of its images shown in its place."""

import math
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QTextCursor

from ...images.fitting import image_tokens
from ...ledger.content import Blobs, ImagePart
from ...views.inspection import Pictured
from ...views.parts import size_of
from .pictures import Thumbnails, size_within
from .text import CODE, Ink, Span, TextView, insert, wire_spans

_WIDTH, _HEIGHT = 250, 200
_GAP = 4
ASIDE = Ink("muted", italic=True, size=12)


class PicturedText(TextView):
    """Wire text, coloured, with a caption and a thumbnail after the place of each image.

    A plain text view cannot hold an image, so each gets empty lines and is painted over them.
    """

    def __init__(self, name: str, thumbnails: Thumbnails) -> None:
        super().__init__(name)
        self._thumbnails, self._blobs = thumbnails, Blobs()
        thumbnails.ready.connect(self._thumbnail_made)
        # Each image under the number of its first empty line.
        self._places: dict[int, ImagePart] = {}

    def show_pictured(self, shown: Pictured, before: Iterable[Span] = ()) -> None:
        self._blobs = shown.blobs
        self.show_spans(_spans(shown, before))

    def _thumbnail_made(self) -> None:
        self.viewport().update()

    def reset(self) -> None:
        self._places = {}
        super().reset()

    def insert_span(self, cursor: QTextCursor, span: Span) -> Iterator[None]:
        yield from super().insert_span(cursor, span)
        if image := span[0].image:
            self._places[cursor.blockNumber() + 1] = image
            yield from insert(cursor, CODE, "\n" * self._lines_for(image))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            for image, rect in self.images_in_sight():
                self._thumbnails.paint(painter, rect, image, self._blobs)

    def images_in_sight(self) -> Iterator[tuple[ImagePart, QRectF]]:
        """Each image that may be in the viewport, and where."""
        first, line = self.firstVisibleBlock(), self.fontMetrics().height()
        last = self.cursorForPosition(self.viewport().rect().bottomLeft()).blockNumber()
        for number, image in self._places.items():
            if first.blockNumber() < number + self._lines_for(image) and number <= last:
                # Qt knows where a line is only from the first in sight on.
                hidden = max(first.blockNumber() - number, 0)
                block = self.document().findBlockByNumber(number + hidden)
                top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top() - hidden * line
                corner = QPointF(self.document().documentMargin(), top + _GAP)
                yield image, QRectF(corner, size_within(image, _WIDTH, _HEIGHT))

    def _lines_for(self, image: ImagePart) -> int:
        return math.ceil((size_within(image, _WIDTH, _HEIGHT).height() + 2 * _GAP) / self.fontMetrics().height())


def _spans(shown: Pictured, before: Iterable[Span]) -> Iterator[Span]:
    yield from before
    position, waiting = 0, list(shown.images.items())
    for ink, text in wire_spans(shown.text):
        while waiting and (length := waiting[0][0] - position) <= len(text):
            yield ink, text[:length]
            yield _caption(waiting.pop(0)[1])
            position, text = position + length, text[length:]
        yield ink, text
        position += len(text)


def _caption(image: ImagePart) -> Span:
    size = f"{size_of(image)}, {image_tokens(image.width, image.height):,} tokens for Glimmer"
    return ASIDE._replace(image=image), f"\n{image.source.label}: {size}"
