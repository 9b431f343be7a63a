"""Notice what a command or another window does to the sweeps."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from ...app import App
from ...history.sweeps import TrialRun
from ..page import Page

_EVERY_MS = 1000


class _Seen(NamedTuple):
    numbers: list[int]
    is_claimed: bool
    runs: dict[str, TrialRun]


class SweepFollower(QObject):
    """Looks at the store once a second, while the page is in sight and this window runs no sweep.

    `shown` gives the number of the sweep in sight.
    """

    # A sweep has been begun, or the one in sight has been taken up or let go.
    list_changed = Signal()
    # A trial of the one in sight has begun or ended.
    moved_on = Signal()

    def __init__(self, page: Page, shown: Callable[[], int | None]) -> None:
        super().__init__(page)
        self._page, self._shown = page, shown
        self._seen: _Seen | None = None
        self._timer = QTimer(self, singleShot=True, interval=_EVERY_MS)
        self._timer.timeout.connect(self._look_if_in_sight)

    def follow(self) -> None:
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._page.state.tasks.cancel(self)

    def _look_if_in_sight(self) -> None:
        if self._page.isVisible():
            self._page.start(self._look(), replacing=self)

    async def _look(self) -> None:
        number, before = self._shown(), self._seen
        self._seen = now = await self._page.state.in_thread(lambda app: _seen(app, number))
        if not before or (before.numbers, before.is_claimed) != (now.numbers, now.is_claimed):
            self.list_changed.emit()
        elif before.runs != now.runs:
            self.moved_on.emit()
        self.follow()


def _seen(app: App, number: int | None) -> _Seen:
    sweeps = app.store.sweeps
    if number is None:
        return _Seen(sweeps.numbers(), False, {})
    return _Seen(sweeps.numbers(), sweeps.is_claimed(number), sweeps.runs(number))
