"""The drafts that wait for the user: read, edit, discard, and take out."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from functools import partial
from operator import attrgetter
from threading import Event
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut

from ...app import App
from ...console.outbox import Background, Checker, DraftCheck, review_order
from ...console.records import on_workspace
from ...errors import BadInputError
from ...exports.mail import text_of
from ...views.drafts import standing_of
from ...wording import plural
from ...workspace.folder import workspace_names
from ...workspace.outbox import Discarded, Draft, Outbox
from ...workspace.saved import SavedWorkspace
from ..page import Page
from ..state import State
from ..widgets.banner import empty_state
from ..widgets.controls import Line, button, choice, label, menu_button, set_options
from ..widgets.layout import add, card, column, row, split, stack
from .editing import edit_draft
from .listing import DraftList, ListedDraft
from .reader import DraftReader
from .taking import Checked, WaysOut

# A draft that only flashes past under a held key has not been seen.
_SEEN_AFTER = 0.6
_EMPTY = "Ask the model to write a message, and it waits here as a draft. Nothing leaves until you have read it."


class _Shown(NamedTuple):
    """The draft in the reader."""

    draft: Draft
    check: DraftCheck
    background: Background | None


class OutboxPage(Page):
    """The list of one workspace's drafts, beside the one that is being read."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._name = ""
        self._shown: _Shown | None = None
        # The row to read next if the current draft goes.
        self._fallback_row = 0
        # The list is sorted on arrival and for a new draft. Otherwise no row moves from under the reader.
        self._is_sorted = False
        self._discarded: list[tuple[str, Discarded]] = []
        self._ways_out = ways = WaysOut(self)
        self.workspace, self.summary, self.standing = choice("Workspace"), Line("muted"), Line("muted")
        self.workspace.setMinimumWidth(200)
        self.list, self.reader = DraftList(), DraftReader(state)
        parts = (("The body", attrgetter("body")), ("Recipient, subject and body", text_of))
        copying = [(title, partial(self._take, partial(ways.copy, part))) for title, part in parts]
        self._for_one = (
            button("Edit", lambda: self.start(self._edit()), "pencil", name="Edit the draft"),
            menu_button("Copy", copying, "copy", name="Copy the draft"),
            button("Open in mail", lambda: self._take(ways.open), "external-link", "primary"),
        )
        edit, copy, open_it = self._for_one
        self._discard_button = discard = button("Discard", lambda: self.start(self._discard()), "trash-2")
        self._save_button = save = button("Save as .eml", lambda: self._take(ways.save), "download")
        self.standing.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        actions = row(edit, discard, None, copy, save, open_it)
        to_console = button("Go to the console", lambda: state.go("Console"), "messages-square")
        self._stack = stack(
            empty_state("inbox", "No drafts", _EMPTY, to_console),
            split((card(self.list, margin=6), 360), (card((self.reader, 1), actions, margin=12), 800)),
        )
        head = row(label("Workspace", "muted"), self.workspace, (self.summary, 2), (self.standing, 1), spacing=12)
        add(self.body, (column(head, (self._stack, 1)), 1))
        for keys, action in (
            ("Ctrl+E", edit.click),
            ("Ctrl+S", save.click),
            ("Ctrl+Shift+C", self._copy_body),
            ("Ctrl+Return", open_it.click),
            ("Delete", discard.click),
            ("Ctrl+Z", lambda: self.start(self._restore())),
        ):
            QShortcut(QKeySequence(keys), self, action)
        self.workspace.activated.connect(lambda: self._open(self.workspace.currentData()))
        self.list.chosen.connect(self._choose)
        self.list.opened.connect(edit.click)
        self.list.selectionModel().selectionChanged.connect(self._update)
        # So that the count and the list agree, each change here asks for a count, and the list follows that.
        state.drafts_counted.connect(self._catch_up)

    def arrive(self, where: str | None) -> None:
        """Show the drafts of the workspace that `where` names, or else of one in which some wait."""
        counts, usual = self.state.waiting_drafts, self.state.workspace
        fullest = max(counts, key=counts.__getitem__, default=usual)
        self._open(where or (fullest if counts.get(fullest) and not counts.get(usual) else usual))
        (self.list if self.list.isVisibleTo(self) else self).setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # Another page is shown, from which this workspace may be deleted.
            self.state.tasks.cancel(self)

    async def leave(self) -> None:
        self._ways_out.close()

    def _list_workspaces(self) -> None:
        counts = self.state.waiting_drafts
        names = ((f"{name} ({counts[name]:,})" if counts.get(name) else name, name) for name in workspace_names())
        set_options(self.workspace, names, self._name)

    def _open(self, name: str) -> None:
        before, self._name = self._name, name
        self._list_workspaces()
        self._name = self.workspace.currentData() or ""
        self.state.workspace = self._name or self.state.workspace
        if self._name != before:
            self.banner.hide()
            self.list.set_rows(())
            self._fallback_row = 0
        # Conversations may have been deleted, or other fields made private, since the last check.
        for entry in self.list.rows:
            entry.check = None
        self._is_sorted = False
        self._show_nothing()
        self.start(self._load(), replacing=self)

    def _catch_up(self) -> None:
        if self.isVisible():
            self._list_workspaces()
            self.start(self._load(), replacing=self)

    async def _load(self) -> None:
        """List the drafts at once, check those that are new or changed, and then put the gravest first."""
        drafts = await on_workspace(self._name, lambda workspace: Outbox(workspace).drafts()) if self._name else []
        checks = {entry.draft.digest: entry.check for entry in self.list.rows}
        places = {entry.draft.id: place for place, entry in enumerate(self.list.rows)}
        entries = [ListedDraft(draft, checks.get(draft.digest)) for draft in drafts]
        if any(draft.id not in places for draft in drafts):
            self._is_sorted = False
        self._list(sorted(entries, key=lambda entry: places.get(entry.draft.id, -entry.draft.making.entry)))
        if unchecked := [entry for entry in entries if not entry.check]:
            await self._check(unchecked)
            self._update()
        if not self._is_sorted:
            self._list(sorted(entries, key=lambda entry: review_order(entry.draft, entry.check)))
            self._is_sorted = True
        if entries and not self.list.current:
            self.list.selectRow(min(self._fallback_row, len(entries) - 1))

    def _list(self, entries: Sequence[ListedDraft]) -> None:
        self._stack.setCurrentIndex(1 if entries else 0)
        if entries and self.window().focusWidget() is self:  # The list was out of sight on arrival.
            self.list.setFocus()
        self.list.show_entries(entries)
        if not self.list.current:
            self._show_nothing()
        self._update()

    async def _check(self, entries: Sequence[ListedDraft]) -> None:
        name, stop = self._name, Event()

        def work(app: App) -> None:
            with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
                checker = Checker(app.store, workspace)
                for entry in entries:
                    if stop.is_set():
                        return
                    entry.check = checker.check(entry.draft)

        checking = asyncio.ensure_future(self.state.in_thread(work))
        try:
            while not checking.done():
                await asyncio.wait([checking], timeout=0.25)
                self._update()
            checking.result()
        finally:
            stop.set()
            checking.cancel()

    def _show_nothing(self) -> None:
        self.state.tasks.cancel(self.reader)
        self._shown = None
        self.reader.show_nothing()
        self._update()

    def _choose(self, entry: ListedDraft) -> None:
        self._fallback_row = self.list.currentIndex().row()
        if not self._shown or self._shown.draft.digest != entry.draft.digest:
            self._show_nothing()
            self.start(self._show(entry.draft), replacing=self.reader)

    async def _show(self, draft: Draft) -> None:
        name = self._name

        def work(app: App) -> _Shown:
            with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
                background = Checker(app.store, workspace).background_of(draft)
            return _Shown(draft, background.check(draft.texts) if background else DraftCheck(), background)

        await asyncio.sleep(0.03)  # So that a held key does not start a thread for each draft.
        self._shown = shown = await self.state.in_thread(work)
        self.reader.show_draft(draft, shown.check, shown.background.ledger if shown.background else None)
        self._update()
        if not draft.seen:
            await asyncio.sleep(_SEEN_AFTER)
            await self._note_seen()

    async def _note_seen(self) -> None:
        """Remember that the draft in the reader has been seen, if it is in sight."""
        if (shown := self._shown) and self.isVisible() and not self.window().isMinimized():
            await on_workspace(self._name, lambda workspace: Outbox(workspace).note([shown.draft], "seen"))
            for entry in self.list.rows:
                if entry.draft.id == shown.draft.id and entry.draft.digest == shown.draft.digest:
                    entry.draft = entry.draft._replace(seen=True)
            self._update()

    def _update(self) -> None:
        drafts, selected = [entry.draft for entry in self.list.rows], self.list.selected
        counts = {
            "waiting": sum(draft.is_waiting for draft in drafts),
            "unread": sum(not draft.seen for draft in drafts),
            "with red marks": sum(bool(entry.check and entry.check.red_marks) for entry in self.list.rows),
            "taken out": sum(not draft.is_waiting for draft in drafts),
            "still being checked": sum(not entry.check for entry in self.list.rows),
        }
        self.summary.say(" · ".join(f"{number:,} {what}" for what, number in counts.items() if number))
        if len(selected) == 1:
            self.standing.say(f"{selected[0].draft.id} · {standing_of(selected[0].draft)}")
        elif selected:
            self.standing.say(f"{len(selected):,} selected, {sum(entry.draft.seen for entry in selected):,} read")
        else:
            self.standing.say("")
        for control in self._for_one:
            control.setEnabled(self._is_on_shown_draft)
        self._discard_button.setEnabled(bool(selected))
        are_checked = bool(selected) and all(entry.check for entry in selected)
        self._save_button.setEnabled(are_checked or self._is_on_shown_draft)
        self.list.refresh()

    @property
    def _is_on_shown_draft(self) -> bool:
        """Whether the draft in the reader, and no other, is selected."""
        return bool(self._shown) and self.list.selected == [self.list.current]

    def _take(self, way: Callable[[str, Checked], Awaitable[str | None]]) -> None:
        self.start(self._take_selected(way), replacing=self._ways_out)

    async def _take_selected(self, way: Callable[[str, Checked], Awaitable[str | None]]) -> None:
        name, selected, shown = self._name, self.list.selected, self._shown
        self.banner.hide()
        if shown and self._is_on_shown_draft:
            await self._note_seen()
            read = [(shown.draft, shown.check)]
        else:
            read = [(entry.draft, entry.check) for entry in selected if entry.draft.seen and entry.check]
        if not read:
            raise BadInputError("Nothing leaves unread. Open each draft first.")
        try:
            message = await way(name, read)
        finally:
            self.state.count_drafts()
        if message and len(read) < len(selected):
            self.banner.warn(
                f"{message} Left out: {plural(len(selected) - len(read), 'draft')} that you have not read."
            )
        elif message:
            self.banner.tell(message, "good")

    def _copy_body(self) -> None:
        if self._is_on_shown_draft:
            self._take(partial(self._ways_out.copy, attrgetter("body")))

    async def _edit(self) -> None:
        if shown := self._shown:
            await edit_draft(self, self._name, shown.draft, shown.background)
            self.state.count_drafts()

    async def _discard(self) -> None:
        name, drafts = self._name, [entry.draft for entry in self.list.selected]
        if not drafts:
            return
        self.list.clearSelection()  # Or a second press would try to discard them again.
        try:
            discarded = await on_workspace(name, lambda workspace: Outbox(workspace).discard(drafts))
        finally:
            self.state.count_drafts()
        self._discarded.append((name, discarded))
        undo = ("Undo", lambda: self.start(self._restore()))
        self.banner.tell(f"Discarded {plural(len(drafts), 'draft')}.", actions=[undo])
        self.list.setFocus()

    async def _restore(self) -> None:
        if self._discarded:
            name, discarded = self._discarded.pop()
            await on_workspace(name, lambda workspace: Outbox(workspace).restore(discarded))
            self.banner.tell(f"Brought back {plural(len(discarded.drafts), 'draft')}.", "good")
            self.state.count_drafts()
