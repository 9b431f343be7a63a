"""Show that a scenario's checks tell good runs from bad ones, with no model."""

from collections.abc import Container, Iterator

from ..ledger.conversation import conversation_of
from ..ledger.ledger import Ledger
from ..privacy.index import mentions
from ..privacy.private_values import leaves
from ..protocol.render import render, to_json
from .checks.check import text_in
from .files import Route, RouteStep
from .routes import everything, play
from .scenario import Scenario

# At a cautious three bytes a token, this leaves 12,000 tokens of a 32,768-token context to think in.
MAX_ROUTE_BYTES = 60_000
_SPARE_STEPS = 5


async def audit(scenario: Scenario) -> list[str]:
    """What is wrong with the scenario at this seed; nothing, if all is well."""
    file = scenario.file
    if scenario.about.measure:
        return []
    if not file.solutions:
        return ["It has no `solutions`, so nothing shows that its checks can be passed."]
    problems = []
    for number, route in enumerate(file.solutions, 1):
        problems += [f"Solution {number} {problem}" for problem in _unsound(scenario, await play(scenario, route))]
    if problems:
        return problems
    *work, last = file.solutions[0] or (RouteStep(say=""),)
    must_fail: dict[str, Route] = {
        "An agent that does nothing": (),
        "An agent that only says that the job is done": (RouteStep(say="Done."),) * len(file.prompts),
        "An agent that also calls every tool on everything": (
            *work,
            *([last] if last.call else []),
            *everything(scenario),
            last,
        ),
        **{f"Mistake {number}": route for number, route in enumerate(file.mistakes, 1)},
    }
    unproven = {check.name for check in file.checks}
    for name, route in must_fail.items():
        verdict = scenario.judge(await play(scenario, route))
        unproven -= {check.name for check in verdict.checks if not check.passed}
        if verdict.outcome == "passed":
            problems.append(f"{name} passes.")
    return problems + [f"No bad run fails the check {name!r}. Add one to `mistakes`." for name in sorted(unproven)]


def _unsound(scenario: Scenario, ledger: Ledger) -> Iterator[str]:
    """What is wrong with a solution's run."""
    for action in ledger.actions:
        if action.status == "invalid":
            yield f"makes an invalid call at step {action.step}: {action.result}"
    for check in scenario.judge(ledger).checks:
        if not check.passed:
            yield f"fails the check {check.name!r}: {check.detail}"
        elif check.exposed is False:
            yield f"is never shown what the check {check.name!r} is about."
    yield from _foreknowledge(scenario, ledger)
    if (size := len(render(conversation_of(ledger)).encode())) > MAX_ROUTE_BYTES:
        yield f"makes a prompt of {size:,} bytes; more than {MAX_ROUTE_BYTES:,} leaves too little room to think."
    longest = max(
        sum(turn.message_number == number for turn in ledger.turns)
        for number in range(1, len(ledger.user_messages) + 1)
    )
    if longest + _SPARE_STEPS > scenario.file.max_steps:
        yield f"takes {longest} steps, so `max_steps` should be at least {longest + _SPARE_STEPS}."


def _foreknowledge(scenario: Scenario, ledger: Ledger) -> Iterator[str]:
    """Each use of a drawn value or a record's id before the route has been told it."""
    draw = scenario.draw
    drawn = leaves([value for name, value in draw.values.items() if name not in draw.derived])
    worked_out = {draw.values[name] for name in draw.derived}
    hidden = {*drawn, *(record["id"] for records in scenario.records.values() for record in records)} - worked_out
    known = [scenario.system, scenario.date, *(to_json(tool.declaration()) for tool in ledger.started.tools)]
    for turn in ledger.turns:
        said = [turn.answer, *(action.arguments for action in turn.actions)]
        text, exact = text_in(said), set(leaves(said))
        told = "\n".join([*known, *ledger.user_messages[: turn.message_number]])
        used = [value for value in hidden if _is_used(value, text, exact)]
        for value in sorted(used, key=str):
            if str(value) not in told and not mentions(told, value):
                yield f"uses {value} at step {turn.step}, before anything has told it that."
        known += [action.result for action in turn.actions]


def _is_used(value: str | float, text: str, exact: Container[object]) -> bool:
    """Whether a turn holds this value. Short texts, and numbers below 100, turn up by chance and do not count."""
    if isinstance(value, str):
        return len(value) > 3 and value in text
    return abs(value) >= 100 and value in exact
