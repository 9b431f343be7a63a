"""A job's three steps, side by side: a sample, every row, and the apply."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from ...jobs.review import Standing
from ...jobs.work import MOST_SAMPLED
from ...views.job_steps import Step, StepName, next_step, steps_of
from ..state import State
from ..theme import icon
from ..widgets.controls import (
    OnClick,
    button,
    check,
    label,
    literal,
    meter,
    number,
    set_badge,
    set_style,
    set_text,
    tip,
)
from ..widgets.layout import Item, column, holder, row
from .runner import Runner

_ABOUT_COMPARING = "Ask each row both quickly and with reasoning, to see what each costs and gets right."


class _StepCard(QFrame):
    """One step: how it stands and its button, or else its progress and the way to pause it."""

    def __init__(self, place: int, title: str, name: str, action: OnClick, *controls: Item) -> None:
        super().__init__()
        self.setObjectName("card")
        self._place, self._badge, self.text = place, label(role="badge"), label(role="small", wrap=True)
        self.text.setFixedHeight(32)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.button = button(name, action)
        self.head = row(self._badge, label(title, "strong"), None)
        self.idle, self.foot = holder(row(*controls, None, self.button)), row()
        self.foot.addWidget(self.idle)
        self.setLayout(column(self.head, self.text, self.foot, spacing=6, margin=10))

    def show_step(self, step: Step, symbol: str, *, is_next: bool, is_free: bool) -> None:
        set_badge(self._badge, str(self._place), "accent" if is_next else "good" if step.is_done else "")
        set_style(self, "tone", "accent" if is_next else "")
        set_text(self.text, step.text)
        self.button.setText(literal(step.action))
        self.button.setEnabled(step.is_possible and is_free)
        self.button.setIcon(icon(symbol, "white" if is_next else "muted"))
        set_style(self.button, "role", "primary" if is_next else "")


class Steps(QWidget):
    """The steps of the job in sight. The one to take next has the only filled button."""

    # Carries the number of rows, or None for those of the last sample, and whether to compare the modes.
    sample_wanted = Signal(object, bool)
    run_wanted = Signal()
    settings_wanted = Signal()
    apply_wanted = Signal()

    def __init__(self, state: State, runner: Runner, drafts: QPushButton) -> None:
        super().__init__()
        self._runner = runner
        self._size, self._compare = number("Rows to try", 1, MOST_SAMPLED, 20, step=10), check("Compare modes", on=True)
        self._size.setSuffix(" rows")
        self._size.setFixedWidth(100)
        self._compare.setToolTip(tip(_ABOUT_COMPARING))
        self._again = button("Try the same rows again", lambda: self._sample(None), role="link")
        self._settings = button("Settings", self.settings_wanted.emit, "sliders-horizontal", "quiet", name="How to run")
        self._cards: dict[StepName, _StepCard] = {
            "sample": _StepCard(
                1, "Try a sample", "Try a sample", lambda: self._sample(self._size.value()), self._size, self._compare
            ),
            "run": _StepCard(2, "Answer every row", "Answer every row", self.run_wanted.emit, self._settings),
            "apply": _StepCard(3, "Review and apply", "Apply the answers", self.apply_wanted.emit, drafts),
        }
        self._cards["sample"].head.addWidget(self._again)
        self._meter, self._pause = meter("Job progress"), button("Pause", runner.pause, "pause")
        self._going = holder(row((self._meter, 1), self._pause, button("Stop", state.stop_activity, "square")))
        self._cards["run"].foot.addWidget(self._going)
        self._going.hide()
        self.setLayout(row(*((card, 1) for card in self._cards.values()), spacing=10))

    def show_standing(self, standing: Standing, *, is_running: bool, is_free: bool) -> None:
        """`is_running` says whether the runner's work is on this job, and `is_free` whether any may be begun."""
        going = self._runner.step if is_running else None
        pointed = going or next_step(standing)
        for name, step in steps_of(standing).items():
            card, symbol = self._cards[name], {"sample": "flask-conical", "run": "play", "apply": "circle-check"}[name]
            card.show_step(step, symbol, is_next=name == pointed, is_free=is_free)
            card.idle.setVisible(name != going)
        if going and self._going.parentWidget() is not self._cards[going]:
            self._cards[going].foot.addWidget(self._going)
        self._going.setVisible(bool(going))
        self._again.setVisible(bool(standing.sampled) and not going)
        for control in (self._again, self._settings):
            control.setEnabled(is_free)
        if going:
            self.show_progress()

    def show_progress(self) -> None:
        work, step = self._runner.work, self._runner.step
        if not work or not step or not self._going.isVisibleTo(self):
            return
        progress = work.progress
        said = self._runner.progress_text
        self._cards[step].text.setText("Pausing, once the rows under way have ended…" if work.is_paused else said)
        self._meter.setValue(1000 * progress.done // max(progress.total, 1))
        self._pause.setEnabled(not work.is_paused)

    def _sample(self, size: int | None) -> None:
        self.sample_wanted.emit(size, self._compare.isChecked())
