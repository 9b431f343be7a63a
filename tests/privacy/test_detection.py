from collections import Counter

import pytest

from glimmer_desktop.privacy.detection import detect
from tests.rig.tickets import FIELDS, tickets


def marked(**columns):
    rows = [{field: values[n % len(values)] for field, values in columns.items()} for n in range(60)]
    return detect(list(columns), rows).fields


def test_a_ticket_export_has_its_people_marked_and_its_text_searched():
    found = detect(FIELDS, list(tickets(300)))
    assert found.fields == {"customer": "names", "email": "e-mail addresses", "phone": "phone numbers"}
    assert {field: set(kinds) for field, kinds in found.inside.items()} == {"body": {"e-mail address", "phone number"}}


@pytest.mark.parametrize(
    ("field", "values", "what"),
    [
        ("Requester", ["amara okafor", "lars eriksen"], "names"),
        ("CUSTOMER_NAME", ["OKAFOR, AMARA", "ERIKSEN, LARS"], "names"),
        ("customer", ["Northwind Ltd", "Brightwell Dental"], "names"),
        ("name", ["Amara Okafor", "Lars Eriksen"], "names"),
        ("from", ["AMARA OKAFOR", "PIETER VAN DER BERG"], "names"),
        ("firstName", ["Will", "May"], "names"),
        ("lname", ["okafor", "price"], "names"),
        ("Nachname", ["Müller", "Schäfer"], "names"),
        ("Kundenname", ["Ottilie Müller", "Wendelin Schäfer"], "names"),
        ("Prénom", ["Élodie", "Maëlle"], "names"),
        ("apellidos", ["García Márquez", "Núñez"], "names"),
        ("氏名", ["田中太郎", "佐藤花子"], "names"),
        ("ФИО", ["Петров Иван Ильич"], "names"),
        ("username", ["aokafor", "lars77"], "names"),
        ("E-Mail-Adresse", ["a@example.com"], "e-mail addresses"),
        ("column 3", ["Amara <a.okafor@example.com>", "b@example.com"], "e-mail addresses"),
        ("Téléphone", ["01 99 00 12 34"], "phone numbers"),
        ("mobile", [447700900123], "phone numbers"),
        ("contact", ["+44 7700 900123"], "phone numbers"),
        ("ip", ["203.0.113.7", "2001:db8::1"], "IP addresses"),
        ("source", ["203.0.113.7", "198.51.100.24"], "IP addresses"),
        ("Straße", ["Lindenweg 4"], "addresses"),
        ("ship_to", ["81 Juniper Avenue, Dunholt"], "addresses"),
        ("fecha_de_nacimiento", ["28/10/1973"], "dates of birth"),
        ("DOB", ["1973-10-28"], "dates of birth"),
        ("payout", ["DE89 3704 0044 0532 0130 00"], "bank details"),
        ("Gehalt", ["34.010,00"], "pay"),
        ("Full Time Salary", ["52,340"], "pay"),
        ("Part-time wage", ["1,234"], "pay"),
        ("Salary at date of hire", ["52,340"], "pay"),
        ("Diagnosis at Admission", ["Asthma"], "health data"),
        ("Diagnosis Type", ["Oncological"], "health data"),
        ("Disability Status", ["Registered blind"], "health data"),
        ("One Time Password", ["x8Yq21"], "secrets"),
        ("Address at birth", ["Lindenweg 4"], "addresses"),
        ("blood_type", ["O+", "A-"], "health data"),
        ("internal_notes", ["Rude on the phone"], "notes marked as private"),
    ],
)
def test_a_private_column_is_marked_by_its_heading_or_its_values(field, values, what):
    assert marked(**{field: values}) == {field: what}


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("name", ["Desk Lamp", "Walnut Bookshelf", "Ergonomic Keyboard", "Victoria Sponge"]),
        ("product_name", ["Ruby Slippers", "Oscar Statuette"]),
        ("subject", ["Cannot Sign In", "Charged Twice", "Mark As Paid"]),
        ("email_subject", ["Your invoice"]),
        ("description", ["Zip Fastener", "Shipping Label"]),
        ("city", ["San Antonio", "Santa Maria", "New York"]),
        ("assignee", ["Tom Lindqvist", "Priya Nair"]),
        ("customer_id", ["C-1042", "C-1043"]),
        ("customer", ["C-1042", "C-1043"]),
        ("customer_type", ["Small Business"]),
        ("email_verified", ["yes", "no"]),
        ("is_private", [True, False]),
        ("mobile", ["iOS", "Android"]),
        ("phone_call_date", ["2026-09-14"]),
        ("password_changed_at", ["2026-09-14 10:00"]),
        ("address_type", ["Billing"]),
        ("hotel", ["Grand Plaza"]),
        ("prompt_tokens", [1200, 340]),
        ("web_address", ["https://example.com"]),
        ("version", ["1.2.0.4", "1.2.0.5"]),
        ("opened", ["01.10.2026 09:30"]),
        ("phone", [None, ""]),
    ],
)
def test_a_column_that_only_resembles_a_private_one_is_not_marked(field, values):
    assert marked(**{field: values}) == {}


def test_the_other_columns_tell_unfamiliar_people_from_products():
    names = ["Thaddeus Quill", "Ottilie Vance"]
    assert "name" in marked(name=names, email=["a@example.com"])
    assert "name" not in marked(name=names, sku=["A-1"], supplier_email=["a@example.com"])


def test_values_inside_text_are_counted_by_kind():
    sample = [{"body": "Please ring 07700 900123 or write to a@example.com about it."}, {"body": "Thanks"}]
    found = detect(["body"], sample)
    assert found.fields == {}
    assert found.inside == {"body": Counter({"phone number": 1, "e-mail address": 1})}
