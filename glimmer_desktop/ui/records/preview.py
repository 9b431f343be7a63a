"""The preview of an import: each collection as it would arrive, and each file that would not."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from ...console.importing import Preview
from ...console.marks import MarkChanges
from ...protocol.conversation import Json
from ...wording import cut_to_fit
from ...workspace.importing.choices import TableError
from ...workspace.importing.files import Layout
from ...workspace.importing.unread import Unread
from ..widgets.banner import for_window
from ..widgets.controls import button, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column, holder, row, scrolled, tabs
from ..widgets.table import Table
from .cells import cells_of, columns_for
from .marks import MarksEditor

_MOST_LISTED = 200
# A longer summary scrolls, so that the records stay in sight.
_MOST_LINES, _LINE_LENGTH = 6, 100


class Adjustable(NamedTuple):
    """A table whose reading the user can change: how it was found, and its fields' kinds."""

    layout: Layout
    kinds: dict[str, str]


class PreviewSheet(Sheet):
    """Asks whether to import. It also closes when the user wants a table read otherwise, which sets `to_adjust`."""

    def __init__(
        self, parent: QWidget, previews: Sequence[Preview], unread: Sequence[Unread], edited: Mapping[str, MarkChanges]
    ) -> None:
        pages = tabs("Collections")
        pages.setUsesScrollButtons(True)
        super().__init__(parent, "Import these records?", (pages, 1), actions=["Import"], width=900)
        self.to_adjust: Adjustable | None = None
        self._editors: dict[str, MarksEditor] = {}
        for preview in previews:
            name = preview.arrival.added.collection.name
            pages.addTab(self._page_of(preview), cut_to_fit(name, 40))
            self._editors[name].show_changes(edited.get(name, MarkChanges()))
        if unread:
            pages.addTab(self._list_of(unread), f"Not imported ({len(unread):,})")
        if failures := [file.path.name for file in unread if file.is_failure]:
            self.banner.warn(f"These files will not be imported: {for_window(', '.join(failures)[:160])}.")
        self.resize(900, 620)

    @property
    def edited(self) -> dict[str, MarkChanges]:
        """What the user changed in the marks of each collection."""
        return {name: editor.changes for name, editor in self._editors.items()}

    def _page_of(self, preview: Preview) -> QWidget:
        arrival, sample = preview
        collection, layout = arrival.added.collection, arrival.added.layout
        table: Table[Json] = Table("Preview", columns_for(collection, sample), partial(cells_of, collection))
        table.set_rows(sample)
        table.setMinimumHeight(130)
        self._editors[collection.name] = editor = MarksEditor(collection, arrival.findings)
        lines = [arrival.overview, *arrival.added.notes]
        summary: QWidget = label("\n".join(map(for_window, lines)), wrap=True)
        if sum(len(line) // _LINE_LENGTH + 1 for line in lines) > _MOST_LINES:
            summary = scrolled(column(summary, None))
            summary.setFixedHeight(_MOST_LINES * 17 + 8)
        kinds = {
            field: kind
            for field, kind in collection.kinds.items()
            if not collection.numbered or field != collection.key
        }
        head = row((summary, 1), spacing=16)
        if layout.origin:
            head.addWidget(self._adjust_button(Adjustable(layout, kinds)))
        return holder(column(head, (card(table, margin=4), 1), editor, spacing=10))

    def _list_of(self, unread: Sequence[Unread]) -> QWidget:
        lines = []
        for file in sorted(unread, key=lambda file: not file.is_failure)[:_MOST_LISTED]:
            lines.append(line := row((label(for_window(str(file.error)), wrap=True), 1), spacing=16))
            if isinstance(file.error, TableError):
                line.addWidget(self._adjust_button(Adjustable(Layout(file.error.origin), {})))
        if len(unread) > _MOST_LISTED:
            lines.append(row(label(f"And {len(unread) - _MOST_LISTED:,} more.", "muted")))
        return scrolled(column(*lines, None, spacing=12))

    def _adjust_button(self, table: Adjustable) -> QWidget:
        def adjust() -> None:
            self.to_adjust = table
            self.reject()

        return button("Change how it is read…", adjust)
