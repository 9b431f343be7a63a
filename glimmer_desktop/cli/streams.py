"""Standard output and error, made so that a failed write never cuts a command's work short."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import IO, Any, TextIO


class Outlet(io.BufferedIOBase):
    """Passes bytes on to a standard stream. Once that fails, it keeps the `failure` and drops the rest."""

    def __init__(self, stream: TextIO | None) -> None:
        # Python has no stream for a descriptor that was closed when it started.
        self._target: IO[bytes] | None = stream.buffer if stream else None
        self.failure: OSError | None = None

    @property
    def loss(self) -> str | None:
        """Why output that was wanted is lost. A reader that closes its pipe, as `head` does, wants no more."""
        # Windows reports a closed pipe as an invalid argument.
        closed_pipe = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
        return self.failure.strerror if self.failure and self.failure.errno not in closed_pipe else None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._target and self._target.isatty())

    def fileno(self) -> int:
        return self._target.fileno() if self._target else super().fileno()

    def write(self, data: Any) -> int:
        if not self._target:
            self.failure = OSError(errno.EBADF, "it is closed")
        elif not self.failure:
            try:
                unwritten = memoryview(data)
                while unwritten:
                    unwritten = unwritten[self._target.write(unwritten) :]
                self._target.flush()
            except OSError as error:
                self.failure = error
                # Python flushes the real stream as it exits, and would fail on the same bytes.
                with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                    os.dup2(nowhere.fileno(), self._target.fileno())
        return len(data)


@contextmanager
def guarded_streams() -> Iterator[Outlet]:
    """Write standard output and error as UTF-8, each through an `Outlet`. Yields that of standard output."""
    outlet = Outlet(sys.stdout)
    with redirect_stdout(_as_text(outlet)), redirect_stderr(_as_text(Outlet(sys.stderr))):
        if sys.platform == "win32" and outlet.isatty():
            os.system("")  # It leaves the older console able to show colours.
        yield outlet


def _as_text(outlet: Any) -> TextIO:
    return io.TextIOWrapper(outlet, encoding="utf-8", errors="backslashreplace", write_through=True)
