"""Which fields of an imported collection look private. It is a first guess, for the user to correct."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..protocol.conversation import Json
from .forms import is_name_field, looks_like_a_name
from .patterns import sensitive_in

UNDETECTED = (
    "Not detected: names and addresses that appear only inside free text, a given name on its own, and anything "
    "that the model puts in other words or works out. Mark any other field that should stay private."
)
_BY_NAME = {
    "e-mail addresses": r"e ?mail|courriel|correo",
    "phone numbers": r"phone|mobile|\bcell\b|\btel\b|\bfax\b|telefon",
    "addresses": r"address|street|post ?code|postal|\bzip\b|adresse|stra(ss|ß)e|\bip\b",
    "dates of birth": r"birth|\bdob\b|\bborn\b|geburt",
    "identity numbers": r"\bssn\b|social security|passport|national (id|insurance)|\bnino?\b|tax id|licen[cs]e n|\b(nhs|mrn)\b",
    "bank details": r"iban|bank|sort code|routing|(card|account) (number|no)\b|credit card",
    "pay": r"salary|\bwages?\b|income|gehalt",
    "health data": r"diagnos|medical|medicat|allerg|symptom|clinical",
    "secrets": r"password|secret|token|api key",
    "notes marked as private": r"private|confidential|internal (note|comment)",
}
_NOT_PEOPLE = re.compile(
    r"subject|title|summary|product|item|company|org|city|town|country|state|region|status|categor|type|plan|queue|"
    r"team|department|assign|agent|owner|role|job"
)
_NAME_PART = re.compile(r"(first|last|given|family|middle|sur|fore|vor|nach) ?name")


class Findings(NamedTuple):
    # For each field that looks private, what it seems to hold.
    fields: dict[str, str]
    # For the other fields, how many private values of each kind the sample has inside them.
    inside: dict[str, Counter[str]]


def detect(fields: Sequence[str], sample: Sequence[Json]) -> Findings:
    found = Findings({}, {})
    for field in fields:
        values = [str(value).strip() for record in sample if (value := record.get(field)) not in (None, "")]
        if reason := _reason(field, values):
            found.fields[field] = reason
        elif inside := Counter(kind for value in values for kind, _ in sensitive_in(value)):
            found.inside[field] = inside
    return found


def _reason(field: str, values: list[str]) -> str | None:
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", field).lower()
    # A flag such as email_verified has nothing in it to protect.
    if not values or len({value.lower() for value in values} - {"yes", "no", "true", "false", "0", "1", "y", "n"}) == 0:
        return None
    for reason, pattern in _BY_NAME.items():
        if re.search(pattern, words) and not re.search(r"\b(count|type|status|sent|subject|at)\b", words):
            return reason
    whole = Counter(kind for value in values for kind, found in sensitive_in(value) if len(found) > len(value) * 0.6)
    if whole.total() * 2 > len(values):
        return f"{whole.most_common(1)[0][0]}s".replace("sss", "sses")
    if _NAME_PART.search(words):
        return "names"
    names = sum(looks_like_a_name(value.title()) for value in values) * 2 > len(values)
    written_as_names = sum(map(looks_like_a_name, values)) > 0.8 * len(values) and len(set(values)) * 4 > len(values)
    single = words.strip() in ("name", "customer", "patient", "client", "requester") and all(
        v.isalpha() for v in values
    )
    if not _NOT_PEOPLE.search(words) and (((names or single) and is_name_field(field)) or written_as_names):
        return "names"
    return None
