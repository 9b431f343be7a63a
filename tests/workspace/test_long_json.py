"""JSON that is read a piece at a time."""

import json
import tracemalloc
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.workspace.importing import documents, streaming
from glimmer_desktop.workspace.importing.choices import Choices
from glimmer_desktop.workspace.importing.pending import PendingImport
from tests.workspace.imported import imported, refusal

LAYOUTS = {
    "list": json.dumps,
    "indented": lambda records: "\ufeff" + json.dumps(records, indent=1, ensure_ascii=False),
    "lines": lambda records: "\r\n".join(json.dumps(record, ensure_ascii=False) for record in records),
    "reply": lambda records: json.dumps({"took": 1.5e30, "data": {"items": records, "next": None}}),
    "one record": lambda records: json.dumps({"id": 1, "items": records}),
    "columns": lambda records: json.dumps({"a": [1] * len(records), "b": ["x"] * len(records), "c": records}),
}
VALUES = st.sampled_from([0, -1.5e-7, 2**70, True, None, "", '"},{', "語😀\r\n\u2028", [{"a": 1}, {"b": []}]])
RECORDS = st.lists(st.dictionaries(st.sampled_from("xyz"), VALUES, min_size=1), min_size=2, max_size=8)


@settings(max_examples=60)
@given(RECORDS, st.sampled_from(list(LAYOUTS)), st.integers(1, 80))
def test_json_reads_the_same_in_pieces_of_any_size_as_whole(records, layout, size):
    text = LAYOUTS[layout](records)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streaming, "_BLOCK", size)
        in_pieces = imported(text, "a.json")
        patch.setattr(documents, "outline_of", lambda path, encoding: None)
        whole = imported(text, "a.json")
    assert json.dumps(in_pieces.records) == json.dumps(whole.records)
    assert in_pieces.collection.kinds == whole.collection.kinds


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ('{"a": 1e999}]', "this JSON cannot be read"),
        ('{"a": "\\ud800"}]', "this JSON cannot be read"),
        ('{"a": 1}', "line 3001, column 9"),
        ("]", "line 3001, column 1"),
        ("5]", "record 3001: 5 is not an object"),
    ],
)
def test_a_fault_far_down_in_json_is_named(ending, message):
    assert message in refusal("[" + '{"a": 1},\n' * 3000 + ending, "a.json")


@pytest.mark.parametrize("layout", ["list", "lines", "reply"])
def test_memory_does_not_grow_with_a_list_of_records(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(streaming, "_BLOCK", 20_000)

    def peak(count):
        path = tmp_path / "a.json"
        path.write_text(LAYOUTS[layout]([{"id": number, "text": "word " * 40} for number in range(count)]))
        with closing(PendingImport("Any")) as pending:
            tracemalloc.start()
            try:
                (added,) = pending.read([path], Choices(), lambda name, share: None)
                assert added.rows == count
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    small = peak(500)
    assert peak(5000) < small * 1.5
