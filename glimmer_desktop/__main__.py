"""The entry point. It reads the arguments before importing Qt, so that a command never loads it."""

import gc
import os
import sys

from glimmer_desktop.cli.main import run


def main() -> None:
    sys.exit(run(sys.argv[1:], _open_window))


def _open_window(scenario: str | None, run_it: bool) -> int:
    gc.disable()  # What the imports make is there to stay, so looking through it would only delay the window.
    binding = os.environ.pop("QT_API", None)  # It is meant for the user's other programs, but qasync would obey it.
    from glimmer_desktop.ui.application import open_window

    if binding:
        os.environ["QT_API"] = binding
    gc.freeze()
    return open_window(scenario, run_it)


if __name__ == "__main__":
    main()
