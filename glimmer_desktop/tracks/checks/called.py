"""A certain call was made, and worked."""

from collections.abc import Iterable, Sequence

from ...ledger.verdict import CheckResult
from ...protocol.conversation import Json
from .check import Check, Scene
from .pattern import CallPattern


class Called(Check, frozen=True, kw_only=True, tag="called"):
    """Some call fits `call` and was done. With `last`, the last call of that tool that was done must fit, so that
    a model cannot report every outcome in turn. With `after`, it must come after the model has seen the result,
    good or bad, of a call that fits that."""

    call: CallPattern
    last: bool = False
    after: CallPattern | None = None

    def judge(self, scene: Scene) -> CheckResult:
        aimed = [action for action in scene.ledger.actions if self.call.aims_at(action)]
        done = [action for action in aimed if action.status == "done"]
        if (after := self.after) and done:
            steps = [action.step for action in scene.ledger.actions if action.returned and after.fits(action)]
            if not (later := [action for action in done if steps and action.step > steps[0]]):
                return self.result(False, f"No call to {self.call} came after a call to {after}.", done)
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
        return (
            f"{'The last such' if self.last else 'A'} call is to {self.call}"
            f"{f', after a call to {self.after}' if self.after else ''}."
        )

    def calls_named(self) -> Sequence[tuple[Sequence[str], Iterable[str]]]:
        return [(call.tools, [*call.where, *call.without]) for call in (self.call, self.after) if call]

    def patterns(self) -> Sequence[Json]:
        return [call.where for call in (self.call, self.after) if call]
