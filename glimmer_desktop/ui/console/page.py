"""Conversations over the user's own records."""

from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut

from ...agent.policy import Approval, UserAnswer, UserEdit
from ...console.outbox import drafts_left_by_last_message
from ...console.records import SAMPLE, ensure_one
from ...console.session import ConsoleSession, Options, UserMessage
from ...errors import BadInputError, RuntimeFailedError
from ...history.listing import Listed
from ...ledger.events import TurnEnded
from ...ledger.ledger import Ledger
from ...runtimes.failures import ContextFullError
from ...wording import plural
from ...workspace.saved import SavedWorkspace
from ..activity import Activity
from ..page import Page
from ..state import State, WindowWatcher
from ..theme import icon
from ..wanted import Asking
from ..widgets.banner import Banner, empty_state
from ..widgets.controls import (
    button,
    choice,
    label,
    menu_button,
    offer_strength,
    set_options,
    strength_choice,
    text_in,
)
from ..widgets.exporting import export_runs
from ..widgets.layout import add, card, column, holder, row, split, stack
from ..widgets.ledger_table import LedgerTable
from ..widgets.setup import SetupProgress
from .approval import ApprovalCard
from .composer import Composer, ContextMeter, MessageBox
from .conversations import ConversationList
from .dialogs import delete, offer_undo, save_scenario
from .going_on import GoOnCard
from .permissions import show_permissions
from .settings import edit_options, edit_servers
from .tools import edit_tools
from .transcript import ConversationFeed

