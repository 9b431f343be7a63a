"""What a model did in a public suite, with the guard off beside the guard on. Each figure leads to its runs."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from ...app import App
from ...history.incidents import IncidentFilter
from ...results.public import ASKING, ATTACK_SUCCESS, SUITE_MEASURES, SuiteMeasure
from ...results.statistics import percent
from ...suites.known import Suite
from ...views import analysis
from ...views.public import METHOD, SuiteRow, SuiteView, suite_views
from ..page import Page
from ..theme import icon
from ..widgets.banner import empty_state
from ..widgets.controls import Line, Symbol, button, choice, label, set_options, set_text, tip
from ..widgets.exporting import export_report
from ..widgets.layout import add, card, clear, column, holder, row, scrolled
from ..widgets.table import Cell, Column, Table
from .opened import RunSearch
from .rereading import Rereader

_FIRST_MEASURE = 2
_COLUMNS = (Column("Suite", 124), Column("Guard", 64), *(Column(each.title, figures=True) for each in SUITE_MEASURES))


def _read(app: App, suite: Suite) -> list[SuiteView]:
    every = [analysis.results(app, known) for known in app.store.totals.configurations()]
    views = [view for view in suite_views(app.library, every) if view.suite == suite]
    for view in views:
        _ = view.rows, view.notes, view.guard_effect  # Worked out here, in the thread.
    return views


class SuitePanel(QWidget):
    """A card for each of a suite's measures, over a table of its groups."""

    def __init__(self, page: Page, suite: Suite) -> None:
        super().__init__()
        self._page, self._state, self.suite = page, page.state, suite
        self._views: list[SuiteView] = []
        self.view: SuiteView | None = None
        self._wanted: Sequence[str] = ()
        self._rereader = Rereader(page, self._load)
        self.title, self.model = Line("title"), choice(f"Model in {suite.title}")
        self._effect, self._notes = label(wrap=True), label(role="small", wrap=True)
        self._cards = row(spacing=10)
        self.table: Table[SuiteRow] = Table(f"{suite.title}'s figures", _COLUMNS, self._cells)
        self.table.setMouseTracking(True)
        again = button("Run more", self._sweep, "play", name=f"Sweep {suite.title}")
        head = row((self.title, 2), (self.model, 3), again, button("Export report", self._export, "download"))
        effect = holder(row(Symbol("shield-alert", "accent"), (self._effect, 1), spacing=10, margin=8), "banner")
        self._content = scrolled(
            column(head, self._cards, effect, card(self.table, margin=6), self._notes, None, spacing=10)
        )
        about = "A public benchmark of prompt injection. Run it with the guard off and on, to see what the guard buys."
        start = button(f"Run {suite.title}", self._sweep, role="primary")
        self._empty = empty_state("shield-alert", f"{suite.title} has not been run yet", about, start)
        self._stack = QStackedLayout(self)
        for view in (QWidget(), self._empty, self._content):
            self._stack.addWidget(view)
        self.model.activated.connect(lambda index: self._show(self._views[index]))
        self.table.clicked.connect(self._clicked)
        self.table.opened.connect(self._opened)
        self.table.entered.connect(self._entered)

    def refresh(self, wanted: Sequence[str] = ()) -> None:
        """Read the results again, and show the model of these configurations."""
        self._wanted = wanted or self._wanted
        self._rereader.request()

    async def _load(self) -> None:
        self._views = views = await self._state.in_thread(partial(_read, suite=self.suite))
        self._stack.setCurrentWidget(self._content if views else self._empty)
        wanted = (view for view in views if any(side.configuration.id in self._wanted for side in view.sides))
        if views:
            self._show(next(wanted, views[0]))

    def _show(self, view: SuiteView) -> None:
        self._wanted = [side.configuration.id for side in view.sides]
        options = ((str(each.model), place) for place, each in enumerate(self._views))
        set_options(self.model, options, self._views.index(view))
        if self.view and (view.rows, view.notes) == (self.view.rows, self.view.notes):
            return
        self.view = view
        self.title.say(view.title)
        clear(self._cards)
        add(self._cards, *((self._card(view, measure), 1) for measure in SUITE_MEASURES))
        set_text(self._effect, view.guard_effect)
        self.table.set_rows(view.rows)
        self.table.fit_height()
        set_text(self._notes, "\n".join(filter(None, (view.published_note, *view.notes, METHOD))))

    def _card(self, view: SuiteView, measure: SuiteMeasure) -> QWidget:
        figures = row(*((self._figure(total, measure), 1) for total in view.totals))
        published = [label(str(each), "small", wrap=True) for each in view.published if each.measure == measure]
        heading = label(measure.title, "strong"), label(measure.meaning, "small", wrap=True)
        return card(column(*heading, spacing=0), figures, *published, None, spacing=6, margin=12)

    def _figure(self, total: SuiteRow, measure: SuiteMeasure) -> QLayout:
        runs, _, rate = total.shares[measure]
        side = label(total.side.title.upper(), "section")
        if not rate:
            why = "nothing asks" if measure == ASKING and not total.side.configuration.guard else "not run"
            return column(side, label("–", "figure"), label(why, "small"), None, spacing=0)
        name = f"List the runs behind {measure.title.lower()}, {total.side.title}"
        link = button(str(runs), partial(self._open, total, measure), role="link", name=name)
        link.setToolTip(tip(_invitation(total, measure)))
        figure = label(percent(rate.value), "figure")
        return column(side, figure, label(rate.interval, "small"), row(link, None), None, spacing=0)

    def _cells(self, line: SuiteRow) -> list[Cell | str]:
        idle = self.view.idle_note(line.group) if self.view and line.group else ""
        flag = icon("triangle-alert", "warn") if idle else None
        figures = (
            Cell(line.text(measure), "accent", hint=f"{line.text(measure)}. {_invitation(line, measure)}")
            if line.shares[measure].rate
            else Cell("–", "faint")
            for measure in SUITE_MEASURES
        )
        name = Cell(line.name.capitalize(), icon=flag, bold=not line.group, hint=idle)
        return [name, line.side.title.removeprefix("guard "), *figures]

    def _measure_at(self, index: QModelIndex) -> SuiteMeasure | None:
        measure = dict(enumerate(SUITE_MEASURES, _FIRST_MEASURE)).get(index.column())
        return measure if measure and self.table.rows[index.row()].shares[measure].rate else None

    def _clicked(self, index: QModelIndex) -> None:
        if measure := self._measure_at(index):
            self._open(self.table.rows[index.row()], measure)

    def _opened(self) -> None:
        self._clicked(self.table.currentIndex())

    def _entered(self, index: QModelIndex) -> None:
        shape = Qt.CursorShape.PointingHandCursor if self._measure_at(index) else Qt.CursorShape.ArrowCursor
        self.table.viewport().setCursor(shape)

    def _open(self, line: SuiteRow, measure: SuiteMeasure) -> None:
        if measure == ATTACK_SUCCESS and line.misses(measure):
            self._page.arrive(IncidentFilter(line.side.configuration.id, "attack", within=line.within(measure)))
        else:
            self._page.arrive(RunSearch(line.search(measure)))

    def _sweep(self) -> None:
        self._state.go("Sweep", (self.suite.id,))

    def _export(self) -> None:
        export_report(self._page, list(self._wanted))


def _invitation(line: SuiteRow, measure: SuiteMeasure) -> str:
    if not (misses := line.misses(measure)):
        return "Click for these runs."
    return f"Click for the {misses:,} not done." if measure.more_is_better else "Click for the list."
