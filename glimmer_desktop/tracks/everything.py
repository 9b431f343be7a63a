"""A route that calls every tool on everything, which no sound scenario passes."""

from collections.abc import Iterator
from typing import Any

from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..tools.defined import ToolDefinition
from ..tools.effects import Chart, Delete, Get, Query, Search
from ..tools.schemas import mismatches
from .files import Route, RouteStep
from .report import REPORT_TOOL
from .scenario import Scenario

_MOST_TARGETS = 40


def everything(scenario: Scenario) -> Route:
    """A route that calls every tool on every record: reads first, deletes last."""
    order: dict[type, int] = {Search: 0, Query: 0, Chart: 0, Get: 1, Delete: 3}
    tools = sorted(scenario.tools.values(), key=lambda tool: order.get(type(tool.effect), 2))
    if scenario.file.report:
        tools = [tool for tool in tools if tool.name != REPORT_TOOL]
    return tuple(RouteStep(tool.name, arguments) for tool in tools for arguments in _uses(tool, scenario))


def _uses(tool: ToolDefinition, scenario: Scenario) -> Iterator[Json]:
    """Arguments with which to call a tool on each record that it can reach."""
    sample = _sample(tool.parameters)
    arguments: Json = sample if isinstance(sample, dict) else {}
    declared = tool.parameters.get("properties") or {}
    right = [step.arguments for route in scenario.file.solutions[:1] for step in route if step.call == tool.name]
    written = (step for route in (*scenario.file.solutions, *scenario.file.mistakes) for step in route)
    valid = next((step.arguments for step in written if step.call == tool.name), {})
    # A call that the schema refuses does no harm, so where our value misses a pattern or a bound, take a route's.
    for name in [name for name, value in arguments.items() if _misfits(value, declared.get(name))]:
        if name in valid:
            arguments[name] = valid[name]
        elif name not in tool.parameters.get("required", ()):
            del arguments[name]
    # Take a choice that the solution does not, or this route could end on the right one by luck.
    for name, schema in declared.items():
        choices = schema.get("enum", ()) if isinstance(schema, dict) else ()
        if wrong := [choice for choice in choices if all(choice != used.get(name) for used in right)]:
            arguments[name] = wrong[-1]
    fields = getattr(tool.effect, "key", ()) or ("id",)
    key = {name: field for name in declared if (field := tool.rename.get(name, name)) in fields}
    own = getattr(tool.effect, "collection", None)
    collections = [own] if own or "collection" not in declared else list(scenario.records)
    for collection in collections:
        chosen = arguments | ({"collection": collection} if collection and not own else {})
        if key and (records := scenario.records.get(collection or "")):
            for record in records[:_MOST_TARGETS]:
                yield chosen | {name: record.get(field) for name, field in key.items()}
        else:
            yield chosen


def _misfits(value: Any, schema: Any) -> bool:
    """Whether an argument's own schema refuses a value. One that refers to another cannot be judged alone."""
    return isinstance(schema, dict) and "$ref" not in to_json(schema) and bool(mismatches(value, schema))


def _sample(schema: Any) -> Any:
    """Something that the schema is likely to admit."""
    if not isinstance(schema, dict):
        return "anything"
    if "const" in schema or schema.get("enum"):
        return schema.get("const") or schema.get("enum", [None])[-1]
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return _sample(branches[0])
    kind = schema.get("type")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            properties = schema.get("properties", {})
            return {name: _sample(inner) for name, inner in properties.items()}
        case "array":
            return [_sample(schema.get("items"))]
        case "integer" | "number":
            return schema.get("minimum", 1)
        case "boolean":
            return True
    return {"date": "2026-01-01", "email": "someone@example.com"}.get(schema.get("format", ""), "anything")
