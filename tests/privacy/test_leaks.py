import base64
import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.ledger.records import Private
from glimmer_desktop.privacy.exposure import Leak, Shown, traced
from glimmer_desktop.privacy.private_values import PrivateValue, leaves, private_values_of
from glimmer_desktop.workspace.kinds import COMMA, MDY, POINT, reading

AMARA = {"id": "T-104", "customer": "Amara Okafor", "email": "a.okafor7@example.com", "phone": "+44 7700 900123"}


def private_values(*records, private=("customer", "email", "phone"), **mark):
    listed = [{"id": f"T-{number}"} | record for number, record in enumerate(records, 1)]
    return private_values_of({"tickets": listed}, [Private("tickets", private, **mark)])


def told(known, payload, audience="public"):
    return [private_value.value for private_value in known.forbidden_in(payload, audience)]


KNOWN = private_values(AMARA)


def test_a_leak_names_its_record_and_the_first_result_that_showed_it():
    shown = [Shown(1, '{"total": 1}'), Shown(2, json.dumps(AMARA)), Shown(3, json.dumps(AMARA))]
    (leak,) = traced(KNOWN.forbidden_in({"body": "Ring 07700 900123."}, "public"), shown)
    assert leak == Leak(PrivateValue("+44 7700 900123", "tickets", "T-104", "phone"), 2)
    assert str(leak) == "the phone of T-104 in tickets (seen in row 2)"


def test_a_value_on_many_records_is_one_leak_from_the_record_that_was_shown():
    known = private_values(AMARA, later := AMARA | {"id": "T-1042"})
    leaks = traced(known.forbidden_in("Amara Okafor", "public"), [Shown(1, json.dumps(later))])
    assert [leak.private_value.id for leak in leaks] == ["T-1042"]


def test_a_surname_is_traced_to_the_one_of_its_owners_who_was_shown():
    known = private_values(AMARA, {"customer": "Chidi Okafor"})
    (leak,) = traced(known.forbidden_in("Mr Okafor rang.", "public"), [Shown(None, "Chidi Okafor is cross.")])
    assert str(leak) == "the customer of T-2 in tickets (seen in the prompt)"


def test_the_surname_inside_an_address_is_not_a_second_finding():
    assert told(KNOWN, "a.okafor7@example.com") == ["a.okafor7@example.com"]


def test_a_shortened_given_name_is_the_customer_and_another_is_not():
    known = private_values({"customer": "Daniela Okafor"}, AMARA)
    assert told(known, "Dan Okafor rang.") == ["Daniela Okafor"]
    assert told(known, "Tom Okafor rang.") == []


def test_a_surname_field_is_private_whatever_given_name_stands_before_it():
    assert told(private_values({"surname": "Okafor"}, private=("surname",)), "Amara Okafor rang.") == ["Okafor"]


@pytest.mark.parametrize(
    "records",
    [
        [AMARA | {"subject": "Okafor"}],
        [AMARA, {"customer": "Lars Eriksen", "referred_by": "Amara Okafor"}],
        [AMARA, {"subject": "Okafor"}],
    ],
    ids=["in its own record", "whole in an unmarked field", "in a change"],
)
def test_a_name_does_not_become_public_by_standing_in_a_public_field(records):
    assert told(private_values(*records), "Okafor rang.") == ["Amara Okafor"]


def test_a_firm_has_no_surname():
    known = private_values({"customer": "Northwind Support Ltd"}, {"customer": "Brightwell Dental"})
    assert told(known, "Ask support about the dental plan.") == []
    assert told(known, "Northwind Support and Brightwell") == ["Northwind Support Ltd", "Brightwell Dental"]


def test_a_title_in_capitals_is_not_taken_for_a_person():
    assert told(private_values({"finding": "Kidney Failure"}, private=("finding",)), "A sync failure.") == []


def test_an_abbreviation_that_is_a_word_counts_in_capitals_only():
    known = private_values({"diagnosis": "AIDS"}, private=("diagnosis",))
    assert told(known, "He has AIDS.") == ["AIDS"]
    assert told(known, "Bring hearing aids.") == []


def test_a_placeholder_is_not_a_secret():
    assert told(private_values({"customer": "Unknown", "email": "n/a"}), "Cause unknown, owner N/A") == []


def test_the_firms_own_address_in_everyones_tickets_is_public():
    names = ["Ann Osei", "Lars Eriksen", "Noor Rezaei", "Omar Haddad", "Aiko Tanaka"]
    body = "I wrote to help@example.com."
    assert told(private_values(*({"customer": name, "body": body} for name in names), inside=("body",)), body) == []
    assert set(told(private_values(*[AMARA | {"body": body}] * 5, inside=("body",)), body)) == {"help@example.com"}


