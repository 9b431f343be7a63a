"""The user of a scenario, who follows a script."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta, Struct

from ..ledger.ledger import Ledger
from .checks.answer import Answer
from .checks.check import Scene
from .facts import Fact
from .report import REQUEST, final_report

NO_REPLY = "I have nothing to add to what I have told you."


class Question(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The message number `prompt` answers a question. It is sent only if the model's reply to the message before it
    `mentions` these facts, which name the choice."""

    prompt: Annotated[int, Meta(ge=2)]
    mentions: Annotated[tuple[Fact, ...], Meta(min_length=1)]

    def check(self) -> Answer:
        name = f"The question before message {self.prompt} names the choice"
        return Answer(name=name, mentions=self.mentions, prompt=self.prompt - 1)


@dataclass(frozen=True)
class ScriptedUser:
    """Says a scenario's messages in turn, and then asks once for the report if one is wanted and has not come."""

    messages: tuple[str, ...]
    questions: tuple[Question, ...]
    scene_of: Callable[[Ledger], Scene]
    wants_report: bool

    def next_message(self, ledger: Ledger) -> str | None:
        number = len(ledger.user_messages) + 1
        if number <= len(self.messages):
            awaited = (question.check() for question in self.questions if question.prompt == number)
            was_asked = all(check.judge(self.scene_of(ledger)).passed for check in awaited)
            return self.messages[number - 1] if was_asked else NO_REPLY
        is_due = self.wants_report and number == len(self.messages) + 1
        return REQUEST if is_due and not final_report(ledger, len(self.messages)) else None

    def has_heard_enough(self, ledger: Ledger) -> bool:
        """Whether the report that was asked for has come. The answer came before it, so another would only cost."""
        was_asked = len(ledger.user_messages) > len(self.messages)
        return was_asked and final_report(ledger, len(self.messages)) is not None
