"""Choose which of an API's tools a new track takes."""

import asyncio
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from ...authoring.api.guessing import Guess, doubts_about, guesses_for
from ...authoring.api.making import Made, track_from_api
from ...authoring.api.operations import MAX_TOKENS, Api, Operation, cost_of, objection_to, tokens_of
from ...authoring.api.sources import api_in_file, api_of_server
from ...tracks.library import Library
from ...wording import plural
from ..page import Page
from ..theme import icon
from ..widgets.banner import for_window
from ..widgets.controls import button, field, label, meter
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column, row
from ..widgets.table import Cell, Column, Table

_ABOUT = (
    "Take the tools that one job needs: the model reads them all at every turn. "
    "Each effect is a guess, which you can change in the track's files. One with a ? needs your attention."
)
_COLUMNS = (
    Column("Tool", 290),
    Column("Request"),
    Column("Effect", 90),
    Column("Tokens", 80, figures=True, right=True),
)


class _ToolTable(Table[Operation]):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current:
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class ToolChooser(QWidget):
    """An API's tools, each taken or not by a click, with what those that are taken cost in context."""

    def __init__(self, api: Api, guesses: dict[str, Guess]) -> None:
        super().__init__()
        self._operations, self._guesses = list(api.operations), guesses
        self._taken = set() if objection_to(self._operations) else {operation.name for operation in api.operations}
        columns = _COLUMNS if api.operations[0].method else (_COLUMNS[0], Column("Description"), *_COLUMNS[2:])
        self.table = _ToolTable("Tools", columns, self._cells, "No tool has these words.")
        self._filter = field("Filter", "Filter by name, path or tag")
        self._cost, self._share = label(wrap=True), meter("Share of the room for tools")
        self._share.setFixedWidth(160)
        take = button("Take all shown", lambda: self._take(self._taken | {shown.name for shown in self.table.rows}))
        self.setLayout(
            column(
                row((self._filter, 1), take, button("Take none", lambda: self._take(set()))),
                (card(self.table, margin=2), 1),
                row((self._cost, 1), self._share),
            )
        )
        self.table.setMinimumHeight(330)
        self._cost.setMinimumHeight(2 * self._cost.fontMetrics().lineSpacing())
        self._filter.textChanged.connect(self._narrow)
        self.table.clicked.connect(lambda index: self._take(self._taken ^ {self.table.rows[index.row()].name}))
        self._narrow("")
        self._take(self._taken)

    @property
    def taken(self) -> list[Operation]:
        return [operation for operation in self._operations if operation.name in self._taken]

    def _cells(self, operation: Operation) -> list[Cell | str]:
        guess, is_taken = self._guesses[operation.name], operation.name in self._taken
        tick = icon("circle-check", "accent") if is_taken else icon("circle-dashed", "faint")
        state = "taken" if is_taken else "not taken"
        doubts = " ".join(doubts_about(operation, guess))
        return [
            Cell(operation.name, icon=tick, hint=f"{operation.name}, {state}\n{operation.summary}"),
            Cell(operation.route or operation.summary, "muted"),
            Cell(
                f"{guess.effect} ?" if doubts else guess.effect,
                "warn" if doubts else "",
                hint=f"{guess.effect}, since {guess.why}. {doubts}",
            ),
            f"{operation.tokens:,}",
        ]

    def _narrow(self, text: str) -> None:
        words = text.casefold().split()
        self.table.set_rows(
            [
                operation
                for operation in self._operations
                if all(word in f"{operation.name} {operation.route} {operation.group}".casefold() for word in words)
            ]
        )

    def _take(self, names: set[str]) -> None:
        self._taken = names
        taken = self.taken
        fine = f"{cost_of(taken)}. There is room for {MAX_TOKENS:,}."
        self._cost.setText(for_window(objection_to(taken) or fine))
        self._share.setValue(min(1000 * tokens_of(taken) // MAX_TOKENS, 1000))
        self.table.refresh()


async def read_api(source: Path | str) -> Api:
    """The tools in a file, or those of the MCP server of this name."""
    return await asyncio.to_thread(api_in_file, source) if isinstance(source, Path) else await api_of_server(source)


async def choose_tools(page: Page, name: str, api: Api) -> Made | None:
    """Ask which tools to take, and make the track. Returns None if the user cancels."""
    chooser = ToolChooser(api, await asyncio.to_thread(guesses_for, api))
    made: list[Made] = []

    async def create() -> None:
        work = track_from_api(Library(), name, api, chooser.taken)
        made.append(await asyncio.to_thread(asyncio.run, work))

    title = f"{api.title[:60]}: {plural(len(api.operations), 'tool')}"
    await Sheet(page, title, label(_ABOUT, "muted", wrap=True), (chooser, 1), actions=["Create"], width=900).submit(
        create
    )
    return next(iter(made), None)
