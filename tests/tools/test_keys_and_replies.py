import asyncio
import json
from contextlib import closing

import msgspec
import pytest

from glimmer_desktop.ledger.identity import identity_of
from glimmer_desktop.tools.defined import ToolDefinition, WorkspaceTool
from glimmer_desktop.tools.effects import Get
from glimmer_desktop.workspace.store import Workspace

ISSUES = [
    {"id": "a", "repo": "shop", "number": 7, "state": "open"},
    {"id": "b", "repo": "site", "number": 7, "state": "open"},
    {"id": "c", "repo": "site", "number": 9, "state": "open"},
]
KEYED = {"collection": "issues", "key": ["repo", "number"]}


def call(effect, arguments, **more):
    definition = msgspec.convert({"name": "t", "description": "", "effect": effect, **more}, ToolDefinition)
    with closing(Workspace.of({"issues": ISSUES})) as workspace:
        return asyncio.run(WorkspaceTool(definition, workspace).prepare(arguments)).result


@pytest.mark.parametrize("number", [7, "7"])
def test_several_fields_name_one_record(number):
    result = call({"kind": "get", **KEYED}, {"repo": "site", "n": number}, rename={"n": "number"})
    assert json.loads(result.text)["id"] == "b"


def test_an_update_and_a_delete_touch_only_the_record_of_that_key():
    (change,) = call({"kind": "update", **KEYED}, {"repo": "site", "number": "7", "state": "closed"}).changes
    assert change.after == ISSUES[1] | {"state": "closed"}
    (change,) = call({"kind": "delete", **KEYED}, {"repo": "shop", "number": 7}).changes
    assert change.id == "a"


@pytest.mark.parametrize(
    ("key", "arguments", "cause"),
    [
        (["repo", "number"], {"repo": "shop", "number": 9}, "no record with the repo shop and the number 9"),
        (["repo", "number"], {"repo": "shop"}, "Give the number too"),
        (["number"], {"number": 7}, "There are 2 records"),
    ],
)
def test_a_key_that_names_no_single_record_changes_nothing(key, arguments, cause):
    result = call({"kind": "delete", "collection": "issues", "key": key}, arguments)
    assert cause in result.text
    assert not result.changes


def test_a_new_record_gets_the_next_number_within_the_rest_of_its_key():
    assert json.loads(call({"kind": "create", **KEYED}, {"repo": "shop"}).text)["number"] == 8
    assert "already has" in call({"kind": "create", **KEYED}, {"repo": "shop", "number": 7}).text


def test_an_ignored_argument_neither_filters_nor_is_written():
    found = call({"kind": "search", "collection": "issues", "ignore": ["sort"]}, {"sort": "new", "repo": "site"})
    assert json.loads(found.text)["total"] == 2
    assert not call({"kind": "update", "collection": "issues", "ignore": ["notify"]}, {"id": "a", "notify": 1}).changes


def test_a_fixed_result_replaces_the_reply_to_a_call_that_works_and_not_an_error():
    effect = {"kind": "delete", "collection": "issues", "result": None}
    assert call(effect, {"id": "a"}).text == "null"
    assert call(effect, {"id": "a"}).changes
    assert not call(effect, {"id": "z"}).ok


def test_a_reply_is_that_of_the_first_case_that_fits():
    cases = [{"where": {"city": "Oslo"}, "result": [3]}, {"where": {"city": {"pattern": "^O"}}, "error": "404"}]
    assert call({"kind": "reply", "cases": cases}, {"city": "Oslo"}).text == "[3]"
    assert "404" in call({"kind": "reply", "cases": cases}, {"city": "Omsk"}).text
    assert not call({"kind": "reply", "cases": cases}, {"city": "Rome"}).ok
    assert call({"kind": "reply", "cases": cases, "result": 20}, {"city": "Rome"}).text == "20"


def test_a_reply_with_nothing_to_say_is_refused():
    with pytest.raises(msgspec.ValidationError, match="needs a `result` or `cases`"):
        call({"kind": "reply"}, {})


def test_the_new_options_change_a_hash_only_where_they_are_used():
    first_release = identity_of({"kind": "get", "collection": "issues"}, 16)
    assert identity_of(Get(collection="issues"), 16) == first_release
    assert identity_of(Get(collection="issues", key=("number",)), 16) != first_release
    assert identity_of(Get(collection="issues", result=None), 16) != first_release
