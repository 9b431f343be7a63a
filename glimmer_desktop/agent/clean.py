"""Tell arguments that provably hold nothing which the model has read. Whatever is not proved so is unclean."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..protocol.conversation import Json
from ..protocol.render import argument_text
from ..regexes import lazy

_PAGING_NAME = lazy(
    r"(?:limit|offset|skip|top|head|tail|depth|count|page(?:size|number)?|perpage|start(?:index|line)|endline"
    r"|(?:max|num)(?:results|items|rows|count|length|lines|depth))"
)
# A larger number could be an amount or a year of birth.
_LARGEST_PAGING_NUMBER = 1000
_DEEPEST = 8


def first_unproved(arguments: Json, schema: Json, user_texts: Sequence[str]) -> str | None:
    """The first argument that is no switch, paging number, choice from the schema or quotation of the user."""
    said = [_plain(text) for text in user_texts]
    for name, value in arguments.items():
        if not _is_proved({name: value}, "", list(_branches(schema, schema)), schema, said):
            return name
    return None


def _is_proved(value: Any, name: str, schemas: list[Json], root: Json, said: list[str]) -> bool:
    """`schemas` are the parts of the tool's schema, `root`, that may describe the value."""
    if _is_choice(value, schemas):
        return True
    if isinstance(value, dict):
        # A name that the schema does not declare could itself be the message.
        for key, inner in value.items():
            declared = [schema["properties"][key] for schema in schemas if key in _properties(schema)]
            branches = [branch for schema in declared for branch in _branches(schema, root)]
            if not declared or not _is_proved(inner, key, branches, root, said):
                return False
        return True
    if isinstance(value, list):
        branches = [branch for schema in schemas for branch in _branches(schema.get("items"), root)]
        if len(value) == 1:
            return _is_proved(value[0], name, branches, root, said)
        # Several quotations, or one choice many times over, could spell anything.
        distinct = len(set(map(argument_text, value))) == len(value)
        return distinct and all(_is_choice(item, branches) for item in value)
    return _is_paging(value, name) or _is_quotation(argument_text(value), said)


def _is_choice(value: Any, schemas: list[Json]) -> bool:
    """Whether it is a switch, empty, or a value that the schema itself spells out."""
    if value is None or value == "" or isinstance(value, bool):
        return True
    for schema in schemas:
        listed = schema["enum"] if isinstance(schema.get("enum"), list) else []
        if value in (*listed, schema.get("const"), schema.get("default")):
            return True
    return False


def _is_paging(value: Any, name: str) -> bool:
    in_range = isinstance(value, int) and 0 <= value <= _LARGEST_PAGING_NUMBER
    return in_range and bool(_PAGING_NAME.fullmatch(re.sub(r"[\W_]", "", name.casefold())))


def _is_quotation(text: str, said: list[str]) -> bool:
    """Whether the user wrote these words, in this order, in one message. Part of a word or number is not enough."""
    quotation = re.compile(rf"(?<![a-z\d]){re.escape(_plain(text))}(?![a-z\d])")
    return bool(text.strip()) and any(quotation.search(message) for message in said)


def _branches(schema: Any, root: Json, depth: int = 0) -> Iterator[Json]:
    """A schema, and those that it refers to or offers as alternatives."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return
    yield schema
    if isinstance(reference := schema.get("$ref"), str):
        target: Any = root
        for step in reference.split("/")[1:]:
            target = target.get(step) if isinstance(target, dict) else None
        yield from _branches(target, root, depth + 1)
    for word in ("anyOf", "oneOf", "allOf"):
        for branch in schema.get(word, ()):
            yield from _branches(branch, root, depth + 1)


def _properties(schema: Json) -> Json:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
