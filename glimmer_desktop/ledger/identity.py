"""Hashes that name a configuration or a scenario's set-up, and stay the same when their types gain a field."""

import hashlib
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import FieldInfo

from ..protocol.conversation import ToolSpec
from .facts import Sampling

# Format 1 hashed these fields even at their defaults. Never add to this.
_ALWAYS_HASHED: dict[type[Struct], tuple[str, ...]] = {
    Sampling: ("temperature", "top_p", "top_k", "min_p", "repeat_penalty", "presence_penalty", "frequency_penalty"),
    ToolSpec: ("description", "parameters"),
}


def identity_of(value: object, length: int) -> str:
    """A hash of the value, in which a field that stands at its default has no part.

    So a new field changes no stored identity, provided that its default means what earlier releases did.
    """
    return hashlib.sha256(msgspec.json.encode(_identifying(value))).hexdigest()[:length]


def _identifying(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_identifying(item) for item in value]
    if isinstance(value, dict):
        return {name: _identifying(item) for name, item in value.items()}
    if not isinstance(value, Struct):
        return value
    written = msgspec.to_builtins(value)
    for field in _fields(type(value)):
        if field.encode_name in written and not _is_left_out(value, field):
            written[field.encode_name] = _identifying(getattr(value, field.name))
        else:
            written.pop(field.encode_name, None)
    return written


def _is_left_out(value: Struct, field: FieldInfo) -> bool:
    """A type with `omit_defaults` has left its defaults out already, and format 1 hashed whatever it kept."""
    if field.required or value.__struct_config__.omit_defaults or field.name in _ALWAYS_HASHED.get(type(value), ()):
        return False
    default = field.default_factory() if callable(field.default_factory) else field.default
    return bool(getattr(value, field.name) == default)


_fields = cache(msgspec.structs.fields)
