"""What the last export said, wherever that may differ from what the collection holds now.

Every other cell still holds what was exported. The differences are worked out from the journal, starting from those
that the last merge wrote down, so undoing a merge restores them and a collection that was never merged needs nothing.
"""

from typing import Any

import msgspec
from msgspec import Struct

from ...ledger.records import Change
from ..collection import Collection, cell_of
from ..journal import Journal

# By field, cells as they are stored. None is for a field that the record lacks.
Cells = dict[str, Any]


class Baseline(Struct):
    """The exported cells of each record that has been edited or deleted here, and which records were created here."""

    cells: dict[str, Cells] = {}
    created: set[str] = set()
    # The fields by which the last merge matched records.
    key: tuple[str, ...] = ()

    def encoded(self) -> bytes:
        return msgspec.msgpack.encode(self)

    def take_account_of(self, change: Change) -> None:
        """Note a change that was made here. What a cell held before its first change is what was exported."""
        if change.before is None and change.id not in self.cells:
            self.created.add(change.id)
        exported, before = self.cells.setdefault(change.id, {}), change.before or {}
        for field in change.fields:
            if field not in exported:
                exported[field] = cell_of(before[field]) if field in before and change.id not in self.created else None


def baseline_of(journal: Journal, collection: Collection) -> Baseline:
    merged_at, stored = journal.last_merge(collection) or (0, None)
    baseline = msgspec.msgpack.decode(stored, type=Baseline) if stored else Baseline()
    for number in journal.standing():
        if number > merged_at and not journal.reshaping_of(number):
            for change in journal.changes_of(number):
                if change.collection == collection.name:
                    baseline.take_account_of(change)
    return baseline
