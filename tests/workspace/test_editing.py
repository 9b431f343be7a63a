"""A person edits a cell, or adds a field."""

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.workspace.editing import add_field, edit_cell
from glimmer_desktop.workspace.kinds import POINT
from glimmer_desktop.workspace.store import WorkspaceError

ORDERS = "id,status,amount\nA,open,10\nB,open,20\n"


def test_an_edit_is_one_entry_that_can_be_undone(workspace, add):
    seen = workspace.get(orders := add("orders.csv", ORDERS), "A")
    entry = edit_cell(workspace, orders, seen, "amount", " 12 ")
    assert workspace.get(orders, "A")["amount"] == "12"
    workspace.journal.undo([entry])
    assert workspace.get(orders, "A") == seen


@pytest.mark.parametrize(("field", "text", "cause"), [("amount", "soon", "holds numbers"), ("id", "Z", "apart")])
def test_an_edit_that_does_not_fit_is_refused(workspace, add, field, text, cause):
    orders = add("orders.csv", ORDERS)
    with pytest.raises(WorkspaceError, match=cause):
        edit_cell(workspace, orders, workspace.get(orders, "A"), field, text)


def test_only_a_change_to_the_same_cell_stops_an_edit(workspace, add):
    seen = workspace.get(orders := add("orders.csv", ORDERS), "A")
    edit_cell(workspace, orders, seen, "status", "held")
    edit_cell(workspace, orders, seen, "amount", "11")
    with pytest.raises(WorkspaceError, match="changed in the meantime"):
        edit_cell(workspace, orders, seen, "status", "closed")
    assert workspace.get(orders, "A") == {"id": "A", "status": "held", "amount": "11"}


@pytest.mark.parametrize(("field", "text", "value"), [("n", "3", 3), ("ok", "false", False), ("tags", "[2]", [2])])
def test_json_stays_json(workspace, add, field, text, value):
    things = add("things.json", '[{"id": "A", "n": 1, "ok": true, "tags": [1]}]')
    edit_cell(workspace, things, workspace.get(things, "A"), field, text)
    assert repr(workspace.get(things, "A")[field]) == repr(value)


def test_a_field_is_added_and_taken_back_whole(workspace, add):
    orders = add("orders.csv", ORDERS)
    entry = add_field(workspace, orders, " tip ", POINT, private=True)
    edit_cell(workspace, orders, workspace.get(orders, "A"), "tip", "1.5")
    with pytest.raises(BadInputError, match="has been filled in"):
        workspace.journal.undo([entry])
    workspace.journal.undo([entry, entry + 1])
    assert workspace.current(orders) == orders


@pytest.mark.parametrize("name", ["", "STATUS", "a\x00b"])
def test_a_field_needs_a_name_of_its_own(workspace, add, name):
    with pytest.raises(WorkspaceError):
        add_field(workspace, add("orders.csv", ORDERS), name)
