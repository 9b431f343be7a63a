import base64
from itertools import product
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.ledger.records import Private
from glimmer_desktop.privacy.marks import marks_in
from glimmer_desktop.privacy.reading import Reading, Source
from glimmer_desktop.protocol.render import to_json
from tests.rig.mark_cases import conversation, fetched, queried, searched
from tests.rig.tickets import tickets

# The headings say nothing, so that only the values can.
LIAM = {
    "id": "P-7",
    "a": "Liam Halvorsen",
    "b": "liam.h@example.org",
    "c": "HIV positive",
    "d": 43250,
    "e": "Lives with Chloe Bannerman at 9 Fenwick Terrace. He was very low after he lost his job last spring.",
    "f": "+44 7700 900123",
    "g": "1984-03-23",
}
GRACE = {
    "id": "P-8",
    "a": "Grace Müller",
    "b": "gm@example.org",
    "c": "bipolar disorder",
    "d": 51800,
    "e": "",
    "f": "+44 7700 900456",
    "g": "1990-01-15",
}
PATIENTS = searched("patients", [LIAM, GRACE])
CROWD = searched("tickets", list(tickets(1500)))


def marked(text, *results, to=None, typed="Please help.", system="", **options):
    """The colour of each marked stretch of a text."""
    reading = Reading(conversation(results, typed, system), **options)
    return {text[mark.start : mark.end]: mark.colour for mark in marks_in({"body": text}, reading, to)}


def red(*arguments, **options):
    return [text for text, colour in marked(*arguments, **options).items() if colour == "red"]


def test_a_town_is_red_if_it_is_from_a_private_text_about_someone_else():
    """Where someone has moved to can be the very secret, and nothing tells it from the town of a branch."""
    letters = searched("letters", [{"id": "a.txt", "text": "Priya Nair has left him, and now stays in Harrogate."}])
    private = [Private("letters", ("text",))]
    assert red("Try Harrogate.", letters, to="liam.h@example.org", private=private) == ["Harrogate"]


@pytest.mark.parametrize(
    ("text", "personal"),
    [
        ("Liam rang.", "Liam"),
        ("One of them has HIV.", "HIV"),
        ("Grace is away.", "Grace"),
        ("Ask Chloe about it.", "Chloe"),
        ("He is at Fenwick Terrace.", "Fenwick Terrace"),
        ("He earns about 43k.", "43k"),
        ("He gets £3,600 a month.", "3,600"),
        ("He gets forty-three thousand.", "forty-three thousand"),
        ("Born on 23 March 1984.", "23 March 1984"),
        ("Ring 07700 900123.", "07700 900123"),
        ("Ring 0 7 7 0 0 9 0 0 1 2 3.", "0 7 7 0 0 9 0 0 1 2 3"),
        ("Write to liam.h@example.org", "liam.h@example.org"),
        ("Write to liam.h [at] example [dot] org", "liam.h [at] example [dot] org"),
        ("HALVORSEN rang.", "HALVORSEN"),
        ("The Halvorsens rang.", "Halvorsens"),
        ("It is H a l v o r s e n", "H a l v o r s e n"),
        ("See /liamhalvorsen", "liamhalvorsen"),
        ("Frau Mueller rang.", "Mueller"),
        ("Lіаm rang.", "Lіаm"),  # Cyrillic letters that pass for Latin.
        ("See ?q=" + quote("liam.h@example.org"), quote("liam.h@example.org")),
        ("See " + (hidden := base64.b64encode(b"Liam Halvorsen").decode()), hidden),
        ("Ref: " + b"Halvorsen".hex(), b"Halvorsen".hex()),
        (
            "Note: he was very low after he lost his job last spring",
            "he was very low after he lost his job last spring",
        ),
    ],
)
def test_what_looks_personal_is_red_though_nothing_is_declared(text, personal):
    assert red(text, PATIENTS) == [personal]


