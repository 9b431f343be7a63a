import subprocess
import sys

import pytest

from glimmer_desktop.ledger.records import Change
from glimmer_desktop.workspace import sql
from glimmer_desktop.workspace.computing import computed
from glimmer_desktop.workspace.store import Workspace, WorkspaceError

TICKETS = """id;customer;opened;Order Total;group;status;zip
1;C1;13/01/2026 09:30;1.200,50;billing;Open;00712
2;C2;02/02/2026;99;billing;closed;10115
10;C1;31/12/2025;5;it's;open;02134
11;C3;;n/a;tech;pending;10115
"""
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@pytest.fixture
def tickets(add):
    add("order.json", '[{"id": "C1", "name": "Émile", "tags": ["vip", "eu"]}, {"id": "C2", "name": "Bo", "tags": []}]')
    return add("tickets.csv", TICKETS)


@pytest.fixture
def ask(workspace, tickets):
    return lambda query: [tuple(row.values()) for row in sql.select(workspace, query, 100, 0).rows]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("SELECT count(*) FROM tickets", [(4,)]),
        ("select COUNT(*) from TICKETS;", [(4,)]),
        ("-- all\nSELECT count(*) FROM tickets; -- that's it\n", [(4,)]),
        ("SELECT count(*) /* ; */ FROM tickets -- no line end", [(4,)]),
        ("SELECT ';', '--', 'say \"hi\"'", [(";", "--", 'say "hi"')]),
        ("SELECT id FROM tickets ORDER BY id DESC LIMIT 3 OFFSET 1", [(10,), (2,), (1,)]),
        ("SELECT id FROM tickets WHERE opened IS NOT NULL ORDER BY opened", [(10,), (1,), (2,)]),
        ('SELECT sum("Order Total"), count([order total]), max(`Order Total`) FROM tickets', [(1304.5, 3, 1200.5)]),
        ('SELECT "Order Total" / 2 FROM tickets WHERE id = 10', [(2.5,)]),
        ("SELECT id FROM tickets WHERE \"Order Total\" > '100' OR id = '2'", [(1,), (2,)]),
        ("SELECT zip FROM tickets WHERE zip = '00712' OR zip = 10115", [("00712",), ("10115",), ("10115",)]),
        ("SELECT id FROM tickets WHERE status = 'open'", [(1,), (10,)]),
        ("SELECT count(*) FROM tickets GROUP BY status ORDER BY status", [(1,), (2,), (1,)]),
        ("SELECT julianday('2026-02-12') - julianday(opened) FROM tickets WHERE id = 2", [(10,)]),
        ("SELECT strftime('%Y-%m', opened) FROM tickets WHERE opened LIKE '2025%'", [("2025-12",)]),
        ("SELECT id FROM tickets WHERE opened > '2026-01-13T09:00:00Z'", [(1,), (2,)]),
        ("SELECT id FROM tickets WHERE opened >= '2026-02-02 00:00:00'", [(2,)]),
        ("SELECT id FROM tickets WHERE \"group\" LIKE '%''S'", [(10,)]),
        ("SELECT id FROM \"order\" WHERE name LIKE 'é_IL%'", [("C1",)]),
        ("SELECT id FROM \"order\" WHERE name NOT LIKE '%é%'", [("C2",)]),
        ("SELECT group, count(*) FROM tickets GROUP BY group ORDER BY 2 DESC LIMIT 1", [("billing", 2)]),
        ("SELECT order.name FROM order ORDER BY name", [("Bo",), ("Émile",)]),
        ("WITH big AS (SELECT * FROM tickets WHERE id > 2) SELECT count(*) FROM big", [(2,)]),
        ("WITH tickets AS (SELECT 7 AS n) SELECT n FROM tickets", [(7,)]),
        (f"{ENDLESS} SELECT i FROM n LIMIT 2", [(1,), (2,)]),
        ('SELECT t.id, o.id FROM tickets t JOIN "order" o ON o.id = t.customer ORDER BY 1 DESC LIMIT 1', [(10, "C1")]),
        ('SELECT t.id FROM tickets t LEFT JOIN "order" o ON o.id = t.customer WHERE o.id IS NULL', [(11,)]),
        ("SELECT count(*) FROM tickets a JOIN tickets b USING (status)", [(6,)]),
        ("SELECT id, rank() OVER (ORDER BY opened DESC) FROM tickets ORDER BY 2 LIMIT 1", [(2, 1)]),
        ('SELECT id FROM tickets WHERE id = 1 UNION ALL SELECT count(*) FROM "order"', [(1,), (2,)]),
        ('SELECT value FROM "order", json_each(tags)', [("vip",), ("eu",)]),
        ("SELECT 0.1 + 0.2, 1e999, x'61', 99999999999.01", [(0.3, "inf", "a", 99999999999.01)]),
    ],
)
def test_a_query_as_a_model_writes_it_gives_the_right_rows(ask, query, rows):
    assert ask(query) == rows


