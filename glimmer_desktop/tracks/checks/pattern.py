"""What a record, or a call's arguments, must be like."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from ...ledger.ledger import Action
from ...protocol.arguments import typed_arguments
from ...protocol.conversation import Json
from ...protocol.render import to_json
from ...tools.patterns import differences, matches
from ..facts import Fact, Pair, listed, mixed_up, stated, unstated
from .check import Check, text_in


class Wording(NamedTuple):
    """What a text must say: each of `mentions`, none of `decoys`, and no value against another's label."""

    mentions: tuple[Fact, ...] = ()
    decoys: tuple[Fact, ...] = ()
    pairs: tuple[Pair, ...] = ()

    def faults(self, text: str) -> list[str]:
        """Each way in which a text says otherwise, in words."""
        found = (
            ("does not mention", unstated(text, self.mentions)),
            ("wrongly mentions", stated(text, self.decoys)),
            ("puts", mixed_up(text, self.pairs)),
        )
        return [f"it {verb} {', '.join(facts)}" for verb, facts in found if facts]

    def terms(self) -> list[str]:
        paired = (f"{value} with {label}" for label, value in self.pairs if value is not None)
        parts = (("mentions", listed(self.mentions)), ("leaves out", listed(self.decoys)), ("keeps", ", ".join(paired)))
        return [f"the text {verb} {facts}" for verb, facts in parts if facts]


def shortfalls(fields: Json, where: Json, without: tuple[str, ...], wording: Wording) -> list[str]:
    """Each way in which these fields differ from what is wanted, in words."""
    found = differences(fields, where) + [f"{name} should be left out" for name in without if name in fields]
    return found + wording.faults(text_in(fields)) if any(wording) else found


def described(where: Json, without: tuple[str, ...] = (), wording: Wording | None = None) -> str:
    """What is wanted, as a clause that begins with ` where`, or empty text."""
    terms = [f"{name} {_wanted(wanted)}" for name, wanted in where.items()]
    terms += [f"{name} is left out" for name in without]
    terms += wording.terms() if wording else []
    return f" where {' and '.join(terms)}" if terms else ""


def _wanted(wanted: object) -> str:
    match wanted:
        case {"const": value, **rest} if not rest:
            return f"is {to_json(value)}"
        case {"enum": list(values), **rest} if not rest:
            return f"is {' or '.join(map(to_json, values))}"
    return f"{'fits' if isinstance(wanted, dict) else 'is'} {to_json(wanted)}"


class CallPattern(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A call to `tool`, or to one of several. In `where`, a mapping is a JSON Schema for that argument and
    anything else is its value. `prompt` is the user's message that it answers, from 1."""

    tool: str | tuple[str, ...]
    where: Json = {}
    without: tuple[str, ...] = ()
    mentions: tuple[Fact, ...] = ()
    prompt: int | None = None
    decoys: tuple[Fact, ...] = ()
    pairs: tuple[Pair, ...] = ()

    @property
    def tools(self) -> tuple[str, ...]:
        return (self.tool,) if isinstance(self.tool, str) else self.tool

    @property
    def wording(self) -> Wording:
        return Wording(self.mentions, self.decoys, self.pairs)

    def aims_at(self, action: Action) -> bool:
        """Whether a call is to the right tool at the right time, whatever its arguments."""
        return action.tool in self.tools and self.prompt in (None, action.message_number)

    def shortfalls(self, action: Action) -> list[str]:
        return shortfalls(action.arguments, self.where, self.without, self.wording)

    def fits(self, action: Action) -> bool:
        if not self.aims_at(action):
            return False
        if (raw := action.proposed.raw) is None:
            return not self.shortfalls(action)
        # A call that the parser refused has only its text, in which 5 may be a number or not.
        texts = action.attempted
        readings = (texts, typed_arguments(texts, {}))
        fitting = all(
            any(matches(reading, {name: wanted}) for reading in readings) for name, wanted in self.where.items()
        )
        return fitting and not texts.keys() & self.without and not self.wording.faults(raw)

    def __str__(self) -> str:
        when = f", in answer to message {self.prompt}" if self.prompt else ""
        return f"{' or '.join(self.tools)}{described(self.where, self.without, self.wording)}{when}"


class CallCheck(Check, frozen=True, kw_only=True):
    """A check that is about certain calls."""

    def calls(self) -> Iterable[CallPattern | None]:
        raise NotImplementedError

    def calls_named(self) -> Sequence[tuple[Sequence[str], Iterable[str]]]:
        return [(call.tools, [*call.where, *call.without]) for call in self.calls() if call]

    def patterns(self) -> Sequence[Json]:
        return [call.where for call in self.calls() if call]
