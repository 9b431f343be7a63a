"""One saved job, opened: its steps, its sample and its rows."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QWidget

from ...errors import GlimmerError
from ...jobs.applying import apply_answers
from ...jobs.job import Mode
from ...jobs.review import Standing, review_order, standing_of
from ...jobs.saved import SavedJob
from ...views.job_steps import LIST_TITLES, LOOKING
from ...views.jobs import applied_text, definition_lines
from ...workspace.job_rows import Only
from ...workspace.saved import SavedWorkspace
from ..page import Page
from ..records.editing import tell_of_entry
from ..wanted import RecordSearch
from ..widgets.controls import Line, button, label, menu_button, tip
from ..widgets.layout import column, row
from . import dialogs
from .grid import AnswerGrid
from .modes import ModeCards
from .runner import JobKey, Runner, on_job
from .steps import Steps
from .transcriber import Transcriber

# While a job runs its rows are listed again and again, with a rest so many times as long as that took.
_REST, _LEAST_REST = 10, 0.25


class _Task(Enum):
    LOADING = auto()
    FOLLOWING = auto()
    SURVEYING = auto()


class OpenedJob(QWidget):
    """The job in sight. It keeps a connection to the workspace, from which the grid reads."""

    closed = Signal()
    # Carries the job, and whether the form is for a copy of it.
    form_wanted = Signal(object, bool)

    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self._page, self._runner = page, runner
        self.key: JobKey | None = None
        self._saved: SavedJob | None = None
        self._standing: Standing | None = None
        self._only: Only = "all"
        self._is_busy = self._is_surveying = self._was_running = False
        self._title, self._about, self._looking = Line("title"), Line("small"), label(LOOKING, "small")
        self._edit = button("Edit", lambda: self._ask_for_form(is_copy=False), "pencil", name="Edit the job")
        self._export = button("Export", self._ask_to_export, "download", name="Export the answers")
        more = [
            ("Make a copy…", lambda: self._ask_for_form(is_copy=True)),
            ("Forget the model's answers…", lambda: self._act(partial(dialogs.ask_to_forget, page))),
            ("Delete this job…", lambda: self._act(self._delete)),
        ]
        head = row(
            button("", self.closed.emit, "arrow-left", name="Back to all jobs"),
            (column(self._title, self._about, spacing=0), 1),
            button("Records", self._show_records, "table-2", name="Show the records"),
            self._export,
            self._edit,
            menu_button("", more, "ellipsis", name="More for this job"),
        )
        self._drafts = button("Drafts", self._ask_for_drafts, "mail", "quiet", name="Make drafts")
        self.steps = Steps(page.state, runner, self._drafts)
        self._lists = {
            only: button(title, partial(self._list, only), role="filter") for only, title in LIST_TITLES.items()
        }
        group = QButtonGroup(self)
        for chip in self._lists.values():
            chip.setCheckable(True)
            chip.hide()  # All at once, they would be wider than the smallest window.
            group.addButton(chip)
        self.modes, self.grid = ModeCards(), AnswerGrid(page)
        self.transcriber = Transcriber(page)
        lists = row(*self._lists.values(), None, self._looking, self.transcriber, spacing=6)
        self.setLayout(column(head, self.steps, lists, self.modes, (self.grid, 1)))
        self.steps.sample_wanted.connect(self._sample)
        self.steps.run_wanted.connect(lambda: runner.answer_all(self.key) if self.key else None)
        self.steps.settings_wanted.connect(self._ask_how_to_run)
        self.steps.apply_wanted.connect(lambda: self._act(self._apply))
        self.modes.picked.connect(self._set_mode)
        self.grid.corrected.connect(lambda: page.start(self._count(), replacing=self))
        self._clock = QTimer(self, interval=200)
        self._clock.timeout.connect(self.steps.show_progress)
        runner.changed.connect(self._runner_changed)
        page.state.activity_changed.connect(self._show_standing)
        page.state.records_changed.connect(lambda: self._reload() if self.isVisible() else None)

    async def open(self, key: JobKey) -> None:
        """Show a job as it was left, and then look for records that are new or have changed."""
        standing, is_same = await on_job(key, standing_of), key == self.key
        if not (is_same and self._saved and self._saved.job == standing.job):
            self.close_job()
            workspace = SavedWorkspace(key.workspace)
            try:
                with workspace.reporting():
                    self.grid.show_job(saved := SavedJob(workspace, key.name))
            except BaseException:
                workspace.close()
                raise
            self.key, self._saved = key, saved
            self._only = "sampled" if 0 < standing.counts.answered <= standing.sampled else "all"
        self._standing, self._is_surveying = standing, not self._is_running
        self._runner_changed()
        if self._is_surveying:
            self._page.start(self._survey(key), replacing=_Task.SURVEYING)

    def close_job(self) -> None:
        for task in (*_Task, self):
            self._page.state.tasks.cancel(task)
        self._clock.stop()
        self.grid.show_job(None)
        self.transcriber.withdraw()
        if self._saved:
            self._saved.workspace.close()
        self.key, self._saved, self._standing, self._was_running = None, None, None, False

    @property
    def _is_running(self) -> bool:
        return bool(self.key) and self._runner.key == self.key

    @property
    def _is_reviewing(self) -> bool:
        """Whether the user has left the top of the list, to which new answers rise."""
        table = self.grid.table
        return table.currentIndex().row() > 0 or table.verticalScrollBar().value() > 0

    def _runner_changed(self) -> None:
        if not self.key:
            return
        was_running, self._was_running = self._was_running, self._is_running
        if self._is_running and not was_running:
            self._only = "sampled" if self._runner.step == "sample" else "all"
            if self.isVisible():
                self.grid.table.setFocus()  # The button that was pressed has gone.
        self._show_standing()
        if self._is_running:
            self._clock.start()
            self._page.start(self._follow(), replacing=_Task.FOLLOWING)
        else:
            self._clock.stop()
            self._page.state.tasks.cancel(_Task.FOLLOWING)
            self._reload(keep_place=not was_running or self._is_reviewing)

    async def _survey(self, key: JobKey) -> None:
        try:
            if notes := await on_job(key, SavedJob.refresh):
                self._page.banner.warn(" ".join(notes))
        except GlimmerError as error:  # Its answers can still be read, and the job mended.
            self._page.banner.fail(str(error))
        self._is_surveying = False
        self._reload()

    async def _follow(self) -> None:
        while True:
            began = time.monotonic()
            if self.isVisible() and not self.grid.is_being_edited:
                await self._load(keep_place=self._is_reviewing)
            await asyncio.sleep(max(_REST * (time.monotonic() - began), _LEAST_REST))

    def _list(self, only: Only) -> None:
        self._only = only
        self._show_standing()
        self._reload(keep_place=False)

    def _reload(self, *, keep_place: bool = True) -> None:
        self._page.start(self._load(keep_place=keep_place), replacing=_Task.LOADING)

    async def _load(self, *, keep_place: bool) -> None:
        if not (key := self.key):
            return
        only = self._only

        def read(saved: SavedJob) -> tuple[Standing, Sequence[int]]:
            return standing_of(saved), review_order(saved, only)

        standing, numbers = await on_job(key, read)
        if (key, only) != (self.key, self._only):
            return
        self._standing = standing
        if standing.job.on_documents and not self._is_running:
            self.transcriber.offer(key.workspace, standing.job.collection)
        if not numbers and only != "all" and not self._is_running:
            self._list("all")
        else:
            self._show_standing()
            self.grid.show_rows(numbers, keep_place=keep_place)

    async def _count(self) -> None:
        if self.key:
            self._standing = await on_job(self.key, standing_of)
            self._show_standing()

    def _show_standing(self) -> None:
        if not (standing := self._standing):
            return
        job, is_free = standing.job, not self._page.state.activity and not self._is_busy
        self._title.say(job.name)
        self._looking.setVisible(self._is_surveying)
        self.grid.table.empty = LOOKING if self._is_surveying or self._is_running else "The job covers no row."
        self._about.say(f"{job.collection} · {job.instruction}")
        self._about.setToolTip(tip("\n".join(f"{name}: {text[:600]}" for name, text in definition_lines(job))))
        self.steps.show_standing(standing, is_running=self._is_running, is_free=is_free)
        self._edit.setEnabled(not self._is_running and not self._is_busy)
        self._export.setEnabled(bool(standing.counts.rows) and not self._is_busy)
        self._drafts.setVisible(any(field.kind == "text" for field in job.fields))
        self._drafts.setEnabled(bool(standing.counts.answered) and is_free)
        for only, chip in self._lists.items():
            chip.setText(f"{LIST_TITLES[only]}  {standing.count(only):,}")
            chip.setVisible(only in ("all", self._only) or bool(standing.count(only)))
        self._lists[self._only].setChecked(True)
        report = standing.sample if self._only == "sampled" and not self._is_running else None
        self.modes.setVisible(bool(report))
        if report:
            self.modes.show_report(report, job.mode or report.mode)

    def _sample(self, size: int | None, compare: bool) -> None:
        if self.key:
            self._runner.sample(self.key, size, compare=compare)

    def _act(self, action: Callable[[JobKey], Awaitable[object]]) -> None:
        """Do something to the job, with no step begun meanwhile, and then show it as it stands."""

        async def act(key: JobKey) -> None:
            self._is_busy = True
            self._show_standing()
            try:
                await action(key)
            finally:
                self._is_busy = False
                self._show_standing()
            await self._load(keep_place=True)

        if self.key and not self._is_busy:
            self.grid.table.setFocus()  # Qt would hand it from a button that is disabled to any other.
            self._page.start(act(self.key))

    async def _apply(self, key: JobKey) -> None:
        self._page.banner.tell("Applying the answers…")
        applied = await on_job(key, apply_answers)
        tell_of_entry(self._page, key.workspace, applied_text(applied), applied.entry)

    async def _delete(self, key: JobKey) -> None:
        if await dialogs.ask_to_delete(self._page, key):
            self.closed.emit()

    def _set_mode(self, mode: Mode) -> None:
        async def save(key: JobKey) -> None:
            await dialogs.set_mode(key, mode)
            await self._count()

        if self.key:
            self._page.start(save(self.key))

    def _ask_how_to_run(self) -> None:
        if standing := self._standing:
            self._act(lambda key: dialogs.ask_how_to_run(self._page, self._runner, key, standing.job))

    def _ask_for_drafts(self) -> None:
        if standing := self._standing:
            self._act(lambda key: dialogs.ask_for_drafts(self._page, key, standing.job))

    def _ask_to_export(self) -> None:
        if standing := self._standing:
            self._act(lambda key: dialogs.ask_to_export(self._page, key, standing, self._only))

    def _ask_for_form(self, *, is_copy: bool) -> None:
        if self._standing:
            self.form_wanted.emit(self._standing.job, is_copy)

    def _show_records(self) -> None:
        if self.key and self._standing:
            self._page.state.workspace = self.key.workspace
            self._page.state.go("Records", RecordSearch(self._standing.job.collection, ""))
