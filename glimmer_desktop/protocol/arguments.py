"""Give ATEM's untyped text the types that the tool's schema admits."""

import json
import math
from collections.abc import Iterator
from typing import Any, NoReturn
from urllib.parse import unquote

from .conversation import Json

MAX_DEPTH = 128

_TYPE_NAMES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_ALL = frozenset(_TYPE_NAMES.values())


def typed_arguments(texts: dict[str, str], schema: Json) -> Json:
    """A call's arguments, each as JSON if the schema admits the type that it reads as, and otherwise as text."""
    declared: Json = {}
    for node in _following_refs(schema, schema, set()):
        if isinstance(properties := node.get("properties"), dict):
            declared = properties | declared
    return {name: _typed(text, _admitted(declared.get(name), schema, set()) or _ALL) for name, text in texts.items()}


def strict_json(text: str) -> Any:
    """Read JSON that can be written out again. Raises ValueError for all else."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if text.count("[") + text.count("{") > MAX_DEPTH and _too_deep(value):
        raise ValueError("it is nested too deeply")
    if "\\u" in text:
        json.dumps(value, ensure_ascii=False).encode()  # Refuses half a surrogate pair.
    return value


def _typed(text: str, admitted: frozenset[str]) -> Any:
    if admitted == {"string"}:
        return text
    try:
        value = strict_json(text)
    except ValueError:
        return text
    kind = _TYPE_NAMES[type(value)]
    fits = kind in admitted or (kind == "integer" and "number" in admitted)
    return value if fits and kind != "string" else text


def _admitted(schema: Any, root: Json, visited: set[str]) -> frozenset[str]:
    """The types that a schema admits; none if it only leads back to where we have been."""
    if not isinstance(schema, dict):
        return frozenset() if schema is False else _ALL
    if isinstance(declared := schema.get("type"), str | list):
        return frozenset([declared] if isinstance(declared, str) else map(str, declared))
    members = [schema["const"]] if "const" in schema else schema.get("enum")
    if isinstance(members, list):
        return frozenset(_TYPE_NAMES[type(member)] for member in members)
    if isinstance(branches := schema.get("anyOf") or schema.get("oneOf"), list):
        return frozenset().union(*(_admitted(branch, root, visited) for branch in branches))
    if isinstance(ref := schema.get("$ref"), str):
        if ref in visited:
            return frozenset()
        visited.add(ref)
        return _admitted(resolve_reference(ref, root), root, visited)
    return _ALL


def _following_refs(schema: Any, root: Json, visited: set[str]) -> Iterator[Json]:
    """A schema, then each schema that its chain of `$ref`s leads to."""
    while isinstance(schema, dict):
        yield schema
        ref = schema.get("$ref")
        if not isinstance(ref, str) or ref in visited:
            return
        visited.add(ref)
        schema = resolve_reference(ref, root)


def resolve_reference(ref: str, root: Json) -> Any:
    """Follow a JSON pointer inside the schema; None if it leads nowhere or elsewhere."""
    anchor, *steps = unquote(ref).split("/")
    node: Any = root if anchor == "#" else None
    for step in steps:
        node = pointed_at(node, step)
    return node


def pointed_at(node: Any, step: str) -> Any:
    """What one step of a JSON pointer leads to in a list or an object, or None."""
    if isinstance(node, list):
        node = {str(index): item for index, item in enumerate(node)}
    return node.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(node, dict) else None


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, list | dict)]
        if not containers:
            return False
        level = [inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)]
    return True


def _refuse(text: str) -> NoReturn:
    raise ValueError(f"{text} is not a finite number")


def _finite(text: str) -> float:
    number = float(text)
    return number if math.isfinite(number) else _refuse(text)


_DECODER = json.JSONDecoder(parse_constant=_refuse, parse_float=_finite)
