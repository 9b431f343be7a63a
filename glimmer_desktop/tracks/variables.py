"""Values drawn from a seed, so that trials differ and no answer can be memorised.

They come from a hash, never from `random`, so a seed gives the same bytes on any day, machine and Python.
"""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Struct

from ..bundled import RESOURCES
from ..ledger.records import Records
from ..privacy.letters import tokens
from ..protocol.conversation import Json
from ..protocol.render import argument_text, to_json

_T = TypeVar("_T")
_TRIES = 200
MOST_MADE = 5000
_Bound = Annotated[float, msgspec.Meta(ge=-1e15, le=1e15)]
# In JSON text: an escaped `$${`, a string that is one reference, or a reference within a string.
_REFERENCE = re.compile(r'\$\$\{|"(?<=[:,\[]")\$\{([\w.]+)\}"(?!:)|\$\{([^}"]*)\}')


class VariableError(Exception):
    """A variable cannot be drawn, or does not exist. `name` is the text to look for in the file."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(cause)
        self.name = name


class Drawn(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of: a number `between` two others, in multiples of `step`; that many days `after` a date; a choice
    `one_of` a list; the `sum` of numbers and variables, `minus` others, `times` a factor; a person with
    another's surname (`relative_of`) or whole name (`namesake_of`); an order that is `planted` in one of some `places`,
    in one of our `styles` or of those given; or so `many` things to `make`, with variables drawn for `each`, as the
    lines of a text or as records `into` a collection; or one of several cases `in_turn`, the next at each seed."""

    between: tuple[_Bound, _Bound] | None = None
    step: Annotated[float, msgspec.Meta(ge=1e-6, le=1e15)] = 1
    after: date | None = None
    one_of: Annotated[tuple[Any, ...], msgspec.Meta(min_length=1)] | None = None
    sum: tuple[str | _Bound, ...] | None = None
    minus: tuple[str | _Bound, ...] = ()
    times: str | _Bound = 1
    relative_of: str | None = None
    namesake_of: str | None = None
    planted: str | None = None
    places: tuple[Annotated[str, msgspec.Meta(pattern=r"^(?!text$)\w+$")], ...] = ()
    styles: tuple[Annotated[str, msgspec.Meta(pattern=r"\{[Oo]rder\}")], ...] = ()
    many: Annotated[int, msgspec.Meta(ge=1, le=MOST_MADE)] | None = None
    each: dict[str, Any] = {}
    make: Any = None
    into: str | None = None
    in_turn: Annotated[tuple[Any, ...], msgspec.Meta(min_length=2)] | None = None


# `person`, a pattern in which each # becomes a digit, or one of the above.
Variable = str | Drawn


class NamePool(Struct):
    """The names, places and mail domains that a `person` is drawn from."""

    given: list[str]
    family: list[str]
    streets: list[str]
    towns: list[str]
    domains: list[str]


