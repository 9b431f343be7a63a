import json

import openpyxl
import pytest

QUERY = "SELECT inv, amount FROM bills ORDER BY amount DESC"
ROWS = [{"inv": "=B1", "amount": 1200}, {"inv": "A", "amount": 900}, {"inv": "C", "amount": 85}]
ROWS.append({"inv": "D", "amount": "waived"})


@pytest.fixture
def query(command, tmp_path):
    (path := tmp_path / "bills.csv").write_text('inv,amount\nA,£900\n=B1,"£1,200"\nC,£85\nD,waived\n', encoding="utf-8")
    command("records", "import", "Books", path)
    return lambda *words: command("records", "query", "Books", *words)


def test_a_query_prints_its_total_rows_and_notes(query):
    note = "In amount, 1 value is not a number and counts as empty: “waived” (row 4)."
    assert query(QUERY).json == {"total": 4, "rows": ROWS, "notes": [note]}


def test_a_query_that_prints_only_some_rows_says_so_and_a_file_has_them_all(query, tmp_path):
    many = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 10001) SELECT i FROM n"
    assert "first 10,000 rows of 10,001" in query(many).json["notes"][0]
    query(many, "--out", path := tmp_path / "all.json")
    assert len(json.loads(path.read_text())) == 10_001


def test_a_file_has_no_formula_and_its_notes_reach_the_user(query, tmp_path):
    assert "waived" in query(QUERY, "--out", path := tmp_path / "out.csv").err
    assert path.read_text(encoding="utf-8-sig").splitlines() == ["inv,amount", "'=B1,1200", "A,900", "C,85", "D,waived"]
    query(QUERY, "--out", path := tmp_path / "out.xlsx")
    rows, notes = openpyxl.load_workbook(path)
    assert list(rows.values)[1:] == [tuple(row.values()) for row in ROWS]
    assert rows["A2"].data_type == "s"
    assert "waived" in notes["A2"].value


def test_a_file_that_exists_is_not_written_over(query, tmp_path):
    (path := tmp_path / "mine.csv").write_text("mine")
    assert "is there already" in query(QUERY, "--out", path).err
    assert path.read_text() == "mine"
