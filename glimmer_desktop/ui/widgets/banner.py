"""A message in place, with what can be done about it; and what an empty view says."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from ...protocol.visible import visible
from .controls import OnClick, Symbol, button, label, set_style
from .layout import clear, column, row

_SYMBOLS = {"bad": "triangle-alert", "warn": "triangle-alert", "good": "circle-check", "accent": "info"}
# Messages are shared with the commands, and name their options.
_OPTION = re.compile(r" \(--[a-z][^)]*\)")


def for_window(message: str) -> str:
    return visible(_OPTION.sub("", message))


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label(wrap=True)
        self._symbol, self._actions = Symbol("info"), row()
        self._dismiss = button("", self.hide, "x", "quiet", name="Dismiss")
        layout = row(self._symbol, (self.message, 1), self._actions, self._dismiss, spacing=10)
        layout.setContentsMargins(12, 6, 6, 6)
        self.setLayout(layout)
        self.hide()

    def tell(self, message: str, tone: str = "accent", actions: Sequence[tuple[str, OnClick]] = ()) -> None:
        self.message.setText(for_window(message)[:1500])
        self._symbol.change(_SYMBOLS[tone], tone)
        set_style(self, "tone", tone)
        clear(self._actions)
        for text, action in reversed(actions):
            self._actions.insertWidget(0, made := button(text, self.hide))
            self.setTabOrder(self._dismiss, made)
            made.clicked.connect(lambda _=False, action=action: action())
        self.show()

    def fail(self, message: str) -> None:
        self.tell(message, "bad")

    def warn(self, message: str) -> None:
        self.tell(message, "warn")


def empty_state(symbol: str, title: str, text: str, *actions: QWidget) -> QWidget:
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
