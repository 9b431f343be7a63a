"""Tools that are data: a name, a description, a schema and an effect on the workspace."""

import asyncio
import sqlite3
from collections.abc import Callable
from functools import cache
from typing import Annotated

import msgspec
from msgspec import Struct

from ..bundled import RESOURCES
from ..protocol.conversation import Json, ToolSpec
from ..protocol.render import to_json
from ..workspace.store import Workspace, WorkspaceError
from .effects import Create, Delete, Get, Query, Search, Send, Update, UpdateWhere, Use
from .tool import Result, Risk, failure

Effect = Search | Get | Query | Create | Update | UpdateWhere | Delete | Send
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
    def __init__(
        self, definition: ToolDefinition, workspace: Workspace, room: Callable[[], int] = lambda: ROOM
    ) -> None:
        """`room` tells how many characters a result may take now."""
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
        return await self._start(arguments, apply=False)

    async def run(self, arguments: Json) -> Result:
        return await self._start(arguments, apply=True)

    async def _start(self, arguments: Json, *, apply: bool) -> Result:
        renamed = {self.definition.rename.get(name, name): value for name, value in arguments.items()}
        use = Use(self._workspace, self.spec.name, renamed, self._room())
        if not self._workspace.slow:
            return self._perform(use, apply)
        work = asyncio.ensure_future(asyncio.to_thread(self._perform, use, apply))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            # A write may be committing just now, and the ledger must hear of it. The stop takes hold after that.
            self._workspace.database.interrupt()
            result = await work
            if task := asyncio.current_task():
                task.cancel()
            return result

    def _perform(self, use: Use, apply: bool) -> Result:
        try:
            plan = self.definition.effect.plan(use)
            if apply and plan.changes:
                self._workspace.apply(plan.changes)
        except WorkspaceError as error:
            return failure(str(error))
        except sqlite3.OperationalError as error:
            return failure(f"The workspace could not do that: {error}. Nothing was changed.")
        return Result(True, to_json(plan.result), plan.changes)


@cache
def record_tools() -> tuple[ToolDefinition, ...]:
    return msgspec.json.decode((RESOURCES / "record-tools.json").read_bytes(), type=tuple[ToolDefinition, ...])
