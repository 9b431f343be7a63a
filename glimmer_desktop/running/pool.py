"""Keep a runtime's slots busy with runs, in any kind of environment."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ..agent.environment import Environment, Identity
from ..errors import GlimmerError, RuntimeFailedError
from ..history.recording import Recorder
from ..ledger.facts import RunSettings
from ..runtimes.connection import Connection
from ..runtimes.failures import ContextFullError, RuntimeGoneError
from .runs import run_new

_FAILURES_IN_A_ROW = 3
# Two assignments that agree in this are tries of one thing.
_Attempt = tuple[Identity, RunSettings]


class Assignment(NamedTuple):
    """One run for the pool to make."""

    environment: Environment
    settings: RunSettings
    recorder: Recorder
    # Told of the error that ended its run, or of None. Returns whether the pool may try it again after a failure.
    on_end: Callable[[GlimmerError | None], bool] = lambda error: True


class Pool:
    """Workers that each make one run after another. Set `pausing`, and they begin no more."""

    def __init__(self) -> None:
        self.pausing = False
        # The runs that have ended with no error.
        self.finished = 0
        self._failures_in_a_row = 0
        self._going = 0
        self._run_ended = asyncio.Event()

    async def run(self, assignments: Iterable[Assignment | None], connection: Connection, at_once: int) -> None:
        """Make every run, and return when all are done or the pool is paused. Cancel the task to stop at once.

        An assignment is taken only when a worker is free for it, so there may be any number, and each may depend on
        the runs so far. A None among them makes the worker wait for another's run to end; with none going, it is the
        end. It raises if the runtime goes away, or fails one run after another.
        """
        waiting, again = iter(assignments), dict[_Attempt, Assignment]()
        workers = [asyncio.ensure_future(self._work(waiting, connection, at_once, again)) for _ in range(at_once)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        # Slots can share one context and run out of it together, which a server reports as a failure of its own.
        if again and at_once > 1:
            self._failures_in_a_row = 0
            await self._work(iter(again.values()), connection, 1, {})

    async def _work(
        self,
        waiting: Iterator[Assignment | None],
        connection: Connection,
        at_once: int,
        failed: dict[_Attempt, Assignment],
    ) -> None:
        while not self.pausing:
            if not (assignment := next(waiting, None)):
                if not self._going:
                    return
                await self._run_ended.wait()
                continue
            environment, settings, recorder, on_end = assignment
            self._going += 1
            try:
                error = await run_new(environment, replace(settings, concurrency=at_once), connection, recorder)
            finally:
                self._going -= 1
            may_try_again = on_end(error)
            if self._is_worth_another_try(error, at_once) and may_try_again:
                failed[environment.identity, settings] = assignment
            else:
                failed.pop((environment.identity, settings), None)
            self._run_ended.set()
            self._run_ended.clear()
            await asyncio.sleep(0)

    def _is_worth_another_try(self, error: GlimmerError | None, at_once: int) -> bool:
        """Take note of how a run ended. Raises its error if the runs after it would fare no better."""
        if not error:
            self.finished += 1
        # An opening that is too long for the context says nothing of the runtime's health.
        if not error or isinstance(error, ContextFullError):
            self._failures_in_a_row = 0
            return False
        self._failures_in_a_row += 1
        hopeless = isinstance(error, RuntimeGoneError) or not isinstance(error, RuntimeFailedError)
        if hopeless or self._failures_in_a_row >= _FAILURES_IN_A_ROW * at_once:
            raise error
        return True
