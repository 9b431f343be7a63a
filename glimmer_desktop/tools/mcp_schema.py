"""Rewrite a tool's schema so that every runtime takes it.

A chat endpoint makes a grammar of all the tools at once, and refuses the whole request for one that it cannot read. So
only a small part of JSON Schema is passed on as schema. The model reads the rest in the description.
"""

from typing import Any

from ..protocol.arguments import resolve_reference
from ..protocol.conversation import Json
from ..protocol.render import to_json

_TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
_TEXTS = ("title", "description", "format")
_COUNTS = (("minLength", "maxLength"), ("minItems", "maxItems"))
_LOWER_BOUNDS, _UPPER_BOUNDS = ("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")
# These only serve references, which are written out.
_SCAFFOLDING = ("$schema", "$id", "$anchor", "$comment", "$defs", "definitions")
# A grammar spells out each repetition, and each letter of a name.
_LARGEST_COUNT, _LONGEST_NAME, _LARGEST_BOUND = 200, 100, 2**31 - 1
_DEEPEST, _MOST_REFERENCES = 16, 200


def portable(schema: Any) -> Json:
    """A valid schema of an object, with no reference, that says as much of `schema` as any grammar can."""
    rewriting = _Rewriting(schema if isinstance(schema, dict) else {})
    root, followed = rewriting.flattened(schema, ())
    properties = _mapping(root.get("properties"))
    for choice in (*_items(root.get("anyOf")), *_items(root.get("oneOf"))):
        # Runtimes take a tool's arguments from `properties` alone.
        offered = _mapping(rewriting.flattened(choice, followed)[0].get("properties"))
        for name, inner in offered.items():
            known = properties.get(name, inner)
            properties = properties | {name: inner if known == inner else {"anyOf": [known, inner]}}
    root = {word: value for word, value in root.items() if word not in ("enum", "const")}
    return rewriting.rewritten(root | {"type": "object", "properties": properties}, followed, 0)


class _Rewriting:
    """The rewriting of one schema. It follows only so many references, since each can double the size."""

    def __init__(self, root: Json) -> None:
        self._root, self._references_left = root, _MOST_REFERENCES

    def flattened(self, schema: Any, followed: tuple[str, ...]) -> tuple[Json, tuple[str, ...]]:
        """A schema with its `$ref` and `allOf` merged in, and the references that have now been followed."""
        own, parts = dict(_mapping(schema)), []
        if isinstance(reference := own.get("$ref"), str):
            target = resolve_reference(reference, self._root)
            if isinstance(target, dict):
                del own["$ref"]
                if reference in followed or not self._references_left:
                    parts.append({word: target[word] for word in ("type", "title") if word in target})
                else:
                    self._references_left -= 1
                    followed += (reference,)
                    parts.append(target)
        merged: Json = {}
        within = followed
        for part in (*parts, *_items(own.pop("allOf", None))):
            flat, more = self.flattened(part, followed)
            merged, within = _merged(merged, flat), (*within, *more[len(followed) :])
        return _merged(merged, own), within

    def rewritten(self, schema: Any, followed: tuple[str, ...], depth: int) -> Json:
        rest, followed = self.flattened(schema, followed)
        rest = {word: value for word, value in rest.items() if word not in _SCAFFOLDING}
        kept = _take_values(rest) | _take_limits(rest)
        if depth < _DEEPEST:
            kept |= self._take_choices(rest, kept, followed, depth + 1)
            kept |= self._take_members(rest, followed, depth + 1)
        if "anyOf" in kept:
            kept.pop("type", None)
        elif "type" not in kept and (implied := _implied_type(kept)):
            kept = {"type": implied} | kept
        if kept.get("type") == "array":
            kept.setdefault("items", {})
        if rest:
            kept["description"] = f"{kept.get('description', '')} Also: {to_json(rest)}".strip()
        # In the server's own order, so that an ordinary schema reads as it was written.
        return {word: kept[word] for word in (*_mapping(schema), *kept) if word in kept}

    def _take_choices(self, rest: Json, kept: Json, followed: tuple[str, ...], depth: int) -> Json:
        word = "anyOf" if "anyOf" in rest else "oneOf"
        if not _items(rest.get(word)) or {"properties", "items", "enum", "const"} & {*rest, *kept}:
            return {}
        shared = {"type": kept["type"]} if "type" in kept else {}
        return {"anyOf": [self.rewritten(shared | _mapping(choice), followed, depth) for choice in rest.pop(word)]}

    def _take_members(self, rest: Json, followed: tuple[str, ...], depth: int) -> Json:
        """What the schema says of an object's properties and an array's items."""
        kept: Json = {}
        if isinstance(rest.get("required"), bool):  # As in draft 3. The parent has taken note of it.
            del rest["required"]
        if isinstance(rest.get("properties"), dict):
            properties = {name: inner for name, inner in rest.pop("properties").items() if inner is not False}
            kept["properties"] = {name: self.rewritten(inner, followed, depth) for name, inner in properties.items()}
            flagged = [name for name, inner in properties.items() if _mapping(inner).get("required") is True]
            named = [name for name in _items(rest.pop("required", None)) if isinstance(name, str)]
            if required := list(dict.fromkeys((*named, *flagged))):
                kept["required"] = required
        others = rest.get("additionalProperties")
        if others is False or all(len(name.encode()) <= _LONGEST_NAME for name in kept.get("properties", ())):
            if isinstance(others, bool):
                kept["additionalProperties"] = rest.pop("additionalProperties")
            elif isinstance(others, dict):
                kept["additionalProperties"] = self.rewritten(rest.pop("additionalProperties"), followed, depth)
        if isinstance(rest.get("items"), dict) and "prefixItems" not in rest:
            kept["items"] = self.rewritten(rest.pop("items"), followed, depth)
        return kept


