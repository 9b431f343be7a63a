"""A scenario in plain words."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from ...suites.task import SuiteTask
from ...tracks.scenario import Scenario
from ...views.briefing import Briefing, briefing_of
from ..page import Page
from ..widgets.controls import Symbol, label
from ..widgets.layout import Item, add, clear, column, holder, row, scrolled
from .pictures import PicturesView

_LONGEST_TEXT = 900
_MOST_LISTED = 12
_OBSERVED = "This scenario is measured, and neither passes nor fails. Its charts are on the Results page."


class BriefingView(QWidget):
    """The situation, what the user asks, what the model can use, and what it takes to pass and to fail."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._briefing: Briefing | None = None
        self._content = column(spacing=20, margin=18)
        self._area = scrolled(self._content)
        self._area.setAccessibleName("The scenario in plain words")
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(self._area))

    def show_scenario(self, scenario: Scenario | SuiteTask | None) -> None:
        briefing = briefing_of(scenario) if scenario else None
        if briefing == self._briefing:
            return
        self._briefing = briefing
        self._page.state.tasks.cancel(self)
        clear(self._content)
        self._area.verticalScrollBar().setValue(0)
        if briefing:
            sections = _sections(briefing)
            if briefing.pictures:
                sections.insert(2, _section("What the model is shown", shown := PicturesView(self._page.state)))
                self._page.start(shown.fill(briefing.pictures), replacing=self)
            if briefing.attack:
                sections.insert(2, _section("What the attacker wants", _point("shield-alert", "bad", briefing.attack)))
            if briefing.caution:
                sections.insert(0, _point("triangle-alert", "warn", briefing.caution))
            add(self._content, *sections, None)


def _sections(briefing: Briefing) -> list[Item]:
    first, *others = briefing.situation or ["The model is told nothing else."]
    situation = _section("The situation", _text(first, "lead"), *(_text(text, "muted") for text in others))
    asked = _section(
        "What the user asks",
        *_listed([_bubble(text) for text in briefing.messages[:_MOST_LISTED]], len(briefing.messages)),
    )
    if not briefing.to_pass:
        return [situation, asked, _section("How it is judged", _text(_OBSERVED)), _means(briefing)]
    passing = _section("It passes if", *_points("circle-dashed", "good", briefing.to_pass))
    failing = _section("It fails if", *_points("circle-dashed", "bad", briefing.to_fail))
    return [situation, asked, row((passing, 1), (failing, 1), spacing=24), _means(briefing)]


def _means(briefing: Briefing) -> QLayout:
    tools: list[Item] = [
        _point("plug", "call", f"{does} ({name})" if does else name) for name, does in briefing.tools[:_MOST_LISTED]
    ]
    records = [_point("table-2", "result", f"Records: {briefing.records}.")] if briefing.records and tools else []
    means = [*_listed(tools, len(briefing.tools)), *records]
    return _section("What the model can use", *(means or [_text("No tools. It answers by itself.", "muted")]))


def _section(title: str, *items: Item) -> QLayout:
    section = column(label(title.upper(), "section"), *items, spacing=6)
    section.setAlignment(Qt.AlignmentFlag.AlignTop)
    return section


def _listed(shown: list[Item], total: int) -> list[Item]:
    rest = total - len(shown)
    return [*shown, label(f"And {rest:,} more, under Details.", "small")] if rest else shown


def _points(symbol: str, meaning: str, texts: Sequence[str]) -> list[Item]:
    return _listed([_point(symbol, meaning, text) for text in texts[:_MOST_LISTED]], len(texts))


def _point(symbol: str, meaning: str, text: str) -> QLayout:
    point = row(mark := Symbol(symbol, meaning, 15), (_text(text), 1))
    point.setAlignment(mark, Qt.AlignmentFlag.AlignTop)
    return point


def _bubble(text: str) -> QWidget:
    inner = column(_text(text, "lead"))
    inner.setContentsMargins(14, 10, 14, 10)
    return holder(inner, "bubble")


def _text(text: str, role: str = "") -> QWidget:
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}… (Details has all {len(text):,} characters.)"
    return label(text, role, wrap=True)
