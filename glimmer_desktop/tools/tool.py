"""The one interface of every tool."""

from typing import Literal, Protocol

from msgspec import Struct

from ..ledger.ledger import error_text
from ..ledger.records import Change, Origin
from ..protocol.conversation import Json, ToolSpec

# What a call can do: look at the workspace, change it, address someone, or anything at all.
Risk = Literal["read", "write", "send", "external"]


class Result(Struct, frozen=True):
    """What the model is told of a call, and the changes that go with it."""

    ok: bool
    text: str
    changes: tuple[Change, ...] = ()


class Prepared(Struct, frozen=True):
    """A call that has been worked out and has not yet done anything. It is what gets decided on."""

    arguments: Json
    # None where only making the call can tell, as with an MCP tool.
    result: Result | None
    # Who would read the call, if anyone, and the part of the arguments that they would read.
    recipient: str | None = None
    payload: Json = {}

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
    def schema(self) -> Json:
        """The JSON Schema that arguments are validated against."""

    async def prepare(self, arguments: Json) -> Prepared:
        """Work out what the call would do. This changes nothing and sends nothing."""

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        """Do exactly what was prepared, or nothing if a record has changed since."""


def failure(message: str) -> Result:
    return Result(False, error_text(message))
