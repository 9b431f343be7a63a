"""Edit a draft, with marks that follow the typing."""

import asyncio
from collections.abc import Sequence

from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from ...console.outbox import Background
from ...console.records import on_workspace
from ...privacy.marks import Mark
from ...workspace.outbox import Draft, Outbox, one_line
from ..page import Page
from ..theme import colour, font, tint
from ..widgets.controls import editor, field, length_in_qt, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import column, form
from ..widgets.marks import TONES, FoundList, found_in, planted_lines, with_planted

_TYPING_PAUSE = 0.2


class DraftEditor(QWidget):
    """A draft's three fields, and the marks of what is in them now."""

    def __init__(self, page: Page, draft: Draft, background: Background | None) -> None:
        super().__init__()
        self._page, self._draft, self._background = page, draft, background
        self.to, self.subject, self.body = field("To"), field("Subject"), editor("Body", draft.body)
        for line, text in ((self.to, draft.to), (self.subject, draft.subject)):
            line.setMaxLength(2**30)
            line.setText(text)
            line.setCursorPosition(0)
            line.textChanged.connect(self._changed)
        self.body.setFont(font(14))
        self.body.setMinimumHeight(220)
        self.body.textChanged.connect(self._changed)
        self.found = FoundList(page.state, linked=False, width=230)
        self.found.setFixedHeight(116)
        if not background:
            self.found.empty = "This draft cannot be checked, since its conversation is no longer in the history."
        self.setLayout(column(form(("To", self.to), ("Subject", self.subject)), (self.body, 1), self.found))
        self._changed()

    @property
    def texts(self) -> dict[str, str]:
        # An editor changes line ends, so a body that was not touched is kept as it is stored.
        body = text_in(self.body) if self.body.document().isModified() else self._draft.body
        return {"to": one_line(self.to.text()), "subject": one_line(self.subject.text()), "body": body}

    def _changed(self) -> None:
        if self._background:
            self._page.start(self._mark(self._background), replacing=self)

    async def _mark(self, background: Background) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        texts = self.texts | {"body": text_in(self.body)}
        check = await asyncio.to_thread(background.check, texts)
        self.found.show_found([*planted_lines(check.planted), *found_in(texts, check.marks)], None)
        self._colour(texts["body"], with_planted("body", texts["body"], check.marks, check.planted))

    def _colour(self, body: str, marks: Sequence[Mark]) -> None:
        selections, cursor, reached = [], QTextCursor(self.body.document()), 0
        for mark in marks:
            cursor.setPosition(cursor.position() + length_in_qt(body[reached : mark.start]))
            end = cursor.position() + length_in_qt(body[mark.start : mark.end])
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            reached = mark.end
            selection = QTextEdit.ExtraSelection()
            selection.cursor = QTextCursor(cursor)
            selection.format.setForeground(colour(TONES[mark.colour]))
            selection.format.setBackground(tint(TONES[mark.colour], 0.14))
            selection.format.setFontUnderline(mark.colour == "red")
            selections.append(selection)
        self.body.setExtraSelections(selections)


async def edit_draft(page: Page, workspace: str, draft: Draft, background: Background | None) -> None:
    """Let the user edit a draft, and store the edit unless they cancel."""
    fields = DraftEditor(page, draft, background)
    sheet = Sheet(page, "Edit the draft", (fields, 1), actions=["Keep the changes"], width=760)
    QShortcut(QKeySequence("Ctrl+Return"), sheet, sheet.buttons[0].click)
    fields.body.setFocus()

    async def keep() -> None:
        texts = fields.texts
        await on_workspace(workspace, lambda opened: Outbox(opened).edit(draft, texts))

    try:
        await sheet.submit(keep)
    finally:
        page.state.tasks.cancel(fields)
