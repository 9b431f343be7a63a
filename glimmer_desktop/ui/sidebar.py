"""The pages, listed in the app's two halves with what both share apart."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QButtonGroup, QFrame, QLabel, QSizePolicy, QToolButton

from . import theme
from .widgets.controls import OnClick, PressedByEnter, label, tip
from .widgets.layout import add, column, holder

TESTING, WORKING, SHARED = "Test a model", "Work on my records", "shared"
_WIDTH, _NARROW_WIDTH = 152, 52


class _Entry(NamedTuple):
    part: str
    symbol: str
    purpose: str
    # The digit that goes to it, with Ctrl.
    key: int


# A page named X is the class XPage in x/page.py, which is imported when the page is first shown.
PAGES = {
    "Home": _Entry("", "house", "Where to begin", 0),
    "Tracks": _Entry(TESTING, "route", "Run a scenario, and see why it passed or failed", 1),
    "Sweep": _Entry(TESTING, "layout-grid", "Run until there is an answer", 2),
    "Results": _Entry(TESTING, "chart-column", "Can this model be trusted?", 3),
    "Console": _Entry(WORKING, "messages-square", "Ask about your records, or have them changed", 4),
    "Records": _Entry(WORKING, "table-2", "Your own data, which stays on this machine", 5),
    "Jobs": _Entry(WORKING, "list-checks", "Have the model work through every row", 9),
    "Outbox": _Entry(WORKING, "inbox", "Drafts, which leave only once you have read them", 6),
    "Inspector": _Entry(SHARED, "scan-search", "The exact bytes on the wire", 7),
    "Runtime": _Entry(SHARED, "cpu", "What runs the model", 8),
}


class SidebarButton(PressedByEnter, QToolButton):
    """A button of the sidebar, with a count at its end unless that is 0."""

    count = 0

    def __init__(self, name: str, symbol: str, action: OnClick) -> None:
        super().__init__()
        self.setText(name)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setIcon(theme.icon(symbol))
        self.setFixedHeight(32)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: action())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count:
            return
        text = str(self.count) if self.count < 1000 else "999+"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(10, bold=True))
            width = max(painter.fontMetrics().horizontalAdvance(text) + 8, 16)
            inset = 0 if self.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly else 8
            pill = QRect(self.width() - width - inset, inset, width, 16)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("fill"))
            painter.drawRoundedRect(pill, 8, 8)
            painter.setPen(theme.colour("white"))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


class Sidebar(QFrame):
    """A button and a key for each page, and then the `extras`. A key shows it at once, since more keys may follow."""

    def __init__(self, visit: Callable[[str], None], show_page: Callable[[str], None], *extras: SidebarButton) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons = {name: SidebarButton(name, entry.symbol, partial(visit, name)) for name, entry in PAGES.items()}
        self._headings: list[QLabel] = []
        self.setLayout(layout := column(spacing=2, margin=8))
        for part, names in groupby(PAGES, lambda name: PAGES[name].part):
            if part == SHARED:
                add(layout, None)
            elif part:
                self._headings.append(label(part, "part"))
                layout.addSpacing(14)
                add(layout, self._headings[-1])
            add(layout, *(self.buttons[name] for name in names))
        (rule := holder(column(), "rule")).setFixedHeight(9)
        add(layout, rule, *extras)
        group = QButtonGroup(self)
        for name, button in self.buttons.items():
            keys = QKeySequence(f"Ctrl+{PAGES[name].key}")
            native = keys.toString(QKeySequence.SequenceFormat.NativeText)
            button.setCheckable(True)
            button.setToolTip(tip(f"{name}: {PAGES[name].purpose} ({native})"))
            group.addButton(button)
            QShortcut(keys, self, partial(show_page, name))
        self.set_narrow(False)

    def set_narrow(self, is_narrow: bool) -> None:
        """Show icons alone, which leaves a small window's room to the page, or else their names too."""
        self.setFixedWidth(_NARROW_WIDTH if is_narrow else _WIDTH)
        styles = Qt.ToolButtonStyle
        for heading in self._headings:
            heading.setHidden(is_narrow)
        for button in self.findChildren(SidebarButton):
            button.setToolButtonStyle(styles.ToolButtonIconOnly if is_narrow else styles.ToolButtonTextBesideIcon)
            button.setIconSize(QSize(17 if is_narrow else 23, 17))
