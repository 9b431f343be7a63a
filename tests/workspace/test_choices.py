"""What the user settles about a file, by the commands' options."""

import sqlite3
from contextlib import closing

import pytest

from glimmer_desktop.cli import records
from glimmer_desktop.cli.arguments import parser
from glimmer_desktop.console.prompt import system_prompt
from glimmer_desktop.console.records import name_for
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.ledger.records import Change
from glimmer_desktop.workspace.folder import path_of
from glimmer_desktop.workspace.kinds import POINT, TEXT
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.sql import select
from tests.rig.scripts import answering


@pytest.fixture
def bring(tmp_path, capsys):
    """`bring(text, "--header-row", "2")` imports a file as the command does, and gives what was said."""

    def run(text, *options, name="a.csv", into="W"):
        (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        assert records_command("import", into, path, *options) == 0
        return capsys.readouterr().err

    return run


def records_command(*words):
    options = parser().parse_args(["records", *map(str, words)])
    return {"import": records.import_records, "kind": records.change_kind}[words[0]](options)


def rows(sql, name="W"):
    with closing(SavedWorkspace(name)) as workspace:
        return [list(row.values()) for row in select(workspace, sql, 99, 0).rows]


def edit(name, collection, key, **fields):
    with closing(SavedWorkspace(name)) as workspace:
        before = workspace.get(workspace.collection(collection), key)
        workspace.apply([Change(collection, key, before, before | fields)])


def test_the_header_can_be_any_row_and_is_found_again_where_it_moves(bring):
    bring("by,Ann\nname,city\nBo,Oslo\n", "--header-row", "2")
    assert rows("SELECT name, city FROM a") == [["Bo", "Oslo"]]
    said = bring("by,Cy\nfor,Di\nname,city\nEd,Rome\n", name="b.csv", into="Other")
    assert rows("SELECT name, city FROM b", "Other") == [["Ed", "Rome"]]
    assert "choices kept from an earlier file" in said


def test_the_header_can_be_several_rows_or_none(bring):
    bring("who,home,\n,town,street\nAnn,Oslo,High St\n", "--header-row", "1-2")
    assert rows('SELECT who, "home town", "home street" FROM a') == [["Ann", "Oslo", "High St"]]
    bring("red,round\nblue,flat\n", "--header-row", "0", name="shapes-01.csv")
    bring("pink,oval\ngrey,long\n", name="shapes-02.csv")
    assert rows('SELECT "column 1" FROM shapes_02') == [["pink"], ["grey"]]


def test_a_row_that_is_left_out_is_left_out_of_the_next_export_by_its_cells(bring):
    assert "by your choice: line 3" in bring("name,fee\nAnn,5\nTest user,999\nBo,7\n", "--leave-out", "3")
    bring("name,fee\nTest user,999\nCy,1\nDi,8\n", name="b.csv")
    assert rows("SELECT name FROM a UNION ALL SELECT name FROM b") == [["Ann"], ["Bo"], ["Cy"], ["Di"]]


def test_kinds_and_spellings_are_kept_until_they_are_forgotten(bring):
    bring("zip,day\n90210,01/02/2026\n", "--kind", "zip=text", "--dates", "dmy")
    bring("zip,day\n10001,03/04/2026\n", name="b.csv")
    assert rows("SELECT zip, day FROM b") == [["10001", "2026-04-03"]]
    bring("zip,day\n60601,2026-05-06\n", "--forget", name="c.csv")
    with pytest.raises(BadInputError, match="--dates dmy"):
        bring("zip,day\n10002,03/04/2026\n", name="d.csv")


def test_a_kept_encoding_gives_way_to_utf8(bring):
    bring("name,n\nŁódź,1\n".encode("cp852"), "--encoding", "cp852")
    bring("name,n\nŚrem,2\n".encode("cp852"), name="b.csv")
    bring("name,n\nŻary,3\n", name="c.csv")
    assert rows("SELECT name FROM b UNION ALL SELECT name FROM c") == [["Śrem"], ["Żary"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--header-row", "9"], "row 9 is empty or missing"),
        (["--header-row", "two"], "'two' names no rows"),
        (["--leave-out", "9"], "row 9 cannot be left out"),
        (["--leave-out", "1-2"], "every row is left out"),
        (["--encoding", "klingon"], "There is no encoding klingon"),
        (["--encoding", "hex"], "There is no encoding hex"),
        (["--encoding", "ascii"], "not all of it is ascii text"),
        (["--kind", "fee=money"], "The kinds are: text, number"),
        (["--kind", "cost=number"], "There is no field cost"),
        (["--kind", "name=dmy"], "No value of name can be read as"),
    ],
)
def test_a_choice_that_does_not_fit_the_file_is_refused(bring, options, message):
    with pytest.raises(BadInputError, match=message):
        bring("name,fee\nZoë,5\n", *options)


TOTALLED = "id,fee\nAnn,15\nBo,20\nCy,35\n"


def test_importing_again_puts_a_total_back_and_keeps_the_marks(bring):
    bring(TOTALLED, "--private", "fee")
    bring(TOTALLED, "--totals", "keep")
    assert rows("SELECT sum(fee) FROM a") == [[70]]
    with closing(SavedWorkspace("W")) as workspace:
        assert list(workspace.collections()) == ["a"]
        assert "fee" in workspace.collection("a").private
    assert "Imported before" in bring(TOTALLED, "--totals", "keep")


def test_importing_again_with_other_choices_never_replaces_edits(bring):
    bring(TOTALLED)
    edit("W", "a", "Ann", fee="1")
    bring(TOTALLED, "--totals", "keep")
    assert rows("SELECT (SELECT sum(fee) FROM a), (SELECT sum(fee) FROM a_2)") == [[21, 70]]


def test_a_stored_column_can_be_given_another_kind_and_its_cells_stay(bring, capsys):
    bring("id,weight\n1,12 kg\n2,3.5 kg\n3,unsure\n")
    records_command("kind", "W", "a", "weight", "measure")
    assert "1 of 3 values do not fit, such as 'unsure'" in capsys.readouterr().out
    assert rows("SELECT sum(weight) FROM a") == [[15.5]]
    records_command("kind", "W", "a", "weight", "text")
    assert rows("SELECT weight FROM a") == [["12 kg"], ["3.5 kg"], ["unsure"]]


def test_each_file_of_a_folder_is_imported_or_listed_for_the_user_and_the_model(tmp_path, capsys):
    (folder := tmp_path / "in").mkdir()
    (folder / "good.csv").write_text("name,fee\nAnn,5\n")
    (folder / "logo.ico").write_bytes(b"\0\0\1\0\1\0\x10\x10\0\0")
    (folder / "bad.csv").write_text("name,fee\nAnn,5,Secret\n")
    (folder / "open.csv").write_text("name,day\nAnn,01/02/2026\n")
    assert records_command("import", "W", folder) == 2
    said = capsys.readouterr().err
    assert "logo.ico: this kind of file cannot be imported" in said
    assert "bad.csv, line 2: 'Secret' stands in a column" in said
    assert "--dates dmy" in said
    assert rows("SELECT fee FROM good") == [[5]]
    (folder / "bad.csv").write_text("name,fee\nAnn,5\nBo,1\n")
    assert records_command("import", "W", folder / "bad.csv") == 0
    with closing(SavedWorkspace("W")) as workspace:
        prompt = system_prompt("", workspace)
    assert '"logo.ico": of a kind that cannot be imported' in prompt
    assert '"open.csv": can be read in two ways' in prompt
    assert "bad.csv" not in prompt


def test_ask_on_a_changed_file_says_that_it_starts_without_the_earlier_edits(command, faulty, tmp_path):
    def ask(text):
        path.write_text(text)
        return command("ask", "Go.", "--records", path, "--url", faulty(answering("Hi.")).url).err

    path = tmp_path / "a.csv"
    ask("id,fee\n1,5\n")
    assert "earlier edits" not in ask("id,fee\n1,6\n")
    edit(edited := name_for([path]), "a", "1", fee="9")
    assert "earlier edits" not in ask("id,fee\n1,6\n")
    assert f"without the earlier edits to a. Those are in the workspace {edited}." in ask("id,fee\n1,7\n")


def test_columns_that_an_earlier_release_misread_are_read_anew(bring):
    bring("price;fee;rate;ends\n$100;5;1.234;31/12/55\n¥5000;7;2.000;01/02/30\n€20;pending;3;\n", "--decimal", "comma")
    with closing(SavedWorkspace("W")) as workspace:
        collection = workspace.collection("a")
        right = collection.kinds
        workspace.describe(collection, kinds=right | {"price": POINT, "fee": TEXT})
    with closing(sqlite3.connect(path_of("W"))) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        for table in (name for name in tables if name.startswith(("unread_files", "job", "document"))):
            database.execute(f"DROP TABLE {table}")
        database.execute("PRAGMA user_version = 4")
    with closing(SavedWorkspace("W")) as workspace:
        assert workspace.collection("a").kinds == right
    assert right["price"] == TEXT
    assert rows("SELECT sum(fee), sum(rate), max(ends) FROM a") == [[12, 3237, "2055-12-31"]]
