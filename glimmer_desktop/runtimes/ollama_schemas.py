"""A tool's schema as Ollama can take it.

Ollama reads a schema into fixed Go types, and refuses the whole request if one member has another shape. It also
reads a value as text unless the parameter states its `type` or `anyOf` in place. Calls are still checked against the
tool's own schema.
"""

from typing import Any

from ..protocol.conversation import Json

# Deeper than this, a parameter is sent with no schema. References can lead in a circle.
_DEEPEST = 8
# The members that Ollama has a type for. Go matches their names in any case.
_TYPED = frozenset({"type", "description", "enum", "required", "properties", "anyof"})


def fit_schema(schema: Any) -> Json:
    """A tool's parameters, with each member that Ollama would refuse mended or left out."""
    root = schema if isinstance(schema, dict) else {}
    fitted = _fitted(root, root, 0) | {"type": "object"}
    fitted.setdefault("properties", {})
    return fitted


def _fitted(schema: Any, root: Json, depth: int) -> Json:
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return {}
    if inner := _referred_to(schema, root):
        own = {name: value for name, value in schema.items() if name not in ("$ref", "allOf")}
        # Its members stay as they are, since a schema that holds itself would multiply at each level.
        return _fitted(inner | own, {} if "properties" in inner else root, depth + 1)
    fitted: Json = {}
    for name, value in schema.items():
        match name, value:
            case "type" | "description", str():
                fitted[name] = value
            case "type" | "required", list():
                fitted[name] = [item for item in value if isinstance(item, str)]
            case "enum", list():
                fitted[name] = value
            case "properties", dict():
                # A parameter whose schema is `false` may not be given.
                fitted[name] = {key: _fitted(part, root, depth + 1) for key, part in value.items() if part is not False}
            case "anyOf" | "oneOf", list():
                fitted["anyOf"] = [_fitted(part, root, depth + 1) for part in value if part is not False]
            case _ if name.casefold() not in _TYPED:
                fitted[name] = value
    return fitted


def _referred_to(schema: Json, root: Json) -> Json | None:
    """The schema that this one stands for: that of a local `$ref`, or the only part of an `allOf`."""
    match schema:
        case {"$ref": str(pointer)} if pointer.startswith("#/"):
            target: Any = root
            for step in pointer.split("/")[1:]:
                target = target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
            return target if isinstance(target, dict) else None
        case {"allOf": [dict(part)]}:
            return part
    return None
