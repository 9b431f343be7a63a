"""A table over any sequence. Only the rows in sight are ever asked for."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, cast

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFont, QIcon, QKeyEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QScrollArea, QTableView

from ...protocol.visible import visible
from ..theme import colour, font
from .controls import copy_text, is_enter, tip

_T = TypeVar("_T")
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
# As plain numbers, since comparing with Qt's enums is most of the cost of painting a table.
_TEXT, _TIP, _COLOUR, _ICON, _FONT, _SPOKEN, _ALIGNMENT = map(
    int,
    (
        _ROLE.DisplayRole,
        _ROLE.ToolTipRole,
        _ROLE.ForegroundRole,
        _ROLE.DecorationRole,
        _ROLE.FontRole,
        _ROLE.AccessibleTextRole,
        _ROLE.TextAlignmentRole,
    ),
)
_ANSWERED = frozenset((_TEXT, _TIP, _COLOUR, _ICON, _FONT, _SPOKEN, _ALIGNMENT))
_OF_HEADINGS = frozenset((_TEXT, _ICON, _ALIGNMENT))
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ROW_HEIGHT = 28
_TWO_LINES = 44


class Cell(NamedTuple):
    """What one cell shows. `hint` is its tooltip, and what a screen reader says."""

    text: str
    colour: str = ""
    icon: QIcon | None = None
    bold: bool = False
    hint: str = ""


class Column(NamedTuple):
    """A column's heading and width. With a width of 0, it takes the room that is left."""

    title: str
    width: int = 0
    icon: QIcon | None = None
    # Whether every figure has the same width, and whether its cells end at its right edge, so that numbers line up.
    figures: bool = False
    right: bool = False


class _Model(QAbstractTableModel):
    def __init__(self, table: "Table[Any]") -> None:
        super().__init__(table)
        self.columns: Sequence[Column] = ()
        self.rows: Sequence[Any] = ()
        self.count = 0
        self.cells: Callable[[Any], Sequence[Cell | str]] = list
        self.drawn: dict[int, list[Cell]] = {}
        self._figures = font()
        self._figures.setFeature(QFont.Tag("tnum"), 1)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return self.count

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.columns)

    def line(self, row: int) -> list[Cell]:
        if row not in self.drawn:
            if len(self.drawn) > 500:
                self.drawn.clear()
            self.drawn[row] = [Cell(cell) if isinstance(cell, str) else cell for cell in self.cells(self.rows[row])]
        return self.drawn[row]

    def data(self, index: _Index, role: int = _TEXT) -> Any:
        if role not in _ANSWERED:
            return None
        if role == _ALIGNMENT:
            return _RIGHT if self.columns[index.column()].right else None
        cell = self.line(index.row())[index.column()]
        if role == _TEXT:
            return visible(cell.text[:300]).replace("\n", " ")
        if role == _COLOUR:
            return colour(cell.colour) if cell.colour else None
        if role == _ICON:
            return cell.icon
        if role == _FONT:
            if cell.bold:
                return font(bold=True)
            return self._figures if self.columns[index.column()].figures else None
        if role == _SPOKEN:
            return cell.hint or cell.text[:300]
        return tip(cell.hint or cell.text) if cell.hint or len(cell.text) > 20 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in _OF_HEADINGS or orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _ALIGNMENT:
            return _RIGHT if column.right else None
        if role == _ICON:
            return column.icon
        header = cast(QTableView, self.parent()).horizontalHeader()
        has_arrow = header.isSortIndicatorShown() and header.sortIndicatorSection() == section
        # The style draws the arrow over the end of a heading.
        return f"{visible(column.title)}\N{EM SPACE}" if column.right and has_arrow else visible(column.title)


