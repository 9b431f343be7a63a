"""Conversations over the user's own records."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut

from ...console.attachments import TooLongError, attached_to, contents_of
from ...console.outbox import drafts_left_by_last_message
from ...console.records import SAMPLE, ensure_one
from ...console.session import ConsoleSession, Options, UserMessage
from ...errors import BadInputError, RuntimeFailedError
from ...history.listing import Listed
from ...ledger.content import images_in
from ...ledger.events import TurnEnded
from ...ledger.ledger import Ledger
from ...wording import plural
from ...workspace.saved import SavedWorkspace
from ..activity import Activity
from ..page import Page
from ..state import State, WindowWatcher
from ..wanted import Asking, Importing
from ..widgets.banner import Banner, empty_state
from ..widgets.controls import button, choice, label, offer_strength, set_options, strength_choice
from ..widgets.layout import add, card, column, holder, row, split, stack
from ..widgets.ledger_table import LedgerTable
from ..widgets.setup import SetupProgress
from .advice import WaysOn, advise
from .composer import Composer, Written
from .conversations import ConversationList
from .dialogs import offer_undo
from .menus import conversation_menu, mcp_menu
from .permissions import show_permissions
from .questions import Questions
from .settings import edit_options
from .transcript import ConversationFeed
from .tray import can_attach

_INTRO = (
    "The model can search and query this workspace. A change waits for your approval and can be undone, and a "
    "message waits in the outbox until you have read it. Drop an image or a document here to ask about that."
)


class ConsolePage(Page):
    """The list of conversations, beside the open one and the box to write in."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.conversation: ConsoleSession | None = None
        self.options = Options()
        # The conversation of the latest turn, until the user has seen how that ended, and what is then to be said.
        self._working: ConsoleSession | None = None
        self._afterwards: Callable[[], None] | None = None
        self._trim = False
        self.workspace, self.strength = choice("Workspace"), strength_choice()
        self.workspace.setMinimumWidth(200)
        self.list, self.setup = ConversationList(self), SetupProgress(state)
        self.drafts_notice, self.elsewhere, self._questions = Banner(), Banner(), Questions(state)
        self.transcript, self.calls = ConversationFeed(self), LedgerTable(state)
        self._bring = button("Import my own records", lambda: state.go("Records"), "upload")
        self._stack = stack(
            empty_state("messages-square", "Ask about your records", _INTRO, self._bring), self.transcript
        )
        calls_card = card(self.calls, margin=4)
        reading = split((card(self._stack, margin=2), 600), (calls_card, 160), vertical=True)
        calls_card.hide()
        self.new_button = button("New conversation", self._new, "plus")
        self._after = (
            button("Retry", self._retry, "refresh-cw", "quiet"),
            button("Edit", lambda: self._edit(self._sent), "pencil", "quiet", name="Edit and resend the last message"),
        )
        ledger = button("Ledger", lambda: calls_card.setVisible(ledger.isChecked()), "list")
        ledger.setCheckable(True)
        self.more_button = conversation_menu(self, self.list, self.transcript)
        tools = button("Settings", lambda: self.start(self._settings()), "sliders-horizontal"), mcp_menu(self)
        head = row(
            label("Workspace", "muted"),
            self.workspace,
            label("Strength", "muted"),
            self.strength,
            None,
            *tools,
            ledger,
            self.more_button,
        )
        allowed = button(
            "Permissions", self._permissions, "shield-alert", "quiet", name="What is allowed for this conversation"
        )
        self.composer = Composer(self, *self._after, allowed)
        self.box, self.approval = self.composer.box, self._questions.approval
        notices = self.elsewhere, self.drafts_notice
        main = holder(column(head, self.setup, (reading, 1), *notices, self._questions, self.composer))
        add(self.body, (split((card(self.new_button, (self.list, 1), margin=8), 240), (main, 960)), 1))
        self.setAcceptDrops(True)
        self.composer.submitted.connect(lambda written: self._send(written, self.composer.editing))
        self.composer.tray.import_wanted.connect(self._import)
        self._questions.changed.connect(self._question_changed)
        self.workspace.activated.connect(self._new)
        self.list.chosen.connect(self._open)
        self.transcript.edit_wanted.connect(self._edit)
        self.transcript.bytes_wanted.connect(self.calls.show_bytes)
        self.transcript.moved_on.connect(self._moved_on)
        self.calls.chosen.connect(lambda action: self.transcript.reveal_row(action.seq))
        QShortcut(QKeySequence("Ctrl+N"), self, self.new_button.click)
        for signal in (state.activity_changed, state.runtime_changed):
            signal.connect(self._update)
        state.workspace_closing.connect(self._let_go)
        state.runs_deleted.connect(self._forget)

    @property
    def ledger(self) -> Ledger | None:
        """That of the conversation in sight."""
        return self.transcript.ledger

    @property
    def _is_elsewhere(self) -> bool:
        """Whether the user is reading another conversation than the one that the model works, or has worked, in."""
        return self._working is not None and self._working is not self.conversation

    @property
    def _sent(self) -> int:
        """How many messages the user has sent in the conversation in sight."""
        return len(self.ledger.spoken) if self.ledger else 0

    @staticmethod
    def prepare() -> None:
        ensure_one()

    def place(self) -> str:
        return self.ledger.started.id if self.ledger else ""

    def return_to(self, place: str) -> None:
        listed = self.state.app.store.lists.line_of(place)
        if listed and self.workspace.findData(listed.workspace) >= 0:
            self._open(listed)

    def arrive(self, where: str | Asking | None) -> None:
        """Show the open conversation, or start one on the workspace that `where` names."""
        if isinstance(where, Asking):
            self.state.require_idle()
            self.arrive(where.workspace)
            if not self.composer.written.text:  # Something that the user has typed is never written over.
                self.box.setPlainText(where.text)
            self._send(Written(where.text), None)
        elif self.state.activity is not Activity.CONSOLE:
            kept = self.conversation.workspace.name if self.conversation and self._sent else None
            set_options(self.workspace, ((name, name) for name in ensure_one()), where or kept or self.state.workspace)
            if where or not self.conversation or self.conversation.workspace.name != self.workspace.currentData():
                self._new()
            self._list()
            self.box.setFocus()

    async def leave(self) -> None:
        self._drop_working()
        self._use(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(can_attach(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.composer.tray.take(event.mimeData())
        self.box.setFocus()

    def _import(self, paths: list[Path]) -> None:
        self.state.workspace = self.workspace.currentData()
        self.state.go("Records", Importing(tuple(paths)))

    def _let_go(self, name: str) -> None:
        if self._working and self._working.workspace.name == name:
            self._drop_working()
        if self.conversation and self.conversation.workspace.name == name:
            self._use(None)

    def _forget(self, run_ids: set[str]) -> None:
        self.list.forget()
        if self._working and self._working.ledger and self._working.ledger.started.id in run_ids:
            self._drop_working()
        if self.ledger and self.ledger.started.id in run_ids:
            self._new()
        self._list()

    def _drop_working(self) -> None:
        if self._working and self._is_elsewhere:
            self._working.workspace.close()
        self._working = self._afterwards = None
        self._update()

    def _use(self, conversation: ConsoleSession | None) -> None:
        if self.conversation and self.conversation is not self._working:
            self.conversation.workspace.close()
        self.conversation, self.composer.editing, self._trim = conversation, None, False
        self.banner.hide()
        self.drafts_notice.hide()
        self._show(conversation.ledger if conversation else None)

    def _go_back(self) -> None:
        if working := self._working:
            self.state.tasks.cancel(self)
            self._use(working)
            self._adopt(working)
            self._list()
            self._conclude()
            (self._questions if self._questions.waiting else self.box).setFocus()

    def _conclude(self) -> None:
        """Say how the latest turn ended, if it has ended and its conversation is in sight."""
        if self._afterwards and not self._is_elsewhere:
            afterwards = self._afterwards
            self._drop_working()
            afterwards()

    def _begin(self, name: str, ledger: Ledger | None = None) -> ConsoleSession:
        self._use(conversation := ConsoleSession(self.state.app, SavedWorkspace(name), self.state.mcp_servers, ledger))
        self.state.workspace = name
        self._bring.setVisible(name == SAMPLE)
        return conversation

    def _new(self) -> None:
        self.state.tasks.cancel(self)
        with self.reporting():
            self._begin(self.workspace.currentData())
            self._list()
            self.box.setFocus()

    def _open(self, listed: Listed) -> None:
        self.state.tasks.cancel(self)
        if self.ledger and self.ledger.started.id == listed.id:
            return
        if self._working and self._working.ledger and self._working.ledger.started.id == listed.id:
            self._go_back()
        else:
            self.start(self._load(listed), replacing=self)

    async def _load(self, listed: Listed) -> None:
        ledger = (await self.state.load_long_run(listed.id)).ledger
        if self.workspace.findData(listed.workspace) < 0:
            raise BadInputError(
                f"Its workspace, {listed.workspace}, is gone. It can still be read on the Results page."
            )
        self._adopt(self._begin(listed.workspace or "", ledger))
        if words := self.list.search.text().split():
            self.transcript.reveal_words(words)

    def _adopt(self, conversation: ConsoleSession) -> None:
        """Show a conversation's own workspace and options."""
        self.options = conversation.options
        self.workspace.setCurrentIndex(self.workspace.findData(conversation.workspace.name))
        self.strength.setCurrentIndex(self.strength.findData(self.options.strength or self.strength.currentData()))

    def _list(self) -> None:
        self.list.refresh(self.ledger.started.id if self.ledger else "")

    def _show(self, ledger: Ledger | None) -> None:
        self.transcript.show_ledger(ledger)
        self.calls.show_ledger(ledger)
        self._stack.setCurrentIndex(1 if ledger else 0)
        self._update()

    def _moved_on(self) -> None:
        self.calls.catch_up()
        if self.ledger and isinstance(self.ledger.events[-1], TurnEnded):
            self._update()

    def _update(self) -> None:
        state, mine = self.state, self.state.activity is Activity.CONSOLE
        self.workspace.setEnabled(not mine)
        self._show_what_waits()
        for control in (*self._after, self.more_button):
            control.setEnabled(bool(self._sent) and not mine)
        offer_strength(self.strength, state.has_strength())
        facts = self.ledger.started.runtime if self.ledger else state.facts
        used = self.conversation.context_before(self.composer.editing) if self.conversation else None
        self.composer.show_state(is_working=mine, used=used, context=facts.context if facts else None)

    def _question_changed(self) -> None:
        self._show_what_waits()
        if not self._questions.waiting and not self._is_elsewhere:
            self.box.setFocus()

    def _show_what_waits(self) -> None:
        """What the model waits for is shown only under the conversation that it is about."""
        question = self._questions.waiting
        asks_here = bool(question) and not self._is_elsewhere
        self.composer.setVisible(not asks_here)
        self._questions.setVisible(asks_here)
        self._questions.setEnabled(asks_here)  # Or, out of sight, it could take the keyboard from a reader.
        if not self._is_elsewhere:
            self.elsewhere.hide()
            return
        doing = "has finished" if self._afterwards else f"is {question or 'working'}"
        tone = "warn" if question else "accent"
        self.elsewhere.tell(f"The model {doing} in another conversation.", tone, [("Go back to it", self._go_back)])

    def _retry(self) -> None:
        self._with_message(message := self._sent, lambda written: self._send(written, message))

    def _edit(self, message: int) -> None:
        def begin(written: Written) -> None:
            self.composer.edit(message, written)
            text = f"Editing message {message}. Resending replaces all that followed it."
            self.banner.tell(text, actions=[("Cancel the edit", cancel)])
            self._update()

        def cancel() -> None:
            self.composer.cancel_edit()
            self._update()

        if self.state.activity is not Activity.CONSOLE:
            self._with_message(message, begin)

    def _with_message(self, message: int, then: Callable[[Written], None]) -> None:
        """Go on with an earlier message, once its images have been fetched from the history."""

        async def fetch(ledger: Ledger) -> None:
            attachments = await asyncio.to_thread(attached_to, ledger, message)
            then(Written(ledger.user_messages[message - 1], tuple(attachments)))

        if self.ledger and self.ledger.spoken[message - 1].parts:
            self.start(fetch(self.ledger), replacing=self)
        elif self.ledger:
            then(Written(self.ledger.user_messages[message - 1]))

    def _send(self, written: Written, replacing: int | None) -> None:
        if conversation := self.conversation:
            self.begin_activity(Activity.CONSOLE, lambda: self._converse(conversation, written, replacing))

    async def _is_news_that_it_cannot_see(self) -> bool:
        """Reach a runtime that is not known yet, if images wait to be sent. The composer then warns of them."""
        if self.state.connection or not images_in(self.composer.tray.parts):
            return False
        return not (await self.state.connect_runtime()).facts.sees

    async def _converse(self, conversation: ConsoleSession, written: Written, replacing: int | None) -> None:
        state = self.state
        if not await self.setup.ensure_model() or await self._is_news_that_it_cannot_see():
            return
        if replacing and not await offer_undo(self, conversation, replacing):
            return
        self._drop_working()
        self._working = conversation
        message = UserMessage(written.text, replacing, self._trim, contents_of(written.attachments))
        options = self.options._replace(strength=self.strength.currentData())
        ask, may_go_on = partial(self._questions.ask, conversation), partial(self._questions.may_go_on, conversation)

        def began(ledger: Ledger) -> None:
            self.composer.clear_sent(written)
            if conversation is self.conversation:
                self.composer.editing, self._trim = None, False
                self.drafts_notice.hide()
                if ledger is not self.ledger:
                    self._show(ledger)
                self.transcript.follow()
            self._list()

        def afterwards() -> None:
            self._tell_of_drafts(conversation)
            if is_complete:
                self._advise(conversation, failure, written)

        watcher, failure, is_complete = WindowWatcher(state, self.banner.warn, began), None, False
        try:
            await conversation.send(message, options, state.chosen_runtime(), ask, watcher, may_go_on)
            is_complete = True
        except TooLongError as error:
            self.composer.tray.tell_too_long(error, *([("New conversation", self._new)] if conversation.ledger else []))
        except RuntimeFailedError as error:
            failure, is_complete = error, True
        finally:
            state.records_changed.emit()
            self._afterwards = afterwards
            self._list()
            self._conclude()

    def _tell_of_drafts(self, conversation: ConsoleSession) -> None:
        if conversation.ledger and (count := drafts_left_by_last_message(conversation.ledger)):
            review = ("Review in the outbox", lambda: self.state.go("Outbox", conversation.workspace.name))
            self.drafts_notice.tell(f"The model wrote {plural(count, 'draft')} for you to read.", actions=[review])

    def _advise(self, conversation: ConsoleSession, error: Exception | None, written: Written) -> None:
        full = conversation.context_is_full

        def start_afresh() -> None:
            self._new()
            if full:
                self.composer.put(written)

        def make_room() -> None:
            self._trim = True
            if full:
                self._send(Written("Please go on."), None)

        advise(self, conversation, error, WaysOn(make_room, start_afresh, self._retry))

    def _permissions(self) -> None:
        if self.conversation:
            self.start(show_permissions(self, self.conversation.permissions))

    async def _settings(self) -> None:
        self.options = await edit_options(self, self.options)
