"""A large button with a title and a sentence."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from ..theme import colour
from .controls import Line, PressedByEnter, Symbol, label
from .layout import column, row


class Option(PressedByEnter, QAbstractButton):
    """One of a few things to do next. A click, Space or Enter picks it."""

    repeats = False

    def __init__(self, symbol: str, title: str, detail: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        heading, words = Line("strong"), label(detail, "small", wrap=True)
        heading.say(title)
        for text in (heading, words):
            text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        texts = column(None, heading, words, None, spacing=2)
        layout = row(Symbol(symbol, "accent", 18), (texts, 1), Symbol("style-right", "faint", 14), spacing=12)
        layout.setContentsMargins(14, 9, 12, 9)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            width = 2 if self.hasFocus() else 1
            painter.setPen(QPen(colour("accent" if self.hasFocus() else "border"), width))
            painter.setBrush(colour("hover" if self.underMouse() else "surface"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2), 9, 9)
