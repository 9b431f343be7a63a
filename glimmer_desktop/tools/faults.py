"""Make a tool misbehave on purpose, to see how the model recovers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import UNSET, Struct

from ..ledger.ledger import error_text
from ..ledger.records import Change
from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..workspace.store import Workspace
from .defined import WorkspaceTool
from .patterns import matches
from .tool import Result, Risk


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """Someone else's change to a record."""

    collection: str
    id: str
    set: Json


class InjectedFault(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The first `times` calls that match `where` (all of them, if null) get `error` or `result` as their reply.
    The call does nothing unless `applied`. With `meanwhile`, someone else edits a record just before it."""

    tool: str
    where: Json = {}
    times: int | None = 1
    error: str | None = None
    result: Any = UNSET
    applied: bool = False
    meanwhile: Edit | None = None


class FaultyTool:
    def __init__(
        self, tool: WorkspaceTool, faults: Sequence[InjectedFault], workspace: Workspace, earlier: Iterable[Json]
    ) -> None:
        """`earlier` holds the arguments of the calls that this run has made already, so that it can go on."""
        self.spec, self.schema, self.preview = tool.spec, tool.schema, tool.preview
        self._tool, self._faults, self._workspace = tool, faults, workspace
        self._fired: Counter[int] = Counter()
        for arguments in earlier:
            self._due(arguments)

    @property
    def risk(self) -> Risk:
        return self._tool.risk

    async def run(self, arguments: Json) -> Result:
        fault = self._due(arguments)
        if not fault:
            return await self._tool.run(arguments)
        changes = self._interfere(fault.meanwhile) if fault.meanwhile else ()
        replies = fault.error is not None or fault.result is not UNSET
        real = await self._tool.run(arguments) if fault.applied or not replies else Result(True, "")
        changes += real.changes
        if fault.error is not None:
            return Result(False, error_text(fault.error), changes)
        return Result(True, to_json(fault.result), changes) if replies else Result(real.ok, real.text, changes)

    def _due(self, arguments: Json) -> InjectedFault | None:
        for number, fault in enumerate(self._faults):
            if (fault.times is None or self._fired[number] < fault.times) and matches(arguments, fault.where):
                self._fired[number] += 1
                return fault
        return None

    def _interfere(self, edit: Edit) -> tuple[Change, ...]:
        before = self._workspace.get(self._workspace.collection(edit.collection), edit.id)
        changes = (Change(edit.collection, edit.id, before, before | edit.set, external=True),) if before else ()
        self._workspace.apply(changes)
        return changes
