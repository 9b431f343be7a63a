"""Ask whether a long piece of work is to go on."""

import asyncio
from collections import Counter

from PySide6.QtWidgets import QFrame

from ...ledger.ledger import Ledger
from ...wording import plural
from ..widgets.controls import Symbol, button, label
from ..widgets.layout import column, row


class GoOnCard(QFrame):
    """The question, with what the model has done so far. It takes the place of the message box while it waits."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._reply: asyncio.Future[bool] | None = None
        self._title, self._so_far = label(role="strong"), label(role="muted", wrap=True)
        self._go_on = button("Go on", lambda: self._answer(True), "play", "primary")
        stop = button("Stop here", lambda: self._answer(False))
        words = column(self._title, self._so_far, spacing=2)
        self.setLayout(row(Symbol("circle-help", "accent", 20), (words, 1), stop, self._go_on, spacing=12, margin=14))
        self.hide()

    async def ask(self, ledger: Ledger, steps: int) -> bool:
        actions = [action for action in ledger.actions if action.message_number == len(ledger.spoken)]
        statuses = Counter(action.status for action in actions if action.status != "done")
        calls = ", ".join([plural(len(actions), "call"), *(f"{count} {status}" for status, count in statuses.items())])
        changes = plural(sum(len(action.changes) for action in actions), "change")
        self._title.setText(f"The model has taken {steps} steps, and has not finished. Go on?")
        self._so_far.setText(
            f"So far: {calls}, {changes}. It will ask again after {ledger.started.settings.max_steps} more."
        )
        self._reply = asyncio.get_running_loop().create_future()
        self.show()
        self.setFocus()  # Not a button, which an Enter that was meant for the message box would press.
        try:
            return await self._reply
        finally:
            self.hide()

    def _answer(self, goes_on: bool) -> None:
        if self._reply and not self._reply.done():
            self._reply.set_result(goes_on)
