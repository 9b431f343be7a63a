"""Watch the window's event loop while something is done in it."""

import time
from pathlib import Path
from typing import NamedTuple, Self

from PySide6.QtCore import QAbstractEventDispatcher, Qt, QTimer

_BEAT_MS = 4
_SCHEDULER = Path("/proc/thread-self/schedstat")


class Figures(NamedTuple):
    """What was measured of a piece of work in the window, in seconds."""

    wall: float
    cpu: float
    # The most CPU that the window's thread spent in one turn of the event loop. Other programs cannot add to this.
    stall: float
    # The most that a beat was late, less the time that the thread stood in line for a core.
    late: float


class Watch:
    """Measures the time, the CPU and the longest stall of a `with` block.

    A thread that waits for a lock, the disk or the interpreter uses no CPU, so a timer beats too, and `late` has that.
    """

    def __init__(self) -> None:
        self.wall = self.cpu = self.stall = self.late = 0.0
        self._timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)

    @property
    def figures(self) -> Figures:
        return Figures(self.wall, self.cpu, self.stall, self.late)

    def __enter__(self) -> Self:
        self._began = time.perf_counter(), time.process_time()
        self._turned, self._beaten = time.thread_time(), _time_out_of_line()
        QAbstractEventDispatcher.instance().awake.connect(self._turn)
        self._timer.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._turn()
        self._beat()
        self._timer.stop()
        QAbstractEventDispatcher.instance().awake.disconnect(self._turn)
        self.wall, self.cpu = time.perf_counter() - self._began[0], time.process_time() - self._began[1]

    def _turn(self) -> None:
        before, self._turned = self._turned, time.thread_time()
        self.stall = max(self.stall, self._turned - before)

    def _beat(self) -> None:
        before, self._beaten = self._beaten, _time_out_of_line()
        self.late = max(self.late, self._beaten - before - _BEAT_MS / 1000)


def _time_out_of_line() -> float:
    """A clock that stops while this thread waits for a core, where the system tells of that."""
    in_line = int(_SCHEDULER.read_bytes().split()[1]) / 1e9 if _SCHEDULER.exists() else 0
    return time.perf_counter() - in_line
