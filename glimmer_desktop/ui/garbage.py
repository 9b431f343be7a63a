"""Collect Python's cyclic garbage on the window's thread alone.

Left to itself, Python collects in whichever thread happens to allocate. A Qt object that is destroyed in another
thread leaves its timers behind, and the next of them to fire crashes the program.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QAbstractEventDispatcher

_YOUNG_OBJECTS = 5000
_YOUNG_ROUNDS = 100


@contextmanager
def collecting_here() -> Iterator[None]:
    dispatcher = QAbstractEventDispatcher.instance()
    gc.disable()
    dispatcher.aboutToBlock.connect(_collect)
    try:
        yield
    finally:
        dispatcher.aboutToBlock.disconnect(_collect)
        gc.collect()
        gc.enable()


def _collect() -> None:
    young, _, rounds = gc.get_count()
    if young > _YOUNG_OBJECTS:
        gc.collect(2 if rounds > _YOUNG_ROUNDS else 1)
