"""The list of conversations, which can be searched and renamed."""

import asyncio
from datetime import date

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ...history.conversations import LONGEST_TITLE, Found, Remembered
from ...history.listing import Listed
from ...protocol.visible import visible
from ..page import Page
from ..theme import colour, font, icon
from ..widgets.controls import field
from ..widgets.dialogs import Sheet
from ..widgets.layout import column, form
from ..widgets.table import Column, Table

_MOST_LISTED, _ROW_HEIGHT = 500, 48


class _TwoLines(QStyledItemDelegate):
    """Draws a conversation's title over its workspace and time, or over the words that a search found."""

    def __init__(self, table: Table[Found]) -> None:
        super().__init__(table)
        self._table = table

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        found, rect = self._table.rows[index.row()], QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.setPen(colour("accent") if option.state & QStyle.StateFlag.State_HasFocus else Qt.PenStyle.NoPen)
            painter.setBrush(colour("chosen" if option.state & QStyle.StateFlag.State_Selected else "hover"))
            painter.drawRoundedRect(rect, 7, 7)
        below = "accent" if found.run.outcome == "running" else "muted"
        for text, size, meaning, top in ((found.run.title, 13, "text", 19), (_about(found), 11, below, 36)):
            painter.setFont(font(size))
            painter.setPen(colour(meaning))
            shown = QFontMetrics(font(size)).elidedText(
                visible(text), Qt.TextElideMode.ElideRight, option.rect.width() - 18
            )
            painter.drawText(int(rect.left()) + 9, int(rect.top()) + top, shown)
        painter.restore()


class ConversationList(QWidget):
    """The latest conversations, or all those that have the words in the search box."""

    chosen = Signal(object)

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._open_id = page, ""
        self._remembered: Remembered = {}
        self.search = field("Search conversations", "Search")
        self.search.addAction(icon("search", "faint"), QLineEdit.ActionPosition.LeadingPosition).setText("Search")
        self.table: Table[Found] = Table("Conversations", [Column("Conversations")], lambda found: [found.run.title])
        self.table.setObjectName("conversations")
        self.table.horizontalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.table.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.table.setItemDelegate(_TwoLines(self.table))
        self.setLayout(column(self.search, (self.table, 1)))
        self._is_selecting = False
        self.search.textChanged.connect(self._reload)
        self.search.returnPressed.connect(lambda: self.table.selectRow(0))
        self.table.chosen.connect(self._chosen)
        self.table.edit_asked.connect(self._rename_current)
        self.table.doubleClicked.connect(self._rename_current)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), page, self.search.setFocus)

    def refresh(self, open_id: str) -> None:
        """List the conversations anew, with the open one selected."""
        self._open_id = open_id
        self._reload()

    def forget(self) -> None:
        """Let go of what searches have read, since some of it has been deleted."""
        self._remembered = {}

    async def rename(self, run_id: str) -> None:
        store, name = self._page.state.app.store, field("Name")
        name.setMaxLength(LONGEST_TITLE)
        name.setText(listed.title if (listed := store.lists.line_of(run_id)) else "")
        name.selectAll()

        async def save() -> None:
            store.talks.rename(run_id, name.text())
            self._reload()
            self._page.state.history_changed.emit()

        await Sheet(self, "Rename the conversation", form(("Name", name)), actions=["Rename"]).submit(save)

    def _rename_current(self) -> None:
        if found := self.table.current:
            self._page.start(self.rename(found.run.id))

    def _chosen(self, found: Found) -> None:
        if not self._is_selecting:
            self._open_id = found.run.id
            self.chosen.emit(found.run)

    def _reload(self) -> None:
        self._page.state.tasks.cancel(self)
        if words := self.search.text().strip():
            self._page.start(self._find(words), replacing=self)
        else:
            runs = self._page.state.app.store.conversations(_MOST_LISTED)
            self._show(list(map(Found, runs)), "Conversations are kept here.")

    async def _find(self, words: str) -> None:
        await asyncio.sleep(0.1)  # More may be typed.
        remembered = self._remembered
        found = await self._page.state.in_thread(
            lambda app: app.store.talks.matching(app.store.conversations(-1), words, remembered)
        )
        self._show(found, "No conversation has those words.")

    def _show(self, found: list[Found], if_none: str) -> None:
        self.table.empty, self._is_selecting = if_none, True
        self.table.set_rows(found)
        for number, (run, _) in enumerate(found):
            if run.id == self._open_id:
                self.table.selectRow(number)
        self._is_selecting = False


def _about(found: Found) -> str:
    return found.excerpt or f"{found.run.workspace} · {_when(found.run)}"


def _when(run: Listed) -> str:
    if run.outcome == "running":
        return "working…"
    started = run.started.astimezone()
    return f"{started:%H:%M}" if started.date() == date.today() else f"{started.day} {started:%b %Y}"
