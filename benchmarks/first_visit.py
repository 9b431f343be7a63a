"""Launch the window on Home, visit pages, and print the figures of the launch and of each visit as a line of JSON.

    python -m benchmarks.first_visit [PAGE]...

It is a process of its own, which imports nothing that a launch would not. It needs a display and a data folder.
"""

import asyncio
import json
import sys

from PySide6.QtWidgets import QApplication

from glimmer_desktop import garbage
from glimmer_desktop.ui.application import event_loop
from tests.rig.window import opened_window

from .stalls import Watch

# Seconds between the first page and the first click.
_GLANCE = 1


async def visit(pages: list[str]) -> None:
    async with opened_window("Home") as user:
        with garbage.paused():
            await user.until(user.window.windowHandle().isExposed)
        with Watch() as watch:
            user.window.read_ahead()
            await asyncio.sleep(_GLANCE)
            await user.settle()
        print(json.dumps(watch.figures))
        for page in pages:
            with Watch() as watch:
                await user.go(page)
                await user.settle()
            print(json.dumps(watch.figures))


if __name__ == "__main__":
    with event_loop(QApplication([])) as runner:
        runner.run(visit(sys.argv[1:]))
