"""Long work on the window's thread, done a few milliseconds at a time."""

import time
from collections import deque
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

BUDGET = 0.004


class Pacer(QObject):
    """A queue of iterators, each of which does a little of its work at each step."""

    # After each spell of work.
    worked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queued: deque[Iterator[object]] = deque()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.work)

    @property
    def settled(self) -> bool:
        return not self._queued

    def clear(self) -> None:
        self._queued.clear()

    def queue(self, steps: Iterator[object], after_ms: int = 0) -> None:
        self._queued.append(steps)
        if not self._timer.isActive():
            self._timer.start(after_ms)

    def work(self) -> None:
        """Do one spell of the work now."""
        deadline = time.perf_counter() + BUDGET
        while self._queued and time.perf_counter() < deadline:
            try:
                next(self._queued[0])
            except StopIteration:
                self._queued.popleft()
        self.worked.emit()
        if self._queued:
            self._timer.start(1)