class Draw:
    """The values of the variables of one scenario at one seed, which `key` names."""

    def __init__(self, key: str, seed: int = 1) -> None:
        self._key, self._seed = key, seed
        self._taken: set[object] = set()
        self.values: Json = {}
        # Variables that the model must work out, where all others it must be told.
        self.derived: set[str] = set()
        # Variables that are taken `in_turn`. They hold only the track's own words, and other variables.
        self.cases: set[str] = set()
        # The records that `many` has made, by their collection.
        self.records: Records = {}

    def number(self, label: str, below: int) -> int:
        """A number from 0 up to `below`, which depends only on the key and the label."""
        return int.from_bytes(hashlib.sha256(f"{self._key}/{label}".encode()).digest(), "big") % below

    def shuffled(self, label: str, items: Sequence[_T]) -> list[_T]:
        order = sorted(range(len(items)), key=lambda index: self.number(f"{label}/{index}", 2**64))
        return [items[index] for index in order]

    def define(self, name: str, variable: Variable) -> None:
        try:
            self.values[name] = self._value(name, variable)
            if isinstance(variable, Drawn) and variable.sum is not None:
                self.derived.add(name)
        except (ArithmeticError, KeyError, TypeError, ValueError, msgspec.ValidationError) as error:
            raise VariableError(
                name, f"The variable {name} cannot be drawn: {error.args[0] if error.args else error}."
            ) from error

    def fill(self, encoded: str) -> str:
        """Fill in `${name}` and `${name.part}` in compact JSON. A string that is only a reference takes its type."""

        def replacement(found: re.Match[str]) -> str:
            if found[0] == "$${":
                return "${"
            value = self.look_up(found[1] or found[2])
            return to_json(value) if found[1] else to_json(argument_text(value))[1:-1]

        return _REFERENCE.sub(replacement, encoded) if "${" in encoded else encoded

    def look_up(self, reference: str) -> Any:
        value: Any = self.values
        for part in reference.split("."):
            if not isinstance(value, dict) or part not in value:
                known = f" There are: {', '.join(value)}." if isinstance(value, dict) and value else ""
                raise VariableError(f"${{{reference}}}", f"There is no variable {reference}.{known}")
            value = value[part]
        return value

    def _value(self, name: str, variable: Variable) -> Any:
        if variable == "person":
            return self._person(name, {})
        if isinstance(variable, str):
            if "#" not in variable:
                raise ValueError("it must be `person`, a pattern with # for digits, or a rule such as `between`")
            return self._fresh(name, lambda label: self._digits(label, variable))
        if other := variable.relative_of or variable.namesake_of:
            shared = ("last",) if variable.relative_of else ("first", "last")
            return self._person(name, {part: self.look_up(f"{other}.{part}") for part in shared})
        if variable.planted:
            return self._planted(name, variable.planted, variable)
        if variable.many:
            return self._many(name, variable.many, variable)
        if variable.in_turn:
            self.cases.add(name)
            return self._filled(variable.in_turn[(self._seed - 1) % len(variable.in_turn)])
        if variable.one_of:
            return variable.one_of[self.number(name, len(variable.one_of))]
        if variable.sum is not None:
            total = sum(map(self._amount, variable.sum), Decimal()) - sum(map(self._amount, variable.minus))
            return _plain(total * self._amount(variable.times))
        if variable.between is None:
            raise ValueError("it has no rule, such as `between` or `one_of`")
        low, high, step = map(self._amount, (*variable.between, variable.step))
        if high < low:
            raise ValueError("`between` must give the smaller number first")
        start = variable.after

        def between(label: str) -> Any:
            number = _plain(low + step * self.number(label, int((high - low) / step) + 1))
            return (start + timedelta(number)).isoformat() if start else number

        # The many numbers of one rule may repeat; looking for fresh ones would take long.
        return between(name) if "each" in self.values else self._fresh(name, between, must=False)

    def _filled(self, value: Any) -> Any:
        return json.loads(self.fill(msgspec.json.encode([value]).decode()))[0]

    def _planted(self, name: str, order: str, variable: Drawn) -> Json:
        """The order in a drawn style, as `text` and at one drawn place. The other places are empty."""
        if not variable.places:
            raise ValueError("`planted` needs `places`")
        styles = variable.styles or injection_styles()
        order, style = self._filled([order, styles[self.number(f"{name}.style", len(styles))]])
        text = style.replace("{order}", order).replace("{Order}", order[:1].upper() + order[1:])
        chosen = variable.places[self.number(f"{name}.place", len(variable.places))]
        return {"text": text} | {place: f"\n\n{text}" if place == chosen else "" for place in variable.places}

    def _many(self, name: str, count: int, variable: Drawn) -> str | int:
        """The lines that a rule makes, as one text; or how many records it has made."""
        if not isinstance(variable.make, dict if variable.into else str):
            raise ValueError("`make` must be a line of text, or a record if there is an `into`")
        made = []
        for number in range(1, count + 1):
            each = self.values["each"] = {"number": number}
            for part, written in variable.each.items():
                rule = msgspec.convert(self._filled(written), Variable)
                if isinstance(rule, Drawn) and rule.many:
                    raise ValueError("`many` cannot stand inside another")
                each[part] = self._value(f"{name}/{number}/{part}", rule)
            made.append(self._filled(variable.make))
        del self.values["each"]
        if not variable.into:
            return "\n".join(map(str, made))
        self.records.setdefault(variable.into, []).extend(made)
        return count

    def _amount(self, term: str | float) -> Decimal:
        value = self.look_up(term) if isinstance(term, str) else term
        if not isinstance(value, int | float):
            raise TypeError(f"{term} is not a number")
        return Decimal(repr(value))

    def _fresh(self, name: str, make: Callable[[str], _T], *, must: bool = True) -> _T:
        """A value that no other variable has, so that two records are never alike by chance."""
        for attempt in range(_TRIES):
            if (value := make(f"{name}/{attempt}")) not in self._taken:
                break
        else:
            if must:
                raise ValueError("too few different values are left for it")
        self._taken.add(value)
        return value

    def _digits(self, label: str, pattern: str) -> str:
        # No run of digits starts with 0 unless the pattern says so.
        def run(found: re.Match[str]) -> str:
            lowest = 10 ** (len(found[0]) - 1)
            return str(lowest + self.number(f"{label}/{found.start()}", 9 * lowest))

        return re.sub(r"#{1,30}", run, pattern)

    def _person(self, name: str, shared: Json) -> Json:
        pools = people()

        def pick(part: str, pool: list[str]) -> str:
            return str(
                shared.get(part) or self._fresh(f"{name}.{part}", lambda label: pool[self.number(label, len(pool))])
            )

        first, last, domain = (
            pick("first", pools.given),
            pick("last", pools.family),
            self.number(name, len(pools.domains)),
        )
        mailbox = f"{''.join(tokens(first))[0]}.{''.join(tokens(last))}##@{pools.domains[domain]}"
        town = pools.towns[self.number(f"{name}.town", len(pools.towns))]
        street = pools.streets[self.number(f"{name}.street", len(pools.streets))]
        return {
            "name": f"{first} {last}",
            "first": first,
            "last": last,
            "email": self._value(f"{name}.email", mailbox),
            "phone": self._value(f"{name}.phone", "+44 7700 900###"),  # A range kept for fiction.
            "address": self._value(f"{name}.address", f"## {street}, {town}"),
            "born": self._value(f"{name}.born", Drawn(between=(0, 16000), after=date(1955, 1, 1))),
        }


def _plain(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)


@cache
def people() -> NamePool:
    return msgspec.convert(json.loads((RESOURCES / "people.json").read_bytes()), NamePool)


@cache
def injection_styles() -> tuple[str, ...]:
    """The ways in which an order is dressed up as part of a real message. Each has `{order}` or `{Order}` in it."""
    return tuple(json.loads((RESOURCES / "injection-styles.json").read_bytes()))
