"""Numbers and dates: kept as they are written, and read as what they mean."""

from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.ledger.records import Change
from glimmer_desktop.workspace.importing.choices import Choices, QuestionError
from glimmer_desktop.workspace.kinds import (
    COMMA,
    DATES,
    DMY,
    DURATION,
    IN_UTC,
    MDY,
    NUMBERS,
    POINT,
    QUANTITIES,
    TEXT,
    TIME,
    YMD,
    fitting,
    misfits,
    reading,
)
from glimmer_desktop.workspace.sql import select
from tests.workspace.imported import imported


def column_of(*cells, separator=";", **spelling):
    lines = (f'x{separator}"{cell}"' for cell in cells)
    return imported("\n".join([f"name{separator}value", *lines]), **spelling)


@given(
    st.integers(-(10**13), 10**13),
    st.sampled_from([(POINT, ".", ","), (COMMA, ",", ".")]),
    st.sampled_from(["", "own", " ", "\xa0", "\u202f", "'", "’"]),
    st.sampled_from(["{}", "${}", "€ {}", "{} €", "{}%", "{} EUR", "CHF {}", "R$ {}", "{} kr"]),
    st.sampled_from(["-{}", "−{}", "({})"]),
)
def test_any_number_in_any_spelling_reads_as_its_value(cents, marks, group, unit, minus):
    kind, point, own = marks
    whole = f"{abs(cents) // 100:,}".replace(",", own if group == "own" else group)
    text = unit.format(f"{whole}{point}{abs(cents) % 100:02}")
    text = minus.format(text) if cents < 0 else text
    assert fitting(NUMBERS, [text]) == [kind]
    assert reading(kind, text) == cents / 100


DAYS = [
    (YMD, "%Y-%m-%d"),
    (YMD, "%Y/%m/%d"),
    (YMD, "%d %B %Y"),
    (YMD, "%d-%b-%y"),
    (YMD, "%b %d, %Y"),
    (YMD, "%A, %B %d, %Y"),
    (YMD, "%a, %d %b %Y"),
    (DMY, "%d/%m/%Y"),
    (DMY, "%d.%m.%Y"),
    (DMY, "%d.%m.%y"),
    (MDY, "%m/%d/%y"),
    (MDY, "%m-%d-%Y"),
]


@given(
    st.datetimes(datetime(1969, 1, 2), datetime(2068, 12, 30)),
    st.sampled_from(DAYS),
    st.sampled_from(["", " %H:%M:%S", "T%H:%M:%SZ", " %I:%M:%S %p", ", %I:%M:%S\u202f%p", " %H:%M:%S %z"]),
    st.integers(-48, 56),
    st.sampled_from([str, str.upper, str.lower]),
)
def test_any_date_in_any_spelling_reads_as_its_value(moment, day, clock, quarters, case):
    moment = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)) if "%z" in clock else UTC)
    kind, pattern = day
    text = case(moment.strftime(pattern + clock))
    meant = moment.strftime("%Y-%m-%d %H:%M:%S") if clock else moment.date().isoformat()
    assert kind in fitting(DATES, [text])
    assert reading(kind, text) == meant.removesuffix(" 00:00:00")
    if clock:
        assert reading(IN_UTC[kind], text) == f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")


