"""A fresh export is merged into its collection."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from glimmer_desktop.console.merging import RecordMerge
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.ledger.records import Change, Origin
from glimmer_desktop.workspace.editing import add_field, edit_cell
from glimmer_desktop.workspace.exporting import export_collection
from glimmer_desktop.workspace.holding import CellPlace, cells_written
from glimmer_desktop.workspace.importing.choices import NO_CHOICES
from glimmer_desktop.workspace.merging.plan import Decisions
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.searching import search
from glimmer_desktop.workspace.sql import select

MONDAY = "id,status,amount\nA,open,10\nB,open,20\nC,open,30\n"
PEOPLE = "name,city,visits\nAnn,Oslo,1\nBo,Oslo,1\nCy,Rome,2\n"
BY_A_MODEL = Origin("run", 1, 1.0, "done")


@pytest.fixture
def merge(command, tmp_path):
    """`merge(text, *options)` merges a file of that text into the collection `t`."""

    def run(text, *options, name="next.csv"):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        return command("records", "import", "Test", path, "--into", "t", *options)

    return run


def records(workspace):
    return list(workspace.records(workspace.collection("t")))


def column(workspace, field):
    """A field as SQL reads it."""
    return [row[field] for row in select(workspace, f'SELECT "{field}" FROM t', 1000, 0).rows]


def edit(workspace, id_, field, text):
    collection = workspace.collection("t")
    edit_cell(workspace, collection, workspace.get(collection, id_), field, text)


def delete(workspace, id_):
    workspace.apply([Change("t", id_, workspace.get(workspace.collection("t"), id_), None)])


def test_each_side_keeps_what_only_it_changed(workspace, add, merge):
    add("t.csv", MONDAY)
    edit(workspace, "A", "status", "closed")
    done = merge("id,status,amount\nA,open,11\nB,held,20\nD,open,40\n")
    assert "1 new, 2 changed, 1 missing" in done.out
    assert column(workspace, "status") == ["closed", "held", "open", "open"]
    assert column(workspace, "amount") == [11, 20, 30, 40]


def test_a_conflict_is_listed_and_nothing_changes(workspace, add, merge):
    add("t.csv", MONDAY)
    edit(workspace, "A", "status", "closed")
    before = records(workspace)
    done = merge(MONDAY.replace("A,open", "A,held") + "D,open,40\n")
    assert done.status == 2
    assert "Conflict in A, status: it was open; here closed; in the export held" in done.out
    assert "--conflicts" in done.err
    assert records(workspace) == before


@pytest.mark.parametrize(("side", "status"), [("ours", "closed"), ("export", "held")])
def test_a_settled_conflict_is_not_raised_again(workspace, add, merge, side, status):
    add("t.csv", MONDAY)
    edit(workspace, "A", "status", "closed")
    merge(fresh := MONDAY.replace("A,open", "A,held"), "--conflicts", side)
    assert "nothing was changed" in merge(fresh).out
    assert column(workspace, "status")[0] == status
    assert len(workspace.journal.entries()) == 2


def test_a_preview_changes_nothing(workspace, add, merge):
    add("t.csv", MONDAY)
    assert "Changed B: amount: 20 → 21" in merge(MONDAY.replace("20", "21"), "--preview").out
    assert column(workspace, "amount") == [10, 20, 30]


def test_a_record_deleted_here_stays_so_and_is_named(workspace, add, merge):
    add("t.csv", MONDAY)
    delete(workspace, "B")
    assert "Deleted here, and left so: B" in merge("id,status,amount,more\nA,open,10,x\nB,open,20,y\n").out
    assert "here (record deleted); in the export 21" in merge(MONDAY.replace("20", "21")).out
    assert column(workspace, "id") == ["A", "C"]


def test_a_record_created_here_is_not_missing(workspace, add, merge):
    add("t.csv", MONDAY)
    workspace.apply([Change("t", "Z", None, {"id": "Z", "status": "mine"})], BY_A_MODEL)
    assert "1 missing" in merge(MONDAY.replace("B,open,20\n", ""), "--remove-missing").out
    assert column(workspace, "id") == ["A", "C", "Z"]


def test_removing_a_record_that_was_edited_here_is_a_conflict(workspace, add, merge):
    add("t.csv", MONDAY)
    edit(workspace, "B", "status", "mine")
    assert "(record missing)" in merge(MONDAY.replace("B,open,20\n", ""), "--remove-missing").out
    assert column(workspace, "id") == ["A", "B", "C"]


def test_one_undo_restores_records_order_fields_kinds_and_marks(workspace, add, merge, command):
    add("t.csv", MONDAY)
    workspace.index_text(workspace.collection("t"))
    described, before = workspace.collection("t"), records(workspace)
    merge("AMOUNT,Id,email\n10.5,A,ann@example.com\n30,C,cy@example.com\n1,D,di@example.com\n", "--remove-missing")
    assert workspace.collection("t").fields == ("id", "status", "amount", "email")
    assert workspace.collection("t").private == ("email",)
    assert column(workspace, "amount") == [10.5, 30, 1]
    assert search(workspace, workspace.collection("t"), "di", {}, 5, 0).total == 1
    assert "1 new, 1 changed, 1 removed, 1 new field" in command("records", "undo", "Test").out
    assert search(workspace, workspace.collection("t"), "open", {}, 5, 0).total == 3
    assert workspace.collection("t") == described
    assert records(workspace) == before


def test_an_added_field_and_a_mark_survive(workspace, add, merge):
    add_field(workspace, add("t.csv", MONDAY), "note", private=True)
    edit(workspace, "B", "note", "call back")
    merge(MONDAY.replace("20", "21"))
    assert records(workspace)[1] == {"id": "B", "status": "open", "amount": "21", "note": "call back"}
    assert workspace.collection("t").private == ("note",)


def test_a_field_that_was_empty_is_examined_once_it_is_filled(workspace, add, merge):
    add("t.csv", "id,x,y\nA,,\nB,,\n")
    merge("id,x,y\nA,ann@example.com,900\nB,bo@example.com,1000\n")
    assert workspace.collection("t").private == ("x",)
    assert column(workspace, "y") == [900, 1000]


def test_an_earlier_merge_is_not_undone_beneath_a_later_one(workspace, add, merge):
    add("t.csv", MONDAY)
    merge(MONDAY.replace("10", "11"))
    merge(MONDAY.replace("10", "11").replace("20", "21"))
    with pytest.raises(BadInputError, match="Undo that first"):
        workspace.journal.undo([1])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("A,x,1\nA,y,2\n", "id has 1 repeated value (A)"), ("A,x,1\n,y,2\n", "id is empty in 1 record")],
)
def test_a_repeated_or_empty_key_is_refused(workspace, add, merge, rows, cause):
    add("t.csv", MONDAY)
    assert cause in merge(f"id,status,amount\n{rows}").err
    assert workspace.journal.entries() == []


def test_an_export_without_the_key_is_refused(add, merge):
    add("t.csv", MONDAY)
    assert "The key id is not a column of both" in merge("status,amount\nopen,1\nheld,2\n").err


def test_without_a_key_it_asks_once_and_names_the_candidates(workspace, add, merge):
    add("t.csv", PEOPLE)
    fresh = "name,city,visits\nDi,Oslo,1\nCy,Rome,3\nAnn,Oslo,1\n"
    assert "(--key FIELD). These would do: name." in merge(fresh).err
    assert "Changed Cy: visits: 2 → 3" in merge(fresh, "--key", "NAME").out
    assert column(workspace, "row") == [1, 2, 3, 4]
    assert "Changed Di" in merge(fresh.replace("Di,Oslo", "Di,Bern")).out


STATEMENT = "day,text,amount\n2026-03-02,Tea,-3.5\n2026-03-02,Tea,-3.5\n2026-03-03,Pay,90\n"
BY_DAY = ("--key", "day")


def test_identical_lines_are_matched_in_turn_and_undone(workspace, add, merge, command):
    add("t.csv", STATEMENT)
    edit(workspace, "2", "text", "Tea for Bo")
    before = records(workspace)
    assert "1 new, 0 changed, 0 missing" in merge(fresh := STATEMENT + "2026-03-02,Tea,-3.5\n", *BY_DAY).out
    assert column(workspace, "text") == ["Tea", "Tea for Bo", "Pay", "Tea"]
    assert "nothing was changed" in merge(fresh).out
    command("records", "undo", "Test")
    assert records(workspace) == before


def test_an_identical_line_that_was_deleted_stays_so(workspace, add, merge):
    add("t.csv", STATEMENT)
    delete(workspace, "1")
    assert "0 new, 0 changed, 0 missing" in merge(STATEMENT, *BY_DAY).out
    assert column(workspace, "row") == [2, 3]


def test_one_of_two_identical_lines_can_be_missing(workspace, add, merge):
    add("t.csv", STATEMENT)
    merge(STATEMENT.replace("2026-03-02,Tea,-3.5\n", "", 1), *BY_DAY, "--remove-missing")
    assert column(workspace, "row") == [1, 3]


def test_lines_that_differ_may_not_share_a_key(add, merge):
    add("t.csv", other := STATEMENT.replace("Tea", "Bun", 1))
    assert "In the export, day has 1 repeated value" in merge(other, *BY_DAY).err
    assert "In t, day has 1 repeated value" in merge(STATEMENT, *BY_DAY).err


def test_identical_lines_may_not_share_an_id(add, merge):
    add("t.csv", MONDAY)
    assert "id has 1 repeated value (A)" in merge(MONDAY + "A,open,10\n").err


def test_files_that_overlap_do_not_double_a_line(add, command, tmp_path):
    add("t.csv", STATEMENT)
    (later := tmp_path / "later.csv").write_text("day,text,amount\n2026-03-03,Pay,90\n2026-03-04,Bus,-2.5\n")
    done = command("records", "import", "Test", tmp_path / "t.csv", later, "--into", "t", *BY_DAY)
    assert "day has 1 repeated value (2026-03-03)" in done.err


def test_a_record_is_matched_by_the_key_that_it_was_exported_with(workspace, add, merge):
    add("t.csv", PEOPLE)
    edit(workspace, "1", "name", "Anne")
    merge(PEOPLE.replace("Ann,Oslo", "Ann,Bern"), "--key", "name")
    assert column(workspace, "name") == ["Anne", "Bo", "Cy"]
    assert column(workspace, "city") == ["Bern", "Oslo", "Rome"]


def test_a_column_named_like_our_row_number_gets_one_field_of_its_own(workspace, add, merge):
    add("t.csv", PEOPLE)
    merge(fresh := "Row,name,visits\nx,Bo,1\ny,Ann,1\n", "--key", "name")
    assert "nothing was changed" in merge(fresh).out
    assert column(workspace, "Row_2") == ["y", "x", None]


def test_several_fields_make_a_key_in_any_spelling(workspace, add, merge):
    add("t.csv", "day,amount,text\n2026-01-13,1.5,a\n2026-01-13,2.5,a\n2026-02-01,1.5,a\n")
    fresh = "day;amount;text\n13.01.2026;1,50;a\n13.01.2026;2,50;b\n01.02.2026;1,50;a\n"
    assert "No one field does" in merge(fresh).err
    assert "0 new, 1 changed, 0 missing" in merge(fresh, "--key", "day", "--key", "amount").out


@pytest.mark.parametrize(
    ("last", "fresh", "values"),
    [
        (("1,200.50", "3.5"), ("1.200,50", "1,234"), [1200.5, 1.234]),
        (("1.200,50", "3,5"), ("1200.5", "1.234"), [1200.5, 1.234]),
        (("€1,200.50", "€3.50"), ("1.200,50 €", "2.000,00 €"), [1200.5, 2000]),
        (("1200", "3"), ("1.200,00", "3,5"), [1200, 3.5]),
        (("1.234", "3,5"), ("1.234", "2.000"), [1234, 2000]),
        (("12/25/2026", "01/02/2026"), ("25/12/2026", "03/02/2026"), ["2026-12-25", "2026-02-03"]),
        (("2026-12-25", "2026-01-02"), ("25.12.2026", "03.02.2026"), ["2026-12-25", "2026-02-03"]),
        (("01/02/2026", "25/12/2026"), ("01/02/2026", "03/04/2026"), ["2026-02-01", "2026-04-03"]),
        (("01/02/2026", "25/12/2026"), ("02/01/2026", "03/04/2026"), ["2026-02-01", "2026-03-04"]),
    ],
)
def test_another_spelling_is_read_rightly_and_is_no_change(workspace, add, merge, last, fresh, values):
    add("t.csv", "id\tx\nA\t{}\nB\t{}\n".format(*last))
    export = "id\tx\nA\t{}\nB\t{}\n".format(*fresh)
    assert "1 changed, 0 missing, 1 unchanged" in merge(export).out
    assert column(workspace, "x") == values
    assert "nothing was changed" in merge(export).out


def test_another_currency_is_a_change_and_is_not_added_up(workspace, add, merge):
    add("t.csv", "id,x\nA,€5\nB,€6\n")
    assert "would mix EUR, USD" in merge("id,x\nA,$5\n").out
    assert column(workspace, "x") == ["$5", "€6"]


def test_the_choices_of_one_merge_are_kept_for_the_next(add, merge):
    add("t.csv", MONDAY)
    fresh = MONDAY + "X,test row,0\nD,open,40\n"
    assert "1 new" in merge(fresh, "--leave-out", "5").out
    assert "0 new, 1 changed" in merge(fresh.replace("40", "41")).out


def test_json_and_csv_of_the_same_records_agree(workspace, add, merge):
    add("t.csv", "id,n,ok\n1,2.50,true\n2,3,false\n")
    fresh = [{"id": 1, "n": 2.5, "ok": True}, {"id": 2, "n": 3, "ok": True}, {"id": 3, "n": 1, "ok": None}]
    assert "1 new, 1 changed" in merge(json.dumps(fresh), name="next.json").out
    assert column(workspace, "n") == [2.5, 3, 1]


def test_several_files_are_parts_of_one_export(workspace, add, command, tmp_path):
    add("t.csv", MONDAY)
    (tmp_path / "a.csv").write_text("id,status,amount\nA,held,10\nB,open,20\n")
    (tmp_path / "b.csv").write_text("id,amount,status\nC,30,open\nD,40,open\n")
    done = command("records", "import", "Test", tmp_path / "a.csv", tmp_path / "b.csv", "--into", "t")
    assert "1 new, 1 changed, 0 missing" in done.out


def test_a_part_that_cannot_be_read_stops_the_merge(workspace, add, command, tmp_path):
    add("t.csv", MONDAY)
    (tmp_path / "a.csv").write_text("id,status,amount\nA,held,10\nB,open,20\n")
    (tmp_path / "b.json").write_text('[{"id": "C", ')
    parts = tmp_path / "a.csv", tmp_path / "b.json"
    assert "b.json" in command("records", "import", "Test", *parts, "--into", "t", "--remove-missing").err
    assert workspace.journal.entries() == []


def test_a_file_that_was_imported_before_can_be_merged(workspace, add, merge):
    add("t.csv", MONDAY)
    add("next.csv", fresh := MONDAY.replace("20", "21"))
    assert "1 changed" in merge(fresh).out


def test_only_a_change_to_its_own_collection_stops_a_planned_merge(workspace, add, tmp_path):
    add("t.csv", MONDAY)
    other = add("other.csv", PEOPLE)
    (path := tmp_path / "next.csv").write_text(MONDAY.replace("20", "21"))
    with closing(RecordMerge("Test", "t")) as merging:
        merging.read([path], NO_CHOICES)
        plan = merging.plan()
        edit(workspace, "B", "amount", "22")
        with pytest.raises(BadInputError, match="has changed since the preview"):
            merging.apply(plan, Decisions())
        workspace.journal.undo_last()
        add_field(workspace, other, "note")
        merging.apply(plan, Decisions())
    assert column(workspace, "amount") == [10, 21, 30]


def test_an_unknown_mark_leaves_nothing_merged(workspace, add, merge):
    add("t.csv", MONDAY)
    assert merge(MONDAY.replace("20", "21"), "--private", "nothing").status == 2
    assert column(workspace, "amount") == [10, 20, 30]


def test_an_option_of_a_merge_needs_into(command, tmp_path):
    (tmp_path / "a.csv").write_text("id,name\n1,Ana\n")
    assert "Add --into" in command("records", "import", "Test", tmp_path / "a.csv", "--preview").err


def test_a_merged_file_is_not_exported_over(workspace, add, merge, tmp_path):
    add("t.csv", MONDAY)
    merge(MONDAY.replace("20", "21"))
    with pytest.raises(BadInputError, match="never written to"):
        export_collection(workspace, "t", tmp_path / "next.csv")


def test_deleting_a_collection_forgets_its_merges(workspace, add, merge):
    add("t.csv", MONDAY)
    edit(workspace, "A", "status", "closed")
    merge(MONDAY.replace("A,open", "A,secret"), "--conflicts", "ours")
    workspace.drop("t")
    assert workspace.journal.entries() == []
    assert b"secret" not in workspace.path.read_bytes()


@pytest.mark.parametrize("by", ["merge", "person"])
def test_an_address_that_no_model_brought_is_not_a_model_s(workspace, add, merge, by):
    before = workspace.get(add("t.csv", "id,email\nA,ann@example.com\nB,bo@example.com\n"), "A")
    workspace.apply([Change("t", "A", before, before | {"email": "new@example.com"})], BY_A_MODEL)
    assert cells_written(workspace.changes_by_models("new@example.com")) == {CellPlace("t", "A", "email")}
    edit(workspace, "A", "email", "other@example.com")
    if by == "merge":
        merge("id,email\nA,new@example.com\nB,bo@example.com\n", "--conflicts", "export")
    else:
        edit(workspace, "A", "email", "new@example.com")
    assert cells_written(workspace.changes_by_models("new@example.com")) == set()


def test_the_first_release_s_journal_tells_what_was_exported(home, command, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "history" / "release-1" / "home", home)
    name = next((home / "workspaces").glob("*.sqlite")).stem
    with closing(SavedWorkspace(name)) as workspace:
        change = workspace.journal.changes_of(workspace.journal.standing()[0])[0]
        field, collection = change.fields[0], workspace.collection(change.collection)
    (path := tmp_path / "next.json").write_text(json.dumps([change.before]))
    assert "Kept: 1 edit" in command("records", "import", name, path, "--into", collection.name).out
    path.write_text(json.dumps([change.before | {field: "third"}]))
    assert f"it was {change.before[field]};" in command("records", "import", name, path, "--into", collection.name).out
