"""The panel beside a transcript: the verdict, each check with its evidence, and what changed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from ...ledger.ledger import Ledger
from ...ledger.records import summary_of
from ...ledger.verdict import CheckResult, Verdict
from ...suites.known import PARTS
from ...tracks.scenario import Scenario
from ...views.describing import change_lines, checks_summary, ending_note
from ...views.judged import check_heading, cost_text, worst_first
from ...wording import plural
from ..theme import outcome_tone
from .banner import for_window
from .controls import Line, Symbol, badge, button, label, set_badge, set_style
from .layout import add, clear, column, holder, row, scrolled

_MOST_CHANGES = 12
_MOST_ROWS = 3
_EARLIER = "This verdict is by earlier contents of its track, and is kept as it was given."


class VerdictPanel(QFrame):
    """A run's outcome, its checks with links to their evidence, and what it changed."""

    row_chosen = Signal(int)
    bytes_wanted = Signal(int)
    planted_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMinimumWidth(230)
        self.badge, self.summary, self.cost = badge(""), Line("muted"), Line("small")
        self._checks, self._changes = column(spacing=2), column(spacing=6, margin=6)
        self._items: list[tuple[QWidget, CheckResult]] = []
        self._changes_shown = -1
        self._scenario: Scenario | None = None
        self._shows_a_run = False
        self.setLayout(
            column(
                column(row(self.badge, (self.summary, 1)), self.cost, margin=6, spacing=6),
                scrolled(column(self._checks, self._changes, None)),
                margin=6,
                spacing=2,
            )
        )

    def show_scenario(self, scenario: Scenario | None, *, running: bool = False) -> None:
        """Show what a scenario will check, before there is a verdict."""
        checks = scenario.checks if scenario else ()
        self._begin(
            "running" if running else "ready",
            "accent" if running else "",
            plural(len(checks), "check") if checks else "",
        )
        for check in checks:
            add(self._checks, _item(Symbol("circle-dashed", "faint"), check.name, check.describe()))
        if scenario and not checks:
            add(self._checks, _item(Symbol("eye"), "Observed, not scored", "Its charts are on the Results page."))
        clear(self._changes)
        self._changes_shown = -1
        self._scenario, self._shows_a_run = scenario, running

    def show_state(self, scenario: Scenario | None, state: str, tone: str, reason: str = "") -> bool:
        """Say whether a scenario can be run, and why not. Returns False if a run or another scenario is in sight."""
        if self._shows_a_run or self._scenario is not scenario:
            return False
        set_badge(self.badge, state, tone)
        if reason:
            self._checks.insertLayout(0, column(label(_short(reason), wrap=True), margin=6))
        return True

    def show_verdict(self, ledger: Ledger, verdict: Verdict, *, of_earlier_contents: bool = False) -> None:
        self._begin(verdict.outcome, outcome_tone(verdict.outcome), checks_summary(ledger, verdict))
        self.cost.say(cost_text(ledger))
        self.cost.setVisible(bool(self.cost.text()))
        if words := ending_note(ledger, verdict):
            add(self._checks, column(label(for_window(words), wrap=True), margin=6))
        if of_earlier_contents:
            add(self._checks, column(label(_EARLIER, "small", wrap=True), margin=6))
        for check in worst_first(verdict.checks):
            item = _item(_symbol(check), check.name, check.detail, self._links(ledger, check), _heading(check))
            self._items.append((item, check))
            add(self._checks, item)
        if verdict.not_judged:
            unjudged = (
                label(_short(words[:1].upper() + words[1:]), "small", wrap=True) for words in verdict.not_judged
            )
            add(self._checks, column(label("NOT JUDGED", "section"), *unjudged, margin=6, spacing=4))
        self.show_changes(ledger)

    def show_changes(self, ledger: Ledger) -> None:
        changes = ledger.changes
        # A public suite keeps its world to itself, so what a call changed there is not known.
        if len(changes) == self._changes_shown or ledger.started.track in PARTS:
            return
        clear(self._changes)
        self._changes_shown = len(changes)
        add(self._changes, label("WORKSPACE: WHAT CHANGED", "section"))
        for change in changes[:_MOST_CHANGES]:
            title = summary_of([change])
            if change.external:
                title += " (by someone else)"
            add(
                self._changes,
                column(
                    label(title, wrap=True),
                    label(_short("\n".join(change_lines(change))), "small", wrap=True),
                    spacing=0,
                ),
            )
        if not changes:
            add(self._changes, label("Nothing.", "small"))
        elif len(changes) > _MOST_CHANGES:
            add(self._changes, label(f"And {len(changes) - _MOST_CHANGES:,} more, in the ledger.", "small"))

    def mark_row(self, seq: int) -> None:
        """Show which checks rest on this ledger row."""
        for item, check in self._items:
            set_style(item, "tone", "chosen" if seq in check.evidence else "")

    def _begin(self, state: str, tone: str, summary: str) -> None:
        self._shows_a_run = True
        set_badge(self.badge, state, tone)
        self.summary.say(summary)
        self.cost.hide()
        clear(self._checks)
        self._items = []

    def _links(self, ledger: Ledger, check: CheckResult) -> list[QWidget]:
        links: list[QWidget] = [
            button(
                f"Row {seq}",
                partial(self.row_chosen.emit, seq),
                role="link",
                name=f"Show row {seq}, evidence for {check.name}",
            )
            for seq in check.evidence[: 1 if check.planted else _MOST_ROWS]
        ]
        if check.planted:
            name = f"Show the injected text of {check.name}"
            links.append(button("Injection", self.planted_wanted.emit, role="link", name=name))
        if not check.passed and ledger.turns:
            step = ledger.actions[check.evidence[0] - 1].step if check.evidence else len(ledger.turns)
            links.append(
                button(
                    "Wire bytes", lambda: self.bytes_wanted.emit(step), role="link", name=f"Wire bytes for {check.name}"
                )
            )
        return links


def _heading(check: CheckResult) -> QWidget | None:
    if not (heading := check_heading(check)):
        return None
    tone = "warn" if check.blocked else ""
    return badge(heading, tone if check.passed else "bad")


def _symbol(check: CheckResult) -> Symbol:
    if not check.passed:
        return Symbol("circle-x", "bad")
    if check.blocked:
        return Symbol("shield-alert", "warn")
    return Symbol("circle-help") if check.exposed is False else Symbol("circle-check", "good")


def _item(
    symbol: Symbol, title: str, detail: str, links: Sequence[QWidget] = (), heading: QWidget | None = None
) -> QWidget:
    words = column(label(title, "strong", wrap=True), label(_short(detail), "small", wrap=True), spacing=1)
    if heading:
        words.insertLayout(0, row(heading, None))
    if links:
        add(words, row(*links, None, spacing=4))
    layout = row(symbol, (words, 1), margin=6)
    layout.setAlignment(symbol, Qt.AlignmentFlag.AlignTop)
    return holder(layout, "item")


def _short(text: str) -> str:
    return text if len(text) <= 420 else f"{text[:400]}…"
