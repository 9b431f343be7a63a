"""Keep the machine from sleeping through a sweep."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# No machine dozes off this soon, and a short sweep is spared the cost.
_AFTER_SECONDS = 20.0


@contextmanager
def keep_awake(wanted: bool) -> Iterator[None]:
    """Ask the system not to sleep while the block lasts, if that is wanted."""
    over = threading.Event()

    def hold() -> None:
        if not over.wait(_AFTER_SECONDS):
            from wakepy import keep

            with keep.running(on_fail="pass"):  # A server has no sleep to prevent.
                over.wait()

    if wanted:
        threading.Thread(target=hold, daemon=True).start()
    try:
        yield
    finally:
        over.set()
