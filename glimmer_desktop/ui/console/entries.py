"""The widget for each kind of entry in a conversation."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from ...console.citations.sources import Place
from ...console.proposing import proposal_in
from ...ledger.content import Blobs, images_in
from ...protocol.visible import visible
from ...views.calls import CallLine
from ...views.conversation import Entry
from ...views.describing import action_sections
from ...views.parts import returned_documents
from ...wording import plural
from ..page import Page
from ..theme import font
from ..widgets.banner import for_window
from ..widgets.controls import Symbol, button, copy_text, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import add, clear, column, holder, row
from ..widgets.prose import BODY, Prose
from ..widgets.rich_copy import copy_rich
from ..widgets.text import CODE, PLAIN, Ink, TextView, section_spans
from ..widgets.tiles import Tiles
from .citations import CitedProse, Findings, open_place
from .fold_line import INDENT, FoldLine
from .proposal import proposal_card
from .results import result_card

# Of a longer message only this much is shown, and the rest is a click away.
_LONGEST_MESSAGE = 3000
_LATEST_THOUGHT = 70


class Surroundings(NamedTuple):
    """What an entry can ask of the conversation that it is in."""

    page: Page
    workspace: str
    # Keeps the conversation from scrolling under the reader.
    hold: Callable[[], None]
    # None where the conversation can only be read.
    edit_message: Callable[[int], None] | None
    show_bytes: Callable[[int], None]
    # Is told the ledger row of a call that the reader unfolds.
    unfolded: Callable[[int], None]
    blobs: Blobs


class EntryView(QWidget):
    """One entry, which `refresh` brings up to date."""

    def __init__(self, entry: Entry, around: Surroundings, margins: tuple[int, int] = (1, 1)) -> None:
        super().__init__()
        self.entry, self._around, self.body = entry, around, column(spacing=4)
        self.body.setContentsMargins(0, margins[0], 0, margins[1])
        self.setLayout(self.body)

    def refresh(self) -> None:
        """Show what has been added to the entry."""

    def offer(self, menu: QMenu) -> None:
        menu.addAction("Copy", lambda: copy_text(self.entry.text))

    def _prose(self, name: str) -> Prose:
        prose = Prose(name)
        prose.copyAvailable.connect(self._selected)
        return prose

    def _selected(self, has_selection: bool) -> None:
        if has_selection:
            self._around.hold()
        else:
            self.refresh()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for prose in self.findChildren(Prose):
            if prose.textCursor().hasSelection():
                menu.addAction("Copy selection", prose.copy)
        self.offer(menu)
        menu.addAction("Show wire bytes", lambda: self._around.show_bytes(self.entry.step))
        menu.popup(event.globalPos())


class Message(EntryView):
    """What the user said, in a bubble at the right."""

    def __init__(self, entry: Entry, around: Surroundings) -> None:
        super().__init__(entry, around, (10, 8))
        text, prose = entry.text[:_LONGEST_MESSAGE], self._prose("You said")
        prose.add_spans([(BODY, text)])
        metrics = QFontMetrics(font(BODY.size))
        self._natural_width = max(metrics.horizontalAdvance(line[:300]) for line in visible(text).split("\n")) + 32
        inner = column(prose)
        inner.setContentsMargins(14, 9, 14, 8)
        if len(text) < len(entry.text):
            words = f"Show all {len(entry.text):,} characters"
            add(inner, row(button(words, lambda: around.page.start(self._show_all()), role="link"), None))
            self._natural_width = max(self._natural_width, 240)
        self._bubble = holder(inner, "bubble")
        if entry.attached:
            add(self.body, Tiles(around.page.state, entry.attached, around.blobs, at_right=True))
        add(self.body, row(None, self._bubble))
        if not text:
            self._bubble.hide()

    def offer(self, menu: QMenu) -> None:
        super().offer(menu)
        if edit := self._around.edit_message:
            menu.addAction("Edit and resend", lambda: edit(self.entry.message))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._bubble.setFixedWidth(min(self._natural_width, self.width() * 4 // 5))

    async def _show_all(self) -> None:
        view = TextView("Your message", inset=True)
        view.setMinimumHeight(380)
        view.show_text(self.entry.text, PLAIN)
        await Sheet(self, "Your message", (view, 1), width=720).answer()


class Answer(EntryView):
    """What the model said to the user."""

    def __init__(self, entry: Entry, around: Surroundings) -> None:
        super().__init__(entry, around, (6, 4))
        self.prose, self._can_copy = CitedProse("The model said", self._open), False
        self.prose.copyAvailable.connect(self._selected)
        self.findings: Findings | None = None
        add(self.body, self.prose)

    def refresh(self) -> None:
        self.prose.grow_markdown_to(self.entry.text, is_complete=self.entry.is_closed)
        if self.entry.findings and not self.findings:
            self.findings = Findings(self.entry.findings, self._open, self._around.hold)
            self.body.insertWidget(1, self.findings)
            self.prose.link(self.entry.text, self.entry.findings)
        if self.entry.is_last_word and not self._can_copy:
            self._can_copy = True
            add(self.body, row(button("Copy", self._copy, "copy", "faint", name="Copy the answer"), None))

    def offer(self, menu: QMenu) -> None:
        menu.addAction("Copy", self._copy)
        menu.addAction("Copy as Markdown", lambda: copy_text(visible(self.entry.text)))

    def _copy(self) -> None:
        copy_rich(self.entry.text)

    def _open(self, place: Place) -> None:
        around = self._around
        around.page.start(open_place(around.page, around.workspace, place, around.blobs), replacing=open_place)


class Remark(EntryView):
    """A note or a problem of our own."""

    def __init__(self, entry: Entry, around: Surroundings) -> None:
        super().__init__(entry, around, (6, 6))
        prose = self._prose(entry.kind.capitalize())
        prose.add_spans([(Ink(entry.kind), for_window(entry.text))])
        symbol = Symbol("triangle-alert" if entry.kind == "problem" else "info", entry.kind, 15)
        add(self.body, row(column(symbol, None), (prose, 1), spacing=9))


class _Folded(EntryView):
    """An entry that is one line until it is unfolded."""

    def __init__(self, entry: Entry, around: Surroundings) -> None:
        super().__init__(entry, around)
        self.fold = FoldLine()
        self.fold.setChecked(entry.is_open)
        self.fold.toggled.connect(self._toggled)
        add(self.body, self.fold)

    def _toggled(self, is_open: bool) -> None:
        self.entry.is_open = is_open
        if self.entry.is_closed:  # Whoever opens what is still being written wants to follow it.
            self._around.hold()
        self.refresh()
        if is_open and self.entry.action:
            self._around.unfolded(self.entry.action.seq)


class Reasoning(_Folded):
    """What the model thought. While it goes on, the line has its latest words."""

    def __init__(self, entry: Entry, around: Surroundings) -> None:
        super().__init__(entry, around)
        self._shown: tuple[QWidget, Prose] | None = None

    def refresh(self) -> None:
        entry = self.entry
        if entry.is_closed:
            words, outcome = "Reasoned", plural(len(entry.text.split()), "word")
        else:
            words, outcome = "Reasoning…", "" if entry.is_open else _latest_words(entry.text)
        self.fold.show_line(CallLine(words, outcome, "reasoning", "lightbulb"))
        if entry.is_open and not self._shown:
            inner = column(prose := self._prose("Reasoning"))
            inner.setContentsMargins(INDENT - 12, 2, 0, 4)
            self._shown = holder(inner, "thought"), prose
            add(self.body, self._shown[0])
        if self._shown:
            self._shown[0].setVisible(entry.is_open)
            if entry.is_open:
                self._shown[1].grow_to(entry.text, Ink("muted"))


class Call(_Folded):
    """A call, with its arguments, its decision and its result behind the line, and its table or chart below."""

    def __init__(self, entry: Entry, around: Surroundings) -> None:
        super().__init__(entry, around)
        self.card: QWidget | None = None
        self._details = column()
        self._detailed: object = None
        self._tiles: Tiles | None = None
        add(self.body, self._details)

    def refresh(self) -> None:
        entry, action = self.entry, self.entry.action
        self.fold.is_chosen = entry.is_chosen
        self.fold.show_line(entry.line)
        state = (action.decided, action.returned) if action else entry.is_closed
        if (wanted := (state,) if entry.is_open else None) != self._detailed:
            self._detailed = wanted
            clear(self._details)
            if entry.is_open:
                add(self._details, self._detail())
        if action and not self._tiles and (images := images_in(action.parts)):
            self._tiles = Tiles(self._around.page.state, returned_documents(images), self._around.blobs, at_right=False)
            (indented := column(self._tiles)).setContentsMargins(INDENT, 0, 0, 6)
            add(self.body, indented)
        job = proposal_in(action) if action else None
        is_wanted = entry.is_open or entry.shows_result or bool(job)
        if job and not self.card:
            self.card = proposal_card(self._around.page, self._around.workspace, job)
            add(self.body, self.card)
        if entry.result and is_wanted and not self.card:
            self.card = result_card(self._around.page, self._around.workspace, entry.result, self._around.hold)
            add(self.body, self.card)
        if self.card:
            self.card.setVisible(is_wanted)
            self.body.setContentsMargins(0, 1, 0, 8 if is_wanted else 1)

    def _detail(self) -> QWidget:
        action, text = self.entry.action, TextView("Details of the call")
        sections = list(action_sections(action)) if action else [("As far as it is written", self.entry.text)]
        if action and not (action.settled or self.entry.is_over):
            sections = [section for section in sections if section[1] != action.result]
        text.show_spans(section_spans(sections, CODE))
        lines = sum(2 + body.count("\n") + len(body) // 100 + 1 for _, body in sections)
        text.setFixedHeight(min(lines * 16 + 14, 230))
        name = label(f"Row {action.seq} · {action.tool[:80]}" if action else "Not yet a call", "small")
        wire = button("Wire bytes", lambda: self._around.show_bytes(self.entry.step), role="link")
        head = row(name, None, wire)
        head.setContentsMargins(11, 8, 8, 0)
        return holder(column(head, text, spacing=0), "detail")


def _latest_words(text: str) -> str:
    """The last of a text, in stretches that stay still long enough to be read."""
    end = len(text) - len(text) % (4 * _LATEST_THOUGHT) or len(text)
    start = max(end - _LATEST_THOUGHT, 0) if len(text) >= 4 * _LATEST_THOUGHT else 0
    words = text[start : start + _LATEST_THOUGHT]
    return words.partition(" ")[2] if start else words


def view_of(entry: Entry, around: Surroundings) -> EntryView:
    kinds = {"user": Message, "answer": Answer, "reasoning": Reasoning, "call": Call}
    view = kinds.get(entry.kind, Remark)(entry, around)
    view.refresh()
    return view
