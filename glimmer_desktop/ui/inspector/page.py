"""The wire format, with no runtime needed."""

from ..page import Page
from ..state import State
from ..widgets.layout import add, tabs
from ..widgets.ledger_table import RunStep
from .cases import CasesPanel
from .parser_panel import ParserPanel
from .prompts import PromptPanel
from .steps import StepPanel


class InspectorPage(Page):
    """The Inspector page: prompts, a run's steps, the parser and the conformance cases."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.prompts = PromptPanel(self)
        self.steps = StepPanel(self)
        self.parser = ParserPanel(self)
        self.cases = CasesPanel(self)
        panels = (
            ("Prompt", self.prompts),
            ("Run steps", self.steps),
            ("Parser", self.parser),
            ("Conformance", self.cases),
        )
        self.tabs = tabs("Inspector views", *panels)
        self.tabs.currentChanged.connect(lambda: self.arrive(None))
        add(self.body, (self.tabs, 1))

    def arrive(self, where: RunStep | None) -> None:
        self.banner.hide()
        with self.reporting():
            if where:
                self.steps.show_place(where)
                self.tabs.setCurrentWidget(self.steps)
            elif self.tabs.currentWidget() is self.steps:
                self.steps.show_place(None)
            elif self.tabs.currentWidget() is self.cases:
                self.cases.run()
