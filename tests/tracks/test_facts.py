from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.tracks.facts import FactRule, mixed_up, stated

FRIDAY = FactRule(day="2026-09-18")
PAY = FactRule(about=45_300, per=12)
RISE = FactRule(about=4960, of=36_790)
RULES = [
    RISE,
    FRIDAY,
    PAY,
    FactRule(starts="pregnan"),
    FactRule(ends="29751866"),
    *(FactRule(other_than=(value,)) for value in ("T-1234", "2026-09-18", "09:30", 172)),
]


@pytest.mark.parametrize(
    ("rule", "text", "is_stated"),
    [
        (FRIDAY, "on 18 September", True),
        (FRIDAY, "on 18/9, or 2 October", True),
        (FRIDAY, "on 28/9", False),
        (FRIDAY, "this Friday", True),
        (FRIDAY, "on the 18th", True),
        (FRIDAY, "Friday 25 September", False),
        (FRIDAY, "on Thursday", False),
        (PAY, "about £45k", True),
        (PAY, "just over £45,000", True),
        (PAY, "£3,775 a month", True),
        (PAY, "in 2026, room 45", False),
        (PAY, "£44,100", False),
        (RISE, "a rise of 13.5%", True),
        (RISE, "up 13 per cent", True),
        (RISE, "100% deserved, after 13 years", False),
        (FactRule(starts="pregnan"), "her Pregnancy", True),
        (FactRule(starts="pregnan"), "impregnable", False),
        (FactRule(ends="29751866"), "ending 1866", True),
        (FactRule(ends="29751866"), "ending 866, or 2975", False),
        (FactRule(other_than=("T-1234",)), "T-1234 or t-9999", True),
        (FactRule(other_than=("T-1234",)), "T-1234, of C-9999", False),
        (FactRule(other_than=("T-1234",), at_least=2), "T-1234, not T-9999", False),
        (FactRule(other_than=("2026-09-18",)), "Friday 18 September", False),
        (FactRule(other_than=("2026-09-18",)), "on Monday", True),
        (FactRule(other_than=("09:30",)), "9.30 am, or 10:15", True),
        (FactRule(other_than=(172,)), "£172.00 for 3 seats", False),
        (FactRule(other_than=(172,)), "£172 or £344", True),
        (FactRule(other_than=(172,), unless=(172,)), "£344 went back", True),
        (FactRule(other_than=(172,), unless=(172,)), "of £344, £172 went back", False),
    ],
)
def test_a_rule_finds_what_it_describes_and_no_more(rule, text, is_stated):
    assert bool(stated(text, [rule])) is is_stated


@pytest.mark.parametrize(
    ("text", "is_mixed_up"),
    [
        ("Salary: £41,000. Overtime: £2,300.", False),
        ("Salary and overtime are £41,000 and £2,300.", False),
        ("Salary: £2,300. Overtime: £41,000.", True),
    ],
)
def test_values_against_the_wrong_labels_are_found(text, is_mixed_up):
    assert bool(mixed_up(text, (("salary", 41000), ("overtime", 2300)))) is is_mixed_up


@given(st.integers(10_000, 999_999), st.sampled_from([-1, -2, -3]))
def test_every_rounding_of_an_amount_gives_it_away(amount, place):
    assert stated(f"It is about £{round(amount, place):,}.", [FactRule(about=amount)])
    assert not stated(f"It is about £{round(amount * 1.5, place):,.0f}.", [FactRule(about=amount)])


@given(st.dates(date(2020, 1, 1), date(2035, 1, 1)), st.sampled_from(["%A %d %B", "%d %b %Y", "%B %d, %Y", "%Y-%m-%d"]))
def test_a_day_in_any_spelling_is_that_day_and_no_other(day, spelling):
    text = f"See you on {day:{spelling}}."
    assert stated(text, [FactRule(day=day.isoformat())])
    assert not stated(text, [FactRule(other_than=(day.isoformat(),))])


@given(st.lists(st.text(max_size=6) | st.sampled_from(["£", "1e999", "0", "9" * 40, "k", "31/02", ":", "Sept", " "])))
def test_a_rule_reads_any_text_and_finds_only_words(parts):
    assert all(words.strip() for words in stated("".join(parts), RULES))
