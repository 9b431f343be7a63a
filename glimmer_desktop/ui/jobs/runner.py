"""The one job that the window is running, whichever is in sight."""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from ...console.records import on_workspace
from ...errors import RuntimeFailedError
from ...jobs.saved import SavedJob
from ...jobs.work import JobWork
from ...protocol.conversation import Strength
from ...views.jobs import counts_text, progress_text
from ..activity import Activity
from ..page import Page
from ..state import WindowWatcher

_T = TypeVar("_T")


class JobKey(NamedTuple):
    """Which job is meant."""

    workspace: str
    name: str


class Runner(QObject):
    """Starts and pauses work on a job. `key`, `step` and `work` are None while there is none."""

    changed = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._page = page
        self.key: JobKey | None = None
        self.step: Literal["sample", "run"] | None = None
        self.work: JobWork | None = None
        # None leaves each to the model and its runtime.
        self.strength: Strength | None = None
        self.parallel: int | None = None

    @property
    def progress_text(self) -> str:
        """How far the work has come. A sample counts answers, since it may ask each row in two modes."""
        if not self.work or not self.work.progress.total:
            return "Getting ready…"
        return progress_text(self.work.progress, "answer" if self.step == "sample" else "row")

    def sample(self, key: JobKey, size: int | None, *, compare: bool) -> None:
        async def try_it(work: JobWork) -> None:
            if not await work.sample(size, compare=compare) and not work.is_paused:
                self._page.banner.tell("No row is left to try.")

        self._begin(key, "sample", try_it)

    def answer_all(self, key: JobKey) -> None:
        async def answer(work: JobWork) -> None:
            counts = await work.answer_all()
            banner, stands = self._page.banner, counts_text(counts)
            if banner.isVisibleTo(self._page):  # A warning stays.
                return
            if counts.unanswered:
                banner.tell(f"{key.name} is paused. {stands}", "accent", [("Resume", lambda: self.answer_all(key))])
            else:
                banner.tell(f"{key.name} has finished. {stands}", "warn" if counts.failed or counts.held else "good")

        self._begin(key, "run", answer)

    def pause(self) -> None:
        if self.work:
            self.work.pause()
            self.changed.emit()

    def _begin(self, key: JobKey, step: Literal["sample", "run"], use: Callable[[JobWork], Awaitable[None]]) -> None:
        page, state = self._page, self._page.state

        async def run() -> None:
            watcher = WindowWatcher(state, page.banner.warn)
            strength = self.strength if state.has_strength() else None
            work = JobWork(state.app, *key, state.chosen_runtime(), watcher, strength=strength, parallel=self.parallel)
            self.key, self.step, self.work = key, step, work
            state.activity_note = lambda: self.progress_text
            self.changed.emit()
            try:
                await use(work)
            except RuntimeFailedError as error:
                page.banner.fail(f"{key.name} has stopped, and no answer is lost. {error}")
                state.look_at_runtime()
            finally:
                self.key = self.step = self.work = None
                self.changed.emit()

        page.begin_with_model(Activity.JOB, run)


async def on_job(key: JobKey, work: Callable[[SavedJob], _T]) -> _T:
    """Do some work on a job in a thread, with a connection of its own."""
    return await on_workspace(key.workspace, lambda workspace: work(SavedJob(workspace, key.name)))
