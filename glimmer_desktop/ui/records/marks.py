"""Which fields are private: what was found, and the user's last word on it."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ...console.marks import MarkChanges
from ...privacy.detection import UNDETECTED, Findings
from ...workspace.collection import Collection
from ..widgets.controls import Line, check, label
from ..widgets.layout import column, scrolled


class MarksEditor(QWidget):
    """A box for each field, ticked if it is private, with what was found in it."""

    def __init__(self, collection: Collection, findings: Findings) -> None:
        super().__init__()
        self._at_first = collection.private
        self.boxes = {field: check(field[:28], on=field in collection.private) for field in collection.fields}
        grid = QGridLayout()
        grid.setVerticalSpacing(6)
        for number, (field, box) in enumerate(self.boxes.items()):
            inside = ", ".join(
                f"{kind}s" if kind.endswith("r") else f"{kind}es" for kind in findings.inside.get(field, ())
            )
            found = Line("small")
            found.say(findings.fields.get(field) or (f"holds {inside}" if inside else ""))
            line, side = divmod(number, 2)
            grid.addWidget(box, line, side * 2)
            grid.addWidget(found, line, side * 2 + 1)
            grid.setColumnStretch(side * 2 + 1, 1)
        area = scrolled(column(grid, None))
        area.setFixedHeight(min((len(self.boxes) + 1) // 2 * 25 + 4, 160))
        self.setLayout(column(label("PRIVATE FIELDS", "section"), area, label(UNDETECTED, "small", wrap=True)))

    def show_changes(self, changes: MarkChanges) -> None:
        """Tick and clear boxes as the user did before the preview was made anew."""
        for field, box in self.boxes.items():
            box.setChecked(field in changes.private or (box.isChecked() and field not in changes.public))

    @property
    def changes(self) -> MarkChanges:
        """Only the boxes that the user changed, so that a mark set elsewhere in the meantime stays."""
        return MarkChanges.between(self._at_first, [field for field, box in self.boxes.items() if box.isChecked()])
