"""The two things that the app is for, each with a first step."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ..ahead import FIRST_SCENARIO
from ..page import Page
from ..sidebar import TESTING, WORKING
from ..state import State
from ..wanted import Asking, Importing, Opening
from ..widgets.controls import OnClick, Symbol, button, label
from ..widgets.layout import add, card, column, holder, row, scrolled
from ..widgets.option import Option

FIRST_QUESTION = "How many tickets are there in each queue?"
_PRIVATE = "There is no account. With a model on this machine, your records stay on it."
_NO_MODEL = "No model is connected yet. You are asked for one when it is first needed."
_WIDEST = 960


class HomePage(Page):
    """A card for testing a model, beside one for working on records."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        first = _option(
            "play",
            "Run a first test",
            "Watch the model find one ticket and close it, and see how it is judged.",
            lambda: state.go("Tracks", Opening(FIRST_SCENARIO, run=True)),
        )
        testing = _half(
            "flask-conical",
            TESTING,
            "Find out whether a model finishes the job, keeps secrets and ignores planted instructions.",
            [
                first,
                _option(
                    "layout-grid",
                    "Get a verdict",
                    "Run many tests, until it is clear whether the model can be trusted.",
                    lambda: state.go("Sweep"),
                ),
            ],
        )
        working = _half(
            "table-2",
            WORKING,
            "Ask questions, fill in every row and draft replies. Nothing changes until you approve it.",
            [
                _option(
                    "messages-square",
                    "Ask about sample records",
                    f"On a made-up help desk: “{FIRST_QUESTION}”",
                    lambda: self.start(self._ask(), replacing=self),
                ),
                _option(
                    "upload",
                    "Bring my own records",
                    "Import spreadsheets, exports, PDFs or mail. Your files are never changed.",
                    lambda: state.go("Records", Importing()),
                ),
            ],
        )
        heading, private = label("What would you like to do?", "hero"), label(_PRIVATE, "subtitle")
        for line in (heading, private):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("Choose one now", lambda: state.go("Runtime"), role="link")
        self._no_model = holder(row(None, label(_NO_MODEL, "small"), choose, None, spacing=4))
        halves = row((testing, 1), (working, 1), spacing=20)
        middle = holder(column(column(heading, private), halves, self._no_model, spacing=28))
        middle.setMaximumWidth(_WIDEST)
        centred = column(None, row(None, (middle, 100), None, spacing=0), None)
        centred.setStretch(0, 2)
        centred.setStretch(2, 3)
        add(self.body, (scrolled(centred), 1))
        state.runtime_changed.connect(self._show_model)
        self._show_model()

    def _show_model(self) -> None:
        self._no_model.setVisible(not self.state.runtime)

    async def _ask(self) -> None:
        self.state.go("Console", Asking(await asyncio.to_thread(_sample), FIRST_QUESTION))


def _sample() -> str:
    from ...console.records import ensure_sample

    return ensure_sample()


def _half(symbol: str, title: str, about: str, options: Sequence[Option]) -> QWidget:
    tile = holder(column(Symbol(symbol, "accent", 24), margin=11), "tile")
    words = column(label(title, "headline"), label(about, "subtitle", wrap=True), spacing=6)
    return card(row(tile, None), words, None, column(*options), margin=24, spacing=14)


def _option(symbol: str, title: str, detail: str, action: OnClick) -> Option:
    option = Option(symbol, title, detail)
    option.clicked.connect(lambda: action())
    return option
