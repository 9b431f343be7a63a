"""Conversations over the user's own records."""

from collections.abc import Sequence
from contextlib import closing

from PySide6.QtGui import QKeySequence, QShortcut

from ...agent.policy import Approval, UserAnswer, UserEdit
from ...app import App
from ...authoring.checking import first_problem
from ...authoring.from_conversation import save_as_scenario
from ...console.outbox import drafts_left_by_last_message
from ...console.records import SAMPLE, ensure_one, undo
from ...console.session import ConsoleSession, Options, UserMessage
from ...errors import BadInputError, RuntimeFailedError
from ...history.listing import Listed
from ...ledger.events import Event, TurnEnded
from ...ledger.ledger import Ledger
from ...ledger.verdict import Run
from ...runtimes.failures import ContextFullError
from ...wording import plural
from ...workspace.saved import SavedWorkspace
from ..activity import Activity
from ..page import Page
from ..state import State, WindowWatcher
from ..theme import icon
from ..tracks.page import Opening
from ..widgets.banner import Banner, empty_state
from ..widgets.controls import (
    button,
    choice,
    copy_text,
    field,
    label,
    menu_button,
    offer_strength,
    set_options,
    strength_choice,
    text_in,
)
from ..widgets.dialogs import Sheet, choose
from ..widgets.exporting import export_runs
from ..widgets.layout import add, card, column, form, holder, row, split, stack
from ..widgets.run_view import RunView
from ..widgets.table import Column, Table
from ..widgets.transcript import Transcript
from .approval import ApprovalCard
from .composer import ContextMeter, MessageBox
from .permissions import show_permissions
from .settings import edit_options, edit_servers
from .tools import edit_tools

