"""Run one command, and turn what goes wrong into a message and an exit status."""

import errno
from argparse import Namespace
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

import msgspec

from ..errors import BadInputError, GlimmerError, RuntimeFailedError, StorageError
from .arguments import parser
from .signals import Interruptions
from .streams import Outlet, guarded_streams
from .terminal import BAD_INPUT, INTERRUPTED, RUNTIME_FAILED, warn

_OUT_OF_MEMORY = "There is not enough memory. Close other programs, or raise this one's limit, and try again."
# Python has no error of their own for these: a library, or a thread's stack, for which there is no room.
_NO_ROOM_TEXTS = ("failed to map segment", "cannot map zero-fill pages", "can't start new thread")


def run(argv: Sequence[str], open_window: Callable[[str | None, bool], int]) -> int:
    """Do what the arguments ask, and return the exit status."""
    with guarded_streams() as output:
        try:
            options = parser().parse_args(argv)
        except SystemExit as exit_:  # It has printed the help, or a mistake in the usage.
            return _unless_lost(output, int(exit_.code or 0))
        if options.handler:
            return _unless_lost(output, _reporting(lambda: _run_command(options)))
    return _reporting(lambda: open_window(options.scenario, options.run))


def _unless_lost(output: Outlet, status: int) -> int:
    """The command's own status, or a failing one if what it printed has been lost."""
    if not output.loss or status == INTERRUPTED:
        return status
    warn(f"Standard output could not be written: {output.loss}.")
    return BAD_INPUT


def _reporting(work: Callable[[], int]) -> int:
    """The status that the work returns. If it fails or is stopped, say so and return the status for that."""
    try:
        with _explaining_system_errors():
            return work()
    except GlimmerError as error:
        warn(str(error))
        return RUNTIME_FAILED if isinstance(error, RuntimeFailedError) else BAD_INPUT
    except KeyboardInterrupt:
        warn("Stopped.")
        return INTERRUPTED


def _run_command(options: Namespace) -> int:
    _require_text(options)
    module, _, name = options.handler.partition(":")
    with Interruptions() as interruptions:
        status = getattr(import_module(f"{__package__}.{module}"), name)(options)
        return interruptions.finish(status) if isinstance(status, Awaitable) else int(status)


@contextmanager
def _explaining_system_errors() -> Iterator[None]:
    """Turn a lack of memory, or a refusal by the system, into an error for the user. A bug keeps its traceback."""
    try:
        yield
    except GlimmerError:
        raise
    except Exception as error:
        if _is_lack_of_memory(error):
            raise GlimmerError(_OUT_OF_MEMORY) from None
        if isinstance(error, OSError) and error.strerror:  # Even asking whether a file exists can fail.
            raise StorageError(f"{error.filename or 'The system refused'}: {error.strerror}.") from error
        raise


def _is_lack_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    if isinstance(error, ImportError | RuntimeError) and any(text in str(error) for text in _NO_ROOM_TEXTS):
        return True
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__ or error.__context__]
    return any(cause and _is_lack_of_memory(cause) for cause in causes)


def _require_text(options: Namespace) -> None:
    """Refuse an argument that is not UTF-8. Python passes it on as half surrogates, which nothing can store or send."""
    try:
        msgspec.json.encode(vars(options), enc_hook=lambda other: None)
    except UnicodeEncodeError:
        raise BadInputError("An argument is not UTF-8 text.") from None
