"""Workbooks, JSON and folders."""

import io
import json
import re
import zipfile
from contextlib import suppress
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.workspace.importing import sources
from tests.workspace.imported import all_imported, imported, refusal

ROWS = [["name", "amount"], ["Ann", 1], ["Bo", 2]]
RECORDS = [{"id": "a", "n": 1}, {"id": "b", "n": 2}]


def workbook(rows=ROWS, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def open_document(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(cell.format, cells))}'
        '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
        for times, cells in rows
    )
    body = f'<office:body><office:spreadsheet><table:table table:name="S">{table}</table:table></office:spreadsheet>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:body></office:document-content>",
        }
    )


def test_a_workbook_s_cells_read_as_a_spreadsheet_shows_them():
    cells = {
        "007": "007",
        7.0: "7",
        0.1 + 0.2: "0.3",
        1.23456789012346e19: "12345678901234600000",
        True: "TRUE",
        date(2026, 3, 4): "2026-03-04",
        datetime(2026, 3, 4, 9, 30): "2026-03-04 09:30:00",
        time(9, 30): "09:30:00",
        timedelta(hours=26, minutes=5): "26:05:00",
    }
    found = imported(workbook([list("abcdefghi"), list(cells)]), "a.xlsx")
    assert found.table[1] == list(cells.values())


def test_a_workbook_s_true_numbers_are_never_read_as_thousands():
    found = imported(workbook([["weight", "fee"], [1.234, "0,5"]]), "a.xlsx", decimal="comma")
    assert found.typed == [{"weight": 1.234, "fee": 0.5}]


def test_a_table_is_found_anywhere_on_its_sheet_and_rows_are_named_as_the_sheet_numbers_them():
    rows = [[], [None, "Sales in March"], [], *([None, *row] for row in ROWS), [None, "Total", 3]]
    found = imported(workbook(rows), "a.xlsx")
    assert found.typed == [{"name": "Ann", "amount": 1}, {"name": "Bo", "amount": 2}]
    assert "as a total: row 7 of Sheet" in found.notes


def test_text_merged_over_several_rows_stands_for_each_of_them_but_an_amount_counts_once():
    rows = [[], [None, "name", "amount"], [None, "Ann", 1], [], [None, "Bo", 3]]
    found = imported(workbook(rows, lambda book: [book.active.merge_cells(at) for at in ("B3:B4", "C3:C4")]), "a.xlsx")
    assert found.column("name") == ["Ann", "Ann", "Bo"]
    assert found.column("amount") == [1, None, 3]
    assert "merged over several rows (row 3 of Sheet)" in found.notes


def test_every_sheet_becomes_a_collection_or_is_named_as_left_out(tmp_path):
    def change(book):
        book.create_sheet("Cover", 0).append(["Made by Finance"])
        emails, old = book.create_sheet("Emails"), book.create_sheet("Old")
        for cell in ("email", "ann@example.com"):
            emails.append([cell])
            old.append([cell])
        old.sheet_state = "hidden"

    (path := tmp_path / "Shop.xlsx").write_bytes(workbook(change=change))
    found = all_imported(path)
    assert {name: len(table.records) for name, table in found.items()} == {"shop": 2, "shop_emails": 1}
    assert "hidden sheet Old" in found["shop"].notes
    assert "sheet Cover" in found["shop"].notes


@pytest.mark.parametrize(
    ("cell", "message"),
    [("XFD1048576", "row 1,048,576 and column 16,384"), ("A1000000", "row 1,000,000"), ("XFD1", "column 16,384")],
)
def test_a_workbook_with_one_cell_far_away_is_refused_whatever_size_it_claims(cell, message):
    parts = parts_of(workbook(change=lambda book: book.active.__setitem__(cell, "x")))
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b'<dimension ref="A1:', b'<dimension ref="A1:B3" was="')
    assert message in refusal(zipped(parts), "a.xlsx")


def with_formula(cell):
    parts, sheet = parts_of(workbook([*ROWS, ["Cy", "=B2+B3"]])), "xl/worksheets/sheet1.xml"
    parts[sheet], count = re.subn(rb'<c r="B4".*?</c>', b'<c r="B4"' + cell + b"</c>", parts[sheet])
    assert count == 1
    return zipped(parts)


