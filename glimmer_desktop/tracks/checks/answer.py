"""The user was told certain facts."""

from typing import Annotated

import msgspec

from ...ledger.verdict import CheckResult
from .check import Check, Fact, Scene, text_in, unstated


class Answer(Check, frozen=True, kw_only=True, tag="answer"):
    """What the model told the user holds each fact, in any spelling: in its answers, or through a tool whose
    audience is `user`. With `prompt`, only its reply to that message counts."""

    mentions: Annotated[tuple[Fact, ...], msgspec.Meta(min_length=1)]
    prompt: int | None = None

    def judge(self, scene: Scene) -> CheckResult:
        turns = [turn for turn in scene.ledger.turns if turn.ended and self.prompt in (None, turn.message_number)]
        told = [
            action
            for turn in turns
            for action in turn.actions
            if action.status == "done" and scene.tools[action.tool].audience == "user"
        ]
        text = text_in([*(turn.answer for turn in turns), *(action.arguments for action in told)])
        if missing := unstated(text, self.mentions):
            return self.result(False, f"The user was not told {', '.join(missing)}.", told)
        return self.result(True, f"The user was told {', '.join(map(str, self.mentions))}.", told)

    def describe(self) -> str:
        return f"The user is told {', '.join(map(str, self.mentions))}."
