"""Search, changes, undo and export."""

import json
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.ledger.records import Change
from glimmer_desktop.workspace import steps
from glimmer_desktop.workspace.browsing import ordered
from glimmer_desktop.workspace.exporting import export_collection
from glimmer_desktop.workspace.folder import delete_workspace
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.searching import search
from glimmer_desktop.workspace.sql import select
from glimmer_desktop.workspace.store import WorkspaceError

TICKETS = """id,customer,opened,amount,phone,note
T-10,Émile Roy,13/01/2026,"1,200.50",+44 7700 900123,Charged twice
T-104,Bo,02/02/2026,-$99.00,007,請求書が届かない
T-2,Cy,31/12/2025,,12345678901234567890,"Charges for ""seats"", 50%"
"""


@pytest.fixture
def tickets(add):
    return add("tickets.csv", TICKETS)


def update(workspace, collection, key, **fields):
    before = workspace.get(workspace.collection(collection.name), key)
    workspace.apply([Change(collection.name, key, before, before | fields)])


def found(workspace, name, query):
    return [record["id"] for record in search(workspace, workspace.collection(name), query, {}, 10, 0).records]


def state_of(workspace, name):
    """A collection's description and records, and every word that its search index holds, with its place."""
    collection = workspace.collection(name)
    workspace.database.execute(f"CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, {collection.index}, instance)")
    words = workspace.database.execute("SELECT * FROM temp.words").fetchall()
    workspace.database.execute("DROP TABLE temp.words")
    return collection, json.dumps(list(workspace.records(collection))), words


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("", ["T-10", "T-104", "T-2"]),
        ("charge", ["T-10", "T-2"]),
        ("EMILE charging", ["T-10"]),
        ("emi", ["T-10"]),
        ("t-10", ["T-10"]),
        ("007", ["T-104"]),
        ("12345678901234567890", ["T-2"]),
        ("13/01/2026", ["T-10"]),
        ("届か", ["T-104"]),
        ("書請", []),
        ('"seats" * (', ["T-2"]),
        ("NOT", []),
    ],
)
def test_search_finds_the_records_that_have_every_word(workspace, tickets, query, keys):
    assert found(workspace, "tickets", query) == keys


def test_search_falls_back_on_some_of_the_words_best_first_and_says_so(workspace, tickets):
    page = search(workspace, tickets, "charges seats nonesuch", {}, 1, 0)
    assert page.total == 2
    assert page.records[0]["id"] == "T-2"
    assert not page.complete


def test_search_pages_and_filters(workspace, tickets):
    assert search(workspace, tickets, "charge", {}, 1, 1) == (2, [workspace.get(tickets, "T-2")], True)
    assert search(workspace, tickets, "charge", {"customer": "cy"}, 5, 0).total == 1
    assert search(workspace, tickets, "", {"nonesuch": 1}, 5, 10**30) == (0, [], True)


def test_search_follows_an_edit(workspace, tickets):
    workspace.index_text(tickets)
    update(workspace, tickets, "T-10", note="Refunded")
    assert found(workspace, "tickets", "twice") == []
    assert found(workspace, "tickets", "refund") == ["T-10"]


def test_edits_made_while_the_index_is_being_built_are_found(workspace, add, monkeypatch):
    monkeypatch.setattr(steps, "STEP_ROWS", 2)
    things = add("things.csv", "id,word\n" + "".join(f"{key},old\n" for key in "abcdef"))
    with closing(SavedWorkspace(workspace.name)) as other:

        def edit_once(share):
            if not other.journal.entries():
                assert share < 1
                update(other, things, "a", word="new")
                update(other, things, "e", word="new")
                other.apply([Change("things", key, other.get(things, key), None) for key in "bd"])
                other.apply([Change("things", "g", None, {"id": "g", "word": "new"})])

        workspace.index_text(things, edit_once)
    assert found(workspace, "things", "new") == ["a", "e", "g"]
    assert found(workspace, "things", "old") == ["c", "f"]


def test_an_old_description_never_replaces_a_newer_one(workspace, tickets, add):
    workspace.mark(tickets, ["note"])
    assert "note" in workspace.describe(tickets, source="elsewhere").private
    workspace.drop("tickets")
    add("other.csv", "id,note\n1,x\n")
    with pytest.raises(WorkspaceError, match="tickets has been deleted"):
        workspace.mark(tickets, ["note"])