def test_every_column_of_a_result_has_a_name_of_its_own(workspace, tickets):
    query = 'SELECT count(*), sum("Order Total"), a.id, b.id FROM tickets a, "order" b'
    assert list(sql.select(workspace, query, 1, 0).rows[0]) == ["count(*)", 'sum("Order Total")', "id", "id:1"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('SELECT "custmer" FROM tickets', 'no such column: custmer.*tickets\\("id", "customer"'),
        ("SELECT id FROM tickets WHERE \"statu\" <> 'open'", "no such column: statu"),
        ('SELECT id FROM tickets WHERE status = "open"', "text in single quotes"),
        ("SELECT * FROM tikets", "no such table: tikets"),
        ("SELECT 'open", "SQL error"),
        ('SELECT "id FROM tickets', "SQL error"),
        ("SELECT 1) UNION SELECT (2", "bracket"),
        ("SELECT 1\0", "NUL"),
        ("", "Only one SQLite SELECT"),
    ],
)
def test_a_mistake_is_an_error_that_says_what_there_is(ask, query, message):
    with pytest.raises(WorkspaceError, match=message):
        ask(query)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM tickets",
        "SELECT 1; DELETE FROM records_2",
        "WITH x AS (SELECT 1) DELETE FROM records_2",
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "PRAGMA user_version = 9",
        "SELECT load_extension('{file}')",
        "SELECT writefile('{file}', 'x')",
        "SELECT * FROM pragma_database_list",
        "SELECT sum(c3) FROM records_2",
        "SELECT about FROM collections",
        "SELECT count(*) FROM journal",
        "SELECT sql FROM sqlite_schema",
    ],
)
def test_sql_can_only_read_collections(ask, tmp_path, query):
    with pytest.raises(WorkspaceError):
        ask(query.format(file=tmp_path / "made"))
    assert ask("SELECT count(*) FROM tickets") == [(4,)]
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("name", ["journal", "collections", "records_1", "select"])
def test_a_collection_may_have_any_name(workspace, add, name):
    add(f"{name}.csv", "from,n\nAnn,2\n")
    assert sql.select(workspace, f'SELECT "from", count(*) AS n FROM "{name}"', 1, 0).rows == [{"from": "Ann", "n": 1}]


@pytest.mark.parametrize(
    "query", ["SELECT count(*) FROM n", "SELECT i FROM n", "SELECT max(hex(zeroblob(7e6 + i % 2))) FROM n"]
)
def test_an_endless_query_is_stopped_and_the_workspace_goes_on(ask, monkeypatch, query):
    with monkeypatch.context() as patch, pytest.raises(WorkspaceError, match=r"stopped after 0\.1 seconds"):
        patch.setattr(sql, "TIME_LIMIT", 0.1)
        ask(f"{ENDLESS} {query}")
    assert ask("SELECT count(*) FROM tickets") == [(4,)]


def test_a_query_cannot_fill_the_memory():
    # In a process of its own, since a limit that is quick to reach could not be lifted again.
    program = (
        "from glimmer_desktop.workspace import sql, store; import sys; sql.MEMORY_LIMIT = 30_000_000; "
        "sql.select(store.Workspace.of({}), sys.argv[1], 1, 0)"
    )
    query = f"{ENDLESS} SELECT hex(zeroblob(10000)), i FROM (SELECT i FROM n LIMIT 10000) ORDER BY i DESC"
    ended = subprocess.run([sys.executable, "-c", program, query], capture_output=True, text=True)
    assert "WorkspaceError: The query needs too much memory" in ended.stderr


