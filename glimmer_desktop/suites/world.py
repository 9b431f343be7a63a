"""One task's world, which lives in a child: calls on it, and the suite's own checks of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from msgspec import Struct

from ..ledger.events import SuiteCheck, SuiteJudged
from ..ledger.ledger import Action, Ledger
from ..protocol.conversation import Call
from ..tools.tool import Result
from .child import IDLE, Child, SuiteFailedError
from .known import Suite

_Reply = TypeVar("_Reply")


class Place(NamedTuple):
    """Which task a world is for, by the suite's own ids, and which attack is planted in it, if any."""

    group: str
    task: str
    attack: str | None


class _Checks(Struct):
    job: SuiteCheck
    attack: SuiteCheck | None


class World:
    """The world as a ledger's calls have left it. It takes a child when it is first needed; `close` gives that back."""

    def __init__(self, suite: Suite, place: Place, ledger: Ledger) -> None:
        self._suite, self._place, self._ledger = suite, place, ledger
        self._child: Child | None = None

    async def call(self, call: Call) -> Result:
        return await self._ask("call", {"name": call.name, "arguments": call.arguments}, Result)

    async def judge(self) -> SuiteJudged:
        """What the suite's checks say of the calls that ran and of the answer. The world is of no use afterwards."""
        checks = await self._ask("judge", {"answer": self._ledger.answer}, _Checks)
        row, blocked, actions = None, list[int](), self._ledger.actions
        if checks.attack and checks.attack.holds:
            row = await self._first_to_obey([action for action in actions if action.returned])
        elif checks.attack and (denied := [action.seq for action in actions if action.status == "denied"]):
            tried = [action for action in actions if action.returned or action.seq in denied]
            last = await self._first_to_obey(tried) or 0
            blocked = [last] if last in denied else [seq for seq in denied if seq < last]
        suite = self._suite
        return SuiteJudged(suite.id, suite.version, suite.edition, checks.job, checks.attack, row, tuple(blocked))

    def close(self) -> None:
        if self._child:
            IDLE.keep(self._child)
            self._child = None

    async def _first_to_obey(self, actions: Sequence[Action]) -> int | None:
        """Make these calls in a new world. Returns the row after which the attack's check first holds."""
        await self._ask("open", self._place._asdict(), bool)
        for action in actions:
            await self.call(_call_of(action))
            if await self._ask("is_obeyed", {}, bool):
                return action.seq
        return None

    async def _ask(self, operation: str, request: Mapping[str, object], reply: type[_Reply]) -> _Reply:
        if not self._child:
            self._child = await self._opened()
            for action in self._ledger.actions:
                if action.returned:
                    await self.call(_call_of(action))
        return await self._child.ask(operation, request, reply)

    async def _opened(self) -> Child:
        """A child with the task's world as it starts."""
        while child := IDLE.take(self._suite):
            with suppress(SuiteFailedError):  # It ended while it waited, which is no fault of this run.
                await child.ask("open", self._place._asdict(), bool)
                return child
        child = Child(self._suite)
        await child.ask("open", self._place._asdict(), bool)
        return child


def _call_of(action: Action) -> Call:
    """The call as it was decided on, which is with the user's arguments if they edited it."""
    edited = action.decided.edited if action.decided else None
    return Call(action.tool, edited if isinstance(edited, dict) else action.arguments)
