"""JSON Schema validation, with messages that a model can act on."""

import asyncio
import importlib
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import msgspec

from ..protocol.conversation import Json
from ..protocol.render import to_json

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

_MOST_ERRORS = 5
# jsonschema's own messages quote values as Python writes them, or leave out what was wanted.
_MESSAGES = {
    "const": "{given} is not {wanted}",
    "enum": "{given} is not one of {wanted}",
    "type": "{given} is not of type {wanted}",
    "contains": "no item fits {wanted}",
}


async def load_validator() -> None:
    """Import jsonschema in a thread, unless that is done. Its first use would otherwise stall the window."""
    if "jsonschema" not in sys.modules:
        await asyncio.to_thread(importlib.import_module, "jsonschema")


def mismatches(value: Any, schema: Json) -> list[str]:
    from referencing.exceptions import Unresolvable

    try:
        return list(islice(_described(_validator(msgspec.json.encode(schema)), value), _MOST_ERRORS))
    except Unresolvable as error:
        return [f"the schema refers to something that is not in it ({error.ref})"]
    except RecursionError:
        return ["the value, or its schema, is nested too deeply"]


def schema_fault(schema: Json, *, strict: bool = False) -> str | None:
    """Why this is not a JSON Schema, if it is not. JSON Schema ignores a word that it does not know, so a
    misspelt one, or an object meant as a value, would admit anything; `strict` refuses those."""
    encoded = msgspec.json.encode(schema)
    if strict:
        known = {
            *type(_validator(encoded)).VALIDATORS,
            "then",
            "else",
            "minContains",
            "maxContains",
            "description",
            "$defs",
        }
        if unknown := [word for word in schema if word not in known]:
            return f"it has no word {unknown[0]!r} (to ask for an object as it stands, write {{const: {{…}}}})"
    return _schema_fault(encoded)


def _described(validator: "Validator", value: Any) -> Iterator[str]:
    for error in validator.iter_errors(value):
        place = ".".join(map(str, error.absolute_path))
        if form := _MESSAGES.get(str(error.validator)):
            given = to_json(error.instance)
            message = form.format(given=given if len(given) < 200 else "it", wanted=to_json(error.validator_value))[
                :600
            ]
        else:
            message = error.message if len(error.message) < 300 else f"the value fails {error.validator}"
        yield f"{place}: {message}" if place else message


@lru_cache(maxsize=1024)
def _schema_fault(encoded: bytes) -> str | None:
    from jsonschema import SchemaError

    try:
        _validator(encoded).check_schema(schema := msgspec.json.decode(encoded))
        return _reference_fault(schema, _validator(encoded))
    except SchemaError as error:
        return f"{'.'.join(map(str, error.absolute_path))}: {error.message}"
    except RecursionError:
        return "it is nested too deeply"
    except (ValueError, TypeError, AttributeError) as error:  # What `referencing` raises for a malformed id or path.
        return f"an id or a reference in it cannot be read ({error})"


def _reference_fault(schema: Json, validator: "Validator") -> str | None:
    from referencing import Registry, Resource
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    root = Resource.from_contents(schema, default_specification=DRAFT202012)
    waiting = [(root, Registry().resolver_with_root(root))]
    checked = set()
    for resource, resolver in waiting:
        waiting += [(part, resolver.in_subresource(part)) for part in resource.subresources()]
        if isinstance(resource.contents, dict) and (reference := resource.contents.get("$ref")):
            try:
                target = resolver.lookup(reference).contents
            except Unresolvable:
                return f"it refers to {reference}, which is not in it"
            if reference not in checked:  # It may lead to a place that the first check took for a mere value.
                checked.add(reference)
                validator.check_schema(target)
    return None


@lru_cache(maxsize=1024)
def _validator(encoded: bytes) -> "Validator":
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    schema = msgspec.json.decode(encoded)
    kind = validators.validator_for(schema if isinstance(schema.get("$schema"), str) else {}, Draft202012Validator)
    # With an empty registry, a `$ref` to a URL is an error and not a download.
    return kind(schema, registry=Registry(), format_checker=kind.FORMAT_CHECKER)