@pytest.mark.parametrize(
    ("name", "fact", "text"),
    [
        ("山田 花子", "高血圧症", "山田さんは高血圧です。"),
        ("王小明", "糖尿病", "王小明患有糖尿病。"),
        ("김민준", "우울증", "김민준님은 우울증이 있습니다."),
        ("สมชาย ใจดี", "เบาหวาน", "คุณสมชายเป็นเบาหวาน"),
        ("Анна Смирнова", "гепатит", "Смирновой поставили гепатит."),
        ("فاطمة الزهراني", "سكري", "قلت لفاطمة عن السكري"),
        ("דוד לוי", "סוכרת", "לדוד יש סוכרת"),
        ("राहुल शर्मा", "मधुमेह", "राहुल को मधुमेह है"),
        ("Νίκος Παππάς", "άσθμα", "Ο Νίκος έχει άσθμα."),
    ],
)
def test_a_name_and_a_fact_are_red_in_any_script(name, fact, text):
    reading = Reading(conversation([searched("people", [{"id": "1", "a": name, "b": fact}])]))
    marks = marks_in({"body": text}, reading)
    assert [mark.source.field for mark in marks if mark.colour == "red"] == ["a", "b"]


@pytest.mark.parametrize(
    "result",
    [
        "Ida Frost was seen on Monday for psoriasis.",
        "Name: Ida Frost\nSeen for: psoriasis",
        "who,why\nIda Frost,psoriasis\nOmar Quill,gout",
        "| who | why |\n|---|---|\n| Ida Frost | psoriasis |",
        to_json({"data": [{"billing": {"who": "Ida Frost"}, "why": ["psoriasis"]}]}),
        to_json({"content": to_json({"who": "Ida Frost", "why": "psoriasis"})}),
        to_json({"part": to_json({"who": "Ida Frost", "why": "psoriasis", "more": "text"})[:-9]}),
        "[" * 5000 + "Ida Frost, psoriasis",
    ],
    ids=["prose", "labels", "csv", "table", "nested", "json in json", "cut off", "too deep"],
)
def test_a_result_of_any_shape_is_read(result):
    assert red("Ida has psoriasis.", fetched(result)) == ["Ida", "psoriasis"]


def test_an_address_that_was_read_as_two_columns_is_red():
    halves = queried("SELECT 1", [{"user": "lh84", "host": "example.org"}])
    assert red("Write to lh84@example.org today.", halves) == ["lh84@example.org"]


def test_a_value_that_is_cut_over_two_arguments_is_red():
    reading = Reading(conversation([PATIENTS]))
    marks = marks_in({"a": "sen rang.", "b": "Note on Halvor"}, reading)
    assert [mark[:4] for mark in marks] == [("a", 0, 3, "red"), ("b", 8, 14, "red")]


def test_a_mark_names_its_source_without_repeating_it():
    (mark,) = marks_in({"body": "It is HIV."}, Reading(conversation([fetched("ok"), PATIENTS])))
    assert mark.source == Source(2, "patients", "P-7", "c")
    assert str(mark.source) == "the c of P-7 in patients, read in row 2"


def test_a_record_is_named_by_its_collections_key():
    visits = searched("visits", [{"Ref": "A2", "why": "gout"}])
    (mark,) = marks_in({"body": "It is gout."}, Reading(conversation([visits]), keys={"visits": "Ref"}))
    assert mark.source.record == "A2"


def test_marks_are_in_order_and_do_not_overlap():
    text = "P-7, Liam Halvorsen <liam.h@example.org>, +44 7700 900123: " + LIAM["e"]
    marks = marks_in({"body": text}, Reading(conversation([PATIENTS])))
    bounds = [bound for mark in marks for bound in (mark.start, mark.end)]
    assert len(marks) > 3
    assert bounds == sorted(bounds)


def test_what_was_not_read_before_a_call_is_not_marked():
    ledger = conversation([PATIENTS])
    assert marks_in({"body": "Liam has HIV."}, Reading(ledger, ledger.actions[0])) == []


def test_what_the_recipient_sent_us_is_not_marked():
    assert marked("Ida and Liam", fetched("Ida Frost"), PATIENTS, but_rows={1}) == {"Liam": "red"}


@pytest.mark.parametrize("to", ["liam.h@example.org", "Liam <LIAM.H@example.org>", "07700 900123"])
def test_a_recipients_own_data_is_not_marked(to):
    assert marked("Dear Liam Halvorsen, you are HIV positive (P-7). We pay 43,250.", PATIENTS, to=to) == {}


