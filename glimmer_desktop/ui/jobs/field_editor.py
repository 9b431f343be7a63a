"""Edit one of the fields that a job fills."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...jobs.fields import Field
from ...views.job_steps import KIND_TITLES
from ...workspace.collection import Collection
from ..widgets.controls import button, choice, field, label, set_options, tip
from ..widgets.layout import holder, row

_NAME, _KIND, _TRUTH, _REMOVE = 150, 150, 150, 34
_ABOUT_TRUTH = "A column that holds the right answers already. The model never sees it, and a sample is scored on it."


def field_headings() -> QWidget:
    """The headings over a column of `FieldEditor`s."""
    name, kind, truth = (label(text, "small") for text in ("Name", "Answer", "Right answers are in"))
    for heading, width in ((name, _NAME), (kind, _KIND), (truth, _TRUTH + _REMOVE + 8)):
        heading.setFixedWidth(width)
    return holder(row(name, kind, None, truth))


class FieldEditor(QWidget):
    """A field's name, its kind, its choices, and the column that holds its right answers."""

    changed = Signal()
    removed = Signal()
    # Carries the name of a column whose values could be the choices.
    column_named = Signal(str)

    def __init__(self, given: Field, collection: Collection) -> None:
        super().__init__()
        self.name, self.choices = (
            field("Field name", "Such as: priority"),
            field("Choices", "Such as: high, normal, low"),
        )
        self.kind, self.truth = choice("Kind of answer"), choice("Right answers")
        self.remove = button("", self.removed.emit, "x", "quiet", name="Remove this field")
        self._known_choices: tuple[str, ...] = ()
        for control, width in ((self.name, _NAME), (self.kind, _KIND), (self.truth, _TRUTH), (self.remove, _REMOVE)):
            control.setFixedWidth(width)
        self.name.setText(given.name)
        self.offer_choices(given.choices)
        self.truth.setToolTip(tip(_ABOUT_TRUTH))
        set_options(self.kind, ((title, kind) for kind, title in KIND_TITLES.items()), given.kind)
        self.list_columns(collection, given.truth)
        self.setLayout(row(self.name, self.kind, (holder(row(self.choices)), 1), self.truth, self.remove))
        self.name.textChanged.connect(self.changed)
        self.name.editingFinished.connect(lambda: self._ask_for_choices(self.name.text().strip()))
        self.truth.activated.connect(self.changed)
        self.truth.activated.connect(lambda: self._ask_for_choices(self.truth.currentData()))
        self.kind.activated.connect(self._show_kind)
        self._show_kind()

    @property
    def controls(self) -> list[QWidget]:
        return [self.name, self.kind, self.choices, self.truth, self.remove]

    @property
    def value(self) -> Field:
        kind, text = self.kind.currentData(), self.choices.text()
        # A choice that was given whole may have a comma in it.
        typed = tuple(part.strip() for part in text.split(",") if part.strip())
        choices = self._known_choices if text == ", ".join(self._known_choices) else typed
        return Field(
            " ".join(self.name.text().split()), kind, choices if kind == "choice" else (), self.truth.currentData()
        )

    def list_columns(self, collection: Collection, chosen: str | None = None) -> None:
        columns = ((name, name) for name in collection.fields if name != collection.key)
        set_options(self.truth, [("No column", ""), *columns], chosen)

    def offer_choices(self, choices: tuple[str, ...]) -> None:
        """Fill in the choices, unless the user has typed some."""
        if self.choices.text() == ", ".join(self._known_choices):
            self._known_choices = choices
            self.choices.setMaxLength(100_000)
            self.choices.setText(", ".join(choices))
            self.choices.setCursorPosition(0)

    def _ask_for_choices(self, column: str) -> None:
        if column and self.kind.currentData() == "choice" and not self.choices.text():
            self.column_named.emit(column)

    def _show_kind(self) -> None:
        self.choices.setVisible(self.kind.currentData() == "choice")
