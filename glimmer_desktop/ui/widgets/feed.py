"""A scrolling column of any length, of which only the items in sight are ever built and laid out."""

import time
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from .controls import button
from .pacing import BUDGET, Pacer

_WIDEST, _SIDE, _END = 820, 20, 12
# An item counts as this tall until it has been in sight.
_GUESS = 60
_MOST_BUILT = 120


class Feed(QAbstractScrollArea):
    """Items that `build` makes from their places. It keeps to the end until the reader scrolls away.

    The reader's place is an item and a distance into it, so nothing moves when an item above it changes its height.
    """

    def __init__(self, name: str, build: Callable[[int], QWidget]) -> None:
        super().__init__()
        self.setObjectName("feed")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAutoFillBackground(False)
        self.verticalScrollBar().setSingleStep(24)
        self.built: dict[int, QWidget] = {}
        self._build, self._pacer = build, Pacer(self)
        self._heights: list[int] = []
        # Where each item begins, as far as that has been added up.
        self._tops = [_END]
        self._shown: dict[int, QWidget] = {}
        # None while it keeps to the end.
        self._anchor: tuple[int, int] | None = None
        self._is_arranging = self._is_unfinished = self._is_chained = False
        self._to_end = button("", self.follow, "chevron-down", "pill", name="Go to the end")
        self._to_end.setParent(self)
        self._to_end.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._to_end.hide()

    @property
    def is_following(self) -> bool:
        return self._anchor is None

    def clear(self) -> None:
        self._heights, self._tops, self._anchor = [], [_END], None
        self.rebuild()

    def rebuild(self) -> None:
        for widget in self.built.values():
            widget.hide()
            widget.deleteLater()
        self.built, self._shown = {}, {}
        self.arrange()

    def grow_to(self, count: int) -> None:
        if count > len(self._heights):
            self._heights += [_GUESS] * (count - len(self._heights))
            self.arrange()

    def follow(self) -> None:
        self._anchor = None
        self.arrange()

    def hold(self) -> None:
        """Keep what is in sight where it is, since the reader is unfolding or selecting some of it."""
        self._anchor, self._is_chained = self._anchor_at(self.verticalScrollBar().value()), False

    def chain_anew(self) -> None:
        """Have Tab reach what an item has gained since it was built."""
        self._is_chained = False

    def reveal(self, place: int) -> None:
        self._anchor = place, -_END
        self.arrange()

    def arrange(self) -> None:
        """Build and place the items in sight. What there is no time to build now comes a moment later."""
        if self._is_arranging or not self.isVisible():
            return
        self._is_arranging, self._is_unfinished = True, False
        try:
            before, self._shown = self._shown, {}
            self._fill(time.perf_counter() + BUDGET)
            self._place(before)
        finally:
            self._is_arranging = False

    def _fill(self, deadline: float) -> None:
        """Measure items from the reader's place downwards, and then upwards, until they fill the view."""
        room, count = self.viewport().height(), len(self._heights)
        first, into = self._anchor or (count, 0)
        below = -into
        for place in range(first, count):
            if below >= room:
                break
            below += self._measure(place, deadline)
        above = max(-into, 0) + max(room - below, 0)
        for place in reversed(range(first)):
            if above <= 0:
                break
            above -= self._measure(place, deadline)

    def _measure(self, place: int, deadline: float) -> int:
        if place not in self.built:
            if time.perf_counter() > deadline and self._shown:
                self._is_unfinished = True
                if self._pacer.settled:
                    self._pacer.queue(self._arranging_again())
                return self._heights[place]
            self.built[place] = self._build(place)
            self.built[place].setParent(self.viewport())
        widget = self._shown[place] = self.built[place]
        width = min(self.viewport().width() - 2 * _SIDE, _WIDEST)
        widget.resize(width, widget.height())
        widget.show()
        if layout := widget.layout():
            layout.activate()
        height = widget.heightForWidth(width) if widget.hasHeightForWidth() else widget.sizeHint().height()
        widget.resize(width, height)
        if height != self._heights[place]:
            self._heights[place] = height
            del self._tops[place + 1 :]
        return height

    def _arranging_again(self) -> Iterator[None]:
        while self._is_unfinished and self.isVisible():
            self.arrange()
            yield

    def _place(self, shown_before: dict[int, QWidget]) -> None:
        bar, room = self.verticalScrollBar(), self.viewport().height()
        known = len(self._tops) - 1
        self._tops[known:] = accumulate(self._heights[known:], initial=self._tops[known])
        bar.setRange(0, max(self._tops[-1] + _END - room, 0))
        bar.setPageStep(room)
        bar.setValue(self._tops[self._anchor[0]] + self._anchor[1] if self._anchor else bar.maximum())
        focused = self.window().focusWidget()
        for place, widget in shown_before.items():
            if focused and widget.isAncestorOf(focused):
                self._shown[place] = widget  # Hiding it would hand the keyboard to something else.
            elif place not in self._shown:
                widget.hide()
        for place, widget in self._shown.items():
            widget.move((self.viewport().width() - widget.width()) // 2, self._tops[place] - bar.value())
        self._to_end.setVisible(bar.maximum() - bar.value() > room // 4)
        if not self._is_chained or self._shown.keys() != shown_before.keys():
            self._chain()
            self._forget_the_oldest()

    def _chain(self) -> None:
        """Have Tab go through the items in sight from the top down, whichever of them was built first."""
        inner = (child for place in sorted(self._shown) for child in self._shown[place].findChildren(QWidget))
        stops = (child for child in inner if child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)
        for first, second in pairwise([self, *stops]):
            self.setTabOrder(first, second)
        self._is_chained = True

    def _forget_the_oldest(self) -> None:
        unseen = [place for place in self.built if place not in self._shown]
        for place in unseen[: max(len(self.built) - _MOST_BUILT, 0)]:
            self.built.pop(place).deleteLater()

    def _anchor_at(self, top: int) -> tuple[int, int] | None:
        place = max(min(bisect_right(self._tops, top), len(self._tops) - 1) - 1, 0)
        return (place, top - self._tops[place]) if self._heights else None

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self._is_arranging:
            return
        bar = self.verticalScrollBar()
        self._anchor = self._anchor_at(bar.value()) if bar.value() < bar.maximum() else None
        # After a short way up, the place is told from an item that was in sight, since those above it are guessed.
        if self._anchor and bar.value() and 0 < dy < self.viewport().height():
            place, into = self._anchor_at(bar.value() + dy) or self._anchor
            self._anchor = place, into - dy
        self.arrange()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.arrange()
            return True
        return super().viewportEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._to_end.adjustSize()
        self._to_end.move((self.width() - self._to_end.width()) // 2, self.height() - self._to_end.height() - 10)
        self.arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_End:
            self.follow()
        elif event.key() == Qt.Key.Key_Home and self._heights:
            self.reveal(0)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        moved, focused = super().focusNextPrevChild(forwards), self.window().focusWidget()
        if focused and self.viewport().isAncestorOf(focused):
            top, bar = focused.mapTo(self.viewport(), QPoint()).y(), self.verticalScrollBar()
            beyond = top + focused.height() + _END - self.viewport().height()
            bar.setValue(bar.value() + min(max(beyond, 0), top - _END))
        return moved
