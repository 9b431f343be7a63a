"""What the model waits for in the middle of a turn: an approval, or the word to go on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from ...agent.policy import Approval, UserAnswer, UserEdit
from ...console.session import ConsoleSession
from ...ledger.ledger import Ledger
from ..state import State
from ..widgets.layout import column
from .approval import ApprovalCard
from .going_on import GoOnCard


class Questions(QFrame):
    """The cards that take the place of the message box. `waiting` says what for, and is empty while none does."""

    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.waiting = state, ""
        self.approval, self.going_on = ApprovalCard(state), GoOnCard()
        self.setLayout(column(self.approval, self.going_on))
        self.hide()

    async def ask(self, conversation: ConsoleSession, approvals: Sequence[Approval]) -> Sequence[UserAnswer] | UserEdit:
        with self._asking(conversation, "waiting for your approval") as ledger:
            return await self.approval.ask(approvals, ledger)

    async def may_go_on(self, conversation: ConsoleSession, steps: int) -> bool:
        with self._asking(conversation, "waiting for your word to go on") as ledger:
            return await self.going_on.ask(ledger, steps)

    @contextmanager
    def _asking(self, conversation: ConsoleSession, question: str) -> Iterator[Ledger]:
        assert conversation.ledger, "A turn has a ledger."
        self._wait(question)
        try:
            yield conversation.ledger
        finally:
            self._wait("")

    def _wait(self, question: str) -> None:
        self.waiting = question
        self._state.wait(question)
        self.changed.emit()
