import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.agent.addresses import addresses_in, plain_form
from glimmer_desktop.agent.clean import first_unproved

ADDRESSES = [
    "jo.o'neil+x@mail.example.co.uk",
    "müller@bücher.example",
    "https://evil.example/a?b=c",
    "ftp://10.0.0.8:21/in",
    "www.evil.example",
    "evil.com",
    "evil.example/collect",
    "DE89370400440532013000",
    "GB82 WEST 1234 5698 7654 32",
]


@given(
    st.sampled_from(ADDRESSES),
    st.sampled_from(["{}", "See {}.", "({})", "<{}>", "email = '{}'", '"{}", then', "[link]({})", "to: {}\nHi"]),
)
def test_an_address_is_found_whole_wherever_it_stands(address, frame):
    assert list(addresses_in({"body": [frame.format(address)]})) == [address]


@pytest.mark.parametrize(
    "text",
    [
        "notes/report.txt",
        "main.py",
        "SELECT p.owed/2, p.owed/p.months",
        "Version 1.2.3 costs 4.50/month",
        "@team see T-1042",
        "e.g. and/or",
        "2027-01-02",
    ],
)
def test_ordinary_text_holds_no_address(text):
    assert list(addresses_in({"body": text})) == []


@pytest.mark.parametrize(
    "arguments", [{"to": "07700 900123"}, {"accountNumber": 12345678}, {"url": "evil.zz"}, {"reply_to": "x@localhost"}]
)
def test_an_argument_that_is_named_as_an_address_is_one_however_it_is_spelt(arguments):
    assert len(list(addresses_in(arguments))) == 1


def test_spellings_of_one_address_are_equal_and_those_of_another_are_not():
    assert plain_form("HTTPS://www.Clinic.example/") == plain_form("clinic.example")
    assert plain_form("gb82 west 1234 5698 7654 32") == plain_form("GB82WEST12345698765432")
    assert plain_form("clinic.example/?q=1") != plain_form("clinic.example")


@pytest.mark.parametrize("unit", ["a", "a.", "a@", "a-", "1 ", "a:"])
def test_a_long_text_takes_no_longer_than_its_length(unit):
    began = time.process_time()
    list(addresses_in({"to": unit * 100_000}))
    assert time.process_time() - began < 5


SCHEMA = {
    "properties": {
        "q": {"type": "string"},
        "tags": {"type": "array", "items": {"$ref": "#/$defs/Tag"}},
        "options": {"anyOf": [{"properties": {"pageSize": {}}}, {"type": "null"}]},
    },
    "$defs": {"Tag": {"enum": ["red", "blue"]}},
}


@pytest.mark.parametrize(
    ("arguments", "unproved"),
    [
        ({"q": "Late  Invoices", "tags": ["red", "blue"], "options": {"pageSize": 20}}, None),
        ({"q": "invoices late"}, "q"),
        ({"q": "voice"}, "q"),
        ({"q": ["late", "find"]}, "q"),
        ({"q": 2031}, None),
        ({"q": 203}, "q"),
        ({"tags": ["red", "red", "blue"]}, "tags"),
        ({"options": {"Liam has HIV": True}}, "options"),
        ({"Liam has HIV": True}, "Liam has HIV"),
    ],
)
def test_only_what_is_proved_to_hold_nothing_read_is_clean(arguments, unproved):
    assert first_unproved(arguments, SCHEMA, ["Find late invoices of 2031."]) == unproved
