"""Work on a workspace from the event loop, without stalling it."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from .store import Workspace

_Outcome = TypeVar("_Outcome")


async def off_the_loop(workspace: Workspace, work: Callable[[], _Outcome]) -> _Outcome:
    """The outcome of some work on the workspace's own connection, done in a thread if it can be slow.

    Cancelling interrupts the work and waits for it. A write may be committing just then, and the caller must hear of
    it, so an outcome is still returned, and the cancellation takes hold at the caller's next wait.
    """
    if not workspace.slow:
        return work()
    working = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(working)
    except asyncio.CancelledError:
        workspace.database.interrupt()
        await asyncio.wait([working])
        if working.exception():
            raise
        if task := asyncio.current_task():
            task.cancel()
        return working.result()
