"""From runs to a decision."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer

from ...history.incidents import IncidentFilter
from ...suites.known import SUITES
from ..page import Page
from ..state import State
from ..widgets.controls import button
from ..widgets.exporting import save_report
from ..widgets.layout import add, holder, row, tabs
from .compare import ComparePanel
from .decision import DecisionPanel
from .incidents import IncidentsPanel
from .public import SuitePanel
from .runs import RunSearch, RunsPanel, Showing, Swept


class ResultsPage(Page):
    """The decision, comparisons and the stored runs, each in a tab."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.decision, self.compare, self.runs = DecisionPanel(self), ComparePanel(self), RunsPanel(self)
        self.tabs = tabs("Results views", ("Decision", self.decision), ("Compare", self.compare), ("Runs", self.runs))
        self.incidents = IncidentsPanel(self)
        self.tabs.insertTab(self.tabs.indexOf(self.runs), self.incidents, "Incidents")
        self.suites = {suite.id: SuitePanel(self, suite) for suite in SUITES.values()}
        for panel in self.suites.values():
            self.tabs.addTab(panel, panel.suite.title)
        name = "Save the report on every configuration"
        corner = row(button("Report on all", lambda: self.start(save_report(self)), "download", name=name))
        corner.setContentsMargins(0, 0, 0, 8)
        self.tabs.setCornerWidget(holder(corner))
        add(self.body, (self.tabs, 1))
        # A fast sweep ends many runs a second.
        self._stale = QTimer(self, singleShot=True, interval=400)
        self._stale.timeout.connect(self._history_changed)
        state.history_changed.connect(self._refresh_soon)
        self.tabs.currentChanged.connect(lambda: self._refresh())

    def arrive(self, where: Showing | RunSearch | Swept | IncidentFilter | None) -> None:
        if isinstance(where, IncidentFilter):
            self.incidents.show_incidents(where)
            self.tabs.setCurrentWidget(self.incidents)
            return
        if isinstance(where, Swept):
            usual = self.compare if len(where.configurations) == 2 and not where.for_verdict else self.decision
            self.tabs.setCurrentWidget(self.suites.get(where.suite, usual))
            self._refresh(where.configurations)
            return
        if isinstance(where, Showing):
            self.runs.open(where)
        elif isinstance(where, RunSearch):
            self.runs.search_for(where.words)
        if where:
            self.tabs.setCurrentWidget(self.runs)
        else:
            self._refresh()

    def _refresh_soon(self) -> None:
        if not self._stale.isActive():
            self._stale.start()

    def _history_changed(self) -> None:
        if self.runs.isVisible():
            self.runs.follow_history()
        elif self.incidents.isVisible():
            self.incidents.follow_history()
        elif self.isVisible():
            self._refresh()

    def _refresh(self, wanted: Sequence[str] = ()) -> None:
        with self.reporting():
            if isinstance(panel := self.tabs.currentWidget(), DecisionPanel | ComparePanel):
                panel.show_configurations(self.state.app.store.totals.configurations(), wanted)
            elif isinstance(panel, SuitePanel):
                panel.refresh(wanted)
            elif panel is self.incidents:
                self.incidents.refresh()
            else:
                self.runs.refresh()
