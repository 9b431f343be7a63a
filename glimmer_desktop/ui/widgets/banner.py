"""A message in place, with what can be done about it; and what an empty view says."""

import re
from collections.abc import Sequence
from enum import Enum

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from ...protocol.visible import visible
from .controls import OnClick, Symbol, button, label, set_style
from .layout import clear, column, row

_SYMBOLS = {"bad": "triangle-alert", "warn": "triangle-alert", "good": "circle-check", "accent": "info"}
# Messages are shared with the commands, and name their options.
_OPTION = re.compile(r" \(--[a-z][^)]*\)")


def for_window(message: str) -> str:
    """A message without its mentions of command options, and with hidden characters made visible."""
    return visible(_OPTION.sub("", message))


class Banner(QFrame):
    """One message at the top of a page or the foot of a dialog, with buttons for what can be done about it."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label(wrap=True)
        self._topic: Enum | None = None
        self._symbol, self._actions = Symbol("info"), row()
        self._dismiss = button("", self.hide, "x", "quiet", name="Dismiss")
        layout = row(self._symbol, (self.message, 1), self._actions, self._dismiss, spacing=10)
        layout.setContentsMargins(12, 6, 6, 6)
        self.setLayout(layout)
        self.hide()

    def tell(
        self,
        message: str,
        tone: str = "accent",
        actions: Sequence[tuple[str, OnClick]] = (),
        *,
        topic: Enum | None = None,
    ) -> None:
        """Show a message in place of any other. With a `topic`, it can be withdrawn once it no longer holds."""
        self._topic = topic
        self.message.setText(for_window(message)[:1500])
        self._symbol.change(_SYMBOLS[tone], tone)
        set_style(self, "tone", tone)
        clear(self._actions)
        for text, action in actions:
            self._actions.addWidget(made := button(text, self.hide))
            # The first brings the button to the banner's place in the order, and the second puts Dismiss last.
            self.setTabOrder(self._dismiss, made)
            self.setTabOrder(made, self._dismiss)
            made.clicked.connect(lambda _=False, action=action: action())
        self.show()

    def withdraw(self, topic: Enum) -> None:
        """Hide the message if it is on this topic, and leave any other."""
        if self._topic is topic:
            self.hide()

    def fail(self, message: str) -> None:
        self.tell(message, "bad")

    def warn(self, message: str) -> None:
        self.tell(message, "warn")


def empty_state(symbol: str, title: str, text: str, *actions: QWidget) -> QWidget:
    """What a view shows while it has nothing: an icon, a title, a sentence and some buttons."""
    heading, words = label(title, "title"), label(text, "muted", wrap=True)
    for line in (heading, words):
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
    words.setFixedWidth(380)
    widget = QWidget()
    widget.setLayout(
        column(
            None,
            row(None, Symbol(symbol, "faint", 36), None),
            heading,
            row(None, words, None),
            row(None, *actions, None),
            None,
            spacing=10,
        )
    )
    return widget
