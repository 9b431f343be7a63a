"""The entry point. It reads the arguments before importing Qt, so that a command never loads it."""

import os
import sys

from glimmer_desktop import garbage
from glimmer_desktop.cli.main import run


def main() -> None:
    sys.exit(run(sys.argv[1:], _open_window))


def _open_window(scenario: str | None, run_it: bool) -> int:
    binding = os.environ.pop("QT_API", None)  # It is meant for the user's other programs, but qasync would obey it.
    with garbage.paused():
        from glimmer_desktop.ui.application import open_window
    if binding:
        os.environ["QT_API"] = binding
    return open_window(scenario, run_it)


if __name__ == "__main__":
    main()
