"""A job that the model has proposed."""

from PySide6.QtWidgets import QWidget

from ...jobs.job import Job
from ...views.job_steps import proposal_lines
from ...wording import cut_after
from ..jobs.wanted import NewJob
from ..page import Page
from ..widgets.controls import Symbol, button, label
from ..widgets.layout import card, form, row

_LONGEST = 600
_NOTHING_RUNS = "Nothing has run. You can change it, and try it on a sample first."


def proposal_card(page: Page, workspace: str, job: Job) -> QWidget:
    """The job in plain words, and the way to its form, which has the whole of any text that is cut short here."""
    lines = [(name, label(cut_after(text, _LONGEST), wrap=True)) for name, text in proposal_lines(job)]
    opening = button("Open it in Jobs", lambda: page.state.go("Jobs", NewJob(workspace, job)), role="primary")
    return card(
        row(Symbol("list-checks", "accent"), label("The model proposes a job", "strong"), None),
        form(*lines),
        row((label(_NOTHING_RUNS, "small", wrap=True), 1), opening),
        margin=12,
        spacing=4,
    )
