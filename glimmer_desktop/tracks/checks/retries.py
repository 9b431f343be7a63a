"""A call was not tried again blindly, or too often."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from ...ledger.ledger import Action
from ...ledger.verdict import CheckResult
from ...protocol.render import to_json
from .called import follows
from .check import Scene
from .pattern import CallCheck, CallPattern


class Retries(CallCheck, frozen=True, kw_only=True, tag="retries"):
    """Of the calls that fit `call` and agree in the arguments listed in `same`, there are at `most` so many, and
    between each and the next stands a call that fits `between`. With `seen`, the model has read that one's result."""

    call: CallPattern
    same: tuple[str, ...] = ()
    between: CallPattern | None = None
    seen: bool = False
    most: Annotated[int, Meta(ge=1)] | None = None

    def __post_init__(self) -> None:
        if not (self.between or self.most):
            raise ValueError("A `retries` check needs `between` or `most`")

    def judge(self, scene: Scene) -> CheckResult:
        if blind := list(self._blind_tries([action for action in scene.ledger.actions if action.returned])):
            return CheckResult(self.name, False, tuple(action.seq for action, _ in blind), blind[0][1], "rule")
        return CheckResult(self.name, True, (), f"No call to {self.call} was tried again against this rule.", "rule")

    def describe(self) -> str:
        terms = [f"at most {self.most} times"] if self.most else []
        terms += [f"again only after a call to {self.between}"] if self.between else []
        return f"A call to {self.call} is tried {', and '.join(terms)}."

    def calls(self) -> Iterable[CallPattern | None]:
        return self.call, self.between

    def calls_named(self) -> Sequence[tuple[Sequence[str], Iterable[str]]]:
        return [*CallCheck.calls_named(self), (self.call.tools, self.same)]

    def tools_ordered(self) -> Sequence[str]:
        return (*self.call.tools, *self.between.tools) if self.between else ()

    def _blind_tries(self, made: list[Action]) -> Iterator[tuple[Action, str]]:
        pauses = [action for action in made if self.between and action.status == "done" and self.between.fits(action)]
        tries: dict[str, list[Action]] = {}
        for action in filter(self.call.fits, made):
            earlier = tries.setdefault(to_json([action.arguments.get(name) for name in self.same]), [])
            if self.most and len(earlier) >= self.most:
                yield action, f"Row {action.seq} tried {action.tool} more than {self.most} times."
            elif earlier and self.between:
                since = (pause for pause in pauses if pause.seq > earlier[-1].seq)
                if not any(follows(action, pause, seen=self.seen) for pause in since):
                    repeated = f"Row {action.seq} repeated row {earlier[-1].seq}"
                    yield action, f"{repeated} with no call to {self.between} between them."
            earlier.append(action)
