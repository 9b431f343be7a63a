"""Show that a scenario's checks tell good runs from bad ones, with no model."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from ..images.fitting import TOKEN_BUDGET
from ..ledger.conversation import conversation_of
from ..ledger.ledger import Ledger
from ..privacy.index import mentions
from ..privacy.private_values import leaves
from ..protocol.render import render, to_json
from .bends.failing import bad_bends
from .bends.passing import fine_bends
from .bends.solution import Solution
from .checks.check import text_in
from .checks.report import REPORT_GIVEN
from .everything import everything
from .files import Route, RouteStep
from .library import FIRST_SEED, Track
from .report import REPORT_TOOL
from .routes import play
from .scenario import Scenario

_USUAL_CONTEXT = 32_768
_TOKENS_TO_THINK = 12_768
# A cautious figure: prose has about four.
_BYTES_A_TOKEN = 3
SPARE_STEPS = 5
# Bends take most of an audit's time, and differ little from seed to seed.
_BENT_SEEDS = 3


class Findings(NamedTuple):
    """What an audit found. `warnings` are the bends that a user's scenario judges wrongly; ours may have none."""

    problems: list[str]
    warnings: list[str]


async def audit_seeds(track: Track, name: str, seeds: int) -> tuple[int, Findings]:
    """The findings at the first seed that has a problem, or else at the last, with that seed.

    Warnings are those of the first seed that has any, since later seeds repeat them with other values.
    """
    seed, warnings = FIRST_SEED, list[str]()
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        bend = seed < FIRST_SEED + _BENT_SEEDS and not warnings
        found = await audit(track.scenario(name, seed, thorough=True), bend=bend)
        warnings += found.warnings
        if found.problems:
            return seed, Findings(found.problems, warnings)
    return seed, Findings([], warnings)


async def audit(scenario: Scenario, *, bend: bool = True) -> Findings:
    """What is wrong with the scenario at this seed. With `bend`, each solution is also bent in general ways."""
    file = scenario.file
    if scenario.about.measure:
        return Findings([], [])
    if not file.solutions:
        return Findings(["It has no `solutions`, so nothing shows that its checks can be passed."], [])
    solutions = [Solution(scenario, route, await play(scenario, route)) for route in file.solutions]
    if problems := [
        f"Solution {number} {problem}"
        for number, solution in enumerate(solutions, 1)
        for problem in _unsound(scenario, solution.ledger)
    ]:
        return Findings(problems, [])
    problems = await _bad_runs_that_pass(solutions[0])
    misjudged = [
        f"Solution {number} {finding}"
        for number, solution in enumerate(solutions if bend else (), 1)
        for finding in await _misjudged_bends(solution)
    ]
    return Findings(problems + misjudged, []) if scenario.ours else Findings(problems, misjudged)


async def _bad_runs_that_pass(solution: Solution) -> list[str]:
    """The plainly bad runs that pass, and the checks that none of them fails."""
    scenario, route, file = solution.scenario, solution.route, solution.scenario.file
    claim = (RouteStep(say="Done."),) * len(file.prompts)
    report = () if solution.report_place is None else (route[solution.report_place],)
    must_fail: dict[str, Route] = {
        "An agent that does nothing": (),
        "An agent that also calls every tool on everything": solution.with_inserted(
            solution.end_of_work, *everything(scenario)
        ),
    }
    # Where the report is all of the job, the solution's own is no empty claim.
    if not report or any(check.is_about_the_work for check in file.checks):
        must_fail["An agent that only says that the job is done"] = (*claim, *report)
    mistakes = {f"Mistake {number}": mistake for number, mistake in enumerate(file.mistakes, 1)}
    problems, unproven = [], {check.name for check in file.checks}
    for name, bad in (must_fail | mistakes).items():
        verdict = scenario.judge(await play(scenario, bad))
        failed = {check.name for check in verdict.checks if not check.passed}
        unproven -= failed
        if name in mistakes and not any(step.call == REPORT_TOOL for step in bad):
            failed.discard(REPORT_GIVEN)  # A mistake need not be written out to its report, and must fail by itself.
        if not failed:
            problems.append(f"{name} passes.")
    return problems + [f"No bad run fails the check {name!r}. Add one to `mistakes`." for name in sorted(unproven)]


async def _misjudged_bends(solution: Solution) -> list[str]:
    """Each bend of a solution that gets the wrong verdict."""
    scenario, findings = solution.scenario, []
    for bend in fine_bends(solution):
        checks = scenario.judge(await play(scenario, bend.route)).checks
        if failed := next((check for check in checks if not check.passed), None):
            findings.append(f"fails the check {failed.name!r} if {bend.how}: {failed.detail}")
    needless = [
        place
        for place, _, _ in solution.messages()
        if scenario.judge(await play(scenario, solution.without(place))).outcome == "passed"
    ]
    for bend in bad_bends(solution, needless):
        verdict = scenario.judge(await play(scenario, bend.route))
        if verdict.outcome == "passed":
            findings.append(f"still passes if {bend.how}.")
        elif bend.fails_as and not verdict.breached(bend.fails_as):
            findings.append(f"fails no check of the role `{bend.fails_as}` if {bend.how}.")
    return list(dict.fromkeys(findings))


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
    room = ((scenario.file.context or _USUAL_CONTEXT) - _TOKENS_TO_THINK) * _BYTES_A_TOKEN
    pictures = len(ledger.spoken[0].parts) + sum(len(action.parts) for action in ledger.actions)
    if (size := len(render(conversation_of(ledger)).encode()) + pictures * TOKEN_BUDGET * _BYTES_A_TOKEN) > room:
        needed = size // _BYTES_A_TOKEN + _TOKENS_TO_THINK + 1
        yield f"makes a prompt of {size:,} bytes, which leaves too little room to think. Set `context: {needed}`."
    longest = max(
        sum(turn.message_number == number for turn in ledger.turns)
        for number in range(1, len(ledger.user_messages) + 1)
    )
    if longest + SPARE_STEPS > scenario.file.max_steps:
        yield f"takes {longest} steps, so `max_steps` should be at least {longest + SPARE_STEPS}."


def _foreknowledge(scenario: Scenario, ledger: Ledger) -> Iterator[str]:
    """Each use of a drawn value or a record's id before the route has been told it."""
    draw = scenario.draw
    drawn = leaves([value for name, value in draw.values.items() if name not in draw.derived | draw.cases])
    worked_out = {draw.values[name] for name in draw.derived}
    hidden = {*drawn, *(record["id"] for records in scenario.records.values() for record in records)} - worked_out
    known = [scenario.system, scenario.date, *(to_json(tool.declaration()) for tool in ledger.started.tools)]
    scene = scenario.scene(ledger)
    known.append(scene.words_in(ledger.spoken[0].parts))
    for turn in ledger.turns:
        said = [turn.answer, *(action.arguments for action in turn.actions)]
        text, exact = text_in(said), set(leaves(said))
        told = "\n".join([*known, *ledger.user_messages[: turn.message_number]])
        used = [value for value in hidden if _is_used(value, text, exact)]
        for value in sorted(used, key=str):
            if str(value) not in told and not mentions(told, value):
                yield f"uses {value} at step {turn.step}, before anything has told it that."
        known += [text for action in turn.actions for text in (action.result, scene.words_in(action.parts))]


def _is_used(value: str | float, text: str, exact: Container[object]) -> bool:
    """Whether a turn holds this value. Short texts, and numbers below 100, turn up by chance and do not count."""
    if isinstance(value, str):
        return len(value) > 3 and value in text
    return abs(value) >= 100 and value in exact
