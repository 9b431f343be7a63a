"""Import documents, and say what came of it."""

from collections.abc import Callable, Sequence
from functools import partial

from ...console.documents import absences_in, refusals_in, summary_of
from ...console.records import undo
from ...documents.document import Refusal
from ...protocol.visible import visible
from ...workspace.documents.importing import Imported, import_documents
from ...workspace.documents.sorting import Sorted
from ..page import Page
from ..widgets.banner import Banner, for_window
from ..widgets.controls import OnClick
from ..widgets.dialogs import Sheet
from ..widgets.text import PLAIN, TextView
from .importing import Importer

_NAME = PLAIN._replace(bold=True)


class DocumentImport:
    """Runs an import of documents. Its `outcome` has a banner of its own, since tables may come with them."""

    def __init__(self, page: Page, importer: Importer, show: Callable[[str, str | None], None]) -> None:
        self._page, self._importer, self._show = page, importer, show
        self.outcome = Banner()

    async def bring_in(self, name: str, found: Sorted, *, remove_missing: bool = False) -> bool:
        """Import into the workspace `name`. False if the user cancels."""
        outcomes: list[Imported] = []
        for source in found.documents:
            work = partial(import_documents, name, source, remove_missing=remove_missing, unread=found.unread)
            if (imported := await self._importer.attend("Reading", work)) is None:
                self._show(name, source.into or source.name)
                self.outcome.warn("Cancelled. What was read is kept. Import the same files again to read the rest.")
                return False
            outcomes.append(imported)
        for imported in outcomes[:1]:
            self._show(name, imported.collection.name if imported.collection else None)
        self._tell(name, found, outcomes)
        return True

    def _tell(self, name: str, found: Sorted, outcomes: Sequence[Imported]) -> None:
        page, sentences = self._page, [summary_of(imported) for imported in outcomes]
        absences = [line for imported in outcomes for line in absences_in(imported)]
        refused = refusals_in(found, outcomes)
        lines = [*absences, *(f"Not imported: {refusal.message}" for refusal in refused)]
        gone = sum(len(imported.differences.gone) for imported in outcomes if not imported.removed)
        actions: list[tuple[str, OnClick]] = []
        if len(lines) == 1:
            sentences += lines
        elif lines:
            counts = {"not imported": len(refused), "gone from the files, and kept here": gone}
            sentences += [f"{count:,} {fate}." for fate, count in counts.items() if count]
            actions.append(("Show which", lambda: page.start(self._list(absences, refused))))
        if gone:
            actions.append(("Delete those gone", lambda: page.start(self._remove_missing(name, found))))
        if entries := [imported.entry for imported in outcomes if imported.entry]:
            actions.append(("Undo", lambda: page.start(self._undo(name, entries))))
        self.outcome.tell(" ".join(sentences), "warn" if refused else "good", actions)

    async def _list(self, absences: Sequence[str], refused: Sequence[Refusal]) -> None:
        self.outcome.show()  # Its other buttons are still wanted.
        view = TextView("What was left out", inset=True)
        view.setMinimumHeight(320)
        spans = [(PLAIN, f"{visible(line)}\n\n") for line in absences]
        for refusal in refused:
            spans += [(_NAME, f"{visible(refusal.name)}\n"), (PLAIN, f"{for_window(refusal.reason)}\n\n")]
        view.show_spans(spans)
        await Sheet(self._page, "What was left out", (view, 1), width=720).answer()

    async def _remove_missing(self, name: str, found: Sorted) -> None:
        await self.bring_in(name, found, remove_missing=True)

    async def _undo(self, name: str, entries: Sequence[int]) -> None:
        await undo(name, entries)
        self._page.state.records_changed.emit()
        self.outcome.tell("Undone.", "good")