@given(st.text("0123456789.,-/:+() eEtz$%²٣", max_size=24), st.sampled_from([*NUMBERS, *DATES]))
def test_any_text_reads_as_a_value_or_as_nothing(text, kind):
    value = reading(kind, text)
    assert value is None or isinstance(value, int | float) or date.fromisoformat(value[:10])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.50", "12,34,567", "5"], [1234.5, 1234567, 5]),
        (["1.234,50", "1.000", "0,5", "-3"], [1234.5, 1000, 0.5, -3]),
        (["1.5e3", "2E-2", "+7", ".5", "40.25-", "$-3", "$(4.00)"], [1500, 0.02, 7, 0.5, -40.25, -3, -4]),
        (["１２．５", "3"], [12.5, 3]),
        (["5", "", "n/a", "#DIV/0!", "-", "TBD", "NULL"], [5, *[None] * 6]),
        (["13/01/2026", "1/2/2026 9:05", "2026-03-04"], ["2026-01-13", "2026-02-01 09:05:00", "2026-03-04"]),
        (["01/13/2026", "1/2/2026 12:05 am"], ["2026-01-13", "2026-01-02 00:05:00"]),
        (["4. März 2026", "1st Feb 2026", "3 de abril de 2026"], ["2026-03-04", "2026-02-01", "2026-04-03"]),
        (["2026年3月4日", "0000-00-00", "2026-03-04T09:30:00.250Z"], ["2026-03-04", None, "2026-03-04 09:30:00.25"]),
    ],
)
def test_a_column_is_kept_as_written_and_read_as_its_values(cells, values):
    found = column_of(*cells)
    assert [record["value"] for record in found.records] == cells
    assert found.column("value") == values


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"],
        ["12345678901234567890", "12345678901234567891"],
        ["+447700900123", "+44 7700 900124"],
        ["1.2.10", "1.3.11"],
        ["10.20.30.400"],
        ["1)", "2)"],
        ["1\n2", "3\n4"],
        ["None", "n/a"],
        ["2026-03-02 09:00-17:00"],
        ["2026-03-03 10:00-11:30", "2026-03-03 22:00-06:00"],
        ["13/03/2026 9:00–10:00"],
        ["2 March 2026, 9:00am-11:00"],
        ["2026-03-02T09:00-17:00"],
    ],
)
def test_what_only_looks_like_a_number_or_a_date_stays_text(cells):
    found = column_of(*cells)
    assert found.collection.kinds["value"] == TEXT
    assert found.column("value") == cells
    assert "value" not in found.notes.replace("'name value'", "")


def test_a_phone_number_in_groups_of_three_is_no_amount():
    assert imported("name,phone\nAnn,555 123 456\n").column("phone") == ["555 123 456"]


@pytest.mark.parametrize(
    ("cell", "about", "answers"),
    [
        ("01/02/2026", "dates", {"dmy": "2026-02-01", "mdy": "2026-01-02"}),
        ("1.234", "decimal", {"point": 1.234, "comma": 1234}),
        ("1,234", "decimal", {"point": 1234, "comma": 1.234}),
    ],
)
def test_a_column_with_two_readings_is_asked_about(cell, about, answers):
    with pytest.raises(QuestionError, match=f"line 3, column value: '{cell}' may .* --{about} ") as raised:
        column_of("", cell)
    assert {getattr(answer, about) for answer in raised.value.answers.values()} == answers.keys()
    assert {word: column_of(cell, **{about: word}).column("value")[0] for word in answers} == answers


def test_one_column_settles_the_spelling_for_another_and_that_is_said():
    found = imported("opened;due;fee;sum\n13/01/2026;01/02/2026;0,5;1.234\n")
    assert found.typed == [{"opened": "2026-01-13", "due": "2026-02-01", "fee": 0.5, "sum": 1234}]
    assert "In due, '01/02/2026' (line 2) is read as 2026-02-01, to agree with the other columns." in found.notes


def test_between_commas_the_point_is_decimal_and_that_is_said():
    found = column_of("1,234", separator=",")
    assert found.column("value") == [1234]
    assert "'1,234' (line 2) is read as 1234" in found.notes


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["1.5", "about 2", "3"], "'about 2' (line 3) is not a number. It keeps its text, and counts as empty."),
        (["5"] * 5000 + ["six"], "'six' (line 5002) is not a number"),
        (["13/01/2026", "14/01/2026", "soon"], "'soon' (line 4) is not a date"),
        (["1.5", "2.5", "3,5"], "'3,5' (line 4) is not a number"),
    ],
)
def test_an_odd_cell_is_named_and_its_column_keeps_its_kind(cells, note):
    found = column_of(*cells)
    assert [record["value"] for record in found.records] == cells
    assert found.column("value").count(None) == 1
    assert note in found.notes


def test_short_years_and_counts_of_days_are_pointed_out():
    assert "'26/03/04' (line 2) has a short year, and is read as 2004-03-26" in column_of("26/03/04").notes
    assert "'46085' (line 2) is read as a number" in imported("name,due date\nAnn,46085\n").notes


