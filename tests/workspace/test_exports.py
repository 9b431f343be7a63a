"""Files as banks, shops, surveys and spreadsheets export them."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.workspace.importing.choices import QuestionError
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.sql import select
from tests.workspace.imported import all_imported, imported, refusal
from tests.workspace.test_formats import ROWS, workbook

EXPORTS = Path(__file__).with_name("exports")


@pytest.mark.parametrize(
    ("name", "columns", "right", "note"),
    [
        ("total_two_columns.csv", "sum(Value)", [[350]], "as a total: line 4"),
        ("total_de.csv", "sum(Wert)", [[350]], "as a total: line 4"),
        ("total_ja.csv", "sum(金額)", [[350]], "as a total: line 4"),
        ("forms_timestamp.csv", "max(Timestamp), date(Timestamp)", [["2026-03-09 13:30:45", "2026-03-09"]], ""),
        ("signed_money.csv", "sum(Amount > 0), sum(Amount)", [[1, 46]], ""),
        ("yen.csv", "max(金額), sum(金額)", [[80000, 80900]], ""),
        ("percent_mixed.xlsx", "discount", [[0.12], [0.5], [0.2]], "'50%' (row 3 of Sheet) is read as 0.5"),
        ("zip_format.xlsx", "zip", [["02134"], ["07102"], ["89501"]], ""),
        ("no_header.csv", '"column 1"', [["Ida Frost"], ["Omar Quill"], ["Nina Marsh"]], "There is no header"),
        ("survey_two_headers.csv", '"Respondent ID"', [[1141], [1142]], "under the header: line 2"),
        ("survey_three_headers.csv", "Q1, Q2", [[9, 41], [7, 29]], "under the header: line 2"),
        ("two_row_header.xlsx", 'Region, "Q1 Units", "Q2 Revenue"', [["North", 1, 200], ["South", 3, 400]], "header"),
        ("line_above_header.xlsx", "Team, Age, Salary", [["Ops", 41, 52000], ["Ops", 29, 48000]], "above the header"),
        ("crm_footer.csv", "Amount", [[1200], [800]], "at the end: line 6, 'Open Pipeline', and 3 more"),
        ("outlook_birthday.csv", "min(Birthday)", [["1979-11-02"]], ""),
        ("cp1252.csv", "Name, Betrag", [["Müller", 5]], ""),
        ("utf16.csv", "count(*)", [[1]], ""),
        ("summary_block.csv", "Amount", [[-50], [-20]], "above the header: line 1"),
        ("inner_quotes.csv", "Description, Amount", [['Transfer for "piano"; ref 81k', -40]], ""),
        ("text_named.xls", "Account, Amount", [["Acme", 120]], ""),
        ("html_named.xls", "Account, Amount", [["Acme", 120]], ""),
        ("one_odd_cell.csv", "amount > 500", [[1], [1], [0], [None]], "'pending' (line 5) is not a number"),
        ("odd_cell_in_money.csv", "sum(amount)", [[2185]], "'waived' (line 5) is not a number"),
    ],
)
def test_an_export_gives_the_right_figures(name, columns, right, note):
    (arrival,) = import_files("W", [EXPORTS / name])
    with closing(SavedWorkspace("W")) as workspace:
        rows = select(workspace, f"SELECT {columns} FROM {arrival.added.collection.name}", 9, 0).rows
    assert [list(row.values()) for row in rows] == right
    assert note in arrival.summary


def test_a_field_under_lines_of_titles_is_marked_private():
    (arrival,) = import_files("W", [EXPORTS / "line_above_header.xlsx"])
    assert "Salary" in arrival.added.collection.private


PEOPLE = "Name;Ort;Betrag\nJürgen Müller;Köln;5 €\nZoë Weiß;Düsseldorf;7 €\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_reads_the_same_in_any_encoding(encoding):
    assert imported(PEOPLE.encode(encoding)).records == imported(PEOPLE).records
    records = [{"id": 1, "name": "Jürgen Müller aus Köln"}]
    assert imported(json.dumps(records, ensure_ascii=False).encode(encoding), "a.json").records == records


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_far_down_a_file_is_decoded(encoding):
    text = "name,city,amount\n" + "Ann,Bonn,2\n" * 40_000 + "Jürgen Müller,Köln,2\n"
    assert imported(text.encode(encoding)).records[-1]["name"] == "Jürgen Müller"


@pytest.mark.parametrize(("encoding", "is_guess"), [("utf-8", False), ("utf-16", False), ("cp1250", True)])
def test_an_encoding_that_could_be_another_is_called_a_guess(tmp_path, encoding, is_guess):
    (path := tmp_path / "a.csv").write_text("name,n\nŁódź,1\nKraków,2\n", encoding)
    assert ("check the letters with accents" in import_files("W", [path])[0].summary) == is_guess


def test_the_encoding_is_shown_and_can_be_named(tmp_path):
    (path := tmp_path / "a.csv").write_text(PEOPLE, "utf-16")
    assert "Encoding: UTF-16." in import_files("W", [path])[0].summary
    assert imported("name,n\nŁódź,1\n".encode("cp1250"), encoding="cp1250").column("name") == ["Łódź"]


@pytest.mark.parametrize("name", ["a.csv", "a.xls", "a.xlsx", "a.json", "a.txt", "a.dat", "a"])
@pytest.mark.parametrize(
    "content",
    [
        workbook(),
        "name,amount\nAnn,1\nBo,2\n",
        '[{"name": "Ann", "amount": 1}, {"name": "Bo", "amount": 2}]',
        "<table><tr><th>name<th>amount<tr><td>Ann<td>1<tr><td><b>Bo</b><td>2</table>",
    ],
    ids=["workbook", "csv", "json", "html"],
)
def test_a_file_is_what_its_bytes_are(content, name):
    assert imported(content, name).typed == [{"name": "Ann", "amount": 1}, {"name": "Bo", "amount": 2}]


def test_prose_with_commas_is_no_table():
    assert imported("Hello, Ann\nThanks, Bo\nBest, Cy\n", "a.txt").collection.fields == ("id", "title", "text")
    assert "this kind of file cannot be imported" in refusal("import os\nprint(os.name)\n", "a.py")


def test_cells_that_span_a_web_pages_rows_and_columns_shift_nothing():
    head = "<tr><th rowspan=2>Region<th colspan=2>Q1<tr><th>Units<th>Revenue"
    found = imported(f"<html><table>{head}<tr><td>A &amp; B<td>1<td>100</table>", "a.xls")
    assert found.typed == [{"Region": "A & B", "Q1 Units": 1, "Q1 Revenue": 100}]


@pytest.mark.parametrize("count", [2, 5000])
def test_pythons_nan_in_json_is_empty(count):
    records = [{"id": number, "fee": float("nan"), "note": "NaN"} for number in range(count)]
    assert imported(json.dumps(records), "a.json").records[-1] == {"id": count - 1, "fee": None, "note": "NaN"}


def test_a_sheet_with_a_far_off_cell_is_left_out_of_its_workbook(tmp_path):
    def change(book):
        book.create_sheet("Scratch")["XFD1048576"] = "x"

    (path := tmp_path / "a.xlsx").write_bytes(workbook(ROWS, change))
    (found,) = all_imported(path).values()
    assert found.column("amount") == [1, 2]
    assert "Left out: the sheet Scratch." in found.notes


@pytest.mark.parametrize(
    "text",
    [
        "03/20/2026,GROCER,-50.00\n03/25/2026,CINEMA,-20.00\n",
        "T-1,Ann\nT-2,Bo\n",
        "Peter Novak,Leeds\nOmar Quill,York\n",
        "maria garcia,madrid\nomar quill,york\n",
    ],
)
def test_a_first_row_that_looks_like_a_record_is_one(text, tmp_path):
    (path := tmp_path / "a.csv").write_text(text)
    (arrival,) = import_files("W", [path])
    assert arrival.added.rows == 2
    assert "There is no header: line 1" in arrival.summary


@pytest.mark.parametrize("header", ["Full Name,Home Town", "Mark Scheme,Grade", "Bill To,Ship To", "Xiulan Qiu,Leeds"])
def test_a_header_over_nothing_but_text_is_named_as_a_guess(header, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"{header}\nOmar Quill,York\nNina Marsh,Bath\n")
    (arrival,) = import_files("W", [path])
    assert arrival.added.rows == 2
    assert "The header is taken to be line 1" in arrival.summary


def test_a_person_over_people_is_asked_about_where_the_rest_of_the_row_reads_as_names(tmp_path):
    (path := tmp_path / "a.csv").write_text("Peter Novak,pending\nOmar Quill,5\nNina Marsh,7\n")
    with pytest.raises(QuestionError, match="--header-row 1 or --header-row 0"):
        import_files("W", [path])


CENTS = st.lists(st.integers(1001, 10**7), min_size=3, max_size=12, unique=True)
LABELS = st.sampled_from(["Toplam", "Итого", "합계", "Yhteensä", "Σύνολο", "Balance due", "Razem 2026", ""])


def ledger(cents, label, total):
    rows = [f"item {'abcdefghijkl'[at]},{amount / 100:.2f}" for at, amount in enumerate(cents)]
    return "\n".join(["what,amount", *rows, f"{label},{total / 100:.2f}"])


@settings(max_examples=30)
@given(CENTS, LABELS)
def test_a_last_row_that_equals_the_sum_is_left_out_in_any_language_and_can_be_put_back(cents, label):
    text = ledger(cents, label, sum(cents))
    found = imported(text)
    assert found.column("amount") == [amount / 100 for amount in cents]
    assert "--totals keep" in found.notes
    assert len(imported(text, totals="keep").records) == len(cents) + 1


@settings(max_examples=30)
@given(CENTS, LABELS, st.integers(2, 25))
def test_a_last_row_that_nearly_equals_the_sum_is_asked_about(cents, label, error):
    text = ledger(cents, label, sum(cents) + error)
    with pytest.raises(QuestionError, match="--totals leave-out or --totals keep"):
        imported(text)
    assert len(imported(text, totals="leave-out").records) == len(cents)
    assert len(imported(text, totals="keep").records) == len(cents) + 1


def test_subtotals_in_any_language_are_found_by_their_grand_total():
    found = imported("ne,tutar\na,15\nb,20\nAra toplam,35\nc,7\nd,40\nAra toplam,47\nGenel toplam,82\n")
    assert found.column("tutar") == [15, 20, 7, 40]


@pytest.mark.parametrize(
    "text",
    [
        "day,what,amount\n2026-01-02,A,110\n2026-01-03,B,205\n2026-01-31,Account Total,315\n",
        "region,rep,amount\nN,A,110\nS,B,205\nAll regions,Everyone,315\n",
        "item,qty,price,amount\nA,22,5,110\nB,41,5,205\nYhteensä,63,5,315\n",
    ],
)
def test_a_total_with_every_cell_filled_is_left_out(text):
    assert imported(text).column("amount") == [110, 205]


@pytest.mark.parametrize(
    "rows", ["2026-01-02,110\n2026-01-03,205\n2026-01-04,315", "A,110\nB,205\nTotal,315\nMean,157.5"]
)
def test_a_last_row_that_may_be_no_record_is_pointed_out(rows):
    assert "Kept as a record" in imported(f"what,amount\n{rows}\n").notes


def test_a_first_record_full_of_odd_cells_is_no_part_of_the_header():
    text = "name,paid,due,qty\nAnn,pending,soon,some\nBo,5,2026-01-01,7\nCy,6,2026-01-02,8\nDi,1,2026-01-05,2\n"
    assert len(imported(text).records) == 4


def test_a_total_of_hours_is_left_out():
    assert len(imported("who,hours\nAnn,7:30\nBo,8:15\nCy,9:00\nInsgesamt,24:45\n").records) == 3
