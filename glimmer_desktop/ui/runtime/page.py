"""Choose what runs the model, and check it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ...runtimes.kinds import Found
from ..page import Page
from ..state import State
from ..widgets.controls import button, label
from ..widgets.layout import add, card, column, row, scrolled, tabs
from ..widgets.text import TextView
from .doctor import DoctorPanel
from .models import ModelsPanel
from .servers import ServersPanel


class RuntimePage(Page):
    """The Runtime page: connecting, the built-in models, the doctor, and the built-in server's log."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.servers, self.models, self.doctor = ServersPanel(self), ModelsPanel(self), DoctorPanel(self)
        self.log = TextView("Server log")
        self.log.setPlaceholderText("The built-in llama-server's log appears here once it has been started.")
        others = column(self._built_in_card(), self.servers.steps, None, spacing=12)
        connect = scrolled(row((self.servers, 6), (others, 5), spacing=12))
        self.tabs = tabs(
            "Runtime views",
            ("Connect", connect),
            ("Models", self.models),
            ("Doctor", self.doctor),
            ("Server log", card(self.log, margin=2)),
        )
        add(self.body, (self.tabs, 1))
        self._poll = QTimer(self, interval=1000)
        self._poll.timeout.connect(self._show_log)
        if state.runtime and not state.runtime.url:
            self.tabs.setCurrentWidget(self.models)
        self.tabs.currentChanged.connect(self._show_tab)

    def arrive(self, where: Found | None) -> None:
        if self.servers.found is None:
            self.servers.look()
        if where:
            self.tabs.setCurrentIndex(0)
            self.servers.take(where)
        self._show_tab()

    def _built_in_card(self) -> QWidget:
        about = (
            "No server of your own? The app can install llama.cpp, download Glimmer, and start and stop it for you.\n\n"
            "It also runs the models that LM Studio, Ollama or Hugging Face have already put on this machine."
        )
        choose = button("Choose a model", lambda: self.tabs.setCurrentWidget(self.models), "cpu")
        return card(label("Built-in runtime", "title"), label(about, "muted", wrap=True), row(choose, None), spacing=12)

    def _show_tab(self) -> None:
        if self.tabs.currentWidget() is self.models:
            self.models.look()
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
