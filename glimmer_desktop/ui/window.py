"""The frame around the pages."""

import asyncio
from contextlib import suppress
from functools import partial
from importlib import import_module

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QIcon, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QStackedWidget

from ..bundled import RESOURCES
from ..errors import GlimmerError
from ..storage import preferences
from ..views.reach import Reach, runtime_line
from ..wording import plural
from . import theme
from .ahead import read_ahead
from .page import Page
from .sidebar import PAGES, Sidebar, SidebarButton
from .state import State
from .tasks import Tasks
from .widgets.banner import Banner
from .widgets.controls import Line, button, label, literal, tip
from .widgets.layout import column, holder, row

# In a narrower window, the sidebar gives up its words.
_ROOM_FOR_NAMES = 1200
# Seconds. With no wait at all, Qt may go on without painting or reading input.
_NEXT_TURN = 0.001
# A title bar's height is not known until the window is shown, so this is the most that is usual.
_USUAL_SIZE, _TITLE_BAR = QSize(1280, 720), 40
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
        self.setMinimumSize(1120, 600)
        self.fit_into(self.screen().availableSize())
        self._dress()
        theme.look.changed.connect(self._dress)
        self.closed = asyncio.Event()
        self.state = state = State(self, tasks)
        self.pages: dict[str, Page] = {}
        self._page_in_sight: str | None = None
        # The pages that are being built, and the latest page to be asked for, with what to hand to its `arrive`.
        self.building: set[str] = set()
        self._wanted: tuple[str, object] = "", None
        self.banner, self.status = Banner(), Line("small")
        self._stack, self._title, self._purpose = QStackedWidget(), label(role="page"), Line("muted")
        self.pill = button("", lambda: None, role="pill", name="Runtime")
        self.pill.setMenu(menu := QMenu(self.pill))
        menu.aboutToShow.connect(self._list_runtimes)
        self.stop_button = button("Stop", state.stop_activity, role="link", name="Stop what is running")
        extras = SidebarButton("Theme", "sun-moon", self._switch_theme), SidebarButton("About", "info", self._about)
        self.sidebar = Sidebar(self.visit, self.show_page, *extras)
        self.outbox_button = self.sidebar.buttons["Outbox"]
        QShortcut(QKeySequence("Ctrl+."), self, state.stop_activity)
        QShortcut(QKeySequence("Ctrl+Q"), self, self.close)
        main = column(
            row(self._title, (self._purpose, 1), self.pill, spacing=12), self.banner, (self._stack, 1), spacing=10
        )
        main.setContentsMargins(16, 10, 16, 10)
        status = holder(row((self.status, 1), self.stop_button), "status")
        status.setContentsMargins(16, 0, 16, 0)
        status.setFixedHeight(26)
        self.setCentralWidget(holder(row(self.sidebar, (column((main, 1), status, spacing=0), 1), spacing=0), "page"))
        state.page_wanted.connect(self.visit)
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

    def fit_into(self, room: QSize) -> None:
        """Take the usual size, or all the room where the frame would push the status line off the screen."""
        self.resize(_USUAL_SIZE.boundedTo(room))
        if room.height() < _USUAL_SIZE.height() + _TITLE_BAR:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def visit(self, name: str, where: object = None) -> None:
        """Show a page: at once if it has been built, and else in a moment."""
        if name in self.pages and name not in self.building:
            self.show_page(name, where)
            return
        self._wanted = name, where
        if name not in self.building:
            self.building.add(name)
            self.state.tasks.start(self._build_and_show(name))

    def show_page(self, name: str, where: object = None) -> None:
        self._wanted = "", None
        on_rail = self.focusWidget() is self.sidebar.buttons[name]
        try:
            self._build(name)
            self._take_in(name)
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
        self.sidebar.buttons[self._page_in_sight or name].setChecked(True)

    async def _build_and_show(self, name: str) -> None:
        """Take each step of building a page in a turn of its own, so that the window goes on between them."""
        try:
            with suppress(GlimmerError):  # Showing the page meets it again, and tells of it.
                await asyncio.to_thread(_kind_of(name).prepare)
                self._build(name)
                try:
                    await asyncio.sleep(_NEXT_TURN)
                finally:
                    self._take_in(name)
                await asyncio.sleep(_NEXT_TURN)
        finally:
            self.building.remove(name)
        if self._wanted[0] == name:
            self.show_page(*self._wanted)

    def _build(self, name: str) -> None:
        if name not in self.pages:
            try:
                self.pages[name] = _kind_of(name)(self.state)
            except GlimmerError:
                for unfinished in QApplication.topLevelWidgets():
                    if isinstance(unfinished, _kind_of(name)):
                        unfinished.deleteLater()
                raise

    def _take_in(self, name: str) -> None:
        """Put a page into the window, which is when Qt styles all of its widgets."""
        if not self.pages[name].parent():
            self._stack.addWidget(self.pages[name])

    def read_ahead(self) -> None:
        # A mistake in a track is told by the Tracks page.
        self.state.tasks.start(asyncio.to_thread(read_ahead, self.state.app.library), lambda message: None)

    def show_last_place(self) -> None:
        """Show what was in sight when the window was last closed. The first time, that is Home."""
        place = preferences.Place()
        with suppress(GlimmerError):  # The banner already says what is wrong with the settings.
            place = preferences.load().place
        self.state.workspace = place.workspace
        self.show_page(place.page if place.page in PAGES else "Home")
        if place.within and (page := self.pages.get(place.page)):
            with page.reporting():
                page.return_to(place.within)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sidebar.set_narrow(self.width() < _ROOM_FOR_NAMES)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.set()

    async def shut_down(self) -> None:
        """Stop whatever is running, which is stored as stopped, and close all that is open."""
        await self.state.tasks.close()
        self._remember_place()
        for page in self.pages.values():
            await page.leave()
        await self.state.close()

    def _remember_place(self) -> None:
        if name := self._page_in_sight:
            place = preferences.Place(name, self.pages[name].place(), self.state.workspace)
            with suppress(GlimmerError):  # It is no reason to keep a window from closing.
                preferences.change(lambda saved: {"place": place})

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
        menu.addAction("Set up runtimes…", lambda: self.visit("Runtime"))

    def _dress(self) -> None:
        self.setStyleSheet(theme.look.sheet)

    def _switch_theme(self) -> None:
        self.state.tasks.start(self._switch_theme_in_turns())

    async def _switch_theme_in_turns(self) -> None:
        """Qt styles all that is in the window at once, so the pages out of sight leave it and return one by one."""
        try:
            for name, page in list(self.pages.items()):
                if name not in (self._page_in_sight, *self.building):
                    page.setParent(None)
                    await asyncio.sleep(_NEXT_TURN)
            self.setUpdatesEnabled(False)  # Painting gets a turn of its own.
            self._choose_other_theme()
            await asyncio.sleep(_NEXT_TURN)
            self.setUpdatesEnabled(True)
            for name in list(self.pages):
                await asyncio.sleep(_NEXT_TURN)
                self._take_in(name)
        finally:
            for name in self.pages:
                self._take_in(name)

    def _choose_other_theme(self) -> None:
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


def _kind_of(name: str) -> type[Page]:
    kind: type[Page] = getattr(import_module(f"{__package__}.{name.lower()}.page"), f"{name}Page")
    return kind
