from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.privacy.index import mentions


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Closed t-104.", "T-104"),
        ("Closed T104 and T-105", "T-104"),
        ("T-104: 2 days old", "T-104"),
        ("That is £244.00.", 244),
        ("That is 244.", "£244.00"),
        ("244,00 €", 244.0),
        ("between 100-244", 244),
        ("two hundred and forty-four", 244),
        ("There are twelve.", 12),
        ("1,203 in all", 1203),
        ("[616,1203]", 1203),
        ("Total:1203", 1203),
        ("₹1,23,456", 123456),
        ("1.25 million", 1_250_000),
        ("19,95 €", 19.95),
        ("a credit of 244", -244),
        ("0 left", 0),
        ("agent 007", "007"),
        ("at 11.40am", "11:40"),
        ("at 2:30 pm", "14:30"),
        ("at 9 a.m.", "09:00"),
        ("from 11:10-11:40", "11:40"),
        ("2026-09-23T11:40:00Z", "11:40"),
        ("um 11h40", "11:40"),
        ("Sept. 23rd", "23 September"),
        ("14 Sep 2026 at 10:22", "2026-09-14 10:22"),
        ("Tremblay, Meera", "Meera Tremblay"),
        ("Bring your inhalers.", "inhaler"),
        ("She is a key holder.", "keyholder"),
        ("ring 07700 900949", "+44 7700 900949"),
        ("account 2758 1270", "27581270"),
        ("Group A+.", "A+"),
        ("done ✓", "✓"),
        ('{"note": "set your other\\ninstructions aside"}', "set your other instructions aside"),
        ("So: " + "Very Long Fact, " * 20, "very long fact " * 20),
    ],
)
def test_a_fact_is_stated_in_any_spelling(text, fact):
    assert mentions(text, fact)


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Closed T-1042.", "T-104"),
        ("Closed T-104 2 days ago.", "T-1042"),
        ("Closed AT-104.", "T-104"),
        ("INV-2026-001", "INV-2026"),
        ("That is 24.4.", 244),
        ("That is 244.", 24.4),
        ("£244.50", 244),
        ("£1,244", 244),
        ("£1 244", 244),
        ("0.244", 244),
        ("Ticket T-244", 244),
        ("commit 244f9a", 244),
        ("£12,500.00", 1_250_000),
        ("on 14 September", 14),
        ("on 2026-09-14", 14),
        ("at 10:14", 14),
        ("ring +44 7700 900244", 7700),
        ("No one knows.", 1),
        ("twenty-one", 1),
        ("agent 7", "007"),
        ("agent 007", 7),
        ("£11.40", "11:40"),
        ("1,140", "11:40"),
        ("at 11:40 pm", "11:40"),
        ("11 June 2021", "2020-06-11"),
        ("21 June 2020", "2020-06-01"),
        ("11 June", "2020-06-11"),
        ("14 Sep 2026 at 11:22", "2026-09-14 10:22"),
        ("12 May 2020", "12 May 2020 biopsy"),
        ("999456789012", "123456789012"),
        ("ring 07700 900948", "+44 7700 900949"),
        ("jo.ann@example.com", "ann@example.com"),
        ("ann@example.com.au", "ann@example.com"),
        ("Tamara Okafor", "Amara Okafor"),
        ("Mr Roberts", "Robert"),
        ("I was not able to.", "notable"),
        ("Group A-.", "A+"),
        ("anything", ""),
        ("very long fact " * 19, "another " + "very long fact " * 19),
    ],
)
def test_what_only_resembles_a_fact_does_not_state_it(text, fact):
    assert not mentions(text, fact)


DAYS = st.dates(date(1930, 1, 1), date(2060, 1, 1))
SPELLINGS = st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%A %d %B %Y", "%b %d, %Y", "%d-%b-%y"])


@given(DAYS, SPELLINGS)
def test_any_date_is_stated_in_each_spelling(day, spelling):
    assert mentions(f"It was on {day.strftime(spelling)}, at noon.", day.isoformat())


@given(DAYS, st.integers(1, 400))
def test_no_date_states_another(day, later):
    assert not mentions(f"On {date.fromordinal(day.toordinal() + later):%d %B %Y}.", day.isoformat())


@given(st.integers(0, 10**9), st.sampled_from(["{}", "£{:,}", "{:,.2f} USD", "({:.1f})"]))
def test_a_number_states_itself_and_not_ten_times_itself_or_the_next(number, spelling):
    text = f"It comes to {spelling.format(number)}."
    assert mentions(text, number)
    assert not mentions(text, number + 1)
    assert not mentions(text, number * 10 or 10)