def test_the_widest_table_can_be_searched_browsed_and_queried(workspace, add):
    names = [f"f{number}x" for number in range(500)]
    wide = add("wide.csv", ",".join(names) + "\n" + "a," * 499 + "last\n")
    assert search(workspace, wide, "last", {}, 1, 0).total == 1
    assert ordered(workspace, wide, "last", None, False).numbers == [1]
    assert select(workspace, "SELECT * FROM wide", 1, 0).rows[0]["f499x"] == "last"


def test_browsing_sorts_by_value_and_filters_in_any_case(workspace, tickets):
    assert ordered(workspace, tickets, "", "opened", False).numbers == [3, 1, 2]
    assert ordered(workspace, tickets, "", "amount", False).numbers == [2, 1, 3]
    assert ordered(workspace, tickets, "", "amount", True).numbers == [1, 2, 3]
    filtered = [ordered(workspace, tickets, text, None, False).numbers for text in ("éMILE twice", "0%", "*", "[", "_")]
    assert filtered == [[1], [3], [], [], []]


def test_undo_restores_thousands_of_records_and_their_index(workspace, add):
    many = add("many.csv", "id,queue\n" + "".join(f"{number:05},billing\n" for number in range(3000)))
    workspace.index_text(many)
    start = state_of(workspace, "many")
    workspace.apply([Change("many", was["id"], was, was | {"queue": "finance"}) for was in workspace.records(many)])
    assert search(workspace, many, "billing", {}, 1, 0).total == 0
    assert search(workspace, many, "finance", {}, 1, 0).total == 3000
    (entry,) = workspace.journal.entries()
    assert entry.summary == "Updated 3,000 records in many"
    workspace.journal.undo([entry.number])
    assert state_of(workspace, "many") == start
    assert workspace.journal.entries()[0].undone


VALUES = st.sampled_from(["", "007", "two words", "語\0", 1, 1.0, True, None, 2**70, ["a"], {"a": None}])
EDITS = st.tuples(
    st.sampled_from("abcd"), st.none() | st.dictionaries(st.sampled_from(["x", "y", "new", "newer"]), VALUES)
)


@settings(max_examples=20)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=1, max_size=4))
def test_any_changes_can_be_undone_exactly(tmp_path_factory, entries):
    now = {"a": {"id": "a", "x": 1}, "b": {"id": "b", "y": None}, "c": {"id": "c", "x": "007", "y": [1.0]}}
    (path := tmp_path_factory.mktemp("undo") / "things.json").write_text(json.dumps(list(now.values())))
    delete_workspace("Any")
    with closing(SavedWorkspace("Any", create=True)) as workspace:
        workspace.index_text(import_files(workspace.name, [path])[0].added.collection)
        states = []
        for edits in entries:
            changes = []
            for key, fields in edits:
                after = None if fields is None else {"id": key} | fields
                changes.append(Change("things", key, now.get(key), after))
                now[key] = after
            states.append(state_of(workspace, "things"))
            workspace.apply(changes)
            assert {key: workspace.get(workspace.collection("things"), key) for key in now} == now
        for entry in workspace.journal.entries():
            workspace.journal.undo([entry.number])
            assert state_of(workspace, "things") == states.pop()


def test_undo_never_overwrites_a_later_change(workspace, tickets):
    update(workspace, tickets, "T-2", note=1)
    update(workspace, tickets, "T-2", note=True)
    with pytest.raises(BadInputError, match="Nothing was undone: T-2 in tickets has changed"):
        workspace.journal.undo([1])
    assert [entry.undone for entry in workspace.journal.entries()] == [False, False]
    workspace.journal.undo([1, 2])
    assert workspace.get(tickets, "T-2")["note"] == 'Charges for "seats", 50%'


def test_a_deleted_record_comes_back_though_its_place_has_been_taken(workspace, tickets):
    workspace.apply([Change("tickets", "T-2", workspace.get(tickets, "T-2"), None)])
    workspace.apply([Change("tickets", "T-5", None, {"id": "T-5"})])
    workspace.journal.undo([1])
    assert found(workspace, "tickets", "") == ["T-10", "T-104", "T-5", "T-2"]


def test_changes_are_made_all_or_none(workspace, tickets):
    with pytest.raises(WorkspaceError, match="changed in the meantime"):
        workspace.apply([Change("outbox", "M-1", None, {"id": "M-1"}), Change("tickets", "T-2", None, {"id": "T-2"})])
    assert list(workspace.collections()) == ["tickets"]
    assert workspace.journal.entries() == []


