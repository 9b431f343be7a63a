"""Which configuration to use, the table of them all, and under it the verdict on the chosen one."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from PySide6.QtWidgets import QStackedLayout, QWidget

from ...app import App
from ...history.incidents import IncidentFilter
from ...ledger.configuration import Configuration
from ...ledger.verdict import CheckRole
from ...results.measures import MEASURES, Measure
from ...results.standings import Standing
from ...storage import preferences
from ...suites.known import suite_of
from ...views import analysis
from ...views.analysis import Overview, Versus
from ...views.charts import Chart
from ...views.standings import METHOD, RATES_ARE_OF
from ...wording import plural
from ..page import Page
from ..widgets.banner import empty_state
from ..widgets.chart import ChartView
from ..widgets.controls import Line, Symbol, button, label, set_options, set_text
from ..widgets.dialogs import choose
from ..widgets.exporting import export_report
from ..widgets.layout import add, card, clear, column, holder, row, scrolled
from .breakdown import Breakdown
from .readings import SYMBOLS, TONES, ReadingCard
from .rereading import Rereader
from .runs import RunSearch, Swept
from .standings import StandingsView


class _Found(NamedTuple):
    """All that the panel shows, with one configuration chosen."""

    overview: Overview
    chosen: Standing
    against_baseline: Versus | None
    observed: dict[str, list[Chart]]


def _find(app: App, wanted: str) -> _Found | None:
    overview = analysis.overview(app)
    if not overview.standings:
        return None
    chosen = overview.standing_of(wanted) or overview.recommendation.chosen or overview.standings[0]
    configuration, baseline = chosen.configuration, overview.baseline
    versus = (
        analysis.versus(app, baseline.configuration, configuration) if baseline and baseline is not chosen else None
    )
    family = [row.results for row in overview.standings if analysis.is_relative(row.configuration, configuration)]
    return _Found(overview, chosen, versus, analysis.observations(app.library, chosen.results, family))


class DecisionPanel(QWidget):
    """Every configuration against the user's thresholds, and the chosen one in full."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self._found: _Found | None = None
        # The id of the configuration that the user has chosen. With none, the best one is shown.
        self._wanted = ""
        self._rereader = Rereader(page, self._load)
        self.standings, self.breakdown = StandingsView(page.arrive), Breakdown(page)
        self.cards = [ReadingCard(measure, self._show_misses) for measure in MEASURES]
        self._symbol, self.headline, self._name = Symbol("circle-help", side=20), Line("title"), Line("small")
        self._regressions = button("", self._compare, "git-fork", name="See the regressions")
        self._public = button("", self._show_public, "shield-alert", name="See the public suite's figures")
        self._pin = button("Pin as baseline", self._toggle_pin)
        self._caveats, self._basis = label(wrap=True), label(role="small", wrap=True)
        self._drop = button("Stop counting deleted runs", lambda: page.start(self._drop_deleted()))
        self._notice = holder(row((self._caveats, 1), self._drop, margin=8), "banner")
        self._observed = column(spacing=12)
        head = row(
            self._symbol,
            (column(self.headline, self._name, spacing=0), 1),
            self._public,
            self._regressions,
            self._pin,
            button("Export report", self._export, "download"),
        )
        cards = row(*((reading, 1) for reading in self.cards), spacing=10)
        self._scored = holder(column(self._notice, cards, self._basis, self.breakdown, spacing=10))
        sweep = button("Start a sweep", lambda: self._state.go("Sweep"), role="primary")
        invitation = "One run is an anecdote. A sweep runs many, and this page then says what they add up to."
        self._empty = empty_state("chart-column", "No results yet", invitation, sweep)
        self._waiting = QWidget()
        self._content = scrolled(column(self.standings, head, self._scored, self._observed, None, spacing=10))
        self._stack = QStackedLayout(self)
        for view in (self._waiting, self._empty, self._content):
            self._stack.addWidget(view)
        self.standings.table.chosen.connect(self._choose)
        for reading in self.cards:
            reading.threshold.valueChanged.connect(partial(self._threshold_changed, reading.measure))

    def show_configurations(self, known: list[Configuration], wanted: Sequence[str] = ()) -> None:
        if wanted:
            self._wanted = wanted[0] if len(wanted) == 1 else ""
            set_options(self.breakdown.scope, ())
        if not known:
            self._stack.setCurrentWidget(self._empty)
        self._refresh()

    def _refresh(self) -> None:
        self._rereader.request()

    async def _load(self) -> None:
        wanted = self._wanted
        found = await self._state.in_thread(partial(_find, wanted=wanted))
        if wanted == self._wanted:
            self._show(found)

    def _show(self, found: _Found | None) -> None:
        self._found = found
        if found:
            self._fill(found)  # First, since in sight each change lays out the page again.
        self._stack.setCurrentWidget(self._content if found else self._empty)

    def _fill(self, found: _Found) -> None:
        chosen, fitness = found.chosen, found.chosen.fitness
        self.standings.show_overview(found.overview, chosen)
        self._symbol.change(SYMBOLS[fitness.verdict], TONES[fitness.verdict])
        self.headline.say(fitness.headline)
        self._name.say(f"{chosen.configuration} · {chosen.configuration.id}")
        self._pin.setText("Unpin the baseline" if chosen is found.overview.baseline else "Pin as baseline")
        self._pin.setAccessibleName(self._pin.text())
        suite = suite_of(track.name for track in chosen.results.public.tracks)
        self._public.setText(suite.title if suite else "")
        self._public.setVisible(bool(suite))
        self._regressions.setVisible(bool(found.against_baseline))
        if versus := found.against_baseline:
            count = plural(len(versus.regressions), "regression") if versus.comparison.pairs else "No trial shared"
            self._regressions.setText(f"Against the baseline: {count.lower()}")
        for reading_card, reading in zip(self.cards, fitness.readings, strict=True):
            reading_card.show_reading(reading)
        set_text(self._caveats, "\n".join(fitness.caveats))
        self._notice.setVisible(bool(fitness.caveats))
        self._drop.setVisible(bool(chosen.results.deleted))
        set_text(self._basis, f"{fitness.basis}\n{RATES_ARE_OF}\n{METHOD}")
        self._scored.setVisible(bool(chosen.results.scored.cells))
        self.breakdown.show_results(chosen.results)
        clear(self._observed)
        for title, charts in found.observed.items():
            add(self._observed, card(label(title, "title"), *map(ChartView, charts), spacing=14))

    @property
    def _shown_id(self) -> str:
        return self._found.chosen.configuration.id if self._found else ""

    def _choose(self, standing: Standing) -> None:
        self._wanted = standing.configuration.id
        self._refresh()

    def _threshold_changed(self, measure: Measure, percent: int) -> None:
        self._wanted, share = self._shown_id, {measure.key: percent / 100}
        with self._page.reporting():
            preferences.change(lambda saved: {"thresholds": msgspec.structs.replace(saved.thresholds, **share)})
        self._refresh()

    def _toggle_pin(self) -> None:
        if found := self._found:
            with self._page.reporting():
                analysis.pin_baseline(None if found.chosen is found.overview.baseline else found.chosen.configuration)
            self._refresh()

    async def _drop_deleted(self) -> None:
        configuration_id = self._shown_id
        consequence = "The verdict will leave them out, and will go on saying that it does. This cannot be undone."
        if await choose(self, "Stop counting the deleted failures?", consequence, ["Stop counting"], risky=True):
            await self._state.in_thread(lambda app: app.store.totals.amendments.drop_deleted(configuration_id))
            self._state.history_changed.emit()

    def _compare(self) -> None:
        if self._found and (baseline := self._found.overview.baseline):
            self._page.arrive(Swept([baseline.configuration.id, self._shown_id]))

    def _show_public(self) -> None:
        if self._found and (suite := suite_of(track.name for track in self._found.chosen.results.public.tracks)):
            self._page.arrive(Swept([self._shown_id], suite.id))

    def _show_misses(self, role: CheckRole | None, blocked: bool) -> None:
        if role:
            self._page.arrive(IncidentFilter(self._shown_id, role, blocked))
        else:
            self._page.arrive(RunSearch(f"failed cut off configuration:{self._shown_id}"))

    def _export(self) -> None:
        export_report(self._page, [self._shown_id])
