"""Watch the window's event loop while something is done in it."""

import time
from typing import Self

from PySide6.QtCore import Qt, QTimer

_BEAT_MS = 4


class Watch:
    """Measures the time, the CPU and the longest stall of a `with` block. A stall is how late a timer beats."""

    def __init__(self) -> None:
        self.wall = self.cpu = self.stall = 0.0
        # The most CPU that the window's thread spent between two beats. Other programs cannot add to this.
        self.busy = 0.0
        self._timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)

    def __enter__(self) -> Self:
        self._began = time.perf_counter(), time.process_time()
        self._last = time.perf_counter(), time.thread_time()
        self._timer.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._beat()
        self._timer.stop()
        self.wall, self.cpu = time.perf_counter() - self._began[0], time.process_time() - self._began[1]

    def _beat(self) -> None:
        now = time.perf_counter(), time.thread_time()
        self.stall = max(self.stall, now[0] - self._last[0] - _BEAT_MS / 1000)
        self.busy = max(self.busy, now[1] - self._last[1])
        self._last = now
