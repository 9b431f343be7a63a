"""Stop a command in good order on any signal that would end the process, just as on Ctrl+C."""

import signal
import threading
from collections.abc import Awaitable, Callable
from types import FrameType
from typing import Any, Self

# These do not end a process, or cannot be caught, or report a crash that no Python code can outlive.
_LEFT_ALONE = (
    *("SIGCHLD", "SIGCONT", "SIGINFO", "SIGTSTP", "SIGTTIN", "SIGTTOU", "SIGURG", "SIGWINCH"),
    *("SIGKILL", "SIGSTOP"),
    *("SIGABRT", "SIGBUS", "SIGEMT", "SIGFPE", "SIGILL", "SIGSEGV", "SIGSYS", "SIGTRAP"),
)


class Interruptions:
    """While it is entered, the first signal ends the command with `KeyboardInterrupt`.

    Later ones are ignored, since a closing terminal sends more than one, and `--out` has still to be written. Only
    Ctrl+C breaks that off too. A signal that the caller ignores, as `nohup` does, stays ignored.
    """

    def __init__(self) -> None:
        self._earlier_handlers: dict[int, Any] = {}
        self._stopping = False
        self._cancel_task: Callable[[], None] | None = None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():  # No other may set a handler.
            for number in signal.valid_signals() - {getattr(signal, name, None) for name in _LEFT_ALONE}:
                if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                    self._earlier_handlers[number] = signal.signal(number, self._handle)
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._earlier_handlers.items():
            signal.signal(number, handler)

    def finish(self, work: Awaitable[int]) -> int:
        """Run an async command. A signal cancels it at its next `await`, so that no write is left half done."""
        import asyncio

        async def cancellable() -> int:
            task = asyncio.current_task()
            assert task

            def cancel() -> None:
                task.cancel()
                task.get_loop().call_soon_threadsafe(lambda: None)  # Wakes a loop that is waiting for a socket.

            self._cancel_task = cancel
            try:
                return await work
            finally:
                self._cancel_task = None

        try:
            return asyncio.run(cancellable())
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None

    def _handle(self, number: int, frame: FrameType | None) -> None:
        is_first, self._stopping = not self._stopping, True
        if is_first and self._cancel_task:
            self._cancel_task()
        elif is_first or number == signal.SIGINT:
            raise KeyboardInterrupt
