import pytest

from glimmer_desktop.authoring.api.samples import sample
from glimmer_desktop.authoring.api.sources import api_in


def operation_with(schema):
    return api_in([{"name": "get_order", "parameters": {"properties": {"x": schema}}}], "api.json").operations[0]


def read(schema):
    """The schema as a tool that has it for an argument keeps it."""
    return operation_with(schema).plain["properties"]["x"]


@pytest.mark.parametrize("pattern", [r"^([a-z0-9]+\s?)*$", r"^(.*)*#", r"^(?:a|\w+)+$", r"^(?=(\d+)+$)"])
def test_a_pattern_that_could_hang_a_run_is_left_out(pattern):
    operation = operation_with({"type": "string", "pattern": pattern})
    assert operation.spec.parameters["properties"] == {"x": {"type": "string"}}
    assert operation.notes[-1].endswith("can take hours to refuse a value, and is left out.")


@pytest.mark.parametrize("pattern", [r"^[a-z]+(-[a-z]+)*$", r"^(\d{3} ?)+$", r"^\w+(\.\w+)?@.+$"])
def test_a_pattern_whose_repeats_are_set_apart_is_kept(pattern):
    assert read({"type": "string", "pattern": pattern})["pattern"] == pattern


@pytest.mark.parametrize(
    "words", [{"minimum": 10**400}, {"minimum": 1e29, "multipleOf": 1e-320}, {"multipleOf": 10**400}]
)
def test_a_number_past_all_use_does_not_stop_the_samples(words):
    assert sample("x", read({"type": "number"} | words), 0) > 0
