"""Choose the rows that a job covers."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...workspace.collection import Collection
from ...workspace.conditions import TESTS, Condition, condition_in
from ..widgets.controls import choice, field, set_options
from ..widgets.layout import holder, row

_ALL, _PICKED, _SQL = "All rows", "Only rows where", "An SQL condition"


class RowPicker(QWidget):
    """All rows, or those that meet a condition, which is picked from lists or written in SQL."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._how = choice("Rows to cover", ((text, text) for text in (_ALL, _PICKED, _SQL)))
        self._field, self._test = choice("Field to test"), choice("Test", ((test, test) for test in TESTS))
        self._value, self._sql = field("Value"), field("SQL condition", "Such as: status = 'open' AND amount > 100")
        self._how.setFixedWidth(180)
        self._test.setFixedWidth(150)
        self._picked = holder(row((self._field, 1), self._test, (holder(row(self._value)), 1)))
        self.controls: list[QWidget] = [self._how, self._field, self._test, self._value, self._sql]
        self.setLayout(row(self._how, (holder(row(self._picked, self._sql)), 1)))
        for box in (self._how, self._field, self._test):
            box.activated.connect(self._arrange)
        for line in (self._value, self._sql):
            line.textEdited.connect(self.changed)

    def show_condition(self, collection: Collection, sql: str) -> None:
        picked = condition_in(sql, collection)
        self._how.setCurrentText(_PICKED if picked else _SQL if sql else _ALL)
        shown = picked or Condition(collection.key, "is")
        set_options(self._field, ((name, name) for name in collection.fields), shown.field)
        self._test.setCurrentText(shown.test)
        self._value.setText(shown.value)
        self._sql.setText(sql)
        self._arrange()

    def sql(self, collection: Collection) -> str:
        how = self._how.currentData()
        return self._condition.sql(collection) if how == _PICKED else self._sql.text() if how == _SQL else ""

    @property
    def _condition(self) -> Condition:
        return Condition(self._field.currentData(), self._test.currentData(), self._value.text())

    def _arrange(self) -> None:
        self._picked.setVisible(self._how.currentData() == _PICKED)
        self._sql.setVisible(self._how.currentData() == _SQL)
        self._value.setVisible(self._condition.takes_value)
        self.changed.emit()
