"""Turn the schemas of an API description into plain JSON Schemas that refer to nothing."""

from typing import Any
from urllib.parse import unquote

from ...errors import BadInputError
from ...protocol.arguments import pointed_at
from ...protocol.conversation import Json
from ...protocol.render import to_json
from .patterns import objection_to_pattern

_MOST_STEPS = 1_500_000
_MOST_STEPS_EACH = 1500
_MOST_NESTED = 16
_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
# A bound beyond this, such as the largest float, bounds nothing, and sums with it overflow.
_VAST = 1e30
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
# The rest of JSON Schema's words that narrow what is valid. Any other word is a remark, and is dropped unsaid.
_NOT_KEPT = (
    *("not", "if", "contains", "prefixItems", "patternProperties", "propertyNames", "dependencies"),
    *("dependentRequired", "dependentSchemas", "unevaluatedProperties", "unevaluatedItems", "$dynamicRef"),
)


class _TooLargeError(Exception):
    """One schema takes too many steps at the depth that was tried."""


def mapping(value: Any) -> Json:
    """The value if it is a mapping, with YAML's `<<` merged in, and else an empty one."""
    if not isinstance(value, dict):
        return {}
    if "<<" not in value:
        return value
    merged: Json = {}
    for source in reversed(listed(value["<<"]) or [value["<<"]]):
        merged |= mapping(source)
    return merged | {name: item for name, item in value.items() if name != "<<"}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text_of(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def is_true(value: Any) -> bool:
    """Whether a switch is on. We read YAML with JSON's types, and other tools take these words for true too."""
    return value is True or text_of(value).casefold() in ("true", "yes")


def type_of(schema: Json) -> str:
    """The first type but null that a plain schema admits, or empty text if it does not say."""
    kinds = listed(schema.get("type")) or [schema.get("type")]
    kinds += [type_of(branch) for branch in schema.get("anyOf", ())]
    return next((kind for kind in kinds if kind and kind != "null"), "")


def is_scalar(schema: Json) -> bool:
    return type_of(schema) in ("string", "integer", "number", "boolean")


class SchemaReader:
    """Reads the schemas of one document. What it cannot keep, it says in `notes`."""

    def __init__(self, root: Any) -> None:
        self.root = root
        self.notes: list[str] = []
        self._steps = self._allowed = 0
        self._hidden = ""

    def followed(self, node: Any) -> Json:
        """A part of the document, after any chain of `$ref`s. It is empty if that leads nowhere."""
        part, seen = mapping(node), set[str]()
        while isinstance(reference := part.get("$ref"), str):
            if reference in seen:
                self.notes.append(f"{reference} refers only to itself.")
                return {}
            seen.add(reference)
            part = self._target(reference) | {name: item for name, item in part.items() if name != "$ref"}
        return part

    def plain(self, node: Any, depth: int, *, sent: bool) -> Json:
        """A schema, with objects spelt out `depth` deep if that is not too large. `sent` is for a request."""
        self._hidden = "readOnly" if sent else "writeOnly"
        noted = len(self.notes)
        for tried in range(depth, -1, -1):
            self._allowed = self._steps + _MOST_STEPS_EACH
            try:
                return self._plain(node, tried, ())
            except _TooLargeError:
                del self.notes[noted:]
        self.notes.append("A schema is too large to read, so it admits anything.")
        return {}

    def _target(self, reference: str) -> Json:
        place, _, pointer = reference.partition("#")
        if place:
            self.notes.append(f"{reference} is outside the file, and was not read.")
            return {}
        node = self.root
        for step in unquote(pointer).split("/")[1:]:
            node = pointed_at(node if isinstance(node, list) else mapping(node), step)
        if not isinstance(node, dict) or pointer[:1] not in ("", "/"):
            self.notes.append(f"{reference} is not in the file.")
            return {}
        return mapping(node)

    def _plain(self, node: Any, depth: int, within: tuple[str, ...]) -> Json:
        """`within` has an entry for each schema around this one: its reference, or empty text."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise BadInputError(
                f"The description's schemas unfold to more than {_MOST_STEPS:,} parts. Give less of it."
            )
        if self._steps > self._allowed:
            raise _TooLargeError
        if not isinstance(node, dict | bool | None):
            self.notes.append(f"{to_json(node)[:60]} stands where a schema should, so anything is admitted there.")
        node = mapping(node)
        reference = text_of(node.get("$ref"))
        if (reference and reference in within) or len(within) > _MOST_NESTED:
            self.notes.append(f"{reference or 'A schema'} goes on within itself, and admits anything from there on.")
            return {}
        within = (*within, reference)
        schema = self._own_words(node) | self._parts(node, depth, within)
        if reference:
            schema = _merged(self._plain(self._target(reference), depth, within), schema)
        for part in listed(node.get("allOf")):
            schema = _merged(self._plain(part, depth, within), schema)
        if is_true(node.get("nullable")) or is_true(node.get("x-nullable")):
            schema = _with_null(schema)
        return schema

    def _parts(self, node: Json, depth: int, within: tuple[str, ...]) -> Json:
        """The words of a schema that hold other schemas."""
        parts: Json = {}
        properties = mapping(node.get("properties"))
        hidden = [name for name, inner in properties.items() if is_true(mapping(inner).get(self._hidden))]
        if properties and "type" not in node:
            parts["type"] = "object"
        if properties and not depth:
            self.notes.append("Objects that lie deep in its arguments are not spelt out, and admit any fields.")
        elif depth:
            if "properties" in node:
                shown = (name for name in properties if name not in hidden)
                parts["properties"] = {name: self._plain(properties[name], depth - 1, within) for name in shown}
            names = [name for name in listed(node.get("required")) if isinstance(name, str) and name not in hidden]
            if names:
                parts["required"] = list(dict.fromkeys(names))
            if isinstance(others := node.get("additionalProperties"), bool):
                parts["additionalProperties"] = others
            elif isinstance(others, dict):
                parts["additionalProperties"] = self._plain(others, depth - 1, within)
        if isinstance(node.get("items"), dict):
            parts["items"] = self._plain(node["items"], depth, within)
        # Branches that were cut short can overlap, and then `oneOf` would refuse a value that is right.
        if branches := listed(node.get("oneOf")) or listed(node.get("anyOf")):
            parts["anyOf"] = [self._plain(branch, depth, within) for branch in branches]
        return parts

    def _own_words(self, node: Json) -> Json:
        """The words of a schema that hold no other schema, where their values are valid."""
        words: Json = {}
        kinds = listed(node.get("type")) or ([node["type"]] if "type" in node else [])
        kinds = [kind.lower() if isinstance(kind, str) else kind for kind in kinds]  # Gemini writes STRING.
        if known := [kind for kind in _TYPES if kind in kinds or (kind == "null" and None in kinds)]:
            words["type"] = known if len(known) > 1 else known[0]
        elif kinds:
            self.notes.append(f"The type {to_json(kinds[0])[:60]} is not one of JSON's, so any value is admitted.")
        words |= {word: text for word in ("description", "format") if (text := text_of(node.get(word)))}
        if choices := [node["const"]] if "const" in node else listed(node.get("enum")):
            # In YAML, the choices of a string are often written as bare numbers.
            texts = [str(choice) if type(choice) in (int, float) else choice for choice in choices]
            words["enum"] = texts if known == ["string"] else choices
        words |= {word: node[word] for word in _BOUNDS if _is_workable(node.get(word))}
        for word, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
            if node.get(word) is True and bound in words:  # As OpenAPI 3.0 and Swagger write it.
                words[word] = words.pop(bound)
        words |= {word: node[word] for word in _COUNTS if type(node.get(word)) is int and node[word] >= 0}
        if _is_workable(step := node.get("multipleOf", 0)) and step > 1 / _VAST:
            words["multipleOf"] = step
        if node.get("uniqueItems") is True:
            words["uniqueItems"] = True
        if pattern := text_of(node.get("pattern")):
            if objection := objection_to_pattern(pattern):
                self.notes.append(f"The pattern {pattern[:60]} {objection}, and is left out.")
            else:
                words["pattern"] = pattern
        if "default" in node:
            words["default"] = node["default"]
        examples = [*listed(node.get("examples")), node.get("example"), node.get("x-example")]
        if short := [item for item in examples if isinstance(item, str | int | float) and len(str(item)) <= 80]:
            words["examples"] = short[:1]
        self.notes += [f"The rule `{word}` of a schema is left out." for word in _NOT_KEPT if word in node]
        return words


def _is_workable(number: Any) -> bool:
    return type(number) in (int, float) and abs(number) < _VAST


def _merged(base: Json, own: Json) -> Json:
    """One schema with the fields of two. Where both have another word, `own` decides."""
    merged = base | own
    if "properties" in base and "properties" in own:
        first, second = base["properties"], own["properties"]
        merged["properties"] = {name: _merged(first.get(name, {}), second.get(name, {})) for name in first | second}
    if "required" in base and "required" in own:
        merged["required"] = list(dict.fromkeys(base["required"] + own["required"]))
    return merged


def _with_null(schema: Json) -> Json:
    widened = dict(schema)
    if "type" in schema:
        widened["type"] = list(dict.fromkeys([*(listed(schema["type"]) or [schema["type"]]), "null"]))
    if "enum" in schema and None not in schema["enum"]:
        widened["enum"] = [*schema["enum"], None]
    if "anyOf" in schema:
        widened["anyOf"] = [*schema["anyOf"], {"type": "null"}]
    return widened


def fields_of(schema: Json) -> tuple[dict[str, Json], list[str]]:
    """The fields of an object, from all its branches, and those that are required whichever branch is taken."""
    fields, required = dict(schema.get("properties", {})), list(schema.get("required", ()))
    branches = [fields_of(branch) for branch in schema.get("anyOf", ()) if branch.get("type") != "null"]
    for own, _ in branches:
        fields |= {name: inner for name, inner in own.items() if name not in fields}
    if branches:
        required += [name for name in branches[0][1] if all(name in needed for _, needed in branches)]
    return fields, [name for name in dict.fromkeys(required) if name in fields]
