"""The one-line button that stands for a call or for reasoning."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from ...protocol.visible import visible
from ...views.calls import CallLine
from ..theme import colour, icon, tint
from ..widgets.controls import PressedByEnter

_LINE_HEIGHT, INDENT = 28, 26


class FoldLine(PressedByEnter, QAbstractButton):
    """One line in a channel's colour, which unfolds at a click, Space or Enter."""

    # The share of the line that its outcome can claim.
    OUTCOME_SHARE = 0.5

    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.line, self.is_chosen = CallLine("", "", "call", "plug"), False

    def show_line(self, line: CallLine) -> None:
        words, outcome = (" ".join(visible(text).split()) for text in (line.words, line.outcome))
        self.line = line._replace(words=words, outcome=outcome)
        self.setAccessibleName(words)
        self.setAccessibleDescription(outcome)
        self.update()

    def last_symbol(self) -> str:
        return "chevron-up" if self.isChecked() else "chevron-down"

    def sizeHint(self) -> QSize:
        return QSize(200, _LINE_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        line, metrics, room = self.line, self.fontMetrics(), self.width() - INDENT - 36
        # How the call came out is never pushed out of sight by its words.
        kept = min(metrics.horizontalAdvance(line.outcome), int(room * self.OUTCOME_SHARE))
        words = metrics.elidedText(line.words, Qt.TextElideMode.ElideRight, room - kept)
        start = INDENT + metrics.horizontalAdvance(words) + (10 if line.outcome else 0)
        outcome = metrics.elidedText(line.outcome, Qt.TextElideMode.ElideRight, self.width() - start - 24)
        end = start + metrics.horizontalAdvance(outcome)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() or self.hasFocus() or self.is_chosen:
                painter.setPen(colour("accent") if self.hasFocus() else Qt.PenStyle.NoPen)
                painter.setBrush(tint(line.colour, 0.16 if self.is_chosen else 0.09))
                painter.drawRoundedRect(QRectF(0.5, 0.5, end + 22, _LINE_HEIGHT - 1), 7, 7)
            icon(line.symbol, line.colour).paint(painter, QRect(4, 6, 15, 15))
            for x, text, meaning in ((INDENT, words, line.colour), (start, outcome, "muted")):
                painter.setPen(colour(meaning))
                painter.drawText(QRect(x, 0, self.width(), _LINE_HEIGHT), Qt.AlignmentFlag.AlignVCenter, text)
            if symbol := self.last_symbol():
                icon(symbol, "faint").paint(painter, QRect(end + 5, 8, 13, 13))
