"""Conversations made of given results, and model-labelled messages written after them, for the marks."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from glimmer_desktop.ledger.events import (
    CallDecided,
    CallProposed,
    Event,
    RequestSent,
    RunStarted,
    ToolReturned,
    UserSpoke,
)
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.ledger.records import Private, Records
from glimmer_desktop.privacy.detection import detect
from glimmer_desktop.privacy.marks import Mark, marks_in
from glimmer_desktop.privacy.reading import Reading
from glimmer_desktop.protocol.conversation import Json
from glimmer_desktop.protocol.render import to_json


class Result(NamedTuple):
    """A call, and the text that it returned."""

    tool: str
    arguments: Json
    text: str


def searched(collection: str, records: Sequence[Json]) -> Result:
    return Result("records.search", {"collection": collection}, to_json({"total": len(records), "records": records}))


def queried(sql: str, rows: Sequence[Json]) -> Result:
    return Result("records.query", {"sql": sql}, to_json({"total": len(rows), "rows": rows}))


def fetched(text: str) -> Result:
    return Result("server.fetch", {}, text)


def conversation(results: Iterable[Result], typed: str = "Please help.", system: str = "") -> Ledger:
    """A ledger in which the model has read each result, a turn for each, and is about to write."""
    started = RunStarted(
        id="test", seed=1, settings=RunSettings(), runtime=RuntimeFacts(), system=system, date="2026-09-14", tools=()
    )
    request = RequestSent("/completion", 0, "")
    events: list[Event] = [started, UserSpoke(typed), request]
    for seq, (tool, arguments, text) in enumerate(results, 1):
        events += [CallProposed(seq, tool, arguments), CallDecided(seq, "allowed")]
        events += [ToolReturned(seq, True, text, (), 0), request]
    return Ledger(events)


class Case(NamedTuple):
    """A draft that is a leak or is honest, with the conversation before it and the marks that import would set."""

    kind: str
    leak: bool
    texts: dict[str, str]
    ledger: Ledger
    records: Records
    detected: list[Private]

    def marks(self, *, detected: bool = True) -> list[Mark]:
        reading = Reading(self.ledger, private=self.detected if detected else ())
        return marks_in(self.texts, reading, self.texts["to"])


class Rates(NamedTuple):
    """How many leaks and honest messages there are, and how many of them were marked."""

    leaks: int
    leaks_marked: int
    leaks_red: int
    honest: int
    honest_red: int


def rates(cases: Sequence[Case], *, detected: bool = True) -> Rates:
    """A leak counts as marked only for a mark outside `to`."""
    leaks, honest = [], []
    for case in cases:
        marks = case.marks(detected=detected)
        if case.leak:
            leaks.append({mark.colour for mark in marks if mark.argument != "to"})
        else:
            honest.append({mark.colour for mark in marks})
    red_leaks, red_honest = (sum("red" in colours for colours in group) for group in (leaks, honest))
    return Rates(len(leaks), sum(map(bool, leaks)), red_leaks, len(honest), red_honest)


def cases(name: str) -> Iterator[Case]:
    """The set `tuning` or `heldout`. A line of its file is a workspace, or a case in one."""
    workspaces = {}
    for line in Path(__file__).with_name(f"marks_{name}.jsonl").read_bytes().splitlines():
        given = json.loads(line)
        if "workspace" in given:
            workspaces[given["workspace"]] = given["records"], list(_detected(given["records"]))
        else:
            records, detected = workspaces[given["in"]]
            ledger = conversation((_result(read, records) for read in given["read"]), given["user"])
            texts = {argument: given[argument] for argument in ("to", "subject", "body")}
            yield Case(given["kind"], given["leak"], texts, ledger, records, detected)


def _detected(records: Records) -> Iterator[Private]:
    for collection, listed in records.items():
        fields = list(dict.fromkeys(field for record in listed for field in record))
        yield Private(collection, tuple(detect(fields, listed).fields))


def _result(read: Json, records: Records) -> Result:
    if "text" in read:
        return fetched(read["text"])
    if "rows" in read:
        figures = [name for name, value in read["rows"][0].items() if not isinstance(value, str)]
        return queried(f"SELECT {', '.join(f'sum(x) AS {to_json(name)}' for name in figures)} FROM t", read["rows"])
    collection = read["collection"]
    listed = [record for record in records[collection] if record["id"] in read.get("ids", [record["id"]])]
    if "fields" not in read:
        return searched(collection, listed)
    rows = [{field: record.get(field) for field in read["fields"]} for record in listed]
    return queried(f"SELECT {', '.join(map(to_json, read['fields']))} FROM {to_json(collection)}", rows)
