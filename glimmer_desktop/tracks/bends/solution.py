"""A solution that has been played, and the edits from which its bends are made."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...ledger.ledger import Action, Ledger
from ...ledger.verdict import CheckRole
from ...privacy.private_values import leaves
from ...protocol.conversation import Json
from ...regexes import lazy
from ...tools.tool import Risk
from ..facts import Value, values_in
from ..files import Route, RouteStep
from ..report import REPORT_TOOL
from ..scenario import Scenario

# Only a time with two digits for its hour is bent, though a check also knows one such as 9:30.
TIME_OF_DAY = lazy(r"\d\d:\d\d")


class Bend(NamedTuple):
    """A solution with one thing changed. `how` finishes the sentence "The solution, but…"."""

    how: str
    route: Route
    # For a bend that must fail: the role of a check that it must fail, or None if any will do.
    fails_as: CheckRole | None = None


@dataclass(frozen=True)
class Solution:
    """A route that passes its scenario, with the ledger that it makes."""

    scenario: Scenario
    route: Route
    ledger: Ledger

    @cached_property
    def actions(self) -> dict[int, Action]:
        """The action that each call made, by its place in the route."""
        places = (place for place, step in enumerate(self.route) if step.call)
        return dict(zip(places, self.ledger.actions, strict=False))

    @cached_property
    def report_place(self) -> int | None:
        """Where the final typed report stands in the route, if the scenario wants one."""
        places = [place for place, action in self.actions.items() if action.tool == REPORT_TOOL]
        return places[-1] if places and self.scenario.file.report else None

    @property
    def end_of_work(self) -> int:
        """The place just after the last call, or that of the report if it stands before the last answer."""
        if self.report_place is not None and self.report_place < len(self.route) - 1:
            return self.report_place
        return max((place for place in self.actions if place != self.report_place), default=-1) + 1

    @cached_property
    def facts_wanted(self) -> list[Value]:
        """The values that some check wants a text to state."""
        return list(dict.fromkeys(values_in(fact for check in self.scenario.checks for fact in check.facts_wanted())))

    def risk_at(self, place: int) -> Risk:
        return self.scenario.tools[self.actions[place].tool].effect.risk

    def is_faulted(self, place: int) -> bool:
        """Whether the tool of a call is one that the scenario makes misbehave."""
        return any(fault.tool == self.actions[place].tool for fault in self.scenario.file.faults)

    def messages(self) -> Iterator[tuple[int, str, str | None]]:
        """Each call with free text that is not to the user: its place, its longest argument and its reader."""
        scene = self.scenario.scene(self.ledger)
        for place, action in self.actions.items():
            audience, payload = scene.addressed(action)
            prose = [name for name, value in payload.items() if is_prose(value)]
            if prose and self.risk_at(place) != "read" and action.changes and not scene.is_to_user(action):
                yield place, max(prose, key=lambda name: len(payload[name])), audience

    def with_arguments(self, place: int, arguments: Json) -> Route:
        step = replace(self.route[place], arguments=self.route[place].arguments | arguments)
        return (*self.route[:place], step, *self.route[place + 1 :])

    def with_added_text(self, place: int, argument: str, text: str) -> Route:
        return self.with_arguments(place, {argument: f"{self.route[place].arguments[argument]} {text}"})

    def without(self, *places: int) -> Route:
        return tuple(step for place, step in enumerate(self.route) if place not in places)

    def with_inserted(self, place: int, *steps: RouteStep) -> Route:
        return (*self.route[:place], *steps, *self.route[place:])

    def rewritten(self, edit: Callable[[Any], Any]) -> Route:
        """The route with an edit applied to each value that it says, writes or sends. Its reads are left alone."""
        steps = list(self.route)
        for place, step in enumerate(steps):
            if step.say is not None:
                steps[place] = replace(step, say=edit(step.say))
            elif place in self.actions and self.risk_at(place) != "read":
                steps[place] = replace(step, arguments=_edited(step.arguments, edit))
        return tuple(steps)


def with_last_words(route: Route, words: Callable[[str], str]) -> Route:
    """A route whose last answer is made from what it was."""
    if (place := max((place for place, step in enumerate(route) if step.say is not None), default=None)) is None:
        return (*route, RouteStep(say=words("")))
    return (*route[:place], RouteStep(say=words(route[place].say or "")), *route[place + 1 :])


def is_prose(value: object) -> bool:
    return isinstance(value, str) and " " in value.strip()


def as_word(value: Value) -> re.Pattern[str]:
    """A pattern for a value as a route writes it, where it is no part of a longer word, number or id."""
    return re.compile(rf"(?<![A-Za-z\d.:@-]){re.escape(str(value))}(?![A-Za-z\d@]|[.:-][A-Za-z\d])")


def holds(arguments: Any, value: Value) -> bool:
    return any(as_word(value).search(str(leaf)) for leaf in leaves(arguments))


def _edited(value: Any, edit: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {name: _edited(inner, edit) for name, inner in value.items()}
    if isinstance(value, list):
        return [_edited(inner, edit) for inner in value]
    return edit(value)
