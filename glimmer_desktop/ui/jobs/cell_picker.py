"""A list from which a table's current cell is given another value."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QTableView

from ..widgets.controls import set_options

_MOST_IN_SIGHT, _WIDEST = 14, 420


class CellPicker(QComboBox):
    """Drops from a cell, and finds a value by its first letters. The box itself is never shown."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table.viewport())
        self._table = table
        self._save: Callable[[str], None] = lambda value: None
        self.setAccessibleName("Values")
        self.setMaxVisibleItems(_MOST_IN_SIGHT)
        self.activated.connect(lambda: self._save(self.currentData()))
        self.hide()

    def open(self, values: Sequence[str], current: str, save: Callable[[str], None]) -> None:
        self._save = save
        set_options(self, ((value, value) for value in values), current)
        place = self._table.visualRect(self._table.currentIndex())
        place.setWidth(max(place.width(), min(self.view().sizeHintForColumn(0) + 24, _WIDEST)))
        self.setGeometry(place)
        self.showPopup()
