"""Where the user writes, and how full the context is."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from ...console.session import NEARLY_FULL
from ...views.progress import thousands
from ..widgets.controls import label, meter, set_style
from ..widgets.layout import Item, column, row


class MessageBox(QPlainTextEdit):
    """The box that the user writes in. Enter sends, and it grows with its text."""

    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Message")
        self.setPlaceholderText("Ask about your records. Enter sends; Shift+Enter starts a new line.")
        self.setTabChangesFocus(True)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.submitted.emit()

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), 1), 8)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 22)


class Composer(QFrame):
    """The message box and its buttons in one frame, which shows when the box has the keyboard."""

    def __init__(self, box: MessageBox, *controls: Item) -> None:
        super().__init__()
        self.setObjectName("composer")
        self.setLayout(column(box, row(*controls, spacing=4), spacing=0, margin=6))
        box.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            set_style(self, "tone", "focus" if event.type() == QEvent.Type.FocusIn else "")
        return False


class ContextMeter(QWidget):
    """How much of the context a conversation has used."""

    def __init__(self) -> None:
        super().__init__()
        self.bar, self.words = meter("Context used"), label(role="small")
        self.bar.setFixedWidth(90)
        self.setLayout(row(self.words, self.bar, margin=6))
        self.hide()

    def show_use(self, used: int | None, context: int | None) -> None:
        self.setVisible(bool(used and context))
        if used and context:
            self.words.setText(f"Context {thousands(used)} of {thousands(context)}")
            self.bar.setValue(min(1000 * used // context, 1000))
            set_style(self.bar, "tone", "warn" if used >= NEARLY_FULL * context else "")
