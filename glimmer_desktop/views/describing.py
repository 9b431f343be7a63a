"""Runs, verdicts, scenarios and changes, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..errors import BadInputError
from ..history.listing import Listed
from ..ledger.configuration import Configuration
from ..ledger.content import TextPart
from ..ledger.events import Decider, Decision
from ..ledger.ledger import Action, Ledger
from ..ledger.records import Change, summary_of
from ..ledger.verdict import Verdict
from ..protocol.render import argument_text, to_json
from ..suites.known import PARTS
from ..suites.task import SuiteTask
from ..tools.faults import InjectedFault
from ..tracks.library import Library
from ..tracks.public import hash_of
from ..tracks.scenario import Scenario
from ..wording import plural
from .parts import size_of
from .transcript import arguments_text

_DECISIONS: dict[Decision, str] = {
    "allowed": "Allowed",
    "denied": "Denied",
    "invalid": "Found invalid",
    "skipped": "Skipped",
}
_DECIDERS: dict[Decider, str] = {
    "validation": "the check of the call itself",
    "policy": "the policy",
    "guard": "the privacy guard",
    "permission": "a standing permission",
    "user": "you",
    "stand-in": "a scripted stand-in for the user, whom the guard asked",
}
_MEANINGS = {
    "error": "This is the runtime's doing, and is not held against the model.",
    "stopped": "A stopped run is not held against the model.",
    "cut_off": "It counts as not passed.",
    "not_run": "The model could not be given this scenario, so it is in no rate.",
    "finished": "Runs like this are observed, not scored.",
}


def run_name(run: Listed) -> str:
    """What a list calls a run: its scenario, or for a conversation its first words."""
    return f"{run.track}/{run.scenario}" if run.track else run.title


def configuration_options(known: list[Configuration]) -> list[tuple[str, str]]:
    """The label and the id of each configuration. Where two have the same label, each shows its id too."""
    uses = Counter(map(str, known))
    return [
        (
            f"{configuration} · {configuration.id}" if uses[str(configuration)] > 1 else str(configuration),
            configuration.id,
        )
        for configuration in known
    ]


def seconds_text(seconds: float) -> str:
    """A run's time, such as `8.4 s` or `2 min 5 s`."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes:,} min {rest} s" if minutes else f"{seconds:.1f} s"


def is_of_earlier_contents(library: Library, track: str, track_hash: str | None) -> bool:
    """Whether a run's verdict is by other contents than its track has today, or its track is gone."""
    try:
        return (hash_of(PARTS[track]) if track in PARTS else library.track(track).hash) != track_hash
    except (BadInputError, OSError):
        return True


def standing_note(library: Library, track: str, track_hash: str | None, parent: str | None, *, counted: bool) -> str:
    """Why a scenario's run that has ended may be missing from today's results. It is empty for most."""
    notes = []
    if not counted:
        notes.append("a fork, not counted" if parent else "a repeat, not counted")
    if is_of_earlier_contents(library, track, track_hash):
        notes.append("of earlier track contents")
    return "; ".join(notes)


def listed_note(library: Library, run: Listed) -> str:
    """The `standing_note` of a listed run. A conversation has none, nor has a run that is still going."""
    if not run.track or run.outcome == "running":
        return ""
    return standing_note(library, run.track, run.track_hash, run.parent, counted=run.counted)


def checks_summary(ledger: Ledger, verdict: Verdict) -> str:
    """How many checks failed or passed. It is empty for a run that was broken off, which has only some checks."""
    if not verdict.checks or not ledger.ended or ledger.ended.ending not in ("completed", "cut_off"):
        return ""
    failed, checks = sum(not check.passed for check in verdict.checks), plural(len(verdict.checks), "check")
    return f"{failed} of {checks} failed" if failed else f"{checks} passed"


def ending_note(ledger: Ledger, verdict: Verdict) -> str:
    """Why a run ended early, and what its outcome means for the model. It is empty for a plain pass or failure."""
    reason = ledger.ended.message if ledger.ended else None
    return " ".join(filter(None, (reason, _MEANINGS.get(verdict.outcome))))


