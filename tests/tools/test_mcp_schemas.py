"""No schema of a tool can cost more than that tool."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.agent.clean import first_unproved
from glimmer_desktop.protocol.arguments import typed_arguments
from glimmer_desktop.tools.mcp_listing import read_listing
from glimmer_desktop.tools.mcp_schema import portable
from glimmer_desktop.tools.schemas import mismatches, schema_fault
from tests.rig.case_server import settings_for
from tests.rig.scripts import answering
from tests.tools.odd_schemas import SCHEMAS, TEXT

WORDS = [
    "type", "properties", "required", "items", "prefixItems", "anyOf", "oneOf", "allOf", "$ref", "$id", "$schema",
    "$defs", "enum", "const", "pattern", "minimum", "maxLength", "additionalProperties", "patternProperties", "value",
]  # fmt: skip
LEAVES = [None, True, False, -1, 2.5, "", "string", "object", "#", "#/properties/value", "#/type/0", "(", "http://["]
ANYTHING = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=8,
)


def listed(schema):
    (tool,) = read_listing("shop", [{"name": "t", "inputSchema": schema}]).tools
    return tool


def check_that_it_is_usable(schema):
    tool = listed(schema)
    assert schema_fault(tool.spec.parameters) is None
    for text in ("x", "3", '{"value": ["x"]}', '["x", {}]'):
        arguments = typed_arguments({"value": text}, tool.spec.parameters)
        mismatches(arguments, tool.schema)
        first_unproved(arguments, tool.schema, [])


@pytest.mark.parametrize("name", SCHEMAS)
def test_an_odd_schema_becomes_a_valid_one(name):
    check_that_it_is_usable(SCHEMAS[name])


@given(ANYTHING, st.booleans())
def test_anything_becomes_a_valid_schema(anything, is_root):
    check_that_it_is_usable(anything if is_root else {"properties": {"value": anything}})


def test_an_ordinary_schema_is_offered_as_it_is():
    properties = {
        "size": {"description": "Rows.", "type": "integer", "minimum": 1, "default": 10},
        "tags": {"anyOf": [{"type": "array", "items": TEXT | {"enum": ["a"]}}, {"type": "null"}]},
    }
    schema = {"type": "object", "properties": properties, "required": ["size"], "additionalProperties": False}
    assert portable(schema) == schema


def test_what_no_grammar_takes_is_still_told():
    tool = listed(SCHEMAS["unanchored pattern"])
    assert tool.spec.parameters["properties"]["value"] == TEXT | {"description": 'Also: {"pattern": "INV-"}'}


def test_a_limit_that_no_grammar_takes_is_still_checked():
    tool = listed({"properties": {"value": TEXT | {"maxLength": 100_000}}})
    assert "maxLength" not in tool.spec.parameters["properties"]["value"]
    assert mismatches({"value": "a" * 100_001}, tool.schema)


@pytest.mark.parametrize(
    "rule", [{"properties": {"value": {"pattern": "^(a|a)*$"}}}, {"patternProperties": {"^(a|a)*$": TEXT}}]
)
def test_a_servers_regular_expression_cannot_hold_up_a_call(rule):
    endless = "a" * 80 + "!"
    tool = listed(rule | {"required": ["id"]})
    assert mismatches({"value": endless, endless: 1}, tool.schema) == ["'id' is a required property"]


def test_a_schema_with_one_fault_still_checks_the_rest():
    assert mismatches({}, listed(SCHEMAS["required flag"]).schema) == ["'value' is a required property"]


@pytest.mark.parametrize("name", ["root reference", "root parts"])
def test_arguments_are_found_wherever_the_root_has_them(name):
    assert portable(SCHEMAS[name])["properties"]["value"] == TEXT


def test_llama_servers_chat_endpoint_takes_all_the_odd_schemas_at_once(muse, command, tmp_path):
    tools = [{"name": name, "inputSchema": schema} for name, schema in SCHEMAS.items()]
    (settings := tmp_path / "mcp.json").write_text(json.dumps({"shop": settings_for(tmp_path, {"tools": tools})}))
    server = muse([], "--jinja", default=answering("Taken.", "All is well."), context=65536)
    finished = command("ask", "Hello", "--mcp", settings, "--url", server.url, "--dialect", "chat")
    assert finished.out == "Taken.\n", finished.err
    assert "left out" not in finished.err
