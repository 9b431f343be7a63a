"""One set of colours, type and icons, in light and dark."""

from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, QObject, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from ..bundled import RESOURCES
from ..storage.preferences import Theme
from ..views.charts import Palette, palette

GAP, PADDING = 8, 16
OUTCOME_TONES = {"passed": "good", "finished": "muted", "failed": "bad", "running": "accent", "not_run": "muted"}
OUTCOME_ICONS = {
    "passed": "circle-check",
    "finished": "circle-check",
    "failed": "circle-x",
    "running": "circle-dashed",
    "not_run": "circle-minus",
}


class _Look(QObject):
    changed = Signal()
    name = ""
    # The window wears it, not the application: then Qt would style a widget anew for each container it is put into.
    sheet = ""

    @property
    def colours(self) -> Palette:
        return palette(self.name or "light")


look = _Look()


def apply(application: QApplication, choice: Theme) -> None:
    system = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    name = system if choice == "system" else choice
    if name == look.name:
        return
    if not look.name:
        for path in sorted((RESOURCES / "fonts").iterdir()):
            QFontDatabase.addApplicationFont(str(path))
        application.setStyle("Fusion")
        application.setFont(font())
    look.name = name
    roles = QPalette.ColorRole
    colours = QPalette(colour("surface"), colour("page"))
    for role, meaning in (
        *((role, "text") for role in (roles.WindowText, roles.Text, roles.ButtonText, roles.HighlightedText)),
        (roles.Base, "surface"),
        (roles.Highlight, "chosen"),
        (roles.PlaceholderText, "faint"),
    ):
        colours.setColor(role, colour(meaning))
    application.setPalette(colours)
    tints = {f"{tone}_tint": tint(tone, 0.13).name() for tone in ("good", "bad", "warn", "user")}
    tints["focus_tint"] = tint("accent", 0.22).name()
    sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8").partition("*/")[2])
    look.sheet = sheet.substitute(look.colours | tints, icons=(RESOURCES / "icons").as_posix())
    look.changed.emit()


def colour(meaning: str) -> QColor:
    return QColor(look.colours.get(meaning, meaning))


def tint(meaning: str, strength: float) -> QColor:
    """A little of a colour, over the surface."""
    top, ground = colour(meaning), colour("surface")
    pairs = ((top.redF(), ground.redF()), (top.greenF(), ground.greenF()), (top.blueF(), ground.blueF()))
    return QColor.fromRgbF(*(mine * strength + under * (1 - strength) for mine, under in pairs))


def font(size: int = 13, *, mono: bool = False, bold: bool = False) -> QFont:
    made = QFont("JetBrains Mono" if mono else "Inter")
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    # A ligature would draw <| as one triangle, and -> as an arrow.
    made.setFeature(QFont.Tag("calt"), 0)
    return made


def outcome_tone(outcome: str) -> str:
    return OUTCOME_TONES.get(outcome, "warn")


def outcome_icon(outcome: str, *, faint: bool = False) -> QIcon:
    return icon(OUTCOME_ICONS.get(outcome, "circle-alert"), "faint" if faint else outcome_tone(outcome))


class _Drawn(QIconEngine):
    """Draws at the size and in the theme of the moment, so an icon is always sharp and never needs replacing."""

    def __init__(self, name: str, meaning: str) -> None:
        super().__init__()
        self._name, self._meaning = name, meaning

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = round(rect.height() * painter.device().devicePixelRatioF())
        square = QRect(rect.x(), rect.y(), rect.height(), rect.height())
        painter.drawPixmap(square, _pixmap(self._name, self._colour(mode, state), side, side))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return QPixmap(_pixmap(self._name, self._colour(mode, state), size.width(), size.height()))

    def clone(self) -> QIconEngine:
        return _Drawn(self._name, self._meaning)

    def _colour(self, mode: QIcon.Mode, state: QIcon.State) -> str:
        if mode == QIcon.Mode.Disabled:
            return colour("faint").name()
        chosen = state == QIcon.State.On and self._meaning == "muted"
        return colour("accent" if chosen else self._meaning).name()


@cache
def icon(name: str, meaning: str = "muted") -> QIcon:
    return QIcon(_Drawn(name, meaning))


@cache
def _pixmap(name: str, stroke: str, width: int, height: int) -> QPixmap:
    """An icon drawn at the left of a pixmap. The rest stays empty, as the gap before a button's text."""
    svg = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", stroke.encode())
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg)).render(painter, QRectF(0, 0, height, height))
    return pixmap
