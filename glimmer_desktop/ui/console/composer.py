"""Where the user writes, and how full the context is."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from ...console.attachments import Attachment, tokens_of
from ...console.session import NEARLY_FULL
from ...views.progress import thousands
from ..page import Page
from ..theme import icon
from ..widgets.controls import button, is_enter, label, meter, set_style, text_in
from ..widgets.layout import Item, column, row
from .tray import Tray, can_attach


class Written(NamedTuple):
    """A message as it stands in the composer."""

    text: str = ""
    attachments: tuple[Attachment, ...] = ()


class MessageBox(QPlainTextEdit):
    """The box that the user writes in. Enter sends, and it grows with its text."""

    submitted = Signal()
    # Carries the `QMimeData` of files or an image that were dropped or pasted.
    given = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Message")
        self.setPlaceholderText("Ask about your records. Enter sends; Shift+Enter starts a new line.")
        self.setTabChangesFocus(True)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not is_enter(event):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.submitted.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return can_attach(source) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if can_attach(source):
            self.given.emit(source)
        else:
            super().insertFromMimeData(source)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), 1), 8)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 22)


class Composer(QFrame):
    """The message box, its attachments and its buttons in one frame, which shows when the box has the keyboard."""

    # Carries what is `Written`.
    submitted = Signal(object)

    def __init__(self, page: Page, *controls: Item) -> None:
        super().__init__()
        self.setObjectName("composer")
        self._state = page.state
        self.box, self.tray, self.context = MessageBox(), Tray(page), ContextMeter()
        self._send = button("Send", self._send_or_stop, "send-horizontal", "primary")
        attach = button("", lambda: page.start(self.tray.pick()), "clip", "quiet", name="Attach an image or a document")
        buttons = row(attach, *controls, None, self.context, self._send, spacing=4)
        self.setLayout(column(self.tray, self.box, buttons, spacing=0, margin=6))
        # The message that is being edited, counted from 1, and what was being written before.
        self.editing: int | None = None
        self._set_aside = Written()
        self._is_working = self._sends_once_read = False
        self._used: int | None = None
        self._context: int | None = None
        self.box.installEventFilter(self)
        self.box.submitted.connect(self._submit)
        self.box.given.connect(self.tray.take)
        self.box.textChanged.connect(self._hold_back)
        self.tray.setFocusProxy(self.box)
        self.tray.lost_one.connect(self._hold_back)
        self.tray.changed.connect(self._tray_changed)

    @property
    def written(self) -> Written:
        return Written(text_in(self.box).strip(), self.tray.attachments)

    def put(self, written: Written) -> None:
        self.box.setPlainText(written.text)
        self.tray.put(written.attachments)

    def edit(self, message: int, written: Written) -> None:
        if not self.editing:
            self._set_aside = self.written
        self.editing = message
        self.put(written)
        self.box.setFocus()

    def cancel_edit(self) -> None:
        self.editing = None
        self.put(self._set_aside)

    def clear_sent(self, sent: Written) -> None:
        """Take a message away now that it is stored. Until then, a failure leaves it here."""
        if self.written.text == sent.text:
            self.box.clear()
            self.tray.drop(sent.attachments)

    def show_state(self, *, is_working: bool, used: int | None, context: int | None) -> None:
        self._is_working, self._used, self._context = is_working, used, context
        to_send = "Resend" if self.editing else "Send"
        self._send.setText(text := "Stop" if is_working else to_send)
        self._send.setAccessibleName(text)
        self._send.setIcon(icon("square" if is_working else "send-horizontal", "white"))
        self._show_use()

    def _show_use(self) -> None:
        self.context.show_use(self._used, self._context, tokens_of(self.tray.parts, sees=self.tray.sees))

    def _send_or_stop(self) -> None:
        if self._is_working:
            self._state.stop_activity()
        else:
            self._submit()

    def _submit(self) -> None:
        """Send the message, or if a file is still being read, do so once it is."""
        if not self._is_working:
            self._sends_once_read = self.tray.is_reading
            if not self.tray.is_reading and any(self.written):
                self.submitted.emit(self.written)

    def _hold_back(self) -> None:
        self._sends_once_read = False

    def _tray_changed(self) -> None:
        self._show_use()
        if self._sends_once_read:
            self._submit()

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

    def show_use(self, used: int | None, context: int | None, attached: int = 0) -> None:
        """`attached` are the tokens of what is about to be sent."""
        total = (used or 0) + attached
        self.setVisible(bool(total and context))
        if total and context:
            self.words.setText(
                f"Context {' + '.join(map(thousands, filter(None, (used, attached))))} of {thousands(context)}"
            )
            self.bar.setValue(min(1000 * total // context, 1000))
            set_style(self.bar, "tone", "warn" if total >= NEARLY_FULL * context else "")
