import pytest

from glimmer_desktop.ledger.records import Change
from glimmer_desktop.workspace.sql import select
from glimmer_desktop.workspace.store import Workspace, WorkspaceError

ORDERS = """ref,amount,qty,due,seen,starts,took,price,weight,month,name
A,900.00,7,13/01/2026,2026-03-02 09:30,9:05 AM,1h 30m,$100,12 kg,2026-01,Ann
B,"1,200.00",2,02/02/2026,2026-03-31 18:00,1:30 PM,45m 10s,€20,900 kg,2026-02,Bo
C,85.00,4,31/12/2025,2026-04-01 08:00,11:00 AM,2h 5m,$5,85 kg,2025-12,Cy
D,pending,1,,2026-04-02 08:00,11:30 AM,3h 0m,$7,,2026-02,Di
"""
ODD = "In amount, 1 value is not a number and counts as empty: “pending” (ref D)."


@pytest.fixture
def ask(workspace, add):
    add("orders.csv", ORDERS)
    return lambda sql: select(workspace, sql, 100, 0)


def values_of(found):
    return [tuple(row.values()) for row in found.rows]


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT ref FROM orders WHERE amount > 500", [("A",), ("B",)]),
        ("SELECT sum(amount) FROM orders", [(2185,)]),
        ("SELECT ref, amount AS a FROM orders WHERE amount IS NULL", [("D", "pending")]),
        ("SELECT o.amount FROM orders o JOIN orders p USING (ref) ORDER BY 1 LIMIT 2", [("pending",), (85,)]),
        ("SELECT amount IS DISTINCT FROM 1, amount FROM orders WHERE ref = 'D'", [(1, "pending")]),
        ("SELECT amount, count(*) FROM orders GROUP BY amount ORDER BY 1 LIMIT 1", [(None, 1)]),
    ],
)
def test_a_result_that_rests_on_an_odd_cell_says_so(ask, sql, rows):
    found = ask(sql)
    assert values_of(found) == rows
    assert found.notes == [ODD]


def test_every_column_has_its_odd_cells_as_written_and_no_more_columns(ask):
    found = ask("SELECT * FROM orders WHERE ref = 'D'")
    assert list(found.rows[0]) == ORDERS.partition("\n")[0].split(",")
    assert found.rows[0]["amount"] == "pending"
    assert ODD in found.notes


