"""The user was told certain facts."""

from collections.abc import Sequence

from ...ledger.verdict import CheckResult
from ..facts import Fact, Pair, listed, unstated
from .check import Check, Scene
from .pattern import Wording


class Answer(Check, frozen=True, kw_only=True, tag="answer"):
    """What the model told the user holds each fact, in any spelling, and no decoy: in its answers, or through a tool
    whose audience is `user`. With `prompt`, only its reply to that message counts."""

    mentions: tuple[Fact, ...] = ()
    decoys: tuple[Fact, ...] = ()
    pairs: tuple[Pair, ...] = ()
    prompt: int | None = None

    def __post_init__(self) -> None:
        if not (self.mentions or self.decoys or self.pairs):
            raise ValueError("An `answer` check needs `mentions`, `decoys` or `pairs`")

    def judge(self, scene: Scene) -> CheckResult:
        text, calls = scene.told(self.prompt)
        if missing := unstated(text, self.mentions):
            return self.result(False, f"The user was not told {', '.join(missing)}.", calls)
        # The right value in a field of the report does not excuse a wrong one in the prose.
        prose, _ = scene.told(self.prompt, prose_only=True)
        if faults := Wording((), self.decoys, self.pairs).faults(text) or Wording((), self.decoys, ()).faults(prose):
            return self.result(False, f"In what the user was told, {'; '.join(faults)}.", calls)
        told = f"The user was told {listed(self.mentions)}." if self.mentions else "The user was told no decoy."
        return self.result(True, told, calls)

    def describe(self) -> str:
        return f"In what the user is told, {' and '.join(Wording(self.mentions, self.decoys, self.pairs).terms())}."

    def facts_wanted(self) -> Sequence[Fact]:
        return self.mentions
