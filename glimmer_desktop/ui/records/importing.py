"""Import files: preview first, with progress, and never a guess."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from ...console.records import Preview, import_marked, on_workspace, preview
from ...protocol.conversation import Json
from ...workspace.importing.columns import AmbiguousError, Spelling
from ...workspace.importing.files import OnProgress
from ...workspace.saved import SavedWorkspace
from ..widgets.banner import for_window
from ..widgets.controls import Line, button, label, meter
from ..widgets.dialogs import Sheet, choose
from ..widgets.layout import card, column, holder, row, tabs
from ..widgets.table import Table
from .browser import cells_of, columns_for
from .marks import MarksEditor

_T = TypeVar("_T")
_READINGS = {
    "dates": {"Month first": "mdy", "Day first": "dmy"},
    "decimal": {"Decimal comma": "comma", "Decimal point": "point"},
}


class _CancelledError(Exception):
    pass


class Importer(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._line, self.meter = Line("small"), meter("Import")
        self._cancelled = False
        self.busy = False
        self.setLayout(
            row(
                (column(self._line, self.meter, spacing=4), 1), button("Cancel", self._cancel, name="Cancel the import")
            )
        )
        self.hide()

    async def bring_in(self, name: str, paths: Sequence[Path]) -> list[str]:
        """The collections that were added; none if the user thought better of it."""
        self.busy, spelling = True, Spelling()
        try:
            while True:
                try:
                    previews = await self._run(name, "Reading", partial(preview, paths=paths, spelling=spelling))
                    break
                except AmbiguousError as error:
                    readings = _READINGS[error.about]
                    if not (
                        answer := await choose(self, "How is this written?", for_window(str(error)), list(readings))
                    ):
                        return []
                    spelling = spelling._replace(**{error.about: list(readings.values())[answer - 1]})  # type: ignore[arg-type]
            if (marks := await self._confirm(previews)) is None:
                return []
            await self._run(name, "Importing", partial(import_marked, paths=paths, spelling=spelling, marks=marks))
            return list(marks)
        except _CancelledError:
            return []
        finally:
            self.busy = False

    def _cancel(self) -> None:
        self._cancelled = True

    async def _run(self, name: str, verb: str, work: Callable[..., _T]) -> _T:
        loop = asyncio.get_running_loop()

        def show(collection: str, share: float) -> None:
            self._line.say(f"{verb} {collection}…")
            self.meter.setMaximum(1000 if 0 < share < 1 else 0)
            self.meter.setValue(round(share * 1000))

        def on_progress(collection: str, share: float) -> None:
            if self._cancelled:
                raise _CancelledError
            loop.call_soon_threadsafe(show, collection, share)

        def run(workspace: SavedWorkspace, report: OnProgress = on_progress) -> _T:
            return work(workspace, on_progress=report)

        self._cancelled = False
        show("the files", 0)
        self.show()
        try:
            return await on_workspace(name, run)
        finally:
            self._cancel()  # If it is the window that is closing, the thread must end too.
            self.hide()

    async def _confirm(self, previews: list[Preview]) -> dict[str, list[str]] | None:
        editors, pages = {}, []
        for arrival, sample in previews:
            collection, findings = arrival.added.collection, arrival.findings
            table: Table[Json] = Table("Preview", columns_for(collection, sample), partial(cells_of, collection))
            table.set_rows(sample)
            table.setMinimumHeight(170)
            editors[collection.name] = editor = MarksEditor(collection, findings, collection.private)
            pages.append(
                (
                    collection.name[:24],
                    holder(column(label(arrival.summary, wrap=True), (card(table, margin=4), 1), editor, spacing=10)),
                )
            )
        sheets = tabs("Collections", *pages)
        sheets.setUsesScrollButtons(True)
        if await Sheet(self, "Import these records?", (sheets, 1), actions=["Import"], width=900).answer():
            return {name: editor.marked for name, editor in editors.items()}
        return None
