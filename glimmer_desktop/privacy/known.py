"""The private values of the user's workspaces, indexed once and kept up to date."""

import asyncio
import math
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

from .. import garbage
from ..errors import BadInputError, StorageError
from ..ledger.ledger import Ledger
from ..ledger.records import Private
from ..workspace.folder import workspace_names
from ..workspace.saved import SavedWorkspace
from .private_values import PrivateValues

# An export can go back and forth between workspaces, and a large one's index takes a few hundred megabytes.
_KEPT = 3
_STEP = 100


class _Index:
    """Of one workspace under one set of marks. It is built in short steps, and can be left and taken up again."""

    def __init__(self, marks: tuple[Private, ...]) -> None:
        self.private_values, self._marks = PrivateValues(), marks
        # The last row of each collection, and the last entry of the journal, that it has.
        self._rows: Counter[str] = Counter()
        self._journal = 0

    def step(self, workspace: SavedWorkspace) -> bool:
        """Whether there may be more to do."""
        for one in workspace.collections().values():
            if not one.is_outbox and (rows := workspace.rows_after(one, self._rows[one.name], _STEP)):
                self.private_values.add_records(one.name, one.key, workspace.records_at(one, rows), self._marks)
                self._rows[one.name] = rows[-1]
                return True
        self._add_changes(workspace)
        self.private_values.settle()
        return False

    def _add_changes(self, workspace: SavedWorkspace) -> None:
        collections = workspace.collections()
        for entry in reversed([entry for entry in workspace.journal.entries() if entry.number > self._journal]):
            for change in workspace.journal.changes_of(entry.number):
                if not (collection := collections[change.collection]).is_outbox:
                    wanted = {collection.key, *change.fields}
                    sides = filter(None, (change.before, change.after))
                    parts = ({name: value for name, value in side.items() if name in wanted} for side in sides)
                    self.private_values.add_records(collection.name, collection.key, parts, self._marks)
            self._journal = entry.number


class KnownPrivateValues:
    def __init__(self) -> None:
        self._indexes: dict[object, _Index] = {}
        self._names: dict[str, str] = {}
        self._lock = threading.RLock()

    @contextmanager
    def of(self, name: str, earlier: Sequence[Private] = ()) -> Iterator[PrivateValues]:
        """With the values that records had before they were changed or deleted: the model may have seen those.
        What was private by the `earlier` marks still is. A large workspace takes seconds, so use a thread."""
        with self._lock, closing(SavedWorkspace(name)) as workspace:
            index = self._index(workspace, earlier)
            with garbage.paused(), workspace.reporting():
                while index.step(workspace):
                    pass
            yield index.private_values

    async def prepare(self, name: str) -> None:
        """Do ahead of time what `of` would have to. Each step waits for the event loop: a thread that ran on by
        itself would make the window wait for the interpreter's lock, hundreds of times in a frame."""

        def step() -> bool:
            with self._lock, workspace.reporting():
                return self._index(workspace, ()).step(workspace)

        workspace, thread = SavedWorkspace(name), ThreadPoolExecutor(1)
        try:
            with garbage.paused():
                while await asyncio.wrap_future(thread.submit(step)):
                    pass
        finally:
            thread.submit(workspace.close)  # After the step that may be under way.
            thread.shutdown(wait=False)

    def _index(self, workspace: SavedWorkspace, earlier: Sequence[Private]) -> _Index:
        marks = tuple(_joined(one, earlier) for one in workspace.marks)
        index = self._indexes.pop(key := (workspace.id, workspace.last_drop, marks), None) or _Index(marks)
        self._indexes = dict([*self._indexes.items(), (key, index)][-_KEPT:])
        return index

    def behind(self, ledger: Ledger) -> str | None:
        """The workspace that can tell what is private in a conversation; None if records that it had are gone."""
        began = min(event.at for event in ledger.events[:2])  # A retry starts anew, with the old messages.
        return self.name_of(ledger.started.workspace_id, began)

    def name_of(self, workspace_id: str | None, whole_since: float = math.inf) -> str | None:
        """None if that workspace is gone, whether or not another has its name now, or has lost a collection since."""
        for name in filter(None, (self._names.get(workspace_id), *workspace_names())) if workspace_id else ():
            with suppress(BadInputError, StorageError), closing(SavedWorkspace(name)) as workspace:
                self._names[workspace.id] = name
                if workspace.id == workspace_id:
                    return name if workspace.last_drop < whole_since else None
        return None


def _joined(mark: Private, earlier: Sequence[Private]) -> Private:
    was = {name for one in earlier if one.collection == mark.collection for name in one.fields}
    return Private(
        mark.collection,
        (*mark.fields, *(name for name in mark.inside if name in was)),
        inside=tuple(name for name in mark.inside if name not in was),
    )
