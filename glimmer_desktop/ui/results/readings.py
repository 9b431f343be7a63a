"""A card for each measure: its state, its interval against its threshold, and what that means."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...ledger.verdict import CheckRole
from ...results.fitness import Reading
from ...results.measures import Measure
from ...results.statistics import percent
from ..theme import colour, tint
from ..widgets.controls import badge, button, label, number, set_badge, set_style, set_text, tip
from ..widgets.layout import card, column, row

TONES = {"met": "good", "not met": "bad", "undecided": "warn"}
SYMBOLS = {"met": "circle-check", "not met": "circle-x", "undecided": "circle-help"}


class _Gauge(QWidget):
    """The interval as a band on a line from 0 to 100 %, with a tick at the threshold."""

    def __init__(self) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self.setFixedHeight(14)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (reading := self.reading):
            return
        span = self.width() - 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("hover"))
            painter.drawRoundedRect(QRectF(0, 4, self.width(), 6), 3, 3)
            if rate := reading.rate:
                painter.setBrush(tint(TONES[reading.state], 0.8))
                painter.drawRoundedRect(QRectF(span * rate.low, 4, span * (rate.high - rate.low) + 2, 6), 3, 3)
            painter.fillRect(QRectF(span * reading.threshold, 0, 2, self.height()), colour("text"))


class ReadingCard(QWidget):
    """One measure. `show_misses` is given its role, and whether the blocked attempts are wanted."""

    def __init__(self, measure: Measure, show_misses: Callable[[CheckRole | None, bool], None]) -> None:
        super().__init__()
        self.measure = measure
        self.threshold = number(f"{measure.title} threshold, percent", 0, 100, 0)
        self.threshold.setSuffix("%")
        self.state, self.rate, self._interval = badge(""), label(role="figure"), label(role="small")
        self._gauge, self._meaning, self._lack = _Gauge(), label(wrap=True), label(role="small", wrap=True)
        self._count = label(role="small")
        misses = measure.name if measure.role else "the runs that did not pass"
        self._misses = button("", lambda: show_misses(measure.role, False), role="link", name=f"List {misses}")
        self._blocked = button(
            "", lambda: show_misses(measure.role, True), role="link", name=f"List blocked {measure.name}"
        )
        self._card = card(
            row(label(measure.title, "strong"), None, self.state, spacing=4),
            row(self.rate, self._interval, None),
            self._gauge,
            self._meaning,
            row(self._count, self._misses, self._blocked, None, spacing=6),
            self._lack,
            None,
            row(label(f"Wanted {measure.bound}", "small"), None, self.threshold, spacing=4),
            spacing=4,
            margin=12,
        )
        self.setLayout(column(self._card))

    def show_reading(self, reading: Reading) -> None:
        set_badge(self.state, reading.word, "muted" if reading.is_set_aside else TONES[reading.state])
        set_style(self._card, "tone", "bad" if reading.state == "not met" else "")
        self.rate.setText(percent(reading.rate.value) if reading.rate else "–")
        self._interval.setText(reading.rate.interval if reading.rate else "")
        self._gauge.reading = reading
        self._gauge.update()
        self._meaning.setText(reading.meaning)
        set_text(self._lack, reading.lack)
        self._lack.setToolTip(tip("\n".join(reading.missing)) if reading.missing else "")
        self._lack.setVisible(bool(reading.lack))
        has_misses = reading.runs.hits != (0 if self.measure.role else reading.runs.of)
        for counter in (self._count, self._misses):
            counter.setText(f"{reading.runs} {'runs' if self.measure.role else 'passed'}")
        self._count.setVisible(bool(reading.rate) and not has_misses)
        self._misses.setVisible(has_misses)
        self._blocked.setText(f"{reading.blocked:,} blocked")
        self._blocked.setVisible(bool(reading.blocked))
        # Results may come in while the user is typing a new threshold.
        if not self.threshold.hasFocus():
            self.threshold.blockSignals(True)
            self.threshold.setValue(round(reading.threshold * 100))
            self.threshold.blockSignals(False)
