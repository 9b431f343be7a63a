"""Write a job's answers into its records, as one change with one undo."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..ledger.records import Change, Origin
from ..privacy.findings import findings_of
from ..protocol.conversation import Json
from ..wording import plural
from ..workspace import kinds
from ..workspace.collection import Collection, cell_text
from ..workspace.fitting import examples_of, fitted
from ..workspace.job_rows import Settled, StoredRow
from ..workspace.store import WorkspaceError
from .fields import YES_NO, Field
from .saved import SavedJob

# How SQL is to read a column that a job is the first to fill. One of booleans needs no kind.
_COLUMN_KINDS = {"text": kinds.TEXT, "choice": kinds.TEXT, "number": kinds.POINT, "date": kinds.YMD}


class Applied(NamedTuple):
    """What an apply did, in rows. `entry` is the journal's, which undoes it, or None if nothing was written."""

    entry: int | None
    written: int = 0
    # Those of the written in which a value that the job did not write was replaced.
    replaced: int = 0
    # The records said that already, or the model could not tell.
    unchanged: int = 0
    # A person typed the cell, or it has changed since the job saw or wrote it, so it was left as it is.
    kept: int = 0
    # The record has changed or gone since it was answered, so it was left out.
    outdated: int = 0
    # A value does not fit its column, so the row still waits. `misfit` has the key and the cause of the first.
    misfits: int = 0
    misfit: str = ""
    # Pages went unread, portions disagreed or a corrected document changed, and no person has settled it yet.
    held: int = 0
    # A person corrected the row before its record last changed, and that correction stands.
    corrected_earlier: int = 0


def apply_answers(saved: SavedJob) -> Applied:
    """Write every answer that waits. "Cannot tell" writes nothing, but takes away what the job wrote there before."""
    workspace, job = saved.workspace, saved.job
    with workspace.reporting(), workspace.transaction():
        applying = _Applying(saved)
        unfilled = [field for field in job.fields if not _has_values(saved, field)]
        entry = workspace.journal.apply_in_parts(
            applying.parts(),
            lambda count: f"Applied the job {job.name} to {plural(count, 'record')} in {job.collection}",
            by_a_job(),
            workspace.path.parent,
        )
        if entry and unfilled:
            _describe(saved, unfilled)
    counts = applying.counts
    if counts["outdated"]:
        saved.refresh()
    return Applied(entry, **counts, misfit=applying.misfit, held=saved.count("held"))


def by_a_job() -> Origin:
    """The origin of a job's changes. It marks them as a model's, so that they vouch for no address."""
    return Origin("", 0, time.time(), "")


def _has_values(saved: SavedJob, field: Field) -> bool:
    collection = saved.collection
    return field.name in collection.fields and bool(saved.workspace.filled_rows(collection, [field.name]))


def _describe(saved: SavedJob, fields: list[Field]) -> None:
    """Give the columns that have just had their first values a kind, and mark them if they look private."""
    workspace, collection = saved.workspace, saved.collection
    filled = [field for field in fields if _has_values(saved, field)]
    column_kinds = dict(collection.kinds)
    for field in filled:
        if column_kinds.get(field.name) not in kinds.QUANTITIES:
            column_kinds[field.name] = _COLUMN_KINDS.get(field.kind, "")
    collection = workspace.describe(collection, kinds={name: kind for name, kind in column_kinds.items() if kind})
    private = findings_of(workspace, collection, ()).fields
    workspace.mark(collection, [field.name for field in filled if field.name in private])