class Table(QTableView, Generic[_T]):
    """A table with a row for each item of a sequence. `cells` says what a row shows."""

    # By a double click or Enter.
    opened = Signal(object)
    chosen = Signal(object)
    # By F2.
    edit_asked = Signal()

    def __init__(
        self, name: str, columns: Sequence[Column], cells: Callable[[_T], Sequence[Cell | str]], empty: str = ""
    ) -> None:
        super().__init__()
        self.empty = empty
        self._rows_tall = 0
        self.setAccessibleName(name)
        self._model = _Model(self)
        self._model.cells = cells
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.set_columns(columns)
        self.doubleClicked.connect(self._open_current)
        self.selectionModel().currentRowChanged.connect(self._choose_current)

    @property
    def rows(self) -> Sequence[_T]:
        return self._model.rows

    @property
    def current(self) -> _T | None:
        row = self.currentIndex().row()
        return self.rows[row] if row >= 0 else None

    @property
    def selected(self) -> list[_T]:
        ranges = self.selectionModel().selection()
        return [
            self.rows[row]
            for n in range(ranges.count())
            for row in range(ranges.at(n).top(), ranges.at(n).bottom() + 1)
        ]

    def texts(self, row: int) -> list[str]:
        return [cell.text for cell in self._model.line(row)]

    def set_columns(self, columns: Sequence[Column]) -> None:
        self._model.columns = columns
        self.set_rows(())
        for index, column in enumerate(columns):
            self.horizontalHeader().setSectionResizeMode(
                index, QHeaderView.ResizeMode.Interactive if column.width else QHeaderView.ResizeMode.Stretch
            )
            self.setColumnWidth(index, column.width)

    def set_rows(self, rows: Sequence[_T]) -> None:
        self._model.beginResetModel()
        self._model.rows, self._model.count, self._model.drawn = rows, len(rows), {}
        self._model.endResetModel()

    def refresh(self) -> None:
        """Show rows that were added to the sequence, or changed in place. The selection stays."""
        model = self._model
        model.drawn.clear()
        if len(model.rows) > model.count:
            model.beginInsertRows(_ROOT, model.count, len(model.rows) - 1)
            model.count = len(model.rows)
            model.endInsertRows()
        self.viewport().update()

    def mark_sorted(self, column: int, *, descending: bool) -> None:
        """Put the arrow in the header of the column by which the rows are ordered."""
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(column, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder)

    def wrap_rows(self, wrap: bool = True) -> None:
        """Give each row two lines of text, or one."""
        self.setWordWrap(wrap)
        self.verticalHeader().setDefaultSectionSize(_TWO_LINES if wrap else ROW_HEIGHT)

    def fit_height(self, most_rows: int | None = None) -> None:
        """Make the table as tall as its rows, or as `most_rows`, for a page that scrolls as a whole."""
        self._rows_tall = max(min(len(self.rows), most_rows or len(self.rows)), 1)
        self._fit()

    def _fit(self) -> None:
        if self._rows_tall:
            rows = self._rows_tall * self.verticalHeader().defaultSectionSize()
            self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 12)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()  # The heading has no style until the table is in the window.

    def _open_current(self) -> None:
        if self.current is not None:
            self.opened.emit(self.current)

    def _choose_current(self) -> None:
        if self.current is not None:
            self.chosen.emit(self.current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self._open_current()
        elif event.key() == Qt.Key.Key_F2:
            self.edit_asked.emit()
        elif (
            event.key() == Qt.Key.Key_C
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            and self.current is not None
        ):
            copy_text(self.texts(self.currentIndex().row())[self.currentIndex().column()])
        else:
            super().keyPressEvent(event)
            self._keep_in_sight()

    def _keep_in_sight(self) -> None:
        """Scroll the page around the table to the current row, since a table as tall as its rows cannot scroll."""
        outer = self.parentWidget()
        while outer and not isinstance(outer, QScrollArea):
            outer = outer.parentWidget()
        if isinstance(outer, QScrollArea) and (content := outer.widget()) and self.current is not None:
            place = self.viewport().mapTo(content, self.visualRect(self.currentIndex()).center())
            outer.ensureVisible(0, place.y(), 0, 2 * ROW_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                painter.drawText(
                    self.viewport().rect().adjusted(16, 0, -16, 0),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    self.empty,
                )