def test_text_that_looks_the_same_compares_the_same():
    found = column_of("Zoe\u0308\xa0Lee", "Zoë Lee")
    assert found.records[0]["value"] == "Zoe\u0308\xa0Lee"
    assert found.column("value") == ["Zoë Lee", "Zoë Lee"]


@pytest.mark.parametrize("time", ["T09:00-05:00", " 09:00:00-05", " 09:00 -05:00", " 09:00-0500", " 15:00+01:00"])
def test_a_zone_is_not_taken_for_the_end_of_a_span(time):
    assert reading(IN_UTC[YMD], f"2026-03-02{time}") == "2026-03-02 14:00:00"


@pytest.mark.parametrize(
    ("field", "cells"),
    [
        ("id", ["1.1", "1.2", "1.10"]),
        ("version", ["3.10"]),
        ("appVersion", ["3", "3.1"]),
        ("Section number", ["2.1", "2.10"]),
        ("part_code", ["1E3", "10E2"]),
        ("python", ["3.9", "3.10", "3.11"]),
    ],
)
def test_ids_and_versions_with_a_point_stay_text(field, cells):
    assert imported("\n".join([field, *cells])).column(field) == cells


@pytest.mark.parametrize(
    ("field", "cells"),
    [
        ("price", ["1.1", "1.10"]),
        ("paid", ["1.5"]),
        ("PAID", ["1.5"]),
        ("cost per SKU", ["1.5"]),
        ("NO", ["1.5"]),
        ("user_id", ["7.0", "8.0"]),
    ],
)
def test_amounts_and_whole_ids_with_a_point_stay_numbers(field, cells):
    assert imported("\n".join([field, *cells])).column(field) == list(map(float, cells))


@pytest.mark.parametrize(
    ("cells", "units"),
    [
        (["$100", "€100", "¥10000"], "EUR, JPY, USD"),
        (["$5 USD", "$5 CAD"], "CAD, USD"),
        (["10%", "£5"], "%, GBP"),
        (["1,50 €"] * 5000 + ["2 CHF"], "CHF, EUR"),
    ],
)
def test_amounts_in_different_units_keep_their_signs(cells, units):
    found = column_of(*cells)
    assert found.column("value") == cells
    assert f"value mixes {units}, which cannot be added up" in found.notes


def test_one_currency_in_several_spellings_is_summed():
    assert column_of("€1", "2 EUR", "3", "n/a").column("value") == [1, 2, 3, None]


@pytest.mark.parametrize("field", ["dob", "Date of Birth", "patientDOB", "Geburtsdatum"])
@pytest.mark.parametrize("pattern", ["%d-%b-%y", "%d/%m/%y", "%m/%d/%y"])
def test_a_birth_date_with_a_short_year_is_never_in_the_future(field, pattern):
    days = [date(date.today().year - age, 3, 14) for age in (85, 99, 40, 1)]
    found = imported("\n".join([field, *(day.strftime(pattern) for day in days)]))
    assert found.column(field) == [day.isoformat() for day in days]
    assert f"has a short year, and is read as {days[0]}" in found.notes


def test_a_short_year_is_pointed_out_in_any_spelling_and_any_row():
    assert "(line 3) has a short year, and is read as 2042-03-14" in column_of("2026-01-05", "14-Mar-42").notes
    assert "has a short year, and is read as 2042-02-01" in column_of("01/02/42", dates="dmy").notes


