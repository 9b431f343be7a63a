import json
from contextlib import closing

import pytest

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.tools.defined import record_tools
from glimmer_desktop.tools.effects import Search, Use
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.store import Workspace, WorkspaceError

BILLS = """id,total,fee,qty,due,took,note
I1,100.00,"£1,200.10",7,13/01/2026,1h 30m,a
I2,250.50,£19.99,2,02/02/2026,0h 45m,b
I3,waived,£5.00,4,31/12/2025,2h 5m,c
I4,,£6.00,1,,1h 0m,d
I5,8.10,£7.00,1,,1h 0m,e
"""
TOOLS = {tool.name.removeprefix("records."): tool for tool in record_tools()}


@pytest.fixture
def workspace(tmp_path):
    (path := tmp_path / "bills.csv").write_text(BILLS, encoding="utf-8")
    import_files("Test", [path])
    with closing(SavedWorkspace("Test")) as opened:
        yield opened


def planned(workspace, tool, **arguments):
    return TOOLS[tool].effect.plan(Use(workspace, tool, {"collection": "bills", **arguments}, 10_000))


def written(plan):
    return {change.id: change.written for change in plan.changes}


def test_adding_five_per_cent_leaves_odd_and_empty_cells_and_says_so(workspace):
    plan = planned(workspace, "update_where", where="true", compute={"total": "total * 1.05"})
    assert written(plan) == {"I1": {"total": 105}, "I2": {"total": 263.025}, "I5": {"total": 8.505}}
    assert "“waived” (id I3)" in plan.notes[0]
    assert "total is left as it is in 1 record with an odd value." in plan.notes
    assert "total is left as it is in 1 record for which the result is empty." in plan.notes


@pytest.mark.parametrize(
    ("compute", "values"),
    [
        ({"fee": "fee - 1200"}, {"fee": "£0.10"}),
        ({"fee": "-fee", "qty": "qty + fee * 0 + 1"}, {"fee": "-£1,200.10", "qty": 8}),
        ({"due": "date(due, '+30 days')"}, {"due": "2026-02-12"}),
        ({"took": "took * 2"}, {"took": "3:00:00"}),
        ({"note": "upper(note) -- loud"}, {"note": "A"}),
        ({"total": "(SELECT max(qty) FROM bills) / 2.0"}, {"total": 3.5}),
    ],
)
def test_a_computed_value_is_spelt_as_its_column_is(workspace, compute, values):
    assert written(planned(workspace, "update", id="I1", compute=compute)) == {"I1": values}


def test_a_computed_value_that_is_the_same_changes_nothing(workspace):
    assert planned(workspace, "update_where", where="true", compute={"fee": "fee * 1"}).changes == ()


def test_an_odd_cell_is_not_computed_over(workspace):
    plan = planned(workspace, "update", id="I3", compute={"total": "qty * 2"})
    assert plan.changes == ()
    assert plan.notes == ["total is left as it is in 1 record with an odd value: “waived” (id I3)."]


def test_an_odd_cell_is_never_taken_for_zero(workspace):
    plan = planned(workspace, "update_where", where="id > 'I2'", compute={"qty": "coalesce(total, 0)"})
    assert written(plan) == {"I4": {"qty": 0}, "I5": {"qty": 8.1}}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"changes": {"total": "total * 1.05"}}, "total holds numbers.*give compute"),
        ({"changes": {"due": "soon"}}, "due holds dates"),
        ({"changes": {"took": 90}}, "took holds durations"),
        ({"compute": {"total": "note"}}, "total holds numbers"),
        ({"compute": {"qty": "qty / 2"}}, "remainder"),
        ({"compute": {"qty": "sum(qty)"}}, "one record at a time"),
        ({"compute": {"qty": "1e999"}}, "too large"),
        ({"compute": {"qty": "1) FROM bills --"}}, "bracket"),
        ({"compute": {"due": "due + 30"}}, "30 days"),
        ({"compute": {"id": "'x' || id"}}, "cannot be changed"),
        ({"compute": {"totl": "1"}}, "no field totl"),
        ({"compute": {"qty": "1"}, "changes": {"qty": 2}}, "both"),
        ({"changes": {}}, "Give changes, or compute"),
    ],
)
def test_a_write_that_does_not_fit_is_refused(workspace, arguments, message):
    with pytest.raises(WorkspaceError, match=message):
        planned(workspace, "update_where", where="true", **arguments)


def test_a_new_record_must_fit_too(workspace):
    assert written(planned(workspace, "create", fields={"id": "I6", "fee": 3}))["I6"]["fee"] == "£3.00"
    with pytest.raises(WorkspaceError, match="fee holds numbers"):
        planned(workspace, "create", fields={"id": "I6", "fee": "free"})


def test_a_private_field_is_not_copied_into_one_that_is_not(workspace):
    workspace.mark(workspace.collection("bills"), private=["fee"])
    with pytest.raises(WorkspaceError, match="fee is private"):
        planned(workspace, "update_where", where="true", compute={"note": "fee"})
    assert planned(workspace, "update_where", where="fee > 100", compute={"qty": "qty + 1"}).changes


def test_a_scenarios_numbers_take_no_text_and_its_filters_say_what_they_left_out():
    workspace = Workspace.of({"bills": [{"id": "A", "n": 5}, {"id": "B", "n": 1200}, {"id": "C", "n": "pending"}]})
    with pytest.raises(WorkspaceError, match="n holds numbers"):
        planned(workspace, "update", id="A", changes={"n": "n + 1"})
    found = Search(collection="bills").plan(Use(workspace, "search", {"n": "1,200"}, 1000))
    assert found.result["records"] == [{"id": "B", "n": 1200}]
    assert "pending" in json.dumps(found.notes)
