import pytest

from glimmer_desktop.workspace.fitting import examples_of, fitted
from glimmer_desktop.workspace.store import WorkspaceError

BILLS = "id;due;fee;price;cut;units;note\nA;13/01/2026;1.200,50;12,00 €;12%;3;x\nB;02/02/2026;99;-5,50 €;7,5%;4;y\n"


@pytest.fixture
def fit(workspace, add):
    bills = add("bills.csv", BILLS)
    return lambda field, value: fitted(bills, field, value, examples_of(workspace, bills, field))


@pytest.mark.parametrize(
    ("field", "value", "stored"),
    [
        ("fee", 12.5, "12,5"),
        ("fee", 1.234, "1,234"),
        ("fee", "12.5", "12,5"),
        ("fee", " 1.300,25 ", "1.300,25"),
        ("fee", "", ""),
        ("fee", None, None),
        ("price", -7, "-7,00 €"),
        ("price", "8,125", "8,125 €"),
        ("price", "EUR 9", "EUR 9"),
        ("cut", 5, "5%"),
        ("cut", "5 %", "5 %"),
        ("cut", "0.5%", "0,5%"),
        ("units", 2.5, 2.5),
        ("units", "7", "7"),
        ("due", "2026-03-04", "2026-03-04"),
        ("due", "04/03/2026", "04/03/2026"),
        ("note", "anything", "anything"),
    ],
)
def test_a_value_is_spelt_as_its_column_reads_it(fit, field, value, stored):
    assert fit(field, value) == stored


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("fee", "fee * 1.05", "fee holds numbers, and “fee \\* 1.05” is not one"),
        ("fee", "n/a", "holds numbers"),
        ("fee", True, "holds numbers"),
        ("fee", [1], "holds numbers"),
        ("fee", "1.234", "Write 1234 or 1,234"),
        ("fee", "5%", "plain numbers"),
        ("price", "$5", "price is in EUR"),
        ("cut", 0.05, "Write 5% or 0.05%"),
        ("due", "next week", "holds dates"),
        ("due", "2026-02-31", "holds dates"),
        ("due", "03/13/2026", "holds dates"),
        ("due", 20260304, "holds dates"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(fit, field, value, message):
    with pytest.raises(WorkspaceError, match=message):
        fit(field, value)
