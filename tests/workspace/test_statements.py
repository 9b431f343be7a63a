"""Ordinary questions about files as banks, payment providers and survey tools export them."""

import pytest

from glimmer_desktop.workspace.kinds import COMMA, POINT, reading
from glimmer_desktop.workspace.sql import select
from glimmer_desktop.workspace.store import WorkspaceError
from tests.workspace.imported import imported

SIDES = "day,debit,credit,fee\n2026-03-13,12.50,,1\n2026-03-14,,300.00,2\n2026-03-15,45.00,,4\n"
PAYMENTS = "day,currency,gross\n2026-03-13,GBP,12.50\n2026-03-14,USD,50.00\n2026-03-15,GBP,5.00\n"
VISITS = "page,views\nTotal,{}\n/a,1000\n/b,456\n/c,123\n"


@pytest.fixture
def ask(workspace, add):
    def run(text, sql):
        add("t.csv", text)
        return select(workspace, sql, 100, 0)

    return run


@pytest.mark.parametrize("figure", ["sum(credit - debit)", "sum(fee + abs(debit) * 2)", "max((fee - debit))"])
def test_arithmetic_across_columns_says_what_empty_cells_leave_out(ask, figure):
    assert any("debit is empty in 1 record." in note for note in ask(SIDES, f"SELECT {figure} FROM t").notes)


@pytest.mark.parametrize(
    "figure", ["sum(coalesce(credit, 0) - coalesce(debit, 0))", "sum(credit) - sum(debit)", "sum(debit * 2)"]
)
def test_arithmetic_that_loses_nothing_has_no_note(ask, figure):
    assert ask(SIDES, f"SELECT {figure} FROM t").notes == []


def test_a_sum_across_currencies_says_so(ask):
    assert "currency names several currencies" in ask(PAYMENTS, "SELECT sum(gross) FROM t").notes[0]


def test_a_sum_for_each_currency_has_no_note(ask):
    assert ask(PAYMENTS, "SELECT currency, sum(gross) FROM t GROUP BY 1").notes == []


def test_a_sum_in_one_currency_has_no_note(ask):
    assert ask(PAYMENTS.replace("USD", "GBP"), "SELECT sum(gross) FROM t").notes == []


def test_a_sum_that_takes_in_a_closing_balance_says_so(ask):
    found = ask(SIDES + "Kontostand,,5930.00,\n", "SELECT sum(credit) FROM t")
    assert "The last record has a label and no date in day" in found.notes[0]


@pytest.mark.parametrize(("label", "notes"), [("Closing balance", 1), ("Total: Search", 1), ("Total Energies", 0)])
def test_a_sum_that_takes_in_a_row_called_a_total_says_so(ask, label, notes):
    text = f"text,amount\nShop,-40.00\nTea,-3.10\n{label},956.90\nBus,-2.00\n"
    assert len(ask(text, "SELECT sum(amount) FROM t").notes) == notes


@pytest.mark.parametrize("condition", ["done = 1", "done = TRUE", "done IS TRUE", "done"])
def test_true_as_a_word_is_not_missed_in_silence(ask, condition):
    assert "done is text" in ask("n,done\n5,TRUE\n7,FALSE\n", f"SELECT n FROM t WHERE {condition}").notes[0]


def test_hours_that_pass_for_times_of_day_get_the_remedy(ask):
    with pytest.raises(WorkspaceError, match="records kind Test t hours duration"):
        ask("who,hours\nAnn,7:30\nBo,8:15\n", "SELECT sum(hours) FROM t")


def test_the_total_of_a_single_row_is_left_out():
    text = "region,item,amount\nN,a,10.5\nN,b,20\nN Total,,30.5\nS,c,7\nS Total,,7\nGrand Total,,37.5\n"
    assert imported(text).column("item") == ["a", "b", "c"]


def test_a_note_does_not_call_empty_what_is_counted():
    notes = imported("what;amount\nx;12,50\ny;7,25\nw;3.10\nv;4,00\n").notes
    assert "'3.10' (line 4) is spelt unlike the others, and is read as 3.1" in notes


def test_a_number_in_a_date_function_has_a_note(ask):
    assert "day is a number" in ask("day,n\n20260313,1\n20260314,2\n", "SELECT date(day) FROM t").notes[0]


def test_bands_of_age_can_be_ordered(ask):
    found = ask("who,age\nr1,25-34\nr2,65+\nr3,18-24\n", "SELECT age FROM t ORDER BY age")
    assert [row["age"] for row in found.rows] == ["18-24", "25-34", "65+"]


def test_a_total_above_its_rows_is_left_out():
    assert imported(VISITS.format(1579)).column("page") == ["/a", "/b", "/c"]


def test_a_first_total_that_does_not_add_up_is_named():
    assert "Kept as a record: line 2" in imported(VISITS.format(2000)).notes


@pytest.mark.parametrize(
    ("kind", "cell", "number"),
    [
        (COMMA, "1.200,- €", 1200),
        (COMMA, "-300,--", -300),
        (COMMA, "300,00-", -300),
        (POINT, "CHF 1'200.–", 1200),
        (COMMA, "+2 400,00", 2400),
        (POINT, "12.50+", 12.5),
        (POINT, "-12.50+", None),
        (POINT, "65+", None),
        (POINT, "+33 612 345 678", None),
    ],
)
def test_money_is_read_with_a_dash_for_cents_or_a_plus(kind, cell, number):
    assert reading(kind, cell) == number


@pytest.mark.parametrize("cell", ["~{ab~}", "a\x0bb\x0bc", "a\x1db"])
def test_plain_text_with_unusual_characters_is_read_as_it_is(cell):
    assert imported(f"id,note\n1,{cell}\n2,x\n").column("note") == [cell, "x"]


@pytest.mark.parametrize("name", ["Åsa", "Niño", "Straße"])
def test_one_accent_does_not_suggest_a_rare_encoding(name):
    text = f"id,name,amount\r\n1,{name},12.50\r\n2,Smith,3.00\r\n"
    assert imported(text.encode("cp1252")).column("name") == [name, "Smith"]