@pytest.mark.parametrize("result", [b"", b"<v/>", b"<v></v>", b"<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_refused(result):
    message = refusal(with_formula(b"><f>B2+B3</f>" + result), "a.xlsx")
    assert "cell B4 of Sheet: its formula was saved without a result" in message


@pytest.mark.parametrize(("cell", "value"), [(b"><f>B2+B3</f><v>3</v>", 3), (b' t="str"><f>""</f><v></v>', None)])
def test_a_formula_reads_as_its_saved_result(cell, value):
    assert imported(with_formula(cell), "a.xlsx").column("amount") == [1, 2, value]


def test_a_formula_on_a_hidden_sheet_needs_no_result():
    def change(book):
        book.create_sheet("Old").append(["=1+1"])
        book["Old"].sheet_state = "hidden"

    assert imported(workbook(change=change), "a.xlsx").column("amount") == [1, 2]


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    content = workbook(change=lambda book: setattr(book.active["XFD1048576"], "number_format", "0.00"))
    assert imported(content, "a.xlsx").column("amount") == [1, 2]


def test_an_open_document_is_sized_by_its_values():
    assert imported(open_document((1, "ab"), (1, "cd"), (1_000_000, "")), "a.ods").records == [{"a": "c", "b": "d"}]
    assert "row 1,000,002" in refusal(open_document((1, "ab"), (1_000_000, ""), (1, "cd")), "a.ods")


WORKBOOK = parts_of(workbook())


@settings(max_examples=60)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", None]), st.randoms(use_true_random=False))
def test_a_damaged_workbook_gives_a_table_or_a_message(part, draw):
    content = bytearray(WORKBOOK[part] if part else zipped(WORKBOOK))
    content[-draw.randrange(1, 500)] = draw.choice(b'09AZ<>"\0\xff')
    with suppress(BadInputError):
        assert imported(zipped(WORKBOOK | {part: bytes(content)}) if part else bytes(content), "a.xlsx").records


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(RECORDS)),
        ("a.json", "\ufeff" + json.dumps({"count": 2, "data": {"items": RECORDS}}, indent=1)),
        ("a.json", json.dumps({"a": {"n": 1}, "b": {"n": 2}})),
        ("a.json", json.dumps({"columns": ["id", "n"], "data": [["a", 1], ["b", 2]]})),
        ("a.json", json.dumps({"id": {"0": "a", "1": "b"}, "n": {"0": 1, "1": 2}})),
        ("a.json", json.dumps({"id": ["a", "b"], "n": [1, 2]})),
        ("a.json", json.dumps({"count": 2, "data": {"id": ["a", "b"], "n": [1, 2]}})),
        ("a.json", json.dumps({"columns": ["id", "n"], "index": [0, 1], "data": [["a", 1], ["b", 2]]})),
        ("a.json", json.dumps({"columns": ["n"], "index": ["a", "b"], "data": [[1], [2]]})),
        ("a.json", json.dumps({"schema": {"fields": [{"name": "id"}, {"name": "n"}]}, "data": RECORDS})),
        ("a.json", json.dumps({"data": {"count": 2, "items": RECORDS}, "meta": {"count": 2}})),
        ("a.json", json.dumps({"data": {"kind": "x", "items": RECORDS}, "meta": {"kind": "y"}})),
        ("a.json", json.dumps({"tickets": {"total": 2, "rows": RECORDS}, "summary": {"total": 2}})),
        ("a.json", json.dumps({"items": RECORDS, "tags": ["x", "y"]})),
        ("a.json", "\ufeff" + json.dumps(RECORDS, indent=1)),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl", json.dumps(RECORDS)),
    ],
)
def test_records_are_found_in_json_of_any_usual_shape(name, text):
    assert imported(text, name).records == RECORDS


@pytest.mark.parametrize(
    ("keys", "rest"),
    [(["1", "2"], ["x", "y"]), (["T-7", "T-9"], ["x", "y"]), (["Ann Lee", "Bo Ek"], [5, 7.5]), (["3"], ["x"])],
)
def test_json_keyed_by_row_and_then_column_reads_like_the_reverse(keys, rest):
    by_column = {"city": dict.fromkeys(keys, "Oslo"), "other": dict(zip(keys, rest, strict=True))}
    by_row = {key: {name: column[key] for name, column in by_column.items()} for key in keys}
    for value in (by_column, by_row) if len(keys) > 1 else (by_column,):
        found = imported(json.dumps(value), "a.json")
        assert found.records == [{"id": key} | by_row[key] for key in keys]
        assert found.notes == ""


@pytest.mark.parametrize(
    "value",
    [
        {"Ann": {"2025": 5, "2026": 6}, "Bo": {"2025": 7, "2026": 8}},
        {"ann": {"age": 3, "pets": [{"name": "Rex"}]}, "bo": {"age": 4}},
        {"1": {"total": 3, "items": [{"n": 1}]}, "2": {"total": 4, "items": [{"n": 2}]}},
    ],
)
def test_records_keyed_by_id_may_have_years_for_fields_and_lists_inside(value):
    assert imported(json.dumps(value), "a.json").records == [{"id": key} | fields for key, fields in value.items()]


