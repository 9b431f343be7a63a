"""A person who clicks, types and picks at random, and prefers what they have not tried yet."""

import asyncio
import random
from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

# These would download, start other programs, or name another server.
SPARED = (
    "Set up", "Download", "Forget", "Browse", "Address", "Own llama-server",
    "Open in", "Open it", "Open the data", "Open this scenario",
)  # fmt: skip
WORDS = ("", "x", "twelve months", "<b>&amp;</b> ${x} '\"", "My thing", "agentdojo")
_STOP = "Stop what is running"
_PATIENCE = 20
_KEYS = (Qt.Key.Key_Right, Qt.Key.Key_Return)


class Walk:
    """Random steps in a user's window. `trail` says what each did, for the report of a failure."""

    def __init__(self, user, seed, server, files, messages):
        self.draw, self.trail = random.Random(seed), []
        self._user, self._server, self._files, self._messages = user, server, files, messages
        self._paths, self._tried, self._page = sorted(files.iterdir()), Counter(), ""

    async def begin_with(self, way):
        """Close any dialog, and follow a way to somewhere that chance would seldom reach."""
        user = self._user
        while user.dialog:
            await user.act(user.dialog.reject)
        if user.in_sight(_STOP) and self.draw.random() < 0.8:  # A sweep would keep the model to the end.
            await user.click(_STOP)
            await user.until(lambda: not user.state.activity)
        try:
            await asyncio.wait_for(way(user), _PATIENCE)
            self.trail.append(f"== {way}")
        except (AssertionError, TimeoutError):  # Earlier steps may have closed it.
            self.trail.append(f"== Not through: {way}")
        self._page = next(name for name, page in user.window.pages.items() if page.isVisible())

    async def step(self):
        user, draw = self._user, self.draw
        if isinstance(user.dialog, QFileDialog):
            await user.pick_file(self._file_for(user.dialog))
        elif (roll := draw.random()) < 0.008:
            self._server.kill()
            await asyncio.sleep(0.05)
            await asyncio.to_thread(self._server.start)
        elif roll < 0.1 and not user.dialog:  # A link may have led elsewhere.
            await user.go(self._page)
        elif roll < 0.3 and user.in_sight("Message"):
            await user.enter("Message", draw.choice(self._messages))
        elif widgets := self._in_reach():
            widget = draw.choices(widgets, [self._appeal(widget) for widget in widgets])[0]
            self._tried[name := _name_of(widget)] += 1
            self.trail.append(f"{name} in {type(user.dialog).__name__}" if user.dialog else name)
            await self._use(widget)

    def _file_for(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return self._files.parent / f"out{self.draw.random()}.json"
        return self._files if dialog.fileMode() == QFileDialog.FileMode.Directory else self.draw.choice(self._paths)

    def _in_reach(self):
        place = self._user.dialog or self._user.window
        kinds = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit)
        named = [widget for kind in kinds for widget in place.findChildren(kind) if widget.accessibleName()]
        return [
            widget
            for widget in (*named, *place.findChildren(QTabBar))
            if widget.isVisible() and widget.isEnabled() and not widget.accessibleName().startswith(SPARED)
        ]

    def _appeal(self, widget):
        tried = self._tried[_name_of(widget)]
        if not self._user.dialog and not any(page.isAncestorOf(widget) for page in self._user.window.pages.values()):
            return 0.02  # The sidebar and the header are in reach at every step.
        if widget.accessibleName().startswith("Delete"):  # Or little would be left to walk over.
            return 0.3 / (1 + tried)
        if isinstance(widget, QTabBar | QAbstractItemView) or getattr(widget, "menu", lambda: None)():
            return 3 / (1 + tried / 4)  # Each of these holds several things to try.
        return (4 if widget.property("role") == "primary" else 1) / (1 + tried)

    async def _use(self, widget):
        user, draw = self._user, self.draw
        match widget:
            case QTabBar() if widget.count():
                await user.press(widget, widget.tabRect(draw.randrange(widget.count())).center())
            case QComboBox() if widget.count():
                widget.setCurrentIndex(index := draw.randrange(widget.count()))
                widget.activated.emit(index)
            case QAbstractSpinBox():
                await user.key(widget, draw.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
            case QAbstractItemView():
                if draw.random() < 0.3:  # A public suite's tracks come last.
                    await user.key(widget, Qt.Key.Key_End)
                for key in (*[Qt.Key.Key_Down] * draw.randrange(4), draw.choice(_KEYS)):
                    await user.key(widget, key)
            case QLineEdit() | QPlainTextEdit():
                await user.type(widget.accessibleName(), draw.choice(WORDS))
            case QAbstractButton():
                if menu := getattr(widget, "menu", lambda: None)():
                    menu.aboutToShow.emit()
                    if actions := [action for action in menu.actions() if not action.text().startswith(SPARED)]:
                        self.trail.append(f"  {(action := draw.choice(actions)).text()}")
                        await user.act(action.trigger)
                else:
                    await user.press(widget)


def _name_of(widget):
    return f"{type(widget).__name__} {widget.accessibleName()}"
