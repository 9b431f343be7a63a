"""Read-only text of any length that never stalls the window: it is laid out a little at a time."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextDocument, QTextOption
from PySide6.QtWidgets import QPlainTextEdit

from ...ledger.content import ImagePart
from ...protocol.spans import spans
from ...protocol.visible import visible
from ..theme import colour, font, look, tint
from .pacing import Pacer

# Qt lays out a whole paragraph again for each change to it, so a longer one is broken.
LONGEST_BLOCK = 1500


class Ink(NamedTuple):
    """How a stretch of text is drawn. Its colours are named by their meaning in the theme."""

    colour: str = "text"
    mono: bool = False
    bold: bool = False
    italic: bool = False
    size: int = 13
    ground: str = ""
    # An image that follows the text, in a view that shows images.
    image: ImagePart | None = None


Span = tuple[Ink, str]
PLAIN, CODE = Ink(), Ink(mono=True, size=12)
HEADING = Ink("accent", bold=True)
_WIRE = {
    "control": CODE._replace(colour="bad", ground="bad"),
    "header": CODE._replace(colour="bad"),
    "preamble": CODE._replace(colour="muted"),
    "atem": CODE._replace(colour="call", ground="call"),
    "system": CODE,
}


def wire_spans(text: str) -> Iterator[Span]:
    return ((_WIRE.get(style) or CODE._replace(colour=style), part) for style, part in spans(text))


def section_spans(sections: Iterable[tuple[str, str]], body: Ink = CODE) -> Iterator[Span]:
    for number, (heading, text) in enumerate(sections):
        gap = "\n\n" if number else ""
        yield HEADING, f"{gap}{heading}\n"
        yield body, text


class PacedText(QPlainTextEdit):
    """A text view that fills in slices. Subclasses queue iterators that do a little of the work at each step."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(10)
        self._pacer = Pacer(self)
        self._pacer.worked.connect(self.worked)
        look.changed.connect(self.redraw)

    @property
    def settled(self) -> bool:
        return self._pacer.settled

    def redraw(self) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        self._pacer.clear()
        self.clear()

    def queue(self, steps: Iterator[object]) -> None:
        self._pacer.queue(steps)

    def worked(self) -> None:
        """Called after each spell of work."""


def insert(cursor: QTextCursor, ink: Ink, text: str) -> Iterator[None]:
    """Insert text at a cursor, and yield after each short stretch. A very long line is broken into blocks."""
    style, position = _format(ink._replace(image=None) if ink.image else ink, look.name), 0
    while position < len(text):
        room = LONGEST_BLOCK - cursor.positionInBlock()
        part = text[position : position + max(room, 1)]
        lines = part.split("\n", 40)
        if len(lines) > 40:
            part = part[: len(part) - len(lines[-1])]
        elif len(part) >= room and len(lines) == 1:
            part = part[: part.rfind(" ") + 1] if " " in part[-100:] else part
            position += len(part)
            cursor.insertText(visible(part) + "\n", style)
            yield
            continue
        position += len(part)
        cursor.insertText(visible(part), style)
        yield


@cache
def _format(ink: Ink, theme: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(font(ink.size, mono=ink.mono, bold=ink.bold))
    style.setFontItalic(ink.italic)
    style.setForeground(colour(ink.colour))
    if ink.ground:
        style.setBackground(tint(ink.ground, 0.14))
    return style


class TextView(PacedText):
    """Read-only styled text of any length."""

    def __init__(self, name: str, *, inset: bool = False) -> None:
        super().__init__(name)
        self.setFont(font(12, mono=True))
        if inset:
            self.setProperty("role", "inset")
        self._spans: list[Span] = []
        self._source: Iterator[Span] = iter(())

    @property
    def text(self) -> str:
        """The text as it was given, without the breaks and marks that drawing adds."""
        self._spans += (rest := list(self._source))
        if rest:
            self.redraw()
        return "".join(text for _, text in self._spans)

    def show_spans(self, source: Iterable[Span]) -> None:
        self._spans, self._source = [], iter(source)
        self.redraw()

    def show_text(self, text: str, ink: Ink = CODE) -> None:
        self.show_spans([(ink, text)])

    def redraw(self) -> None:
        self.reset()
        self.queue(self._drawing())

    def show_white_space(self, wanted: bool) -> None:
        option = self.document().defaultTextOption()
        marks = QTextOption.Flag.ShowTabsAndSpaces | QTextOption.Flag.ShowLineAndParagraphSeparators
        option.setFlags(marks if wanted else QTextOption.Flag(0))
        self.document().setDefaultTextOption(option)

    def find_next(self, words: str, *, from_start: bool = False) -> bool:
        top = QTextCursor(self.document())
        starts = [top] if from_start else [self.textCursor(), top]
        for cursor in starts:
            if not (found := self.document().find(words, cursor, QTextDocument.FindFlag(0))).isNull():
                self.setTextCursor(found)
                self.centerCursor()
                return True
        return False

    def insert_span(self, cursor: QTextCursor, span: Span) -> Iterator[None]:
        return insert(cursor, *span)

    def _drawing(self) -> Iterator[None]:
        cursor, at_start = QTextCursor(self.document()), True
        for span in chain(list(self._spans), self._taken()):
            for _ in self.insert_span(cursor, span):
                if at_start:  # Or the view's own cursor would be pushed along by the text.
                    self.moveCursor(QTextCursor.MoveOperation.Start)
                    at_start = False
                yield

    def _taken(self) -> Iterator[Span]:
        for span in self._source:
            self._spans.append(span)
            yield span
