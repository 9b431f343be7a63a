"""Standing permissions. Each covers what the user was shown when they gave it, and is never widened."""

from dataclasses import dataclass

from ..wording import plural
from .proposal import Proposal


@dataclass(frozen=True)
class ToChange:
    """One tool may change these fields of one collection, in no more records a call than were approved."""

    tool: str
    collection: str
    verb: str
    fields: frozenset[str]
    most_records: int

    def covers(self, proposal: Proposal) -> bool:
        changes = proposal.prepared.changes
        return (
            proposal.action.tool == self.tool
            and proposal.tool.risk == "write"
            and len(changes) <= self.most_records
            and proposal.findings.fields <= self.fields
            and all(change.collection == self.collection for change in changes)
        )

    def __str__(self) -> str:
        records, fields = (
            f"up to {plural(self.most_records, 'record')} of {self.collection}",
            ", ".join(sorted(self.fields)),
        )
        what = {
            "updated": f"change {fields} in {records}",
            "created": f"create {records}, with the fields {fields},",
            "deleted": f"delete {records}",
        }
        return f"{self.tool} may {what[self.verb]} in each call."


@dataclass(frozen=True)
class ToCall:
    """One tool of an MCP server may be called, or with no `tool` those of its tools that only read."""

    server_id: str
    server_name: str
    tool: str | None

    def covers(self, proposal: Proposal) -> bool:
        """Arguments that are not clean never get this far, unless the tool may receive private data."""
        traits = proposal.tool.traits
        is_named = proposal.action.tool == self.tool if self.tool else traits.only_reads
        return traits.server_id == self.server_id and is_named

    def __str__(self) -> str:
        what = self.tool or f"Any tool of {self.server_name} that only reads"
        return f"{what} may be called, with nothing private unless you have said that it may receive that."


@dataclass(frozen=True)
class ToDoAnything:
    """Every call that the guard does not hold may run, as with `--allow-writes` or in a track."""

    grounds: str

    def covers(self, proposal: Proposal) -> bool:
        return True

    def __str__(self) -> str:
        return self.grounds


Permission = ToChange | ToCall | ToDoAnything


def permission_like(proposal: Proposal) -> Permission | None:
    """The standing permission that approving this call can give, if any."""
    traits, changes = proposal.tool.traits, proposal.prepared.changes
    if traits.irreversible or proposal.findings.planted:
        return None
    if traits.server_id:
        return ToCall(traits.server_id, traits.server_name, None if traits.only_reads else proposal.action.tool)
    if proposal.tool.risk == "write" and changes:
        first = changes[0]
        return ToChange(proposal.action.tool, first.collection, first.verb, proposal.findings.fields, len(changes))
    return None