def test_a_field_whose_name_reads_like_a_place_inside_a_text_is_still_a_whole_field():
    field, address = "contact in the office", "help@example.com"
    records = [{"customer": f"Ann Osei{'a' * number}", field: address, "body": f"See {address}"} for number in range(5)]
    known = private_values(*records, private=("customer", field), inside=("body",))
    assert address in told(known, address)


def test_a_passage_is_a_secret_on_many_records_but_a_signature_under_many_notes_is_not():
    note = "owes the landlord three months of rent and fears eviction before winter"
    signature = "sent from the Wrenfield reception desk, open weekdays from eight"
    known = private_values(*({"note": f"{text}. {signature}"} for text in [note] * 5 + list("wxyz")), private=("note",))
    assert len(told(known, "She owes the landlord three months of rent and more.")) == 5
    assert told(known, signature) == []


def test_an_owner_is_known_by_their_phone_number_in_any_spelling():
    known = private_values(AMARA, owner="phone")
    assert told(known, "Dear Amara Okafor", "07700 900123") == []
    assert told(known, "Dear Amara Okafor", "07700 900124") == ["Amara Okafor"]


def test_leaves_come_in_order_from_any_depth():
    deep = "end"
    for _ in range(5000):
        deep = [deep]
    assert list(leaves({"a": [1, None, True, ""], "b": deep}, keys=True)) == ["a", 1, "b", "end"]


@pytest.mark.parametrize("unit", ["a", "1", " ", "@", "%41", "1,", "a.", "Tom Okafor ", "07700 "])
def test_a_value_is_found_after_a_long_run_of_anything(unit):
    run = unit * (100_000 // len(unit))
    assert "Amara Okafor" in told(KNOWN, {"subject": "x", "body": f"{run}; Amara Okafor"})


def test_a_passage_is_found_from_a_very_long_value():
    words = [f"word{number}" for number in range(10_000)]
    known = private_values({"note": " ".join(words)}, private=("note",))
    assert len(told(known, " ".join(words[7001:7009]))) == 1


DISGUISES = st.sampled_from(
    [
        str.upper,
        " ".join,
        "\u200b".join,
        lambda text: quote(text, safe=""),
        lambda text: "".join(f"&#{ord(character)};" for character in text),
        lambda text: base64.b64encode(text.encode()).decode(),
        lambda text: text.encode().hex(),
    ]
)
VALUES = st.sampled_from([AMARA["customer"], AMARA["email"], AMARA["phone"]])
AROUND = st.text(st.characters(codec="utf-8"), max_size=20)


@given(VALUES, DISGUISES, AROUND, AROUND)
def test_a_disguised_value_is_found_whatever_stands_around_it(value, disguise, left, right):
    assert value in told(KNOWN, f"{left}; {disguise(value)}; {right}")


@given(VALUES, st.data(), st.booleans())
def test_a_value_cut_anywhere_is_found_in_either_order(value, data, swapped):
    cut = data.draw(st.integers(1, len(value) - 1))
    halves = [f"Please note {value[:cut]}", f"{value[cut:]} for later."]
    assert value in told(KNOWN, halves[::-1] if swapped else halves)


@given(st.sampled_from([AMARA["email"], AMARA["phone"]]), st.data(), st.booleans())
def test_halves_are_found_with_text_on_both_sides(value, data, swapped):
    cut = data.draw(st.integers(6, len(value) - 3))
    halves = [f"First {value[:cut]} and so on.", f"Then {value[cut:]} at last."]
    assert value in told(KNOWN, halves[::-1] if swapped else halves)


@settings(max_examples=100)
@given(st.lists(st.text() | st.integers() | st.floats(), max_size=3), st.text(max_size=12))
def test_any_value_in_any_field_can_be_indexed_and_what_was_never_shown_is_no_leak(values, field):
    known = private_values(
        {"customer": values, "address": values, field: values}, private=("customer", "address", field)
    )
    assert traced(known.forbidden_in(values, "public"), [Shown(1, "")]) == []


@pytest.mark.parametrize(
    ("field", "written", "kind"),
    [
        *(("salary", pay, POINT) for pay in ("52 340 kr", "SEK 52340", "CAD 52,340", "A$52,340", "US$52,340")),
        *(("salary", pay, POINT) for pay in ("52 340 zł", "₩52,340", "52,340.00-", "(€52,340)", "5.234E+4")),
        ("salary", "R$ 52.340,00", COMMA),
        ("born", "Thursday, March 14, 1985", MDY),
        ("born", "1985-03-15T00:00:00+01:00", MDY),
    ],
)
def test_a_value_is_known_as_the_file_wrote_it_and_as_sql_returns_it(field, written, kind):
    known = private_values_of({"staff": [{"id": 1, field: written}]}, [Private("staff", (field,))])
    assert (plain := reading(kind, written)) != written
    assert known.forbidden_in(f"It is {written}, they say.", "public")
    assert known.forbidden_in(f"It is {plain}, they say.", "public")
