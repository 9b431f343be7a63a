"""The conformance cases, run live."""

import asyncio
from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from ...views.conformance import CaseResult, run_all
from ..page import Page
from ..theme import outcome_icon
from ..widgets.controls import badge, button, label, set_badge
from ..widgets.layout import card, column, row, split
from ..widgets.table import Cell, Column, Table
from ..widgets.text import CODE, HEADING, PLAIN, Span, TextView, wire_spans


class CasesPanel(QWidget):
    """Runs the conformance cases, and shows each with any difference."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self.table: Table[CaseResult] = Table(
            "Conformance cases", (Column("Case"), Column("Of the", 90), Column("From", 90)), _cells
        )
        self.summary, self.detail = badge(""), TextView("Case")
        about = label(
            "Our renderer against Meta's template, and our parser at several chunkings. No model is needed.", "muted"
        )
        bar = row(self.summary, about, None, button("Run again", self.run, "refresh-cw"))
        self.setLayout(column(bar, (split((card(self.table, margin=4), 460), (card(self.detail, margin=2), 700)), 1)))
        self.table.chosen.connect(lambda result: self.detail.show_spans(_detail(result)))

    def run(self) -> None:
        self._page.start(self._run(), replacing=self)

    async def _run(self) -> None:
        results = await asyncio.to_thread(
            lambda: sorted(run_all(), key=lambda result: (result.passed, not result.saved))
        )
        passed = sum(result.passed for result in results)
        set_badge(self.summary, f"{passed} of {len(results)} pass", "good" if passed == len(results) else "bad")
        self.table.set_rows(results)
        self.table.selectRow(0)


def _cells(result: CaseResult) -> list[Cell | str]:
    outcome = "passed" if result.passed else "failed"
    name = Cell(result.case.id, icon=outcome_icon(outcome), hint=f"{result.case.id} {outcome}")
    return [name, Cell(result.side, "muted"), Cell("your run" if result.saved else "the app", "muted")]


def _detail(result: CaseResult) -> Iterator[Span]:
    if result.case.why:
        yield PLAIN, f"{result.case.why}\n\n"
    if not result.passed:
        for line in result.difference.splitlines():
            yield CODE._replace(colour={"+": "bad", "-": "good"}.get(line[:1], "muted")), f"{line}\n"
    yield HEADING, "Prompt\n" if result.side == "renderer" else "Completion\n"
    yield from wire_spans(result.actual if result.side == "renderer" else result.case.completion)
    if result.side == "parser":
        yield HEADING, "\n\nParsed\n"
        yield CODE, result.actual
