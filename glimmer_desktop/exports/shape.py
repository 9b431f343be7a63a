"""What leaves of a run on the user's own records, unless they ask for the whole: its shape, with none of its text.

Nothing is searched for and taken out. A new record is built from figures, names that are ours, and numbers that
stand for the other names.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

from msgspec import UNSET

from ..authoring import check_names
from ..authoring.from_records import SET_TOOL
from ..console.proposing import PROPOSE_JOB
from ..ledger.content import ContentPart, ImagePart
from ..ledger.events import RunEnded, RunStarted
from ..ledger.facts import AddedText, Finding, RunSettings, RuntimeFacts
from ..ledger.ledger import Ledger
from ..ledger.records import OUTBOX, Change
from ..ledger.verdict import CheckResult
from ..protocol.conversation import Json
from ..protocol.turn import CUT_SHORT, NOTHING_SAID
from ..runtimes.doctor.checks import NAMES as DOCTORS_CHECKS
from ..tools.defined import record_tools
from ..tools.documents import with_document_tools
from .document import ActionRecord, RunRecord, TurnRecord
from .textless import with_texts

LEFT_OUT = "[left out]"
IMAGE_LEFT_OUT = "[image left out]"
_OUR_ID = r"[0-9]{8}-[0-9]{6}-[0-9a-f]{8}"
_HASH = r"[0-9a-f]{16,64}"
# The built-in runtime has no address. Any other than these could name the user's firm.
_PLAIN_ADDRESS = r"(http://(127\.0\.0\.1|localhost|\[::1\]):[0-9]+)?"


class Numbering:
    """Numbers that stand for names. One thing has one number, for as long as an export lasts."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, dict[Hashable, int]] = defaultdict(dict)

    def name(self, noun: str, *identity: Hashable) -> str:
        numbers = self._numbers[noun]
        return f"{noun} {numbers.setdefault(identity, len(numbers) + 1)}"

    def track(self, track: str) -> str:
        return self.name("personal track", track)

    def scenario(self, track: str | None, scenario: str) -> str:
        return self.name("scenario", track, scenario)

    def check(self, name: str) -> str:
        return name if name in check_names.ALL else self.name("check", name)

    def digest(self, digest: str | None) -> str | None:
        """A hash stays as it is. An imported run can have any text in its place."""
        return digest if not digest or re.fullmatch(_HASH, digest) else self.name("hash", digest)


def is_our_id(run_id: str) -> bool:
    """Whether a run's id is one that we make. That of an imported run can be any text."""
    return bool(re.fullmatch(_OUR_ID, run_id))


def shape_of(record: RunRecord, ledger: Ledger, numbering: Numbering) -> RunRecord:
    """A run's record with no events, and no text that the user, the model, a record or a tool wrote."""
    track, calls = record.track, _Calls(ledger.started, numbering)
    return with_texts(
        record,
        id=_run_name(record.id, numbering),
        parent=record.parent and _run_name(record.parent, numbering),
        track=track and numbering.track(track),
        track_hash=numbering.digest(record.track_hash),
        scenario=record.scenario and numbering.scenario(track, record.scenario),
        configuration=record.configuration,  # A hash that we have just computed.
        message=_ending(ledger.ended),
        prompts=tuple(map(_left_out, record.prompts)),
        attachments=record.attachments and tuple(_parts(message.parts) for message in ledger.spoken),
        answer=_left_out(record.answer),
        masked=True,
        settings=_settings(record.settings, numbering),
        runtime=_runtime(record.runtime, numbering),
        checks=tuple(_check(check, numbering) for check in record.checks),
        not_judged=record.not_judged and tuple(map(_left_out, record.not_judged)),
        turns=tuple(map(_turn, record.turns)),
        actions=tuple(calls.action(action, ledger.actions[action.seq - 1].parts) for action in record.actions),
    )


def _left_out(text: str) -> str:
    return LEFT_OUT if text else ""


def _parts(parts: Iterable[ContentPart]) -> tuple[str, ...]:
    return tuple(IMAGE_LEFT_OUT if isinstance(part, ImagePart) else LEFT_OUT for part in parts)


def _run_name(run_id: str, numbering: Numbering) -> str:
    return run_id if is_our_id(run_id) else numbering.name("run", run_id)


def _ending(ended: RunEnded | None) -> str:
    if ended and ended.cause:
        return f"Cut off: {ended.cause}."
    return _left_out(ended.message) if ended else ""


def _settings(settings: RunSettings, numbering: Numbering) -> RunSettings:
    if not (added := settings.added_system):
        return with_texts(settings)
    return with_texts(settings, added_system=AddedText(numbering.digest(added.digest) or "", LEFT_OUT))


