"""Copy a struct without its text. What can hold text is told by a field's type, and never by its value."""

from functools import cache
from typing import Any, TypeVar

import msgspec.inspect as types
from msgspec import Struct

_S = TypeVar("_S", bound=Struct)
_FIGURES = (types.IntType, types.FloatType, types.BoolType, types.NoneType, types.LiteralType, types.DateTimeType)


def with_texts(value: _S, /, **texts: Any) -> _S:
    """A new struct with the numbers, switches and enums of `value`, and with `texts` for its other fields.

    A field that can hold text and is not given has its default. If it has none, this raises.
    """
    kind: Any = type(value)
    made: _S = kind(**{name: getattr(value, name) for name in figure_fields(kind)} | texts)
    return made


@cache
def figure_fields(kind: type[Struct]) -> tuple[str, ...]:
    """The names of the fields of a struct whose types can hold no text."""
    described = types.type_info(kind)
    assert isinstance(described, types.StructType)
    return tuple(field.name for field in described.fields if _holds_only_figures(field.type))


def _holds_only_figures(kind: types.Type) -> bool:
    match kind:
        case types.UnionType():
            return all(map(_holds_only_figures, kind.types))
        case types.VarTupleType():
            return _holds_only_figures(kind.item_type)
        case types.StructType():
            return all(_holds_only_figures(field.type) for field in kind.fields)
    return isinstance(kind, _FIGURES)
