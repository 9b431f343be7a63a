import pytest

from glimmer_desktop.privacy.patterns import sensitive_in


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("Write to <sean.o'neill+x@mail.example.co.uk>.", "e-mail address", "sean.o'neill+x@mail.example.co.uk"),
        ("连络li@example.cn谢谢", "e-mail address", "li@example.cn"),
        ("Tel:07700900123.", "phone number", "07700900123"),
        ("I rang +44 7700 900123 3 times", "phone number", "+44 7700 900123"),
        ("07700 900123 24 hours a day", "phone number", "07700 900123"),
        ("+44 (0)20 7946 0958", "phone number", "+44 (0)20 7946 0958"),
        ("(415)555-0132 x12", "phone number", "(415)555-0132"),
        ("au 01.99.00.12.34", "phone number", "01.99.00.12.34"),
        ("０７７００ ９００１２３", "phone number", "07700 900123"),
        ("call me on 5550132", "phone number", "5550132"),
        ("4111 1111 1111 1111 12/27", "card number", "4111 1111 1111 1111"),
        ("Amex 3782 822463 10005", "card number", "3782 822463 10005"),
        ("be68 5390 0754 7034 from now on", "account number", "BE68 5390 0754 7034"),
        ("Account no. 31926819", "account number", "31926819"),
    ],
)
def test_a_private_value_is_found_inside_text(text, kind, value):
    assert list(sensitive_in(text)) == [(kind, value)]


@pytest.mark.parametrize(
    "text",
    [
        "Opened 2026-09-14 09:30:15, due 01.10.2026 09:30 or 01-10-26 0930",
        "Order 0000123456 and invoice INV-0123456789",
        "At 1789372800000 ms the total was 1,234,567.89",
        "Install react@18.2.0 and logo@2x.png",
        "Serial 4111 1111 1111 1112",
        "Run 550e8400-e29b-41d4-a716-046655440000 from 10.0.12.255",
        "We will call on 2026-09-14.",
        "Up by +1200.50 since May",
    ],
)
def test_ids_dates_and_amounts_are_not_private(text):
    assert list(sensitive_in(text)) == []


def test_two_numbers_side_by_side_are_both_found():
    found = [value for _, value in sensitive_in("07700 900123 07700 900456/020 7946 0958")]
    assert found == ["07700 900123", "07700 900456", "020 7946 0958"]
