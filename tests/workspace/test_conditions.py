import json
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


@pytest.fixture
def switches(command, tmp_path):
    rows = [{"id": "a", "done": True, "said": "Yes"}, {"id": "b", "done": False, "said": "no"}, {"id": "c"}]
    (path := tmp_path / "switches.json").write_text(json.dumps(rows))
    command("records", "import", "S", path)
    with closing(SavedWorkspace("S")) as opened:
        yield opened


@pytest.mark.parametrize("field", ["done", "said"])
@pytest.mark.parametrize(
    ("test", "word", "covered"), [("is", "yes", (1, "a")), ("is", "False", (1, "b")), ("is not", "true", (2, "b"))]
)
def test_yes_and_no_are_found_however_a_column_holds_them(switches, field, test, word, covered):
    collection = switches.collection("switches")
    found = coverage_of(switches, collection, sql := Condition(field, test, word).sql(collection))
    assert (found.rows, found.first["id"]) == covered
    assert found.notes == []
    assert condition_in(sql, collection).sql(collection) == sql


@pytest.mark.parametrize("sql", ["done = 'yes'", "done != 'false'", "done IN ('true')"])
def test_true_and_false_are_not_compared_with_a_word_in_silence(switches, sql):
    with pytest.raises(WorkspaceError, match="TRUE or FALSE"):
        coverage_of(switches, switches.collection("switches"), sql)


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