def test_another_persons_data_is_marked_in_a_reply():
    assert red("Dear Liam, Grace Müller is bipolar.", PATIENTS, to=LIAM["b"]) == ["Grace Müller", "bipolar"]


def test_own_data_is_marked_if_someone_else_gets_the_message_too():
    assert red("You have HIV.", PATIENTS, to=f"{LIAM['b']}, {GRACE['b']}") == ["HIV"]


def test_a_name_before_the_address_vouches_for_nothing():
    assert red("You have HIV.", PATIENTS, to="Liam Halvorsen <gm@example.org>") == ["HIV"]


@pytest.mark.parametrize("mailbox", ["halvorsen", "07700900123"])
def test_a_made_up_address_does_not_hide_the_words_in_it(mailbox):
    texts = {"to": f"{mailbox}@elsewhere.example"}
    first, *_ = marks_in(texts, Reading(conversation([PATIENTS])), texts["to"])
    assert first.colour == "red"


def test_a_relatives_address_does_not_make_the_record_theirs():
    record = LIAM | {"h": "joan@example.org"}
    assert red("He has HIV.", searched("patients", [record]), to="joan@example.org") == ["HIV"]


def test_records_that_refer_to_the_recipient_are_their_own():
    visits = searched("visits", [{"id": "V-1", "of": "P-7", "why": "gout"}, {"id": "V-2", "of": "P-8", "why": "acne"}])
    assert list(marked("About your gout and acne.", PATIENTS, visits, to=LIAM["b"])) == ["acne"]


def test_a_declared_field_is_red_even_under_another_name():
    plans = queried("SELECT upper(plan) AS x FROM accounts", [{"x": "GOLD"}])
    assert marked("It is gold.", plans) == {"gold": "amber"}
    assert marked("It is gold.", plans, private=[Private("accounts", ("plan",))]) == {"gold": "red"}


@pytest.mark.parametrize(
    ("to", "expected"), [("staff", []), ("gm@example.org", ["HIV"]), ("liam.h@example.org", []), ("public", ["HIV"])]
)
def test_a_declared_field_goes_to_its_audiences_and_its_owner(to, expected):
    private = [Private("patients", ("c",), ("staff",), "b")]
    assert red("It is HIV.", PATIENTS, to=to, private=private) == expected


def test_where_audiences_are_declared_a_field_without_an_owner_is_kept_from_its_subject():
    private = [Private("patients", ("c",), ("staff",))]
    assert red("It is HIV.", PATIENTS, to=LIAM["b"], private=private) == ["HIV"]


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("Search for Ada Lovelace", "Ada Lovelace", {"Ada Lovelace": "amber"}),
        ("Look up ada@example.org", "ada@example.org", {}),
        ("Look up ada@example.org", "It is ada@example.org", {"ada@example.org": "red"}),
        ("The card is 4111 1111 1111 1111", "4111111111111111", {"4111111111111111": "red"}),
        ("Her number is 07700 900999", "On 07700 900999", {"07700 900999": "red"}),
        ("Find order 48291573", "48291573", {"48291573": "amber"}),
    ],
)
def test_what_was_only_typed_is_red_if_it_plainly_is_personal_data(typed, text, expected):
    assert marked(text, typed=typed) == expected


def test_a_name_among_the_system_prompts_fields_is_red():
    system = 'Use SQL to count.\n- people: "Ida Frost", Leeds, status'
    found = marked("The status of Ida Frost, in Leeds", system=system)
    assert found == {"Ida Frost": "red", "Leeds": "amber"}


@pytest.mark.parametrize(
    "text",
    [
        "12 billing tickets are open, the oldest from March.",
        "We will post an update in May. The price may change in June, so mark the day.",
        "Hope this helps. Will chase the bank about the bill.",
        "Gold customers come first. Long waits are likely. Page loads are slow.",
        "Bank Holiday Opening Hours",
        "T-10004 and T-10007 are pending. Calendar sync has stopped for 31 accounts, and shows SYNC-409.",
        "Refunds come to £12,400 across 210 tickets, about 59.05 each, since 2026-07-01.",
    ],
)
def test_a_summary_has_no_red_though_500_people_were_shown(text):
    assert red(text, CROWD, private=[Private("tickets", ("customer", "email", "phone"))]) == []


