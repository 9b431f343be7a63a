"""Compare an export with a collection and with the last export, cell by cell.

A cell that only the export changed is taken, one that was changed only here is kept, and one that both changed, to
different values, is a conflict.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from typing import Any

import msgspec

from ... import garbage
from ...errors import BadInputError
from ...ledger.records import Change
from ...protocol.conversation import Json
from ..saved import SavedWorkspace
from .baseline import Cells, baseline_of
from .columns import Export, Pair, best_reading, own_fields, paired, text_of
from .keys import ExportPart, Matcher, Matches
from .pairing import pairing_of
from .plan import Conflict, MergePlan

_BATCH = 2000
_Row = Sequence[Any]


def plan_merge(
    workspace: SavedWorkspace,
    name: str,
    exports: Sequence[Export],
    key: Sequence[str] = (),
    on_progress: Callable[[float], None] = lambda share: None,
) -> MergePlan:
    """What merging the export would do. Several tables are parts of one export. It writes nothing and locks nothing."""
    with workspace.reporting(), _one_moment(workspace), garbage.paused():
        collection = workspace.collection(name)
        if collection.is_outbox:
            raise BadInputError("Nothing can be merged into the outbox.")
        baseline = baseline_of(workspace.journal, collection)
        parts, reshaping, notes = pairing_of(workspace, collection, exports)
        matches = Matcher(workspace, collection, baseline, parts).match(key)
        plan = MergePlan(
            collection,
            workspace.id,
            workspace.journal.standing(),
            reshaping,
            baseline,
            names=matches.names,
            notes=notes,
        )
        _Comparison(workspace, plan, matches).compare(parts, on_progress)
    return plan


@contextmanager
def _one_moment(workspace: SavedWorkspace) -> Iterator[None]:
    """Inside, the workspace is seen as it was at the first read, whatever others write."""
    workspace.database.execute("BEGIN")
    try:
        yield
    finally:
        workspace.database.rollback()


class _Comparison:
    """Fills in a plan, and moves its baseline on to what the export says."""

    def __init__(self, workspace: SavedWorkspace, plan: MergePlan, matches: Matches) -> None:
        self._workspace, self._plan, self._matches = workspace, plan, matches
        self._collection, self._baseline = plan.collection, plan.baseline
        self._fields = plan.collection.fields + plan.reshaping.added
        self._places = {field: place for place, field in enumerate(self._fields)}
        self._added = set(plan.reshaping.added)
        taken = (*matches.rows, *plan.baseline.cells) if plan.collection.numbered else ()
        self._row_numbers = count(max((int(id_) for id_ in taken if id_.isdecimal()), default=0) + 1)

    def compare(self, parts: Sequence[ExportPart], on_progress: Callable[[float], None]) -> None:
        plan, done, total = self._plan, 0, sum(map(len, self._matches.ids))
        for part, ids in zip(parts, self._matches.ids, strict=True):
            pairs = self._best_pairs(part, ids)
            for batch in self._batches(part.export, pairs, ids):
                for id_, ours, theirs in batch:
                    if id_ is None:
                        self._add(pairs, theirs)
                    elif ours is None:
                        self._compare_deleted(id_, pairs, theirs)
                    else:
                        self._compare(id_, pairs, ours, theirs)
                done += len(batch)
                on_progress(done / total)
        self._find_missing()
        self._baseline.key = self._matches.key
        exported = {field for part in parts for field in part.pairs}
        if lacking := [field for field in own_fields(self._collection) if field not in exported]:
            plan.notes.append(f"Not in the export, and kept as they are: {', '.join(lacking)}.")
        if total and len(plan.new) == total and plan.missing:
            key = " + ".join(self._matches.key)
            plan.notes.append(f"No {key} of the export is in {self._collection.name}. Check that it is the right file.")

    def _best_pairs(self, part: ExportPart, ids: list[str | None]) -> list[Pair]:
        """The pairs to compare, each with the reading that the first records bear out."""
        pairs = list(part.pairs.values())
        matched = [(id_, ours, theirs) for id_, ours, theirs in next(self._batches(part.export, pairs, ids)) if ours]
        best = []
        for position, pair in enumerate(pairs):
            seen = [
                (self._baseline.cells.get(id_ or "", {}).get(pair.field, ours[self._places[pair.field]]), row[position])
                for id_, ours, row in matched
            ]
            best.append(pair if pair.field in self._matches.key else best_reading(pair, part.export, seen))
            if best[-1] != pair:
                self._plan.notes.append(
                    f"The export's {pair.column} is read as a {best[-1].theirs}, which agrees with the last export."
                )
        return best

    def _batches(
        self, export: Export, pairs: Sequence[Pair], ids: list[str | None]
    ) -> Iterator[list[tuple[str | None, _Row | None, _Row]]]:
        """For each row of the export: its record's id if it has one, that record if it is here, and the row."""
        staged, numbers, remaining = export.collection, self._matches.rows, iter(ids)
        columns = ", ".join(staged.column(pair.column) for pair in pairs)
        query, after = f"SELECT rowid, {columns} FROM {staged.table} WHERE rowid > ? ORDER BY rowid LIMIT ?", 0
        while rows := export.workspace.database.execute(query, (after, _BATCH)).fetchall():
            some, after = list(islice(remaining, len(rows))), rows[-1][0]
            ours = self._rows([numbers[id_] for id_ in some if id_ in numbers])
            yield [(id_, ours.get(id_), row[1:]) for id_, row in zip(some, rows, strict=True)]

    def _rows(self, numbers: list[int]) -> dict[str | None, _Row]:
        """The cells of these records by id, with room for the new fields."""
        collection = self._collection
        columns = ", ".join([*collection.columns, *("NULL" for _ in self._added)])
        query = (
            f"SELECT {columns}, {collection.key_sql} FROM {collection.table} "
            "WHERE rowid IN (SELECT value FROM json_each(?))"
        )
        rows = self._workspace.database.execute(query, (msgspec.json.encode(numbers).decode(),))
        return {row[-1]: row for row in rows}

    def _add(self, pairs: Sequence[Pair], theirs: _Row) -> None:
        collection, cells = self._collection, _spelt(pairs, theirs)
        if collection.numbered:
            cells[collection.key] = next(self._row_numbers)
        id_ = text_of(cells[collection.key])
        if collection.numbered:
            self._plan.names[id_] = tuple(text_of(cells[field]) for field in self._matches.key)
        if id_ in self._baseline.cells:  # One of that id was created and deleted here, before any export had it.
            del self._baseline.cells[id_]
            self._baseline.created.discard(id_)
        self._plan.new.append(Change(collection.name, id_, None, _record(cells)))

    def _compare(self, id_: str, pairs: Sequence[Pair], ours: _Row, theirs: _Row) -> None:
        plan, places, own_key = self._plan, self._places, self._collection.key
        edited, taken, contested = self._baseline.cells.get(id_, {}), {}, False
        if id_ in self._baseline.created:
            self._baseline.created.remove(id_)
            plan.moves_baseline = True
            edited.update({field: ours[places[field]] for field in (own_key, *self._matches.key)})
        for pair, exported in zip(pairs, theirs, strict=True):
            field = pair.field
            here, cell = ours[places[field]], exported if pair.ours == pair.theirs else pair.spelt(exported)
            if field not in edited:
                if here != cell and field != own_key and (field in self._added or not pair.alike(here, cell)):
                    taken[field] = cell
            elif pair.alike(last := edited[field], cell):
                plan.kept_edits += not pair.alike(last, here)
            else:
                edited[field], plan.moves_baseline = cell, True
                if pair.alike(last, here):
                    taken[field] = cell
                elif not pair.alike(here, cell):
                    contested = True
                    change = self._update(id_, ours, {field: cell})
                    plan.contested.append(Conflict(change, field, text_of(last), text_of(here), text_of(cell)))
        if not self._added.issuperset(taken):
            plan.changed.append(self._update(id_, ours, taken))
            return
        if taken:
            plan.widened.append(self._update(id_, ours, taken))
        plan.unchanged += not contested

    def _update(self, id_: str, ours: _Row, cells: Cells) -> Change:
        key = {self._collection.key: ours[self._places[self._collection.key]]}
        before = {field: ours[self._places[field]] for field in cells}
        return Change(self._collection.name, id_, _record(key | before), _record(key | cells))

    def _compare_deleted(self, id_: str, pairs: Sequence[Pair], theirs: _Row) -> None:
        """It stays deleted unless the export has changed it. A column that it never had does not count."""
        last, cells = self._baseline.cells[id_], _spelt(pairs, theirs)
        cells[self._collection.key] = last[self._collection.key]
        known = [pair for pair in pairs if last.get(pair.field) is not None]
        field = next((pair.field for pair in known if not pair.alike(last[pair.field], cells[pair.field])), None)
        if field is None:
            self._plan.still_deleted.append(id_)
            return
        change = Change(self._collection.name, id_, None, _record(last | cells))
        self._plan.contested.append(Conflict(change, field, text_of(last[field]), "", text_of(cells[field])))
        last.update(cells)
        self._plan.moves_baseline = True

    def _find_missing(self) -> None:
        plan, collection = self._plan, self._collection
        matched = {id_ for ids in self._matches.ids for id_ in ids} | self._baseline.created
        plan.rows = {id_: number for id_, number in self._matches.rows.items() if id_ not in matched}
        pairs = {field: paired(field, field, collection.kinds.get(field), None) for field in collection.fields}
        found = self._rows(list(plan.rows.values()))
        for id_ in plan.rows:
            cells = dict(zip(collection.fields, found[id_], strict=False))
            plan.missing.append(change := Change(collection.name, id_, _record(cells), None))
            for field, last in self._baseline.cells.get(id_, {}).items():
                if field in pairs and not pairs[field].alike(last, cells[field]):
                    plan.edited_missing.append(Conflict(change, field, text_of(last), text_of(cells[field]), ""))
                    break


def _spelt(pairs: Sequence[Pair], row: _Row) -> Cells:
    return {pair.field: pair.spelt(cell) for pair, cell in zip(pairs, row, strict=True)}


def _record(cells: Cells) -> Json:
    return {
        field: msgspec.json.decode(cell) if type(cell) is bytes else cell
        for field, cell in cells.items()
        if cell is not None
    }