def test_a_note_follows_a_write(workspace, ask):
    assert ask("SELECT sum(amount) FROM orders").notes == [ODD]
    before = workspace.get(workspace.collection("orders"), "D")
    mended = [Change("orders", "D", before, before | {"amount": 5})]
    with workspace.as_if(mended):
        assert ask("SELECT sum(amount) FROM orders").notes == []
    assert ask("SELECT sum(amount) FROM orders").notes == [ODD]
    workspace.apply(mended)
    assert ask("SELECT sum(amount) FROM orders").notes == []


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT price, weight FROM orders WHERE price = '$5' OR weight LIKE '9%' OR price IN ('€20') ORDER BY name",
        "SELECT price, count(*), count(DISTINCT weight) FROM orders GROUP BY price ORDER BY 2",
        "SELECT sum(price = '$100'), max(length(weight)), group_concat(price) FROM orders",
        "SELECT qty AS price FROM orders ORDER BY price",
        "SELECT sum(price) FROM (SELECT qty AS price FROM orders)",
        "SELECT ref FROM orders WHERE qty > '3' AND due >= '2026' AND starts < '12:00' AND qty != ''",
        "SELECT strftime('%Y-%m', due) AS m FROM orders WHERE due > date('now', '-1 year') GROUP BY m ORDER BY m",
        "SELECT julianday('now') - julianday(due), qty * 2 / 2, CAST(qty / 2 AS INTEGER), qty / 2.0 FROM orders",
        "SELECT max(month) FROM orders WHERE month >= '2026' AND date(seen) <= '2026-03-31' AND seen < '2026-04-01'",
        "SELECT count(*) FILTER (WHERE qty > 2), iif(qty > 2, 'a', 'b'), printf('%d', qty) FROM orders",
        "WITH RECURSIVE n(i) AS (SELECT min(qty) FROM orders UNION SELECT i + 1 FROM n LIMIT 5) SELECT max(i) FROM n",
    ],
)
def test_a_harmless_query_has_no_notes(ask, sql):
    assert ask(sql).notes == []


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT max(price) FROM orders", "price is text, such as “\\$100”, “€20”.*records kind Test orders price"),
        ("SELECT * FROM orders ORDER BY 9", "weight is text"),
        ("SELECT CAST(weight AS REAL) FROM orders", "cannot be cast"),
        ("SELECT date(weight) FROM orders", "cannot be read as a date"),
        ("SELECT price AS p FROM orders WHERE p > '$50'", "price is text"),
        ("SELECT name FROM orders UNION SELECT weight FROM orders ORDER BY name", "weight is text"),
        ("SELECT ref FROM orders WHERE (price, ref) > ('$1', 'A')", "price is text"),
        ("SELECT sum(name) FROM orders", "name is text"),
        ("SELECT sum(CAST(replace(price, '$', '') AS REAL)) FROM orders", "CAST was given text like “€##”"),
        (
            "WITH RECURSIVE r(a, b) AS (SELECT 1, price FROM orders UNION SELECT b, a FROM r) SELECT max(a) FROM r",
            "price is text",
        ),
        ("SELECT ref FROM orders WHERE amount > '1,200'", "amount is a number, and “1,200” is text"),
        ("SELECT ref FROM orders WHERE amount = 'pending'", "IS NULL finds them"),
        ("SELECT 1 FROM orders GROUP BY name HAVING sum(qty) > '3'", "with no quotes"),
        ("SELECT qty * '1,05' FROM orders", "not a number"),
        ("SELECT ref FROM orders WHERE due > '03/04/2026'", "Write it as '2026-03-31'"),
        ("SELECT ref FROM orders WHERE due <= '2026-01'", "Write it as '2026-03-31'"),
        ("SELECT ref FROM orders WHERE due > 2026-01-05", "compared with a number"),
        ("SELECT ref FROM orders WHERE due > date('03/04/2026')", "cannot read"),
        ("SELECT seen - due FROM orders", "julianday"),
        ("SELECT ref FROM orders WHERE strftime('%Y', due) = 2026", "compares text with a number"),
        ("SELECT ref FROM orders WHERE due LIKE '%/01/2026'", "Write it as '2026-03%'"),
        ("SELECT ref FROM orders WHERE amount LIKE '1,2%'", "amount is a number"),
        ("SELECT ref FROM orders WHERE starts > '9:30'", "Write it as '14:30:00'"),
        ("SELECT ref FROM orders WHERE took > '1h'", "a number of seconds"),
        ("SELECT ref FROM orders WHERE month > '01/2026'", "in the same way"),
    ],
)
def test_a_query_that_would_be_wrong_is_refused(ask, sql, message):
    with pytest.raises(WorkspaceError, match=message):
        ask(sql)


@pytest.mark.parametrize(
    ("sql", "rows", "note"),
    [
        ("SELECT sum(qty) / count(*) FROM orders", [(3,)], "remainder is dropped"),
        ("SELECT count(*) FROM orders WHERE qty / 2 > 3", [(0,)], "remainder is dropped"),
        ("SELECT sum(CAST(replace(weight, ' kg', '') AS REAL)) FROM orders", [(997,)], "weight is text"),
        ("SELECT printf('%.1f', weight) FROM orders LIMIT 1", [("12.0",)], "weight is text"),
        ("SELECT count(*) FROM orders WHERE price = 100", [(0,)], "price is text"),
        ("SELECT count(*) FROM orders WHERE weight = due", [(0,)], "weight is text"),
        ("SELECT max('#' || (qty * 2)) FROM orders", [("#8",)], "was made text"),
        ("SELECT max(strftime('%d/%m/%Y', due)) FROM orders", [("31/12/2025",)], "not the order of time"),
        ("SELECT count(*) FROM orders WHERE seen BETWEEN '2026-03-01' AND '2026-03-31'", [(1,)], "midnight"),
        ("SELECT count(*) FROM orders WHERE due = ''", [(0,)], "IS NULL"),
        ("SELECT max(took), max(starts) FROM orders", [(10_800, "13:30:00")], "counted in seconds"),
        ("SELECT max(price) FROM (orders JOIN (SELECT 1))", [("€20",)], "price is text"),
    ],
)
def test_a_query_that_may_be_wrong_has_a_note(ask, sql, rows, note):
    found = ask(sql)
    assert values_of(found) == rows
    assert note in " ".join(found.notes)


