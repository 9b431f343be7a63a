"""Read, draw and search a PDF in another process.

PDFium is C++ that is not safe in threads, and a damaged file can crash it or keep it busy for ever. Apart from the app,
that costs one refusal, and the next call starts it again.
"""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import PDF_WORKER_FLAG, limits
from ..document import Box, Enclosure, Page, Reading, UnreadableError
from .pipe import receive, send

if TYPE_CHECKING:
    from PIL.Image import Image

_START = "import sys; sys.path[:] = sys.argv[1:]; from glimmer_desktop.documents.pdf.worker import serve; serve()"
_TRIES = 2
# SIGKILL and SIGTERM. Windows does not tell a kill from a crash.
_FROM_OUTSIDE = (9, 15)


class _KilledError(Exception):
    """The user or the system has ended the process."""


class Worker:
    """A process that runs PDFium. It starts with the first call, takes one call at a time, and ends with the app."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None
        atexit.register(self.stop)

    def call(self, name: str, *arguments: object) -> Any:
        with self._lock:
            # A kill says nothing about the file, which would otherwise be refused, or its answer held, for good.
            for _ in range(_TRIES):
                with suppress(_KilledError):
                    return self._try(name, arguments)
        raise UnreadableError("The app's PDF reader was killed, perhaps for lack of memory. Close other programs.")

    def _try(self, name: str, arguments: tuple[object, ...]) -> Any:
        if self.process is None or self.process.poll() is not None:
            self._start()
        assert self.process
        assert self.process.stdin
        assert self.process.stdout
        with self._watching(
            f"It is damaged, or a page takes more than {limits.PAGE_SECONDS} seconds or too much memory to read. "
            "Print it to a new PDF, and use that."
        ):
            send(self.process.stdin, (name, limits.PAGE_SECONDS, arguments))
            refusal, result = receive(self.process.stdout)
        if refusal:
            raise UnreadableError(refusal)
        return result

    def _start(self) -> None:
        """Wait until the process is ready, so that no file is blamed if it cannot start."""
        self.stop()
        with self._watching("The app's PDF reader did not start. Try again, or reinstall the app."):
            self.process = _spawned()
            assert self.process.stdout
            receive(self.process.stdout)

    @contextmanager
    def _watching(self, reason: str) -> Iterator[None]:
        """End the process if the block fails. If it has ended by itself, refuse the file for this reason."""
        try:
            yield
        except (EOFError, OSError) as error:
            was_killed = self._was_killed()
            self.stop()
            raise (_KilledError() if was_killed else UnreadableError(reason)) from error
        except BaseException:  # Interrupted: the answer that is on its way must not be taken for the next.
            self.stop()
            raise

    def _was_killed(self) -> bool:
        with suppress(subprocess.TimeoutExpired):
            return bool((process := self.process) and -process.wait(1) in _FROM_OUTSIDE)
        return False

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _spawned() -> "subprocess.Popen[bytes]":
    bundle = getattr(sys, "_MEIPASS", "")
    arguments = [PDF_WORKER_FLAG] if bundle else ["-P", "-c", _START, *_search_path()]
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # The executable keeps its libraries from other programs, but this one is itself.
        env=os.environ | {"LD_LIBRARY_PATH": bundle} if bundle and sys.platform == "linux" else None,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


# There are two, so that looking at a page does not wait for an import.
READER, PAINTER = Worker(), Worker()


def read(data: bytes) -> Reading:
    pages, notes, attachments = READER.call("read", data)
    return Reading("pdf", [Page(*page) for page in pages], {}, notes, [Enclosure(*each) for each in attachments])


def draw(data: bytes, number: int, pixels: int) -> "Image":
    """A page, counted from 1, as an image of about this many pixels."""
    from PIL import Image as Pillow

    size, dots = PAINTER.call("draw", data, number, pixels)
    return Pillow.frombytes("RGB", tuple(size), dots)


def locate(data: bytes, number: int, passage: str) -> list[Box]:
    return [Box(*box) for box in PAINTER.call("locate", data, number, passage)]


def _search_path() -> list[str]:
    """Where the worker looks for modules: where this process does, and then where this package is."""
    return [*filter(None, sys.path), str(Path(__file__).parents[3])]
