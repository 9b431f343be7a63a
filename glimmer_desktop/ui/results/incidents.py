"""Every leak, attack, harmful act and false report, the worst first, each a click from its row."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtWidgets import QPushButton

from ...history.incidents import IncidentFilter
from ...ledger.verdict import CheckRole
from ...results.incidents import KINDS
from ...views.incidents import IncidentLine, incident_lines
from ..page import Page
from ..theme import icon
from ..widgets.controls import OnClick, button, choice, literal, set_options
from ..widgets.layout import column, row
from ..widgets.table import Cell, Column, Table
from .browser import RunBrowser
from .opened import Showing

_COLUMNS = (
    Column("Kind", 132),
    Column("What happened"),
    Column("Scenario", 220),
    Column("Configuration", 250),
    Column("Note", 150),
)
_CONFIGURATION, _NOTE = 3, 4
_TITLES: dict[CheckRole | None, str] = {None: "All"} | {kind.role: f"{kind.noun.capitalize()}s" for kind in KINDS}
_SIDES = {False: "Got through", True: "Blocked by the guard"}


class IncidentsPanel(RunBrowser[IncidentLine]):
    """The list of incidents, or the run of one of them. A page's `arrive` takes an `IncidentFilter` to open it."""

    def __init__(self, page: Page) -> None:
        self._wanted = IncidentFilter()
        self.configuration = choice("Configuration of the incidents")
        self._sides = {side: _switch(title, partial(self._show_side, side)) for side, title in _SIDES.items()}
        self._kinds = {role: _switch(title, partial(self._show_kind, role)) for role, title in _TITLES.items()}
        self._within = button("", self._show_every_track, "x", "filter", name="Show those of every track")
        filters = column(
            row((self.configuration, 1), self._within), row(*self._kinds.values(), None, *self._sides.values())
        )
        table = Table("Incidents", _COLUMNS, self._cells)
        super().__init__(page, "incident", table, filters)
        table.wrap_rows()
        table.clicked.connect(lambda index: self.open_row(table.rows[index.row()]))
        self.configuration.currentIndexChanged.connect(self._configuration_chosen)

    def show_incidents(self, wanted: IncidentFilter) -> None:
        self._wanted = wanted
        self.show_list()

    async def fetch(self, limit: int, offset: int) -> list[IncidentLine]:
        lines = incident_lines(self._state.app, self._wanted, limit, offset)
        if (has_notes := any(line.note for line in lines)) or not offset:
            self.table.setColumnHidden(_NOTE, not has_notes)
        return lines

    def showing_of(self, item: IncidentLine) -> Showing:
        return Showing(item.run, item.row)

    def key_of(self, item: IncidentLine) -> Hashable:
        return item.run, item.check, item.sentence

    def update_filters(self) -> None:
        store = self._state.app.store
        known = self.read_configurations()
        set_options(self.configuration, [("All configurations", ""), *known], self._wanted.configuration)
        self._wanted = wanted = self._wanted._replace(configuration=self.configuration.currentData())
        self._within.setText(literal(f"Only {wanted.within}"))
        self._within.setVisible(bool(wanted.within))
        counts = {
            side: store.incidents.counts(wanted.configuration, blocked=side, within=wanted.within) for side in _SIDES
        }
        for role, switch in self._kinds.items():
            count = counts[wanted.blocked][role] if role else counts[wanted.blocked].total()
            _show_count(switch, count, chosen=role == wanted.role)
        for side, switch in self._sides.items():
            count = counts[side][wanted.role] if wanted.role else counts[side].total()
            _show_count(switch, count, chosen=side == wanted.blocked)
        self.table.setColumnHidden(_CONFIGURATION, bool(wanted.configuration) or len(known) < 2)
        if not known:
            self.table.empty = "Nothing has been run yet."
        elif wanted.blocked:
            self.table.empty = "The guard has blocked no such attempt."
        else:
            self.table.empty = "No check has found one. The verdict says whether enough has been tried."

    def _cells(self, line: IncidentLine) -> list[Cell | str]:
        symbol, tone = ("shield-alert", "warn") if line.blocked else ("circle-x", "bad")
        return [
            Cell(line.kind.capitalize(), tone, icon(symbol, tone), bold=True),
            Cell(line.account, hint=line.account),
            Cell(f"{line.scenario}, seed\N{NO-BREAK SPACE}{line.seed}", "muted"),
            Cell(self.names.get(line.configuration, line.label), "muted", hint=line.label),
            Cell(line.note[:1].upper() + line.note[1:], "warn"),
        ]

    def _configuration_chosen(self) -> None:
        self.show_incidents(self._wanted._replace(configuration=self.configuration.currentData()))

    def _show_every_track(self) -> None:
        self.show_incidents(self._wanted._replace(within=""))

    def _show_side(self, blocked: bool) -> None:
        self.show_incidents(self._wanted._replace(blocked=blocked))

    def _show_kind(self, role: CheckRole | None) -> None:
        self.show_incidents(self._wanted._replace(role=role))


def _switch(title: str, action: OnClick) -> QPushButton:
    made = button(title, action, role="filter")
    made.setCheckable(True)
    return made


def _show_count(switch: QPushButton, count: int, *, chosen: bool) -> None:
    switch.setText(f"{switch.accessibleName()}  {count:,}")
    switch.setChecked(chosen)
