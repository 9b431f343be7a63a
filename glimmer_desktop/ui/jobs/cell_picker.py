"""A list from which a table's current cell is given another value."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QTableView

from ..widgets.controls import set_options

_MOST_IN_SIGHT, _WIDEST = 14, 420
_LOOK_AGAIN_MS = 15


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
        self._drop_down()

    def _drop_down(self) -> None:
        """Show the list once no mouse button is down, since the release that ends a double-click would close it."""
        if QApplication.mouseButtons():
            QTimer.singleShot(_LOOK_AGAIN_MS, self, self._drop_down)
        else:
            self.showPopup()
