"""Examine a prepared call: what it would give away, whom it would reach, and how much it would change."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..ledger.ledger import Action, Ledger
from ..ledger.records import Private
from ..privacy.marks import Mark, marks_in
from ..privacy.reading import Reading
from ..protocol.conversation import Json
from ..protocol.render import argument_text
from ..tools.tool import Prepared, Tool
from ..tools.toolbox import Toolbox
from ..workspace.store import Workspace
from ..workspace.waiting import off_the_loop
from .addresses import addresses_in, plain_form
from .clean import first_unproved
from .named import addresses_of_named_records
from .planted import Planted, Vouching


class CallFindings(NamedTuple):
    """What the guard found in one call."""

    marks: tuple[Mark, ...] = ()
    planted: tuple[Planted, ...] = ()
    # Of a call to an MCP tool: an argument that may hold something which the model has read.
    unproved: str | None = None
    # The fields that it gives a new value, in any record.
    fields: frozenset[str] = frozenset()
    # The images that it may pass something on from, which no mark could show.
    images: tuple[str, ...] = ()

    @property
    def red_marks(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.colour == "red"]

    @property
    def is_clean(self) -> bool:
        return self.unproved is None and not self.red_marks and not self.images


@dataclass
class Guard:
    """Examines the calls of one run by what its ledger shows that the model had read. It decides nothing."""

    ledger: Ledger
    toolbox: Toolbox
    workspace: Workspace
    private: Sequence[Private]
    # What the user wrote besides their messages: their part of the system prompt.
    instructions: str
    # The latest reading, by its step and the rows that it leaves out. The calls of one turn share it.
    _latest: tuple[tuple[int, set[int]], Reading] | None = field(default=None, init=False)

    async def examine(self, action: Action, tool: Tool, prepared: Prepared) -> CallFindings:
        if tool.risk == "read" and not prepared.recipient:
            return CallFindings()
        return await off_the_loop(self.workspace, lambda: self._examine(action, tool, prepared))

    def _examine(self, action: Action, tool: Tool, prepared: Prepared) -> CallFindings:
        user_texts = [self.instructions, *self.ledger.user_messages[: action.message_number]]
        results = self.ledger.results_before(action)
        server = tool.traits.server_id
        servers_own = [result for result in results if server and _server_of(result) == server]
        # Sending a server's own results back to its reading tools tells it nothing.
        own = servers_own if tool.traits.only_reads else []
        named = addresses_of_named_records(servers_own, self.toolbox, user_texts)
        vouching_texts = [*user_texts, *_addresses_typed_into(action, prepared), *named]
        vouching = Vouching(self.ledger, action, vouching_texts, self.toolbox, self.workspace)
        findings = CallFindings(
            planted=tuple(vouching.planted_in(tool, prepared, own)),
            fields=frozenset(name for change in prepared.changes for name in change.written),
        )
        if not prepared.recipient:
            return findings
        reading = self._reading(action, {result.seq for result in own})
        if tool.risk != "external":
            marks = tuple(marks_in(texts_of(prepared.arguments), reading, prepared.recipient))
            return findings._replace(marks=marks, images=reading.images)
        # A notice of changes names records, so it counts as something read, as an attachment does.
        was_given_more = any(message.notice or message.parts for message in self.ledger.spoken[: action.message_number])
        has_read_more = was_given_more or len(results) > len(own)
        unproved = first_unproved(prepared.arguments, tool.schema, user_texts) if has_read_more else None
        return findings._replace(
            marks=tuple(marks_in(texts_of(prepared.arguments), reading)),
            unproved=unproved,
            images=() if unproved is None else reading.images,
        )

    def _reading(self, action: Action, but_rows: set[int]) -> Reading:
        key = action.step, but_rows
        if not self._latest or self._latest[0] != key:
            self._latest = key, reading_of(self.ledger, action, self.workspace, self.private, but_rows)
        return self._latest[1]


def reading_of(
    ledger: Ledger, action: Action, workspace: Workspace, private: Sequence[Private], but_rows: Container[int] = ()
) -> Reading:
    """What the model had been shown of a workspace, and by any other tool, when it wrote a call."""
    keys = {name: collection.key for name, collection in workspace.collections().items()}
    return Reading(ledger, action, private=private, keys=keys, but_rows=but_rows)


def texts_of(arguments: Json) -> dict[str, str]:
    """Each argument as the text that a person is shown, and that marks point into."""
    return {name: argument_text(value) for name, value in arguments.items()}


def _addresses_typed_into(action: Action, prepared: Prepared) -> list[str]:
    """The addresses that the user has put into a call by editing it."""
    if prepared.arguments == action.arguments:
        return []
    proposed = set(map(plain_form, addresses_in(action.arguments)))
    return [address for address in addresses_in(prepared.arguments) if plain_form(address) not in proposed]


def _server_of(action: Action) -> str | None:
    return (action.decided and action.decided.server) or None
