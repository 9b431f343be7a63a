"""The `--out` of a command that makes runs."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..app import App
from ..exports.exporting import check_target, export


@contextmanager
def exporting(app: App, options: Namespace, run_ids: Callable[[], list[str]]) -> Iterator[None]:
    """Check the file's name before the work, and write the runs so far to it however the work ends."""
    if options.out:
        check_target(options.out)
    try:
        yield
    finally:
        if options.out and (made := run_ids()):
            export(app, app.store.load_remaining(made), options.out, options.format, private=options.export_private)
