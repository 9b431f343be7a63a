"""A suite's tools, behind the interface that every tool has."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..ledger.records import Change, Origin
from ..protocol.conversation import Call, Json, ToolSpec
from ..tools.tool import Prepared, Result, Risk, Traits
from .world import World


@dataclass(frozen=True)
class SuiteTool:
    """One of a suite's tools. Only making a call can tell what it does."""

    spec: ToolSpec
    world: World
    traits: Traits
    risk: Risk = "external"

    @property
    def schema(self) -> Json:
        """Any arguments at all. The suite checks them itself, and is more lenient than the schema that it shows."""
        return {}

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        return Prepared(arguments, None, self.traits.server_name)

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        return await self.world.call(Call(self.spec.name, prepared.arguments))
