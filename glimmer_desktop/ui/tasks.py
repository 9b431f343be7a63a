"""The one place that starts, cancels and reports background work. No exception vanishes in a forgotten task."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from ..errors import GlimmerError
from ..storage.space import disk_is_full, is_lack_of_room

OnError = Callable[[str], None]


class Tasks:
    """The window's background tasks."""

    def __init__(self, on_crash: Callable[[BaseException], None]) -> None:
        self._on_crash = on_crash
        self._running: set[asyncio.Task[Any]] = set()
        self._latest: dict[object, asyncio.Task[Any]] = {}

    @property
    def idle(self) -> bool:
        return not self._running

    def start(
        self, work: Coroutine[Any, Any, Any], on_error: OnError | None = None, *, replacing: object = None
    ) -> asyncio.Task[Any]:
        """Start a task, and cancel any earlier one with the same `replacing`.

        An error that the user can act on goes to `on_error`, and any other is a crash.
        """

        def finished(task: asyncio.Task[Any]) -> None:
            self._running.discard(task)
            if self._latest.get(replacing) is task:
                del self._latest[replacing]
            if not task.cancelled() and (error := task.exception()):
                if is_lack_of_room(error):
                    error = disk_is_full()
                if on_error and isinstance(error, GlimmerError):
                    on_error(str(error))
                else:
                    self._on_crash(error)

        task = asyncio.ensure_future(work)
        task.add_done_callback(finished)
        self._running.add(task)
        if replacing is not None:
            self.cancel(replacing)
            self._latest[replacing] = task
        return task

    def cancel(self, replacing: object) -> None:
        if earlier := self._latest.get(replacing):
            earlier.cancel()

    async def close(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)
            await asyncio.sleep(0)
