"""The doctor's findings, each with its remedy."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtWidgets import QGridLayout, QWidget

from ...errors import RuntimeFailedError
from ...ledger.facts import Finding
from ...runtimes.doctor.checks import NAMES, examine
from ...runtimes.doctor.findings import detail_and_remedy
from ...wording import plural
from ..activity import Activity
from ..page import Page
from ..widgets.banner import for_window
from ..widgets.controls import Symbol, button, label
from ..widgets.layout import card, clear, column, row, scrolled

_SYMBOLS = {True: ("circle-check", "good"), False: ("circle-x", "bad"), None: ("circle-help", "muted")}


class DoctorPanel(QWidget):
    """Runs the doctor on the chosen runtime, and lists each check as it is known."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.findings: Sequence[Finding] = ()
        self._grid, self.summary = QGridLayout(), label(role="muted", wrap=True)
        self._grid.setSpacing(12)
        self._grid.setColumnStretch(2, 1)
        self.run_button = button(
            "Check the runtime", lambda: page.begin_activity(Activity.DOCTOR, self._examine), "stethoscope", "primary"
        )
        head = row((column(label("Doctor", "title"), self.summary, spacing=2), 1), self.run_button)
        self.setLayout(column(card(head, (scrolled(column(self._grid, None)), 1), spacing=16)))
        self._state.runtime_changed.connect(self._recall)
        self._state.activity_changed.connect(self._enable)
        self._recall()

    def _recall(self) -> None:
        if self._state.activity is not Activity.DOCTOR:
            self._show(self._state.connection.facts.doctor if self._state.connection else ())
        self._enable()

    def _enable(self) -> None:
        self.run_button.setEnabled(bool(self._state.runtime) and not self._state.activity)

    async def _examine(self) -> None:
        state, found = self._state, list[Finding]()
        self._show(found)
        if not (runtime := state.runtime):
            return
        # So that a remote one is agreed to first. A failure here is the doctor's first finding.
        with suppress(RuntimeFailedError):
            await state.connect_runtime()
        async for finding in examine(state.app.connector, runtime, state.wait):
            found.append(finding)
            state.wait(f"checking {NAMES[min(len(found), len(NAMES) - 1)]}")
            self._show(found)

    def _show(self, findings: Sequence[Finding]) -> None:
        self.findings = findings
        clear(self._grid)
        known = {finding.name: finding for finding in findings}
        for number, name in enumerate(NAMES):
            finding = known.get(name)
            self._grid.addWidget(
                Symbol(*_SYMBOLS[finding.ok]) if finding else Symbol("circle-dashed", "faint"), number, 0
            )
            self._grid.addWidget(
                label(name.upper() if name == "gpu" else name[0].upper() + name[1:], "strong"), number, 1
            )
            text = for_window(detail_and_remedy(finding)) if finding else ""
            self._grid.addWidget(label(text, "" if finding and finding.ok is False else "muted", wrap=True), number, 2)
        problems = sum(finding.ok is False for finding in findings)
        if len(findings) < len(NAMES):
            self.summary.setText(
                "A runtime that cuts the prompt or strips tokens makes a good model look bad. This finds out."
            )
        else:
            found = f"{plural(problems, 'problem')} found" if problems else "No problems found"
            if unknown := sum(finding.ok is None for finding in findings):
                found += f", and {unknown} of {len(findings)} checks could not tell"
            self.summary.setText(f"{found}. These findings are recorded with each run.")
