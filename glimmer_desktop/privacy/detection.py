"""Which fields of an imported collection look private. It is a first guess, for the user to correct."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple

from ..protocol.conversation import Json
from ..regexes import lazy
from .fields import NAME_ROLES, PEOPLE, FieldRole, may_hold_people, role_of, words_of
from .forms import looks_like_a_name, name_words
from .letters import fold
from .patterns import ACCOUNT, CARD, EMAIL, PHONE, sensitive_in
from .private_values import leaves
from .words import is_business, is_given_name, is_ordinary

UNDETECTED = (
    "This is a first guess. Whatever a conversation reads counts as private, marked or not; "
    "a marked field is also shown in red wherever a message repeats it."
)
_KINDS = {EMAIL: FieldRole.EMAIL, PHONE: FieldRole.PHONE, CARD: FieldRole.BANK, ACCOUNT: FieldRole.BANK}
_FLAGS = {"yes", "no", "true", "false", "0", "1", "y", "n", "ja", "nein", "oui", "non", "si"}
_OUTSIDERS = lazy(rf"\b(?:{PEOPLE}|kunden|full|user|nick|display)(?:name)?\b|氏名|姓名|фио")
# The user's own colleagues are named in what they write, and that is no leak.
_STAFF = lazy(r"assign|agent|owner|author|handler|manager|\brep\b|bearbeiter|(?:closed|updated|resolved) by")
_SUBJECT = lazy(r"subject|title|summary|betreff|objet|asunto")
_OF_THINGS = lazy(r"\b(?:sku|price|stock|quantity|qty|brand|weight|ean|isbn|preis|prix|precio|population)\b")
_STREET = lazy(
    r"\d\w? (?:\w+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|ln|drive|close|way|court|boulevard|blvd)\b"
    r"|(?:strasse|str\.|weg|gasse|platz|straat|laan) \d|\d,? (?:rue|avenue|boulevard) |\b(?:calle|via|rua) \D{3,30}\d"
)
_LONGEST_VALUE = 200


class Findings(NamedTuple):
    """What import found that looks private in one collection."""

    # For each field that looks private, what it seems to hold.
    fields: dict[str, str]
    # For the other fields, how many private values of each kind the sample has inside them.
    inside: dict[str, Counter[str]]


def detect(fields: Sequence[str], sample: Sequence[Json]) -> Findings:
    """What looks private in a collection, by its fields' names and a sample of its records."""
    found = Findings({}, {})
    of_things = any(_OF_THINGS.search(words_of(field)) for field in fields)
    of_people = any(
        role_of(field) in (FieldRole.EMAIL, FieldRole.PHONE, FieldRole.BIRTH, FieldRole.GIVEN, FieldRole.FAMILY)
        for field in fields
    )
    has_names = of_people or any(role_of(field) in NAME_ROLES for field in fields)
    for field in fields:
        values = [text for record in sample for value in leaves(record.get(field)) if (text := str(value).strip())]
        if role := _role(field, values, of_people=of_people, of_things=of_things):
            if role is FieldRole.PHONE and _is_numbering(field, values) and not has_names:
                continue
            found.fields[field] = (FieldRole.NAME if role in NAME_ROLES else role).value
        elif inside := Counter(kind for value in values for kind, _ in sensitive_in(value)):
            found.inside[field] = inside
    return found


def role_of_values(field: str, values: list[str]) -> FieldRole | None:
    """What one field seems to hold, by its name and some of its values."""
    role = _role(field, values, of_people=False, of_things=False)
    return None if role is FieldRole.PHONE and _is_numbering(field, values) else role


@lru_cache(maxsize=4096)
def is_of_staff(field: str) -> bool:
    """Whether a field's name says that it holds one of the user's colleagues."""
    return bool(_STAFF.search(words_of(field)))


@lru_cache(maxsize=4096)
def is_a_subject(field: str) -> bool:
    """Whether a field's name says that it holds a title, which people quote when they list records."""
    return bool(_SUBJECT.search(words_of(field)))


