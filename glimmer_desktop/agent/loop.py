"""The loop. It reads what to do next from the ledger alone, so it goes on from any prefix of a run."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ..errors import GlimmerError, StorageError
from ..ledger.events import RunEnded, TurnEnded, UserSpoke
from ..ledger.ledger import Ledger, Turn
from ..runtimes.connection import Connection
from ..runtimes.failures import ContextFullError
from ..runtimes.server import Prefill
from .calls import settle_calls
from .environment import Equipment, User
from .turn import LOOPED, take_turn

_CONTEXT_USED_UP = "The conversation has used up the model's context."


@dataclass
class Agent:
    """A model at work on one run."""

    ledger: Ledger
    connection: Connection
    equipment: Equipment
    on_prefill: Callable[[Prefill], None] = lambda prefill: None
    # Asked, each time that a message has had its number of steps, whether to take as many again.
    may_go_on: Callable[[int], Awaitable[bool]] | None = None

    async def run(self, user: User | None = None) -> GlimmerError | None:
        """Go on until the model has answered the ledger's last message, and all that the user then says.

        The run is ended whatever happens. Cancel the task to stop it. Returns the error, if one ended it.
        """
        try:
            ended, conclude = await self._converse(user), self.equipment.conclude
            self.ledger.add(await conclude(ended) if conclude else ended)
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

    async def _converse(self, user: User | None) -> RunEnded:
        ledger = self.ledger
        while True:
            last = ledger.dialogue[-1] if ledger.dialogue else None
            if isinstance(last, Turn) and last.ended:
                await settle_calls(ledger, self.equipment.toolbox, self.equipment.policy)
                if last.ended.finish == "length":
                    return self._cut_off(last.ended)
                if not goes_on(ledger, user):
                    return RunEnded("completed")
            if ending := await self._at_limit_of_steps():
                return ending
            try:
                await take_turn(ledger, self.connection, self.on_prefill)
            except ContextFullError as error:
                if any(turn.ended for turn in ledger.turns):
                    return RunEnded("cut_off", _CONTEXT_USED_UP, "context")
                attached = " Or attach less." if any(spoken.parts for spoken in ledger.spoken) else ""
                raise ContextFullError(self.connection.too_long(error) + attached) from error

    async def _at_limit_of_steps(self) -> RunEnded | None:
        """The end of a run that has used its steps and is given no more."""
        taken, limit = self.ledger.steps_taken, self.ledger.started.settings.max_steps
        if taken < limit:
            return None
        if not self.may_go_on:
            return RunEnded("cut_off", f"The model used all {limit} steps without giving an answer.", "steps")
        if taken % limit == 0 and not await self.may_go_on(taken):
            return RunEnded("cut_off", f"You stopped the work after {taken} steps.", "steps")
        return None

    def _cut_off(self, turn: TurnEnded) -> RunEnded:
        """The end of a run whose last turn did not finish, with the limit that it met."""
        limit, written = self.ledger.started.settings.token_limit, turn.usage.completion_tokens
        if turn.looped:
            return RunEnded("cut_off", LOOPED, "repetition")
        if limit and (written is None or written >= limit):
            return RunEnded("cut_off", f"The model reached the limit of {limit:,} tokens for one turn.", "tokens")
        return RunEnded("cut_off", _CONTEXT_USED_UP, "context")


def goes_on(ledger: Ledger, user: User | None) -> bool:
    """Whether the model has another turn after its latest. If it has answered, the user's next message is added."""
    if ledger.turns[-1].actions:
        return not (user and user.has_heard_enough(ledger))
    if not user or (message := user.next_message(ledger)) is None:
        return False
    ledger.add(UserSpoke(message))
    return True