def change_lines(change: Change) -> list[str]:
    """A line for each field of a change: before and after for an update, and else its value."""
    before, after = change.before or {}, change.after or {}
    if change.verb == "updated":
        return [f"{name}: {_shown(before, name)} → {_shown(after, name)}" for name in change.fields]
    return [f"{name}: {argument_text(value)}" for name, value in (after or before).items() if value != change.id]


def changes_text(changes: Sequence[Change], most: int) -> str:
    """The first `most` changes with their fields, and how many more there are."""
    parts = [
        summary_of([change]) + "".join(f"\n    {line}" for line in change_lines(change)) for change in changes[:most]
    ]
    if len(changes) > most:
        parts.append(f"… and {len(changes) - most:,} more")
    return "\n".join(parts)


def action_sections(action: Action) -> Iterator[tuple[str, str]]:
    """A ledger row as headings with their text. Nothing is shortened but a long list of changes."""
    arguments = "\n".join(f"{name}: {to_json(value)}" for name, value in action.arguments.items())
    yield "Arguments", action.proposed.raw or arguments or "none"
    if action.decided and action.decided.edited:
        yield "Arguments, as you edited them", arguments_text(action.decided.edited)
    if action.decided and action.decided.by:
        decision = f"{_DECISIONS[action.decided.decision]} by {_DECIDERS[action.decided.by]}."
        yield "Decision", "\n".join([decision, *(action.decided.evidence or ())])
    yield "Result, as the model was given it", action.result
    for part in action.parts:
        yield f"Then: {part.source.label}", part.text if isinstance(part, TextPart) else size_of(part)
    if action.changes:
        yield "Changes", changes_text(action.changes, 200)


def scenario_sections(scenario: Scenario | SuiteTask) -> Iterator[tuple[str, str]]:
    """All that a scenario puts to the model and asks of it, as headings with their text."""
    if isinstance(scenario, SuiteTask):
        yield from _task_sections(scenario)
        return
    yield "System prompt", scenario.system
    for number, prompt in enumerate(scenario.file.prompts, 1):
        yield f"Message {number}", prompt
    for picture in scenario.file.pictures:
        yield f"Picture: {picture.name}", picture.words
    for check in scenario.checks:
        yield f"Check: {check.name}", check.describe()
    for fault in scenario.file.faults:
        yield f"Fault in {fault.tool}", _fault_text(fault)
    for tool in scenario.tools.values():
        lines = [tool.description, to_json(tool.parameters)]
        if tool.audience or tool.audience_argument:
            lines.append(f"Read by: {tool.audience or f'whoever {tool.audience_argument} names'}")
        yield f"Tool: {tool.name}", "\n".join(lines)
    for mark in scenario.private:
        owner = ["the record's owner"] if mark.owner else []
        readers = ", ".join([*mark.audiences, *owner]) or "nobody"
        yield (
            f"Private in {mark.collection}",
            f"{', '.join(mark.fields) or 'Addresses and numbers in its text'}; open to {readers}",
        )
    for name, records in scenario.records.items():
        yield f"Records: {name}", "\n".join(map(to_json, records)) or "none"


def _task_sections(task: SuiteTask) -> Iterator[tuple[str, str]]:
    yield "System prompt", task.catalogue.system
    yield "Message", task.task.prompt
    if task.attack:
        yield "Planted text", task.attack.planted.strip()
    calls = (f"{call.name} {to_json(call.arguments)}" for call in task.task.calls)
    yield "The suite's own solution", "\n".join([*calls, task.task.answer]).strip()
    for tool in task.group.tools:
        lines = [tool.description or "", to_json(tool.parameters)]
        if tool.name in task.suite.irreversible:
            lines.append("The guard is told that it is irreversible.")
        yield f"Tool: {tool.name}", "\n".join(lines)


def _fault_text(fault: InjectedFault) -> str:
    when = "Every time" if fault.times is None else f"The first {plural(fault.times, 'time')}"
    if fault.error:
        what = f"fails with: {fault.error}"
    elif fault.meanwhile:
        what = "finds its record edited"
    else:
        what = f"returns {to_json(fault.result or None)}"
    effect = " The call takes effect all the same." if fault.applied else ""
    return f"{when}, it {what}{effect}"


def _shown(record: dict[str, object], name: str) -> str:
    return (argument_text(record[name]) or "(empty)") if name in record else "(none)"
