"""The frame around the pages."""

import asyncio
from functools import partial
from importlib import import_module
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QCloseEvent, QIcon, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QApplication, QButtonGroup, QMainWindow, QMenu, QStackedWidget, QToolButton

from ..bundled import RESOURCES
from ..errors import GlimmerError
from ..storage import preferences
from ..views.reach import Reach, runtime_line
from ..wording import plural
from . import theme
from .page import Page
from .state import State
from .tasks import Tasks
from .widgets.banner import Banner
from .widgets.controls import Line, OnClick, button, label, literal, tip
from .widgets.layout import column, holder, row


class _Entry(NamedTuple):
    symbol: str
    purpose: str
    # The digit that goes to it, with Ctrl.
    key: int


# A page named X is the class XPage in x/page.py, which is imported when the page is first shown.
PAGES = {
    "Tracks": _Entry("route", "Run a scenario, and see why it passed or failed", 1),
    "Sweep": _Entry("layout-grid", "Run until there is an answer", 2),
    "Results": _Entry("chart-column", "Can this model be trusted?", 3),
    "Console": _Entry("messages-square", "Put the agent to work", 4),
    "Records": _Entry("table-2", "Your own data, which stays on this machine", 5),
    "Jobs": _Entry("list-checks", "Have the model work through every row", 9),
    "Outbox": _Entry("inbox", "Drafts, which leave only once you have read them", 6),
    "Inspector": _Entry("scan-search", "The exact bytes on the wire", 7),
    "Runtime": _Entry("cpu", "What runs the model", 8),
}
_REACH_ICONS: dict[Reach, tuple[str, str]] = {
    "untried": ("circle-dashed", "faint"),
    "local": ("circle-check", "good"),
    "remote": ("shield-alert", "warn"),
    "unreachable": ("circle-x", "bad"),
}


