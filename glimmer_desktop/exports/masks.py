"""Whatever leaves the app from a run on the user's own records goes through here."""

import re

import msgspec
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
from ..protocol.render import to_json
from ..protocol.spans import spans
from .document import ActionRecord, RunRecord

LEFT_OUT = "[left out]"
_FRAMING = ("control", "header", "atem")
_TOOL_OUTPUT = re.compile(
    rf'(<\|message\|><tool_output name="[^"\n]*">\n).*?(\n</tool_output>{re.escape(EOT)})', re.DOTALL
)


def masked_record(record: RunRecord, masker: Masker | None) -> RunRecord:
    """No events, wire bytes or record contents, and private values masked in what remains."""

    def text(value: str) -> str:
        return masker.text(value) if masker else value and LEFT_OUT

    def action(one: ActionRecord) -> ActionRecord:
        changes = tuple(
            Change(change.collection, text(change.id), change.before and {}, change.after and {}, change.external)
            for change in one.changes
        )
        # The arguments of a write are record contents too, but they are the model's words and the point of a ledger.
        arguments = masker.value(one.arguments) if masker else {}
        result = LEFT_OUT if one.status in ("done", "failed") else text(one.result)
        return replace(
            one,
            tool=text(one.tool) if one.status == "invalid" else one.tool,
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
        actions=tuple(map(action, record.actions)),
    )


def masked_case(app: App, ledger: Ledger, completion: str) -> tuple[str, Tools]:
    """With the run's tools, whose choices can come from the records."""
    tools = ledger.started.tools
    if not ledger.started.personal:
        return completion, tools
    masker = _required(app, ledger)
    return _on_the_wire(masker, completion), tuple(replace(t, parameters=masker.value(t.parameters)) for t in tools)


def masked_request(app: App, ledger: Ledger, request: Request) -> Request:
    if not ledger.started.personal:
        return request
    masker, body = _required(app, ledger), msgspec.json.decode(request.body)
    for name in body.keys() & {"prompt", "text"}:
        body[name] = _on_the_wire(masker, _TOOL_OUTPUT.sub(rf"\1{LEFT_OUT}\2", body[name]))
    if "tools" in body:
        body["tools"] = masker.value(body["tools"])
    if "messages" in body:
        body["messages"] = [_message(masker, message) for message in body["messages"]]
    return Request(request.path, msgspec.json.encode(body).decode())


def _message(masker: Masker, message: Json) -> Json:
    for function in (call["function"] for call in message.get("tool_calls", ())):
        if isinstance(function["arguments"], str):  # As JSON in a string.
            function["arguments"] = to_json(masker.value(msgspec.json.decode(function["arguments"])))
    masked: Json = masker.value(message | ({"content": LEFT_OUT} if message["role"] == "tool" else {}))
    return masked


def _on_the_wire(masker: Masker, text: str) -> str:
    """The text between the tags is read as one, since a value can end in one argument and go on in the next."""
    parts = list(spans(text))
    masked = iter(masker.together([part for style, part in parts if style not in _FRAMING]))
    return "".join(masker.text(part) if style in _FRAMING else next(masked) for style, part in parts)


def _required(app: App, ledger: Ledger) -> Masker:
    if not (masker := masker_of(app.private_values, ledger)):
        raise BadInputError("This run's records are gone, so their private values cannot be told from the rest.")
    return masker
