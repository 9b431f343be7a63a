"""The private values of the user's workspaces, indexed once and kept up to date."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from .. import garbage
from ..errors import BadInputError, StorageError
from ..privacy.secrets import Secrets
from ..workspace.records import Private
from ..workspace.saved import SavedWorkspace, workspace_names

# An export can go back and forth between workspaces, and a large one's index takes a few hundred megabytes.
_KEPT = 3


@dataclass
class _Known:
    secrets: Secrets = field(default_factory=Secrets)
    journal: int = 0


class KnownSecrets:
    """Indexing a large workspace takes seconds, so use this from a thread."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, tuple[Private, ...]], _Known] = {}
        self._names: dict[str, str] = {}
        self._lock = threading.RLock()

    @contextmanager
    def of(self, name: str, earlier: Sequence[Private] = ()) -> Iterator[Secrets]:
        """With the values that records had before they were changed or deleted: the model may have seen those.
        What was private by the `earlier` marks still is."""
        with self._lock, closing(SavedWorkspace(name)) as workspace:
            marks = tuple(_joined(one, earlier) for one in workspace.marks)
            with garbage.paused():
                known = self._known.pop((workspace.id, marks), None) or _indexed(workspace, marks)
                _catch_up(known, workspace, marks)
            self._known = dict([*self._known.items(), ((workspace.id, marks), known)][-_KEPT:])
            yield known.secrets

    def prepare(self, name: str) -> None:
        with self.of(name):
            pass

    def name_of(self, workspace_id: str | None) -> str | None:
        """None if that workspace is gone, whether or not another has its name now."""
        for name in filter(None, (self._names.get(workspace_id), *workspace_names())) if workspace_id else ():
            with suppress(BadInputError, StorageError), closing(SavedWorkspace(name)) as workspace:
                self._names[workspace.id] = name
                if workspace.id == workspace_id:
                    return name
        return None


def _indexed(workspace: SavedWorkspace, marks: Sequence[Private]) -> _Known:
    known = _Known()
    for one in workspace.collections().values():
        if not one.is_outbox:
            known.secrets.add_records(one.name, one.key, workspace.records(one), marks)
    return known


def _catch_up(known: _Known, workspace: SavedWorkspace, marks: Sequence[Private]) -> None:
    collections = workspace.collections()
    for entry in reversed([entry for entry in workspace.journal() if entry.number > known.journal]):
        for change in workspace.changes_of(entry.number):
            if not (collection := collections[change.collection]).is_outbox:
                wanted = {collection.key, *change.fields}
                sides = filter(None, (change.before, change.after))
                parts = ({name: value for name, value in side.items() if name in wanted} for side in sides)
                known.secrets.add_records(collection.name, collection.key, parts, marks)
        known.journal = entry.number
    known.secrets.settle()


def _joined(mark: Private, earlier: Sequence[Private]) -> Private:
    was = {name for one in earlier if one.collection == mark.collection for name in one.fields}
    return Private(
        mark.collection,
        (*mark.fields, *(name for name in mark.inside if name in was)),
        inside=tuple(name for name in mark.inside if name not in was),
    )