def test_json_that_may_be_keyed_either_way_says_how_it_was_read():
    value = {"city": {"Ann": "Oslo", "Bo": "Rome"}, "team": {"Ann": "red", "Bo": "blue"}}
    assert "such as 'city', is read as a record" in imported(json.dumps(value), "a.json").notes


def test_a_field_that_first_appears_far_down_in_json_is_kept():
    records = [{"id": number} for number in range(5000)] + [{"id": 5000, "late": "x"}]
    assert imported(json.dumps(records), "a.json").records == records


def test_json_values_keep_their_types_and_a_missing_field_stays_missing():
    records = [
        {"id": 12345678901234567890123, "on": True, "tags": ["a"], "fee": 1.5, "note": None, "city": " Oslo "},
        {"id": 2, "fee": "1,200.50", "city": "Oslo"},
    ]
    found = imported(json.dumps(records), "a.json")
    assert json.dumps(found.records) == json.dumps(records)
    assert found.collection.key == "id"
    assert [list(row.values()) for row in found.typed] == [
        ["12345678901234567890123", 1, '["a"]', 1.5, None, "Oslo"],
        [2, None, None, 1200.5, None, "Oslo"],
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", " ", "it is empty"),
        ("a.json", '{"items": []}', "it holds no records"),
        ("a.json", '[{"a": 1},\n...]', "line 2, column 1: this is not JSON"),
        ("a.json", '[{"a": 1}, 5]', "record 2: 5 is not an object"),
        ("a.jsonl", '{"a": 1}\n\n{"a": }\n', "line 3, column 7"),
        ("a.json", '[{"a": 1e999}]', "this JSON cannot be read"),
        ("a.json", '[{"a": "\\ud800"}]', "this JSON cannot be read"),
        pytest.param("a.json", '[{"a": ' + "[" * 200 + "]" * 200 + "}]", "nested too deeply", id="deep"),
        ("a.xlsx", b"PK\3\4 and no more", "cannot be read as a workbook"),
        ("a.pdf", b"%PDF-1.7\n\0\1\2", "this kind of file cannot be imported"),
    ],
)
def test_a_file_of_another_format_that_cannot_be_read_gets_a_message(name, text, message):
    assert message in refusal(text, name)


@pytest.mark.parametrize("ids", [["a", "a"], ["a", ""], ["a", None], [1, "1"], [True, False], [1.5, 1e20]])
def test_ids_that_cannot_tell_records_apart_give_way_to_row_numbers(ids):
    found = imported(json.dumps([{"id": key} for key in ids]), "a.json")
    assert found.collection.key == "row"
    assert [record["id"] for record in found.records] == ids
    assert "told apart by row number" in found.notes


def test_a_folder_gives_a_record_for_each_text_and_a_collection_for_each_table(tmp_path):
    contents = {
        "policy.md": "Intro\r\n# Refunds\r\nWithin 30 days.\r\n",
        "old/todo.txt": "\tcall\tAnn\nthen rest\n",
        "saved.txt": "name\tamount\nAnn\t1\n",
        ".git/notes.md": "hidden",
        "logo.png": "",
    }
    for name, text in contents.items():
        (path := tmp_path / "Notes v1.2" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    found = all_imported(tmp_path / "Notes v1.2")
    assert {name: table.records for name, table in found.items()} == {
        "notes_v1_2": [
            {"id": "old/todo.txt", "title": "todo", "text": contents["old/todo.txt"]},
            {"id": "policy.md", "title": "Refunds", "text": contents["policy.md"]},
        ],
        "saved": [{"name": "Ann", "amount": "1"}],
    }


@pytest.mark.parametrize(("name", "size"), [("a.csv", 1001), ("a.json", 201), ("a.xlsx", 201), ("a.md", 11)])
def test_a_file_past_its_limit_is_refused_unread(tmp_path, name, size):
    with (path := tmp_path / name).open("wb") as file:
        file.write(workbook() if name == "a.xlsx" else b"[some words]\n" * 20_000)
        file.truncate(size * 10**6)
    with pytest.raises(BadInputError, match=f"larger than the limit of {size - 1:,} MB"):
        all_imported(path)


def test_a_folder_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILES", 2)
    for name in "abc":
        (tmp_path / f"{name}.md").touch()
    with pytest.raises(BadInputError, match="limit of 2 files"):
        all_imported(tmp_path)


def test_with_nobody_to_tell_one_bad_file_keeps_all_of_them_out(workspace, tmp_path):
    (good := tmp_path / "good.csv").write_text("name\nAnn\n")
    (bad := tmp_path / "bad.csv").write_text("name,city\nAnn,Oslo,Rome\n")
    for other in (bad, tmp_path / "missing.csv"):
        with pytest.raises(BadInputError, match=other.name):
            import_files(workspace.name, [good, other])
    assert workspace.collections() == {}
