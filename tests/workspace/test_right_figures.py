"""No query, sort, filter or update treats a quantity as text, or leaves a value out, without saying so.

Each column is drawn as values and then spelt. The oracle works on the values in Python, and never sees the spelling.
"""

import csv
import io
import json
import random
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

import pytest

from glimmer_desktop.tools.effects import Query, UpdateWhere, Use
from glimmer_desktop.workspace.browsing import ordered
from glimmer_desktop.workspace.store import Workspace, WorkspaceError

ODD = ["pending", "waived", "see note", "n/a", "TBD"]
READ = [
    lambda value: f"{value}",
    lambda value: f"{value:,}",
    lambda value: f"£{value:,}",
    lambda value: f"{value:,} €".translate(str.maketrans(",.", ".,")),
]
ARABIC = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")
# No kind need read these. Those with two units have no right sum at all.
UNREAD = [
    lambda value: f"{value} kg",
    lambda value: f"~{value:,}",
    lambda value: f"approx. {value:,}",
    lambda value: f"{value / 1000}k",
    lambda value: f"{value}".translate(ARABIC),
    lambda value: f"{value:,} per month",
    lambda value: f"{value:,}".replace(",", "_"),
    lambda value: f"Ksh{value:,}/=",
    lambda value: f"{'$€'[int(value) % 2]}{value}",
    lambda value: f"net of tax about {value} in all",
]
# Ways to reach the column `amount` under the name `v`.
SOURCES = [
    "(SELECT ref, amount AS v FROM bills)",
    "(SELECT ref, w v FROM (SELECT b.ref, b.\"AMOUNT\" 'w' FROM (SELECT * FROM bills) b))",
    "(WITH c(ref, v) AS (SELECT ref, amount FROM bills) SELECT * FROM c)",
    "(SELECT '' AS ref, NULL AS v WHERE 0 UNION ALL SELECT ref, amount FROM bills)",
    "(SELECT ref, (SELECT amount FROM bills i WHERE i.ref = o.ref) AS v FROM bills o)",
    "(SELECT a.ref, b.amount AS v FROM bills a JOIN bills b USING (ref))",
    "(SELECT ref, CASE WHEN ref != '' THEN coalesce(amount, NULL) END AS v FROM bills)",
    "(SELECT ref, likely(amount) AS v FROM bills)",
    "(SELECT ref, amount + 0 AS v FROM bills)",
    "(SELECT ref, CAST(replace(amount, ',', '') AS REAL) AS v FROM bills)",
    "(SELECT ref, amount AS v FROM (bills JOIN (SELECT 1)))",
    "(SELECT ref, json_extract(json_array(amount), '$[0]') AS v FROM bills)",
]
# Each query over `v`, and its answer from the values by key.
QUESTIONS = {
    "SELECT sum(v) FROM {}": lambda values: [sum(values.values())],
    "SELECT avg(v) FROM {}": lambda values: [sum(values.values()) / len(values)],
    "SELECT max(v) FROM {}": lambda values: [max(values.values())],
    "SELECT ref FROM {} WHERE v > 500 ORDER BY ref": lambda values: [key for key in values if values[key] > 500],
    "SELECT count(*) FROM {} WHERE 90 <= v": lambda values: [sum(value >= 90 for value in values.values())],
    "SELECT count(*) FROM {} WHERE v BETWEEN 0 AND 900": lambda values: [sum(v <= 900 for v in values.values())],
    "SELECT ref, v FROM {} ORDER BY 2 DESC LIMIT 3": lambda values: sorted(values, key=values.get, reverse=True)[:3],
    "SELECT ref FROM (SELECT ref, rank() OVER (ORDER BY v DESC) AS n FROM {}) WHERE n = 1": lambda values: [
        max(values, key=values.get)
    ],
}


class Bills(NamedTuple):
    values: dict
    odd: list
    cells: dict


def drawn(draw, spell, values):
    """Values by key, with some cells odd or empty in their stead."""
    by_key = {f"B-{number:02}": value for number, value in enumerate(values)}
    cells = {key: spell(value) for key, value in by_key.items()}
    for key in draw.sample(sorted(by_key), draw.choice([0, 0, 1, 2])):
        cells[key] = draw.choice([*ODD, ""])
        del by_key[key]
    return Bills(by_key, [cell for cell in cells.values() if cell in ODD], cells)


def amounts(draw):
    wholes = [*draw.sample(range(1, 90), 6), *draw.sample(range(100, 890), 6), *draw.sample(range(1000, 40_000), 8)]
    draw.shuffle(wholes)
    return [Decimal(f"{whole}.{draw.randrange(100):02}") for whole in wholes]


def as_csv(bills):
    text = io.StringIO()
    csv.writer(text).writerows([("ref", "amount"), *bills.cells.items()])
    return text.getvalue()