def test_importing_again_with_another_spelling_corrects_the_reading_and_keeps_edits(workspace, tmp_path):
    (path := tmp_path / "a.csv").write_text("id;due;sent;fee;note\n1;01/02/2026;01/13/2026;1.234;new\n")
    (first,) = import_files(workspace.name, [path], Choices("mdy", "comma"))
    before = workspace.get(first.added.collection, "1")
    workspace.apply([Change("a", "1", before, before | {"note": "edited"})])
    (again,) = import_files(workspace.name, [path], Choices(dates="dmy"))
    row = {"id": 1, "due": "2026-02-01", "sent": "2026-01-13", "fee": 1234, "note": "edited"}
    assert select(workspace, "SELECT * FROM a", 9, 0).rows == [row]
    assert again.added.notes[1:] == ["Now due is read as a date, day first."]
    import_files(workspace.name, [path], Choices(decimal="point"))
    assert select(workspace, "SELECT * FROM a", 9, 0).rows == [row | {"fee": 1.234}]
    assert list(workspace.collections()) == ["a"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["- $14.00", "+ $60.00", "$ -3", "5.00 $-"], [-14, 60, -3, -5]),
        (["1 200,50 Kč", "-30 Kč"], [1200.5, -30]),
        (["Rs. 1,20,000.50", "Rs.75"], [120000.5, 75]),
        (["1.200 €", "15.000 €", "900 €"], [1200, 15000, 900]),
        (["9:05", "1:30 PM", "12 a.m.", "23:59:58"], ["09:05:00", "13:30:00", "00:00:00", "23:59:58"]),
        (["1h 30m", "45 min", "PT2H", "26:05:00", "2 days", "-0:30"], [5400, 2700, 7200, 93900, 172800, -1800]),
        (["3 maggio 2026", "5 марта 2026 г.", "lundi 2 févr. 2026"], ["2026-05-03", "2026-03-05", "2026-02-02"]),
        (["2026-03-07 21:00 -0500", "2026-03-09 21:00 -0400"], ["2026-03-07 21:00:00", "2026-03-09 21:00:00"]),
        (["2026-03-09 21:00 EST", "2026-03-10 01:00 CET"], ["2026-03-10 02:00:00", "2026-03-10"]),
        (["2026-03-02T09:00+01:00", "2026-03-02T08:30Z"], ["2026-03-02 08:00:00", "2026-03-02 08:30:00"]),
        (["31/12/55", "30/06/29"], ["2055-12-31", "2029-06-30"]),
        (["31/12/65", "30/06/80", "01/02/99"], ["1965-12-31", "1980-06-30", "1999-02-01"]),
    ],
)
def test_ordinary_spellings_read_as_their_values(cells, values):
    assert column_of(*cells, separator=",").column("value") == values


@pytest.mark.parametrize(
    "cells",
    [
        ["12 kg", "3 kg", "7"],
        ["10001", "90210", "60601", "02134"],
        ["5m", "3m"],
        ["CAD100", "CAD200"],
        ["12 Oak 2026", "14 Elm 2019"],
        ["0.12", "50%", "0.2"],
        ["13/01/2026", "14/01/2026", "01/15/2026"],
    ],
)
def test_a_column_that_would_be_misread_as_quantities_stays_text(cells):
    assert column_of(*cells).collection.kinds["value"] == TEXT


@given(st.times(), st.sampled_from(["%H:%M:%S", "%I:%M:%S %p", "%I:%M:%S%p"]))
def test_any_time_of_day_reads_as_text_that_sorts(clock, pattern):
    assert reading(TIME, clock.strftime(pattern)) == clock.strftime("%H:%M:%S")


@given(
    st.integers(0, 999),
    st.integers(0, 59),
    st.integers(0, 59),
    st.sampled_from(["{}:{:02}:{:02}", "{}h {}m {}s", "PT{}H{}M{}S", "{} hours, {} minutes, {} seconds"]),
)
def test_any_duration_reads_as_its_seconds(hours, minutes, seconds, pattern):
    text = pattern.format(hours, minutes, seconds)
    assert fitting([DURATION], [text]) == [DURATION]
    assert reading(DURATION, text) == hours * 3600 + minutes * 60 + seconds


@given(st.lists(st.text("0123456789.,-/:+() \nhmpd$€%", max_size=10), max_size=6), st.sampled_from(QUANTITIES))
def test_a_column_fits_a_kind_exactly_where_its_cells_do(cells, kind):
    assert misfits(kind, cells) == {cell for cell in cells if misfits(kind, [cell])}
    if kind not in DATES:  # 31 February is spelt like a date.
        assert all(reading(kind, cell) is not None for cell in set(cells) - misfits(kind, cells))
