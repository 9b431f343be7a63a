"""Merge a fresh export into a collection, for the window and the commands alike."""

import secrets
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from ..errors import StorageError
from ..workspace.collection import Collection
from ..workspace.folder import path_of
from ..workspace.importing.choices import Choices, QuestionError
from ..workspace.importing.files import OnProgress, unwatched
from ..workspace.kinds import COMMA, DMY, MDY, ORDER_OF, POINT
from ..workspace.merging.columns import Export
from ..workspace.merging.plan import Decisions, Merged, MergePlan
from ..workspace.merging.planning import plan_merge
from ..workspace.merging.sources import lookalikes, parts_for
from ..workspace.saved import SavedWorkspace
from .importing import RecordImport, index_ahead
from .marks import NO_MARK_CHANGES, MarkChanges, change_named_marks


class RecordMerge:
    """One merge into the collection `into`: `read` or `take`, `plan`, `apply`, `index`, and always `close`."""

    def __init__(self, name: str, into: str) -> None:
        self._name = name
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            self.collection = workspace.collection(into)
        self._reading: RecordImport | None = None
        # The import whose choices are kept for the next export. What we assumed is not the user's choice.
        self._chosen_in: RecordImport | None = None
        self._exports: list[Export] = []
        self._notes: list[str] = []

    def read(self, paths: Sequence[Path], choices: Choices, on_progress: OnProgress = unwatched) -> None:
        """Read the export. Where it leaves its spelling open, that of the collection answers."""
        self.close()
        # As for a workspace that is never made, since a file is merged even if it has been imported before.
        self._reading = reading = RecordImport(f"merge {secrets.token_hex(8)}")
        spelling, notes = _spelling_of(self.collection), []
        while True:
            try:
                reading.read(paths, choices, on_progress)
                break
            except QuestionError as error:
                as_before = [label for label, answer in error.answers.items() if answer.over(spelling) == spelling]
                if len(as_before) != 1 or (answered := error.answers[as_before[0]].over(choices)) == choices:
                    raise
                choices = answered
                notes.append(f"Its spelling is in doubt, and is taken to be the collection's: {as_before[0].lower()}.")
        self.take(reading.exports(), None if notes else reading)
        self._notes += notes

    def take(self, exports: Sequence[Export], chosen_in: RecordImport | None) -> None:
        """Use tables that an import has read already. It must stay open until the merge has been made."""
        self._chosen_in = chosen_in
        self._exports = parts_for(self.collection, exports)
        self._notes = [note for export in self._exports for note in export.notes]
        if left_out := [export.collection.name for export in exports if export not in self._exports]:
            self._notes.append(f"These tables are not merged: {', '.join(left_out)}.")

    def plan(self, key: Sequence[str] = (), on_progress: OnProgress = unwatched) -> MergePlan:
        """What the merge would do. It raises `KeyNeededError` if the user must say how records are matched."""
        into = self.collection.name
        with closing(SavedWorkspace(self._name)) as workspace:
            plan = plan_merge(workspace, into, self._exports, key, partial(on_progress, into))
        plan.notes[:0] = self._notes
        return plan

    def apply(
        self,
        plan: MergePlan,
        decisions: Decisions,
        named: MarkChanges = NO_MARK_CHANGES,
        on_progress: OnProgress = unwatched,
    ) -> Merged:
        """Make the merge, together with the changes to marks that `change_named_marks` takes."""
        on_progress(self.collection.name, 0)
        with closing(SavedWorkspace(self._name)) as workspace:
            merged = plan.apply(workspace, decisions, lambda: change_named_marks(workspace, named))
        if self._chosen_in:
            with suppress(StorageError):  # The merge is made, and the worst is that the user is asked again.
                self._chosen_in.keep_choices()
        return merged

    def index(self, on_progress: OnProgress = unwatched) -> None:
        index_ahead(self._name, [self.collection], on_progress)

    def close(self) -> None:
        if self._reading:
            self._reading.close()
        self._reading, self._exports = None, []


def offers_for(name: str, exports: Sequence[Export]) -> list[list[str]]:
    """For each table, the collections that it may be a fresh export of. Empty unless every table has one."""
    if not path_of(name).exists():
        return []
    with closing(SavedWorkspace(name)) as workspace:
        collections = workspace.collections().values()
    offers = [[found.name for found in lookalikes(export.collection, collections)] for export in exports]
    return offers if all(offers) else []


def _spelling_of(collection: Collection) -> Choices:
    """The order of dates and the decimal mark that a collection's fields agree on."""
    kinds = {ORDER_OF.get(kind, kind) for kind in collection.kinds.values()}
    spelling = Choices()
    if (DMY in kinds) != (MDY in kinds):
        spelling = Choices(dates="dmy" if DMY in kinds else "mdy")
    if (POINT in kinds) != (COMMA in kinds):
        spelling = Choices(decimal="point" if POINT in kinds else "comma").over(spelling)
    return spelling