def _role(field: str, values: list[str], *, of_people: bool, of_things: bool) -> FieldRole | None:
    # A flag such as has_email has nothing in it to protect.
    if all(value.lower() in _FLAGS for value in values):
        return None
    values = [value[:_LONGEST_VALUE] for value in values]
    role, heading = role_of(field), words_of(field)
    if role and role is not FieldRole.NAME and _share(values, _FITS.get(role, bool)) >= 0.3:
        return role
    if by_values := _role_by_values(values):
        return by_values
    # A heading that its values do not fit says nothing: "Salarié" holds people, not pay.
    if not (may_hold_people(field) or role not in (None, *NAME_ROLES)) or is_of_staff(field) or is_a_subject(field):
        return None
    # Each person once: one busy customer must not decide.
    distinct = list(dict.fromkeys(values))
    written, known = _share(distinct, _is_written_as_a_name), _share(distinct, _has_a_given_name)
    if role is not FieldRole.NAME:
        are_full_names = _share(distinct, lambda value: " " in value) > 0.5
        return FieldRole.NAME if written > 0.8 and known >= 0.4 and are_full_names else None
    if _OUTSIDERS.search(heading):
        return FieldRole.NAME if _share(distinct, _may_be_a_customer) > 0.5 else None
    # A bare "name" may be anything's.
    worded = _share(distinct, lambda value: any(is_ordinary(word) for word in name_words(value)))
    is_likely = not of_things and worded < 0.4 and (of_people or not all(map(str.isascii, distinct)))
    return FieldRole.NAME if written > 0.6 and (known >= 0.3 or is_likely) else None


def _is_numbering(field: str, values: list[str]) -> bool:
    """Whether a field holds bare digits under a heading that does not say they are phones, as invoices' numbers do."""
    return role_of(field) is not FieldRole.PHONE and all(map(str.isdigit, values))


def _role_by_values(values: list[str]) -> FieldRole | None:
    whole = Counter(
        _KINDS[kind] for value in values for kind, found in sensitive_in(value) if len(found) > len(value) * 0.5
    )
    if whole.total() * 2 > len(values):
        return whole.most_common(1)[0][0]
    if _share(values, _is_ip_address) > 0.8 and _share(values, lambda value: len(value) > 8) > 0.5:
        return FieldRole.IP
    is_address = _share(values, lambda value: len(value) < 80 and bool(_STREET.search(fold(value)))) > 0.6
    return FieldRole.ADDRESS if is_address else None


def _share(values: list[str], fits: Callable[[str], object]) -> float:
    return sum(bool(fits(value)) for value in values) / len(values)


def _is_written_as_a_name(value: str) -> bool:
    """Whether a value has the shape of a name, in any letter case or in a script that has none."""
    words = value.replace(",", " ").split()
    if len(words) > 5 or any(map(is_business, name_words(value))):
        return False
    return looks_like_a_name(value.title()) or all(re.fullmatch(r"[^\W\d_][^\d@_]*", word) for word in words)


def _has_a_given_name(value: str) -> bool:
    words = name_words(value)
    return any(is_given_name(word) and not all(map(is_ordinary, words)) for word in words[:1] + words[-1:])


def _may_be_a_customer(value: str) -> bool:
    """Whether a value could name a person, a firm or a user, and is not an id such as C-1042."""
    is_id = re.fullmatch(r"[A-Z]+[ _-]?\d+", value) or sum(map(str.isdigit, value)) >= sum(map(str.isalpha, value))
    return len(value.split()) <= 6 and not is_id


def _is_ip_address(value: str) -> bool:
    try:
        ip_address(value)
    except ValueError:
        return False
    return True


def _has_digits(count: int) -> Callable[[str], bool]:
    return lambda value: sum(map(str.isdigit, value)) >= count


# A heading can mislead: mobile may hold "iOS", and email the text of one.
_FITS: dict[FieldRole, Callable[[str], object]] = {
    FieldRole.EMAIL: lambda value: "@" in value and len(value.split()) <= 5,
    FieldRole.PHONE: lambda value: _has_digits(6)(value) and len(value) <= 40,
    FieldRole.IP: lambda value: _has_digits(4)(value) or ":" in value,
    FieldRole.ADDRESS: lambda value: not value.startswith(("http://", "https://", "www.")),
    FieldRole.BANK: _has_digits(4),
    FieldRole.PAY: _has_digits(1),
    FieldRole.GIVEN: _is_written_as_a_name,
    FieldRole.FAMILY: _is_written_as_a_name,
}
