"""The `--out` of a command that makes or exports runs."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ..app import App
from ..exports.exporting import check_target, export
from ..ledger.verdict import Run
from ..wording import plural
from .terminal import warn


@contextmanager
def exporting(app: App, options: Namespace, run_ids: Callable[[], list[str]]) -> Iterator[None]:
    """Check the file's name before the work, and write the runs so far to it however the work ends."""
    if options.out:
        check_target(options.out)
    try:
        yield
    finally:
        if options.out and (made := run_ids()):
            write_out(app, app.store.load_remaining(made), options)


def write_out(app: App, runs: Iterable[Run], options: Namespace) -> None:
    """Export runs as the options ask, and say so if any left with no text."""
    if shapes := export(app, runs, options.out, options.format, private=options.export_private):
        warn(f"{options.out} has no text of {plural(shapes, 'run')} on your own records. --export-private includes it.")