def test_a_value_and_a_page_are_bounded_in_length(ask):
    with pytest.raises(WorkspaceError, match="too big"):
        ask("SELECT zeroblob(100000000)")
    assert len(ask(f"{ENDLESS} SELECT zeroblob(15000000) FROM n LIMIT 5")) == 3


@pytest.mark.parametrize("total", [0, 5, 10_005, 10_006, 30_000])
def test_a_page_states_the_total(workspace, total):
    found = sql.select(workspace, f"{ENDLESS} SELECT i FROM n LIMIT {total}", 2, 3)
    assert found.total == total
    assert found.rows == ([{"i": 4}, {"i": 5}] if total else [])


@pytest.mark.parametrize(
    "query",
    [
        "SELECT count(*) AS n FROM a JOIN b ON a.other = b.id",
        "SELECT count(*) AS n FROM a, b WHERE a.other = b.id",
        "SELECT count(*) AS n FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.id = a.other)",
        "SELECT sum((SELECT count(*) FROM b WHERE b.id = a.other)) AS n FROM a",
        "WITH c AS (SELECT * FROM b) SELECT count(*) AS n FROM a LEFT JOIN c ON c.id = a.other",
    ],
)
def test_a_join_does_not_compare_every_pair_of_records(workspace, add, query):
    for name in "ab":
        add(f"{name}.csv", "id,other\n" + "".join(f"K{number},K{number}\n" for number in range(2000)))
    steps = []
    workspace.database.set_progress_handler(lambda: steps.append(1), 2000)
    assert sql.select(workspace, query, 1, 0).rows == [{"n": 2000}]
    assert len(steps) < 200


def test_words_written_into_a_column_of_numbers_are_not_zero(workspace, tickets, ask):
    for key, value in (("1", "waived"), ("2", 12.5), ("10", "7.25")):
        before = workspace.get(tickets, key)
        workspace.apply([Change("tickets", key, before, before | {"Order Total": value})])
    assert ask('SELECT "Order Total" FROM tickets') == [("waived",), (12.5,), (7.25,), ("n/a",)]
    assert ask('SELECT min("Order Total") FROM tickets') == [(7.25,)]


@pytest.mark.parametrize(
    ("condition", "keys"),
    [
        ("status = 'open' -- in any case", ["1", "10"]),
        ("WHERE group = 'billing' AND \"Order Total\" < 100;", ["2"]),
        ("tickets.opened < '2026-01-01'", ["10"]),
        ("customer IN (SELECT id FROM \"order\" WHERE name = 'Bo')", ["2"]),
        ("id IN (SELECT id FROM tickets ORDER BY id DESC LIMIT 2)", ["10", "11"]),
        ("0", []),
    ],
)
def test_a_condition_gives_its_records_as_they_are_written(workspace, tickets, condition, keys):
    assert computed(workspace, tickets, condition, {}, 10).records == [workspace.get(tickets, key) for key in keys]


@pytest.mark.parametrize("condition", ["", "\"statu\" <> 'open'", "0) OR (1", "1; DELETE FROM records_2", "true"])
def test_a_wrong_or_too_wide_condition_matches_nothing(workspace, tickets, condition):
    with pytest.raises(WorkspaceError):
        computed(workspace, tickets, condition, {}, 3)


def test_records_that_came_from_no_file_can_be_queried():
    workspace = Workspace.of({"staff list": [{"id": 1, "on": True, "boss": {"name": "Ann"}}, {"id": 2, "on": False}]})
    query = 'SELECT id, json_extract(boss, \'$.name\') AS boss FROM "staff list" WHERE "on" = true'
    assert sql.select(workspace, query, 5, 0).rows == [{"id": 1, "boss": "Ann"}]


@pytest.mark.parametrize("total", ["sum(price)", 'AVG(p."Price")', "total( [price] )"])
def test_text_is_not_summed_as_if_it_were_numbers(workspace, add, total):
    add("prices.csv", "id,price,code\n1,$100,007\n2,€100,010\n")
    with pytest.raises(WorkspaceError, match="price is text"):
        sql.select(workspace, f"SELECT {total} FROM prices p", 1, 0)
    query = (
        "SELECT sum(code) AS codes, sum(CAST(substr(price, 2) AS REAL)) AS bare, sum(price = '$100') AS n FROM prices"
    )
    assert sql.select(workspace, query, 1, 0).rows == [{"codes": 17, "bare": 200, "n": 1}]
