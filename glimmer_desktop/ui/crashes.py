"""Show an unexpected exception, and log it."""

import asyncio
import sys
import threading
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from ..errors import GlimmerError
from ..storage.log import log_crash
from .widgets.controls import button, copy_text, label
from .widgets.dialogs import Sheet
from .widgets.layout import row
from .widgets.text import TextView

if TYPE_CHECKING:
    from .window import MainWindow


class Crashes(QObject):
    """Logs each unexpected exception, and shows it in a dialog."""

    _happened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.window: MainWindow | None = None
        self.dialog: Sheet | None = None
        self._happened.connect(self._show)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda failure: self.report(failure.exc_value or failure.exc_type())
        asyncio.get_running_loop().set_exception_handler(
            lambda loop, context: self.report(context.get("exception") or RuntimeError())
        )

    def report(self, error: BaseException) -> None:
        """Log and show an exception. It can be called from any thread."""
        self._happened.emit(error)

    def _show(self, error: BaseException) -> None:
        if isinstance(error, GlimmerError) and self.window:
            self.window.banner.fail(str(error))
            return
        details, path = log_crash(error)
        if sys.stderr:
            print(details, file=sys.stderr)
        if self.dialog or not self.window:
            return
        view = TextView("Details", inset=True)
        view.setMinimumHeight(260)
        view.show_text(details)
        logged = f" They are also in {path}." if path else ""
        words = label(
            "This is a fault in Glimmer Desktop. What was stored is safe. The details hold none of your "
            f"records.{logged}",
            wrap=True,
        )
        copy = row(button("Copy details", lambda: copy_text(details), "copy"), None)
        self.dialog = Sheet(self.window, "Something went wrong", words, (view, 1), copy, width=680)
        self.dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.dialog.finished.connect(lambda: setattr(self, "dialog", None))
        self.dialog.open()
