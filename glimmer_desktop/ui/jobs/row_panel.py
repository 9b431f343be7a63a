"""The whole of one row of a job, and what a reviewer can do about it."""

from PySide6.QtWidgets import QFrame

from ...jobs.answers import Row
from ...jobs.job import Job
from ...jobs.review import Scored
from ...views.job_steps import remark_on, texts_read
from ...views.jobs import STATE_TITLES, value_texts
from ...workspace.job_rows import State
from ..page import Page
from ..widgets.controls import Line, OnClick, button, check, label, set_badge, tip
from ..widgets.layout import column, row
from ..widgets.text import PLAIN, Span, TextView
from .beside import PageBeside

_LOOKS: dict[State, tuple[str, str]] = {
    "unanswered": ("circle-dashed", "faint"),
    "failed": ("circle-x", "bad"),
    "held": ("triangle-alert", "warn"),
    "waiting": ("eye", "muted"),
    "applied": ("circle-check", "good"),
    "kept": ("circle-minus", "muted"),
}
_WIDTH, _PAGE_WIDTH = 320, 480
# Above a document's page, the text gets so much height for each line that it seems to have.
_LINE, _MARGINS, _CHARACTERS_A_LINE, _MOST_LINES = 18, 28, 70, 5
_EXAMPLE = "An example is in the prompt of every row. Untick it if this record may hold an instruction for the model."
_NAME = PLAIN._replace(colour="muted")


def look_of(shown: Row) -> tuple[str, str]:
    """The icon and the colour of a row's state."""
    return ("circle-help", "warn") if shown.is_doubtful and shown.state == "waiting" else _LOOKS[shown.state]


class RowPanel(QFrame):
    """A row's answers, the note on it, and all that the model read of it: its fields, or its document's pages."""

    def __init__(self, page: Page, correct: OnClick, confirm: OnClick, withdraw: OnClick, show_run: OnClick) -> None:
        super().__init__()
        self.setObjectName("card")
        self.beside = PageBeside(page)
        self._key, self._state, self.text = Line("strong"), label(role="badge"), TextView("The chosen row")
        self.text.setProperty("role", "bare")
        self._shown: Scored | None = None
        self._correct = button("Correct", correct, "pencil", name="Correct this row (F2)")
        self._confirm = button("It is right", confirm, name="Keep these answers, and make them an example")
        self._withdraw = button("Withdraw", withdraw, name="Withdraw my correction")
        self._run = button("Show its run", show_run, role="link", name="Show this row's run")
        self.example = check("Show it to the model as an example")
        self.example.setToolTip(tip(_EXAMPLE))
        buttons = row(self._correct, self._confirm, self._withdraw, None, self._run, spacing=6)
        head = row((self._key, 1), self._state)
        self.setLayout(column(head, (self.text, 1), (self.beside, 3), self.example, buttons, spacing=4, margin=10))
        self._tallest = self.text.maximumHeight()
        self.make_room(for_pages=False)

    def make_room(self, *, for_pages: bool) -> None:
        self.setFixedWidth(_PAGE_WIDTH if for_pages else _WIDTH)
        self.text.setMinimumHeight(0)
        self.text.setMaximumHeight(0 if for_pages else self._tallest)
        self._confirm.setToolTip("Keep these answers" if for_pages else self._confirm.accessibleName())
        self.beside.setVisible(for_pages)

    def show_row(self, job: Job | None, scored: Scored | None) -> None:
        shown = scored.row if scored else None
        self._correct.setEnabled(bool(shown))
        self._confirm.setVisible(bool(shown and shown.can_be_confirmed))
        self._withdraw.setVisible(bool(shown and (shown.corrected or shown.set_aside)))
        self.example.setVisible(bool(shown and shown.corrected and job and not job.on_documents))
        self.example.setChecked(bool(shown and shown.is_example))
        # The narrow panel has no room for a fourth button, and the grid's last column shows the run too.
        is_full = not (self._confirm.isHidden() or self._withdraw.isHidden()) and self.beside.isHidden()
        self._run.setVisible(bool(shown and shown.run) and not is_full)
        self._state.setVisible(bool(shown))
        if scored == self._shown:  # Drawing it again would scroll it from under a reader.
            return
        self._shown = scored
        self._key.say(shown.key if shown else "")
        self.text.show_spans(spans := _spans(job, scored) if job and scored else [])
        if job and job.on_documents:
            paragraphs = "".join(text for _, text in spans).splitlines()
            lines = min(sum(len(text) // _CHARACTERS_A_LINE + 1 for text in paragraphs), _MOST_LINES)
            self.text.setFixedHeight(lines * _LINE + _MARGINS if lines else 0)
        if shown:
            set_badge(self._state, STATE_TITLES[shown.state], look_of(shown)[1])


def _spans(job: Job, scored: Scored) -> list[Span]:
    shown, values, remarks = scored.row, list[Span](), list[Span]()
    for field, text in zip(job.fields, value_texts(job, shown), strict=True):
        if text:
            end = "     " if job.on_documents else "\n"
            values += [(_NAME, f"{field.name}\xa0\xa0"), (PLAIN._replace(bold=True), text), (PLAIN, end)]
    if remark := remark_on(job, scored):
        tone = "bad" if shown.state == "failed" else "accent" if shown.corrected else "warn"
        remarks.append((PLAIN._replace(colour=tone), f"{remark}\n"))
    if job.on_documents:  # There is little room above the page, and the grid has the values too.
        return [*remarks, *values]
    spans = [*values, *remarks]
    if spans:
        spans.append((PLAIN._replace(size=6), "\n"))
    for name, text in texts_read(job, shown):
        spans += [(_NAME, f"{name}  "), (PLAIN, f"{text}\n")]
    return spans