def _take_values(rest: Json) -> Json:
    """Move out of `rest` the type, the choices and the annotations, where they are well formed."""
    kept = {word: rest.pop(word) for word in _TEXTS if isinstance(rest.get(word), str)}
    kept |= {word: rest.pop(word) for word in ("default", "const") if word in rest}
    kept |= {word: rest.pop(word) for word in ("enum", "examples") if _items(rest.get(word))}
    types = _items(rest.get("type")) or [rest.get("type")]
    if all(name in _TYPES for name in types):
        del rest["type"]
        kept["type"] = types[0] if len(set(types)) == 1 else list(dict.fromkeys(types))
    return kept


def _take_limits(rest: Json) -> Json:
    """Move out of `rest` the limits that are small whole numbers, and that leave some value possible."""
    kept: Json = {}
    for least, most in _COUNTS:
        counts = {word: rest[word] for word in (least, most) if _is_within(rest.get(word), 0, _LARGEST_COUNT)}
        if counts.get(least, 0) < counts.get(most, _LARGEST_COUNT + 1):
            kept |= counts
    words = (*_LOWER_BOUNDS, *_UPPER_BOUNDS)
    bounds = {word: rest[word] for word in words if _is_within(rest.get(word), -_LARGEST_BOUND, _LARGEST_BOUND)}
    lowest = max(bounds.get("minimum", -_LARGEST_BOUND), bounds.get("exclusiveMinimum", -_LARGEST_BOUND) + 1)
    highest = min(bounds.get("maximum", _LARGEST_BOUND), bounds.get("exclusiveMaximum", _LARGEST_BOUND) - 1)
    if lowest <= highest:
        kept |= bounds
    return {word: rest.pop(word) for word in kept}


def _implied_type(kept: Json) -> str | None:
    """The type of a schema that names none. A list of all types would have llama-server read any value as text."""
    if "properties" in kept or "additionalProperties" in kept:
        return "object"
    if "items" in kept:
        return "array"
    values = [kept["const"]] if "const" in kept else kept.get("enum")
    return "string" if values and all(isinstance(value, str) for value in values) else None


def _merged(first: Json, second: Json) -> Json:
    """Two schemas as one that has the properties of both. In all else the second wins."""
    merged = first | second
    if "properties" in first and "properties" in second:
        merged["properties"] = _mapping(first["properties"]) | _mapping(second["properties"])
    if required := _items(first.get("required")):
        merged["required"] = required + _items(second.get("required"))
    return merged


def _is_within(value: Any, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
