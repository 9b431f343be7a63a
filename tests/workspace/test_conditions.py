import random
from contextlib import closing

import pytest

from glimmer_desktop.workspace.conditions import TESTS, Condition, condition_in, coverage_of
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.store import WorkspaceError
from tests.rig.jobs import write_rows

ROWS = [
    {"id": "a", "it's {note}": "Won't open", "amount": "9", "due": "31/01/2026"},
    {"id": "b", "it's {note}": "open", "amount": "100", "due": "01/02/2026"},
    {"id": "c", "it's {note}": "", "amount": "", "due": ""},
]
NOTE = "it's {note}"


@pytest.fixture
def workspace(command, tmp_path):
    command("records", "import", "W", write_rows(tmp_path / "things.csv", ROWS))
    with closing(SavedWorkspace("W")) as opened:
        yield opened


def test_each_test_covers_the_rows_that_it_names(workspace):
    things = workspace.collection("things")
    expected = {
        Condition(NOTE, "is", "OPEN"): (1, "b"),
        Condition(NOTE, "is not", "open"): (2, "a"),
        Condition(NOTE, "contains", "won't"): (1, "a"),
        Condition(NOTE, "is empty"): (1, "c"),
        Condition("amount", "is", "100"): (1, "b"),
        Condition("amount", "is not", "9"): (2, "b"),
        Condition("amount", "is more than", "10"): (1, "b"),
        Condition("amount", "is empty"): (1, "c"),
        Condition("due", "is less than", "2026-02-01"): (1, "a"),
        Condition("due", "is not empty"): (2, "a"),
    }
    found = {condition: coverage_of(workspace, things, condition.sql(things)) for condition in expected}
    assert {condition: (covered.rows, covered.first["id"]) for condition, covered in found.items()} == expected


def test_any_value_stays_a_value_and_reads_back(workspace):
    things, draw = workspace.collection("things"), random.Random(1)
    for _ in range(60):
        value = "x" + "".join(draw.choices(["'", '"', " OR 1", "--", ";", "{}", ")", "5", '"id"'], k=4))
        condition = Condition(NOTE, draw.choice(["is", "contains"]), value)
        assert condition_in(condition.sql(things), things) == condition
        assert coverage_of(workspace, things, condition.sql(things)).rows == 0
    for test in TESTS:
        sql = Condition("amount", test, "-1.5").sql(things)
        assert condition_in(sql, things).sql(things) == sql
    assert condition_in('"amount" > 1 AND "id" = \'a\'', things) is None


@pytest.mark.parametrize("condition", [("amount", "is", "1 OR 1"), ("due", "is less than", "1 Feb"), (NOTE, "is", " ")])
def test_a_value_that_cannot_be_compared_is_refused(workspace, condition):
    with pytest.raises(WorkspaceError, match=condition[0][:3]):
        Condition(*condition).sql(workspace.collection("things"))
