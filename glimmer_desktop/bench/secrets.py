"""The private values of the user's workspaces, indexed once and kept up to date."""

import gc
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from ..privacy.secrets import Secrets
from ..workspace.records import Private
from ..workspace.saved import SavedWorkspace

_MANY_RECORDS = 5000


@dataclass
class _Known:
    marks: tuple[Private, ...]
    secrets: Secrets
    journal: int = 0


class KnownSecrets:
    """Indexing a large workspace takes seconds, so use this from a thread."""

    def __init__(self) -> None:
        self._known: dict[str, _Known] = {}
        self._lock = threading.RLock()

    @contextmanager
    def of(self, name: str, earlier: Sequence[Private] = ()) -> Iterator[Secrets]:
        """With the values that records had before they were changed or deleted: the model may have seen those.
        What was private by the `earlier` marks still is."""
        with self._lock, closing(SavedWorkspace(name)) as workspace:
            collections, marks = workspace.collections(), tuple(_joined(one, earlier) for one in workspace.marks)
            known = self._known.get(workspace.id)
            if not known or known.marks != marks:
                known = _Known(marks, Secrets())
                for one in collections.values():
                    if not one.is_outbox:
                        known.secrets.add_records(one.name, one.key, workspace.records(one), marks)
                if sum(map(workspace.count, collections.values())) > _MANY_RECORDS:
                    gc.freeze()  # The index has no cycles, and each full collection would stall the window to walk it.
            for entry in reversed([entry for entry in workspace.journal() if entry.number > known.journal]):
                for change in workspace.changes_of(entry.number):
                    key, fields = collections[change.collection].key, set(change.fields)
                    sides = (
                        {n: v for n, v in side.items() if n in fields or n == key}
                        for side in (change.before, change.after)
                        if side
                    )
                    if not collections[change.collection].is_outbox:
                        known.secrets.add_records(change.collection, key, sides, marks)
                known.journal = entry.number
            known.secrets.settle()
            self._known = {workspace.id: known}
            yield known.secrets

    def prepare(self, name: str) -> None:
        with self.of(name):
            pass


def _joined(mark: Private, earlier: Sequence[Private]) -> Private:
    was = {field for one in earlier if one.collection == mark.collection for field in one.fields}
    return Private(
        mark.collection,
        (*mark.fields, *(field for field in mark.inside if field in was)),
        inside=tuple(field for field in mark.inside if field not in was),
    )