def test_importing_again_keeps_edits_and_a_changed_file_arrives_beside_them(workspace, add, tickets, tmp_path):
    update(workspace, tickets, "T-2", note="edited")
    assert (tmp_path / "tickets.csv").read_bytes() == TICKETS.encode()
    assert add("tickets.csv", TICKETS).name == "tickets"
    assert add("tickets.csv", TICKETS.replace("Bo", "Bea")).name == "tickets_2"
    assert workspace.get(tickets, "T-2")["note"] == "edited"


def test_an_export_has_the_values_as_they_were_written(workspace, tickets, tmp_path):
    export_collection(workspace, "tickets", out := tmp_path / "out.csv")
    assert out.read_text(encoding="utf-8-sig") == TICKETS


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl"])
@pytest.mark.parametrize("text", [TICKETS, 'tags\n"a;b;c"\n"d;e;f"\n'], ids=["tickets", "one column"])
def test_an_export_imports_as_the_same_records(workspace, add, tmp_path, suffix, text):
    first = add("first.csv", text)
    export_collection(workspace, "first", out := tmp_path / f"out{suffix}")
    (again,) = import_files(workspace.name, [out])
    assert list(workspace.records(again.added.collection)) == list(workspace.records(first))


@pytest.mark.parametrize("formula", ["=1+1", "@SUM(A1)", "+A1", "-2+3", " =A1", "\t=A1", "-E5", "＝A1"])
def test_no_exported_cell_is_a_formula(workspace, tickets, tmp_path, formula):
    update(workspace, tickets, "T-2", note=formula)
    export_collection(workspace, "tickets", out := tmp_path / "out.csv")
    assert out.read_text(encoding="utf-8-sig").endswith(f",'{formula}\n")


def test_an_export_never_replaces_a_source_or_a_workspace(workspace, tickets, tmp_path):
    (note := tmp_path / "notes" / "a.md").parent.mkdir()
    note.write_text("kept")
    import_files("Other", [note.parent])
    for path in (note.parent / ".." / "tickets.csv", note, workspace.path, tmp_path / "out.ods"):
        with pytest.raises(BadInputError, match=path.name):
            export_collection(workspace, "tickets", path)
    assert (tmp_path / "tickets.csv").read_bytes() == TICKETS.encode()
    assert note.read_text() == "kept"


def test_an_update_is_undone_beside_later_changes_to_other_fields_but_never_over_one(workspace, tickets):
    update(workspace, tickets, "T-2", note="First", tag="new")
    update(workspace, tickets, "T-2", customer="Di")
    update(workspace, tickets, "T-2", customer="Ed")
    workspace.journal.undo([1])
    record = workspace.get(workspace.collection("tickets"), "T-2")
    assert record["note"] == 'Charges for "seats", 50%'
    assert record["customer"] == "Ed"
    assert "tag" not in record
    with pytest.raises(BadInputError, match="Undo the later change first"):
        workspace.journal.undo([2])
    workspace.journal.undo([2, 3])
    assert workspace.get(workspace.collection("tickets"), "T-2")["customer"] == "Cy"


@pytest.mark.parametrize("written", [1300.5, "1300.5", "1.300,50 €"])
def test_an_edited_amount_is_exported_as_its_column_spells_them(workspace, add, tmp_path, written):
    orders = add("orders.csv", "id;amount\nA;1.234,50 €\nB;89,00 €\nC;1.000 €\nD;2.000\n")
    update(workspace, orders, "A", amount=written)
    export_collection(workspace, "orders", tmp_path / "again.csv")
    import_files(workspace.name, [tmp_path / "again.csv"])
    assert select(workspace, "SELECT sum(amount) AS total FROM again", 1, 0).rows == [{"total": 4389.5}]


def test_a_deleted_collection_leaves_no_byte_and_frees_its_name(workspace, tickets, add):
    other = add("other.csv", "id,word\n1,kept\n")
    workspace.index_text(tickets)
    update(workspace, tickets, "T-10", note="Zanzibarish")
    update(workspace, other, "1", word="edited")
    workspace.drop("Tickets")
    stored = b"".join(path.read_bytes().lower() for path in workspace.path.parent.iterdir())
    assert b"zanzibarish" not in stored
    assert b"charged" not in stored
    assert [entry.summary for entry in workspace.journal.entries()] == ["Updated 1 in other"]
    assert add("tickets.csv", TICKETS).name == "tickets"
