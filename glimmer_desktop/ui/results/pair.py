"""Two runs of one trial, side by side."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ...ledger.configuration import Configuration
from ...ledger.verdict import Run
from ...results.regressions import Regression
from ...results.standings import short_names
from ...views.judged import first_wrong_row, worst_first, wrong_rows
from ...views.planted import Planted
from ..page import Page
from ..theme import outcome_tone
from ..widgets.controls import Line, badge, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column, holder, row
from ..widgets.ledger_table import RunStep
from ..widgets.part_viewer import enlarge
from ..widgets.reader import Reader
from .runs import Showing

_MOST_FINDINGS = 2


async def show_pair(page: Page, regression: Regression) -> None:
    """Show a regression's two runs, each at the row where it went wrong."""
    pair, window = regression.pair, page.window()
    run_ids = pair.baseline_run, pair.run
    runs = [await page.state.load_long_run(run_id) for run_id in run_ids]
    names = short_names([Configuration.of(run.ledger.started.runtime, run.ledger.started.settings) for run in runs])

    def show_bytes(run: Run, step: int) -> None:
        sheet.reject()
        page.state.go("Inspector", RunStep(run.ledger, max(step, 1)))

    sides = row(*((_side(page, *side, show_bytes), 1) for side in zip("AB", names, runs, strict=True)), spacing=12)
    title = f"{regression.change}: {pair.scenario[:80]}, seed {pair.seed}"
    sheet = Sheet(page, title, (sides, 1), actions=["Open A", "Open B"], way_out="Close")
    sheet.resize(window.width() - 80, window.height() - 60)
    if pressed := await sheet.answer():
        page.arrive(Showing(run_ids[pressed - 1]))


def _side(page: Page, letter: str, title: str, run: Run, show_bytes: Callable[[Run, int], None]) -> QWidget:
    name, reader = Line("strong"), Reader(page)
    transcript = reader.transcript
    name.say(f"{letter}: {title}")
    transcript.setAccessibleName(f"Transcript {letter}")
    checks = run.verdict.checks if run.verdict else ()
    transcript.parts_chosen.connect(lambda group: enlarge(page.state, group, run.ledger.blobs))
    for view in (reader.feed, transcript):
        view.bytes_wanted.connect(lambda step: show_bytes(run, step))
    transcript.show_events(run.ledger.events, Planted(checks), fold=True)
    transcript.flag_rows(wrong_rows(checks))
    reader.feed.show_ledger(run.ledger)
    reader.feed.mark(wrong_rows(checks), Planted(checks))
    if seq := first_wrong_row(checks):
        reader.reveal_row(seq)
    failed = [check for check in worst_first(checks) if not check.passed]
    findings = " ".join(check.detail[:300] for check in failed[:_MOST_FINDINGS]) or "No check failed."
    head = row(badge(run.outcome, outcome_tone(run.outcome)), (name, 1))
    return holder(column(head, (card(reader, margin=2), 1), label(findings, "muted", wrap=True)))
