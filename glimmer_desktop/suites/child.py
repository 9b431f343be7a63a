"""The process in which a suite's code runs. It reads one JSON request a line, and writes one reply a line."""

import asyncio
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from ..errors import RuntimeFailedError
from ..runtimes.builtin.children import NO_WINDOW
from ..runtimes.builtin.tether import tether
from .known import Suite

_Reply = TypeVar("_Reply")
_SECONDS_TO_REPLY = 300
_SECONDS_IDLE = 60
_LAST_WORDS = 2000


class SuiteFailedError(RuntimeFailedError):
    """A suite's process ended or stopped answering. Like a runtime's fault, this is never the model's doing."""


def python_of(suite: Suite) -> Path:
    return suite.folder / "python" / ("python.exe" if sys.platform == "win32" else "bin/python")


def package_folder(suite: Suite) -> Path:
    """Where its wheel is unpacked."""
    return suite.folder / "package"


def bare_environment(suite: Suite) -> dict[str, str]:
    """The variables that the suite's Python needs. None of ours or the user's is passed on, so no key is."""
    variables = {
        "PYTHONNOUSERSITE": "1",
        "PYTHONSAFEPATH": "1",
        "PYTHONUTF8": "1",
        # The order of a set can reach a tool's result, which a fork must get again.
        "PYTHONHASHSEED": "0",
    }
    if sys.platform == "win32":
        prefix = python_of(suite).parent
        variables |= {"SYSTEMROOT": os.environ["SYSTEMROOT"], "PATH": f"{prefix};{prefix / 'Library' / 'bin'}"}
    return variables


class Child:
    """A suite's script, running. It ends with this process."""

    def __init__(self, suite: Suite) -> None:
        self.suite, self.folder = suite, suite.folder
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` does it)
        try:
            self._process = subprocess.Popen(
                [python_of(suite), suite.script, suite.edition],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                cwd=self.folder,
                # The path is relative, since a whole one may hold the character that parts two paths.
                env=bare_environment(suite) | {"PYTHONPATH": package_folder(suite).name},
                start_new_session=True,
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            self._errors.close()
            raise self._failure(f"could not be started: {error.strerror}") from error
        self.pid = self._process.pid
        self._untether = tether(self.pid)
        self._ending = threading.Lock()

    @property
    def has_ended(self) -> bool:
        return self._process.returncode is not None

    async def ask(self, operation: str, request: Mapping[str, object], reply: type[_Reply]) -> _Reply:
        """Send one request. If no good reply comes, or the task is cancelled, the process is ended."""
        line = msgspec.json.encode({"operation": operation, **request}) + b"\n"
        try:
            async with asyncio.timeout(_SECONDS_TO_REPLY):
                return msgspec.json.decode(await asyncio.to_thread(self._exchange, line), type=reply)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            what = "stopped answering" if isinstance(error, TimeoutError) else "ended unexpectedly"
            last_words = self.close()
            raise self._failure(f"{what} ({last_words})" if last_words else what) from error
        except asyncio.CancelledError:
            self.close()
            raise

    def close(self) -> str:
        """End the process. Returns the last line that it wrote as an error."""
        with self._ending:
            if self.has_ended:
                return ""
            # It is reaped only after this, so its id cannot have gone to another process.
            self._untether()
            self._process.kill()
            self._process.wait()
            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                with suppress(OSError):
                    pipe.close()
            with self._errors as errors:
                errors.seek(max(errors.seek(0, os.SEEK_END) - _LAST_WORDS, 0))
                return errors.read().decode(errors="replace").strip().rpartition("\n")[2]

    def _exchange(self, line: bytes) -> bytes:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(line)
        self._process.stdin.flush()
        return self._process.stdout.readline()

    def _failure(self, what: str) -> SuiteFailedError:
        return SuiteFailedError(
            f"{self.suite.title}'s process {what}. If that happens again, set it up anew: "
            f"glimmer-desktop setup {self.suite.id}"
        )


class IdleChildren:
    """Children that wait for another run, since one takes a second to load its tasks. Each ends after a minute."""

    def __init__(self) -> None:
        self._timers: dict[Child, threading.Timer] = {}
        self._lock = threading.Lock()

    def take(self, suite: Suite) -> Child | None:
        folder = suite.folder
        with self._lock:
            child = next((child for child in reversed(self._timers) if child.folder == folder), None)
            if child:
                self._timers.pop(child).cancel()
        return child

    def keep(self, child: Child) -> None:
        if not child.has_ended:
            timer = threading.Timer(_SECONDS_IDLE, self._end, [child])
            timer.daemon = True
            with self._lock:
                self._timers[child] = timer
            timer.start()

    def end_all(self) -> None:
        for child in list(self._timers):
            self._end(child)

    def _end(self, child: Child) -> None:
        with self._lock:
            timer = self._timers.pop(child, None)
        if timer:
            timer.cancel()
            child.close()


IDLE = IdleChildren()
