"""Match a record or a call's arguments against what a track says of their fields."""

from typing import Any

from ..ledger.records import same
from ..protocol.conversation import Json
from ..protocol.render import to_json
from .schemas import mismatches


def differences(fields: Json, where: Json) -> list[str]:
    """How the fields fail to fit `where`, each of whose fields must be there.

    In `where`, a mapping is a JSON Schema and anything else is the value itself.
    """
    return [found for name, wanted in where.items() if (found := _difference(fields, name, wanted))]


def matches(fields: Json, where: Json) -> bool:
    return not any(_difference(fields, name, wanted) for name, wanted in where.items())


def _difference(fields: Json, name: str, wanted: Any) -> str | None:
    if name not in fields:
        return f"{name} is missing"
    if isinstance(wanted, dict):
        # By itself, JSON Schema's `pattern` admits anything that is not text.
        schema = {"type": "string"} | wanted if "pattern" in wanted else wanted
        return next((f"{name}: {found}" for found in mismatches(fields[name], schema)), None)
    return None if same(fields[name], wanted) else f"{name} is {to_json(fields[name])}, not {to_json(wanted)}"
