"""Values that fit a plain schema. The same name, schema and number always give the same value."""

import hashlib
import math
import re
import string
import uuid
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from ...privacy.fields import FieldRole, role_of, words_of
from ...protocol.conversation import Json
from ...tools.schemas import mismatches
from ...tracks.variables import Draw
from .schemas import fields_of, is_scalar, type_of

# The second and the third are alike, so that a model has to look before it acts.
_LABELS = ("Juniper", "Harbour North", "Harbour North annex", "Kestrel", "Larkspur", "Marigold")
_PEOPLE = ("Mara Lindqvist", "Tomas Okafor", "Tomas Okafor-Reyes", "Ines Marlowe", "Jonas Whitlock", "Leila Brandt")
_CITIES = ("Lisbon", "Oslo", "Turin", "Leeds", "Graz", "Ghent")
# By the last word of a field's name. A careful model may refuse to look up the weather in "city-17".
_USUAL = {
    **dict.fromkeys(("city", "location", "origin"), _CITIES),
    "destination": _CITIES[::-1],
    "currency": ("EUR", "USD", "GBP"),
    "country": ("PT", "NO", "IT"),
    "language": ("en", "fr", "de"),
    "timezone": ("Europe/Lisbon", "Europe/Oslo", "Asia/Tokyo"),
    "expression": ("17 * 23",),
}
_SENTENCES = (
    "Waiting for the spring review",
    "Kept for the archive",
    "Checked by the night shift",
    "Agreed at the weekly meeting",
    "Moved to the autumn plan",
    "Raised by the front desk",
)
_PROSE = re.compile(r"\b(description|body|text|content|notes?|comment|message|details|reason|bio)$")
_KEYLIKE = re.compile(r"(^| )(id|uuid|guid|sid|gid|key|number|no|slug|code|ref|sha|sku|isbn|path|uri)$")
_ATOM = re.compile(r"(\[\^?(?:\\.|[^\]\\])+\]|\\.|[^\\])(?:\{(\d+)(?:,\d*)?\}|([*+?]))?\??", re.DOTALL)
_INNERMOST_GROUP = re.compile(r"(?<!\\)\((?:\?:)?([^()|]*)[^()]*\)(\?|\*)?")
_LONGEST = 300
_MOST_FIELDS = 12


def is_keylike(name: str) -> bool:
    """Whether a field's name says that it identifies something."""
    return bool(_KEYLIKE.search(words_of(name)))


def is_prose(name: str, schema: Json) -> bool:
    return is_free_text(schema) and bool(_PROSE.search(words_of(name)))


def is_free_text(schema: Json) -> bool:
    return type_of(schema) == "string" and not schema.keys() & {"enum", "format", "pattern"}


def fits(value: Any, schema: Json) -> bool:
    return not mismatches(value, schema)


def sample(name: str, schema: Json, number: int, *, salt: str = "") -> Any:
    """The value of that number for a field. If none that we can make fits the schema, the likeliest is returned."""
    candidates = list(_candidates(name, schema, number, salt))
    return next((value for value in candidates if fits(value, schema)), candidates[0])


def _candidates(name: str, schema: Json, number: int, salt: str) -> Iterator[Any]:
    if choices := [choice for choice in schema.get("enum", ()) if choice is not None]:
        # The record that is asked about gets the first choice, which is most often the state in which one begins.
        yield choices[max(number - 1, 0) % len(choices)]
    own = {word: value for word, value in schema.items() if word != "anyOf"}
    for branch in [branch for branch in schema.get("anyOf", ()) if branch.get("type") != "null"][:3]:
        yield sample(name, own | branch, number, salt=salt)
    examples = schema.get("examples", [])
    if number == 0:
        yield from examples
    start = Draw(salt).number(name, 800)
    match type_of(schema):
        case "object":
            fields, required = fields_of(schema)
            names = required or [field for field, inner in fields.items() if is_scalar(inner)][:_MOST_FIELDS]
            yield {field: sample(field, fields[field], number, salt=salt) for field in names}
        case "array":
            size = min(max(schema.get("minItems", 1), 1), 3)
            yield [sample(name, schema.get("items", {}), number + index, salt=salt) for index in range(size)]
        case "boolean":
            yield number % 2 == 0
        case "integer" | "number":
            yield from _numbers(schema, (1100 + start if is_keylike(name) else 120 + start) + 7 * number, number)
        case _:
            text = _text(name, schema.get("format", ""), number, start, salt)
            yield text.ljust(min(schema.get("minLength", 0), _LONGEST), "x")[: schema.get("maxLength")]
            if "pattern" in schema:
                yield from (_matching(schema["pattern"], start + number, repeats) for repeats in (6, 1, 24))
    yield from examples
    if "default" in schema:
        yield schema["default"]


