"""Write a job's answers into its records, as one change with one undo."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..ledger.records import Change, Origin
from ..protocol.conversation import Json
from ..wording import plural
from ..workspace import kinds
from ..workspace.fitting import examples_of, fitted
from ..workspace.job_rows import Settled, StoredRow
from ..workspace.store import Collection, WorkspaceError, cell_text
from .fields import YES_NO, Field
from .saved import SavedJob

# How SQL is to read a column that a job has added. One of booleans needs no kind.
_COLUMN_KINDS = {"text": kinds.TEXT, "choice": kinds.TEXT, "number": kinds.POINT, "date": kinds.YMD}


class Applied(NamedTuple):
    """What an apply did, in rows. `entry` is the journal's, which undoes it, or None if nothing was written."""

    entry: int | None
    written: int
    # The records said that already, or the model could not tell.
    unchanged: int
    # Someone else has changed the cell since the job saw or wrote it, so it was left as it is.
    kept: int
    # The record has changed or gone since it was answered, so it was left out.
    outdated: int


def apply_answers(saved: SavedJob) -> Applied:
    """Write every answer that waits. "Cannot tell" writes nothing, but takes away what the job wrote there before."""
    workspace, job = saved.workspace, saved.job
    with workspace.reporting(), workspace.transaction():
        applying = _Applying(saved)
        entry = workspace.journal.apply_in_parts(
            applying.parts(),
            lambda count: f"Applied the job {job.name} to {plural(count, 'record')} in {job.collection}",
            by_a_job(),
            workspace.path.parent,
        )
        wider = saved.collection
        added = [
            field for field in job.fields if field.name in wider.fields and field.name not in applying.collection.fields
        ]
        if new_kinds := {field.name: _COLUMN_KINDS[field.kind] for field in added if field.kind in _COLUMN_KINDS}:
            workspace.describe(wider, kinds=wider.kinds | new_kinds)
    counts = applying.counts
    if counts["outdated"]:
        saved.refresh()
    return Applied(entry, counts["written"], counts["unchanged"], counts["kept"], counts["outdated"])


def by_a_job() -> Origin:
    """The origin of a job's changes. It marks them as a model's, so that they vouch for no address."""
    return Origin("", 0, time.time(), "")


class _Applying:
    """Works out the changes a page at a time, and notes in the job what becomes of each row."""

    def __init__(self, saved: SavedJob) -> None:
        self._saved, self.collection, self.counts = saved, saved.collection, Counter[str]()
        self._entry = saved.workspace.journal.next_number()
        self._spellings = {field.name: _Spelling(saved, self.collection, field) for field in saved.job.fields}

    def parts(self) -> Iterator[list[Change]]:
        saved = self._saved
        for page in saved.stored.pages("waiting"):
            collection, changes, settled = saved.collection, [], []
            for stored in page:
                record = saved.workspace.get(collection, stored.key)
                if not record or (not stored.is_decided and saved.digest_of(record) != stored.digest):
                    self.counts["outdated"] += 1
                    continue
                cells, is_kept = self._cells_for(stored, record)
                written = stored.written | {name: cell_text(cell) for name, cell in cells.items()}
                found = stored.found | stored.written | {name: cell_text(record.get(name)) for name in cells}
                settled.append(Settled(stored.number, found, written if cells else None, is_kept))
                self.counts["kept" if is_kept else "written" if cells else "unchanged"] += 1
                if cells:
                    changes.append(Change(collection.name, stored.key, record, record | cells))
            saved.stored.settle(settled, self._entry)
            yield changes

    def _cells_for(self, stored: StoredRow, record: Json) -> tuple[Json, bool]:
        """The cells to write into a record, and whether any was left out because someone else has changed it."""
        cells, is_kept = {}, False
        for name, value in self._saved.values_of(stored).items():
            now, spelling = cell_text(record.get(name)), self._spellings[name]
            if spelling.says(record.get(name), value):
                continue
            if now != (stored.found | stored.written).get(name, now):
                is_kept = True
            elif value is not None:
                cells[name] = spelling.cell_for(value, stored.key)
            elif name in stored.written:
                cells[name] = ""
        return cells, is_kept


class _Spelling:
    """How one column writes the values of a field: with its own units, decimal mark, or words for yes and no."""

    def __init__(self, saved: SavedJob, collection: Collection, field: Field) -> None:
        self._collection, self._field, self._kind = collection, field, collection.kinds.get(field.name, "")
        self._examples = examples_of(saved.workspace, collection, field.name)
        self._words = ("1", "0") if self._kind in kinds.NUMBERS else None
        if field.kind == "yes-no" and field.name in collection.fields:
            first = sorted(saved.workspace.filled_rows(collection, [field.name]))[:1]
            for record in saved.workspace.records_at(collection, first):
                if isinstance(cell := record[field.name], str):
                    self._words = next((pair for pair in YES_NO if cell.strip().lower() in pair), YES_NO[0])

    def says(self, cell: Any, value: Any) -> bool:
        """Whether a cell holds this value already, however it is spelt."""
        return not cell_text(cell) if value is None else bool(self._field.value_in(cell, self._kind) == value)

    def cell_for(self, value: Any, key: str) -> Any:
        if isinstance(value, bool) and self._words:
            return self._words[0 if value else 1]
        try:
            return fitted(self._collection, self._field.name, value, self._examples)
        except WorkspaceError as error:
            raise WorkspaceError(f"Nothing was applied, because of the answer for {key}: {error}") from error
