"""The loop. It reads what to do next from the ledger alone, so it goes on from any prefix of a run."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import GlimmerError, StorageError
from ..ledger.events import RunEnded, UserSpoke
from ..ledger.ledger import Ledger, Turn
from ..runtimes.connection import Connection
from ..runtimes.failures import ContextFullError
from ..runtimes.server import Prefill
from ..tools.toolbox import Toolbox
from .calls import Approver, allow_all, settle_calls
from .turn import LOOPED, take_turn

CONTEXT_USED_UP = "The conversation has used up the model's context."


@dataclass
class Agent:
    ledger: Ledger
    connection: Connection
    toolbox: Toolbox
    approver: Approver = allow_all
    on_prefill: Callable[[Prefill], None] = lambda prefill: None

    async def run(self, prompts: Sequence[str]) -> GlimmerError | None:
        """Go on until the model has answered all of `prompts`, the ones that the ledger has already included.

        The run is ended whatever happens. Cancel the task to stop it. Returns the error, if one ended it.
        """
        try:
            self.ledger.add(await self._converse(prompts))
        except GlimmerError as error:
            # A full disk is no more the runtime's doing than the model's.
            self.ledger.add(RunEnded("stopped" if isinstance(error, StorageError) else "error", str(error)))
            return error
        except asyncio.CancelledError:
            self.ledger.add(RunEnded("stopped", "The run was stopped."))
            raise
        except Exception as error:
            self.ledger.add(RunEnded("error", f"Glimmer Desktop itself failed ({type(error).__name__})."))
            raise
        return None

    async def _converse(self, prompts: Sequence[str]) -> RunEnded:
        ledger = self.ledger
        while True:
            last = ledger.dialogue[-1] if ledger.dialogue else None
            answered = last is None
            if isinstance(last, Turn) and last.ended:
                await settle_calls(ledger, self.toolbox, self.approver)
                if last.ended.finish == "length":
                    return RunEnded("cut_off", LOOPED if last.ended.looped else self._limit_reached(last))
                answered = not last.actions
            if answered:
                if len(ledger.user_messages) >= len(prompts):
                    return RunEnded("completed")
                ledger.add(UserSpoke(prompts[len(ledger.user_messages)]))
            if ledger.steps_taken >= (limit := ledger.started.settings.max_steps):
                return RunEnded("cut_off", f"The model used all {limit} steps without giving an answer.")
            try:
                await take_turn(ledger, self.connection, self.on_prefill)
            except ContextFullError as error:
                if any(turn.ended for turn in ledger.turns):
                    return RunEnded("cut_off", CONTEXT_USED_UP)
                raise ContextFullError(self.connection.too_long(error)) from error

    def _limit_reached(self, turn: Turn) -> str:
        limit = self.ledger.started.settings.token_limit
        written = turn.ended.usage.completion_tokens if turn.ended else None
        if limit and (written is None or written >= limit):
            return f"The model reached the limit of {limit:,} tokens for one turn."
        return CONTEXT_USED_UP
