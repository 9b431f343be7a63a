"""Choose what runs the model, and check it."""

from PySide6.QtCore import QTimer

from ...runtimes.kinds import Found
from ..page import Page
from ..state import State
from ..widgets.layout import add, card, row, scrolled, tabs
from ..widgets.text import TextView
from .built_in import BuiltInPanel
from .doctor import DoctorPanel
from .servers import ServersPanel


class RuntimePage(Page):
    """The Runtime page: connecting, the doctor, and the built-in server's log."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.servers, self.built_in, self.doctor = ServersPanel(self), BuiltInPanel(self), DoctorPanel(self)
        self.log = TextView("Server log")
        self.log.setPlaceholderText("The built-in llama-server's log appears here once it has been started.")
        connect = scrolled(row((self.servers, 6), (self.built_in, 5), spacing=12))
        self.tabs = tabs(
            "Runtime views", ("Connect", connect), ("Doctor", self.doctor), ("Server log", card(self.log, margin=2))
        )
        add(self.body, (self.tabs, 1))
        self._poll = QTimer(self, interval=1000)
        self._poll.timeout.connect(self._show_log)
        self.tabs.currentChanged.connect(self._show_log)

    def arrive(self, where: Found | None) -> None:
        if self.servers.found is None:
            self.servers.look()
        if where:
            self.tabs.setCurrentIndex(0)
            self.servers.take(where)
        self._show_log()

    def _show_log(self) -> None:
        if not self.log.isVisible():
            self._poll.stop()
            return
        self._poll.start()
        # Newest first, so that what matters is in sight without scrolling.
        text = "\n".join(reversed(self.state.app.connector.log.copy()))
        reading = self.log.verticalScrollBar().value() or self.log.textCursor().hasSelection()
        if text != self.log.text and not reading:
            self.log.show_text(text)
