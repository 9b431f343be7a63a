import subprocess
import sys
from contextlib import closing, suppress
from itertools import permutations

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.ledger.records import Change
from glimmer_desktop.workspace.saved import SavedWorkspace

FIRST = {"id": "a", "x": "1", "y": "1"}


@pytest.fixture
def things(command, tmp_path):
    (path := tmp_path / "things.csv").write_text("id,x,y\na,1,1\nb,2,2\n")
    assert command("records", "import", "Things", path).status == 0
    with closing(SavedWorkspace("Things")) as workspace:
        yield workspace


def record(workspace):
    return workspace.get(workspace.collection("things"), "a")


def make(workspace, after):
    """Give the record `a` these fields, or with None delete it. Returns the journal's entry."""
    before = record(workspace)
    workspace.apply([Change("things", "a", before, after and (before or {"id": "a"}) | after)])
    return workspace.journal.entries()[0].number


@pytest.mark.parametrize(
    "edits",
    [
        [None, {"x": "1", "y": "1"}, None, {"x": "9"}],
        [{"x": "2"}, {"x": "3"}, {"x": "2"}, {"y": "5"}],
        [{"x": "2"}, None, {"x": "2", "y": "1"}, {"y": "2"}],
    ],
    ids=["deleted twice", "set back", "made again"],
)
def test_after_undos_in_any_order_the_rest_can_still_be_undone(things, edits):
    for order in permutations(range(len(edits))):
        numbers = [make(things, edit) for edit in edits]
        for place in order:
            with suppress(BadInputError):
                things.journal.undo([numbers[place]])
        while not all(entry.undone for entry in things.journal.entries()):
            things.journal.undo_last()
        assert record(things) == FIRST, order


def test_a_refused_undo_names_the_change_that_is_in_its_way(things):
    first = make(things, None)
    make(things, {"x": "7"})
    with pytest.raises(BadInputError, match="Undo the later change first: Created a in things"):
        things.journal.undo([first])


def test_a_change_that_is_undone_already_is_not_reported_as_undone_again(things):
    things.journal.undo([number := make(things, {"x": "2"})])
    with pytest.raises(BadInputError, match="undone already"):
        things.journal.undo([number])


def test_six_undos_at_once_take_back_six_changes(things):
    for value in range(2, 9):
        make(things, {"x": str(value)})
    undo = [sys.executable, "-m", "glimmer_desktop", "records", "undo", "Things"]
    undoing = [subprocess.Popen(undo, stdout=subprocess.DEVNULL) for _ in range(6)]
    assert [process.wait() for process in undoing] == [0] * 6
    assert record(things)["x"] == "2"
