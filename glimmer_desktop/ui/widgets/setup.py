"""Set up the built-in runtime or a public suite, with its progress in view."""

import asyncio
import time
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from ...errors import GlimmerError, RuntimeFailedError
from ...runtimes.builtin.download import DownloadProgress, size_text
from ...storage.preferences import SavedRuntime
from ...suites.known import Suite
from ...tracks.library import Library
from ..ahead import read_ahead
from ..state import State
from .controls import Line, button, meter
from .layout import column, row


class SetupProgress(QWidget):
    """A line and a bar that are in sight while the built-in runtime or a suite is being set up."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._shown = state, 0.0
        self._line, self._meter = Line("small"), meter("Set-up")
        self._stop = button("Stop", state.stop_activity, "square", name="Stop the set-up")
        self.setLayout(row((column(self._line, self._meter, spacing=4), 1), self._stop))
        self._stop.hide()
        self.hide()

    async def set_up(self, runtime: SavedRuntime, *, refit: bool = False) -> None:
        """Download what a built-in model lacks, start it, and make it the chosen runtime."""
        from ...runtimes.builtin import setup

        self._report(DownloadProgress("Getting ready"))
        self.show()
        try:
            connection = await setup.set_up(runtime, self._report, self._state.connect_runtime, refit=refit)
            self._state.use(runtime, connection)
        finally:
            self.hide()

    async def set_up_suite(self, suite: Suite) -> None:
        """Download a public suite, and list its tracks. Stopped and started again, it keeps what it has."""
        from ...suites.setup import set_up

        self._report(DownloadProgress("Getting ready"))
        self._stop.show()
        self.show()
        try:
            await set_up(suite, self._report)
        except GlimmerError as error:
            raise RuntimeFailedError(f"{suite.title} is not set up. {error}") from error
        finally:
            self._stop.hide()
            self.hide()
        library = Library()
        with suppress(GlimmerError):  # The Tracks page tells of a mistake in a track.
            await asyncio.to_thread(read_ahead, library)
        self._state.reload_tracks(library)

    async def ensure_model(self) -> bool:
        """If no model is chosen yet, ask for one and set it up or reach it. Returns whether there now is one."""
        state = self._state
        if not state.runtime:
            from ...runtimes.saving import connect_and_save
            from .first_model import ask_for_model

            state.wait("Choosing a model")
            runtime = await ask_for_model(self, state)
            state.wait("")
            if runtime and runtime.url:
                state.use(runtime, await connect_and_save(runtime, state.connect_runtime))
            elif runtime:
                await self.set_up(runtime)
        return bool(state.runtime)

    def _report(self, progress: DownloadProgress) -> None:
        if progress.total and time.monotonic() - self._shown < 0.1:
            return
        self._shown = time.monotonic()
        amount = f": {size_text(progress.done)} of {size_text(progress.total)}" if progress.total else "…"
        self._line.say(progress.stage + amount)
        self._state.wait(progress.stage + amount)
        self._meter.setMaximum(1000 if progress.total else 0)
        self._meter.setValue(progress.done * 1000 // (progress.total or 1))
