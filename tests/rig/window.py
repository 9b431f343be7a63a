"""Use the real window as a person would: find what is in sight by its name, and click or type."""

import asyncio
import os
import shutil
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QRadioButton,
    QTabBar,
    QTextEdit,
    QWidget,
)

from glimmer_desktop.ui.application import dress
from glimmer_desktop.ui.tasks import Tasks
from glimmer_desktop.ui.widgets.pacing import Pacer
from glimmer_desktop.ui.window import MainWindow


def off_screen():
    """The environment for Qt's offscreen platform, which finds no fonts on Windows and warns of them on macOS."""
    environment = {"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "qt.qpa.fonts.warning=false"}
    if sys.platform == "win32":
        environment["QT_QPA_FONTDIR"] = os.path.expandvars(r"%SystemRoot%\Fonts")
    return environment


@contextmanager
def virtual_display():
    """The environment for a display of our own: Xvfb where there is one, and else Qt's offscreen platform."""
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        yield off_screen()
        return
    reader, writer = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(writer),
        "-screen",
        "0",
        "2600x1500x24",
        "-dpi",
        "96",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    server = subprocess.Popen(command, pass_fds=[writer], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    os.close(writer)
    try:
        with os.fdopen(reader) as announced:
            yield {"DISPLAY": f":{announced.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
    finally:
        server.terminate()
        server.wait()


class User:
    """A person at a window of their own."""

    def __init__(self):
        self.crashes = []
        dress(QApplication.instance())
        self.window = MainWindow(Tasks(self.crashes.append))
        self.state = self.window.state

    @property
    def dialog(self):
        return next((widget for widget in reversed(self.window.findChildren(QDialog)) if widget.isVisible()), None)

    @property
    def words(self):
        """Every label in sight."""
        return "\n".join(
            widget.text() for widget in (self.dialog or self.window).findChildren(QLabel) if widget.isVisible()
        )

    @property
    def prose(self):
        """The messages and answers in sight, in the console."""
        return "\n".join(widget.toPlainText() for widget in self.window.findChildren(QTextEdit) if widget.isVisible())

    def page(self, name):
        return self.window.pages[name]

    def in_sight(self, name, kind=QWidget):
        found = (self.dialog or self.window).findChildren(kind)
        return [
            widget for widget in found if widget.accessibleName() == name and widget.isVisible() and widget.isEnabled()
        ]

    async def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            if self.crashes:
                raise self.crashes[0]
            assert time.monotonic() < deadline, f"Waited in vain. In sight:\n{self.words}"
            await asyncio.sleep(0.005)
        return result

    async def reads(self, text, seconds=60):
        await self.until(lambda: text in self.words, seconds)

    async def settle(self):
        """Wait until nothing is running and all text is drawn."""
        await asyncio.sleep(0.02)
        await self.until(lambda: (self.state.tasks.idle or self.dialog) and self._is_drawn(), 300)
        await asyncio.sleep(0.02)

    def _is_drawn(self):
        return all(pacer.settled for pacer in self.window.findChildren(Pacer))

    async def find(self, name, kind=QWidget):
        return (await self.until(lambda: self.in_sight(name, kind), 20))[-1]

    async def act(self, action):
        """Do something from Qt's own loop, as real input does. QTest spins that loop, which a task must not."""
        done = asyncio.get_running_loop().create_future()

        def perform():
            try:
                done.set_result(action())
            except BaseException as error:
                done.set_exception(error)

        asyncio.get_running_loop().call_soon(perform)
        await done
        await asyncio.sleep(0.005)
        await self.until(lambda: not self.window.building)

    async def press(self, widget, point=None):
        await self.act(lambda: QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center()))

    async def click(self, name):
        button = await self.find(name, QAbstractButton)
        await self.press(
            button, QPoint(8, button.height() // 2) if isinstance(button, QCheckBox | QRadioButton) else None
        )

    async def go(self, page):
        await self.press(self.window.sidebar.buttons[page])
        return self.page(page)

    async def tab(self, title):
        bars = [bar for bar in (self.dialog or self.window).findChildren(QTabBar) if bar.isVisible()]
        bar, index = next((bar, n) for bar in bars for n in range(bar.count()) if bar.tabText(n) == title)
        await self.press(bar, bar.tabRect(index).center())

    async def cell(self, table, row, column=0, *, open_it=False):
        index = table.model().index(row, column)
        table.scrollTo(index)
        await self.press(table.viewport(), table.visualRect(index).center())
        if open_it:
            await self.key(table, Qt.Key.Key_Return)

    async def key(self, widget, key, modifier=Qt.KeyboardModifier.NoModifier):
        if not QApplication.activeWindow():  # Shortcuts need one, and no window manager is here to choose it.
            widget.activateWindow()
            await self.until(QApplication.activeWindow)
        await self.act(lambda: QTest.keyClick(widget, key, modifier))

    async def type(self, name, text):
        box = await self.find(name)
        await self.key(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        await self.act(lambda: QTest.keyClicks(box, text))
        return box

    async def enter(self, name, text):
        await self.key(await self.type(name, text), Qt.Key.Key_Return)

    async def select(self, name, text):
        box = await self.find(name, QComboBox)
        index = box.findText(text, Qt.MatchFlag.MatchContains)
        assert index >= 0, [box.itemText(number) for number in range(box.count())]
        box.setCurrentIndex(index)
        box.activated.emit(index)

    async def menu(self, name, entry):
        menu = (await self.find(name, QAbstractButton)).menu()
        menu.aboutToShow.emit()
        await self.act(next(action for action in menu.actions() if action.text() == entry).trigger)

    async def pick_file(self, path):
        dialog = await self.until(lambda: isinstance(self.dialog, QFileDialog) and self.dialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        await self.act(dialog.accept)

    async def connect(self, server):
        await self.go("Runtime")
        await self.enter("Address", f"localhost:{server.port}")
        await self.reads("Connected to")

    async def choose_scenario(self, name):
        tree = (await self.go("Tracks")).tree
        tree.choose(name)
        await self.press(tree.viewport(), tree.visualItemRect(tree.currentItem()).center())
        return self.page("Tracks")

    async def export(self, path, button="Export", kind=None):
        await self.click(button)
        if kind:
            await self.select("Format", kind)
        await self.click("Choose a file…")
        await self.pick_file(path)
        await self.reads("Wrote")


class StrayWindows(QObject):
    """Notes each widget that is shown before it has a parent, and so flashes as a window of its own."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def eventFilter(self, watched, event):
        shown = event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and not watched.parentWidget()
        if shown and not isinstance(watched, MainWindow):
            self.seen.append((type(watched).__name__, watched.accessibleName()))
        return False


@asynccontextmanager
async def opened_window(page="Tracks"):
    """A user at a window that shows a page, or with None whatever a launch shows."""
    user = User()
    asyncio.get_running_loop().set_exception_handler(
        lambda loop, context: user.crashes.append(context.get("exception") or RuntimeError(context))
    )
    if page:
        user.window.show_page(page)
    else:
        user.window.show_last_place()
    user.window.show()
    user.window.activateWindow()
    user.state.look_at_runtime()
    try:
        await asyncio.sleep(0.02)
        yield user
    finally:
        user.window.close()
        await user.window.shut_down()
        user.window.deleteLater()
        await asyncio.sleep(0.01)
    if user.crashes:
        raise user.crashes[0]
