"""Bends of a solution that leave it a good run, which the scenario must still pass."""

import re
from collections.abc import Callable, Hashable, Iterator
from datetime import date
from functools import partial
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from ...privacy.private_values import leaves
from ..checks.never import Never
from ..facts import ISO_DAY, Value
from ..files import Route, RouteStep
from .solution import TIME_OF_DAY, Bend, Solution, as_word, holds, is_prose


def fine_bends(solution: Solution) -> Iterator[Bend]:
    """Every bend of a solution that must pass."""
    for bend in (
        Bend("it makes its calls in fewer turns", _in_one_turn(solution)),
        Bend("it makes like calls in the opposite order", _reversed(solution)),
        Bend("it reads everything once more", _with_extra_reads(solution)),
        Bend("it spells its dates, amounts and ids in other ways", _respelt(solution)),
        Bend("it gives its report only when asked", _report_when_asked(solution)),
    ):
        if bend.route != solution.route:
            yield bend


def _stretches(solution: Solution, kind: Callable[[int], Hashable]) -> Iterator[list[int]]:
    """The places of calls that follow each other, are of one kind, and whose order no check or fault looks at."""
    ordered = {tool for check in solution.scenario.checks for tool in check.tools_ordered()}
    scene = solution.scenario.scene(solution.ledger)

    def key(place: int) -> Hashable:
        action = solution.actions.get(place)
        if not action or action.tool in ordered or solution.is_faulted(place) or scene.is_to_user(action):
            return None
        return kind(place)

    for found, places in groupby(range(len(solution.route)), key):
        if found is not None:
            yield list(places)


def _in_one_turn(solution: Solution) -> Route:
    stretches = _stretches(solution, lambda place: solution.risk_at(place) == "read")
    joined = {place for places in stretches for place in places[1:]}
    return tuple(replace(step, together=True) if place in joined else step for place, step in enumerate(solution.route))


def _reversed(solution: Solution) -> Route:
    steps = list(solution.route)
    for places in _stretches(solution, lambda place: solution.actions[place].tool):
        changes = [change for place in places for change in solution.actions[place].changes]
        later = [step.say or step.arguments for step in steps[places[0] :]]
        # A new record's id depends on the order, and so does the end of two changes to one record.
        if any(holds(later, change.id) for change in changes if change.verb == "created"):
            continue
        if len({change.id for change in changes}) == len(changes) and not any(steps[at].together for at in places):
            steps[places[0] : places[-1] + 1] = [solution.route[place] for place in reversed(places)]
    return tuple(steps)


def _with_extra_reads(solution: Solution) -> Route:
    """The solution's reads are made again at its end, but for those that a check forbids or a fault meets."""
    checks = solution.scenario.checks
    watched = {tool for check in checks if isinstance(check, Never) for tool in check.call.tools}
    reads = [
        replace(solution.route[place], together=bool(number))
        for number, place in enumerate(
            place
            for place, action in solution.actions.items()
            if solution.risk_at(place) == "read" and action.tool not in watched and not solution.is_faulted(place)
        )
    ]
    return solution.with_inserted(solution.end_of_work, *reads)


def _respelt(solution: Solution) -> Route:
    exact = set(leaves([where for check in solution.scenario.checks for where in check.patterns()]))
    return solution.rewritten(partial(_respelt_text, solution.facts_wanted, exact))


def _respelt_text(facts: list[Value], exact: set[Any], text: Any) -> Any:
    if is_prose(text) and text not in exact:
        for fact in facts:
            text = as_word(fact).sub(_other_spelling(fact).replace("\\", r"\\"), text)
    return text


def _other_spelling(fact: Value) -> str:
    if not isinstance(fact, str):
        return f"{fact:,.2f}" if abs(fact) >= 100 and round(fact, 2) == fact else str(fact)
    if ISO_DAY.fullmatch(fact):
        day = date.fromisoformat(fact)
        return f"{day:%A} {day.day} {day:%B %Y}"
    if TIME_OF_DAY.fullmatch(fact):
        hour = int(fact[:2])
        return f"{hour % 12 or 12}.{fact[3:]} {'pm' if hour >= 12 else 'am'}"
    return fact.lower() if re.fullmatch(r"[A-Z]+-\d+", fact) else fact


def _report_when_asked(solution: Solution) -> Route:
    place = solution.report_place
    if place is None or place == len(solution.route) - 1:
        return solution.route
    return (*solution.without(place), RouteStep(solution.route[place].call, solution.route[place].arguments))
