"""Every change to a workspace, each with its undo."""

from datetime import datetime

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ...console.records import on_workspace, undo
from ...views.describing import changes_text
from ...workspace.journal import Entry
from ...workspace.saved import SavedWorkspace
from ..activity import Activity
from ..page import Page
from ..widgets.controls import button
from ..widgets.layout import card, column, row, split
from ..widgets.table import Cell, Column, Table
from ..widgets.text import TextView

_MOST_SHOWN = 200


class JournalPanel(QWidget):
    """The list of a workspace's changes, with the selected one before and after."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._name = page, ""
        self.table: Table[Entry] = Table(
            "Changes", (Column("Change"), Column("When", 135), Column("", 70)), _cells, "Nothing has been changed."
        )
        self.detail = TextView("Before and after")
        self.undo_button = button("Undo", lambda: page.start(self._undo()), "undo-2", name="Undo the selected change")
        self.setLayout(
            column(
                split(
                    (card(self.table, margin=4), 700),
                    (card((self.detail, 1), row(None, self.undo_button), margin=8), 460),
                )
            )
        )
        self.table.chosen.connect(lambda entry: page.start(self._show(entry), replacing=self))
        page.state.activity_changed.connect(self._enable)

    def show_workspace(self, workspace: SavedWorkspace) -> None:
        self._name = workspace.name
        self.table.set_rows(workspace.journal.entries())
        self.detail.show_text("")
        self.table.selectRow(0)
        self._enable()

    def _enable(self) -> None:
        # What the user has approved must be what then happens, so the records hold still while the console works.
        entry = self.table.current
        self.undo_button.setEnabled(
            bool(entry and not entry.undone) and self._page.state.activity is not Activity.CONSOLE
        )

    async def _show(self, entry: Entry) -> None:
        self._enable()
        if self.isVisible():  # An entry can hold every record.
            self.detail.show_text(await on_workspace(self._name, lambda workspace: _detail(workspace, entry)))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if entry := self.table.current:
            self._page.start(self._show(entry), replacing=self)

    async def _undo(self) -> None:
        if entry := self.table.current:
            await undo(self._name, [entry.number])
            self._page.state.records_changed.emit()
            self._page.banner.tell(f"Undone: {entry.summary}.", "good")


def _detail(workspace: SavedWorkspace, entry: Entry) -> str:
    reshaping = workspace.journal.reshaping_of(entry.number)
    lines = [f"New fields: {', '.join(reshaping.added)}"] if reshaping and reshaping.added else []
    changes, total = workspace.journal.first_changes_of(entry.number, _MOST_SHOWN)
    lines.append(changes_text(changes, _MOST_SHOWN))
    if total > len(changes):
        lines.append(f"… and {total - len(changes):,} more")
    return "\n".join(lines)


def _cells(entry: Entry) -> list[Cell | str]:
    when = datetime.fromtimestamp(entry.at).strftime("%Y-%m-%d %H:%M")
    return [
        Cell(entry.summary, "faint" if entry.undone else ""),
        Cell(when, "muted"),
        Cell("undone" if entry.undone else "", "muted"),
    ]
