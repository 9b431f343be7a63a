"""An attached file or a returned image, as a button that enlarges it."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from ...ledger.content import Blobs
from ...protocol.visible import visible
from ...views.parts import PartGroup
from ..state import State
from ..theme import colour, font, icon, tint
from .controls import PressedByEnter, tip
from .part_viewer import enlarge
from .pictures import size_within

CHIP = QSize(236, 52)
_LARGEST, _SMALLEST, _GAP = (240, 160), QSize(40, 40), 6


class Tile(PressedByEnter, QAbstractButton):
    """A chip with a thumbnail, a name and a `detail`; or, given room to be `bare` in, a lone image by itself.

    A chip leaves `spare` pixels free at its right, for a button of its owner's.
    """

    def __init__(
        self, state: State, group: PartGroup, blobs: Blobs, *, bare: tuple[int, int] | None = None, spare: int = 0
    ) -> None:
        super().__init__()
        self._state, self._blobs, self._spare = state, blobs, spare
        self._is_bare = bool(bare) and group.is_one_image
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedSize(
            size_within(group.images[0], *bare).toSize().expandedTo(_SMALLEST) if bare and self._is_bare else CHIP
        )
        self.show_group(group, group.detail)
        self.clicked.connect(self._enlarge)
        state.thumbnails.ready.connect(self._thumbnail_made)

    def show_group(self, group: PartGroup, detail: str) -> None:
        self.shown, self.detail = group, detail
        self.setAccessibleName(f"Enlarge {group.name}")
        self.setAccessibleDescription(detail)
        self.setToolTip(tip(f"{group.name}\n{group.detail}" if group.parts else group.name))
        self.update()

    def _enlarge(self) -> None:
        if self.shown.parts:
            enlarge(self._state, self.shown, self._blobs)

    def _thumbnail_made(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._is_bare:
                self._state.thumbnails.paint(painter, QRectF(self.rect()), self.shown.images[0], self._blobs)
            else:
                self._paint_chip(painter)
            if self.hasFocus() or self.underMouse():
                painter.setPen(QPen(colour("accent"), 2) if self.hasFocus() else QPen(colour("faint"), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 7, 7)

    def _paint_chip(self, painter: QPainter) -> None:
        painter.setPen(colour("border"))
        painter.setBrush(colour("page"))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        square = QRectF(6, 6, 40, 40)
        if images := self.shown.images:
            self._state.thumbnails.paint(painter, square, images[0], self._blobs)
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint("accent", 0.15))
            painter.drawRoundedRect(square, 7, 7)
            icon("page" if self.shown.parts else "circle-dashed", "accent").paint(painter, QRect(16, 16, 20, 20))
        room = self.width() - 62 - self._spare
        for top, text, size, meaning in ((8, self.shown.name, 13, "text"), (27, self.detail, 11, "muted")):
            painter.setFont(font(size))
            painter.setPen(colour(meaning))
            line = painter.fontMetrics().elidedText(" ".join(visible(text).split()), Qt.TextElideMode.ElideMiddle, room)
            painter.drawText(QRect(54, top, room, 17), Qt.AlignmentFlag.AlignVCenter, line)


class Tiles(QWidget):
    """The tiles of a message, at the right, or of a result, at the left, in as many lines as they need."""

    def __init__(self, state: State, groups: Sequence[PartGroup], blobs: Blobs, *, at_right: bool) -> None:
        super().__init__()
        self.tiles, self._at_right = [Tile(state, group, blobs, bare=_LARGEST) for group in groups], at_right
        for tile in self.tiles:
            tile.setParent(self)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return max((place.y() + tile.height() for tile, place in self._places(width)), default=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for tile, place in self._places(self.width()):
            tile.move(place)

    def _places(self, width: int) -> Iterator[tuple[Tile, QPoint]]:
        lines: list[list[Tile]] = []
        for tile in self.tiles:
            if not lines or _width_of([*lines[-1], tile]) > width:
                lines.append([])
            lines[-1].append(tile)
        bottom = -_GAP
        for line in lines:
            left = width - _width_of(line) if self._at_right else 0
            bottom += _GAP + max(tile.height() for tile in line)
            for tile in line:
                yield tile, QPoint(left, bottom - tile.height())
                left += tile.width() + _GAP


def _width_of(line: list[Tile]) -> int:
    return sum(tile.width() + _GAP for tile in line) - _GAP