class _Applying:
    """Works out the changes a page at a time, and notes in the job what becomes of each row."""

    def __init__(self, saved: SavedJob) -> None:
        collection, journal = saved.collection, saved.workspace.journal
        self._saved, self._entry, self._typed = saved, journal.next_number(), journal.edits_by_hand(collection)
        self._spellings = {field.name: _Spelling(saved, collection, field) for field in saved.job.fields}
        # By the names that `Applied` has.
        self.counts, self.misfit = Counter[str](), ""

    def parts(self) -> Iterator[list[Change]]:
        saved = self._saved
        for page in saved.stored.pages("waiting"):
            collection, changes, settled = saved.collection, [], []
            for stored in page:
                record = saved.workspace.get(collection, stored.key)
                if (
                    not record
                    or (not stored.is_decided and saved.digest_of(record) != stored.digest)
                    or saved.has_outdated_correction(stored, record)
                ):
                    self.counts["outdated"] += 1
                    continue
                try:
                    cells, is_kept = self._cells_for(stored, record)
                except WorkspaceError as error:
                    self.counts["misfits"] += 1
                    self.misfit = self.misfit or f"{stored.key}: {error}"
                    continue
                if any(cell_text(record.get(name)) not in ("", stored.written.get(name)) for name in cells):
                    self.counts["replaced"] += 1
                written = stored.written | {name: cell_text(cell) for name, cell in cells.items()}
                found = stored.found | stored.written | {name: cell_text(record.get(name)) for name in cells}
                settled.append(Settled(stored.number, found, written if cells else None, is_kept))
                self.counts["kept" if is_kept else "written" if cells else "unchanged"] += 1
                if stored.correction and saved.reviewed(stored, collection).changed_since:
                    self.counts["corrected_earlier"] += 1
                if cells:
                    changes.append(Change(collection.name, stored.key, record, record | cells))
            saved.stored.settle(settled, self._entry)
            yield changes

    def _cells_for(self, stored: StoredRow, record: Json) -> tuple[Json, bool]:
        """The cells to write into a record, and whether any was left out because it is someone else's."""
        cells, is_kept, corrected = {}, False, self._saved.corrected_values(stored)
        for name, value in self._saved.values_of(stored).items():
            now, spelling = cell_text(record.get(name)), self._spellings[name]
            if spelling.says(record.get(name), value):
                continue
            has_changed = now != (stored.found | stored.written).get(name, now)
            was_typed = bool(now) and now == self._typed.get((stored.key, name))
            if has_changed or (was_typed and name not in corrected):
                is_kept = True
            elif value is not None:
                cells[name] = spelling.cell_for(value)
            elif name in stored.written:
                cells[name] = ""
        return cells, is_kept


class _Spelling:
    """How one column writes the values of a field: with its own units, decimal mark, or words for yes and no."""

    def __init__(self, saved: SavedJob, collection: Collection, field: Field) -> None:
        self._collection, self._field, self._kind = collection, field, collection.kinds.get(field.name, "")
        self._examples = examples_of(saved.workspace, collection, field.name)
        self._words = ("1", "0") if self._kind in kinds.NUMBERS else None
        if field.kind == "yes-no" and not self._words and field.name in collection.fields:
            first = sorted(saved.workspace.filled_rows(collection, [field.name]))[:1]
            for record in saved.workspace.records_at(collection, first):
                if isinstance(cell := record[field.name], str):
                    self._words = _yes_and_no_like(cell.strip())

    def says(self, cell: Any, value: Any) -> bool:
        """Whether a cell holds this value already, however it is spelt."""
        return not cell_text(cell) if value is None else bool(self._field.value_in(cell, self._kind) == value)

    def cell_for(self, value: Any) -> Any:
        """The cell for a value. Raises `WorkspaceError` if the column cannot take it."""
        if isinstance(value, bool) and self._words:
            return self._words[0 if value else 1]
        return fitted(self._collection, self._field.name, value, self._examples)


def _yes_and_no_like(cell: str) -> tuple[str, str]:
    """The words for yes and no that go with a cell, in its capitals."""
    yes, no = next((pair for pair in YES_NO if cell.lower() in pair), YES_NO[0])
    written = str.upper if cell.isupper() else str.title if cell.istitle() else str.lower
    return written(yes), written(no)
