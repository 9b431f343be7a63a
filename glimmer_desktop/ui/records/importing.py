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
from ...protocol.conversation import Json
from ...workspace.importing.choices import Choices, QuestionError
from ...workspace.importing.files import OnProgress
from ..widgets.banner import for_window
from ..widgets.controls import Line, button, label, meter
from ..widgets.dialogs import Sheet, choose
from ..widgets.layout import card, column, holder, row, tabs
from ..widgets.table import Table
from .cells import cells_of, columns_for
from .marks import MarksEditor
from .merging import Merger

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
        self._cancel_button = button("Cancel", self._cancel, name="Cancel the import")
        self._skip_button = button("Skip", self._cancel, name="Leave the index to the first search")
        self.setLayout(row((column(self._line, self.meter, spacing=4), 1), self._cancel_button, self._skip_button))
        self.hide()

    async def bring_in(
        self, name: str, paths: Sequence[Path], on_imported: Callable[[list[str]], None], merger: Merger
    ) -> None:
        """Preview the files, and import them if the user agrees. `on_imported` is told the collections' names."""
        importing, thread = RecordImport(name), ThreadPoolExecutor(1)
        self.busy = True
        try:
            previews = await self._read(thread, importing, paths)
            if previews and await merger.instead_of(importing, partial(self._run, thread)):
                return
            if not previews or (edited := await self._confirm(previews)) is None:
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

    async def _read(self, thread: Executor, importing: RecordImport, paths: Sequence[Path]) -> list[Preview]:
        """Read the files, and ask about what they leave open. Empty if the user gives no answer."""
        spelling = Choices()
        while True:
            try:
                return await self._run(thread, "Reading", partial(importing.read, paths, spelling))
            except QuestionError as error:
                answer = await choose(self, "How is this written?", for_window(str(error)), list(error.answers))
                if not answer:
                    return []
                spelling = list(error.answers.values())[answer - 1].over(spelling)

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

    async def _confirm(self, previews: list[Preview]) -> dict[str, MarkChanges] | None:
        """Show the previews. Returns what the user changed in the marks of each, or None for no import."""
        editors, pages = {}, []
        for arrival, sample in previews:
            collection, findings = arrival.added.collection, arrival.findings
            table: Table[Json] = Table("Preview", columns_for(collection, sample), partial(cells_of, collection))
            table.set_rows(sample)
            table.setMinimumHeight(170)
            editors[collection.name] = editor = MarksEditor(collection, findings)
            page = column(label(arrival.summary, wrap=True), (card(table, margin=4), 1), editor, spacing=10)
            pages.append((collection.name[:24], holder(page)))
        sheets = tabs("Collections", *pages)
        sheets.setUsesScrollButtons(True)
        if await Sheet(self, "Import these records?", (sheets, 1), actions=["Import"], width=900).answer():
            return {name: editor.changes for name, editor in editors.items()}
        return None
