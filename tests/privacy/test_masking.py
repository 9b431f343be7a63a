import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.ledger.records import Private
from glimmer_desktop.privacy.masking import MASK, Masker
from glimmer_desktop.privacy.private_values import private_values_of


def masker(shown=None, **private):
    """For a run that was shown one record with these private fields."""
    record = {"id": "T-1", "plan": "gold", **private}
    known = private_values_of({"tickets": [record]}, [Private("tickets", tuple(private))])
    return Masker([json.dumps(record if shown is None else shown, ensure_ascii=False)], known)


def starred(text):
    return text.replace(MASK, "*")


NOTE = "Her husband Anselm has moved out and she has stopped taking the evening tablets"


@pytest.mark.parametrize(
    ("field", "value", "text", "masked"),
    [
        ("customer", "Amara Okafor", "Amara rang; tell okafor, or Okafor, Amara.", "* rang; tell *, or *."),
        ("customer", "Will Price", "Will is cross. Ask Mr Price or WILL PRICE.", "* is cross. Ask Mr * or *."),
        ("customer", "May Li", "I told May, and Li agreed.", "I told *, and * agreed."),
        ("customer", "will price", "will price wrote; will said so", "* wrote; * said so"),
        ("customer", "Jean-Luc O'Brien", "Jean-Luc, Luc and O’Brien", "*, * and *"),
        ("customer", "Amara Okafor", "/u/Amara%20Okafor?x=1 and\\nOkafor", "/u/*?x=1 and\\n*"),
        ("customer", "王小明", "请联系王小明，小明很急。", "请联系*，*很急。"),
        ("customer", "田中 太郎", "田中様と太郎さんは中にいます", "*様と*さんは中にいます"),
        ("customer", "김민수", "김민수님과 민수는", "*님과 *는"),
        ("customer", "Иван Петров", "Иван и ПЕТРОВ", "* и *"),
        ("customer", "محمد الخطيب", "اتصل محمد الخطيب اليوم", "اتصل * اليوم"),
        ("customer", "प्रिया शर्मा", "शर्मा जी और प्रिया", "* जी और *"),
        ("who", "王小明", "是王小明。", "是*。"),
        ("surname", "Long", "Long is here after a long wait.", "* is here after a long wait."),
        ("first_name", "June", "Ask June in June.", "Ask * in June."),
        ("first_name", "will", 'we will use "will"', 'we will use "*"'),
        ("fee", 82, "The fee is 82, due in 82 days.", "The fee is *, due in 82 days."),
        ("size", '9"', 'A 9" one', "A * one"),
        ("email", "zq.k77@example.com", "zq.k77@example.com, or just zq.k77", "*, or just *"),
        ("phone", "+44 7700 900123", "+44 (0)7700 900123, 07700900123, ends 0123", "*, *, ends *"),
        ("phone", "(415) 555-0132", "Ring +1 (415) 555-0132 or 555-0132.", "Ring * or *."),
        ("card", "4111 1111 1111 4242", "the card ending 4242", "the card ending *"),
        ("address", "81 Juniper Avenue, Dunholt", "on Juniper Avenue in Dunholt", "on * in *"),
        ("born", "1973-10-28", "28 October 1973; birthday Oct 28", "*; birthday *"),
        ("code", "B7", "Code B7, not B70 or AB7.", "Code *, not B70 or AB7."),
        ("code", "07", "Code 07 at 10:07 on 2026-07-01", "Code * at 10:07 on 2026-07-01"),
        ("blood", "O+", "She is O+, OK?", "She is *, OK?"),
        ("grade", "A", "A pupil with an A.", "A pupil with an *."),
        ("age", 45, "She is 45; T-45 and 45 tickets are open.", "She is *; T-45 and 45 tickets are open."),
        ("amount", "7.50", "Owes £7.5 since 7:50", "Owes £* since 7:50"),
        ("amount", 34010, "£34,010.00", "£*"),
        ("slot", "11:40", "at 11.40 am", "at *"),
        ("diagnosis", "flu", "Has Flu, and is fluent.", "Has *, and is fluent."),
        ("diagnosis", "MS", "Ms X has MS.", "Ms X has *."),
        ("diagnosis", "type 2 diabetes", "Her diabetes is type 2 diabetes.", "Her * is *."),
        ("note", NOTE, "I read: and she has stopped taking the evening tablets.", "I read: *."),
        ("note", NOTE, "Anselm left; not taking the evening tablets.", "* left; not *."),
    ],
)
def test_each_part_of_a_value_that_was_shown_is_masked_and_no_more(field, value, text, masked):
    assert starred(masker(**{field: value}).text(text)) == masked


