"""A call that waits for the user, in words; and arguments as text that the user can edit."""

from collections.abc import Mapping

from ..agent.guard import texts_of
from ..agent.policy import Approval
from ..errors import BadInputError
from ..privacy.marks import cannot_see_into
from ..protocol.conversation import Call, Json
from ..storage.folder import read_json
from ..tools.toolbox import Toolbox
from ..wording import plural
from .calls import call_line
from .describing import change_lines

_MOST_CHANGES_SHOWN = 200


def concern_of(approval: Approval) -> str:
    """The gravest reason why the guard holds a call, in a few words, or empty text if it does not."""
    findings = approval.proposal.findings
    if not approval.is_held:
        return ""
    if findings.planted:
        return "uses an address that you did not give"
    if approval.proposal.tool.traits.irreversible:
        return "cannot be undone"
    if findings.red_marks:
        return "would pass on personal data"
    return "may pass on what the model has read"


def is_grave(approval: Approval) -> bool:
    """Whether the guard found something in a call, and did not merely fail to prove it clean."""
    findings = approval.proposal.findings
    found = findings.planted or findings.red_marks or approval.proposal.tool.traits.irreversible
    return approval.is_held and bool(found)


def headline_of(approval: Approval) -> str:
    """The question. An MCP tool goes by its name, which is all that is known of it, and one of ours by what it does."""
    action, tool, concern = approval.proposal.action, approval.proposal.tool, concern_of(approval)
    if tool.traits.server_id:
        return f"Held: {action.tool} {concern}" if concern else f"Allow {action.tool}?"
    if concern:
        return f"Held: this {'draft' if tool.risk == 'send' else 'change'} {concern}"
    return f"{call_line(action, is_over=False).words}?"


def outcome_of(approval: Approval) -> str:
    """What allowing a call does, in one sentence."""
    tool, prepared = approval.proposal.tool, approval.proposal.prepared
    if tool.traits.server_id:
        goes = f"These arguments go to your MCP server {tool.traits.server_name}."
        if tool.traits.irreversible:
            return f"{goes} The tool is declared irreversible."
        if approval.is_held and not approval.proposal.findings.planted:
            return f"{goes} If it may have your records, say so in the MCP menu, and it will ask less."
        return goes
    if prepared.result and not prepared.result.ok:
        return f"This would fail: {prepared.result.text}"
    if tool.risk == "send":
        planted = approval.proposal.findings.planted
        puts = "This puts a draft in the outbox."
        return f"{puts} The address comes from {planted[0].origin}." if len(planted) == 1 else puts
    if not prepared.changes:
        return "This would change nothing."
    return f"{plural(len(prepared.changes), 'record')} will be {prepared.changes[0].verb}."


def notes_of(approval: Approval) -> tuple[str, ...]:
    """What a call leaves out, or may get wrong."""
    result, images = approval.proposal.prepared.result, approval.proposal.findings.images
    return (*([cannot_see_into(images)] if images else ()), *(result.notes if result else ()))


def changes_of(approval: Approval) -> str:
    """Each record that a call would change, before and after."""
    changes = approval.proposal.prepared.changes if approval.proposal.tool.risk == "write" else ()
    lines = [f"{change.id}  " + "\n    ".join(change_lines(change)) for change in changes[:_MOST_CHANGES_SHOWN]]
    if len(changes) > _MOST_CHANGES_SHOWN:
        lines.append(f"… and {len(changes) - _MOST_CHANGES_SHOWN:,} more")
    return "\n".join(lines)


def edited_arguments(approval: Approval, texts: Mapping[str, str]) -> Json:
    """The arguments that these texts stand for. One that was text stays text, and any other is read as JSON."""
    proposal = approval.proposal
    arguments, shown = dict(proposal.prepared.arguments), texts_of(proposal.prepared.arguments)
    for name, text in texts.items():
        if text != shown[name]:
            arguments[name] = text if isinstance(arguments[name], str) else read_json(text, name)
    if objection := Toolbox([proposal.tool]).objection(Call(proposal.action.tool, arguments)):
        raise BadInputError(objection)
    return arguments
