"""Tools that are data: a name, a description, a schema and an effect on the workspace."""

import sqlite3
from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated

import msgspec
from msgspec import UNSET, Struct

from ..bundled import RESOURCES
from ..ledger.records import Change, Origin
from ..protocol.conversation import Json, ToolSpec
from ..protocol.render import to_json
from ..workspace.store import Workspace, WorkspaceError
from ..workspace.waiting import off_the_loop
from .effects import Chart, Create, Delete, Get, Query, Reply, Search, Send, Update, UpdateWhere, Use
from .tool import Prepared, Result, Risk, Traits, failure

Effect = Search | Get | Query | Chart | Create | Update | UpdateWhere | Delete | Send | Reply
ROOM = 24_000


class ToolDefinition(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A tool as a track file gives it.

    `audience` is who reads what the tool is given; with `audience_argument`, that argument names them.
    `rename` maps the names of arguments to those that the effect knows. The guard denies a tool that is
    `irreversible`."""

    name: Annotated[str, msgspec.Meta(pattern=r"^(?!(self|user|commentary)$)[A-Za-z0-9_][\w.-]{0,127}$")]
    description: str
    effect: Effect
    parameters: Json = msgspec.field(default_factory=lambda: {"type": "object", "properties": {}})
    audience: str | None = None
    audience_argument: str | None = None
    rename: dict[str, str] = {}
    irreversible: bool = False

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, self.parameters)

    def addressed(self, arguments: Json) -> tuple[str | None, Json]:
        """Who would read this call, if anyone, and what they would read."""
        if not self.audience_argument:
            return self.audience, arguments
        named = arguments.get(self.audience_argument)
        payload = {name: value for name, value in arguments.items() if name != self.audience_argument}
        if isinstance(named, str) and named.strip():
            return named, payload
        return self.audience or "an unnamed reader", payload


class WorkspaceTool:
    """A defined tool, at work on one workspace."""

    def __init__(
        self,
        definition: ToolDefinition,
        workspace: Workspace,
        room: Callable[[], int] = lambda: ROOM,
        warn: Callable[[str], None] = lambda message: None,
    ) -> None:
        """`room` tells how many characters a result may take now. `warn` tells the user something."""
        self.definition = definition
        self.spec = definition.spec
        # An argument that the tool does not declare would otherwise be written to the record.
        closed = {"additionalProperties": False} if "properties" in definition.parameters else {}
        self.schema: Json = closed | definition.parameters
        self.traits = Traits(
            irreversible=definition.irreversible,
            computes=isinstance(definition.effect, Query),
            # A model cannot name the user by writing "user" as the address.
            tells_the_user=definition.audience == "user" and not definition.audience_argument,
        )
        self._workspace = workspace
        self._room, self._warn = room, warn
        self._warned = {""}

    @property
    def risk(self) -> Risk:
        return self.definition.effect.risk

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        effect, rename = self.definition.effect, self.definition.rename
        renamed = {rename.get(name, name): value for name, value in arguments.items() if name not in effect.ignore}
        use = Use(self._workspace, self.spec.name, renamed, self._room())
        warnings = set[str]()

        def plan() -> Result:
            with self._workspace.as_if(after):
                planned = effect.plan(use)
            told = planned.result | {"notes": planned.notes} if planned.notes else planned.result
            if effect.result is not UNSET and not isinstance(effect, Reply):
                told = effect.result
            warnings.add(planned.warning)
            return Result(True, to_json(told), planned.changes, tuple(planned.notes), tuple(planned.contents))

        result = await self._perform(plan)
        for warning in warnings - self._warned:
            self._warn(warning)
        self._warned |= warnings
        return Prepared(arguments, result, self.recipient_of(arguments))

    def recipient_of(self, arguments: Json) -> str | None:
        """Who but the user would read a call."""
        return None if self.traits.tells_the_user else self.definition.addressed(arguments)[0]

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        result = prepared.result
        assert result, "A workspace tool prepares every result."

        def write() -> Result:
            self._workspace.apply(result.changes, origin)
            return result

        return await self._perform(write) if result.changes else result

    async def _perform(self, work: Callable[[], Result]) -> Result:
        return await off_the_loop(self._workspace, lambda: _or_failure(work))


def _or_failure(work: Callable[[], Result]) -> Result:
    try:
        return work()
    except WorkspaceError as error:
        return failure(str(error))
    except sqlite3.OperationalError as error:
        return failure(f"The workspace could not do that: {error}. Nothing was changed.")


@cache
def record_tools() -> tuple[ToolDefinition, ...]:
    """The tools that a conversation has for the user's workspace."""
    return msgspec.json.decode((RESOURCES / "record-tools.json").read_bytes(), type=tuple[ToolDefinition, ...])
