import csv
import json
from datetime import datetime

import openpyxl
import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.workspace.exporting import export_collection, export_table

BILLS = "id;due;amount;zip\nA;13/01/2026;1.200,50 €;00712\nB;02/02/2026;99 €;10115\nC;31/12/2025;5 €;02134\n"


def keys_in(path):
    if path.suffix == ".xlsx":
        return [row[0] for row in openpyxl.load_workbook(path).active.values][1:]
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".json":
        return [record["id"] for record in json.loads(text)]
    if path.suffix == ".jsonl":
        return [json.loads(line)["id"] for line in text.splitlines()]
    return [row["id"] for row in csv.DictReader(text.splitlines(), delimiter="\t" if path.suffix == ".tsv" else ",")]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl", ".xlsx"])
@pytest.mark.parametrize(("numbers", "keys"), [([3, 1], ["C", "A"]), ([], []), (None, ["A", "B", "C"])])
def test_just_the_given_rows_are_written_in_their_order(workspace, add, tmp_path, suffix, numbers, keys):
    add("bills.csv", BILLS)
    export_collection(workspace, "bills", path := tmp_path / f"out{suffix}", numbers)
    assert keys_in(path) == keys


def test_a_workbook_has_numbers_with_their_unit_and_dates_and_keeps_leading_zeros(workspace, add, tmp_path):
    add("bills.csv", BILLS)
    export_collection(workspace, "bills", path := tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(path).active
    assert [cell.value for cell in sheet[2]] == ["A", datetime(2026, 1, 13), 1200.5, "00712"]
    assert "EUR" in sheet["C2"].number_format


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "https://example.com", "<r><t>a</t></r>", "<r>&</r>", "007"])
def test_text_in_a_workbook_stays_text(tmp_path, text):
    export_table(path := tmp_path / "out.xlsx", [text], [[text]], [text])
    cells = [row[0] for sheet in openpyxl.load_workbook(path) for row in sheet.rows]
    assert [cell.value for cell in cells] == [text, text, "Notes", text]
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_value_too_long_for_a_workbook_is_refused_and_nothing_is_left(tmp_path):
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(BadInputError, match="Row 2 has a value of more than 32,767"):
        export_table(folder / "out.xlsx", ["text"], [["x" * 40_000]], [])
    assert list(folder.iterdir()) == []