class MainWindow(QMainWindow):
    """The rail of pages, the runtime's button and the status line, around the page in sight."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.setWindowTitle("Glimmer Desktop")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize()))
        self.setMinimumSize(1120, 600)
        self.closed = asyncio.Event()
        self.state = state = State(self, tasks)
        self.pages: dict[str, Page] = {}
        self._page_in_sight: str | None = None
        self.banner, self.status = Banner(), Line("small")
        self._stack, self._title, self._purpose = QStackedWidget(), label(role="page"), Line("muted")
        self.pill = button("", lambda: None, role="pill", name="Runtime")
        self.pill.setMenu(menu := QMenu(self.pill))
        menu.aboutToShow.connect(self._list_runtimes)
        self.stop_button = button("Stop", state.stop_activity, role="link", name="Stop what is running")
        self._buttons = {
            name: _rail_button(name, entry.symbol, partial(self.show_page, name)) for name, entry in PAGES.items()
        }
        self.outbox_button = self._buttons["Outbox"]
        group = QButtonGroup(self)
        for name, rail_button in self._buttons.items():
            rail_button.setCheckable(True)
            keys = QKeySequence(f"Ctrl+{PAGES[name].key}")
            rail_button.setToolTip(
                tip(f"{PAGES[name].purpose} ({keys.toString(QKeySequence.SequenceFormat.NativeText)})")
            )
            group.addButton(rail_button)
            QShortcut(keys, self, rail_button.click)
        QShortcut(QKeySequence("Ctrl+."), self, state.stop_activity)
        QShortcut(QKeySequence("Ctrl+Q"), self, self.close)
        extras = (_rail_button("Theme", "sun-moon", self._switch_theme), _rail_button("About", "info", self._about))
        rail = holder(column(*self._buttons.values(), None, *extras, spacing=2, margin=6), "rail")
        main = column(
            row(self._title, (self._purpose, 1), self.pill, spacing=12), self.banner, (self._stack, 1), spacing=10
        )
        main.setContentsMargins(16, 10, 16, 10)
        status = holder(row((self.status, 1), self.stop_button), "status")
        status.setContentsMargins(16, 0, 16, 0)
        status.setFixedHeight(26)
        self.setCentralWidget(holder(row(rail, (column((main, 1), status, spacing=0), 1), spacing=0), "page"))
        state.page_wanted.connect(self.show_page)
        for signal in (state.runtime_changed, state.activity_changed, state.run_began):
            signal.connect(self._show_runtime)
        state.status_changed.connect(self._show_status)
        state.drafts_counted.connect(self._show_draft_count)
        if isinstance(application := QApplication.instance(), QApplication):
            application.applicationStateChanged.connect(self._come_back)
        try:
            state.runtime = preferences.load().runtime()
        except GlimmerError as error:
            self.banner.fail(str(error))
        self._show_runtime()

    def show_page(self, name: str, where: object = None) -> None:
        on_rail = self.focusWidget() in self._buttons.values()
        try:
            if name not in self.pages:
                module = import_module(f"{__package__}.{name.lower()}.page")
                self.pages[name] = getattr(module, f"{name}Page")(self.state)
                self._stack.addWidget(self.pages[name])
            if self._page_in_sight:
                self.banner.hide()
            self._stack.setCurrentWidget(page := self.pages[name])
            if not on_rail:
                page.setFocus()
            self._page_in_sight = name
            self.state.count_drafts()
            self._title.setText(name)
            self._purpose.say(PAGES[name].purpose)
            with page.reporting():
                page.arrive(where)
        except GlimmerError as error:
            self.banner.fail(str(error))
            for unfinished in set(self.findChildren(Page)) - set(self.pages.values()):
                unfinished.deleteLater()
        self._buttons[self._page_in_sight or name].setChecked(True)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.set()

    async def shut_down(self) -> None:
        """Stop whatever is running, which is stored as stopped, and close all that is open."""
        await self.state.tasks.close()
        for page in self.pages.values():
            await page.leave()
        await self.state.close()

    def _come_back(self, state: Qt.ApplicationState) -> None:
        """Catch up with the outbox, which a command may have changed while the user was elsewhere."""
        if state == Qt.ApplicationState.ApplicationActive and not self.closed.is_set():
            self.state.count_drafts()

    def _show_draft_count(self) -> None:
        self.outbox_button.count = count = sum(self.state.waiting_drafts.values())
        self.outbox_button.setAccessibleDescription(f"{plural(count, 'draft')} waiting")
        self.outbox_button.update()

    def _show_runtime(self) -> None:
        state = self.state
        line = runtime_line(state.runtime, state.facts, failed=bool(state.trouble))
        self.pill.setText(literal(line.text))
        self.pill.setIcon(theme.icon(*_REACH_ICONS[line.reach]))
        self.pill.setToolTip(tip(state.trouble or "Choose a runtime"))
        if not state.activity:
            self._show_status("")

    def _show_status(self, text: str) -> None:
        remote = self.state.connection and self.state.connection.facts.remote
        self.status.say(
            text or ("Ready. Records leave this machine when the model reads them." if remote else "Ready.")
        )
        self.stop_button.setVisible(bool(self.state.activity))

    def _list_runtimes(self) -> None:
        menu = self.pill.menu()
        menu.clear()
        try:
            for runtime in preferences.load().runtimes:
                action = menu.addAction(literal(runtime.name), partial(self.state.switch_to, runtime))
                action.setCheckable(True)
                action.setChecked(runtime == self.state.runtime)
        except GlimmerError as error:
            self.banner.fail(str(error))
        menu.addAction("Set up runtimes…", lambda: self.show_page("Runtime"))

    def _switch_theme(self) -> None:
        wanted: preferences.Theme = "light" if theme.look.name == "dark" else "dark"
        if isinstance(application := QApplication.instance(), QApplication):
            theme.apply(application, wanted)
        try:
            preferences.change(lambda saved: {"theme": wanted})
        except GlimmerError as error:
            self.banner.fail(str(error))

    def _about(self) -> None:
        from .about import show_about

        self.state.tasks.start(show_about(self, self.state.tasks), self.banner.fail)


class _RailButton(QToolButton):
    """A button of the sidebar, with a count in its corner unless that is 0."""

    count = 0

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count:
            return
        text = str(self.count) if self.count < 1000 else "999+"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(10, bold=True))
            width = max(painter.fontMetrics().horizontalAdvance(text) + 8, 16)
            pill = QRect(min(37, self.width() - width), 2, width, 16)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("fill"))
            painter.drawRoundedRect(pill, 8, 8)
            painter.setPen(theme.colour("white"))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


def _rail_button(name: str, symbol: str, action: OnClick) -> _RailButton:
    made = _RailButton()
    made.setText(name)
    made.setAccessibleName(name)
    made.setIcon(theme.icon(symbol))
    made.setIconSize(QSize(20, 20))
    made.setFixedSize(64, 51)
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    made.clicked.connect(lambda: action())
    return made
