"""The calls of a turn that wait for the user, each with every argument and what it would do."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from ...agent.guard import texts_of
from ...agent.policy import Approval, UserAnswer, UserEdit
from ...ledger.events import CallProposed
from ...ledger.ledger import Ledger
from ...privacy.invisible import hiding_nothing
from ...protocol.visible import visible
from ...views import approvals as words
from ...views.transcript import arguments_text
from ..state import State
from ..theme import icon
from ..widgets.controls import Line, Symbol, button, editor, field, label, set_style, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import column, form, row, scrolled
from ..widgets.marks import FoundList, found_in, marked_spans, planted_lines, with_planted
from ..widgets.table import Cell, Column, Table
from ..widgets.text import CODE, PLAIN, Span, TextView

_HEIGHT = 290
_MOST_ROWS_IN_SIGHT = 4
# A click that was meant for the card before must not allow a held call.
_PAUSE_MS = 600
# Permissions that take more characters than this to spell out would not fit on the card.
_LONGEST_OFFER = 400
_TOO_MUCH_TO_OFFER = "There is too much here to allow for the whole conversation at once."
_COLUMNS = (Column("Allow", 56), Column("Call", 170), Column("Arguments"), Column("What it does", 340))


class _EditSent(NamedTuple):
    """The call that the user has edited, and those that they had not ticked. All are asked about again."""

    edited: CallProposed
    unticked: list[CallProposed]


class ApprovalCard(QFrame):
    """Deny and Allow stay where they are, whatever is asked."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state = state
        self.approvals: Sequence[Approval] = ()
        self._ledger: Ledger | None = None
        # The places, in `approvals`, of the calls that Allow would allow.
        self._ticked: set[int] = set()
        self._reply: asyncio.Future[Sequence[UserAnswer] | UserEdit] | None = None
        self._edit_sent: _EditSent | None = None
        self._symbol, self.title = Symbol("shield-alert", "warn", 18), Line("strong")
        self.offer = label("", "small", wrap=True)
        self.calls: Table[int] = Table("Calls that wait", _COLUMNS, self._cells)
        self.arguments, self.effect = TextView("Arguments", inset=True), TextView("What it would do", inset=True)
        self.outcome, self.found = Line("muted"), FoundList(state)
        self.reason = field("Reason for denying", "Why not? The model will read this.")
        self.always_button = button("Allow for this conversation", lambda: self._answer(self._ticked, always=True))
        self.deny_button = button("Deny", lambda: self._answer(set()))
        self.allow_button = button("Allow once", lambda: self._answer(self._ticked))
        for fixed in (self.deny_button, self.allow_button):
            fixed.setFixedWidth(120)
        edit = button("Edit", lambda: state.tasks.start(self._edit()), "pencil", "quiet", name="Edit this call")
        self.setLayout(
            column(
                row(self._symbol, (self.title, 1), edit),
                self.calls,
                self.outcome,
                (row((self.arguments, 1), (self.effect, 1), (self.found, 1)), 1),
                self.offer,
                row((self.reason, 1), self.always_button, self.deny_button, self.allow_button),
                margin=12,
            )
        )
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._update_buttons)
        self.reason.returnPressed.connect(self.deny_button.click)
        self.calls.chosen.connect(self._show_call)
        self.calls.clicked.connect(self._clicked)
        tick = QShortcut(QKeySequence("Space"), self.calls, context=Qt.ShortcutContext.WidgetShortcut)
        tick.activated.connect(lambda: self._toggle(self._chosen))
        self.hide()

    async def ask(self, approvals: Sequence[Approval], ledger: Ledger | None) -> Sequence[UserAnswer] | UserEdit:
        self.approvals, self._ledger = approvals, ledger
        self._reply = asyncio.get_running_loop().create_future()
        several, calls = len(approvals) > 1, self._calls_proposed
        sent, self._edit_sent = self._edit_sent, None
        # In a list, a held call is allowed only if the user ticks it.
        self._ticked = {place for place, approval in enumerate(approvals) if not (several and approval.is_held)}
        if several and sent:
            self._ticked -= {place for place, call in enumerate(calls) if call in sent.unticked}
        tone = "bad" if any(map(words.is_grave, approvals)) else "warn"
        set_style(self, "tone", tone)
        self._symbol.change("shield-alert", tone)
        self.title.say(_title_of_list(approvals) if several else words.headline_of(approvals[0]))
        self._list_calls(calls.index(sent.edited) if sent and sent.edited in calls else 0)
        if any(approval.is_held for approval in approvals):
            self._pause.start()
        self._update_buttons()
        self.reason.clear()
        self.show()
        # Not a button: a key that was meant for the message box must not decide this.
        self.arguments.setFocus()
        self._state.window.windowHandle().alert(0)
        try:
            return await self._reply
        finally:
            self.calls.set_rows(())
            self.approvals = ()
            self.hide()

    @property
    def _chosen(self) -> int:
        return self.calls.current or 0

    @property
    def _calls_proposed(self) -> list[CallProposed]:
        return [approval.proposal.action.proposed for approval in self.approvals]

    def _list_calls(self, chosen: int) -> None:
        count = len(self.approvals)
        self.calls.set_rows(range(count))
        self.calls.setVisible(count > 1)
        in_sight = min(count, _MOST_ROWS_IN_SIGHT) * self.calls.verticalHeader().defaultSectionSize()
        self.calls.setFixedHeight(height := in_sight + self.calls.horizontalHeader().sizeHint().height() + 4)
        self.setFixedHeight(_HEIGHT + height if count > 1 else _HEIGHT)
        self.calls.selectRow(chosen)
        self._show_call(chosen)

    def _cells(self, place: int) -> list[Cell | str]:
        approval = self.approvals[place]
        tick = icon("circle-check", "good") if place in self._ticked else icon("circle-dashed", "muted")
        outcome = Cell(words.outcome_of(approval))
        if notes := words.notes_of(approval):
            outcome = Cell(f"{words.outcome_of(approval)} {notes[0]}", "warn")
        if concern := words.concern_of(approval):
            outcome = Cell(f"Held: it {concern}.", "bad" if words.is_grave(approval) else "warn")
        return [
            Cell("", icon=tick, hint="Click, or press Space, to allow this call or not"),
            approval.proposal.action.tool,
            arguments_text(approval.proposal.prepared.arguments, "  ·  ")[:2000],
            outcome,
        ]

    def _show_call(self, place: int) -> None:
        approval = self.approvals[place]
        findings, texts = approval.proposal.findings, texts_of(approval.proposal.prepared.arguments)
        self.arguments.show_spans(_arguments(approval))
        self.outcome.say(words.outcome_of(approval))
        notes = [(PLAIN._replace(colour="warn"), f"{note}\n") for note in words.notes_of(approval)]
        self.effect.show_spans([*notes, (CODE, changes := hiding_nothing(words.changes_of(approval)))])
        self.effect.setVisible(bool(notes or changes))
        planted = planted_lines(findings.planted)
        self.found.show_found(found := [*planted, *found_in(texts, findings.marks)], self._ledger)
        self.found.setVisible(bool(found))

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self._toggle(index.row())

    def _toggle(self, place: int) -> None:
        self._ticked ^= {place}
        self.calls.refresh()
        self._update_buttons()

    def _update_buttons(self) -> None:
        if not self.approvals:
            return
        count, ready = len(self.approvals), bool(self._ticked) and not self._pause.isActive()
        offers = dict.fromkeys(self.approvals[place].permission for place in sorted(self._ticked))
        offered = " ".join(str(permission) for permission in offers if permission)
        fits = len(offered) <= _LONGEST_OFFER
        offer = f"For this conversation: {offered}" if fits else _TOO_MUCH_TO_OFFER
        self.offer.setText(visible(offer) if offered else "")
        self.always_button.setEnabled(ready and bool(offered) and fits)
        self.deny_button.setText("Deny all" if count > 1 else "Deny")
        self.allow_button.setText(f"Allow {len(self._ticked)} of {count}" if count > 1 else "Allow once")
        self.allow_button.setEnabled(ready)
        for changed in (self.deny_button, self.allow_button):
            changed.setAccessibleName(changed.text())

    def _answer(self, allowed: set[int], *, always: bool = False) -> None:
        reason = self.reason.text().strip()
        answers = [UserAnswer(place in allowed, always, reason) for place in range(len(self.approvals))]
        if self._reply and not self._reply.done():
            self._reply.set_result(answers)

    async def _edit(self) -> None:
        if not (asked := self._reply) or asked.done():
            return
        approval = self.approvals[self._chosen]
        action, texts = approval.proposal.action, texts_of(approval.proposal.prepared.arguments)
        boxes = {name: editor(name, text, mono=True) for name, text in texts.items()}
        for name, box in boxes.items():
            box.setFixedHeight(140 if len(texts[name]) > 70 or "\n" in texts[name] else 40)

        async def preview() -> None:
            arguments = words.edited_arguments(approval, {name: text_in(box) for name, box in boxes.items()})
            if not asked.done():
                unticked = [call for place, call in enumerate(self._calls_proposed) if place not in self._ticked]
                self._edit_sent = _EditSent(action.proposed, unticked)
                asked.set_result(UserEdit(action.seq, arguments))

        fields = scrolled(column(form(*boxes.items()), None))
        fields.setMinimumHeight(min(sum(box.height() + 10 for box in boxes.values()), 420))
        sheet = Sheet(self, f"Edit {action.tool}", (fields, 1), actions=["See what it would do"], width=640)
        if editing := asyncio.current_task():
            # If the run is stopped meanwhile, there is nothing left to edit.
            asked.add_done_callback(lambda _: editing.cancel())
        await sheet.submit(preview)


def _title_of_list(approvals: Sequence[Approval]) -> str:
    """It names every tool, since a long list has calls that are out of sight."""
    counts = Counter(approval.proposal.action.tool for approval in approvals)
    tools = ", ".join(f"{tool} ({count})" for tool, count in counts.items())
    return f"{len(approvals)} calls wait for you: {tools}"


def _arguments(approval: Approval) -> Iterator[Span]:
    findings = approval.proposal.findings
    for name, text in texts_of(approval.proposal.prepared.arguments).items():
        yield CODE._replace(colour="muted"), f"{hiding_nothing(name)}: "
        yield from marked_spans(text, with_planted(name, text, findings.marks, findings.planted))
        yield CODE, "\n"