def asked(workspace, sql):
    planned = Query().plan(Use(workspace, "records.query", {"sql": sql}, 100_000))
    return [next(iter(row.values())) for row in planned.result["rows"]], " ".join(planned.notes)


def check_told_of_odd_cells(bills, notes):
    if bills.odd:
        assert f"{len(bills.odd)} value" in notes
        assert bills.odd[0] in notes


def check_questions(workspace, bills, draw, *, is_read):
    for source in SOURCES:
        for question in draw.sample(sorted(QUESTIONS), 4):
            sql = question.format(source)
            right = [
                item if isinstance(item, str) else pytest.approx(float(item))
                for item in QUESTIONS[question](bills.values)
            ]
            try:
                answer, notes = asked(workspace, sql)
            except WorkspaceError as refusal:
                assert not is_read, f"{sql}: {refusal}"
                assert "amount is text" in str(refusal) or "CAST was given" in str(refusal), sql
                continue
            if is_read:
                assert answer == right, sql
                check_told_of_odd_cells(bills, notes)
            else:
                assert "amount is text" in notes or answer == right, sql


@pytest.mark.parametrize("seed", range(2 * len(READ)))
def test_figures_from_a_spelling_that_is_read_are_right_and_say_what_was_left_out(workspace, add, seed):
    draw = random.Random(seed)
    bills = drawn(draw, READ[seed % len(READ)], amounts(draw))
    collection = add("bills.csv", as_csv(bills))
    check_questions(workspace, bills, draw, is_read=True)

    numbers, notes = ordered(workspace, collection, "", "amount", False)
    keys = [record["ref"] for record in workspace.records_at(collection, numbers)]
    assert keys[: len(bills.values)] == sorted(bills.values, key=bills.values.get)
    check_told_of_odd_cells(bills, " ".join(notes))

    call = {"collection": "bills", "where": "amount > 500 OR amount IS NULL", "compute": {"amount": "amount * 1.05"}}
    planned = UpdateWhere().plan(Use(workspace, "records.update_where", call, 0))
    check_told_of_odd_cells(bills, " ".join(planned.notes))
    workspace.apply(planned.changes)
    raised = {key: float(value * Decimal("1.05") if value > 500 else value) for key, value in bills.values.items()}
    assert asked(workspace, "SELECT amount FROM bills")[0] == [
        raised.get(key, cell or None) for key, cell in bills.cells.items()
    ]


@pytest.mark.parametrize("seed", range(2 * len(UNREAD)))
def test_figures_from_any_other_spelling_are_right_refused_or_noted(workspace, add, seed):
    draw = random.Random(seed)
    bills = drawn(draw, UNREAD[seed % len(UNREAD)], amounts(draw))
    collection = add("bills.csv", as_csv(bills))
    check_questions(workspace, bills, draw, is_read=False)
    assert "amount is text" in " ".join(ordered(workspace, collection, "", "amount", False).notes)

    call = {"collection": "bills", "where": "amount > 500", "changes": {"amount": "0"}}
    with pytest.raises(WorkspaceError, match="amount is text"):
        UpdateWhere().plan(Use(workspace, "records.update_where", call, 0))


@pytest.mark.parametrize("seed", range(8))
def test_the_rule_holds_in_a_scenario_whose_columns_have_no_kinds(seed):
    draw = random.Random(seed)
    spell = [lambda value: json.loads(str(value)), *READ[:3]][seed % 4]
    bills = drawn(draw, spell, amounts(draw))
    workspace = Workspace.of({"bills": [{"id": key, "ref": key, "amount": cell} for key, cell in bills.cells.items()]})
    check_questions(workspace, bills, draw, is_read=seed % 4 == 0)


@pytest.mark.parametrize("seed", range(8))
def test_the_latest_day_is_right_refused_or_noted(workspace, add, seed):
    draw = random.Random(seed)
    form = ["%Y-%m-%d", "%d/%m/%Y", "%B %d, %Y", "%d.%m.%Y", "%d|%m|%Y", "day %j of %Y", "%d %m %Y", "%d/%m '%y"][seed]
    days = [date(2025, 1, 1) + timedelta(offset) for offset in draw.sample(range(700), 20)]
    bills = drawn(draw, lambda day: day.strftime(form), days)
    add("bills.csv", as_csv(bills))
    late = [key for key, day in bills.values.items() if day >= date(2026, 1, 1)]
    for sql, right in (
        ("SELECT ref FROM bills ORDER BY amount DESC LIMIT 1", [max(bills.values, key=bills.values.get)]),
        ("SELECT ref FROM bills WHERE amount >= '2026-01-01'", late),
        ("SELECT ref FROM bills WHERE strftime('%Y', amount) = '2026'", late),
    ):
        try:
            answer, notes = asked(workspace, sql)
        except WorkspaceError as refusal:
            assert seed >= 4, refusal
            continue
        if "amount is text" not in notes:
            assert answer == right, sql
            check_told_of_odd_cells(bills, notes)
