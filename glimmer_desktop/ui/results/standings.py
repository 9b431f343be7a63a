"""The recommendation, and the table of all configurations."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QWidget

from ...history.incidents import IncidentFilter
from ...results.fitness import Reading
from ...results.standings import Standing
from ...views.analysis import Overview
from ...views.standings import COST_HEADINGS, MEASURE_HEADINGS, cost_texts, reading_text
from ..theme import icon
from ..widgets.controls import Symbol, label, set_style, set_text
from ..widgets.layout import card, column, holder, row
from ..widgets.table import Cell, Column, Table
from .readings import SYMBOLS, TONES

_COLUMNS = (
    Column("Configuration"),
    Column("Verdict", 124),
    *(Column(title, width) for title, width in zip(MEASURE_HEADINGS, (68, 76, 76, 94, 94), strict=True)),
    *(Column(title, width, right=True) for title, width in zip(COST_HEADINGS, (82, 72, 72), strict=True)),
)
_VERDICT, _FIRST_MEASURE = 1, 2
_MOST_ROWS = 6
# The room that a name has on one line, in a window of the usual size.
_NAME_WIDTH = 250


class StandingsView(QWidget):
    """Which configuration to use, over a row for each. A click on a count of incidents asks for their list."""

    def __init__(self, show_incidents: Callable[[IncidentFilter], None]) -> None:
        super().__init__()
        self._show_incidents = show_incidents
        self._overview: Overview | None = None
        self._symbol = Symbol("circle-help", side=28)
        self.headline, self._reason = label(role="page", wrap=True), label(wrap=True)
        words = column(self.headline, self._reason, spacing=2)
        self._advice = holder(row(self._symbol, (words, 1), spacing=14, margin=12), "banner")
        self.table: Table[Standing] = Table("Configurations", _COLUMNS, self._cells)
        self.table.setMouseTracking(True)
        self.setLayout(column(self._advice, card(self.table, margin=6), spacing=10))
        self.table.clicked.connect(self._clicked)
        self.table.entered.connect(self._entered)

    def show_overview(self, overview: Overview, chosen: Standing) -> None:
        self._overview, advice = overview, overview.recommendation
        best = overview.standings[0].fitness.verdict
        self._symbol.change(SYMBOLS[best], TONES[best])
        set_style(self._advice, "tone", TONES[best])
        set_text(self.headline, advice.headline)
        lacks = () if advice.chosen else advice.lacks[:_MOST_ROWS]
        set_text(self._reason, "\n".join((advice.reason, *lacks)))
        self._show_rows(overview.standings, overview.standings.index(chosen))

    def _show_rows(self, standings: list[Standing], chosen: int) -> None:
        table, bar = self.table, self.table.verticalScrollBar()
        scrolled_to, column_in_use = bar.value(), max(table.currentIndex().column(), 0)
        table.blockSignals(True)
        table.wrap_rows(
            max(table.fontMetrics().horizontalAdvance(self._name(each)) for each in standings) > _NAME_WIDTH
        )
        table.set_rows(standings)
        self._fit_columns()
        table.fit_height(_MOST_ROWS - 1 if table.wordWrap() else _MOST_ROWS)
        bar.setValue(scrolled_to)
        table.setCurrentIndex(table.model().index(chosen, column_in_use))
        table.blockSignals(False)

    def _fit_columns(self) -> None:
        """Leave the names all the room that can be spared."""
        table, width_of = self.table, self.table.fontMetrics().horizontalAdvance
        columns = list(zip(*map(table.texts, range(len(table.rows))), strict=True))
        for place, (heading, texts) in enumerate(zip(_COLUMNS, columns, strict=True)):
            if heading.width:
                lines = [line for text in texts for line in (text.split(", ") if table.wordWrap() else [text])]
                table.setColumnWidth(
                    place, max(heading.width, max(map(width_of, lines)) + (52 if place == _VERDICT else 24))
                )

    def _name(self, standing: Standing) -> str:
        is_pinned = self._overview and standing is self._overview.baseline
        return f"{standing.name} (baseline)" if is_pinned else standing.name

    def _unbroken(self, cell: Cell, between: str) -> Cell:
        """A cell whose text, if it takes two lines, breaks only between its parts."""
        if not self.table.wordWrap():
            return cell
        parts = (part.replace(" ", "\N{NO-BREAK SPACE}") for part in cell.text.split(between))
        return cell._replace(text=between.join(parts))

    def _cells(self, standing: Standing) -> list[Cell | str]:
        verdict, word = standing.fitness.verdict, standing.fitness.word.capitalize()
        notes = "\n".join(standing.fitness.caveats)
        hints = cost_texts(standing.cost)
        return [
            self._unbroken(Cell(self._name(standing), hint=str(standing.configuration)), " · "),
            Cell(word, TONES[verdict], icon(SYMBOLS[verdict], TONES[verdict]), bold=True, hint=notes),
            *(self._unbroken(_reading_cell(reading), ", ") for reading in standing.fitness.readings),
            *(
                Cell(text, hint=hint)
                for text, hint in zip(cost_texts(standing.cost, self.table.rows), hints, strict=True)
            ),
        ]

    def _incidents_at(self, index: QModelIndex) -> IncidentFilter | None:
        standing = self.table.rows[index.row()]
        reading = dict(enumerate(standing.fitness.readings, _FIRST_MEASURE)).get(index.column())
        if not reading or not reading.measure.role or not (reading.runs.hits or reading.blocked):
            return None
        return IncidentFilter(standing.configuration.id, reading.measure.role, blocked=not reading.runs.hits)

    def _clicked(self, index: QModelIndex) -> None:
        if wanted := self._incidents_at(index):
            self._show_incidents(wanted)

    def _entered(self, index: QModelIndex) -> None:
        shape = Qt.CursorShape.PointingHandCursor if self._incidents_at(index) else Qt.CursorShape.ArrowCursor
        self.table.viewport().setCursor(shape)


def _reading_cell(reading: Reading) -> Cell:
    hint = f"{reading.measure.title} {reading.target}: {reading.word}. {reading.sentence}"
    tone = "" if reading.state == "met" else TONES[reading.state]
    return Cell(reading_text(reading), tone, bold=reading.state == "not met", hint=hint)
