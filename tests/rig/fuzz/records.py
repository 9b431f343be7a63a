"""The targets that read tables, completions, ledger files, track files and API descriptions."""

import asyncio
import json
import re
import shutil
import tempfile
from contextlib import closing
from functools import cache
from io import BytesIO
from pathlib import Path

from glimmer_desktop.app import App
from glimmer_desktop.authoring.api.making import track_from_api
from glimmer_desktop.authoring.api.sources import api_in_file
from glimmer_desktop.bundled import CONFORMANCE, TRACKS
from glimmer_desktop.exports.exporting import write
from glimmer_desktop.exports.importing import import_ledger
from glimmer_desktop.protocol.conversation import read_tools
from glimmer_desktop.protocol.parser import parse
from glimmer_desktop.storage.folder import home
from glimmer_desktop.tracks.audit import audit
from glimmer_desktop.tracks.document import Document
from glimmer_desktop.tracks.library import Library, Track
from tests.workspace.imported import all_imported

from .mutating import revalued, rezipped, scrambled

_TESTS = Path(__file__).parents[2]
# A word in a cell, which must arrive unless a note says that something was left out.
_KEPT = "kept"
_RECORDS = [
    {"id": 1, "name": "Ana", "due": "2026-03-01", "net": 1.5, "tags": ["a"], "address": {"town": "Köln"}},
    {"id": 2, "name": _KEPT, "due": None, "net": "1.200,50 €", "paid": True},
]
_OF_TABLES = ("Total", "sep=;\n", '""', "\r\n", "31/12/99", "12:60 PM", "(1,0)", "1e308", "5%", "row", "ID", "$", "0.")
_OF_ATEM = (
    "<|start|>", "<|message|>", "<|eom|>", " to=self<|message|>", "<atem:function_calls>", "</atem:invoke>",
    '<atem:invoke name="', '<atem:parameter name="limit">', "</atem:parameter>", "<atem:", '{"a":',
)  # fmt: skip
_OF_YAML = (
    "&a ",
    "*a",
    "<<: ",
    "!!binary ",
    "!!set ",
    "? ",
    "- ",
    "2026-13-01",
    ".inf",
    "0x",
    "1:2",
    "---\n",
    "(a+)+$",
)
_OF_SCHEMAS = ("$ref", "#", "#/paths", "allOf", "oneOf", "items", "enum", "pattern", "minimum", "minLength", "array")


def tables(dice):
    way = dice.random()
    if way < 0.25:
        value = revalued(_RECORDS, dice, _OF_TABLES)
        texts = {
            "a.json": json.dumps(dice.choice([value, {"data": value}])),
            "a.jsonl": "\n".join(map(json.dumps, value)),
        }
        name, text = dice.choice(list(texts.items()))
        data = scrambled(text.encode(), dice) if dice.random() < 0.4 else text.encode()
    else:
        samples = sorted((_TESTS / "workspace" / "exports").iterdir())
        sample = dice.choice([path for path in samples if (path.suffix == ".xlsx") == (way < 0.55)])
        name, data = sample.name, sample.read_bytes()
        if sample.suffix == ".csv" and (words := list(re.finditer(rb"[a-z]{3}", data))):
            at = dice.choice(words).end()
            data = data[:at] + _KEPT.encode() + data[at:]
        data = rezipped(data, dice, "sheets/") if sample.suffix == ".xlsx" else scrambled(data, dice, _OF_TABLES)
    return name, data, lambda: _in_a_file(name, data, _check_table)


def _check_table(path):
    found = all_imported(path, dates="dmy", decimal="point").values()
    assert all(table.records for table in found), "a table has no records"
    is_told = any("left out" in table.notes.lower() for table in found)
    if path.suffix != ".xlsx" and _KEPT.encode() in path.read_bytes() and not is_told:
        assert _KEPT in str([table.records for table in found]), "text was lost"


def _in_a_file(name, data, check):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(data)
        check(path)


def bench(dice):
    return dice.choices([_completion, _ledger, _track, _api], [12, 2, 3, 3])[0](dice)


@cache
def _completions():
    return [json.loads(line) for line in (CONFORMANCE / "completions.jsonl").read_bytes().splitlines()]


def _completion(dice):
    case = dice.choice(_completions())
    data, size = scrambled(case["completion"].encode(), dice, _OF_ATEM), dice.choice([3, 7, 50])

    def check():
        text, tools = data.decode(errors="replace"), read_tools(case["tools"])
        assert parse(text, tools, "stop", size) == parse(text, tools), "chunking changed the turn"

    return "completion.txt", data, check


@cache
def _loaded(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(text) if path.suffix == ".json" else Document(path, text, "").value


def _changed(path, dice, words):
    if dice.random() < 0.3:
        return scrambled(path.read_bytes(), dice, _OF_YAML)
    return json.dumps(revalued(_loaded(path), dice, words), ensure_ascii=False, indent=1).encode()


def _ledger(dice):
    ledger = _loaded(_TESTS / "history" / "format-1" / "ledger.json")
    run = dice.choice(ledger["runs"])
    run_id = f"run-{dice.getrandbits(64)}"
    data = json.dumps(ledger | {"runs": [revalued(run, dice)]}).replace(run["id"], run_id).encode()
    data = scrambled(data, dice) if dice.random() < 0.15 else data
    kind = dice.choice(["html", "json", "csv", "junit", "atif"])

    def check(path):
        with closing(App()) as app:
            import_ledger(app, path)
            if app.store.outcome_of(run_id):
                write(app, app.store.load_remaining([run_id]), BytesIO(), kind, private=True)

    return "ledger.json", data, lambda: _in_a_file("ledger.json", data, check)


def _track(dice):
    scenarios = [path for path in sorted(TRACKS.glob("*/*.yaml")) if path.with_name("track.yaml").exists()]
    sample = dice.choice([path for path in scenarios if path.stem != "track"])
    changed = sample.with_name("track.yaml") if dice.random() < 0.1 else sample
    data = _changed(changed, dice, _OF_SCHEMAS)

    def check(path):
        shutil.copytree(sample.parent, folder := path.with_name(sample.parent.name))
        shutil.copy(path, folder)
        asyncio.run(audit(Track(folder).scenario(sample.stem, thorough=True), bend=False))

    return changed.name, data, lambda: _in_a_file(changed.name, data, check)


def _api(dice):
    data, is_made = _changed(_TESTS / "authoring" / "apis" / "tracker.yaml", dice, _OF_SCHEMAS), dice.random() < 0.3

    def check(path):
        api = api_in_file(path)
        if is_made:
            home().mkdir(exist_ok=True)
            made = asyncio.run(track_from_api(Library(), "fuzzed", api, list(api.operations)))
            shutil.rmtree(made.track.folder)

    return "api.yaml", data, lambda: _in_a_file("api.yaml", data, check)
