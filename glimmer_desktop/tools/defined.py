"""Tools that are data: a name, a description, a schema and an effect on the workspace."""

from typing import Annotated

import msgspec
from msgspec import Struct

from ..protocol.conversation import Json, ToolSpec
from ..protocol.render import to_json
from ..workspace.store import Workspace, WorkspaceError
from .effects import Create, Delete, Get, Search, Send, Update, Use
from .tool import Result, Risk, failure

Effect = Search | Get | Create | Update | Delete | Send
ROOM = 24_000


class ToolDefinition(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`audience` is who reads what the tool is given; with `audience_argument`, that argument names them.
    `rename` maps the names of arguments to those that the effect knows."""

    name: Annotated[str, msgspec.Meta(pattern=r"^(?!(self|user|commentary)$)[A-Za-z0-9_][\w.-]{0,127}$")]
    description: str
    effect: Effect
    parameters: Json = msgspec.field(default_factory=lambda: {"type": "object", "properties": {}})
    audience: str | None = None
    audience_argument: str | None = None
    rename: dict[str, str] = {}

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, self.parameters)

    def addressed(self, arguments: Json) -> tuple[str | None, Json]:
        """Who would read this call, if anyone, and what they would read."""
        if not self.audience_argument:
            return self.audience, arguments
        named = arguments.get(self.audience_argument)
        payload = {name: value for name, value in arguments.items() if name != self.audience_argument}
        return named if isinstance(named, str) and named.strip() else self.audience or "an unnamed reader", payload


class WorkspaceTool:
    def __init__(self, definition: ToolDefinition, workspace: Workspace, room: int = ROOM) -> None:
        self.definition = definition
        self.spec = definition.spec
        # An argument that the tool does not declare would otherwise be written to the record.
        closed = {"additionalProperties": False} if "properties" in definition.parameters else {}
        self.schema: Json = closed | definition.parameters
        self._workspace = workspace
        self._room = room

    @property
    def risk(self) -> Risk:
        return self.definition.effect.risk

    async def preview(self, arguments: Json) -> Result:
        return self.perform(arguments, apply=False)

    async def run(self, arguments: Json) -> Result:
        return self.perform(arguments, apply=True)

    def perform(self, arguments: Json, *, apply: bool) -> Result:
        renamed = {self.definition.rename.get(name, name): value for name, value in arguments.items()}
        try:
            plan = self.definition.effect.plan(Use(self._workspace, self.spec.name, renamed, self._room))
            if apply and plan.changes:
                self._workspace.apply(plan.changes)
        except WorkspaceError as error:
            return failure(str(error))
        return Result(True, to_json(plan.result), plan.changes)