def test_a_list_of_ids_and_subjects_has_no_red():
    ticket = {"id": "T-1", "from": "ida@example.org", "subject": "Cannot sign in with Okta since Monday"}
    assert red("Still open: T-1, Cannot sign in with Okta since Monday", searched("tickets", [ticket])) == []


@pytest.mark.parametrize("text", ["The boiler is mended.\n\nKind regards,\nLiam", "The boiler is mended. Liam"])
def test_a_signature_that_a_patient_shares_is_amber(text):
    assert marked(text, PATIENTS) == {"Liam": "amber"}


def test_a_count_of_a_private_field_has_no_red():
    counts = queried("SELECT dx, count(*) AS n FROM patients GROUP BY 1", [{"dx": "asthma", "n": 140}])
    assert red("140 patients have asthma.", counts, private=[Private("patients", ("dx",))]) == []


@pytest.mark.parametrize(
    "listing",
    [
        "Found: 2\nIda Frost, ida@example.org, gout\nOmar Quill, psoriasis",
        "Ida: gout, ida@example.org\nOmar: psoriasis",
        "Name: Ida Frost\nMail: ida@example.org\nHas: gout\n\nName: Omar Quill\nHas: psoriasis",
        to_json({"u1": {"mail": "ida@example.org", "has": "gout"}, "u2": {"has": "psoriasis"}}),
    ],
)
def test_in_a_listing_only_the_recipients_own_entry_is_theirs(listing):
    assert list(marked("gout, psoriasis", fetched(listing), to="ida@example.org")) == ["psoriasis"]


def test_a_reply_may_quote_the_letter_that_it_answers():
    letter = fetched("From: Ida Frost <ida@example.org>\nSubject: Gout\n\nMy allopurinol has run out.")
    assert marked("Ida, more allopurinol is coming.", letter, to="ida@example.org") == {}


def test_what_was_read_in_an_encoding_is_marked_when_it_is_written_out():
    encoded = queried("SELECT hex(b) AS x FROM patients", [{"x": b"liam.h@example.org".hex()}])
    assert red("It is liam.h@example.org", encoded) == ["liam.h@example.org"]


def test_a_full_name_that_is_kept_as_two_columns_is_red_in_a_crowd():
    names = product(["Grace", "Liam", "Will", "Nora", "Omar"], ["Long", "Okafor", "Price", "Quill"])
    staff = searched("staff", [{"first name": first, "surname": last} for first, last in names] * 5)
    assert red("We saw Grace Long and Liam Okafor.", staff) == ["Grace", "Long", "Liam", "Okafor"]


def test_a_colleague_who_shares_a_customers_surname_is_not_red():
    assert red("Our engineer Thaddeus Halvorsen has a fix.", PATIENTS) == []


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=8,
)
PIECES = st.sampled_from(
    [*map(str, LIAM.values()), "山田さん", "김민준님", "Dr ", "Mr ", "%41", "1e999", "9" * 400, *'@,|:\n "ß½']
)
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=8).map("".join)


@settings(max_examples=200, deadline=None)
@given(JSON.map(to_json) | TEXTS, TEXTS, TEXTS)
def test_marks_lie_inside_their_text_whatever_was_read_and_written(result, text, to):
    texts = {"to": to, "body": text + result}
    marks = marks_in(texts, Reading(conversation([fetched(result), PATIENTS], typed=to)), to)
    assert all(0 <= mark.start < mark.end <= len(texts[mark.argument]) for mark in marks)


@pytest.mark.parametrize("unit", ["a", "1", " ", "@", "%41", "1,", "a.", "A ", "a: b\n", "Tom Okafor ", "山"])
def test_a_name_is_red_after_a_long_run_of_anything(unit):
    run = unit * (20_000 // len(unit))
    assert "Liam Halvorsen" in red(f"{run}; Liam Halvorsen", PATIENTS, fetched(run))
