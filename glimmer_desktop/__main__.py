"""The entry point. It reads the arguments before importing Qt, so that a command never loads it."""

import gc
import sys

from glimmer_desktop.cli.main import run


def main() -> None:
    sys.exit(run(sys.argv[1:], _open_window))


def _open_window(scenario: str | None, run_it: bool) -> int:
    gc.disable()  # What the imports make is there to stay, so looking through it would only delay the window.
    from glimmer_desktop.ui.application import open_window

    gc.freeze()
    return open_window(scenario, run_it)


if __name__ == "__main__":
    main()
