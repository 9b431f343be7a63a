"""Start Qt with asyncio on top of it, show the window, and end cleanly."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import qasync
from PySide6.QtCore import QAbstractEventDispatcher, QEvent, QSocketNotifier
from PySide6.QtWidgets import QApplication

from .. import garbage
from ..errors import BadInputError, GlimmerError
from ..storage import preferences
from ..tracks.library import Library
from . import theme
from .crashes import Crashes
from .tasks import Tasks
from .wanted import Opening
from .window import MainWindow


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        """Turn Quit into closing the window. From the Dock or at logout, it would stop the loop with work unstored."""
        if event.type() == QEvent.Type.Quit:
            self.closeAllWindows()
            return True
        return super().event(event)


def open_window(scenario: str | None, run_it: bool) -> int:
    if scenario:
        Library().choose([scenario])
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise BadInputError("There is no display to open the window on. `glimmer-desktop --help` lists the commands.")
    application = _Application(sys.argv[:1])
    application.setApplicationName("Glimmer Desktop")
    application.setDesktopFileName("glimmer-desktop")
    with event_loop(application) as runner:
        runner.run(_show(application, scenario, run_it))
    return 0


@contextmanager
def event_loop(application: QApplication) -> Iterator[asyncio.Runner]:
    """A runner whose asyncio loop is Qt's own."""
    application.setQuitOnLastWindowClosed(False)
    # Painting takes the interpreter's lock many times, and by default each would wait 5 ms for a busy thread.
    sys.setswitchinterval(0.0002)
    with _collecting_when_idle(), asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(application)) as runner:
        loop: Any = runner.get_loop()
        # qasync sets no such hooks, and without them a stream that is left early keeps its connection open.
        sys.set_asyncgen_hooks(firstiter=loop._asyncgen_firstiter_hook, finalizer=loop._asyncgen_finalizer_hook)
        loop.set_default_executor(ThreadPoolExecutor())  # qasync's own starts ten threads at once.
        yield runner


@contextmanager
def _collecting_when_idle() -> Iterator[None]:
    idle = QAbstractEventDispatcher.instance().aboutToBlock
    with garbage.by_hand() as collect:
        idle.connect(collect)
        try:
            yield
        finally:
            idle.disconnect(collect)


def dress(application: QApplication) -> None:
    """Apply the theme that the user has chosen."""
    choice: preferences.Theme = "system"
    with suppress(GlimmerError):  # The window says what is wrong with the settings.
        choice = preferences.load().theme
    theme.apply(application, choice)


async def _show(application: QApplication, scenario: str | None, run_it: bool) -> None:
    dress(application)
    application.styleHints().colorSchemeChanged.connect(lambda: dress(application))
    crashes = Crashes()
    crashes.install()
    window = crashes.window = MainWindow(Tasks(crashes.report))
    with _closing_on_signals(window):
        await _show_frame(window)
        with garbage.paused():
            if scenario or run_it:
                window.show_page("Tracks", Opening(scenario or "all", run_it))
            else:
                window.show_last_place()
        window.state.look_at_runtime()
        window.read_ahead()
        await window.closed.wait()
    await window.shut_down()


async def _show_frame(window: MainWindow) -> None:
    """Show the window and wait briefly until it is on screen, since building the first page takes a while."""
    window.show()
    for _ in range(100):
        await asyncio.sleep(0.001)
        if window.windowHandle().isExposed():
            break


@contextmanager
def _closing_on_signals(window: MainWindow) -> Iterator[None]:
    """Close the window on SIGINT or SIGTERM. A socket wakes Qt, since Python handles a signal only when it runs."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        earlier = signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: window.close())
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(earlier)