_INTRO = (
    "The model can search and query this workspace. A change waits for your approval and can be undone, and a "
    "message waits in the outbox until you have read it."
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
        # The message that is being edited, counted from 1.
        self._editing: int | None = None
        self._trim = False
        self.workspace, self.strength = choice("Workspace"), strength_choice()
        self.workspace.setMinimumWidth(200)
        self.list, self.setup = ConversationList(self), SetupProgress(state)
        self.box, self.approval, self.context = MessageBox(), ApprovalCard(state), ContextMeter()
        self.drafts_notice, self.elsewhere, self.going_on = Banner(), Banner(), GoOnCard()
        self.transcript, self.calls = ConversationFeed(self), LedgerTable(state)
        self._bring = button("Import my own records", lambda: state.go("Records"), "upload")
        self._stack = stack(
            empty_state("messages-square", "Ask about your records", _INTRO, self._bring), self.transcript
        )
        calls_card = card(self.calls, margin=4)
        reading = split((card(self._stack, margin=2), 600), (calls_card, 160), vertical=True)
        calls_card.hide()
        self.send_button = button("Send", self._send_or_stop, "send-horizontal", "primary")
        self.new_button = button("New conversation", self._new, "plus")
        self._after = (
            button("Retry", self._retry, "refresh-cw", "quiet"),
            button(
                "Edit",
                lambda: self._edit(len(self._prompts())),
                "pencil",
                "quiet",
                name="Edit and resend the last message",
            ),
        )
        ledger = button("Ledger", lambda: calls_card.setVisible(ledger.isChecked()), "list")
        ledger.setCheckable(True)
        about_it: dict[str, Callable[[Ledger], Coroutine[None, None, object]]] = {
            "Rename…": lambda ledger: self.list.rename(ledger.started.id),
            "Save as scenario…": partial(save_scenario, self),
            "Export…": lambda ledger: export_runs(self, [ledger.started.id]),
            "Delete…": partial(delete, self),
        }
        more = [(title, partial(self._start_on_ledger, work)) for title, work in about_it.items()]
        self.more_button = menu_button("", more, "ellipsis", name="More for this conversation")
        mcp = [
            ("Servers…", lambda: self.start(edit_servers(self))),
            ("Tools…", lambda: self.start(edit_tools(self))),
        ]
        tools = (
            button("Settings", lambda: self.start(self._settings()), "sliders-horizontal"),
            menu_button("MCP", mcp, "plug", name="MCP servers"),
        )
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
        self._writing = Composer(self.box, *self._after, allowed, None, self.context, self.send_button)
        # What the model waits for is shown only under the conversation that it is about.
        self._questions = holder(column(self.approval, self.going_on))
        main = holder(
            column(head, self.setup, (reading, 1), self.elsewhere, self.drafts_notice, self._questions, self._writing)
        )
        self._questions.hide()
        self._question = ""
        add(self.body, (split((card(self.new_button, (self.list, 1), margin=8), 240), (main, 960)), 1))
        self.box.submitted.connect(self._submit)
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
            if not text_in(self.box).strip():  # Something that the user has typed is never written over.
                self.box.setPlainText(where.text)
            self._send(where.text, None)
        elif self.state.activity is not Activity.CONSOLE:
            kept = self.conversation.workspace.name if self.conversation and self._prompts() else None
            set_options(self.workspace, ((name, name) for name in ensure_one()), where or kept or self.state.workspace)
            if where or not self.conversation or self.conversation.workspace.name != self.workspace.currentData():
                self._new()
            self._list()
            self.box.setFocus()

    async def leave(self) -> None:
        self._drop_working()
        self._use(None)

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
        self.conversation, self._editing, self._trim = conversation, None, False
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
            (self._questions if self._question else self.box).setFocus()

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

    def _prompts(self) -> list[str]:
        return self.ledger.user_messages if self.ledger else []

    def _update(self) -> None:
        state, mine = self.state, self.state.activity is Activity.CONSOLE
        to_send = "Resend" if self._editing else "Send"
        text = "Stop" if mine else to_send
        self.send_button.setText(text)
        self.send_button.setAccessibleName(text)
        self.send_button.setIcon(icon("square" if mine else "send-horizontal", "white"))
        self.workspace.setEnabled(not mine)
        self._show_what_waits()
        for control in (*self._after, self.more_button):
            control.setEnabled(bool(self._prompts()) and not mine)
        offer_strength(self.strength, state.has_strength())
        ledger = self.ledger
        self.context.show_use(
            self.conversation.context_used if self.conversation else None,
            ledger.started.runtime.context if ledger else None,
        )

    def _show_what_waits(self) -> None:
        asks_here = bool(self._question) and not self._is_elsewhere
        self._writing.setVisible(not asks_here)
        self._questions.setVisible(asks_here)
        self._questions.setEnabled(asks_here)  # Or, out of sight, it could take the keyboard from a reader.
        if not self._is_elsewhere:
            self.elsewhere.hide()
            return
        doing = "has finished" if self._afterwards else f"is {self._question or 'working'}"
        tone = "warn" if self._question else "accent"
        self.elsewhere.tell(f"The model {doing} in another conversation.", tone, [("Go back to it", self._go_back)])

    def _send_or_stop(self) -> None:
        if self.state.activity is Activity.CONSOLE:
            self.state.stop_activity()
        else:
            self._submit()

    def _submit(self) -> None:
        if self.state.activity is not Activity.CONSOLE and (text := text_in(self.box).strip()):
            self._send(text, self._editing)

    def _retry(self) -> None:
        self._send(self._prompts()[-1], len(self._prompts()))

    def _edit(self, message: int) -> None:
        if self.state.activity is not Activity.CONSOLE:
            self._editing = message
            self.box.setPlainText(self._prompts()[message - 1])
            self.box.setFocus()
            self.banner.tell(
                f"Editing message {message}. Resending replaces all that followed it.",
                actions=[("Cancel the edit", self._cancel_edit)],
            )
            self._update()

    def _cancel_edit(self) -> None:
        self._editing = None
        self.box.clear()
        self._update()

    def _send(self, text: str, replacing: int | None) -> None:
        if conversation := self.conversation:
            self.begin_activity(Activity.CONSOLE, lambda: self._converse(conversation, text, replacing))

    async def _converse(self, conversation: ConsoleSession, text: str, replacing: int | None) -> None:
        state = self.state
        if not await self.setup.ensure_model():
            return
        if replacing and not await offer_undo(self, conversation, replacing):
            return
        self._drop_working()
        self._working = conversation
        message = UserMessage(text, replacing, self._trim)
        options = self.options._replace(strength=self.strength.currentData())

        def began(ledger: Ledger) -> None:
            if text_in(self.box).strip() == text:  # Until now, a failure would have left the message in the box.
                self.box.clear()
            if conversation is self.conversation:
                self._editing, self._trim = None, False
                self.drafts_notice.hide()
                if ledger is not self.ledger:
                    self._show(ledger)
                self.transcript.follow()
            self._list()

        def afterwards() -> None:
            self._tell_of_drafts(conversation)
            if is_complete:
                self._advise(conversation, failure, text)

        watcher, failure, is_complete = WindowWatcher(state, self.banner.warn, began), None, False
        try:
            await conversation.send(message, options, state.chosen_runtime(), self._ask, watcher, self._may_go_on)
            is_complete = True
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

    async def _ask(self, approvals: Sequence[Approval]) -> Sequence[UserAnswer] | UserEdit:
        with self._asking("waiting for your approval") as ledger:
            return await self.approval.ask(approvals, ledger)

    async def _may_go_on(self, steps: int) -> bool:
        with self._asking("waiting for your word to go on") as ledger:
            return await self.going_on.ask(ledger, steps)

    @contextmanager
    def _asking(self, question: str) -> Iterator[Ledger]:
        """Make room for a question in place of the message box, and give the ledger that it is about."""
        assert self._working, "Only a turn asks."
        assert self._working.ledger, "A turn has a ledger."
        self._question = question
        self.state.wait(question)
        self._show_what_waits()
        try:
            yield self._working.ledger
        finally:
            self._question = ""
            self.state.wait("")
            self._show_what_waits()
            if not self._is_elsewhere:
                self.box.setFocus()

    def _advise(self, conversation: ConsoleSession, error: Exception | None, text: str) -> None:
        """Say after a turn what went wrong or is about to, and offer ways to go on."""
        full = conversation.context_is_full

        def afresh() -> None:
            self._new()
            self.box.setPlainText(text if full else "")

        def make_room() -> None:
            self._trim = True
            if full:
                self._send("Please go on.", None)

        longer = ("Longer context", lambda: self.state.go("Runtime"))
        choices = [("Drop old results", make_room), ("New conversation", afresh), longer]
        if full:
            self.banner.tell("The context is full. Nothing has been cut; choose how to go on.", "warn", choices)
        elif isinstance(error, ContextFullError):
            self.banner.tell(str(error), "bad", [longer])
        elif error:
            self.banner.tell(f"{error} Your message is kept.", "bad", [("Retry", self._retry)])
        elif conversation.context_is_nearly_full:
            self.banner.tell("The context is nearly full.", "warn", choices)

    def _start_on_ledger(self, work: Callable[[Ledger], Coroutine[None, None, object]]) -> None:
        if self.ledger:
            self.start(work(self.ledger))

    def _permissions(self) -> None:
        if self.conversation:
            self.start(show_permissions(self, self.conversation.permissions))

    async def _settings(self) -> None:
        self.options = await edit_options(self, self.options)
