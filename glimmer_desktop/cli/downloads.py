"""Show a set-up's progress in the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..runtimes.builtin.download import DownloadProgress, Report, size_text
from .terminal import Meter, warn


@contextmanager
def showing_downloads() -> Iterator[Report]:
    """What to report progress to. Each stage gets a line, and a meter if it has a size."""
    meter = Meter("", 0)

    def report(progress: DownloadProgress) -> None:
        nonlocal meter
        if progress.stage != meter.label:
            meter.close()
            warn(progress.stage + (f" ({size_text(progress.total)})" if progress.total else ""))
            meter = Meter(progress.stage, progress.total, in_bytes=True, done=progress.done)
        meter.show(progress.done)

    try:
        yield report
    finally:
        meter.close()
