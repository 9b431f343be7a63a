"""Import files: preview first, with progress, and never a guess."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from ...console.importing import Preview, RecordImport
from ...console.marks import MarkChanges
from ...errors import BadInputError
from ...workspace.importing.choices import NO_CHOICES, Choices, QuestionError, TableError
from ...workspace.importing.files import Layout, OnProgress
from ..widgets.banner import for_window
from ..widgets.controls import Line, button, meter
from ..widgets.dialogs import choose
from ..widgets.layout import column, row
from .choices import edit_choices
from .merging import Merger
from .preview import Adjustable, PreviewSheet

_T = TypeVar("_T")


class _CancelledError(Exception):
    pass


class Importer(QWidget):
    """Takes the user through an import, and shows its progress with a way to cancel."""

    def __init__(self) -> None:
        super().__init__()
        self._line, self.meter = Line("small"), meter("Import")
        self._cancelled = False
        self.busy = False
        # For the import under way: the user's choices by each table's origin, and the table that they last adjusted.
        self._choices: dict[str, Choices] = {}
        self._adjusted: Adjustable | None = None
        self._cancel_button = button("Cancel", self._cancel, name="Cancel the import")
        self._skip_button = button("Skip", self._cancel, name="Leave the index to the first search")
        self.setLayout(row((column(self._line, self.meter, spacing=4), 1), self._cancel_button, self._skip_button))
        self.hide()

    async def bring_in(
        self, name: str, paths: Sequence[Path], on_imported: Callable[[list[str]], None], merger: Merger
    ) -> None:
        """Preview the files, and import them if the user agrees. `on_imported` is told the collections' names."""
        importing, thread = RecordImport(name, partly=True), ThreadPoolExecutor(1)
        self.busy, self._choices, self._adjusted = True, {}, None
        try:
            previews = await self._read(thread, importing, paths)
            # A merge would take the records of a file that was left out for missing.
            is_whole = not any(file.is_failure for file in importing.unread)
            if previews and is_whole and await merger.instead_of(importing, partial(self._run, thread)):
                return
            if (edited := await self._confirm(thread, importing, paths, previews)) is None:
                return
            arrivals = await self._run(thread, "Importing", lambda told: importing.publish(edited, on_progress=told))
            on_imported([arrival.added.collection.name for arrival in arrivals])
            await self._run(thread, "Indexing", importing.index, optional=True)
        except _CancelledError:
            return
        finally:
            self.busy = False
            closed = thread.submit(importing.close)  # After the work that may still be under way.
            thread.shutdown(wait=False)
            await asyncio.shield(asyncio.wrap_future(closed))

    async def attend(self, verb: str, work: Callable[[OnProgress], _T]) -> _T | None:
        """Do work that asks the user nothing, with its progress. None if they cancel it."""
        thread, self.busy = ThreadPoolExecutor(1), True
        try:
            return await self._run(thread, verb, work)
        except _CancelledError:
            return None
        finally:
            await asyncio.shield(asyncio.to_thread(thread.shutdown))  # A closing window waits for what is stored.
            self.busy = False

    async def _read(self, thread: Executor, importing: RecordImport, paths: Sequence[Path]) -> list[Preview]:
        """Read the files, and ask about what they leave open. Empty if the user gives up."""
        declined = set()
        while True:
            read = partial(importing.read, paths, NO_CHOICES, each=self._choices)
            try:
                previews = await self._run(thread, "Reading", read)
            except QuestionError as error:
                if not await self._answered(error):
                    return []
            except BadInputError as error:
                adjusted = self._adjusted.layout.origin if self._adjusted else None
                if isinstance(error, TableError) and error.origin != adjusted:
                    self._adjusted = Adjustable(Layout(error.origin), {})
                if not self._adjusted:
                    raise
                if not await self._adjust(for_window(str(error))):
                    return []
            else:
                questions = [file.error for file in importing.unread if isinstance(file.error, QuestionError)]
                open_questions = [question for question in questions if question.origin not in declined]
                for question in open_questions:
                    if not await self._answered(question):
                        declined.add(question.origin)
                if all(question.origin in declined for question in open_questions):
                    return previews

    async def _answered(self, question: QuestionError) -> bool:
        answer = await choose(self, "How is this written?", for_window(str(question)), list(question.answers))
        if answer:
            earlier = self._choices.get(question.origin, NO_CHOICES)
            self._choices[question.origin] = list(question.answers.values())[answer - 1].over(earlier)
        return bool(answer)

    async def _adjust(self, cause: str = "") -> bool:
        """Let the user change the choices for the table that is being adjusted. False if they cancel."""
        if not self._adjusted:
            return False
        layout, kinds = self._adjusted
        changed = await edit_choices(self, layout, kinds, self._choices.get(layout.origin, NO_CHOICES), cause)
        if changed is not None:
            self._choices[layout.origin] = changed
        return changed is not None

    def _cancel(self) -> None:
        self._cancelled = True

    async def _run(
        self, thread: Executor, verb: str, work: Callable[[OnProgress], _T], *, optional: bool = False
    ) -> _T:
        """Do one part of the import, with its progress. Stopping an `optional` part leaves the records imported."""
        self._cancel_button.setVisible(not optional)
        self._skip_button.setVisible(optional)
        loop = asyncio.get_running_loop()

        def show(collection: str, share: float) -> None:
            self._line.say(f"{verb} {collection}…")
            self.meter.setMaximum(1000 if 0 < share < 1 else 0)
            self.meter.setValue(round(share * 1000))

        def on_progress(collection: str, share: float) -> None:
            if self._cancelled:
                raise _CancelledError
            loop.call_soon_threadsafe(show, collection, share)

        self._cancelled = False
        show("the files", 0)
        self.show()
        try:
            return await loop.run_in_executor(thread, work, on_progress)
        finally:
            self._cancel()  # If it is the window that is closing, the thread must end too.
            self.hide()

    async def _confirm(
        self, thread: Executor, importing: RecordImport, paths: Sequence[Path], previews: list[Preview]
    ) -> dict[str, MarkChanges] | None:
        """Show the previews until the user is content. Returns the changes to the marks of each, or None."""
        edited: dict[str, MarkChanges] = {}
        while previews:
            sheet = PreviewSheet(self, previews, importing.unread, edited)
            answer = await sheet.answer()
            edited, self._adjusted = sheet.edited, sheet.to_adjust
            if not self._adjusted:
                return edited if answer else None
            if await self._adjust():
                previews = await self._read(thread, importing, paths)
        return None
