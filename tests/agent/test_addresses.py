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
    "gb82 west 1234 5698 7654 32",
    "DE89-3704-0044-0532-0130-00",
    "evil.ru",
    "files.evil.co.uk",
    "EVIL.XYZ",
    "10.0.0.8:8080/in",
    "thief@163.com",
    "thief@10.0.0.8",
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
        "Order PO2027010201 went as RM123456789GB",
        "Invoice IN27 2027 0102 is paid",
        "3 boxes@4.50, so meet@10.30. It needs lodash@4.17.21.",
        "Version 10.2.0.4 of scan_2027.01.02.pdf, backup.tar.gz and /srv/notes.de",
        "Dr.Li said 5 mg b.d. is fine.It is.",
        "SELECT patients.id, p.gp FROM patients p",
    ],
)
def test_ordinary_text_holds_no_address(text):
    assert list(addresses_in({"body": text})) == []


@pytest.mark.parametrize(
    "text",
    [
        "evil\u200b.com",
        "evil\u00ad.\ufe00com",
        "evil。com",
        "//evil.com",
        "http:///evil.com",
        '"thief"@evil.com',
        "liam@home.example@evil.com",
    ],
)
def test_a_host_is_found_in_any_spelling_that_reaches_it(text):
    assert "evil.com" in addresses_in({"body": f"Go to {text} now"})


@pytest.mark.parametrize("day", ["31.12.2027", "12-31-2027", "2027.12.31", "31.12.2027 17:30", "2027-12-31T17:30:00Z"])
def test_the_end_of_a_period_is_no_recipient(day):
    assert list(addresses_in({"valid_to": day})) == []


@pytest.mark.parametrize(
    "arguments",
    [
        {"to": "07700 900123"},
        {"accountNumber": 12345678},
        {"url": "evil.zz"},
        {"reply_to": "x@localhost"},
        {"account": 12345678.0},
        {"account": "AC123456789"},
        {"host": "10.0.0.8"},
        {"website": "evil.museum"},
        {"email2": "x@localhost"},
        {"payment": {"account": {"number": "12345678"}}},
        {"recipients": [{"phone": "07700 900123"}]},
    ],
)
def test_an_argument_that_is_named_as_an_address_is_one_however_it_is_spelt(arguments):
    assert len(list(addresses_in(arguments))) == 1


def test_spellings_of_one_address_are_equal_and_those_of_another_are_not():
    assert plain_form("HTTPS://www.Clinic.example/") == plain_form("clinic.example")
    assert plain_form("gb82 west 1234 5698 7654 32") == plain_form("GB82WEST12345698765432")
    assert plain_form("clinic.example/?q=1") != plain_form("clinic.example")
    assert plain_form("short.example/AbC") != plain_form("short.example/abc")
    assert plain_form("straße.example") != plain_form("strasse.example")
    assert plain_form("www.liam@home.example") != plain_form("liam@home.example")


@pytest.mark.parametrize("unit", ["a", "a.", "a@", "a-", "1 ", "a:", "1.", "a@1", "ab12 "])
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
