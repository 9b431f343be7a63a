"""The one interface of every tool."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from ..ledger.content import Content
from ..ledger.ledger import error_text
from ..ledger.records import Change, Origin
from ..protocol.conversation import Json, ToolSpec

# What a call can do: look at the workspace, change it, address someone, or anything at all.
Risk = Literal["read", "write", "send", "external"]


class Traits(Struct, frozen=True, kw_only=True):
    """What the policy knows of a tool besides its risk. Whatever nobody has declared is the cautious choice."""

    irreversible: bool = False
    # Whether its results can hold values that the model made up, as those of a query can.
    computes: bool = False
    # Whether the user alone reads what it is given.
    tells_the_user: bool = False
    # The rest is for MCP tools. A server's id changes with its command or address.
    server_id: str | None = None
    server_name: str = ""
    only_reads: bool = False
    receives_private_data: bool = False
    # Whether the server's settings let it run with nobody to ask, though it is irreversible.
    runs_unattended: bool = False


class Result(Struct, frozen=True):
    """What the model is told of a call, and the changes that go with it."""

    ok: bool
    text: str
    changes: tuple[Change, ...] = ()
    # What the result leaves out or may get wrong. They are in the text too, and are here for whoever approves it.
    notes: tuple[str, ...] = ()
    # What the model reads after the text, such as the picture of a page.
    contents: tuple[Content, ...] = ()
    # The records that a server gave as data. Text that only looks like data may be anyone's, and is not put here.
    structured: Any = None


class Prepared(Struct, frozen=True):
    """A call that has been worked out and has not yet done anything. It is what gets decided on."""

    arguments: Json
    # None where only making the call can tell, as with an MCP tool.
    result: Result | None
    # Who would read the call, if anyone but the user.
    recipient: str | None = None

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.result.changes if self.result else ()


class Tool(Protocol):
    """Something that a model can call. A call is prepared, then decided on, and only then committed."""

    @property
    def spec(self) -> ToolSpec: ...

    @property
    def risk(self) -> Risk: ...

    @property
    def traits(self) -> Traits: ...

    @property
    def schema(self) -> Json:
        """The JSON Schema that arguments are validated against."""

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        """Work out what the call would do, once the changes in `after` are made. It changes and sends nothing."""

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        """Do exactly what was prepared, or nothing if a record has changed since."""


def failure(message: str) -> Result:
    return Result(False, error_text(message))
