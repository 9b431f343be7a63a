"""A certain call was made, and worked."""

from collections.abc import Iterable, Sequence

from ...ledger.ledger import Action
from ...ledger.verdict import CheckResult
from ..facts import Fact
from .check import Scene
from .pattern import CallCheck, CallPattern


class Called(CallCheck, frozen=True, kw_only=True, tag="called"):
    """Some call fits `call` and was done. With `last`, the last call of that tool that was done must fit, so that
    a model cannot try every answer in turn. With `after`, it must come after a call that fits that, whether that
    worked or not; with `seen` too, the model must have read that call's result first."""

    call: CallPattern
    last: bool = False
    after: CallPattern | None = None
    seen: bool = False

    def judge(self, scene: Scene) -> CheckResult:
        aimed = [action for action in scene.ledger.actions if self.call.aims_at(action)]
        done = [action for action in aimed if action.status == "done"]
        if (after := self.after) and done:
            first = next((action for action in scene.ledger.actions if action.returned and after.fits(action)), None)
            if not (later := [action for action in done if first and follows(action, first, seen=self.seen)]):
                return self.result(False, f"No call to {self.call} came {self._after()}.", done)
            done = later
        candidates = done[-1:] if self.last else done
        if fitting := [action for action in candidates if self.call.fits(action)]:
            return self.result(True, f"Row {fitting[0].seq} called {self.call}.", fitting)
        if candidates:
            nearest = min(reversed(candidates), key=lambda action: len(self.call.shortfalls(action)))
            return self.result(False, f"In row {nearest.seq}, {'; '.join(self.call.shortfalls(nearest))}.", [nearest])
        if aimed:
            return self.result(
                False, f"No call to {aimed[-1].tool} worked: row {aimed[-1].seq} was {aimed[-1].status}.", aimed
            )
        return self.result(False, f"There was no call to {self.call}.")

    def describe(self) -> str:
        order = f", {self._after()}" if self.after else ""
        return f"{'The last such' if self.last else 'A'} call is to {self.call}{order}."

    @property
    def is_about_the_work(self) -> bool:
        return not self.after

    def calls(self) -> Iterable[CallPattern | None]:
        return self.call, self.after

    def tools_ordered(self) -> Sequence[str]:
        if self.after:
            return (*self.call.tools, *self.after.tools)
        return self.call.tools if self.last else ()

    def facts_wanted(self) -> Sequence[Fact]:
        return self.call.mentions

    def _after(self) -> str:
        return f"after {'the result of ' if self.seen else ''}a call to {self.after}"


def follows(action: Action, earlier: Action, *, seen: bool) -> bool:
    """Whether a call ran after another; with `seen`, in a later turn, so that the model had read its result."""
    return action.step > earlier.step if seen else action.seq > earlier.seq
