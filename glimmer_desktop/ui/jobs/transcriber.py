"""The offer to transcribe a collection's pages that have no text, and then its progress."""

from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace
from ...errors import RuntimeFailedError
from ...jobs.transcribing import Transcribing
from ...jobs.work import Progress
from ...views.jobs import progress_text, transcribed_text
from ...wording import plural
from ...workspace.documents.shelf import Shelf
from ..activity import Activity
from ..page import Page
from ..state import WindowWatcher
from ..widgets.controls import button, label, tip
from ..widgets.layout import holder, row

_ABOUT = "The model writes out each page that has no text, so that a search finds it. It must be able to see images."


class Transcriber(QWidget):
    """A button that is there while the collection in sight has pages without text."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._place = "", ""
        self._work: Transcribing | None = None
        self._start = button("Transcribe", self._begin, "scan-search", name="Transcribe the pages with no text")
        self._start.setToolTip(tip(_ABOUT))
        self._progress, self._pause = label(role="small"), button("Pause", self._ask_to_pause, "pause")
        self._going = holder(row(self._progress, self._pause))
        self.setLayout(row(self._start, self._going))
        self._going.hide()
        self.hide()
        page.state.activity_changed.connect(self._enable)

    def offer(self, workspace: str, collection: str) -> None:
        self._place = workspace, collection
        self._page.start(self._count(workspace, collection), replacing=self)

    def withdraw(self) -> None:
        self._page.state.tasks.cancel(self)
        self._place = "", ""
        self.setVisible(bool(self._work))

    async def _count(self, workspace: str, collection: str) -> None:
        unread = await on_workspace(
            workspace, lambda opened: Shelf(opened, opened.collection(collection)).count_unread()
        )
        self._start.setText(f"Transcribe {plural(unread, 'page')}")
        self._enable()
        self.setVisible(bool(unread or self._work))

    def _enable(self) -> None:
        self._start.setEnabled(not self._page.state.activity)

    def _begin(self) -> None:
        page, state, place = self._page, self._page.state, self._place

        async def transcribe() -> None:
            work = Transcribing(state.app, *place, state.chosen_runtime(), WindowWatcher(state, page.banner.warn))
            work.on_progress, state.activity_note = self._show_progress, self._progress.text
            self._show_work(work)
            try:
                transcribed = await work.run()
                page.banner.tell(transcribed_text(transcribed), "warn" if transcribed.left else "good")
            except RuntimeFailedError as error:
                page.banner.fail(f"Transcribing has stopped, and no page is lost. {error}")
                state.look_at_runtime()
            finally:
                self._show_work(None)
                state.records_changed.emit()

        page.begin_with_model(Activity.JOB, transcribe)

    def _show_work(self, work: Transcribing | None) -> None:
        self._work = work
        self._progress.setText("Getting ready…")
        self._pause.setEnabled(True)
        self._start.setVisible(not work)
        self._going.setVisible(bool(work))
        self.setVisible(bool(work or self._place[0]))

    def _show_progress(self, progress: Progress) -> None:
        self._progress.setText(f"Transcribing: {progress_text(progress, 'page')}")

    def _ask_to_pause(self) -> None:
        if self._work:
            self._work.pause()
            self._pause.setEnabled(False)
