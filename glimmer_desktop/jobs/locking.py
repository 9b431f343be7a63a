"""Keep two windows or commands from doing the same work."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import BadInputError
from ..storage.folder import home


@contextmanager
def alone(name: str, refusal: str) -> Iterator[None]:
    """Hold the lock of this name, or raise the refusal if another has it. A kill lets go of it."""
    from filelock import FileLock, Timeout

    (folder := home() / "live").mkdir(exist_ok=True)
    lock = FileLock(folder / f"{name}.lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise BadInputError(refusal) from None
    try:
        yield
    finally:
        lock.release()
