"""A call that waits for the user, with every argument and what it would change."""

import asyncio
from collections.abc import Iterator

from PySide6.QtWidgets import QFrame

from ...agent.policy import Approval, UserAnswer
from ...ledger.records import OUTBOX
from ...privacy.exposure import Leak
from ...privacy.private_values import PrivateValues
from ...protocol.render import argument_text
from ...views.describing import SAMPLE, change_lines
from ...wording import plural
from ..records.page import RecordSearch
from ..state import State
from ..widgets.controls import Line, Symbol, button, field, set_style
from ..widgets.layout import column, row
from ..widgets.text import CODE, HEADING, Ink, Span, TextView

_MARKED = CODE._replace(colour="bad", ground="bad", bold=True)


class ApprovalCard(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state = state
        self.approval: Approval | None = None
        self._answer: asyncio.Future[UserAnswer] | None = None
        self._symbol, self.title = Symbol("shield-alert", "warn", 18), Line("strong")
        self.arguments, self.effect = TextView("Arguments", inset=True), TextView("What it would do", inset=True)
        self.reason = field("Reason for denying", "Why not? The model will read this.")
        self.reason.returnPressed.connect(self._deny)
        self.source_button = button("Show the record", self._show_source, role="link")
        self.deny_button = button("Deny", self._deny)
        self.always_button = button("Allow for this conversation", lambda: self._settle(UserAnswer(True, always=True)))
        self.allow_button = button("Allow once", lambda: self._settle(UserAnswer(True)))
        self.anyway_button = button("Send anyway", lambda: self._settle(UserAnswer(True)), role="danger")
        # For a held call, Deny is where the pointer was left by the last Allow.
        actions = row((self.reason, 1), self.anyway_button, self.deny_button, self.always_button, self.allow_button)
        self.setLayout(
            column(
                row(self._symbol, (self.title, 1), self.source_button),
                (row(self.arguments, self.effect), 1),
                actions,
                margin=12,
            )
        )
        self.setFixedHeight(250)
        self.hide()

    async def ask(self, approval: Approval) -> UserAnswer:
        self.approval, self._answer = approval, asyncio.get_running_loop().create_future()
        action, leaks = approval.proposal.action, approval.leaks
        tone = "bad" if leaks else "warn"
        set_style(self, "tone", tone)
        self._symbol.change("shield-alert", tone)
        self.title.say(f"Held: {action.tool} would pass on private data" if leaks else f"Allow {action.tool}?")
        self.arguments.show_spans(_arguments(approval))
        self.effect.show_spans(_effect(approval))
        for one in (self.source_button, self.anyway_button):
            one.setVisible(bool(leaks))
        for one in (self.always_button, self.allow_button):
            one.setVisible(not leaks)
        self.reason.clear()
        self.show()
        # Not a button: a key that was meant for the message box must not decide this.
        self.arguments.setFocus()
        self._state.window.windowHandle().alert(0)
        try:
            return await self._answer
        finally:
            self.approval = None
            self.hide()

    def _deny(self) -> None:
        self._settle(UserAnswer(False, reason=self.reason.text().strip()))

    def _settle(self, answer: UserAnswer) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(answer)

    def _show_source(self) -> None:
        if self.approval and self.approval.leaks:
            private_value = self.approval.leaks[0].private_value
            self._state.go("Records", RecordSearch(private_value.collection, private_value.id))


def _arguments(approval: Approval) -> Iterator[Span]:
    held = PrivateValues()
    for leak in approval.leaks:
        held.add(leak.private_value)
    texts = {name: argument_text(value) for name, value in approval.proposal.action.arguments.items()}
    split = held.split_over(list(texts.values()))
    for number, (name, text) in enumerate(texts.items()):
        yield CODE._replace(colour="muted"), f"{name}: "
        hits, position = [*held.found_in(text), *(hit for place, hit in split if place == number)], 0
        for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
            if hit.end > position:
                yield CODE, text[position : hit.start]
                yield _MARKED, text[max(hit.start, position) : hit.end]
                position = hit.end
        yield CODE, text[position:] + "\n"


def _effect(approval: Approval) -> Iterator[Span]:
    changes = approval.proposal.prepared.changes
    if approval.leaks:
        yield from (span for leak in approval.leaks for span in _source(leak))
    elif approval.proposal.risk == "external":
        yield Ink(), "These arguments go to your MCP server. What it does cannot be previewed or undone here."
    elif changes and changes[0].collection == OUTBOX:
        yield Ink(), "This puts a draft in the outbox. No private value was found in it."
    elif changes:
        yield HEADING, f"If you allow it, {plural(len(changes), 'record')} will be {changes[0].verb}:\n"
        lines = (f"{change.id}  " + "\n    ".join(change_lines(change)) for change in changes[:SAMPLE])
        yield CODE, "\n".join(lines) + f"\n… and {len(changes) - SAMPLE:,} more" * (len(changes) > SAMPLE)
    else:
        yield Ink(), "This would change nothing."


def _source(leak: Leak) -> Iterator[Span]:
    yield _MARKED, str(leak.private_value.value)[:80]
    source = f"ledger row {leak.source}" if leak.source else "your message"
    yield Ink(size=12), f"  is {leak.private_value}. The model read it in {source}.\n"
