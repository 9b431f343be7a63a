"""A query's result in a conversation: a table that sorts, or a chart."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QPixmap, QShortcut
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from ...console.queries import Order, QueryResult, Whole, chart_of, places_in_order, release, whole_of
from ...console.records import on_workspace
from ...errors import GlimmerError
from ...views.plots import description_of, height_of, plot_svg
from ...wording import plural
from ...workspace.collection import cell_text
from ...workspace.plotting import Plot
from ...workspace.sql import QueryTable
from ...workspace.store import WorkspaceError
from ..page import Page
from ..theme import look
from ..widgets.controls import Line, button, label, menu_button, set_text
from ..widgets.dialogs import Sheet
from ..widgets.layout import add, column, row
from ..widgets.table import Column, Table
from ..widgets.text import PLAIN, TextView, section_spans
from .saving import keep, picture_of, save_chart, save_rows

_ROWS_IN_SIGHT, _SAMPLED = 6, 20
# In a narrower table than this, the widest column of text takes the room that is left.
_NARROW = 600


class _ResultCard(QFrame):
    """What a table and a chart share: the notes, and the rows beyond the model's page, which are read when wanted."""

    def __init__(self, page: Page, workspace: str, result: QueryResult, hold: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._page, self._workspace, self._result, self._hold = page, workspace, result, hold
        self._whole: Whole | None = Whole(result.page, "") if result.is_whole else None
        self.count, self.notes = Line("small"), label(role="caution", wrap=True)
        self._foot = row((self.count, 1), spacing=2)
        self._foot.setContentsMargins(8, 0, 0, 0)
        self.setLayout(column(self.notes, self._foot, spacing=2, margin=4))
        # Its work is known by this, and ends with it.
        self._work = work = object()
        self.destroyed.connect(lambda: page.state.tasks.cancel(work))

    def _put(self, content: QWidget) -> None:
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(0, content)

    def _tell(self, notes: Sequence[str]) -> None:
        set_text(self.notes, "\n".join(filter(None, notes)))
        self.notes.setVisible(any(notes))

    async def _all_rows(self) -> QueryTable | None:
        """Every row, or None if they can no longer be read, which it then says."""
        if not self._whole:
            self.count.say(f"Reading all {plural(self._result.total, 'row')}…")
            result = self._result
            try:
                self._whole = await on_workspace(self._workspace, lambda workspace: whole_of(workspace, result))
            except GlimmerError as error:
                self._tell([f"The rest of the rows cannot be read. {error}"])
                self.count.say("")
                return None
            rows = self._whole.table.rows
            self.destroyed.connect(lambda: threading.Thread(target=release, args=(rows,)).start())
            self._tell([self._whole.change, *self._whole.table.notes])
        return self._whole.table


class TableCard(_ResultCard):
    """The model's page at first, and every row once the user sorts them or scrolls to the end."""

    def __init__(self, page: Page, workspace: str, result: QueryResult, hold: Callable[[], None]) -> None:
        super().__init__(page, workspace, result, hold)
        self._shown = result.page
        self._order: Order | None = None
        self.table: Table[int] = Table("Result of the query", (), self._cells, "Its rows are long. Press Show all.")
        self._put(self.table)
        self._more = button("Show all", self._read, role="link", name="Show all the rows")
        formats = (("Excel workbook (.xlsx)…", "xlsx"), ("CSV…", "csv"))
        saves = [(title, partial(self._save, suffix)) for title, suffix in formats]
        save = menu_button("Save", saves, "download", name="Save the result")
        save.setProperty("role", "faint")
        add(self._foot, self._more, button("Keep as collection", self._keep, "table-2", "faint"), save)
        self.table.horizontalHeader().sectionClicked.connect(self.sort_by)
        sort = QShortcut(QKeySequence("Space"), self.table, context=Qt.ShortcutContext.WidgetShortcut)
        sort.activated.connect(self._sort_by_current)
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.table.opened.connect(self._open)
        self._tell(result.page.notes)
        self._show(result.page, range(len(result.page.rows)))

    def sort_by(self, place: int) -> None:
        self._order = Order(place, self._order == Order(place, descending=False))
        self._read()

    def _sort_by_current(self) -> None:
        self.sort_by(max(self.table.currentIndex().column(), 0))

    def _scrolled(self, value: int) -> None:
        if not self._whole and value and value == self.table.verticalScrollBar().maximum():
            self._read()

    def _read(self) -> None:
        self._hold()
        self._page.start(self._show_all(), replacing=self._work)

    async def _show_all(self) -> None:
        order, top, current = self._order, self.table.verticalScrollBar().value(), self.table.currentIndex()
        column_at = current.column()
        if not (table := await self._all_rows()):
            return
        if not order or order.column >= len(table.header):
            self._show(table, range(len(table.rows)))
            self.table.verticalScrollBar().setValue(top)
            return
        self._show(table, await asyncio.to_thread(places_in_order, table, order))
        self.table.mark_sorted(order.column, descending=order.descending)
        self.table.scrollToTop()
        if column_at == order.column:  # So that Space again turns the order round.
            self.table.setCurrentIndex(self.table.model().index(0, column_at))

    def _show(self, table: QueryTable, places: Sequence[int]) -> None:
        if table.header != self._shown.header or not self.table.model().columnCount():
            self.table.set_columns(_columns(table))
        self._shown = table
        self.table.set_rows(places)
        self.table.fit_height(_ROWS_IN_SIGHT)
        self._more.setVisible(not self._whole)
        rest = f"The first {len(places):,} of {plural(self._result.total, 'row')}"
        self.count.say(plural(len(places), "row") if self._whole else rest)

    def _cells(self, place: int) -> list[str]:
        return list(map(cell_text, self._shown.rows[place]))

    def _open(self, place: int) -> None:
        view = TextView("The row", inset=True)
        view.setMinimumHeight(320)
        view.show_spans(section_spans(zip(self._shown.header, self._cells(place), strict=True), PLAIN))
        self._page.start(Sheet(self, "One row of the result", (view, 1), width=620).answer())

    def _save(self, suffix: str) -> None:
        self._page.start(save_rows(self._page, self._workspace, self._result, self._order, suffix))

    def _keep(self) -> None:
        self._page.start(keep(self._page, self._workspace, self._result, self._order))


class PlotView(QWidget):
    """A chart, drawn anew for each width and theme."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self.plot = plot
        self.setAccessibleName(description_of(plot))
        self.setFixedHeight(height_of(plot))
        self._drawn: tuple[object, QPixmap] | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        wanted = self.width(), look.name, self.devicePixelRatio()
        if not self._drawn or self._drawn[0] != wanted:
            svg = plot_svg(self.plot, look.colours, self.width()).encode()
            self._drawn = wanted, picture_of(svg, self.devicePixelRatio())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._drawn[1])


class ChartCard(_ResultCard):
    """A chart of the query's rows, and those rows a click away."""

    def __init__(self, page: Page, workspace: str, result: QueryResult, hold: Callable[[], None]) -> None:
        super().__init__(page, workspace, result, hold)
        self.view: PlotView | None = None
        self._rows: TableCard | None = None
        formats = (("Excel workbook (.xlsx)…", "xlsx"), ("Picture (.png)…", "png"), ("Drawing (.svg)…", "svg"))
        saves = [(title, partial(self._save, suffix)) for title, suffix in formats]
        self._save_button = menu_button("Save", saves, "download", name="Save the chart")
        self._save_button.setProperty("role", "faint")
        self._save_button.setEnabled(False)
        data = button("Data", self._toggle_rows, "table-2", "faint", name="Show the chart's data")
        add(self._foot, data, self._save_button)
        self._tell(result.page.notes)
        if result.is_whole:
            self._draw(result.page)
        else:
            page.start(self._draw_all(), replacing=self._work)

    async def _draw_all(self) -> None:
        if table := await self._all_rows():
            self._draw(table)

    def _draw(self, table: QueryTable) -> None:
        try:
            self.view = PlotView(chart_of(self._result, table))
        except WorkspaceError as error:
            self._tell([self.notes.text(), str(error)])
            self.count.say("")
            return
        self._put(self.view)
        self._save_button.setEnabled(True)
        self.count.say(f"Drawn from the query's {plural(len(table.rows), 'row')}")

    def _toggle_rows(self) -> None:
        self._hold()
        if self._rows:
            self._rows.setVisible(self._rows.isHidden())
        elif layout := self.layout():
            self._rows = TableCard(self._page, self._workspace, self._result, self._hold)
            layout.addWidget(self._rows)

    def _save(self, suffix: str) -> None:
        if self.view and self._whole:
            self._page.start(save_chart(self._page, self.view.plot, self._whole, suffix))


def result_card(page: Page, workspace: str, result: QueryResult, hold: Callable[[], None]) -> QWidget:
    return (ChartCard if result.kind else TableCard)(page, workspace, result, hold)


def _columns(table: QueryTable) -> list[Column]:
    def column_of(place: int, name: str) -> Column:
        cells: list[Any] = [row[place] for row in table.rows[:_SAMPLED] if row[place] is not None]
        is_of_numbers = sum(isinstance(cell, int | float) for cell in cells) * 2 > len(cells)
        characters = max([len(name) + 3, *(len(cell_text(cell)) for cell in cells)])
        return Column(name, min(characters * 15 // 2 + 28, 320), figures=is_of_numbers, right=is_of_numbers)

    columns = [column_of(place, name) for place, name in enumerate(table.header)]
    if columns and sum(found.width for found in columns) < _NARROW:
        widest = max(columns, key=lambda found: (not found.right, found.width))
        return [found._replace(width=0 if found is widest else found.width + 24) for found in columns]
    return columns
