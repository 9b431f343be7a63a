"""Keep Python's cycle collector from walking a large index again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 100_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Indexing and searching make many objects and no cycles, and a full collection takes longer than a search."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # The one collection that a new index is due belongs to building it, not to the first search.
            if gc.get_count()[0] > _MANY_OBJECTS:
                gc.collect()
            gc.enable()
