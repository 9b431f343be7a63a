"""Random edits, merges and undos give what a simple model gives, which keeps a whole copy of the last export."""

import random
from contextlib import closing
from copy import deepcopy

import pytest

from glimmer_desktop.ledger.records import Change
from glimmer_desktop.workspace.kinds import TEXT
from glimmer_desktop.workspace.merging.columns import Export
from glimmer_desktop.workspace.merging.plan import Decisions
from glimmer_desktop.workspace.merging.planning import plan_merge
from glimmer_desktop.workspace.store import Workspace

IDS, FIELDS, VALUES = list("ABCDEF"), ["x", "y", "z"], ["p", "q", "r"]


class Model:
    """The records by id, and all that the exports last said of each."""

    def __init__(self, records):
        self.records, self.last = deepcopy(records), deepcopy(records)

    def merge(self, export, side, remove_missing):
        """Returns the ids that are new, those that are missing, and how many conflicts there were."""
        new = {id_ for id_ in export if id_ not in self.records and id_ not in self.last}
        missing = {id_ for id_ in self.records if id_ in self.last and id_ not in export}
        conflicts = 0
        for id_, theirs in export.items():
            if id_ in new:
                self.records[id_], self.last[id_] = dict(theirs), dict(theirs)
            elif id_ in self.records:
                conflicts += self._merge_cells(self.records[id_], self.last.setdefault(id_, {}), theirs, side)
            elif any(theirs.get(field, value) != value for field, value in self.last[id_].items()):
                conflicts += 1
                self.last[id_] |= theirs
                if side == "export":
                    self.records[id_] = dict(self.last[id_])
        if remove_missing:
            for id_ in missing:
                edited = self.records[id_] != self.last[id_]
                conflicts += edited
                if side == "export" or not edited:
                    del self.records[id_], self.last[id_]
        return new, missing, conflicts

    def _merge_cells(self, ours, last, theirs, side):
        conflicts = 0
        for field, value in theirs.items():
            if value != last.get(field):
                contested = ours.get(field) not in (last.get(field), value)
                conflicts += contested
                if side == "export" or not contested:
                    ours[field] = value
            last[field] = value
        return conflicts


def stored(workspace):
    return {record["id"]: record for record in workspace.records(workspace.collection("t"))}


def random_export(draw, model):
    fields = draw.sample(FIELDS, draw.randint(1, 3))

    def cell(id_, field):
        unchanged = model.last.get(id_, {}).get(field)
        return unchanged if unchanged and draw.random() < 0.7 else draw.choice(VALUES)

    return {id_: {"id": id_} | {field: cell(id_, field) for field in fields} for id_ in draw.sample(IDS, 4)}


def edit_at_random(draw, workspace, model):
    id_ = draw.choice(IDS)
    before = model.records.get(id_)
    after = (before or {"id": id_}) | {draw.choice(FIELDS): draw.choice(VALUES)}
    if before and draw.random() < 0.25:
        after = None
    if before != after:
        workspace.apply([Change("t", id_, before, after)])
        model.records[id_] = after
        model.records = {key: record for key, record in model.records.items() if record}


def merged(workspace, export, decisions):
    with closing(Workspace.of({"fresh": list(export.values())})) as staging:
        fresh = staging.collection("fresh")
        fresh = staging.describe(fresh, kinds=dict.fromkeys(fresh.fields, TEXT))
        plan = plan_merge(workspace, "t", [Export(staging, fresh)])
    return plan, plan.apply(workspace, decisions)


@pytest.mark.parametrize("seed", range(40))
def test_merges_agree_with_the_model(workspace, add, seed):
    draw = random.Random(seed)
    add("t.csv", "id,x,y\nA,p,p\nB,q,p\nC,r,q\n")
    model, earlier = Model(stored(workspace)), []
    for _ in range(40):
        step, entries = draw.random(), len(workspace.journal.standing())
        before = deepcopy(model), list(stored(workspace)), workspace.collection("t").fields
        if step < 0.45:
            edit_at_random(draw, workspace, model)
        elif step < 0.8:
            export, side, remove = random_export(draw, model), draw.choice(["ours", "export"]), draw.random() < 0.4
            plan, _ = merged(workspace, export, decisions := Decisions(remove, rest=side))
            new, missing, conflicts = model.merge(export, side, remove)
            assert {change.id for change in plan.new} == new
            assert {change.id for change in plan.missing} == missing
            assert len(plan.conflicts(decisions)) == conflicts
            assert merged(workspace, export, Decisions())[1].entry is None
        elif earlier:
            workspace.journal.undo_last()
            model, order, fields = earlier.pop()
            assert list(stored(workspace)) == order
            assert workspace.collection("t").fields == fields
        if len(workspace.journal.standing()) > entries:
            earlier.append(before)
        assert stored(workspace) == model.records
