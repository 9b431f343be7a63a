"""The fields for a saved runtime's sampling."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ...runtimes.sampling import SAMPLERS, choice_from, chosen_values
from ...storage.preferences import SamplingChoice
from ..widgets.controls import field, label
from ..widgets.layout import column

_COLUMNS = 4


class SamplingFields(QWidget):
    """A field for each sampler. One that is left empty keeps what is recommended for the model."""

    def __init__(self) -> None:
        super().__init__()
        self._boxes = {name: field(name.replace("_", " ").capitalize(), "Usual") for name in SAMPLERS}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for number, box in enumerate(self._boxes.values()):
            grid.addLayout(column(label(box.accessibleName(), "small"), box, spacing=2), *divmod(number, _COLUMNS))
            grid.setColumnStretch(number % _COLUMNS, 1)

    def fill(self, choice: SamplingChoice | None) -> None:
        values = chosen_values(choice)
        for name, box in self._boxes.items():
            box.setText(str(values.get(name, "")))

    def choice(self) -> SamplingChoice | None:
        return choice_from({name: box.text() for name, box in self._boxes.items()})