_MOST_LISTED = 6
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
        # The message that is being edited, counted from 1.
        self._editing: int | None = None
        self._trim = False
        self.workspace, self.strength = choice("Workspace"), strength_choice()
        self.workspace.setMinimumWidth(200)
        self.list: Table[Listed] = Table(
            "Conversations", [Column("Conversations")], lambda run: [run.title], "Conversations are kept here."
        )
        self.box, self.approval, self.context = MessageBox(), ApprovalCard(state), ContextMeter()
        self.drafts_notice = Banner()
        self.transcript = Transcript(fold_reasoning=True)
        self.transcript.editable = True
        self._bring = button("Import my own records", lambda: state.go("Records"), "upload")
        self._stack = stack(
            empty_state("messages-square", "Ask about your records", _INTRO, self._bring), self.transcript
        )
        self.view = RunView(state, self.transcript, card(self._stack, margin=2), scored=False)
        self.view.table_card.hide()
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
            button("Copy", self._copy, "copy", "quiet", name="Copy the answer"),
        )
        ledger = button("Ledger", lambda: self.view.table_card.setVisible(ledger.isChecked()), "list")
        ledger.setCheckable(True)
        more = [
            ("Save as scenario…", lambda: self.start(self._save())),
            ("Export…", self._export),
            ("Delete…", lambda: self.start(self._delete())),
        ]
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
        self._writing = holder(column(self.box, row(*self._after, allowed, None, self.context, self.send_button)))
        main = holder(column(head, (self.view, 1), self.drafts_notice, self.approval, self._writing))
        add(self.body, (split((card(self.new_button, (self.list, 1), margin=8), 220), (main, 980)), 1))
        self.box.submitted.connect(self._submit)
        self.workspace.activated.connect(self._new)
        self.list.chosen.connect(self._open)
        self.transcript.edit_wanted.connect(self._edit)
        QShortcut(QKeySequence("Ctrl+N"), self, self.new_button.click)
        for signal in (state.activity_changed, state.runtime_changed):
            signal.connect(self._update)
        state.workspace_closing.connect(self._let_go)
        state.runs_deleted.connect(self._forget)

    def arrive(self, where: str | None) -> None:
        """Show the open conversation, or start one on the workspace that `where` names."""
        if self.state.activity is not Activity.CONSOLE:
            kept = self.conversation.workspace.name if self.conversation and self._prompts() else None
            set_options(self.workspace, ((name, name) for name in ensure_one()), where or kept or self.state.workspace)
            if where or not self.conversation or self.conversation.workspace.name != self.workspace.currentData():
                self._new()
            self._list()
            self.box.setFocus()

    async def leave(self) -> None:
        self._use(None)

    def _let_go(self, name: str) -> None:
        if self.conversation and self.conversation.workspace.name == name:
            self._use(None)

    def _forget(self, run_ids: set[str]) -> None:
        if self.view.ledger and self.view.ledger.started.id in run_ids:
            self._new()

    def _use(self, conversation: ConsoleSession | None) -> None:
        if self.conversation:
            self.conversation.workspace.close()
        self.conversation, self._editing, self._trim = conversation, None, False
        self.banner.hide()
        self.drafts_notice.hide()
        self._show(conversation.ledger if conversation else None)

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
        if not (self.view.ledger and self.view.ledger.started.id == listed.id):
            self.start(self._load(listed), replacing=self)

    async def _load(self, listed: Listed) -> None:
        ledger = (await self.state.load_long_run(listed.id)).ledger
        if self.state.activity is not Activity.CONSOLE:
            if self.workspace.findData(listed.workspace) < 0:
                raise BadInputError(
                    f"Its workspace, {listed.workspace}, is gone. It can still be read on the Results page."
                )
            self.options = self._begin(listed.workspace or "", ledger).options
            self.workspace.setCurrentIndex(self.workspace.findData(listed.workspace))
            self.strength.setCurrentIndex(self.strength.findData(self.options.strength or self.strength.currentData()))

    def _list(self) -> None:
        self.list.set_rows(shown := self.state.app.store.conversations(500))
        for number, run in enumerate(shown):
            if self.view.ledger and run.id == self.view.ledger.started.id:
                self.list.selectRow(number)

    def _show(self, ledger: Ledger | None) -> None:
        self.view.show_run(Run(ledger, None) if ledger else None)
        self._stack.setCurrentIndex(1 if ledger else 0)
        self._update()

    def _prompts(self) -> list[str]:
        return self.view.ledger.user_messages if self.view.ledger else []

    def _update(self) -> None:
        state, mine = self.state, self.state.activity is Activity.CONSOLE
        to_send = "Resend" if self._editing else "Send"
        text = "Stop" if mine else to_send
        self.send_button.setText(text)
        self.send_button.setAccessibleName(text)
        self.send_button.setIcon(icon("square" if mine else "send-horizontal", "white"))
        for widget in (self.workspace, self.list, self.new_button):
            widget.setEnabled(not mine)
        for control in (*self._after, self.more_button):
            control.setEnabled(bool(self._prompts()) and not mine)
        offer_strength(self.strength, state.has_strength())
        ledger = self.view.ledger
        self.context.show_use(
            self.conversation.context_used if self.conversation else None,
            ledger.started.runtime.context if ledger else None,
        )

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
        if not self.state.runtime:
            self.banner.tell("No runtime is chosen yet.", "warn", [("Choose one", lambda: self.state.go("Runtime"))])
        elif conversation := self.conversation:
            self.begin_activity(Activity.CONSOLE, lambda: self._converse(conversation, text, replacing))

    async def _converse(self, conversation: ConsoleSession, text: str, replacing: int | None) -> None:
        state = self.state
        if replacing and not await self._offer_undo(conversation, replacing):
            return
        message = UserMessage(text, replacing, self._trim)
        options = self.options._replace(strength=self.strength.currentData())

        def began(ledger: Ledger) -> None:
            if text_in(self.box).strip() == text:  # Until now, a failure would have left the message in the box.
                self.box.clear()
            self._editing, self._trim = None, False
            self.drafts_notice.hide()
            if ledger is not self.view.ledger:
                self._show(ledger)
                ledger.listeners.append(self._heard)
            self.transcript.follow()
            self._list()

        watcher, failure = WindowWatcher(state, self.banner.warn, began), None
        try:
            await conversation.send(message, options, state.chosen_runtime(), self._ask, watcher)
        except RuntimeFailedError as error:
            failure = error
        finally:
            state.records_changed.emit()
            self._tell_of_drafts(conversation)
        self._advise(conversation, failure, text)

    def _tell_of_drafts(self, conversation: ConsoleSession) -> None:
        if conversation.ledger and (count := drafts_left_by_last_message(conversation.ledger)):
            review = ("Review in the outbox", lambda: self.state.go("Outbox", conversation.workspace.name))
            self.drafts_notice.tell(f"The model wrote {plural(count, 'draft')} for you to read.", actions=[review])

    async def _ask(self, approvals: Sequence[Approval]) -> Sequence[UserAnswer] | UserEdit:
        self._writing.hide()
        self.state.wait("waiting for your approval")
        try:
            return await self.approval.ask(approvals, self.view.ledger)
        finally:
            self.state.wait("")
            self._writing.show()
            self.box.setFocus()

    def _heard(self, event: Event) -> None:
        if isinstance(event, TurnEnded):
            self._update()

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

    async def _offer_undo(self, conversation: ConsoleSession, message: int) -> bool:
        """Offer to undo what the replies from this message on have changed. Returns False if the user cancels."""
        if not (entries := conversation.changes_since(message)):
            return True
        lines = [entry.summary for entry in entries[:_MOST_LISTED]]
        if len(entries) > _MOST_LISTED:
            lines.append("…")
        answer = await choose(self, "Undo what was changed first?", "\n".join(lines), ["Keep the changes", "Undo them"])
        if answer == 2:
            await undo(conversation.workspace.name, [entry.number for entry in entries])
        return bool(answer)

    def _copy(self) -> None:
        copy_text("".join(self.transcript.texts("answer")[-1:]))

    def _export(self) -> None:
        if self.view.ledger:
            self.start(export_runs(self, [self.view.ledger.started.id]))

    def _permissions(self) -> None:
        if self.conversation:
            self.start(show_permissions(self, self.conversation.permissions))

    async def _settings(self) -> None:
        self.options = await edit_options(self, self.options)

    async def _delete(self) -> None:
        text = "Its earlier versions go too, and the bytes are removed from the disk. Changes to your records stay."
        if (ledger := self.view.ledger) and await choose(
            self, "Delete this conversation?", text, ["Delete"], risky=True
        ):
            await self.state.delete_runs(self.state.app.store.lineage(ledger.started.id))

    async def _save(self) -> None:
        if not (ledger := self.view.ledger):
            return
        name = field("Name", "Such as: status note")
        words = (
            "It becomes a track of your own, with suggested checks. Its file holds your messages and the real "
            "records that the conversation touched, so keep it as private as those. Its runs are exported with no text."
        )

        async def save() -> None:
            title = name.text().strip()

            def work(app: App) -> tuple[str, str | None]:
                with closing(SavedWorkspace(ledger.started.workspace or "")) as workspace:
                    saved = save_as_scenario(app, workspace, ledger, title)
                return saved.id, first_problem(saved)

            track, problem = await self.state.in_thread(work)
            self.state.reload_tracks()
            actions = [
                ("Open it", lambda: self.state.go("Tracks", Opening(track))),
                ("Run trials", lambda: self.state.go("Sweep", (track,))),
            ]
            if problem:
                self.banner.tell(f"Saved as the track {track}, but it is not sound. {problem}", "warn", actions[:1])
            else:
                self.banner.tell(f"Saved as the track {track}.", "good", actions)

        await Sheet(
            self, "Save as scenario", label(words, "muted", wrap=True), form(("Name", name)), actions=["Save"]
        ).submit(save)
