"""When Python's cycle collector runs. Little of what we make has cycles, and walking it all takes many frames."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_YOUNG_OBJECTS = 5000
_YOUNG_ROUNDS = 100
_MANY_OBJECTS = 20_000

_lock = threading.Lock()
_pauses = 0
_by_hand = False


@contextmanager
def paused() -> Iterator[None]:
    """Switch the cycle collector off for work that makes no cycles, in any thread.

    If the work leaves many objects behind, they are frozen, so that no later collection walks them.
    """
    global _pauses
    with _lock:
        _pauses += 1
        gc.disable()
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if not _pauses and gc.get_count()[0] > _MANY_OBJECTS:
                gc.freeze()
            if not (_pauses or _by_hand):
                gc.enable()


@contextmanager
def by_hand() -> Iterator[Callable[[], None]]:
    """Collect cycles only when the function that this yields is called, which should be often.

    Left to itself, Python collects in whichever thread happens to allocate. A Qt object that is destroyed in another
    thread leaves its timers behind, and the next of them to fire crashes the program.
    """
    global _by_hand
    _by_hand = True
    gc.disable()
    try:
        yield _collect_if_due
    finally:
        gc.collect()
        with _lock:
            _by_hand = False
            if not _pauses:
                gc.enable()


def _collect_if_due() -> None:
    young, _, rounds = gc.get_count()
    if young > _YOUNG_OBJECTS and not _pauses:
        gc.collect(2 if rounds > _YOUNG_ROUNDS else 1)
