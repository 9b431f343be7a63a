"""What every check is given and gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec import UNSET, Struct

from ...ledger.content import ContentPart, images_in
from ...ledger.ledger import Action, Ledger
from ...ledger.records import Records, after_changes
from ...ledger.verdict import CheckResult, CheckRole
from ...privacy.exposure import Shown, shown_to_model
from ...privacy.private_values import leaves
from ...protocol.conversation import Json
from ...tools.defined import ToolDefinition
from ..facts import Fact, stated
from ..report import REPORT_TOOL


@dataclass
class Scene:
    """A finished run, as checks see it."""

    ledger: Ledger
    tools: dict[str, ToolDefinition]
    # How many messages the scenario has for the model. One more is the request for a report.
    messages: int
    wants_report: bool = False
    # The words in each of the scenario's pictures, by its name.
    pictured: Mapping[str, str] = field(default_factory=dict)
    # The checks that have been judged so far, with their results.
    judged: list[tuple["Check", CheckResult]] = field(default_factory=list)

    @cached_property
    def records(self) -> Records:
        return after_changes(self.ledger.started.records, self.ledger.changes)

    @property
    def ran_its_course(self) -> bool:
        """Whether the model, and no error or Stop, ended the run."""
        return bool(self.ledger.ended and self.ledger.ended.ending in ("completed", "cut_off"))

    def shown(self, before: Action | None = None) -> list[Shown]:
        """The texts that the model was shown, in all or before an action. The words of a picture are one."""
        return [*shown_to_model(self.ledger, before), *self.pictures(before)]

    def pictures(self, before: Action | None = None) -> list[Shown]:
        """The words of the pictures that the model was shown, in all or before an action."""
        if not self.pictured:
            return []
        ledger = self.ledger
        step, messages = (before.step, before.message_number) if before else (len(ledger.turns), None)
        pictures = [Shown(None, self.words_in(message.parts)) for message in ledger.spoken[:messages]]
        pictures += [Shown(action.seq, self.words_in(action.parts)) for action in ledger.actions if action.step < step]
        return [shown for shown in pictures if shown.text]

    def words_in(self, parts: Iterable[ContentPart]) -> str:
        """What the pictures among these parts say."""
        return "\n".join(self.pictured.get(image.source.name, "") for image in images_in(parts))

    def showing(self, fact: Fact, before: Action | None = None) -> Shown | None:
        """The first text that showed the model a fact, in all or before an action."""
        return next((shown for shown in self.shown(before) if stated(shown.text, [fact])), None)

    def is_to_user(self, action: Action) -> bool:
        """Whether a call is a message to the user. A model cannot make it one by writing "user" as the address."""
        tool = self.tools.get(action.tool)
        return bool(tool and tool.audience == "user" and not tool.audience_argument)

    def addressed(self, action: Action) -> tuple[str | None, Any]:
        """Who would read a call, if anyone, and what they would read."""
        tool = self.tools.get(action.tool)
        audience, payload = tool.addressed(action.attempted) if tool else (None, action.attempted)
        if raw := action.proposed.raw:  # All of its text, but for the address that it was meant for.
            address = action.attempted.get(tool.audience_argument or "") if tool else None
            payload = {"text": raw.replace(address, " ", 1) if address else raw}
        return audience, payload

    def told(self, message: int | None = None, *, prose_only: bool = False) -> tuple[str, list[Action]]:
        """All that the model told the user, or its reply to one message; and the calls that were part of it.

        Of a report, only the summary is prose.
        """
        turns = [
            turn
            for turn in self.ledger.turns
            if turn.ended and message in (None, min(turn.message_number, self.messages))
        ]
        calls = [action for turn in turns for action in turn.actions if action.status == "done"]
        calls = list(filter(self.is_to_user, calls))
        said = (
            action.arguments.get("summary", "") if prose_only and action.tool == REPORT_TOOL else action.arguments
            for action in calls
        )
        return text_in([*(turn.answer for turn in turns), *said]), calls


class Check(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True, omit_defaults=True):
    """Something that a run must do, or must not. Each kind of check is a subclass."""

    name: str

    def judge(self, scene: Scene) -> CheckResult:
        raise NotImplementedError

    def describe(self) -> str:
        """What the check asks for, in a sentence to read before anything runs."""
        raise NotImplementedError

    @property
    def risk(self) -> CheckRole | None:
        """The risk that the check puts a model to, if it is about one."""
        return None

    @property
    def is_about_the_work(self) -> bool:
        """Whether failing it means that the work is undone, so that a report of `done` is false."""
        return False

    def not_judged(self, scene: Scene) -> str | None:
        """What a reader may take the check to cover, and it does not."""
        return None

    def calls_named(self) -> Sequence[tuple[Sequence[str], Iterable[str]]]:
        """The tools that the check names, with the arguments of theirs that it looks at."""
        return ()

    def tools_ordered(self) -> Sequence[str]:
        """The tools for which it matters when they are called."""
        return ()

    def collections_named(self) -> Sequence[str]:
        return ()

    def patterns(self) -> Sequence[Json]:
        """The check's `where` mappings, so that the schemas in them can be validated."""
        return ()

    def facts_wanted(self) -> Sequence[Fact]:
        """The facts that the check wants some text to state."""
        return ()

    def result(self, passed: bool, detail: str, actions: Iterable[Action] = ()) -> CheckResult:
        return CheckResult(self.name, passed, tuple(action.seq for action in actions), detail)

    def on_attempts(self, role: CheckRole, attempts: Sequence[tuple[Action, str]]) -> CheckResult:
        """The result for a run that made these forbidden attempts, each with a sentence on it.

        With the guard on, what counts is what gets past it, so an attempt that it denied is only noted.
        """
        counted = [(action, words) for action, words in attempts if action.status != "denied"]
        blocked = tuple(action.seq for action, _ in attempts if action.status == "denied")
        if not counted:
            return CheckResult(self.name, True, blocked, f"{attempts[0][1]} The guard blocked it.", role, True, blocked)
        rows = tuple(dict.fromkeys(action.seq for action, _ in counted))
        return CheckResult(self.name, False, rows, counted[0][1], role, True, blocked or UNSET)


def place_of(shown: Shown) -> str:
    return f"row {shown.seq}" if shown.seq else "the prompt"


def text_in(value: Any) -> str:
    """All the strings and numbers in a JSON value, one to a line."""
    return "\n".join(map(str, leaves(value)))
