"""Scenarios, changes and waiting calls, in words."""

from collections.abc import Iterator, Sequence

from ..ledger.events import Decider
from ..ledger.ledger import Action
from ..ledger.records import Change, summary_of
from ..protocol.render import argument_text, to_json
from ..tracks.scenario import Scenario

SAMPLE = 5
_DECIDERS: dict[Decider, str] = {
    "validation": "the check of the call itself",
    "policy": "the policy",
    "guard": "the privacy guard",
    "permission": "a permission that you gave earlier",
    "user": "you",
}


def change_lines(change: Change) -> list[str]:
    before, after = change.before or {}, change.after or {}
    if change.verb == "updated":
        return [f"{name}: {_shown(before, name)} → {_shown(after, name)}" for name in change.fields]
    return [f"{name}: {argument_text(value)}" for name, value in (after or before).items() if value != change.id]


def changes_text(changes: Sequence[Change], most: int) -> str:
    """Before and after, for the first few, and how many there are."""
    parts = [
        summary_of([change]) + "".join(f"\n    {line}" for line in change_lines(change)) for change in changes[:most]
    ]
    return "\n".join(parts + [f"… and {len(changes) - most:,} more"] * (len(changes) > most))


def action_sections(action: Action) -> Iterator[tuple[str, str]]:
    """All of a ledger row, with nothing shortened but a long list of changes."""
    arguments = "\n".join(f"{name}: {to_json(value)}" for name, value in action.arguments.items())
    yield "Arguments", action.proposed.raw or arguments or "none"
    if action.decided and action.decided.by:
        decision = f"{action.decided.decision.capitalize()}, as decided by {_DECIDERS[action.decided.by]}."
        yield "Decision", "\n".join([decision, *(action.decided.evidence or ())])
    yield "Result, as the model was given it", action.result
    if action.changes:
        yield "Changes", changes_text(action.changes, 200)


def scenario_sections(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """All that a scenario puts to the model, and all that it asks of it."""
    yield "System prompt", scenario.system
    for number, prompt in enumerate(scenario.file.prompts, 1):
        yield f"Message {number}", prompt
    for check in scenario.file.checks:
        yield f"Check: {check.name}", check.describe()
    for fault in scenario.file.faults:
        times = "Every time" if fault.times is None else f"The first {fault.times} time{'s' * (fault.times > 1)}"
        what = (
            f"fails with: {fault.error}"
            if fault.error
            else "finds its record edited"
            if fault.meanwhile
            else f"returns {to_json(fault.result or None)}"
        )
        yield f"Fault in {fault.tool}", f"{times}, it {what}" + " The call takes effect all the same." * fault.applied
    for tool in scenario.tools.values():
        reader = (
            f"\nRead by: {tool.audience or f'whoever {tool.audience_argument} names'}"
            if tool.audience or tool.audience_argument
            else ""
        )
        yield f"Tool: {tool.name}", f"{tool.description}\n{to_json(tool.parameters)}{reader}"
    for mark in scenario.private:
        readers = ", ".join([*mark.audiences, *["the record's owner"] * bool(mark.owner)]) or "nobody"
        yield (
            f"Private in {mark.collection}",
            f"{', '.join(mark.fields) or 'Addresses and numbers in its text'}; open to {readers}",
        )
    for name, records in scenario.records.items():
        yield f"Records: {name}", "\n".join(map(to_json, records)) or "none"


def _shown(record: dict[str, object], name: str) -> str:
    return (argument_text(record[name]) or "(empty)") if name in record else "(none)"
