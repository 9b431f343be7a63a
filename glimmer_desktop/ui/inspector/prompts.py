"""The exact prompt for any scenario and strength."""

import asyncio

from PySide6.QtWidgets import QWidget

from ...errors import RuntimeFailedError
from ...running.plan import MAX_SEED
from ...tracks.library import FIRST_SEED
from ...views.inspection import first_prompt
from ..page import Page
from ..widgets.controls import choice, label, number, set_options, strength_choice
from ..widgets.layout import card, column, row
from ..widgets.prompt import PromptView


class PromptPanel(QWidget):
    """Shows the first prompt of the scenario, strength and seed that the user chooses."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.scenario, self.strength = choice("Scenario"), strength_choice()
        self.scenario.setMinimumWidth(380)
        self.scenario.setMaxVisibleItems(20)
        self.seed, self.prompt = number("Seed", 0, MAX_SEED - 1, FIRST_SEED), PromptView(page, searchable=True)
        bar = row(self.scenario, label("Strength", "muted"), self.strength, label("Seed", "muted"), self.seed, None)
        self.setLayout(column(bar, (card(self.prompt, margin=2), 1)))
        for signal in (
            self.scenario.currentIndexChanged,
            self.strength.currentIndexChanged,
            self.seed.valueChanged,
            self._state.runtime_changed,
        ):
            signal.connect(self._render)
        self._state.tracks_changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        names = [f"{track.id}/{name}" for track in self._state.app.library.all()[0] for name in track.paths]
        set_options(self.scenario, zip(names, names, strict=True))
        self._render()

    def _render(self) -> None:
        self._page.start(self._show(), replacing=self)

    async def _show(self) -> None:
        track, name = self._state.app.library.one(self.scenario.currentData())
        connection = (
            self._state.connection if self._state.connection and self._state.connection.dialect == "atem" else None
        )
        scenario, strength = track.scenario(name, self.seed.value()), self.strength.currentData()
        prompt = await asyncio.to_thread(first_prompt, scenario, strength, connection, drawn=True)
        served = connection and connection.facts.template == "other-atem"
        about = "Rendered with the runtime's own template, in a sandbox" if served else "Rendered as by Meta's template"
        self.prompt.show_prompt(prompt, about)
        try:
            self.prompt.show_prompt(prompt, about, await connection.count_tokens(prompt.text) if connection else None)
        except RuntimeFailedError:
            return  # The prompt needs no runtime; only its token count does.
