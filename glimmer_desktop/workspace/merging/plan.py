"""A merge that has been worked out and not yet made: what it would do, and making exactly that."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import msgspec

from ... import garbage
from ...errors import BadInputError
from ...ledger.records import Change
from ...wording import plural
from ..collection import Collection
from ..reshaping import Reshaping
from ..saved import SavedWorkspace
from .baseline import Baseline
from .writing import statements_for

Side = Literal["ours", "export"]


class Conflict(NamedTuple):
    """Something that was changed here, and otherwise in the export.

    `change` is what taking the export's side does. It updates one cell, brings back a record that was deleted here, or
    removes one that was edited here and that the export lacks.
    """

    change: Change
    # The cell's field, and its text in the last export, here, and in this export. For a whole record, those of the
    # first cell that was changed.
    field: str
    last: str
    ours: str
    theirs: str

    @property
    def place(self) -> tuple[str, str]:
        return self.change.id, self.field


class Decisions(NamedTuple):
    """The user's word on what a merge leaves open."""

    remove_missing: bool = False
    # The side to take in a conflict, by its place; and in every other conflict.
    sides: Mapping[tuple[str, str], Side] = {}
    rest: Side | None = None

    def side_of(self, conflict: Conflict) -> Side | None:
        return self.sides.get(conflict.place, self.rest)


class Merged(NamedTuple):
    """What a merge did. It has no journal entry if it had nothing to do."""

    entry: int | None
    summary: str


class MergePlan(msgspec.Struct):
    """All that merging one export would do to a collection, as that was when the plan was made."""

    collection: Collection
    workspace_id: str
    # The journal's entries that stood.
    standing: list[int]
    reshaping: Reshaping
    # What the collection's baseline will be, and whether that differs from what it is.
    baseline: Baseline
    moves_baseline: bool = False
    new: list[Change] = []
    changed: list[Change] = []
    # For records in which only a new column is filled in.
    widened: list[Change] = []
    # The removal of each record that the export lacks, and the record's row number by id.
    missing: list[Change] = []
    rows: dict[str, int] = {}
    contested: list[Conflict] = []
    # Missing records that were edited here. They are conflicts only if missing records are to be removed.
    edited_missing: list[Conflict] = []
    # The ids of records that were deleted here, and that the export has as they were.
    still_deleted: list[str] = []
    kept_edits: int = 0
    unchanged: int = 0
    # By id, the values that a record was matched by, where its id is only a row number.
    names: dict[str, tuple[str, ...]] = {}
    notes: list[str] = []

    def name_of(self, id_: str) -> str:
        """What the user knows a record by."""
        return " + ".join(self.names.get(id_) or (id_,))

    def conflicts(self, decisions: Decisions) -> list[Conflict]:
        return self.contested + self.edited_missing if decisions.remove_missing else self.contested

    def unsettled(self, decisions: Decisions) -> list[Conflict]:
        return [conflict for conflict in self.conflicts(decisions) if not decisions.side_of(conflict)]

    def apply(
        self, workspace: SavedWorkspace, decisions: Decisions, finish: Callable[[], None] = lambda: None
    ) -> Merged:
        """Make the merge as one journal entry, or nothing of it if the collection has changed since it was planned.

        `finish` has the last word in the same transaction, and may raise to refuse.
        """
        if unsettled := self.unsettled(decisions):
            raise BadInputError(
                f"Nothing was merged, because of {plural(len(unsettled), 'conflict')}. "
                "Say which side to take (--conflicts ours or --conflicts export)."
            )
        with garbage.paused():
            changes, name = self._changes(decisions), self.collection.name
            removed = {change.id for change in changes if change.after is None}
            baseline = msgspec.structs.replace(
                self.baseline, cells={id_: cells for id_, cells in self.baseline.cells.items() if id_ not in removed}
            )
            # All that can be is made ready before the lock is taken.
            wider = msgspec.structs.replace(self.collection, fields=self.collection.fields + self.reshaping.added)
            statements, summary = statements_for(wider, changes, {}), self._summary(changes)
            encoded, stored_baseline = msgspec.Raw(self._encoded(changes)), baseline.encoded()
            with workspace.reporting(), workspace.transaction():
                self._require_unchanged(workspace)
                merged = Merged(None, f"{name} has all that the export says, so nothing was changed")
                if changes or self.moves_baseline or self.reshaping.added:
                    entry = workspace.journal.reshape(summary, self.reshaping, encoded, stored_baseline)
                    statements.run(workspace)
                    merged = Merged(entry, summary)
                finish()
        return merged

    def _changes(self, decisions: Decisions) -> list[Change]:
        changes = [*self.new, *self.changed, *self.widened]
        if decisions.remove_missing:
            edited = {conflict.change.id for conflict in self.edited_missing}
            changes += [change for change in self.missing if change.id not in edited]
        taken = [conflict for conflict in self.conflicts(decisions) if decisions.side_of(conflict) == "export"]
        return changes + [conflict.change for conflict in taken]

    def _encoded(self, changes: list[Change]) -> bytes:
        """The changes as the journal has them, where a removed record keeps its place."""
        # One at a time, since a single long call would keep the window's thread waiting.
        encode, rows = msgspec.json.encode, self.rows
        encoded = [
            encode(msgspec.structs.asdict(change) | {"row": rows[change.id]} if change.after is None else change)
            for change in changes
        ]
        return b"[%b]" % b",".join(encoded)

    def _summary(self, changes: list[Change]) -> str:
        """It names no file and no column, since a conversation is told it and those are an outsider's words."""
        only_widened = set(map(id, self.widened))
        updated = {change.id for change in changes if change.verb == "updated" and id(change) not in only_widened}
        counts = [f"{sum(change.before is None for change in changes):,} new", f"{len(updated):,} changed"]
        if removed := sum(change.after is None for change in changes):
            counts.append(f"{removed:,} removed")
        if self.reshaping.added:
            counts.append(plural(len(self.reshaping.added), "new field"))
        return f"Merged an export into {self.collection.name}: {', '.join(counts)}"

    def _require_unchanged(self, workspace: SavedWorkspace) -> None:
        journal, planned = workspace.journal, self.collection
        now, since = workspace.current(planned), set(self.standing).symmetric_difference(journal.standing())
        same_shape = workspace.id == self.workspace_id and now.fields == planned.fields and now.kinds == planned.kinds
        if not same_shape or any(journal.concerns(number, planned) for number in since):
            raise BadInputError(f"{planned.name} has changed since the preview, so nothing was merged. Merge again.")
