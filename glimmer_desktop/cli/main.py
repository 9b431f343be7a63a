"""Run one command, and turn what goes wrong into a message and an exit status."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import msgspec

from ..errors import BadInputError, GlimmerError, RuntimeFailedError
from .arguments import parser
from .terminal import BAD_INPUT, INTERRUPTED, RUNTIME_FAILED, warn


def run(argv: Sequence[str], open_window: Callable[[str | None, bool], int]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.platform == "win32" and sys.stdout.isatty():
        os.system("")  # It leaves the older console able to show colours.
    options = parser().parse_args(argv)
    try:
        if not options.handler:
            return open_window(options.scenario, options.run)
        _require_text(options)
        module, _, name = options.handler.partition(":")
        status = getattr(import_module(f"{__package__}.{module}"), name)(options)
        status = _finish(status) if isinstance(status, Awaitable) else status
        sys.stdout.flush()
        return int(status)
    except GlimmerError as error:
        warn(str(error))
        return RUNTIME_FAILED if isinstance(error, RuntimeFailedError) else BAD_INPUT
    except KeyboardInterrupt:
        warn("Stopped.")
        return INTERRUPTED
    except BrokenPipeError:  # As in `glimmer-desktop history | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        if not error.filename:
            raise
        warn(f"{error.filename}: {error.strerror}.")  # Even asking whether a file exists can fail.
        return BAD_INPUT


def _require_text(options: Namespace) -> None:
    """Python passes on bytes that are not UTF-8 as half surrogates, which nothing can store or send."""
    try:
        msgspec.json.encode(vars(options), enc_hook=lambda other: None)
    except UnicodeEncodeError:
        raise BadInputError("An argument is not UTF-8 text.") from None


def _finish(work: Awaitable[Any]) -> Any:
    import asyncio
    import signal

    async def guarded() -> Any:
        if task := asyncio.current_task():
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await work

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
