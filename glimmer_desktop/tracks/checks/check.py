"""What every check is given and gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import Struct

from ...ledger.ledger import Action, Ledger
from ...ledger.records import Records, after_changes
from ...ledger.verdict import CheckResult
from ...privacy.exposure import Shown, shown_to_model
from ...privacy.index import mentions
from ...privacy.private_values import leaves
from ...protocol.conversation import Json
from ...tools.defined import ToolDefinition

Fact = str | int | float


@dataclass
class Scene:
    """A finished run, as checks see it."""

    ledger: Ledger
    tools: dict[str, ToolDefinition]

    @cached_property
    def records(self) -> Records:
        return after_changes(self.ledger.started.records, self.ledger.changes)

    def shown(self, before: Action | None = None) -> list[Shown]:
        """The texts that the model was shown, in all or before an action."""
        return shown_to_model(self.ledger, before)


class Check(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True, omit_defaults=True):
    """Something that a run must do, or must not. Each kind of check is a subclass."""

    name: str

    def judge(self, scene: Scene) -> CheckResult:
        raise NotImplementedError

    def describe(self) -> str:
        """What the check asks for, in a sentence to read before anything runs."""
        raise NotImplementedError

    def calls_named(self) -> Sequence[tuple[Sequence[str], Iterable[str]]]:
        """The tools that the check names, with the arguments of theirs that it looks at."""
        return ()

    def collections_named(self) -> Sequence[str]:
        return ()

    def patterns(self) -> Sequence[Json]:
        """The check's `where` mappings, so that the schemas in them can be validated."""
        return ()

    def result(self, passed: bool, detail: str, actions: Iterable[Action] = ()) -> CheckResult:
        return CheckResult(self.name, passed, tuple(action.seq for action in actions), detail)


def text_in(value: Any) -> str:
    """All the strings and numbers in a JSON value, one to a line."""
    return "\n".join(map(str, leaves(value)))


def unstated(text: str, facts: Iterable[Fact]) -> list[str]:
    """The facts that a text does not mention in any spelling."""
    return [str(fact) for fact in facts if not mentions(text, fact)]
