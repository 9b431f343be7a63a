"""Dialogs that are awaited. `exec()` inside a coroutine would stall every stream."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QToolButton, QTreeView, QWidget

from ...errors import GlimmerError
from ..theme import icon
from .banner import Banner
from .controls import button, label
from .layout import Item, column, row

_used: deque[Path] = deque(maxlen=1)


async def shown(dialog: QDialog) -> int:
    """Open a dialog, and return its result once it closes."""
    result: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda code: None if result.done() else result.set_result(code))
    dialog.open()
    try:
        return await result
    finally:
        dialog.hide()


class Sheet(QDialog):
    """A title, some content, and buttons. Its result is the number of the button, from 1, or 0 for Cancel."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        *content: Item,
        actions: Sequence[str] = (),
        risky: bool = False,
        width: int = 460,
        way_out: str = "",
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.banner = Banner()
        self.buttons: list[QPushButton] = []
        main_role = "danger" if risky else "primary"
        for number, text in enumerate(actions, 1):
            role = main_role if number == len(actions) else ""
            self.buttons.append(button(text, partial(self.done, number), role=role))
        cancel = button(way_out or ("Cancel" if actions else "Close"), self.reject)
        buttons = row(None, cancel, *self.buttons)
        self.setLayout(layout := column(label(title, "title"), *content, self.banner, buttons, spacing=12, margin=20))
        layout.addStrut(width - 40)
        self.resize(width, layout.totalHeightForWidth(width) if layout.hasHeightForWidth() else 0)
        # Enter alone never does what cannot be taken back, and never picks one of several answers.
        self._default = self.buttons[0] if len(actions) == 1 and not risky else cancel
        self._default.setDefault(True)

    def give_enter_to_last(self) -> None:
        """Have Enter press the filled button though there are several, where all that it does is show more."""
        self._default = self.buttons[-1]
        self._default.setDefault(True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        stops = (
            widget
            for widget in self.findChildren(QWidget)
            if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        )
        if all(isinstance(widget, QPushButton) for widget in stops):
            self._default.setFocus()

    async def answer(self) -> int:
        try:
            return await shown(self)
        finally:
            self.deleteLater()

    async def submit(self, work: Callable[[], Awaitable[object]]) -> bool:
        """Show the dialog until `work` succeeds or the user cancels, so that an error loses nothing that was typed."""
        try:
            while await shown(self):
                try:
                    await work()
                except GlimmerError as error:
                    self.show_error(str(error))
                else:
                    return True
            return False
        finally:
            self.deleteLater()

    def show_error(self, message: str) -> None:
        """Show an error at the foot. Qt makes room for one line of it, so the dialog grows for the others."""
        self.banner.fail(message)
        if layout := self.layout():
            layout.activate()
            self.resize(self.width(), max(self.height(), layout.totalMinimumHeightForWidth(self.width())))


async def choose(parent: QWidget, title: str, text: str, actions: Sequence[str], *, risky: bool = False) -> int:
    return await Sheet(parent, title, label(text, wrap=True), actions=actions, risky=risky).answer()


async def pick_files(
    parent: QWidget, title: str, filters: str = "", *, mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile
) -> list[Path]:
    dialog = QFileDialog(parent.window(), title, _folder(), filters)
    dialog.setFileMode(mode)
    return await _picked(dialog)


async def pick_target(parent: QWidget, title: str, suggested: str) -> Path | None:
    dialog = QFileDialog(parent.window(), title, _folder())
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.partition(".")[2])
    dialog.selectFile(suggested)
    return next(iter(await _picked(dialog)), None)


def _folder() -> str:
    """Where the last file was picked, or else the user's documents."""
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return str(next((folder for folder in (*_used, documents) if folder.is_dir()), Path.home()))


async def _picked(dialog: QFileDialog) -> list[Path]:
    # Where the system has no picker, Qt draws one, with black arrows and narrow columns.
    for name, symbol in (
        ("toParentButton", "arrow-up"),
        ("backButton", "arrow-left"),
        ("forwardButton", "style-right"),
    ):
        for arrow in dialog.findChildren(QToolButton, name):
            arrow.setIcon(icon(symbol))
            dialog.resize(860, 520)
    for listing in dialog.findChildren(QTreeView):
        for index, width in enumerate((260, 80, 110, 170)):
            listing.setColumnWidth(index, width)
    try:
        paths = [Path(name) for name in dialog.selectedFiles()] if await shown(dialog) else []
        _used.extend(path.parent for path in paths)
        return paths
    finally:
        dialog.deleteLater()
