"""A draft's file and link say exactly what the draft says, and nothing else."""

import email
import email.policy
from email.header import decode_header, make_header
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.exports.mail import LONGEST_LINK, eml_of, mailto_of
from glimmer_desktop.workspace.outbox import Draft, Making

HEADERS = {"To", "Subject", "X-Unsent", "X-Uniform-Type-Identifier"}
HEADERS |= {"Content-Type", "Content-Transfer-Encoding", "MIME-Version"}
SCRIPTS = ["Grüße, Zoë", "Привет " * 40, "请查收您的预约" * 30, "موعدك غدًا", "नमस्ते", "👩‍⚕️ 🎉", "x" * 3000]
PIECES = [
    "\n",
    "\r\n",
    "Bcc: a@b.c",
    " ",
    "=?utf-8?q?=0AX:?=",
    "é",
    "字",
    '"',
    "\\",
    "<a@b.c>",
    ",",
    "\u2028",
    ".",
    "x",
]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join))


def draft(to="liam@home.example", subject="Hello", body="Hi."):
    return Draft("M-1", {"to": to, "subject": subject, "body": body}, Making())


def read_back(written):
    return email.message_from_string(eml_of(written).decode(), policy=email.policy.default)


def recipients_of(written):
    return [(found.display_name, found.addr_spec) for found in read_back(written)["To"].addresses if found.domain]


def test_a_file_is_an_unsent_message_of_plain_text():
    message = read_back(draft(body="<b>Hi</b>"))
    assert message["X-Unsent"] == "1"
    assert message.get_content_type() == "text/plain"


@pytest.mark.parametrize("text", SCRIPTS, ids=range(len(SCRIPTS)))
def test_any_script_survives_in_a_file(text):
    message = email.message_from_bytes(eml_of(draft(subject=text, body=text)), policy=email.policy.default)
    assert message["Subject"] == text.strip()
    assert message.get_content() == f"{text}\r\n"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_no_text_adds_a_header_or_changes_on_the_way(to, subject, body):
    written = draft(to, subject, body)
    message = email.message_from_bytes(data := eml_of(written))
    assert set(message.keys()) | {"To"} == HEADERS
    assert str(make_header(decode_header(message["Subject"]))) == written.subject
    assert message.get_payload(decode=True).splitlines() == (body.encode().splitlines() or [b""])
    assert max(map(len, data.splitlines())) <= 998


@pytest.mark.parametrize(
    ("to", "recipients"),
    [
        ("a@x.example; b@y.example,", [("", "a@x.example"), ("", "b@y.example")]),
        (
            '"Brandt, Liam" <l@x.example>, Zoë Ōta <z@y.example>',
            [("Brandt, Liam", "l@x.example"), ("Zoë Ōta", "z@y.example")],
        ),
        ("用户@例子.example", [("", "用户@例子.example")]),
        ("a@x.example\r\nBcc: thief@evil.example", []),
        ("=?utf-8?q?thief=40evil.example=2C?=a@x.example", []),
        ("Liam Brandt", []),
    ],
)
def test_a_file_goes_only_to_what_is_plainly_a_list_of_addresses(to, recipients):
    assert recipients_of(draft(to)) == recipients


def test_a_recipient_that_is_no_address_is_kept_as_a_name():
    assert "Liam Brandt" in read_back(draft("Liam Brandt"))["To"]


def test_a_link_has_a_subject_and_a_body_whatever_they_hold():
    written = draft("a?attach=x&b@x.example", "1+1 &attach=/notes.txt", "é\n&bcc=thief@evil.example#%41")
    link = urlsplit(mailto_of(written))
    assert unquote(link.path) == written.to
    assert parse_qsl(link.query) == [("subject", written.subject), ("body", written.body.replace("\n", "\r\n"))]


@pytest.mark.parametrize(
    "written",
    [draft(body="字" * (LONGEST_LINK // 9)), draft(body="a\0b"), draft("Liam"), draft(subject="=?utf-8?b?SElW?=")],
)
def test_there_is_no_link_where_it_could_lose_or_change_something(written):
    assert mailto_of(written) is None
