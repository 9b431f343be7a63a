"""Have the model work through every row of a collection."""

from ...console.proposing import as_new
from ...console.records import ensure_one, on_workspace
from ...errors import GlimmerError
from ...jobs.job import Job
from ..page import Page
from ..state import State
from ..widgets.controls import Line, button, set_options
from ..widgets.layout import add, column, holder, row, stack
from ..widgets.run_view import RunView
from .form import JobForm
from .listing import JobList
from .opened import OpenedJob
from .runner import JobKey, Runner
from .wanted import NewJob


class JobsPage(Page):
    """Shows one of: a workspace's jobs, the form for one, an opened job, or the run of one of its rows."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.runner = Runner(self)
        self.list, self.form, self.job = JobList(self.runner), JobForm(self), OpenedJob(self, self.runner)
        self._form_workspace = ""
        self.run_view, self._run_title = RunView(self), Line("title")
        self.run_view.verdict.hide()
        self._back = button("", self._back_to_job, "arrow-left", name="Back to the job")
        self._run = holder(column(row(self._back, (self._run_title, 1)), (self.run_view, 1)))
        self._stack = stack(self.list, self.form, self.job, self._run)
        add(self.body, (self._stack, 1))
        self.list.workspace.activated.connect(lambda: self._show_list(self.list.workspace.currentData()))
        self.list.opened.connect(lambda name: self._open(JobKey(self._workspace, name)))
        self.list.new_wanted.connect(lambda: self._show_form(self._workspace, Job("", "", "", ())))
        self.form.saved.connect(lambda name: self._open(JobKey(self._form_workspace, name)))
        self.form.cancelled.connect(self._back_to_job)
        self.job.closed.connect(lambda: self._show_list(self._workspace))
        self.job.form_wanted.connect(self._edit)
        self.job.grid.run_wanted.connect(lambda run_id, key: self.start(self._show_run(run_id, key), replacing=self))
        self.runner.changed.connect(self._list_if_shown)
        state.workspace_closing.connect(self._let_go)

    def arrive(self, where: NewJob | str | None) -> None:
        """Open the form for a new job, or list a named workspace's jobs.

        Else stay where the user was, unless they have chosen another workspace.
        """
        shown = self._stack.currentWidget()
        if isinstance(where, str):
            if shown is not self.form:  # What has been typed there is not saved yet.
                self._show_list(where)
        elif where:
            self._show_list(where.workspace)
            self._show_form(where.workspace, where.job)
        elif shown is self.list or (shown is self.job and self.state.workspace != self._workspace):
            self._show_list(self.state.workspace)
        elif shown is self.job and self.job.key:
            self._open(self.job.key)

    async def leave(self) -> None:
        self.job.close_job()

    @property
    def _workspace(self) -> str:
        return str(self.list.workspace.currentData())

    def _show_list(self, workspace: str) -> None:
        self._close_all()
        with self.reporting():
            set_options(self.list.workspace, ((name, name) for name in ensure_one()), workspace)
            self.state.workspace = self._workspace
            self.start(self.list.load(), replacing=self.list)

    def _list_if_shown(self) -> None:
        if self.list.isVisible():
            self.start(self.list.load(), replacing=self.list)

    def _let_go(self, workspace: str) -> None:
        if workspace == self._workspace:
            self._close_all()

    def _close_all(self) -> None:
        for task in (self, self.list, self.form):
            self.state.tasks.cancel(task)
        self.job.close_job()
        self._stack.setCurrentWidget(self.list)

    def _open(self, key: JobKey) -> None:
        async def open_job() -> None:
            before = self._stack.currentWidget()
            try:
                await self.job.open(key)
            except GlimmerError:
                self._show_list(key.workspace)
                raise
            if before is self.form:
                self.banner.hide()
            if before is not self.job:
                self._back_to_job()

        self.start(open_job(), replacing=self)

    def _edit(self, job: Job, is_copy: bool) -> None:
        self._show_form(self._workspace, job, is_new=is_copy)

    def _show_form(self, workspace: str, job: Job, *, is_new: bool = True) -> None:
        async def show() -> None:
            found = await on_workspace(workspace, lambda opened: list(opened.collections().values()))
            if not (collections := [collection for collection in found if not collection.is_outbox]):
                records = ("Import records", lambda: self.state.go("Records"))
                self.banner.tell(f"{workspace} has no records for a job to work on.", "warn", [records])
                return
            shown = await on_workspace(workspace, lambda opened: as_new(opened, job)) if is_new and job.name else job
            self.banner.hide()
            self._form_workspace = workspace
            self._stack.setCurrentWidget(self.form)
            self.form.show_job(workspace, collections, shown, is_new=is_new)

        self.start(show(), replacing=self)

    async def _show_run(self, run_id: str, key: str) -> None:
        run = await self.state.load_long_run(run_id)
        self._run_title.say(f"The run for {key}")
        self.run_view.show_run(run)
        self._stack.setCurrentWidget(self._run)
        self._back.setFocus()

    def _back_to_job(self) -> None:
        if self.job.key:
            self._stack.setCurrentWidget(self.job)
            if self.isVisible():
                self.job.grid.table.setFocus()
        else:
            self._show_list(self._workspace)
