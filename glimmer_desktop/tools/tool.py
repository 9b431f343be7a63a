"""The one interface of every tool."""

from typing import Literal, Protocol

from msgspec import Struct

from ..ledger.ledger import error_text
from ..ledger.records import Change
from ..protocol.conversation import Json, ToolSpec

# What a call can do: look at the workspace, change it, address someone, or anything at all.
Risk = Literal["read", "write", "send", "external"]


class Result(Struct, frozen=True):
    ok: bool
    text: str
    changes: tuple[Change, ...] = ()


class Tool(Protocol):
    @property
    def spec(self) -> ToolSpec: ...

    @property
    def risk(self) -> Risk: ...

    @property
    def schema(self) -> Json:
        """What arguments are validated against."""

    async def preview(self, arguments: Json) -> Result | None:
        """What running it would do, or None if that cannot be known."""

    async def run(self, arguments: Json) -> Result: ...


def failure(message: str) -> Result:
    return Result(False, error_text(message))
