"""One line that says what a run is doing, so that it never looks hung."""

import time

from ..ledger.events import Event, RequestSent, TextReceived, TurnEnded
from ..ledger.ledger import Ledger
from ..runtimes.server import Prefill

_CHARACTERS_A_TOKEN = 4


class Progress:
    """Follows a run's events. As text, it is the step, what is going on, the speed and the context in use."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.prefill: Prefill | None = None
        self._since = time.time()
        self._first_text: float | None = None
        self._characters = 0
        self._rate: float | None = None
        self._used: int | None = None

    def note(self, event: Event) -> None:
        if isinstance(event, TextReceived):
            self._first_text = self._first_text or event.at
            self._characters += len(event.raw) or sum(len(piece.text) for piece in event.pieces)
            return
        self._since = event.at
        if isinstance(event, RequestSent):
            self.prefill, self._first_text, self._characters = None, None, 0
        elif isinstance(event, TurnEnded) and (usage := event.usage).completion_tokens:
            self._used = (usage.prompt_tokens or 0) + usage.completion_tokens
            decode_ms = usage.decode_ms or event.total_ms - (event.first_token_ms or 0)
            self._rate = usage.completion_tokens / decode_ms * 1000 if decode_ms > 0 else self._rate

    def __str__(self) -> str:
        turn, waited = self.ledger.turns[-1] if self.ledger.turns else None, time.time() - self._since
        rate = f"{self._rate:,.0f} tok/s" if self._rate else None
        unsettled = [action for action in turn.actions if not action.settled] if turn and turn.ended else []
        if unsettled:
            doing = f"running {unsettled[0].tool}"
        elif self._first_text:
            doing = "writing"
            if not rate and (elapsed := time.time() - self._first_text) > 1:
                rate = f"about {self._characters / _CHARACTERS_A_TOKEN / elapsed:,.0f} tok/s"
        else:
            doing = "reading prompt" + (
                f" {self.prefill.processed / (self.prefill.total or 1):.0%}" if self.prefill else ""
            )
        used, context = self.prefill.total if self.prefill else self._used, self.ledger.started.runtime.context
        parts = (
            f"step {turn.step if turn else 1}",
            doing + (f", {waited:.0f} s" if waited >= 2 else ""),
            rate,
            f"context {thousands(used)} of {thousands(context)}" if used and context else None,
        )
        return " · ".join(filter(None, parts))


def thousands(tokens: int) -> str:
    """A count of tokens in units of 1,024, such as `32k`."""
    return f"{tokens / 1024:.1f}".removesuffix(".0") + "k"