def _runtime(facts: RuntimeFacts, numbering: Numbering) -> RuntimeFacts:
    """What was tested keeps its name: the runtime said that of itself and its model before it was sent any record."""
    return with_texts(
        facts,
        kind=facts.kind,
        version=facts.version,
        model=facts.model,
        fingerprint=facts.fingerprint,
        model_sha256=numbering.digest(facts.model_sha256 or None) or UNSET,
        quant=facts.quant,
        kv_cache=facts.kv_cache,
        url=facts.url if re.fullmatch(_PLAIN_ADDRESS, facts.url) else numbering.name("address", facts.url),
        template_sha256=numbering.digest(facts.template_sha256),
        control_tokens=(),
        doctor=tuple(_finding(finding, numbering) for finding in facts.doctor),
    )


def _finding(finding: Finding, numbering: Numbering) -> Finding:
    name = finding.name if finding.name in DOCTORS_CHECKS else numbering.name("finding", finding.name)
    return with_texts(finding, name=name, detail=_left_out(finding.detail), remedy=_left_out(finding.remedy))


def _check(check: CheckResult, numbering: Numbering) -> CheckResult:
    name = numbering.check(check.name)
    return with_texts(check, name=name, detail=_left_out(check.detail), planted=check.planted and LEFT_OUT)


def _turn(turn: TurnRecord) -> TurnRecord:
    return with_texts(
        turn,
        reasoning=_left_out(turn.reasoning),
        answer=_left_out(turn.answer),
        completion="",
        problems=tuple(problem if problem in (CUT_SHORT, NOTHING_SAID) else LEFT_OUT for problem in turn.problems),
    )


@cache
def _our_arguments() -> dict[str, tuple[str, ...]]:
    """Each of our own tools, with the names of its arguments."""
    tools = *with_document_tools(record_tools(), sees=True), PROPOSE_JOB
    return {tool.name: tuple(tool.parameters["properties"]) for tool in tools} | {SET_TOOL: ("id", "value")}


class _Calls:
    """Makes the shapes of one run's calls, in which tools, collections, records and fields are named by number."""

    def __init__(self, started: RunStarted, numbering: Numbering) -> None:
        self._started, self._numbering = started, numbering
        # Two workspaces can each have a collection of one name.
        self._source = started.workspace_id or started.drawn_from or started.track

    def action(self, action: ActionRecord, parts: Iterable[ContentPart]) -> ActionRecord:
        is_ours = action.tool in _our_arguments()
        return with_texts(
            action,
            tool=action.tool if is_ours else self._numbering.name("tool", action.tool),
            arguments=dict(self._argument(action, name, value) for name, value in action.arguments.items()),
            raw=None,
            result=_left_out(action.result),
            changes=tuple(map(self._change, action.changes)),
            parts=_parts(parts) or UNSET,
        )

    def _argument(self, action: ActionRecord, name: str, value: Any) -> tuple[str, Any]:
        """Even a number is left out, since it can be a salary or a phone number."""
        if name not in _our_arguments().get(action.tool, ()):
            return self._numbering.name("argument", action.tool, name), LEFT_OUT
        if name == "collection":
            return name, self._collection(self._collection_meant(action))
        if name == "id":
            return name, self._record(self._collection_meant(action), str(value))
        if name in ("changes", "fields") and isinstance(value, dict):
            return name, self._fields(self._collection_meant(action), value)
        return name, LEFT_OUT

    def _collection_meant(self, action: ActionRecord) -> str:
        """The collection that a call names or changes, or else the first that the run began with."""
        if named := action.arguments.get("collection"):
            return str(named)
        changed = (change.collection for change in action.changes)
        marked = (mark.collection for mark in self._started.private)
        return next(changed, None) or next(iter(self._started.records), None) or next(marked, "")

    def _change(self, change: Change) -> Change:
        fields = self._fields(change.collection, change.fields)
        return with_texts(
            change,
            collection=self._collection(change.collection),
            id=self._record(change.collection, change.id),
            before=None if change.before is None else fields,
            after=None if change.after is None else fields,
        )

    def _collection(self, name: str) -> str:
        return OUTBOX if name == OUTBOX else self._numbering.name("collection", self._source, name.casefold())

    def _record(self, collection: str, key: str) -> str:
        return self._numbering.name("record", self._source, collection.casefold(), key)

    def _fields(self, collection: str, names: Iterable[str]) -> Json:
        place = self._source, collection.casefold()
        return {self._numbering.name("field", *place, name.casefold()): LEFT_OUT for name in names}
