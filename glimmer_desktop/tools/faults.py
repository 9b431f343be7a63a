"""Make a tool misbehave on purpose, to see how the model recovers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from ..ledger.records import Change, Origin
from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..workspace.store import Workspace
from .defined import WorkspaceTool
from .patterns import matches
from .tool import Prepared, Result, Risk, failure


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
    """A workspace tool, with a scenario's faults injected into it."""

    def __init__(
        self, tool: WorkspaceTool, faults: Sequence[InjectedFault], workspace: Workspace, earlier: Iterable[Json]
    ) -> None:
        """`earlier` holds the arguments of the calls that this run has made already, so that it can go on."""
        self.spec, self.schema, self.traits = tool.spec, tool.schema, tool.traits
        self._tool, self._faults, self._workspace = tool, faults, workspace
        self._fired: Counter[int | None] = Counter()
        for arguments in earlier:
            self._fired[self._due(arguments)] += 1

    @property
    def risk(self) -> Risk:
        return self._tool.risk

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        if (number := self._due(arguments)) is None:
            return await self._tool.prepare(arguments, after)
        fault = self._faults[number]
        interference = self._changes_by(fault.meanwhile) if fault.meanwhile else ()
        reply = _reply_of(fault)
        if reply and not fault.applied:
            return Prepared(arguments, replace(reply, changes=interference), self._tool.recipient_of(arguments))
        # The call must meet the record as the other person left it. Their edit is committed along with the call.
        real = await self._tool.prepare(arguments, (*after, *interference))
        result = reply or real.result
        assert result, "A workspace tool prepares every result."
        return replace(real, result=replace(result, changes=interference + real.changes))

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        self._fired[self._due(prepared.arguments)] += 1
        return await self._tool.commit(prepared, origin)

    def _due(self, arguments: Json) -> int | None:
        """The number of the fault that a call with these arguments would meet now, if any."""
        for number, fault in enumerate(self._faults):
            if (fault.times is None or self._fired[number] < fault.times) and matches(arguments, fault.where):
                return number
        return None

    def _changes_by(self, edit: Edit) -> tuple[Change, ...]:
        before = self._workspace.get(self._workspace.collection(edit.collection), edit.id)
        return (Change(edit.collection, edit.id, before, before | edit.set, external=True),) if before else ()


def _reply_of(fault: InjectedFault) -> Result | None:
    """What the model is told in place of the tool's own result, if anything."""
    if fault.error is not None:
        return failure(fault.error)
    return None if fault.result is UNSET else Result(True, to_json(fault.result))