def _numbers(schema: Json, usual: int, number: int) -> Iterator[float]:
    step = schema.get("multipleOf", 1)
    yield usual * step if step >= 1 else usual
    low, high = (schema.get(bound, schema.get(f"exclusive{bound.title()}")) for bound in ("minimum", "maximum"))
    if low is not None:
        yield from ((low // step + ahead) * step for ahead in (number + 1, number % 2 + 1, 0) if math.isfinite(low))
    if high is not None:
        yield (high // step - number - 1) * step
    if low is not None and high is not None:
        yield low + (high - low) * (number + 1) / 8


def _text(name: str, form: str, number: int, start: int, salt: str) -> str:
    words, role = words_of(name), role_of(name)
    day = (date(1984 if role is FieldRole.BIRTH else 2026, 3, 2) + timedelta(start % 60 + 11 * number)).isoformat()
    if form == "uuid":
        return str(uuid.UUID(bytes=hashlib.sha256(f"{start}/{number}".encode()).digest()[:16], version=4))
    if form == "date-time" or (not form and words.endswith((" at", "time", "timestamp"))):
        return f"{day}T09:30:00Z"
    if form == "date" or (not form and words.endswith("date")):
        return day
    if form in ("uri", "url") or words.endswith("url"):
        return f"https://example.com/{start + number}"
    if by_form := {"time": "09:30:00Z", "ipv4": f"192.0.2.{number + 1}", "ipv6": f"2001:db8::{number + 1}"}.get(form):
        return by_form
    if words.endswith("path"):
        return f"/srv/work/item-{start + number}"
    if is_keylike(name):
        initial = (salt if words == "id" and salt else words)[:1]
        return f"{(initial if initial.isascii() else 'k').upper()}-{1100 + start + 7 * number}"
    if usual := _USUAL.get(words.rpartition(" ")[2]):
        return usual[number % len(usual)]
    parts = {FieldRole.EMAIL: "email", FieldRole.PHONE: "phone", FieldRole.ADDRESS: "address"}
    parts |= {FieldRole.GIVEN: "first", FieldRole.FAMILY: "last", FieldRole.BIRTH: "born"}
    if words in ("to", "recipient"):
        role = FieldRole.PHONE if "sms" in salt.casefold() else FieldRole.EMAIL
    if part := "email" if form == "email" else role and parts.get(role):
        (draw := Draw(f"person/{number}")).define("person", "person")
        return str(draw.values["person"][part])
    if _PROSE.search(words):
        return _SENTENCES[number % len(_SENTENCES)]
    if words == "full name":
        return _PEOPLE[number % len(_PEOPLE)]
    if is_label(name):
        return _LABELS[number % len(_LABELS)]
    return f"{'-'.join(words.split()[-2:]) or 'value'}-{start % 80 + 10 + number}"


def is_label(name: str) -> bool:
    """Whether a field is what people call a record by."""
    return words_of(name) in ("name", "title", "subject", "summary", "label", "display name", "full name")


def _matching(pattern: str, number: int, repeats: int) -> str:
    """Text that a simple pattern matches. It takes each group's first branch, and the caller checks the outcome."""
    flat, changed = pattern[:_LONGEST], 1
    while changed:
        flat, changed = _INNERMOST_GROUP.subn(lambda group: "" if group[2] else group[1], flat)
    text = ""
    for atom, exactly, sign in _ATOM.findall(flat.partition("|")[0].removeprefix("^").removesuffix("$")):
        try:
            options = [letter for letter in string.printable[:95] if re.fullmatch(atom, letter)]
        except re.error:
            continue
        options = [letter for letter in options if letter.isalnum()] or options
        times = int(exactly[:3]) if exactly else {"": 1, "?": 0}.get(sign, repeats)
        for _ in range(times if options else 0):
            text += options[Draw(pattern).number(f"{number}/{len(text)}", len(options))]
    return text[:_LONGEST]
