"""A line in which a table's current cell is edited in place."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTableView

_LONGEST, _NARROWEST = 200, 100


def fits_one_line(text: str) -> bool:
    return len(text) <= _LONGEST and text.replace("\xa0", " ").replace("\u202f", " ").isprintable()


class CellEditor(QLineEdit):
    """Lies over a cell. Enter or leaving it saves, and Escape does not.

    What it saves to is fixed when it opens, so rows that move beneath it cannot send the text to another record.
    """

    def __init__(self, table: QTableView) -> None:
        super().__init__(table.viewport())
        self._table = table
        self._save: Callable[[str], None] | None = None
        self.setAccessibleName("Cell")
        self.hide()

    def open(self, text: str, save: Callable[[str], None]) -> None:
        index = self._table.currentIndex()
        self._table.scrollTo(index)
        place = self._table.visualRect(index).adjusted(0, -1, 0, 1)
        place.setWidth(max(place.width(), _NARROWEST))
        place.moveRight(min(place.right(), self._table.viewport().width() - 1))
        place.moveTop(max(place.top(), 0))
        self._save = save
        self.setGeometry(place)
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._save = None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._table.setFocus()
            self._close()
        else:
            super().keyPressEvent(event)
            event.accept()  # The table would move to another row beneath it.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._close()

    def _close(self) -> None:
        save, self._save = self._save, None
        self.hide()
        if save:
            save(self.text())
