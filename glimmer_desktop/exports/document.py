"""A run as the ledger file has it. `resources/ledger.schema.json` is made from these, and every export reads them."""

from datetime import UTC, datetime
from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from ..ledger.configuration import Configuration
from ..ledger.content import ContentPart, ImagePart
from ..ledger.events import Event
from ..ledger.facts import RunSettings, RuntimeFacts, Usage
from ..ledger.ledger import Action, Status, Turn
from ..ledger.records import Change
from ..ledger.verdict import CheckResult, Outcome, Run, Verdict
from ..protocol.conversation import Json
from ..protocol.turn import Finish


class TurnRecord(Struct, frozen=True, kw_only=True):
    """One completion by the model, which answers the user's message number `prompt`.

    `finish` is null if it was broken off.
    """

    step: int
    prompt: int
    reasoning: str
    answer: str
    completion: str
    finish: Finish | None
    problems: tuple[str, ...]
    usage: Usage
    first_token_ms: float | None
    total_ms: float | None


class ActionRecord(Struct, frozen=True, kw_only=True):
    """One call and its `result`, as the model was given it. `raw` is the text of a call that could not be parsed."""

    seq: int
    step: int
    tool: str
    arguments: Json
    raw: str | None
    status: Status
    result: str
    changes: tuple[Change, ...]
    ms: float | None
    # What the model read after the result, each part in words.
    parts: tuple[str, ...] | UnsetType = UNSET

    @property
    def result_with_parts(self) -> str:
        return "\n".join((self.result, *(self.parts or ())))


class RunRecord(Struct, frozen=True, kw_only=True):
    """One run. Its `turns`, `actions` and `checks` are derived from its `events`, which a masked run leaves out."""

    id: str
    parent: str | None
    started: datetime
    track: str | None
    track_hash: str | None
    scenario: str | None
    seed: int
    configuration: str
    outcome: Outcome
    message: str
    prompts: tuple[str, ...]
    # For each prompt, what was attached to it, each part in words.
    attachments: tuple[tuple[str, ...], ...] | UnsetType = UNSET
    answer: str
    masked: bool
    settings: RunSettings
    runtime: RuntimeFacts
    checks: tuple[CheckResult, ...]
    not_judged: tuple[str, ...] | UnsetType = UNSET
    turns: tuple[TurnRecord, ...]
    actions: tuple[ActionRecord, ...]
    events: tuple[Event, ...] | UnsetType = UNSET
    # The bytes of the images that the events name, by their SHA-256.
    images: dict[str, bytes] | UnsetType = UNSET

    @property
    def prompts_with_attachments(self) -> list[str]:
        attachments = self.attachments or ((),) * len(self.prompts)
        return ["\n".join((*parts, prompt)) for parts, prompt in zip(attachments, self.prompts, strict=True)]

    @property
    def name(self) -> str:
        return f"{self.track}/{self.scenario}" if self.track else "console"


class LedgerFile(Struct, frozen=True):
    """A whole ledger file: the number of its format, and its runs."""

    format: Literal[1]
    runs: tuple[RunRecord, ...]


def record_of(run: Run) -> RunRecord:
    """A run as it is exported. One that is still going is written as if it had been stopped now."""
    ledger, verdict = run.ledger, run.verdict or Verdict("stopped")
    started = ledger.started
    attachments = tuple(tuple(map(_in_words, message.parts)) for message in ledger.spoken)
    return RunRecord(
        id=started.id,
        parent=started.parent,
        started=datetime.fromtimestamp(started.at, UTC),
        track=started.track,
        track_hash=verdict.track_hash or started.track_hash,
        scenario=started.scenario,
        seed=started.seed,
        configuration=Configuration.of(started.runtime, started.settings).id,
        outcome=verdict.outcome,
        message=ledger.ended.message if ledger.ended else "",
        prompts=tuple(ledger.user_messages),
        attachments=attachments if any(attachments) else UNSET,
        answer=ledger.answer,
        masked=False,
        settings=started.settings,
        runtime=started.runtime,
        checks=verdict.checks,
        not_judged=verdict.not_judged,
        turns=tuple(map(_turn, ledger.turns)),
        actions=tuple(map(_action, ledger.actions)),
        events=tuple(ledger.events),
    )


def _turn(turn: Turn) -> TurnRecord:
    ended = turn.ended
    return TurnRecord(
        step=turn.step,
        prompt=turn.message_number,
        reasoning=turn.reasoning,
        answer=turn.answer,
        completion=turn.completion,
        finish=ended.finish if ended else None,
        problems=ended.problems if ended else (),
        usage=ended.usage if ended else Usage(),
        first_token_ms=ended.first_token_ms if ended else None,
        total_ms=ended.total_ms if ended else None,
    )


def _action(action: Action) -> ActionRecord:
    return ActionRecord(
        seq=action.seq,
        step=action.step,
        tool=action.tool,
        arguments=action.arguments,
        raw=action.proposed.raw,
        status=action.status,
        result=action.result,
        changes=action.changes,
        ms=action.returned.ms if action.returned else None,
        parts=tuple(map(_in_words, action.parts)) or UNSET,
    )


def _in_words(part: ContentPart) -> str:
    if isinstance(part, ImagePart):
        return f"[An image stood here: {part.source.label}, {part.width} × {part.height} pixels]"
    return f"[{part.source.label}]\n{part.text}"


def indented(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1)