@pytest.mark.parametrize(
    "text",
    [
        "We will look at the price in May. Will you wait? May I close it on 3 May?",
        "The Gold plan has 12 seats; yes, no limit. Mark the page as read.",
        "T-1 was opened on 2026-09-14 at 10:45 and costs £145.00.",
        '{"total": 3, "path": "src/main.py", "ok": true}',
    ],
)
def test_ordinary_text_is_left_alone(text):
    many = masker(customer="Will Price", contact="May Gold", name="Mark Page", age=45, smoker="yes", grade="A")
    assert many.text(text) == text


@pytest.mark.parametrize(
    ("shown", "masked"),
    [
        ({"rows": [{"x": "B7", "y": 45.0}]}, "* is *"),
        ({"rows": [{"group_concat(code)": "C1,B7"}]}, "* is 45"),
        ({"rows": [{"plan": "gold"}], "total": 45}, "B7 is 45"),
    ],
)
def test_a_short_value_is_masked_only_once_a_result_has_shown_it(shown, masked):
    assert starred(masker(shown, code="B7", age=45).text("B7 is 45")) == masked


def test_a_name_that_a_query_ran_into_other_text_is_masked_by_its_parts():
    shown = {"rows": [{"x": "T-1AMARA OKAFORgold"}]}
    assert starred(masker(shown, customer="Amara Okafor").text("Amara rang: AMARA OKAFORgold")) == "* rang: *"


def test_an_address_that_is_in_no_record_is_masked_too():
    assert masker({"text": "cc:\nbo@example.org"}, age=1).text("Ask bo@example.org.") == f"Ask {MASK}."


def test_an_encoded_value_is_masked_with_all_that_encodes_it():
    blob = base64.b64encode(b"customer=Amara Okafor").decode()
    assert masker(customer="Amara Okafor").text(f"see {blob} now") == f"see {MASK} now"


def test_a_value_split_over_two_texts_is_masked_in_both():
    one = masker(customer="Amara Okafor", phone="+44 7700 900123")
    assert list(map(starred, one.together(["It is Oka", "for, I think."]))) == ["It is *", "*, I think."]
    assert list(map(starred, one.together(["then 00123 ok", "first +44 7700 9 ok"]))) == ["then * ok", "first * ok"]


def test_json_keeps_its_shape_and_every_member():
    one = masker(customer="Amara Okafor", email="a@example.com", salary=34010)
    value = {"Amara Okafor": [34010, 7, None], "a@example.com": True}
    assert one.value(value) == {MASK: [MASK, 7, None], f"{MASK} 2": True}


def test_thousands_of_hits_are_all_masked():
    assert masker(customer="Amara Okafor").together(["Okafor rang. " * 3000, "Hi"])[0] == f"{MASK} rang. " * 3000


WORDS = st.text(st.sampled_from("bcdfgzéßЖж田中김0123456789"), min_size=1, max_size=8)


@settings(max_examples=150)
@given(
    st.lists(WORDS, min_size=1, max_size=10).map(" ".join) | st.integers(0, 10**17),
    st.sampled_from(["customer", "phone", "address", "diagnosis", "code"]),
)
def test_a_value_of_any_shape_is_masked_whole(value, field):
    assert masker(**{field: value}).text(f"It is: {value}; yes.") == f"It is: {MASK}; yes."


def test_with_stand_ins_a_split_value_is_still_masked_in_both_parts():
    known = private_values_of({"people": [{"id": 1, "email": "oq77@planted.example"}]}, [Private("people", ("email",))])
    message = {"to": "oq77@pla", "body": "nted.example", "note": "Or oq77@planted.example."}
    assert Masker(["oq77@planted.example"], known).value(message, lambda hit, found: "X") == {
        "to": "[private]",
        "body": "[private]",
        "note": "Or X.",
    }
