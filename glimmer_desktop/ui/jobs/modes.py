"""What each mode cost and got right on the sample."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QWidget

from ...jobs.job import MODES, Mode
from ...jobs.report import ModeResult, SampleReport
from ...views.job_steps import accuracy_lines, cost_text, rest_text
from ...views.jobs import MODE_HINTS, MODE_TITLES, sample_notes
from ..widgets.controls import Line, label, set_style, set_text, tip
from ..widgets.layout import column, row

_MOST_LINES = 3


class _ModeCard(QFrame):
    def __init__(self, mode: Mode) -> None:
        super().__init__()
        self.setObjectName("card")
        self.radio = QRadioButton(MODE_TITLES[mode])
        self.radio.setAccessibleName(MODE_TITLES[mode])
        self.radio.setToolTip(tip(MODE_HINTS[mode]))
        self._hint, self._rest, self._cost = MODE_HINTS[mode], label(role="strong"), Line("small")
        self._right = label(wrap=True)
        self.setLayout(column(row(self.radio, None, self._rest), self._right, self._cost, None, spacing=3, margin=10))

    def show_result(self, report: SampleReport, result: ModeResult | None) -> None:
        lines = accuracy_lines(result) if result else []
        shown = lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "Point here for the other fields."]
        set_text(self._right, "\n".join(shown) or self._hint)
        self._right.setToolTip(tip("\n".join(lines) or self._hint))
        self._rest.setText(rest_text(report, result) if result else "")
        self._cost.say(cost_text(result) if result else "Not tried on this sample.")


class ModeCards(QWidget):
    """A card for each mode, of which the user picks the one that the job runs in."""

    # Carries the mode.
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._cards = {mode: _ModeCard(mode) for mode in MODES}
        self._notes = label(role="small", wrap=True)
        group = QButtonGroup(self)
        for mode, card in self._cards.items():
            group.addButton(card.radio)
            card.radio.clicked.connect(lambda _=False, mode=mode: self.picked.emit(mode))
        self.setLayout(column(row(*((card, 1) for card in self._cards.values()), spacing=10), self._notes, spacing=4))

    def show_report(self, report: SampleReport, in_use: Mode) -> None:
        results = {result.mode: result for result in report.results}
        for mode, card in self._cards.items():
            card.show_result(report, results.get(mode))
            set_style(card, "tone", "accent" if mode == in_use else "")
        self._cards[in_use].radio.setChecked(True)
        set_text(self._notes, " ".join(sample_notes(report)))
