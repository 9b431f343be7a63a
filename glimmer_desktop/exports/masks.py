"""Whatever leaves the app from a run on the user's own records goes through here."""

import re

from msgspec import UNSET
from msgspec.structs import replace

from ..app import App
from ..errors import BadInputError
from ..ledger.facts import Request
from ..ledger.ledger import Ledger
from ..ledger.records import Change
from ..privacy.masking import Masker
from ..privacy.run_masker import masker_of
from ..protocol.conversation import Json, Tools
from ..protocol.markers import EOT
from ..protocol.spans import spans
from ..runtimes import bodies
from ..runtimes.bodies import LEFT_OUT
from .document import ActionRecord, RunRecord

_FRAMING = ("control", "header", "atem")
_TOOL_OUTPUT = re.compile(
    rf'(<\|message\|><tool_output name="[^"\n]*">\n).*?(\n</tool_output>{re.escape(EOT)})', re.DOTALL
)


def masked_record(record: RunRecord, masker: Masker | None) -> RunRecord:
    """A run's record with no events, wire bytes or record contents, and with private values masked in the rest.

    With no masker, all its text is left out.
    """

    def text(value: str) -> str:
        if masker:
            return masker.text(value)
        return LEFT_OUT if value else ""

    def masked_action(action: ActionRecord) -> ActionRecord:
        changes = tuple(
            Change(change.collection, text(change.id), _emptied(change.before), _emptied(change.after), change.external)
            for change in action.changes
        )
        # The arguments of a write are record contents too, but they are the model's words and the point of a ledger.
        arguments = masker.value(action.arguments) if masker else {}
        result = LEFT_OUT if action.status in ("done", "failed") else text(action.result)
        return replace(
            action,
            tool=text(action.tool) if action.status == "invalid" else action.tool,
            arguments=arguments,
            raw=None,
            result=result,
            changes=changes,
        )

    turns = []
    for turn in record.turns:
        reasoning, answer = (
            masker.together([turn.reasoning, turn.answer]) if masker else map(text, (turn.reasoning, turn.answer))
        )
        turns.append(
            replace(turn, reasoning=reasoning, answer=answer, completion="", problems=tuple(map(text, turn.problems)))
        )
    return replace(
        record,
        masked=True,
        events=UNSET,
        message=text(record.message),
        prompts=tuple(map(text, record.prompts)),
        answer=turns[-1].answer if record.answer else "",
        checks=tuple(
            replace(check, name=text(check.name) if masker else check.name, detail=text(check.detail))
            for check in record.checks
        ),
        turns=tuple(turns),
        actions=tuple(map(masked_action, record.actions)),
    )


def masked_case(app: App, ledger: Ledger, completion: str) -> tuple[str, Tools]:
    """A completion and its run's tools, both masked, since a tool's choices can come from the records."""
    tools = ledger.started.tools
    if not ledger.started.personal:
        return completion, tools
    masker = _required(app, ledger)
    masked_tools = tuple(replace(tool, parameters=masker.value(tool.parameters)) for tool in tools)
    return _on_the_wire(masker, completion), masked_tools


def masked_request(app: App, ledger: Ledger, request: Request) -> Request:
    """A run's request with no tool result, and with private values masked in what remains."""
    if not ledger.started.personal:
        return request
    masker = _required(app, ledger)

    def mask_prompt(prompt: str) -> str:
        if ledger.started.runtime.template == "other-atem":
            return LEFT_OUT  # The runtime's own template rendered it, and may have put tool results anywhere.
        return _on_the_wire(masker, _TOOL_OUTPUT.sub(rf"\1{LEFT_OUT}\2", prompt))

    return bodies.masked(request, mask_prompt, masker.value)


def _emptied(record: Json | None) -> Json | None:
    """A record without its contents. None stays None, since it means that the record did not exist."""
    return None if record is None else {}


def _on_the_wire(masker: Masker, text: str) -> str:
    """Mask ATEM text. What lies between the tags is read as one text, since a value can span two arguments."""
    parts = list(spans(text))
    masked = iter(masker.together([part for style, part in parts if style not in _FRAMING]))
    return "".join(masker.text(part) if style in _FRAMING else next(masked) for style, part in parts)


def _required(app: App, ledger: Ledger) -> Masker:
    if not (masker := masker_of(app.private_values, ledger)):
        raise BadInputError("This run's records are gone, so their private values cannot be told from the rest.")
    return masker
