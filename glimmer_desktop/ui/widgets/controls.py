"""Labels, buttons and fields. Each has an accessible name, and none takes its text for markup."""

import html
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from ...protocol.conversation import DEFAULT_STRENGTH, STRENGTHS
from ...protocol.visible import visible
from ..theme import font, icon

OnClick = Callable[[], object]
# Qt lets a class have only one widget among its bases.
if TYPE_CHECKING:
    _SomeButton = QAbstractButton
else:
    _SomeButton = object


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class PressedByEnter(_SomeButton):
    """Mixed into a button, so that Enter presses it while it has the focus. A dialog would press its default one."""

    # Whether holding the key down presses it again and again.
    repeats = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not is_enter(event):
            super().keyPressEvent(event)
        elif self.repeats or not event.isAutoRepeat():
            self.click()


class _Button(PressedByEnter, QPushButton):
    repeats = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, since by then Run has become Stop, and Allow may be about another call."""


class _Wheelless:
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the page, and never changes a value that happens to pass under the pointer."""
        event.ignore()


class _Number(_Wheelless, QSpinBox): ...


class _Fraction(_Wheelless, QDoubleSpinBox): ...


class _Choice(_Wheelless, QComboBox):
    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off in the middle of a letter, with nothing to show that it goes on."""
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(visible(text))
    made.setProperty("role", role)
    if wrap:
        made.setWordWrap(True)
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # One long word must not widen the window.
        made.setMinimumWidth(40)
    return made


def set_text(widget: QLabel, text: str) -> None:
    widget.setText(visible(text))


def button(text: str, action: OnClick, symbol: str = "", role: str = "", *, name: str = "") -> QPushButton:
    """A button with text, an icon or both. `name` is its accessible name and its tooltip."""
    made = _Button(literal(text))
    made.setProperty("role", role)
    made.setAccessibleName(name or text)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setIconSize(QSize(20 if text or role == "pill" else 16, 16))
    if symbol:
        made.setIcon(icon(symbol, {"primary": "white", "danger": "bad"}.get(role, "muted")))
    if name:
        made.setToolTip(tip(name))
    made.clicked.connect(lambda: action())
    return made


def menu_button(text: str, actions: Iterable[tuple[str, OnClick]], symbol: str = "", *, name: str = "") -> QPushButton:
    made = button(text, lambda: None, symbol, name=name)
    made.setMenu(menu := QMenu(made))
    for title, action in actions:
        menu.addAction(literal(title), action)
    return made


def field(name: str, placeholder: str = "") -> QLineEdit:
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    return made


def editor(name: str, text: str = "", *, mono: bool = False) -> QPlainTextEdit:
    made = QPlainTextEdit(text)
    made.setAccessibleName(name)
    made.setTabChangesFocus(True)
    if mono:
        made.setFont(font(12, mono=True))
    return made


def text_in(box: QPlainTextEdit) -> str:
    """The text in an editor. `toPlainText` would turn a no-break space into a space."""
    return box.document().toRawText().replace("\u2029", "\n")


def choice(name: str, options: Iterable[tuple[str, Any]] = ()) -> QComboBox:
    made = _Choice()
    made.setAccessibleName(name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(6)
    set_options(made, options)
    return made


def set_options(box: QComboBox, options: Iterable[tuple[str, Any]], chosen: Any = None) -> None:
    """Replace the options without sending a signal. Unless `chosen` is given, what was chosen stays so."""
    wanted = box.currentData() if chosen is None else chosen
    box.blockSignals(True)
    box.clear()
    for text, value in options:
        box.addItem(visible(text), value)
    box.setCurrentIndex(max(box.findData(wanted), 0))
    box.blockSignals(False)


def strength_choice() -> QComboBox:
    made = choice("Reasoning strength")
    made.setFixedWidth(100)
    set_options(made, ((strength, strength) for strength in STRENGTHS), DEFAULT_STRENGTH)
    return made


def offer_strength(control: QWidget, offered: bool) -> None:
    control.setEnabled(offered)
    control.setToolTip("" if offered else "This model has no reasoning strengths.")


def number(name: str, low: int, high: int, value: int, *, unset: str = "", step: int = 1) -> QSpinBox:
    """A box for a whole number. With `unset`, the lowest value shows as that text."""
    made = _Number()
    made.setAccessibleName(name)
    made.setRange(low, high)
    made.setValue(value)
    made.setSingleStep(step)
    made.setSpecialValueText(unset)
    made.setKeyboardTracking(False)
    made.setMinimumWidth(64)
    return made


def fraction(name: str, low: float, high: float, value: float) -> QDoubleSpinBox:
    made = _Fraction()
    made.setAccessibleName(name)
    made.setRange(low, high)
    made.setSingleStep(0.05)
    made.setValue(value)
    return made


def check(text: str, *, on: bool = False) -> QCheckBox:
    made = QCheckBox(literal(text))
    made.setAccessibleName(text)
    made.setChecked(on)
    return made


def meter(name: str) -> QProgressBar:
    made = QProgressBar()
    made.setAccessibleName(name)
    made.setTextVisible(False)
    made.setRange(0, 1000)
    return made


def set_style(widget: QWidget, name: str, value: str) -> None:
    """Change a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def set_badge(badge: QLabel, text: str, tone: str) -> None:
    badge.setText(text.replace("_", " ").upper())
    badge.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    set_style(badge, "tone", tone)


def badge(text: str, tone: str = "") -> QLabel:
    set_badge(made := label(role="badge"), text, tone)
    return made


def literal(text: str) -> str:
    """Text escaped for a button or a menu, where & would mark a shortcut."""
    return visible(text).replace("&", "&&")


def tip(text: str) -> str:
    """Text escaped for a tooltip. A tooltip guesses whether its text is HTML, so it is always given HTML."""
    return "<p>" + html.escape(visible(text[:1500])).replace("\n", "<br>") + "</p>"


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(text)


class Line(QLabel):
    """One line that shortens itself to the room there is."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: str) -> None:
        self.setText(" ".join(visible(text).split()))
        self.setToolTip(tip(text) if text else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment(), shown)


class Symbol(QWidget):
    """An icon that stands by itself."""

    def __init__(self, name: str, meaning: str = "muted", side: int = 16) -> None:
        super().__init__()
        self.setFixedSize(QSize(side, side))
        self._icon = icon(name, meaning)

    def change(self, name: str, meaning: str) -> None:
        self._icon = icon(name, meaning)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def length_in_qt(text: str) -> int:
    """A text's length in Qt's units, of which a character outside the first plane, such as an emoji, takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