def test_a_checked_cast_keeps_its_name(ask):
    assert list(ask("SELECT CAST(substr(price, 2) AS REAL) FROM orders").rows[0]) == ["CAST(substr(price, 2) AS REAL)"]


@pytest.mark.parametrize(
    ("field", "cells"),
    [
        ("ticket", ["T-2", "T-10", "T-104"]),
        ("customer", ["C1", "C2", "C3"]),
        ("where", ["02134", "10115", "89501"]),
        ("where", ["SW1A 1AA", "M1 1AE", "K1A 0B1"]),
        ("postcode", ["1234 AB", "9711 LM"]),
        ("contact", ["+44 20 7946 0958", "(555) 123-4567", "020 7946 0000"]),
        ("phone", ["555 123 456", "12 34 56"]),
        ("contact", ["ann1@example.com", "bo22@example.com"]),
        ("address", ["12 Alder Row", "3 High St"]),
        ("version", ["1.2.3", "1.4.0", "2.0.1"]),
        ("who", ["April", "Ann", "Bo", "山田一郎"]),
    ],
)
def test_labels_are_sorted_with_no_fuss(field, cells):
    workspace = Workspace.of({"t": [{"id": number, field: cell} for number, cell in enumerate(cells)]})
    found = select(workspace, f'SELECT "{field}" FROM t ORDER BY 1', 9, 0)
    assert values_of(found) == [(cell,) for cell in sorted(cells)]
    assert found.notes == []


@pytest.mark.parametrize("cells", [["1.9", "1.10", "1.11"], ["1.2.9", "1.2.10"], ["007", "12", "100"]])
def test_labels_that_sort_out_of_their_order_are_sorted_with_a_note(cells):
    workspace = Workspace.of({"t": [{"id": number, "label": cell} for number, cell in enumerate(cells)]})
    (note,) = select(workspace, "SELECT label FROM t ORDER BY label", 9, 0).notes
    assert "order of its characters" in note


def test_a_column_that_was_read_as_numbers_in_several_currencies_says_so(workspace, ask):
    orders = workspace.collection("orders")
    workspace.describe(orders, kinds=orders.kinds | {"price": "number"})
    assert "price mixes “EUR”, “USD”" in ask("SELECT sum(price) FROM orders").notes[0]


def test_a_model_is_not_given_the_figures_of_a_private_field_in_a_refusal(workspace, ask):
    workspace.mark(workspace.collection("orders"), private=["price"])
    with pytest.raises(WorkspaceError, match="such as “\\$###”, “€##”"):
        select(workspace, "SELECT sum(price) FROM orders", 1, 0, discreet=True)


@pytest.mark.parametrize(
    ("field", "cells", "test"),
    [
        ("release", ["Feb 2026", "Jan 2026"], "1"),
        ("number", ["1,200 pcs", "90 pcs"], "1"),
        ("cost", ["Z100", "Z200"], "cost > 'Z50'"),
    ],
)
def test_what_may_be_a_quantity_under_a_labels_name_or_shape_has_a_note(field, cells, test):
    workspace = Workspace.of({"t": [{"id": number, field: cell} for number, cell in enumerate(cells)]})
    assert select(workspace, f'SELECT max("{field}") FROM t WHERE {test}', 9, 0).notes


def test_quantities_as_text_inside_an_object_are_not_summed_in_silence():
    records = [
        {"id": 1, "paid": {"net": "1,200"}, "size": {"n": 2}},
        {"id": 2, "paid": {"net": "85"}, "size": {"n": 3}},
    ]
    workspace = Workspace.of({"t": records})
    assert "1,200" in select(workspace, "SELECT sum(paid ->> 'net') FROM t", 1, 0).notes[0]
    assert select(workspace, "SELECT sum(json_extract(size, '$.n')) FROM t", 1, 0).notes == []


def test_a_day_that_is_in_no_calendar_is_an_odd_cell():
    days = ["2026-02-31", "2026-02-28T23:00:00Z", "2026-02-30 10:00", "2026-01-01 00:00"]
    workspace = Workspace.of({"t": [{"id": number, "day": day} for number, day in enumerate(days)]})
    found = select(workspace, "SELECT min(day), max(day) FROM t", 1, 0)
    assert values_of(found) == [("2026-01-01", "2026-02-28 23:00:00")]
    assert "2 values are not dates" in found.notes[0]
